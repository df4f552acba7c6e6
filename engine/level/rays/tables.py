"""What rays can hit, laid out for kernels."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table
from engine.level.grid import Grid
from engine.tables import Tables
from engine.world.records import record

LEVEL = -2
"""Stands for an entity when a ray hits the level's triangles or a blocked cell."""
LEVEL_LAYER = 1
NO_TRIANGLE = -1
END = -1
"""The node after a tree's last."""
BINS = 16

_POINT = ("f4", 3)

NODE = record(
    low=_POINT,
    high=_POINT,
    first="i4",  # a leaf's first box, or the first of a branch's two children
    count="i4",  # of a leaf's boxes; 0 for a branch
    skip="i4",  # the node to visit once done with this one, so that a walk needs no stack
)
BOX = record(low=_POINT, high=_POINT, item="i4")
BIN = record(low=_POINT, high=_POINT, count="i4", cost_above="f4")
TRIANGLE = record(corner=_POINT, edge1=_POINT, edge2=_POINT, index="i4")
BODY = record(
    low=_POINT,
    high=_POINT,
    centre=_POINT,
    to_x=_POINT,  # the rows of the matrix that takes an offset from the centre into the shape's own space
    to_y=_POINT,
    to_z=_POINT,
    half=_POINT,  # half extents in that space
    shape="i4",
    layers="u4",
    solid="?",
)
BODY_TREE = record(nodes="i8", age="i8")


@dataclass(frozen=True, eq=False)
class Tree(Tables):
    """A bounding volume hierarchy. Node 0 is its root, and children come after their parent."""

    nodes: Table
    boxes: Table
    bins: Table

    @classmethod
    def with_room(cls, boxes: int) -> "Tree":
        return cls(np.zeros(2 * boxes + 1, NODE), np.zeros(boxes, BOX), np.zeros(BINS, BIN))


@dataclass(frozen=True, eq=False)
class Scenery(Tables):
    """A mesh's tree, and its triangles in the order of the leaves."""

    nodes: Table
    triangles: Table


@dataclass(frozen=True, eq=False)
class Walls(Tables):
    """A grid whose blocked cells are walls of endless height."""

    costs: Array
    origin_u: float
    origin_v: float
    cell_size: float
    flat: bool

    @classmethod
    def of(cls, grid: Grid, flat: bool) -> "Walls":
        u, v = grid.origin
        return cls(grid.costs.copy(), float(u), float(v), float(grid.cell_size), flat)


@dataclass(frozen=True, eq=False)
class Rays(Tables):
    scenery: Scenery
    walls: Walls
    poses: Table
    colliders: Table
    bodies: Table
    """Each entity's collider as it was last recorded."""
    tree: Tree
    """Over the solid bodies. Its shape changes how fast a ray is, never what the ray hits."""
    tree_state: Table
