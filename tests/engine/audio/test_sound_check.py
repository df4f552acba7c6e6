from dataclasses import replace

import pytest

from engine.audio.booth import Booth
from engine.audio.sound_check import run_checks


def swap_ears(booth):
    render = booth.mixer.render_pending
    booth.mixer.render_pending = lambda: render()[:, ::-1]


def override_source(**fields):
    def sabotage(booth):
        add = booth.source
        booth.source = lambda *args, **asked: add(*args, **asked | fields)

    return sabotage


def override_listening(**fields):
    def sabotage(booth):
        listen = booth.mixer.set_listening
        booth.mixer.set_listening = lambda listening: listen(replace(listening, **fields))

    return sabotage


def restart_on_every_run(booth):
    run = booth.run

    def restart(ticks):
        booth.system.tables.emitters[0]["retrigger"] = booth.row(0)["spatial"]
        return run(ticks)

    booth.run = restart


def change_one_at_a_time(booth):
    def run(ticks):
        change = type(booth.system).change
        booth.system.change = lambda changes: [change(booth.system, dict([one])) for one in changes.items()]
        return Booth.run(booth, ticks)

    booth.run = run


FAULTS = {
    "left and right": swap_ears,
    "near and far": override_source(rolloffFactor=0.9),
    "silent on pause": lambda booth: setattr(booth.mixer, "pause", lambda: None),
    "silent on mute": override_listening(muted=False),
    "silent on bus mute": override_listening(muted_buses=frozenset()),
    "silent out of range": override_source(rangeFade=0),
    "silent on removal": lambda booth: setattr(booth.world, "despawn", lambda entity: None),
    "voice reuse": restart_on_every_run,
    "rejection": change_one_at_a_time,
    "disposal": lambda booth: setattr(booth.mixer, "close", lambda: booth.mixer.connect(None)),
}


def test_every_check_passes():
    assert {check.name: check.ok for check in run_checks()} == dict.fromkeys(FAULTS, True)


@pytest.mark.parametrize("name", FAULTS)
def test_each_check_finds_its_own_fault_and_no_other(name):
    def faulty_booth():
        booth = Booth()
        FAULTS[name](booth)
        return booth

    assert [check.name for check in run_checks(faulty_booth) if not check.ok] == [name]


def test_silence_does_not_pass_for_a_sound_that_was_never_heard():
    def mute_booth():
        booth = Booth()
        override_source(volume=0)(booth)
        return booth

    assert not any(check.ok for check in run_checks(mute_booth) if check.name.startswith("silent"))
