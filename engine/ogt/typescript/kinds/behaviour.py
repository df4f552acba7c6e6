"""`file.behaviour`. Its view has the words of 0.1.0, as the declaration does, and the later nodes."""

from dataclasses import dataclass, replace

from engine.ogt.document import Entry
from engine.ogt.spelling import spell_name, spell_number
from engine.ogt.typescript import COMPUTED
from engine.ogt.typescript.lifting import Lifter, NodeName, Number
from engine.ogt.typescript.mapping import (
    Block,
    Data,
    Kinds,
    Later,
    Line,
    Listed,
    Member,
    Shape,
    given,
    kind_of,
    lift_items,
)
from engine.ogt.typescript.members import KIND, Head, Inside, Many, Named, One, Single, Unshown, line
from engine.ogt.typescript.values import Computed, Value
from engine.ogt.typescript.viewing import Row, Viewer, Word
from engine.ogt.typescript.words import (
    ARGUMENTS,
    BOOL,
    NAME,
    NUMBER,
    POINT,
    REF,
    choice,
    either,
    scalar,
    switch,
)

LATE_WORDS = {
    "selector": "ReactiveFallback",
    "sequence": "ReactiveSequence",
    "steps": "Sequence",
    "invert": "Inverter",
    "succeed": "ForceSuccess",
    "enter": "entry",
}

_ZERO = Number(0)
_VALUE = either("a number, a boolean or three numbers", NUMBER, BOOL, POINT)
_COUNT = replace(scalar("a number", float, spell_number, lambda *_: None), read=NUMBER.read)
"""`.ogt` takes only digits here, so `1e3` is spelt anew."""
_OPERATOR = choice("truthy", "is", "not", "below", "above", "atMost", "atLeast")
_LABELLED = ("selector", "sequence", "steps", "parallel", "utility")
_DECORATORS = ("invert", "succeed", "repeat", "cooldown", "timeout")


def _keys(word: str) -> str:
    return f"{word} {LATE_WORDS.get(word, '')}"


class _ExactlyOne(Member):
    """One of two members, as the rest of the entry's line."""

    def __init__(self, first: Head, second: Head) -> None:
        self.heads = first, second
        self.type = either("", first.type, second.type)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(head.name for head in self.heads)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        present = [head for head in self.heads if given(owner, head.name)]
        if len(present) != 1 and not owner.gaps:
            message = f"{what} takes exactly one of `{self.names[0]}` and `{self.names[1]}`."
            viewer.error(owner.span.start, "bad-members", message, "Remove one." if present else "Add one.")
        return len(present) == 1 and present[0].show(owner, what, row, viewer)

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        value = self.type.lift(entry, lifter)
        return self.heads[not isinstance(value, str)].store(data, value)


class _Comparison(Member):
    _RIGHT = _ExactlyOne(Head("against", is_required=True), Head("value", _VALUE, is_required=True))
    _OP = Head("op", _OPERATOR, is_required=True)

    @property
    def names(self) -> tuple[str, ...]:
        return ("op", *self._RIGHT.names)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        if (op := given(owner, "op")) is None or op.data != "truthy":
            return self._OP.show(owner, what, row, viewer) and self._RIGHT.show(owner, what, row, viewer)
        for name in self._RIGHT.names:
            if surplus := given(owner, name):
                message = f"`truthy` takes no `{name}`."
                viewer.error(surplus.start, "bad-members", message, "Remove it, or compare with `is`.")
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        if len(entry.values) == 1:
            return self._OP.store(data, "truthy")
        return self._OP.lift(entry, data, lifter) and self._RIGHT.lift(entry, data, lifter)


_TEST = Head("operand", is_required=True), _Comparison()
_SPEED = line("speed", either("a number, or the name of a key or field", NUMBER, NAME))
_PAUSE = line("wait", NUMBER, default=_ZERO)
_TARGET = Head("key", default="target")
_NAME_AND_ARGUMENTS = Head("name", is_required=True), Head("args", ARGUMENTS, default=[])


