"""A model that an entity shows: skinned, animated and coloured."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.level.gltf.clips import AnimationClip, choose_clip, read_clips
from engine.level.gltf.colours import TriangleColours
from engine.level.gltf.container import Gltf
from engine.level.gltf.nodes import NO_PARENT, Hierarchy, read_hierarchy
from engine.level.gltf.skins import Skin, read_skin
from engine.level.mesh import Mesh, check_range
from engine.level.recent import Loaded, remembered
from engine.ogt.problems import Located, Report
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt

__all__ = ["AnimationClip", "Posed", "Rig", "choose_clip", "load_rig"]


class Posed(NamedTuple):
    corners: Array
    """By triangle, corner and axis, in the model's space."""
    colours: Array
    """Red, green, blue and alpha for each triangle. It is the same array for every pose."""


@dataclass(frozen=True, eq=False)
class Rig:
    hierarchy: Hierarchy
    skin: Skin
    clips: tuple[AnimationClip, ...]

    @property
    def node_names(self) -> list[str]:
        return [name for index in self.hierarchy.in_scene if (name := self.hierarchy.nodes[index].name)]

    def clips_of(self, node_name: str | None = None) -> list[AnimationClip]:
        """The clips that target the named node or a descendant; with no name, any node of the scene."""
        node = self._find(node_name)
        if node_name and node is None:
            return []
        own = self.hierarchy.in_scene if node is None else self.hierarchy.below(node)
        return [clip for clip in self.clips if not clip.targets.isdisjoint(own)]

    def pose(self, clip: AnimationClip | None, seconds: float, loop: bool = True) -> Posed:
        """The triangles at a time in a clip, or at rest. Nothing is kept between calls, so it scrubs."""
        return Posed(self.skin.corners(self.palette(clip, seconds, loop)), self.skin.colours)

    def palette(self, clip: AnimationClip | None, seconds: float, loop: bool) -> Array:
        """For each of the skin's joints, the matrix by which it moves the vertices."""
        pose = clip.pose(self.hierarchy.rest, seconds, loop) if clip else None
        with np.errstate(all="ignore"):
            return (self.hierarchy.matrices(pose)[self.skin.nodes] @ self.skin.binds).astype(np.float32)

    def lint(
        self, report: Report, place: Located, node_name: str | None, has_components: bool, autoplay: bool
    ) -> None:
        """Warn about an entity that stands for a missing node, or for a skinned mesh and not its armature."""
        node = self._find(node_name)
        if node_name and node is None:
            meant = nearest_name(node_name, self.node_names)
            fix = f"Did you mean {excerpt(meant)}?" if meant else "Leave the node out to use the whole model."
            report.warning(place, "unknown-node", f"The model has no node {excerpt(node_name)}.", fix)
        elif node is not None and self.hierarchy.nodes[node].skin is not None:
            mesh = f"{excerpt(node_name or '')} is a skinned mesh"
            fix = f"Use its armature{self._armature_name(node)} instead."
            if has_components:
                message = f"{mesh}: its joints place it, so components that move it move nothing visible."
                report.warning(place, "skinned-mesh-components", message, fix)
            if autoplay:
                message = f"{mesh}: clips target the joints under its armature, so autoplay finds none."
                report.warning(place, "skinned-mesh-autoplay", message, fix)

    def _find(self, name: str | None) -> int | None:
        nodes = self.hierarchy.nodes
        return next((index for index in self.hierarchy.in_scene if name and nodes[index].name == name), None)

    def _armature_name(self, mesh_node: int) -> str:
        parent = self.hierarchy.parents[mesh_node]
        name = "" if parent == NO_PARENT else self.hierarchy.nodes[parent].name
        return f", {excerpt(name)}," if name else ""


def load_rig(path: Path, report: Report) -> Rig:
    """Raises `Refused` for a file that cannot be shown. An unchanged file gives the same object again."""
    loaded = _load(path)
    report += loaded.warnings
    return loaded.value


@remembered
def _load(path: Path) -> Loaded[Rig]:
    gltf, warnings = Gltf(path), Report()
    hierarchy = read_hierarchy(gltf)
    rig = Rig(hierarchy, read_skin(gltf, hierarchy, TriangleColours(gltf, warnings)), tuple(read_clips(gltf)))
    corners = check_range(path, Mesh(rig.pose(None, 0).corners), "The model").corners
    return Loaded(rig, warnings, gltf.files, corners.nbytes)
