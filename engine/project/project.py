"""A project's files: which there are, which are being edited, and what has changed on disk."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from psygnal import Signal

from engine.ogt.assets import Assets
from engine.ogt.parser import load, loads
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import ProjectSettings, project_settings
from engine.ogt.undo import UndoStep
from engine.project.listing import is_ogt, is_shown, kind_on_disk, walk_files
from engine.project.open_file import OpenFile

Stamps: TypeAlias = dict[Path, tuple[int, int]]
"""When each file was last written, and its size."""

_READ_BY_OTHER_FILES = frozenset({".ts", ".bin", ".png", ".tsj"})


class Project:
    file_changed = Signal(Path)
    """A file reads differently now, whether by an edit, an undo or another program."""
    listing_changed = Signal()
    state_changed = Signal()
    """What is modified, in conflict or undoable may have changed."""

    def __init__(self, path: Path) -> None:
        self._folders = Assets.around(path)
        self.open_files: dict[Path, OpenFile] = {}
        self._stamps = self.survey_disk()
        self._kinds = {path: kind_on_disk(path) for path in self._stamps if is_shown(path)}

    @property
    def folder(self) -> Path:
        return self._folders.project

    @property
    def assets(self) -> Assets:
        """The project as it reads right now, unsaved edits included. Safe to hand to a background job."""
        return replace(self._folders, unsaved={path: file.document for path, file in self.open_files.items()})

    @property
    def settings(self) -> ProjectSettings:
        return project_settings(self.assets)

    @property
    def name(self) -> str:
        return self.settings.name or self.folder.name

    def files(self, *kinds: str) -> list[Path]:
        """The files of some kinds, or all of them. New files count before they are saved."""
        paths = sorted({*self._kinds, *self.open_files})
        return [path for path in paths if not kinds or self.kind(path) in kinds]

    @property
    def sources(self) -> list[Path]:
        """The game's TypeScript."""
        return sorted(path for path in self._stamps if path.suffix.lower() == ".ts")

    def kind(self, path: Path) -> str:
        """An `.ogt` file's `type`, or `mesh`, `sound` or `tiles`."""
        file = self.open_files.get(path)
        return (file and file.document.type) or self._kinds.get(path) or kind_on_disk(path)

    def open(self, path: Path) -> OpenFile:
        """The one `OpenFile` of an `.ogt` path. Raises `Refused` if it cannot be read."""
        path = path.resolve()
        return self.open_files.get(path) or self._adopt(OpenFile(path, load(path)))

    def create(self, path: Path, text: str) -> OpenFile:
        """A new file, which reaches the disk when it is saved. A name that is taken gets a number."""
        wanted, number = path.resolve(), 1
        path = wanted
        while path.exists() or path in self.open_files:
            number += 1
            path = wanted.with_stem(f"{wanted.stem}-{number}")
        file = self._adopt(OpenFile(path, loads(text, str(path)), on_disk=False))
        self.listing_changed.emit()
        self._announce(path)
        return file

    def _adopt(self, file: OpenFile) -> OpenFile:
        self.open_files[file.path] = file
        file.changed.connect(lambda: self._announce(file.path))
        file.state_changed.connect(lambda: self.state_changed.emit())
        return file

    def _announce(self, path: Path) -> None:
        self.file_changed.emit(path)
        self.state_changed.emit()

    @property
    def modified(self) -> list[OpenFile]:
        return [file for file in self.open_files.values() if file.modified]

    def save(self, files: Iterable[OpenFile]) -> None:
        """Save all that can be saved, then raise `Refused` for the rest."""
        problems = Report()
        for file in files:
            try:
                file.follow_disk()
                if file.conflict:
                    message = f"`{file.path.name}` was changed by another program, so it was not saved."
                    raise Refused.file(file.path, "conflict", message, "Choose which version to keep.")
                file.save()
            except Refused as refusal:
                problems += refusal.problems
        if problems:
            raise Refused(*problems)

    @property
    def next_undo(self) -> OpenFile | None:
        """The file with the latest edit: one gesture may touch a stage, the next a behaviour."""
        return self._latest(lambda file: file.history.done)

    @property
    def next_redo(self) -> OpenFile | None:
        return self._latest(lambda file: file.history.undone)

    def _latest(self, steps: Callable[[OpenFile], list[UndoStep]]) -> OpenFile | None:
        return max(filter(steps, self.open_files.values()), key=lambda f: steps(f)[-1].serial, default=None)

    def undo(self) -> None:
        self._cross(lambda file: file.history.done, OpenFile.undo)

    def redo(self) -> None:
        self._cross(lambda file: file.history.undone, OpenFile.redo)

    def _cross(self, steps: Callable[[OpenFile], list[UndoStep]], cross: Callable[[OpenFile], None]) -> None:
        if file := self._latest(steps):
            joint = steps(file)[-1].joint
            cross(file)
            while joint and (file := self._latest(steps)) and steps(file)[-1].joint is joint:
                cross(file)

    def survey_disk(self) -> Stamps:
        """Only reads, so it may run in the background."""
        stamps = {}
        for path in {*walk_files(self.folder), *tuple(self.open_files)}:
            if is_shown(path) or path.suffix.lower() in _READ_BY_OTHER_FILES:
                with contextlib.suppress(OSError):
                    status = path.stat()
                    stamps[path] = status.st_mtime_ns, status.st_size
        return stamps

    def follow_disk(self, stamps: Stamps) -> None:
        """Take in whatever differs between a survey and the one before."""
        touched = sorted({path for path, _ in self._stamps.items() ^ stamps.items()})
        before, self._stamps = self._kinds, stamps
        self._kinds = {path: before.get(path, "") for path in stamps if is_shown(path)}
        self._kinds |= {path: kind_on_disk(path) for path in touched if path in self._kinds}
        if self._kinds != before:
            self.listing_changed.emit()
        for path in touched:
            if is_ogt(path) and path in self.open_files:
                with contextlib.suppress(Refused):  # the last good text stays, and saving says what is wrong
                    self.open_files[path].follow_disk()
            else:
                self._announce(path)
