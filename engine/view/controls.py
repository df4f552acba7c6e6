"""What the mouse and the keys do in the view."""

import math
from collections.abc import Callable, Hashable, Iterator
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.view.camera import Mode
from engine.view.drags import CameraDrag, Drag, GripDrag, HandleDrag, RectangleDrag, ToolDrag
from engine.view.drawing import Depth, Drawing, Points, Shades
from engine.view.grips import GizmoMode, Grip, grips_of, modes_of
from engine.view.handles import Gizmo, Handle
from engine.view.pointer import Pointer
from engine.view.view import View

CLICK_PIXELS = 4
GRIP_PIXELS = 9
ZOOM_PER_NOTCH = 0.84
GIZMO_KEYS = {GizmoMode.MOVE: "G", GizmoMode.TURN: "R", GizmoMode.SIZE: "T"}
MODE_KEYS = {Mode.ORBIT: "1", Mode.TOP: "2", Mode.FLY: "3"}
_FLY_KEYS = {
    "D": (1, 0, 0),
    "A": (-1, 0, 0),
    "E": (0, 1, 0),
    "Q": (0, -1, 0),
    "S": (0, 0, 1),
    "W": (0, 0, -1),
}
_SLOWEST_FLIGHT = 4.0


class Button(Enum):
    LEFT = auto()
    MIDDLE = auto()
    RIGHT = auto()


class _Target(NamedTuple):
    """A handle or a grip under the pointer."""

    key: Hashable
    tip: str
    begin: Callable[[Pointer], Drag]
    press: Callable[[], None] | None = None


