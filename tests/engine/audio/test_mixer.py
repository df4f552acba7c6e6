"""The mixer apart from the world: block sizes, pauses, seeks, and what the desk changes as it plays."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.audio import laws
from engine.audio.components import (
    AUDIO,
    AUDIO_BUS_FX,
    AUDIO_LISTENER,
    MASTER_BUS,
    MUSIC_BUS,
    REVERB_ZONE,
    SFX_BUS,
    UI_BUS,
)
from engine.audio.explanation import explain
from engine.audio.listening import Listening
from engine.audio.mix.description import Mix
from engine.audio.mixer.mixer import Mixer
from engine.audio.offline_scene import OfflineScene
from engine.world.components import VELOCITY
from tests.engine.audio.signals import (
    RATE,
    TICK,
    counting,
    decibels,
    frame_numbers,
    largest_jump,
    noise,
    pitch_of,
    render_in_blocks,
    rms,
    sine,
    steady,
    tapped,
    with_boxes,
)


def busy_scene(**options):
    """Something of everything."""
    mix = Mix().with_bus("music", duck=True, highpass=80, duckHold=0.01).with_bus("ui", effect="robot")
    offline = OfflineScene(mix.with_bus("sfx", reverb=0.3, threshold=-25, lowpass=9000), **options)
    with_boxes(offline, ((0, 0, -2), (1, 4, 0.2))).add(REVERB_ZONE, (6, 0, 0))
    offline.world.insert(offline.add(AUDIO_LISTENER), VELOCITY, linear=(1, 0, 0))
    mover = offline.source(noise(0.013), (-3, 0, -4), loop=True, occlude=True, doppler=1, distanceCutoff=900)
    offline.world.insert(mover, VELOCITY, linear=(20, 0, 0))
    offline.source(noise(0.3, 2), bus=MUSIC_BUS, loop=True, loopStart=0.05, loopEnd=0.11, fade=0.2, volume=4)
    offline.source(noise(0.1), startAt=0.0712, pitch=0.77, pitchVariation=0.1, lowpass=700, volume=4)
    offline.source(sine(300, 0.2), bus=UI_BUS, startAt=0.02)
    return offline


@pytest.mark.parametrize("block", [1, 7, 256])
def test_a_short_loop_is_the_same_at_every_block_size(block):
    offline = OfflineScene()
    offline.source(counting(16), loop=True, loopStart=4 / RATE, loopEnd=12 / RATE, pan=-1)
    played = frame_numbers(render_in_blocks(offline, 1, [block]))
    assert played.tolist() == [*range(4), *list(range(4, 12)) * 100][:TICK]


@settings(max_examples=8)
@given(st.lists(st.integers(1, 3000), min_size=1, max_size=6).filter(lambda sizes: sum(sizes) > 20))
def test_the_bytes_do_not_depend_on_the_block_size(sizes):
    assert render_in_blocks(busy_scene(), 20, sizes).tobytes() == busy_scene().run(20).tobytes()


@pytest.mark.parametrize("tick_rate", [1, 7, 240])
def test_any_tick_rate_gives_unbroken_sound(tick_rate):
    offline = OfflineScene(tick_rate=tick_rate)
    offline.source(counting(4 * RATE), pan=-1)
    assert np.array_equal(frame_numbers(offline.run(3 * tick_rate)), np.arange(3 * RATE))


def test_another_output_rate_keeps_pitch_and_timing():
    offline = OfflineScene(rate=44_100)
    offline.source(sine(1000), startAt=0.25, pan=-1)
    heard = offline.run(60)[:, 0]
    assert (len(heard), np.flatnonzero(heard)[0]) == (44_100, 11_026)
    assert pitch_of(heard[12_000:], 44_100) == approx(1000, abs=0.01)


def test_nothing_done_to_the_mixer_changes_the_world():
    listened, unheard = busy_scene(), busy_scene()
    unheard.system and unheard.mixer.connect(None)
    for tick in range(20):
        listened.run(1)
        unheard.tick()
        listened.mixer.set_listener((tick, 0, 3))
        listened.mixer.set_mix(Mix().with_bus("sfx", volume=tick / 20))
        explain(listened.system, listened.mixer)
    assert listened.world.hash() == unheard.world.hash()


@pytest.mark.parametrize("rewind_to", [0, 3, 5, 11])
def test_running_on_from_a_restored_tick_gives_the_same_world(rewind_to):
    offline = busy_scene()
    offline.run(rewind_to)
    offline.system.play(1, position=(1, 2, 3))
    snapshot = offline.world.snapshot()
    offline.run(15)
    straight = offline.world.hash()
    offline.world.restore(snapshot)
    offline.system.after_restore()
    offline.run(15)
    assert offline.world.hash() == straight


def test_pausing_fades_to_exact_silence_with_no_tail():
    offline = OfflineScene(Mix().with_bus("sfx", reverb=0.5, lowpass=300, effect="cave"))
    offline.source(sine(100), loop=True)
    before = offline.run(13)
    offline.mixer.pause()
    offline.tick()
    after = offline.mixer.render(RATE // 4)
    assert largest_jump(np.concatenate([before, after])[-RATE // 3 :]) < 1.5 * largest_jump(before)
    assert after[:200].all() and not after[256:].any() and len(offline.mixer.voices) == 0


def test_after_a_seek_voices_resume_where_the_world_says_without_a_click():
    offline = OfflineScene()
    offline.source(counting(4 * RATE), pan=-1)
    offline.source(steady(0.5), loop=True, pan=1, fade=2)
    offline.run(60)
    snapshot = offline.world.snapshot()
    straight = offline.run(90)
    offline.world.restore(snapshot)
    offline.system.after_restore()
    replay = offline.run(90)
    assert largest_jump(np.concatenate([straight[-1:], replay])) < 0.003
    assert np.array_equal(replay[512:, 0], straight[256:, 0])
    assert replay[512:, 1] == approx(straight[256:, 1], abs=0.005)


def test_a_second_mixer_joins_a_running_world_with_its_fading_voices():
    offline = OfflineScene()
    entity = offline.source(steady(0.5), loop=True, pan=-1)
    offline.run(2)
    offline.system.change({entity: {"playing": False, "fade": 1}})
    offline.run(30)
    offline.mixer = Mixer()
    offline.mixer.connect(offline.system)
    heard = offline.run(40)[:, 0]
    assert heard[RATE // 4] == approx(0.125, abs=0.005) and not heard[RATE // 2 :].any()


def test_sound_goes_on_through_a_stall_and_late_music_keeps_its_place():
    offline = OfflineScene()
    offline.mixer.set_lead(1000)
    offline.source(counting(4 * RATE), bus=MUSIC_BUS, pan=-1)
    offline.source(counting(4 * RATE), bus=MUSIC_BUS, pan=1, startAt=0.1, startOffset=0.1)
    offline.tick()
    stalled = offline.mixer.render(1000 + 15 * TICK)
    for _ in range(20):
        offline.tick()
    caught_up = offline.mixer.render(5 * TICK)
    assert np.array_equal(frame_numbers(np.concatenate([stalled, caught_up])[1000:]), np.arange(20 * TICK))
    assert np.array_equal(caught_up[256:, 0], caught_up[256:, 1])


def test_music_slips_back_to_a_world_that_has_lost_time_for_good():
    offline = OfflineScene()
    offline.mixer.set_lead(1000)
    offline.source(counting(8 * RATE), bus=MUSIC_BUS, pan=-1)
    offline.tick()
    offline.mixer.render(RATE)
    for _ in range(140):
        offline.tick()
        heard = offline.mixer.render(TICK)
    assert frame_numbers(heard)[-1] + 1 == offline.world.tick * TICK - 1000


@pytest.mark.parametrize("ticks_a_block", [0.25, 8])
def test_at_other_speeds_a_one_shot_plays_once_at_its_own_pace(ticks_a_block):
    offline, blocks = OfflineScene(), []
    offline.mixer.set_lead(1000)
    offline.source(counting(RATE // 5), pan=-1)
    offline.system and offline.mixer.play(ticks_a_block)
    for block in range(60):
        while offline.world.tick <= block * ticks_a_block:
            offline.tick()
        blocks.append(offline.mixer.render(TICK))
    assert frame_numbers(np.concatenate(blocks)).tolist() == [*range(RATE // 5), *[0] * (RATE * 4 // 5)]


def test_a_live_mixer_that_is_not_rendered_never_holds_up_the_world():
    offline = OfflineScene()
    offline.mixer.set_lead(1000)
    offline.source(steady((0.25, 0.25)), loop=True)
    assert not any(offline.tick() for _ in range(600))
    assert (offline.mixer.render(4000)[-100:] == 0.25).all()


def test_a_fader_moves_in_256_frames_and_multiplies_the_games_volume():
    offline = OfflineScene()
    offline.world.insert(0, AUDIO, sfx=0.5)
    offline.source(steady((0.5, 0.5)))
    offline.run(1)
    offline.mixer.set_mix(Mix().with_bus("sfx", volume=0.5).with_bus("master", volume=0.5))
    assert offline.run(1)[[0, 128, 256, 799], 0].tolist() == [0.25, 0.15625, 0.0625, 0.0625]


def test_the_games_bus_volume_takes_what_is_left_of_a_longer_ramp():
    offline = OfflineScene()
    offline.source(steady((0.5, 0.5)), fade=1, loop=True)
    offline.run(30)
    offline.world.insert(0, AUDIO, sfx=0.2)
    assert offline.run(31)[[0, 12_000, 24_000], 0] == approx([0.25, 0.175, 0.1])


def test_bypass_and_an_entitys_effects_replace_those_of_the_mix():
    muffled = Mix().with_bus("sfx", lowpass=200)
    offline = OfflineScene(muffled)
    offline.source(sine(3000), loop=True, pan=-1)

    def is_muffled():
        return rms(offline.run(3)[TICK:, 0]) < 0.01

    assert is_muffled()
    offline.mixer.set_mix(muffled.with_bus("sfx", bypassLowpass=True))
    assert not is_muffled()
    offline.mixer.set_mix(muffled)
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS)
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, lowpass=200)
    assert not is_muffled()


@pytest.mark.parametrize(
    ("listening", "heard", "metered"),
    [
        (Listening(muted_buses=frozenset({"sfx"})), 0.11, 0.11),
        (Listening(soloed=frozenset({"sfx", "music"})), 0.3, 0.3),
        (Listening(levels={"sfx": 0.5, "master": 0.5}), 0.105, 0.105),
        (Listening(muted_buses=frozenset({"master"})), 0, 0),
        (Listening(level=0.5), 0.155, 0.31),
        (Listening(muted=True), 0, 0.31),
    ],
)
def test_mute_solo_and_listening_levels(listening, heard, metered):
    offline = OfflineScene()
    for bus, level in ((MASTER_BUS, 0.01), (MUSIC_BUS, 0.1), (SFX_BUS, 0.2)):
        offline.source(steady(level), bus=bus, pan=-1)
    offline.run(1)
    offline.mixer.set_listening(listening)
    assert offline.run(4)[-1, 0] == approx(heard)
    assert tapped(offline.mixer) == approx((metered, 0))


def test_bad_levels_are_rejected_before_the_mixer_is_touched():
    offline = OfflineScene()
    offline.source(steady((0.25, 0.25)))
    with pytest.raises(ValueError):
        offline.mixer.set_listening(Listening(muted=True, levels={"sfx": float("nan")}))
    with pytest.raises(ValueError):
        offline.mixer.set_mix(Mix().with_bus("sfx", volume=0, lowpass=-1))
    assert (offline.run(2) == 0.25).all()


def test_the_camera_can_be_the_listener():
    offline = OfflineScene()
    offline.source(steady(0.5), (4, 0, 0))
    offline.run(1)
    offline.mixer.set_listener((6, 0, 0))
    assert offline.run(1)[-1] == approx([0.25, 0])
    assert explain(offline.system, offline.mixer)[0].metres == 2
    offline.mixer.set_listener(None)
    assert offline.run(1)[-1] == approx([0, 0.125])


def test_taps_hold_each_bus_and_two_seconds_of_output():
    offline = OfflineScene()
    offline.source(sine(480, level=2), loop=True, pan=-1)
    offline.source(steady(0.1), loop=True, bus=MUSIC_BUS, pan=1)
    heard, taps = offline.run(200), offline.mixer.taps
    assert np.array_equal(taps.recent(2 * RATE), heard[-2 * RATE :])
    assert np.array_equal(taps.since(len(heard) - 7)[0], heard[-7:])
    peaks = [tapped(offline.mixer, bus) for bus in (SFX_BUS, MUSIC_BUS, UI_BUS)]
    assert peaks == [[2, 0], approx([0, 0.1]), [0, 0]]


def test_the_reverb_idles_after_eight_quiet_seconds():
    offline = OfflineScene(Mix().with_bus("sfx", reverb=1))
    offline.source(noise(0.01))
    heard = offline.run(490)
    assert heard[RATE * 79 // 10 :].any() and not heard[RATE * 81 // 10 :].any()


@pytest.mark.parametrize("hertz", [150, 400, 1000, 7000])
def test_the_drawn_filter_curve_is_the_one_heard(hertz):
    offline = OfflineScene(Mix().with_bus("sfx", highpass=400, lowpass=3000))
    offline.source(sine(hertz), pan=-1)
    heard = decibels(rms(offline.run(12)[6 * TICK :, 0]) / rms(sine(hertz)))
    assert heard == approx(laws.filter_response(np.array([hertz]), 400, 3000)[0], abs=0.01)


@pytest.mark.parametrize("level", [0.01, 0.3])
def test_the_drawn_compressor_curve_is_the_one_heard(level):
    offline = OfflineScene(Mix().with_bus("sfx", threshold=-24, ratio=3, makeup=4))
    offline.source(steady((level, level)))
    expected = laws.compressor_curve(decibels(np.array([level])), -24, 3, 4)[0]
    assert decibels(offline.run(10)[-1, 0]) == approx(expected, abs=0.01)


def test_the_factors_of_loudness_multiply_to_what_is_heard():
    mix = Mix().with_bus("music", volume=0.7, duck=True).with_bus("master", threshold=-40, makeup=2)
    offline = with_boxes(OfflineScene(mix), ((-2, 0, 0), (0.2, 4, 4)))
    offline.world.insert(0, AUDIO, music=0.9, maxVoices=2)
    offline.add(AUDIO_LISTENER, volume=0.8)
    offline.source(steady(0.5), (-5, 0, 0), bus=MUSIC_BUS, volume=2, occlude=True, maxDistance=6, rangeFade=2)
    offline.source(steady(0.1), pan=1)
    offline.source(steady(0.1), priority=0)
    offline.source(steady(0.1), startAt=9)
    heard = offline.run(40)[-1, 0]
    voice, *others = explain(offline.system, offline.mixer)
    assert voice.decibels == approx(decibels(heard / 0.5), abs=0.01)
    assert voice.sentence.startswith(
        f"−{-voice.decibels:.1f} dB at 5.0 m: volume +6.0, distance −14.0, range"
    )
    assert [other.status for other in others] == ["playing", "culled", "waiting"]
