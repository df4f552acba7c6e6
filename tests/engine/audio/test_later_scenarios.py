"""Origin's conformance scenarios for its later releases, by their numbers, on rendered samples.

Those that need files (20 of the general ones, 22 and 23) are in tests/engine/sim/test_later_audio.py.
"""

import math

import numpy as np
import pytest
from pytest import approx

from engine.audio.clips.clip import Clip
from engine.audio.components import (
    AUDIO,
    AUDIO_BUS_FX,
    AUDIO_EVENT,
    AUDIO_LISTENER,
    AUDIO_PLAYBACK,
    AUDIO_SNAPSHOT,
    HRTF,
    MUSIC_BUS,
    ROUND_ROBIN,
    SFX_BUS,
    SHUFFLE,
    UI_BUS,
    EndReason,
)
from engine.audio.control.takes import stream_start
from engine.world.components import TRANSFORM, VELOCITY
from tests.engine.audio.signals import (
    RATE,
    TICK,
    add_node,
    counting,
    decibels,
    events,
    frame_numbers,
    late_scene,
    noise,
    pitch_of,
    rms,
    sine,
    steady,
)


@pytest.fixture
def offline():
    return late_scene()


def left_of(offline, sound, ticks=12, **fields):
    """The left channel of a loop that is panned there."""
    offline.source(sound, loop=True, pan=-1, **fields)
    return offline.run(ticks)[:, 0]


def gain_at(offline, hertz, **fields):
    return decibels(rms(left_of(offline, sine(hertz, level=0.1), **fields)[-4800:]) / (0.1 / math.sqrt(2)))


def amplitude_at(samples, hertz):
    window = np.hanning(len(samples))
    return (
        2
        * abs((samples * window) @ np.exp(-2j * np.pi * hertz * np.arange(len(samples)) / RATE))
        / window.sum()
    )


def click(level=0.5):
    return np.array([level], np.float32)


def test_1_nested_volumes_multiply(offline):
    add_node(offline, index=5, parent=4, volume=0.5)
    add_node(offline, index=4, parent=MUSIC_BUS, volume=0.6)
    offline.row(0, AUDIO)["music"], offline.row(0, AUDIO)["ui"] = 0.5, 0
    assert left_of(offline, steady(0.5), bus=UI_BUS, userBus=5) == approx(0.5 * 0.15)


def test_2_an_undeclared_bus_is_ignored_and_a_later_parent_is_master(offline):
    add_node(offline, index=4, parent=6)
    add_node(offline, index=6, volume=0)
    offline.row(0, AUDIO)["sfx"] = 0.5
    offline.source(steady(0.4), userBus=7, pan=-1)
    offline.source(steady(0.4), userBus=4, pan=1)
    assert offline.run(2)[-1] == approx([0.2, 0.4])
    assert {each.cause.code for each in offline.world.warnings.all()} == {"undeclared-bus", "late-parent"}


@pytest.mark.parametrize(("ducked", "gain"), [({"bus": MUSIC_BUS}, 10 ** (-9 / 20)), ({"userBus": 5}, 1)])
def test_3_a_user_bus_keys_through_its_parent_and_cannot_duck(offline, ducked, gain):
    add_node(offline, index=4, parent=SFX_BUS)
    add_node(offline, index=5)
    offline.add(AUDIO_BUS_FX, duck=True, duckBus=SFX_BUS, **ducked)
    offline.source(steady(0.5), userBus=4, pan=1)
    assert left_of(offline, steady(0.5), 30, **ducked)[-1] == approx(0.5 * gain, rel=1e-4)
    assert [each.cause.code for each in offline.world.warnings.all()] == ["user-bus-duck"] * (gain == 1)


@pytest.mark.parametrize(("hertz", "expected"), [(100, 11.90), (1000, -11.53), (12_000, 5.97)])
def test_4_the_equaliser(offline, hertz, expected):
    offline.add(
        AUDIO_BUS_FX, bus=SFX_BUS, eqLow=12, eqLowFreq=400, eqMid=-12, eqMidQ=2, eqHigh=6, eqHighFreq=3000
    )
    assert gain_at(offline, hertz) == approx(expected, abs=0.02)


def test_5_distortion_makes_a_third_harmonic(offline):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, distortion=1)
    offline.source(sine(440, level=0.2))
    assert amplitude_at(offline.run(12)[:, 0], 1320) > 0.03
    assert amplitude_at(offline.mixer.taps.recent(9600, SFX_BUS)[:, 0], 1320) == approx(0.271, abs=1e-3)


def test_6_distortion_raises_quiet_sound(offline):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, distortion=0.5)
    assert left_of(offline, steady(0.1)) == approx(0.7818, abs=1e-4)


def test_7_echoes(offline):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, delay=0.25, delayFeedback=0.5, delayMix=0.4)
    offline.source(click(), pan=-1)
    heard = offline.run(50)[:, 0] / 0.5
    assert np.flatnonzero(heard).tolist() == [0, 12_000, 24_000, 36_000]
    assert heard[heard != 0] == approx([1, 0.4, 0.2, 0.1])


