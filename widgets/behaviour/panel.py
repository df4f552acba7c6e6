"""The graph with its bars, its keys and its right-click menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.ai.editing import declarations
from engine.ai.editing.templates import TEMPLATES
from engine.ai.reader import TOO_LARGE
from engine.editor.behaviour.new_files import new_behaviour
from engine.project.session import Session
from widgets import theme
from widgets.behaviour.bars import ActionBar, TopBar, TrialBar, WhyBar
from widgets.behaviour.canvas import GraphCanvas
from widgets.behaviour.commands import COMMANDS, GROUPS
from widgets.behaviour.editor import GraphEditor
from widgets.behaviour.find_bar import FindBar
from widgets.behaviour.minimap import Minimap
from widgets.parts import EmptyState, button, column, follow, holding

_CARD_MENU = ("add", "change", "subtree", "clipboard", "card")
_PAGE_MENU = ("add", "clipboard", "view", "export")


class GraphPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas = canvas = GraphCanvas(session)
        self.model = canvas.model
        self.find_bar, self.minimap = FindBar(canvas), Minimap(canvas)
        self.top_bar, self.why_bar = TopBar(canvas, self.run), WhyBar(canvas, self.run)
        self.editor = GraphEditor(canvas, self.find_bar.open)
        self._keys = {
            key.toString(): command.id
            for command in COMMANDS.values()
            for key in QKeySequence.listFromString(command.shortcut)
        }
        layout = column(
            self.top_bar,
            TrialBar(canvas, self.run),
            self.find_bar,
            canvas,
            ActionBar(canvas),
            self.why_bar,
            gap=0,
        )
        layout.setStretchFactor(canvas, 1)
        self._no_file = self._no_file_page()
        self._no_root = self._no_root_page()
        self._graph = holding(layout)
        self._too_large = EmptyState("file-alert-outline", "This behaviour is too large to draw or to run.")
        for page in (self._no_file, self._no_root, self._too_large, self._graph):
            self.addWidget(page)
        self.setFocusProxy(canvas)
        canvas.installEventFilter(self)
        canvas.command_wanted.connect(self.run)
        canvas.state_wanted.connect(
            lambda point, linked: self._attempt(partial(self.editor.add_state, point, linked))
        )
        canvas.menu_wanted.connect(self._show_menu)
        follow(self, self.model.changed, self._choose_page)
        follow(self, self.model.graph_wanted, lambda: canvas.setFocus())
        self._choose_page()

    def run(self, command_id: str) -> None:
        command = COMMANDS[command_id]
        if command.enabled(self.model):
            self.canvas.setFocus()
            self._attempt(partial(command.run, self.editor))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The canvas's keys come before the window's shortcuts, and any letter begins a search for a node."""
        if not isinstance(event, QKeyEvent) or event.type() is QEvent.Type.KeyRelease:
            return False
        action = self._action_for(event)
        if action:
            event.accept()
            if event.type() is QEvent.Type.KeyPress:
                action()
        return action is not None

    def _action_for(self, event: QKeyEvent) -> Callable[[], None] | None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if command_id := self._keys.get(
            QKeySequence(QKeyCombination(modifiers, Qt.Key(event.key()))).toString()
        ):
            return partial(self.run, command_id)
        if event.key() == Qt.Key.Key_Menu:
            return partial(self._show_menu, self.editor.area_of_card().center())
        if event.text().isalpha() and not modifiers & ~Qt.KeyboardModifier.ShiftModifier:
            return partial(self._attempt, partial(self.editor.add, event.text()))
        return None

    def _attempt(self, action: Callable[[], object]) -> None:
        with self._session.complaining():
            action()

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for group in _CARD_MENU if self.model.current else _PAGE_MENU:
            menu.addSeparator()
            for command in (command for command in GROUPS[group] if command.enabled(self.model)):
                text = f"{command.title}\t{command.shortcut.partition('; ')[0]}"
                menu.addAction(theme.icon(command.icon), text, partial(self.run, command.id))
        menu.popup(at)

    def _no_file_page(self) -> QWidget:
        templates = QMenu(self)
        for title in TEMPLATES:
            templates.addAction(title, partial(new_behaviour, self._session, title))
        new = button("New behaviour", lambda: None, "plus", primary=True)
        new.setMenu(templates)
        return EmptyState("file-tree", "Open a behaviour from the project, or make one.", new)

    def _no_root_page(self) -> QWidget:
        def start(root: str) -> None:
            self._attempt(lambda: self.model.apply(declarations.start(self.model.editable(), root)))
            self.canvas.setFocus()

        text = (
            "A tree chooses afresh on every think. A machine stays in one state until a transition is taken."
        )
        tree = button("Start a tree", partial(start, "tree"), "file-tree")
        return EmptyState(
            "source-branch", text, tree, button("Start a machine", partial(start, "machine"), "state-machine")
        )

    def _choose_page(self) -> None:
        behaviour = self.model.behaviour
        if behaviour is None:
            self.setCurrentWidget(self._no_file)
        elif any(error.code == TOO_LARGE for error in behaviour.errors):
            self.setCurrentWidget(self._too_large)
        else:
            self.setCurrentWidget(self._graph if behaviour.entry or self.model.fault else self._no_root)
