"""What must hold for any level, tried on generated ones."""

import threading
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.nav.bake.baker import bake
from engine.nav.bake.buffers import CellStatus
from engine.nav.bake.heightfield_view import HeightfieldView
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.tile_builder import TileBuilder
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import MAX_CORNERS, WALL
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.progress import Cancelled, Progress
from tests.engine.nav.levels import baked, box, jumble, mesh_bytes, random_spots

FINE = BakeSettings(cell_size=0.05, radius=0.15)  # large enough for several blocks


@pytest.fixture(scope="module", params=range(24))
def level(request):
    random = np.random.default_rng(request.param)
    settings = BakeSettings(
        radius=random.choice([0, 0.2, 0.4]),
        climb=random.choice([0.3, 0.4, 0.9, 2.5]),
        cell_size=random.choice([0.1, 0.2, 0.3]),
        tile_size=random.choice([8, 13, 32, 256]),
        max_error=random.choice([0, 1.3, 1.3, 4]),
    )
    return bake(jumble(request.param), settings)


def whole(result):
    return HeightfieldView.of(TileBuilder(result.level), TileBlock(0, 0, 0, 0, 0, 0, *result.lattice.columns))


def test_polygons_are_convex_and_stay_in_their_tile(level):
    mesh = level.mesh
    starts, ends, polygons = surface.edges_of(mesh)
    x, z = mesh.corners["x"], mesh.corners["z"]
    assert (
        (z[ends] - z[starts]) * (x[ends[ends]] - x[ends]) <= (x[ends] - x[starts]) * (z[ends[ends]] - z[ends])
    ).all()
    assert (surface.polygon_areas(mesh) > 0).all()
    assert mesh.polygons["corner_count"].max() <= MAX_CORNERS
    offsets = (
        np.array([z, x])
        - np.array(np.divmod(mesh.polygons["tile"][polygons], mesh.tiles_wide)) * mesh.tile_size
    )
    assert 0 <= offsets.min() <= offsets.max() <= mesh.tile_size


def test_neighbours_share_an_edge_both_ways(level):
    mesh = level.mesh
    starts, ends, owners = surface.edges_of(mesh)
    points = mesh.corners[["x", "z"]]
    rows = zip(
        owners.tolist(),
        mesh.corners["across"].tolist(),
        points[starts].tolist(),
        points[ends].tolist(),
        strict=True,
    )
    edges = {(owner, start, end): across for owner, across, start, end in rows}
    for (_, start, end), across in edges.items():
        assert across == WALL or edges[across, end, start] != WALL


@pytest.mark.parametrize("tile_size", [8, 21, 256])
def test_the_islands_are_those_of_the_cells_whatever_the_tile_size(level, tile_size):
    field = whole(level)
    is_floor, beside = field.cells["status"] == CellStatus.FLOOR, field.cells["beside"]
    cells, sides = np.nonzero(is_floor[:, None] & is_floor[beside])
    steps = coo_array((np.ones(len(cells)), (cells, beside[cells, sides])), shape=(len(is_floor),) * 2)
    sizes = np.bincount(connected_components(steps)[1][is_floor])
    expected = sorted(sizes[sizes > 0] * level.settings.cell_size**2, reverse=True)
    tiled = replace(level.settings, tile_size=tile_size)
    exact = bake(level.triangles, replace(tiled, max_error=0))
    assert [island.area for island in surface.islands(exact.mesh)] == approx(expected, rel=1e-3)
    assert len(surface.islands(bake(level.triangles, tiled).mesh)) == len(expected)


def test_paths_stay_on_the_mesh_and_arrive_on_their_own_island(level):
    query = MeshQuery(level)
    for start, end in random_spots(level.mesh, 24).reshape(-1, 2, 3):
        path = query.find_path(start, end)
        islands = level.mesh.polygons["island"][[query.snap(point).polygon for point in (start, end)]]
        assert path.complete == (islands[0] == islands[1])
        triangles = surface.triangulate(level.mesh, path.corridor)[0][..., ::2].astype(float)
        for a, b in pairwise(path.points[:, ::2]):
            sides = np.roll(triangles, -1, axis=1) - triangles
            offsets = np.linspace(a, b, 12)[:, None, None] - triangles
            inside = (sides[..., 1] * offsets[..., 0] - sides[..., 0] * offsets[..., 1]) / np.linalg.norm(
                sides, axis=2
            )
            assert inside.min(axis=2).max(axis=1).min() > -0.003


def clipped(polygon, axis, limit, sign):
    kept = []
    for a, b in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        over_a, over_b = sign * (a[axis] - limit), sign * (b[axis] - limit)
        kept += [a] if over_a >= 0 else []
        kept += [a + (b - a) * over_a / (over_a - over_b)] if over_a * over_b < 0 else []
    return kept


@pytest.mark.parametrize("seed", range(30))
def test_spans_match_a_triangle_clipped_to_each_column(seed):
    triangle = np.random.default_rng(seed).uniform(-1, 1, (3, 3)).astype("f4")
    if seed % 3 == 0:
        triangle[1, ::2] = triangle[0, ::2]  # upright
    result = baked(triangle[None], bounds=Bounds((-1, -1, -1), (1, 1, 1)))
    expected = {}
    for x, z in np.ndindex(result.lattice.columns):
        part = list(result.lattice.to_cells(triangle).astype(float))
        for cut in (0, x, 1), (0, x + 1, -1), (2, z, 1), (2, z + 1, -1):
            part = clipped(part, *cut)
        if part:
            expected[x, z] = np.floor(min(p[1] for p in part)), np.ceil(max(p[1] for p in part))
    field = whole(result)
    spans = zip(field.places[1:].tolist(), field.cells["bottom"][1:].tolist(), strict=True)
    assert {(x, z): (bottom, top) for (x, top, z), bottom in spans} == expected


@pytest.mark.parametrize("seed", range(3))
def test_thread_count_does_not_change_a_byte(seed):
    one, five = (bake(jumble(seed), FINE, threads=threads) for threads in (1, 5))
    assert len(list(one.lattice.windows())) > 5
    assert mesh_bytes(one.mesh) == mesh_bytes(five.mesh)


@pytest.mark.parametrize("seed", range(4))
def test_a_changed_box_rebakes_only_its_tiles_to_the_same_bytes(seed):
    level, random = jumble(seed), np.random.default_rng(seed)
    previous = bake(level, FINE)
    for count in 1, 1, 2, 0:
        crates = [box((x, 0.9, z), (1, 1, 1), x) for x, z in random.uniform(-7, 7, (count, 2))]
        triangles = np.concatenate([level[:128], *crates, level[128:]])
        previous = bake(triangles, FINE, previous=previous)
        assert 0 < previous.rebuilt_tiles < len(previous.tiles) / 3
        assert mesh_bytes(previous.mesh) == mesh_bytes(bake(triangles, FINE).mesh)
    assert bake(level, FINE, previous=previous).rebuilt_tiles == 0
    assert bake(level, replace(FINE, climb=0.2), previous=previous).rebuilt_tiles == len(previous.tiles)


def test_a_cancelled_bake_stops_and_leaves_no_thread():
    fractions = []
    progress = Progress(lambda fraction, _: (fractions.append(fraction), progress.cancel()))
    with pytest.raises(Cancelled):
        bake(jumble(0), FINE, threads=2, progress=progress)
    assert len(fractions) == 1
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("bake")]
