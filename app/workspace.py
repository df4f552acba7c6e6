"""What a workspace module declares. The window is built from nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from PySide6.QtWidgets import QWidget

from engine.project.jobs import GROUND_KERNELS, KernelPackage
from engine.project.session import Session
from engine.view.action import Action
from engine.view.ids import PanelId, WorkspaceId
from widgets.forms.inspector import Page

Tabs: TypeAlias = tuple[PanelId, ...]
"""The panels that share one place; the first is in front."""


class Host(Protocol):
    """The window, as an action sees it."""

    session: Session

    def window(self) -> QWidget:
        """The parent for dialogs."""

    def panel(self, panel_id: PanelId) -> Any:
        """A panel's widget, built if it has not been yet."""

    def show_panel(self, panel_id: PanelId, workspace_id: WorkspaceId | None = None) -> None: ...

    def show_workspace(self, workspace_id: WorkspaceId) -> None: ...

    def reset_layout(self) -> None: ...

    def open_path(self, path: Path) -> None:
        """Open a file here, or go to the project that it belongs to."""

    def all_actions(self) -> "Iterable[WindowAction]": ...


@dataclass(frozen=True)
class Panel:
    """A dock, built when it is first shown. Any workspace's layout may name it."""

    id: PanelId
    title: str
    build: Callable[[Session], QWidget]


WindowAction: TypeAlias = Action[[Host], Session]
"""One entry of the menus, the command palette and the sheet of shortcuts."""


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
    wide_bottom: bool = False
    """Whether the bottom runs under the left column too, which leaves its lists less room."""

    @property
    def places(self) -> tuple[Tabs, ...]:
        return *self.left, *self.centre, *self.right, *self.bottom


@dataclass(frozen=True)
class Workspace:
    id: WorkspaceId
    title: str
    icon: str
    layout: Layout
    _: KW_ONLY
    panels: tuple[Panel, ...] = ()
    actions: tuple[WindowAction, ...] = ()
    pages: tuple[Page, ...] = ()
    """Inspector pages, which serve every workspace."""
    layers: tuple[Callable[[Session], Any], ...] = ()
    """What the 3D view draws here."""
    kernels: tuple[KernelPackage, ...] = GROUND_KERNELS
    """What the first start compiles first while this is in front."""
    opens: tuple[str, ...] = ()
    """The kinds of file that bring this workspace to the front."""
    top_bar: Callable[[Session], QWidget] | None = None
    """A small widget that stands in the top bar in every workspace."""
