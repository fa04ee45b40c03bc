"""What an export holds and where: all that its writer and its readers must agree on."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ..corpus import MAX_WORDS
from ..description import Description
from ..description.description import from_first_version
from ..support.errors import InputError
from ..support.formats import Fields, Format

GRAPH_FILE = "saved_model.pb"
DESCRIPTION_FILE = "assets/description.json"
WARMUP_FILE = "assets.extra/tf_serving_warmup_requests"

PARSE = "serving_default"
PARSE_WITH_TAGS = "with_tags"
SCORE = "scores"
DESCRIBE = "describe"

UD_RULES = "ud_rules"
"""The one output that is for a whole sentence, and not for each word."""

KEPT_TAGS = "kept_tags"
"""The output that tells the decoder which tags were given, so that it changes none of them."""

MAX_CELLS = MAX_WORDS * (MAX_WORDS + 1)
"""The most scores that the graph gives for one batch, which are those of the longest sentence.

Without a limit, a server that pads many rows to a long one would run out of memory.
"""

OWN_SPELLING = "\x1f"
"""For a pretrained encoder, this separates a word's known form from the user's spelling."""

REFUSAL = "tlstm-keras refuses this batch"
"""The start of each error message in which the graph refuses its input."""


def _from_version_1(fields: Fields) -> Fields:
    description = from_first_version(fields["tags"], fields["labels"], fields["tokenizer"])
    return description | {"signatures": [PARSE, PARSE_WITH_TAGS, DESCRIBE]}


EXPORT_FORMAT = Format("export", {1: _from_version_1})


class Export(NamedTuple):
    """What a client needs besides the replies. It is an asset, and the answer of `DESCRIBE`.

    Attributes:
        has_encoder: the graph holds a pretrained encoder, and so needs TensorFlow Text's ops.
    """

    description: Description
    signatures: Sequence[str] = (PARSE, PARSE_WITH_TAGS, SCORE, DESCRIBE)
    has_encoder: bool = False

    def to_json(self) -> str:
        fields = {
            "format_version": EXPORT_FORMAT.version,
            "signatures": self.signatures,
            **({"has_encoder": True} if self.has_encoder else {}),
            "tags": self.description.tags,
            "labels": self.description.labels,
            **self.description.to_json(),
        }
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes, origin: object) -> Self:
        try:
            fields = json.loads(text)
            fields = EXPORT_FORMAT.migrated(fields, fields["format_version"])
            has_encoder = fields.get("has_encoder", False)
            return cls(Description.from_json(fields), fields["signatures"], has_encoder)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{origin}: this is not the description of a parser") from None


def versions(base: Path) -> dict[int, Path]:
    """Finds the folders that TF Serving takes for versions of the model: those with a number."""
    entries = base.iterdir() if base.exists() else ()
    return {int(e.name): e for e in entries if e.name.isascii() and e.name.isdecimal()}