class Controls:
    def __init__(self, view: View) -> None:
        self._view = view
        self._hot: Hashable = None
        self._pressed: Pointer | None = None
        self._begin: Callable[[Pointer], Drag] | None = None
        self._click: Callable[[Pointer], None] | None = None
        self._drag: Drag | None = None
        self._held: set[str] = set()

    @property
    def is_over_handle(self) -> bool:
        return self._hot is not None

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    @property
    def is_animating(self) -> bool:
        """Whether `advance` has anything to do."""
        return self._view.camera.in_flight or (self._is_flying and not self._held.isdisjoint(_FLY_KEYS))

    @property
    def _is_flying(self) -> bool:
        return self._view.camera.mode is Mode.FLY and not self._view.camera.flat

    def gizmo_modes(self) -> list[GizmoMode]:
        offered = {mode for gizmo in self._gizmos() for mode in modes_of(gizmo)}
        return [mode for mode in GizmoMode if mode in offered]

    def press(self, pointer: Pointer, button: Button) -> None:
        if self._pressed:
            return
        pans = button is Button.MIDDLE or pointer.shift or pointer.lens.parallel
        self._pressed, self._click = pointer, None
        self._begin = partial(CameraDrag, self._view.camera, pans=pans)
        if button is Button.LEFT:
            self._press_left(pointer)

    def _press_left(self, pointer: Pointer) -> None:
        tool = self._view.tool
        if target := self._target(pointer):
            self._begin, self._hot = target.begin, target.key
            if target.press:
                target.press()
        elif tool and tool.drag:
            self._drag = ToolDrag(tool.drag, pointer)
        elif tool:
            self._click = self._use_tool
        else:
            self._click = self._select
            if pointer.ctrl:
                self._begin = partial(RectangleDrag, self._view.layers)
            elif (pick := self._view.pick(pointer)) and pick.drag and not pointer.shift:
                (pick.drag.press or pick.select)()
                self._begin = partial(HandleDrag, pick.drag)
                self._click = self._select if pick.drag.press else None

    def move(self, pointer: Pointer) -> None:
        if self._pressed is None:
            target = self._target(pointer)
            self._set_hot(target.key if target else None)
            return
        if not self._drag and self._begin and math.dist(pointer.pixel, self._pressed.pixel) > CLICK_PIXELS:
            self._drag = self._begin(self._pressed)
        if self._drag:
            self._drag.move(pointer)
            self._view.changed.emit()

    def release(self, pointer: Pointer) -> bool:
        """End a press, and say whether it was a click rather than a drag."""
        was_click, click = self._pressed is not None and self._drag is None, self._click
        self._end_drag()
        if was_click and click:
            click(pointer)
        return was_click

    def wheel(self, pointer: Pointer, notches: float) -> None:
        self._view.camera.zoom(ZOOM_PER_NOTCH**notches, pointer.point)

    def key(self, name: str, down: bool) -> bool:
        """Take a key, and say whether it was used. Layers come before the view's own shortcuts."""
        plain = name.removeprefix("Shift+")
        if self._is_flying and (plain in _FLY_KEYS or plain == "Shift"):
            (self._held.add if down else self._held.discard)(plain)
            self._view.changed.emit()
            return True
        if down and name == "Esc" and (self._drag or self._view.tool):
            self._escape()
            return True
        if any(layer.key(name, down) for layer in reversed(self._view.layers)):
            return True
        shortcut = self._shortcuts().get(name) if down else None
        if shortcut:
            shortcut()
        return shortcut is not None

    def let_go(self) -> None:
        """The view lost the keyboard, so it will hear of no release."""
        self._held.clear()
        self._end_drag()

    def advance(self, seconds: float) -> None:
        camera = self._view.camera
        camera.advance(seconds)
        if self._is_flying and (keys := self._held & _FLY_KEYS.keys()):
            right, up, back = np.sum([_FLY_KEYS[key] for key in keys], axis=0)
            speed = max(_SLOWEST_FLIGHT, camera.lens.distance / 3) * (3 if "Shift" in self._held else 1)
            heading = camera.lens.axes[0] * right + camera.lens.axes[2] * back + (0, up, 0)
            camera.move(heading * speed * seconds)

    def tip(self, pointer: Pointer) -> str:
        found = self._target(pointer) or self._view.pick(pointer)
        return found.tip if found else ""

    def drawings(self) -> Iterator[Drawing]:
        """The handles and gizmos, to go over everything else."""
        if handles := self._handles():
            roles = list({handle.colour for handle in handles})
            shades = Shades(roles, [roles.index(handle.colour) for handle in handles])
            yield Points([handle.position for handle in handles], shades, 11, depth=Depth.ON_TOP, cut=False)
        for handle in handles:
            if handle.id == self._hot:
                yield Points([handle.position], "yellow", 14, depth=Depth.ON_TOP, cut=False)
        for gizmo, grip in self._grips():
            yield from grip.draw(hot=(gizmo.id, grip.name) == self._hot)
        if self._drag:
            yield from self._drag.drawings()

    def _shortcuts(self) -> dict[str, Callable[[], None]]:
        view = self._view
        return {
            "F": view.frame_selection,
            "Shift+F": view.frame_all,
            "X": lambda: view.xray.set(not view.xray.on),
            **{key: partial(view.camera.set_mode, mode) for mode, key in MODE_KEYS.items()},
            **{key: partial(view.set_gizmo_mode, mode) for mode, key in GIZMO_KEYS.items()},
        }

    def _escape(self) -> None:
        if self._drag:
            self._drag.cancel()
            self._end_drag()
        else:
            self._view.use(None)

    def _end_drag(self) -> None:
        drag, self._drag, self._pressed, self._begin = self._drag, None, None, None
        if drag:
            drag.finish()
            self._view.changed.emit()

    def _use_tool(self, pointer: Pointer) -> None:
        if (tool := self._view.tool) and tool.click:
            tool.click(pointer)
            if tool.once:
                self._view.use(None)

    def _select(self, pointer: Pointer) -> None:
        if pick := self._view.pick(pointer):
            pick.select()
        elif not (pointer.ctrl or pointer.shift):
            for layer in self._view.layers:
                layer.deselect()

    def _set_hot(self, key: Hashable) -> None:
        if key != self._hot:
            self._hot = key
            self._view.changed.emit()

    def _handles(self) -> list[Handle]:
        return [handle for handle in self._view.handles() if isinstance(handle, Handle)]

    def _gizmos(self) -> list[Gizmo]:
        """None while a tool is chosen, whose clicks their grips would take."""
        offered = () if self._view.tool else self._view.handles()
        return [gizmo for gizmo in offered if isinstance(gizmo, Gizmo)]

    def _grips(self) -> list[tuple[Gizmo, Grip]]:
        mode, camera = self._view.gizmo_mode, self._view.camera
        gizmos = self._gizmos()
        return [(gizmo, grip) for gizmo in gizmos for grip in grips_of(gizmo, mode, camera.lens, camera.flat)]

    def _target(self, pointer: Pointer) -> _Target | None:
        handles = self._handles()
        if near := pointer.nearest([handle.position for handle in handles]):
            handle = handles[near[0]]
            return _Target(handle.id, handle.tip, partial(HandleDrag, handle), handle.press)
        gaps = [(pointer.pixels_from(grip.segments), gizmo, grip) for gizmo, grip in self._grips()]
        if not gaps:
            return None
        gap, gizmo, grip = min(gaps, key=lambda found: found[0])
        return (
            _Target((gizmo.id, grip.name), "", partial(GripDrag, gizmo, grip)) if gap <= GRIP_PIXELS else None
        )
