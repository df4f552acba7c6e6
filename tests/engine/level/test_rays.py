import math

import numpy as np
import pytest

from engine.kernel import kernel
from engine.level.grid import Grid
from engine.level.mesh import Mesh, box_mesh, join, placement
from engine.level.rays.caster import RayCaster
from engine.level.rays.colliders import record_colliders
from engine.level.rays.queries import is_blocked
from engine.level.rays.tables import LEVEL
from engine.world.components import COLLIDER, TRANSFORM
from engine.world.kernels import compose_poses
from engine.world.records import NOBODY
from engine.world.world import World

BOX, SPHERE, CAPSULE, CYLINDER, CONVEX = range(5)
QUARTER_ABOUT_Z = (0, 0, math.sqrt(0.5), math.sqrt(0.5))


@kernel
def _blocked(rays, origin, direction, reach, mask, ignore, goal):
    return is_blocked(rays, origin, direction, reach, mask, ignore, goal)


def blocked(caster, origin, direction, reach, mask=0, ignore=NOBODY, goal=NOBODY):
    origin, direction = tuple(np.float32(origin)), tuple(np.float32(direction))
    return _blocked(caster.tables, origin, direction, np.float32(reach), mask, ignore, goal)


def record(world, caster):
    compose_poses(world.entities, world.table(TRANSFORM), world.poses)
    record_colliders(caster.tables)


def with_colliders(*bodies, mesh=None):
    """Each body is its Transform's fields and its Collider's."""
    world = World(len(bodies))
    for transform, collider in bodies:
        world.insert(world.spawn("body", **transform), COLLIDER, **collider)
    caster = RayCaster(mesh, world=world)
    record(world, caster)
    return world, caster


def by_linear_algebra(mesh, origin, direction):
    a, b, c = np.moveaxis(mesh.corners.astype(float), 1, 0)
    system = np.stack([b - a, c - a, np.broadcast_to(-direction, a.shape)], axis=2)
    u, v, distance = np.linalg.solve(system, (origin - a)[..., None])[..., 0].T
    return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (distance > 0), distance, np.inf)


def random_rays(random, count, spread):
    directions = random.normal(size=(count, 3))
    return random.uniform(-spread, spread, (count, 3)), directions / np.linalg.norm(directions, axis=1)[
        :, None
    ]


def test_the_tree_finds_what_testing_every_triangle_finds():
    random = np.random.default_rng(1)
    mesh = Mesh(random.uniform(-10, 10, (600, 1, 3)) + random.normal(size=(600, 3, 3)))
    caster, hits = RayCaster(mesh), 0
    for origin, direction in zip(*random_rays(random, 200, 10), strict=True):
        expected, hit = by_linear_algebra(mesh, origin, direction), caster.cast(origin, direction)
        assert (hit.distance if hit else math.inf) == pytest.approx(expected.min(), abs=1e-3)
        assert blocked(caster, origin, direction, 5) == (expected.min() < 5)
        if hit:
            hits += 1
            assert (hit.entity, hit.triangle) == (LEVEL, expected.argmin())
            assert np.dot(hit.normal, direction) < 0
    assert hits > 50


