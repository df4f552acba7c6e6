"""Finding the problems of any file. It loads no kernel unless it is given baked ground."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from engine.ai.components import AI_AGENT
from engine.ai.lint.lint import lint_behaviour
from engine.ai.lint.surroundings import Ground, Surroundings
from engine.ai.reader import read_behaviour
from engine.audio.clips.files import check_sound, read_import
from engine.audio.mix.reader import read_mix
from engine.audio.synth.recipe import read_sfx
from engine.level.models import load_model
from engine.level.scene import read_scene
from engine.level.terrain import read_terrain
from engine.level.tilemaps.load import load_tilemap
from engine.level.tilemaps.ogt import read_tilemap
from engine.level.tilemaps.tileset import read_tileset
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import read_navmesh
from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.problems import Problem, Refused, Report
from engine.ogt.project_file import project_settings, read_project
from engine.ogt.schema import Schema
from engine.project.game_fields.reader import is_typescript, read_game_fields
from engine.project.game_fields.records import declared_records
from engine.project.listing import is_ogt, kind_on_disk, walk_files
from engine.sim.stage.description import Records, Stage
from engine.sim.stage.reader import read_stage
from engine.sim.stage.records import ENGINE_RECORDS

MAX_LISTED = 500
"""Of one file's problems."""

Reader: TypeAlias = Callable[[Document, Assets, Report], Any]

_READERS: dict[str, Reader] = {
    "import": read_import,
    "mix": read_mix,
    "project": lambda document, _, report: read_project(document, report),
    "scene": read_scene,
    "sfx": read_sfx,
    "terrain": read_terrain,
    "tilemap": read_tilemap,
    "tileset": read_tileset,
}
_OPAQUE_TYPES = ("component", "screen", "style")
"""Later releases fill these with lines that are not `.ogt` syntax."""


class Checker:
    """It reads a project as it was when the checker was made."""

    def __init__(
        self,
        assets: Assets,
        ground_of: Callable[[Stage], Ground | None] = lambda stage: None,
        *,
        load_models: bool = True,
    ) -> None:
        self._assets, self._ground_of, self._load_models = assets, ground_of, load_models

    def check(self, path: Path) -> list[Problem]:
        report = Report()
        try:
            if is_ogt(path):
                self._check_document(self._assets.document(path), report)
            else:
                self._check_other(path, report)
        except Refused as refusal:
            report += refusal.problems
        return _shortened(list(dict.fromkeys(report)))

    def _check_other(self, path: Path, report: Report) -> None:
        kind = kind_on_disk(path)
        if kind == "sound":
            check_sound(path, self._assets, report)
        elif kind == "tiles":
            load_tilemap(path, self._assets, report)
        elif kind == "mesh" and self._load_models:
            load_model(path, report)
        elif is_typescript(path):
            read_game_fields(self._assets.project, report)
        elif not kind:
            fix = "Name an .ogt file, a level, a sound or a folder."
            raise Refused.file(path, "unknown-file", "Playbench does not read this kind of file.", fix)

    def _check_document(self, document: Document, report: Report) -> None:
        if document.type in _OPAQUE_TYPES:
            return
        report += document.problems
        if document.type == "behaviour":
            self._check_behaviour(document, report)
        elif document.type == "stage":
            read_stage(document, self._assets, report, self._declared)
        elif document.type == "navmesh":
            recipe = read_navmesh(document, self._assets, report)
            if self._load_models and not report.errors:
                gather(recipe, self._assets, report)
        elif document.type in _READERS:
            _READERS[document.type](document, self._assets, report)

    def _check_behaviour(self, document: Document, report: Report) -> None:
        """A behaviour is linted for each stage that runs it, with that stage's ground and pace."""
        behaviour = read_behaviour(document, report)
        for surroundings in self._surroundings(Path(document.file)):
            lint_behaviour(behaviour, report, surroundings)
        report.sort(key=lambda problem: (problem.line, problem.column))

    def _surroundings(self, behaviour: Path) -> list[Surroundings]:
        declared = _game_records(self._declared)
        records = declared + [record for stage in self._stages for record in _game_records(stage.records)]
        found = []
        for stage in self._stages:
            if agents := [entity for entity in stage.entities if entity.behaviour == behaviour]:
                pace = max(agent.components[AI_AGENT.name].get("thinkEvery", 1) for agent in agents)
                found.append(Surroundings(records, pace, self._ground_of(stage), stage.rate))
        rate = project_settings(self._assets).rate
        return found or [Surroundings(records, rate=rate, are_records_partial=not declared)]

    @cached_property
    def _declared(self) -> Records:
        return declared_records(self._assets)

    @cached_property
    def _stages(self) -> list[Stage]:
        paths = {path for path in walk_files(self._assets.own_folder) if kind_on_disk(path) == "stage"}
        paths |= {path for path, document in self._assets.unsaved.items() if document.type == "stage"}
        stages = []
        for path in sorted(paths):
            with suppress(Refused):  # checking the stage itself says why
                stages.append(read_stage(self._assets.document(path), self._assets, Report(), self._declared))
        return stages


def _game_records(records: Records) -> list[Schema]:
    return [record for kind in records for record in kind.values() if record.name not in ENGINE_RECORDS]


def _shortened(problems: list[Problem]) -> list[Problem]:
    """Errors are the last to be left out."""
    if len(problems) <= MAX_LISTED:
        return problems
    *listed, first_cut = sorted(problems, key=lambda problem: problem.severity)[: MAX_LISTED + 1]
    message = f"{len(problems) - MAX_LISTED:,} more problems are not listed."
    return [*listed, replace(first_cut, code="too-many", message=message, fix="Fix these first.", repair=())]
