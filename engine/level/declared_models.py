"""Models that are described rather than stored: an import that turns one, and parts made of shapes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.level.gltf.container import Gltf
from engine.level.gltf.static import static_mesh
from engine.level.lines import read_fields
from engine.level.mesh import EMPTY, Mesh, box_mesh, check_range, check_triangle_count, join, placement
from engine.level.recent import Loaded
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.tokens import excerpt
from engine.world.components import TRANSFORM

MAX_NESTING = 16

_BOX = Schema("box", "", tuple(Field(name, Kind.F32, 1.0) for name in ("width", "height", "depth")))
_PART_LINES = ("material", "placement", *TRANSFORM.by_name)
_LEFT_OUT = "Put a collider or a navmesh `box` in its place."


def load_declared_model(path: Path, load_raw: Callable[[Path], Loaded[Mesh]]) -> Loaded[Mesh]:
    """Raises `Refused`. Whatever only Origin's cook can make is left out, with a warning."""
    reader = _Reader(Assets.around(path), load_raw)
    mesh = reader.model(path, ())
    reader.report.refuse_errors()
    files = list(dict.fromkeys([path, *reader.files]))
    return Loaded(
        check_range(path, mesh, "The model"), list(dict.fromkeys(reader.report)), files, mesh.corners.nbytes
    )


class _Reader:
    def __init__(self, assets: Assets, load_raw: Callable[[Path], Loaded[Mesh]]) -> None:
        self.assets, self.load_raw = assets, load_raw
        self.report, self.files = Report(), list[Path]()
        self._made: dict[tuple[Path, str], Mesh] = {}

    def model(self, path: Path, within: tuple[Path, ...], node: str = "") -> Mesh:
        if path in within or len(within) > MAX_NESTING:
            message = f"This model holds itself, or models more than {MAX_NESTING} deep."
            raise Refused.file(path, "cycle", message, "Remove the part that names it.")
        if (path, node) not in self._made:
            self.files.append(path)
            is_described = path.suffix.lower() in (".ts", ".ogt")
            mesh = (
                self._described(self.assets.document(path), (*within, path), node) if is_described else None
            )
            self._made[path, node] = self._raw(path, node) if mesh is None else mesh
        return self._made[path, node]

    def _raw(self, path: Path, node: str) -> Mesh:
        loaded = self.load_raw(path)
        self.files += loaded.files
        self.report += loaded.warnings
        is_picked = node and path.suffix.lower() != ".obj"
        return static_mesh(Gltf(path), Report(), node) if is_picked else loaded.value

    def _described(self, document: Document, within: tuple[Path, ...], node: str) -> Mesh:
        if not document.is_declaration and not project_settings(self.assets).generation.is_late:
            message = "This text model is left out: only Origin's cook can turn it into triangles."
            self.report.warning(
                Place(document.file), "text-model", message, "Name the cooked glTF, or use boxes."
            )
            return EMPTY
        self.report += document.problems
        root = document.root
        if document.type == "import" and (settings := root.first("model")):
            source = root.first("source")
            raw = self.assets.find(source, self.report) if source else None
            return self.model(raw, within, node).transformed(self._turn(settings)) if raw else EMPTY
        if document.type != "model":
            raise Refused.file(
                document.file, "wrong-type", "This is named as a model, and is not one.", "Name a model."
            )
        meshes, total = [], 0
        for entry in root.children:
            if entry.key == "part" and node in ("", entry.name):
                shape = self._shape(entry, within)
                for block in entry.all("placement") or [entry]:
                    check_triangle_count(document.file, total := total + len(shape))
                    values = read_fields(
                        TRANSFORM, block, self.report, [child.key for child in block.children]
                    )
                    meshes.append(shape.transformed(placement(*values.values())))
            elif entry.key not in ("part", "material"):
                self._leave_out(entry, "Playbench cannot make this kind of model")
        return join(meshes)

    def _turn(self, settings: Entry) -> Array:
        """Brings the model's `front` to +Z and its `up` to +Y."""
        if process := settings.first("process"):
            message = "The bake takes this model as it is stored, without its `process`."
            self.report.warning(process, "unprocessed", message, "Check the result in Origin.")
        front, up = (_axis(line.name or "") if line else () for line in map(settings.first, ("front", "up")))
        up = up or (0, 1, 0)
        front = front or ((0, -up[2], 0) if up[2] else (0, 0, 1))
        matrix = np.eye(4)
        matrix[:3, :3] = np.array([np.cross(np.array(up), np.array(front)), up, front])
        if not matrix[0].any():
            self.report.error(
                settings, "bad-value", "`front` and `up` lie on one axis.", "Change one of them."
            )
        return matrix

    def _shape(self, part: Entry, within: tuple[Path, ...]) -> Mesh:
        shape, *others = [child for child in part.children if child.key not in _PART_LINES] or [part]
        if others or shape.key not in ("boxGeometry", "modelGeometry"):
            unknown = others[-1] if others else shape
            self._leave_out(unknown, f"Playbench makes no {excerpt(unknown.key)}, only boxes and models")
            return EMPTY
        if shape.key == "boxGeometry":
            sizes = read_fields(_BOX, shape, self.report, [child.key for child in shape.children])
            return box_mesh((0, 0, 0), tuple(sizes.values()))
        source, node = shape.first("source"), shape.first("node")
        path = self.assets.find(source or shape, self.report)
        mesh = self.model(path, within, (node.name or "") if node else "") if path else EMPTY
        if node and path and not len(mesh):
            self.report.warning(node, "empty-model", "No node of that name has triangles.", "Check the name.")
        return mesh

    def _leave_out(self, entry: Entry, reason: str) -> None:
        self.report.warning(entry, "model-part", f"{reason}, so the bake goes without it.", _LEFT_OUT)


def _axis(name: str) -> tuple[int, ...]:
    return tuple((name[1:] == axis) * (-1 if name[:1] == "-" else 1) for axis in "xyz")
