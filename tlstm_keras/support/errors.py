"""The error for mistakes that the user can mend."""


class InputError(ValueError):
    """Bad input. The message reads `file:line: cause`, as far as the place is known."""
