"""The behaviour that is being edited, the part of it that is shown, and what is selected there."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, Part, State
from engine.ai.editing.change import Change, follow_lines, refusal
from engine.ai.editing.declarations import is_blank
from engine.ai.editing.structure import Holds, ancestors, holds, members
from engine.ai.layout.tree import Direction
from engine.ai.node import NodeId
from engine.ai.reader import read_behaviour
from engine.editor.behaviour.cards import Measure
from engine.editor.behaviour.diagram import Diagram, machine_diagram, tree_diagram
from engine.editor.behaviour.positions import Positions
from engine.editor.behaviour.view_memory import ViewMemory
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Problem, Refused, Report
from engine.project.open_file import OpenFile
from engine.project.session import Session

_DIRECTION = "behaviour.direction"
_ROUGH_LETTER_WIDTH = 7


class GraphSubject(NamedTuple):
    """What the inspector is given while the graph has the selection."""

    path: Path


class _Selected(NamedTuple):
    file: str
    addresses: list[tuple[int, ...]]


class BehaviourModel:
    """Parts of the file are known by their lines, which `edited` maps from one version to the next."""

    edited = Signal(dict)
    """`behaviour` is a newer version of the same file. Comes before `changed`."""
    changed = Signal()
    """The diagram is a new one."""
    page_changed = Signal()
    """Another file is shown, or another state of it. Comes after `changed`."""
    selection_changed = Signal()
    problems_changed = Signal()
    revealed = Signal(int)
    """The card on this line should be brought into sight."""
    form_wanted = Signal()
    """The inspector should take the keyboard."""
    graph_wanted = Signal()
    """The graph should take it back."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.file: OpenFile | None = None
        self.behaviour: Behaviour | None = None
        """The file's last form with no syntax error."""
        self.calls: tuple[NodeId, ...] = ()
        """The `use` lines through which the file was opened, outermost first."""
        self.positions: Positions | None = None
        self.is_narrow = False
        """Whether the page has room for an outline only."""
        self.measure: Measure = lambda text, style: len(text) * _ROUGH_LETTER_WIDTH
        self.folded: set[int] = set()
        self.problems: Mapping[int, list[Problem]] = {}
        self._last_path: Path | None = None
        self._lines: list[int] = []
        self._opened_line = 0
        self._entries: dict[int, Entry] = {}
        self._diagram: Diagram | None = None
        self._memory = session.model(ViewMemory).state
        session.project.moved.connect(self._follow_move)
        session.opened.connect(self._follow_opened)
        session.project.file_changed.connect(self._follow_file)
        session.selection.line_picked.connect(self._follow_pick)
        session.problems.changed.connect(self._gather_problems)
        wanted = session.last_opened(grammar.FILE_TYPE, ""), *session.project.files(grammar.FILE_TYPE)
        if first := next((path for path in wanted if path and self._can_show(path)), None):
            self.show(first)
        stored = session.view_state.keep("graph.selection", _Selected, self._selection_to_keep)
        if stored and self.behaviour and stored.file == self._file_name:
            entries = filter(None, map(self.behaviour.document.at, stored.addresses))
            self._lines = [entry.line for entry in entries if entry.parent]

    @property
    def fault(self) -> Problem | None:
        """The syntax error that keeps the graph at its last good form."""
        document = self.file and self.file.document
        return next(iter(document.problems.errors), None) if document and not is_blank(document) else None

    @property
    def top_path(self) -> Path | None:
        """The file at the start of `calls`, or else the open one."""
        return Path(self.calls[0].file) if self.calls else self.file.path if self.file else None

    @property
    def trail(self) -> str:
        """Where the page is, such as "guard.ogt › search"."""
        files = [*(call.file for call in self.calls), *([str(self.file.path)] if self.file else [])]
        return " › ".join(
            [*(Path(file).name for file in files), *([self.opened.name] if self.opened else [])]
        )

    @property
    def page(self) -> str:
        """Names what is shown and its layout, which a camera is good for."""
        return f"{self._file_name}|{self._opened_name}|{self.direction.value}"

    @property
    def _file_name(self) -> str:
        return self.session.project.assets.name_of(self.file.path) if self.file else ""

    @property
    def _opened_name(self) -> str:
        return self.opened.name if self.opened else ""

    @property
    def direction(self) -> Direction:
        preferred = self.session.preferences.get(_DIRECTION, "")
        chosen = next((each for each in Direction if each.value == preferred), Direction.LEFT_RIGHT)
        return Direction.OUTLINE if self.is_narrow else chosen

    @property
    def opened(self) -> State | None:
        """The state whose body is shown as a tree."""
        states = self.behaviour.states if self.behaviour else ()
        return next((state for state in states if state.entry.line == self._opened_line), None)

    @property
    def diagram(self) -> Diagram:
        if self._diagram is None:
            if not (self.behaviour and self.positions):
                self._diagram = Diagram((), self.direction)
            elif self.behaviour.is_machine and not self.opened:
                self._diagram = machine_diagram(self.behaviour, self.positions, self.measure)
                if self._diagram.is_cramped and self.positions.release():
                    self._diagram = machine_diagram(self.behaviour, self.positions, self.measure)
            else:
                self._diagram = tree_diagram(
                    self.behaviour, self.opened, self.folded, self.direction, self.measure
                )
        return self._diagram

    @property
    def selected(self) -> list[Entry]:
        return [self._entries[line] for line in self._lines]

    @property
    def current(self) -> Entry | None:
        """The last to be selected."""
        return self._entries[self._lines[-1]] if self._lines else None

    def entry(self, line: int) -> Entry | None:
        return self._entries.get(line)

    def part(self, entry: Entry) -> Part | None:
        if not self.behaviour:
            return None
        others: Iterable[Part] = (*self.behaviour.states, *self.behaviour.transitions)
        return next((part for part in others if part.entry is entry), None) or self.behaviour.node_at(entry)

    def problems_of(self, entry: Entry | None) -> list[Problem]:
        """Those of one part and no part inside it. With None, those that belong to no part."""
        lines = (line for line in self.problems if entry is None or entry.line <= line <= entry.last_line)
        return [problem for line in lines if self.part_on(line) is entry for problem in self.problems[line]]

    def editable(self) -> Behaviour:
        """Raises `Refused` while the graph is behind the text."""
        if not self.behaviour:
            raise Refused.file("", "no-behaviour", "No behaviour is open.", "Open one, or make a new one.")
        if fault := self.fault:
            raise refusal(
                self.behaviour.document.root, f"Line {fault.line} of the text is broken.", "Fix it first."
            )
        return self.behaviour

    def apply(self, change: Change, gesture: Hashable = None, *, select: bool = True) -> None:
        """The one route of every edit: one undo step, after which what it wrote is selected."""
        document, written = change.apply(self.editable().document)
        if self._diagram and self._diagram.is_machine and self.positions:
            self.positions.hold(self.corners())
        if self.file and document is not self.file.document:
            self.file.replace(change.label, document, gesture)
            if written and select:
                self.reveal(written[-1].line, also=[entry.line for entry in written[:-1]])

    def corners(self) -> dict[str, complex]:
        """Where the states stand."""
        return {card.entry.name or "": card.box.corner for card in self.diagram.cards if not card.curve}

    def show(self, path: Path, calls: tuple[NodeId, ...] = ()) -> None:
        if self.file and self.file.path == path:
            if calls != self.calls:
                self.calls = calls
                self._read(self.behaviour.document if self.behaviour else self.file.document)
                self._turn_page()
            return
        with self.session.complaining():
            self.file, self.calls = self.session.project.open(path), calls
            self.positions, self._last_path = Positions(self.session.project, path), path
            self._lines, self.behaviour = [], None
            self._read(self.file.document)
            self._recall()
            self._gather_problems()
            self._turn_page()
            beside = self.session.selection.file
            if beside is None or self.session.project.kind(beside) == grammar.FILE_TYPE:
                self.session.selection.pick_file(path)

    def open_state(self, state: Entry | None) -> None:
        """None goes back to the machine."""
        if (line := state.line if state else 0) != self._opened_line:
            self._lines = [line or self._opened_line]
            self._opened_line = line
            self._remember()
            self._turn_page()

    def used_by(self, entry: Entry | None) -> Path | None:
        """The file that a `use` names, if there is one."""
        return self.behaviour.used.get(NodeId.of(entry)) if self.behaviour and entry else None

    def open_use(self, use: Entry) -> None:
        """Show the used file in its place, with this use's marks and breakpoints."""
        if path := self.used_by(use):
            self.show(path, (*self.calls, NodeId.of(use)))
            self.select(card.line for card in self.diagram.cards[:1])

    def go_up(self) -> None:
        """From a state to its machine, or from a used file to its `use`."""
        if self.opened or not self.calls:
            self.open_state(None)
        else:
            self.reveal_node(self.calls[-1]._replace(calls=self.calls[:-1]))

    def reveal_node(self, node: NodeId) -> None:
        self.show(Path(node.file), node.calls)
        if entry := self.behaviour and self.behaviour.document.at(node.address):
            self.reveal(entry.line)

    def set_direction(self, direction: Direction) -> None:
        self.session.preferences.set(_DIRECTION, direction.value)
        self._turn_page()

    def set_narrow(self, is_narrow: bool) -> None:
        if is_narrow != self.is_narrow:
            self.is_narrow = is_narrow
            if self.diagram.is_machine:  # it is laid out alike at any width, and slowly
                self.changed.emit()
            else:
                self._turn_page()

    def set_measure(self, measure: Measure) -> None:
        self.measure = measure
        self.refresh()

    def fold(self, lines: Iterable[int], folded: bool) -> None:
        self.folded = self.folded.union(lines) if folded else self.folded.difference(lines)
        self._remember()
        self.refresh()
        cards = (self.diagram.card_of(entry) for entry in self.selected)
        self.select(card.line for card in cards if card)

    def select(self, lines: Iterable[int], *, announce: bool = True) -> None:
        self._lines = list(dict.fromkeys(line for line in lines if line in self._entries))
        self.selection_changed.emit()
        if self.file:
            self.session.selection.inspect(GraphSubject(self.file.path))
            if self._lines and announce:
                place = self.selected[-1].place
                self.session.selection.pick_line(self.file.path, place.line, self, place.column)

    def reveal(self, line: int, also: Iterable[int] = (), *, announce: bool = True) -> None:
        """Select the part on a line, first opening whatever hides it."""
        part = self.part_on(line)
        if part:
            self.uncover(part)
        self.select([*also, part.line] if part else [], announce=announce)
        if part:
            self.revealed.emit(part.line)

    def uncover(self, entry: Entry) -> None:
        around = list(ancestors(entry))
        state = next((outer for outer in around if holds(outer) is Holds.STATE_PARTS), None)
        if entry.line != self._opened_line:
            is_on_edge = any(holds(each) is Holds.CHECKS for each in (entry, *around))
            self.open_state(None if is_on_edge else state)
        if hiding := self.folded.intersection(outer.line for outer in around):
            self.folded -= hiding
            self.refresh()

    def part_on(self, line: int) -> Entry | None:
        """The node, state or transition that a line of the file belongs to."""
        top = self.behaviour and self.behaviour.entry
        if not top or not top.line <= line <= top.last_line:
            return None
        entry = top
        while holds(entry) is not Holds.CHECKS:
            inside = (e for e in (*members(entry), *entry.all("to")) if line <= e.last_line)
            inner = min(inside, key=lambda e: e.line, default=None)
            if inner is None or line < inner.first_line or holds(entry) is Holds.NOTHING:
                break
            entry = inner
        return entry if entry is not top or top.line in self.diagram.by_line else None

    def refresh(self) -> None:
        self._diagram = None
        self.changed.emit()

    def _turn_page(self) -> None:
        self.refresh()
        self.page_changed.emit()
        self.selection_changed.emit()

    def _read(self, document: Document) -> None:
        before, assets = self.behaviour, self.session.project.assets
        off = frozenset(NodeId(*node).seen_through(self.calls) for node in assets.switched_off)
        self.behaviour = read_behaviour(document, Report(), replace(assets, switched_off=off))
        self._entries = {entry.line: entry for entry in document.root.walk()}
        if before and not any(entry.key in grammar.RENAMED for entry in self._entries.values()):
            self.behaviour = replace(self.behaviour, dialect=before.dialect)

    def _selection_to_keep(self) -> _Selected:
        return _Selected(self._file_name, [entry.address for entry in self.selected])

    def _remember(self) -> None:
        name = self._file_name
        self._memory.folds[name] = [
            self._entries[line].address for line in self.folded if line in self._entries
        ]
        self._memory.opened[name] = self._opened_name

    def _recall(self) -> None:
        assert self.behaviour
        document, name = self.behaviour.document, self._file_name
        folded = filter(None, map(document.at, self._memory.folds.get(name, ())))
        self.folded = {entry.line for entry in folded if members(entry)}
        states = (
            state
            for state in self.behaviour.states
            if state.name and state.name == self._memory.opened.get(name)
        )
        self._opened_line = next((state.entry.line for state in states), 0)

    def _let_go(self) -> None:
        """Its file was deleted, or its creation undone."""
        calls, self.calls, selection = self.calls, (), self.session.selection
        if self.file and selection.subject in (self.file.path, GraphSubject(self.file.path)):
            selection.inspect(None)
        self.file = self.behaviour = self.positions = None
        self._lines, self._entries, self._opened_line, self.problems = [], {}, 0, {}
        if calls:
            self.show(Path(calls[-1].file), calls[:-1])
        else:
            self._turn_page()

    def _follow_move(self, old: Path, new: Path) -> None:
        calls = tuple(call.in_files({str(old): str(new)}) for call in self.calls)
        if old == self._last_path:
            self.show(new, calls)
        elif self.file and calls != self.calls:
            self.show(self.file.path, calls)

    def _can_show(self, path: Path) -> bool:
        file = self.session.project.open_files.get(path)
        return self.session.project.kind(path) == grammar.FILE_TYPE or bool(file and is_blank(file.document))

    def _follow_opened(self, path: Path) -> None:
        if self._can_show(path):
            self.show(path)

    def _follow_pick(self, path: Path, line: int, picker: object) -> None:
        if picker is not self and self.session.project.kind(path) == grammar.FILE_TYPE:
            self.show(path, self.calls if self.file and self.file.path == path else ())
            if self.behaviour and not self.fault:
                self.reveal(
                    self.behaviour.document.view_line(line, self.session.selection.column), announce=False
                )

    def _follow_file(self, path: Path) -> None:
        if self.positions and path == self.positions.path:
            self.refresh()
        elif self.file and not self.file.is_open:
            self._let_go()
        elif self.file and self.behaviour and (path == self.file.path or self._may_use(path)):
            if self.fault:
                self.changed.emit()
            else:
                self._take(self.file.document, follow_lines(self.behaviour.document, self.file.document))

    def _may_use(self, path: Path) -> bool:
        behaviour = self.behaviour
        misses_a_file = behaviour and any(
            error.code in ("missing-file", "use-faulty") for error in behaviour.errors
        )
        return bool(misses_a_file or (behaviour and path in behaviour.used.values()))

    def _take(self, document: Document, moves: dict[int, int]) -> None:
        was_opened, around = bool(self.opened), list(ancestors(self.current))[:-1] if self.current else []
        heirs = [entry.line for entry in around if entry.line in moves and entry.key != "machine"]
        self._read(document)
        # When an undo takes the selection away, the keyboard keeps its place at the parent.
        kept = [line for line in self._lines if line in moves] or heirs[:1]
        self._lines = [moves[line] for line in kept]
        self.folded = {moves[line] for line in self.folded if line in moves}
        self.problems = {moves[line]: found for line, found in self.problems.items() if line in moves}
        self._opened_line = moves.get(self._opened_line, 0)
        self._diagram = None
        self.edited.emit(moves)
        self._remember()
        if was_opened and not self.opened:
            self._opened_line = 0
            self._turn_page()
        else:
            self.changed.emit()
            self.selection_changed.emit()

    def _gather_problems(self) -> None:
        """A route has no card, so its problems also go to the patrols that walk it."""
        if self.file and self.behaviour and not self.fault:
            found, by_line = self.session.problems.of(self.file.path), defaultdict(list)
            for problem in found:
                by_line[problem.entry_line].append(problem)
            for node in self.behaviour.own_nodes if found else ():
                if node.kind is grammar.PATROL and (route := self.behaviour.routes.get(node.name)):
                    lines = range(route.entry.line, route.entry.last_line + 1)
                    if of_route := [problem for problem in found if problem.entry_line in lines]:
                        by_line[node.entry.line] += of_route
            self.problems = dict(by_line)
            self.problems_changed.emit()
