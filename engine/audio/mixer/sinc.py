"""The weights of Origin's band-limited resampler, worked out once for every spread and fraction."""

from functools import cache

import numpy as np

from engine.arrays import Array, Table
from engine.native.simd import WIDTH
from engine.world.records import record

NARROWEST, WIDEST = 8, 32
"""How many frames the taps reach to either side: eight times the spread."""

SINC_BANK = record(
    start="i8",
    taps="i8",  # with zeros added to fill the last vector
    phase_bits="i8",
)
"""The weights of one reach: a row for each rounded fraction from 0 to 1, then one for a whole frame."""

_KAISER_SHAPE = 7.0
_FINE_BITS, _COARSE_BITS = 11, 9
_CURVE_POINTS = 1 << 15


@cache
def sinc_tables() -> tuple[Table, Array]:
    """The banks by their reach, and the weights that they point into."""
    places = np.linspace(0, NARROWEST, _CURVE_POINTS + 1)
    curve = np.sinc(places) * np.i0(_KAISER_SHAPE * np.sqrt(1 - (places / NARROWEST) ** 2))
    banks, parts = np.zeros(WIDEST + 1, SINC_BANK), list[Array]()
    for reach in range(NARROWEST, WIDEST + 1):
        bits = _FINE_BITS if reach == NARROWEST else _COARSE_BITS
        taps, fractions = np.arange(1 - reach, reach + 1), np.linspace(0, 1, 2**bits + 1)[:, np.newaxis]
        weights = np.interp(np.abs(taps - fractions) * NARROWEST / reach, places, curve, right=0)
        rows = np.vstack([weights / weights.sum(axis=1, keepdims=True), taps == 0])
        rows = np.pad(rows, ((0, 0), (0, -len(taps) % WIDTH)))
        banks[reach] = sum(map(len, parts)), rows.shape[1], bits
        parts.append(rows.ravel())
    return banks, np.concatenate(parts, dtype=np.float32)
