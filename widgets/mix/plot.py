"""The base of the plots that show a block of settings as a curve."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from engine.view.colours import Role
from widgets.plots.handles import HandlePlot, PlotHandle


class SettingsPlot(HandlePlot):
    """Its scales are not linear, so places are shares of the plot, from its left and from its bottom."""

    def __init__(self, name: str, help_text: str, role: Role) -> None:
        self.is_active = True

        def tint() -> Role:
            return role if self.is_active else "dim"

        super().__init__(name, help_text, tint, left=24, bottom=14)
        self.settings: Mapping[str, Any] = {}
        self.curve = self.add_curve(tint, fill=0.1)
        self.set_margins(2, 8, 8, 1)
        self.setMinimumSize(120, 40)

    @abstractmethod
    def draw(self) -> dict[str, PlotHandle]:
        """Draw the settings, and return what can be dragged."""

    def show_settings(self, settings: Mapping[str, Any], *, active: bool = True) -> None:
        was_active, self.settings, self.is_active = self.is_active, settings, active
        self.show_handles(self.draw())
        if active != was_active:
            self.recolour()
