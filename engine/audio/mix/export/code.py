"""The TypeScript that drives an exported scene: its sounds, game states, music and events."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from engine.audio.components import PANNING_MODELS
from engine.audio.mix.description import EXPORTED_PREFIX, Mix, Score, State
from engine.audio.mix.export import records
from engine.audio.mix.export.records import Record
from engine.ogt.generation import Generation

_HEAD = """\
// Controls for the sound of a scene, written by Playbench. An export replaces this file until you edit it.
import * as og from "@origingame/engine";
"""

_STATES = """\
/** Blends to a game state, with its music. */
export function setState(world: og.World, name: keyof typeof STATES): void {
  if (name === state) return;
  const to = STATES[name];
%s  state = name;
}
"""
_SNAPSHOTS = """\
  const [from, fade] = [STATES[state], to.blend];
  if (from.snapshot) world.set(world.find(from.snapshot), og.AudioSnapshot, { active: false, fade });
  if (to.snapshot) world.set(world.find(to.snapshot), og.AudioSnapshot, { active: true, fade });
"""
_SETTINGS = """\
  world.setResource(og.Audio, to.faders);
  for (const [bus, fields] of Object.entries(to.effects)) world.set(world.find(bus), og.AudioBusFx, fields);
"""
_STATE_MUSIC = """\
  if (to.layers) setLayers(world, to.layers, to.blend);
  if (to.section) queueSection(world, to.section);
  if (to.stinger) playStinger(world, to.stinger);
"""

_MUSIC = """\
const clock = (world: og.World) => world.get(world.find(CLOCK), og.Music);
const stemsOf = (name: string) => STEMS.filter((stem) => stem.section === name);
let leaving: { section: string; at: number; fade: number } | null = null;

function startSection(world: og.World, startAt: number, fade: number): void {
  for (const stem of stemsOf(section)) {
    world.set(world.find(stem.entity), og.AudioSource, { startAt, fade, %(start)s });
  }
}

function stopSection(world: og.World, name: string, fade: number): void {
  for (const stem of stemsOf(name)) {
    world.set(world.find(stem.entity), og.AudioSource, { playing: false, fade });
  }
}

/** Starts the music from bar 1 at a world time. Call it if the scene is loaded after tick 0. */
export function startMusic(world: og.World, now: number): void {
  playing = true;
  world.set(world.find(CLOCK), og.Music, { start: now });
  startSection(world, now, 0);
}

export function stopMusic(world: og.World): void {
  for (const name of Object.keys(CROSSFADES)) stopSection(world, name, LAYER_FADE);
  playing = false;
  leaving = null;
}

/** Fades these layers in and the rest out. A layer that is off plays on in silence, and so stays in step. */
export function setLayers(world: og.World, layers: readonly string[], fade = LAYER_FADE): void {
  for (const stem of STEMS) {
    const volume = layers.includes(stem.layer) ? stem.volume : 0;
    world.set(world.find(stem.entity), og.AudioSource, { volume, fade });
  }
}

/** Goes on to a section at the next bar. `updateMusic` stops the one before. */
export function queueSection(world: og.World, name: keyof typeof CROSSFADES): void {
  if (name === section) return;
  const [at, fade, before] = [clock(world).nextBar, CROSSFADES[name], leaving?.section ?? section];
  if (leaving) stopSection(world, section, 0);
  section = name;
  leaving = playing && name !== before ? { section: before, at, fade } : null;
  if (leaving) startSection(world, at, fade);
}

/** Call it every tick with the world time. */
export function updateMusic(world: og.World, now: number): void {
  if (!leaving || now < leaving.at) return;
  stopSection(world, leaving.section, leaving.fade);
  leaving = null;
}

export function playStinger(world: og.World, name: keyof typeof STINGERS): void {
  const startAt = playing ? clock(world)[STINGERS[name].on] : 0;
  world.set(world.find(STINGERS[name].entity), og.AudioSource, { startAt, %(start)s });
}
"""

_EVENTS = """\
/** Plays one take. A spatial event sounds where its entity is, so give it a position. */
export function playEvent(world: og.World, name: keyof typeof EVENTS, position?: readonly number[]): void {
  if (position) world.set(world.find(EVENTS[name]), og.Transform, { position });
  world.set(world.find(EVENTS[name]), og.AudioEvent, { trigger: true });
}
"""


def controls(
    mix: Mix,
    scene: str,
    scene_records: Sequence[Record],
    renamed: Mapping[str, str],
    generation: Generation,
    id_of: Callable[[Path], str],
) -> str:
    """`scene` is the name that the game loads it by, and `renamed` what it calls an entity of ours."""

    def entity(name: str) -> str:
        return renamed.get(name, name)

    parts = [_HEAD, _loading(mix, scene, scene_records, generation, id_of)]
    if generation.is_late and mix.listener != Mix.default(True).listener:
        parts.append(_listener(mix))
    if mix.music or mix.snapshots or any(state.buses for state in mix.states):
        parts += _states(mix, entity)
    if mix.music:
        start = "retrigger: true" if generation.is_late else "playing: true"
        parts += [_score(mix, mix.music, entity), _MUSIC % {"start": start}]
    if mix.events and generation.is_late:
        names = {event.name: entity(EXPORTED_PREFIX + event.name) for event in mix.events}
        parts += [_table("EVENTS", names), _EVENTS]
    return "\n".join(parts)


def _literal(value: object) -> str:
    """JSON is TypeScript, and keeps users' names from ending a string or a line."""
    return json.dumps(value)


