"""The panels, and where each workspace keeps them."""

from collections.abc import Iterable
from functools import cache
from typing import cast

import PySide6QtAds as ads
import xxhash
from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QWidget

from app.layouts import dock_state
from app.workspace import Panel, Workspace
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
        for panel_id, holder in self.holders.items():
            dock = ads.CDockWidget(self.manager, holder.accessibleName())
            dock.setObjectName(panel_id)
            dock.setWidget(holder, ads.CDockWidget.eInsertMode.ForceNoScrollArea)
            self.manager.addDockWidgetTab(ads.CenterDockWidgetArea, dock)

    def arrange(self, workspace: Workspace, size: QSize, *, afresh: bool = False) -> None:
        """Lay the panels out as the user left them in a workspace, or else as it declares."""
        self.remember()
        self._workspace = workspace
        remembered = "" if afresh else self._preferences.get(_key(workspace), "")
        if not (remembered and self.manager.restoreState(QByteArray(remembered.encode()))):
            self.manager.restoreState(QByteArray(dock_state(workspace.layout, size.width(), size.height())))
        # Not left to `showEvent`: a GL view replaces the native window, which Qt cannot bear in mid-show.
        for area in self.manager.openedDockAreas():
            cast(_LatePanel, area.currentDockWidget().widget()).built()

    def remember(self) -> None:
        if self._workspace and self.manager.isVisible():
            self._preferences.set(_key(self._workspace), self.manager.saveState().toStdString())

    def show(self, panel_id: PanelId) -> None:
        """A panel that this workspace has no place for joins the largest one."""
        dock = self.manager.findDockWidget(panel_id)
        if dock.dockAreaWidget() is None:
            largest = max(self.manager.openedDockAreas(), key=lambda a: a.width() * a.height(), default=None)
            self.manager.addDockWidget(ads.CenterDockWidgetArea, dock, largest)
        dock.toggleView(True)
        dock.setAsCurrentTab()


def _key(workspace: Workspace) -> str:
    return f"layout.{workspace.id}.{xxhash.xxh32_hexdigest(repr(workspace.layout).encode())}"
