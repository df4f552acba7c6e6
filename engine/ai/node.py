"""A node as read, how it is known, and all that a kind of node must declare."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.ai.terms import SCORE, Curve, Dialect, Family, Opcode, Rerun, Status, Takes
from engine.ogt.document import Entry
from engine.ogt.schema import Field

Point: TypeAlias = tuple[float, float, float]
Value: TypeAlias = bool | float | Point
Term: TypeAlias = Value | str
"""A value, or the name of a key or field."""
Outcomes: TypeAlias = frozenset[Status]
Visits: TypeAlias = Mapping[Any, "Visit"]
"""What one think ticked, by node."""


class Handle(int):
    """An entity as a value; 0 is nobody."""


class Length(float):
    """A point as a check compares it."""


class NodeId(NamedTuple):
    """Names a node, a state or a transition. Each `use` has its own copy of a file's nodes."""

    file: str
    address: tuple[int, ...]
    calls: tuple["NodeId", ...] = ()
    """The `use` lines that lead to it, outermost first. They have no calls of their own."""

    @classmethod
    def of(cls, entry: Entry, calls: tuple["NodeId", ...] = ()) -> "NodeId":
        return cls(entry.file, entry.address, calls)

    def covers(self, other: "NodeId") -> bool:
        """Whether `other` is this node, reached through at least these calls. No calls cover every use."""
        innermost = other.calls[max(len(other.calls) - len(self.calls), 0) :]
        return self == other._replace(calls=innermost)

    def seen_through(self, calls: tuple["NodeId", ...]) -> "NodeId":
        """Without the last few of `calls`, if its own begin with those: as the file that they open has it."""
        shared = next((n for n in range(len(calls), 0, -1) if self.calls[:n] == calls[-n:]), 0)
        return self._replace(calls=self.calls[shared:])

    def moved(self, file: str, addresses: Mapping[tuple[int, ...], tuple[int, ...]]) -> "NodeId | None":
        """After an edit of `file` that gave its entries new addresses; None if it or a call is gone."""
        address = addresses.get(self.address) if self.file == file else self.address
        calls = tuple(filter(None, (call.moved(file, addresses) for call in self.calls)))
        is_gone = address is None or len(calls) < len(self.calls)
        return None if is_gone else NodeId(self.file, address or (), calls)

    def in_files(self, moves: Mapping[str, str]) -> "NodeId":
        """After some files were given new paths."""
        calls = tuple(call.in_files(moves) for call in self.calls)
        return NodeId(moves.get(self.file, self.file), self.address, calls)


class Comparison(NamedTuple):
    """What a check tests. With no operator, it asks whether `left` is set."""

    left: str
    operator: str = ""
    right: Term | None = None


@dataclass(frozen=True, eq=False)
class Score:
    """One factor of an option's score."""

    index: int
    """Its place in `Behaviour.scores`."""
    entry: Entry
    input: str | float
    """An operand, or the constant."""
    curve: Curve = Curve.CONSTANT
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True, eq=False)
class Node:
    """Of the fields with defaults, a node has those that its kind `takes`, unless its line is faulty."""

    index: int
    """Its place in `Behaviour.every_node`. In a tree or a state's body, this is Origin's index."""
    kind: "NodeKind"
    entry: Entry
    children: tuple["Node", ...] = field(default=(), repr=False)
    name: str = ""
    """A composite's label, a `use`'s path, or the name of the option, route, key, command or action."""
    amount: float = 0.0
    test: Comparison | None = None
    subject: str | Point | None = None
    """Where `move_to` goes, or whom `chase` and `flee` mean."""
    value: Value | None = None
    arguments: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    """Only those that are written. `speed` may be an operand, and `policy` is its choice's index."""
    scores: tuple[Score, ...] = ()
    calls: tuple[NodeId, ...] = ()
    """The `use` lines that brought it in; none in the behaviour's own file."""
    is_off: bool = False
    """Switched off for a trial, so that it runs as if it were not there."""

    @cached_property
    def id(self) -> NodeId:
        return NodeId.of(self.entry, self.calls)

    def option(self, name: str) -> Any:
        """An option as it is written, or else its default."""
        declared = self.kind.option(name)
        return self.options.get(name, declared.default if declared else None)

    @property
    def operands(self) -> tuple[str, ...]:
        """The names of the keys and fields that it reads."""
        sides = (self.test.left, self.test.right) if self.test else ()
        terms = (*sides, self.subject, self.options.get("speed"), *(score.input for score in self.scores))
        return tuple(term for term in terms if isinstance(term, str))

    @property
    def dump_name(self) -> str:
        """What Origin calls it in `dump_ai`."""
        if (declared := self.entry.reported_name) is not None:
            return declared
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


