"""Where a track goes through the level's own triangles, which an agent on the mesh knows nothing of."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array, Table
from engine.level.mesh import Mesh
from engine.level.rays.batches import RAY, cast_rays
from engine.level.rays.caster import RayCaster
from engine.level.rays.tables import NO_TRIANGLE
from engine.nav.components import NavStatus
from engine.nav.settings import BakeSettings
from engine.nav.walks.faults import Fault, FaultKind, point_at, runs_of
from engine.nav.walks.samples import is_in_the_open, sample_track
from engine.world.records import NOBODY

_LEAST_DEPTH = 0.3  # metres; and a climb, since polygons smooth over every step
_DEEPEST = 10.0
_GRADUAL = 1.0  # metres by which the depth may change from one sample to the next
_UPRIGHT = 0.5  # the most y of a wall's unit normal


class GroundGauge:
    def __init__(self, triangles: Array) -> None:
        level = Mesh(triangles)
        self._caster, self._ups = RayCaster(level), level.normals()[:, 1]

    def faults(self, track: Table, settings: BakeSettings) -> Iterator[Fault]:
        ticks, waist = np.empty(len(track), "i8"), settings.height / 2
        ticks, least = (
            ticks[: sample_track(track, ticks)],
            max(settings.climb + settings.cell_height, _LEAST_DEPTH),
        )
        heights = np.array([waist, least, max(least, waist) + _GRADUAL], "f4")
        if is_in_the_open(self._caster.tables, track, ticks, *heights):
            return
        on_link = track["status"] == NavStatus.ON_LINK
        depths = np.where(on_link[ticks], 0, self._depths(track["position"][ticks], settings))
        is_sunk = depths > least
        for first, end in runs_of(is_sunk):
            tick = int(ticks[first + depths[first:end].argmax()])
            yield Fault(FaultKind.SINK, tick, point_at(track, tick), float(depths[first:end].max()))
        waists = track["position"] + np.array([0, waist, 0], "f4")
        suspects = self._meets_wall(waists[ticks]) & ~is_sunk[:-1] & ~is_sunk[1:]
        for first, end in zip(ticks[:-1][suspects].tolist(), ticks[1:][suspects].tolist(), strict=True):
            crossed = self._meets_wall(waists[first : end + 1]) & ~on_link[first:end]  # a chord cuts corners
            if crossed.any():
                tick = first + int(crossed.argmax())
                yield Fault(FaultKind.CROSS_WALL, tick, point_at(track, tick))

    def _depths(self, feet: Array, settings: BakeSettings) -> Array:
        """How far each point is under a surface that faces up.

        A floor of one side overhead looks the same, but an agent does not come under that little by little.
        """
        rays = self._cast(feet, np.array([0, 1, 0]), _DEEPEST)
        is_under = (rays["triangle"] != NO_TRIANGLE) & (self._ups[rays["triangle"]] > 0)
        depths = np.zeros(len(feet))
        for first, end in runs_of(is_under):
            found = rays["distance"][first:end]
            for part in np.split(
                np.arange(end - first), np.flatnonzero(np.abs(np.diff(found)) > _GRADUAL) + 1
            ):
                if found[part].min() < settings.height / 2:
                    depths[first + part] = found[part]
        return depths

    def _meets_wall(self, points: Array) -> Array:
        """For the line from each point to the next."""
        steps = np.diff(points, axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        hits = self._cast(points[:-1], steps / np.maximum(lengths, 1e-9)[:, None], lengths)["triangle"]
        return (hits != NO_TRIANGLE) & (np.abs(self._ups[hits]) < _UPRIGHT)

    def _cast(self, origins: Array, directions: Array, reach: Array | float) -> Table:
        rays = np.zeros(len(origins), RAY)
        rays["origin"], rays["direction"], rays["distance"] = origins, directions, reach
        cast_rays(self._caster.tables, rays, 0, NOBODY)
        return rays
