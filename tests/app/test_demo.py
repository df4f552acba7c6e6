import json
import subprocess
import sys

import numpy as np
import soundfile
from scipy import signal

import engine
from tests.app.driving import button_named, click
from tests.app.test_command_line import MAIN
from tests.pulse import null_sink  # noqa: F401


def test_the_guard_sees_the_hero_and_chases_him_up_the_stairs(demo):
    run, states = engine.load_stage(demo / "playbench/keep.ogt"), []
    while run.get("guard.Transform.position.y") < 3 and run.seconds < 30:
        run.step(6)
        states.append(run.get("guard.state"))
    assert list(dict.fromkeys(states)) == ["patrol", "alert", "chase"]
    assert run.holds("guard.Transform.position.y above 3")


def test_two_processes_end_a_minute_on_one_hash(demo):
    command = [sys.executable, MAIN, "run", demo / "playbench/keep.ogt", "--ticks", "3600", "--json"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=demo) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in both)
    assert (first["tick"], first["hash"], first["warnings"]) == (3600, second["hash"], [])


def test_the_alarm_reaches_the_speakers_when_the_guard_sees_the_hero(null_sink, window, run, qtbot, demo):  # noqa: F811
    bell, rate = soundfile.read(demo / "assets/audio/alarm.wav")
    note = np.abs(np.fft.rfft(bell, rate)).argmax()  # its strongest partial, in Hz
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
        return np.abs(
            signal.stft(heard, null_sink.rate, nperseg=null_sink.rate // 5)[2][round(note / 5)]
        ).max()

    assert ringing(alarm - 10) > 5 * ringing(alarm - 240)
