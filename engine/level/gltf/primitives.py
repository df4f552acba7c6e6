"""A primitive's triangles and vertex attributes, whether stored as lists, strips, fans or with Draco."""

from functools import cached_property
from typing import Any

import DracoPy
import numpy as np

from engine.arrays import Array
from engine.level.gltf.accessors import as_floats, checked_indices, read_floats, read_indices
from engine.level.gltf.container import Gltf
from engine.level.gltf.schema import LANES, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES, Material, Primitive


def surfaces_of(gltf: Gltf, mesh: int) -> list["Surface"]:
    """A mesh's primitives, but for points and lines."""
    return [
        Surface(gltf, primitive)
        for primitive in gltf.pick(gltf.root.meshes, mesh, "mesh").primitives
        if primitive.mode in (TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN) and "POSITION" in primitive.attributes
    ]


class Surface:
    """A primitive made of triangles. Nothing is decoded until it is asked for."""

    def __init__(self, gltf: Gltf, primitive: Primitive) -> None:
        self.gltf = gltf
        self.primitive = primitive

    @property
    def material(self) -> Material:
        index = self.primitive.material
        return Material() if index is None else self.gltf.pick(self.gltf.root.materials, index, "material")

    @property
    def claimed_triangles(self) -> int:
        """How many triangles the JSON says that there are."""
        indices = self.primitive.indices
        counted = self.primitive.attributes["POSITION"] if indices is None else indices
        corners = self.gltf.pick(self.gltf.root.accessors, counted, "accessor").count
        return corners // 3 if self.primitive.mode == TRIANGLES else max(corners - 2, 0)

    @cached_property
    def positions(self) -> Array:
        return self._read("POSITION", ("VEC3",))

    @cached_property
    def triangles(self) -> Array:
        """Three indices into `positions` for each."""
        if self._draco is not None:
            corners = np.asarray(getattr(self._draco, "faces", ()))
        elif self.primitive.indices is None:
            corners = _assemble(np.arange(len(self.positions)), self.primitive.mode)
        else:
            corners = _assemble(read_indices(self.gltf, self.primitive.indices), self.primitive.mode)
        return checked_indices(self.gltf, corners, len(self.positions), "vertex").reshape(-1, 3)

    def attribute(self, name: str, *types: str) -> Array | None:
        """A row of floats for each vertex, if the primitive has the attribute."""
        if name not in self.primitive.attributes:
            return None
        values = self._read(name, types)
        if len(values) != len(self.positions):
            raise self.gltf.refusal(
                f"`{name}` has {len(values):,} rows for {len(self.positions):,} vertices."
            )
        return values

    def _read(self, name: str, types: tuple[str, ...]) -> Array:
        index, draco = self.primitive.attributes[name], self.primitive.extensions.draco
        if draco is None or name not in draco.attributes:
            return read_floats(self.gltf, index, *types)
        stored = self._draco.get_attribute_by_unique_id(draco.attributes[name]) or {}
        values = np.asarray(stored.get("data"))
        if values.ndim != 2 or values.shape[1] not in map(LANES.get, types):
            raise self.gltf.refusal(f"The Draco data lacks `{name}`.")
        return as_floats(values, self.gltf.pick(self.gltf.root.accessors, index, "accessor").normalized)

    @cached_property
    def _draco(self) -> Any:
        if self.primitive.extensions.draco is None:
            return None
        data = bytes(self.gltf.view(self.primitive.extensions.draco.buffer_view))
        try:
            decoded = DracoPy.decode(data)
        except Exception as error:  # its own errors have no common base
            raise self.gltf.refusal("Its Draco data is damaged.") from error
        self.gltf.reserve(np.asarray(getattr(decoded, "faces", ())).nbytes, "Draco data")
        return decoded


def _assemble(corners: Array, mode: int) -> Array:
    if mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3]
    first = np.arange(max(len(corners) - 2, 0))
    if mode == TRIANGLE_FAN:
        return corners[np.stack([first + 1, first + 2, np.zeros_like(first)], axis=1)]
    return corners[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], axis=1)]
