import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea, QTreeView

from engine.editor.behaviour.model import BehaviourModel
from engine.editor.mix.subjects import GameState, MixSettings
from engine.editor.stage.editor import StageEditor
from tests.app.driving import settle
from widgets.forms.number_field import NumberField


def behaviour_views(session, demo):
    session.open(demo / "assets/ai/guard.ogt")
    model = session.model(BehaviourModel)
    yield
    patrol = next(node for node in model.behaviour.every_node if node.kind.keyword == "patrol")
    for part in (model.behaviour.states[1], model.behaviour.transitions[0], patrol):
        yield model.reveal(part.entry.line)


def navmesh_views(session, demo):
    yield session.open(demo / "assets/nav/keep.ogt")
    yield session.model(StageEditor).select(session.model(StageEditor).boxes[0])


def mix_views(session, demo):
    for subject in (GameState("menu"), MixSettings(), demo / "assets/audio/alarm.wav"):
        yield session.selection.inspect(subject)
    for panel in ("waveform", "presets", "render"):
        yield session.show_panel(panel)


@pytest.mark.parametrize("views", [behaviour_views, navmesh_views, mix_views])
def test_nothing_scrolls_sideways_or_cuts_a_number_at_1280_by_720(open_window, demo, views):
    window = open_window(demo, views.__name__.removesuffix("_views"))
    window.resize(1280, 720)
    for _ in views(window.session, demo):
        window.session.jobs.wait()
        for _ in range(4):  # each turn settles one more level of layouts
            QApplication.processEvents()
        assert window.size().toTuple() == (1280, 720)
        areas = (
            area for area in window.findChildren(QScrollArea) if area.isVisible() and not area.objectName()
        )
        assert [area.widget() for area in areas if area.horizontalScrollBar().isVisible()] == []
        numbers = (
            each
            for each in window.findChildren(QLineEdit)
            if isinstance(each, NumberField) and each.isVisible()
        )
        assert [
            n.text()
            for n in numbers
            if n.fontMetrics().horizontalAdvance(n.text()) > n.width() - 16 - 2 * n.textMargins().left()
        ] == []


def test_the_side_columns_keep_their_width_and_have_room_for_lists(window, run):
    entities, project = window.panel("entities").rows, window.panel("project").tree
    wide = entities.width(), window.panel("inspector").width()
    window.resize(1280, 720)
    run.step(1)
    settle(window)
    assert (entities.width(), window.panel("inspector").width()) == wide
    for rows in (entities, project):
        assert rows.viewport().height() >= 10 * rows.sizeHintForRow(0)
    for column in range(2):
        assert QTreeView.sizeHintForColumn(entities, column) <= entities.columnWidth(column)


def test_the_window_starts_without_importing_what_only_some_jobs_need():
    late = {"numba", "pyqtgraph", "scipy.sparse", "scipy.spatial", "trimesh", "websockets"}
    code = f"import sys, app.launch; sys.exit(' '.join({late} & sys.modules.keys()) or None)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_four_lanes_fit_and_the_keyboard_stays_where_the_user_works(window):
    window.resize(1280, 720)
    settle(window)
    lanes = window.panel("timeline").lanes
    assert len({lanes.lane_at(QPoint(5, y)) for y in range(lanes.viewport().height())} - {None}) >= 4

    editor, inspector = window.session.model(StageEditor), window.panel("inspector")
    editor.select(editor.entities[0])
    settle(window)
    inspector.findChild(QLineEdit).setFocus()
    editor.rename(editor.entities[0], "renamed")
    settle(window)
    assert window.focusWidget() is inspector

    project = window.panel("project")
    index = project.model.index_of(window.session.project.folder / "assets/ai/imp.ogt")
    project.tree.scrollTo(index)
    QTest.mouseClick(project.tree.viewport(), Qt.LeftButton, pos=project.tree.visualRect(index).center())
    settle(window)
    assert (window.workspace.id, window.focusWidget()) == ("behaviour", project.tree)
