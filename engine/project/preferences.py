"""What one user likes, kept between runs and apart from any project."""

import json
import os
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from psygnal import Signal

from engine.ogt.problems import Refused
from engine.ogt.saving import write_file

Value = TypeVar("Value")

VERSION = 1
MAX_RECENT = 10


class Preferences:
    """JSON values by dotted name. Whatever is missing or damaged reads as its default."""

    changed = Signal(str)
    unwritable = Signal(Refused)

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or platformdirs.user_config_path("playbench") / "preferences.json"
        self._values: dict[str, Any] = {}
        self._is_dirty = False
        self.damage = ""
        """What to tell the user if the file was there, but could not be read."""
        try:
            self._values = dict(json.loads(self.path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, TypeError, RecursionError):
            self._set_aside()

    def _set_aside(self) -> None:
        """So that the next write does not replace what a user might still mend."""
        self.damage = "Your preferences cannot be read, so the defaults are in use."
        try:
            kept = self.path.replace(self.path.with_suffix(".damaged.json"))
        except OSError:
            kept = self.path
        self.damage += f" The file is {kept}"

    def get(self, name: str, default: Value) -> Value:
        """The stored value, if it is of the default's type."""
        value = self._values.get(name)
        return value if isinstance(value, type(default)) else default

    def names(self, prefix: str) -> list[str]:
        """In the order that they were first set."""
        return [name for name in self._values if name.startswith(prefix)]

    def set(self, name: str, value: object) -> None:
        if self._values.get(name) != value:
            self._values[name], self._is_dirty = value, True
            self.changed.emit(name)

    @property
    def recent_projects(self) -> list[Path]:
        """Those that still exist, latest first."""
        names = self.get("recent", list[object]())
        return [Path(name) for name in names if isinstance(name, str) and os.path.exists(name)]  # noqa: PTH110 (never raises)

    def note_project(self, path: Path) -> None:
        others = (other for other in self.recent_projects if other != path)
        self.set("recent", [str(recent) for recent in (path, *others)][:MAX_RECENT])

    def flush(self) -> None:
        """Write what has changed. If that fails, the values still hold for this run."""
        if self._is_dirty:
            self._is_dirty = False
            try:
                write_file(self.path, json.dumps({"version": VERSION} | self._values, indent=2).encode())
            except Refused as refusal:
                self.unwritable.emit(refusal)
