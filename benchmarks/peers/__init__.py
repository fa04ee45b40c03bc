"""The parsers that ours are compared with, trained on Wolof at their own defaults.

    peer = trained("udpipe")      # from the cache, or minutes of training
    parse = peer.load()           # CoNLL-U text in, CoNLL-U text out

A peer's module has `train`, `checkpoints`, `learning_curve` and `load`.
"""

from .training import ONE_THREAD, Peer, evaluate_parse, load, trained

__all__ = ["ONE_THREAD", "Peer", "evaluate_parse", "load", "trained"]
