import tracemalloc

import numpy as np
import pyloudnorm
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

from engine.audio.analysis.levels import SILENCE_DB, Meter, decibels, gain_of
from engine.audio.analysis.loudness import LoudnessMeter
from engine.audio.analysis.pyramid import Pyramid
from engine.audio.analysis.report import Moment, report_render
from engine.audio.analysis.seams import nearest_zero_crossing, seam_click
from engine.audio.analysis.spectrum import band_centres, spectrogram, spectrum
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import render

RATE = 48000


def sine(hertz, seconds=1.0, level=1.0, rate=RATE, phase=0.0):
    wave = level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate + phase)
    return np.stack([wave, wave], axis=1).astype(np.float32)


def reader(samples):
    return lambda start, stop: samples[start:stop]


def measured(samples, rate=RATE, block=1777):
    meter = LoudnessMeter(rate)
    for start in range(0, len(samples), block):
        meter.feed(samples[start : start + block])
    return meter


def test_decibels_and_gains_are_inverse_and_silence_is_exact():
    assert decibels(0.5) == pytest.approx(-6.0206)
    assert gain_of(decibels(0.3)) == pytest.approx(0.3)
    assert gain_of(decibels(0)) == 0


def test_a_meter_holds_its_peak_then_lets_go_but_keeps_the_clip_lamp():
    meter = Meter()
    meter.feed(sine(1000, 2) * [0.5, 0.25], RATE)
    assert [*meter.peak, *meter.rms] == pytest.approx([0.5, 0.25, 0.3536, 0.1768], abs=1e-3)
    meter.rest(1)
    assert decibels(meter.peak[0]) == pytest.approx(-32, abs=0.1)
    assert (meter.held[0], meter.clipped) == (0.5, False)
    meter.feed(sine(1000, 0.1), RATE)
    meter.rest(2)
    assert meter.held[0] < 0.01 and meter.clipped
    meter.clear()
    assert not meter.clipped


@pytest.mark.parametrize("rate", [44100, 48000, 96000])
def test_the_standards_tone_reads_minus_23(rate):
    meter = measured(sine(997, 3.2, gain_of(-23), rate), rate)
    assert [meter.integrated, meter.momentary, meter.short_term] == pytest.approx([-23] * 3, abs=0.05)


@pytest.mark.parametrize("rate", [44100, 48000])
def test_loudness_agrees_with_pyloudnorm_through_both_gates(rate):
    parts = [render(SfxRecipe(preset)) / 32768 for preset in ("explosion", "wind", "levelup", "door")]
    left = np.concatenate([*parts, np.zeros(rate), parts[1] / 40])[: 12 * rate]
    samples = np.stack([left, np.roll(left, 5000) / 2], axis=1).astype(np.float32)
    assert measured(samples, rate).integrated == pytest.approx(
        pyloudnorm.Meter(rate).integrated_loudness(samples), abs=0.1
    )


def test_true_peak_finds_what_lies_between_samples():
    hidden = sine(12000, 0.2, phase=np.pi / 4) * np.hanning(9600)[:, None]
    assert decibels(hidden.max()) == pytest.approx(-3, abs=0.05)
    assert measured(hidden, block=7).true_peak == pytest.approx(0, abs=0.1)
    coin = np.repeat(render(SfxRecipe("coin"))[:, None] / np.float32(32768), 2, axis=1)
    finely = soxr.resample(coin, RATE, 8 * RATE)
    assert measured(coin).true_peak == pytest.approx(decibels(np.abs(finely).max()), abs=0.2)


def test_silence_has_no_loudness():
    assert measured(sine(100, 1, 0)).integrated == LoudnessMeter(RATE).integrated == SILENCE_DB


@pytest.mark.parametrize("hertz", [100, 1000, 15000])
def test_a_spectrum_shows_a_sine_at_its_place_and_level(hertz):
    levels = spectrum(sine(hertz, level=0.1)[:4096], RATE, 160)
    assert band_centres(160)[levels.argmax()] == pytest.approx(hertz, rel=0.06)
    assert levels.max() == pytest.approx(-20, abs=1.5)
    assert np.median(levels) < -80


