"""Levels by frequency, on the logarithmic axis that the desk draws."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.arrays import Array
from engine.audio.analysis.levels import SILENCE_DB

LOWEST_HERTZ, HIGHEST_HERTZ = 20.0, 20_000.0


@cache
def band_centres(bands: int) -> Array:
    return np.geomspace(LOWEST_HERTZ, HIGHEST_HERTZ, bands)


def spectrum(samples: Array, rate: int, bands: int) -> Array:
    """The strongest part of each band in dB, where a full-scale sine reads 0."""
    return _band_levels(samples.mean(axis=1)[None], rate, bands)[0]


def spectrogram(
    read: Callable[[int, int], Array], centres: Array, rate: int, bands: int, window: int = 1024
) -> Array:
    """A spectrum around each of the frames `centres`. It reads no more, so a long track costs no more."""
    windows = np.zeros((len(centres), window), np.float32)
    for row, centre in zip(windows, centres, strict=True):
        start = int(centre) - window // 2
        samples = read(max(start, 0), start + window).mean(axis=1)
        row[max(-start, 0) :][: len(samples)] = samples
    return _band_levels(windows, rate, bands)


def _band_levels(windows: Array, rate: int, bands: int) -> Array:
    size = windows.shape[1]
    taper = np.hanning(size)
    levels = np.abs(np.fft.rfft(windows * taper)) * (2 / taper.sum())
    last = levels.shape[1] - 1
    places = band_centres(bands) * size / rate
    # Low bands are narrower than a bin and are read between bins; high ones take their strongest bin.
    below = np.minimum(places.astype(int), last - 1)
    between = levels[:, below] + (levels[:, below + 1] - levels[:, below]) * np.minimum(places - below, 1)
    edges = np.minimum(np.ceil(places * np.sqrt(places[0] / places[1])).astype(int), last)
    is_wide = np.diff(edges, append=last + 1) > 0
    strongest = np.maximum(between, np.maximum.reduceat(levels, edges, axis=1) * is_wide) * (places <= last)
    return 20 * np.log10(np.maximum(strongest, 10 ** (SILENCE_DB / 20)))
