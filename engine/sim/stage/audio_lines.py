"""The lines of sound's records that differ between Origin's releases."""

import math
from dataclasses import replace

from engine.audio.components import AUDIO_EVENT, AUDIO_SOURCE, REVERB_ZONE, VOLUME
from engine.audio.releases import LATER_RECORDS, LaterField, warn_of_later
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.project_file import ProjectSettings
from engine.ogt.schema import Schema
from engine.ogt.spelling import spell_number
from engine.ogt.tokens import tokenize

_HALF_ANGLE = math.pi / 360
_OLD_CONE = {
    "coneInnerAngle": ("innerAngle", _HALF_ANGLE),
    "coneOuterAngle": ("outerAngle", _HALF_ANGLE),
    "coneOuterGain": ("outerGain", 1.0),
}
"""Each one's new name, and what turns its whole angle in degrees into half of it in radians."""


def with_new_cone(line: Entry, schema: Schema) -> Entry:
    if schema.name != AUDIO_SOURCE.name or line.key not in _OLD_CONE:
        return line
    name, factor = _OLD_CONE[line.key]
    values = tokenize(spell_number(line.numbers[0] * factor)) if len(line.numbers) == 1 else line.values
    return replace(line, key=name, values=values)


def check_declared_audio(block: Entry, schema: Schema, report: Report) -> None:
    """A TypeScript scene has only the newest names."""
    for line in block.children:
        if (new := with_new_cone(line, schema)) is not line:
            message = f"This release calls `{line.key}` `{new.key}`, and takes half angles in radians."
            fix = f"Change it to `{new.key}: {' '.join(new.spellings)}`."
            report.warning(line, "other-release", message, fix)
    if schema.name == REVERB_ZONE.name and (shape := block.all(*VOLUME.by_name)):
        message = "This release keeps a zone's shape in a `Volume` on the same entity."
        report.warning(
            shape[0], "other-release", message, "Move `size`, `radius` and `fade` into an `og.Volume`."
        )


class ReleaseCheck:
    """Says once of each record and field that the project's release lacks it."""

    def __init__(self, project: ProjectSettings, report: Report) -> None:
        self._project, self._report = project, report
        self._said: set[str] = set()

    def check(self, block: Entry, schema: Schema) -> None:
        if schema.name in LATER_RECORDS and schema.extension:
            self._warn(block, schema.name)
            return
        for line in block.children:
            is_our_doppler = (
                line.key == "doppler" and line.document.type == "stage"
            )  # stages have always had it
            if isinstance(field := schema.find(line.key), LaterField) and not is_our_doppler:
                self._warn(line, f"`{schema.name}.{field.new_name or field.name}`")
        takes = block.first("sounds") if schema.name == AUDIO_EVENT.name else None
        if takes and takes.name and takes.document.type != "stage" and not takes.document.is_declaration:
            message = "A text scene cannot name a sound, so the game's cook refuses this line."
            fix = "Set `sounds` from the game's code, and here in the stage's own block for this entity."
            self._report.warning(takes, "cook-refuses", message, fix, *edits.remove(takes))

    def _warn(self, line: Entry, what: str) -> None:
        if what not in self._said:
            self._said.add(what)
            warn_of_later(self._project, line, what, self._report)
