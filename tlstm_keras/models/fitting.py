"""Running `model.fit` for a preset: dev scores, early stopping, progress and resuming."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from ..corpus import Sentence
from ..data.batching import Batcher, Item, item_length
from ..evaluation import Evaluation, evaluate
from ..support.progress import log, progress
from .checkpoint import Checkpoint
from .losses import CrossEntropy, SquaredError
from .network import ParserNetwork
from .neural_parser import NeuralParser
from .presets import Preset

OnEpoch = Callable[[int, Evaluation], object]


def fit(
    network: ParserNetwork,
    items: Sequence[Item],
    preset: Preset,
    checkpoint: Path,
    *,
    epochs: int | None = None,
    seed: int = 0,
    squared_error: bool = False,
    dev: Sequence[Sentence] = (),
    on_epoch: OnEpoch | None = None,
) -> dict[str, list[float]]:
    """Trains the network, leaves it at its best epoch on `dev`, and returns the curves.

    Args:
        checkpoint: written after each epoch, and resumed from if it exists.
        squared_error: the items' arc scores are real numbers to reproduce, not probabilities.
        on_epoch: gets the number of each finished epoch and its scores on `dev`.
    """
    words = sum(map(item_length, items))
    epochs = epochs or preset.epochs(words)
    plan = Batcher(
        items,
        tags=network.tags,
        labels=network.labels,
        max_words=preset.batch_words(words),
        max_cells=preset.max_cells,
        reveal_tags=preset.reveal_tags,
        seed=seed,
    )
    if network.architecture.rarity:
        network.embedding.adapt(plan.words())
    settings = preset.per_sentence, preset.self_trust
    losses = {name: CrossEntropy(*settings) for name in ("heads", "tags", "labels")}
    if squared_error:
        losses["heads"] = SquaredError(preset.per_sentence)
    rate = preset.peak_rate(network.architecture)
    network.compile(preset.optimizer(rate, epochs * len(plan), seed), losses)
    state = Checkpoint(checkpoint, [*network.variables, *network.optimizer.variables])
    state.restore()
    if state.epochs:
        log.info("Resuming after epoch %d", state.epochs)
    with progress(None, "Training", total=epochs * len(plan), unit="batch") as bar:
        watcher = _Watcher(NeuralParser(network), preset, state, dev, on_epoch, bar)
        if not watcher.out_of_patience():
            network.fit(
                plan.dataset(first_epoch=state.epochs),
                epochs=epochs,
                initial_epoch=state.epochs,
                callbacks=[watcher],
                shuffle=False,
                verbose=0,
            )
    if state.best:
        network.set_weights(state.best)
    return state.history


class _Watcher(keras.callbacks.Callback):
    def __init__(
        self,
        parser: NeuralParser,
        preset: Preset,
        state: Checkpoint,
        dev: Sequence[Sentence],
        on_epoch: OnEpoch | None,
        bar: Any,
    ) -> None:
        super().__init__()
        self._parser, self._state, self._dev = parser, state, dev
        self._on_epoch, self._bar, self._patience = on_epoch, bar, preset.patience
        self._keep_tags = preset.reveal_tags == 1 and all("_" not in (s.tags or "_") for s in dev)
        self._criterion = "dev_uas" if preset.reveal_tags == 1 else "dev_las"

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        steps = self.params["steps"]
        self._bar.update(self._state.epochs * steps + min(batch + 1, steps) - self._bar.n)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        figures, message = dict(logs), f"loss {logs['loss']:.3f}"
        if self._dev:
            scores = evaluate(self._dev, self._parser.parse(self._dev, keep_tags=self._keep_tags))
            figures |= {"dev_uas": scores.uas, "dev_las": scores.las}
            message += f", dev UPOS {scores.upos:.1f}, UAS {scores.uas:.1f}, LAS {scores.las:.1f}"
        for name, figure in figures.items():
            self._state.history.setdefault(name, []).append(float(figure))
        if self._dev and self._epochs_since_best() == 0:
            self._state.best = self.model.get_weights()
        self._state.save()
        self._bar.clear()
        log.info("Epoch %d of %d: %s", epoch + 1, self.params["epochs"], message)
        self.model.stop_training = self.out_of_patience()
        if self._dev and self._on_epoch:
            self._on_epoch(epoch + 1, scores)

    def out_of_patience(self) -> bool:
        return self._patience is not None and self._epochs_since_best() >= self._patience

    def _epochs_since_best(self) -> int:
        return int(np.argmax(self._state.history.get(self._criterion, [0])[::-1]))
