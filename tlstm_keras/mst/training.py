"""Training all parts of a linear parser, and calibrating its scores."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import trees
from ..corpus import Sentence, check_tree
from ..corpus.marks.notation import cells
from ..parsing.parser import check_length
from ..support.errors import InputError
from ..support.formats import Format
from ..support.progress import log, progress
from ..support.storage import digest
from . import model_file
from .mira import UNKNOWN, Learner
from .model import VIEWS, LinearSettings, Model
from .sequences import Items
from .tokens import LinearInventory, Tokens, arc_labels, is_filled

_CHECKPOINT = Format("checkpoint")
_FOLDS = 4
_TAGGER_EPOCHS = 10
_FOLD_EPOCHS = 5
_MOST_HELD_OUT = 200
_TEMPERATURES = np.geomspace(0.05, 2, 39).round(4).tolist()
_USUAL_TEMPERATURE = 0.25
_LEAST_PROBABILITY = 1e-6  # So that one hopeless arc does not set the temperature.


def train(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    order: int,
    decoder: str,
    joint_labels: bool,
    epochs: int,
    seed: int,
    checkpoint: Path | None,
) -> Model:
    if not sentences:
        raise InputError("there are no sentences to train on")
    for sentence in (*sentences, *dev):
        _check(sentence)
    if not any(sentence.heads for sentence in sentences):
        raise InputError(f"{sentences[0].origin}: no word of these sentences has a HEAD")
    if not any(is_filled(sentence.tags) for sentence in sentences):
        sentences, dev = ([replace(s, tags=["_"] * len(s)) for s in x] for x in (sentences, dev))
    # About 32 weights for each training word, within 2^16 and 2^23.
    bits = min(max(sum(map(len, sentences)).bit_length() + 5, 16), 23)
    model = Model(LinearInventory.of(sentences), LinearSettings(order, decoder, joint_labels, bits))
    content = [
        (s.words, s.tags, s.labels, s.lemmas, s.feats, str(s.heads)) for s in (*sentences, *dev)
    ]
    identity = digest(content, len(dev), model.settings, epochs, seed)
    run = _Run(model, epochs, seed, checkpoint, identity)
    predicted_tags = _train_tagger(model, Tokens(sentences, model.inventory), seed)
    dev_scores = model.tag_scores(Tokens(dev, model.inventory)) if dev else []
    dev_tags = [model.best_tags(scores) for scores in dev_scores]
    retagged = [replace(s, tags=x) for s, x in zip((*sentences, *dev), predicted_tags + dev_tags)]
    run.train_view("bare", retagged[: len(sentences)], retagged[len(sentences) :])
    tagged = list(map(_with_given_tags, retagged, (*sentences, *dev)))
    tagged_dev = [s for s in tagged[len(sentences) :] if model.view_of(s) == "tagged"]
    run.train_view("tagged", tagged[: len(sentences)], tagged_dev)
    return model


def _with_given_tags(retagged: Sentence, given: Sentence) -> Sentence:
    pairs = zip(cells(given, "tags"), cells(retagged, "tags"))
    return replace(given, tags=[predicted if tag == "_" else tag for tag, predicted in pairs])


def _check(sentence: Sentence) -> None:
    check_length(sentence)
    for name in ("tags", "heads", "labels", "lemmas", "feats"):
        if (column := getattr(sentence, name)) is not None and len(column) != len(sentence):
            raise InputError(f"{sentence.origin}: {len(sentence)} words, but {len(column)} {name}")
    check_tree(sentence, gaps=True)


def _train_tagger(model: Model, tokens: Tokens, seed: int) -> list[list[str]]:
    """Trains the tagger. Gives each sentence's tags as predicted by a tagger that never saw it."""
    tagger, names = model.tagger, model.inventory.tags
    inputs = tagger.read(tokens)
    ids = {name: index for index, name in enumerate(names)}
    answers = tokens.per_token(
        [ids.get(tag, UNKNOWN) for tag in cells(s, "tags")] for s in tokens.sentences
    )
    random = np.random.default_rng(seed)

    def fit(chosen: np.ndarray, epochs: int) -> np.ndarray:
        learner = Learner(model.sizes["tags"])
        for _ in range(epochs):
            for index in random.permutation(chosen):
                tagger.learn(learner, inputs[index], answers)
        return learner.average()

    # Folds are runs of sentences, since neighbours share words that new text would not.
    folds = np.arange(len(inputs)) * _FOLDS // len(inputs)
    predicted = []
    for fold in progress(range(_FOLDS), "Training the tagger"):
        weights = fit(np.flatnonzero(folds != fold), _FOLD_EPOCHS)
        for index in np.flatnonzero(folds == fold):
            predicted.append(model.best_tags(tagger.scores(weights, inputs[index])))
    model.weights["tags"] = fit(np.arange(len(inputs)), _TAGGER_EPOCHS)
    return predicted


