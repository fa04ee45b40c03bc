"""The version policy of all the files that users store.

A file of an older version is migrated as it is read, one version at a time. A file of a newer
version is refused with a message that says to upgrade.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors import InputError

Fields = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """A stored format.

    Attributes:
        name: what messages call a file of it.
        migrations: for each older version, the function that turns its fields into the next one's.
    """

    name: str
    migrations: Mapping[int, Callable[[Fields], Fields]] = field(default_factory=dict)

    @property
    def version(self) -> int:
        """The version that this release writes. It rises only when a migration is added."""
        return len(self.migrations) + 1

    def check(self, version: object, origin: object = None) -> int:
        """Returns the version if this release reads it. `origin` names the file in the error."""
        place = f"{origin}: " if origin else ""
        if not isinstance(version, int) or version < 1:
            raise InputError(f"{place}the {self.name} is damaged: its format is {version!r}")
        if version > self.version:
            raise InputError(
                f"{place}the {self.name} has format {version}, and this release reads formats up "
                f"to {self.version}: upgrade tlstm-keras"
            )
        return version

    def migrated(self, fields: Fields, version: object, origin: object = None) -> Fields:
        """Migrates the fields of a file of that version to the present version."""
        for older in range(self.check(version, origin), self.version):
            fields = self.migrations[older](fields)
        return fields
