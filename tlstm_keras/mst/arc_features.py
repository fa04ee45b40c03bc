"""Stage 1's inner loops: the scores of all pairs of words, and the features of chosen ones.

A template's two halves are hashed once per word, and the sum of the two hashes is the index of the
pair's feature. Whatever the feature is combined with (direction, distance, a third word's tag, a
label) is an offset from that index. So all its variants share a cache line or two, and are read as
one vector. `keys` are the hashed halves: `(head's, dependent's)`, each `(w+1) × templates`.
"""

import numpy as np

from ..support.jit import kernel, summing_kernel
from ..trees.siblings import inner_siblings
from .templates import CLASSES, MARKED_WORDS

Keys = tuple[np.ndarray, np.ndarray]

_DISTANCES = np.array([0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 8], np.uint32)
_DISTANCE_SLOTS = 9  # The first slot is shared by all distances.
# The slots for what lies between two words: each tag at least once, each tag at least twice, and
# each of the `MARKED_WORDS`.
BETWEEN_SLOTS = 2 * CLASSES + MARKED_WORDS
WRONG_LABEL_LOSS = 0.5


@kernel
def _start(keys: Keys, template: int, head: int, word: int, slots: int, mask: int) -> np.uint32:
    """Gives the index at which a feature's run of weights for the arc's direction starts."""
    side = slots if word < head else 0
    return np.uint32(((keys[0][head, template] + keys[1][word, template]) & mask) + side)


@kernel
def _distance(head: int, word: int) -> int:
    return _DISTANCES[min(abs(head - word), len(_DISTANCES) - 1)]


@kernel
def _pass_over(between: np.ndarray, tag_class: int, mark: int) -> None:
    between[CLASSES + tag_class] = between[tag_class]
    between[tag_class] = 1
    if mark >= 0:
        between[2 * CLASSES + mark] = 1


@kernel
def pair_scores(weights: np.ndarray, mask: int, keys: Keys) -> np.ndarray:
    """Scores all arcs by the features combined with direction and distance: `w × (w+1)`."""
    size, templates = keys[0].shape
    scores = np.zeros((size - 1, size), np.float32)
    for word in range(1, size):
        for head in range(size):
            if head != word:
                distance, total = _distance(head, word), np.float32(0)
                for template in range(templates):
                    start = _start(keys, template, head, word, _DISTANCE_SLOTS, mask)
                    total += weights[start] + weights[start + distance]
                scores[word - 1, head] = total
    return scores


@summing_kernel
def between_scores(
    weights: np.ndarray, mask: int, keys: Keys, classes: np.ndarray, marks: np.ndarray
) -> np.ndarray:
    """Scores all arcs by their direction and the words between their ends: `w × (w+1)`."""
    size, templates = keys[0].shape
    scores = np.zeros((size - 1, size), np.float32)
    between = np.empty(BETWEEN_SLOTS, np.float32)
    for word in range(1, size):
        for step, end in ((-1, -1), (1, size)):
            between[:] = 0
            for head in range(word + step, end, step):
                total = np.float32(0)
                for template in range(templates):
                    start = _start(keys, template, head, word, BETWEEN_SLOTS, mask)
                    for slot in range(np.uint32(len(between))):
                        total += weights[start + slot] * between[slot]
                scores[word - 1, head] = total
                _pass_over(between, classes[head], marks[head])
    return scores


@summing_kernel
def slot_scores(weights: np.ndarray, mask: int, keys: Keys, slots: int) -> np.ndarray:
    """Scores all arcs by their direction, once for each tag or label: `w × (w+1) × slots`."""
    size, templates = keys[0].shape
    scores = np.zeros((size - 1, size, slots), np.float32)
    for word in range(1, size):
        for head in range(size):
            if head != word:
                for template in range(templates):
                    start = _start(keys, template, head, word, slots, mask)
                    for slot in range(np.uint32(slots)):
                        scores[word - 1, head, slot] += weights[start + slot]
    return scores


@kernel
def differences(
    mask: int,
    keys: tuple[Keys, ...],
    classes: np.ndarray,
    marks: np.ndarray,
    labels: int,
    gold: np.ndarray,
    rivals: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Lists the features in which the gold tree and each rival differ, for `Learner.learn`.

    A tree is `2 × w`: its heads, and its labels or zeros.
    """
    arcs, passing, siblings, by_head, by_sibling, by_label = keys
    most = BETWEEN_SLOTS * passing[0].shape[1]
    for group in keys:
        most += 2 * group[0].shape[1]
    features, count = np.empty(2 * len(rivals) * gold.shape[1] * most, np.uint32), 0
    bounds, losses = np.zeros(2 * len(rivals) + 1, np.int64), np.zeros(len(rivals))
    between = np.empty(BETWEEN_SLOTS, np.float32)
    gold_inner = inner_siblings(gold[0])
    for part in range(2 * len(rivals)):
        rival = rivals[part // 2]
        rival_inner = inner_siblings(rival[0])
        tree, inner = (rival, rival_inner) if part % 2 else (gold, gold_inner)
        for index in range(gold.shape[1]):
            word, head, sibling = index + 1, tree[0, index], inner[index]
            wrong_head = rival[0, index] != gold[0, index]
            wrong_label = rival[1, index] != gold[1, index]
            if part % 2:
                losses[part // 2] += wrong_head + WRONG_LABEL_LOSS * wrong_label * (head > 0)
            if wrong_head:
                count = _add_pair(features, count, mask, arcs, head, word)
                between[:] = 0
                for other in range(min(head, word) + 1, max(head, word)):
                    _pass_over(between, classes[other], marks[other])
                for slot in range(BETWEEN_SLOTS):
                    if between[slot]:
                        count = _add(features, count, mask, passing, head, word, slot, len(between))
            if wrong_head or rival_inner[index] != gold_inner[index]:
                count = _add_pair(features, count, mask, siblings, sibling, word)
                count = _add(features, count, mask, by_head, sibling, word, classes[head], CLASSES)
                slot = classes[sibling]
                count = _add(features, count, mask, by_sibling, head, word, slot, CLASSES)
            if head > 0 and (wrong_head or wrong_label):
                count = _add(features, count, mask, by_label, head, word, tree[1, index], labels)
        bounds[part + 1] = count
    return features[:count], bounds, losses


@kernel
def _add(
    features: np.ndarray,
    count: int,
    mask: int,
    keys: Keys,
    head: int,
    word: int,
    slot: int,
    slots: int,
) -> int:
    for template in range(keys[0].shape[1]):
        features[count + template] = _start(keys, template, head, word, slots, mask) + slot
    return count + keys[0].shape[1]


@kernel
def _add_pair(features: np.ndarray, count: int, mask: int, keys: Keys, head: int, word: int) -> int:
    count = _add(features, count, mask, keys, head, word, 0, _DISTANCE_SLOTS)
    return _add(features, count, mask, keys, head, word, _distance(head, word), _DISTANCE_SLOTS)
