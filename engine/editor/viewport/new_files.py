"""New files around what the user brings: a navmesh file for a model, and a stage for a navmesh or a map."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from engine.ogt.problems import Refused
from engine.ogt.spelling import block, new_file, quote
from engine.project.file_operations import declare
from engine.project.model_import import add_model, read_model
from engine.project.project import Project

_AGENT = block("agent", "radius 0.4", "height 1.8", "climb 0.4", "slope 45")
_CELLS = "cellSize 0.2", "cellHeight 0.1"
_FIRST_GRID = block("grid", "width 32", "height 24", "origin -16 -12")
_FIRST_FLOOR = block("box", "center 0 -0.25 0", "size 20 0.5 20")


def navmesh_for(model: Path, project: Project) -> Path:
    """The navmesh file that bakes a glTF or OBJ, made if there is none. Raises `Refused`."""
    assets = project.assets
    inside = model if model.is_relative_to(assets.root) else add_model(project, read_model(model))[0]
    name = assets.name_of(declare(project, inside))
    return _file_naming(project, "navmesh", "model", name) or new_navmesh(
        project, model.stem, [f"model {quote(name)}"]
    )


def stage_for(ground: Path, project: Project, is_map: bool) -> Path:
    """A stage that is set on a navmesh file or a map, made if there is none."""
    key, name = "tilemap" if is_map else "navmesh", project.assets.name_of(ground)
    lines = f'profile "{"2d" if is_map else "3d"}"', f"{key} {quote(name)}"
    return _file_naming(project, "stage", key, name) or new_stage(project, ground.stem, *lines)


def new_grid_stage(project: Project) -> Path:
    return new_stage(project, "grid", _FIRST_GRID)


def new_navmesh(project: Project, stem: str = "level", geometry: Sequence[str] = (_FIRST_FLOOR,)) -> Path:
    return project.create(
        project.assets.new_path("nav", stem), new_file("navmesh", _AGENT, *_CELLS, *geometry)
    ).path


def new_stage(project: Project, stem: str, *entries: str) -> Path:
    return project.create(project.assets.own_folder / f"{stem}.ogt", new_file("stage", *entries)).path


def _file_naming(project: Project, kind: str, key: str, name: str) -> Path | None:
    assets = project.assets
    for path in project.files(kind):
        with contextlib.suppress(Refused):
            if any(line.name == name for line in assets.document(path).root.all(key)):
                return path
    return None
