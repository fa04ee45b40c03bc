"""What an export holds and where: all that its writer and its readers must agree on."""

import json
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..corpus import MAX_WORDS
from ..support.errors import InputError

FORMAT_VERSION = 1

GRAPH_FILE = "saved_model.pb"
DESCRIPTION_FILE = "assets/description.json"
WARMUP_FILE = "assets.extra/tf_serving_warmup_requests"

PARSE = "serving_default"
PARSE_WITH_TAGS = "with_tags"
DESCRIBE = "describe"
OUTPUTS = ("scores", "tags", "labels")

MAX_CELLS = MAX_WORDS * (MAX_WORDS + 1)
"""The most scores that the graph gives for one batch, which are those of the longest sentence.

Without a limit, a server that pads many rows to a long one would run out of memory.
"""

REFUSAL = "tlstm-keras refuses this batch"
"""How the graph's own complaints about its input begin."""


class Description(NamedTuple):
    """What a client needs besides the replies. It is an asset, and the answer of `DESCRIBE`."""

    tags: list[str]
    labels: list[str]
    tokenizer: dict[str, Any]

    def to_json(self) -> str:
        fields = {"format_version": FORMAT_VERSION, **self._asdict()}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes, origin: object) -> Self:
        try:
            fields = json.loads(text)
            version = fields["format_version"]
            if version == FORMAT_VERSION:
                return cls(*(fields[name] for name in cls._fields))
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{origin}: this is not the description of a parser") from None
        raise InputError(
            f"{origin}: the export has format {version}, and this release reads format "
            f"{FORMAT_VERSION}: upgrade tlstm-keras"
        )


def versions(base: Path) -> dict[int, Path]:
    """The entries that TF Serving takes for versions of the model: those named by a number."""
    entries = base.iterdir() if base.exists() else ()
    return {int(e.name): e for e in entries if e.name.isascii() and e.name.isdecimal()}
