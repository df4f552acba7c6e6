"""The open behaviour's routes in the 3D view, where their points are placed and dragged."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial

import numpy as np

from engine.ai import grammar
from engine.ai.behaviour import Route
from engine.ai.editing import declarations, nodes
from engine.ai.editing.names import free_name
from engine.ai.node import Node
from engine.arrays import Vec3
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view import figures
from engine.view.action import Action
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines
from engine.view.geometry import Box, as_point
from engine.view.handles import Handle
from engine.view.layer import Layer, Toggle, Tool
from engine.view.pointer import Pointer

_ROLE: Role = "orange"
_ARROW_AT = (0.45, 0.55)
_MARGIN = 2.0


class RouteLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._editor = session, session.model(BehaviourModel)
        self._name = ""
        self._point: int | None = None
        self._dragged: tuple[Hashable, Vec3 | None] = None, None  # a drag, and where its point began
        self._shown = Toggle("Routes", tip="The routes of the open behaviour.")
        self.toggles = [self._shown]
        hint = "Click the level to add points to the route. Esc ends."
        self.tools = [Tool("Place route points", "mdi6.map-marker-plus-outline", hint, click=self._place)]
        self._editor.changed.connect(self.redraw)
        self._editor.page_changed.connect(session.model(ViewModel).frame_if_bare)
        self._editor.problems_changed.connect(self.redraw)
        self._editor.selection_changed.connect(self._follow_selection)

    @property
    def _routes(self) -> list[Route]:
        behaviour = self._editor.behaviour
        return list(behaviour.routes.values()) if behaviour and self._shown.on else []

    @property
    def active(self) -> Route | None:
        """The route that new points join."""
        return next(
            (route for route in self._routes if route.name == self._name), next(iter(self._routes), None)
        )

    def start_placing(self, route: str) -> None:
        self._choose(route, None)
        self._shown.set(True)
        self._session.show_panel("view")
        self._session.model(ViewModel).use(self.tools[0])

    def draw(self) -> Iterator[Drawing]:
        flat = self._session.project.settings.flat
        behaviour = self._editor.behaviour
        shown = behaviour.all_routes.values() if behaviour and self._shown.on else ()  # a used file's too
        for route in (route for route in shown if route.points):
            opacity = 1.0 if route is self.active else 0.45
            if len(route.points) > 1:
                legs = figures.polyline(route.points, closed=len(route.points) > 2)
                tails, tips = (legs[:, 0] + (legs[:, 1] - legs[:, 0]) * share for share in _ARROW_AT)
                segments = np.concatenate([legs, figures.arrows(tails, tips, flat)])
                yield Lines(segments, _ROLE, width=2, opacity=opacity, depth=Depth.GHOSTED)
            for number, point in enumerate(route.points if route is self.active else route.points[:1], 1):
                yield Label(point, f"{route.name} 1" if number == 1 else str(number), _ROLE)

    def handles(self) -> Iterator[Handle]:
        for route in self._routes:
            for index, (point, entry) in enumerate(zip(route.points, route.point_entries, strict=True)):
                problems = [problem.message for problem in self._editor.problems.get(entry.line, ())]
                is_chosen = route is self.active and index == self._point
                yield Handle(
                    (RouteLayer, route.name, index),
                    point,
                    partial(self._move, route.name, index),
                    "accent" if is_chosen else "error" if problems else _ROLE,
                    " ".join([f"Point {index + 1} of {route.name}.", *problems]),
                    press=partial(self._choose, route.name, index),
                )

    def bounds(self) -> Box | None:
        points = [point for route in self._routes for point in route.points]
        return Box.around(points, _MARGIN) if points else None

    def deselect(self) -> None:
        self._choose(self._name, None)

    def key(self, name: str, down: bool) -> bool:
        route = self.active
        if name != "Delete" or not (down and route) or self._point not in range(len(route.points)):
            return False
        self._remove(route.name, self._point or 0)
        return True

    def actions(self, pointer: Pointer) -> Iterable[Action]:
        for route in self._routes:
            if route.points and (hit := pointer.nearest(route.points)):
                return [
                    Action("Add a point after this one", partial(self._split, route, hit[0])),
                    Action("Delete this point", partial(self._remove, route.name, hit[0])),
                ]
        return [Action("Add a route point here", partial(self._place, pointer))] if self.active else []

    def _choose(self, name: str, point: int | None) -> None:
        self._name, self._point = name, point
        self.redraw()

    def _follow_selection(self) -> None:
        part = self._editor.current and self._editor.part(self._editor.current)
        if isinstance(part, Node) and part.kind is grammar.PATROL and part.name != self._name:
            self._choose(part.name, None)

    def _snap(self, point: Vec3) -> Vec3:
        return self._session.model(GroundModel).snap(point)

    def _place(self, pointer: Pointer) -> None:
        with self._session.complaining():
            behaviour, point = self._editor.editable(), self._snap(pointer.point)
            if route := self.active:
                self._editor.apply(declarations.add_point(route, point), select=False)
            else:
                self._editor.apply(
                    declarations.add_route(behaviour, free_name("beat", behaviour.routes), point)
                )

    def _split(self, route: Route, index: int) -> None:
        middle = np.add(route.points[index], route.points[(index + 1) % len(route.points)]) / 2
        with self._session.complaining():
            self._editor.apply(
                declarations.add_point(route, self._snap(as_point(middle)), index + 1), select=False
            )

    def _move(self, name: str, index: int, point: Vec3, gesture: Hashable) -> None:
        with self._session.complaining():
            route = self._editor.editable().routes.get(name)
            if route and index < len(route.points):
                if self._dragged[0] != gesture:
                    self._dragged = gesture, route.points[index]
                is_cancelled = point == self._dragged[1]
                change = declarations.move_point(
                    route.point_entries[index], point if is_cancelled else self._snap(point)
                )
                self._editor.apply(change, gesture)

    def _remove(self, name: str, index: int) -> None:
        with self._session.complaining():
            self._editor.apply(
                nodes.remove(self._editor.editable().routes[name].point_entries[index : index + 1])
            )
        self._choose(name, None)
