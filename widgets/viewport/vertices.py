"""Batches as the records that the shaders read, in the theme's colours."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Table
from engine.view.colours import Role
from engine.view.drawing import Colour, Lines, Paints, Points, Rings, Shape, Shapes, SkinnedShape, Triangles
from engine.view.geometry import NO_TURN
from widgets import theme

_POSITION, _COLOUR = ("position", "f4", 3), ("colour", "u1", 4)
VERTEX = np.dtype([_POSITION, _COLOUR])
TRIANGLE_VERTEX = np.dtype([_POSITION, _COLOUR, ("from_edges", "u1", 4)])
TEXTURED_VERTEX = np.dtype([*TRIANGLE_VERTEX.descr, ("place", "f4", 2)])
SHAPE_VERTEX = np.dtype([("corner", "f4", 3), ("normal", "f4", 3)])
_INFLUENCES = ("joints", "more_joints", "weights", "more_weights")
SKINNED_VERTEX = np.dtype([("corner", "f4", 3), _COLOUR, *((name, "f4", 4) for name in _INFLUENCES)])
INSTANCE = np.dtype([_POSITION, _COLOUR, ("scale", "f4", 3), ("rotation", "f4", 4)])


def rgba(role: Role, alpha: float = 1.0) -> tuple[float, float, float, float]:
    return *_rgb_in(theme.name(), role), alpha


@cache
def _rgb_in(theme_name: str, role: Role) -> tuple[float, float, float]:
    colour = theme.colour(role)
    return colour.redF(), colour.greenF(), colour.blueF()


def vertices_of(batch: Triangles | Lines | Points | Rings) -> Table:
    """A row of vertices for each item."""
    if isinstance(batch, Triangles):
        vertices = _coloured(batch.corners, 3, TEXTURED_VERTEX if batch.texture else TRIANGLE_VERTEX, batch)
        if batch.texture:
            vertices["place"] = batch.texture.places
        vertices["from_edges"] = 255
        if batch.edges is not None:
            for edge in range(3):
                vertices["from_edges"][:, [edge, (edge + 1) % 3], edge] = (~batch.edges[:, edge, None]) * 255
        return vertices
    if isinstance(batch, Lines):
        return _coloured(batch.segments, 2, VERTEX, batch)
    return _coloured(batch.positions, 1, VERTEX, batch)


def instances_of(batch: Shapes) -> Table:
    instances = _coloured(batch.positions, 1, INSTANCE, batch).ravel()
    instances["scale"] = batch.scales
    instances["rotation"] = NO_TURN if batch.rotations is None else batch.rotations
    return instances


def corners_of(shape: Shape | SkinnedShape) -> Table:
    """Those of a shape's `details` follow each other."""
    if isinstance(shape, SkinnedShape):
        return _skinned_corners(shape)
    lanes = np.concatenate([np.dstack([each.corners, each.normals]) for each in shape.details])
    return lanes.astype(np.float32).ravel().view(SHAPE_VERTEX)


def _skinned_corners(shape: SkinnedShape) -> Table:
    vertices = np.empty(shape.corners.shape[:2], SKINNED_VERTEX)
    vertices["corner"], vertices["colour"] = shape.corners, shape.colours[:, None].clip(0, 1) * 255 + 0.5
    vertices["colour"][..., 3] = 255
    for name, values in (("joints", shape.joints), ("weights", shape.weights)):
        eight = np.pad(values, ((0, 0), (0, 0), (0, 8 - values.shape[2])))
        vertices[name], vertices[f"more_{name}"] = eight[..., :4], eight[..., 4:]
    return vertices.ravel()


def _coloured(
    points: ArrayLike, each: int, record: np.dtype, batch: Triangles | Lines | Points | Rings | Shapes
) -> Table:
    positions = np.asarray(points, np.float32).reshape(-1, each, 3)
    colours = np.empty((len(positions), 4), np.uint8)
    colours[:, :3] = _rgb(batch.colour) * 255 + 0.5
    colours[:, 3] = np.minimum(np.maximum(batch.opacity, 0), 1) * 255 + 0.5
    vertices = np.empty(positions.shape[:2], record)
    vertices["position"], vertices["colour"] = positions, colours[:, None]
    return vertices


def _rgb(colour: Colour) -> Array:
    if isinstance(colour, str):
        return np.array(rgba(colour)[:3])
    if isinstance(colour, Paints):
        return np.clip(colour.lanes[:, :3], 0, 1)
    palette, indices = np.array([rgba(role)[:3] for role in colour.roles]), np.asarray(colour.indices)
    if indices.dtype.kind in "iu":
        return palette.take(indices, axis=0, mode="clip")
    return np.stack([np.interp(indices, range(len(lane)), lane) for lane in palette.T], axis=-1)
