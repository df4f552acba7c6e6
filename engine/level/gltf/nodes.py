"""The node tree of a file's default scene, and where it puts each copy of a mesh."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.level.gltf.accessors import checked_indices, read_floats
from engine.level.gltf.container import Gltf
from engine.level.gltf.schema import Node
from engine.level.mesh import placement

MAX_NODES = 200_000
NO_PARENT = -1

PATHS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}
"""What places a node, in the order that `placement` takes it, with its accessor's type."""

_MATRIX_BYTES = 128


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Its arrays have a row for every node of the file, in the scene or not."""

    nodes: tuple[Node, ...]
    in_scene: list[int]
    """Parents before their children."""
    parents: Array
    generations: list[Array]
    """The nodes that have a parent, by depth."""
    rest: Mapping[str, Array]
    """Each of the `PATHS`."""
    fixed: Array
    """The nodes that are placed by a matrix, which no clip can change."""
    fixed_matrices: Array

    def matrices(self, pose: Mapping[str, Array] | None = None) -> Array:
        """Each node's matrix in the scene, with the `PATHS` at rest or as in `pose`."""
        with np.errstate(all="ignore"):
            matrices = placement(*((pose or self.rest)[path] for path in PATHS))
            matrices[self.fixed] = self.fixed_matrices
            for generation in self.generations:
                matrices[generation] = matrices[self.parents[generation]] @ matrices[generation]
        return matrices

    def name(self, node: int) -> str:
        return self.nodes[node].name or f"node {node}"

    def below(self, *roots: int) -> list[int]:
        """Nodes and all their descendants."""
        return _descend(self.nodes, list(roots))

    @property
    def visible(self) -> list[int]:
        """The scene's nodes, less those that are hidden and all below them."""
        switched_off = (
            index for index in self.in_scene if not self.nodes[index].extensions.visibility.visible
        )
        hidden = set(self.below(*switched_off))
        return [index for index in self.in_scene if index not in hidden]


def read_hierarchy(gltf: Gltf) -> Hierarchy:
    nodes = gltf.root.nodes
    if len(nodes) > MAX_NODES:
        raise gltf.refusal(f"It has over {MAX_NODES:,} nodes.", "Join its meshes before exporting.")
    parents = _parents(gltf)
    roots = np.flatnonzero(parents == NO_PARENT).tolist()
    generations = _generations(nodes, roots)
    if len(roots) + sum(map(len, generations)) < len(nodes):
        raise gltf.refusal("A node is its own ancestor.")
    if gltf.root.scenes:
        roots = list(gltf.pick(gltf.root.scenes, gltf.root.scene, "scene").nodes)
        checked_indices(gltf, np.array(roots), len(nodes), "node")
    fixed = [index for index, node in enumerate(nodes) if node.matrix]
    return Hierarchy(
        nodes,
        in_scene=_descend(nodes, roots),
        parents=parents,
        generations=generations,
        rest={path: _rest(nodes, path) for path in PATHS},
        fixed=np.array(fixed, np.intp),
        fixed_matrices=column_major(np.array([nodes[index].matrix for index in fixed])),
    )


def instances(gltf: Gltf, node: Node) -> Array:
    """A matrix within the node for each copy of its mesh: just one, without GPU instancing."""
    attributes = node.extensions.instancing.attributes if node.extensions.instancing else {}
    stored = {
        path: read_floats(gltf, attributes[path.upper()], kind)
        for path, kind in PATHS.items()
        if path.upper() in attributes
    }
    if not stored:
        return np.eye(4)[None]
    count, *others = {len(values) for values in stored.values()}
    if others:
        raise gltf.refusal("A node's instance attributes differ in length.")
    gltf.reserve(count * _MATRIX_BYTES * 3, f"A node with {count:,} instances")
    with np.errstate(all="ignore"):
        return placement(*(stored.get(path, getattr(Node(), path)) for path in PATHS))


def column_major(lanes: Array) -> Array:
    return lanes.reshape(-1, 4, 4).transpose(0, 2, 1)


def _rest(nodes: tuple[Node, ...], path: str) -> Array:
    lanes = len(getattr(Node(), path))
    return np.array([getattr(node, path) for node in nodes], np.float64).reshape(-1, lanes)


def _parents(gltf: Gltf) -> Array:
    parents = np.full(len(gltf.root.nodes), NO_PARENT)
    for index, node in enumerate(gltf.root.nodes):
        for child in node.children:
            gltf.pick(gltf.root.nodes, child, "node")
            if parents[child] != NO_PARENT:
                raise gltf.refusal(f"Node {child} has two parents.")
            parents[child] = index
    return parents


def _generations(nodes: tuple[Node, ...], roots: list[int]) -> list[Array]:
    generations, generation = [], roots
    while generation := [child for parent in generation for child in nodes[parent].children]:
        generations.append(np.array(generation))
    return generations


def _descend(nodes: tuple[Node, ...], roots: list[int]) -> list[int]:
    found, waiting = dict[int, None](), roots[::-1]
    while waiting:
        index = waiting.pop()
        if index not in found:
            found[index] = None
            waiting += nodes[index].children[::-1]
    return list(found)