class Operation(NamedTuple):
    """What a node's kernel needs. The compiler turns names into slots, and seconds into ticks."""

    seconds: float = 0.0
    least_ticks: int = 0
    repeats: float = 0
    operand: Term | None = None
    operator: str = ""
    value: Term | None = None
    speed: Term | None = None
    key: str | None = None
    """The key that it writes."""
    route: str | None = None
    metres: float = 0.0
    inertia: float = 0.0
    needs_all: bool = False
    loops: bool = False
    keeps_point: bool = False
    """It has a slot of its own in the blackboard."""


class Factor(NamedTuple):
    """What one `score` line read, and gave."""

    score: Score
    input: float | None
    """None for an operand that is unknown, a point or an entity."""
    value: float


class Rating(NamedTuple):
    """An option's score in one think."""

    option: Node
    product: float
    inertia: float
    """What it gained for being the one that was running."""
    factors: tuple[Factor, ...]

    @property
    def total(self) -> float:
        return self.product + self.inertia


class Visit(NamedTuple):
    """What a node or a transition did in one think."""

    answer: Status
    started: bool
    elapsed: float = 0.0
    """Seconds since it started."""
    remaining: float = 0.0
    """Seconds until its cooldown or pause ends."""
    cursor: int = 0
    """How many repeats it has made, or which point of its route it aims at."""
    left: Value | None = None
    """A check's left side, a mover's distance or a transition's time in the state. None is unknown."""
    right: Value | None = None
    ratings: tuple[Rating, ...] = ()
    """Of a utility's options."""


class NodeKind:
    """All that the reader, the compiler, the lint, the cards and the explanations know of a kind."""

    keyword: str
    later = ""
    """The keyword in later releases, if they renamed it."""
    is_new = False
    """Origin 0.1.0 lacks it."""
    family: Family
    takes = Takes.NOTHING
    opcode: Opcode
    title: str
    """Plain words, with gaps that `wording.title` fills from a node."""
    icon: str
    help: str
    example = ""
    """Values that a new node starts with."""
    contents = ""
    """What a new node's block starts with."""
    amount: Field | None = None
    """Describes the count or the seconds that it takes."""
    options: tuple[Field, ...] = ()
    """Ranges are advice for forms: Origin 0.1.0 loads any number."""
    inside = ""
    """The keyword of the only kind that may hold it, and which holds nothing else."""
    has_scores = False
    is_reactive_sequence = False

    def __repr__(self) -> str:
        return f"<{self.keyword}>"

    def spelt(self, dialect: Dialect) -> str:
        return self.later if self.later and dialect is Dialect.LATER else self.keyword

    def option(self, name: str) -> Field | None:
        return next((option for option in self.options if option.name == name), None)

    def is_setting(self, key: str) -> bool:
        """Whether a line of its block is about the node itself, and so is no child."""
        return bool(self.option(key)) or (self.has_scores and key == SCORE)

    @property
    def has_children(self) -> bool:
        """Whether its block holds nodes."""
        return self.family in (Family.COMPOSITE, Family.DECORATOR)

    # For the compiler.

    def operation(self, node: Node) -> Operation:
        return Operation()

    def neutral(self, node: Node) -> Status:
        """What a child that is switched off returns, so that the others decide."""
        return Status.SUCCESS

    # For the lint.

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        """What it might return, given what its children might. In doubt, everything."""
        return frozenset({Status.RUNNING, Status.SUCCESS, Status.FAILURE})

    def waits(self, node: Node) -> bool:
        """Whether it ends by the clock."""
        return False

    def rerun(self, node: Node) -> tuple[Rerun, str] | None:
        """What goes wrong if a sequence runs it again while a later sibling, "that node", is running."""
        return None

    # For explanations, which go on a sentence such as "It failed: ".

    def reason(self, node: Node, visits: Visits) -> str:
        """Why it returned what it did; nothing if its `deciding_child` says it all."""
        return ""

    def deciding_child(self, node: Node, visits: Visits) -> Node | None:
        return next((child for child in node.children[::-1] if child in visits), None)

    def only_passes_on(self, status: Status) -> bool:
        """Whether a sentence may skip this node and name its deciding child."""
        return False

    def choice(self, node: Node, child: Node, visits: Visits) -> str:
        """Why it did or did not tick a child; nothing if that is the usual order of things."""
        return ""


def spell_term(term: Term) -> str:
    """A name as it is, and numbers in their shortest plain decimals."""
    if isinstance(term, bool):
        return "true" if term else "false"
    if isinstance(term, tuple):
        return " ".join(map(spell_term, term))
    return term if isinstance(term, str) else np.format_float_positional(term, trim="-")
