"""What each part of a behaviour says on its card, and the room that this takes."""

import textwrap
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple, TypeAlias

from engine.ai import grammar, wording
from engine.ai.behaviour import Behaviour, State, Transition
from engine.ai.editing.values import comment_of
from engine.ai.layout.geometry import Curve, Point, Rect, Size
from engine.ai.node import Node, NodeId, Score
from engine.ai.terms import Family, Takes
from engine.ogt.document import Entry
from engine.view.colours import Role
from engine.view.drawing import SERIES

HEAD_HEIGHT = 42
ROW_HEIGHT = 17
PADDING = 8
TEXT_INSET = 40
"""From a card's left to its title, past the icon."""
ROW_INSET = 24
STATUS_WIDTH = 24
INDENT = 10
CURVE_WIDTH = 20

FAMILY_ROLES: dict[Family, Role] = {
    Family.COMPOSITE: "blue",
    Family.DECORATOR: "purple",
    Family.CHECK: "teal",
    Family.MOVEMENT: "orange",
    Family.ACTION: "pink",
    Family.SUBTREE: "green",
    Family.INERT: "grey",
}
STATE_ICON, ENTER_ICON, EXIT_ICON, TRANSITION_ICON = "circle-double", "login", "logout", "arrow-right-thin"
OFF = "Switched off"
COMMENT_ICON = "comment-text-outline"

_NARROWEST, _WIDEST = 128, 340
_MOST_COMMENT_ROWS = 3
_COMMENT_COLUMNS = 34
_VALUE_WIDTH = 76
_MOST_BODY_ROWS = 7
_MOST_WORDED = 1 << 15

_worded: dict[Hashable, tuple[str, str]] = {}
"""Every edit makes every card again, and wording is the slowest part of that."""


class Style(Enum):
    TITLE = auto()
    SMALL = auto()
    BRIEF_TITLE = auto()
    BRIEF = auto()
    """These two are for cards that are zoomed out, and keep their size on the screen."""


Measure: TypeAlias = Callable[[str, Style], float]
"""The width of some text. The front end supplies it."""


class Row(NamedTuple):
    """A line of small text. It may stand for a node, or for one of an option's scores."""

    text: str
    icon: str = ""
    role: Role = "dim"
    node: Node | None = None
    depth: int = 0
    commented: int = 0
    """For a row of a comment, the line of the entry that it belongs to."""
    score: Score | None = None

    @property
    def inset(self) -> int:
        return ROW_INSET + INDENT * self.depth + (CURVE_WIDTH - 12 if self.score else 0)

    @property
    def reserved(self) -> int:
        """Room at its right for a live value."""
        return _VALUE_WIDTH if self.score and isinstance(self.score.input, str) else 0


@dataclass(eq=False, slots=True)
class Card:
    """A node, a state, or, with no title, a transition's label."""

    entry: Entry
    title: str
    subtitle: str = ""
    icon: str = ""
    role: Role = "grey"
    rows: Sequence[Row] = ()
    is_inert: bool = False
    is_initial: bool = False
    rank: int = 0
    """Its priority among its siblings, from 1; 0 if it has no rivals."""
    parent: "Card | None" = None
    hidden: int = 0
    """How many nodes are folded away under it."""
    has_children: bool = False
    box: Rect = Rect(0, 0, 0, 0)  # noqa: RUF009 (a tuple)
    curve: Curve | None = None
    """A transition's line."""
    is_off: bool = False
    """It is switched off for a trial, or something above it is."""
    _id: NodeId | None = None

    @property
    def id(self) -> NodeId:
        """As seen from the open file, so with no calls."""
        self._id = self._id or NodeId.of(self.entry)
        return self._id

    @property
    def line(self) -> int:
        return self.entry.line

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, self.subtitle, *(row.text for row in self.rows))))

    def placed_rows(self, box: Rect) -> Iterator[tuple[Row, Rect]]:
        top = box.top + (HEAD_HEIGHT if self.title else 0) + PADDING / 2
        for index, row in enumerate(self.rows):
            yield row, Rect(box.left, top + index * ROW_HEIGHT, box.right, top + (index + 1) * ROW_HEIGHT)

    def commented_at(self, point: Point) -> int:
        """The line of the entry whose comment is at a point, or 0."""
        return next((row.commented for row, place in self.placed_rows(self.box) if place.holds(point)), 0)

    def size(self, measure: Measure) -> Size:
        width = max(
            (row.inset + measure(row.text, Style.SMALL) + row.reserved for row in self.rows), default=0
        )
        height = len(self.rows) * ROW_HEIGHT + (PADDING if self.rows else 0)
        if not self.title:
            return Size(min(width + PADDING, _WIDEST), height)
        head = max(measure(self.title, Style.TITLE), measure(self.subtitle, Style.SMALL))
        width = max(width + PADDING, TEXT_INSET + head + STATUS_WIDTH, _NARROWEST)
        return Size(min(width, _WIDEST), HEAD_HEIGHT + height)


