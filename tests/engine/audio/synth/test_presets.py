"""Each preset's character, measured from its samples."""

import numpy as np
import pytest

from engine.audio.synth.presets import PRESETS
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import RATE, render

SECONDS = {
    "coin": 0.28, "pickup": 0.13, "powerup": 0.51, "jump": 0.18, "land": 0.14, "footstep": 0.06,
    "hit": 0.15, "hurt": 0.27, "explosion": 1.01, "laser": 0.21, "whoosh": 0.46, "door": 0.60,
    "death": 0.91, "click": 0.04, "select": 0.14, "back": 0.14, "error": 0.28, "levelup": 0.75,
}  # fmt: skip
LOOPS = ("fire", "water", "wind")


def sound(preset, **tuning):
    return render(SfxRecipe(preset, **tuning)) / 32767


def part(samples, start, stop):
    return samples[round(start * RATE) : round(stop * RATE)]


def spectrum(samples):
    return np.fft.rfftfreq(1 << 16, 1 / RATE), np.abs(
        np.fft.rfft(samples * np.hanning(len(samples)), 1 << 16)
    )


def note(samples, start, stop):
    frequencies, levels = spectrum(part(samples, start, stop))
    return frequencies[levels.argmax()]


def brightness(samples, start, stop, above=0):
    frequencies, levels = spectrum(part(samples, start, stop))
    return np.average(frequencies, weights=levels**2 * (frequencies > above))


def rms(samples, start, stop):
    return np.sqrt(np.mean(part(samples, start, stop) ** 2))


def test_there_are_origins_presets_and_three_loops():
    assert list(PRESETS) == [*SECONDS, *LOOPS]


@pytest.mark.parametrize("preset", SECONDS)
def test_length_level_and_silent_tail(preset):
    samples = sound(preset)
    assert len(samples) / RATE == pytest.approx(SECONDS[preset], abs=0.005)
    assert 0.15 < np.abs(samples).max() < 0.9
    assert samples[0] == 0 and np.abs(samples[-480:]).max() < 0.003
    assert abs(samples.mean()) < 0.02


def test_the_hit_is_loudest_and_the_noises_are_quiet():
    peaks = {preset: np.abs(sound(preset)).max() for preset in SECONDS}
    assert peaks["hit"] == max(peaks.values()) == pytest.approx(0.85, abs=0.05)
    assert (peaks["footstep"], peaks["whoosh"]) == pytest.approx((0.2, 0.2), abs=0.07)


@pytest.mark.parametrize(
    ("preset", "early", "hertz", "late", "interval"),
    [
        ("coin", (0, 0.05), 1000, (0.1, 0.2), 4 / 3),
        ("pickup", (0, 0.015), 650, (0.1, 0.12), 2 ** (2.5 * 0.1)),
        ("powerup", (0, 0.045), 341, (0.455, 0.5), 1.5 * 2 ** (2.2 * 0.455)),
        ("jump", (0, 0.02), 280, (0.15, 0.17), 1.5 * 0.94),
        ("hurt", (0, 0.036), 430, (0.22, 0.256), 2 ** (-2.8 * 0.22)),
        ("laser", (0, 0.01), 1500, (0.19, 0.2), 0.52),
        ("death", (0, 0.06), 520, (0.84, 0.9), 0.36),
        ("select", (0, 0.05), 880, (0.065, 0.12), 1.5),
        ("back", (0, 0.05), 880, (0.065, 0.12), 0.75),
        ("error", (0, 0.1), 150, (0.16, 0.26), 1),
        ("levelup", (0, 0.11), 520, (0.125, 0.23), 5 / 4),
        ("levelup", (0, 0.11), 520, (0.3, 0.63), 3 / 2),
    ],
)
def test_notes(preset, early, hertz, late, interval):
    samples = sound(preset)
    assert note(samples, *early) == pytest.approx(hertz, rel=0.04)
    assert note(samples, *late) / note(samples, *early) == pytest.approx(interval, rel=0.04)


