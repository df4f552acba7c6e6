"""Recordings, pages and tables of results, and pictures of the view."""

import csv
import json
import os
import random
import shutil
import time
import zipfile
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from engine.ai import explain
from engine.editor.behaviour.live import LiveModel
from engine.editor.sharing import recording_format, recording_writer
from engine.editor.sharing.recording_format import MANIFEST, Opening
from engine.editor.sharing.recording_reader import read_recording
from engine.editor.sharing.recordings import recorder_of, show_recording
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.playtests import Playtests
from engine.editor.simulate.plots import Plots
from engine.editor.viewport.ground import GroundModel
from engine.level.files import file_beside
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import quote
from engine.progress import Progress
from engine.project.loading import load_stage_file
from engine.sim.history.history import History
from engine.sim.history.rows import Kind
from tests.app.driving import settle

NAME = '=<script>&"é'
STAGE = f"""type stage
version 1
---
name {quote(NAME)}
duration 1
entity "a" {{
  Velocity {{
    linear 1 0 0
  }}
  Perception {{
    sight 3
  }}
  vary {{
    position 1
  }}
}}
expect 0.5 a.Transform.position.x above 0.5 {{
  rate 0.1 0.9
}}
expect always a.Perception.sight above 4
measure last a.Transform.position.x
"""


def played(project, ticks):
    history = History(load_stage_file(project / "playbench/keep.ogt", Assets.around(project), Report()))
    history.advance(ticks)
    return history


