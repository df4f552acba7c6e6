from dataclasses import replace

import pytest

from engine.audio.offline_scene import OfflineScene
from engine.audio.sound_check import run_checks


def swap_ears(offline):
    render = offline.mixer.render_pending
    offline.mixer.render_pending = lambda: render()[:, ::-1]


def override_source(**fields):
    def sabotage(offline):
        add = offline.source
        offline.source = lambda *args, **asked: add(*args, **asked | fields)

    return sabotage


def override_listening(**fields):
    def sabotage(offline):
        listen = offline.mixer.set_listening
        offline.mixer.set_listening = lambda listening: listen(replace(listening, **fields))

    return sabotage


def restart_on_every_run(offline):
    run = offline.run

    def restart(ticks):
        offline.row(0)["retrigger"] = offline.row(0)["spatial"]
        return run(ticks)

    offline.run = restart


def change_one_at_a_time(offline):
    def run(ticks):
        change = type(offline.system).change
        offline.system.change = lambda changes: [
            change(offline.system, dict([one])) for one in changes.items()
        ]
        return OfflineScene.run(offline, ticks)

    offline.run = run


FAULTS = {
    "left and right": swap_ears,
    "near and far": override_source(rolloffFactor=0.9),
    "silent on pause": lambda offline: setattr(offline.mixer, "pause", lambda: None),
    "silent on mute": override_listening(muted=False),
    "silent on bus mute": override_listening(muted_buses=frozenset()),
    "silent out of range": override_source(rangeFade=0),
    "silent on removal": lambda offline: setattr(offline.world, "despawn", lambda entity: None),
    "voice reuse": restart_on_every_run,
    "rejection": change_one_at_a_time,
    "disposal": lambda offline: setattr(offline.mixer, "close", lambda: offline.mixer.connect(None)),
}


def test_every_check_passes():
    assert {check.name: check.ok for check in run_checks()} == dict.fromkeys(FAULTS, True)


@pytest.mark.parametrize("name", FAULTS)
def test_each_check_finds_its_own_fault_and_no_other(name):
    def faulty_scene():
        offline = OfflineScene()
        FAULTS[name](offline)
        return offline

    assert [check.name for check in run_checks(faulty_scene) if not check.ok] == [name]


def test_silence_does_not_pass_for_a_sound_that_was_never_heard():
    def mute_scene():
        offline = OfflineScene()
        override_source(volume=0)(offline)
        return offline

    assert not any(check.ok for check in run_checks(mute_scene) if check.name.startswith("silent"))
