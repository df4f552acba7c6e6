"""A stage with all that it uses loaded. It never changes, so any number of simulations may share it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from engine.audio.clips.bank import SoundBank
from engine.level.grid import Grid
from engine.level.mesh import Mesh, box_mesh, join
from engine.level.models import MODEL_SUFFIXES
from engine.level.tilemaps.load import load_tilemap
from engine.nav.bake.baker import FLAT_SETTINGS, Bake
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import NavmeshFile, Profile, navmesh_for_model, read_navmesh
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.sim.bakes import shared_bakes
from engine.sim.navigation_checks import check_navigation
from engine.sim.stage.description import (
    FloorGround,
    GridGround,
    NavmeshGround,
    Stage,
    TilemapGround,
)

_ONLY_FOR_TESTS = ("expect", "measure", "sweep", "duration", "name")
# A level's ray tree is kept for as long as its mesh is, so each bake keeps one mesh.
_levels = WeakKeyDictionary[Bake, Mesh]()


@dataclass(frozen=True, eq=False)
class LoadedStage:
    stage: Stage
    ground: Bake | Grid | None
    sounds: SoundBank
    files: frozenset[Path]
    """Every file that went into it."""
    profiles: Mapping[str, Bake] = field(default_factory=dict)
    """A navmesh's bakes by the names of their agents. The first is `ground`."""

    @property
    def level(self) -> Mesh | None:
        """The triangles that block sight and sound."""
        if not isinstance(self.ground, Bake):
            return None
        return _levels.setdefault(self.ground, Mesh(self.ground.triangles))

    def has_ground_of(self, other: "LoadedStage") -> bool:
        ours, theirs = self.ground, other.ground
        if isinstance(ours, Grid) and isinstance(theirs, Grid):
            lattices = [(grid.cell_size, grid.origin, grid.inflate) for grid in (ours, theirs)]
            return lattices[0] == lattices[1] and np.array_equal(ours.costs, theirs.costs)
        return ours is theirs and list(self.profiles.items()) == list(other.profiles.items())

    def has_minds_of(self, other: "LoadedStage") -> bool:
        """Whether the behaviours are the same to the letter, so that their line numbers still hold."""
        ours, theirs = ([document.text for document in each._minds] for each in (self, other))
        return ours == theirs

    def runs_like(self, other: "LoadedStage") -> bool:
        """Whether they differ only in what no tick reads: comments, expectations, faders and effects."""
        return (
            self._essence == other._essence
            and self.has_ground_of(other)
            and self.stage.mix.plays_like(other.stage.mix)
        )

    @property
    def _minds(self) -> list[Document]:
        """The behaviours' files, and those that they use."""
        return [document for each in self.stage.behaviours.values() for document in each.documents.values()]

    @cached_property
    def _essence(self) -> object:
        stage = self.stage
        documents = [stage.document, *self._minds]
        skipped = [{part.id for part in behaviour.skipped} for behaviour in stage.behaviours.values()]
        settings = stage.rate, stage.flat, stage.seed, stage.records
        placed = [
            (each.name, each.parent, each.components, each.behaviour, each.sound) for each in stage.entities
        ]
        return (
            settings,
            placed,
            skipped,
            stage.resources,
            [_lines_that_run(document) for document in documents],
            self.sounds.clips,
        )


def prepare_stage(
    stage: Stage, assets: Assets, report: Report, progress: Progress | None = None
) -> LoadedStage:
    """A faulty level leaves open ground, and a faulty sound is silent; both are reported."""
    files = {Path(stage.file), *stage.named_files}
    try:
        found = _load_ground(stage, assets, report, files, progress)
        profiles = found if isinstance(found, dict) else {}
        ground = next(iter(profiles.values())) if isinstance(found, dict) else found
        check_navigation(stage, profiles, assets, report)
    except Refused as refusal:
        ground, profiles = None, {}
        report[:] = dict.fromkeys([*report, *refusal.problems])
    sounds = SoundBank(assets)
    for path in (*stage.sounds.values(), *sorted(stage.mix.files)):
        sounds.load(path)
    report += sounds.problems
    return LoadedStage(stage, ground, sounds, frozenset(files), profiles)


def _load_ground(
    stage: Stage, assets: Assets, report: Report, files: set[Path], progress: Progress | None
) -> dict[str, Bake] | Grid | None:
    match stage.ground:
        case GridGround(grid):
            return grid
        case TilemapGround(path, position, layers, inflate):
            tilemap = load_tilemap(path, assets, report)
            files.update(tilemap.files)
            return tilemap.grid(position[:2] if stage.flat else position[::2], layers, inflate)
        case FloorGround(slab, walls, entry):
            level = join([box_mesh(box.center, box.size) for box in (slab, *walls)])
            navmesh = NavmeshFile(
                entry.file, (Profile("", FLAT_SETTINGS),), Bounds(*slab.corners), (), entry.place.line
            )
            return {"": shared_bakes(navmesh, level.corners, progress)[0]}
        case NavmeshGround(path):
            return _bake_file(path, assets, report, files, progress)
    return None


def _bake_file(
    path: Path, assets: Assets, report: Report, files: set[Path], progress: Progress | None
) -> dict[str, Bake]:
    found = Report()
    try:
        if path.suffix.lower() in MODEL_SUFFIXES:
            navmesh = navmesh_for_model(path)
        else:
            document = assets.document(path)
            found += document.problems
            found.refuse_errors()
            navmesh = read_navmesh(document, assets, found)
        geometry = gather(navmesh, assets, found)
        files.update(geometry.files)
    finally:
        report += found
    found.refuse_errors()
    bakes = shared_bakes(navmesh, geometry.triangles, progress)
    return {profile.name: bake for profile, bake in zip(navmesh.profiles, bakes, strict=True)}


def _lines_that_run(document: Document) -> list[tuple[str, tuple[str, ...], int]]:
    tops = [entry for entry in document.root.children if entry.key not in _ONLY_FOR_TESTS]
    return [(line.key, line.spellings, len(line.children)) for top in tops for line in (top, *top.walk())]
