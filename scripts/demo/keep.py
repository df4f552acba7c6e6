"""Writes the demo's level: a yard with a gate, two stairs, an upper walk, a bridge and a crypt.

North is −z. No floor runs under a large solid, because a bake would find it and seal it in.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import resources
from engine.level.gltf.writer import glb_bytes
from engine.level.mesh import Mesh, box_mesh, join

Span = tuple[float, float]

WALK = 3.0
"""The height of the upper walk."""
CRYPT = -2.4
SLAB = 0.4
RISE = 0.2
STONE = (0.55, 0.56, 0.6, 1.0)


def block(x: Span, y: Span, z: Span) -> Mesh:
    low, high = np.array([x, y, z]).T
    return box_mesh(tuple((low + high) / 2), tuple(abs(high - low)))


def slab(x: Span, top: float, z: Span) -> Mesh:
    return block(x, (top - SLAB, top), z)


def pillar(x: float, y: Span, z: float, width: float = 0.6) -> Mesh:
    return block((x - width / 2, x + width / 2), y, (z - width / 2, z + width / 2))


def treads(run: Span, y: Span) -> Iterator[tuple[Span, Span]]:
    """Each step's stretch along a flight and its height, from the foot up."""
    count = round((y[1] - y[0]) / RISE)
    edges = np.linspace(*run, count + 1)
    for step in range(count):
        yield (edges[step], edges[step + 1]), (y[0] - SLAB, y[0] + RISE * (step + 1))


def yard() -> Iterator[Mesh]:
    yield slab((-15, 9), 0, (-12, 12))
    yield slab((9, 15), 0, (-12, 4))  # the crypt's stairs go down between these two
    yield slab((9, 15), 0, (7, 12))
    yield slab((-5, 5), 0, (12, 18))  # the road
    for x, z, height in (
        (-6.5, 7.5, 2),
        (-7.5, 7.5, 1),
        (-6.5, 6.5, 1),
        (-9.5, 2, 1),
        (7, 9.5, 1),
        (6, 9.5, 2),
    ):
        yield pillar(x, (0, height), z, width=1)
    yield pillar(-4, (0, 0.9), 0, width=0.9)  # the brazier's plinth


def walls() -> Iterator[Mesh]:
    yield block((-15.6, 15.6), (-SLAB, 4.4), (-12.6, -12))
    yield block((-15.6, -15), (-SLAB, 4.4), (-12, 12.6))
    for z in ((-12, 4), (7, 12.6)):
        yield block((15, 15.6), (CRYPT - SLAB, 2.2), z)
    yield block((15, 15.6), (0.4, 2.2), (4, 7))
    for x in np.arange(-15.6, 15.6, 2.0):
        yield block((x, x + 1.2), (4.4, 5), (-12.6, -12))
    for z in np.arange(-10.6, 12, 2.0):
        yield block((-15.6, -15), (4.4, 5), (z, z + 1.2))


def gatehouse() -> Iterator[Mesh]:
    for side in (-1, 1):
        yield block((side * 3, side * 15), (-SLAB, 2.2), (12, 12.6))
        yield pillar(side * 2.5, (-SLAB, 4.2), 12.3, width=1)
    yield block((-2, 2), (3, 3.8), (12, 12.6))


def upper_walk() -> Iterator[Mesh]:
    yield slab((-15, 15), WALK, (-12, -8.6))
    for x in (-9, -5, -1, 8.5):
        yield pillar(x, (0, WALK - SLAB), -9)
    for across in ((-15, -11.6), (11.6, 15)):
        for along, rise in treads((-1.1, -8.6), (0, WALK)):
            yield block(across, rise, along)
    yield slab((2.2, 5), WALK, (-8.6, -2))  # the bridge
    yield slab((0.8, 6.4), WALK, (-2, 3))  # and the lookout that it leads to
    for x in (1.2, 6):
        for z in (-1.6, 2.6):
            yield pillar(x, (0, WALK + 0.9), z)


def crypt() -> Iterator[Mesh]:
    for x, y in treads((15, 9), (CRYPT, 0)):
        yield block(x, y, (4, 7))
    yield slab((15, 24), CRYPT, (-2, 11))
    yield block((15.6, 24.6), (CRYPT - SLAB, 0.6), (-2.6, -2))
    yield block((15.6, 24.6), (CRYPT - SLAB, CRYPT + 1.4), (11, 11.6))
    yield block((24, 24.6), (CRYPT - SLAB, 0.6), (-2, 11))
    for z in (1, 8):  # what is left of the vault, so that the imps can be seen
        yield block((15.6, 24), (0.2, 0.6), (z - 0.25, z + 0.25))
        yield pillar(19.8, (CRYPT, 0.2), z, width=0.5)
    yield block((21.4, 22.4), (CRYPT, CRYPT + 0.8), (3.4, 5.6))  # the tomb


def write_keep(demo: Path) -> None:
    level = join([piece for part in (yard, walls, gatehouse, upper_walk, crypt) for piece in part()])
    (demo / "assets" / "models" / "keep.glb").write_bytes(glb_bytes(level, STONE, "keep"))


if __name__ == "__main__":
    write_keep(resources.DEMO)
