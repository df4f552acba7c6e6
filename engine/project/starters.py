"""Projects to start from: an empty one, and the demos."""

from pathlib import Path

import platformdirs

from engine.ogt.assets import Assets
from engine.ogt.generation import MARKER_FILE, PROJECT_FILE, PROJECT_SOURCE, Generation, is_project
from engine.ogt.parser import loads
from engine.ogt.problems import Refused
from engine.ogt.project_file import ProjectSettings, project_settings
from engine.ogt.saving import replace_file
from engine.ogt.spelling import new_file, quote
from engine.project.conversion.project_files import for_generation, marker_text


def new_project(folder: Path, generation: Generation = Generation.EARLY_TEXT) -> Path:
    """Make a folder into a project, unless it is one. What it already holds is left alone."""
    if not is_project(folder):
        for name, text in _project_files(folder, generation):
            if not (folder / name).exists():
                replace_file(folder / name, text.encode(), None)
    assets = Assets.around(folder)
    for path in (
        *(assets.new_path(name, "new").parent for name in ("ai", "audio", "nav")),
        assets.own_folder,
    ):
        path.mkdir(parents=True, exist_ok=True)
    return folder


def _project_files(folder: Path, generation: Generation) -> list[tuple[str, str]]:
    """The marker comes last."""
    first = loads(new_file("project", f"name {quote(folder.name)}", 'engine ""', 'profile "3d"', "tick 60"))
    text = for_generation(first, ProjectSettings(folder.name), generation).text
    if generation is not Generation.TYPESCRIPT:
        return [(PROJECT_FILE, text)]
    from engine.ogt.typescript.writing import text_for  # tree-sitter is slow to load

    return [
        (PROJECT_SOURCE, text_for(folder / PROJECT_SOURCE, text)),
        (MARKER_FILE, marker_text(folder.name)),
    ]


def copy_of_demo(demo: Path, target: Path | None = None) -> Path:
    """The user's own copy, made on first use. It is writable even if the installed one is not."""
    target = target or platformdirs.user_data_path("playbench") / project_settings(Assets.around(demo)).name
    if not (target / PROJECT_FILE).exists():
        files = sorted(filter(Path.is_file, demo.rglob("*")), key=lambda path: path.name == PROJECT_FILE)
        try:
            for source in files:  # the project file comes last, so a copy that is cut short is finished
                copy = target / source.relative_to(demo)
                if not copy.exists():
                    replace_file(copy, source.read_bytes(), None)
        except OSError as error:
            message = f"The demo cannot be copied here: {error.strerror}."
            raise Refused.file(target, "unsaved", message, "Make room, or open another project.") from error
    return target
