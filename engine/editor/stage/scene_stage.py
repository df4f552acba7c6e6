"""The stage of "Try this scene": its entities, ground baked from it, and a hero if it has none."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.ai.components import PERCEIVABLE
from engine.ai.editing.names import free_name
from engine.arrays import Vec3
from engine.editor.stage import templates
from engine.level.entities import expand_scene
from engine.level.mesh import Mesh
from engine.level.scene import read_scene
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.spelling import new_file, quote
from engine.sim.stage.reader import FILE_TYPE
from engine.sim.stage.records import record_name
from engine.view.geometry import as_point

_LEAST_UPWARD = 0.9


class SceneStage(NamedTuple):
    lines: list[str]
    navmesh: str | None
    """The name of the navmesh that is baked from the scene, if there is one."""
    has_ground: bool

    def text(self, navmesh: str | None) -> str:
        return new_file(FILE_TYPE, *([f"navmesh {quote(navmesh)}"] if navmesh else []), *self.lines)


def make_scene_stage(path: Path, assets: Assets, navmeshes: Sequence[Path]) -> SceneStage:
    """Raises `Refused` if the scene cannot be read. Faults in its parts are for the stage to report."""
    document, flat = assets.document(path), project_settings(assets).flat
    document.problems.refuse_errors()
    blocks = [
        entry for top in expand_scene(document, assets, Report()).entities for entry in (top, *top.walk())
    ]
    floor = None
    with suppress(Refused):  # baking it says why
        report = Report()
        mesh = read_scene(document, assets, report).mesh(report)
        floor = None if flat or report.errors else _widest_floor(mesh)
    lines = [f"scene {quote(assets.name_of(path))}"]
    if not any(record_name(block.key) == PERCEIVABLE.name for block in blocks):
        name = free_name(templates.HERO.name, {block.name for block in blocks if block.key == "entity"})
        lines.append(templates.HERO.text(name, floor or (0, 0, 0), flat))
    navmesh = None if flat else next((each for each in navmeshes if _bakes(each, path, assets)), None)
    return SceneStage(lines, assets.name_of(navmesh) if navmesh else None, floor is not None)


def _bakes(navmesh: Path, scene: Path, assets: Assets) -> bool:
    try:
        line = assets.document(navmesh).root.first("scene")
    except Refused:  # it is listed under Problems
        return False
    return line is not None and assets.find(line, Report()) == scene


def _widest_floor(mesh: Mesh) -> Vec3 | None:
    """The middle of the largest triangle that faces up."""
    upward = mesh.corners[mesh.normals()[:, 1] > _LEAST_UPWARD]
    if not len(upward):
        return None
    areas = np.linalg.norm(np.cross(upward[:, 1] - upward[:, 0], upward[:, 2] - upward[:, 0]), axis=1)
    return as_point(upward[areas.argmax()].mean(axis=0))