def node_card(node: Node) -> Card:
    kind, entry = node.kind, node.entry
    last = entry.line if kind.has_children else entry.last_line
    source = kind, *node.options.values(), *entry.document.lines[entry.line - 1 : last]
    if source not in _worded:
        if len(_worded) >= _MOST_WORDED:
            _worded.clear()
        _worded[source] = _words(node)
    role, is_inert = FAMILY_ROLES[kind.family], kind is grammar.INERT
    rows = _comment_rows(entry)
    rows += [Row(wording.score_title(score), role=role, score=score) for score in node.scores]
    if node.children and not kind.has_children:
        rows += _outline(node.children[0])
    title, subtitle = _worded[source]
    return Card(
        entry, title, OFF if node.is_off else subtitle, kind.icon, role, rows, is_inert, is_off=node.is_off
    )


def _words(node: Node) -> tuple[str, str]:
    """Its title and its subtitle."""
    source = " ".join((node.entry.key, *node.entry.spellings))
    if node.kind.takes is Takes.LABEL and node.name:
        return node.name.strip() or source, " · ".join(
            [wording.title(replace(node, name="")), *wording.details(node)]
        )
    if node.kind is grammar.INERT:
        return source, "Kept as it is, and not run"
    return wording.title(node), " · ".join(wording.details(node)) or source


def tree_card(behaviour: Behaviour, entry: Entry) -> Card:
    """Stands above a tree only while that has no root, or several."""
    subtitle = "A tree has one root" if behaviour.roots else "Type to add its first node"
    return Card(entry, behaviour.name or "Tree", subtitle, "file-tree", rows=_comment_rows(entry))


def hook_card(entry: Entry) -> Card:
    title, icon = ("On exit", EXIT_ICON) if entry.key == grammar.EXIT else ("On entering", ENTER_ICON)
    return Card(entry, title, "Once, and at once", icon, "green", _comment_rows(entry))


def state_card(behaviour: Behaviour, state: State, *, opened: bool = False) -> Card:
    """In its machine, it lists what it does. Opened, its own cards say that."""
    is_initial = state.index == behaviour.initial
    rows = [*_comment_rows(state.entry), *(() if opened else _summary(state))]
    subtitle = "Initial state" if is_initial else "State"
    if opened:
        subtitle = "While all hold" if state.body and state.body.kind is grammar.BODY else subtitle
    role = SERIES[state.index % len(SERIES)]
    return Card(
        state.entry, state.name or "?", subtitle, STATE_ICON, role, rows, is_initial=is_initial and not opened
    )


def transition_card(transition: Transition, rank: int) -> Card:
    texts = wording.conditions(transition)
    waits = len(texts) - len(transition.checks)
    rows = [Row(text, "timer-outline" if transition.after > 0 else "infinity") for text in texts[:waits]]
    rows += [row for check in transition.checks for row in (_node_row(check), *_comment_rows(check.entry))]
    return Card(
        transition.entry,
        "",
        rows=[*_comment_rows(transition.entry), *rows],
        rank=rank,
        is_off=transition.is_off,
    )


def _summary(state: State) -> Iterator[Row]:
    yield from (_node_row(node)._replace(icon=ENTER_ICON, role="green") for node in state.enter)
    yield from _outline(state.body) if state.body else ()
    yield from (_node_row(node)._replace(icon=EXIT_ICON, role="green") for node in state.exit)
    lost = (way.entry for way in state.transitions if way.target is None)
    yield from (Row(f"To the missing state {way.name or '?'}", TRANSITION_ICON, "error") for way in lost)


def _outline(top: Node) -> Iterator[Row]:
    """The start of a tree that has no cards here."""
    rows = list(islice(_body_rows(top, 0), _MOST_BODY_ROWS))
    yield from rows
    if more := sum(node.kind is not grammar.BODY for node in top.walk()) - len(rows):
        yield Row(f"and {more} more", "dots-horizontal")


def _body_rows(node: Node, depth: int) -> Iterator[Row]:
    if node.kind is not grammar.BODY:
        yield _node_row(node)._replace(depth=depth)
    for child in node.children:
        yield from _body_rows(child, depth + (node.kind is not grammar.BODY))


def _node_row(node: Node) -> Row:
    if node.is_off:
        return Row(f"{wording.title(node)} (off)", "power", "dim", node)
    return Row(wording.title(node), node.kind.icon, FAMILY_ROLES[node.kind.family], node)


def _comment_rows(entry: Entry) -> list[Row]:
    lines = entry.document.lines
    if "#" not in lines[entry.line - 1] and "#" not in lines[entry.line - 2]:
        return []
    texts = [text for line in comment_of(entry).splitlines() for text in _wrapped(line)]
    if len(texts) > _MOST_COMMENT_ROWS:
        texts[_MOST_COMMENT_ROWS - 1 :] = [texts[_MOST_COMMENT_ROWS - 1] + " …"]
    return [Row(text, "" if n else COMMENT_ICON, commented=entry.line) for n, text in enumerate(texts)]


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(line[: _COMMENT_COLUMNS * (_MOST_COMMENT_ROWS + 1)], _COMMENT_COLUMNS)
