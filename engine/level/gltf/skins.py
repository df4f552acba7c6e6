"""All of a scene's meshes as one skin. A rigid mesh is bound to its own node with the whole weight."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.level.gltf.accessors import checked_indices, read_floats
from engine.level.gltf.colours import TriangleColours
from engine.level.gltf.container import Gltf
from engine.level.gltf.nodes import Hierarchy, column_major
from engine.level.gltf.primitives import Surface
from engine.level.gltf.static import Showing, showings
from engine.level.mesh import mirrors

MAX_POSED_VERTICES = 1_000_000
MAX_POSED_PARTS = 20_000
MAX_JOINT_SETS = 2


@dataclass(frozen=True, eq=False)
class Part:
    """One copy of a surface, and the joints that move it."""

    nodes: Array
    binds: Array
    """For each of `nodes`, the matrix from the vertices' space to that node's."""
    positions: Array
    joints: Array
    """For each vertex, indices into `nodes`."""
    weights: Array
    triangles: Array
    colours: Array


@dataclass(frozen=True, eq=False)
class Skin(Part):
    """Parts joined, so that posing is a few operations however many there were."""

    def corners(self, palette: Array) -> Array:
        with np.errstate(all="ignore"):
            blended = (self.weights[:, None] @ palette[:, :3].reshape(-1, 12)[self.joints]).reshape(-1, 3, 4)
            moved = np.einsum("vij,vj->vi", blended[:, :, :3], self.positions) + blended[:, :, 3]
        return moved.take(self.triangles, axis=0)


def read_skin(gltf: Gltf, hierarchy: Hierarchy, painter: TriangleColours) -> Skin:
    shown = showings(gltf, hierarchy)
    copies = [(surface, len(showing.instances)) for showing in shown for surface in showing.surfaces]
    if sum(times for _, times in copies) > MAX_POSED_PARTS:
        raise gltf.refusal(f"It has over {MAX_POSED_PARTS:,} parts to animate.", "Join its meshes.")
    if sum(len(surface.positions) * times for surface, times in copies) > MAX_POSED_VERTICES:
        raise gltf.refusal(f"It has over {MAX_POSED_VERTICES:,} vertices to animate.", "Use a simpler model.")
    at_rest = hierarchy.matrices()
    parts = [
        part
        for showing in shown
        for surface in showing.surfaces
        for part in _parts(gltf, showing, surface, painter.colours(surface), at_rest[showing.node])
    ]
    if not parts:
        raise gltf.refusal("Its scene has no triangles to show.", "Export it with its meshes.")
    return _joined(parts)


def _parts(gltf: Gltf, showing: Showing, surface: Surface, colours: Array, at_rest: Array) -> list[Part]:
    skin, positions, triangles = gltf.root.nodes[showing.node].skin, surface.positions, surface.triangles
    if skin is not None and "JOINTS_0" in surface.primitive.attributes:
        nodes, binds = _read_joints(gltf, skin)
        return [Part(nodes, binds, positions, *_read_influences(surface, len(nodes)), triangles, colours)]
    nodes, whole = (
        np.array([showing.node]),
        (np.zeros((len(positions), 1), int), np.ones((len(positions), 1))),
    )
    return [
        Part(nodes, bind[None], positions, *whole, triangles[:, ::-1] if mirrored else triangles, colours)
        for bind, mirrored in zip(
            showing.instances, mirrors(at_rest) ^ mirrors(showing.instances), strict=True
        )
    ]


def _read_joints(gltf: Gltf, index: int) -> tuple[Array, Array]:
    skin = gltf.pick(gltf.root.skins, index, "skin")
    nodes = checked_indices(gltf, np.array(skin.joints), len(gltf.root.nodes), "node")
    gltf.reserve(len(nodes) * np.eye(4).nbytes, f"Skin {index}")
    if skin.inverse_bind_matrices is None:
        return nodes, np.tile(np.eye(4), (len(nodes), 1, 1))
    binds = column_major(read_floats(gltf, skin.inverse_bind_matrices, "MAT4"))
    if len(binds) < len(nodes):
        raise gltf.refusal(f"Skin {index} has {len(binds)} bind matrices for {len(nodes)} joints.")
    return nodes, binds[: len(nodes)]


def _read_influences(surface: Surface, joint_count: int) -> tuple[Array, Array]:
    """Joints and weights, in sets of four. The weights are made to sum to 1: quantised ones may not."""
    joint_sets, weight_sets = [], []
    for number in range(MAX_JOINT_SETS):
        joints = surface.attribute(f"JOINTS_{number}", "VEC4")
        if joints is None:
            break
        weights = surface.attribute(f"WEIGHTS_{number}", "VEC4")
        if weights is None:
            raise surface.gltf.refusal(f"A skinned mesh has `JOINTS_{number}` but no `WEIGHTS_{number}`.")
        joint_sets.append(np.where(weights > 0, joints, 0))
        weight_sets.append(weights)
    with np.errstate(all="ignore"):
        shares = np.hstack(weight_sets)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), np.finfo(np.float32).tiny)
    return checked_indices(surface.gltf, np.hstack(joint_sets), joint_count, "joint"), shares


def _joined(parts: list[Part]) -> Skin:
    width = max(part.joints.shape[1] for part in parts)
    first_joints = np.cumsum([0, *(len(part.nodes) for part in parts)])
    first_vertices = np.cumsum([0, *(len(part.positions) for part in parts)])

    def widened(lanes: Array) -> Array:
        return np.pad(lanes, ((0, 0), (0, width - lanes.shape[1])))

    return Skin(
        nodes=np.concatenate([part.nodes for part in parts]),
        binds=np.concatenate([part.binds for part in parts]),
        positions=np.concatenate([part.positions for part in parts]),
        joints=np.concatenate([widened(part.joints) + first_joints[i] for i, part in enumerate(parts)]),
        weights=np.concatenate([widened(part.weights) for part in parts], dtype=np.float32),
        triangles=np.concatenate([part.triangles + first_vertices[i] for i, part in enumerate(parts)]),
        colours=np.concatenate([part.colours for part in parts]),
    )
