"""OBJ, STL, PLY and COLLADA as glTF, the one format of model that every release of Origin bakes."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import collada
import numpy as np
import trimesh

from engine.arrays import Array
from engine.level.files import EXPORT_AGAIN, file_beside, read_bytes
from engine.level.fit import Fit, UpAxis
from engine.level.gltf.container import LFS_POINTER
from engine.level.mesh import check_triangle_count
from engine.level.obj import tidied_obj
from engine.level.polygons import triangulate
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.tokens import excerpt

MAX_CONVERTED_BYTES = 256 << 20

_PLY_FACES = re.compile(rb"^element[ \t]+face[ \t]+(\d{1,15})", re.MULTILINE)
_PLY_CORNERS = "vertex_index", "vertex_indices"
_LIBRARY_LINE = re.compile(r"^mtllib (.*)\n?", re.MULTILINE)
_BETWEEN_LIBRARIES = re.compile(r"(?<=\.mtl) ", re.IGNORECASE)  # a name may have spaces
_ALL_LIBRARIES = "all libraries"
_STL_HEADER, _STL_FACE = 84, 50
_BOM = "\ufeff".encode()


class _Beside(trimesh.resolvers.FilePathResolver):
    """Gives trimesh a model's materials and textures, and warns of those that are missing."""

    def __init__(self, model: Path, report: Report, libraries: bytes = b"") -> None:
        super().__init__(str(model))
        self._model, self._report, self.libraries = model, report, libraries

    def get(self, name: str) -> bytes:
        return self.libraries if name == _ALL_LIBRARIES else self.read(name)

    def read(self, name: str) -> bytes:
        bare = PureWindowsPath(unquote(name.strip())).name  # exporters write paths of the artist's machine
        for candidate in (name.strip(), unquote(name.strip()), bare):
            try:
                data = read_bytes(file_beside(self._model, candidate))
            except Refused:
                continue
            return data.decode("utf-8-sig", "replace").encode() if bare.lower().endswith(".mtl") else data
        message = f"It names {excerpt(bare)}, which is not beside it, so it goes without those colours."
        fix = f"Put that file beside {self._model.name}, and import it again."
        self._report.warning(Place(str(self._model)), "missing-file", message, fix)
        raise FileNotFoundError(name)


