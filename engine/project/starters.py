"""Projects to start from: an empty one, and the demo."""

from pathlib import Path

import platformdirs

from engine.ogt.assets import ASSETS_FOLDER, OWN_FOLDER, PROJECT_FILE
from engine.ogt.problems import Refused
from engine.ogt.saving import replace_file
from engine.ogt.spelling import new_file, quote

_FOLDERS = (f"{ASSETS_FOLDER}/ai", f"{ASSETS_FOLDER}/audio", f"{ASSETS_FOLDER}/nav", OWN_FOLDER)


def new_project(folder: Path) -> Path:
    """Make a folder into a project. What it already holds is left alone."""
    if not (folder / PROJECT_FILE).exists():
        text = new_file("project", f"name {quote(folder.name)}", 'engine "0.1.0"', 'profile "3d"', "tick 60")
        replace_file(folder / PROJECT_FILE, text.encode(), None)
    for name in _FOLDERS:
        (folder / name).mkdir(parents=True, exist_ok=True)
    return folder


def copy_of_demo(demo: Path, target: Path | None = None) -> Path:
    """The user's own copy, made on first use. It is writable even if the installed one is not."""
    target = target or platformdirs.user_data_path("playbench") / "The Keep"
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
