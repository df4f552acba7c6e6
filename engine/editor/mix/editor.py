"""The mix on the desk: which file it is, and every edit that the panels make to it."""

import os
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from pathlib import Path

from psygnal import Signal

from engine.audio.components import (
    AUDIO_SOURCE,
    BUSES,
    CHAT_PARTICIPANT,
    MAX_BUSES,
    MAX_STATES,
    MUSIC_BUS,
    ORIGIN_BUSES,
    SFX_BUS,
    VOICE_BUS,
)
from engine.audio.mix.description import BUS, Bus, Mix, Values
from engine.audio.mix.export.fitting import used_buses
from engine.audio.mix.names import check_name
from engine.audio.mix.reader import read_mix
from engine.editor.bindings import Binding, bind_values
from engine.editor.mix import blocks
from engine.editor.mix.blocks import Heads
from engine.editor.mix.renaming import rename_in_stages
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.stage_edits import outermost
from engine.ogt import edits
from engine.ogt.document import Document
from engine.ogt.problems import Refused, Report
from engine.ogt.schema import BadValue, Schema
from engine.ogt.spelling import block, new_file, quote
from engine.project.game_fields.records import declared_records
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.sim.stage.description import Stage, StageEntity
from engine.sim.stage.reader import read_stage

SIDES = ("A", "B")


