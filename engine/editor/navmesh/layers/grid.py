"""The cost brush, and flow fields as arrows."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from engine.arrays import Vec3
from engine.editor.navmesh.grids import GridEditor
from engine.editor.viewport import cells
from engine.editor.viewport.ground import GroundModel
from engine.level.grid import BLOCKED, Grid
from engine.nav.grid.obstacles import with_obstacles
from engine.nav.shapes import Shape
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.stage.description import Flow
from engine.view import figures
from engine.view.action import Action
from engine.view.colours import Role
from engine.view.drawing import Drawing, Lines, Note, Shades
from engine.view.handles import Handle, Slide
from engine.view.layer import Choice, Layer, Toggle, Tool
from engine.view.pointer import Pointer

_OPEN = 1
BRUSHES = {"Paint walls": BLOCKED, "Paint open": _OPEN} | {
    f"Paint cost {cost}": cost for cost in (2, 3, 5, 10, 20, 50, 255)
}
MOST_ARROWS = 20_000
"""A larger field shows every few cells."""
_NEAR_TO_FAR: tuple[Role, ...] = ("green", "teal", "blue", "purple")
_JOB = "flow field"


class GridLayer(Layer):
    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._editor = session.model(GroundModel), session.model(GridEditor)
        self._jobs = session.jobs
        self.brush = Choice("What the brush paints", list(BRUSHES))
        self.arrows = Toggle("Flow arrows")
        self.paint_tool = Tool(
            "Paint costs",
            "brush",
            "Drag to paint the cost chosen above; Shift paints open cells.",
            drag=self._paint,
        )
        self.target_tool = Tool(
            "Add a flow target",
            "flag-outline",
            "Click a cell to lead the flow field there. Right-click a target to remove it.",
            lambda pointer: self._editor.add_target(self.flow and self.flow.name, pointer.point),
        )
        self._field = Choice("Flow field", [])
        self._stroke: tuple[Hashable, Vec3] | None = None
        self._asked: object = None
        self._made: list[Drawing] = []
        for signal in (
            self._ground.chosen.changed,
            self._ground.loaded_changed,
            self._ground.changed,
        ):
            signal.connect(self._follow_stage)
        self._follow_stage()

    @property
    def flow(self) -> Flow | None:
        stage = self._ground.chosen.stage
        return stage.flows[self._field.index] if stage and self._field.index < len(stage.flows) else None

    def draw(self) -> Iterator[Drawing]:
        grid, flow = self._ground.loaded.grid, self.flow
        if grid is None:
            return
        if flow and self.arrows.on:
            self._ask(grid, flow.targets)
            yield from self._made
        if (dearest := int(grid.costs.max())) > 1:
            yield Note(f"Dearer cells, up to {dearest}", "orange")

    def handles(self) -> Iterator[Handle]:
        flow = self.flow
        if flow is None or self._ground.loaded.grid is None:
            return
        for number, target in enumerate(flow.targets):
            move = partial(self._editor.move_target, flow.name, number)
            yield Handle(
                ("target", number), target, move, _NEAR_TO_FAR[0], f"Target of {flow.name}", Slide.LEVEL
            )

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        if (flow := self.flow) and (near := pointer.nearest(flow.targets)):
            yield Action("Remove this flow target", partial(self._editor.remove_target, flow.name, near[0]))

    def _paint(self, pointer: Pointer, gesture: Hashable) -> None:
        start = self._stroke[1] if self._stroke and self._stroke[0] is gesture else pointer.point
        self._stroke = gesture, pointer.point
        cost = _OPEN if pointer.shift else BRUSHES[self.brush.chosen]
        self._editor.paint(start, pointer.point, cost, gesture)

    def _follow_stage(self) -> None:
        stage, has_grid, had_grid = self._ground.chosen.stage, self._ground.loaded.grid, self.tools
        names = [flow.name for flow in stage.flows] if stage else []
        if names != self._field.options:
            self._field = Choice(self._field.label, names)
        self.tools = (self.paint_tool, self.target_tool) if has_grid else ()
        self.toggles = (self.arrows,) if has_grid else ()
        self.choices = (self.brush, self._field)[: 2 if names[1:] else 1] if has_grid else ()
        if has_grid or had_grid:
            self.redraw()

    def _ask(self, grid: Grid, targets: Sequence[Vec3]) -> None:
        obstacles = list(self._ground.obstacles.values())
        if self._asked != (grid, targets, obstacles):
            self._asked = grid, targets, obstacles
            work = partial(_draw_flow, grid, targets, obstacles, self._ground.flat)
            self._jobs.start(_JOB, "", work, self._take, interrupt=False)

    def _take(self, made: list[Drawing]) -> None:
        self._made = made
        self.redraw()


def _draw_flow(
    grid: Grid, targets: Sequence[Vec3], obstacles: list[Shape], flat: bool, progress: Progress
) -> list[Drawing]:
    from engine.nav.grid.query import GridQuery

    query = GridQuery(grid, flat)
    query.set_costs(with_obstacles(grid.walking_costs, grid, obstacles, flat))
    field = query.flow_field(targets)
    stride = int(np.ceil(np.sqrt(grid.costs.size / MOST_ARROWS)))
    rows, columns = (lanes * stride for lanes in np.nonzero(field.costs[::stride, ::stride] > 0))
    centres = (np.stack([columns, rows], axis=1) + 0.5) * grid.cell_size + grid.origin
    half = field.directions[rows, columns] * grid.cell_size * stride * 0.3
    arrows = figures.arrows(
        cells.lift(centres - half, flat), cells.lift(centres + half, flat), flat, head=np.inf
    )
    costs = field.costs[rows, columns]
    shades = Shades(_NEAR_TO_FAR, (costs / costs.max(initial=1) * (len(_NEAR_TO_FAR) - 1)).repeat(3))
    farthest = costs.max(initial=0) / 1000 * grid.cell_size
    return [
        Lines(arrows, shades, 1.6),
        Note("Near a target", _NEAR_TO_FAR[0]),
        Note(f"Farthest: as dear as {farthest:,.0f} m of open ground", _NEAR_TO_FAR[-1]),
    ]
