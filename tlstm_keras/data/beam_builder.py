"""`projected_treebank` with its alignment and voting run as an Apache Beam pipeline.

The launching process parses the sources, and stages the parses in the data set's unfinished
folder, which the workers of a cluster must be able to reach in any case. A worker aligns one
source, the votes are shuffled by section of the target, and each section is summed in the
sources' order. So the examples are the same as those of the default path.
"""

import functools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from etils import epath

from ..corpus import InputError
from ..projection.examples import Example, make_examples
from ..projection.pairing import Pair
from ..projection.parses import Parses
from ..projection.plan import Voter, sections, vote
from ..projection.settings import Settings
from ..projection.text import Text
from ..projection.voting import Votes
from .builder import SPLITS, ProjectedTreebank, as_record, tally

try:
    import apache_beam as beam
except ModuleNotFoundError as error:
    raise InputError("Apache Beam is not installed: pip install 'tlstm-keras[beam]'") from error


def pipeline_options(flags: Sequence[str]) -> beam.options.pipeline_options.PipelineOptions:
    # Beam's default runner downloads a program and runs that; this one comes with the package.
    return beam.options.pipeline_options.PipelineOptions(["--runner=FnApiRunner", *flags])


class BeamProjectedTreebank(ProjectedTreebank, skip_registration=True):
    name = ProjectedTreebank.name

    def _write_splits(self, dl_manager: Any, download_config: Any) -> None:
        self._stage = self.data_path / "stage"
        self._stage.mkdir()
        super()._write_splits(dl_manager, download_config)
        for path in self._stage.glob("counts-*.json"):
            self._counts.update(json.loads(path.read_text()))
        for number in range(len(self._plan.voters)):
            self._reports.append(json.loads((self._stage / f"report-{number}.json").read_text()))
        self._stage.rmtree()

    def _split_generators(self, dl_manager: Any, pipeline: Any) -> dict[str, Any]:  # type: ignore[override]
        target, voters, settings = self._plan
        stage, held_out = str(self._stage), self._held_out
        (self._stage / "target.json").write_text(target.to_json())
        for number, voter in enumerate(voters):
            _stage_source(self._stage, number, voter)
        examples = (
            pipeline
            | "Sources" >> beam.Create(range(len(voters)))
            | "Align and vote" >> beam.FlatMap(_vote, stage, settings)
            | "Group by section" >> beam.GroupByKey()
            | "Sum the votes" >> beam.FlatMapTuple(_examples, stage, settings)
        )
        parts = examples | "Split" >> beam.Partition(lambda x, _: int(x.key in held_out), 2)
        return {split: part | split >> beam.Map(as_record) for split, part in zip(SPLITS, parts)}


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


def _examples(
    section: int, ballots: Iterable[tuple[int, Votes]], stage: str, settings: Settings
) -> Iterator[Example]:
    text, _, _ = list(sections(_target(stage)))[section]
    in_order = [votes for _, votes in sorted(ballots, key=lambda ballot: ballot[0])]
    counts: Counter[str] = Counter()
    for example in make_examples(text, functools.reduce(Votes.plus, in_order), settings):
        counts.update(tally(example))
        yield example
    # A file and not a Beam counter, which would count a retried section twice.
    epath.Path(stage, f"counts-{section}.json").write_text(json.dumps(counts))