@pytest.mark.parametrize(
    ("preset", "hertz", "late"), [("land", 120, 0.08), ("hit", 180, 0.08), ("explosion", 70, 0.3)]
)
def test_thumps_sink(preset, hertz, late):
    samples = sound(preset)
    assert note(samples, 0, 0.05) == pytest.approx(hertz, rel=0.1)
    assert note(samples, late, late * 1.6) < 0.9 * hertz


def test_blasts_darken_and_the_whoosh_brightens():
    assert brightness(sound("hit"), 0.05, 0.08, 400) < brightness(sound("hit"), 0, 0.02, 400)
    assert brightness(sound("explosion"), 0.6, 0.8, 150) < brightness(sound("explosion"), 0, 0.2, 150) * 0.7
    whoosh = sound("whoosh")
    assert brightness(whoosh, 0.3, 0.45) > 1.2 * brightness(whoosh, 0, 0.15)
    levels = [rms(whoosh, start, start + 0.03) for start in np.arange(0, 0.42, 0.03)]
    assert np.argmax(levels) * 0.03 == pytest.approx(0.165, abs=0.035)


def test_the_footstep_has_no_tone_and_the_click_is_one():
    def share_near_peak(preset):
        frequencies, levels = spectrum(sound(preset))
        return np.sum(levels[np.abs(frequencies - frequencies[levels.argmax()]) < 120] ** 2) / np.sum(
            levels**2
        )

    assert share_near_peak("footstep") < 0.4 < 0.9 < share_near_peak("click")
    assert 600 < brightness(sound("footstep"), 0, 0.05) < 6000
    assert note(sound("click"), 0, 0.03) == pytest.approx(1800, rel=0.02)


def test_the_door_groans_then_thuds_and_the_error_has_a_gap():
    door, error = sound("door"), sound("error")
    assert note(door, 0.05, 0.3) == pytest.approx(100, rel=0.1)
    assert rms(door, 0.42, 0.46) > 5 * rms(door, 0.38, 0.42)
    assert note(door, 0.42, 0.52) < 90
    assert rms(error, 0.115, 0.138) < 0.002
    assert rms(error, 0, 0.08) == pytest.approx(rms(error, 0.14, 0.22), rel=0.01)


def test_pitch_moves_the_notes_and_length_the_times():
    assert note(sound("click", pitch=2), 0, 0.03) == pytest.approx(3600, rel=0.02)
    assert len(sound("click", pitch=2)) == len(sound("click"))
    assert note(sound("laser", length=2), 0.39, 0.4) == pytest.approx(1500 / 4, rel=0.06)


def test_noise_tuned_down_turns_to_rumble():
    assert brightness(sound("whoosh", pitch=0.9), 0.3, 0.4) < brightness(sound("whoosh"), 0.3, 0.4) / 2


def test_seeds_are_repeatable_takes_within_their_spread():
    notes = [note(sound("click", seed=seed), 0, 0.025) / 1800 for seed in range(1, 30)]
    assert 0.935 < min(notes) < 0.97 and 1.03 < max(notes) < 1.065
    assert np.array_equal(sound("hit", seed=7), sound("hit", seed=7))


def test_volume_clips_hard():
    assert np.abs(sound("hit", volume=4)).max() == 1
    assert not sound("hit", volume=0).any()


@pytest.mark.parametrize("preset", PRESETS)
def test_the_extremes_of_tuning_still_sound(preset):
    with np.errstate(all="raise", under="ignore"):
        assert sound(preset, pitch=10, length=0.1, seed=2**32 - 1).any()
        assert sound(preset, pitch=0.1, length=0.1).any()


@pytest.mark.parametrize("preset", LOOPS)
@pytest.mark.parametrize("seed", range(3))
def test_loops_have_no_seam(preset, seed):
    samples = sound(preset, seed=seed, length=0.5)
    around = np.roll(samples, 480)[:960]
    bends = np.abs(np.diff(around, 2))
    assert bends[478:480].max() <= np.delete(bends, [478, 479]).max()
    assert rms(around, 0, 0.02) > 0.2 * rms(samples, 0, 2) > 0.004
    assert np.abs(samples).max() < 0.9
    assert not np.array_equal(samples, sound(preset, seed=seed + 1, length=0.5))
