"""The two questions that kernels ask of a ray. `mask` 0 is every layer; `ignore` is an entity's index."""

from engine.arrays import Vec3
from engine.kernel import inlined, subkernel
from engine.level.rays.shapes import MISS, body_normal, enter_body, enter_triangle, enter_walls
from engine.level.rays.tables import END, LEVEL, LEVEL_LAYER, NO_TRIANGLE, Rays, Scenery
from engine.level.rays.tree import next_leaf, reciprocal
from engine.scalars import boolean, f32, i64
from engine.vectors import ZERO, add, cross, dot, length, lesser, load, scale
from engine.world.records import NOBODY


@subkernel
def first_hit(
    rays: Rays, origin: Vec3, direction: Vec3, reach: float, mask: int, ignore: int
) -> tuple[float, int, Vec3, int]:
    """The distance, the entity (or `LEVEL`, or `NOBODY` at `reach`), the unit normal and the triangle."""
    distance, entity = _hit_bodies(rays, origin, direction, reach, mask, ignore, boolean(False))
    normal, triangle = ZERO, NO_TRIANGLE
    if entity != NOBODY:
        normal = body_normal(rays.bodies[entity], add(origin, scale(direction, distance)))
    if _takes(mask, LEVEL_LAYER):
        to_wall, wall_normal = _hit_walls(rays, origin, direction, distance)
        if to_wall < distance:
            distance, entity, normal = to_wall, LEVEL, wall_normal
        distance, place = _hit_scenery(rays.scenery, origin, direction, distance, boolean(False))
        if place != NO_TRIANGLE:
            hit = rays.scenery.triangles[place]
            entity, triangle, normal = LEVEL, hit.index, cross(load(hit.edge1), load(hit.edge2))
    size = length(normal)
    if size > 0:
        normal = scale(normal, f32(-1 if dot(normal, direction) > 0 else 1) / size)
    return distance, entity, normal, triangle


@subkernel
def is_blocked(
    rays: Rays, origin: Vec3, direction: Vec3, reach: float, mask: int, ignore: int, goal: int
) -> bool:
    """Whether anything is hit within `reach`, and before the collider of the entity `goal`."""
    if goal >= 0 and rays.bodies[goal].solid and _takes(mask, rays.bodies[goal].layers):
        reach = lesser(reach, enter_body(rays.bodies[goal], origin, direction))
    if _takes(mask, LEVEL_LAYER):
        if _hit_walls(rays, origin, direction, reach)[0] < reach:
            return True
        if _hit_scenery(rays.scenery, origin, direction, reach, boolean(True))[1] != NO_TRIANGLE:
            return True
    return _hit_bodies(rays, origin, direction, reach, mask, ignore, boolean(True))[1] != NOBODY


@inlined
def _takes(mask: int, layers: int) -> bool:
    return mask == 0 or mask & layers != 0


@inlined
def _hit_walls(rays: Rays, origin: Vec3, direction: Vec3, reach: float) -> tuple[float, Vec3]:
    return enter_walls(rays.walls, origin, direction, reach) if rays.walls.costs.size else (MISS, ZERO)


@subkernel
def _hit_scenery(
    scenery: Scenery, origin: Vec3, direction: Vec3, reach: float, any_will_do: bool
) -> tuple[float, int]:
    """The distance and the triangle's place among the leaves."""
    nodes, inverse, found = scenery.nodes, reciprocal(direction), i64(NO_TRIANGLE)
    index = 0 if len(nodes) else END
    while True:
        index = next_leaf(nodes, index, origin, inverse, reach)
        if index == END:
            return reach, found
        leaf = nodes[index]
        for place in range(leaf.first, leaf.first + leaf.count):
            distance = enter_triangle(scenery.triangles[place], origin, direction)
            if distance < reach:
                reach, found = distance, place
        index = END if any_will_do and found != NO_TRIANGLE else leaf.skip


@subkernel
def _hit_bodies(
    rays: Rays, origin: Vec3, direction: Vec3, reach: float, mask: int, ignore: int, any_will_do: bool
) -> tuple[float, int]:
    """The distance and the entity; the lowest on a tie, so that the tree's shape does not matter."""
    nodes, inverse, found = rays.tree.nodes, reciprocal(direction), i64(NOBODY)
    index = 0 if rays.tree_state[0].nodes else END
    while True:
        index = next_leaf(nodes, index, origin, inverse, reach)
        if index == END:
            return reach, found
        leaf = nodes[index]
        for place in range(leaf.first, leaf.first + leaf.count):
            entity = rays.tree.boxes[place].item
            if entity != ignore and _takes(mask, rays.bodies[entity].layers):
                distance = enter_body(rays.bodies[entity], origin, direction)
                if distance < reach or (distance == reach and entity < found):
                    reach, found = distance, entity
        index = END if any_will_do and found != NOBODY else leaf.skip
