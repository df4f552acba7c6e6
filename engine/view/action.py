"""Something that the user can ask for: from a menu, a key, a toolbar or the command palette."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Generic, ParamSpec, TypeVar

from engine.view.ids import PanelId

Target = ParamSpec("Target")
State = TypeVar("State")


@dataclass(frozen=True)
class Action(Generic[Target, State]):
    """Whoever lists it says what `run` is given, such as the window, and what `enabled` looks at."""

    title: str
    run: Callable[Target, object]
    """A `Refused` that it raises is shown as a notice."""
    _: KW_ONLY
    id: str = ""
    menu: str = ""
    """Such as `File` or `File/New`. A window's action with none is only in the palette."""
    group: str = ""
    """A line is drawn between the groups of a menu."""
    shortcut: str = ""
    """Several are separated by `; `."""
    icon: str = ""
    panel: PanelId | None = None
    """The panel that must have the keyboard for the shortcut to work; with none, it works anywhere."""
    enabled: Callable[[State], object] = lambda _: True
    why_not: str = ""
    """In a menu that is made for the moment, this greys it and says why."""
    checked: Callable[[State], object] | None = None
