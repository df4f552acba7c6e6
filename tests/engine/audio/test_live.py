"""Auditioning, and real output through PortAudio into a null sink."""

import os
import subprocess
import sys
import weakref

import numpy as np
import pytest
from pytest import approx

from engine.audio.audition import Audition
from engine.audio.clips.clip import Clip
from engine.audio.components import MUSIC_BUS, SFX_BUS, UI_BUS
from engine.audio.device import Stream, output_devices
from engine.audio.live import LiveAudio
from engine.audio.mix.description import Mix
from engine.audio.mixer.mixer import Mixer
from engine.audio.offline_scene import OfflineScene
from engine.ogt.schema import BadValue
from tests import pulse
from tests.engine.audio.signals import (
    RATE,
    counting,
    frame_numbers,
    mix_of,
    noise,
    pitch_of,
    sine,
    steady,
    tapped,
)
from tests.pulse import wait_until

sink = pulse.null_sink


def listen(mixer, audition, seconds):
    frames = round(seconds * RATE)
    audition.run_until(mixer.taps.frame + frames)
    return mixer.render(frames)


def test_auditioning_while_paused_goes_through_the_mix_and_leaves_the_world_alone():
    offline = OfflineScene(Mix().with_bus("sfx", volume=0.5))
    offline.source(noise(), loop=True)
    offline.run(3)
    offline.mixer.pause()
    offline.mixer.render(256)
    before, audition = offline.world.hash(), Audition(offline.mixer)
    audition.play(Clip.of(steady((0.4, 0.2), 0.5), RATE))
    assert (listen(offline.mixer, audition, 0.2) == np.float32((0.2, 0.1))).all()
    assert audition.playhead() == approx(0.2) and tapped(offline.mixer, SFX_BUS) == approx((0.2, 0.1))
    assert not listen(offline.mixer, audition, 0.4)[-4800:].any() and audition.playhead() is None
    assert offline.world.hash() == before


def test_each_clip_takes_the_place_of_the_last_and_frees_it():
    mixer = Mixer()
    audition, watched = Audition(mixer), []
    for level in (0.5, 0.1, 0.2, 0.3, 0.25):
        clip = Clip.of(steady(level), RATE)
        watched.append(weakref.ref(clip))
        audition.play(clip, pan=-1, loop=True)
        assert listen(mixer, audition, 0.02)[-1, 0] == approx(level)
    with pytest.raises(BadValue):
        audition.play(clip, volume=-1)
    assert listen(mixer, audition, 0.02)[-1, 0] == 0.25
    assert [clip() is None for clip in watched] == [True, True, True, False, False]


def test_loop_points_move_while_a_clip_plays():
    mixer = Mixer()
    audition = Audition(mixer)
    audition.play(Clip.of(counting(RATE), RATE), pan=-1, loop=True, startOffset=0.5)
    assert frame_numbers(listen(mixer, audition, 0.1))[0] == 24_000
    audition.adjust(loopStart=0.1, loopEnd=0.15)
    assert set(frame_numbers(listen(mixer, audition, 0.1))) == set(range(4800, 7200))
    audition.stop()
    assert not listen(mixer, audition, 0.1)[256:].any()


def test_music_states_effects_and_ui_sounds_can_be_auditioned(tmp_path):
    text = 'music { stem a "a.wav" }; ui { error "a.wav" }; state menu { blend 0; bus music { volume 0.5 } }'
    mix, mixer = mix_of(text, tmp_path, a=steady((0.2, 0.2))), Mixer()
    audition = Audition(mixer)
    audition.set_mix(mix)
    assert not listen(mixer, audition, 0.1).any()
    audition.perform("music", "on")
    audition.perform("state", "menu")
    assert listen(mixer, audition, 0.1)[-1, 0] == approx(0.1)
    audition.set_mix(mix.with_bus("ui", volume=2))
    audition.perform("effect", "music", "radio", 0)
    audition.perform("ui", "error")
    listen(mixer, audition, 0.1)
    assert [tapped(mixer, bus)[0] for bus in (MUSIC_BUS, UI_BUS)] == approx([0, 0.4], abs=1e-6)
    assert audition.status().seconds == approx(0.2)


@pytest.fixture
def live():
    audio = LiveAudio()
    yield audio
    audio.close()


def start_tone(live):
    live.audition.play(Clip.of(sine(1000), RATE), loop=True, pan=-1)


def meters_move(live):
    start = live.mixer.taps.frame
    wait_until(lambda: live.mixer.taps.frame > start + 4800)
    return tapped(live.mixer)[0] == approx(0.25, abs=0.01)


