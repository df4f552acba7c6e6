"""A behaviour file as read: nodes, states, keys and routes, each with the entry that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from engine.ai.node import Node, NodeId, NodeKind, Point, Score, Value
from engine.ai.terms import Dialect
from engine.ogt.document import Document, Entry
from engine.ogt.generation import Generation
from engine.ogt.problems import Problem

DEFAULT_NAME = "behaviour"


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
    is_off: bool = False

    @cached_property
    def id(self) -> NodeId:
        return NodeId.of(self.entry)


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

    @cached_property
    def id(self) -> NodeId:
        return NodeId.of(self.entry)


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
    generation: Generation = Generation.EARLY_TEXT
    """That of its project."""
    dialect: Dialect = Dialect.ORIGINAL
    keys: Mapping[str, Key] = field(default_factory=dict)
    routes: Mapping[str, Route] = field(default_factory=dict)
    """`keys` and `routes` are those that this file declares."""
    all_keys: Mapping[str, Key] = field(default_factory=dict)
    all_routes: Mapping[str, Route] = field(default_factory=dict)
    """With those that used files bring."""
    used: Mapping[NodeId, Path] = field(default_factory=dict)
    """The file that each `use` names, at any depth, even if it is faulty."""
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
    scores: tuple[Score, ...] = ()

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
    def own_nodes(self) -> tuple[Node, ...]:
        """Those that are written in this file."""
        return tuple(node for node in self.every_node if node.entry.document is self.document)

    @cached_property
    def kinds(self) -> frozenset[NodeKind]:
        return frozenset(node.kind for node in self.every_node)

    @cached_property
    def documents(self) -> Mapping[str, Document]:
        """Its own, then those of the files that it uses."""
        return {self.file: self.document} | {node.entry.file: node.entry.document for node in self.nodes}

    @cached_property
    def parts(self) -> Mapping[NodeId, Part]:
        """A state shares its id with the sequence of its nodes, and wins."""
        parts: tuple[Part, ...] = (*self.every_node, *self.transitions, *self.states)
        return {part.id: part for part in parts}

    @cached_property
    def skipped(self) -> frozenset[Node | Transition]:
        """What is switched off, and the nodes that this leaves with no child."""
        skipped: set[Node | Transition] = {way for way in self.transitions if way.is_off}
        for node in self.every_node:
            if node.is_off or (node.children and skipped.issuperset(node.children)):
                skipped.add(node)
        return frozenset(skipped)

    def part(self, node: NodeId) -> Part | None:
        return self.parts.get(node)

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
        return {node.entry.line: node for node in self.own_nodes}
