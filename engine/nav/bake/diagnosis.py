"""The likely cause of a bake with no floor, or with far less than its level suggests."""

import numpy as np

from engine.arrays import Array
from engine.nav.bake import reasons
from engine.nav.bake.baker import Bake, extent_of
from engine.nav.bake.buffers import CellStatus, least_up
from engine.nav.bake.reasons import Cause, Reason, metres

# A level at least this large, with typical triangles of this area, is more likely in centimetres.
_CENTIMETRE_WIDTH, _CENTIMETRE_HEIGHT, _CENTIMETRE_TRIANGLE = 400, 150, 400
_CHECK_SCALE = "Check the level's scale."


class Diagnosis:
    def __init__(self, bake: Bake) -> None:
        self._bake, self._settings = bake, bake.settings
        edges = bake.triangles[:, 1:] - bake.triangles[:, :1].astype(float)
        self._faces = np.cross(edges[:, 0], edges[:, 1]) / 2
        self._areas = np.linalg.norm(self._faces, axis=1)
        self._low, self._high = np.array(extent_of(bake.triangles))

    def oddity(self, floor_area: float) -> Cause | None:
        """A slip in exporting that the triangles point to."""
        size = self._high - self._low
        up, down, z_up = self._facing(1, 1), self._facing(1, -1), self._facing(2, 1)
        if z_up > 2 * max(up, floor_area) and 2 * size[2] <= min(size[:2]):
            message = "The level's largest faces look along +z, so it is likely Z-up; Origin is Y-up."
            fix = "Export it Y-up, or give its model `quaternion -0.707 0 0 0.707`."
            return Cause(Reason.SLOPE, message, fix)
        if down > 4 * up:
            message = "The level's flat triangles face down: they are likely wound clockwise, or mirrored."
            return Cause(Reason.FACING, message, "Flip the floor's faces, or undo the negative scale.")
        across, high = size[::2].max(), size[1]
        is_coarse = np.median(self._areas) >= _CENTIMETRE_TRIANGLE
        if is_coarse and across >= max(_CENTIMETRE_WIDTH, high) and high >= _CENTIMETRE_HEIGHT:
            message = f"At {metres(across)} across and {metres(high)} high, it is likely in centimetres."
            fix = "Export it in metres, or give its model `scale 0.01 0.01 0.01`."
            return Cause(Reason.NONE, message, fix)
        return None

    def emptiness(self, statuses: Array, widest: int) -> Cause:
        """`statuses` counts the cells of each, and `widest` is the widest floor before erosion, in cells."""
        settings = self._settings
        if not statuses.any():
            low, high = (" ".join(map(reasons.number, corner)) for corner in (self._low, self._high))
            fix = f"The level goes from {low} to {high}: move `bounds` there."
            return Cause(Reason.BOUNDS, "No triangle is inside `bounds`.", fix)
        if oddity := self.oddity(floor_area=0):
            return oddity
        if not self._facing(1, 1):
            return self._all_too_steep()
        if statuses[CellStatus.HEADROOM] > statuses[CellStatus.LEDGE :].sum():
            message = f"The floors have less headroom than the agent's height of {metres(settings.height)}."
            lower = {"height": round(settings.height / 2, 2)}
            return Cause(Reason.HEADROOM, message, "Lower `height`.", lower, _CHECK_SCALE)
        degrees = self._mean_floor_slope()
        if (
            degrees > settings.steepest_ramp
            or statuses[CellStatus.HIDDEN_SLOPE] > statuses[CellStatus.ERODED]
        ):
            rise = reasons.rise_per_cell(settings, max(degrees, settings.steepest_ramp + 1))
            return reasons.hidden_slope(settings, 2 * rise)
        message = (
            f"The widest floor is about {reasons.cells(widest)} inside its ledges; "
            f"{reasons.rounded_radius(settings)} and needs {2 * settings.radius_cells + 1}."
        )
        lower = {
            "radius": reasons.radius_for(settings, max(min((widest - 1) // 2, settings.radius_cells - 1), 0))
        }
        return Cause(Reason.ERODED, message, "Lower `radius`.", lower, _CHECK_SCALE)

    def _all_too_steep(self) -> Cause:
        up = np.max(self._faces[:, 1] / np.maximum(self._areas, 1e-30))
        flattest = float(np.degrees(np.arccos(np.clip(up, 0, 1))))
        slope = reasons.number(self._settings.slope)
        message = f"No triangle is within `slope` {slope}; the flattest is {flattest:.1f}°."
        if flattest >= 89:
            return Cause(Reason.SLOPE, message, "Add a floor.")
        return reasons.too_steep(self._settings, flattest)._replace(message=message)

    def _looks_along(self, axis: int, sign: int) -> Array:
        return (sign * self._faces[:, axis] >= least_up(self._settings.slope) * self._areas) & (
            self._areas > 0
        )

    def _facing(self, axis: int, sign: int) -> float:
        """The area that would be floor if that direction were up."""
        return float(self._areas[self._looks_along(axis, sign)].sum())

    def _mean_floor_slope(self) -> float:
        floors = self._looks_along(1, 1)
        return float(np.degrees(np.arccos(min(self._faces[floors, 1].sum() / self._areas[floors].sum(), 1))))
