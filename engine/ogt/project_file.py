"""What a project's own files say: its release, and how the game runs."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.ogt import edits
from engine.ogt.assets import ASSETS_FOLDER, Assets
from engine.ogt.document import Document, Entry
from engine.ogt.generation import (
    MARKER_FILE,
    PROJECT_FILE,
    PROJECT_SOURCE,
    RELEASE,
    Generation,
    text_generation,
)
from engine.ogt.parser import read_text
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.schema import BadValue, Field, Kind, Schema
from engine.ogt.tokens import excerpt

PROJECT = Schema(
    "project",
    "The game as a whole.",
    (
        Field("name", Kind.TEXT, "", "The game's title."),
        Field("engine", Kind.TEXT, "", "The release of Origin that it is written for."),
        Field("profile", Kind.TEXT, "3d", 'The ground is XZ in "3d" and XY in "2d".'),
        Field("tick", Kind.I32, 60, "Fixed ticks a second.", low=1, high=240, unit="Hz"),
        Field("seed", Kind.U32, 0, "Starts the game's random numbers."),
    ),
)
FORMS = ("2d", "2.5d", "3d")

_MARKER_MEMBERS = ("version", "engine", "name", "look")


@dataclass(frozen=True)
class ProjectSettings:
    name: str = ""
    flat: bool = False
    rate: int = 60
    seed: int = 0
    generation: Generation = Generation.EARLY_TEXT
    engine: str = ""
    """Empty if the project names no release, or there is no project."""

    @property
    def release(self) -> str:
        """For showing to users."""
        return f"Origin {self.engine or self.generation.engine}, {self.generation.title}"


def project_settings(assets: Assets) -> ProjectSettings:
    """The defaults stand in for whatever is missing or faulty; `check_project` says what that is."""
    return check_project(assets, Report())


def check_project(assets: Assets, report: Report) -> ProjectSettings:
    """The one place where a project's generation is worked out. Never raises."""
    settings, path = (
        ProjectSettings(),
        assets.project / (PROJECT_SOURCE if assets.is_typescript else PROJECT_FILE),
    )
    if assets.is_typescript or path.is_file():
        try:
            document = assets.document(path)
            report += document.problems
            settings = read_project(document, report)
        except Refused as refusal:
            report += refusal.problems
    if not assets.is_typescript:
        return settings
    marker = _read_marker(assets.project / MARKER_FILE, report)
    name, engine = marker.get("name", ""), marker.get("engine", "")
    return replace(settings, name=name, engine=engine, generation=Generation.TYPESCRIPT)


def read_project(document: Document, report: Report) -> ProjectSettings:
    """Entries that only the game needs are left alone."""
    root, values = document.root, PROJECT.defaults()
    for field in PROJECT.fields:
        if entry := root.first(field.name):
            try:
                values[field.name] = field.checked(field.parse(entry.values))
            except BadValue as error:
                fix = f"For example: `{field.name} {' '.join(field.spell(field.default))}`."
                report.error(entry.value_place(), "bad-value", str(error), fix)
    if (entry := root.first("engine")) and not RELEASE.fullmatch(values["engine"]):
        message = f"{excerpt(values['engine'])} is not a release, so 0.1.0 is taken."
        report.warning(entry.value_place(), "bad-release", message, 'Name one, such as "0.9.0".')
    generation = Generation.TYPESCRIPT
    if not document.is_declaration:
        generation = text_generation(values["engine"], Path(document.file).parent / ASSETS_FOLDER)
    elif (scene := root.first("scene")) and not (root.first("scenes") or root).first(scene.name or ""):
        report.error(scene.value_place(), "bad-value", "`scene` must be a key of `scenes`.", "Add it there.")
    flat = _is_flat(root, generation, report)
    return ProjectSettings(values["name"], flat, values["tick"], values["seed"], generation, values["engine"])


def _is_flat(root: Entry, generation: Generation, report: Report) -> bool:
    """`form` took the place of `profile`. Either alone is obeyed in any release, with a warning."""
    profile, create = root.first("profile"), root.first("create")
    form = create.first("form") if create else None
    if profile and profile.name not in ("2d", "3d"):
        report.error(profile.value_place(), "bad-value", "There is no such profile.", 'Use "2d" or "3d".')
    if form and form.name not in FORMS:
        report.error(form.value_place(), "bad-value", "There is no such form.", 'Use "2d", "2.5d" or "3d".')
    if profile and generation.is_late and not form:
        message = "This release takes its ground plane from `form`, not from `profile`."
        repair = [*edits.remove(profile), *edits.put(root, ["create", "form"], profile.spellings)]
        report.warning(profile, "other-release", message, "Write it as `form` in a `create` block.", *repair)
    if form and form.name == "2d" and not generation.is_late and not profile:
        message = "This release takes its ground plane from `profile`, not from `form`."
        repair = [*edits.insert(root, 'profile "2d"')]
        report.warning(form, "other-release", message, 'Add `profile "2d"`.', *repair)
    chosen = (form or profile) if generation.is_late else (profile or form)
    return chosen is not None and chosen.name == "2d"


def _read_marker(path: Path, report: Report) -> dict[str, str]:
    """The `name` and `engine` of an `og-project.json`, as far as they are sound."""
    try:
        text = read_text(path)
        members = json.loads(text.encode())
    except Refused as refusal:
        report += refusal.problems
        return {}
    except (ValueError, RecursionError) as error:
        place = Place(str(path), getattr(error, "lineno", 1), getattr(error, "colno", 1))
        report.error(place, "bad-json", "This is not JSON.", "Check its quotes, commas and brackets.")
        return {}

    def refuse(name: str, message: str, fix: str) -> None:
        line = text.count("\n", 0, max(text.find(f'"{name}"'), 0)) + 1
        report.error(Place(str(path), line), "bad-marker", message, fix)

    given: dict[str, Any] = members if isinstance(members, dict) else {}
    sound = {
        name: value for name in ("name", "engine") if isinstance(value := given.get(name), str) and value
    }
    for name in [name for name in given if name not in _MARKER_MEMBERS][:10]:
        refuse(name, f"{excerpt(name)} is not a member of {MARKER_FILE}.", "Remove it.")
    if given.get("version") != 1 or given["version"] is True:
        refuse("version", "`version` must be 1.", 'Write `"version": 1`.')
    if not RELEASE.fullmatch(sound.get("engine", "")):
        refuse("engine", "`engine` must be one exact release.", 'For example: `"engine": "0.9.0"`.')
        sound.pop("engine", None)
    if "name" not in sound:
        refuse("name", "The project has no `name`.", 'For example: `"name": "My game"`.')
    return sound
