"""The `type sfx` file: a preset and four numbers."""

from dataclasses import dataclass
from typing import Any

from engine.audio.synth.presets import PRESETS
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Report
from engine.ogt.schema import Field, Kind, Schema, nearest_name, report_unknown
from engine.ogt.spelling import new_file, quote
from engine.ogt.tokens import excerpt

SFX = Schema(
    "sfx",
    "A sound that is made from a preset when the game is cooked.",
    (
        Field("preset", Kind.ENUM, 0, "The sound to start from.", choices=tuple(PRESETS)),
        Field("seed", Kind.U32, 0, "0 is the plain preset; any other is a new take.", low=0, high=2**32 - 1),
        Field("pitch", Kind.F32, 1.0, "Scales the notes, not the duration.", low=0.1, high=10, unit="×"),
        Field("length", Kind.F32, 1.0, "Scales all times. Sweeps go further.", low=0.1, high=10, unit="×"),
        Field("volume", Kind.F32, 1.0, "Scales the level. Loud takes clip.", low=0, high=4, unit="×"),
    ),
)
TUNING = SFX.fields[1:]

_LATER_KEYS = ("layer", "synth")


@dataclass(frozen=True)
class SfxRecipe:
    preset: str
    seed: int = 0
    pitch: float = 1.0
    length: float = 1.0
    volume: float = 1.0

    def text(self) -> str:
        """A file with one comment and all five lines, as Origin writes it."""
        lines = [f"{field.name} {field.spell(getattr(self, field.name))[0]}" for field in TUNING]
        return new_file("sfx", f"# {PRESETS[self.preset].character}.", f"preset {quote(self.preset)}", *lines)


def read_sfx(document: Document, assets: Assets | None, report: Report) -> SfxRecipe:
    """Report every problem, then raise `Refused` if the sound cannot be made."""
    found = Report()
    values: dict[str, Any] = {}
    for entry in document.root.children:
        if entry.key == "preset":
            values["preset"] = _read_preset(entry, found)
        elif entry.key in SFX.by_name:
            values[entry.key] = _read_number(entry, SFX.by_name[entry.key], found)
        elif entry.key in _LATER_KEYS:
            message = f"Origin 0.1.0 has no custom `{entry.key}`, so it is not heard here."
            found.warning(entry, "later-release", message, "Use a preset or a WAV file.")
        else:
            report_unknown(found, entry, "a line of a procedural sound", SFX.by_name)
    if "preset" not in values:
        place = Place(document.file, max(document.header_end, 1))
        found.error(place, "no-preset", "The sound names no preset.", 'Add a line such as `preset "coin"`.')
    report += found
    Report([*document.problems, *found]).refuse_errors()
    return SfxRecipe(**values)


def retune(document: Document, name: str, value: Any) -> edits.Edit:
    """Set one line of a file. Of repeated lines the last counts, so that is the one changed."""
    spellings = [quote(value)] if name == "preset" else SFX.by_name[name].spell(value)
    lines = document.root.all(name)
    return edits.set_values(lines[-1], spellings) if lines else edits.put(document.root, name, spellings)


def _read_preset(entry: Entry, report: Report) -> str:
    name = entry.name or ""
    if name not in PRESETS:
        meant = nearest_name(name, PRESETS)
        fix = f"Change it to `{meant}`." if meant else f"Use one of: {', '.join(PRESETS)}."
        repair = edits.set_values(entry, [quote(meant)]) if meant else ()
        report.error(entry.value_place(), "unknown-preset", f"{excerpt(name)} is not a preset.", fix, *repair)
    elif PRESETS[name].loop:
        message = f"Origin 0.1.0 lacks the preset `{name}`, and its cook refuses this file."
        fix = "For the game, render it with `playbench sfx FILE --out NAME.wav`."
        report.warning(entry.value_place(), "extension", message, fix)
    return name


def _read_number(entry: Entry, field: Field, report: Report) -> float:
    if len(entry.numbers) != 1:
        fix = f"For example: `{field.name} {field.spell(field.default)[0]}`."
        report.error(entry.value_place(), "bad-value", f"`{field.name}` takes a number.", fix)
        return field.default
    written = entry.numbers[0]
    value = field.coerce(int(field.clamp(written)) if field.kind.is_whole else field.clamp(written))
    if value != written:
        spelling = field.spell(value)
        message = f"`{field.name} {entry.spellings[0]}` is taken as {spelling[0]}."
        fix = f"Write {field.kind.wanted} {field.range_text}."
        report.warning(entry.value_place(), "clamped", message, fix, *edits.set_values(entry, spelling))
    return value