def test_no_ray_slips_through_the_seams_of_a_closed_room():
    room = box_mesh((100, 0, 100), (4, 4, 4))
    towards_seams = [(x, y, z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if x or y or z]
    assert (RayCaster(room).distances((100, 0, 100), towards_seams, 50) < 3.5).all()


def test_a_ray_leaves_the_floor_that_it_starts_on():
    caster = RayCaster(box_mesh((0, -0.5, 0), (10, 1, 10)))
    assert caster.cast((0, 0, 0), (1, 0.2, 0)) is None


def test_many_triangles_in_one_place_and_none_at_all():
    assert RayCaster(join([box_mesh((0, 0, 5), (2, 2, 2))] * 50)).cast((0, 0, 0), (0, 0, 1)).distance == 4
    assert RayCaster().cast((0, 0, 0), (0, 0, 1)) is None


@pytest.mark.parametrize(
    ("collider", "origin", "direction", "distance", "normal"),
    [
        ({"shape": BOX, "size": (2, 4, 6)}, (0.5, 0, 10), (0, 0, -1), 7, (0, 0, 1)),
        ({"shape": BOX, "size": (2, 4, 6), "rotation": QUARTER_ABOUT_Z}, (9, 0, 0), (-1, 0, 0), 7, (1, 0, 0)),
        ({"shape": SPHERE, "radius": 5}, (-10, 3, 0), (1, 0, 0), 6, (-0.8, 0.6, 0)),
        ({"shape": SPHERE, "offset": (0, 2, 0)}, (0, 10, 0), (0, -1, 0), 7.5, (0, 1, 0)),
        ({"shape": CAPSULE, "height": 2}, (0, -10, 0), (0, 1, 0), 8.5, (0, -1, 0)),
        ({"shape": CAPSULE, "height": 2}, (10, 0.9, 0), (-1, 0, 0), 9.5, (1, 0, 0)),
        ({"shape": CYLINDER, "height": 2}, (0.4, 10, 0), (0, -1, 0), 9, (0, 1, 0)),
        ({"shape": CYLINDER, "height": 2}, (0, 0.9, -10), (0, 0, 1), 9.5, (0, 0, -1)),
    ],
)
def test_each_shape_is_hit_on_its_surface(collider, origin, direction, distance, normal):
    _, caster = with_colliders(({}, collider))
    hit = caster.cast(origin, direction)
    assert (hit.entity, hit.distance) == (0, pytest.approx(distance, abs=1e-4))
    assert hit.normal == pytest.approx(normal, abs=1e-4)
    assert caster.cast(collider.get("offset", (0, 0, 0)), direction) is None


def test_a_turned_and_stretched_box_is_where_its_triangles_would_be():
    random = np.random.default_rng(2)
    turn = random.normal(size=4)
    transform = {"position": (1, 0, -1), "quaternion": turn / np.linalg.norm(turn), "scale": (1, -2, 3)}
    _, caster = with_colliders(
        (transform, {"size": (2, 1, 1), "offset": (0.5, 0, 0), "rotation": (0, 0.6, 0, 0.8)})
    )
    mesh = box_mesh((0.5, 0, 0), (2, 1, 1), (0, 0.6, 0, 0.8)).transformed(placement(**transform))
    targets, directions = random_rays(random, 200, 2)
    origins = targets - 20 * directions
    expected = RayCaster(mesh).distances(origins, directions, 40)
    assert 20 < (expected < 40).sum() < 180
    assert caster.distances(origins, directions, 40) == pytest.approx(expected, abs=1e-3)


def test_layers_sensors_and_the_ignored_entity():
    in_a_row = [{"sensor": True}, {"shape": CONVEX}, {"layers": 2}, {"layers": 4}]
    bodies = [({"position": (2 * index + 2, 0, 0)}, collider) for index, collider in enumerate(in_a_row)]
    _, caster = with_colliders(*bodies, mesh=box_mesh((20, 0, 0), (1, 1, 1)))
    ray = (0, 0, 0), (1, 0, 0)
    assert caster.cast(*ray).entity == 2
    assert caster.cast(*ray, ignore=2).entity == caster.cast(*ray, mask=4).entity == 3
    assert caster.cast(*ray, mask=1).entity == LEVEL
    assert caster.cast(*ray, mask=8) is None


def test_sight_ends_at_the_goals_own_collider():
    wall_inside_the_goal = box_mesh((4.5, 0, 0), (0.1, 5, 5))
    _, caster = with_colliders(({"position": (5, 0, 0)}, {"size": (2, 2, 2)}), mesh=wall_inside_the_goal)
    assert blocked(caster, (0, 0, 0), (1, 0, 0), 4.95)
    assert not blocked(caster, (0, 0, 0), (1, 0, 0), 4.95, goal=0)


def test_a_refitted_tree_answers_as_a_fresh_one_while_colliders_move_and_go():
    random = np.random.default_rng(3)
    world, caster = with_colliders(*[({}, {"shape": index % 4}) for index in range(300)])
    origins, directions = random_rays(random, 300, 8)
    for round_ in range(4):
        world.table(TRANSFORM)["position"] = random.uniform(-8, 8, (300, 3))
        if round_ == 2:
            world.despawn(7)
        record(world, caster)
        fresh = RayCaster(world=world)
        fresh.after_restore()
        distances = caster.distances(origins, directions, 30)
        assert (distances < 30).sum() > 50
        assert (distances == fresh.distances(origins, directions, 30)).all()


@pytest.mark.parametrize("flat", [True, False])
def test_blocked_cells_are_walls(flat):
    random = np.random.default_rng(4)
    grid = Grid(random.random((9, 12)) > 0.2, 0.5, (-3, -2))
    lift = (lambda u, v: (u, v, 0)) if flat else (lambda u, v: (u, 0, v))
    walls = RayCaster(
        join(box_mesh(lift(*grid.centre(x, y)), [0.5] * 3) for y, x in np.argwhere(grid.costs == 0))
    )
    caster = RayCaster(world=World(0, flat=flat), grid=grid)
    for u, v, angle in random.uniform(-5, 5, (300, 3)):
        x, y, inside = grid.cell_at(u, v)
        if not inside or grid.costs[y, x]:
            ray = lift(u, v), lift(math.cos(angle), math.sin(angle))
            hit, expected = caster.cast(*ray), walls.cast(*ray)
            assert bool(hit) == bool(expected) == blocked(caster, *ray, 100)
            if hit:
                assert (hit.distance, *hit.normal) == pytest.approx(
                    (expected.distance, *expected.normal), abs=1e-3
                )


def test_rays_and_colliders_that_are_not_numbers_end():
    world, _ = with_colliders(*[({"position": (math.nan, 0, index)}, {}) for index in range(9)])
    caster = RayCaster(box_mesh((0, 0, 0), (1, 1, 1)), world=world, grid=Grid(np.ones((3, 3))))
    caster.after_restore()
    for lane in (math.nan, math.inf, 1e30):
        assert caster.cast((lane, 5, lane), (1, 0, 1)) is None
    assert caster.cast((0, 0, 0), (0, 0, 0)) is None
