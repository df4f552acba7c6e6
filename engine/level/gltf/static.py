"""A glTF's triangles as they stand in its default scene, with no skinning or morphing."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.level.gltf.container import Gltf
from engine.level.gltf.nodes import Hierarchy, instances, read_hierarchy
from engine.level.gltf.primitives import Surface, surfaces_of
from engine.level.gltf.schema import DRACO, INSTANCING, MESHOPT, RATIFIED_MESHOPT, TRIANGLES, VISIBILITY
from engine.level.mesh import Mesh, check_range, check_triangle_count, join, mirrors
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Report
from engine.ogt.tokens import excerpt

_UNKNOWN_TO_ORIGIN = (DRACO, INSTANCING, MESHOPT, RATIFIED_MESHOPT)
_NO_VOLUME = 1e-6


class Showing(NamedTuple):
    """A node that shows a mesh."""

    node: int
    surfaces: list[Surface]
    instances: Array


def showings(gltf: Gltf, hierarchy: Hierarchy) -> list[Showing]:
    """Refuses a scene that claims too many triangles, before any is decoded."""
    found, total = [], 0
    meshes: dict[int, tuple[list[Surface], int]] = {}
    for index in hierarchy.visible:
        node = hierarchy.nodes[index]
        if node.mesh is None:
            continue
        if node.mesh not in meshes:
            surfaces = surfaces_of(gltf, node.mesh)
            meshes[node.mesh] = surfaces, sum(max(surface.claimed_triangles, 1) for surface in surfaces)
        surfaces, triangles = meshes[node.mesh]
        found.append(Showing(index, surfaces, instances(gltf, node)))
        total += triangles * len(found[-1].instances)
        check_triangle_count(gltf.path, total)
    return found


class Copies(NamedTuple):
    """Every copy of a surface, where it stands in the scene."""

    surface: Surface
    corners: Array
    """By copy, triangle, corner and axis."""
    is_reversed: Array
    """For each copy: whether its corners run the other way than the surface's, to undo a mirroring."""


def static_mesh(gltf: Gltf, report: Report, node: str = "") -> Mesh:
    """With a name, only the nodes of that name and those below them."""
    mesh = join(Mesh(copies.corners) for copies in placed_surfaces(gltf, report, node))
    return check_range(gltf.path, mesh, "The model")


def placed_surfaces(gltf: Gltf, report: Report, node: str = "") -> Iterator[Copies]:
    hierarchy = read_hierarchy(gltf)
    node_matrices, shown = hierarchy.matrices(), showings(gltf, hierarchy)
    if node:
        picked = set(hierarchy.below(*(i for i in hierarchy.in_scene if hierarchy.nodes[i].name == node)))
        shown = [showing for showing in shown if showing.node in picked]
    copies, mirrored = defaultdict[Surface, list[Array]](list), []
    for showing in shown:
        with np.errstate(all="ignore"):
            matrices = node_matrices[showing.node] @ showing.instances
        for surface in showing.surfaces:
            copies[surface].append(matrices)
        if mirrors(matrices).any():
            mirrored.append(hierarchy.name(showing.node))
    check_triangle_count(gltf.path, sum(len(s.triangles) * sum(map(len, m)) for s, m in copies.items()))
    for code, message, fix in _differences_from_origin(gltf, hierarchy, list(copies), mirrored):
        report.warning(Place(str(gltf.path)), code, message, fix)
    return (_placed(surface, np.concatenate(matrices)) for surface, matrices in copies.items())


def _placed(surface: Surface, matrices: Array) -> Copies:
    points = surface.positions[surface.triangles.ravel()]
    with np.errstate(all="ignore"):
        moved = points @ matrices[:, :3, :3].transpose(0, 2, 1)
        moved += matrices[:, None, :3, 3]
    corners = moved.reshape(len(matrices), len(surface.triangles), 3, 3)
    inside_out = mirrors(matrices)
    if len(surface.triangles) and surface.material.double_sided:
        inside_out[inside_out] = ~_faces_outwards(corners[inside_out])
    corners[inside_out] = corners[inside_out, :, ::-1]
    return Copies(surface, corners, inside_out)


def _faces_outwards(copies: Array) -> Array:
    """Whether each copy, as it stands, is a solid facing out or a floor facing up.

    Nobody sees which way a double-sided mesh is wound, so mirrored ones are often modelled inside out.
    """
    with np.errstate(all="ignore"):
        upward = np.cross(copies[:, :, 1] - copies[:, :, 0], copies[:, :, 2] - copies[:, :, 0])[..., 1]
        heights = copies[..., 1].mean(axis=2)
        return (upward * (heights - heights.min(axis=1, keepdims=True) + 1)).sum(axis=1) > _NO_VOLUME


def _differences_from_origin(
    gltf: Gltf, hierarchy: Hierarchy, surfaces: list[Surface], mirrored: list[str]
) -> Iterator[tuple[str, str, str]]:
    invisible = set(hierarchy.in_scene) - set(hierarchy.visible)
    hidden = [hierarchy.name(node) for node in sorted(invisible) if hierarchy.nodes[node].mesh is not None]
    if hidden and not Assets.around(gltf.path).is_typescript:
        yield (
            "gltf-hidden",
            f"{_subject(hidden)} hidden by {VISIBILITY}, and left out here. "
            "Before its TypeScript releases, Origin's cook is not known to obey that, and 0.1.0 does not.",
            "Untick it among the model's nodes, or export the model without it.",
        )
    if mirrored:
        yield (
            "gltf-mirrored",
            f"{_subject(mirrored)} mirrored by a negative scale. Origin's cook does not correct "
            "mirroring, so those floors may face down in the game.",
            "Apply the scale before exporting.",
        )
    if any(surface.primitive.mode != TRIANGLES for surface in surfaces):
        message = "It has triangle strips or fans, which Origin's cook leaves out."
        yield "gltf-strips", message, "Export triangle lists."
    if used := [name for name in _UNKNOWN_TO_ORIGIN if name in gltf.root.extensions_used]:
        message = f"It uses {' and '.join(used)}, which Origin's cook is not known to read."
        yield "gltf-extension", message, "Export a plain copy for the navmesh."


def _subject(names: list[str]) -> str:
    return excerpt(names[0]) + (f" and {len(names) - 1} more are" if names[1:] else " is")
