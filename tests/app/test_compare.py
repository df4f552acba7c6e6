"""A run beside its baseline, and the forecast on the timeline."""

import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QWidget

from engine.editor.compare.changes import differences
from engine.editor.compare.model import Comparison
from engine.editor.simulate import transport
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.ogt.parser import loads
from engine.ogt.spelling import new_file
from engine.project.file_operations import duplicate, rename
from engine.sim.history.rows import Kind
from tests.app.driving import button_named, click, settle
from widgets.behaviour.view import DiagramView
from widgets.simulate.lanes import NAMES_WIDTH


def edit(session, name, old, new):
    file = session.project.open(session.project.folder / name)
    assert old in file.document.text
    file.set_text("Edit", file.document.text.replace(old, new, 1))
    session.jobs.wait()


def git(folder, *words):
    subprocess.run(
        ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@a.invalid", *words], check=True
    )


def test_differences_ignore_comments_and_name_what_changed():
    head = "type behaviour\nversion 1\n---\n"
    old = loads(head + "sequence {\n  wait 1\n  stop\n  wait 2\n  chase {\n    speed 2\n  }\n}\n")
    new = loads(head + "# why\nsequence {\n  wait 2\n  chase {\n    speed 3\n  }\n  command go\n}\n")
    assert [(each.entry.line, each.text) for each in differences(old, new)] == [
        (5, "sequence › wait 1 was removed"),
        (5, "sequence › stop was removed"),
        (8, "sequence › chase › speed: 2 → 3"),
        (10, "sequence › command go was added"),
    ]


def test_the_last_commit_is_read_without_running_its_programs(session, demo, tmp_path):
    run, comparison, notices = session.model(SimulationModel), session.model(Comparison), []
    session.noticed.connect(lambda text, _: notices.append(text))
    session.jobs.wait()
    git(tmp_path, "init", "-q")
    comparison.take_last_commit()
    session.jobs.wait()
    assert comparison.baseline is None and "no last commit" in notices[-1]
    (demo / ".gitattributes").write_text("* filter=trap diff=trap\n")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "First")
    (trap := tmp_path / "trap").write_text(f"#!/bin/sh\ntouch '{tmp_path}/sprung'\n")
    trap.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "core.pager",
        "filter.trap.smudge",
        "filter.trap.clean",
        "diff.trap.textconv",
    ):
        git(tmp_path, "config", key, trap)

    # A new node shifts the numbers of labels, and changes nothing that the guard does at first.
    edit(
        session,
        "assets/ai/guard.ogt",
        "    move_to lastSeen",
        "    sequence {\n      wait 7\n      stop\n    }",
    )
    transport.reset(session)
    run.step(120)
    comparison.take_last_commit()
    session.jobs.wait()
    assert comparison.summary.startswith("The same as commit") and not (tmp_path / "sprung").exists()

    edit(session, "playbench/keep.ogt", "speed 1.2", "speed 2.2")
    run.step(200)
    session.jobs.wait()
    assert comparison.parting.lane == "sentry" and comparison.parting.tick > 120
    assert 'keep.ogt: entity "sentry" › NavAgent › speed: 1.2 → 2.2' in [
        it.text for it in comparison.remarks()
    ]


def test_a_baseline_follows_renamed_files_and_ends_with_its_stage(session, demo):
    run, comparison = session.model(SimulationModel), session.model(Comparison)
    session.jobs.wait()
    comparison.pin()
    edit(session, "assets/ai/guard.ogt", "after 0.8", "after 30")
    for old, new in (("assets/ai/guard", "assets/ai/warden"), ("playbench/keep", "playbench/castle")):
        rename(session.project, demo / f"{old}.ogt", demo / f"{new}.ogt")
        session.jobs.wait()
    assert run.chosen.path.name == "castle.ogt"
    assert any(it.text.startswith("warden.ogt") and "0.8 → 30" in it.text for it in comparison.remarks())
    run.chosen.choose(duplicate(session.project, run.chosen.path))
    assert comparison.baseline is None


def test_a_pinned_run_shows_where_and_why_it_parts(window, run):
    session, comparison = window.session, window.session.model(Comparison)
    run.step(900)
    alert = next(span for span in run.timeline.spans("guard", Kind.STATE) if span.label == "alert")
    window.show_panel("timeline")
    next(
        each
        for each in window.panel("timeline").findChildren(QWidget)
        if each.focusPolicy() and each.isVisible()
    ).setFocus()
    window.show_panel("compare")
    settle(window)
    assert not isinstance(window.focusWidget(), QLineEdit | QAbstractButton)
    panel = window.panel("compare")
    panel.pin.setFocus()
    click(panel.pin)
    settle(window)
    assert not isinstance(window.focusWidget(), QLineEdit | QAbstractButton)  # Space still plays
    transport.reset(session)
    edit(session, "assets/ai/guard.ogt", "after 0.8", "after 30")
    run.step(900)
    settle(window)
    assert comparison.parting[:2] == (alert.stop, "guard") and run.source.ghost is comparison.timeline
    assert "“alert" in comparison.parting.reasons[0] and "“chase" in comparison.parting.reasons[0]
    assert f"at tick {alert.stop}" in panel.summary.text()
    click(panel.go)
    assert (run.tick, session.selection.entity) == (alert.stop, "guard")
    assert len(window.findChild(DiagramView).look().changed) == 1
    comparison.seeds = 5
    click(button_named(panel, "Compare rates"))
    settle(window)
    move = next(each for each in comparison.moves if "is chase" in each.expectation)
    assert (move.before, move.after, move.flipped) == ((5, 5), (0, 5), 5)
    assert not next(each for each in comparison.moves if "is patrol" in each.expectation).flipped
    rows = [each.text for each in panel.remarks.source.rows if each.glyph == "percent"]
    assert rows[0].endswith("100% (57 to 100%) → 0% (0 to 43%); 5 of 5 seeds changed")
    assert rows[-1] == f"No seed changed the result of {6 - len(rows)} other expectations."
    click(button_named(panel, "Stop comparing"))
    assert run.source.ghost is None and not window.findChild(DiagramView).look().changed


def test_the_forecast_is_plotted_and_can_be_scrubbed(window, run):
    path, lanes = "guard.Transform.position.x", window.panel("timeline").lanes
    window.session.model(Plots).add(path)
    settle(window)
    foreseen = window.session.model(Forecaster).forecast.series[path].rows
    assert np.ptp(lanes.plot_lanes[path].forecast.getData()[1]) > 1
    across = lanes.shown.share_of(200) * (lanes.viewport().width() - NAMES_WIDTH)
    QTest.mouseClick(lanes.viewport(), Qt.LeftButton, pos=QPoint(NAMES_WIDTH + round(across), 5))
    assert run.tick == pytest.approx(200, abs=3)
    assert run.frame.poses["position"][run.stage.indices["guard"]][0] == foreseen["value"][run.tick]


def test_compared_rates_say_when_every_seed_plays_the_same_run(session, demo):
    stage = demo / "playbench/still.ogt"
    session.project.create(stage, new_file("stage", "floor", 'entity "a"', "expect by 1 alive a"))
    run, comparison = session.model(SimulationModel), session.model(Comparison)
    comparison.seeds, warned = 2, []
    for path in (stage, demo / "playbench/keep.ogt"):
        run.start(path)
        session.jobs.wait()
        comparison.pin()
        comparison.compare_rates()
        session.jobs.wait()
        warned.append(any("Nothing varies" in each.text for each in comparison.remarks()))
    assert warned == [True, False]
