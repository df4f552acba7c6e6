"""Origin's conformance scenarios, on rendered samples. 27 and 28 are the synthesiser's."""

import numpy as np
import pytest
from pytest import approx

from engine.audio.clips.files import ImportSettings, read_import
from engine.audio.components import (
    AUDIO,
    AUDIO_BUS_FX,
    AUDIO_LISTENER,
    AUDIO_PLAYBACK,
    AUDIO_SOURCE,
    MUSIC,
    MUSIC_BUS,
    REVERB_ZONE,
    SFX_BUS,
    EndReason,
)
from engine.audio.offline_scene import OfflineScene
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.world.components import TRANSFORM
from tests.engine.audio.signals import (
    CENTRE,
    RATE,
    TICK,
    counting,
    decibels,
    events,
    frame_numbers,
    rms,
    sine,
    steady,
    with_boxes,
)


@pytest.fixture
def offline():
    return OfflineScene()


def playback(offline, entity):
    assert offline.world.has(entity, AUDIO_PLAYBACK)
    return offline.world.read(entity, AUDIO_PLAYBACK)


def everywhere(samples, expected, tolerance=1e-4):
    return len(samples) > 0 and np.abs(samples - np.asarray(expected)).max() < tolerance


@pytest.mark.parametrize(("pan", "heard"), [(0, (0.3536, 0.3536)), (0.5, (0.1913, 0.4619)), (-1, (0.5, 0))])
def test_01_mono_pans_at_equal_power(offline, pan, heard):
    offline.source(steady(0.5), pan=pan)
    assert everywhere(offline.run(2), heard)


@pytest.mark.parametrize(("pan", "heard"), [(0, (0.2, 0.4)), (-1, (0.6, 0)), (1, (0, 0.6))])
def test_02_stereo_folds_into_the_near_channel(offline, pan, heard):
    offline.source(steady((0.2, 0.4)), pan=pan)
    assert everywhere(offline.run(2), heard)


def test_03_bus_volumes_are_heard_but_not_reported(offline):
    offline.world.insert(0, AUDIO, master=0.5, sfx=0.5)
    entity = offline.source(steady(0.5), volume=0.8, pan=-1)
    assert everywhere(offline.run(2), (0.5 * 0.2, 0))
    assert playback(offline, entity)["gain"] == 0.8


@pytest.mark.parametrize(
    ("metres", "rolloff", "gain"), [(1, 1, 1), (4, 1, 0.5), (20, 1, 0.1), (50, 1, 0.1), (4, 2, 1 / 3)]
)
def test_04_distance(offline, metres, rolloff, gain):
    entity = offline.source(
        steady(0.5), (0, 0, -metres), refDistance=2, maxDistance=20, rolloffFactor=rolloff
    )
    assert everywhere(offline.run(2), 0.5 * CENTRE * gain)
    assert playback(offline, entity)["gain"] == approx(gain)


@pytest.mark.parametrize("z", [-4, 4])
def test_05_front_and_back_sound_alike(offline, z):
    entity = offline.source(steady(1), (3, 0, z))
    assert everywhere(offline.run(2), (0.0618, 0.1902))
    assert (playback(offline, entity)["gain"], playback(offline, entity)["pan"]) == approx((0.2, 0.6))


def test_06_a_turned_listener(offline):
    ears = offline.add(AUDIO_LISTENER, (10, 0, 0))
    offline.row(ears, TRANSFORM)["quaternion"] = 0, CENTRE, 0, CENTRE
    entity = offline.source(steady(1), (10, 0, 3))
    assert everywhere(offline.run(2), (1 / 3, 0))
    assert (playback(offline, entity)["gain"], playback(offline, entity)["pan"]) == approx((1 / 3, -1))


def one_pole_gain(cutoff, hertz):
    kept = np.exp(-2 * np.pi * cutoff / RATE)
    return abs((1 - kept) / (1 - kept * np.exp(-2j * np.pi * hertz / RATE)))


