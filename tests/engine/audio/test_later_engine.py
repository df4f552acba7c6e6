"""The later engine beyond its scenarios: its laws, its limits, its traps, and the mix's way into it."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.signal import lfilter

from engine.audio import laws
from engine.audio.components import (
    AUDIO,
    AUDIO_BUS_FX,
    AUDIO_LISTENER,
    AUDIO_SNAPSHOT,
    HRTF,
    SFX_BUS,
)
from engine.audio.explanation import explain
from engine.audio.listening import Listening
from engine.audio.mix.description import Mix
from engine.audio.offline_scene import OfflineScene
from engine.world.components import VELOCITY
from tests.engine.audio.signals import (
    RATE,
    add_node,
    decibels,
    largest_jump,
    late_scene,
    noise,
    render_in_blocks,
    rms,
    scene_of,
    sine,
    steady,
)

INSERTS = {"eqLow": 9, "eqMid": -7, "eqMidQ": 3, "eqHigh": -11, "distortion": 0.1, "delay": 0.003}


def busy_scene(panning):
    offline = late_scene(capacity=24)
    offline.row(0, AUDIO)["maxVoices"] = 11
    offline.add(AUDIO_LISTENER, panningModel=panning)
    add_node(offline, index=4, parent=SFX_BUS)
    offline.add(AUDIO_BUS_FX, userBus=4, reverb=0.2, **INSERTS)
    offline.add(AUDIO_SNAPSHOT, active=True, fade=0.1, volume="1 1 0.3", lowpass="0 0 0 0 900")
    offline.event(noise(0.02), noise(0.03, 2), trigger=True, pitchJitter=12)
    for number in range(12):
        sound = noise(0.0003 + 0.004 * number, 1 + number % 2, seed=number)
        fields = {"pitch": 0.3 + 0.45 * number, "loop": number % 3 < 2, "lowpass": 700 * number}
        source = offline.source(
            sound, (number - 6, 0, 2), userBus=4, virtualize=True, startAt=number / 300, **fields
        )
        offline.world.insert(source, VELOCITY, linear=(number, 0, 0))
    return offline


@settings(max_examples=6)
@given(
    st.lists(st.integers(1, 1500), min_size=1, max_size=6).filter(lambda sizes: sum(sizes) > 20),
    st.integers(0, 1),
)
def test_the_bytes_do_not_depend_on_the_block_size(sizes, panning):
    whole = busy_scene(panning).run(12)
    assert rms(whole) > 0.01 and render_in_blocks(busy_scene(panning), 12, sizes).tobytes() == whole.tobytes()


@pytest.mark.parametrize("pitch", [0.3, 1, 1.0625, 1.5, 2, 3.3, 16])
def test_the_sinc_resampler_follows_its_formula_round_a_loop(pitch):
    offline, sound = late_scene(), noise(0.005)[:, 0]
    offline.source(sound, pitch=pitch, loop=True, loopStart=0.001, pan=-1)
    played = np.concatenate([np.zeros(32), sound, np.tile(sound[48:], 80)])
    spread = math.ceil(8 * min(max(pitch, 1), 4)) / 8
    index, fraction = np.divmod(np.arange(800)[:, None] * float(np.float32(pitch)), 1)
    steps, taps = 2048 if spread == 1 else 512, np.arange(1 - 8 * spread, 8 * spread + 1)
    x = (taps - np.round(fraction * steps) / steps) / spread
    weights = np.sinc(x) * np.i0(7 * np.sqrt(np.maximum(1 - x**2 / 64, 0))) * (abs(x) < 8)
    weights = np.where(fraction == 0, taps == 0, weights / weights.sum(axis=1, keepdims=True))
    expected = (played[(32 + index + taps).astype(int)] * weights).sum(axis=1)
    assert np.abs(offline.run(1)[:, 0] - expected).max() < 1e-6
    assert [each.cause.code for each in offline.world.warnings.all()] == ["aliasing"] * (pitch in (2, 16))


def test_the_headphone_panner_follows_its_formula():
    offline, sound, head = late_scene(), noise(0.1, 2), RATE * 0.0875 / 343
    offline.add(AUDIO_LISTENER, panningModel=HRTF)
    offline.source(sound, (0.6, 0, 0.8))
    frames, mono = np.arange(800), np.append(0, sound.mean(axis=1)[:800])
    for heard, angle in zip(offline.run(1).T, np.arccos([-0.6, 0.6]), strict=True):
        delay = head * (1 - math.cos(angle) if angle < math.pi / 2 else 1 + angle - math.pi / 2)
        treble = head * (1.05 + 0.95 * math.cos(1.2 * angle))
        late = np.interp(frames - delay, np.arange(-1, 800), mono)
        assert heard == approx(
            lfilter([1 + treble, 1 - treble], [1 + head, 1 - head], late) / 2**0.5, abs=1e-6
        )


def test_the_laws_for_pictures_match_the_sound():
    bands = {name: value for name, value in INSERTS.items() if name.startswith("eq")}
    equalised, distorted, echoed = (
        OfflineScene(Mix().with_bus("sfx", **fields))
        for fields in (bands, {"distortion": 0.3, "distortionMix": 0.4}, {"delay": 0.01})
    )
    ramp, hertz = np.linspace(-0.4, 0.4, 800), np.fft.rfftfreq(9600, 1 / RATE)
    for offline, sound in ((equalised, np.array([0.1])), (distorted, ramp), (echoed, np.array([0.5]))):
        offline.source(sound, pan=-1)
    response = decibels(np.abs(np.fft.rfft(equalised.run(12)[:, 0] / 0.1)))
    assert response == approx(
        laws.equaliser_response(hertz, equalised.mix.buses[SFX_BUS].in_effect), abs=0.01
    )
    assert distorted.run(1)[:, 0] == approx(laws.distortion_curve(ramp, 0.3, 0.4), abs=1e-6)
    times, gains = laws.echo_taps(0.01, 0.35, 0.35, 3)
    assert echoed.run(2)[np.round(times * RATE).astype(int), 0] == approx(0.5 * gains)
    assert laws.cone_gain(np.radians([20, 60, 150]), math.pi / 6, math.pi / 2, 0.2) == approx([1, 0.6, 0.2])


@pytest.mark.parametrize("rate", [8000, 48_000])
@pytest.mark.parametrize(
    "wild",
    [
        {"delay": 0.001, "delayFeedback": 1, "delayMix": 1},
        {"delay": 1e9, "delayFeedback": 1e9},
        {"eqHigh": 24, "eqHighFreq": 20_000, "eqMid": 24, "eqMidFreq": 16_000, "eqMidQ": 0, "eqLow": 24},
        {"eqMid": math.nan, "distortion": math.inf, "delay": math.nan},
    ],
)
def test_wild_effects_stay_within_full_scale_and_the_bus_recovers(wild, rate):
    offline = late_scene(rate=rate)
    effects = offline.add(AUDIO_BUS_FX, bus=SFX_BUS, reverb=0.01, threshold=-1, **wild)
    offline.source(noise() * 5, loop=True, volume=4)
    assert (np.abs(offline.run(20)) <= 1).all()
    offline.world.despawn(effects)
    assert 0.01 < rms(offline.run(40)[-400:]) < 1


def test_an_unstable_filter_never_reaches_the_speakers():
    offline = OfflineScene(Mix().with_bus("sfx", lowpass=1000, reverb=0.5))
    offline.source(noise(), loop=True)
    offline.run(1)
    offline.mixer.tables.strips[SFX_BUS]["lowpass"]["biquad"]["a2"] = 3
    heard = offline.run(10)
    assert (np.abs(heard) <= 1).all() and np.abs(heard).max() > 0.9


@pytest.mark.parametrize("fields", [{"eqLow": 12}, {"distortion": 0.2}, {"delay": 0.002, "delayMix": 1}])
def test_an_insert_of_the_mix_is_taken_out_without_a_click(fields):
    offline = OfflineScene(Mix().with_bus("sfx", **fields))
    offline.source(steady(0.1), loop=True, pan=-1)
    before = offline.run(6)[-1:]
    offline.mixer.set_mix(Mix())
    heard = np.concatenate([before, offline.run(2)])
    assert before[0, 0] > 0.2 and heard[-1, 0] == approx(0.1, abs=1e-3) and largest_jump(heard) < 0.005


NESTED = "bus sfx { volume 0.5 }; bus barks { parent sfx; volume 0.4 }; bus growls { parent barks }"


def test_a_nested_bus_takes_its_parents_faders_mute_and_solo(tmp_path):
    offline = scene_of(NESTED, tmp_path)
    offline.row(0, AUDIO)["sfx"] = 0.5
    offline.source(steady(0.5), loop=True, pan=-1, bus=offline.mix.bus_names.index("growls"))
    offline.source(steady(0.8), loop=True, pan=1)
    for listening, expected in [
        (Listening(), [0.05, 0.2]),
        (Listening(soloed=frozenset({"barks"})), [0.05, 0]),
        (Listening(soloed=frozenset({"sfx"})), [0.05, 0.2]),
        (Listening(soloed=frozenset({"music"})), [0, 0]),
        (Listening(muted_buses=frozenset({"barks"})), [0, 0.2]),
    ]:
        offline.mixer.set_listening(listening)
        assert offline.run(2)[-1] == approx(expected)
        explained = [math.prod(voice.factors.values()) for voice in explain(offline.system, offline.mixer)]
        assert np.multiply(explained, [0.5, 0.8]) == approx(expected)
    offline.mixer.set_listening(Listening())
    offline.mixer.set_mix(offline.mix.with_bus("barks", parent=0))
    assert offline.run(2)[-1, 0] == approx(0.1)


@pytest.mark.parametrize("insert", [{"eqMid": -9}, {"distortion": 0.2}, {"delay": 0.001}])
def test_the_factors_of_loudness_multiply_to_what_is_heard(insert):
    offline = late_scene(seed=3)
    add_node(offline, index=9, parent=SFX_BUS, volume=0.7)
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, **insert)
    offline.add(AUDIO_SNAPSHOT, active=True, fade=0, volume="0.8 1 0.5")
    offline.event(sine(1000, 2), at=(0, 0, -2), spatial=True, userBus=9, volumeJitter=6, trigger=True)
    offline.source(sine(1000) * 0, (0, 0, 1), innerAngle=0, outerAngle=1, outerGain=0.25, loop=True)
    heard = offline.run(30)[-4800:]
    cone, voice = explain(offline.system, offline.mixer)
    assert voice.decibels == approx(decibels(2 * rms(heard) / 0.25), abs=0.05)
    assert (voice.bus, voice.factors["snapshot"], cone.factors["cone"]) == (
        "AudioBusNode 0",
        approx(0.4),
        0.25,
    )
    assert "jitter" in voice.sentence and "snapshot −8.0" in voice.sentence


@pytest.mark.parametrize(
    ("effects", "lists", "code"),
    [
        ({"threshold": -20}, {"volume": "0.5"}, "fader-before-effect"),
        ({"distortion": 0.05}, {"volume": "1 1 0.5"}, "fader-before-effect"),
        ({"distortion": 0.5}, {}, "distortion-boost"),
        ({"lowpass": 500}, {"lowpass": "0 0 5000"}, "snapshot-opens-filter"),
        ({"userBus": 4}, {}, "undeclared-bus"),
        ({"threshold": -20, "lowpass": 5000}, {"lowpass": "0 0 500", "volume": "1 0.1"}, None),
    ],
)
def test_a_buss_traps_are_reported_once_they_bite(effects, lists, code):
    offline = late_scene()
    entity = offline.add(AUDIO_BUS_FX, bus=SFX_BUS, **effects)
    offline.add(AUDIO_SNAPSHOT, active=True, fade=0, **lists)
    offline.source(sine(440))
    assert offline.system and offline.world.warnings.all() == []
    offline.run(2)
    assert [each.cause.code for each in offline.world.warnings.all()] == [code] * bool(code)
    offline.row(entity, AUDIO_BUS_FX)["highpass"] = 90
    offline.run(1)
    assert ("unsmoothed-effects" in [w.cause.code for w in offline.world.warnings.all()]) != (
        "userBus" in effects
    )
