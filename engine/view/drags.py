"""What a held mouse button does from its press to its release."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable

import numpy as np

from engine.arrays import Array
from engine.view import figures
from engine.view.camera import Camera
from engine.view.drawing import Depth, Drawing, Label, Lines
from engine.view.geometry import as_point, unit, up_axis
from engine.view.grips import Grip, readout
from engine.view.handles import Gizmo, Handle, Slide
from engine.view.layer import Layer
from engine.view.pointer import Pointer


class Drag:
    """A drag is its own undo gesture."""

    @abstractmethod
    def move(self, pointer: Pointer) -> None:
        """The pointer moved with the button held."""

    def finish(self) -> None:
        """The button was let go."""

    def cancel(self) -> None:
        """Put back what the drag changed."""

    def drawings(self) -> Iterable[Drawing]:
        return ()


class CameraDrag(Drag):
    def __init__(self, camera: Camera, start: Pointer, pans: bool) -> None:
        self._camera, self._pixel = camera, start.pixel
        self._held = start.point if pans else None

    def move(self, pointer: Pointer) -> None:
        right, down = np.subtract(pointer.pixel, self._pixel).tolist()
        self._pixel = pointer.pixel
        if self._held is None:
            self._camera.turn(right, down)
        else:
            self._camera.pan(right, down, self._held)


class ToolDrag(Drag):
    def __init__(self, apply: Callable[[Pointer, Hashable], None], start: Pointer) -> None:
        self._apply = apply
        self.move(start)

    def move(self, pointer: Pointer) -> None:
        self._apply(pointer, self)


class RectangleDrag(Drag):
    """Selects what is inside a rectangle on the screen."""

    def __init__(self, layers: Iterable[Layer], start: Pointer) -> None:
        self._layers, self._start, self._end = layers, start, start

    def move(self, pointer: Pointer) -> None:
        self._end = pointer

    def cancel(self) -> None:
        self._layers = ()

    def finish(self) -> None:
        for layer in self._layers:
            layer.select_within(self._contains)

    def _contains(self, points: Array) -> Array:
        low, high = np.sort([self._start.pixel, self._end.pixel], axis=0)
        pixels = self._end.lens.project(points)
        return ((low <= pixels) & (pixels <= high)).all(axis=1)

    def drawings(self) -> Iterable[Drawing]:
        (left, top), (right, bottom), lens = self._start.pixel, self._end.pixel, self._end.lens
        pixels = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
        corners = [
            self._end.moved(np.subtract(pixel, self._end.pixel)).on_plane(lens.target, lens.axes[2])
            for pixel in pixels
        ]
        outline = figures.polyline(np.array([corner for corner in corners if corner is not None]))
        return [Lines(outline, "text", dashed=True, depth=Depth.ON_TOP, cut=False)]


class HandleDrag(Drag):
    def __init__(self, handle: Handle, start: Pointer) -> None:
        self._handle = handle
        # Something held by its body keeps its place under the pointer instead of jumping to it.
        self._offset = start.lens.project(handle.position)[0] - start.pixel

    def move(self, pointer: Pointer) -> None:
        point = self._point_under(pointer.moved(self._offset))
        if point is not None:
            self._handle.move(as_point(point.round(2) + 0.0), self)

    def _point_under(self, pointer: Pointer) -> Array | None:
        position, slide = self._handle.position, self._handle.slide
        if slide is Slide.SURFACE and pointer.surface is not None:
            return np.array(pointer.point)
        if isinstance(slide, Slide):
            return pointer.on_plane(position, up_axis(pointer.flat))
        travel = pointer.ray.along_line(position, unit(slide))
        return None if travel is None else position + unit(slide) * travel

    def finish(self) -> None:
        if self._handle.release:
            self._handle.release()

    def cancel(self) -> None:
        self._handle.move(self._handle.position, self)


class GripDrag(Drag):
    def __init__(self, gizmo: Gizmo, grip: Grip, start: Pointer) -> None:
        self._gizmo, self._grip, self._start, self._pose = gizmo, grip, start, gizmo.pose

    def move(self, pointer: Pointer) -> None:
        pose = self._grip.follow(self._start, pointer)
        if pose is not None and pose != self._pose:
            self._pose = pose
            self._gizmo.change(pose, self)

    def finish(self) -> None:
        if self._gizmo.release:
            self._gizmo.release()

    def cancel(self) -> None:
        self._gizmo.change(self._gizmo.pose, self)

    def drawings(self) -> Iterable[Drawing]:
        return [Label(self._pose.position, readout(self._gizmo.pose, self._pose))]
