"""The mouse as layers see it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Vec3
from engine.view.camera import Lens, Pixel
from engine.view.geometry import Pose, Ray, Y, as_point, as_points, up_axis

REACH_PIXELS = 12.0
SKIN_METRES = 0.02
_HORIZON = 20
"""Open ground counts out to this many times the camera's distance."""


@dataclass(frozen=True)
class Pointer:
    pixel: Pixel
    lens: Lens
    flat: bool
    cut: float | None
    cast: Callable[[Ray], float | None]
    shift: bool = False
    ctrl: bool = False

    @cached_property
    def ray(self) -> Ray:
        """What it points along. The ray starts under the cut-away, and so misses what that hides."""
        ray = self.lens.ray(self.pixel)
        if self.cut is None or ray.origin[1] <= self.cut:
            return ray
        return Ray(ray.at(ray.to_plane(Y * self.cut, Y) or 0.0), ray.direction)

    @cached_property
    def surface(self) -> float | None:
        """How far along the ray the level is, if it is pointed at."""
        return self.cast(self.ray)

    @cached_property
    def point(self) -> Vec3:
        """Where it meets the level, else the ground plane, else the depth of the camera's target."""
        if self.surface is not None:
            return as_point(self.ray.at(self.surface))
        ground = self.on_plane((0, 0, 0), up_axis(self.flat))
        if ground is None:
            ground = self.lens.ray(self.pixel).at(self.lens.distance)
        return as_point(ground)

    def moved(self, pixels: Array) -> "Pointer":
        return replace(self, pixel=(self.pixel[0] + pixels[0], self.pixel[1] + pixels[1]))

    def on_plane(self, point: ArrayLike, normal: ArrayLike) -> Array | None:
        ray = self.lens.ray(self.pixel)
        distance = ray.to_plane(point, normal)
        if distance is None or (distance > self.lens.distance * _HORIZON and not self.lens.parallel):
            return None
        return ray.at(distance)

    def nearest(
        self, points: ArrayLike, pixels: float = REACH_PIXELS, radius: ArrayLike = 0.0
    ) -> tuple[int, float] | None:
        """The closest point on screen, within `pixels` or its `radius` in metres: its index and distance."""
        points = as_points(points)
        gaps = np.linalg.norm(self.lens.project(points) - self.pixel, axis=1)
        reach = np.maximum(pixels, np.divide(radius, np.maximum(self.lens.metres_per_pixel(points), 1e-9)))
        within = np.flatnonzero(gaps <= reach)
        if not len(within):
            return None
        index = int(within[gaps[within].argmin()])
        return index, float((points[index] - self.ray.origin) @ self.ray.direction)

    def to_box(self, pose: Pose) -> float | None:
        """How far along the ray a box is, wherever the level does not hide it."""
        distance, farthest = (
            self.ray.to_box(pose),
            np.inf if self.surface is None else self.surface + SKIN_METRES,
        )
        return distance if distance is not None and distance <= farthest else None

    def pixels_from(self, segments: Array) -> float:
        """How far it is on screen from the nearest of some segments."""
        starts, ends = self.lens.project(segments).reshape(-1, 2, 2).transpose(1, 0, 2)
        along, offset = ends - starts, self.pixel - starts
        share = np.clip((offset * along).sum(1) / np.maximum((along * along).sum(1), 1e-9), 0, 1)
        gaps = np.linalg.norm(offset - along * share[:, None], axis=1)
        return float(np.nan_to_num(gaps, nan=np.inf).min(initial=np.inf))