@pytest.mark.parametrize(("metres", "cutoff"), [(1, 0), (11, 6325), (30, 2000)])
def test_07_distance_dulls(offline, metres, cutoff):
    entity = offline.source(sine(6000), (0, 0, -metres), maxDistance=21, distanceCutoff=2000)
    heard = rms(offline.run(6)[TICK:]) / (rms(sine(6000)) * CENTRE / min(metres, 21))
    assert playback(offline, entity)["lowpass"] == approx(cutoff, abs=0.5)
    assert heard == approx(one_pole_gain(cutoff, 6000) if cutoff else 1, rel=1e-3)


@pytest.mark.parametrize("walls", [(-3,), (-3, -6)])
@pytest.mark.parametrize(("hertz", "loss"), [(900, -3.0), (6000, -16.4)])
def test_08_walls_muffle_and_do_not_add_up(offline, walls, hertz, loss):
    with_boxes(offline, *(((0, 0, z), (4, 4, 0.2)) for z in walls))
    entity = offline.source(sine(hertz), (0, 0, -11), maxDistance=21, distanceCutoff=2000, occlude=True)
    heard = rms(offline.run(6)[TICK:]) / (rms(sine(hertz)) * CENTRE * 0.35 / 11)
    assert (playback(offline, entity)["gain"], playback(offline, entity)["lowpass"]) == approx(
        (0.35 / 11, 900)
    )
    assert decibels(heard) == approx(loss, abs=0.06)


def test_09_too_near_to_be_occluded(offline):
    with_boxes(offline, ((0, 0, -0.35), (4, 4, 0.3))).source(steady(0.5), (0, 0, -0.7), occlude=True)
    assert everywhere(offline.run(2), 0.5 * CENTRE)


@pytest.mark.parametrize(("pitch", "ticks"), [(1, 30), (2, 15)])
def test_10_a_one_shot_ends_on_its_tick(offline, pitch, ticks):
    entity = offline.source(steady(0.5, 0.5), playing=False, pitch=pitch)
    before = offline.run(10)
    offline.row(entity)["playing"] = True
    sounding = np.flatnonzero(np.concatenate([before, offline.run(40)])[:, 0])
    assert (sounding[0], sounding[-1]) == (8000, 8000 + ticks * TICK - 1)
    assert [(e.tick, e.reason) for e in events(offline, "ended")] == [(9 + ticks, EndReason.FINISHED)]
    assert not offline.row(entity)["playing"] and not offline.world.has(entity, AUDIO_PLAYBACK)


def test_11_start_at_is_exact_to_the_sample(offline):
    offline.source(steady(0.5), startAt=1 + 123 / RATE)
    assert np.flatnonzero(offline.run(62)[:, 0])[0] == 48_123
    assert [event.tick for event in events(offline, "started")] == [60]


def test_12_start_offset(offline):
    offline.source(counting(RATE), startOffset=0.75, pan=-1)
    assert frame_numbers(offline.run(16)).tolist() == [*range(36_000, 48_000), *[0] * TICK]
    assert [event.tick for event in events(offline, "ended")] == [14]


def test_13_a_loop_with_an_intro(offline):
    entity = offline.source(counting(2 * RATE), loop=True, loopStart=0.5, loopEnd=1.5, pan=-1)
    assert frame_numbers(offline.run(120)).tolist() == [*range(72_000), *range(24_000, 48_000)]
    assert playback(offline, entity)["cursor"] == 48_000


def test_14_a_crossfade_is_equal_gain(offline):
    old = offline.source(steady(0.5), loop=True, pan=-1)
    new = offline.source(steady(0.5), loop=True, pan=1, fade=2, playing=False)
    offline.run(5)
    offline.system.change({old: {"playing": False, "fade": 2}, new: {"playing": True}})
    heard = offline.run(121)
    assert heard[[0, RATE, 2 * RATE]] == approx(np.array([(0.5, 0), (0.25, 0.25), (0, 0.5)]), abs=1e-6)
    assert [(e.tick, e.entity, e.reason) for e in events(offline, "ended")] == [(5, old, EndReason.STOPPED)]


