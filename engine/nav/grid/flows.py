"""Flow fields: for every cell, the cost of reaching a target and the way to go."""

import math

from engine.arrays import Array, Vec3
from engine.kernel import inlined, kernel
from engine.nav.grid.cells import can_step, cell_under, in_cells, is_open, place_of
from engine.nav.grid.frontier import begin, offer, take
from engine.nav.grid.routes import step_cost
from engine.nav.grid.tables import MOVE_X, MOVE_Y, MOVES, NO_CELL, NO_MOVE, UNREACHED, Flows, GridSearch
from engine.scalars import i64
from engine.vectors import ZERO, load, vec

_CANCELLED = 1e-5


@kernel
def fill_flow(search: GridSearch, flows: Flows, field: int, targets: Array) -> None:
    """Dijkstra's search outwards from the targets, into a field that is all `UNREACHED` and `NO_MOVE`."""
    costs, none = search.cells.costs, i64(0)
    begin(search)
    for index in range(len(targets)):
        cell = cell_under(search.cells, load(targets[index]))
        if cell != NO_CELL:
            offer(search, cell, cell, none, none)
    while search.tally[0].waiting:
        cell = take(search)
        x, y = place_of(costs, cell)
        cost = lowest = flows.costs[field, y, x] = search.notes[cell].cost
        for move in range(MOVES):
            if can_step(costs, x, y, MOVE_X[move], MOVE_Y[move]):
                to_x, to_y = x + MOVE_X[move], y + MOVE_Y[move]
                offer(search, to_y * costs.shape[1] + to_x, cell, cost + costs[y, x] * step_cost(move), none)
                if UNREACHED < flows.costs[field, to_y, to_x] < lowest:  # every cheaper cell is already taken
                    lowest, flows.moves[field, y, x] = flows.costs[field, to_y, to_x], move


@kernel
def flow_at(flows: Flows, field: int, point: Vec3) -> tuple[Vec3, int]:
    """The unit direction, blended from the four nearest cells, and the cost of the cell underfoot."""
    u, v = in_cells(flows.cells, point)
    column, row = math.floor(u), math.floor(v)
    cost = flows.costs[field, row, column] if is_open(flows.cells.costs, column, row) else UNREACHED
    left, bottom = math.floor(u - 0.5), math.floor(v - 0.5)
    along_u = along_v = 0.0
    for y in range(bottom, bottom + 2):
        for x in range(left, left + 2):
            weight = (1 - abs(x + 0.5 - u)) * (1 - abs(y + 0.5 - v))
            way_u, way_v = _way_from(flows, field, x, y)
            along_u, along_v = along_u + weight * way_u, along_v + weight * way_v
    if math.sqrt(along_u**2 + along_v**2) < _CANCELLED:
        along_u, along_v = _way_from(flows, field, column, row)
    length = math.sqrt(along_u**2 + along_v**2)
    if cost == 0 or length == 0:
        return ZERO, cost
    along_u, along_v = along_u / length, along_v / length
    return vec(along_u, along_v, 0) if flows.cells.flat else vec(along_u, 0, along_v), cost


@inlined
def _way_from(flows: Flows, field: int, x: int, y: int) -> tuple[float, float]:
    if not is_open(flows.cells.costs, x, y) or flows.moves[field, y, x] == NO_MOVE:
        return 0.0, 0.0
    step_x, step_y = MOVE_X[flows.moves[field, y, x]], MOVE_Y[flows.moves[field, y, x]]
    length = math.sqrt(abs(step_x) + abs(step_y))
    return step_x / length, step_y / length
