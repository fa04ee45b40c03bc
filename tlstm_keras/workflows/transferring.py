"""From a Bible to a model file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..corpus.bibles import Bible
from ..evaluation.report import transfer_report
from ..parsing import Parser
from ..projection import Settings
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, atomic_path
from .default_sources import default_sources
from .learning import Learned, learn
from .options import Options
from .projecting import Projection, as_bible, project
from .sources import Source
from .threads import limit_op_threads
from .transfer_material import material_for

_SAMPLE_TREES, _SAMPLE_WORDS = 8, 12


def transfer(
    target: StrPath | Bible,
    sources: Sequence[Source] | None,
    output: StrPath,
    *,
    votes: str | None = None,
    decoding: str | None = None,
    blank: float = 0.0,
    data_dir: StrPath | None = None,
    **options: Any,
) -> Parser:
    """Trains a parser for the target's language, writes it to `output` and returns it.

    A report is written beside it: `manx.report.html` for `manx.keras`. A killed run resumes when
    it is repeated.

    Args:
        sources: None stands for the shipped parsers, with Bibles from the eBible catalogue.
        votes, decoding, blank: as in `projection.Settings`. The preset `paper` votes with scores
            and `mst` decodes early, unless told otherwise.
        data_dir: where TFDS keeps the projected treebank.
        options: the fields of `Options`.
    """
    choices = Options(**options)
    choices.check_output(output)
    settings = Settings(
        votes or ("scores" if choices.preset == "paper" else "probabilities"),
        decoding or ("early" if choices.preset == "mst" else "late"),
        blank,
        choices.seed,
    )
    if choices.preset == "mst" and settings.decoding == "late":
        raise InputError("the preset mst learns from trees, so it needs early decoding")
    if choices.preset == "accurate":
        raise InputError("the preset accurate is for treebanks: use the default for a Bible")
    limit_op_threads(choices.preset)
    bible = as_bible(target)
    sources = default_sources(bible) if sources is None else sources
    projection = project(bible, sources, settings=settings, data_dir=data_dir)
    examples = projection.load("train+validation").as_numpy_iterator()
    material = material_for(examples, projection.inputs, projection.summary["sources"], choices)
    learned = learn(material, output, choices)
    _write_report(Path(output).with_suffix(".report.html"), projection, learned)
    return learned.parser


def _write_report(path: Path, projection: Projection, learned: Learned) -> None:
    examples = projection.load("validation").as_numpy_iterator()
    sentences = [[token.decode() for token in example["tokens"]] for example in examples]
    sentences.sort(key=lambda words: abs(len(words) - _SAMPLE_WORDS))
    samples = learned.parser.parse(sentences[:_SAMPLE_TREES])
    with atomic_path(path) as scratch:
        scratch.write_text(transfer_report(projection.summary, learned.history, samples), "utf-8")
    log.info("Wrote %s", path)
