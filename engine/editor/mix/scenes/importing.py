"""The mix that a scene holds in its records, as the text of a mix file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.audio import components as audio
from engine.audio.components import BUSES, FIRST_USER_BUS, MASTER_BUS, MAX_STATES, ORIGIN_BUSES
from engine.audio.mix import description as blocks
from engine.audio.mix.description import STATES, Mix, Values
from engine.audio.mix.export.fitting import UNUSED
from engine.audio.releases import for_release
from engine.editor.mix.scenes.merging import entities_of, plain_name
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.list_field import numbers_of
from engine.ogt.problems import Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Kind, Schema
from engine.ogt.spelling import block, is_word, new_file, quote
from engine.ogt.tokens import excerpt, tokenize
from engine.sim.stage.records import record_name

_MIX_RECORD = re.compile(
    r"""\b(AudioBusFx|AudioBusNode|AudioSnapshot|AudioEvent)\b|resource Audio\b|og\.Audio["']"""
)
_DIGITS = 5


def holds_a_mix(text: str) -> bool:
    """Of a scene in either syntax, without parsing it."""
    return bool(_MIX_RECORD.search(text))


def mix_text(scene: Document, assets: Assets, report: Report) -> str:
    """Sources and zones stay the scene's. `report` gets whatever else a mix cannot hold."""
    return _Importer(scene, assets, report).text()


