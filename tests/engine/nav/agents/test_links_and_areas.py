"""Numbers in names are those of the later Origin's conformance scenarios."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.nav.bake.baker import bake, bake_flat
from engine.nav.components import STAGE_NAV, NavStatus
from engine.nav.markup import Area, AreaFilter, Link, LinkKind, Markup
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds, Box, Cylinder, Prism
from tests.engine.nav.agents.yard import Yard, agent
from tests.engine.nav.levels import SLAB, baked, jumble, mesh_bytes, random_spots, wall_with_door

WATER = Area(3, Box((10, 0, 4), (2, 2, 8)))
JUMP = Link(1, (7.3, 0, 2), (10.7, 0, 2))


def marked(plain, areas=(), links=(), **more):
    return bake(plain.triangles, plain.settings, plain.lattice.bounds, markup=Markup(areas, links), **more)


def pond():
    return marked(bake_flat(Bounds((0, -1, 0), (20, 0, 10))), areas=(WATER,))


def chasm(*links):
    return marked(bake_flat(Bounds((0, -1, 0), (18, 0, 10)), [Bounds((8, 0, 0), (10, 1, 8))]), links=links)


def crosser(**changes):
    return Yard(agent((4, 0, 2), (14, 0, 2), speed=4), ground=chasm(replace(JUMP, **changes)))


def run(yard, ticks):
    """The first agent's trail, and the ticks on which it reached a link."""
    trail, events = [], []
    for tick in range(ticks):
        trail.append(yard.run()[0, 0])
        events += [tick] * len(yard.nav.links_reached())
    return np.array(trail), events


def test_13_an_excluded_area_is_walked_round():
    walkers = agent((2, 0, 4), (18, 0, 4), speed=4), agent((2, 0, 2), (18, 0, 2), speed=4)
    trails = Yard(*walkers, ground=pond(), filters={0: AreaFilter(excluded=(3,))}).run(400)
    x, _, z = trails[:, 0].T
    assert z[(x > 9.3) & (x < 10.7)].min() > 7.7 and z.max() > 7.9
    assert math.dist(trails[-1, 0], (18, 0, 4)) < 0.5
    assert trails[:, 1, 2].max() < 5


def test_a_cost_buys_a_detour_only_when_it_is_worth_it():
    query = MeshQuery(pond())
    paths = [query.find_path((2, 0, 4), (18, 0, 4), AreaFilter((1, 1, 1, cost))) for cost in (1.1, 20)]
    assert [3 in query.mesh.polygons["area"][path.corridor] for path in paths] == [True, False]
    assert not query.find_path((2, 0, 4), (10, 0, 4), AreaFilter(excluded=(3,))).complete
    assert query.find_path((10, 0, 4), (2, 0, 4), AreaFilter(excluded=(3,))).complete


@pytest.mark.parametrize(
    ("shape", "inside", "outside", "size"),
    [
        (Box((0, 0, 0), (6, 1, 2), math.pi / 4), (1.5, -1.5), (1.5, 1.5), 12),
        (Cylinder((1, 0, 1), 2, 2), (2.7, 1), (2.7, 2.7), 4 * math.pi),
        (Prism(((-2, -2), (2, -2), (-2, 2)), -1, 2), (-1, -1), (1, 1), 8),
    ],
)
def test_a_shape_marks_its_floor_or_takes_it_with_a_margin(shape, inside, outside, size):
    plain = baked(SLAB, cell_size=0.05, radius=0.25, max_error=0)
    query, carved = MeshQuery(marked(plain, areas=(Area(7, shape),))), MeshQuery(plain)
    carved.set_obstacle("it", shape)
    areas, points = query.mesh.polygons["area"], [(x, 0, z) for x, z in (inside, outside)]
    assert [areas[query.snap(point).polygon] for point in points] == [7, 0]
    assert surface.polygon_areas(query.mesh)[areas == 7].sum() == approx(size, rel=0.02)
    assert len(surface.islands(query.mesh)) == 1
    assert [bool(carved.nearest(point, (0.01, 1, 0.01))) for point in points] == [False, True]
    rim = np.linalg.norm(np.diff(shape.outline, axis=0, append=shape.outline[:1]), axis=1).sum()
    assert surface.area(plain.mesh) - surface.area(carved.mesh) == approx(size + rim * 0.25 + 0.22, rel=0.02)


