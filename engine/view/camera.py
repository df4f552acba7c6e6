"""Where the view looks from, and how pixels and the world map to each other."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from psygnal import Signal

from engine.arrays import Array, Vec3
from engine.view.geometry import Box, Ray, X, Y, as_point, as_points, combine, rotate, turn_about

Pixel = tuple[float, float]
"""From the view's top left corner, in device-independent pixels."""

HALF_HEIGHT = math.tan(math.radians(40) / 2)
"""Half of what is seen from bottom to top, one metre ahead."""
CLOSEST, FARTHEST = 0.05, 1e6
RADIANS_PER_PIXEL = 0.006
FLIGHT_SECONDS = 0.35
PLACE_MARGIN = 4.0
"""The metres shown around a point that is flown to."""
_FRAME_SLACK = 1.16
_STEEPEST = math.radians(89.5)


class Mode(Enum):
    ORBIT = "Orbit"
    TOP = "Top-down"
    FLY = "Fly"


@dataclass(frozen=True)
class Lens:
    """One moment of the camera. Equal lenses give the same picture."""

    target: Vec3 = (0.0, 0.0, 0.0)
    distance: float = 24.0
    yaw: float = math.radians(28)
    pitch: float = math.radians(44)
    """How far it looks down."""
    parallel: bool = False
    width: int = 800
    height: int = 600

    @cached_property
    def quaternion(self) -> Array:
        """The turn of something that looks along -Z with +Y up."""
        return combine(turn_about(Y, self.yaw), turn_about(X, -self.pitch))

    @cached_property
    def axes(self) -> Array:
        """Right, up and backwards."""
        return rotate(self.quaternion, np.eye(3))

    @cached_property
    def eye(self) -> Array:
        return self.target + self.axes[2] * self.distance

    @cached_property
    def view(self) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes, -self.axes @ self.eye
        return matrix

    @property
    def _parallel_reach(self) -> float:
        """How far a parallel view sees, both ahead of the eye and behind it."""
        return max(self.distance * 8, 2000.0)

    @cached_property
    def projection(self) -> Array:
        tall = 1 / HALF_HEIGHT
        wide = tall * self.height / self.width
        if self.parallel:
            return np.diag([wide / self.distance, tall / self.distance, -1 / self._parallel_reach, 1])
        near = self.distance / 200
        far = near * 1e6
        depth = [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)]
        return np.array([[wide, 0, 0, 0], [0, tall, 0, 0], depth, [0, 0, -1, 0]])

    def ray(self, pixel: Pixel) -> Ray:
        across = np.array([2 * pixel[0] - self.width, self.height - 2 * pixel[1]]) * HALF_HEIGHT / self.height
        offset, back = across @ self.axes[:2], self.axes[2]
        if self.parallel:
            return Ray(self.eye + offset * self.distance + back * self._parallel_reach, -back)
        return Ray(self.eye, (offset - back) / np.linalg.norm(offset - back))

    def metres_per_pixel(self, points: ArrayLike) -> Array:
        """The scale at each point; not above zero behind the eye."""
        points = as_points(points)
        depths = np.full(len(points), self.distance) if self.parallel else (self.eye - points) @ self.axes[2]
        return depths * 2 * HALF_HEIGHT / self.height

    def project(self, points: ArrayLike) -> Array:
        """The pixel of each point, or NaN for one behind the eye."""
        scale = self.metres_per_pixel(points)[:, None]
        across = (as_points(points) - self.eye) @ self.axes[:2].T / np.where(scale > 0, scale, np.nan)
        return across * (1, -1) + (self.width / 2, self.height / 2)

    def sees(self, lows: Array, highs: Array) -> Array:
        """Which of some boxes may be in the picture."""
        clip = self.projection @ self.view
        planes = np.concatenate([clip[3] + clip[:3], clip[3] - clip[:3]])
        farthest_inside = (lows + highs) @ planes[:, :3].T + (highs - lows) @ np.abs(planes[:, :3].T)
        return (farthest_inside / 2 + planes[:, 3] >= 0).all(1)

    def fit(self, points: Array) -> tuple[Vec3, float]:
        """The target and the distance that fill the picture with some points, seen from this side."""
        seen = points @ self.axes.T
        across, back = seen[:, :2], seen[:, 2:] - (seen[:, 2].min() + seen[:, 2].max()) / 2
        spread = np.array([self.width / self.height, 1]) * HALF_HEIGHT / _FRAME_SLACK
        nearness = 0 if self.parallel else back * spread
        low, high = (across - nearness).min(0), (across + nearness).max(0)
        target = np.append((low + high) / 2, seen[0, 2] - back[0, 0]) @ self.axes
        return as_point(target), max(float(((high - low) / 2 / spread).max()), 1.0)


class Viewpoint(NamedTuple):
    """What is kept of a camera between runs."""

    mode: Mode
    target: Vec3
    distance: float
    yaw: float
    pitch: float


