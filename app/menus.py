"""Menus and shortcuts, made from the table of actions."""

from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from app.workspace import Host, WindowAction
from engine.view.ids import PanelId
from widgets import theme

_MENUS = ("File", "Edit", "View", "Behaviour", "Navmesh", "Simulate", "Mix", "Help")


class Menus:
    def __init__(
        self, host: Host, bar: QMenuBar, actions: Iterable[WindowAction], panels: Mapping[PanelId, QWidget]
    ) -> None:
        self._host = host
        self.actions = {action.id: action for action in actions}
        self.items = {name: self._make_item(action, panels) for name, action in self.actions.items()}
        self.menus = {name: bar.addMenu(name) for name in _MENUS}
        groups: dict[tuple[str, str], list[WindowAction]] = {}
        for action in filter(lambda action: action.menu, self.actions.values()):
            groups.setdefault((action.menu, action.group), []).append(action)
        for (path, _), grouped in groups.items():
            self.menu(path).addSeparator()
            self.menu(path).addActions([self.items[action.id] for action in grouped])
        for menu in self.menus.values():
            menu.aboutToShow.connect(partial(self._show_states, menu))
            menu.aboutToHide.connect(partial(self._arm_shortcuts, menu))

    def menu(self, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, name = path.rpartition("/")
            self.menus[path] = self.menu(parent).addMenu(name)
        return self.menus[path]

    def _make_item(self, action: WindowAction, panels: Mapping[PanelId, QWidget]) -> QAction:
        item = QAction(action.title, self._host.window(), checkable=action.checked is not None)
        item.setData(action.id)
        item.setShortcuts(QKeySequence.listFromString(action.shortcut) if action.shortcut else [])
        if action.icon:
            item.setIcon(theme.icon(action.icon))
        if action.panel:
            item.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        (panels[action.panel] if action.panel else self._host.window()).addAction(item)
        item.triggered.connect(lambda: self.run(action.id))
        return item

    def share_shortcuts(self, window: QWidget) -> None:
        """Make the shortcuts that work anywhere work in a floating panel too."""
        window.addActions([self.items[name] for name, action in self.actions.items() if not action.panel])

    def is_enabled(self, action_id: str) -> bool:
        return bool(self.actions[action_id].enabled(self._host.session))

    def run(self, action_id: str) -> None:
        if self.is_enabled(action_id):
            with self._host.session.complaining():
                self.actions[action_id].run(self._host)

    def _show_states(self, menu: QMenu) -> None:
        for item in menu.actions():
            if action := self.actions.get(item.data()):
                item.setEnabled(self.is_enabled(action.id))
                item.setChecked(bool(action.checked and action.checked(self._host.session)))

    def _arm_shortcuts(self, menu: QMenu) -> None:
        """Items are disabled only while their menu is open; `run` asks again, so nothing keeps track."""
        for item in menu.actions():
            item.setEnabled(True)
