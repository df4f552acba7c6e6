"""Finding the problems of any file. It loads no kernel unless it is given baked ground."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from engine.ai.components import AI_AGENT
from engine.ai.lint.lint import lint_behaviour
from engine.ai.lint.surroundings import Surroundings, WalkQuery
from engine.ai.reader import read_behaviour
from engine.audio.clips.files import check_sound, read_import
from engine.audio.components import BUSES
from engine.audio.mix.reader import read_mix
from engine.audio.synth.reader import read_sfx
from engine.level.models import load_model
from engine.level.scene import read_scene
from engine.level.terrain import read_terrain
from engine.level.tilemaps.load import load_tilemap
from engine.level.tilemaps.ogt import read_tilemap
from engine.level.tilemaps.tileset import read_tileset
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import read_navmesh
from engine.ogt.assets import Assets
from engine.ogt.content import declared_kind_of
from engine.ogt.document import Document
from engine.ogt.generation import MARKERS, is_project
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Problem, Refused, Report
from engine.ogt.project_file import check_project, project_settings, read_project
from engine.project.cook_rules import check_is_cooked, check_links, check_place, is_cooked
from engine.project.declaration_checks import check_declaration
from engine.project.file_types import OWN_TYPES, is_misnamed_stage, report_unread_type
from engine.project.game_fields.reader import is_typescript, read_game_fields
from engine.project.listing import is_ogt, is_shown, kind_on_disk, real_path
from engine.project.neighbours import Neighbours, games_own
from engine.project.references import references
from engine.sim.stage.description import NavmeshGround, Stage, TilemapGround
from engine.sim.stage.reader import read_stage
from engine.sim.stage.records import engine_records
from engine.sim.stage.scenes import check_declared_records, warn_of_slips

Reader: TypeAlias = Callable[[Document, Assets, Report], Any]


_READERS: dict[str, Reader] = {
    "import": read_import,
    "mix": read_mix,
    "project": lambda document, _, report: read_project(document, report),
    "sfx": read_sfx,
    "terrain": read_terrain,
    "tilemap": read_tilemap,
    "tileset": read_tileset,
}
_OPAQUE_TYPES = ("component", "screen", "style")
"""Later releases fill these with lines that are not `.ogt` syntax."""
KNOWN_TYPES = frozenset({*_READERS, *OWN_TYPES, "behaviour", "navmesh", "prefab", "scene"})
"""Other `.ogt` files are checked for their syntax alone."""


def is_checked(path: Path, assets: Assets) -> bool:
    is_read = is_shown(path) or path.name in MARKERS or is_typescript(path)
    return is_read or is_misnamed_stage(path, assets) or is_cooked(path, assets)


class Checker:
    """It reads a project as it was when the checker was made."""

    def __init__(
        self,
        assets: Assets,
        ground_of: Callable[[Stage], WalkQuery | None] = lambda stage: None,
        neighbours: Neighbours | None = None,
    ) -> None:
        self._neighbours = neighbours or Neighbours(assets)
        self._assets, self._ground_of = assets, ground_of
        self._uses: dict[Path, list[Path]] = {}
        """For each stage that has been checked, the files that it needs."""

    def check(self, path: Path) -> list[Problem]:
        """A fault of ours in one file's check becomes that file's problem, so the others keep theirs."""
        path, report = real_path(path), Report()
        try:
            check_place(path, self._assets, report)
            if is_ogt(path):
                self._check_document(self._assets.document(path), report)
            elif self._is_declaration(path):
                check_declaration(self._assets.document(path), self._assets, self._check_document, report)
            elif not report:
                self._check_other(path, report)
        except Refused as refusal:
            report += refusal.problems
        except Exception as error:
            logging.getLogger(__name__).info("Checking %s failed", path, exc_info=True)
            message = f"Playbench failed while checking this file: {error!r}."
            report.error(Place(str(path)), "check-failed", message, "Please report it, with the file.")
        return list(dict.fromkeys(report))

    def check_all(self, paths: Iterable[Path]) -> list[Problem]:
        """The problems of some files, and of every file that a stage among them needs."""
        found = {path: self.check(path) for path in paths}
        waiting = [used for path in found for used in self._uses.get(path, ())]
        for used in waiting:
            if used not in found:
                found[used] = self.check(used)
                waiting += self._documents_behind(used)
        return list(dict.fromkeys(problem for problems in found.values() for problem in problems))

    def _documents_behind(self, path: Path) -> list[Path]:
        """Those that a document names, and the import settings of the raw files that it names."""
        with suppress(Refused):  # checking it has said why
            if is_document(path):
                named = [each.target for each in references(self._assets.document(path), self._assets)]
                return [*filter(is_document, named), *self._import_settings(named)]
        return []

    def _check_other(self, path: Path, report: Report) -> None:
        kind = kind_on_disk(path)
        if kind == "sound":
            check_sound(path, self._assets, report)
        elif kind == "tiles":
            load_tilemap(path, self._assets, report)
        elif kind == "mesh":
            load_model(path, report)
        elif path.name in MARKERS:
            check_project(self._assets, report)
            check_links(self._assets, report)
            report += (problem for file in self._assets.modules.files_apart() for problem in self.check(file))
        elif is_typescript(path):
            check_is_cooked(path, self._assets, report)
            report += [problem for problem in self._game_problems if real_path(Path(problem.file)) == path]
        elif is_misnamed_stage(path, self._assets):
            message = "This stage is never played, as its name does not end in `.ogt`."
            report.error(Place(str(path)), "unknown-file", message, "Rename it.")
        else:
            fix = "Name an .ogt file, a level, a sound or a folder."
            report.error(Place(str(path)), "unknown-file", "Playbench does not read this kind of file.", fix)

    def _is_declaration(self, path: Path) -> bool:
        """A loose file counts if it declares something."""
        is_loose = not is_project(self._assets.project) and is_document(path)
        return self._assets.is_declaration(path) or (is_loose and bool(declared_kind_of(path)))

    def _check_document(self, document: Document, report: Report) -> None:
        if document.type in _OPAQUE_TYPES:
            return
        report += document.problems
        if document.type == "behaviour":
            self._check_behaviour(document, report)
        elif document.type == "stage":
            self._check_stage(document, report)
        elif document.type == "navmesh":
            recipe = read_navmesh(document, self._assets, report)
            if not report.errors:
                gather(recipe, self._assets, report)
        elif document.type in ("scene", "prefab"):
            self._check_scene(document, report)
        elif document.type in _READERS:
            _READERS[document.type](document, self._assets, report)
        elif document.type == "model" and document.is_declaration:
            load_model(Path(document.file), Report())
        elif document.type and document.type not in KNOWN_TYPES and not document.is_declaration:
            report_unread_type(document, KNOWN_TYPES, self._assets, report)

    def _check_stage(self, document: Document, report: Report) -> None:
        stage = read_stage(document, self._assets, report, self._neighbours.declared)
        check_project(self._assets, report)
        faulty_sources = [Path(problem.file) for problem in self._game_problems]
        self._uses[Path(document.file)] = [
            *(named := sorted(stage.named_files)),
            *self._import_settings(named),
            *(each.target for each in references(document, self._assets) if is_document(each.target)),
            *faulty_sources,
        ]
        if isinstance(ground := stage.ground, TilemapGround):
            _check_layers(ground, self._assets, report)

    def _check_scene(self, document: Document, report: Report) -> None:
        read_scene(document, self._assets, report)
        warn_of_slips(document, engine := engine_records(BUSES), self._neighbours.declared, report)
        if document.is_declaration:
            check_declared_records(document, engine, report)

    def _import_settings(self, files: list[Path]) -> list[Path]:
        """If a file seems to have none, they may be in a `file.import` that is too faulty to say so."""
        assets = self._assets
        paths = [assets.settings_path(raw) for raw in files if not is_document(raw)]
        found = [path for path in paths if path in assets.unsaved or path.is_file()]
        if assets.is_typescript and len(found) < len(paths):
            found += [path for path, source in assets.import_sources.items() if source is None]
        return found

    def _check_behaviour(self, document: Document, report: Report) -> None:
        """A behaviour is linted for each stage that runs it, with that stage's ground and pace."""
        behaviour = read_behaviour(document, report, self._assets)
        for surroundings in self._surroundings(Path(document.file)):
            lint_behaviour(behaviour, report, surroundings)
        report.sort(key=lambda problem: (problem.line, problem.column))

    def _surroundings(self, behaviour: Path) -> list[Surroundings]:
        declared, records = games_own(self._neighbours.declared), self._neighbours.records
        users = [other for other in self._neighbours.behaviours.values() if behaviour in other.used.values()]
        found = []
        for stage in self._neighbours.stages.values():
            if agents := [entity for entity in stage.entities if entity.behaviour == behaviour]:
                pace = max(agent.components[AI_AGENT.name].get("thinkEvery", 1) for agent in agents)
                is_real = isinstance(stage.ground, NavmeshGround)  # a stage's own floor is not the game's
                ground = self._ground_of(stage) if is_real else None
                found.append(Surroundings(records, pace, ground, stage.rate, users=users))
        rate = project_settings(self._assets).rate
        return found or [Surroundings(records, rate=rate, are_records_partial=not declared, users=users)]

    @cached_property
    def _game_problems(self) -> Report:
        report = Report()
        read_game_fields(self._assets.project, report)
        return report


def _check_layers(ground: TilemapGround, assets: Assets, report: Report) -> None:
    layers = load_tilemap(ground.path, assets, Report()).layers
    names = [layer.name for layer in layers]
    for line in ground.entry.all("layer"):
        if line.name and line.name not in names:
            message = "The map has no such layer, so it blocks nothing."
            report.warning(line, "unknown-layer", message, f"Use one of: {', '.join(names)}.")
    if layers and not ground.entry.first("layer") and not any(layer.collides for layer in layers):
        message = "No layer of this map is marked as colliding, so agents walk and see through all of it."
        fix = f"Mark one, or add a `layer` line here with one of: {', '.join(names)}."
        report.warning(ground.entry, "no-colliding-layer", message, fix)