def record(history, project, path, tick=0):
    return recorder_of(history, Assets.around(project), Opening(tick, "guard"), path)(Progress())


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(other := path.with_stem("other"), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return other


def reasons(frame, index):
    trace = frame.trace(index)
    return trace and [explain.why(trace, part) for part in trace.behaviour.parts.values()]


@pytest.fixture
def short(demo, tmp_path):
    return record(played(demo, 20), demo, tmp_path / "short.pbrec").path


@pytest.mark.parametrize("is_typescript", [False, True])
def test_a_recording_shows_the_same_run_without_its_project(demo, tmp_path, playbench, is_typescript):
    if is_typescript:
        playbench("convert", demo, "--out", tmp_path / "later")
        demo = tmp_path / "later"
    history = played(demo, 700)
    path = record(history, demo, tmp_path / "a raid é.PBREC", 650).path
    shutil.rmtree(demo)
    with zipfile.ZipFile(path) as archive:
        assert not any(str(tmp_path).encode() in archive.read(name) for name in archive.namelist())
    run = read_recording(path).run
    assert run.tick == 650
    for tick in (0, 1, 333, 650, 700):
        run.seek(tick)
        history.seek(tick)
        ours, theirs = run.frame(), history.frame()
        assert ours.tables.keys() == theirs.tables.keys()
        assert all(np.array_equal(ours.tables[name], theirs.tables[name]) for name in ours.tables)
        assert np.array_equal(ours.poses, theirs.poses) and np.array_equal(ours.corners, theirs.corners)
        for index in range(len(ours.alive)):
            assert reasons(ours, index) == reasons(theirs, index)
            assert ours.blackboard(index) == theirs.blackboard(index)
    assert run.timeline.marks("guard") == history.timeline.marks("guard") != []
    assert run.timeline.spans("guard", Kind.STATE) == history.timeline.spans("guard", Kind.STATE)


def test_a_large_run_is_thinned_but_not_around_its_tick(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(recording_format, "MAX_FRAMES", 40)
    written = record(played(demo, 300), demo, tmp_path / "long.pbrec", 151)
    ticks = [frame.tick for frame in read_recording(written.path).run.frames]
    assert len(ticks) <= 40 and {0, 149, 150, 151, 152, 300} <= set(ticks)
    assert f"{len(ticks)} of them in full" in str(written)
    assert recording_writer.thinned(ticks, read_recording(written.path).run.frame(), 151) == ticks


def test_a_recording_begins_at_the_last_edit(demo, tmp_path):
    history, stage = played(demo, 30), demo / "playbench/keep.ogt"
    stage.write_text(stage.read_text().replace("chase 3", "chase 4"))
    history.revise(played(demo, 0).loaded)
    history.advance(10)
    with pytest.raises(Refused, match="edited at tick 30"):
        record(history, demo, tmp_path / "run.pbrec", 29)
    run = read_recording(record(history, demo, tmp_path / "run.pbrec", 35).path).run
    assert (run.timeline.first_tick, run.timeline.last_tick) == (30, 40)
    assert run.stage.resources["Tuning"]["chase"] == 4
    assert run.timeline.spans("guard", Kind.STATE) == [(30, 41, "patrol")]


def test_a_loose_stage_with_nobody_on_it_can_be_recorded(tmp_path, playbench):
    (tmp_path / "empty.ogt").write_text("type stage\nversion 1\n---\nduration 1\n")
    playbench("record", tmp_path / "empty.ogt", "--out", tmp_path / "run.pbrec")
    assert len(read_recording(tmp_path / "run.pbrec").run.frames) == 61


def test_only_copies_that_are_old_and_unchanged_are_removed(short):
    old, edited, added_to, reopened = (
        read_recording(shutil.copyfile(short, short.with_stem(name))).stage
        for name in ("old", "edited", "added to", "reopened")
    )
    edited.write_text("mine")
    added_to.with_name("notes.txt").write_text("mine")
    for stamp in old.parents[2].glob("*.stamp"):
        os.utime(stamp, (0, time.time() - 31 * 24 * 3600))
    assert read_recording(short.with_stem("reopened")).stage == reopened
    assert [stage.exists() for stage in (old, edited, added_to, reopened)] == [False, True, True, True]


def test_damage_gets_a_message(short):
    whole, chance = short.read_bytes(), random.Random(1)
    middles = [chance.randrange(100, len(whole) - 8000) for _ in range(6)]
    for content in (
        b"",
        b"type stage",
        whole[:-30],
        *(whole[:at] + bytes(200) + whole[at + 200 :] for at in middles),
    ):
        short.write_bytes(content)
        with pytest.raises(Refused, match="damaged"):
            read_recording(short)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda members: members.update({MANIFEST: b'{"version": 2}'}), "newer-version"),
        (lambda members: members.update({"files/../escaped.ogt": b""}), "bad-recording"),
        (lambda members: members.pop("arrays/poses.npy"), "bad-recording"),
        (lambda members: members.update({"arrays/poses.npy": members["arrays/events.npy"]}), "bad-recording"),
        (
            lambda members: members.update(
                {"arrays/alive.npy": recording_format.to_npy(np.dtype("O"), (1,), bytes(8))}
            ),
            "bad-recording",
        ),
        (lambda members: members.update({f"files/{n}": b"" for n in range(20_000)}), "too-large"),
    ],
)
def test_an_archive_that_does_not_fit_is_refused(short, change, code):
    with pytest.raises(Refused) as refusal:
        read_recording(rewritten(short, change))
    assert refusal.value.problems[0].code == code


def test_nothing_outside_a_recording_is_read(short, demo):
    stage = read_recording(short).stage
    climb = "../" * len(stage.parts) + (demo / "assets/ai/guard.ogt").relative_to(demo.anchor).as_posix()
    assert (stage.parent / climb).is_file()
    stage.write_text(stage.read_text().replace("ai/guard.ogt", climb))
    report = Report()
    loaded = load_stage_file(stage, Assets.around(stage), report)
    assert "outside the recording" in report.errors[0].message
    assert not any(path.is_relative_to(demo) for path in loaded.files)
    with pytest.raises(Refused):
        file_beside(stage, climb)
    assert climb not in read_recording(short).stage.read_text() and climb in stage.read_text()


