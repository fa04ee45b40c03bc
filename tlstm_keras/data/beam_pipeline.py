"""The alignment and voting of `projected_treebank` as an Apache Beam pipeline.

The launching process parses the sources, and stages the parses in the data set's unfinished
folder, which the workers of a cluster must be able to reach in any case. A worker aligns one
source, the votes are shuffled by section of the target, and each section is summed in the
sources' order. One worker then makes the examples, which need statistics of the whole text. They
are the same as those of the default path.
"""

import functools
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from etils import epath

from ..corpus.example import Example
from ..internals.tfds_hooks import Splits
from ..projection.pairing import Pair
from ..projection.parses import Parses
from ..projection.plan import Plan, Voter, sections, vote
from ..projection.settings import Settings
from ..projection.summary import SPLITS, Tally, tally, validation_keys
from ..projection.text import Text
from ..projection.voting import Votes
from ..repair import final_examples
from ..support.errors import InputError
from .records import as_record

try:
    import apache_beam as beam
except ModuleNotFoundError as error:
    raise InputError("Apache Beam is not installed: pip install 'tlstm-keras[beam]'") from error


def pipeline_options(flags: Sequence[str]) -> beam.options.pipeline_options.PipelineOptions:
    # Beam's default runner downloads a program and runs it. FnApiRunner comes with the package.
    return beam.options.pipeline_options.PipelineOptions(["--runner=FnApiRunner", *flags])


def write_on_beam(plan: Plan, stage: epath.Path, write: Callable[[Splits], None]) -> Tally:
    """Has TFDS run the pipeline. `stage` is a new folder for the workers' inputs."""
    held_out = validation_keys(plan)

    def splits(dl_manager: Any, pipeline: Any) -> dict[str, Any]:
        return _splits(_pipeline_examples(pipeline, plan, stage), held_out)

    write(splits)
    return _clear_stage(stage, plan)


def _pipeline_examples(pipeline: Any, plan: Plan, stage: epath.Path) -> beam.PCollection:
    """Stages the inputs in a new folder, and adds the steps that give the `Example`s."""
    stage.mkdir()
    (stage / "target.json").write_text(plan.target.to_json())
    for number, voter in enumerate(plan.voters):
        _stage_source(stage, number, voter)
    return (
        pipeline
        | "Sources" >> beam.Create(range(len(plan.voters)))
        | "Align and vote" >> beam.FlatMap(_vote, str(stage), plan.settings)
        | "Group by section" >> beam.GroupByKey()
        | "Sum the votes" >> beam.MapTuple(_sum)
        | "Gather the sums" >> beam.GroupByKey()
        | "Make examples" >> beam.FlatMap(_examples, str(stage), plan.settings)
    )


def _splits(examples: beam.PCollection, held_out: frozenset[str]) -> dict[str, Any]:
    partition: Any = beam.Partition  # Its annotation refuses the plain function that it takes.
    parts = examples | "Split" >> partition(lambda x, _: int(x.key in held_out), len(SPLITS))
    return {split: part | split >> beam.Map(as_record) for split, part in zip(SPLITS, parts)}


def _clear_stage(stage: epath.Path, plan: Plan) -> Tally:
    """Removes the staging folder after the run, and returns the workers' counts and reports."""
    counts = Counter(json.loads((stage / "counts.json").read_text()))
    numbers = range(len(plan.voters))
    reports = [json.loads((stage / f"report-{number}.json").read_text()) for number in numbers]
    stage.rmtree()
    return Tally(counts, reports)


def _stage_source(stage: epath.Path, number: int, voter: Voter) -> None:
    with (stage / f"parses-{number}.npz").open("wb") as file:
        voter.parses().write(file)
    (stage / f"source-{number}.json").write_text(json.dumps([voter.name, voter.pairs, voter.links]))


@functools.lru_cache(maxsize=1)
def _target(stage: str) -> Text:
    return Text.from_json(epath.Path(stage, "target.json").read_text())


def _vote(number: int, stage: str, settings: Settings) -> Iterator[tuple[int, tuple[int, Votes]]]:
    name, pairs, links = json.loads(epath.Path(stage, f"source-{number}.json").read_text())
    with epath.Path(stage, f"parses-{number}.npz").open("rb") as file:
        parses = Parses.read(file)
    voter = Voter(name, [Pair(*pair) for pair in pairs], lambda: parses, links)
    votes, report = vote(_target(stage), voter, parses, settings)
    epath.Path(stage, f"report-{number}.json").write_text(json.dumps(report))
    for section, (_, start, end) in enumerate(sections(_target(stage))):
        yield section, (number, votes.rows(start, end))


def _in_order(numbered: Iterable[tuple[int, Votes]]) -> list[Votes]:
    return [votes for _, votes in sorted(numbered, key=lambda pair: pair[0])]


def _sum(section: int, ballots: Iterable[tuple[int, Votes]]) -> tuple[int, tuple[int, Votes]]:
    return 0, (section, functools.reduce(Votes.plus, _in_order(ballots)))


def _examples(
    group: tuple[int, Iterable[tuple[int, Votes]]], stage: str, settings: Settings
) -> Iterator[Example]:
    counts: Counter[str] = Counter()
    for example in final_examples(_target(stage), Votes.joined(_in_order(group[1])), settings):
        counts.update(tally(example))
        yield example
    # The counts go in a file, because a Beam counter would count a retried step twice.
    epath.Path(stage, "counts.json").write_text(json.dumps(counts))
