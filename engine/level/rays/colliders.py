"""Recording where the entities' colliders are, once a tick."""

import math

from engine.arrays import Row, Vec3
from engine.kernel import inlined, kernel
from engine.level.rays.shapes import BOX, CAPSULE, CYLINDER, SPHERE
from engine.level.rays.tables import Rays
from engine.level.rays.tree import build_tree, refit_tree
from engine.scalars import f32
from engine.vectors import add, cross, dot, length, load, load_quat, rotate, scale, store, sub, vec

REBUILD_AGE = 120
"""The tree is only refitted for this many ticks, while its bodies drift apart."""

_PADDING = f32(1e-3)


@kernel
def record_colliders(rays: Rays) -> int:
    state, boxes = rays.tree_state[0], rays.tree.boxes
    count, rebuild = 0, state.age >= REBUILD_AGE
    for entity in range(len(rays.bodies)):
        body, collider = rays.bodies[entity], rays.colliders[entity]
        solid = collider.present and not collider.sensor and _place_body(body, collider, rays.poses[entity])
        rebuild |= solid != body.solid
        body.solid = solid
        count += solid
    if rebuild:
        _list_bodies(rays)
    for place in range(count):
        body = rays.bodies[boxes[place].item]
        store(boxes[place].low, load(body.low))
        store(boxes[place].high, load(body.high))
    if rebuild:
        state.nodes, state.age = build_tree(rays.tree, count), 0
    else:
        refit_tree(rays.tree, state.nodes)
        state.age += 1
    return 0


@inlined
def _list_bodies(rays: Rays) -> None:
    count = 0
    for entity in range(len(rays.bodies)):
        if rays.bodies[entity].solid:
            rays.tree.boxes[count].item = entity
            count += 1


@inlined
def _place_body(body: Row, collider: Row, pose: Row) -> bool:
    """False for a shape that rays cannot hit: one with no volume, or one that needs a mesh."""
    turn = load_quat(collider.rotation)
    x = _into_world(pose, rotate(turn, vec(1, 0, 0)))
    y = _into_world(pose, rotate(turn, vec(0, 1, 0)))
    z = _into_world(pose, rotate(turn, vec(0, 0, 1)))
    volume, half = dot(x, cross(y, z)), _half_extents(collider)
    centre = add(load(pose.position), _into_world(pose, load(collider.offset)))
    extent = add(add(_spread(x, half[0]), _spread(y, half[1])), _spread(z, half[2]))
    body.shape, body.layers = collider.shape, collider.layers
    store(body.centre, centre)
    store(body.half, half)
    store(body.low, sub(centre, extent))
    store(body.high, add(centre, extent))
    store(body.to_x, scale(cross(y, z), f32(1) / volume))
    store(body.to_y, scale(cross(z, x), f32(1) / volume))
    store(body.to_z, scale(cross(x, y), f32(1) / volume))
    return collider.shape <= CYLINDER and volume != 0 and math.isfinite(length(add(centre, extent)))


@inlined
def _into_world(pose: Row, v: Vec3) -> Vec3:
    stretch = load(pose.scale)
    return rotate(load_quat(pose.quaternion), (v[0] * stretch[0], v[1] * stretch[1], v[2] * stretch[2]))


@inlined
def _half_extents(collider: Row) -> Vec3:
    if collider.shape == BOX:
        return scale(load(collider.size), 0.5)
    stem = f32(0) if collider.shape == SPHERE else collider.height * f32(0.5)
    cap = collider.radius if collider.shape == SPHERE or collider.shape == CAPSULE else f32(0)
    return collider.radius, stem + cap, collider.radius


@inlined
def _spread(axis: Vec3, half: float) -> Vec3:
    return abs(axis[0] * half) + _PADDING, abs(axis[1] * half) + _PADDING, abs(axis[2] * half) + _PADDING