def test_the_command_writes_a_recording(demo, tmp_path, playbench):
    words = "record", demo / "playbench/keep.ogt", "--ticks", 30, "--out", tmp_path / "run.pbrec"
    assert json.loads(playbench(*words, "--at", 12, "--seed", 3, "--json").out)["frames"] == 31
    run = read_recording(tmp_path / "run.pbrec").run
    assert (run.tick, run.seed) == (12, 3)
    assert "guard" in playbench(*words, "--select", "gaurd").err


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_pages_and_tables_keep_names_as_text(tmp_path, playbench):
    stage, page, table = tmp_path / "=1+1.ogt", tmp_path / "page.html", tmp_path / "table.csv"
    stage.write_text(STAGE)
    found = json.loads(playbench("test", stage, "--seeds", 20, "--html", page, "--csv", table, "--json").out)
    read, rows = Page(page), list(csv.DictReader(table.read_text().splitlines()))
    assert NAME in read.text and "script" not in read.tags and not read.attributes & {"src", "href"}
    assert read.tags.count("svg") == 3 and str(tmp_path) not in read.text
    assert [int(row["passed"]) for row in rows[:2]] == [each["passed"] for each in found["expectations"]]
    assert [(row["stage"], row["met"]) for row in rows] == [
        ("'=1+1.ogt", met) for met in ("True", "False", "")
    ]
    sight = "--vary", "a.Perception.sight=2:6:3"
    playbench("sweep", stage, *sight, "--seeds", 4, "--html", page)
    assert Page(page).tags.count("polyline") == 1 and "6: 4 of 4, 100%" in Page(page).text
    assert Page(page).text.count("The same at every point") == 2
    playbench("sweep", stage, *sight, "--vary", "a.Perception.fov=10:20:2", "--seeds", 4, "--html", page)
    assert Page(page).tags.count("rect") == 6 and "2, 20: 0 of 4" in Page(page).text
    assert playbench("test", stage, "--html", stage).code and stage.read_text() == STAGE


def test_a_table_lists_the_expectation_that_could_not_be_judged(tmp_path, playbench):
    stage, table = tmp_path / "stage.ogt", tmp_path / "table.csv"
    stage.write_text(STAGE + "expect 1 nobody.sees\n")
    playbench("test", stage, "--csv", table)
    error, *judged = csv.DictReader(table.read_text().splitlines())
    assert (int(error["line"]), error["met"]) == (STAGE.count("\n") + 1, "False")
    assert "nobody" in error["outcome"] and judged


def test_the_window_exports_and_shows_a_recording(
    window, run, hands, demo, tmp_path, monkeypatch, open_window, playbench
):
    def export(action, name):
        for module in ("app.workspaces.sharing", "widgets.simulate.results"):
            monkeypatch.setattr(f"{module}.ask_where_to_export", lambda *_: tmp_path / name)
        window.menus.run(f"export.{action}")
        settle(window)
        return tmp_path / name

    window.session.model(Playtests).start()
    settle(window)
    playbench("test", demo, "--html", tmp_path / "same.html", "--csv", tmp_path / "same.csv")
    for suffix in (".html", ".csv"):
        assert export("playtest", f"ours{suffix}").read_bytes() == (tmp_path / f"same{suffix}").read_bytes()
    run.step(30)
    for name, form in (("view.png", "PNG"), ("view.JPG", "JPEG")):
        picture = Image.open(export("picture", name))
        assert picture.format == form and np.asarray(picture.convert("L")).std() > 5
    for form in ("GIF", "WEBP"):
        film = Image.open(export("animation", f"view.{form.lower()}"))
        assert (film.format, film.n_frames, run.tick) == (form, 6, 30)
    window.session.selection.pick_entity("sentry")
    window.session.model(Plots).add("hero.Hero.hp")
    recording = read_recording(export("recording", "run.pbrec"))

    other = open_window(recording.stage, "simulate")
    show_recording(other.session, recording)
    settle(other)
    shown, live = other.session.model(SimulationModel), other.session.model(LiveModel)
    assert (shown.source, shown.tick, live.agent) == (recording.run, 30, "sentry")
    assert [item.name for item in other.session.selection.subject.items] == ["sentry"]
    assert live.marks() and other.session.model(GroundModel).bake
    assert shown.timeline.series["hero.Hero.hp"].rows["value"].tolist() == [100] * 31
