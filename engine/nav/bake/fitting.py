"""The scale or the up axis that a level was likely meant to have, found by baking it that way."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.level.fit import Fit, UpAxis, size_in_words, size_of
from engine.level.mesh import Mesh
from engine.nav.bake.baker import bake
from engine.nav.bake.buffers import least_up
from engine.nav.mesh import surface
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Refused
from engine.progress import Progress

_CENTIMETRE = 0.01
_SMALLER = _CENTIMETRE, 0.001, 0.0254, 0.05, 0.1
_LARGER = 2, 3, 5, 10, 100, 1000
_LEVEL_WIDTHS = 8, 250
"""Metres across at which a scale is worth trying."""

# A level this wide and high, whose typical edge is this long, is more likely in smaller units.
_HUGE_WIDTH, _HUGE_HEIGHT, _HUGE_EDGE = 250, 60, 6
_VAST_WIDTH = 2000  # at which it need not be high
# So is one this narrow too small, if it has the detail of a level and hardly any of its floor can be walked.
_TINY_WIDTH, _TINY_TRIANGLES, _TINY_SHARE = 30, 100, 0.03

_CLEAR_GAIN = 1.5
_NEARLY_BEST, _NEARLY_BEST_IN_CENTIMETRES = 0.75, 0.6
"""A level that is left too large always joins up a little more, so the usual unit is given some grace."""


class TriedFit(NamedTuple):
    fit: Fit
    message: str
    """With the level's size and its largest island, as it is and as it would be."""

    @property
    def action(self) -> str:
        steps = ["turn it from Z-up"] * (self.fit.up is UpAxis.Z)
        steps += [f"scale it by {self.fit.scale:g}"] * (self.fit.scale != 1)
        text = " and ".join(steps)
        return text[0].upper() + text[1:]

    @property
    def fix(self) -> str:
        scale, up, _ = self.fit
        lines = ["`quaternion -0.7071 0 0 0.7071`"] * (up is UpAxis.Z)
        lines += [f"`scale {scale:g} {scale:g} {scale:g}`"] * (scale != 1)
        return (
            f"{self.action}. For a model that is placed as stored, write {' and '.join(lines)} in its block."
        )


def likely_fit(
    triangles: Array, settings: BakeSettings, progress: Progress, island: float | None = None
) -> TriedFit | None:
    """None unless a trial joins up clearly more of the level. `island` is the largest now, if known."""
    level = Mesh(triangles)
    ups = [UpAxis.Y, UpAxis.Z] if _may_be_z_up(level, settings) else [UpAxis.Y]
    if island is None and (ups[1:] or _is_huge(level) or _is_tiny(level)):
        island = _largest_island(level, settings, progress)
    now = island or 0.0
    trials = [Fit(scale, up) for up in ups for scale in _scales(level, Fit(1, up), settings, now)]
    areas = {
        fit: _largest_island(level.transformed(fit.matrix), settings, progress)
        for fit in trials
        if fit != Fit()
    }
    shares = {fit: area / fit.scale**2 for fit, area in areas.items()}  # in the model's units, to compare
    best = max(shares.values(), default=0)
    if best <= _CLEAR_GAIN * now:
        return None
    fit = next(
        fit
        for fit, share in shares.items()
        if share >= best * (_NEARLY_BEST_IN_CENTIMETRES if fit.scale == _CENTIMETRE else _NEARLY_BEST)
    )
    faults = ["Z-up"] * (fit.up is UpAxis.Z) + ["too large" if fit.scale < 1 else "too small"] * (
        fit.scale != 1
    )
    message = (
        f"At {size_in_words(size_of(level))}, it is likely {' and '.join(faults)}. "
        f"Put right, it is {size_in_words(size_of(level.transformed(fit.matrix)))}, and its largest island "
        f"is {areas[fit]:,.0f} m²: {_share(shares[fit], level)} of its surface, up from {_share(now, level)}."
    )
    return TriedFit(fit, message)


def _scales(level: Mesh, turn: Fit, settings: BakeSettings, island: float) -> list[float]:
    """The likeliest first."""
    upright = level.transformed(turn.matrix)
    width = max(size_of(upright)[::2])
    if _is_huge(upright):
        others: tuple[float, ...] = _SMALLER
    elif _is_tiny(upright) and island < _TINY_SHARE * _facing(upright, 1, settings)[0]:
        others = _LARGER
    else:
        others = ()
    return [1, *(scale for scale in others if _LEVEL_WIDTHS[0] <= scale * width <= _LEVEL_WIDTHS[1])]


def _is_tiny(level: Mesh) -> bool:
    return max(size_of(level)[::2]) < _TINY_WIDTH and len(level) >= _TINY_TRIANGLES


def _is_huge(level: Mesh) -> bool:
    x, y, z = size_of(level)
    if max(x, z) < (_VAST_WIDTH if y < _HUGE_HEIGHT else _HUGE_WIDTH):
        return False
    return bool(np.median(np.linalg.norm(level.corners[:, 1] - level.corners[:, 0], axis=1)) >= _HUGE_EDGE)


def _may_be_z_up(level: Mesh, settings: BakeSettings) -> bool:
    """More looks along +z than up, and either the level is flattest that way or it has few ceilings then."""
    (up, down), (along, against) = _facing(level, 1, settings), _facing(level, 2, settings)
    _, y, z = size_of(level)
    return along > 1.3 * up and (z < y or (along > 1.5 * against and up < 1.2 * down))


def _facing(level: Mesh, axis: int, settings: BakeSettings) -> tuple[float, float]:
    """The areas that would be floor and ceiling if that axis were up."""
    faces = np.cross(*(level.corners[:, 1:] - level.corners[:, :1].astype(float)).swapaxes(0, 1)) / 2
    areas = np.linalg.norm(faces, axis=1)
    least = least_up(settings.slope) * areas
    return float(areas[faces[:, axis] >= least].sum()), float(areas[-faces[:, axis] >= least].sum())


def _largest_island(level: Mesh, settings: BakeSettings, progress: Progress) -> float:
    try:
        islands = surface.islands(bake(level.corners, settings, progress=progress).mesh)
    except Refused:  # it has too many columns
        return 0
    return islands[0].area if islands else 0


def _share(area: float, level: Mesh) -> str:
    return f"{area / level.area:.1%}"
