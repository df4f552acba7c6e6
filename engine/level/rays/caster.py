"""Everything that rays can hit in one level, for kernels and for Python."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Table, Vec3
from engine.level.grid import NO_GRID, Grid
from engine.level.mesh import EMPTY, Mesh
from engine.level.rays.batches import RAY, box_triangles, cast_rays, sort_triangles
from engine.level.rays.colliders import REBUILD_AGE, record_colliders
from engine.level.rays.tables import BODY, BODY_TREE, TRIANGLE, Rays, Scenery, Tree, Walls
from engine.level.rays.tree import build_tree
from engine.tables import Call, bind
from engine.world.components import COLLIDER
from engine.world.records import NOBODY
from engine.world.world import World

_sceneries = WeakKeyDictionary[Mesh, Scenery]()


class Hit(NamedTuple):
    distance: float
    entity: int
    """An index, or `LEVEL`."""
    normal: Vec3
    """It faces the ray."""
    point: Vec3
    triangle: int
    """An index into the level's mesh, or `NO_TRIANGLE`."""


class RayCaster:
    """A level's triangles and a grid's blocked cells, both on layer 1, and a world's colliders.

    Casting writes nothing, so any number of threads may do it at once.
    """

    def __init__(
        self, mesh: Mesh | None = None, *, world: World | None = None, grid: Grid | None = None
    ) -> None:
        world, grid = world or World(0), grid or NO_GRID
        self.tables = Rays(
            scenery=_scenery_of(mesh or EMPTY),
            walls=Walls.of(grid, world.flat),
            poses=world.poses,
            colliders=world.table(COLLIDER),
            bodies=np.zeros(world.capacity, BODY),
            tree=Tree.with_room(world.capacity),
            tree_state=np.zeros(1, BODY_TREE),
        )

    def call(self) -> Call:
        """The step that records the colliders at the world's poses. Until it has run, rays miss them."""
        return bind(record_colliders, self.tables)

    def after_restore(self) -> None:
        """Record the colliders afresh."""
        self.tables.tree_state["age"] = REBUILD_AGE
        record_colliders(self.tables)

    def cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        reach: float = math.inf,
        mask: int = 0,
        ignore: int = NOBODY,
    ) -> Hit | None:
        """The first thing that a ray hits. `mask` 0 is every layer, and `ignore` is an entity's index."""
        ray = self._cast_all(origin, np.reshape(direction, (1, 3)), reach, mask, ignore)[0]
        if ray["entity"] == NOBODY:
            return None
        point = ray["origin"] + ray["direction"] * ray["distance"]
        normal, distance = tuple(ray["normal"].tolist()), float(ray["distance"])
        return Hit(distance, int(ray["entity"]), normal, tuple(point.tolist()), int(ray["triangle"]))

    def distances(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike, mask: int = 0, ignore: int = NOBODY
    ) -> Array:
        """How far each of many rays gets, from one origin or from one each."""
        return self._cast_all(origins, directions, reach, mask, ignore)["distance"].copy()

    def _cast_all(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike, mask: int, ignore: int
    ) -> Table:
        headings = np.asarray(directions, np.float64).reshape(-1, 3)
        lengths = np.linalg.norm(headings, axis=1, keepdims=True)
        batch = np.zeros(len(headings), RAY)
        batch["origin"], batch["distance"] = origins, reach
        batch["direction"] = headings / np.where(lengths > 0, lengths, 1)
        cast_rays(self.tables, batch, int(mask), int(ignore))
        return batch


def _scenery_of(mesh: Mesh) -> Scenery:
    """Built once, however many simulations and views share the mesh."""
    if mesh not in _sceneries:
        tree, triangles = Tree.with_room(len(mesh)), np.zeros(len(mesh), TRIANGLE)
        box_triangles(mesh.corners, tree.boxes)
        nodes = tree.nodes[: build_tree(tree, len(mesh))].copy()
        sort_triangles(mesh.corners, tree.boxes, triangles)
        _sceneries[mesh] = Scenery(nodes, triangles)
    return _sceneries[mesh]
