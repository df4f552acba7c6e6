"""What `project.ogt` says about how the game runs."""

from dataclasses import dataclass

from engine.ogt.assets import PROJECT_FILE, Assets
from engine.ogt.document import Document
from engine.ogt.problems import Refused, Report
from engine.ogt.schema import BadValue, Field, Kind, Schema

PROJECT = Schema(
    "project",
    "The game as a whole.",
    (
        Field("name", Kind.TEXT, "", "The game's title."),
        Field("profile", Kind.TEXT, "3d", 'The ground is XZ in "3d" and XY in "2d".'),
        Field("tick", Kind.I32, 60, "Fixed ticks a second.", low=1, high=240, unit="Hz"),
        Field("seed", Kind.U32, 0, "Starts the game's random numbers."),
    ),
)


@dataclass(frozen=True)
class ProjectSettings:
    name: str = ""
    flat: bool = False
    rate: int = 60
    seed: int = 0


def read_project(document: Document, report: Report) -> ProjectSettings:
    """Entries that only the game needs are left alone."""
    values = PROJECT.defaults()
    for field in PROJECT.fields:
        if entry := document.root.first(field.name):
            try:
                values[field.name] = field.checked(field.parse(entry.values))
            except BadValue as error:
                fix = f"For example: `{field.name} {' '.join(field.spell(field.default))}`."
                report.error(entry.value_place(), "bad-value", str(error), fix)
    if (profile := document.root.first("profile")) and values["profile"] not in ("2d", "3d"):
        report.error(profile.value_place(), "bad-value", "There is no such profile.", 'Use "2d" or "3d".')
    return ProjectSettings(values["name"], values["profile"] == "2d", values["tick"], values["seed"])


def project_settings(assets: Assets) -> ProjectSettings:
    """The defaults stand in for whatever is missing or faulty; checking the file says what that is."""
    try:
        return read_project(assets.document(assets.project / PROJECT_FILE), Report())
    except Refused:
        return ProjectSettings()
