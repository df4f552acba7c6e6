"""Reads a `type mix` file. A faulty line is reported and left out, and the rest counts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.audio.clips.files import locate_sound
from engine.audio.components import (
    BUSES,
    FIRST_USER_BUS,
    MASTER_BUS,
    MAX_BUSES,
    MAX_STATES,
    MAX_TAKES,
    UI_EVENTS,
    with_buses,
)
from engine.audio.laws import NOTICED_BOOST, distortion_boost
from engine.audio.mix import description as blocks
from engine.audio.mix.description import Bus, Event, Mix, Score, Section, State, Stem, Stinger, Take, Values
from engine.audio.releases import LaterField, for_release, warn_of_later
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Schema, nearest_name, report_unknown
from engine.ogt.spelling import is_word, spell_name
from engine.ogt.tokens import excerpt

VERSION = 1
MAX_STEMS = 64
MAX_STINGERS = 64
MAX_EVENTS = 256

_TOP_LEVEL = ("bus", "voices", "listener", "reverb", "sound", "event", "ui", "music", "state", "initial")


def read_mix(document: Document, assets: Assets, report: Report) -> Mix:
    if document.type not in ("mix", ""):  # with no type, the header's own problem says so
        message = f"This is a file of type {excerpt(document.type)}, not a mix."
        report.error(Place(document.file), "wrong-type", message, "Begin it with `type mix`.")
        return Mix.default(project_settings(assets).generation.is_late)
    if document.version not in (None, VERSION):
        message = f"This mix is version {document.version}; this release reads version {VERSION}."
        report.warning(Place(document.file, 2), "version", message, "Update Playbench.")
    return _MixReader(document.root, assets, report).read()


class _MixReader:
    def __init__(self, root: Entry, assets: Assets, report: Report) -> None:
        self.root, self.assets, self.report = root, assets, report
        self.project = project_settings(assets)

    def read(self) -> Mix:
        self._allow(self.root, "an entry of a mix", _TOP_LEVEL)
        buses, music = self._buses(), self._score()
        states = self._states([bus.name for bus in buses], music or Score())
        initial = self._choice(self._single(self.root, "initial"), "state", [state.name for state in states])
        return Mix(
            buses=buses,
            voices=self._values(self._single(self.root, "voices"), blocks.VOICES),
            reverb=self._values(self._single(self.root, "reverb"), blocks.REVERB),
            music=music,
            states=states,
            initial=initial or blocks.STATES[0],
            limits=self._limits(),
            ui=self._ui_sounds(),
            events=tuple(self._events([bus.name for bus in buses])),
            listener=self._values(self._single(self.root, "listener"), blocks.LISTENER),
            is_late=self.project.generation.is_late,
        )

    def _buses(self) -> tuple[Bus, ...]:
        entries = self._named(self.root, "bus", MAX_BUSES, BUSES)
        names = list(dict.fromkeys([*BUSES, *entries]))
        schema = with_buses(blocks.BUS, names)
        buses = [Bus(name, self._values(entries.get(name), schema), name in entries) for name in names]
        for index, bus in enumerate(buses):
            if bus.declared:
                self._lint_bus(entries[bus.name], index, bus.in_effect)
            if bus.settings["parent"] >= (index if index >= FIRST_USER_BUS else 1):
                self._refuse_parent(entries[bus.name], index, names)
                buses[index] = replace(bus, settings={**bus.settings, "parent": MASTER_BUS})
        return tuple(buses)

    def _refuse_parent(self, block: Entry, index: int, names: Sequence[str]) -> None:
        if index < FIRST_USER_BUS:
            message, fix = f"Origin's `{names[index]}` bus cannot feed another.", "Remove this line."
        else:
            message = "A bus can only feed one that comes before it."
            fix = f"Move the parent's block above this one, or use one of: {', '.join(names[:index])}."
        self.report.error(block.first("parent") or block, "bad-parent", message, fix)

    def _events(self, bus_names: Sequence[str]) -> Iterator[Event]:
        for name, block in self._named(self.root, "event", MAX_EVENTS).items():
            warn_of_later(self.project, block, "events", self.report)
            settings = self._values(block, with_buses(blocks.EVENT, bus_names), "take")
            lines = block.all("take")
            for surplus in lines[MAX_TAKES : MAX_TAKES + 1]:
                message = f"An event has at most {MAX_TAKES} takes."
                self.report.error(surplus, "too-many", message, "Remove this one and those after it.")
            if not lines:
                message, fix = "This event has no takes, so it is silent.", 'Add `take "audio/step.wav"`.'
                self.report.warning(block, "no-takes", message, fix)
            takes = (Take(self._sound(line), **self._values(line, blocks.TAKE)) for line in lines[:MAX_TAKES])
            yield Event(name, tuple(takes), settings)

    def _lint_bus(self, block: Entry, index: int, bus: Values) -> None:
        def warn(key: str, code: str, message: str, fix: str) -> None:
            self.report.warning(block.first(key) or block, code, message, fix)

        if bus["makeup"] and bus["threshold"] >= 0 and not bus["bypassCompressor"]:
            message = "`makeup` does nothing while the compressor is off."
            warn("makeup", "idle-makeup", message, "Set `threshold` below 0, or raise `volume` instead.")
        boost = distortion_boost(bus["distortion"], bus["distortionMix"])
        if boost and (boost := boost + bus["makeup"] * (bus["threshold"] < 0)) >= NOTICED_BOOST:
            message = f"This distortion raises quiet sound by {boost:.0f} dB."
            fix = "Lower `distortionMix`, or trim it with `makeup`, `threshold -1` and `ratio 1`."
            warn("distortion", "distortion-boost", message, fix)
        if bus["duck"] and bus["duckBus"] == index:
            warn("duck", "self-duck", "This bus ducks under itself.", "Set `duckBus` to another bus.")
        if 0 < bus["lowpass"] < bus["highpass"]:
            message = "`lowpass` is below `highpass`, so almost nothing passes."
            warn("lowpass", "crossed-filters", message, "Swap the two.")

    def _limits(self) -> dict[Path, int]:
        found = [(self._sound(e), self._values(e, blocks.SOUND)["limit"]) for e in self.root.all("sound")]
        return {path: limit for path, limit in found if path and limit}

    def _ui_sounds(self) -> dict[str, Path]:
        block = self._single(self.root, "ui")
        if block is None:
            return {}
        self._allow(block, "a UI event", UI_EVENTS)
        entries = filter(None, (self._single(block, event) for event in UI_EVENTS))
        return {entry.key: path for entry in entries if (path := self._sound(entry))}

    def _score(self) -> Score | None:
        block = self._single(self.root, "music")
        if block is None:
            return None
        settings = self._values(block, blocks.SCORE, "stem", "section", "stinger")
        main = Section(blocks.MAIN_SECTION, 0.0, tuple(self._stems(block)))
        sections = [main] if main.stems else []
        for name, entry in self._named(block, "section", MAX_STEMS).items():
            if main.stems and name == main.name:
                message = "The stems outside any section already form the section `main`."
                self.report.error(entry.value_place(), "repeated-name", message, "Rename this section.")
            else:
                crossfade = self._values(entry, blocks.SECTION, "stem")["crossfade"]
                sections.append(Section(name, crossfade, tuple(self._stems(entry))))
        stingers = tuple(
            Stinger(name, self._sound(entry, after_name=True), self._values(entry, blocks.STINGER))
            for name, entry in self._named(block, "stinger", MAX_STINGERS).items()
        )
        score = Score(settings, tuple(sections), stingers)
        if len(score.stems) > MAX_STEMS:
            self.report.error(block, "too-many", f"Music has at most {MAX_STEMS} stems.", "Remove some.")
            return None
        return score

    def _stems(self, block: Entry) -> Iterator[Stem]:
        for entry in block.all("stem")[: MAX_STEMS + 1]:
            if layer := self._name(entry):
                yield Stem(layer, self._sound(entry, after_name=True), self._values(entry, blocks.STEM))

    def _states(self, bus_names: Sequence[str], score: Score) -> tuple[State, ...]:
        entries = self._named(self.root, "state", MAX_STATES, blocks.STATES)
        return tuple(
            self._state(name, entries[name], bus_names, score) if name in entries else State(name)
            for name in dict.fromkeys([*blocks.STATES, *entries])
        )

    def _state(self, name: str, block: Entry, bus_names: Sequence[str], score: Score) -> State:
        blend = self._values(block, blocks.STATE, "layers", "section", "stinger", "bus")["blend"]
        layers = None
        if entry := self._single(block, "layers"):
            chosen = (self._choice(entry, "layer", score.layers, i) for i in range(len(entry.values)))
            layers = tuple(filter(None, chosen))
        section = self._choice(self._single(block, "section"), "section", [s.name for s in score.sections])
        stinger = self._choice(self._single(block, "stinger"), "stinger", [s.name for s in score.stingers])
        buses = {
            bus: blocks.STATE_BUS.read(entry, self.report)
            for bus, entry in self._named(block, "bus", MAX_BUSES).items()
            if self._choice(entry, "bus", bus_names)
        }
        return State(name, blend, layers, section, stinger, buses, declared=True)

    def _values(self, block: Entry | None, schema: Schema, *other_keys: str) -> Values:
        """Every field of a block, which may also hold entries with `other_keys`."""
        schema = for_release(schema, self.project.generation.is_late)
        if block is None:
            return schema.defaults()
        new_names = [field.new_name for field in schema.fields if field.new_name]
        self._allow(block, f"an entry of `{schema.name}`", [*schema.by_name, *new_names, *other_keys])
        lines = [entry for entry in block.children if schema.find(entry.key)]
        if line := next((line for line in lines if isinstance(schema.find(line.key), LaterField)), None):
            warn_of_later(self.project, line, f"`{line.key}`", self.report)
        return schema.defaults() | schema.read(replace(block, children=lines), self.report)

    def _allow(self, block: Entry, what: str, keys: Sequence[str]) -> None:
        for entry in block.children:
            if entry.key not in keys:
                report_unknown(self.report, entry, what, keys)

    def _single(self, block: Entry, key: str) -> Entry | None:
        for entry in block.all(key)[1:]:
            self._repeated(entry, f"`{key}`")
        return block.first(key)

    def _repeated(self, entry: Entry, what: str) -> None:
        message = f"{what} is given twice, and the first counts."
        self.report.warning(entry, "repeated-entry", message, "Merge the two.")

    def _named(self, block: Entry, key: str, limit: int, standing: Collection[str] = ()) -> dict[str, Entry]:
        """The entries with a key by their names: `limit` at most, counting the `standing` names."""
        entries: dict[str, Entry] = {}
        for entry in block.all(key):
            name = self._name(entry)
            if name in entries:
                self._repeated(entry, f"`{key} {name}`")
            elif len({*standing, *entries, name}) > limit:
                message = f"This `{key}` is past the limit of {limit}."
                self.report.error(entry, "too-many", message, "Remove one.")
            elif name:
                entries[name] = entry
        return entries

    def _name(self, entry: Entry) -> str | None:
        if entry.name and is_word(entry.name):
            return entry.name
        message = f"`{entry.key}` needs a name of one word: ASCII letters, digits and _."
        self.report.error(entry.value_place(), "no-name", message, f"For example: `{entry.key} calm`.")
        return None

    def _choice(self, entry: Entry | None, what: str, known: Sequence[str], index: int = 0) -> str | None:
        """A value that must be one of the `known` names."""
        if entry is None:
            return None
        name = (entry.values[index].name or "") if entry.values else ""
        if name in known:
            return name
        place, message = entry.value_place(index), f"There is no {what} {excerpt(name)}."
        if meant := nearest_name(name, known):
            repair = edits.set_value(entry, index, spell_name(meant))
            self.report.error(place, "unknown-name", message, f"Change it to `{meant}`.", *repair)
        else:
            fix = f"Use one of: {', '.join(known)}." if known else f"Add the {what} under `music`."
            self.report.error(place, "unknown-name", message, fix)
        return None

    def _sound(self, entry: Entry, after_name: bool = False) -> Path | None:
        named = replace(entry, values=entry.values[1:]) if after_name else entry
        return locate_sound(named, self.assets, self.report)
