"""What a workspace module declares. The window is built from nothing else."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol, TypeAlias

from PySide6.QtWidgets import QWidget

from engine.project.session import Session
from widgets.forms.inspector import Page

Tabs: TypeAlias = tuple[str, ...]
"""The ids of panels that share one place; the first is in front."""


class Host(Protocol):
    """The window, as an action sees it."""

    session: Session

    def window(self) -> QWidget:
        """The parent for dialogs."""

    def panel(self, panel_id: str) -> Any:
        """A panel's widget, built if it has not been yet."""

    def show_panel(self, panel_id: str) -> None: ...

    def show_workspace(self, workspace_id: str) -> None: ...


@dataclass(frozen=True)
class Panel:
    """A dock, built when it is first shown. Any workspace's layout may name it."""

    id: str
    title: str
    build: Callable[[Session], QWidget]


@dataclass(frozen=True)
class Action:
    """One entry of the menus, the command palette and the sheet of shortcuts."""

    id: str
    title: str
    run: Callable[[Any], object]
    """Takes the `Host`. A `Refused` that it raises is shown as a notice."""
    _: KW_ONLY
    menu: str = ""
    """Such as `File` or `File/New`; with none, it is only in the palette."""
    group: str = ""
    """A line is drawn between the groups of a menu."""
    shortcut: str = ""
    icon: str = ""
    panel: str = ""
    """The panel that must have the keyboard for the shortcut to work; with none, it works anywhere."""
    enabled: Callable[[Session], object] | None = None
    checked: Callable[[Session], object] | None = None


@dataclass(frozen=True)
class Layout:
    """Side columns are stacked from the top; the centre and the bottom run from the left."""

    left: tuple[Tabs, ...]
    centre: tuple[Tabs, ...]
    right: tuple[Tabs, ...]
    bottom: tuple[Tabs, ...]
    centre_shares: tuple[float, ...] = ()
    bottom_shares: tuple[float, ...] = ()
    right_shares: tuple[float, ...] = ()
    bottom_height: float = 0.2
    """As a share of the window's."""


@dataclass(frozen=True)
class Workspace:
    id: str
    title: str
    icon: str
    layout: Layout
    _: KW_ONLY
    panels: tuple[Panel, ...] = ()
    actions: tuple[Action, ...] = ()
    pages: tuple[Page, ...] = ()
    """Inspector pages, which serve every workspace."""
    layers: tuple[Callable[[Session], Any], ...] = ()
    """What the 3D view draws here."""
    opens: tuple[str, ...] = ()
    """The kinds of file that bring this workspace to the front."""
    top_bar: Callable[[Session], QWidget] | None = None
    """A small widget that stands in the top bar in every workspace."""