def to_glb(path: Path, report: Report) -> bytes:
    """Raises `Refused`."""
    name, load = _FORMATS[path.suffix.lower()]
    data = read_bytes(path)
    if len(data) > MAX_CONVERTED_BYTES:
        message = f"The file is over the limit of {MAX_CONVERTED_BYTES >> 20} MiB for converting."
        raise Refused.file(path, "too-large", message, "Export it as glTF.")
    if data.startswith(LFS_POINTER):
        message = "This is a Git LFS pointer, not the model."
        raise Refused.file(path, "bad-model", message, "Run `git lfs pull`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            scene = load(path, data, report)
            faces = {key: len(getattr(each, "faces", ())) for key, each in scene.geometry.items()}
            check_triangle_count(path, sum(faces.values()))
            scene.delete_geometry([key for key, count in faces.items() if not count])
            if not scene.geometry:
                message = f"There are no faces in this {name} file. It may be cut short, or hold only points."
                raise Refused.file(path, "empty-model", message, "Export it again, with its faces.")
            return scene.export(file_type="glb")
    except Refused:
        raise
    except Exception as error:  # the loaders' errors have no common base
        message = f"This {name} file is damaged, cut short or of a kind that cannot be read."
        fix = "Export it again with only triangles, or as glTF."
        raise Refused.file(path, "bad-model", message, fix) from error


def _scene(path: Path, data: bytes, report: Report, libraries: bytes = b"", **options: Any) -> trimesh.Scene:
    kind, resolver = path.suffix.lower()[1:], _Beside(path, report, libraries)
    scene = trimesh.load_scene(io.BytesIO(data), kind, resolver, process=False, **options)
    for geometry in scene.geometry.values():
        _drop_invented_grey(geometry)
    return scene


def _drop_invented_grey(geometry: Any) -> None:
    """trimesh makes up a dark texture for faces with none, and a dark tint for a texture with none."""
    material = getattr(geometry.visual, "material", None)
    if isinstance(material, trimesh.visual.material.SimpleMaterial) and material.image:
        if material.image.format is None:
            geometry.visual = trimesh.visual.ColorVisuals()
        elif "kd" not in material.kwargs:
            material.diffuse[:] = 255


def _obj(path: Path, data: bytes, report: Report) -> trimesh.Scene:
    """trimesh reads one `.mtl`, so it is given them all as one."""
    text, libraries = tidied_obj(path), list[bytes]()
    for line in _LIBRARY_LINE.findall(text):
        for name in _BETWEEN_LIBRARIES.split(line):
            with suppress(FileNotFoundError):
                libraries.append(_Beside(path, report).read(name))
    text = f"mtllib {_ALL_LIBRARIES}\n" * bool(libraries) + _LIBRARY_LINE.sub("", text)
    scene = _scene(path, text.encode(), report, b"\n".join(libraries), split_objects=True, split_groups=True)
    return trimesh.Scene(dict(reversed(scene.geometry.items())))  # it reads the last object first


def _stl(path: Path, data: bytes, report: Report) -> trimesh.Scene:
    claimed = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    if len(data) == _STL_HEADER + claimed * _STL_FACE:
        check_triangle_count(path, claimed)
        return _scene(path, data, report)
    return _scene(path, data.decode("utf-8-sig", "replace").encode(), report)


def _ply(path: Path, data: bytes, report: Report) -> trimesh.Scene:
    found = _PLY_FACES.search(data.partition(b"end_header")[0])
    check_triangle_count(path, claimed := int(found[1]) if found else 0)
    scene = _scene(path, data.removeprefix(_BOM), report)
    if sum(len(getattr(each, "faces", ())) for each in scene.geometry.values()) < claimed:
        message = f"The file is cut short: it has fewer than the {claimed:,} faces that its header counts."
        raise Refused.file(path, "bad-model", message, EXPORT_AGAIN)
    if claimed:
        ((name, mesh),) = scene.geometry.items()
        scene.geometry[name] = mesh if len(mesh.faces) == claimed else _within_outlines(mesh)
    return scene


def _within_outlines(mesh: Any) -> Any:
    """trimesh cuts every face of a PLY as a fan, which spills out of a concave one."""
    raw = mesh.metadata["_ply_raw"]
    vertices = np.column_stack([raw["vertex"]["data"][axis] for axis in "xyz"])
    corners = raw["face"]["data"][next(name for name in _PLY_CORNERS if name in raw["face"]["properties"])]
    by_sides = defaultdict[int, list[Array]](list)
    for polygon in corners["f1"] if corners.dtype.names else corners:
        by_sides[len(polygon)].append(polygon)
    faces = [triangulate(vertices, np.array(alike)) for sides, alike in by_sides.items() if sides > 2]
    colours = mesh.visual.vertex_colors if mesh.visual.kind == "vertex" else None
    recut = trimesh.Trimesh(
        vertices,
        np.concatenate([each.reshape(-1, 3) for each in faces]),
        vertex_colors=colours,
        process=False,
    )
    return mesh if np.isclose(recut.area, mesh.area, rtol=1e-7) else recut


def _collada(path: Path, data: bytes, report: Report) -> trimesh.Scene:
    """The file says what its unit is and which way is up, and trimesh applies neither."""
    try:
        ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        message = "The XML is damaged or cut short."
        raise Refused.file(path, "bad-model", message, EXPORT_AGAIN, error.position[0]) from error
    document = collada.Collada(io.BytesIO(data), ignore=[collada.DaeError])
    if document.errors:
        message = f"Part of it cannot be read, and is left out: {excerpt(document.errors[0].msg)}."
        report.warning(Place(str(path)), "model-part", message, "Export it as glTF.")
    up = UpAxis((document.assetInfo.upaxis or "y")[0].lower())
    scene = _scene(path, data, report)
    return scene.apply_transform(Fit(document.assetInfo.unitmeter or 1, up).matrix)


_FORMATS: dict[str, tuple[str, Callable[[Path, bytes, Report], trimesh.Scene]]] = {
    ".obj": ("OBJ", _obj),
    ".stl": ("STL", _stl),
    ".ply": ("PLY", _ply),
    ".dae": ("COLLADA", _collada),
}
