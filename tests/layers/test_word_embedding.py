import numpy as np
import tensorflow as tf

from tlstm_keras.layers import SubwordEmbedding


def test_training_hides_a_word_seen_once_half_of_the_time_and_a_common_one_hardly_ever():
    layer = SubwordEmbedding(1, rarity=1.0)
    layer.build((None,))
    layer.table.assign(np.ones(layer.table.shape))
    layer.adapt(["xyz", *["THE"] * 5000])
    words = tf.constant(["xyz", "THE", "4242"])
    rare, common, uncounted = np.hstack([layer(words, training=True) for _ in range(100)])
    assert set(rare) == {0, 12} and 35 < (rare == 0).sum() < 65
    assert (common == 12).sum() >= 99 and set(uncounted) == {12}
    assert layer(words).numpy().ravel().tolist() == [12, 12, 12]