def _action(key: str, *members: Member) -> Block:
    kind = {"move_to": "move-to", "action": "game"}.get(key, key)
    return Block(key, f"A `{kind}` action", KIND, *members)


_ACTION = Kinds(
    "An action",
    {
        "move-to": _action(
            "move_to",
            _ExactlyOne(Head("key", is_required=True), Head("point", POINT, is_required=True)),
            _SPEED,
        ),
        "chase": _action("chase", _TARGET, _SPEED, line("reach", NUMBER, default=Number(0.5))),
        "flee": _action("flee", _TARGET, _SPEED, line("distance", NUMBER, default=Number(6))),
        "patrol": _action(
            "patrol",
            Head("route", is_required=True),
            _SPEED,
            _PAUSE,
            line("loops", BOOL, "loop", default=True),
        ),
        "wander": _action("wander", _SPEED, line("radius", NUMBER, default=Number(4)), _PAUSE),
        "wait": _action("wait", Head("seconds", NUMBER, is_required=True)),
        "stop": _action("stop"),
        "set": _action("set", Head("key", is_required=True), Head("value", _VALUE, is_required=True)),
        "command": _action("command", *_NAME_AND_ARGUMENTS, line("cooldown", NUMBER, default=_ZERO)),
        "game": _action("action", *_NAME_AND_ARGUMENTS),
    },
)


@dataclass(frozen=True, eq=False)
class _Becomes(Single):
    """An `action` node is written as its action alone."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        if action := value and _ACTION.show(value, self.name, viewer):
            row.key, row.words, row.children = action.key, action.words, action.children
        return bool(action)

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return self.store(data, _ACTION.lift(entry, lifter))


class _Score(Shape):
    keys = ("score",)
    _CURVE = choice("linear", "inverse", "quadratic", "sqrt", "smooth", "step")
    _KINDS = {  # noqa: RUF012
        "constant": Block("score", "A constant score", KIND, Head("value", NUMBER, is_required=True)),
        "read": Block(
            "score",
            "A score",
            KIND,
            Head("operand", is_required=True),
            Head("curve", _CURVE, is_required=True),
            Head("lo", NUMBER, is_required=True),
            Head("hi", NUMBER, is_required=True),
        ),
    }

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        kind = kind_of(value, "A score", self._KINDS, viewer)
        return self._KINDS[kind].show(value, name, viewer) if kind else None

    def lift(self, entry: Entry, lifter: Lifter) -> Data | None:
        kind = "constant" if len(entry.values) == 1 else "read"
        data = self._KINDS[kind].lift(entry, lifter)
        return data and {"kind": kind, **data}


_NODE_KEYS = " ".join([*map(_keys, (*_LABELLED, *_DECORATORS)), "check", "use", *_ACTION.keys, COMPUTED])
_ANY_NODE = Later(_NODE_KEYS, lambda: _NODE)
_CHILDREN, _CHILD = Many("children", _ANY_NODE, default=[]), One("child", _ANY_NODE)
_OPTION = Block(
    "option", "An option", Head("name", is_required=True), Many("scores", _Score(), default=[]), _CHILDREN
)
_SECONDS = Head("seconds", NUMBER, "0", is_required=True)


def _node(kind: str, *members: Member, keys: str = "") -> tuple[str, Block]:
    what = f"{'An' if kind[0] in 'ai' else 'A'} `{kind}` node"
    return kind, Block(keys or _keys(kind), what, KIND, Unshown("name", is_lost=False), *members)


class _Node(Kinds):
    """A missing `child` is left for the reader to report, as the graph must show a half-made tree."""

    def show(self, value: Value, name: str, viewer: Viewer) -> Row:
        row = super().show(value, name, viewer) or Row(COMPUTED, value)
        declared, kind = given(value, "name"), value.members.get("kind")
        row.name = kind.data if kind and isinstance(kind.data, str) else COMPUTED
        if row.key == "use":
            row.name = f"subtree {row.words[0].value.data.id}"
        if declared and NAME.show(declared, "name", viewer):
            row.name = declared.data
            if row.key in _LABELLED and (label := _label(row.key, declared.data)):
                row.words.append(Word(spell_name(label), declared))
        return row

    def lift(self, entry: Entry, lifter: Lifter) -> Data | Computed | None:
        if entry.key == COMPUTED:
            return Computed()
        data = super().lift(entry, lifter)
        return data and {"kind": data["kind"], "name": text_name(entry, data["kind"]), **data}


def _label(keyword: str, name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if first in _keys(keyword).split() else name


def text_name(entry: Entry, kind: str) -> NodeName:
    """What Origin calls a node of `.ogt` in its dumps."""
    if kind == "check":
        rest = [t.text if t.number is None else spell_number(t.number) for t in entry.values]
    else:
        rest = list(entry.spellings) if kind in _DECORATORS else [] if entry.name is None else [entry.name]
    return NodeName(" ".join([entry.key, *rest]), (entry.name or "") if kind in _LABELLED else "")


_NODE: _Node = _Node(
    "A node",
    dict(
        [
            *(_node(kind, _CHILDREN) for kind in ("selector", "sequence", "steps")),
            _node(
                "parallel",
                line("all", switch({True: "all", False: "one"}), "policy", default=True),
                _CHILDREN,
            ),
            *(_node(kind, _CHILD) for kind in ("invert", "succeed")),
            _node("repeat", Head("times", _COUNT, "0", default=_ZERO), _CHILD),
            *(_node(kind, _SECONDS, _CHILD) for kind in ("cooldown", "timeout")),
            _node("check", Inside("check", "A check", *_TEST, is_required=True)),
            _node("action", _Becomes("action", is_required=True), keys=" ".join(_ACTION.keys)),
            _node("subtree", Head("source", REF, is_required=True), keys="use"),
            _node("utility", line("inertia", NUMBER, default=_ZERO), Many("options", _OPTION, default=[])),
        ]
    ),
)


class _Body(Single):
    """A state holds one node. Several stand in a `sequence` that has the name which `.ogt` gives them."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        if value := given(owner, self.name):
            body, state = _NODE.show(value, self.name, viewer), owner.members.get("name")
            is_implied = body.key == "sequence" and state and body.name == f"state {state.data}"
            row.children += body.children if is_implied and len(body.children) > 1 else [body]
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        nodes = lift_items(_ANY_NODE, entry, lifter)
        several = {"kind": "sequence", "name": NodeName(f"state {entry.name}"), "children": nodes}
        return self.store(data, several if len(nodes) > 1 else next(iter(nodes), None))


