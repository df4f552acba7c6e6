"""A static glTF with its colours and textures, grouped so that each texture is one drawing."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.level.gltf.colours import TriangleColours
from engine.level.gltf.container import Gltf
from engine.level.gltf.schema import TextureSampler
from engine.level.gltf.static import placed_surfaces
from engine.ogt.problems import Report


class PaintedPart(NamedTuple):
    corners: Array
    tints: Array
    """Red, green, blue and alpha for each triangle, which multiply the texture."""
    places: Array
    """Each corner's in the texture, from its top left."""
    texture: tuple[Array, TextureSampler] | None


def painted_parts(gltf: Gltf, report: Report) -> list[PaintedPart]:
    """The triangles of `static_mesh`. A bad texture is only a warning."""
    colours, groups = TriangleColours(gltf, report), defaultdict[int | None, list[tuple[Array, ...]]](list)
    for surface, corners, is_reversed in placed_surfaces(gltf, Report()):
        mapping = colours.mapping(surface)
        texture, own = mapping or (None, np.zeros((len(surface.triangles), 3, 2), np.float32))
        places = np.where(is_reversed[:, None, None, None], own[:, ::-1], own)
        tints = np.tile(colours.tints(surface), (len(corners), 1))
        groups[texture].append((corners.reshape(-1, 3, 3), tints, places.reshape(-1, 3, 2)))
    parts = []
    for texture, group in groups.items():
        corners, tints, places = (np.concatenate(each, dtype=np.float32) for each in zip(*group, strict=True))
        parts.append(
            PaintedPart(corners, tints, places, None if texture is None else colours.texture(texture))
        )
    return parts
