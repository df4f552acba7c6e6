"""Reads a `type sfx` file, by the rules of its project's release."""

from pathlib import Path
from typing import Any

from engine.audio.synth.layer_reader import LAYER_KEYS, read_layer
from engine.audio.synth.layers import LONGEST
from engine.audio.synth.presets import PRESETS
from engine.audio.synth.recipe import SFX, SfxRecipe
from engine.ogt import edits
from engine.ogt.assets import OWN_FOLDER, Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Field, nearest_name, report_unknown
from engine.ogt.spelling import quote
from engine.ogt.tokens import excerpt

MAX_LAYERS = 256
MAX_LAYER_SECONDS = 600
"""Of all a sound's layers together."""

_AS_WAV = "render it with `playbench sfx FILE --out NAME.wav`"


def read_sfx(document: Document, assets: Assets | None, report: Report) -> SfxRecipe:
    """Report every problem, then raise `Refused` if the sound cannot be made."""
    assets, found = assets or Assets.around(Path(document.file)), Report()
    project, blocks = project_settings(assets), document.root.all(*LAYER_KEYS)
    # Where no release is named, layers show that it is a later one.
    is_late = document.is_declaration or project.generation.is_late or bool(blocks and not project.engine)
    values: dict[str, Any] = {}
    for entry in document.root.children:
        if entry.key == "preset":
            values["preset"] = _read_preset(entry, found)
        elif entry.key in SFX.by_name:
            values[entry.key] = _read_number(entry, SFX.by_name[entry.key], is_late, found)
        elif entry.key not in LAYER_KEYS:
            report_unknown(found, entry, "a line of a procedural sound", [*SFX.by_name, LAYER_KEYS[0]])
    if "preset" not in values and not blocks and not document.problems.errors:
        _report_empty(document, found)
    if blocks and not is_late and not Path(document.file).is_relative_to(assets.project / OWN_FOLDER):
        message = f"Origin {project.engine} has no layers, and its cook refuses this file. It is heard here."
        found.warning(
            blocks[0], "other-release", message, f"Name a later `engine` in project.ogt, or {_AS_WAV}."
        )
    layers = tuple(read_layer(entry, assets, found) for entry in blocks[:MAX_LAYERS])
    recipe = SfxRecipe(**values, layers=layers, is_late=is_late)
    _check_size(recipe, blocks, found)
    if not found.errors and recipe.has_stepped_noise:
        message = "Tuned down, hiss turns into a stepped rumble in Origin 0.1.0. Here that is approximate."
        line = document.root.all("pitch" if recipe.pitch < 1 else "seed")[-1]
        found.warning(line, "noise-rumble", message, "Raise `pitch`, or try another `seed`.")
    report += found
    Report([*document.problems, *found]).refuse_errors()
    return recipe


def _report_empty(document: Document, report: Report) -> None:
    message = "The sound has neither a preset nor a layer."
    if document.is_declaration:
        report.error(
            document.root, "no-preset", message, 'Add a member such as `preset: "coin"`, or `layers`.'
        )
    else:
        place = Place(document.file, max(document.header_end, 1))
        report.error(place, "no-preset", message, 'Add a line such as `preset "coin"`, or a `layer`.')


def _check_size(recipe: SfxRecipe, blocks: list[Entry], report: Report) -> None:
    for entry, layer in zip(blocks, recipe.layers, strict=False):
        end = (layer.delay + layer.seconds) * recipe.length
        if end > LONGEST:
            message = f"The layer ends after {end:g} s, and Origin's limit is {LONGEST:g} s."
            report.error(entry, "too-long", message, "Shorten it, or lower `length`.")
        elif recipe.loop and end > recipe.loop.seconds * recipe.length:
            report.error(
                entry, "too-long", "The layer ends after the loop that it is added to.", "Shorten it."
            )
    total = sum(min(layer.seconds * recipe.length, LONGEST) for layer in recipe.layers)
    if len(blocks) > MAX_LAYERS or total > MAX_LAYER_SECONDS:
        message = f"A sound may have {MAX_LAYERS} layers, which together last {MAX_LAYER_SECONDS} s."
        report.error(blocks[-1], "too-large", message, "Split it into several sounds.")


def _read_preset(entry: Entry, report: Report) -> str:
    name = entry.name or ""
    if name not in PRESETS:
        meant = nearest_name(name, PRESETS)
        fix = f"Change it to `{meant}`." if meant else f"Use one of: {', '.join(PRESETS)}."
        repair = edits.set_values(entry, [quote(meant)]) if meant else ()
        report.error(entry.value_place(), "unknown-preset", f"{excerpt(name)} is not a preset.", fix, *repair)
        return ""
    if PRESETS[name].loop:
        message = f"Origin lacks the preset `{name}`, and its cook refuses this file."
        report.warning(entry.value_place(), "extension", message, f"For the game, {_AS_WAV}.")
    return name


def _read_number(entry: Entry, field: Field, is_late: bool, report: Report) -> float:
    if len(entry.numbers) != 1:
        fix = f"For example: `{field.name} {field.spell(field.default)[0]}`."
        report.error(entry.value_place(), "bad-value", f"`{field.name}` takes a number.", fix)
        return field.default
    written = entry.numbers[0]
    value = field.coerce(int(field.clamp(written)) if field.kind.is_whole else field.clamp(written))
    if value != written:
        spelling = field.spell(value)
        fix, repair = f"Write {field.kind.wanted} {field.range_text}.", edits.set_values(entry, spelling)
        if is_late and written < 0 and field.low == 0:
            report.error(
                entry.value_place(), "bad-value", f"`{field.name}` cannot be negative.", fix, *repair
            )
        else:
            message = f"`{field.name} {entry.spellings[0]}` is taken as {spelling[0]}."
            report.warning(entry.value_place(), "clamped", message, fix, *repair)
    return value
