"""Where one user's own records of a project are kept, outside the project."""

import shutil
import time
import uuid
from pathlib import Path

import platformdirs
import xxhash

KEPT_DAYS = 30
"""How long a deleted file is kept."""


def user_folder(purpose: str, project: Path) -> Path:
    return platformdirs.user_state_path("playbench") / purpose / xxhash.xxh3_64_hexdigest(bytes(project))


def place_in_trash(project: Path, name: str) -> Path:
    """An unused path at which a deleted file waits for Undo."""
    return user_folder("deleted", project) / f"{int(time.time())}-{uuid.uuid4().hex[:8]}" / name


def empty_old_trash(project: Path) -> None:
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    for folder in user_folder("deleted", project).glob("*-*"):
        if (when := folder.name.partition("-")[0]).isdecimal() and int(when) < oldest:
            shutil.rmtree(folder, ignore_errors=True)
