"""The lists of a behaviour's keys, routes and points."""

from collections.abc import Callable
from itertools import product

from engine.ai.behaviour import Behaviour, Key, Route
from engine.ai.editing import declarations, nodes
from engine.ai.editing.names import free_name
from engine.editor.behaviour.bindings import PartBindings
from engine.editor.behaviour.routes import RouteLayer
from engine.editor.bindings import rebound
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, Width, bound_column, button_column

_Point = tuple[Route, int]

_NEXT_POINT_STEP = 2


def add_declarations(form: Form, behaviour: Callable[[], Behaviour]) -> None:
    bindings = form.session.model(PartBindings)
    form.add_all(rebound(lambda: [bindings.name(behaviour())]))
    _add_keys(form, bindings, behaviour)
    _add_routes(form, bindings, behaviour)


def _add_keys(form: Form, bindings: PartBindings, behaviour: Callable[[], Behaviour]) -> None:
    def add() -> None:
        bindings.edit(declarations.add_key(behaviour(), free_name("alert", behaviour().keys)))
        keys.select_last()

    def remove(*chosen: Key) -> None:
        bindings.edit(nodes.remove([key.entry for key in chosen]))

    form.add_heading("Keys", form.tool("plus", "Add a key", add))
    columns: tuple[Column[Key], ...] = (
        bound_column("Name", bindings.name),
        bound_column("Value", bindings.key_value),
        button_column("close", "Remove this key", remove),
    )
    model = RowsModel(lambda: behaviour().keys.values(), columns)
    keys = form.add_list("Keys", model, delete=lambda chosen: remove(*chosen))
    hint = "A key is something the agent remembers: a node sets it, and checks read it."
    form.add_note(lambda: "" if behaviour().keys else hint)


def _add_routes(form: Form, bindings: PartBindings, behaviour: Callable[[], Behaviour]) -> None:
    def add() -> None:
        bindings.edit(declarations.add_route(behaviour(), free_name("beat", behaviour().routes)))
        routes.select_last()

    def remove(*chosen: Route) -> None:
        bindings.edit(nodes.remove([route.entry for route in chosen]))

    form.add_heading("Routes", form.tool("plus", "Add a route", add))
    columns: tuple[Column[Route], ...] = (
        bound_column("Name", bindings.name),
        Column("Points", _count_points, colour=lambda _: "dim", width=Width.FIT, right=True),
        button_column("close", "Remove this route", remove),
    )
    model = RowsModel(lambda: behaviour().routes.values(), columns)
    routes = form.add_list("Routes", model, delete=lambda chosen: remove(*chosen))
    routes.selection_edited.connect(form.refresh)
    if behaviour().routes:
        add_points(form, lambda: routes.current or model.rows[0])
    else:
        form.add_note("A route is the points that a patrol walks through.")


def _count_points(route: Route) -> str:
    return f"{len(route.points):,} point{'s' * (len(route.points) != 1)}"


def add_points(form: Form, route: Callable[[], Route]) -> None:
    def add() -> None:
        x, y, z = route().points[-1] if route().points else (-_NEXT_POINT_STEP, 0, 0)
        bindings.edit(declarations.add_point(route(), (x + _NEXT_POINT_STEP, y, z)))
        points.select_last()

    def remove(*chosen: _Point) -> None:
        bindings.edit(nodes.remove([route.point_entries[index] for route, index in chosen]))

    def coordinate(axis: int) -> Column[_Point]:
        return bound_column("xyz"[axis], lambda point: bindings.coordinate(*point, axis))

    def place() -> None:
        form.session.model(RouteLayer).start_placing(route().name)

    bindings = form.session.model(PartBindings)
    pin = form.tool("map-marker-plus-outline", "Place points in the 3D view", place)
    form.add_heading(lambda: f"Points of {route().name}", pin, form.tool("plus", "Add a point", add))
    columns: tuple[Column[_Point], ...] = (
        Column(
            "Number", lambda point: str(point[1] + 1), colour=lambda _: "dim", width=Width.FIT, right=True
        ),
        *map(coordinate, range(3)),
        button_column("close", "Remove this point", remove),
    )
    model = RowsModel(lambda: product([route()], range(len(route().points))), columns)
    points = form.add_list("Points", model, delete=lambda chosen: remove(*chosen))
    form.add_note(
        lambda: "" if route().points else "It has no points yet. Press the pin, then click in the 3D view."
    )
