"""The callbacks that run between epochs, in order. Each sees what the earlier ones logged."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import numpy as np

from ..corpus import Sentence
from ..evaluation import Evaluation, evaluate
from ..parsing import Parser
from ..support.progress import log
from .checkpoint import Checkpoint

OnEpoch = Callable[[int, Evaluation], object]


class DevScores(keras.callbacks.Callback):
    """Logs `dev_upos`, `dev_uas` and `dev_las`, from a real parse of the dev trees."""

    def __init__(self, parser: Parser, dev: Sequence[Sentence], keep_tags: bool) -> None:
        super().__init__()
        self._parser, self._dev, self._keep_tags = parser, dev, keep_tags

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        bare = [Sentence(tree.words, tree.tags, other_lines=tree.other_lines) for tree in self._dev]
        scores = evaluate(self._dev, self._parser.parse(bare, keep_tags=self._keep_tags))
        logs.update(dev_upos=scores.upos, dev_uas=scores.uas, dev_las=scores.las)
        self._latest = scores

    def reporting_to(self, on_epoch: OnEpoch | None) -> keras.callbacks.Callback:
        """Makes a callback that hands the latest scores to the user's function."""
        return keras.callbacks.LambdaCallback(
            on_epoch_end=lambda epoch, _: on_epoch and on_epoch(epoch + 1, self._latest)
        )


class BestEpoch(keras.callbacks.Callback):
    """Keeps the best epoch's weights in the checkpoint, and stops when patience runs out."""

    def __init__(self, state: Checkpoint, criterion: str, patience: int | None) -> None:
        super().__init__()
        self._state, self._criterion, self._patience = state, criterion, patience

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        curve = [*self._state.history.get(self._criterion, ()), logs[self._criterion]]
        if curve[-1] == max(curve):
            self._state.best = self.model.get_weights()
        self.model.stop_training = self.out_of_patience({self._criterion: curve})

    def out_of_patience(self, history: Mapping[str, Sequence[float]]) -> bool:
        epochs_since_best = np.argmax(history.get(self._criterion, [0])[::-1])
        return self._patience is not None and bool(epochs_since_best >= self._patience)


class Resumable(keras.callbacks.Callback):
    """Adds the epoch's figures to the checkpoint, and writes it."""

    def __init__(self, state: Checkpoint) -> None:
        super().__init__()
        self._state = state

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        for name, figure in logs.items():
            self._state.history.setdefault(name, []).append(float(figure))
        self._state.save()


class Progress(keras.callbacks.Callback):
    """Moves a progress bar, and logs a line for each epoch."""

    def __init__(self, bar: Any, epochs: int) -> None:
        super().__init__()
        self._bar, self._epochs = bar, epochs

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._bar.update(int(self.model.optimizer.iterations) - self._bar.n)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        figures = "loss {loss:.3f}"
        if "dev_las" in logs:
            figures += ", dev UPOS {dev_upos:.1f}, UAS {dev_uas:.1f}, LAS {dev_las:.1f}"
        self._bar.clear()
        log.info("Epoch %d of %d: %s", epoch + 1, self._epochs, figures.format(**logs))
