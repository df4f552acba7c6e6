"""How an area of the editor takes part in the 3D view."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.arrays import Array
from engine.view.action import Action
from engine.view.drawing import Drawing
from engine.view.geometry import Box, Ray
from engine.view.handles import Gizmo, Handle
from engine.view.pointer import Pointer


class Toggle:
    """A line of the view's Show menu."""

    changed = Signal()

    def __init__(self, label: str, on: bool = True, tip: str = "") -> None:
        self.label, self.on, self.tip = label, on, tip

    def set(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            self.changed.emit()


class Choice:
    """A drop-down list in the view's toolbar."""

    changed = Signal()

    def __init__(self, label: str, options: Sequence[str], index: int = 0) -> None:
        self.label, self.options, self.index = label, options, index

    @property
    def chosen(self) -> str:
        return self.options[self.index]

    def set(self, index: int) -> None:
        if index != self.index:
            self.index = index
            self.changed.emit()


@dataclass(frozen=True, eq=False)
class Tool:
    """What the left button does while the tool is chosen."""

    label: str
    icon: str
    hint: str
    click: Callable[[Pointer], None] | None = None
    drag: Callable[[Pointer, Hashable], None] | None = None
    """Called, with one gesture, from the press until the release. Without it a drag moves the camera."""
    once: bool = False
    """Whether the view goes back to selecting after a click."""
    why_not: Callable[[], str] = str
    """Returns why it cannot be used now, if it cannot."""


class Pick(NamedTuple):
    """Something under the pointer. The nearest of all layers wins."""

    distance: float
    select: Callable[[], None]
    tip: str = ""
    drag: Handle | None = None
    """How it moves when it is dragged by its body."""


class Layer:
    """Draws and answers the mouse. Every method is optional."""

    changed = Signal()

    toggles: Sequence[Toggle] = ()
    choices: Sequence[Choice] = ()
    tools: Sequence[Tool] = ()
    """These three may change; the toolbar follows at the next `redraw`."""
    scenery = False
    """Scenery is heavy and seldom changes. It is drawn first, and its picture is kept while others move."""

    def redraw(self, *_: object) -> None:
        """Have `draw` and `handles` asked again, once, before the next frame."""
        self.changed.emit()

    def set_shown(self, shown: bool) -> None:
        """The view began or ceased to show this layer."""

    def draw(self) -> Iterable[Drawing]:
        return ()

    def handles(self) -> Iterable[Handle | Gizmo]:
        return ()

    def bounds(self) -> Box | None:
        """What to show when everything is framed."""
        return None

    def focus(self) -> Box | None:
        """What to show when the selection is framed."""
        return None

    def cast(self, ray: Ray) -> float | None:
        """How far along a ray this layer has a surface that things can be put on."""
        return None

    def pick(self, pointer: Pointer) -> Pick | None:
        return None

    def select_within(self, contains: Callable[[Array], Array]) -> None:
        """The user dragged a rectangle. `contains` says which of some points are inside it."""

    def deselect(self) -> None:
        """The user clicked on nothing."""

    def actions(self, pointer: Pointer) -> Iterable[Action]:
        """Lines for the right-click menu."""
        return ()

    def key(self, name: str, down: bool) -> bool:
        """Take a key such as `W`, `Delete` or `Ctrl+D`, and say whether it was used."""
        return False

    def accepts(self, path: Path) -> bool:
        """Whether a file may be dropped on the view."""
        return False

    def drop(self, path: Path, pointer: Pointer) -> Sequence[Action]:
        """What could be done with a file that `accepts` allowed. If there are several, the user chooses."""
        return ()
