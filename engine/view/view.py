"""The one 3D view: its camera, its layers and what they currently draw."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from psygnal import Signal

from engine.arrays import Array, Vec3
from engine.view.camera import Camera, Pixel
from engine.view.drawing import Drawing
from engine.view.geometry import Box, Ray, Y
from engine.view.grips import GizmoMode
from engine.view.handles import Gizmo, Handle
from engine.view.layer import Choice, Layer, Pick, Toggle, Tool
from engine.view.pointer import Pointer

OPEN_GROUND = Box((-10.0, 0.0, -10.0), (10.0, 0.0, 10.0))
_LEAST_FRAMED = 2.0
_KNEE_METRES, _CUT_METRES, _SIGHT_METRES = 0.3, 1.2, 20.0


class _Output(NamedTuple):
    drawings: list[Drawing]
    handles: list[Handle | Gizmo]


class View:
    changed = Signal()
    """The picture or the toolbar may be out of date."""

    def __init__(self) -> None:
        self.camera = Camera()
        self.layers: Sequence[Layer] = ()
        self.xray = Toggle("X-ray", on=False, tip="See through the level")
        self.cut: float | None = None
        """The height above which nothing is shown or picked."""
        self.gizmo_mode = GizmoMode.MOVE
        self._tool: Tool | None = None
        self._outputs: dict[Layer, _Output] = {}
        self._known: set[Layer] = set()
        self.camera.changed.connect(self.changed.emit)
        self.xray.changed.connect(self.changed.emit)

    def show(self, layers: Sequence[Layer]) -> None:
        """Show these layers, in this order, in place of the others."""
        for layer in set(layers) - self._known:
            layer.changed.connect(partial(self._outdate, layer))
            self._known.add(layer)
        before, self.layers = self.layers, tuple(layers)
        for layer in set(before) ^ set(layers):
            layer.set_shown(layer in layers)
        self._outputs.clear()
        self.changed.emit()

    @property
    def toggles(self) -> list[Toggle]:
        return [toggle for layer in self.layers for toggle in layer.toggles]

    @property
    def choices(self) -> list[Choice]:
        return [choice for layer in self.layers for choice in layer.choices]

    @property
    def tools(self) -> list[Tool]:
        return [tool for layer in self.layers for tool in layer.tools]

    @property
    def tool(self) -> Tool | None:
        """The chosen tool; with none, the left button selects."""
        return self._tool if self._tool in self.tools else None

    def use(self, tool: Tool | None) -> None:
        self._tool = tool
        self.changed.emit()

    def set_cut(self, height: float | None) -> None:
        self.cut = height
        self.changed.emit()

    def set_gizmo_mode(self, mode: GizmoMode) -> None:
        self.gizmo_mode = mode
        self.changed.emit()

    def drawings(self, scenery: bool) -> list[Drawing]:
        layers = (layer for layer in self.layers if layer.scenery == scenery)
        return [drawing for layer in layers for drawing in self._output(layer).drawings]

    def handles(self) -> list[Handle | Gizmo]:
        return [handle for layer in self.layers for handle in self._output(layer).handles]

    def bounds(self) -> Box | None:
        return Box.union(layer.bounds() for layer in self.layers)

    def outline(self) -> Array:
        """Points that are all in sight when everything is."""
        return (self.bounds() or OPEN_GROUND).pose.corners

    def frame_all(self) -> None:
        self.camera.fly_to(self.outline())

    def frame_selection(self) -> None:
        if focus := Box.union(layer.focus() for layer in self.layers):
            self.camera.fly_to(Box.around(focus, _LEAST_FRAMED))
        else:
            self.frame_all()

    def reveal(self, floor: Vec3) -> None:
        """Cut away whatever stands between the camera's side and a point of floor, or else nothing."""
        forward = self.camera.forward
        sight = Ray(floor + Y * _KNEE_METRES - forward * _SIGHT_METRES, forward)
        reach = self.cast(sight)
        is_hidden = reach is not None and reach < _SIGHT_METRES
        self.set_cut(round(floor[1] + _CUT_METRES, 1) if is_hidden else None)

    def pointer(self, pixel: Pixel, shift: bool = False, ctrl: bool = False) -> Pointer:
        return Pointer(pixel, self.camera.lens, self.camera.flat, self.cut, self.cast, shift, ctrl)

    def cast(self, ray: Ray) -> float | None:
        hits = (layer.cast(ray) for layer in self.layers)
        return min((distance for distance in hits if distance is not None), default=None)

    def pick(self, pointer: Pointer) -> Pick | None:
        picks = filter(None, (layer.pick(pointer) for layer in self.layers))
        return min(picks, key=lambda pick: pick.distance, default=None)

    def _output(self, layer: Layer) -> _Output:
        if layer not in self._outputs:
            options: list[Toggle | Choice] = [*layer.toggles, *layer.choices]
            for option in options:
                option.changed.connect(layer.redraw, unique=True)
            self._outputs[layer] = _Output(list(layer.draw()), list(layer.handles()))
        return self._outputs[layer]

    def _outdate(self, layer: Layer) -> None:
        self._outputs.pop(layer, None)
        if layer in self.layers:
            self.changed.emit()
