"""A mix in the two forms that an Origin game takes. What Origin 0.1.0 lacks is named in a comment."""

from collections.abc import Iterator

from engine.audio.components import AUDIO, AUDIO_BUS_FX, MUSIC, ORIGIN_BUSES
from engine.audio.mix.description import BUS, Mix, Values
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import block, quote


def scene_blocks(mix: Mix) -> str:
    """Entities to paste into a scene. Each lists every field, as a cook without schemas demands."""
    lines = [f"# {note}" for note in _notes(mix)]
    if audio := _audio(mix):
        lines.append("# If the cook refuses this block, set og.Audio from code.")
        lines.append(_scene_block("resource Audio", AUDIO, audio))
    for name, schema, values in _entities(mix):
        lines.append(block(f"entity {quote(name)}", _scene_block(schema.name, schema, values)))
    return "\n".join([*lines, ""]) if lines else "# This mix is Origin's default.\n"


def typescript(mix: Mix) -> str:
    """Statements for the game's `start`."""
    lines = [f"// {note}" for note in _notes(mix)]
    if audio := _audio(mix):
        lines.append(f"world.setResource(og.Audio, {_object(AUDIO, audio)});")
    for name, schema, values in _entities(mix):
        changed = {key: value for key, value in values.items() if key == "bus" or _is_set(schema, key, value)}
        spawned = f"world.spawn({{ name: {quote(name)} }})"
        lines.append(f"world.insert({spawned}, og.{schema.name}, {_object(schema, changed)});")
    return "\n".join([*lines, ""]) if lines else "// This mix is Origin's default.\n"


def _is_set(schema: Schema, key: str, value: object) -> bool:
    return bool(value != schema.by_name[key].default)


def _origin_fields(schema: Schema, values: Values) -> Values:
    fields = (field for field in schema.fields if not field.extension and not field.output)
    return {field.name: values[field.name] for field in fields if field.name in values}


def _audio(mix: Mix) -> Values:
    """The fields of og.Audio that the mix moves from their defaults."""
    volumes = {bus.name: bus.settings["volume"] for bus in mix.buses[: len(ORIGIN_BUSES)]}
    reverb = {"reverbRoom": mix.reverb["room"], "reverbDamping": mix.reverb["damping"]}
    values = _origin_fields(AUDIO, {**volumes, **mix.voices, **reverb})
    return {key: value for key, value in values.items() if _is_set(AUDIO, key, value)}


def _entities(mix: Mix) -> Iterator[tuple[str, Schema, Values]]:
    for index, bus in enumerate(mix.buses[: len(ORIGIN_BUSES)]):
        effects = _origin_fields(AUDIO_BUS_FX, bus.in_effect)
        if effects["duckBus"] >= len(ORIGIN_BUSES):
            effects = {**effects, "duck": False, "duckBus": BUS.by_name["duckBus"].default}
        if any(_is_set(AUDIO_BUS_FX, key, value) for key, value in effects.items()):
            yield f"{bus.name} bus", AUDIO_BUS_FX, {"bus": index, **effects}
    if mix.music:
        yield "music clock", MUSIC, _origin_fields(MUSIC, mix.music.settings)


def _notes(mix: Mix) -> Iterator[str]:
    yield from (f"Left out, as Origin 0.1.0 lacks it: {what}." for what in _left_out(mix))
    if mix.music and (mix.music.stems or mix.music.stingers):
        yield "Left to the game's code: starting the stems and stingers, as AudioSources on the music bus."
    if mix.ui:
        yield "Left to the game's code: the UI sounds, which og.ui.configure or the skin sets."


def _left_out(mix: Mix) -> Iterator[str]:
    for bus in mix.buses[: len(ORIGIN_BUSES)]:
        extensions = (f.name for f in BUS.fields if f.extension and bus.settings[f.name] != f.default)
        yield from (f"`{name}` on the {bus.name} bus" for name in extensions)
        if bus.settings["duck"] and bus.settings["duckBus"] >= len(ORIGIN_BUSES):
            yield f"ducking {bus.name} under {mix.bus_names[bus.settings['duckBus']]}"
    yield from (f"the {bus.name} bus" for bus in mix.buses[len(ORIGIN_BUSES) :] if bus.declared)
    yield from (f"the {state.name} state" for state in mix.states if state.declared)
    if mix.limits:
        yield "voice limits for single sounds"
    if mix.voices["cullDistance"]:
        yield "`cullDistance`"


def _scene_block(head: str, schema: Schema, values: Values) -> str:
    def spell(field: Field, value: object) -> str:
        return str(value) if field.kind is Kind.ENUM else field.spell(value)[0]

    return block(head, *(f"{key} {spell(schema.by_name[key], value)}" for key, value in values.items()))


def _object(schema: Schema, values: Values) -> str:
    def spell(field: Field, value: int) -> str:
        return quote(field.choices[value]) if field.kind is Kind.ENUM else field.spell(value)[0]

    members = ", ".join(f"{key}: {spell(schema.by_name[key], value)}" for key, value in values.items())
    return f"{{ {members} }}" if members else "{}"