class Camera:
    """Orbits a target, looks straight down on it, or flies. A flat (2D) world is always seen along -Z."""

    changed = Signal()

    def __init__(self) -> None:
        self.mode = Mode.ORBIT
        self.flat = False
        self.is_placed = False
        """Whether it has been moved since `frame`."""
        self._free = self.lens = Lens()
        self._flight: tuple[Lens, Lens] | None = None
        self._flown = 0.0
        self._framed: Array | None = None

    @property
    def eye(self) -> Array:
        return self.lens.eye

    @property
    def forward(self) -> Array:
        return -self.lens.axes[2]

    @property
    def right(self) -> Array:
        return self.lens.axes[0]

    @property
    def quaternion(self) -> Array:
        return self.lens.quaternion

    @property
    def in_flight(self) -> bool:
        return self._flight is not None

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.mode, self._free.target, self._free.distance, self._free.yaw, self._free.pitch)

    def return_to(self, viewpoint: Viewpoint) -> None:
        self.mode, target, distance, yaw, pitch = viewpoint
        self._steer(replace(self._free, target=target, distance=max(distance, CLOSEST), yaw=yaw, pitch=pitch))

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._refit()

    def set_flat(self, flat: bool) -> None:
        if flat != self.flat:
            self.flat = flat
            self._refit()

    def resize(self, width: int, height: int) -> None:
        self._free = replace(self._free, width=max(width, 1), height=max(height, 1))
        self._refit()

    def turn(self, right: float, down: float) -> None:
        """Orbit the target by a drag of some pixels; when flying, look around instead."""
        old = self._free
        pitch = min(max(old.pitch + down * RADIANS_PER_PIXEL, -_STEEPEST), _STEEPEST)
        new = replace(old, yaw=old.yaw - right * RADIANS_PER_PIXEL, pitch=pitch)
        if self.mode is Mode.FLY:
            new = replace(new, target=as_point(old.eye - new.axes[2] * old.distance))
        self._steer(new)

    def pan(self, right: float, down: float, held: ArrayLike) -> None:
        """Slide sideways so that the point `held` follows a drag of some pixels."""
        scale = abs(float(self.lens.metres_per_pixel(held)[0]))
        self.move(np.array([-right, down]) @ self.lens.axes[:2] * scale)

    def move(self, offset: ArrayLike) -> None:
        self._steer(replace(self._free, target=as_point(np.add(self._free.target, offset))))

    def zoom(self, factor: float, towards: ArrayLike) -> None:
        """Multiply the distance, keeping the point `towards` on its pixel."""
        old = self._free
        distance = min(max(old.distance * factor, CLOSEST), FARTHEST)
        target = np.add(np.subtract(old.target, towards) * distance / old.distance, towards)
        self._steer(replace(old, target=as_point(target), distance=distance))

    def frame(self, place: Box | ArrayLike) -> None:
        """Show a place at once, and keep it in view through changes of size until the camera is moved."""
        self._flight, self._framed, self.is_placed = None, _outline(place), False
        self._refit()

    def fly_to(self, place: Box | ArrayLike) -> None:
        """Glide to a box or to points. Whoever shows the camera calls `advance` while it is `in_flight`."""
        outline = _outline(place)
        self._glide(*self.lens.fit(outline))
        self._framed = outline

    def centre_on(self, point: ArrayLike) -> None:
        self._glide(point, self.lens.distance)

    def advance(self, seconds: float) -> None:
        if self._flight is None:
            return
        start, end = self._flight
        self._flown = min(self._flown + seconds / FLIGHT_SECONDS, 1.0)
        eased = self._flown**2 * (3 - 2 * self._flown)
        target = np.multiply(start.target, 1 - eased) + np.multiply(end.target, eased)
        distance = start.distance * (end.distance / start.distance) ** eased
        self._flight = self._flight if self._flown < 1 else None
        self._look(replace(self._free, target=as_point(target), distance=distance))

    def _glide(self, target: ArrayLike, distance: float) -> None:
        self._flight = self._free, replace(self._free, target=as_point(target), distance=distance)
        self._flown, self._framed, self.is_placed = 0.0, None, True
        self.changed.emit()

    def _steer(self, free: Lens) -> None:
        self._flight, self._framed, self.is_placed = None, None, True
        self._look(free)

    def _refit(self) -> None:
        free = self._free
        if self._framed is not None:
            target, distance = self._held(free).fit(self._framed)
            free = replace(free, target=target, distance=distance)
        self._look(free)

    def _look(self, free: Lens) -> None:
        self._free, self.lens = free, self._held(free)
        self.changed.emit()

    def _held(self, free: Lens) -> Lens:
        """A lens as the mode allows it. The free one keeps its angles for the return to orbiting."""
        if self.flat or self.mode is Mode.TOP:
            return replace(free, yaw=0.0, pitch=0.0 if self.flat else math.pi / 2, parallel=True)
        return free


def _outline(place: Box | ArrayLike) -> Array:
    if isinstance(place, Box):
        return place.pose.corners
    points = as_points(place)
    return points if len(points) > 1 else Box.around(points, PLACE_MARGIN).pose.corners
