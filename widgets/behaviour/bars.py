"""The strips above and below the canvas: where we are, what is switched off or waiting, and why."""

from bisect import bisect_left
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from engine.editor.behaviour.finishing import Finishing
from engine.editor.behaviour.node_tracker import NodeTracker
from widgets import theme
from widgets.behaviour.canvas import GraphCanvas
from widgets.behaviour.commands import COMMANDS
from widgets.forms.picker import Picker
from widgets.parts import (
    ShrinkingLabel,
    button,
    describe,
    follow,
    icon_button,
    label,
    restyle,
    row,
    tip,
)

_WHY_LINES, _NARROW_WHY_LINES = 2, 4
_AGENT_WIDTH = 160
_HINTS = {
    False: "Type to add a node. Drag cards to reorder them. Right-click for more.",
    True: "Type to add a state. Drag one state onto another for a transition. Double-click to open it.",
}


def command_button(command_id: str, run: Callable[[str], None]) -> QToolButton:
    command = COMMANDS[command_id]
    made = icon_button(command.icon, command.title, lambda: run(command_id))
    describe(made, command.title.rstrip("…"), command.shortcut.partition("; ")[0])
    return made


class TopBar(QWidget):
    def __init__(self, canvas: GraphCanvas, run: Callable[[str], None]) -> None:
        super().__init__()
        self._model, self._live = canvas.model, canvas.live
        self.back = icon_button("arrow-left", "Back up a level", self._model.go_up)
        self.place = ShrinkingLabel(bold=True)
        self.agents = Picker("Agent", lambda: self._live.agents, is_open=False)
        self.agents.setMaximumWidth(_AGENT_WIDTH)
        describe(self.agents, "Agent", "The agent whose thinking the graph shows.")
        self.agents.picked.connect(lambda name: self._model.session.selection.pick_entity(name))
        names = ("add", "tables", "find", "turn", "arrange", "fit", "follow", "heat", "try")
        self.buttons = {name: command_button(name, run) for name in names}
        for name in ("follow", "heat"):
            self.buttons[name].setCheckable(True)
        self.buttons["try"].setText("Try it")
        self.buttons["try"].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        layout = row(self.back, self.place, self.agents, *self.buttons.values(), gap=2)
        layout.setContentsMargins(theme.GAP, 2, theme.GAP // 2, 2)
        layout.setStretchFactor(self.agents, 2)
        self.setLayout(layout)
        follow(self, self._model.changed, self._show_place)
        follow(self, self._live.agents_changed, self._show_agents)
        follow(self, self._live.changed, self._show_options)
        self._show_options()
        self._show_place()
        self._show_agents()

    def _show_place(self) -> None:
        model = self._model
        self.place.setText(model.trail)
        self.place.setToolTip(tip(model.trail))
        self.back.setVisible(bool(model.opened or model.calls))
        for name in ("tables", "turn", "arrange"):
            self.buttons[name].setVisible(bool(COMMANDS[name].enabled(model)) and not model.is_narrow)

    def _show_options(self) -> None:
        self.buttons["heat"].setChecked(self._live.shows_heat)
        self.buttons["follow"].setChecked(self._live.follows)

    def _show_agents(self) -> None:
        agents = self._live.agents
        self.agents.show_value(self._live.agent or "")
        self.agents.setVisible(bool(agents))
        for name in ("follow", "heat"):
            self.buttons[name].setVisible(bool(agents))
        self.buttons["try"].setVisible(not agents)


class TrialBar(QWidget):
    """Shows for as long as any node is switched off, since results then differ from the game's."""

    def __init__(self, canvas: GraphCanvas, run: Callable[[str], None]) -> None:
        super().__init__(canvas)
        self._tracker = canvas.model.session.model(NodeTracker)
        self.sentence = ShrinkingLabel("", "warning")
        layout = row(self.sentence, button("Switch on", lambda: run("all_on"), "power"))
        layout.setContentsMargins(theme.GAP, 0, theme.GAP // 2, 2)
        self.setLayout(layout)
        follow(self, canvas.model.session.project.file_changed, lambda _: self._show())
        self._show()

    def _show(self) -> None:
        self.sentence.setText(self._tracker.summary)
        self.setVisible(bool(self._tracker.switched_off))


class ActionBar(QWidget):
    def __init__(self, canvas: GraphCanvas) -> None:
        super().__init__(canvas)
        self._finishing = finishing = canvas.model.session.model(Finishing)
        self.sentence = ShrinkingLabel()
        self._buttons = (
            button("Succeed", lambda: finishing.finish(True), "check"),
            button("Fail", lambda: finishing.finish(False), "close"),
        )
        layout = row(self.sentence, *self._buttons, gap=theme.GAP // 2)
        layout.setContentsMargins(theme.GAP, theme.GAP // 2, theme.GAP // 2, 0)
        self.setLayout(layout)
        for signal in (canvas.live.changed, canvas.model.selection_changed):
            follow(self, signal, self._show)
        self._show()

    def _show(self) -> None:
        self.setVisible(self._finishing.is_offered)
        if not self.isHidden():
            is_waiting = self._finishing.action is not None
            self.sentence.setText(self._finishing.sentence)
            restyle(self.sentence, role="text" if is_waiting else "dim")
            for control in self._buttons:
                control.setEnabled(is_waiting)


class WhyBar(QWidget):
    """One sentence: what is broken, or why the selection did or did not run, or what to do next."""

    def __init__(self, canvas: GraphCanvas, run: Callable[[str], None]) -> None:
        super().__init__()
        self._model, self._live = canvas.model, canvas.live
        self.sentence = label(wrap=True)
        self.sentence.setAccessibleName("Why")
        self.sentence.setFont(theme.font(theme.TEXT_PIXELS - 1))
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._steps = [command_button("step_back", run), label("Step", "dim"), command_button("step", run)]
        layout = row(self.sentence, *self._steps, gap=2)
        layout.setStretchFactor(self.sentence, 1)
        layout.setContentsMargins(theme.GAP, 2, theme.GAP // 2, 2)
        self.setLayout(layout)
        for signal in (self._model.changed, self._model.selection_changed, self._live.changed):
            follow(self, signal, self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _fitted(self, text: str) -> str:
        """As many words as its lines hold. The tooltip has them all."""
        metrics, room, words = self.sentence.fontMetrics(), self.sentence.contentsRect(), text.split(" ")

        def overflows(shown: str) -> bool:
            return metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, shown).height() > room.height()

        if not overflows(text):
            return text
        count = bisect_left(
            range(len(words)), True, key=lambda kept: overflows(" ".join([*words[:kept], "…"]))
        )
        return " ".join([*words[: max(count - 1, 1)], "…"])

    def _show(self) -> None:
        if not self.isVisible():
            return
        lines = _NARROW_WHY_LINES if self._model.is_narrow else _WHY_LINES  # fixed, so the graph stays still
        self.sentence.setFixedHeight(lines * self.sentence.fontMetrics().lineSpacing() + 2)
        fault, told = self._model.fault, self._live.sentence()
        if fault:
            told = f"Line {fault.line}: {fault.message} The graph shows the file's last good form."
        self.sentence.setText(self._fitted(told or _HINTS[self._model.diagram.is_machine]))
        self.sentence.setToolTip(tip(told))
        restyle(self.sentence, role="error" if fault else "text" if told else "dim")
        for control in self._steps:
            control.setVisible(self._live.agent is not None)
