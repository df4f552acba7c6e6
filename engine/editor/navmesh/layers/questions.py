"""The path tester, the nearest point and "Why not here?" in the view."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from engine.arrays import Vec3
from engine.editor.navmesh.questions import END, START, NearestPoint, PathTest, PointQuestion, WhyNotHere
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.mesh import SLOPE_BIAS, polygons
from engine.project.session import Session
from engine.view import figures, shapes
from engine.view.action import Action
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Points, Shades, Shapes
from engine.view.geometry import Pose, up_axis
from engine.view.handles import Handle
from engine.view.layer import Layer, Tool
from engine.view.pointer import Pointer

_PINS: tuple[tuple[str, Role], ...] = (("Start", "green"), ("End", "pink"))
_PIN_METRES = 1.4
_NEAREST_REACH = 4.0, 4.0, 4.0


class QuestionLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._test = session.model(GroundModel), session.model(PathTest)
        self._why, self._nearest = session.model(WhyNotHere), session.model(NearestPoint)
        self.path_tool = Tool(
            "Test a path",
            "map-marker-path",
            "Click the start, then the end, and drag either pin. Shift-click moves the start.",
            self._place_pin,
        )
        self.why_tool = Tool(
            "Why not here?",
            "map-marker-question-outline",
            "Click any surface to learn why it is floor or not.",
            lambda pointer: self._why.place(pointer.point),
        )
        self.nearest_tool = Tool(
            "Nearest point",
            "target",
            "Click anywhere to find the closest point of the navmesh.",
            lambda pointer: self._nearest.place(pointer.point),
        )
        for signal in (self._test.changed, self._why.changed, self._nearest.changed):
            signal.connect(self.redraw)
        self._ground.loaded_changed.connect(self.redraw)

    @property
    def tools(self) -> Sequence[Tool]:  # type: ignore[override]
        loaded = self._ground.loaded
        return [self.path_tool, self.why_tool, self.nearest_tool][
            : 3 if loaded.navmesh else 2 if loaded.grid else 0
        ]

    def clear(self) -> None:
        for question in (self._test, self._why, self._nearest):
            question.clear()

    def draw(self) -> Iterator[Drawing]:
        yield from self._draw_path()
        yield from self._draw_gap()
        yield from self._draw_nearest()
        if self._why.point and (answer := self._why.answer):
            yield Label(self._why.point, answer.title, answer.role)

    def handles(self) -> Iterator[Handle]:
        for pin, (point, (name, role)) in enumerate(zip(self._test.pins, _PINS, strict=False)):
            yield Handle(("pin", pin), point, partial(self._move_pin, pin), role, f"{name} of the path")
        for question in (self._why, self._nearest):
            if question.point:
                role = question.answer.role if question.answer else "dim"
                yield Handle(
                    question, question.point, partial(_move_question, question), role, "Drag to ask elsewhere"
                )

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        if self.tools:
            yield Action("Why not here?", partial(self._why.place, pointer.point))
            yield Action("Start a path here", partial(self._test.place, START, pointer.point))
        if self._test.pins:
            yield Action("End the path here", partial(self._test.place, END, pointer.point))

    def _place_pin(self, pointer: Pointer) -> None:
        self._test.place(START if pointer.shift else END, pointer.point)

    def _move_pin(self, pin: int, point: Vec3, gesture: Hashable) -> None:
        self._test.place(pin, point)

    def _draw_path(self) -> Iterator[Drawing]:
        pins, path, answer = self._test.pins, self._test.path, self._test.answer
        head = up_axis(self._ground.flat) * _PIN_METRES
        if pins:
            roles = Shades([role for _, role in _PINS], range(len(pins)))
            yield Label(pins[START] + head, *_PINS[START])
            if not self._ground.flat:
                yield Shapes(shapes.PIN, pins, roles, _PIN_METRES, depth=Depth.GHOSTED)
        if answer:
            yield Label(pins[END] + head, answer.title, answer.role)
        if path is None:
            return
        if query := self._ground.query:
            yield from polygons(query.mesh, "white", 0.3, only=path.corridor)
        legs = figures.polyline(path.points)
        yield Lines(legs, "black", 5.5, opacity=0.45, bias=SLOPE_BIAS)
        yield Lines(legs, "yellow", 3, depth=Depth.GHOSTED, bias=SLOPE_BIAS)
        yield Points(path.points, "yellow", 9, depth=Depth.GHOSTED, bias=SLOPE_BIAS)
        if not path.complete:
            yield Lines([(path.points[-1], pins[END])], "warning", 2, dashed=True, depth=Depth.ON_TOP)

    def _draw_gap(self) -> Iterator[Drawing]:
        if gap := self._test.gap:
            ends = np.array([gap.near, gap.far])
            yield Lines([ends], "failure", 4, depth=Depth.ON_TOP)
            yield Points(ends, "failure", 10, depth=Depth.ON_TOP)
            yield Label(ends.mean(0), f"Cut off here: {gap.distance:.2f} m apart", "failure")

    def _draw_nearest(self) -> Iterator[Drawing]:
        point, found, answer = self._nearest.point, self._nearest.found, self._nearest.answer
        if point and answer:
            reach = figures.box_edges(Pose(point, size=_NEAREST_REACH))
            yield Lines(reach, answer.role, 1, dashed=True, opacity=0.7, depth=Depth.GHOSTED)
            yield Label(point, answer.title, answer.role)
        if point and found:
            yield Lines([(point, found)], "white", 2, depth=Depth.ON_TOP)
            yield Points([found], "white", 9, depth=Depth.ON_TOP)


def _move_question(question: PointQuestion, point: Vec3, gesture: Hashable) -> None:
    question.place(point)
