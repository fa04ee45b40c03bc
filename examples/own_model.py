"""Builds a functional model from our layers, and trains it to find the heads of a treebank.

python examples/own_model.py TREEBANK.conllu
"""

import sys

import keras
import tensorflow as tf

import tlstm_keras as tk

trees = tk.corpus.read_treebank(sys.argv[1])
data = tk.data.batches(trees, max_words=200).map(lambda x, y: (x["words"], y["heads"]))

words = keras.Input((None,), dtype="string")
states = tk.layers.MatrixLSTM(32)(tk.layers.SubwordEmbedding(32)(words))  # (batch, w, 64)
cells = tk.layers.TensorLSTM(16)(tk.layers.PairTensor(factored=True)(states))  # (batch, w, w+1, 64)
model = keras.Model(words, keras.layers.Dense(1)(cells)[..., 0])  # (batch, w, w+1)

model.compile(tk.models.LazyAdam(0.01), tk.models.CrossEntropy(), metrics=[tk.models.UAS()])
model.fit(data, epochs=12, shuffle=False, verbose=2)

scores = model(tf.constant([trees[0].words]))[0]
print(*tk.trees.edmonds(scores))
