"""Trains a parser on a projected treebank with plain Keras, by the recipe of `tlstm transfer`.

python examples/fit_projected_treebank.py NAME FOLDER TEXT, with the NAME that `tlstm project` gave
"""

import sys
from pathlib import Path

import keras
import tensorflow_datasets as tfds

import tlstm_keras as tk

name, folder, text = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
(train, validation), info = tfds.load(name, split=["train", "validation"], with_info=True)
folder.mkdir(parents=True, exist_ok=True)

training = tk.prepare(train, info.metadata, preset="default")
model = training.network
model.fit(
    training.batches,
    validation_data=tk.data.batches(validation, description=model.description),
    epochs=training.epochs,
    shuffle=False,  # The batches shuffle themselves.
    verbose=2,
    callbacks=[
        keras.callbacks.ModelCheckpoint(folder / "best.keras", save_best_only=True),
        keras.callbacks.CSVLogger(folder / "history.csv"),
    ],
)
model.save(folder / "parser.keras")

for sentence in tk.load(folder / "parser.keras").parse(text):
    print(tk.corpus.format_conllu(sentence), end="")
