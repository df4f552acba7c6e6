"""The records of a scene that play a fitted mix."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from engine.audio.components import (
    AUDIO,
    AUDIO_BUS_FX,
    AUDIO_BUS_NODE,
    AUDIO_EVENT,
    AUDIO_SNAPSHOT,
    AUDIO_SOURCE,
    FIRST_USER_BUS,
    MUSIC,
    MUSIC_BUS,
    REVERB_ZONE,
    VOLUME,
)
from engine.audio.mix.description import (
    EXPORTED_PREFIX,
    INSERTS,
    MUSIC_PRIORITY,
    Mix,
    Score,
    Section,
    Stem,
    Values,
)
from engine.audio.mix.export.fitting import ancestry
from engine.audio.releases import for_release
from engine.ogt.generation import Generation
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import quote, spell_number
from engine.world.components import TRANSFORM

CLOCK = f"{EXPORTED_PREFIX}music-clock"

_DIGITS = 7
_TEXT_CONES = {"innerAngle": "coneInnerAngle", "outerAngle": "coneOuterAngle", "outerGain": "coneOuterGain"}


class Record(NamedTuple):
    entity: str
    """Empty for a resource."""
    schema: Schema
    values: Values
    """A list is a Python list, and a sound is its path."""


@dataclass(frozen=True)
class Placed:
    """An entity of a stage that is a source, a reverb zone or both. Its values include the defaults."""

    name: str
    transform: Values
    sound: Path | None
    source: Values | None
    zone: Values | None


def bus_entity(bus: str) -> str:
    return f"{EXPORTED_PREFIX}bus-{bus}"


def snapshot_name(state: str) -> str:
    return f"{EXPORTED_PREFIX}state-{state}"


def stem_name(section: Section, stem: Stem) -> str:
    """A section may have several stems in one layer."""
    place = [id(other) for other in section.stems if other.layer == stem.layer].index(id(stem))
    return f"{EXPORTED_PREFIX}music-{section.name}-{stem.layer}" + (f"-{place + 1}" if place else "")


def stinger_name(stinger: str) -> str:
    return f"{EXPORTED_PREFIX}stinger-{stinger}"


def first_section(mix: Mix) -> str:
    sections = (mix.music or Score()).sections
    return mix.first_state.section or (sections[0].name if sections else "")


def scene_records(
    mix: Mix, used: Collection[int], placed: Iterable[Placed], generation: Generation
) -> list[Record]:
    """`mix` has been through `fit_to_game`, and `used` numbers the buses to declare."""
    records = [*_buses(mix, used, generation.is_late), *_music(mix)]
    if generation.is_late:
        records += [*_snapshots(mix), *_events(mix)]
    return records + [record for each in placed for record in _placed(mix, each, generation)]


def _buses(mix: Mix, used: Collection[int], is_late: bool) -> Iterator[Record]:
    faders = {bus.name: bus.settings["volume"] for bus in mix.buses[:FIRST_USER_BUS]}
    reverb = {"reverbRoom": mix.reverb["room"], "reverbDamping": mix.reverb["damping"]}
    yield Record("", AUDIO, {**faders, **mix.voices, **reverb})
    for number in used:
        bus, is_own = mix.buses[number], number >= FIRST_USER_BUS
        entity, inserts = bus_entity(bus.name), {f.name: bus.settings[f.name] for f in INSERTS}
        if is_own and is_late:
            node = {"index": number, "parent": bus.settings["parent"], "volume": bus.settings["volume"]}
            yield Record(entity, AUDIO_BUS_NODE, node)
        is_set_by_code = not is_late and mix.first_state.buses.get(bus.name, {}).keys() - {"volume"}
        if is_set_by_code or any(inserts[field.name] != field.default for field in INSERTS):
            yield Record(entity, AUDIO_BUS_FX, {"userBus" if is_own else "bus": number, **inserts})


def _snapshots(mix: Mix) -> Iterator[Record]:
    keys = [key for key in ("lowpass", "highpass") if any(any(each[key]) for each in mix.snapshots.values())]
    for state in (state for state in mix.states if state.name in mix.snapshots):
        is_first = state.name == mix.initial  # it must be in force from the first frame
        blend = {"active": is_first, "fade": 0.0 if is_first else state.blend}
        lists = {key: mix.snapshots[state.name][key] for key in ("volume", *keys)}
        yield Record(snapshot_name(state.name), AUDIO_SNAPSHOT, blend | lists)


def _events(mix: Mix) -> Iterator[Record]:
    is_weighted = any(take.weight != 1 for event in mix.events for take in event.takes)
    for event in mix.events:
        takes, entity = [take for take in event.takes if take.path], EXPORTED_PREFIX + event.name
        lists = {"sounds": [take.path for take in takes]}
        weights = {"weights": [take.weight for take in takes] or [1.0]} if is_weighted else {}
        yield Record(entity, AUDIO_EVENT, {**lists, **weights, **_routed(mix, event.settings, True)})
        if event.settings["spatial"]:
            yield Record(entity, TRANSFORM, {})


def _music(mix: Mix) -> Iterator[Record]:
    if (score := mix.music) is None:
        return
    yield Record(CLOCK, MUSIC, score.settings)
    layers, shared = mix.first_state.layers, {"bus": MUSIC_BUS, "priority": MUSIC_PRIORITY}
    for section in score.sections:
        plays = score.settings["autoplay"] and section.name == first_section(mix)
        for stem in section.stems:
            volume = stem.settings["volume"] * (layers is None or stem.layer in layers)
            timing = {"loop": True, "playing": plays, "startAt": max(score.settings["start"], 0.0)}
            source = {"sound": stem.path, **shared, **stem.settings, "volume": volume, **timing}
            yield Record(stem_name(section, stem), AUDIO_SOURCE, source)
    for stinger in score.stingers:
        source = {"sound": stinger.path, **shared, "volume": stinger.settings["volume"], "playing": False}
        yield Record(stinger_name(stinger.name), AUDIO_SOURCE, source)


def _placed(mix: Mix, placed: Placed, generation: Generation) -> Iterator[Record]:
    yield Record(placed.name, TRANSFORM, placed.transform)
    if placed.source is not None:
        source = _routed(mix, placed.source, generation.is_late)
        yield Record(placed.name, AUDIO_SOURCE, {**source, "sound": placed.sound})
    if placed.zone is not None:
        zone = {**placed.zone, "bus": ancestry(mix, placed.zone["bus"])[-1]}
        if generation is Generation.TYPESCRIPT:
            yield Record(placed.name, VOLUME, {name: zone.pop(name) for name in VOLUME.by_name})
        yield Record(placed.name, REVERB_ZONE, zone)


def _routed(mix: Mix, values: Values, is_late: bool) -> Values:
    """An extra bus is a `userBus`. Without those, its sound plays on the bus that it feeds."""
    *extras, home = ancestry(mix, values["bus"])
    if extras and is_late:
        return {**values, "bus": home, "userBus": extras[0]}
    volume = values["volume"] * math.prod(mix.buses[number].settings["volume"] for number in extras)
    return {**values, "bus": home, "volume": AUDIO_SOURCE.by_name["volume"].clamp(volume)}


def written_fields(
    records: Sequence[Record], generation: Generation, id_of: Callable[[Path], str]
) -> list[dict[str, str]]:
    """For each record, its lines in a scene: a key and its values as they are spelt.

    Defaults are left out. But a cook without schemas wants the same fields in every block of a text scene.
    """
    spelt = [dict(_spelt(record, generation, id_of)) for record in records]
    wanted: dict[object, set[str]] = {}
    groups = [
        at if generation is Generation.TYPESCRIPT else each.schema.name for at, each in enumerate(records)
    ]
    for group, lines in zip(groups, spelt, strict=True):
        wanted.setdefault(group, set()).update(key for key, (_, is_set) in lines.items() if is_set)
    return [
        {key: text for key, (text, _) in lines.items() if key in wanted[group]}
        for group, lines in zip(groups, spelt, strict=True)
    ]


def _spelt(
    record: Record, generation: Generation, id_of: Callable[[Path], str]
) -> Iterator[tuple[str, tuple[str, bool]]]:
    is_declared = generation is Generation.TYPESCRIPT
    for field in for_release(record.schema, generation.is_late).fields:
        value = record.values.get(field.name, field.default)
        if field.output or field.extension:
            continue
        if field.name in ("sound", "sounds"):  # a text scene cannot name them
            paths = [value] if isinstance(value, Path) else value or []
            if paths and is_declared:
                yield field.name, (" ".join(quote(id_of(path)) for path in paths), True)
        elif field.kind is not Kind.TEXT or value:
            is_key = (record.schema, field.name) == (AUDIO_BUS_FX, "bus") and "bus" in record.values
            key, shown = _in_release(field, value, generation)
            yield key, (_spell(shown), is_key or field.name == "index" or value != field.default)


def _in_release(field: Field, value: Any, generation: Generation) -> tuple[str, Any]:
    """Text releases have the older names, and give a cone's whole angles in degrees."""
    if generation is Generation.TYPESCRIPT or field.name == "doppler":
        return field.new_name or field.name, value
    if field.name in _TEXT_CONES:
        return _TEXT_CONES[field.name], min(2 * math.degrees(value), 360) if field.unit == "rad" else value
    return field.name, value


def _spell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_spell, value))
    return str(value).lower() if isinstance(value, bool) else spell_number(float(f"{value:.{_DIGITS}g}"))
