"""Cutting a model's faces into triangles."""

import mapbox_earcut
import numpy as np

from engine.arrays import Array
from engine.level.mesh import indexed_mesh


def triangulate(vertices: Array, polygons: Array) -> Array:
    """Fans, but for the concave polygons that a fan would spill out of."""
    second = np.arange(1, polygons.shape[1] - 1)
    fans = polygons[:, np.stack([np.zeros_like(second), second, second + 1], axis=1)]
    if polygons.shape[1] == 3:
        return fans
    corners = vertices[fans].astype(np.float64)
    normals = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
    facing = normals.sum(axis=1)
    spills = (np.einsum("ptl,pl->pt", normals, facing) < 0).any(axis=1)
    clipped = (
        _clip_ears(vertices, *concave) for concave in zip(polygons[spills], facing[spills], strict=True)
    )
    return np.concatenate([fans[~spills].reshape(-1, 3), *clipped])


def _clip_ears(vertices: Array, polygon: Array, facing: Array) -> Array:
    outline = np.delete(vertices[polygon], np.abs(facing).argmax(), axis=1)
    ears = mapbox_earcut.triangulate_float32(
        np.ascontiguousarray(outline, np.float32), np.array([len(outline)], np.uint32)
    )
    triangles = polygon[ears].reshape(-1, 3)
    backwards = indexed_mesh(vertices, triangles).normals() @ facing < 0
    return np.where(backwards[:, None], triangles[:, ::-1], triangles)
