"""What a treebank is called, whose it is, and on what terms it is shared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..corpus.languages import UNDETERMINED
from ..support.errors import InputError

LICENCES = {
    "CC BY-SA 4.0": "https://creativecommons.org/licenses/by-sa/4.0/legalcode",
    "CC BY 4.0": "https://creativecommons.org/licenses/by/4.0/legalcode",
    "CC BY-NC-SA 4.0": "https://creativecommons.org/licenses/by-nc-sa/4.0/legalcode",
}
"""The usual licences of UD's treebanks, with their texts. The first is the commonest."""

_FOLDER = re.compile(r"UD_([^-]+)-([^-]+)")


@dataclass(frozen=True)
class Identity:
    """The facts that only a treebank's makers know. An empty one is left for them to fill in.

    Attributes:
        language: its name in English.
        code: its ISO 639 code.
        name: the treebank's own short name, as in `UD_Manx-Stories`.
        contributors: each as `Last, First`.
        genres: UD's names for them, such as `spoken`, `fiction` and `bible`.
    """

    language: str = ""
    code: str = ""
    name: str = ""
    contributors: Sequence[str] = ()
    contact: str = ""
    genres: Sequence[str] = ()
    licence: str = next(iter(LICENCES))

    def __post_init__(self) -> None:
        if not re.fullmatch("([a-z]{2,3})?", self.code):
            raise InputError(
                f"the language's code must be 2 or 3 small letters, such as gv, not {self.code!r}"
            )
        if not re.fullmatch("[A-Za-z]*", self.name):
            raise InputError(
                f"the treebank's name may have only the letters A to Z, unlike {self.name!r}"
            )
        if self.licence not in LICENCES:
            raise InputError(f"no licence {self.licence!r}: choose from {', '.join(LICENCES)}")

    def completed_by(self, folder_name: str) -> "Identity":
        """Takes a missing language or name from a folder such as `UD_Manx-Stories`."""
        match = _FOLDER.fullmatch(folder_name)
        if match is None:
            return self
        language = self.language or match[1].replace("_", " ")
        return replace(self, language=language, name=self.name or match[2])

    @property
    def repository(self) -> str:
        """The name that UD gives the folder."""
        language = "_".join(self.language.replace("-", " ").split()) or "Language"
        return f"UD_{language}-{self.name[:1].upper() + self.name[1:] or 'Treebank'}"

    def file_name(self, part: str) -> str:
        return f"{self.code or UNDETERMINED}_{self.name.lower() or 'treebank'}-ud-{part}.conllu"

    def missing(self) -> list[str]:
        """Lists the options of the command for the facts that were not given."""
        facts = {
            "--language": self.language,
            "--code": self.code,
            "--name": self.name,
            "--contributor": self.contributors,
            "--contact": self.contact,
            "--genre": self.genres,
        }
        return [option for option, value in facts.items() if not value]
