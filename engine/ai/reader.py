"""A `type behaviour` document to a `Behaviour`: all that Origin refuses is reported, and the rest is kept."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

from engine.ai import grammar
from engine.ai.behaviour import DEFAULT_NAME, Behaviour, Key, Node, Route, State, Transition
from engine.ai.grammar import Dialect, Family, NodeKind
from engine.ai.node_reader import (
    VALUE_FIX,
    read_option,
    read_options,
    read_point,
    read_value,
    read_values,
    refuse_built_in,
)
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Report
from engine.ogt.schema import nearest_name, report_unknown
from engine.ogt.spelling import spell_name
from engine.ogt.tokens import TokenKind, excerpt

MAX_PARTS = 16_000
MAX_ENTRIES = 64_000
TOO_LARGE = "too-large"
MAX_SUGGESTIONS = 50
"""Finding the nearest name is slow, so a file full of faults gets this many."""

_TOP_LEVEL = ("name", "key", "route", "tree", "machine")
_STATE_PARTS = (*grammar.HOOKS, "to")
_HOMES = {
    **{option.name: "in the block of the node that it is for" for k in grammar.KINDS for option in k.options},
    **dict.fromkeys(("key", "route"), "above the tree or the machine"),
    grammar.AFTER.name: "in the block of a `to`",
    "state": "directly in a `machine`",
}
"""Where entries belong that are often written among the nodes."""


def read_behaviour(document: Document, report: Report) -> Behaviour:
    """Never raises. The document's own syntax problems are not reported again."""
    reader = _Reader(document)
    behaviour = reader.behaviour()
    report += reader.report
    return behaviour


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.report = Report()
        self.routes: dict[str, Route] = {}
        self.nodes: list[Node] = []
        self.state_indices: dict[str, int] = {}
        self.transition_count = 0
        self.body_node_count = 0
        self.dialect = _dialect(document)

    def behaviour(self) -> Behaviour:
        top = self.document.root
        if next(islice(top.walk(), MAX_ENTRIES, None), None):
            return self.too_large(f"{MAX_ENTRIES:,} entries")
        if self.document.type not in (grammar.FILE_TYPE, ""):
            message = f"This is a `type {self.document.type}` file, not a behaviour."
            self.report.error(Place(top.file), "wrong-type", message, "Name a `type behaviour` file.")
        for entry in top.children:
            if entry.key not in _TOP_LEVEL:
                self.unknown(entry, "an entry of a behaviour", _TOP_LEVEL)
        keys = self.keys(top.all("key"))
        for entry in top.all("route"):
            self.route(entry)
        root = self.root_entry()
        is_machine = root is not None and root.key == "machine"
        roots = self.tree(root) if root and not is_machine else ()
        states, initial = self.machine(root) if root and is_machine else ((), 0)
        named = top.first("name")
        name = DEFAULT_NAME if named is None or named.name is None else named.name
        if len(self.nodes) + self.transition_count + len(states) > MAX_PARTS:
            return self.too_large(f"{MAX_PARTS:,} nodes, states and transitions")
        return Behaviour(
            document=self.document,
            errors=tuple(self.report.errors),
            name=name,
            dialect=self.dialect,
            keys=keys,
            routes=self.routes,
            entry=root,
            roots=roots,
            states=states,
            initial=initial,
            nodes=tuple(self.nodes[: self.body_node_count]),
            every_node=tuple(self.nodes),
        )

    def too_large(self, limit: str) -> Behaviour:
        """An empty behaviour, so that nothing is spent on linting or drawing it."""
        message, self.report = f"The behaviour is over the limit of {limit}.", Report()
        self.report.error(Place(self.document.file), TOO_LARGE, message, "Split it into several behaviours.")
        return Behaviour(self.document, tuple(self.report))

    def keys(self, entries: Sequence[Entry]) -> dict[str, Key]:
        keys: dict[str, Key] = {}
        for entry in entries:
            name, value = entry.name or "", read_value(entry.values[1:])
            if not entry.values or entry.values[0].kind is not TokenKind.WORD:
                message = "A key's name is one word, without quotes."
                self.report.error(entry.value_place(), "bad-key-name", message, "For example: `key alert 0`.")
            elif name in keys:
                message = f"The key `{name}` is already declared on line {keys[name].entry.line}."
                self.report.error(entry, "repeated-key", message, "Remove this line.", *edits.remove(entry))
            elif not refuse_built_in(entry, self.report):
                if value is None:
                    message = f"The key `{name}` needs a value to start with."
                    self.report.error(entry.value_place(1), "bad-value", message, VALUE_FIX)
                keys[name] = Key(name, 0.0 if value is None else value, entry)
        return keys

    def route(self, entry: Entry) -> None:
        points = {}
        for child in entry.children:
            if child.key != "point":
                self.unknown(child, "a line of a route", ["point"])
            elif point := read_point(child.values):
                points[child] = point
            else:
                fix = "Write x y z, with z 0 in a 2D project."
                self.report.error(child.value_place(), "bad-value", "A point is three numbers.", fix)
        if not entry.children:
            self.report.error(entry, "empty-route", "This route has no point.", "Add a `point x y z` to it.")
        if entry.name is None:
            self.report.error(entry, "no-name", "This route has no name.", "For example: `route beat {`.")
        else:
            self.routes.setdefault(
                entry.name, Route(entry.name, tuple(points.values()), entry, tuple(points))
            )

    def root_entry(self) -> Entry | None:
        tree, machine = self.document.root.first("tree"), self.document.root.first("machine")
        if tree and machine:
            message = "A behaviour has a `tree` or a `machine`, never both."
            self.report.error(machine, "two-roots", message, "Move one of them to a file of its own.")
        if not (tree or machine):
            message = "This behaviour has neither a `tree` nor a `machine`."
            self.report.error(Place(self.document.file), "no-root", message, "Add one.")
        return tree or machine

    def tree(self, entry: Entry) -> tuple[Node, ...]:
        if not entry.children:
            self.report.error(entry, "no-child", "The tree is empty.", "Add a node to it.")
        elif len(entry.children) > 1:
            message = f"A tree holds one root node, and this one holds {len(entry.children)}."
            self.report.error(
                entry, "too-many-children", message, "Put them in a `selector` or a `sequence`."
            )
        roots = tuple(map(self.node, entry.children))
        self.body_node_count = len(self.nodes)
        return roots

    def node(self, entry: Entry) -> Node:
        kind = grammar.BY_KEYWORD.get(entry.key)
        if kind is None:
            self.report_inert(entry)
            return self.add(grammar.INERT, entry)
        values = read_values(kind, entry, self.report)
        if kind is grammar.PATROL and entry.name not in self.routes:
            self.undeclared(entry, "route", self.routes)
        if not kind.has_children:
            block = [] if kind is grammar.CHECK else entry.children
            return self.add(kind, entry, options=read_options(kind, block, self.report), **values)
        options = read_options(
            kind, [child for child in entry.children if kind.option(child.key)], self.report
        )
        inner = [child for child in entry.children if not kind.option(child.key)]
        if not inner:
            self.report.error(entry, "no-child", f"`{entry.key}` has no child.", "Add a node to it.")
        elif len(inner) > 1 and kind.family is Family.DECORATOR:
            message = f"`{entry.key}` holds one child, and this one holds {len(inner)}."
            fix = f"Put them in a `{grammar.SEQUENCE.spelt(self.dialect)}`."
            self.report.error(entry, "too-many-children", message, fix)
        return self.add(kind, entry, children=tuple(map(self.node, inner)), options=options, **values)

    def add(self, kind: NodeKind, entry: Entry, **fields: Any) -> Node:
        self.nodes.append(Node(len(self.nodes), kind, entry, **fields))
        return self.nodes[-1]

    def report_inert(self, entry: Entry) -> None:
        if purpose := grammar.LATER_NODES.get(entry.key):
            message = (
                f"`{entry.key}` {purpose} in later releases. Origin 0.1.0 refuses it; here it always fails."
            )
            self.report.warning(entry, "later-node", message, "Its text is kept as it is.")
        elif entry.key in (*_STATE_PARTS, *_HOMES):
            home = _HOMES.get(entry.key, "directly in a `state`")
            self.report.error(entry, "unknown-entry", f"`{entry.key}` is not a node.", f"Put it {home}.")
        else:
            self.unknown(entry, "a node", [kind.spelt(self.dialect) for kind in grammar.KINDS])

    def machine(self, machine: Entry) -> tuple[tuple[State, ...], int]:
        entries = machine.all("state")
        for entry in machine.children:
            if entry.key not in ("initial", "state"):
                self.unknown(entry, "an entry of a machine", ("initial", "state"))
        if not entries:
            self.report.error(machine, "no-state", "The machine has no state.", "Add a state to it.")
        for index, entry in enumerate(entries):
            if entry.name is None:
                message = f"The state on line {entry.line} has no name."
                self.report.error(machine, "no-name", message, "For example: `state patrol {`.")
            elif self.state_indices.setdefault(entry.name, index) != index:
                message = f"The state on line {entry.line} repeats the name {excerpt(entry.name)}."
                self.report.error(machine, "repeated-state", message, "Rename it.")
        initial = machine.first("initial")
        initial_index = (initial and self.state_named_by(initial)) or 0
        bodies = [self.body(entry) for entry in entries]
        self.body_node_count = len(self.nodes)
        states = tuple(self.state(index, entry, bodies[index]) for index, entry in enumerate(entries))
        return states, initial_index

    def body(self, state: Entry) -> Node | None:
        nodes = tuple(self.node(entry) for entry in state.children if entry.key not in _STATE_PARTS)
        if len(nodes) > 1:
            return self.add(grammar.BODY, state, children=nodes, name=state.name or "")
        return nodes[0] if nodes else None

    def state(self, index: int, entry: Entry, body: Node | None) -> State:
        on_enter = self.actions(entry.all(*grammar.ENTER_HOOKS))
        on_exit = self.actions(entry.all(grammar.EXIT))
        transitions = tuple(self.transition(index, to) for to in entry.all("to"))
        return State(index, entry, entry.name or "", body, on_enter, on_exit, transitions)

    def actions(self, blocks: Sequence[Entry]) -> tuple[Node, ...]:
        actions = []
        for block in blocks:
            for entry in block.children:
                if grammar.BY_KEYWORD.get(entry.key) in grammar.INSTANT_KINDS:
                    actions.append(self.node(entry))
                else:
                    message = (
                        f"`{block.key}` holds only `set`, `stop` and `command`, not {excerpt(entry.key)}."
                    )
                    self.report.error(entry, "not-instant", message, "Move it into the state's body.")
                    actions.append(self.add(grammar.INERT, entry))
        return tuple(actions)

    def transition(self, source: int, entry: Entry) -> Transition:
        target, checks, after = self.state_named_by(entry), [], 0.0
        for child in entry.children:
            if child.key == grammar.CHECK.keyword:
                checks.append(self.node(child))
            elif child.key == grammar.AFTER.name:
                after = read_option(grammar.AFTER, child, self.report) or 0.0
            else:
                self.unknown(child, "a line of a transition", (grammar.CHECK.keyword, grammar.AFTER.name))
        self.transition_count += 1
        return Transition(self.transition_count - 1, entry, source, target, tuple(checks), after)

    def state_named_by(self, entry: Entry) -> int | None:
        index = None if entry.name is None else self.state_indices.get(entry.name)
        if index is None:
            self.undeclared(entry, "state", self.state_indices)
        return index

    def unknown(self, entry: Entry, what: str, known: Collection[str]) -> None:
        if len(self.report) < MAX_SUGGESTIONS:
            report_unknown(self.report, entry, what, known)
        else:
            self.report.error(entry, "unknown-entry", f"{excerpt(entry.key)} is not {what}.", "Remove it.")

    def undeclared(self, entry: Entry, what: str, known: Collection[str]) -> None:
        place, code = entry.value_place(), f"unknown-{what}"
        if entry.name is None:
            self.report.error(place, code, f"`{entry.key}` names no {what}.", f"Add the {what}'s name.")
            return
        message = f"There is no {what} {excerpt(entry.name)}."
        if meant := len(self.report) < MAX_SUGGESTIONS and nearest_name(entry.name, known):
            repair = edits.set_value(entry, 0, spell_name(meant))
            self.report.error(place, code, message, f"Change it to {excerpt(meant)}.", *repair)
        else:
            self.report.error(place, code, message, f"Add that {what}, or name another.")


def _dialect(document: Document) -> Dialect:
    """That of the first keyword which the dialects spell differently."""
    renamed = (grammar.RENAMED.get(entry.key) for entry in document.root.walk())
    return next(filter(None, renamed), Dialect.ORIGINAL)
