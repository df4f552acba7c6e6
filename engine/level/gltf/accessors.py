"""Accessors as arrays: interleaved, sparse, quantised or plain."""

import numpy as np

from engine.arrays import Array
from engine.level.gltf.container import Gltf
from engine.level.gltf.schema import COMPONENT_TYPES, LANES, Accessor, Sparse

_FLOAT_BYTES = 4


def read_floats(gltf: Gltf, index: int, *types: str) -> Array:
    """A row of 32-bit floats for each element of an accessor, which must be of one of the `types`."""
    accessor = gltf.pick(gltf.root.accessors, index, "accessor")
    return as_floats(_read(gltf, index, accessor, types), accessor.normalized)


def read_indices(gltf: Gltf, index: int) -> Array:
    return _read(gltf, index, gltf.pick(gltf.root.accessors, index, "accessor"), ("SCALAR",))[:, 0]


def as_floats(values: Array, normalized: bool) -> Array:
    floats = values.astype(np.float32)
    if normalized and values.dtype.kind in "iu":
        return np.maximum(floats / np.iinfo(values.dtype).max, -1)
    return floats


def checked_indices(gltf: Gltf, values: Array, count: int, what: str) -> Array:
    """Whole numbers that are safe to index `count` items with."""
    if values.size and not (values.min() >= 0 and values.max() < count):
        raise gltf.refusal(f"It refers to {what} {values.max():.0f}, but has only {count:,}.")
    return values.astype(np.int32)


def _read(gltf: Gltf, index: int, accessor: Accessor, types: tuple[str, ...]) -> Array:
    if accessor.type not in types or accessor.component_type not in COMPONENT_TYPES:
        raise gltf.refusal(f"Accessor {index} should hold a {' or '.join(types)} of numbers, and does not.")
    lanes = LANES[accessor.type]
    element = np.dtype((COMPONENT_TYPES[accessor.component_type], (lanes,)))
    gltf.reserve(accessor.count * lanes * _FLOAT_BYTES, f"Accessor {index}, of {accessor.count:,} elements,")
    if accessor.buffer_view is None:
        values = np.zeros(accessor.count, element)
    else:
        values = _elements(gltf, accessor.buffer_view, accessor.byte_offset, accessor.count, element)
    return _with_sparse(gltf, values.copy(), accessor.sparse, element) if accessor.sparse else values


def _with_sparse(gltf: Gltf, values: Array, sparse: Sparse, element: np.dtype) -> Array:
    if sparse.count > len(values):
        raise gltf.refusal(f"A sparse accessor changes {sparse.count:,} of its {len(values):,} elements.")
    index_type = np.dtype((COMPONENT_TYPES[sparse.indices.component_type], (1,)))
    places = _elements(gltf, sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, index_type)
    changes = _elements(gltf, sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, element)
    values[checked_indices(gltf, places[:, 0], len(values), "sparse element")] = changes
    return values


def _elements(gltf: Gltf, view: int, offset: int, count: int, element: np.dtype) -> Array:
    data = gltf.view(view)
    stride = gltf.root.buffer_views[view].byte_stride or element.itemsize
    if count == 0:
        return np.zeros(0, element)
    if offset + (count - 1) * stride + element.itemsize > len(data):
        message = (
            f"An accessor claims {count:,} elements, but buffer view {view} has only {len(data):,} bytes."
        )
        raise gltf.refusal(message)
    return np.ndarray((count, *element.shape), element.base, data, offset, (stride, element.base.itemsize))
