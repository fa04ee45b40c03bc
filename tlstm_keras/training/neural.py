"""Training a network by a recipe."""

import functools
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import keras
import tensorflow as tf

from ..data.batching import Batcher
from ..models import LazyAdam, NeuralParser, NoisyRMSprop, ParserNetwork, SquaredError
from ..outputs import OUTPUTS
from ..support.progress import log, progress
from .callbacks import BestEpoch, DevScores, OnEpoch, Progress, Resumable
from .checkpoint import Checkpoint
from .rounds import InTurn, Rounds, Schedule
from .training_set import TrainingSet
from .tuning import Tuning

# A small treebank gets small batches, so that it too gets enough steps.
_FEWEST_BATCHES, _SMALLEST_BATCH_WORDS = 60, 60
# A narrow version of the paper's network needs longer steps, but diverges above this rate.
_HIGHEST_RATE = 0.02
_WARM_UP_STEPS = 30
# The last layers learn faster, since they can take on a new convention at little cost to the rest.
# The factor was chosen on 20 English dev trees, which take this many steps. With fewer steps the
# factor grows, so that the layers change as much.
_LAST_LAYER_FACTOR, _USUAL_STEPS = 3, 240


def _warm_cosine(peak: float, steps: int) -> Schedule:
    warm_up = min(_WARM_UP_STEPS, steps // 10)
    return keras.optimizers.schedules.CosineDecay(
        0.0, steps - warm_up, alpha=0.02, warmup_target=peak, warmup_steps=warm_up
    )


def _annealed_adam(peak: float, steps: int, seed: int) -> keras.optimizers.Optimizer:
    return LazyAdam(_warm_cosine(peak, steps))


def _tuning_adam(
    network: ParserNetwork, how: Tuning, rate_share: float, steps: Sequence[int]
) -> keras.optimizers.Optimizer:
    """Makes one optimiser for both rounds, so that the training step is traced only once."""
    first, second = (_warm_cosine(how.learning_rate * rate_share, own) for own in steps)
    adam = LazyAdam(InTurn(first, steps[0], second))
    adam.scale_rate([network.embedding.table], how.table_factor)
    return adam


def _noisy_rmsprop(peak: float, steps: int, seed: int) -> keras.optimizers.Optimizer:
    return NoisyRMSprop(keras.optimizers.schedules.CosineDecay(peak, steps, 0.05), seed=seed)


_METHODS: dict[str, Callable[[float, int, int], keras.optimizers.Optimizer]] = {
    "adam": _annealed_adam,
    "noisy_rmsprop": _noisy_rmsprop,
}


class Training:
    """A compiled network and its batches, ready for `model.fit`.

    Args:
        epochs: in place of the recipe's number.
        rate_share: the part of the recipe's learning rate to use, for a trained network.
        new_outputs: those of its outputs that have yet to be learnt, at the whole rate.

    Attributes:
        epochs: the number for which the learning rate is scheduled.
        batches: one epoch each time that they are read.
    """

    def __init__(
        self,
        network: ParserNetwork,
        training_set: TrainingSet,
        *,
        seed: int = 0,
        epochs: int | None = None,
        rate_share: float = 1.0,
        new_outputs: Collection[str] = (),
    ) -> None:
        self.network, self.epochs = network, epochs or training_set.epochs
        self._dev, self._optimiser = training_set.dev, training_set.optimiser
        optimiser, examples = self._optimiser, training_set.examples
        new_batcher = functools.partial(
            Batcher,
            description=network.description,
            max_cells=optimiser.max_cells,
            reveal_tags=optimiser.reveal_tags,
            reveal_heads=True,
            seed=seed,
            encode=network.encode,
        )
        batch_words = min(optimiser.max_words, training_set.words // _FEWEST_BATCHES)
        self._batcher = new_batcher(examples, max_words=max(batch_words, _SMALLEST_BATCH_WORDS))
        self._rounds = None
        if rehearsal := training_set.rehearsal:
            self._rounds = Rounds(examples, rehearsal, new_batcher, optimiser.max_cells, seed)
            self.epochs, self._steps = len(self._rounds.steps), sum(self._rounds.steps)
            rate_share = max(rate_share, rehearsal.how.least_rate_share)
            method = _tuning_adam(network, rehearsal.how, rate_share, self._rounds.steps)
            new_output_factor = rehearsal.how.new_output_factor
        else:
            self._steps = self.epochs * len(self._batcher)
            rate = min(optimiser.learning_rate * network.architecture.narrowing, _HIGHEST_RATE)
            method = _METHODS[optimiser.method](rate * rate_share, self._steps, seed)
            if isinstance(method, LazyAdam):
                method.scale_rate([network.embedding.table], optimiser.table_factor)
            new_output_factor = 1.0
        self.batches = self._batcher.dataset()
        if network.architecture.rarity:
            network.embedding.adapt(self._batcher.words())
        losses = network.default_losses(
            per_sentence=optimiser.per_sentence, self_trust=optimiser.self_trust
        )
        if training_set.arcs_are_scores:
            losses["heads"] = SquaredError(optimiser.per_sentence)
        weights = {"heads": 1.0} | {name: OUTPUTS[name].loss_weight for name in network.classifiers}
        if isinstance(method, LazyAdam):
            factor = _LAST_LAYER_FACTOR * max(1, _USUAL_STEPS / self._steps)
            for name in network.classifiers:
                own = network.last_layer(name).weights
                method.scale_rate(own, min(factor, 1 / rate_share))
            for name in new_outputs:
                method.scale_rate(network.classifiers[name].weights, new_output_factor / rate_share)
                # A new output's first errors are large, and would dominate the layers that it
                # shares.
                weights[name] *= rate_share
        network.compile(method, losses, loss_weights=weights)

    def fit(self, checkpoint: Path, on_epoch: OnEpoch | None = None) -> dict[str, list[float]]:
        """Trains the network, leaves it at its best epoch on any dev trees, and returns the curves.

        Args:
            checkpoint: written after each epoch, and resumed from if it exists.
            on_epoch: gets the number of each finished epoch and its scores on the dev trees.
        """
        network, optimiser = self.network, self._optimiser
        state = Checkpoint(checkpoint, [*network.variables, *network.optimizer.variables])
        state.restore()
        if state.epochs:
            log.info("Resuming after epoch %d", state.epochs)
        best = BestEpoch(
            state, "dev_uas" if optimiser.expects_tags else "dev_las", optimiser.patience
        )
        dev = DevScores(NeuralParser(network), self._dev, optimiser.expects_tags)
        with progress(None, "Training", total=self._steps, unit="batch") as bar:
            callbacks = [Resumable(state), Progress(bar, self.epochs)]
            if self._dev:
                callbacks = [dev, best, *callbacks, dev.reporting_to(on_epoch)]
            while state.epochs < self.epochs and not best.out_of_patience(state.history):
                batches, last_epoch = self._batches_after(state.epochs)
                network.fit(
                    batches,
                    epochs=last_epoch,
                    initial_epoch=state.epochs,
                    callbacks=callbacks,
                    shuffle=False,
                    verbose=0,
                )
        if state.best:
            network.set_weights(state.best)
        return state.history

    def _batches_after(self, finished: int) -> tuple[tf.data.Dataset, int]:
        """Gives the batches to use after `finished` epochs, and the last epoch that they cover."""
        if self._rounds:
            return self._rounds.dataset(finished, self.network), finished + 1
        return self._batcher.dataset(first_epoch=finished), self.epochs
