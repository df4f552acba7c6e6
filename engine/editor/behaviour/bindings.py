"""What a form edits in each part of a behaviour. A binding holds for one version of the file."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import assert_never

from engine.ai.behaviour import Behaviour, Key, Route, State, Transition
from engine.ai.editing import declarations, machines, values
from engine.ai.editing.change import Change
from engine.ai.node import Comparison, Node, spell_term
from engine.ai.operands import own_keys
from engine.ai.terms import AFTER, OPERATORS, SPEED, Takes
from engine.editor.behaviour import actions
from engine.editor.behaviour.blackboard import parse_value
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.operands import Operands
from engine.editor.bindings import Binding, Offers, bind_text
from engine.ogt.document import Entry
from engine.ogt.schema import Field, Kind
from engine.ogt.spelling import quote, spell_name
from engine.project.session import Session
from engine.sim.stage.binding import NUMBER_KINDS
from engine.sim.tuning.tunables import node_number_name

_TRUTHS = {"true": "", "false": ""}
_VALUE_HELP = "A number, three numbers, true or false."
_OPERATORS = ("", *OPERATORS)
_TEST = Field(
    "test",
    Kind.ENUM,
    0,
    "“Is set” holds unless it is false, 0 or nobody.",
    choices=("is set", *OPERATORS.values()),
)


class PartBindings:
    def __init__(self, session: Session) -> None:
        self._model, self._operands = session.model(BehaviourModel), session.model(Operands).names

    def edit(self, change: Change, gesture: Hashable = None) -> None:
        """The selection stays, and so does its form."""
        self._model.apply(change, gesture, select=False)

    def node(self, node: Node) -> list[Binding]:
        """Its values and its options, as its kind declares them."""
        return [*self._values(node), *(self._option(node, field) for field in node.kind.options)]

    def _values(self, node: Node) -> list[Binding]:
        name, rest, kind = partial(self._name, node), partial(self._rest, node.entry), node.kind
        if amount := kind.amount:
            write = partial(self._set_amount, node.entry, amount)
            return [Binding(amount, lambda: node.amount, write, tunable=self._tunable(node.entry))]
        match kind.takes:
            case Takes.NOTHING | Takes.COUNT | Takes.SECONDS:
                return []
            case Takes.LABEL:
                return [name("label", "A name for this branch.", placeholder="none")]
            case Takes.NAME:
                return [name("name", "What dumps and explanations call it.")]
            case Takes.PATH:
                return [self._path(node)]
            case Takes.ACTION:
                return [
                    name("action", "Its name in the game."),
                    rest(
                        "arguments",
                        "Words and numbers that the game gets as one text.",
                        1,
                        placeholder="none",
                    ),
                ]
            case Takes.TEST:
                return self.check(node)
            case Takes.PLACE:
                help_text = "A key or field that holds a point or an entity, or x y z."
                return [rest("place", help_text, 0, self._operands)]
            case Takes.SUBJECT:
                return [
                    rest(
                        "whom", "A key or field that holds an entity or a point.", 0, self._operands, "target"
                    )
                ]
            case Takes.ROUTE:
                return [self._route(node)]
            case Takes.ASSIGNMENT:
                key = name("key", "The key that it writes.", lambda: list(own_keys(self._model.editable())))
                value = rest("value", _VALUE_HELP, 1, lambda: _TRUTHS)
                return [key, replace(value, tunable=self._tunable(node.entry))]
            case Takes.COMMAND:
                return [
                    name("command", "Its name in the game: a to z, digits and _."),
                    rest("arguments", "Words and numbers that the game gets as text.", 1, placeholder="none"),
                ]
        assert_never(kind.takes)

    def _tunable(self, entry: Entry, option: str = "") -> Callable[[], list[str]]:
        """For the one number on a line, or an option that is left to its default."""

        def names() -> list[str]:
            line = entry.first(option) if option else entry
            count = sum(value.number is not None for value in line.values) if line else option != SPEED.name
            return [node_number_name(self._model.session.project.assets, entry, option)] if count == 1 else []

        return names

    def line(self, node: Node) -> Binding:
        """All its values as one text."""
        return self._rest(node.entry, "values", node.kind.help, 0)

    def _set_values(self, entry: Entry, spellings: Sequence[str], gesture: Hashable = None) -> None:
        self.edit(values.set_values(entry, spellings), gesture)

    def _set_amount(self, entry: Entry, field: Field, amount: float, gesture: Hashable) -> None:
        self._set_values(entry, field.spell(amount), gesture)

    def _name(
        self, node: Node, title: str, help_text: str, offers: Offers | None = None, placeholder: str = ""
    ) -> Binding:
        """The first value. It may be emptied only if there is a placeholder."""

        def write(name: str) -> None:
            if name or placeholder:
                self._set_values(
                    node.entry, [*([spell_name(name)] if name else []), *node.entry.spellings[1:]]
                )

        return bind_text(title, help_text, lambda: node.name, write, offers, placeholder=placeholder)

    def _rest(
        self,
        entry: Entry,
        title: str,
        help_text: str,
        first: int,
        offers: Offers | None = None,
        placeholder: str = "",
    ) -> Binding:
        """The values from `first` on, as one text."""

        def write(text: str) -> None:
            if text or placeholder:
                self._set_values(entry, [*entry.spellings[:first], *values.spell_typed(text)])

        shown = " ".join(entry.spellings[first:])
        return bind_text(title, help_text, lambda: shown, write, offers, placeholder=placeholder)

    def _path(self, use: Node) -> Binding:
        def write(name: str) -> None:
            if name:
                self._set_values(use.entry, [quote(name)])

        offers = self._model.session.model(Operands).subtrees
        return bind_text("file", "The behaviour whose tree runs here.", lambda: use.name, write, offers)

    def _route(self, patrol: Node) -> Binding:
        def write(name: str) -> None:
            if name:
                self.edit(values.set_route(self._model.editable(), patrol.entry, name))

        help_text = "A new name makes a new route."
        return bind_text(
            "route", help_text, lambda: patrol.name, write, lambda: list(self._model.editable().all_routes)
        )

    def _option(self, node: Node, field: Field) -> Binding:
        def put(spellings: list[str] | None, gesture: Hashable = None) -> None:
            self.edit(values.set_option(node.entry, field.name, spellings), gesture)

        is_set = field.name in node.options
        if field is SPEED:
            binding = bind_text(
                field.name,
                field.help,
                lambda: spell_term(node.options[field.name]) if is_set else "",
                lambda text: put(values.spell_typed(text)[:1] or None),
                self._operands,
                placeholder="its own",
            )
        else:
            binding = Binding(
                field, lambda: node.option(field.name), lambda new, gesture: put(field.spell(new), gesture)
            )
        tunable = self._tunable(node.entry, field.name) if field.kind in NUMBER_KINDS else None
        return replace(binding, is_set=lambda: is_set, reset=partial(put, None), tunable=tunable)

    def check(self, node: Node) -> list[Binding]:
        """What is tested, how, and against what."""
        test = node.test or Comparison("sees")
        left, *rest = values.spell_test(test)
        write = partial(self._set_values, node.entry)

        def set_operator(index: int, gesture: Hashable) -> None:
            right = rest[1:] or ["false" if left in ("sees", "heard") else "0"]
            write([left, _OPERATORS[index], *right] if index else [left])

        *others, value = (
            bind_text(
                "key or field",
                "What the check reads.",
                lambda: test.left,
                lambda text: text and write([spell_name(text), *rest]),
                self._operands,
            ),
            Binding(_TEST, lambda: _OPERATORS.index(test.operator), set_operator),
            bind_text(
                "value",
                "A number, three numbers, true, false, or another key or field.",
                lambda: "" if test.right is None else spell_term(test.right),
                lambda text: text and write([left, test.operator or "is", *values.spell_typed(text)]),
                lambda: _TRUTHS | self._operands(),
                placeholder="any",
            ),
        )
        return [*others, replace(value, tunable=self._tunable(node.entry))]

    def transition(self, way: Transition) -> list[Binding]:
        def set_after(seconds: float, gesture: Hashable) -> None:
            spellings = AFTER.spell(seconds) if seconds else None
            self.edit(values.set_option(way.entry, AFTER.name, spellings), gesture)

        target = bind_text(
            "to",
            "The state that it leads to.",
            lambda: way.entry.name or "",
            lambda name: self.edit(machines.retarget(way.entry, name)),
            lambda: [state.name for state in self._model.editable().states],
            is_open=False,
        )
        tunable = self._tunable(way.entry, AFTER.name)
        return [target, Binding(AFTER, lambda: way.after, set_after, tunable=tunable)]

    def name(self, named: Behaviour | State | Key | Route) -> Binding:
        def write(name: str) -> None:
            if isinstance(named, Behaviour):
                self.edit(declarations.set_name(named, name))
            else:
                actions.rename(self._model, named.entry, name)

        is_top = isinstance(named, Behaviour)
        help_text = "What dumps and warnings call it." if is_top else "Renaming it changes every use."
        return bind_text("name", help_text, lambda: named.name, write)

    def key_value(self, key: Key) -> Binding:
        def write(text: str) -> None:
            self.edit(declarations.set_key_value(key.entry, parse_value(text)))

        value = bind_text("value", _VALUE_HELP, lambda: spell_term(key.value), write)
        return replace(value, tunable=self._tunable(key.entry))

    def coordinate(self, route: Route, index: int, axis: int) -> Binding:
        def write(value: float, gesture: Hashable) -> None:
            point = [value if at == axis else old for at, old in enumerate(route.points[index])]
            self.edit(declarations.move_point(route.point_entries[index], point), gesture)

        field = Field("xyz"[axis], Kind.F32, 0.0, "Where the route passes, in metres.")
        return Binding(field, lambda: route.points[index][axis], write)

    def comment(self, entry: Entry) -> Binding:
        """Its first line. A comment of several is edited on its card."""
        first, *rest = values.comment_of(entry).splitlines() or [""]

        def write(text: str) -> None:
            self.edit(values.set_comment(entry, "\n".join([text, *rest])))

        return bind_text(
            "comment", "Its first line. Ctrl+/ on the card edits all of it.", lambda: first, write
        )