class _Importer:
    def __init__(self, scene: Document, assets: Assets, report: Report) -> None:
        self.scene, self.assets, self.report = scene, assets, report
        self.is_late = project_settings(assets).generation.is_late
        resource = next((e for e in scene.root.all("resource") if record_name(e.name or "") == "Audio"), None)
        self.shared = self._values(resource, audio.AUDIO)
        self.buses: dict[int, dict[str, Any]] = {
            n: {"volume": self.shared[b]} for n, b in enumerate(ORIGIN_BUSES)
        }
        self.titles: dict[int, str] = {}
        for entity, node in self._records(audio.AUDIO_BUS_NODE):
            parent = node["parent"] if node["parent"] < node["index"] else MASTER_BUS
            self.buses.setdefault(node["index"], {"volume": node["volume"], "parent": parent})
            self.titles.setdefault(node["index"], entity.name or "")
        self.names = self._bus_names()
        self.mix = replace(Mix.default(self.is_late), buses=tuple(map(blocks.Bus, self.names)))

    def text(self) -> str:
        reverb = {"room": self.shared["reverbRoom"], "damping": self.shared["reverbDamping"]}
        clock = next((values for _, values in self._records(audio.MUSIC)), None)
        shared = (("voices", blocks.VOICES, self.shared), ("reverb", blocks.REVERB, reverb))
        return new_file(
            "mix",
            *self._buses(),
            *(
                block(head, *lines)
                for head, schema, values in shared
                if (lines := self._lines(schema, values))
            ),
            *self._events(),
            *([block("music", *self._lines(blocks.SCORE, clock))] if clock else []),
            *self._states(),
        )

    def _bus_names(self) -> list[str]:
        """The game's code knows a bus by its number, so each keeps that, and with it a built-in name."""
        names = list(BUSES)
        for number in range(len(BUSES), max(self.buses) + 1):
            name = plain_name(self.titles.get(number, ""), audio.AUDIO_BUS_NODE.name)
            spare = f"bus_{number}" if number in self.titles else f"{UNUSED}{number}"
            names.append(name if is_word(name) and name not in names else spare)
        return names

    def _buses(self) -> Iterator[str]:
        for _, effects in reversed(list(self._records(audio.AUDIO_BUS_FX))):  # the first for a bus counts
            number = effects["userBus"] if effects["userBus"] >= FIRST_USER_BUS else effects["bus"]
            if number in self.buses:
                self.buses[number] |= effects | {"duck": effects["duck"] and number < FIRST_USER_BUS}
        for number, name in enumerate(self.names):
            lines = self._lines(blocks.BUS, self.buses.get(number, {}))
            title = self.titles.get(number, "")
            if title and plain_name(title, audio.AUDIO_BUS_NODE.name) != name:
                lines.insert(0, f"# The scene's {excerpt(title)}.")
            if lines or number in self.titles or number >= len(BUSES):
                yield block(f"bus {name}", *lines)

    def _events(self) -> Iterator[str]:
        for name, entity, values in self._named(audio.AUDIO_EVENT):
            is_own = values["userBus"] >= FIRST_USER_BUS and values["userBus"] in self.buses
            lines = self._lines(blocks.EVENT, values | {"bus": values["userBus" if is_own else "bus"]})
            weights = dict(enumerate(numbers_of(values["weights"])))
            takes = []
            for at, path in self._sounds(entity):
                take, weight = f"take {quote(self.assets.name_of(path))}", weights.get(at, 1)
                takes.append(
                    block(take, *self._lines(blocks.TAKE, {"weight": weight})) if weight != 1 else take
                )
            yield block(f"event {name}", *takes, *lines)

    def _sounds(self, entity: Entry) -> Iterator[tuple[int, Path]]:
        record = _record_of(entity, audio.AUDIO_EVENT)
        line = record.first("sounds") if record else None
        for at, token in enumerate(line.values if line else ()):
            if line and token.name and (path := self.assets.find(line, self.report, index=at)):
                yield at, path

    def _states(self) -> Iterator[str]:
        names, first = set(STATES), ""
        for name, entity, values in self._named(audio.AUDIO_SNAPSHOT):
            if len(names | {name}) > MAX_STATES:
                self._lose(entity, f"A mix has at most {MAX_STATES} states, so {name} is left out.")
                continue
            names.add(name)
            if values["active"] and first:
                self._lose(
                    entity, f"A mix is in one state at a time, so it starts in {first} and not {name} too."
                )
            first = first or name * values["active"]
            blend = self._lines(blocks.STATE, {"blend": values["fade"]})
            yield block(f"state {name}", *blend, *self._state_buses(entity, values))
        if first:
            yield f"initial {first}"

    def _state_buses(self, entity: Entry, snapshot: Values) -> Iterator[str]:
        lists = {key: dict(enumerate(numbers_of(snapshot[key]))) for key in ("volume", "lowpass", "highpass")}
        for number, bus in sorted(self.buses.items()):
            changes = {}
            if (factor := lists["volume"].get(number, 1)) != 1:
                wanted = float(f"{bus['volume'] * factor:.{_DIGITS}g}")
                changes["volume"] = blocks.STATE_BUS.by_name["volume"].clamp(wanted)
                if changes["volume"] != wanted:
                    self._lose(entity, f"A fader stops at +6 dB, and this takes {self.names[number]} higher.")
            for key, narrowest in (("lowpass", min), ("highpass", max)):
                if cutoff := lists[key].get(number, 0):
                    changes[key] = narrowest(cutoff, bus.get(key) or cutoff)
            if changes:
                lines = (f"{key} {blocks.STATE_BUS.by_name[key].spell(v)[0]}" for key, v in changes.items())
                yield block(f"bus {self.names[number]}", *lines)

    def _lose(self, at: Entry, message: str) -> None:
        self.report.warning(at, "approximate", message, "The scene keeps it as it is.")

    def _named(self, schema: Schema) -> Iterator[tuple[str, Entry, dict[str, Any]]]:
        taken: set[str] = set()
        for entity, values in self._records(schema):
            name = plain_name(entity.name or "", schema.name)
            if is_word(name) and name not in taken:
                taken.add(name)
                yield name, entity, values
            else:
                self._lose(
                    entity, f"This {schema.name} is left out: it needs a name that starts with a letter."
                )

    def _records(self, schema: Schema) -> Iterator[tuple[Entry, dict[str, Any]]]:
        found = ((entity, _record_of(entity, schema)) for entity in entities_of(self.scene))
        return ((entity, self._values(record, schema)) for entity, record in found if record)

    def _values(self, record: Entry | None, schema: Schema) -> dict[str, Any]:
        def plain(line: Entry) -> Entry:
            """A text scene may write a switch as 0 or 1."""
            field = schema.find(line.key)
            if field and field.kind is Kind.BOOL and line.numbers in ((0,), (1,)):
                return replace(line, values=tokenize("true" if line.numbers[0] else "false"))
            return line

        schema = for_release(schema, self.is_late)
        lines = [plain(line) for line in record.children if schema.find(line.key)] if record else []
        return schema.defaults() | (
            schema.read(replace(record, children=lines), self.report) if record else {}
        )

    def _lines(self, schema: Schema, values: Mapping[str, Any]) -> list[str]:
        fields = (f for f in self.mix.schema(schema).fields if values.get(f.name, f.default) != f.default)
        return [" ".join([field.name, *field.spell(values[field.name])]) for field in fields]


def _record_of(entity: Entry, schema: Schema) -> Entry | None:
    return next((line for line in entity.children if record_name(line.key) == schema.name), None)