def test_a_later_area_wins_and_one_on_another_storey_marks_nothing():
    areas = [Area(number, Box((0, y, 0), (4, 1, 4))) for number, y in ((1, 0), (2, 0), (3, 1.2), (4, -0.5))]
    assert set(marked(baked(SLAB), areas=tuple(areas)).mesh.polygons["area"]) == {0, 2}


def test_a_moved_area_rebakes_only_its_tiles():
    plain = baked(SLAB, tile_size=8)
    before, after = ((Area(1, Cylinder((x, 0, 0), 0.7, 2)),) for x in (-3, 3))
    again = marked(plain, after, previous=marked(plain, before))
    assert 0 < again.rebuilt_tiles < len(again.tiles)
    assert mesh_bytes(again.mesh) == mesh_bytes(marked(plain, after).mesh)


def test_14_a_jump():
    yard = crosser()
    path = yard.nav.navmesh.find_path((4, 0, 2), (14, 0, 2))
    assert path.points[path.links[0] :][:2].tolist() == np.float32([JUMP.start, JUMP.end]).tolist()
    trail, events = run(yard, 240)
    assert len(events) == 1 and yard["status"] == NavStatus.ARRIVED and trail[:, 2].max() < 3.5
    assert 1.35 <= trail[:, 1].max() - 0.05 <= 1.41  # it leaves the mesh at y 0.1 and lands at 0
    landed = np.flatnonzero((trail == np.float32(JUMP.end)).all(axis=1))[0]
    assert (landed - events[0]) / 60 == approx(0.85, abs=0.02)


@pytest.mark.parametrize(
    ("changes", "seconds"),
    [({"kind": LinkKind.LADDER}, 1.7), ({"kind": LinkKind.DOOR}, 0.85), ({"duration": 2.5}, 2.5)],
)
def test_a_link_takes_its_time_whatever_the_agent_is_told(changes, seconds):
    yard = crosser(**changes)
    while yard["status"] != NavStatus.ON_LINK:
        yard.run()
    yard.agents["seeking"], began = False, yard.world.tick
    while yard["status"] == NavStatus.ON_LINK:
        yard.run()
    assert ((yard.world.tick - began) / 60, *yard.positions[0]) == approx((seconds, *JUMP.end), abs=0.02)


def test_15_a_teleport():
    trail, _ = run(crosser(kind=LinkKind.TELEPORT), 200)
    assert not ((trail[:, 0] > 7.6) & (trail[:, 0] < 10.4)).any() and trail[-1, 0] > 13.8


def test_15_a_door_that_closes_is_walked_round():
    yard = crosser(kind=LinkKind.DOOR)
    yard.run(20)
    yard.nav.set_link(0, False)
    trail, events = run(yard, 400)
    assert not events and trail[:, 2].max() > 7.9


def test_15_the_game_takes_an_agent_across():
    yard = crosser(kind=LinkKind.LADDER, by_game=True)
    with pytest.raises(ValueError, match="not on a link"):
        yard.nav.finish_link(0)
    trail, _ = run(yard, 300)
    assert trail[:, 0].max() < 8 and yard["status"] == NavStatus.ON_LINK
    yard.nav.finish_link(0)
    assert yard.run()[0, 0] == approx(JUMP.end)


def test_an_agent_that_cannot_plan_waits_at_a_closed_link():
    hogs = [agent((2, 0, 2), (99, 0, 99), seeking=False)] * 32
    yard = Yard(*hogs, agent((4, 0, 2), (14, 0, 2)), ground=chasm(JUMP))
    yard.run()
    yard.agents["seeking"] = True
    yard.nav.set_link(0, False)
    assert yard.run(200)[-1, 32, 0] == approx(7.3, abs=0.3)


