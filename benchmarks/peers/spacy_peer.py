"""spaCy's efficiency pipeline, with gold tokens and one sentence to a Doc.

Its morphologiser, parser and trainable lemmatiser fill the same columns as our parser does.
"""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.cli.init_config import init_config
from spacy.schemas import ConfigSchemaTraining
from spacy.tokens import Doc, DocBin
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names

from tlstm_keras.corpus import Sentence, format_conllu, read_conllu
from tlstm_keras.corpus.conllu_format import parse_conllu

_PIPELINE = ["morphologizer", "parser", "trainable_lemmatizer"]
_BRIEF_STEPS = 20
# The quickest of 16, 48, 128 and spaCy's own 1,000 sentences, by a tenth.
_BATCH_SIZE = 128
_LOOP_SETTINGS = ("dropout", "accumulate_gradient", "patience", "max_steps", "eval_frequency")


def train(train: Path, dev: Path, folder: Path, brief: bool = False) -> None:
    """Runs the loop of `spacy train` to its end, and saves a timed checkpoint at each evaluation.

    Args:
        brief: stop after a few steps. The model then has its true size and speed, and no accuracy.
    """
    folder.mkdir()
    config = init_config(lang="xx", pipeline=_PIPELINE, optimize="efficiency")
    if brief:
        config["training"].update(max_steps=_BRIEF_STEPS, eval_frequency=_BRIEF_STEPS)
    for split, treebank in (("train", train), ("dev", dev)):
        config["paths"][split] = _convert(treebank, folder / f"{split}.spacy")
        config["corpora"][split]["gold_preproc"] = True
    start, start_cpu = time.perf_counter(), time.process_time()
    nlp = init_nlp(config)
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(config, ["corpora.train", "corpora.dev"])
    steps = loop.train_while_improving(
        nlp,
        settings["optimizer"],
        loop.create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"]),
        loop.create_evaluation_callback(nlp, dev_corpus, settings["score_weights"]),
        exclude=[],
        annotating_components=[],
        before_update=None,
        **{key: settings[key] for key in _LOOP_SETTINGS},
    )
    log = []
    for _, info, is_best in steps:
        if is_best is not None:
            cpu_seconds, model = time.process_time() - start_cpu, f"step-{info['step']}"
            log.append((cpu_seconds, time.perf_counter() - start, model))
            nlp.to_disk(folder / model)
            (folder / "log.json").write_text(json.dumps(log))


def checkpoints(folder: Path) -> list[tuple[float, float, str]]:
    """Gives the CPU seconds, wall seconds and name of each model in the folder."""
    return json.loads((folder / "log.json").read_text())


def learning_curve(folder: Path, scores: list[float]) -> list[tuple[float, float]]:
    """Gives the CPU seconds and dev LAS of each evaluation, given the LAS of each checkpoint."""
    return [(cpu_seconds, las) for (cpu_seconds, *_), las in zip(checkpoints(folder), scores)]


def load(model: Path) -> Callable[[str], str]:
    """spaCy has no CoNLL-U reader for parsing and no writer, so it is lent ours."""
    nlp = spacy.load(model)

    def parse(conllu: str) -> str:
        sentences = list(parse_conllu([conllu], "<input>"))
        docs = (
            Doc(nlp.vocab, words=list(s.words), sent_starts=[True] + [False] * (len(s) - 1))
            for s in sentences
        )
        parsed = map(_parsed, sentences, nlp.pipe(docs, batch_size=_BATCH_SIZE))
        return "".join(map(format_conllu, parsed))

    return parse


def _parsed(sentence: Sentence, doc: Doc) -> Sentence:
    return replace(
        sentence,
        tags=[token.pos_ for token in doc],
        feats=[str(token.morph) or "_" for token in doc],
        lemmas=[token.lemma_ or "_" for token in doc],
        heads=[0 if token.head.i == token.i else token.head.i + 1 for token in doc],
        labels=[token.dep_.lower() for token in doc],
    )


def _convert(treebank: Path, output: Path) -> str:
    vocab = spacy.blank("xx").vocab
    docs = (
        Doc(
            vocab,
            words=list(s.words),
            pos=list(s.tags),
            morphs=["" if feats == "_" else feats for feats in s.feats or "_" * len(s)],
            lemmas=s.lemmas and list(s.lemmas),
            heads=[head - 1 if head else i for i, head in enumerate(s.heads)],
            deps=[label if head else "ROOT" for head, label in zip(s.heads, s.labels)],
        )
        for s in read_conllu(treebank)
    )
    DocBin(docs=docs).to_disk(output)
    return str(output)
