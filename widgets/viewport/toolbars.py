"""The controls that float over the view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QMenu, QToolButton, QWidget

from engine.view.camera import Mode
from engine.view.controls import GIZMO_KEYS, MODE_KEYS, Controls
from engine.view.grips import GizmoMode
from engine.view.layer import Choice, Tool
from engine.view.view import View
from widgets.parts import column, describe, icon_button, row, tip

_CAMERA_ICONS = {Mode.ORBIT: "rotate-orbit", Mode.TOP: "map-outline", Mode.FLY: "airplane"}
_GIZMO_ICONS = {GizmoMode.MOVE: "axis-arrow", GizmoMode.TURN: "rotate-360", GizmoMode.SIZE: "resize"}
_WORDY_WIDTH, _BARE_WIDTH = 80, 40
"""Of the Show button and the card around it, with its word and without."""
_REASON = "why_not"


class Toolbar(QFrame):
    """A card of controls. `refresh` brings it into line with the view."""

    def __init__(self, layout: QBoxLayout) -> None:
        super().__init__()
        self._box = layout
        self._checks: dict[QToolButton, Callable[[], bool]] = {}
        self.setObjectName("card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setLayout(layout)

    def refresh(self) -> None:
        for button, is_on in self._checks.items():
            button.setChecked(is_on())

    def _add(
        self, glyph: str, name: str, run: Callable[[], object], is_on: Callable[[], bool]
    ) -> QToolButton:
        button = icon_button(glyph, name, run)
        button.setCheckable(True)
        self._checks[button] = is_on
        self._box.addWidget(button)
        return button

    def _discard(self, widget: QWidget) -> None:
        self._box.removeWidget(widget)
        widget.setParent(None)
        widget.deleteLater()


class CameraBar(Toolbar):
    def __init__(self, view: View, toggle_cut: Callable[[], None]) -> None:
        super().__init__(row(margin=2, gap=1))
        self._view = view
        self._spatial = [self._add_mode(mode) for mode in Mode]
        self._spatial += [
            self._add(
                "cube-scan", "X-ray (X)", lambda: view.xray.set(not view.xray.on), lambda: view.xray.on
            ),
            self._add(
                "layers-off-outline", "Cut away upper floors", toggle_cut, lambda: view.cut is not None
            ),
        ]
        self._box.addWidget(icon_button("fit-to-screen-outline", "Frame all (Shift+F)", view.frame_all))

    def _add_mode(self, mode: Mode) -> QToolButton:
        camera, name = self._view.camera, f"{mode.value} camera ({MODE_KEYS[mode]})"
        return self._add(
            _CAMERA_ICONS[mode], name, partial(camera.set_mode, mode), lambda: camera.mode is mode
        )

    def refresh(self) -> None:
        super().refresh()
        for button in self._spatial:
            button.setVisible(not self._view.camera.flat)


class ToolBox(Toolbar):
    def __init__(self, view: View) -> None:
        super().__init__(column(margin=2, gap=1))
        self._view = view
        self._buttons: dict[Tool, QToolButton] = {}
        self._add(
            "cursor-default-outline", "Select (Esc)", partial(view.use, None), lambda: view.tool is None
        )

    def refresh(self) -> None:
        if list(self._buttons) != self._view.tools:
            for button in self._buttons.values():
                del self._checks[button]
                self._discard(button)
            self._buttons = {tool: self._add_tool(tool) for tool in self._view.tools}
        for tool, button in self._buttons.items():
            if (reason := tool.why_not()) != button.property(_REASON):
                button.setProperty(_REASON, reason)
                button.setEnabled(not reason)
                describe(button, tool.label, reason or tool.hint)
        self.setVisible(bool(self._buttons))
        super().refresh()

    def _add_tool(self, tool: Tool) -> QToolButton:
        return self._add(
            tool.icon, tool.label, partial(self._view.use, tool), lambda: self._view.tool is tool
        )


class GizmoBar(Toolbar):
    def __init__(self, view: View, controls: Controls) -> None:
        super().__init__(column(margin=2, gap=1))
        self._view, self._controls = view, controls
        self._buttons = {mode: self._add_mode(mode) for mode in GizmoMode}

    def _add_mode(self, mode: GizmoMode) -> QToolButton:
        name, choose = f"{mode.value} ({GIZMO_KEYS[mode]})", partial(self._view.set_gizmo_mode, mode)
        return self._add(_GIZMO_ICONS[mode], name, choose, lambda: self._current is mode)

    @property
    def _current(self) -> GizmoMode:
        chosen = self._view.gizmo_mode
        return chosen if chosen in self._controls.gizmo_modes() else GizmoMode.MOVE

    def refresh(self) -> None:
        offered = self._controls.gizmo_modes()
        self.setVisible(len(offered) > 1)
        for mode, button in self._buttons.items():
            button.setVisible(mode in offered)
        super().refresh()


class ShowBar(Toolbar):
    """The layers' toggles in a menu, and their choices beside it."""

    def __init__(self, view: View) -> None:
        super().__init__(row(margin=2, gap=2))
        self._view = view
        self._lists: dict[Choice, QComboBox] = {}
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._button = button = icon_button("eye-outline", "Choose what is shown")
        button.setText("Show")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(self.menu)
        self._box.addWidget(button)

    def refresh(self) -> None:
        if list(self._lists) != self._view.choices:
            for box in self._lists.values():
                self._discard(box)
            self._lists = {choice: self._add_list(choice) for choice in self._view.choices}
        for choice, box in self._lists.items():
            box.setCurrentIndex(choice.index)
        self.setVisible(bool(self._lists or self._view.toggles))

    def fit(self, width: int) -> bool:
        """Drop the button's word if need be, and return whether the bar then fits."""
        lists = sum(box.sizeHint().width() + 2 for box in self._lists.values())
        has_room = lists + _WORDY_WIDTH <= width
        style = Qt.ToolButtonStyle
        self._button.setToolButtonStyle(
            style.ToolButtonTextBesideIcon if has_room else style.ToolButtonIconOnly
        )
        return lists + _BARE_WIDTH <= width

    def _add_list(self, choice: Choice) -> QComboBox:
        box = QComboBox(maxVisibleItems=16)
        box.addItems(list(choice.options))
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.activated.connect(choice.set)
        describe(box, choice.label)
        self._box.addWidget(box)
        return box

    def _fill_menu(self) -> None:
        self.menu.clear()
        for layer in self._view.layers:
            self.menu.addSeparator()
            for toggle in layer.toggles:
                action = self.menu.addAction(toggle.label.replace("&", "&&"))
                action.setToolTip(tip(toggle.tip))
                action.setCheckable(True)
                action.setChecked(toggle.on)
                action.toggled.connect(toggle.set)
