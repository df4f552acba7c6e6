"""A behaviour file as read: nodes, states, keys and routes, each with the entry that it came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.ai.grammar import Dialect, Family, NodeKind
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Problem

DEFAULT_NAME = "behaviour"

Point: TypeAlias = tuple[float, float, float]
Value: TypeAlias = bool | float | Point
Term: TypeAlias = Value | str
"""A value, or the name of a key or field."""


class Comparison(NamedTuple):
    """What a check tests. With no operator, it asks whether `left` is set."""

    left: str
    operator: str = ""
    right: Term | None = None


@dataclass(frozen=True, eq=False)
class Node:
    """Of the fields with defaults, a node has those that its kind `takes`, unless its line is faulty."""

    index: int
    """Its place in `Behaviour.every_node`. In a tree or a state's body, this is Origin's index."""
    kind: NodeKind
    entry: Entry
    children: tuple["Node", ...] = field(default=(), repr=False)
    name: str = ""
    """A composite's label, or the name of the route, key or command."""
    amount: float = 0.0
    test: Comparison | None = None
    subject: str | Point | None = None
    """Where `move_to` goes, or whom `chase` and `flee` mean."""
    value: Value | None = None
    arguments: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    """Only those that are written. `speed` may be an operand, and `policy` is its choice's index."""

    def option(self, name: str) -> Any:
        """An option as it is written, or else its default."""
        declared = self.kind.option(name)
        return self.options.get(name, declared.default if declared else None)

    @property
    def operands(self) -> tuple[str, ...]:
        """The names of the keys and fields that it reads."""
        sides = (self.test.left, self.test.right) if self.test else ()
        terms = (*sides, self.subject, self.options.get("speed"))
        return tuple(term for term in terms if isinstance(term, str))

    @property
    def dump_name(self) -> str:
        """What Origin calls it in `dump_ai`."""
        if self.test:
            left, operator, right = self.test
            rest = [left] if right is None else [left, operator, spell_term(right)]
        elif self.kind.family is Family.DECORATOR:
            rest = list(self.entry.spellings)
        else:
            rest = [] if self.entry.name is None else [self.entry.name]
        return " ".join([self.entry.key, *rest])

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]


@dataclass(frozen=True, eq=False)
class Transition:
    index: int
    """Its place in `Behaviour.transitions`."""
    entry: Entry
    source: int
    target: int | None
    """The index of a state; None if the file has none of that name."""
    checks: tuple[Node, ...]
    after: float


@dataclass(frozen=True, eq=False)
class State:
    index: int
    entry: Entry
    name: str
    body: Node | None
    """Its one node, or a `BODY` over several."""
    enter: tuple[Node, ...]
    exit: tuple[Node, ...]
    transitions: tuple[Transition, ...]
    """In order of priority."""


Part: TypeAlias = Node | State | Transition


class Key(NamedTuple):
    name: str
    value: Value
    entry: Entry


class Route(NamedTuple):
    name: str
    points: tuple[Point, ...]
    entry: Entry
    point_entries: tuple[Entry, ...]


@dataclass(frozen=True, eq=False)
class Behaviour:
    """With `errors`, it may be incomplete: it can be drawn, but not run."""

    document: Document
    errors: tuple[Problem, ...]
    name: str = DEFAULT_NAME
    dialect: Dialect = Dialect.ORIGINAL
    keys: Mapping[str, Key] = field(default_factory=dict)
    routes: Mapping[str, Route] = field(default_factory=dict)
    entry: Entry | None = None
    """The `tree` or `machine` entry."""
    roots: tuple[Node, ...] = ()
    """What `tree` holds: one node in a sound file."""
    states: tuple[State, ...] = ()
    initial: int = 0
    nodes: tuple[Node, ...] = ()
    """The nodes of the tree or of the states' bodies, children before their parent."""
    every_node: tuple[Node, ...] = ()
    """`nodes`, then the contents of `enter`, `exit` and `to`."""

    @property
    def file(self) -> str:
        return self.document.file

    @property
    def is_machine(self) -> bool:
        return self.entry is not None and self.entry.key == "machine"

    @property
    def root(self) -> Node | None:
        return self.roots[0] if self.roots else None

    @cached_property
    def transitions(self) -> tuple[Transition, ...]:
        return tuple(transition for state in self.states for transition in state.transitions)

    @cached_property
    def operands(self) -> tuple[str, ...]:
        """Every name that the behaviour reads, once each."""
        return tuple(dict.fromkeys(name for node in self.every_node for name in node.operands))

    def parent(self, node: Node) -> Node | None:
        return self._parents.get(node.index)

    def path(self, node: Node) -> list[Node]:
        """The nodes from the root down to `node`."""
        path = [node]
        while parent := self.parent(path[-1]):
            path.append(parent)
        return path[::-1]

    def state_of(self, node: Node) -> State | None:
        return self._states.get(self.path(node)[0].index)

    def node_at(self, entry: Entry) -> Node | None:
        return self._nodes_by_line.get(entry.line)

    @cached_property
    def _parents(self) -> dict[int, Node]:
        return {child.index: node for node in self.nodes for child in node.children}

    @cached_property
    def _states(self) -> dict[int, State]:
        states: dict[int, State] = {}
        for state in self.states:
            checks = [check for transition in state.transitions for check in transition.checks]
            states |= {top.index: state for top in (state.body, *state.enter, *state.exit, *checks) if top}
        return states

    @cached_property
    def _nodes_by_line(self) -> dict[int, Node]:
        return {node.entry.line: node for node in self.every_node}


def spell_term(term: Term) -> str:
    """A name as it is, and numbers in their shortest plain decimals."""
    if isinstance(term, bool):
        return "true" if term else "false"
    if isinstance(term, tuple):
        return " ".join(map(spell_term, term))
    return term if isinstance(term, str) else np.format_float_positional(term, trim="-")
