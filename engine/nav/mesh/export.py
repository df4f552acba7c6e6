"""Writing the mesh for other engines: metres, y up, faces counter-clockwise from above."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.level.gltf.writer import glb_bytes, gltf_bytes
from engine.level.mesh import Mesh
from engine.nav.mesh import surface
from engine.nav.mesh.tables import NavMesh
from engine.ogt.outputs import OutputKind, write_output
from engine.ogt.problems import Refused

EXPORTED_MESH = OutputKind(
    "an exported navmesh",
    rb'o navmesh\r?\nv |(glTF.{16})?\{"asset":[^}]*"Playbench".*"name":"navmesh"',
    is_only_ours=True,
)

_COLOUR = (0.35, 0.66, 1.0, 1.0)


def export(mesh: NavMesh, path: Path, inputs: Iterable[Path] = ()) -> None:
    """An OBJ holds the polygons; a glTF holds them as triangles. Raises `Refused`."""
    writer = {".obj": _obj, ".glb": _glb, ".gltf": _gltf}.get(path.suffix.lower())
    if writer is None:
        fix = "End its name in .glb, .gltf or .obj."
        raise Refused.file(path, "unknown-format", "A navmesh cannot be written in this format.", fix)
    if not len(mesh.polygons):
        raise Refused.file(path, "empty-bake", "The mesh has no polygon to write.", "See the bake's report.")
    write_output(path, writer(mesh), EXPORTED_MESH, inputs)


def _obj(mesh: NavMesh) -> bytes:
    corners, _, polygons = surface.edges_of(mesh)
    vertices, indices = np.unique(mesh.points[corners], axis=0, return_inverse=True)
    faces = np.split(indices + 1, np.flatnonzero(np.diff(polygons)) + 1)
    lines = [
        "o navmesh",
        *("v " + " ".join(map(str, vertex)) for vertex in vertices),
        *("f " + " ".join(map(str, face[::-1])) for face in faces),
    ]
    return "\n".join([*lines, ""]).encode()


def _glb(mesh: NavMesh) -> bytes:
    return glb_bytes(Mesh(surface.triangulate(mesh)[0]), _COLOUR, "navmesh")


def _gltf(mesh: NavMesh) -> bytes:
    return gltf_bytes(Mesh(surface.triangulate(mesh)[0]), _COLOUR, "navmesh")
