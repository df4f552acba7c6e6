"""The world's part of a tick, and what other systems' kernels ask of it."""

import numpy as np

from engine.arrays import Quat, Row, Table
from engine.kernel import inlined, kernel
from engine.vectors import add, load, load_quat, rotate, scale, store
from engine.world.records import INDEX_MASK, NOBODY

FNV_START = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)


@inlined
def index_of(entities: Table, handle: int) -> int:
    """The index of a living entity, or `NOBODY`."""
    index = handle & INDEX_MASK
    if index < len(entities) and entities[index].alive and entities[index].handle == handle:
        return index
    return NOBODY


@inlined
def fnv1a(state: np.uint64, word: int) -> np.uint64:
    """Feed a word's eight little-endian bytes to a 64-bit FNV-1a hash that began at `FNV_START`."""
    for shift in range(0, 64, 8):
        state = (state ^ np.uint64((word >> shift) & 0xFF)) * _FNV_PRIME
    return state


@inlined
def draw(clock: Row) -> float:
    """The next number from 0 up to 1 in the world's seeded stream (SplitMix64)."""
    clock.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (clock.random ^ (clock.random >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def move_bodies(transforms: Table, velocities: Table, dt: float) -> None:
    for index in range(len(velocities)):
        if velocities[index].present:
            position = transforms[index].position
            store(position, add(load(position), scale(load(velocities[index].linear), dt)))


@kernel
def compose_poses(entities: Table, transforms: Table, poses: Table) -> None:
    """Work out every entity's place in the world from its Transform and its parents'."""
    for index in range(len(entities)):
        local, pose = transforms[index], poses[index]
        position, turn, size = load(local.position), load_quat(local.quaternion), load(local.scale)
        if entities[index].parent != NOBODY:
            parent = poses[entities[index].parent]
            stretch, parent_turn = load(parent.scale), load_quat(parent.quaternion)
            position = position[0] * stretch[0], position[1] * stretch[1], position[2] * stretch[2]
            position = add(load(parent.position), rotate(parent_turn, position))
            size = size[0] * stretch[0], size[1] * stretch[1], size[2] * stretch[2]
            turn = multiply_turns(parent_turn, turn)
        store(pose.position, position)
        store(pose.scale, size)
        pose.quaternion[0], pose.quaternion[1], pose.quaternion[2], pose.quaternion[3] = turn


@inlined
def multiply_turns(outer: Quat, inner: Quat) -> Quat:
    ax, ay, az, aw = outer
    bx, by, bz, bw = inner
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )
