"""What `tfds build datasets/projected_treebank` runs. README.md here is the data set's card."""

import dataclasses
from collections.abc import Sequence
from importlib import resources
from typing import Any

import tensorflow_datasets as tfds

from tlstm_keras.data import builder
from tlstm_keras.projection import Settings
from tlstm_keras.workflows.inputs import Inputs
from tlstm_keras.workflows.sources import Source

_EXAMPLE = resources.files("tlstm_keras.shipped") / "example"


@dataclasses.dataclass(eq=False, kw_only=True)
class Request(tfds.core.BuilderConfig):
    """The JSON that `--config` takes.

    Attributes:
        sources: each is [bible, parser], or [bible, parser, Pharaoh file].
        settings: the fields of `tlstm_keras.projection.Settings`.
    """

    target: str
    sources: Sequence[Sequence[str]]
    settings: dict[str, Any] = dataclasses.field(default_factory=dict)
    beam: bool = False
    name: str = "recipe"


class Builder(builder.ProjectedTreebank):
    """Builds a request under the name that `tlstm project` gives to the same inputs."""

    name = builder.ProjectedTreebank.name
    BUILDER_CONFIGS = [
        Request(
            name="example",
            target=str(_EXAMPLE / "es.tsv"),
            sources=[[str(_EXAMPLE / "en.tsv"), "en"]],
        )
    ]

    def __init__(self, *, config: Request | str | None = None, **options: Any) -> None:
        request = (
            config if isinstance(config, Request) else self.builder_configs[config or "example"]
        )
        sources = [Source(*parts) for parts in request.sources]
        inputs = Inputs(request.target, sources, Settings(**request.settings))
        named = builder.ProjectionConfig(inputs.name, inputs=inputs, beam=request.beam)
        super().__init__(config=named, **options)
