"""What a tick repaints in the real window."""

import numpy as np

from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.time_window import TimeWindow
from engine.sim.history.rows import Kind
from tests.app.driving import settle
from tests.widgets.screen import Repaints, assert_screen_is_fresh, pixels_of
from widgets.simulate.lanes import COMPACT_HEIGHT, NAMES_WIDTH, RULER_HEIGHT, Lane


def test_the_timeline_repaints_only_around_the_cursor_and_leaves_nothing_stale(window, run, qtbot):
    lanes = window.panel("timeline").lanes
    window.session.model(Forecaster).set_seconds(0)
    for ticks in (7, 60, 200, 400):
        run.step(ticks)
        settle(window)
    assert_screen_is_fresh(lanes, qtbot)
    repaints = Repaints(lanes.viewport())
    run.step(5)
    settle(window)
    assert 0 < repaints.region.boundingRect().width() < lanes.width() / 8
    run.seek(100)
    window.session.selection.pick_entity("sentry")
    settle(window)
    assert_screen_is_fresh(lanes, qtbot)


def test_the_timeline_leaps_ahead_of_a_playing_run_but_not_of_a_drag():
    shown = TimeWindow(0, 1000)
    shown.reveal(980)
    assert shown.first == 5
    shown.reveal(990, leaps=True)
    shown.reveal(1200, leaps=True)
    assert shown.first == 240


def test_a_quiet_tick_repaints_one_card_of_the_graph_and_no_row_of_entities(window, run, qtbot):
    graph, rows = window.panel("graph").editor.canvas, window.panel("entities").rows.viewport()
    run.step(60)
    settle(window)
    qtbot.waitUntil(lambda: graph._share == 1)
    assert_screen_is_fresh(graph, qtbot)
    of_graph, of_rows = Repaints(graph), Repaints(rows)
    run.step(12)
    settle(window)
    assert 0 < of_graph.region.boundingRect().height() < graph.height() / 2
    assert of_rows.region.isEmpty()
    assert_screen_is_fresh(graph, qtbot)
    run.step(450)  # the guard gives chase
    settle(window)
    assert not of_rows.region.isEmpty()


def test_in_compact_lanes_sounds_keep_off_the_bars(window, run, monkeypatch):
    lanes = window.panel("timeline").lanes
    lanes.setFixedHeight(RULER_HEIGHT + 4 * COMPACT_HEIGHT)
    run.step(300)
    settle(window)
    marks, top = run.timeline.marks, RULER_HEIGHT + lanes.lanes.index(Lane("guard")) * COMPACT_HEIGHT
    top -= lanes.verticalScrollBar().value()
    with_sounds = pixels_of(lanes.grab())
    monkeypatch.setattr(
        run.timeline, "marks", lambda *at: [m for m in marks(*at) if m.kind is not Kind.SOUND]
    )
    lanes.refresh()
    differs = (with_sounds != pixels_of(lanes.grab()))[top : top + COMPACT_HEIGHT, NAMES_WIDTH:]
    assert 0 < np.nonzero(differs)[0].max() < 7
