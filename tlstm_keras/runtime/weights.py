"""Reading and storing a network's weights in `model.weights.h5`, with or without Keras.

Each has a name such as `encoder.tagger.kernel`. Most rows of the subword table are zeros, so only
the others are stored, with their numbers under `TABLE_ROWS`. A weight may be stored as float16.
"""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import h5py
import numpy as np

TABLE, TABLE_ROWS = "featuriser.subwords.table", "featuriser.subwords.rows"

Shapes = Mapping[str, Sequence[int]]
"""The shape that each weight has in the network, by its name, in the network's order."""

# Version 1 stored a layer's weights by position, in a group that was named after attributes.
_VERSION_1_GROUPS = {
    "featuriser.subwords": "embedding",
    "featuriser.word_vectors": "layers/word_vector_lookup",
    "encoder.tagger_lstm": "layers/matrix_lstm",
    "encoder.tagger": "layers/dense",
    "encoder.tag_embedding": "layers/dense_1",
    r"encoder.lstm(_\d+)": r"encoder/matrix_lstm\1",
    "arcs": "arcs",
    "arcs.(roles|bilinear|narrow)": r"arcs/\1",
    "arcs.stack.score": "arcs/stack/score",
    r"arcs.stack.rows(_\d+)": r"arcs/stack/lstms/tensor_lstm\1/matrix_lstms/matrix_lstm",
    r"arcs.stack.columns(_\d+)": r"arcs/stack/lstms/tensor_lstm\1/matrix_lstms/matrix_lstm_1",
    "labels.roles": "label_roles",
    "labels.logits": "labeller",
}


def compacted(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Gives the weights as they are stored: without the rows of zeros of any subword table."""
    stored = dict(weights)
    for name in filter(_is_table, weights):
        rows = np.flatnonzero(weights[name].any(1)).astype(np.int32)
        stored[name], stored[_rows_name(name)] = weights[name][rows], rows
    return stored


def narrowed(weight: np.ndarray) -> np.ndarray:
    """Gives a float32 weight as float16 if that changes no value, as for a rounded one."""
    if weight.dtype != np.float32:
        return weight
    with np.errstate(over="ignore"):
        narrow = weight.astype(np.float16)
    return narrow if np.array_equal(narrow, weight) else weight


def whole_weight(stored: Mapping[str, np.ndarray], name: str, shape: Sequence[int]) -> np.ndarray:
    """Gives one of the stored weights as the network has it."""
    if not _is_table(name) or _rows_name(name) not in stored:
        return stored[name]
    table = np.zeros(shape, np.float32)
    table[stored[_rows_name(name)]] = stored[name]
    return table


def read_weights(content: bytes, shapes: Shapes) -> dict[str, np.ndarray]:
    """Reads the weights of a file of any version, and gives them `compacted`."""
    with h5py.File(io.BytesIO(content)) as file:
        root = _member(file, "vars") if "vars" in file else {}
        if len(root):
            names = [*shapes, TABLE_ROWS] if TABLE_ROWS in root else shapes
            stored = {name: _array(_member(root, name)) for name in names}
        else:
            stored = version_1_weights(
                shapes, lambda group, key: _array(_member(file, f"{group}/vars/{key}"))
            )
    for name, shape in shapes.items():
        if name == TABLE and TABLE_ROWS in stored:
            shape = (len(stored[TABLE_ROWS]), *shape[1:])
        if stored[name].shape != tuple(shape):
            raise ValueError(f"{name} has the shape {stored[name].shape}, not {tuple(shape)}")
    return stored if TABLE_ROWS in stored else compacted(stored)


def version_1_weights(
    names: Iterable[str], read: Callable[[str, str], np.ndarray]
) -> dict[str, np.ndarray]:
    """Finds the named weights in a file of version 1, given a reader of a group's member."""
    positions: Counter[str] = Counter()
    weights = {}
    for name in names:
        group = _version_1_group(name.rpartition(".")[0])
        weights[name] = read(group, str(positions[group]))
        positions[group] += 1
    return weights


def _version_1_group(layer: str) -> str:
    for pattern, group in _VERSION_1_GROUPS.items():
        if match := re.fullmatch(pattern, layer):
            # Keras gave the first layer of a list no number.
            return re.sub(r"_0\b", "", match.expand(group))
    raise ValueError(f"the file has no weights for {layer}")


def _is_table(name: str) -> bool:
    return name.endswith(TABLE)


def _rows_name(table: str) -> str:
    return table.removesuffix(TABLE) + TABLE_ROWS


def _member(group: h5py.Group, path: str) -> h5py.Group:
    """Follows a path. It refuses links, which could lead to other files."""
    for name in path.split("/"):
        if not isinstance(group.get(name, getlink=True), h5py.HardLink):
            raise ValueError(f"it does not hold the weights {path}")
        group = group[name]
    return group


def _array(dataset: h5py.Dataset) -> np.ndarray:
    """Reads a dataset, unless its values lie in other files or in none."""
    if dataset.size and (dataset.external or dataset.is_virtual or not dataset.id.get_offset()):
        raise ValueError(f"it does not hold the weights {dataset.name}")
    return dataset[()].astype(np.float32) if dataset.dtype == np.float16 else dataset[()]