def test_15_the_cap_culls_by_priority(offline):
    offline.world.insert(0, AUDIO, maxVoices=4)
    for number, priority in enumerate((100, 50, 200, 10, 150, 50)):
        offline.source(steady(2**number / 100), priority=priority, pan=-1)
    assert everywhere(offline.run(2), ((1 + 4 + 16 + 32) / 100, 0))
    assert sorted((e.entity, e.reason) for e in events(offline, "ended")) == [(1, 4), (3, 4)]


@pytest.mark.parametrize(("newcomer", "culled", "voice", "heard"), [(0.5, 0, 1, 1.4), (0.1, 2, 0, 1.1)])
def test_16_the_cap_culls_the_quietest(offline, newcomer, culled, voice, heard):
    offline.world.insert(0, AUDIO, maxVoices=2)
    for volume in (0.2, 0.9, newcomer):
        last = offline.source(steady(0.5), volume=volume, pan=-1, playing=volume != newcomer)
    offline.run(2)
    offline.row(last)["playing"] = True
    assert everywhere(offline.run(2)[256:], (0.5 * heard, 0))
    assert [(e.entity, e.voice, e.reason) for e in events(offline, "ended")] == [(culled, voice, 4)]
    assert (last in [event.entity for event in events(offline, "started")]) == bool(voice)
    assert not offline.row(culled)["playing"]


@pytest.mark.parametrize(("hertz", "loss"), [(200, 0), (1000, -3.0), (6000, -32.0)])
def test_17_a_bus_filter(offline, hertz, loss):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, lowpass=1000)
    offline.source(sine(hertz), pan=-1)
    offline.source(sine(hertz), pan=1, bus=MUSIC_BUS)
    heard = offline.run(9)
    assert decibels(rms(heard[3 * TICK :, 0]) / rms(sine(hertz))) == approx(loss, abs=0.06)
    assert np.array_equal(heard[:, 1], sine(hertz)[: 9 * TICK])


def test_18_the_compressor_settles(offline):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, threshold=-20)
    offline.source(steady((0.5, 0.5)))
    assert everywhere(offline.run(10)[-TICK:], 0.1495)
    assert offline.mixer.taps.dynamics(SFX_BUS)[0] == approx(10.48, abs=0.01)


def test_19_makeup_alone_does_nothing(offline):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, makeup=6)
    offline.source(steady((0.5, 0.5)))
    assert (offline.run(3) == 0.5).all()


def test_20_and_21_a_duck_goes_down_holds_and_returns(offline):
    offline.add(AUDIO_BUS_FX, duck=True, duckDepth=12)
    offline.source(steady((0.25, 0)), bus=MUSIC_BUS, loop=True)
    offline.source(steady((0, 0.5)))
    gain = offline.run(100)[:, 0] / 0.25
    assert (gain[960], gain[RATE - 1]) == approx((0.527, 0.251), abs=1e-3)
    held = np.argmax(gain[RATE:] > gain[RATE - 1]) / RATE
    assert held == approx(0.144, abs=5e-4)
    assert gain[round((1 + held + 0.4) * RATE)] == approx(0.725, abs=1e-3)


