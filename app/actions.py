"""The actions that belong to no one workspace."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

import resources
from app import dialogs
from app.command_palette import show_palette
from app.importing import choose_imports
from app.workspace import Host, Panel, WindowAction, Workspace
from engine.editor.generations import ask_generation, can_convert_file, convert_and_report
from engine.ogt.generation import Generation, is_project
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.project.starters import copy_of_demo, new_project
from engine.project.undo import UndoStep
from widgets import theme

_OPENABLE = (
    "Files, recordings, levels and sounds "
    "(*.ogt *.ts *.pbrec *.gltf *.glb *.obj *.stl *.ply *.dae *.tmj *.ldtk *.wav *.flac *.ogg *.mp3)"
)


def _new_project(host: Host) -> None:
    if chosen := QFileDialog.getExistingDirectory(host.window(), "Choose or make a folder for the project"):
        folder = Path(chosen)
        if is_project(folder):
            host.open_path(folder)
        elif generation := ask_generation(host.session, "New project", "Which Origin is the game for?"):
            host.open_path(new_project(folder, generation))


def _ask_other_generation(session: Session, what: str) -> Generation | None:
    text = f"Which Origin should the copy be for? This {what} stays as it is."
    return ask_generation(session, f"Convert the {what}", text, but=session.project.settings.generation)


def _convert_project(host: Host) -> None:
    session, folder = host.session, host.session.project.folder
    if generation := _ask_other_generation(session, "project"):
        offered = folder.with_name(f"{folder.name}-{generation.value}")
        if target := _ask_new_place(host, "Name the new project's folder", offered):
            convert_and_report(session, folder, target, generation, host.open_path)


def _convert_file(host: Host) -> None:
    session, path = host.session, host.session.selection.file
    if path and (generation := _ask_other_generation(session, "file")):
        name = path.with_suffix(".ts" if generation is Generation.TYPESCRIPT else ".ogt").name
        if target := _ask_new_place(host, "Name the new file", session.project.folder.parent / name):
            convert_and_report(session, path, target, generation)


def _ask_new_place(host: Host, title: str, offered: Path) -> Path | None:
    """Converting replaces nothing, so the dialog must not offer to."""
    options = QFileDialog.Option.DontConfirmOverwrite
    chosen = QFileDialog.getSaveFileName(host.window(), title, str(offered), options=options)[0]
    return Path(chosen) if chosen else None


def _open_project(host: Host) -> None:
    if folder := QFileDialog.getExistingDirectory(host.window(), "Open a project"):
        host.open_path(Path(folder))


def _open_file(host: Host, kinds: str = _OPENABLE) -> None:
    if path := QFileDialog.getOpenFileName(host.window(), "Open", str(host.session.project.folder), kinds)[0]:
        host.open_path(Path(path))


def _demo_action(name: str, title: str, demo: Path, icon: str) -> WindowAction:
    return WindowAction(
        title, lambda host: host.open_path(copy_of_demo(demo)), id=name, menu="File/Open a demo", icon=icon
    )


def _save(host: Host) -> None:
    dialogs.finish_typing()
    session, project = host.session, host.session.project
    files = project.modified
    project.save(files)
    news = [f"Saved {', '.join(file.path.name for file in files)}."] if files else []
    if stages := list(project.inputs.by_stage):  # as steps they would change every run, so that is a choice
        inputs = " and ".join(map(project.inputs.describe, stages))
        news.append(f"Not saved: {inputs}. Simulate ▸ Save inputs into the stage keeps them.")
    session.notify(" ".join(news) or "All is saved.", Severity.WARNING if stages else None)


def _undo(host: Host) -> None:
    if step := host.session.project.next_undo:
        host.session.project.undo()
        host.session.notify(f"Undid {_describe(step)}.")


def _redo(host: Host) -> None:
    if step := host.session.project.next_redo:
        host.session.project.redo()
        host.session.notify(f"Redid {_describe(step)}.")


def _describe(step: UndoStep) -> str:
    names = {subject.name for subject in step.subjects if isinstance(subject, Path)}
    others = sorted(name for name in names if name not in step.label)
    return f"“{step.label}”" + (f" in {', '.join(others)}" if others else "")


def _switch_theme(host: Host) -> None:
    theme.apply("light" if theme.name() == "dark" else "dark")
    host.session.preferences.set("theme", theme.name())


def _show_workspace(workspace: Workspace, host: Host) -> None:
    host.show_workspace(workspace.id)


def _show_panel(panel: Panel, host: Host) -> None:
    host.show_panel(panel.id)


OPENING = (
    WindowAction("Project…", _new_project, id="new.project", menu="File/New", shortcut="Ctrl+Shift+N"),
    WindowAction("Open project…", _open_project, id="open.project", menu="File", shortcut="Ctrl+Shift+O"),
    WindowAction(
        "Open file…", _open_file, id="open.file", menu="File", shortcut="Ctrl+O", icon="folder-open-outline"
    ),
    WindowAction(
        "Open recording…", partial(_open_file, kinds="Recordings (*.pbrec)"), id="open.recording", menu="File"
    ),
    _demo_action("open.demo", "The Keep: guards, sight and sound", resources.DEMO, "castle"),
    _demo_action("open.crossing", "The Crossing: a ladder, water and a crowd", resources.CROSSING, "bridge"),
    WindowAction("Import…", choose_imports, id="import", menu="File", icon="import"),
    WindowAction(
        "Project…",
        _convert_project,
        id="convert.project",
        menu="File/Convert",
        enabled=lambda session: is_project(session.project.folder),
    ),
    WindowAction("File…", _convert_file, id="convert.file", menu="File/Convert", enabled=can_convert_file),
    WindowAction("Save all", _save, id="save", menu="File", shortcut="Ctrl+S", icon="content-save-outline"),
    WindowAction(
        "Undo",
        _undo,
        id="undo",
        menu="Edit",
        group="history",
        shortcut="Ctrl+Z",
        icon="undo",
        enabled=lambda session: session.project.next_undo,
    ),
    WindowAction(
        "Redo",
        _redo,
        id="redo",
        menu="Edit",
        group="history",
        shortcut="Ctrl+Shift+Z; Ctrl+Y",
        icon="redo",
        enabled=lambda session: session.project.next_redo,
    ),
    WindowAction(
        "Command palette…",
        show_palette,
        id="palette",
        menu="View",
        group="palette",
        shortcut="Ctrl+K; Ctrl+Shift+P",
        icon="magnify",
    ),
)
"""They come first in their menus."""

CLOSING = (
    WindowAction(
        "Quit", lambda host: host.window().close(), id="quit", menu="File", group="quit", shortcut="Ctrl+Q"
    ),
    WindowAction(
        "Reset the layout", lambda host: host.reset_layout(), id="layout.reset", menu="View", group="look"
    ),
    WindowAction(
        "Light theme",
        _switch_theme,
        id="theme",
        menu="View",
        group="look",
        checked=lambda _: theme.name() == "light",
    ),
    WindowAction(
        "Keyboard shortcuts",
        lambda host: dialogs.show_shortcuts(host.window(), host.all_actions()),
        id="shortcuts",
        menu="Help",
        shortcut="F1",
        icon="keyboard-outline",
    ),
    WindowAction("About Playbench", lambda host: dialogs.show_about(host.window()), id="about", menu="Help"),
)
"""They come last."""


def all_actions(workspaces: Sequence[Workspace], panels: Sequence[Panel]) -> Iterator[WindowAction]:
    yield from OPENING
    for number, workspace in enumerate(workspaces, 1):
        yield WindowAction(
            f"{workspace.title} workspace",
            partial(_show_workspace, workspace),
            id=f"workspace.{workspace.id}",
            menu="View",
            group="workspaces",
            shortcut=f"Ctrl+{number}",
            icon=workspace.icon,
        )
    for panel in sorted(panels, key=lambda panel: panel.title):
        yield WindowAction(
            panel.title, partial(_show_panel, panel), id=f"panel.{panel.id}", menu="View/Panel"
        )
    for workspace in workspaces:
        yield from workspace.actions
    yield from CLOSING
