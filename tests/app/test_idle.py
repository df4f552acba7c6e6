"""A window with nothing to do stops beating, and whatever happens next starts it again."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

import app.window
from engine.audio.clips.clip import Clip
from engine.audio.components import RATE
from engine.editor.attach.model import Attachment
from engine.editor.mix.model import MixModel
from engine.project.session import AWAKE_SECONDS
from engine.project.user_data import user_folder
from tests.engine.link.stand_in import stand_in

GUARD = "assets/ai/guard.ogt"


@pytest.fixture
def fall_asleep(window, qtbot, monkeypatch):
    """Hurries the window's clock until it is idle. Its rare beat then never comes, to hide no lost wake."""
    monkeypatch.setattr(app.window, "_IDLE_MILLISECONDS", 3_600_000)
    session, beats = window.session, []
    session.frame.connect(beats.append)

    def is_asleep():
        session.advance(AWAKE_SECONDS)
        QTest.qWait(20)
        beats.clear()
        QTest.qWait(50 if session.is_idle else 0)
        return session.is_idle and not beats

    return lambda: qtbot.waitUntil(is_asleep, timeout=30_000)


def stays_awake(session):
    for _ in range(3):
        session.advance(AWAKE_SECONDS)
    return not session.is_idle


def test_jobs_edits_and_other_programs_wake_the_window(window, demo, fall_asleep, qtbot):
    session, results = window.session, []
    fall_asleep()
    session.jobs.start("sum", "", lambda progress: 1 + 1, results.append, needs_kernels=False)
    qtbot.waitUntil(lambda: results == [2])

    file = session.project.open(demo / GUARD)
    fall_asleep()
    (demo / GUARD).write_text(f"{file.document.text}# from outside\n")
    qtbot.waitUntil(lambda: "# from outside" in file.document.text)

    fall_asleep()
    file.set_text("Edit", f"{file.document.text}wandr\n")
    journals = user_folder("unsaved", demo)
    qtbot.waitUntil(lambda: any("wandr" in path.read_text() for path in journals.glob("*.json")))
    qtbot.waitUntil(lambda: any(it.file.endswith("guard.ogt") for it in session.problems.all))


def test_a_run_plays_from_where_it_slept_and_hidden_panels_catch_up(window, run, fall_asleep, qtbot):
    window.session.preferences.set("sound.muted", True)
    lanes, beats = window.panel("timeline").lanes, []
    fall_asleep()
    window._last_beat -= 60
    window.session.frame.connect(beats.append)
    run.play()
    qtbot.waitUntil(lambda: run.tick > 0)
    assert beats[0] < 60
    assert stays_awake(window.session)

    run.pause()
    lanes.hide()
    run.show_source(type(run.history)(run.history.loaded))
    lanes.lanes = []
    fall_asleep()
    lanes.show()
    qtbot.waitUntil(lambda: len(lanes.lanes) > 0)


def test_the_mixer_rests_in_silence_and_meters_follow_the_next_sound(window, fall_asleep, qtbot):
    mixing = window.session.model(MixModel)
    qtbot.waitUntil(lambda: mixing.live is not None)
    fall_asleep()
    taps = mixing.live.mixer.taps
    qtbot.waitUntil(lambda: taps.frame == (QTest.qWait(40) or taps.frame))
    mixing.is_asked_for = True  # so that no device is opened
    mixing.audition(Clip.of(np.full(RATE // 10, 0.5), RATE), loop=True)
    qtbot.waitUntil(lambda: bool(mixing.metering.output.peak.max() > 0.1))
    assert stays_awake(window.session)
    mixing.stop_audition()
    fall_asleep()


def test_a_running_game_keeps_the_window_awake(window, demo, run, fall_asleep, qtbot):
    attachment = window.session.model(Attachment)
    with stand_in(demo / "playbench/keep.ogt", paused=False) as game:
        attachment.address.port = game.port
        fall_asleep()
        attachment.attach()
        qtbot.waitUntil(lambda: attachment.is_attached, timeout=20_000)
        run.pause()
        assert stays_awake(window.session)
        attachment.detach()
    fall_asleep()
