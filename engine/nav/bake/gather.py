"""Collecting the triangles that a navmesh file names."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from engine.arrays import Array
from engine.level.mesh import EMPTY, MAX_COORDINATE, MAX_TRIANGLES, Mesh, box_mesh, join, placement
from engine.level.models import load_model, model_files
from engine.level.scene import read_scene
from engine.level.terrain import read_terrain
from engine.nav.navmesh_file import BoxSource, ModelSource, NavmeshFile, SceneSource, Source
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.problems import Place, Refused, Report


@dataclass(frozen=True, eq=False)
class Geometry:
    mesh: Mesh
    parts: tuple[tuple[Source, slice], ...]
    """Which triangles each line gave."""
    files: frozenset[Path]
    """All that was read, apart from the navmesh file."""

    @property
    def triangles(self) -> Array:
        return self.mesh.corners


def gather(navmesh: NavmeshFile, assets: Assets, report: Report) -> Geometry:
    """Raises `Refused` with every error in `report`, if there is any by the end."""
    meshes, files, count = [], set[Path](), 0
    for source in navmesh.sources:
        place = source.entry or Place(navmesh.file)
        try:
            mesh, read = _load(source, navmesh.bounds, assets, report)
        except Refused as refusal:
            report.extend(refusal.problems)
            continue
        if not mesh.in_range:
            message = f"This puts triangles farther than the limit of {MAX_COORDINATE:g} m."
            report.error(place, "out-of-range", message, "Check its position and size.")
        count += len(mesh)
        if count > MAX_TRIANGLES:
            message = f"With this line the level is over the limit of {MAX_TRIANGLES:,} triangles."
            report.error(place, "too-many-triangles", message, "Bake simpler collision models.")
            break
        meshes.append(mesh)
        files.update(read)
    report.refuse_errors()
    ranges = (slice(*pair) for pair in pairwise(accumulate(map(len, meshes), initial=0)))
    return Geometry(join(meshes), tuple(zip(navmesh.sources, ranges, strict=True)), frozenset(files))


def _load(source: Source, bounds: Bounds | None, assets: Assets, report: Report) -> tuple[Mesh, list[Path]]:
    if isinstance(source, BoxSource):
        return box_mesh(source.center, source.size, source.quaternion), []
    if isinstance(source, ModelSource):
        matrix = placement(source.position, source.quaternion, source.scale)
        return load_model(source.path, report).transformed(matrix), model_files(source.path)
    if isinstance(source, SceneSource):
        scene = read_scene(_open(source.path, "scene", assets, report), assets, report)
        return scene.mesh(report), [source.path, *scene.files]
    terrain = read_terrain(_open(source.path, "terrain", assets, report), assets, report)
    if terrain is None:
        return EMPTY, [source.path]
    return terrain.mesh(source.position, source.step, bounds), [source.path, *terrain.files]


def _open(path: Path, kind: str, assets: Assets, report: Report) -> Document:
    document = assets.document(path)
    report.extend(document.problems)
    if document.type != kind:
        fix = f"Name a file that starts `type {kind}`."
        raise Refused.file(
            path, "wrong-type", f"A navmesh names this file as a {kind}, but it is not one.", fix
        )
    return document
