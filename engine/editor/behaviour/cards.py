"""What each part of a behaviour says on its card, and the room that this takes."""

import textwrap
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple, TypeAlias

from engine.ai import grammar, wording
from engine.ai.behaviour import Behaviour, Node, State, Transition
from engine.ai.editing.values import comment_of
from engine.ai.grammar import Family, Takes
from engine.ai.layout.geometry import Curve, Point, Rect, Size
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
COMMENT_ICON = "comment-text-outline"

_NARROWEST, _WIDEST = 128, 340
_MOST_COMMENT_ROWS = 3
_COMMENT_COLUMNS = 34
_MOST_BODY_ROWS = 7
_MOST_WORDED = 1 << 15

_worded: dict[Hashable, tuple[str, str]] = {}
"""Every edit makes every card again, and wording is the slowest part of that."""


class Style(Enum):
    TITLE = auto()
    SMALL = auto()


Measure: TypeAlias = Callable[[str, Style], float]
"""The width of some text. The front end supplies it."""


class Row(NamedTuple):
    """A line of small text. `line` is that of the node that it stands for, or 0."""

    text: str
    icon: str = ""
    role: Role = "dim"
    line: int = 0
    depth: int = 0
    commented: int = 0
    """For a row of a comment, the line of the entry that it belongs to."""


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
            (ROW_INSET + INDENT * r.depth + measure(r.text, Style.SMALL) for r in self.rows), default=0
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
    source = kind, node.options.get(grammar.POLICY.name), *entry.document.lines[entry.line - 1 : last]
    if source not in _worded:
        if len(_worded) >= _MOST_WORDED:
            _worded.clear()
        _worded[source] = _words(node)
    role, is_inert = FAMILY_ROLES[kind.family], kind is grammar.INERT
    return Card(entry, *_worded[source], kind.icon, role, _comment_rows(entry), is_inert)


def _words(node: Node) -> tuple[str, str]:
    """Its title and its subtitle."""
    source = " ".join((node.entry.key, *node.entry.spellings))
    if node.kind.takes is Takes.LABEL and node.name:
        return node.name.strip() or source, wording.title(replace(node, name=""))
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
    return Card(transition.entry, "", rows=[*_comment_rows(transition.entry), *rows], rank=rank)


def _summary(state: State) -> Iterator[Row]:
    yield from (_node_row(node)._replace(icon=ENTER_ICON, role="green") for node in state.enter)
    body = _body_rows(state.body, 0) if state.body else iter(())
    yield from islice(body, _MOST_BODY_ROWS)
    if more := sum(1 for _ in body):
        yield Row(f"and {more} more", "dots-horizontal")
    yield from (_node_row(node)._replace(icon=EXIT_ICON, role="green") for node in state.exit)
    lost = (way.entry for way in state.transitions if way.target is None)
    yield from (Row(f"To the missing state {way.name or '?'}", TRANSITION_ICON, "error") for way in lost)


def _body_rows(node: Node, depth: int) -> Iterator[Row]:
    if node.kind is not grammar.BODY:
        yield _node_row(node)._replace(depth=depth)
    for child in node.children:
        yield from _body_rows(child, depth + (node.kind is not grammar.BODY))


def _node_row(node: Node) -> Row:
    return Row(wording.title(node), node.kind.icon, FAMILY_ROLES[node.kind.family], node.entry.line)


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
