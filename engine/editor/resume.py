"""Reopening a project where the user left it: the open files, the stage and the selection."""

from pathlib import Path
from typing import NamedTuple

from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.items import ENTITY, SelectedItems, StageItem
from engine.ogt.parser import is_document
from engine.ogt.problems import Refused
from engine.project.session import Session

_MOST_FILES = 20


class _Place(NamedTuple):
    files: list[Path]
    """The latest first. Each editor shows the first of its kind."""
    file: Path | None
    stage: Path | None
    entity: str | None
    items: tuple[StageItem, ...] = ()
    """What was selected on the stage, if the inspector showed that."""


class Resume:
    """It is made before the editors' models, which then start from what it has selected."""

    def __init__(self, session: Session) -> None:
        self._session = session
        place = session.view_state.keep("place", _Place, self._read)
        if place is None:
            return
        asked_for = list(session.opened_files)  # a file named on the command line comes first
        files = [path for path in place.files if path not in asked_for and self._opens(path)]
        if asked_for:
            session.opened_files += [path for path in files if session.project.kind(path) != "stage"]
            return
        session.opened_files = files
        if place.file and self._opens(place.file):
            session.selection.pick_file(place.file)
            session.selection.inspect(place.file)
        if place.stage in session.project.files("stage"):
            session.model(ChosenStage).choose(place.stage)
            session.selection.pick_entity(place.entity)
            if place.items:
                session.selection.inspect(SelectedItems(place.items))
            elif place.entity and session.selection.subject is None:
                session.selection.inspect(SelectedItems((StageItem(ENTITY, place.entity),)))

    def _opens(self, path: Path) -> bool:
        try:
            return is_document(path) and bool(self._session.project.open(path))
        except Refused:  # it is gone, or Problems lists it
            return False

    def _read(self) -> _Place:
        session = self._session
        stage, selection = session.model(ChosenStage).path, session.selection
        items = selection.subject.items if isinstance(selection.subject, SelectedItems) else ()
        shown = [selection.file] if selection.file else []  # selecting an agent shows its file unopened
        files = list(dict.fromkeys(shown + session.opened_files))
        return _Place(files[:_MOST_FILES], selection.file, stage, selection.entity, items)
