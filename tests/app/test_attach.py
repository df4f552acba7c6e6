"""`playbench attach` and the window's Attach button, against a stand-in game."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.editor.attach.model import Attachment
from engine.editor.sharing.recording_reader import read_recording
from tests.app.driving import button_named, choose, click, settle, type_into
from tests.engine.link.stand_in import closed_port, stand_in
from widgets.stage.live_fields import LiveFields


@pytest.mark.parametrize("build", ["early", "late"])
def test_the_comparison_finds_the_tick_of_a_planted_difference(demo, playbench, build):
    def attach(*planted, ticks=70):
        with stand_in(demo / "playbench/keep.ogt", build) as game:
            game.plant(10, "teleport", "hero", (-11, 0, -5))  # the player's doing, which is no difference
            if planted:
                game.plant(*planted)
            ended = playbench("attach", demo, "--port", game.port, "--ticks", ticks, "--compare", "--json")
            return ended.code, json.loads(ended.out), game

    code, result, game = attach()
    assert result["comparison"] == {
        "parting": None,
        "compared": ["guard", "sentry", "imp", "runt"],
        "led": ["hero"],
        "unknown": ["where imp wanders", "where runt wanders"],
        "unsure": [],
    }
    assert (code, result["tick"], result["problems"]) == (0, 70, [])
    place = list(game.sim.get("guard.Transform.position"))
    guard = {"id": "guard", "behaviour": "guard", "state": "chase", "node": "chase", "position": place}
    assert result["agents"][1] == guard
    code, result, _ = attach(20, "teleport", "imp", (21, -2.4, 2), ticks=25)
    parting = result["comparison"]["parting"]
    assert (code, parting["tick"], parting["entity"]) == (1, 21, "imp")
    code, result, _ = attach(5, "set", "guard.Perception.sight", 1, ticks=15)  # so he misses the hero
    parting = result["comparison"]["parting"]
    assert (code, parting["tick"], parting["entity"]) == (1, 11, "guard")
    assert parting["what"] == (
        "is at “patrol: patrol beat” in the game, and at “alert: stop” here"
        " (Perception.sight is 1 in the game, and 10 here)"
    )


def test_the_command_records_a_running_game_and_reports_none(demo, playbench, tmp_path):
    with stand_in(demo / "playbench/keep.ogt", paused=False) as game:
        game.plant(8, "despawn", "hero")
        file = tmp_path / "game.pbrec"
        ended = playbench("attach", demo, "--port", game.port, "--ticks", 15, "--every-tick", "--out", file)
        assert (ended.code, game.paused) == (0, False)
        assert "guard  guard: patrol: patrol beat  at " in ended.out
    first, *_, last = frames = read_recording(file).run.frames
    assert (len(frames), first.find("hero"), last.find("hero"), last.doing(1)) == (16, 0, None, "patrol")
    assert " ".join(f"{part:.2f}" for part in last.poses["position"][1]) in ended.out
    ended = playbench("attach", demo, "--port", closed_port(), "--json")
    assert (ended.code, json.loads(ended.out)["problems"][0]["code"]) == (1, "no-game")


def test_the_window_attaches_drives_and_compares(window, run, demo, qtbot, tmp_path, monkeypatch):
    session, notices = window.session, []
    session.noticed.connect(lambda text, _: notices.append(text))
    window.resize(1280, 720)
    menu = button_named(window.top_bar, "Attach")
    with stand_in(demo / "playbench/keep.ogt") as game:
        game.plant(12, "teleport", "guard", (-6, 0, -3))
        choose(menu, "Record every tick (slows the game)")
        choose(menu, "Another port or output folder…")
        port = QApplication.activePopupWidget().focusWidget()
        QTest.keyClicks(port, str(game.port))
        assert port.text() == str(game.port)
        QTest.keyClick(port, Qt.Key_Return)
        qtbot.waitUntil(lambda: session.model(Attachment).is_attached, timeout=60_000)
        assert isinstance(window.panel("inspector").page, LiveFields)
        choose(menu, "Make a stage from here")
        click(button_named(window.top_bar, "Play or pause (Space)"))
        qtbot.waitUntil(lambda: run.tick > 20, timeout=60_000)
        click(button_named(window.top_bar, "Play or pause (Space)"))
        settle(window)
        assert window.panel("graph").editor.live.sentence().startswith("guard: patrol")
        choose(menu, "Compare with the prediction from tick 0")
        settle(window)
        assert notices[-1].startswith("The game parts from the prediction at tick 13: guard is ")
        assert run.tick == 13
        assert not button_named(window.panel("view"), "Throw a noise").isEnabled()
        choose(menu, "What the comparison found…")
        card = QApplication.activePopupWidget()
        assert any("where imp wanders" in each.text() for each in card.findChildren(QLabel))
        card.close()
        qtbot.waitUntil(lambda: "the prediction at tick 13" in window.panel("timeline").parting.text())
        assert window.width() == 1280
        click(button_named(page := window.panel("inspector").page, "Perception"))
        type_into(page.controls["Perception.sight"], "4")
        qtbot.waitUntil(lambda: game.sim.get("guard.Perception.sight") == 4, timeout=10_000)
        file = tmp_path / "game.pbrec"
        monkeypatch.setattr("widgets.attach.button.ask_where_to_export", lambda *_: file)
        choose(menu, "Save the recording…")
        settle(window)
        assert read_recording(file).run.timeline.last_tick == run.last_tick
        session.open(demo / "playbench/game-at-0.ogt")
        settle(window)
        assert not isinstance(window.panel("inspector").page, LiveFields)
        assert run.history.stage.name == "The game at tick 0"
        choose(menu, "Show the game")
        choose(menu, "Detach")
        assert run.last_tick > 20 and not run.source.is_live


def test_a_typescript_project_with_no_stage_is_watched_while_it_runs(demo, playbench, tmp_path):
    project = tmp_path / "new"
    assert playbench("convert", demo, "--out", project).code == 0
    with stand_in(project / "playbench/keep.ogt", paused=False) as game:
        (project / "playbench/keep.ogt").unlink()
        ended = playbench("attach", project, "--port", game.port, "--ticks", 20, "--compare", "--json")
        result = json.loads(ended.out)
        assert (result["problems"], "pause" in game.calls) == ([], False)
        assert result["agents"][1]["state"] == game.sim.get("guard.state") == "patrol"
        assert (ended.code, result["comparison"]["parting"]) == (0, None)
        assert result["comparison"]["compared"] == ["guard", "sentry", "imp", "runt"]
