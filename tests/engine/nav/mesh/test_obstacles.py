from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

from engine.nav.mesh import surface
from engine.nav.mesh.assembly import assemble
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from tests.engine.nav.levels import SLAB, baked, jumble, mesh_bytes, quad, random_spots

GATE = Bounds((-0.5, 0, -5), (0.5, 0.1, 5))


def random_box(random):
    low = random.uniform((-9, -1, -9), (8, 2, 8))
    return Bounds(tuple(low), tuple(low + random.uniform(0, 3, 3)))


def test_13_an_obstacle_cuts_the_floor_until_it_is_removed():
    result = baked(SLAB)
    query, before = MeshQuery(result), mesh_bytes(result.mesh)
    assert query.set_obstacle("gate", GATE)
    assert sorted(
        (island.bounds.low[0], island.bounds.high[0]) for island in surface.islands(query.mesh)
    ) == [
        (-4.25, -1),
        (1, 4.25),
    ]
    path = query.find_path((-3, 0, 0), (2, 0, 0))
    assert (path.complete, path.points[-1].tolist()) == (False, approx([-1, 0.125, 0]))
    assert query.set_obstacle("gate", None)
    assert mesh_bytes(query.mesh) == before
    assert query.find_path((-3, 0, 0), (2, 0, 0)).length == 5


@pytest.mark.parametrize(
    ("bottom", "top", "blocks"), [(2.125, 3, True), (2.2, 3, False), (-1, -0.375, True), (-1, -0.4, False)]
)
def test_an_obstacle_reaches_a_height_down_and_a_climb_up(bottom, top, blocks):
    query = MeshQuery(baked(SLAB))
    query.set_obstacle(1, Bounds((-0.5, bottom, -5), (0.5, top, 5)))
    assert query.find_path((-3, 0, 0), (2, 0, 0)).complete != blocks


def test_only_nearby_tiles_change():
    query = MeshQuery(baked(quad(-40, 40, -40, 40)))
    query.set_obstacle(1, Bounds((3, 0, 3), (4, 1, 4)))
    sizes = [mesh.tiles["end_corner"] - mesh.tiles["first_corner"] for mesh in (query.mesh, query.bake.mesh)]
    assert 1 <= (sizes[0] != sizes[1]).sum() <= 5
    assert not query.set_obstacle(2, Bounds((3.01, 0, 3), (4, 1, 4)))


def test_an_obstacle_that_is_not_finite_is_refused_and_changes_nothing():
    query = MeshQuery(baked(SLAB))
    with pytest.raises(ValueError, match="finite"):
        query.set_obstacle(1, Bounds((0, 0, 0), (1, np.nan, 1)))
    assert not query.obstacles


def test_obstacles_may_cover_everything_or_nothing():
    query = MeshQuery(baked(SLAB))
    query.set_obstacle(1, Bounds((100, 0, 100), (101, 1, 101)))
    assert query.mesh is query.bake.mesh
    query.set_obstacle(1, Bounds((-1e30,) * 3, (1e30,) * 3))
    assert query.nearest((0, 0, 0)) is None


@pytest.mark.parametrize("seed", range(6))
def test_the_mesh_depends_on_the_boxes_and_not_on_their_history(seed):
    random = np.random.default_rng(seed)
    query = MeshQuery(baked(jumble(seed), settings=BakeSettings(cell_size=0.1, tile_size=8 << seed % 3)))
    for _ in range(12):
        query.set_obstacle(random.integers(6), random_box(random) if random.random() < 0.8 else None)
        fresh = MeshQuery(query.bake)
        fresh.set_obstacles(dict(enumerate(reversed(list(query.obstacles.values())))))
        assert mesh_bytes(query.mesh) == mesh_bytes(fresh.mesh)
        tiles = [query.mesh.corners[first:end].tobytes() for _, _, first, end in query.mesh.tiles.tolist()]
        assert mesh_bytes(query.mesh) == mesh_bytes(assemble(query.bake.lattice, tiles, ()))


def test_threads_share_a_bake_but_not_their_obstacles():
    result = baked(jumble(3), settings=BakeSettings())
    pairs, before = random_spots(result.mesh, 40).reshape(-1, 2, 3), mesh_bytes(result.mesh)

    def play(seed):
        query, random, lengths = MeshQuery(result), np.random.default_rng(seed), []
        for pair in pairs:
            query.set_obstacle(random.integers(3), random_box(random))
            path = query.find_path(*pair)
            lengths.append(path and path.length)
        return lengths

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(play, range(4)))
    assert together == [play(seed) for seed in range(4)]
    assert together[0] != together[1]
    assert mesh_bytes(result.mesh) == before