class _Run:
    """The state of training both stages, which a checkpoint holds."""

    def __init__(
        self, model: Model, epochs: int, seed: int, checkpoint: Path | None, identity: str
    ) -> None:
        self.model, self.epochs, self.seed = model, epochs, seed
        self.checkpoint, self.identity = checkpoint, identity
        self.learners = {name: Learner(size) for name, size in model.sizes.items() if "/" in name}
        self.epochs_done = dict.fromkeys(VIEWS, 0)
        if checkpoint is not None and checkpoint.exists():
            self._resume(checkpoint)

    def train_view(self, view: str, sentences: Sequence[Sentence], dev: Sequence[Sentence]) -> None:
        """Runs the epochs that remain, on sentences that have the tags this view is to see."""
        model = self.model
        tokens = Tokens(sentences, model.inventory)
        arcs = model.read(tokens, (sentence.tags or () for sentence in sentences), view)
        ids = {name: index for index, name in enumerate(model.inventory.labels)}
        heads = tokens.per_token(cells(s, "heads") for s in sentences)
        labels = tokens.per_token([ids.get(x, UNKNOWN) for x in arc_labels(s)] for s in sentences)
        labels[heads == 0] = 0  # A root's label is fixed, so it is not learned.
        gold = [np.stack([heads[span][1:], labels[span][1:]]) for span in tokens.spans()]
        attacher, labeller = model.attachers[view], model.labellers.get(view)
        unfinished = [index for index, tree in enumerate(gold) if UNKNOWN in tree[0]]

        def label_inputs() -> list[Items]:
            """Reads the trees for the labeller, with the present model's heads in their gaps."""
            completed, weights = heads.copy(), self.learners[f"{view}/arcs"].weights
            for index in unfinished:
                own = completed[tokens.starts[index] + 1 : tokens.starts[index + 1]]
                guessed = attacher.attach(weights, arcs[index], model.settings.decoder).heads
                np.copyto(own, guessed, where=own == UNKNOWN)
            return labeller.read(tokens, completed) if labeller else []

        def learn(indices: np.ndarray, title: str) -> None:
            for index in progress(indices.tolist(), title):
                learner = self.learners[f"{view}/arcs"]
                attacher.learn(learner, arcs[index], gold[index], model.settings.decoder)
                if labeller:
                    labeller.learn(self.learners[f"{view}/labels"], items[index], labels)

        # Scores must be calibrated on unseen sentences. With no dev set, a few training sentences
        # are held out for the first half of the epochs.
        held_out = np.arange(0 if dev else min(len(sentences) // 10, _MOST_HELD_OUT))
        items: list[Items] = []
        calibration = self.epochs if dev else (self.epochs + 1) // 2
        for epoch in range(self.epochs_done[view] + 1, self.epochs + 1):
            title = f"Epoch {epoch} of {self.epochs} on {view} words"
            if unfinished or not items:
                items = label_inputs()
            first = len(held_out) if epoch <= calibration else 0
            random = np.random.default_rng([self.seed, epoch])
            learn(random.permutation(np.arange(first, len(sentences))), title)
            if epoch == calibration:
                self._average(view)
                _calibrate(model, view, dev or sentences[: len(held_out)])
                learn(held_out, title)
            self.epochs_done[view] = epoch
            if self.checkpoint is not None:
                self._save(self.checkpoint)
        self._average(view)

    def _resume(self, checkpoint: Path) -> None:
        try:
            saved, arrays = model_file.read(checkpoint, "checkpoint", _CHECKPOINT)
        except model_file.DamagedFile:
            log.info("Starting afresh: %s is damaged", checkpoint)
            return
        if saved["identity"] != self.identity:
            log.info("Starting afresh: %s is from other sentences or settings", checkpoint)
            return
        self.epochs_done, self.model.temperatures = saved["epochs"], saved["temperatures"]
        for name, learner in self.learners.items():
            learner.state[:], learner.steps = arrays[name].reshape(2, -1), saved["steps"][name]
        log.info("Resuming from %s", checkpoint)

    def _save(self, checkpoint: Path) -> None:
        saved = {
            "identity": self.identity,
            "epochs": self.epochs_done,
            "temperatures": self.model.temperatures,
            "steps": {name: learner.steps for name, learner in self.learners.items()},
        }
        arrays = {name: learner.state for name, learner in self.learners.items()}
        model_file.write(checkpoint, "checkpoint", _CHECKPOINT, saved, arrays)

    def _average(self, view: str) -> None:
        for name, learner in self.learners.items():
            if name.startswith(view):
                self.model.weights[name] = learner.average()


def _calibrate(model: Model, view: str, unseen: Sequence[Sentence]) -> None:
    """Sets the temperature at which the marginals of the right heads have the least log loss."""
    unseen = [sentence for sentence in unseen if sentence.heads]
    if not unseen:
        model.temperatures[view] = _USUAL_TEMPERATURE
        return
    unseen = unseen[:: math.ceil(len(unseen) / _MOST_HELD_OUT)]
    inputs = model.read(Tokens(unseen, model.inventory), (s.tags or () for s in unseen), view)
    parses = model.attach(inputs, view, model.settings.decoder)
    gold = (np.array(sentence.heads) for sentence in unseen)
    given = [(np.flatnonzero(heads != UNKNOWN), heads[heads != UNKNOWN]) for heads in gold]

    def loss(temperature: float) -> float:
        total = 0.0
        for (words, heads), parse in zip(given, parses):
            marginals = trees.marginals(parse.scores / temperature)
            total -= np.log(marginals[words, heads] + _LEAST_PROBABILITY).sum()
        return total

    def rises_after(index: int) -> bool:
        return loss(_TEMPERATURES[index]) < loss(_TEMPERATURES[index + 1])

    # The loss falls and then rises, so bisection finds the first place where it rises.
    turn = bisect.bisect_left(range(len(_TEMPERATURES) - 1), True, key=rises_after)
    model.temperatures[view] = _TEMPERATURES[turn]
    right = [parse.heads[words] == heads for (words, heads), parse in zip(given, parses)]
    log.info("UAS on held-out %s words: %.1f", view, 100 * np.concatenate(right).mean())
