"""The tables of a behaviour's keys and routes."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.ai.behaviour import Behaviour, Key, Point, Route, spell_term
from engine.ai.editing import declarations, nodes
from engine.ai.editing.change import Change
from engine.ai.editing.names import free_name
from engine.editor.behaviour import actions
from engine.editor.behaviour.blackboard import parse_value
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.routes import RouteLayer
from engine.ogt.document import Entry
from engine.ogt.schema import Field, Kind
from widgets.behaviour.forms.form import Form
from widgets.forms.editors import make_editor
from widgets.parts import icon_button, label

MOST_ROWS = 64
"""Of each table. The rest are edited in the text or the 3D view."""

_POINT = Field("point", Kind.VEC3, (0.0, 0.0, 0.0), "Where the route passes, in metres.")
_NEXT_POINT_STEP = 2


class DeclarationsForm(Form[Behaviour]):
    def __init__(self, model: BehaviourModel, behaviour: Behaviour) -> None:
        super().__init__(model, behaviour)
        self.add_row(
            "Name",
            self.word_field("Name", "What dumps and warnings call it.", lambda b: b.name, self._set_name),
        )
        self.add_heading("Keys", self.edit_button("plus", "Add a key", self._new_key))
        for index in range(min(len(behaviour.keys), MOST_ROWS)):
            self._add_key(index)
        if not behaviour.keys:
            self.add_note("A key is something the agent remembers: a node sets it, and checks read it.")
        self.add_heading("Routes", self.edit_button("plus", "Add a route", self._new_route))
        for name in list(behaviour.routes)[:MOST_ROWS]:
            self._add_route(name)
        if not behaviour.routes:
            self.add_note("A route is the points that a patrol walks through.")

    def _set_name(self, name: str) -> None:
        self.edit(lambda: declarations.set_name(self.subject, name))

    def _new_key(self) -> Change:
        return declarations.add_key(self.subject, free_name("alert", self.subject.keys))

    def _new_route(self) -> Change:
        return declarations.add_route(self.subject, free_name("beat", self.subject.routes))

    def _add_key(self, index: int) -> None:
        def key() -> Key:
            return list(self.subject.keys.values())[index]

        def write(text: str) -> None:
            self.edit(lambda: declarations.set_key_value(key().entry, parse_value(text)))

        name = self.word_field(
            "Key name",
            "Renaming it changes every use.",
            lambda _: key().name,
            lambda text: actions.rename(self.model, key().entry, text),
        )
        value = self.word_field(
            "Key value", "A number, three numbers, true or false.", lambda _: spell_term(key().value), write
        )
        self.add_row(
            "", name, value, self.edit_button("close", "Remove this key", lambda: nodes.remove([key().entry]))
        )

    def _add_route(self, route: str) -> None:
        def entry() -> Entry:
            return self.subject.routes[route].entry

        name = self.word_field(
            "Route name",
            "Renaming it changes every patrol of it.",
            lambda _: route,
            lambda text: actions.rename(self.model, entry(), text),
        )
        remove = self.edit_button("close", "Remove this route", lambda: nodes.remove([entry()]))
        self.add_row("", name, *_point_buttons(self, route), remove)
        add_point_rows(self, route)


def add_point_rows(form: Form[Any], name: str, heading: str = "") -> None:
    def move(index: int, point: Point, gesture: Hashable) -> None:
        form.edit(lambda: declarations.move_point(_route(form, name).point_entries[index], point), gesture)

    def remove(index: int) -> Change:
        return nodes.remove(_route(form, name).point_entries[index : index + 1])

    def show(_: object) -> None:
        for editor, point in zip(editors, _route(form, name).points, strict=False):
            editor.show(point)

    if heading:
        form.add_heading(heading, *_point_buttons(form, name))
    count = len(_route(form, name).points)
    editors = [make_editor(_POINT, partial(move, index)) for index in range(min(count, MOST_ROWS))]
    for index, editor in enumerate(editors):
        number = label(f"{index + 1} ", "dim")
        form.add_row(
            "", number, editor.widget, form.edit_button("close", "Remove this point", partial(remove, index))
        )
    if not count:
        form.add_note("It has no points yet. Press the pin, then click in the 3D view.")
    form.refreshers.append(show)


def _route(form: Form[Any], name: str) -> Route:
    assert form.model.behaviour
    return form.model.behaviour.routes[name]


def _point_buttons(form: Form[Any], name: str) -> list[QWidget]:
    def next_point() -> Change:
        points = _route(form, name).points
        point = (points[-1][0] + _NEXT_POINT_STEP, *points[-1][1:]) if points else _POINT.default
        return declarations.add_point(_route(form, name), point)

    def place() -> None:
        form.model.session.model(RouteLayer).start_placing(name)

    pin = icon_button("map-marker-plus-outline", "Place points in the 3D view", place)
    return [pin, form.edit_button("plus", "Add a point", next_point)]
