"""Speed and memory beside the peers. Each benchmark module has `rows() -> Iterator[Row]`."""

from types import SimpleNamespace

options = SimpleNamespace(
    fresh=False, tiny=False, model=None, peers=("spacy", "udpipe"), brief_udpipe=False
)
"""What the command line asked for."""