def test_8_a_snapshot_ramps_across_each_tick(offline):
    add_node(offline, index=4, parent=SFX_BUS)
    snapshot = offline.add(AUDIO_SNAPSHOT, volume="1 1 0.5 1 0.25", fade=0.1)
    left_of(offline, steady(0.5), 2, userBus=4)
    offline.row(snapshot, AUDIO_SNAPSHOT)["active"] = True
    ticks = np.minimum(np.arange(10), 6)
    expected = np.interp(np.arange(1, 9 * TICK + 1), np.arange(10) * TICK, (1 - ticks / 12) * (1 - ticks / 8))
    assert np.abs(offline.run(9)[:, 0] / 0.5 - expected).max() < 1e-5 and expected[-1] == 0.125


@pytest.mark.parametrize(
    ("lists", "corner"), [({"lowpass": "0 0 600"}, 3464), ({"highpass": "0 0 500"}, 100)]
)
def test_9_a_snapshots_filters_move_by_octaves(offline, lists, corner):
    snapshot = offline.add(AUDIO_SNAPSHOT, active=True, fade=30, **lists)
    offline.source(sine(corner, level=0.1), loop=True, pan=-1)
    for _ in range(12):
        offline.row(snapshot, AUDIO_SNAPSHOT)["weight"] = 0.5 - 1 / 1800
        offline.tick()
    heard = offline.mixer.render_pending()[-4800:, 0]
    assert decibels(amplitude_at(heard, corner) / 0.1) == approx(-3.01, abs=0.01)


def test_a_fade_of_one_second_takes_61_ticks(offline):
    row = offline.row(offline.add(AUDIO_SNAPSHOT, active=True, fade=1), AUDIO_SNAPSHOT)
    assert [offline.tick() >= 0 and row["weight"] == 1 for _ in range(62)].index(True) == 60


@pytest.mark.parametrize(("label", "first_draw"), [("", 0.0939646), ("enemies", 0.1223052)])
def test_10_the_random_stream(offline, label, first_draw):
    assert stream_start(42, "") == 671_623_878
    event = offline.event(steady((0.1, 0)), volumeJitter=20, trigger=True)
    offline.system.tables.state["random"] = stream_start(42, label)
    offline.row(event, AUDIO_EVENT)["order"] = ROUND_ROBIN  # which draws nothing, so the jitter is first
    assert (decibels(offline.run(1)[-1, 0] / 0.1) / 20 + 1) / 2 == approx(first_draw, abs=1e-6)


def plays(count, **fields):
    """Each play's take, volume and rate. A take's right channel is as many times its left as its number."""
    offline = late_scene(seed=11)
    takes = [steady((0.1, 0.1 * take), 0.01) for take in range(4)]
    event = offline.event(*takes, weights="1 2 1 0.5", volume=0.5, volumeJitter=3, pitchJitter=2, **fields)
    for _ in range(count):
        offline.row(event, AUDIO_EVENT)["trigger"] = True
        heard = offline.run(1)
        left, right = heard[200]
        yield round(right / left), left / 0.1, 480 / (heard[:, 0] > left / 2).sum()


def test_11_takes_by_weight():
    played = list(plays(60))
    assert np.bincount([take for take, _, _ in played]).tolist() == [17, 27, 14, 2]
    assert played[0] == (2, approx(0.6998, abs=1e-4), approx(0.9508, abs=2e-3))


def test_12_takes_in_turn_and_shuffled():
    assert [take for take, _, _ in plays(6, order=ROUND_ROBIN)] == [0, 1, 2, 3, 0, 1]
    shuffled = np.array([take for take, _, _ in plays(60, order=SHUFFLE)])
    assert shuffled[:8].tolist() == [2, 3, 0, 1, 2, 0, 1, 3]
    assert (np.sort(shuffled.reshape(-1, 4)) == range(4)).all() and np.diff(shuffled).all()


@pytest.mark.parametrize("cooldown", [0.21, 0.2])
def test_13_cooldown(offline, cooldown):
    event, heard = offline.event(click(), cooldown=cooldown), []
    for tick in range(60):
        offline.row(event, AUDIO_EVENT)["trigger"] = tick >= 1
        heard += [tick] * bool(offline.run(1).any())
    assert heard == [1, 14, 27, 40, 53]


@pytest.mark.parametrize(("steal", "remaining"), [(True, (3, 4, 5)), (False, (1, 2, 3))])
def test_14_an_events_own_limit(offline, steal, remaining):
    takes = [steady((2**play / 100, 0)) for play in range(1, 6)]
    event = offline.event(*takes, order=ROUND_ROBIN, maxVoices=3, steal=steal)
    for _ in range(5):
        offline.row(event, AUDIO_EVENT)["trigger"] = True
        offline.run(1)
    assert offline.run(1)[-1, 0] == approx(sum(2**play for play in remaining) / 100)
    assert [each.reason for each in events(offline, "ended")] == [EndReason.STOPPED] * 2 * steal
    assert offline.row(event, AUDIO_EVENT)["voices"] == 3


