"""`type scene`, down to the static triangles that Origin's bake takes from it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.level.entities import Expanded, expand_scene
from engine.level.lines import has_type
from engine.level.mesh import Mesh, box_mesh, check_range, check_triangle_count, join, mirrors, placement
from engine.level.models import load_model, model_files
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.enums import NAMED_ENUMS
from engine.ogt.problems import Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import BadValue, Field, Kind, report_unknown
from engine.ogt.tokens import excerpt
from engine.world.components import COLLIDER, TRANSFORM

_TOP_LEVEL = ("name", "entity", "resource", "path", "stream")
_NOT_FOLLOWED = ("scene", "prefab", "override")
_ENTITY_LINES = ("entity", "model", "static", *_NOT_FOLLOWED)

_BODY_KIND = Field("kind", Kind.U32, 0)
_DYNAMIC, _KINEMATIC = 0, 2
_SHAPE = Field("shape", Kind.U32, 0)  # later releases add shapes
_BOX, _SPHERE, _CAPSULE, _CYLINDER = range(4)


@dataclass(frozen=True, eq=False)
class Solid:
    """A model or a collider's box, and the line that puts it in the scene."""

    entry: Entry
    source: Path | Mesh
    matrix: Array


@dataclass(frozen=True, eq=False)
class Scene:
    solids: tuple[Solid, ...]
    traps: Report
    """Warnings that only matter once the scene is baked."""
    parts: tuple[Path, ...] = ()
    """The prefabs and sub-scenes that were followed."""

    @property
    def files(self) -> list[Path]:
        models = {solid.source: None for solid in self.solids if isinstance(solid.source, Path)}
        return [*self.parts, *(file for model in models for file in model_files(model))]

    def mesh(self, report: Report) -> Mesh:
        """Loads the models. Raises `Refused` if one cannot be read or they are too large."""
        report += self.traps
        sources = {solid.source: None for solid in self.solids}
        meshes = {each: load_model(each, report) if isinstance(each, Path) else each for each in sources}
        placed, total = [], 0
        for solid in self.solids:
            total += len(meshes[solid.source])
            check_triangle_count(solid.entry.file, total)
            mesh = meshes[solid.source].transformed(solid.matrix)
            placed.append(
                check_range(solid.entry.file, mesh, f"This `{solid.entry.key}`", solid.entry.place.line)
            )
        return join(placed)


def read_scene(document: Document, assets: Assets, report: Report) -> Scene:
    """Or a prefab. Only the TypeScript generation's bake follows prefabs and sub-scenes."""
    reader = _Reader(assets, report)
    if document.type != "prefab" and not has_type(document, "scene", report):
        return Scene((), reader.traps)
    for entry in document.root.children:
        if entry.key not in _TOP_LEVEL and not document.is_declaration:
            report_unknown(report, entry, "a line of a scene", _TOP_LEVEL)
    scene = (
        expand_scene(document, assets, report)
        if document.is_declaration
        else Expanded(document.root.all("entity"))
    )
    with np.errstate(all="ignore"):
        solids = [solid for entity in scene.entities for solid in reader.solids(entity, np.eye(4))]
    return Scene(tuple(solids), reader.traps, tuple(scene.files))


