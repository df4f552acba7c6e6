"""Files and unsaved work, in the real window."""

import gc
import shutil

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QMessageBox

from engine.editor.simulate.inputs import RecordedInputs
from engine.project.project import Project
from tests.app.driving import button_named, click, settle
from widgets.navmesh.import_dialog import ImportDialog

GUARD = "assets/ai/guard.ogt"


def in_the_dialog(act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))


def answer(name, heard=None):
    in_the_dialog(
        lambda box: (heard is not None and heard.append(box.text()), click(button_named(box, name)))
    )


def edit_guard(window):
    file = window.session.project.open(window.session.project.folder / GUARD)
    file.set_text("Edit", file.document.text + "# mine\n")
    return file


def test_recorded_inputs_set_the_dot_and_are_asked_about(window, run, demo, tmp_path):
    run.step(30)
    window.session.model(RecordedInputs).noise((1, 0, 1))
    window.menus.run("save")
    assert "•" in window.windowTitle() and "Not saved: 1 input" in window.status.notice.text()
    asked = []
    for leave in (
        window.close,
        lambda: window.open_path(tmp_path),
        lambda: window.menus.run("simulate.reset"),
    ):
        answer("Cancel", asked)
        leave()
    assert ["1 input recorded in keep.ogt" in text for text in asked] == [True] * 3
    assert run.tick == 30
    in_the_dialog(lambda box: click(box.button(QMessageBox.Save)))
    assert window.close()
    assert 'at 0.5 "noise:1,0,1:1"' in (demo / "playbench/keep.ogt").read_text()


def test_shortcuts_work_in_a_floating_panel(window, run, qtbot):
    file, dock = edit_guard(window), window.docks.manager.findDockWidget("graph")
    dock.setFloating()
    floating = dock.floatingDockContainer()
    with qtbot.waitActive(floating):
        floating.activateWindow()
    graph = window.panel("graph").canvas
    graph.setFocus()
    QTest.keyClick(graph, Qt.Key_S, Qt.ControlModifier)
    assert file.path.read_text().endswith("# mine\n")
    QTest.keyClick(graph, Qt.Key_Z, Qt.ControlModifier)
    QTest.keyClick(graph, Qt.Key_Space)
    assert (file.modified, run.playing) == (True, True)


def test_outside_changes_arrive_by_themselves_and_an_idle_window_reads_nothing(
    open_window, tmp_path, qtbot, monkeypatch
):
    (tmp_path / "assets/deep/empty").mkdir(parents=True)
    window = open_window(tmp_path, "behaviour")
    project, surveys, survey = window.session.project, [], Project.survey_disk
    monkeypatch.setattr(Project, "survey_disk", lambda *given: surveys.append(1) or survey(*given))

    def is_idle():
        surveys.clear()
        QTest.qWait(1300)
        return not surveys

    assert any(is_idle() for _ in range(5))
    path = tmp_path / "assets/deep/empty/new.ogt"
    path.write_text("type behaviour\nversion 1\n---\n")
    qtbot.waitUntil(lambda: path in project.files("behaviour"), timeout=20_000)
    file = project.open(path)
    file.set_text("Edit", file.document.text + "# mine\n")
    path.write_bytes(b"type behaviour\n# gar\xe9\n")
    qtbot.waitUntil(lambda: file in window.banners.shown, timeout=20_000)
    texts = [label.text() for label in window.banners.findChildren(QLabel)]
    assert any("new.ogt" in text and "not UTF-8" in text for text in texts)


def test_opening_a_model_from_outside_offers_to_import_it(window, demo, tmp_path):
    model, left = shutil.copy(demo / "assets/models/keep.glb", tmp_path / "crypt.glb"), []
    window.project_wanted.connect(left.append)
    answer("Import")
    window.open_path(model)
    settle(window)
    click(window.findChild(ImportDialog).confirm)
    settle(window)
    assert ((demo / "assets/models/crypt.glb").exists(), window.workspace.id, left) == (True, "navmesh", [])


def test_a_loose_behaviour_is_imported_as_one_undo_step(window, demo, tmp_path):
    source, project = shutil.copy(demo / "assets/ai/imp.ogt", tmp_path / "rat.ogt"), window.session.project
    answer("Import")
    window.open_path(source)
    [copy] = project.modified
    assert (copy.path, copy.document.text) == (demo / "assets/ai/rat.ogt", source.read_text())
    assert window.panel("graph").model.file is copy
    project.undo()
    assert not project.modified


@pytest.mark.parametrize("name", ["keep", "hero"])
def test_an_export_gets_its_suffix_before_the_question_and_spares_models(window, demo, monkeypatch, name):
    model, asked = demo / f"assets/models/{name}.glb", []
    before = model.read_bytes()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(model.with_suffix("")), ""))
    in_the_dialog(lambda box: (asked.append(box.text()), click(box.button(QMessageBox.Yes))))
    window.menus.run(next(name for name in window.menus.actions if "export" in name and "navmesh" in name))
    settle(window)
    assert (asked, model.read_bytes()) == ([f"{name}.glb is already there. Replace it?"], before)
    assert "error" in window.banners.shown


def test_the_project_panel_renames_copies_deletes_and_lists_users(window, run, demo):
    panel, project = window.panel("project"), window.session.project
    window.session.open(demo / GUARD)
    window.show_workspace("simulate")
    panel.menu.popup(panel.mapToGlobal(panel.rect().center()))
    assert [action.text().partition(":")[0] for action in panel.menu.users.actions()][:1] == [
        "playbench/keep.ogt"
    ]
    assert panel.menu.actions()[0].menu() is window.menus.menu("File/New")
    panel.menu.close()

    def press(*key):
        window.activateWindow()
        settle(window)
        panel.tree.setFocus()
        return lambda: QTest.keyClick(panel.tree, *key)

    press(Qt.Key_F2)()
    field = QApplication.activeModalWidget().findChild(QLineEdit)
    QTest.keyClicks(field, "warden")
    QTest.keyClick(field, Qt.Key_Return)
    warden = demo / "assets/ai/warden.ogt"
    settle(window)
    assert (window.session.selection.file, window.panel("graph").model.file.path) == (warden, warden)
    assert window.workspace.id == "simulate"
    assert warden in run.stage.files and window.session.problems.all == []
    press(Qt.Key_D, Qt.ControlModifier)()
    assert warden.with_stem("warden-2").exists()
    delete = press(Qt.Key_Delete)
    answer("Delete")
    delete()
    settle(window)
    assert not warden.exists() and not panel.model.index_of(warden).isValid()
    shown = window.panel("graph").model.file
    assert shown is None or shown.is_open
    for _ in range(3):
        window.menus.run("undo")
    settle(window)
    assert (project.next_undo, project.modified, demo / GUARD in run.stage.files) == (None, [], True)


def test_panels_outlive_the_garbage_collector(window):
    for panel in ("view", "project", "inspector"):
        window.show_panel(panel)
    gc.collect()
    assert all(window.panel(panel).isVisible() for panel in ("view", "project", "inspector"))
