"""Trains our network on a projected treebank with plain Keras, then saves it and parses.

python examples/fit_projected_treebank.py NAME FOLDER TEXT, with the NAME that `tlstm project` gave
"""

import sys
from pathlib import Path

import keras
import tensorflow_datasets as tfds

import tlstm_keras as tk

name, folder, text = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
train, validation = map(tk.data.batches, tfds.load(name, split=["train", "validation"]))

model = tk.models.ParserNetwork()
model.compile(tk.models.LazyAdam(0.005), metrics={"heads": tk.models.UAS()})
model.fit(
    train,
    validation_data=validation,
    epochs=10,
    shuffle=False,  # The batches shuffle themselves.
    verbose=2,
    callbacks=[
        keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True),
        keras.callbacks.ModelCheckpoint(folder / "best.keras", save_best_only=True),
        keras.callbacks.CSVLogger(folder / "history.csv"),
    ],
)
model.save(folder / "parser.keras")

for sentence in tk.load(folder / "parser.keras").parse(text):
    print(tk.corpus.format_conllu(sentence), end="")
