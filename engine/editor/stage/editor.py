"""The stage being edited: adding, moving and removing what is on it."""

from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.arrays import Quat, Vec3
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage import own_fields, references, stage_edits
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.completions import Completions
from engine.editor.stage.required_fields import RequiredField, guesses_notice
from engine.editor.stage.stage_edits import ENTITY, OBSTACLE
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Refused, Severity
from engine.ogt.spelling import block, new_file, quote, spell_point
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.sim.stage.description import Records
from engine.sim.stage.references import entity_id
from engine.view.geometry import as_point, rotate

SOUND_KINDS = ("sound", "sfx")
PLACEABLE_KINDS = ("behaviour", *SOUND_KINDS)

_WALKER = block("NavAgent", "faceMovement true")
_EYE_HEIGHT = "eyeHeight 1.5"
_OBSTACLE_SIZE = (2.0, 2.0, 2.0)
_COPY_OFFSET = 1.0


class StageItem(NamedTuple):
    """An entity or an obstacle, as the inspector's subject."""

    key: str
    name: str


class StageEditor:
    changed = Signal()
    """The stage's text or description is another."""
    added = Signal(str)
    """The key of an entry that the user has added."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.chosen = session.model(ChosenStage)
        self.run = session.model(SimulationModel)
        self.chosen.changed.connect(self._announce)
        session.project.file_changed.connect(self._follow_file)
        session.selection.entity_changed.connect(self._follow_entity)
        self._follow_entity()

    def _follow_entity(self) -> None:
        """The inspector follows the selected entity, unless the user is looking at something else."""
        selection = self._session.selection
        if selection.entity is not None and (selection.subject is None or self.selected):
            selection.inspect(StageItem(ENTITY, selection.entity))

    def _announce(self) -> None:
        self.changed.emit()

    def _follow_file(self, path: Path) -> None:
        if path == self.chosen.path:
            self.changed.emit()

    @property
    def file(self) -> OpenFile | None:
        try:
            return self._session.project.open(self.chosen.path) if self.chosen.path else None
        except Refused:  # it is listed under Problems
            return None

    @property
    def selected(self) -> StageItem | None:
        subject = self._session.selection.subject
        return subject if isinstance(subject, StageItem) else None

    def entry(self, thing: StageItem | None) -> Entry | None:
        file, stage = self.file, self.chosen.stage
        if not (file and thing):
            return None
        if found := stage_edits.find_thing(file.document, *thing):
            return found
        nameless = (
            (each for at, each in enumerate(stage.entities) if entity_id(stage, at) == thing.name)
            if stage
            else ()
        )
        return next((each.entry for each in nameless if each.entry.document is file.document), None)

    def select(self, thing: StageItem | None) -> None:
        self._session.selection.pick_entity(thing.name if thing and thing.key == ENTITY else None)
        self._session.selection.inspect(thing or self.chosen.path)

    def asset_names(self, *kinds: str) -> list[str]:
        name_of = self._session.project.assets.name_of
        return [name_of(path) for path in self._session.project.files(*kinds)]

    def vocabulary(self, *, in_rule: bool = False) -> Completions | None:
        stage = self.chosen.stage
        return Completions(stage, self.asset_names(*SOUND_KINDS), in_rule=in_rule) if stage else None

    def new_stage(self) -> OpenFile:
        """An empty stage on the navmesh that was last opened, or the project's first, or else a floor."""
        project = self._session.project
        navmesh = self._session.last_opened("navmesh") or next(iter(project.files("navmesh")), None)
        if project.settings.flat:
            ground = []
        else:
            ground = [f"navmesh {quote(project.assets.name_of(navmesh))}" if navmesh else "floor"]
        file = project.create(project.assets.own_folder / "stage.ogt", new_file("stage", *ground))
        self.chosen.choose(file.path)
        return file

    def add_line(self, label: str, text: str, gesture: Hashable = None) -> None:
        file = self.file or self.new_stage()
        file.edit(label, stage_edits.add(file.document, text), gesture=gesture)
        self.added.emit(text.split()[0])

    def add_file(self, path: Path, point: Vec3) -> None:
        """An agent that runs a behaviour, or a source that plays a sound."""
        project = self._session.project
        name = quote(project.assets.name_of(path))
        if project.kind(path) == "behaviour":
            eyes = "Perception" if self._is_flat else block("Perception", _EYE_HEIGHT)
            gesture = object()
            agent = self._add_entity(path.stem, point, f"behaviour {name}", _WALKER, eyes, gesture=gesture)
            self.supply_needs(agent, gesture)
        else:
            self._add_entity(
                path.stem, point, f"sound {name}", block("AudioSource", "spatial true", "loop true")
            )

    def add_hero(self, point: Vec3) -> None:
        seen = "Perceivable" if self._is_flat else block("Perceivable", _EYE_HEIGHT)
        self._add_entity("hero", point, _WALKER, seen, "AudioListener")

    def add_empty(self, point: Vec3) -> None:
        self._add_entity("entity", point)

    def add_obstacle(self, point: Vec3) -> None:
        file = self.file or self.new_stage()
        name = stage_edits.free_name(file.document, OBSTACLE)
        x, y, z = point
        centre = spell_point(x, y if self._is_flat else y + _OBSTACLE_SIZE[1] / 2, z, decimals=2)
        fields = f"center {' '.join(centre)}", f"size {' '.join(spell_point(*_OBSTACLE_SIZE))}"
        self.add_line("Add an obstacle", block(f"{OBSTACLE} {quote(name)}", *fields))
        self.select(StageItem(OBSTACLE, name))

    def _add_entity(self, wanted: str, point: Vec3, *lines: str, gesture: Hashable = None) -> StageItem:
        thing = StageItem(ENTITY, stage_edits.free_name((self.file or self.new_stage()).document, wanted))
        self.add_line(f"Add {thing.name}", stage_edits.entity_text(thing.name, point, *lines), gesture)
        self.select(thing)
        return thing

    def set_file(self, thing: StageItem, key: str, name: str | None) -> None:
        """An entity's behaviour, sound or model."""
        entry, file, gesture = self.entry(thing), self.file, object()
        if entry and file:
            if line := entry.first(key):
                change = edits.set_values(line, [quote(name)]) if name else edits.remove(line)
            else:
                change = edits.insert(entry, f"{key} {quote(name)}" if name else "", 0)
            file.edit(f"Change {key}", change, gesture=gesture)
            self.supply_needs(thing, gesture)

    def unmet_needs(self, thing: StageItem) -> list[RequiredField]:
        entry = self.entry(thing)
        return own_fields.unmet(entry, self._session.project.assets) if entry else []

    def supply_needs(self, thing: StageItem, gesture: Hashable = None) -> None:
        needs, gesture = self.unmet_needs(thing), gesture or object()
        for need in needs:
            self._supply(thing, need, gesture)
        if notice := guesses_notice(needs):
            self._session.notify(notice)

    def add_field(self, thing: StageItem | None, record: str, field: str, value: str) -> None:
        """To one of the game's own components, or with no entity to a resource. Raises `Mistake`."""
        need = RequiredField(record[:1].upper() + record[1:], field, value, is_resource=thing is None)
        own_fields.check_names(need, self.chosen.stage.records if self.chosen.stage else Records())
        self._supply(thing, need)

    def _supply(self, thing: StageItem | None, need: RequiredField, gesture: Hashable = None) -> None:
        if file := self.file:
            file.edit(
                f"Add {need.path}", own_fields.supply(file.document, self.entry(thing), need), gesture=gesture
            )

    @property
    def _is_flat(self) -> bool:
        return self.chosen.stage.flat if self.chosen.stage else self._session.project.settings.flat

    def place(
        self, thing: StageItem, point: Vec3, turn: Quat | None = None, gesture: Hashable = None
    ) -> None:
        """Set where an entity starts. A child's place is kept relative to its parent's."""
        entry, file, simulation = self.entry(thing), self.file, self.run.simulation
        if not (entry and file):
            return
        if (
            simulation
            and entry.parent
            and (parent := simulation.world.find(entry.parent.name or "")) is not None
        ):
            pose = simulation.world.poses[parent]
            inverse = pose["quaternion"] * (-1, -1, -1, 1)
            point = as_point(rotate(inverse, point - pose["position"]) / pose["scale"])
        file.replace(f"Move {thing.name}", stage_edits.placed(entry, point, turn), gesture)

    def duplicate(self, thing: StageItem) -> None:
        entry, file = self.entry(thing), self.file
        if not (entry and file):
            return
        copy, gesture = StageItem(thing.key, stage_edits.free_name(file.document, thing.name)), object()
        file.edit(f"Duplicate {thing.name}", stage_edits.duplicate(entry, copy.name), gesture=gesture)
        if copied := self.entry(copy):
            keys = ["Transform", "position"] if thing.key == ENTITY else ["center"]
            place = next((line for line in copied.walk() if line.key == keys[-1]), None)
            x, y, z = place.numbers if place and len(place.numbers) == 3 else (0, 0, 0)
            file.edit("", edits.put(copied, keys, spell_point(x + _COPY_OFFSET, y, z)), gesture=gesture)
        self.select(copy)

    def delete(self, thing: StageItem) -> None:
        if (entry := self.entry(thing)) and self.file and self.chosen.stage:
            dependants = references.dependants(self.chosen.stage, entry)
            self.select(None)
            self.file.edit(f"Delete {thing.name}", *map(edits.remove, [entry, *dependants]))
            if dependants:
                self._session.notify(
                    f"Deleted {thing.name}, and the rules, steps and expectations that named it."
                )

    def rename(self, thing: StageItem, name: str) -> None:
        entry, file = self.entry(thing), self.file
        if not (entry and file and self.chosen.stage) or name == thing.name:
            return
        if not name or stage_edits.free_name(file.document, name) != name:
            self._session.notify("Give it a name that nothing else on the stage has.", Severity.WARNING)
            return
        file.edit(f"Rename {thing.name}", *references.renamed(self.chosen.stage, entry, name))
        self.select(StageItem(thing.key, name))
