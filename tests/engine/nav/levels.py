"""Small levels for the tests of the bake and the mesh."""

import math
from dataclasses import replace

import numpy as np

from engine.level.mesh import box_mesh
from engine.nav.bake.baker import bake
from engine.nav.mesh import surface
from engine.nav.settings import BakeSettings

F = BakeSettings(radius=0.5, height=2, climb=0.5, cell_size=0.25, cell_height=0.125)
"""The settings of the conformance scenarios, in which every length is a whole number of cells."""


def box(center, size, degrees=0):
    half = math.radians(degrees) / 2
    return box_mesh(center, size, (0, math.sin(half), 0, math.cos(half))).corners


SLAB = box((0, -0.5, 0), (10, 1, 10))


def quad(west, east, north, south, y=0, rise=0):
    """Facing up, and `rise` higher at its east end."""
    a, b, c, d = (west, y, north), (west, y, south), (east, y + rise, south), (east, y + rise, north)
    return np.array([(a, b, c), (a, c, d)], "f4")


def ramp(degrees):
    return quad(-5, 5, -5, 5, rise=10 * math.tan(math.radians(degrees)))


def hill():
    """1.5 m high, inside one default tile of a flat field."""
    rim = [(3.1 * math.cos(angle), 0, 3.1 * math.sin(angle)) for angle in np.linspace(0, math.tau, 17)]
    cone = np.array([((0, 1.5, 0), rim[side + 1], rim[side]) for side in range(16)], "f4")
    return np.concatenate([quad(-9.6, 9.6, -9.6, 9.6), cone])


def wall_with_door(start, end, thickness=0.5, height=3):
    """Along x 0, from z -5 to 5."""
    sides = (-5, start), (end, 5)
    return np.concatenate([box((0, height / 2, (a + b) / 2), (thickness, height, b - a)) for a, b in sides])


def baked(*parts, settings=F, bounds=None, **changes):
    return bake(np.concatenate(parts), replace(settings, **changes), bounds, threads=1)


def pieces(result):
    return surface.islands(result.mesh)


def mesh_bytes(mesh):
    names = ("tiles", "polygons", "corners", "points", "exits", "walls", "links")
    return [getattr(mesh, name).tobytes() for name in names]


def jumble(seed):
    """Uneven ground with turned walls, crates, ramps and upper floors."""
    random = np.random.default_rng(seed)
    heights = random.uniform(0, 0.5, (9, 9))
    ground = np.concatenate([quad(x, x + 2, z, z + 2) for x in range(-8, 8, 2) for z in range(-8, 8, 2)])
    ground[..., 1] = heights[(ground[..., 0] // 2 + 4).astype(int), (ground[..., 2] // 2 + 4).astype(int)]
    parts = [ground]
    for _ in range(random.integers(4, 14)):
        x, z = random.uniform(-7, 7, 2)
        size = random.uniform((0.1, 0.2, 0.1), (7, 3, 1.5))
        parts.append(box((x, size[1] / 2, z), size, random.uniform(0, 180) * random.integers(2)))
    for _ in range(random.integers(3)):
        x, z, top = random.uniform((-2, -7, 2.4), (3, 3, 3.2))
        parts += [quad(x - 6, x, z, z + 3, 0.2, top - 0.2), box((x + 2, top - 0.1, z + 1.5), (4, 0.2, 5))]
    return np.concatenate(parts)


def random_spots(mesh, count, seed=0):
    """Points on the mesh, away from the edges of its polygons."""
    random = np.random.default_rng(seed)
    triangles = surface.triangulate(mesh)[0]
    sizes = np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)), axis=1).astype(
        float
    )
    chosen = triangles[random.choice(len(triangles), count, p=sizes / sizes.sum())]
    return np.einsum("nc,nca->na", random.dirichlet((3, 3, 3), count), chosen)