def _table(name: str, rows: Mapping[str, object] | Sequence[object]) -> str:
    if isinstance(rows, Mapping):
        lines = [f"  {_literal(key)}: {_literal(value)},\n" for key, value in rows.items()]
        return f"const {name} = {{\n{''.join(lines)}}} as const;\n"
    lines = [f"  {_literal(row)},\n" for row in rows]
    return f"const {name} = [\n{''.join(lines)}] as const;\n"


def _loading(
    mix: Mix,
    scene: str,
    scene_records: Sequence[Record],
    generation: Generation,
    id_of: Callable[[Path], str],
) -> str:
    def load(path: Path) -> str:
        return f"og.load.sound(world, {_literal(id_of(path))})"

    def give_sounds(record: Record) -> Iterator[str]:
        given = f"world.set(world.find({_literal(record.entity)}), og.{record.schema.name}, "
        if path := record.values.get("sound"):
            yield f"{given}{{ sound: {load(path)} }});"
        if paths := record.values.get("sounds"):
            yield f"{given}{{ sounds: [{', '.join(map(load, paths))}] }});"

    lines = [f"world.instantiate(og.load.scene(world, {_literal(scene)}).value);"]
    if generation is not Generation.TYPESCRIPT:
        lines += sorted(line for record in scene_records for line in give_sounds(record))
    if mix.ui:
        sounds = [f"  {event}: {load(path)}," for event, path in mix.ui.items()]
        lines += ["og.ui.configure(world, { sounds: {", *sounds, "} });"]
    body = "".join(f"  {line}\n" for line in lines)
    return f"/** Call it once, in `start`. */\nexport function loadMix(world: og.World): void {{\n{body}}}\n"


def _listener(mix: Mix) -> str:
    panner, doppler = _literal(PANNING_MODELS[mix.listener["panningModel"]]), mix.listener["doppler"]
    return (
        "/** Makes an entity the listener. */\n"
        "export function listenFrom(world: og.World, entity: og.Entity): void {\n"
        f"  const settings = {{ panningModel: {panner}, dopplerFactor: {doppler:g} }} as const;\n"
        "  world.insert(entity, og.AudioListener, settings);\n"
        "}\n"
    )


def _states(mix: Mix, entity: Callable[[str], str]) -> list[str]:
    def row(state: State) -> Iterator[tuple[str, object]]:
        yield "blend", state.blend
        if mix.snapshots:
            yield (
                "snapshot",
                entity(records.snapshot_name(state.name)) if state.name in mix.snapshots else None,
            )
        elif has_buses:
            effects = {
                bus: {k: v for k, v in own.items() if k != "volume"} for bus, own in state.buses.items()
            }
            yield "faders", {bus: own["volume"] for bus, own in state.buses.items() if "volume" in own}
            yield "effects", {entity(records.bus_entity(bus)): own for bus, own in effects.items() if own}
        if mix.music:
            yield from {"layers": state.layers, "section": state.section, "stinger": state.stinger}.items()

    has_buses = any(state.buses for state in mix.states)
    table = _table("STATES", {state.name: dict(row(state)) for state in mix.states})
    body = _SNAPSHOTS * bool(mix.snapshots) + _SETTINGS * has_buses + _STATE_MUSIC * bool(mix.music)
    return [f"{table}let state: keyof typeof STATES = {_literal(mix.initial)};\n", _STATES % body]


def _score(mix: Mix, score: Score, entity: Callable[[str], str]) -> str:
    stems = [
        {
            "entity": entity(records.stem_name(section, stem)),
            "section": section.name,
            "layer": stem.layer,
            "volume": stem.settings["volume"],
        }
        for section in score.sections
        for stem in section.stems
    ]
    stingers = {
        stinger.name: {
            "entity": entity(records.stinger_name(stinger.name)),
            "on": "nextBeat" if stinger.settings["on"] else "nextBar",
        }
        for stinger in score.stingers
    }
    return "".join(
        [
            f"const CLOCK = {_literal(entity(records.CLOCK))};\n",
            f"const LAYER_FADE = {score.settings['fade']:g};\n",
            _table("CROSSFADES", {section.name: section.crossfade for section in score.sections}),
            _table("STEMS", stems),
            _table("STINGERS", stingers),
            f"let section: string = {_literal(records.first_section(mix))};\n",
            f"let playing = {_literal(score.settings['autoplay'])};\n",
        ]
    )
