import numpy as np
import soundfile
from scipy import signal

import engine
import resources
from tests.app.driving import button_named, click
from tests.pulse import null_sink  # noqa: F401


def test_the_guard_sees_the_hero_and_chases_him_up_the_stairs(demo):
    run, states = engine.load_stage(demo / "playbench/keep.ogt"), []
    while run.get("guard.Transform.position.y") < 3 and run.seconds < 30:
        run.step(6)
        states.append(run.get("guard.state"))
    assert list(dict.fromkeys(states)) == ["patrol", "alert", "chase"]
    assert run.holds("guard.Transform.position.y above 3")


def test_the_crossing_passes_its_playtest_with_no_warning(playbench):
    code, out, _ = playbench("test", resources.CROSSING, "--strict")
    assert (code, out.splitlines()[-1]) == (0, "15 passed, 0 failed")


def test_the_alarm_reaches_the_speakers_when_the_guard_sees_the_hero(null_sink, window, run, qtbot, demo):  # noqa: F811
    bell, rate = soundfile.read(demo / "assets/audio/alarm.wav")
    strike = signal.resample_poly(bell[: rate // 2], null_sink.rate, rate)
    run.step(30 * 60)
    alarm = next(mark.tick for mark in run.timeline.marks("guard") if mark.label == "alarm")

    def ringing(first_tick):
        run.seek(first_tick)
        with null_sink.record() as recording:
            click(button_named(window.top_bar, "Play or pause (Space)"))
            qtbot.waitUntil(lambda: run.tick > first_tick + 90, timeout=60_000)
            run.pause()
        heard = recording.samples.mean(axis=1)
        assert np.abs(heard).max() > 0.01
        return signal.correlate(heard, strike).max() / (strike @ strike)  # the bell's gain in the mix

    assert ringing(alarm - 240) < 0.11 < ringing(alarm - 10)  # about 0.06 by chance, and 0.2 with the bell