class MixEditor:
    """It holds two mixes to compare. The one in front is both heard and edited."""

    changed = Signal()
    """The mix, the side or the selected bus is another."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._stage = session.model(ChosenStage)
        self._chosen: dict[str, Path] = {}
        self.side = SIDES[0]
        self.document: Document | None = None
        self.mix = Mix()
        self._selected = ""
        self._staged: tuple[Path | None, frozenset[str]] = (None, frozenset())
        """The stage's mix, and the buses that its sources play on."""
        session.opened.connect(self._on_opened)
        session.project.file_changed.connect(self._on_file_changed)
        self._stage.changed.connect(self._follow_stage)
        if opened := session.last_opened("mix"):
            self._chosen[self.side] = opened
        self._follow_stage()
        self._read()

    @property
    def path(self) -> Path | None:
        """With no choice made, the stage's mix. None until the first edit makes a file."""
        return self._chosen.get(self.side) or self._staged[0]

    @property
    def played(self) -> frozenset[str]:
        """The buses that the stage's sounds are on."""
        return self._staged[1]

    def mix_of(self, side: str) -> Mix:
        """Until B is made, it is the same as A."""
        if side == self.side:
            return self.mix
        return self._load(self._chosen.get(side) or self._chosen.get(SIDES[0]) or self._staged[0])[1]

    @property
    def is_off_stage(self) -> bool:
        """There is a stage, and it does not name this mix."""
        return self._stage.path is not None and self.path != self._staged[0]

    @property
    def bus(self) -> Bus:
        """The one whose effects are shown. Until one is chosen, the likeliest to be heard."""
        likeliest = self.mix.buses[MUSIC_BUS if self.mix.music else SFX_BUS]
        return next((bus for bus in self.mix.buses if bus.name == self._selected), likeliest)

    @property
    def bus_schema(self) -> Schema:
        return self.mix.schema(BUS)

    @property
    def buses_in_use(self) -> list[Bus]:
        """Origin's, and any other that the mix or the stage names."""
        return [self.mix.buses[number] for number in used_buses(self.mix, self.played)]

    def keeps(self, bus: str) -> bool:
        """Whether its strip would stay without a block: it is Origin's, or built in and played on."""
        return bus in ORIGIN_BUSES or (bus in BUSES and bus in self._staged[1])

    def name_of(self, path: Path) -> str:
        """A mix's file name, or its path in the project if another has the same."""
        project = self._session.project
        is_shared = sum(other.name == path.name for other in project.files("mix")) > 1
        return Path(os.path.relpath(path, project.folder)).as_posix() if is_shared else path.name

    def select_bus(self, name: str) -> None:
        if name != self._selected:
            self._selected = name
            self.changed.emit()

    def choose(self, path: Path) -> None:
        self._chosen[self.side] = path
        self._read()

    def switch_to(self, side: str) -> None:
        """The other side starts as a copy of this one, so that a change can be tried against it."""
        if side != SIDES[0] and side not in self._chosen:
            with self._session.complaining():
                first = self._file()
                copy = first.path.with_stem(f"{first.path.stem}-{side.lower()}")
                is_there = copy in self._session.project.files("mix")
                self._chosen[side] = copy if is_there else self._create(copy, first.document.text)
        self.side = side
        self._read()

    def create(self) -> None:
        self.choose(self._create(self._session.project.assets.own_folder / "mix.ogt", new_file("mix")))

    def put_on_stage(self) -> None:
        stage_path, path = self._stage.path, self.path
        if stage_path and path:
            if self._staged[0]:
                self._chosen.setdefault(SIDES[0], self._staged[0])
            name = Path(os.path.relpath(path, stage_path.parent)).as_posix()
            with self._session.complaining():
                stage = self._session.project.open(stage_path)
                stage.edit("Choose the mix", edits.put(stage.document.root, "mix", [quote(name)]))

    def edit(self, label: str, change: Callable[[Document], Document], gesture: Hashable = None) -> None:
        """One undo step. If `change` raises `BadValue`, nothing is changed."""
        with self._session.complaining(), self._session.project.step(label, gesture):
            is_first, file = self.path is None, self._file()
            file.replace(label, change(file.document), gesture)
            if is_first:
                self.put_on_stage()

    def set_fields(self, heads: Heads, schema: Schema, values: Values, gesture: Hashable = None) -> None:
        label = f"Change {heads[-1]} {next(iter(values))}"
        self.edit(label, lambda document: blocks.with_fields(document, heads, schema, values), gesture)

    def set_bus(self, name: str, values: Values, gesture: Hashable = None) -> None:
        self.set_fields([f"bus {name}"], self.bus_schema, values, gesture)

    def bind(self, heads: Heads, schema: Schema) -> list[Binding]:
        """A block's fields, for a form. They can be edited before there is a block or a file."""
        return bind_values(
            schema.fields,
            lambda: schema.values(blocks.find(self.document.root, heads) if self.document else None),
            lambda name, value, gesture: self.set_fields(heads, schema, {name: value}, gesture),
        )

    def remove(self, label: str, change: Callable[[Document], Document]) -> None:
        """Take something out of the mix, and in the same step each line of a stage that needed it."""
        project = self._session.project
        with self._session.complaining(), project.step(label):
            before = {
                path: known
                for path in project.files("stage")
                if (known := self._faulty_lines(path)) is not None
            }
            self.edit(label, change)
            for path, old in before.items():
                if broken := (self._faulty_lines(path) or set()) - old:
                    file = project.open(path)
                    lines = outermost(entry for entry in file.document.root.walk() if entry.line in broken)
                    file.edit(label, *map(edits.remove, lines))
                    self._session.notify(
                        f"{label}: {len(lines)} line{'s' * (len(lines) > 1)} of {path.name} went too."
                    )

    def rename(
        self,
        kind: str,
        old: str,
        new: str,
        leads: Sequence[Sequence[str]],
        change: Callable[[Document], Document],
    ) -> None:
        """Rename a part of the mix: by `change` there, and after any of the `leads` in its stages."""
        label = f"Rename {kind} {old}"
        with (
            self._session.complaining(),
            self._session.project.history.holding_news(),
            self._session.project.step(label),
        ):
            self.edit(label, change)
            if self.path:
                rename_in_stages(self._session.project, self.path, leads, old, new)

    def _faulty_lines(self, path: Path) -> set[int] | None:
        """None for a stage that does not use this mix."""
        assets, report = self._session.project.assets, Report()
        try:
            stage = read_stage(assets.document(path), assets, report, declared_records(assets))
        except Refused:  # it is listed under Problems
            return None
        lines = {problem.line for problem in report.errors if problem.file == stage.file}
        return lines if stage.mix_path == self.path else None

    def add_bus(self, name: str) -> None:
        """Raises `BadValue`."""
        is_full = name not in BUSES and len(self.mix.buses) >= MAX_BUSES
        self._add("bus", name, [bus.name for bus in self.buses_in_use], MAX_BUSES if is_full else None)
        self.select_bus(name)

    def add_state(self, name: str) -> None:
        """Raises `BadValue`."""
        self._add(
            "state", name, self.mix.state_names, MAX_STATES if len(self.mix.states) >= MAX_STATES else None
        )

    def remove_bus(self, name: str) -> None:
        """Take out its block. A bus of the user's own goes altogether, with all that names it."""

        def change(document: Document) -> Document:
            if name not in BUSES:
                for state in self.mix.state_names:
                    document = blocks.without(document, [f"state {state}", f"bus {name}"])
                for bus in self.mix.buses:
                    if self.mix.bus_names[bus.settings["duckBus"]] == name:
                        for key in ("duck", "duckBus"):
                            document = blocks.without(document, [f"bus {bus.name}", key])
                    document = blocks.without(document, [f"bus {bus.name}", f"parent {name}"])
                for event in self.mix.events:
                    document = blocks.without(document, [f"event {event.name}", f"bus {name}"])
            return blocks.without(document, [f"bus {name}"])

        self.remove(f"{'Reset' if self.keeps(name) else 'Remove'} bus {name}", change)

    def _add(self, kind: str, name: str, taken: Collection[str], reached_limit: int | None) -> None:
        check_name(kind, name, taken)
        if reached_limit:
            raise BadValue(f"There is no room for another {kind}: the limit is {reached_limit}.")
        self.edit(
            f"Add {kind} {name}", lambda document: blocks.with_entry(document, [], block(f"{kind} {name}"))
        )

    def _file(self) -> OpenFile:
        if self.path is None:
            self.create()
        assert self.path
        return self._session.project.open(self.path)

    def _create(self, path: Path, text: str) -> Path:
        return self._session.project.create(path, text).path

    def _read(self) -> None:
        self.document, self.mix = self._load(self.path)
        self.changed.emit()

    def _load(self, path: Path | None) -> tuple[Document | None, Mix]:
        project = self._session.project
        with suppress(Refused):  # the check of the whole project lists what is wrong with the file
            if path:
                document = project.assets.document(path)
                return document, read_mix(document, project.assets, Report())
        return None, Mix.default(project.settings.generation.is_late)

    def _on_opened(self, path: Path) -> None:
        if self._session.project.kind(path) == "mix":
            self.choose(path)

    def _on_file_changed(self, path: Path) -> None:
        if path == self.path:
            self._read()

    def _follow_stage(self) -> None:
        stage, before = self._stage.stage, self._staged
        self._staged = (stage.mix_path, buses_played_on(stage)) if stage else (None, frozenset())
        if self._staged != before:
            self._read()


def played_bus(entity: StageEntity) -> int:
    """The number of its source's bus in the stage's mix."""
    bus = int(entity.components.get(AUDIO_SOURCE.name, {}).get("bus", SFX_BUS))
    return VOICE_BUS if bus == SFX_BUS and CHAT_PARTICIPANT.name in entity.components else bus


def buses_played_on(stage: Stage) -> frozenset[str]:
    """By its sources, and by the `bus` lines of its rules and footsteps."""
    named = {entry.name for entry in stage.document.root.walk() if entry.key == "bus"}
    played = {stage.mix.bus_names[bus] for bus in set(map(played_bus, stage.entities))}
    return frozenset(bus for bus in stage.mix.bus_names if bus in played or bus in named)
