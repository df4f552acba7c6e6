"""Each trap acts as it does in Origin, is reported when it bites, and goes away with its remedy."""

import numpy as np
import pytest

from engine.audio.components import AUDIO_BUS_FX, SFX_BUS
from engine.audio.control.tables import NOISE
from engine.audio.offline_scene import OfflineScene
from tests.engine.audio.signals import sine


def warnings_of(offline):
    return [(each.tick, each.entity, each.cause.code) for each in offline.world.warnings.all()]


@pytest.mark.parametrize("priority", [128, 129])
def test_a_quiet_loop_is_culled_for_good_by_32_shots_unless_its_priority_is_higher(priority):
    offline = OfflineScene(capacity=40)
    loop = offline.source(sine(100), loop=True, volume=0.5, priority=priority)
    for _ in range(32):
        offline.source(sine(900, 0.05), startAt=0.1)
    still_plays = offline.run(30)[-800:].any()
    assert (still_plays, warnings_of(offline)) == (
        (False, [(7, loop, "loop-culled")]) if priority == 128 else (True, [])
    )


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({"loop": True, "loopStart": 0.6, "loopEnd": 0.3}, ["loop-points"]),
        ({"loop": True, "loopStart": 2}, ["loop-points"]),
        ({"loop": True, "loopStart": 0.6}, []),
        ({"loopStart": 0.6, "loopEnd": 0.3}, []),
        ({"startOffset": 1.5}, ["offset-past-end"]),
        ({"startOffset": 1.5, "loop": True}, []),
    ],
)
def test_times_outside_the_sound(fields, codes):
    offline = OfflineScene()
    source = offline.source(sine(100), **fields)
    offline.run(3)
    assert warnings_of(offline) == [(1, source, code) for code in codes]


def test_the_65th_one_shot_is_reported():
    offline = OfflineScene()
    sound = offline.row(offline.source(sine(100), playing=False))["sound"]
    for _ in range(64):
        offline.system.play(sound)
    assert not warnings_of(offline)
    offline.system.play(sound)
    assert [code for _, _, code in warnings_of(offline)] == ["one-shot-dropped"]


def test_a_sound_that_finds_no_room_among_the_noises_is_reported():
    offline = OfflineScene()
    offline.noises = np.zeros(2, NOISE)
    sources = [offline.source(sine(100), (1, 0, 0)) for _ in range(3)]
    offline.run(1)
    assert warnings_of(offline) == [(1, sources[2], "noise-lost")]


def test_bus_effects_that_do_nothing_are_reported():
    offline = OfflineScene()
    first, second = (offline.add(AUDIO_BUS_FX, bus=SFX_BUS, makeup=6) for _ in range(2))
    offline.run(1)
    assert [each[1:] for each in warnings_of(offline)] == [
        (first, "makeup-alone"),
        (second, "second-bus-effects"),
    ]
