"""The actions that belong to no one workspace."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

import resources
from app import dialogs
from app.workspace import Action, Panel, Workspace
from engine.project.starters import copy_of_demo, new_project
from engine.project.undo import UndoStep
from widgets import theme
from widgets.command_palette import Choice, CommandPalette

if TYPE_CHECKING:
    from app.window import Window

_OPENABLE = "Origin files, levels and sounds (*.ogt *.gltf *.glb *.obj *.tmj *.ldtk *.wav *.flac *.ogg *.mp3)"


def _new_project(window: "Window") -> None:
    if folder := QFileDialog.getExistingDirectory(window, "Choose or make a folder for the project"):
        window.open_path(new_project(Path(folder)))


def _open_project(window: "Window") -> None:
    if folder := QFileDialog.getExistingDirectory(window, "Open a project"):
        window.open_path(Path(folder))


def _open_file(window: "Window") -> None:
    if path := QFileDialog.getOpenFileName(window, "Open", str(window.session.project.folder), _OPENABLE)[0]:
        window.open_path(Path(path))


def _open_demo(window: "Window") -> None:
    window.open_path(copy_of_demo(resources.DEMO))


def _save(window: "Window") -> None:
    if typing_in := window.focusWidget():  # a field takes what was typed when the keyboard leaves it
        typing_in.clearFocus()
        typing_in.setFocus()
    files = window.session.project.modified
    window.session.project.save(files)
    window.session.notify(
        f"Saved {', '.join(file.path.name for file in files)}." if files else "All is saved."
    )


def _undo(window: "Window") -> None:
    if step := window.session.project.next_undo:
        window.session.project.undo()
        window.session.notify(f"Undid {_describe(step)}.")


def _redo(window: "Window") -> None:
    if step := window.session.project.next_redo:
        window.session.project.redo()
        window.session.notify(f"Redid {_describe(step)}.")


def _describe(step: UndoStep) -> str:
    names = {subject.name for subject in step.subjects if isinstance(subject, Path)}
    others = sorted(name for name in names if name not in step.label)
    return f"“{step.label}”" + (f" in {', '.join(others)}" if others else "")


def _switch_theme(window: "Window") -> None:
    theme.apply("light" if theme.name() == "dark" else "dark")
    window.session.preferences.set("theme", theme.name())


def _show_palette(window: "Window") -> None:
    menus, session, blank = window.menus, window.session, theme.icon("circle-small", "faint")
    commands = [
        Choice(
            f"{action.menu.rpartition('/')[2]}: {action.title}".removeprefix(": "),
            action.shortcut.partition("; ")[0],
            theme.icon(action.icon) if action.icon else blank,
            partial(menus.run, action.id),
        )
        for action in menus.actions.values()
        if menus.is_enabled(action.id)
    ]
    name_of, page = session.project.assets.name_of, theme.icon("file-outline", "dim")
    files = [
        Choice(
            name_of(path).removeprefix("../"), session.project.kind(path), page, partial(session.open, path)
        )
        for path in session.project.files()
    ]
    CommandPalette(window, commands + files)


OPENING = (
    Action("new.project", "Project…", _new_project, menu="File/New", shortcut="Ctrl+Shift+N"),
    Action("open.project", "Open project…", _open_project, menu="File", shortcut="Ctrl+Shift+O"),
    Action("open.file", "Open file…", _open_file, menu="File", shortcut="Ctrl+O", icon="folder-open-outline"),
    Action("save", "Save all", _save, menu="File", shortcut="Ctrl+S", icon="content-save-outline"),
    Action(
        "undo",
        "Undo",
        _undo,
        menu="Edit",
        group="history",
        shortcut="Ctrl+Z",
        icon="undo",
        enabled=lambda session: session.project.next_undo,
    ),
    Action(
        "redo",
        "Redo",
        _redo,
        menu="Edit",
        group="history",
        shortcut="Ctrl+Shift+Z; Ctrl+Y",
        icon="redo",
        enabled=lambda session: session.project.next_redo,
    ),
    Action(
        "palette",
        "Command palette…",
        _show_palette,
        menu="View",
        group="palette",
        shortcut="Ctrl+K; Ctrl+Shift+P",
        icon="magnify",
    ),
)
"""They come first in their menus."""

CLOSING = (
    Action("quit", "Quit", lambda window: window.close(), menu="File", group="quit", shortcut="Ctrl+Q"),
    Action(
        "layout.reset", "Reset the layout", lambda window: window.reset_layout(), menu="View", group="look"
    ),
    Action(
        "theme",
        "Light theme",
        _switch_theme,
        menu="View",
        group="look",
        checked=lambda _: theme.name() == "light",
    ),
    Action("open.demo", "Open the demo", _open_demo, menu="Help", icon="castle"),
    Action(
        "shortcuts",
        "Keyboard shortcuts",
        lambda window: dialogs.show_shortcuts(window, window.menus.actions.values()),
        menu="Help",
        shortcut="F1",
        icon="keyboard-outline",
    ),
    Action("about", "About Playbench", dialogs.show_about, menu="Help"),
)
"""They come last."""


def all_actions(workspaces: Sequence[Workspace], panels: Sequence[Panel]) -> Iterator[Action]:
    yield from OPENING
    for number, workspace in enumerate(workspaces, 1):
        yield Action(
            f"workspace.{workspace.id}",
            f"{workspace.title} workspace",
            partial(lambda name, window: window.show_workspace(name), workspace.id),
            menu="View",
            group="workspaces",
            shortcut=f"Ctrl+{number}",
            icon=workspace.icon,
        )
    for panel in sorted(panels, key=lambda panel: panel.title):
        show = partial(lambda name, window: window.show_panel(name), panel.id)
        yield Action(f"panel.{panel.id}", panel.title, show, menu="View/Panel")
    for workspace in workspaces:
        yield from workspace.actions
    yield from CLOSING