def freeverb(sent, room, damping, spread):
    """The published algorithm, a sample at a time."""
    wet = np.zeros(len(sent))
    for length in (1116, 1188, 1277, 1356, 1422, 1491, 1557, 1617):
        line, damped = [0.0] * ((length + spread) * RATE // 44_100), 0.0
        for frame, sample in enumerate(sent):
            old = line[frame % len(line)]
            damped = old * (1 - 0.4 * damping) + damped * 0.4 * damping
            line[frame % len(line)] = sample + damped * (0.7 + 0.28 * room)
            wet[frame] += old
    for length in (556, 441, 341, 225):
        line = [0.0] * ((length + spread) * RATE // 44_100)
        for frame, sample in enumerate(wet):
            old = line[frame % len(line)]
            wet[frame], line[frame % len(line)] = old - sample, sample + 0.5 * old
    return wet


def is_tail_of_impulse(heard, send, room, damping):
    sent = [0.015 * send * (0.5 + 0.5), *[0.0] * (len(heard) - 1)]
    expected = np.stack([freeverb(sent, room, damping, spread) for spread in (0, 23)], axis=1)
    return np.abs(heard[1:] - expected[1:]).max() < 1e-5 * np.abs(expected).max()


IMPULSE = np.array([[0.5, 0.5]])


def test_22_the_reverb(offline):
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, reverb=0.3)
    offline.source(IMPULSE)
    heard = offline.run(8)
    assert [np.flatnonzero(channel)[:2].tolist() for channel in heard.T] == [[0, 1214], [0, 1239]]
    assert is_tail_of_impulse(heard, 0.3, room=0.6, damping=0.4)


@pytest.mark.parametrize(
    ("ears", "weight"), [((4, 0, 0), 1), ((6, 0, 0), 0.5), ((7, 0, 0), 0), ((6, 0, 6), 0.293)]
)
def test_23_zone_weights(offline, ears, weight):
    zone = offline.add(REVERB_ZONE)
    offline.add(AUDIO_LISTENER, ears)
    offline.source(IMPULSE)
    heard = offline.run(6)
    assert offline.row(zone, REVERB_ZONE)["weight"] == approx(weight, abs=2e-4)
    assert heard[1:].any() == (weight > 0)
    assert weight != 0.5 or is_tail_of_impulse(heard, 0.25, room=0.725, damping=0.35)


def test_24_only_the_heaviest_zone_acts(offline):
    zones = [offline.add(REVERB_ZONE, (6.2, 0, 0), send=1), offline.add(REVERB_ZONE, (-5.6, 0, 0), room=0.2)]
    offline.source(IMPULSE)
    assert is_tail_of_impulse(offline.run(6), 0.35, room=0.32, damping=0.33)
    assert [offline.row(zone, REVERB_ZONE)["weight"] for zone in zones] == approx([0.4, 0.7])
    assert offline.world.read(0, AUDIO)["reverbRoom"] == 0.6


@pytest.mark.parametrize(("level", "heard"), [(0.8, 0.8), (1, 0.9523), (1.25, 0.9956), (2, 1)])
def test_25_the_limiter(offline, level, heard):
    offline.source(steady((level, level)))
    assert everywhere(offline.run(3), heard)


def test_26_the_music_clock(offline):
    clock = offline.add(MUSIC, bpm=100, beatsPerBar=3, start=0.25)
    stinger = offline.source(steady(0.5), playing=False)
    before = offline.run(60)
    music = offline.world.read(clock, MUSIC)
    assert (music["bar"], music["beat"], music["nextBeat"], music["nextBar"]) == approx((1, 2, 1.45, 2.05))
    offline.world.insert(stinger, AUDIO_SOURCE, sound=1, startAt=music["nextBar"])
    assert len(before) + np.flatnonzero(offline.run(70)[:, 0])[0] == 98_400
    beats = events(offline, "beat")
    assert [(e.tick, e.bar, e.beat) for e in beats] == [(15, 1, 1), (51, 1, 2), (87, 1, 3), (123, 2, 1)]
    assert [event.time for event in beats] == approx([0.25, 0.85, 1.45, 2.05])


def test_29_import_settings(tmp_path):
    def read(line):
        report = Report()
        return read_import(
            loads(f"type import\nversion 1\n---\nsound {{\n{line}\n}}\n"), Assets.around(tmp_path), report
        ), report

    chunk = read("chunk 4")[0].chunk_frames(180 * RATE, RATE, 2)
    assert (-(-180 * RATE // chunk), chunk / RATE) == (45, approx(4.053, abs=1e-3))
    assert [problem.line for problem in read("chunk 0.5")[1].errors] == [5]
    assert [ImportSettings().chunk_frames(seconds * RATE, RATE, 2) for seconds in (20, 30)] == [0, chunk]