def test_a_spectrogram_follows_the_sound_to_both_ends():
    samples = np.concatenate([sine(500, 0.5, rate=22050), sine(4000, 0.5, rate=22050)])
    levels = spectrogram(reader(samples), np.array([0, 5000, 16000, 22049]), 22050, 120)
    assert band_centres(120)[levels.argmax(axis=1)] == pytest.approx([500, 500, 4000, 4000], rel=0.06)
    assert levels[:, -1].max() == pytest.approx(SILENCE_DB)


@given(st.integers(1, 40_000), st.integers(100, 9000), st.integers(1, 60), st.data())
def test_no_zoom_loses_a_spike(frames, block, columns, data):
    spike = data.draw(st.integers(0, frames - 1))
    start, stop = data.draw(st.integers(0, spike)), data.draw(st.integers(spike + 1, frames))
    samples = np.zeros((frames, 2), np.float32)
    samples[spike] = 0.5, -0.75
    pyramid = Pyramid.build(np.split(samples, range(block, frames, block)), 2)
    low, high = pyramid.outline(start, stop, columns, reader(samples))
    assert (pyramid.frames, pyramid.peak, len(low)) == (frames, 0.75, columns)
    assert (high[:, 0].max(), low[:, 1].min()) == (0.5, -0.75)
    assert abs(np.flatnonzero(high[:, 0])[0] - (spike - start) * columns / (stop - start)) <= 2


def test_a_pyramid_is_built_without_holding_the_track():
    second = sine(440)
    tracemalloc.start()
    pyramid = Pyramid.build((second.copy() for _ in range(60)), 2)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert pyramid.frames == 60 * RATE and most < 60 * second.nbytes / 8


def test_loop_points_on_zero_crossings_do_not_click():
    read = reader(sine(130))
    assert seam_click(read, 1000, 20_000) > 0.5
    start, end = nearest_zero_crossing(read, 1000, 400), nearest_zero_crossing(read, 20_000, 400)
    assert (start, end) == (1108, 19939)
    assert seam_click(read, start, end) == 0
    assert nearest_zero_crossing(read, 1000, 20) is None


def test_a_click_is_found_in_a_bright_tone_too():
    read = reader(sine(2400))
    assert seam_click(read, 5, 2005) == 0
    assert seam_click(read, 5, 2003) > 0.2


def test_noise_hides_a_seam():
    fire = render(SfxRecipe("fire"))[:, None] / np.float32(32768)
    assert seam_click(reader(fire), 0, len(fire)) == 0


def test_a_report_finds_clipping_silence_and_what_no_sound_answered():
    samples = np.concatenate([sine(1000, 1, 0.1), sine(1000, 4, 0), np.ones((RATE, 2), np.float32)])
    commands = [Moment(110, "bite"), Moment(103, "bite"), Moment(392, "slam"), Moment(391, "slam")]
    inputs = [Moment(394, "jump"), Moment(393, "jump"), Moment(101, "jump")]
    report = report_render(samples, RATE, range(100, 460), commands, inputs, starts=[400, 100])
    assert (report.seconds, report.peak, report.clipped_samples) == (6, 0, 2 * RATE)
    assert report.silent_share == pytest.approx(4 / 6)
    assert [moment.tick for moment in report.commands.unanswered] == [110, 391]
    assert report.inputs.answered == 1
    assert [finding.tick for finding in report.findings] == [400, 160, 110, 393]
    assert "2 of 4 commands: bite ×1, slam ×1" in report.findings[2].message


def test_a_clean_render_has_no_findings_and_an_empty_one_says_so():
    assert report_render(sine(1000, 1, 0.1), RATE, range(60)).findings == []
    assert "silent" in report_render(sine(1000, 0), RATE, range(0)).findings[0].message
