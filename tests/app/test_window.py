import sys
import threading

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QTreeWidget, QWidget

from app.launch import Launcher
from app.window import PANELS, WORKSPACES
from engine.editor.simulate.model import SimulationModel
from engine.editor.viewport.ground import GroundModel
from engine.project.file_watcher import FileWatcher
from engine.project.starters import new_project
from tests.app.driving import button_named, click, click_row, settle
from widgets import theme

GUARD = "assets/ai/guard.ogt"


def edit_guard(window):
    file = window.session.project.open(window.session.project.folder / GUARD)
    file.set_text("Edit", file.document.text.replace("after 0.8", "after 2"))
    return file


def answer(button):
    QTimer.singleShot(0, lambda: click(QApplication.activeModalWidget().button(button)))


def test_layouts_name_real_panels_and_no_shortcut_is_taken_twice(window):
    layouts = [workspace.layout for workspace in WORKSPACES]
    named = {
        p for each in layouts for tabs in (*each.left, *each.centre, *each.right, *each.bottom) for p in tabs
    }
    assert named == {panel.id for panel in PANELS}
    actions = window.menus.actions.values()
    keys = [(action.panel, key) for action in actions for key in action.shortcut.split("; ") if key]
    assert len(keys) == len(set(keys))
    assert not {key for panel, key in keys if panel} & {key for panel, key in keys if not panel}


@pytest.mark.parametrize("is_empty", [False, True])
def test_every_panel_opens_and_fits_a_small_screen(open_window, demo, tmp_path, is_empty):
    window = open_window(new_project(tmp_path / "empty") if is_empty else demo)
    settle(window)
    for number, workspace in enumerate(WORKSPACES):
        QTest.keyClick(window, Qt.Key(Qt.Key_1 + number), Qt.ControlModifier)
        assert window.workspace is workspace
        layout = workspace.layout
        for panel in (
            p for tabs in (*layout.left, *layout.centre, *layout.right, *layout.bottom) for p in tabs
        ):
            window.show_panel(panel)
            window.session.advance(0.1)
            QApplication.processEvents()
            assert window.panel(panel).isVisible()
            assert window.minimumSizeHint().width() <= 1280, panel
            assert window.minimumSizeHint().height() <= 680, panel
    assert window.session.problems.all == []
    assert window.session.project.modified == []


def test_a_malformed_file_is_listed_while_the_rest_runs_and_a_click_mends_it(open_window, demo):
    slip = demo / "assets/ai/slip.ogt"
    slip.write_text("type behaviour\nversion 1\n---\ntree {\n  wandr\n}\n")
    window = open_window(demo, "simulate")
    window.show_panel("problems")
    settle(window)
    problems = window.panel("problems")
    assert problems.model.index(0, 0).data() == "slip.ogt:5"
    assert window.session.model(SimulationModel).simulation
    click_row(problems.rows, 0)
    assert (window.workspace.id, window.session.selection.file) == ("behaviour", slip)
    window.show_panel("problems")
    settle(window)
    fix = problems.rows.visualRect(problems.model.index(0, 2))
    QTest.mouseClick(problems.rows.viewport(), Qt.LeftButton, pos=fix.center())
    QTest.keyClick(window, Qt.Key_S, Qt.ControlModifier)
    settle(window)
    assert ("  wander\n" in slip.read_text(), problems.model.rows) == (True, [])


@pytest.mark.parametrize("name", ["ogt/levels/ai-nav/assets/nav/yard.ogt", "meshes/dungeon.obj"])
def test_a_real_level_opens_by_path_and_bakes(open_window, corpus, name):
    window = open_window(corpus / name)
    settle(window)
    assert window.workspace.id == "navmesh"
    assert len(window.session.model(GroundModel).bake.mesh.polygons) > 0


def test_closing_with_changes_asks_and_a_failed_save_keeps_the_window(window):
    file = edit_guard(window)
    answer(QMessageBox.Cancel)
    assert not window.close()
    file.path.chmod(0o444)
    answer(QMessageBox.Save)
    assert not window.close()
    assert "error" in window.banners.shown
    file.path.chmod(0o644)
    answer(QMessageBox.Save)
    assert window.close()
    assert "after 2" in file.path.read_text()


def test_an_outside_change_to_an_edited_file_asks(window):
    file = edit_guard(window)
    file.path.write_text(file.saved_text.replace("after 0.8", "after 3.5"))
    window.session.model(FileWatcher).survey()
    settle(window)
    click(button_named(window.banners, "Reload"))
    assert ("after 3.5" in file.document.text, file.modified, window.banners.shown) == (True, False, {})


def test_the_palette_finds_commands_and_files(window):
    for typed in ("light theme", "guard.ogt"):
        window.menus.run("palette")
        palette = QApplication.activePopupWidget()
        QTest.keyClicks(palette.search, typed)
        QTest.keyClick(palette.search, Qt.Key_Up)
        QTest.keyClick(palette.search, Qt.Key_Return)
    assert (theme.name(), window.session.selection.file.name) == ("light", "guard.ogt")
    theme.apply("dark")


def test_the_sheet_of_shortcuts_names_a_submenu(window):
    window.menus.run("shortcuts")
    (rows,) = (each for each in window.findChildren(QTreeWidget) if each.accessibleName() == "Shortcuts")
    titles = {row.text(1): row.text(0) for row in rows.topLevelItem(0).takeChildren()}
    assert (titles["Ctrl+Shift+N"], titles["Ctrl+S"]) == ("New: Project…", "Save all")
    rows.window().close()


def test_a_layout_is_remembered_until_it_is_reset(window):
    window.docks.manager.findDockWidget("project").toggleView(False)
    window.show_workspace("navmesh")
    window.show_workspace("simulate")
    assert not window.panel("project").isVisible()
    window.menus.run("layout.reset")
    assert window.panel("project").isVisible()


@pytest.mark.parametrize("where", ["window", "thread"])
def test_an_unexpected_exception_is_logged_and_shown_and_work_is_still_saved(
    qapp, demo, private_home, monkeypatch, where
):
    for module, hook in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(module, hook, getattr(module, hook))
    launcher = Launcher(qapp)
    window = launcher.open(demo, "behaviour")
    file = edit_guard(window)
    loop = QEventLoop()  # under `QTest.qWait`, PySide crashes if an `event` override follows an exception
    thread = threading.Thread(target=lambda: 1 / 0)
    QTimer.singleShot(0, (lambda: 1 / 0) if where == "window" else lambda: (thread.start(), thread.join()))
    QTimer.singleShot(50, loop.quit)
    loop.exec()
    qapp.processEvents()
    assert "error" in window.banners.shown
    assert "ZeroDivisionError" in next(private_home.rglob("playbench.log")).read_text()
    window.menus.run("save")
    assert "after 2" in file.path.read_text()
    window.close()


def test_an_idle_window_paints_nothing(window, hands, qapp, qtbot):
    painted = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Paint:
                painted.append(watched)
            return False

    def paints_in_some_frames():
        painted.clear()
        for _ in range(3):
            window.session.advance(60)
            qapp.processEvents()
        return painted

    watcher = Watcher(window)
    for widget in (window, *window.findChildren(QWidget)):
        widget.installEventFilter(watcher)
    qtbot.waitUntil(lambda: paints_in_some_frames() == [], timeout=20_000)
