"""The panels, and where each workspace keeps them."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import PySide6QtAds as ads
from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from app.layouts import dock_state
from app.workspace import Layout, Panel, Workspace
from engine.project.session import Session
from engine.view.ids import PanelId
from widgets import theme
from widgets.parts import column

_OPTIONS = {
    "DisableStylesheet": True,
    "DisableTabTextEliding": True,
    "DockAreaCloseButtonClosesTab": True,
    "DockAreaDynamicTabsMenuButtonVisibility": True,
    "FloatingContainerForceQWidgetTitleBar": True,  # a window manager's own bar never reports a drag
    "MiddleMouseButtonClosesTab": True,
    "OpaqueSplitterResize": True,
    "ActiveTabHasCloseButton": False,
    "DockAreaHasTabsMenuButton": False,
    "DockAreaHasUndockButton": False,
    "XmlCompressionEnabled": False,
}


@cache
def _configure() -> None:
    for option, value in _OPTIONS.items():
        ads.CDockManager.setConfigFlag(getattr(ads.CDockManager.eConfigFlag, option), value)
    cross = QIcon(theme.icon("close", "faint"))  # a copy, because the provider takes it over
    ads.CDockManager.iconProvider().registerCustomIcon(ads.DockAreaCloseIcon, cross)


class _LatePanel(QWidget):
    """Builds its panel when that is first seen or asked for, so that a start pays only for what it shows."""

    def __init__(self, panel: Panel, session: Session) -> None:
        super().__init__()
        self._panel, self._session = panel, session
        self._built: QWidget | None = None
        self.setAccessibleName(panel.title)

    def built(self) -> QWidget:
        if self._built is None:
            self._built = self._panel.build(self._session)
            layout = column(self._built)
            self.setLayout(layout)
            self._built.show()
            layout.activate()
        return self._built

    def showEvent(self, event: QShowEvent) -> None:
        self.built()


class Docks:
    def __init__(self, parent: QWidget, session: Session, panels: Iterable[Panel]) -> None:
        _configure()
        self.manager = ads.CDockManager(parent)
        self.holders = {panel.id: _LatePanel(panel, session) for panel in panels}
        self._preferences = session.preferences
        self._workspace: Workspace | None = None
        # Never ask an area for its docks. PySide would take it for their owner, and when a layout ends the
        # area, it would hold everything in those panels to be deleted.
        self._docks: dict[PanelId, ads.CDockWidget] = {}
        for panel_id, holder in self.holders.items():
            dock = self._docks[panel_id] = ads.CDockWidget(self.manager, holder.accessibleName())
            dock.setObjectName(panel_id)
            dock.setWidget(holder, ads.CDockWidget.eInsertMode.ForceNoScrollArea)
            self.manager.addDockWidgetTab(ads.CenterDockWidgetArea, dock)

    def arrange(self, workspace: Workspace, size: QSize, *, afresh: bool = False) -> None:
        """Lay the panels out as the user left them in a workspace, or else as it declares."""
        self.remember()
        self._workspace = workspace
        remembered = "" if afresh else self._remembered(workspace)
        if remembered and self.manager.restoreState(QByteArray(remembered.encode())):
            self._add_new_panels(workspace.layout)
        else:
            self.manager.restoreState(QByteArray(dock_state(workspace.layout, size.width(), size.height())))
        self._keep_side_widths(workspace.layout)
        # Not left to `showEvent`: a GL view replaces the native window, which Qt cannot bear in mid-show.
        for panel_id, dock in self._docks.items():
            if dock.isCurrentTab() and not dock.isClosed():
                self.holders[panel_id].built()

    def remember(self) -> None:
        if self._workspace and self.manager.isVisible():
            self._preferences.set(_key(self._workspace), self.manager.saveState().toStdString())

    def show(self, panel_id: PanelId) -> None:
        """A panel that this workspace has no place for joins the largest one."""
        dock = self._docks[panel_id]
        if dock.dockAreaWidget() is None:
            self.manager.addDockWidget(ads.CenterDockWidgetArea, dock, self._largest_area())
        dock.toggleView(True)
        dock.setAsCurrentTab()

    def _remembered(self, workspace: Workspace) -> str:
        """The first release put a hash after the key."""
        names = _key(workspace), *reversed(self._preferences.names(f"{_key(workspace)}."))
        return next(filter(None, (self._preferences.get(name, "") for name in names)), "")

    def _add_new_panels(self, layout: Layout) -> None:
        """A panel that a remembered layout has never heard of goes behind its neighbours."""
        for tabs in layout.places:
            docks = [self._docks[panel_id] for panel_id in tabs]
            area = next(filter(None, (dock.dockAreaWidget() for dock in docks)), None) or self._largest_area()
            for dock in (dock for dock in docks if area and dock.dockAreaWidget() is None):
                in_front = area.currentIndex()
                self.manager.addDockWidget(ads.CenterDockWidgetArea, dock, area)
                dock.toggleView(True)
                area.setCurrentIndex(max(in_front, 0))

    def _keep_side_widths(self, layout: Layout) -> None:
        """When the window is resized, the centre gives and takes the room."""
        wide = (
            self._docks[name].dockAreaWidget() for tabs in (*layout.centre, *layout.bottom) for name in tabs
        )
        areas = list(filter(None, wide))
        for splitter in self.manager.findChildren(QSplitter):
            if (
                isinstance(splitter, ads.CDockSplitter)
                and splitter.orientation() is Qt.Orientation.Horizontal
            ):
                for index in range(splitter.count()):
                    part = splitter.widget(index)
                    splitter.setStretchFactor(index, any(part is a or part.isAncestorOf(a) for a in areas))

    def _largest_area(self) -> Any:
        return max(
            self.manager.openedDockAreas(), key=lambda area: area.width() * area.height(), default=None
        )


def _key(workspace: Workspace) -> str:
    return f"layout.{workspace.id}"
