"""The height of the cut-away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from engine.view.view import OPEN_GROUND, View
from widgets import theme
from widgets.parts import column, describe, label
from widgets.viewport.toolbars import Toolbar

_STEPS_PER_METRE = 10
_LONGEST_RANGE = 10**8
_HEIGHT = 170


class CutSlider(Toolbar):
    def __init__(self, view: View) -> None:
        self.slider = QSlider(Qt.Orientation.Vertical)
        self._reading = label()
        super().__init__(column(self.slider, self._reading, margin=theme.GAP // 2, gap=theme.GAP // 2))
        self._view = view
        self._box.setAlignment(self.slider, Qt.AlignmentFlag.AlignHCenter)
        self._reading.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self._reading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._reading.setMinimumWidth(self._reading.fontMetrics().horizontalAdvance("-00.0 m"))
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setMaximumHeight(_HEIGHT)
        self.slider.setMinimumHeight(_HEIGHT * 2 // 3)
        self.slider.valueChanged.connect(lambda steps: view.set_cut(steps / _STEPS_PER_METRE))
        describe(self.slider, "Cut-away height", "Nothing above this height is shown or picked.")

    def toggle(self) -> None:
        bounds = self._view.bounds() or OPEN_GROUND
        self._view.set_cut(round(float(bounds.centre[1]), 1) if self._view.cut is None else None)

    def refresh(self) -> None:
        cut = self._view.cut
        self.setVisible(cut is not None and not self._view.camera.flat)
        if cut is not None:
            bounds = self._view.bounds() or OPEN_GROUND
            self.slider.blockSignals(True)
            self.slider.setRange(_steps(min(bounds.low[1], cut)), _steps(max(bounds.high[1] + 0.5, cut)))
            self.slider.setValue(_steps(cut))
            self.slider.blockSignals(False)
            self._reading.setText(f"{cut:.1f} m")


def _steps(metres: float) -> int:
    return min(max(round(metres * _STEPS_PER_METRE), -_LONGEST_RANGE), _LONGEST_RANGE)
