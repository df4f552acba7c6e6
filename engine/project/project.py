"""A project's files: which there are, which are being edited, and what has changed on disk."""

import os
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from psygnal import Signal

from engine.ogt.assets import Assets
from engine.ogt.generation import MARKER_FILE
from engine.ogt.parser import load, loads
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import ProjectSettings, project_settings
from engine.ogt.saving import move_file, name_taken, replace_file, stamp_of
from engine.project.listing import is_shown, kind_on_disk, walk_files
from engine.project.open_file import OpenFile, changed_outside
from engine.project.undo import Change, UndoHistory, UndoStep
from engine.project.unsaved_inputs import UnsavedInputs
from engine.project.user_data import place_in_trash

Stamps: TypeAlias = dict[Path, tuple[int, int]]
"""When each file was last written, and its size."""

_READ_BY_OTHER_FILES = frozenset({".ts", ".bin", ".png", ".tsj"})


class Project:
    file_changed = Signal(Path)
    """A file reads differently now, whether by an edit, an undo or another program."""
    listing_changed = Signal()
    state_changed = Signal()
    """What is modified, in conflict or undoable may have changed."""
    moved = Signal(Path, Path)
    """A file has a new path, by a rename or its undo."""
    unreadable = Signal(Refused)
    """An open file has closed, because another program left it unreadable."""

    def __init__(self, path: Path) -> None:
        self._folders = Assets.around(path)
        self.history = UndoHistory(self._finish_step)
        self.history.changed.connect(self.state_changed)
        self.inputs = UnsavedInputs(self.history, self.open)
        self.switched_off = self._folders.switched_off
        """The behaviours' nodes that runs leave out for a trial. It is never saved."""
        self._files: dict[Path, OpenFile] = {}
        self._is_disk_ahead = False
        self._stamps = self.survey_disk()
        self._kinds = {path: kind_on_disk(path) for path in self._stamps if is_shown(path)}
        """It is replaced, never changed, so that `files` can tell when its lists are stale."""
        self._listed_from: tuple[dict[Path, str], dict[Path, str]] = {}, {}
        self._lists: dict[tuple[str, ...], list[Path]] = {}

    @property
    def folder(self) -> Path:
        return self._folders.project

    @property
    def open_files(self) -> dict[Path, OpenFile]:
        return {path: file for path, file in tuple(self._files.items()) if file.is_open}

    @property
    def assets(self) -> Assets:
        """The project as it reads right now, unsaved edits included. Safe to hand to a background job."""
        unsaved = {path: file.document for path, file in self.open_files.items()}
        return replace(self._folders, unsaved=unsaved, switched_off=self.switched_off)

    @property
    def settings(self) -> ProjectSettings:
        return project_settings(self.assets)

    @property
    def name(self) -> str:
        return self.settings.name or self.folder.name

    def files(self, *kinds: str) -> list[Path]:
        """The files of some kinds, or all of them. New files count before they are saved."""
        opened = {path: self.kind(path) for path in self.open_files}
        unlike_disk = {path: kind for path, kind in opened.items() if self._kinds.get(path) != kind}
        if self._listed_from[0] is not self._kinds or self._listed_from[1] != unlike_disk:
            self._listed_from, self._lists = (self._kinds, unlike_disk), {}
        if kinds not in self._lists:
            every = self._kinds | unlike_disk
            self._lists[kinds] = sorted(path for path, kind in every.items() if not kinds or kind in kinds)
        return list(self._lists[kinds])

    def has(self, path: Path) -> bool:
        """Whether it is one of the `files` or `sources`."""
        return path in self._kinds or path in self.open_files or (path in self._stamps and _is_source(path))

    @property
    def sources(self) -> list[Path]:
        """The game's TypeScript."""
        return sorted(path for path in self._stamps if _is_source(path) and path not in self._kinds)

    def kind(self, path: Path) -> str:
        """An `.ogt` file's `type`, or `mesh`, `sound` or `tiles`."""
        file = self._files.get(path)
        return (file and file.is_open and file.document.type) or self._kinds.get(path) or kind_on_disk(path)

    def open(self, path: Path) -> OpenFile:
        """The one `OpenFile` of an `.ogt` path. Raises `Refused` if it cannot be read."""
        path = path.resolve()
        file = self._files.get(path) or self._adopt(OpenFile(path, load(path), self.history, self._discard))
        if not file.is_open:
            load(path)
            file.follow_disk()
        return file

    def step(self, label: str, gesture: Hashable = None) -> AbstractContextManager[None]:
        """All edits, creations, moves and inputs inside are one undo step. An exception takes them back."""
        return self.history.step(label, gesture)

    def unused(self, wanted: Path) -> Path:
        """The path itself, or else the first free one with a number."""
        path, number = wanted, 1
        while os.path.lexists(path) or path in self.open_files:
            number += 1
            path = wanted.with_stem(f"{wanted.stem}-{number}")
        return path

    def create(self, path: Path, text: str) -> OpenFile:
        """A new file, which reaches the disk when it is saved. A name that is taken gets a number.

        `.ogt` text for a `.ts` path is written as a declaration.
        """
        if path.suffix.lower() == ".ts":
            from engine.ogt.typescript.writing import text_for  # tree-sitter is slow to load

            text = text_for(path, text)
        file = self.handle(self.unused(path.resolve()))
        file.set_text(f"New {file.path.name}", text)
        return file

    def handle(self, path: Path) -> OpenFile:
        """A path's one `OpenFile`, which may be closed. Giving a closed one a text creates the file."""
        if path not in self._files:
            file = OpenFile(path, loads("", str(path)), self.history, self._discard)
            file.close()
            self._adopt(file)
        return self._files[path]

    def add(self, path: Path, content: bytes) -> None:
        """Put a new file of any kind on disk now, as an undo step. Raises `Refused` if the name is taken."""
        waiting = place_in_trash(self.folder, path.name)
        replace_file(waiting, content, None)
        self._perform_move(f"Add {path.name}", waiting, path)

    def is_gone(self, path: Path) -> bool:
        """It is neither on the disk nor waiting to be saved."""
        return not (path in self.open_files or path.exists())

    def move(self, source: Path, target: Path) -> None:
        """Move one file on disk now, as an undo step. `file_operations.rename` makes references follow."""
        self.history.perform(f"Move {source.name}", Change((source, target), source, target, self._rename))

    def delete(self, path: Path) -> None:
        """Take one file off the disk now, as an undo step."""
        self._perform_move(f"Delete {path.name}", path, place_in_trash(self.folder, path.name))

    def _perform_move(self, label: str, source: Path, target: Path) -> None:
        self.history.perform(label, Change((source, target), source, target, self._move))

    def _rename(self, source: Path, target: Path) -> None:
        self._move(source, target, self.moved.emit)

    def _move(self, source: Path, target: Path, tell: Callable[[Path, Path], object] | None = None) -> None:
        if target in self.open_files:
            raise name_taken(target)
        file = self.open_files.get(source.parent.resolve() / source.name)
        if file and file.modified:
            file.save()
        if not os.path.lexists(source):
            raise changed_outside(source)
        move_file(source, target)
        if tell:  # first, so that whoever follows the file need not look for another
            self.history.announce(partial(tell, source, target))
        if file:
            file.close()
        self._note_own_change(source, target)

    def _discard(self, path: Path) -> None:
        move_file(path, place_in_trash(self.folder, path.name))
        self._note_own_change(path)

    def _note_own_change(self, *paths: Path) -> None:
        self._is_disk_ahead = True
        inside = [path for path in paths if path in self._stamps or path.is_relative_to(self.folder)]
        others = {path: stamp for path, stamp in self._stamps.items() if path not in inside}
        self._take_stamps(others | _stamps_of(inside))
        self.history.announce(self.listing_changed.emit)
        for path in inside:
            self.history.announce(partial(self._announce, path))

    def _finish_step(self, subjects: set[Hashable]) -> None:
        """A step that has moved files saves those that it edited, so the disk never holds half of it."""
        if self._is_disk_ahead:
            self._is_disk_ahead = False
            self.save(file for file in self.modified if file.path in subjects)

    def _adopt(self, file: OpenFile) -> OpenFile:
        self._files[file.path] = file
        file.changed.connect(lambda: self._announce(file.path))
        file.state_changed.connect(lambda: self.state_changed.emit())
        file.presence_changed.connect(lambda: self._note_presence(file))
        return file

    def _note_presence(self, file: OpenFile) -> None:
        if not (file.is_open or stamp_of(file.path)):
            self._kinds = {path: kind for path, kind in self._kinds.items() if path != file.path}
        elif file.path in self._kinds and file.saved_text is not None:
            return  # it was listed all along
        self.listing_changed.emit()
        if not file.is_open:
            self._announce(file.path)

    def _announce(self, path: Path) -> None:
        self.file_changed.emit(path)
        self.state_changed.emit()

    @property
    def modified(self) -> list[OpenFile]:
        return [file for file in self._files.values() if file.modified]

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self.inputs.by_stage or self.modified)

    def save(self, files: Iterable[OpenFile]) -> None:
        """Save all that can be saved, then raise `Refused` for the rest."""
        problems = Report()
        for file in files:
            try:
                file.save()
            except Refused as refusal:
                problems += refusal.problems
        if problems:
            raise Refused(*problems)

    @property
    def next_undo(self) -> UndoStep | None:
        return self.history.done[-1] if self.history.done else None

    @property
    def next_redo(self) -> UndoStep | None:
        return self.history.undone[-1] if self.history.undone else None

    def undo(self) -> None:
        self.history.undo()

    def redo(self) -> None:
        self.history.redo()

    def survey_disk(self, entering: Callable[[Path], object] = lambda folder: None) -> Stamps:
        """Only reads, so it may run in the background."""
        return _stamps_of({*walk_files(self.folder, entering=entering), *self.open_files})

    def follow_disk(self, stamps: Stamps) -> None:
        """Take in whatever differs between a survey and the one before."""
        listed = self._kinds
        touched = self._take_stamps(stamps)
        for path in touched:
            if file := self.open_files.get(path):
                self._follow(file)
        for file in self.open_files.values():
            if not set(touched).isdisjoint(file.document.imported_files):
                file.read_again()
        if self._kinds != listed:
            self.listing_changed.emit()
        for path in touched:
            if path not in self.open_files:
                self._announce(path)

    def _follow(self, file: OpenFile) -> None:
        file.follow_disk()
        if not file.is_open and stamp_of(file.path):
            try:
                self.open(file.path)
            except Refused as refusal:
                self.unreadable.emit(refusal)

    def _take_stamps(self, stamps: Stamps) -> list[Path]:
        """Returns the paths that differ."""
        touched = sorted({path for path, _ in self._stamps.items() ^ stamps.items()})
        before, self._stamps = self._kinds, stamps
        kinds = {path: before.get(path, "") for path in stamps if is_shown(path)}
        self._kinds = kinds | {path: kind_on_disk(path) for path in touched if path in kinds}
        return touched


def _is_source(path: Path) -> bool:
    return path.suffix.lower() == ".ts"


def _stamps_of(paths: Iterable[Path]) -> Stamps:
    followed = (
        path
        for path in paths
        if is_shown(path) or path.suffix.lower() in _READ_BY_OTHER_FILES or path.name == MARKER_FILE
    )
    return {path: stamp for path in followed if (stamp := stamp_of(path))}