@pytest.mark.parametrize(
    ("changes", "there", "back"),
    [
        ({}, True, True),
        ({"bidirectional": False}, True, False),
        ({"open": False}, False, False),
        ({"cost": 40}, False, False),
        ({"end": (9, 0, 2)}, False, False),
    ],
)
def test_which_links_a_path_takes(changes, there, back):
    query, ends = MeshQuery(chasm(replace(JUMP, **changes))), [(4, 0, 2), (14, 0, 2)]
    assert [bool(query.find_path(*way).links) for way in (ends, ends[::-1])] == [there, back]


def test_a_link_finds_its_polygons_again_under_obstacles():
    query = MeshQuery(chasm(JUMP))
    for obstacle, is_used in ((Bounds((1, 0, 7), (2, 1, 8)), True), (Bounds((6, 0, 0), (8, 1, 4)), False)):
        query.set_obstacle("crate", obstacle)
        assert bool(query.find_path((4, 0, 2), (14, 0, 2)).links) == is_used


def test_each_agent_walks_its_own_profile():
    small, large = (baked(SLAB, wall_with_door(-1, 1), radius=radius) for radius in (0.25, 1))
    walkers = (agent((-3, 0, 0), (3, 0, 0), nav=STAGE_NAV + profile) for profile in range(3))
    yard = Yard(*walkers, ground=small, other_profiles=[large], obstacles=[Cylinder((-3, 0, 3), 0.2, 2)])
    yard.nav.set_obstacles({0: True})
    yard.run(200)
    assert yard.agents["status"].tolist() == [NavStatus.ARRIVED, NavStatus.PARTIAL, NavStatus.UNREACHABLE]


def marked_jumble(seed, radius=0.2):
    random, plain = np.random.default_rng(seed), bake(jumble(seed), BakeSettings(radius=0.2))
    spots = [tuple(spot) for spot in random_spots(plain.mesh, 20, seed).tolist()]
    areas = [Area(1 + n % 3, Box(spots[n], (4, 2, 2), random.uniform(0, 3))) for n in range(6)]
    links = [Link(n, *spots[2 * n : 2 * n + 2], LinkKind(n % 4), cost=0.5) for n in range(3, 10)]
    return bake(plain.triangles, BakeSettings(radius=radius), markup=Markup(tuple(areas), tuple(links)))


@pytest.mark.parametrize("seed", range(8))
def test_paths_keep_out_of_excluded_areas(seed):
    query = MeshQuery(marked_jumble(seed, radius=0.2 * (1 + seed % 2)))
    areas, wary, detours = query.mesh.polygons["area"], AreaFilter((1, 0.5, 1, 4), (2,)), 0
    for start, end in random_spots(query.mesh, 40, seed).reshape(-1, 2, 3):
        path = query.find_path(start, end, wary)
        assert 2 not in areas[path.corridor[1:]]
        detours += 2 in areas[query.find_path(start, end).corridor[1:]]
    assert detours


@pytest.mark.parametrize("seed", range(4))
def test_rewinding_in_mid_jump_gives_the_same_hash(seed):
    ground, wide = marked_jumble(seed), marked_jumble(seed, radius=0.4)
    ways = random_spots(wide.mesh, 24, seed).reshape(-1, 2, 3)
    walkers = [agent(*way, nav=STAGE_NAV + n % 2, crowd={"obstacleHorizon": 0}) for n, way in enumerate(ways)]
    crate = Cylinder(tuple(ways[0, 1].tolist()), 0.5, 2)
    filters = {1: AreaFilter(excluded=(1,))}
    yard = Yard(*walkers, ground=ground, other_profiles=[wide], obstacles=[crate], filters=filters)
    while not (yard.nav.tables.crossings["elapsed"] > 0.1)[yard.agents["status"] == NavStatus.ON_LINK].any():
        assert yard.world.tick < 300
        yard.run()
    middle = yard.world.snapshot()

    def play_on():
        yard.run(5)
        yard.nav.set_obstacles({0: True})
        yard.nav.set_link(1, False)
        yard.run(100)
        return yard.world.hash()

    expected = play_on()
    yard.world.restore(middle)
    yard.nav.after_restore()
    assert play_on() == expected
