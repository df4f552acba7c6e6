"""What the path tester, the other questions and the report have to say, the last one asked first."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from engine.editor.navmesh.bake_report import ReviewModel
from engine.editor.navmesh.layers.questions import QuestionLayer
from engine.editor.navmesh.profiles import Profiles
from engine.editor.navmesh.questions import NearestPoint, PathTest, PointQuestion, WhyNotHere
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view.layer import Tool
from widgets import theme
from widgets.navmesh.cards import AnswerCard
from widgets.navmesh.path_costs import PathCostsPopup
from widgets.parts import STRETCH, button, column, follow, holding, icon_button, label, row, scrolling

_PROMPT = "Choose a question, then click in the level. The answer follows every bake."


class AnswersPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._view, self._layer = session.model(ViewModel), session.model(QuestionLayer)
        self._session, self._ground = session, session.model(GroundModel)
        self.apply: dict[object, QPushButton] = {}
        review = session.model(ReviewModel)
        self.cards: dict[PathTest | PointQuestion | ReviewModel, AnswerCard] = {}
        self._asked: dict[object, object] = {}
        self._prompt = label(_PROMPT, "dim", wrap=True)
        self._prompt.setMargin(theme.GAP // 2)
        self._stack = column(self._prompt, STRETCH, margin=theme.GAP // 2, gap=theme.GAP // 2)
        questions = session.model(PathTest), session.model(WhyNotHere), session.model(NearestPoint)
        for source, signal in (
            *((each, each.changed) for each in questions),
            (review, review.answer_changed),
        ):
            self.cards[source] = AnswerCard()
            self.apply[source] = button("Set it", partial(self._apply, source), "check", primary=True)
            self.cards[source].add_button(self.apply[source])
            self._stack.insertWidget(0, self.cards[source])
            follow(self, signal, partial(self._show, source))
            self._show(source)
        tools = self._layer.path_tool, self._layer.why_tool, self._layer.nearest_tool
        self.buttons = {tool: self._tool_button(tool) for tool in tools}
        clear = icon_button("broom", "Clear the pins", self._layer.clear)
        self.costs = icon_button("texture-box", "Area costs for the path", self._show_costs)
        self.costs.setText("Area costs")
        self.costs.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar = row(*self.buttons.values(), STRETCH, self.costs, clear, margin=2, gap=2)
        self.setLayout(column(bar, scrolling(holding(self._stack)), gap=0))
        follow(self, self._view.changed, self._show_tools)
        self._show_tools()

    def _tool_button(self, tool: Tool) -> QToolButton:
        made = icon_button(
            tool.icon, tool.label, lambda: self._view.use(None if self._view.tool is tool else tool)
        )
        made.setText(tool.label)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.setCheckable(True)
        return made

    def _apply(self, source: PathTest | PointQuestion | ReviewModel) -> None:
        if answer := source.answer:
            with self._session.complaining():
                self._session.model(Profiles).set_settings(answer.settings)

    def _show_costs(self) -> None:
        PathCostsPopup(self._session, self).open_above(self.costs)

    def _show_tools(self) -> None:
        self.costs.setVisible(bool(self._ground.markup.areas))
        for tool, each in self.buttons.items():
            each.setEnabled(tool in self._layer.tools)
            each.setChecked(tool is self._view.tool)

    def _show(self, source: PathTest | PointQuestion | ReviewModel) -> None:
        card, answer = self.cards[source], source.answer
        if (question := _question(source)) != self._asked.get(source):  # a bake changes only answers
            self._asked[source] = question
            self._stack.removeWidget(card)
            self._stack.insertWidget(0, card)
        card.show_answer(answer)
        self.apply[source].setVisible(bool(answer and answer.settings and self._ground.chosen.file))
        self._prompt.setVisible(all(each.isHidden() for each in self.cards.values()))


def _question(source: PathTest | PointQuestion | ReviewModel) -> object:
    if isinstance(source, PathTest):
        return tuple(source.pins)
    if isinstance(source, PointQuestion):
        return source.point
    return source.answer and source.answer.message