class _Reader:
    def __init__(self, assets: Assets, report: Report) -> None:
        self.assets = assets
        self.report = report
        self.traps = Report()
        self._settings = project_settings(assets)
        self._models: dict[str | None, Path | None] = {}

    def solids(self, entity: Entry, parent_matrix: Array) -> Iterator[Solid]:
        """An entity's, then its children's."""
        self._check_lines(entity)
        transform, body, collider = map(entity.first, ("Transform", "RigidBody", "Collider"))
        matrix = parent_matrix @ placement(*(self._value(transform, field) for field in TRANSFORM.fields))
        model = entity.first("model")
        path = self._locate(model) if model else None
        children = [solid for child in entity.all("entity") for solid in self.solids(child, matrix)]
        kind = self._value(body, _BODY_KIND) if body else None
        if kind != _DYNAMIC:
            if model or collider:
                self._note_traps(entity, matrix, kind)
            if model and path:
                yield Solid(model, path, matrix)
            if collider and (box := self._box_for(collider, has_children=bool(children))):
                yield Solid(collider, box, matrix)
            elif collider:
                return
        yield from children

    def _locate(self, model: Entry) -> Path | None:
        if not self._models.get(model.name):
            self._models[model.name] = self.assets.locate(model, self.report)
        return self._models[model.name]

    def _box_for(self, collider: Entry, has_children: bool) -> Mesh | None:
        shape = self._value(collider, _SHAPE)
        names = "size", "radius", "height", "offset"
        size, radius, height, offset = (self._value(collider, COLLIDER.by_name[name]) for name in names)
        if shape == _BOX:
            return box_mesh(offset, size)
        heights = {_SPHERE: 2 * radius, _CAPSULE: height + 2 * radius, _CYLINDER: height}
        if shape in heights:
            return box_mesh(offset, (2 * radius, heights[shape], 2 * radius))
        written = (collider.first("shape") or collider).spellings[0]
        lost = ", and Origin then skips the entity's children too" if has_children else ""
        fix = "Use a box, sphere, capsule or cylinder, or rely on the entity's model."
        self.traps.warning(
            collider, "collider-shape", f"A collider of shape {written} is not baked{lost}.", fix
        )
        return None

    def _note_traps(self, entity: Entry, matrix: Array, body_kind: int | None) -> None:
        collider, name = entity.first("Collider"), excerpt(entity.name or "entity")
        sensor, turn = (collider.first(key) if collider else None for key in ("sensor", "rotation"))
        is_sensor = sensor is not None and sensor.spellings not in (("0",), ("false",))
        if is_sensor or body_kind == _KINEMATIC:
            message = f"{name} is {'a sensor' if is_sensor else 'kinematic'}, but bakes as a fixed solid."
            self.traps.warning(entity, "baked-solid", message, "Spawn it from code if agents may pass.")
        if turn and any(turn.numbers[:3]):
            message = "The bake ignores a collider's `rotation`."
            self.traps.warning(turn, "collider-rotation", message, "Turn the entity instead.")
        if mirrors(matrix):
            message = f"{name} is mirrored by a negative scale, so its floors bake facing down."
            self.traps.warning(entity, "mirrored", message, "Mirror the model itself instead.")

    def _check_lines(self, entity: Entry) -> None:
        seen = Counter[str]()
        for entry in entity.children:
            seen[entry.key] += 1
            if entry.key in _NOT_FOLLOWED:
                if self._settings.engine and not self._settings.generation.is_late:
                    message = f"`{entry.key}` came after the release that this project names."
                    self.report.warning(
                        entry, "other-release", message, 'If the game is newer, write `engine "0.9.0"`.'
                    )
                message = f"The bake does not follow a `{entry.key}` line, so its geometry is left out."
                self.traps.warning(entry, "not-followed", message, "Repeat it in the navmesh file.")
            elif entry.key not in _ENTITY_LINES and not entry.has_block:
                report_unknown(self.report, entry, "a line of an entity, nor a block", _ENTITY_LINES)
            elif entry.key != "entity" and seen[entry.key] > 1:
                self.report.error(
                    entry, "repeated", f"This entity already has a `{entry.key}`.", "Remove one."
                )

    def _value(self, block: Entry | None, field: Field) -> Any:
        entries = block.all(field.name) if block else []
        for repeat in entries[1:]:
            self.report.error(repeat, "repeated-field", f"`{field.name}` is set twice.", "Remove one.")
        names = NAMED_ENUMS.get(block.key, {}).get(field.name, ()) if block else ()
        if entries and entries[0].name in names:
            return self._named(entries[0], names)
        try:
            return field.parse(entries[0].values) if entries else field.default
        except BadValue as error:
            fix = f"For example: `{field.name} {' '.join(field.spell(field.default))}`."
            self.report.warning(entries[0].value_place(), "bad-value", f"{error} The default is used.", fix)
            return field.default

    def _named(self, line: Entry, names: tuple[str, ...]) -> int:
        number = names.index(line.name or "")
        if number and not line.document.is_declaration:
            message = (
                f"Origin's bake of text scenes reads only numbers, and takes `{line.name}` as `{names[0]}`."
            )
            repair = edits.set_values(line, [str(number)])
            self.report.warning(line.value_place(), "named-enum", message, f"Write {number}.", *repair)
        return number
