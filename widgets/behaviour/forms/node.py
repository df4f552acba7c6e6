"""A node's form, made from the declaration of its kind."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from engine.ai import grammar
from engine.ai.behaviour import Node, spell_term
from engine.ai.editing import values
from engine.ai.grammar import Takes
from engine.ai.operands import own_keys
from engine.editor.behaviour.model import BehaviourModel
from engine.ogt.schema import Field
from engine.ogt.spelling import spell_name
from widgets.behaviour.forms.declarations import add_point_rows
from widgets.behaviour.forms.fields import CheckField, Names
from widgets.behaviour.forms.form import Form
from widgets.forms.editors import make_editor
from widgets.forms.forms import title_of
from widgets.parts import icon_button


class NodeForm(Form[Node]):
    def __init__(self, model: BehaviourModel, node: Node) -> None:
        super().__init__(model, node)
        self._add_values(node)
        for option in node.kind.options:
            self._add_option(option)
        if node.kind is grammar.PATROL and model.behaviour and node.name in model.behaviour.routes:
            add_point_rows(self, node.name, f"Points of {node.name}")

    def _add_values(self, node: Node) -> None:
        match node.kind.takes:
            case Takes.LABEL:
                self._add_name("Label", "A name for this branch.", placeholder="none")
            case Takes.COUNT | Takes.SECONDS if node.kind.amount:
                self._add_amount(node.kind.amount)
            case Takes.TEST:
                check = CheckField(self.operands)
                check.entered.connect(self._write)
                self.refreshers.append(lambda node: check.show_test(node.test))
                self.add_row("", check)
            case Takes.PLACE:
                self._add_rest(
                    "Place", "A key or field that holds a point or an entity, or x y z.", 0, self.operands
                )
            case Takes.SUBJECT:
                self._add_rest(
                    "Whom", "A key or field that holds an entity or a point.", 0, self.operands, "target"
                )
            case Takes.ROUTE:
                self._add_route()
            case Takes.ASSIGNMENT:
                self._add_name("Key", "The key that it writes.", partial(self._names, own_keys))
                self._add_rest(
                    "Value", "A number, three numbers, true or false.", 1, lambda: {"true": "", "false": ""}
                )
            case Takes.COMMAND:
                self._add_name("Command", "Its name in the game: a to z, digits and _.")
                self._add_rest(
                    "Arguments", "Words and numbers that the game gets as text.", 1, placeholder="none"
                )

    def _names(self, read: Callable[[Any], Any]) -> dict[str, str]:
        return dict.fromkeys(read(self.model.behaviour), "")

    def _write(self, spellings: list[str], gesture: Hashable = None) -> None:
        self.edit(lambda: values.set_values(self.subject.entry, spellings), gesture)

    def _add_name(
        self, title: str, help_text: str, names: Names | None = None, placeholder: str = ""
    ) -> None:
        def write(name: str) -> None:
            if name or placeholder:
                self._write([*([spell_name(name)] if name else []), *self.subject.entry.spellings[1:]])

        self.add_row(
            title, self.word_field(title, help_text, lambda node: node.name, write, names, placeholder)
        )

    def _add_rest(
        self, title: str, help_text: str, first: int, names: Names | None = None, placeholder: str = ""
    ) -> None:
        """The values from `first` on, as one line."""

        def read(node: Node) -> str:
            return " ".join(node.entry.spellings[first:])

        def write(text: str) -> None:
            if text or placeholder:
                self._write([*self.subject.entry.spellings[:first], *values.spell_typed(text)])

        self.add_row(title, self.word_field(title, help_text, read, write, names, placeholder))

    def _add_route(self) -> None:
        def write(name: str) -> None:
            if name:
                self.edit(lambda: values.set_route(self.model.editable(), self.subject.entry, name))

        routes = partial(self._names, lambda behaviour: behaviour.routes)
        self.add_row(
            "Route",
            self.word_field("Route", "A new name makes a new route.", lambda node: node.name, write, routes),
        )

    def _add_amount(self, field: Field) -> None:
        editor = make_editor(field, lambda value, gesture: self._write(field.spell(value), gesture))
        self.refreshers.append(lambda node: editor.show(node.amount))
        self.add_row(title_of(field.name), editor.widget)

    def _add_option(self, field: Field) -> None:
        def write(spellings: list[str] | None, gesture: Hashable = None) -> None:
            self.edit(lambda: values.set_option(self.subject.entry, field.name, spellings), gesture)

        def read_speed(node: Node) -> str:
            return spell_term(node.options[field.name]) if field.name in node.options else ""

        def write_speed(text: str) -> None:
            write(values.spell_typed(text)[:1] or None)

        reset = icon_button("backup-restore", f"Reset {field.name}", lambda: write(None))
        self.refreshers.append(lambda node: reset.setEnabled(field.name in node.options))
        if field is grammar.SPEED:
            speed = self.word_field(
                field.name, field.help, read_speed, write_speed, self.operands, "the agent's own"
            )
            self.add_row("Speed", speed, reset)
        else:
            editor = make_editor(field, lambda value, gesture: write(field.spell(value), gesture))
            self.refreshers.append(lambda node: editor.show(node.option(field.name)))
            self.add_row(title_of(field.name), editor.widget, reset)