def test_15_virtual_voices(offline):
    offline.row(0, AUDIO)["maxVoices"] = 1
    winner = offline.source(steady(0), loop=True, priority=200)
    waiting = offline.source(counting(RATE), pan=-1, virtualize=True)
    brief = offline.source(steady(0.5, 0.5), virtualize=True, priority=0)
    assert not offline.run(30).any()
    offline.row(winner)["playing"] = False
    heard = offline.run(2)
    assert frame_numbers(heard)[256:].tolist() == list(range(24_256, 25_600))
    assert frame_numbers(heard)[128] == 24_128 // 2
    assert [(each.tick, each.entity) for each in events(offline, "started")] == [
        (0, winner),
        (0, waiting),
        (0, brief),
    ]
    assert (29, brief, EndReason.FINISHED) in [(e.tick, e.entity, e.reason) for e in events(offline, "ended")]


def test_16_retrigger(offline):
    loop = offline.source(counting(RATE), loop=True, pan=-1)
    offline.run(5)
    offline.row(loop)["retrigger"] = True
    assert frame_numbers(offline.run(1))[256:].tolist() == list(range(256, TICK))
    assert [(each.voice, each.reason) for each in events(offline, "ended")] == [(1, 5)]
    assert offline.row(loop, AUDIO_PLAYBACK)[["voice", "cursor"]].tolist() == (2, TICK)
    offline.row(loop)["playing"] = False
    offline.run(1)
    offline.row(loop)["retrigger"] = True
    assert offline.run(1).any() and offline.row(loop)[["playing", "retrigger"]].tolist() == (True, False)


@pytest.mark.parametrize(("degrees", "gain"), [(20, 1), (45, 0.8), (60, 0.6), (75, 0.4), (150, 0.2)])
def test_17_cones(offline, degrees, gain):
    offline.add(AUDIO_LISTENER, (math.sin(math.radians(degrees)), 0, math.cos(math.radians(degrees))))
    offline.source(steady(0.5), (0, 0, 0), innerAngle=math.pi / 6, outerAngle=math.pi / 2, outerGain=0.2)
    assert np.linalg.norm(offline.run(1)[-1]) == approx(0.5 * gain, rel=1e-5)


def test_18_doppler_is_on_and_ignores_a_jump(offline):
    offline.world.insert(offline.add(AUDIO_LISTENER), VELOCITY, linear=(0, 0, -5))
    source = offline.source(sine(1000), (0, 0, -300), loop=True, rolloffFactor=0)
    assert pitch_of(offline.run(12)[TICK:, 0]) == approx(1014.56, abs=0.01)
    offline.row(0, VELOCITY)["linear"] = 0
    offline.row(source, TRANSFORM)["position"] = 0, 0, -100
    assert pitch_of(offline.run(1)[:, 0]) == approx(1000, abs=0.01)


def test_19_the_sinc_resampler_leaves_no_image(offline):
    heard = left_of(offline, Clip.of(sine(15_000, level=0.5, rate=44_100), 44_100))[TICK:]
    assert abs(decibels(amplitude_at(heard, 15_000) / 0.5)) < 0.5
    assert decibels(amplitude_at(heard, 18_900) / 0.5) < -60


def test_20_the_sinc_resamplers_taps(offline):
    offline.source(np.eye(32)[16], pitch=0.5, pan=-1, volume=0.5)
    halfway = offline.run(1)[1:64:2, 0] / 0.5
    assert halfway[16:12:-1] == approx([0.62867, 0.62867, -0.18921, 0.09212], abs=1e-5)


def test_21_the_headphone_panner(offline):
    offline.add(AUDIO_LISTENER, panningModel=HRTF)
    source = offline.source(noise(), (1, 0, 0), loop=True)
    left, right = offline.run(6).T
    lags = [left[lag : lag + 4000] @ right[:4000] for lag in range(60)]
    assert np.argmax(lags) == approx(31.5, abs=1) and rms(right) > 3 * rms(left)
    offline.row(source, TRANSFORM)["position"] = 0, 0, -1
    ahead = offline.run(3)[-TICK:]
    assert rms(ahead) > 0.01 and np.array_equal(ahead[:, 0], ahead[:, 1])


def test_general_21_a_source_nearing_at_a_tenth_of_the_speed_of_sound(offline):
    source = offline.source(sine(1000), (0, 0, -60), loop=True, rolloffFactor=0)
    offline.world.insert(source, VELOCITY, linear=(0, 0, 34.33))
    assert pitch_of(offline.run(12)[2 * TICK :, 0]) == approx(1111.1, abs=0.1)
    assert [each.cause.code for each in offline.world.warnings.all()] == ["doppler-by-default"]