class _Initial(One):
    """`.ogt` may leave it out, and a machine without states has none."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        states = owner.members.get("states")
        if not given(owner, self.name) and states and states.items:
            first = states.items[0].members.get("name")
            viewer.missing(
                owner, self.name, what, first.data if first and isinstance(first.data, str) else None
            )
        return super().show(owner, what, row, viewer)

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        if (first := entry.first("state")) and first.name is not None:
            data[self.name] = first.name
        return super().lift(entry, data, lifter)


_TRANSITION = Block(
    "to",
    "A transition",
    Head("to", is_required=True),
    Many("checks", Block("check", "A check", *_TEST)),
    line("after", NUMBER, last_wins=True),
)
_STATE = Block(
    "state",
    "A state",
    Head("name", is_required=True),
    One("enter", Listed(_keys("enter"), _ACTION)),
    _Body("body"),
    One("exit", Listed("exit", _ACTION)),
    Many("transitions", _TRANSITION),
)
_ROOT = Kinds(
    "A root",
    {
        "tree": Block("tree", "A tree", KIND, One("node", _ANY_NODE), braces=True),
        "machine": Block(
            "machine",
            "A machine",
            KIND,
            _Initial("initial", Line("initial", NAME)),
            Many("states", _STATE, default=[]),
            braces=True,
        ),
    },
)
BEHAVIOUR = Block(
    "behaviour",
    "A behaviour",
    line("name", NAME, default="behaviour"),
    Named("keys", Line("key", _VALUE), is_sorted=True),
    Named("routes", Listed("route", Line("point", POINT)), is_sorted=True),
    One("root", _ROOT, is_required=True),
)