def recorded_pitch(sink):
    with sink.record() as recording:
        wait_until(lambda: np.count_nonzero(recording.samples) > sink.rate // 2)
        quarters = recording.samples[-sink.rate // 5 * 2 :, 0].reshape(5, -1)
    return np.median([pitch_of(piece, sink.rate) for piece in quarters if piece.any()])


def test_the_recording_matches_the_offline_render(sink, live):
    def scene():
        offline = OfflineScene(Mix().with_bus("sfx", reverb=0.3).with_bus("music", duck=True))
        offline.source(noise(0.4, 2), bus=MUSIC_BUS, loop=True)
        offline.source(sine(700, 0.1), (2, 0, -1), startAt=0.2, pitch=1.3)
        return offline

    expected, played = scene().run(30), scene()
    assert output_devices() == ["default"]
    live.open(buffer=4096)
    with sink.record() as recording:
        wait_until(lambda: live.status.device and live.mixer.taps.frame > RATE // 2)
        live.mixer.connect(played.system)
        for _ in range(30):
            played.tick()
        wait_until(lambda: np.count_nonzero(recording.samples) > expected.size)
        samples = recording.samples
    assert np.array_equal(samples[np.flatnonzero(samples[:, 0])[0] :][: len(expected)], expected)
    assert live.status.latency > 4096 / RATE and live.take_notice() is None


def test_the_first_sound_after_an_idle_spell_is_heard_from_its_start(sink, live):
    live.open(buffer=4096)
    wait_until(lambda: live.status.device and live.mixer.taps.frame > RATE // 4)
    live.set_idle(True)
    asleep = live.mixer.taps.frame
    wait_until(lambda: live.mixer.taps.frame > asleep + RATE // 2)
    live.set_idle(False)
    woken = live.mixer.taps.frame
    live.audition.play(Clip.of(counting(RATE), RATE), pan=-1, startOffset=0.5)
    wait_until(lambda: live.mixer.taps.since(woken)[0].any())
    heard = live.mixer.taps.since(woken)[0]
    assert frame_numbers(heard[heard[:, 0] != 0])[0] == RATE // 2


def test_with_no_device_there_is_one_notice_and_sound_begins_when_one_appears(sink, live):
    sink.stop()
    start_tone(live)
    live.open()
    wait_until(lambda: live.status.notice)
    assert live.take_notice().startswith("No sound: ") and meters_move(live)
    sink.start()
    assert recorded_pitch(sink) == approx(1000, abs=1)
    assert live.take_notice() is None and live.status.device == "default"


def test_a_device_that_fails_and_returns_at_44100_resumes_at_the_right_pitch(sink, live, monkeypatch):
    def open_like_a_card_with_one_rate(stream, index, rate, buffer, open_any_rate=Stream._open):
        if rate != sink.rate:
            raise sys.modules["sounddevice"].PortAudioError("Invalid sample rate")
        return open_any_rate(stream, index, rate, buffer)

    monkeypatch.setattr(Stream, "_open", open_like_a_card_with_one_rate)
    start_tone(live)
    live.open()
    assert recorded_pitch(sink) == approx(1000, abs=1)
    sink.stop()
    wait_until(lambda: live.status.notice)
    assert "stopped playing" in live.take_notice() and meters_move(live)
    sink.start(44_100)
    assert recorded_pitch(sink) == approx(1000, abs=1)
    assert (live.status.rate, live.take_notice()) == (44_100, None)


def test_without_portaudio_the_notice_names_it(tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    code = """
from engine.audio.device import NoDevice, Stream, output_devices
try:
    Stream(None, 512)
except NoDevice as error:
    print(output_devices(), error)
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    ).stdout
    assert printed.startswith("[] PortAudio is not installed")


def test_closing_frees_every_voice_and_clip():
    live, clip = LiveAudio(), Clip.of(sine(1000), RATE)
    live.audition.play(clip, loop=True, pan=-1)
    assert meters_move(live) and live.status.device is None
    live.close()
    assert (len(live.mixer.voices), live.mixer.resident_bytes) == (0, 0)


def run_with_alsa_settings(path, code):
    environment = os.environ | {"ALSA_CONFIG_PATH": str(path), "PULSE_SERVER": "unix:/nowhere"}
    prelude = """
from engine.audio.live import LiveAudio
from tests.engine.audio.test_live import meters_move, start_tone
from tests.pulse import wait_until
live = LiveAudio()
start_tone(live)
live.open()
"""
    done = subprocess.run(
        [sys.executable, "-c", prelude + code], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="ALSA is Linux's")
def test_faulty_sound_settings_give_one_notice_and_the_meters_go_on(samples):
    code = """
from app.commands.doctor import _sound_device
wait_until(lambda: live.status.notice)
print(live.take_notice(), meters_move(live), live.take_notice(), _sound_device())
live.close()
"""
    printed = run_with_alsa_settings(samples / "alsa_typo.conf", code)
    assert printed.startswith("No sound: ") and printed.endswith("True None None\n")


@pytest.mark.skipif(sys.platform != "linux", reason="ALSA is Linux's")
def test_a_mono_device_is_opened(samples):
    code = "wait_until(lambda: live.status.device)\nprint(live.status.device)\nlive.close()"
    assert run_with_alsa_settings(samples / "alsa_mono.conf", code) == "default\n"


def test_a_mono_device_plays_both_channels_folded_down(sink, live, monkeypatch):
    def find_a_mono_device(stream, name, find=Stream._find):
        return find(stream, name) | {"max_output_channels": 1}

    monkeypatch.setattr(Stream, "_find", find_a_mono_device)
    start_tone(live)
    live.open()
    with sink.record() as recording:
        wait_until(lambda: np.count_nonzero(recording.samples) > RATE // 2)
        assert np.abs(recording.samples).max(axis=0) == approx([0.125, 0.125], abs=0.002)
    assert live.take_notice() is None
