"""Writing the mesh for other engines, in metres with y up."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from engine.arrays import Vec3
from engine.level.gltf.writer import glb_bytes, gltf_bytes
from engine.level.mesh import Mesh, indexed_mesh
from engine.nav.bake.baker import Bake
from engine.nav.export import detour
from engine.nav.export.welding import WeldedMesh, weld
from engine.nav.mesh import surface
from engine.nav.mesh.reach import reachable_polygons
from engine.ogt.outputs import OutputKind, check_output, write_output
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.spelling import spell_number

_SIGNATURES = (
    rb"o navmesh\r?\nv ",
    rb'(glTF.{16})?\{"asset":[^}]*"Playbench".*"name":"navmesh"',
    rb'\[gd_resource type="NavigationMesh" format=3\]\s+\[resource\]\s+resource_name = "Playbench navmesh"',
    detour.SIGNATURE,
)
EXPORTED_MESH = OutputKind("an exported navmesh", b"|".join(_SIGNATURES), is_only_ours=True)

_COLOUR = (0.35, 0.66, 1.0, 1.0)


def check_export(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise `Refused` if no mesh may be written there."""
    if path.suffix.lower() not in _WRITERS:
        fix = f"End its name in one of: {', '.join(_WRITERS)}."
        raise Refused.file(path, "unknown-format", "A navmesh cannot be written in this format.", fix)
    check_output(path, EXPORTED_MESH, inputs)


def export(bake: Bake, path: Path, inputs: Iterable[Path] = (), start: Vec3 | None = None) -> Report:
    """With a `start`, only what can be reached from it. Returns what the format lost. Raises `Refused`."""
    check_export(path, inputs := list(inputs))
    if not len(bake.mesh.polygons):
        raise Refused.file(path, "empty-bake", "The mesh has no polygon to write.", "See the bake's report.")
    polygons = np.arange(len(bake.mesh.polygons)) if start is None else reachable_polygons(bake, start)
    if not len(polygons):
        message = "The point that the export starts from is not near the mesh."
        raise Refused.file(path, "off-mesh", message, "Choose a point on the floor.")
    try:
        content = _WRITERS[path.suffix.lower()](bake, weld(bake.mesh, polygons))
    except detour.TooLarge as error:
        message = "The mesh has more tiles and polygons than Detour's 32-bit references can number."
        fix = "Raise `cellSize`, shorten the longest link, or bake the level in parts."
        raise Refused.file(path, "too-large", message, fix) from error
    write_output(path, content, EXPORTED_MESH, inputs)
    return _losses(bake, path)


def _losses(bake: Bake, path: Path) -> Report:
    report, place, links = Report(), Place(str(path)), surface.used_links(bake.mesh)
    if path.suffix.lower() != ".bin":
        lost = ["areas"] * bool(bake.mesh.polygons["area"].any()) + ["links"] * bool(len(links))
        if lost:
            message = f"The navmesh's {' and '.join(lost)} are left out, since this format has none."
            report.warning(place, "not-exported", message, "Export a Detour tile set, as .bin, to keep them.")
    elif any(link.cost for link in bake.markup.links):
        message = "The links' costs are left out: Detour charges a link its length."
        report.warning(place, "not-exported", message, "Charge for them in the game's query filter.")
    return report


def _triangles(welded: WeldedMesh) -> Mesh:
    return indexed_mesh(welded.vertices, [face.vertices for face in welded.cut_up(3)])


def _obj(bake: Bake, welded: WeldedMesh) -> bytes:
    lines = [
        "o navmesh",
        *("v " + " ".join(map(spell_number, vertex)) for vertex in welded.vertices),
        *("f " + " ".join(str(vertex + 1) for vertex in face.vertices) for face in welded.faces),
    ]
    return "\n".join([*lines, ""]).encode()


def _godot(bake: Bake, welded: WeldedMesh) -> bytes:
    """A `NavigationMesh` of Godot 4, whose faces run clockwise."""
    settings = bake.settings
    faces = ("PackedInt32Array({2}, {1}, {0})".format(*face.vertices) for face in welded.cut_up(3))
    measures = {
        "cell_size": settings.cell_size,
        "cell_height": settings.cell_height,
        "agent_height": settings.height,
        "agent_radius": settings.radius,
        "agent_max_climb": settings.climb,
        "agent_max_slope": settings.slope,
    }
    lines = [
        '[gd_resource type="NavigationMesh" format=3]\n',
        "[resource]",
        'resource_name = "Playbench navmesh"',
        f"vertices = PackedVector3Array({', '.join(map(spell_number, welded.vertices.ravel()))})",
        f"polygons = [{', '.join(faces)}]",
        *(f"{name} = {round(float(value), 6)}" for name, value in measures.items()),
    ]
    return "\n".join([*lines, ""]).encode()


_WRITERS: dict[str, Callable[[Bake, WeldedMesh], bytes]] = {
    ".glb": lambda _, welded: glb_bytes(_triangles(welded), _COLOUR, "navmesh"),
    ".gltf": lambda _, welded: gltf_bytes(_triangles(welded), _COLOUR, "navmesh"),
    ".obj": _obj,
    ".bin": detour.detour_bytes,
    ".tres": _godot,
}
