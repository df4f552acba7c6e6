"""Where the user has put a machine's states. Kept in `playbench/layouts/`, not in the game's file."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from engine.ai.layout.geometry import Point
from engine.ogt.problems import Refused
from engine.ogt.spelling import new_file, spell_name
from engine.project.open_file import OpenFile
from engine.project.project import Project
from engine.project.references import layout_path

FILE_TYPE = "layout"
FARTHEST = 100_000


class Positions:
    def __init__(self, project: Project, behaviour: Path) -> None:
        self._project = project
        self.path = layout_path(behaviour, project.assets).resolve()
        self._held: dict[str, Point] = {}
        """Places that were never chosen by hand, so that cards stay still while the machine is edited."""
        self.dragged: dict[str, Point] = {}
        """Where states show during a drag."""

    @property
    def _file(self) -> OpenFile | None:
        with contextlib.suppress(Refused):  # the states are then placed automatically
            return self._project.open(self.path)
        return None

    @property
    def corners(self) -> dict[str, Point]:
        return self._held | self._stored() | self.dragged

    def _stored(self) -> dict[str, Point]:
        file, stored = self._file, {}
        for entry in file.document.root.all("state") if file else ():
            coordinates = [value.number for value in entry.values[1:] if value.number is not None]
            if entry.name is not None and len(coordinates) == 2 and max(map(abs, coordinates)) <= FARTHEST:
                stored[entry.name] = complex(coordinates[0], coordinates[1])
        return stored

    def hold(self, corners: Mapping[str, Point]) -> None:
        self._held |= corners

    def release(self) -> bool:
        """Let the states be placed afresh, unless the user has placed any. Returns whether they will be."""
        if not self._held or self.dragged or self._stored():
            return False
        self._held = {}
        return True

    def store(self, label: str, corners: Mapping[str, Point]) -> None:
        """An undo step of its own."""
        self._project.handle(self.path).set_text(label, _text(corners))

    def amend(self, corners: Mapping[str, Point], *, create: bool = False) -> None:
        """Note places that come with an edit of the behaviour, inside its undo step."""
        self.hold(corners)
        stored = self._stored()
        if stored or create:
            self.store("Place states", {**stored, **corners})

    def clear(self) -> None:
        self._held = {}
        if self._stored():
            self.store("Arrange states", {})


def _text(corners: Mapping[str, Point]) -> str:
    lines = (f"state {spell_name(name)} {round(at.real)} {round(at.imag)}" for name, at in corners.items())
    return new_file(FILE_TYPE, *lines)
