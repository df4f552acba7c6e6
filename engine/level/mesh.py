"""Triangles: what every kind of level file comes down to."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.ogt.problems import Refused

MAX_TRIANGLES = 5_000_000
MAX_COORDINATE = 1e9
"""Metres from the origin. Farther than this, squares of distances leave 32-bit floats behind."""

NO_TURN = (0.0, 0.0, 0.0, 1.0)

_CUBE_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_CUBE_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_CUBE = _CUBE_CORNERS[_CUBE_FACES[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)]


@dataclass(frozen=True, eq=False)
class Mesh:
    """Separate triangles, counter-clockwise from the front. Meshes are shared: never write to one."""

    corners: Array
    """32-bit floats, indexed by triangle, corner and axis."""

    def __post_init__(self) -> None:
        with np.errstate(over="ignore"):
            corners = np.require(self.corners, np.float32, ("C", "W"))
        object.__setattr__(self, "corners", corners.reshape(-1, 3, 3))

    def __len__(self) -> int:
        return len(self.corners)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and highest corner of the box around it; zeros if it is empty."""
        axes = self.corners.reshape(-1, 3).T if len(self) else np.zeros((3, 1), np.float32)
        return np.array([axis.min() for axis in axes]), np.array([axis.max() for axis in axes])

    @property
    def in_range(self) -> bool:
        """Whether every coordinate is a number within `MAX_COORDINATE`."""
        return bool((np.abs(self.bounds) <= MAX_COORDINATE).all())

    @cached_property
    def area(self) -> float:
        return float(np.linalg.norm(self._crossed_edges(), axis=1).sum() / 2)

    def normals(self) -> Array:
        """Each triangle's unit normal; zero for one with no area."""
        crossed = self._crossed_edges()
        lengths = np.linalg.norm(crossed, axis=1, keepdims=True)
        return (crossed / np.where(lengths > 0, lengths, 1)).astype(np.float32)

    def transformed(self, matrix: Array) -> "Mesh":
        """Moved by a 4 × 4 matrix. As in Origin, one that mirrors turns the triangles inside out."""
        if np.array_equal(matrix, np.eye(4)):
            return self
        return Mesh(transform_points(matrix, self.corners.reshape(-1, 3)))

    def _crossed_edges(self) -> Array:
        edges = np.subtract(self.corners[:, 1:], self.corners[:, :1], dtype=np.float64)
        return np.cross(edges[:, 0], edges[:, 1])


EMPTY = Mesh(np.zeros((0, 3, 3)))


def check_triangle_count(file: object, count: int, fix: str = "Use a simpler mesh for navigation.") -> None:
    """Call it before making the triangles."""
    if count > MAX_TRIANGLES:
        message = f"It comes to at least {count:,} triangles, and the limit is {MAX_TRIANGLES:,}."
        raise Refused.file(file, "too-large", message, fix)


def check_range(file: object, mesh: Mesh, what: str, line: int = 1) -> Mesh:
    if not mesh.in_range:
        message = (
            f"{what} has a vertex that is not a finite number within {MAX_COORDINATE:g} m of the origin."
        )
        raise Refused.file(file, "bad-vertex", message, "Correct the vertex or its transform.", line)
    return mesh


def indexed_mesh(vertices: ArrayLike, triangles: ArrayLike) -> Mesh:
    return Mesh(np.asarray(vertices, np.float32)[np.asarray(triangles, np.intp)])


def join(meshes: Iterable[Mesh]) -> Mesh:
    parts = [mesh for mesh in meshes if len(mesh)] or [EMPTY]
    return parts[0] if len(parts) == 1 else Mesh(np.concatenate([part.corners for part in parts]))


def box_mesh(center: ArrayLike, size: ArrayLike, quaternion: ArrayLike = NO_TURN) -> Mesh:
    """Twelve triangles that face outwards. `size` is the full extent."""
    return Mesh(transform_points(placement(center, quaternion, np.abs(size)), _CUBE))


def mirrors(matrix: Array) -> Array:
    """Whether a matrix, or each of a stack, turns triangles inside out."""
    with np.errstate(all="ignore"):
        return np.linalg.det(matrix[..., :3, :3]) < 0


def transform_points(matrix: Array, points: Array) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):  # readers check `Mesh.in_range` afterwards
        return points @ matrix[:3, :3].T + matrix[:3, 3]


def placement(position: ArrayLike = 0, quaternion: ArrayLike = NO_TURN, scale: ArrayLike = 1) -> Array:
    """The 4 × 4 matrix that scales, then turns, then moves; a stack of them for stacked arguments."""
    stretch = np.atleast_1d(np.asarray(scale, np.float64))
    linear = rotation(quaternion) * stretch[..., None, :]
    matrix = np.zeros((*np.broadcast_shapes(linear.shape[:-2], np.shape(position)[:-1]), 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, position, 1
    return matrix


def rotation(quaternion: ArrayLike) -> Array:
    """The 3 × 3 matrix of a quaternion of any length. A zero one does not turn."""
    lanes = np.asarray(quaternion, np.float64)
    length = np.linalg.norm(lanes, axis=-1, keepdims=True)
    x, y, z, w = np.moveaxis(lanes / np.where(length > 0, length, 1), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))
