"""The cheapest route between two cells, by A* or by jump point search."""

import numpy as np

from engine.arrays import Array
from engine.kernel import inlined, subkernel
from engine.nav.grid.cells import can_step, is_open, place_of
from engine.nav.grid.frontier import begin, offer, take
from engine.nav.grid.tables import DIAGONAL_COST, MOVE_X, MOVE_Y, MOVES, STRAIGHT_COST, GridSearch
from engine.scalars import i64


@subkernel
def find_route(search: GridSearch, start: int, goal: int, jumping: bool) -> bool:
    """Leaves the route in the notes' parents. The start is its own parent."""
    costs = search.cells.costs
    goal_x, goal_y = place_of(costs, goal)
    begin(search)
    offer(search, start, start, i64(0), i64(0))
    while search.tally[0].waiting:
        cell = take(search)
        if cell == goal:
            return True
        x, y = place_of(costs, cell)
        heading = heading_into(search, cell)
        for move in range(MOVES):
            step_x, step_y = MOVE_X[move], MOVE_Y[move]
            if not can_step(costs, x, y, step_x, step_y) or (jumping and _is_pruned(heading, step_x, step_y)):
                continue
            steps = _jump(costs, x, y, step_x, step_y, goal_x, goal_y) if jumping else 1
            if steps:
                to_x, to_y = x + steps * step_x, y + steps * step_y
                cost = search.notes[cell].cost + steps * costs[to_y, to_x] * step_cost(move)
                offer(search, to_y * costs.shape[1] + to_x, cell, cost, _octile(goal_x - to_x, goal_y - to_y))
    return False


@inlined
def step_cost(move: int) -> int:
    return DIAGONAL_COST if MOVE_X[move] and MOVE_Y[move] else STRAIGHT_COST


@inlined
def heading_into(search: GridSearch, cell: int) -> tuple[int, int]:
    """The direction in which the route enters a cell; none at the start."""
    x, y = place_of(search.cells.costs, cell)
    from_x, from_y = place_of(search.cells.costs, i64(search.notes[cell].parent))
    return np.sign(x - from_x), np.sign(y - from_y)


@inlined
def _octile(across: int, up: int) -> int:
    short, long = min(abs(across), abs(up)), max(abs(across), abs(up))
    return DIAGONAL_COST * short + STRAIGHT_COST * (long - short)


@inlined
def _is_pruned(heading: tuple[int, int], step_x: int, step_y: int) -> bool:
    """No cheapest route turns back along an axis."""
    return heading[0] * step_x < 0 or heading[1] * step_y < 0


@inlined
def _jump(costs: Array, x: int, y: int, step_x: int, step_y: int, goal_x: int, goal_y: int) -> int:
    """How many steps on is the next cell where a route may turn or end; 0 if there is none."""
    if step_x == 0 or step_y == 0:
        return _jump_straight(costs, x, y, step_x, step_y, goal_x, goal_y)
    steps, none = 0, i64(0)
    while can_step(costs, x, y, step_x, step_y):
        x, y, steps = x + step_x, y + step_y, steps + 1
        if (
            (x == goal_x and y == goal_y)
            or _jump_straight(costs, x, y, step_x, none, goal_x, goal_y)
            or _jump_straight(costs, x, y, none, step_y, goal_x, goal_y)
        ):
            return steps
    return 0


@subkernel
def _jump_straight(costs: Array, x: int, y: int, step_x: int, step_y: int, goal_x: int, goal_y: int) -> int:
    """A route may turn just past the end of a wall on either side."""
    steps = 0
    left, right = is_open(costs, x - step_y, y + step_x), is_open(costs, x + step_y, y - step_x)
    while is_open(costs, x + step_x, y + step_y):
        x, y, steps = x + step_x, y + step_y, steps + 1
        was_left, was_right = left, right
        left, right = is_open(costs, x - step_y, y + step_x), is_open(costs, x + step_y, y - step_x)
        if (left and not was_left) or (right and not was_right) or (x == goal_x and y == goal_y):
            return steps
    return 0
