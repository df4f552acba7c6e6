"""What layers draw, as data that knows no graphics API.

A batch never changes. The renderer keeps it on the GPU for as long as the same object is drawn, so a
layer keeps its static batches and makes new ones only for what moved.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from engine.arrays import Array, Vec3
from engine.view.colours import Role

SERIES: tuple[Role, ...] = ("blue", "orange", "green", "purple", "teal", "pink", "yellow", "red")
"""Roles that differ from each other and mean nothing, for islands, regions and states."""
_FEW_OUTLINES = 16


class Shades(NamedTuple):
    """A colour for each item, as an index into theme roles. A fractional index blends two neighbours."""

    roles: Sequence[Role]
    indices: ArrayLike

    @classmethod
    def distinct(cls, numbers: Array) -> "Shades":
        return cls(SERIES, numbers % len(SERIES))


class Paints(NamedTuple):
    """A colour of its own for each item, as (n, 3) or (n, 4) lanes from 0 to 1, such as a model's."""

    lanes: Array


Colour: TypeAlias = Role | Shades | Paints


class Depth(Enum):
    """What becomes of the parts that something solid hides."""

    TESTED = auto()
    GHOSTED = auto()
    """They show faintly."""
    ON_TOP = auto()


class Ruling(NamedTuple):
    """Faint squares on whatever faces up, or in a flat world faces the eye."""

    spacing: float
    origin: Vec3 = (0.0, 0.0, 0.0)


class Wrap(Enum):
    """What a texture shows past its edge."""

    REPEAT = auto()
    CLAMP = auto()
    MIRROR = auto()


class Texture(NamedTuple):
    pixels: Array
    """Bytes of red, green and blue, by rows from the top."""
    places: Array
    """(n, 3, 2): each corner's, as shares of the width and the height."""
    wraps: tuple[Wrap, Wrap] = (Wrap.REPEAT, Wrap.REPEAT)


@dataclass(frozen=True, eq=False)
class Batch:
    _: KW_ONLY
    opacity: float | Array = 1.0
    """For the batch, or for each item."""
    depth: Depth = Depth.TESTED
    cut: bool = True
    """Whether the height cut-away removes it."""
    bias: float = 0.03
    """Metres by which it counts as nearer, so that it shows on the surface that it lies on."""


@dataclass(frozen=True, eq=False)
class Triangles(Batch):
    corners: ArrayLike
    """(n, 3, 3)."""
    colour: Colour
    lit: bool = False
    """A shaded surface, rather than a flat wash on top of one."""
    edges: Array | None = None
    """(n, 3) flags: whether to draw a fine line from each corner to the next."""
    edge_colour: Role = "level_edge"
    ruling: Ruling | None = None
    is_level: bool = False
    """The level is one-sided, and x-ray sees through it."""
    texture: Texture | None = None
    """It multiplies the colour."""
    merged: bool = False
    """Where its triangles overlap only the first shows, so that a pile of washes stays see-through."""


@dataclass(frozen=True, eq=False)
class Lines(Batch):
    segments: ArrayLike
    """(n, 2, 3)."""
    colour: Colour
    width: float = 1.5
    """In pixels."""
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Points(Batch):
    positions: ArrayLike
    colour: Colour
    size: float = 7.0
    """In pixels."""


@dataclass(frozen=True, eq=False)
class Rings(Batch):
    """Small circles that lie on the ground. A crowd's cost far less than as `Lines`."""

    positions: ArrayLike
    colour: Colour
    radius: float
    width: float = 2.0
    """In pixels."""
    flat: bool = False


@dataclass(frozen=True, eq=False)
class Shape:
    """A small solid to draw many times: the corners of its triangles and their normals, both (n, 3, 3)."""

    corners: Array
    normals: Array
    coarser: "Shape | None" = None
    """It stands in while its `error` is too small to see."""
    error: float = 0.0
    """How far its outline strays from the true one, at a scale of 1."""

    @property
    def details(self) -> list["Shape"]:
        """Itself, and then ever coarser."""
        return [self, *(self.coarser.details if self.coarser else ())]


@dataclass(frozen=True, eq=False)
class Shapes(Batch):
    """Copies of a shape, each scaled, turned and moved. One scale or rotation may serve them all."""

    shape: Shape
    positions: ArrayLike
    colour: Colour
    scales: ArrayLike = 1.0
    rotations: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class SkinnedShape:
    """A model's triangles: (n, 3, 3) corners, (n, 3, up to 8) joints and weights, and (n, 4) colours."""

    corners: Array
    joints: Array
    weights: Array
    colours: Array


@dataclass(frozen=True, eq=False)
class Skinned(Batch):
    """Copies of a model, each in a pose of its own."""

    shape: SkinnedShape
    palettes: Array
    """(copies, joints, 3, 4): the matrix by which each joint carries the corners into the world."""


class Label(NamedTuple):
    """Plain text just above a point. Where there is no room for all, the last ones drawn stay."""

    position: ArrayLike
    text: str
    colour: Role = "text"
    gives_way: bool = False
    """One of many: it takes what room the others leave, and in a throng it is left out."""


class Note(NamedTuple):
    """A line of the legend in the view's corner, with the role of the colour that it explains."""

    text: str
    swatch: Role | None = None


def faded(count: int) -> float:
    """The strength of each of many outlines, so that together they do not hide the level."""
    return min(1.0, (_FEW_OUTLINES / max(count, 1)) ** 0.5)


Geometry: TypeAlias = Triangles | Lines | Points | Rings | Shapes | Skinned
Drawing: TypeAlias = Geometry | Label | Note
