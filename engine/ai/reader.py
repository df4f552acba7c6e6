"""A `type behaviour` document to a `Behaviour`: all that Origin refuses is reported, and the rest is kept."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.ai import grammar, releases
from engine.ai.behaviour import DEFAULT_NAME, Behaviour, Key, Route, State, Transition
from engine.ai.node import Node, NodeId, NodeKind, Score
from engine.ai.node_reader import (
    VALUE_FIX,
    read_option,
    read_options,
    read_point,
    read_score,
    read_value,
    read_values,
    refuse_built_in,
)
from engine.ai.subtrees import Subtrees, TooLarge, report_faulty
from engine.ai.terms import AFTER, SCORE, Dialect, Family, Takes
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.generation import Generation
from engine.ogt.problems import Place, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import nearest_name, report_unknown
from engine.ogt.spelling import spell_name
from engine.ogt.tokens import TokenKind, excerpt

TOO_LARGE = "too-large"
MAX_SUGGESTIONS = 50
"""Finding the nearest name is slow, so a file full of faults gets this many."""

_TOP_LEVEL = ("name", "key", "route", "tree", "machine")
_STATE_PARTS = (*grammar.HOOKS, "to")
_HOMES = {
    **{option.name: "in the block of the node that it is for" for k in grammar.KINDS for option in k.options},
    **dict.fromkeys(("key", "route"), "above the tree or the machine"),
    AFTER.name: "in the block of a `to`",
    SCORE: "directly in an `option`",
    "state": "directly in a `machine`",
}
"""Where entries belong that are often written among the nodes."""


def read_behaviour(document: Document, report: Report, assets: Assets | None = None) -> Behaviour:
    """Never raises. The document's own syntax problems are not reported again.

    `assets` gives the release, and the files that it uses. Left out, they are as they are saved.
    """
    if assets is None and Path(document.file).is_absolute():
        assets = Assets.around(Path(document.file))
    generation = project_settings(assets).generation if assets else Generation.EARLY_TEXT
    reader = _Reader(
        document, Subtrees(assets), Generation.TYPESCRIPT if document.is_declaration else generation
    )
    try:
        behaviour = reader.behaviour()
    except TooLarge as limit:
        # An empty behaviour, so that nothing is spent on linting or drawing it.
        counted = ", with every `use` counted" if reader.subtrees.paths else ""
        message, reader.report = f"The behaviour is over the limit of {limit}{counted}.", Report()
        reader.report.error(Place(document.file), TOO_LARGE, message, "Split it into several behaviours.")
        behaviour = Behaviour(document, tuple(reader.report), used=reader.subtrees.paths)
    report += reader.report
    return behaviour


class _Reader:
    """Reads one file. A `use` makes another reader, which adds its nodes to the same lists."""

    def __init__(self, document: Document, subtrees: Subtrees, generation: Generation) -> None:
        self.document = document
        self.subtrees = subtrees
        self.generation = generation
        self.dialect = _dialect(document, generation)
        self.report = Report()
        self.calls: tuple[NodeId, ...] = ()
        self.depth = 0
        self.nodes: list[Node] = []
        self.scores: list[Score] = []
        self.all_keys: dict[str, Key] = {}
        self.routes: dict[str, Route] = {}
        self.all_routes: dict[str, Route] = {}
        self.patrols: list[Entry] = []
        self.state_indices: dict[str, int] = {}
        self.transition_count = 0
        self.body_node_count = 0

    def behaviour(self) -> Behaviour:
        top, first_node = self.document.root, len(self.nodes)
        self.subtrees.count_entries(self.document)
        if self.document.type not in (grammar.FILE_TYPE, ""):
            message = f"This is a `type {self.document.type}` file, not a behaviour."
            self.report.error(Place(top.file), "wrong-type", message, "Name a `type behaviour` file.")
        for entry in top.children:
            if entry.key not in _TOP_LEVEL and not self.is_computed(entry):
                self.unknown(entry, "an entry of a behaviour", _TOP_LEVEL)
        keys = self.keys(top.all("key"))
        for entry in top.all("route"):
            self.route(entry)
        self.all_keys, self.all_routes = dict(keys), dict(self.routes)
        root = self.root_entry()
        is_machine = root is not None and root.key == "machine"
        roots = self.tree(root) if root and not is_machine else ()
        states, initial = self.machine(root) if root and is_machine else ((), 0)
        for entry in self.patrols:
            if entry.name not in self.all_routes:
                self.undeclared(entry, "route", self.all_routes)
        named = top.first("name")
        behaviour = Behaviour(
            document=self.document,
            errors=(),
            name=DEFAULT_NAME if named is None or named.name is None else named.name,
            generation=self.generation,
            dialect=self.dialect,
            keys=keys,
            routes=self.routes,
            all_keys=self.all_keys,
            all_routes=self.all_routes,
            used=self.subtrees.paths,
            entry=root,
            roots=roots,
            states=states,
            initial=initial,
            nodes=tuple(self.nodes[first_node : self.body_node_count]),
            every_node=tuple(self.nodes[first_node:]),
            scores=() if self.calls else tuple(self.scores),
        )
        if self.document.is_declaration:  # in text these are lines of 0.1.0, which the lint warns of
            for refusal in (*releases.negative_numbers(behaviour), *releases.empty_name(behaviour)):
                self.report.error(refusal.entry, "bad-value", refusal.message, refusal.fix, *refusal.repair)
        return replace(behaviour, errors=tuple(self.report.errors))

    def is_computed(self, entry: Entry) -> bool:
        """The declaration's own problems say that it cannot be read."""
        return self.document.is_declaration and entry.key == "computed"

    def keys(self, entries: Sequence[Entry]) -> dict[str, Key]:
        keys: dict[str, Key] = {}
        for entry in entries:
            name, value = entry.name or "", read_value(entry.values[1:])
            if not entry.values or entry.values[0].kind is not TokenKind.WORD:
                message = "A key's name is one word, without quotes."
                self.report.error(entry.value_place(), "bad-key-name", message, "For example: `key alert 0`.")
            elif name in keys:
                message = f"The key `{name}` is already declared on line {keys[name].entry.place.line}."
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
            selector, sequence = (kind.spelt(self.dialect) for kind in (grammar.SELECTOR, grammar.SEQUENCE))
            self.report.error(
                entry, "too-many-children", message, f"Put them in a `{selector}` or a `{sequence}`."
            )
        roots = tuple(map(self.node, entry.children))
        self.body_node_count = len(self.nodes)
        return roots

    def node(self, entry: Entry, parent: NodeKind | None = None) -> Node:
        kind = grammar.BY_KEYWORD.get(entry.key)
        if kind is None:
            self.report_inert(entry)
            return self.add(grammar.INERT, entry)
        self.check_place(entry, kind, parent)
        fields = read_values(kind, entry, self.report)
        if kind.takes is Takes.ROUTE:
            self.patrols.append(entry)  # a later `use` may bring the route
        block = [] if kind.family is Family.CHECK else entry.children
        settings = [child for child in block if kind.option(child.key) or not kind.has_children]
        fields["options"] = read_options(kind, settings, self.report)
        if kind.has_scores:
            fields["scores"] = self.scores_of(entry)
        self.subtrees.count_part(self.depth + 1)
        self.depth += 1
        children = self.subtree(entry) if kind.takes is Takes.PATH else self.children(entry, kind)
        self.depth -= 1
        return self.add(kind, entry, children=children, **fields)

    def children(self, entry: Entry, kind: NodeKind) -> tuple[Node, ...]:
        if not kind.has_children:
            return ()
        inner = [child for child in entry.children if not kind.is_setting(child.key)]
        if not inner:
            wanted = f"an `{only.keyword}`" if (only := grammar.ONLY_CHILD.get(kind)) else "a node"
            self.report.error(entry, "no-child", f"`{entry.key}` has no child.", f"Add {wanted} to it.")
        elif len(inner) > 1 and kind.family is Family.DECORATOR:
            message = f"`{entry.key}` holds one child, and this one holds {len(inner)}."
            fix = f"Put them in a `{grammar.SEQUENCE.spelt(self.dialect)}`."
            self.report.error(entry, "too-many-children", message, fix)
        return tuple([self.node(child, kind) for child in inner])

    def check_place(self, entry: Entry, kind: NodeKind, parent: NodeKind | None) -> None:
        if reason := grammar.misplaced(kind, parent):
            self.report.error(entry, "misplaced-node", *reason)

    def scores_of(self, option: Entry) -> tuple[Score, ...]:
        first = len(self.scores)
        for entry in option.all(SCORE):
            if score := read_score(len(self.scores), entry, self.report):
                self.scores.append(score)
        if not option.first(SCORE):
            repair = edits.insert(option, grammar.OPTION.contents, 0)
            fix = f"Add one, such as `{grammar.OPTION.contents}`."
            self.report.error(option, "no-score", "This option has no score.", fix, *repair)
        return tuple(self.scores[first:])

    def subtree(self, use: Entry) -> tuple[Node, ...]:
        """A copy of the used file's root. Its keys and routes join this file's, which win."""
        document = self.subtrees.open(use, self.calls, self.report)
        if document is None:
            return ()
        inner = _Reader(document, self.subtrees, self.generation)
        inner.nodes, inner.scores, inner.depth = self.nodes, self.scores, self.depth
        inner.calls = (*self.calls, NodeId.of(use))
        used = inner.behaviour()
        if errors := [*document.problems.errors, *used.errors]:
            report_faulty(use, errors, self.report)
        for name, key in used.all_keys.items():
            self.all_keys.setdefault(name, key)
        for name, route in used.all_routes.items():
            if self.all_routes.setdefault(name, route).points != route.points:
                message = f"`{use.name}` has a route {excerpt(name)} too, with other points."
                self.report.error(use, "route-clash", message, "Rename one of the two routes.")
        return used.roots

    def add(self, kind: NodeKind, entry: Entry, **fields: Any) -> Node:
        if kind in (grammar.INERT, grammar.BODY):
            self.subtrees.count_part()
        is_off = kind is not grammar.BODY and self.subtrees.is_off(entry, self.calls)
        self.nodes.append(Node(len(self.nodes), kind, entry, calls=self.calls, is_off=is_off, **fields))
        return self.nodes[-1]

    def report_inert(self, entry: Entry) -> None:
        if entry.key in (*_STATE_PARTS, *_HOMES):
            home = _HOMES.get(entry.key, "directly in a `state`")
            self.report.error(entry, "unknown-entry", f"`{entry.key}` is not a node.", f"Put it {home}.")
        elif not self.is_computed(entry):
            known = grammar.kinds_of(self.generation)
            self.unknown(entry, "a node", [kind.spelt(self.dialect) for kind in known])

    def machine(self, machine: Entry) -> tuple[tuple[State, ...], int]:
        entries = machine.all("state")
        for entry in machine.children:
            if entry.key not in ("initial", "state"):
                self.unknown(entry, "an entry of a machine", ("initial", "state"))
        if not entries:
            self.report.error(machine, "no-state", "The machine has no state.", "Add a state to it.")
        for index, entry in enumerate(entries):
            if entry.name is None:
                message = f"The state on line {entry.place.line} has no name."
                self.report.error(machine, "no-name", message, "For example: `state patrol {`.")
            elif self.state_indices.setdefault(entry.name, index) != index:
                message = f"The state on line {entry.place.line} repeats the name {excerpt(entry.name)}."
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
        self.subtrees.count_part()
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
                elif not self.is_computed(entry):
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
            elif child.key == AFTER.name:
                after = read_option(AFTER, child, self.report) or 0.0
            else:
                self.unknown(child, "a line of a transition", (grammar.CHECK.keyword, AFTER.name))
        self.subtrees.count_part()
        self.transition_count += 1
        is_off = self.subtrees.is_off(entry, ())
        return Transition(self.transition_count - 1, entry, source, target, tuple(checks), after, is_off)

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


def _dialect(document: Document, generation: Generation) -> Dialect:
    """That of the first keyword which the dialects write differently, or else the project's."""
    renamed = (grammar.RENAMED.get(entry.key) for entry in document.root.walk())
    return next(filter(None, renamed), grammar.dialect_of(generation))
