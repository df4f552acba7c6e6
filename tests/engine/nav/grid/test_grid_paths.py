"""Numbers in names are those of Origin's conformance scenarios."""

import numpy as np
import pytest
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from engine.level.grid import Grid
from engine.nav.grid.query import GridQuery
from engine.nav.grid.tables import UNREACHED

MOVES = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]


def query(width, height, changes=(), **options):
    costs = np.ones((height, width))
    for (x, y), cost in dict(changes).items():
        costs[y, x] = cost
    return GridQuery(Grid(costs), **options)


def at(x, y):
    return x + 0.5, y + 0.5, 0


def legal_moves(costs, x, y):
    walled = np.pad(costs, 1)
    for dx, dy in MOVES:
        if walled[y + 1 + dy, x + 1 + dx] and walled[y + 1, x + 1 + dx] and walled[y + 1 + dy, x + 1]:
            yield dx, dy, int(costs[y + dy, x + dx]) * (1414 if dx and dy else 1000)


def cheapest(costs):
    """By SciPy: the cost from [y, x] to [y, x]."""
    graph, width = lil_array((costs.size, costs.size)), costs.shape[1]
    for y, x in np.argwhere(costs):
        for dx, dy, cost in legal_moves(costs, x, y):
            graph[y * width + x, (y + dy) * width + x + dx] = cost
    return dijkstra(graph.tocsr()).reshape(*costs.shape, *costs.shape)


def cost_of(points, costs):
    """Walks an unsmoothed path cell by cell; an illegal move raises."""
    (x, y), *turns = np.floor(points[:, :2]).astype(int).tolist()
    total = 0
    for to_x, to_y in turns:
        move = int(np.sign(to_x - x)), int(np.sign(to_y - y))
        while (x, y) != (to_x, to_y):
            total += {(dx, dy): cost for dx, dy, cost in legal_moves(costs, x, y)}[move]
            x, y = x + move[0], y + move[1]
    return total


def random_costs(seed, highest):
    random = np.random.default_rng(seed)
    return np.where(random.random((13, 17)) < 0.06 * (seed + 1), 0, random.integers(1, highest + 1, (13, 17)))


def test_14_an_open_grid_is_one_straight_line():
    path = query(5, 5).find_path(at(0, 0), at(4, 4))
    assert (len(path.points), path.algorithm, path.complete) == (2, "jps", True)
    assert path.length == pytest.approx(5.657, abs=1e-3)


def test_15_a_diagonal_between_two_walls_is_no_route():
    path = query(2, 2, {(1, 0): 0, (0, 1): 0}).find_path(at(0, 0), at(1, 1))
    assert (path.points.tolist(), path.length, path.complete) == ([[0.5, 0.5, 0]], 0, False)


def test_16_corners_are_not_cut():
    path = query(3, 3, {(1, 1): 0}).find_path(at(0, 0), at(2, 2))
    assert (len(path.points), path.length) == (3, 4)


def test_17_smoothing_cuts_across_a_costly_cell():
    grid = query(5, 3, {(2, 1): 10})
    around, through = (grid.find_path(at(0, 1), at(4, 1), smooth) for smooth in (False, True))
    assert (around.algorithm, around.length, through.length) == ("astar", pytest.approx(4.828, abs=1e-3), 4)


def test_20_a_flow_field_counts_down_to_its_target():
    field = query(5, 1).flow_field([at(4, 0), at(9, 9)])
    assert field.costs.tolist() == [[4000, 3000, 2000, 1000, 0]]
    assert field.directions.tolist() == [[[1, 0]] * 4 + [[0, 0]]]
    assert (field.at(at(0, 0)), field.at((4.1, 0.5, 0))) == ((1, 0, 0), (0, 0, 0))


@pytest.mark.parametrize("highest", [1, 9])
@pytest.mark.parametrize("seed", range(6))
def test_both_searches_find_a_cheapest_route(seed, highest):
    costs = random_costs(seed, highest)
    grid, expected = GridQuery(Grid(costs)), cheapest(costs)
    for (y, x), (to_y, to_x) in np.random.default_rng(seed).choice(np.argwhere(costs), (25, 2)):
        for astar in (False, True):
            path = grid.find_path(at(x, y), at(to_x, to_y), smooth=False, astar=astar)
            assert (cost_of(path.points, costs) if path.complete else np.inf) == expected[y, x, to_y, to_x]


@pytest.mark.parametrize("seed", range(4))
def test_smoothed_paths_are_no_longer_and_stay_in_open_cells(seed):
    costs, random = random_costs(seed, 1), np.random.default_rng(seed)
    grid = GridQuery(Grid(costs))
    for (y, x), (to_y, to_x) in random.choice(np.argwhere(costs), (40, 2)):
        plain, smooth = (grid.find_path(at(x, y), at(to_x, to_y), on, radius=0.3) for on in (False, True))
        assert smooth.length <= plain.length + 1e-4
        samples = np.linspace(smooth.points[:-1], smooth.points[1:], 101).reshape(-1, 3).astype(int)
        assert costs[samples[:, 1], samples[:, 0]].all()


@pytest.mark.parametrize("seed", range(3))
def test_flow_fields_point_at_the_first_cheapest_neighbour(seed):
    costs = random_costs(seed + 2, 5)
    targets = np.argwhere(costs)[[3, -9]]
    field = GridQuery(Grid(costs)).flow_field([at(x, y) for y, x in targets])
    expected = cheapest(costs)[:, :, targets[:, 0], targets[:, 1]].min(axis=2)
    assert (field.costs == np.where(np.isinf(expected), UNREACHED, expected)).all()
    for y, x in np.argwhere(field.costs > 0):
        dx, dy, _ = min(legal_moves(costs, x, y), key=lambda m, x=x, y=y: expected[y + m[1], x + m[0]])
        assert np.sign(field.directions[y, x]).tolist() == [dx, dy]


def test_flows_blend_and_fall_back_on_the_cell_underfoot():
    assert query(4, 1).flow_field([at(0, 0), at(3, 0)]).at((2, 0.5, 0)) == (1, 0, 0)
    between_east_and_northeast = query(4, 2).flow_field([at(3, 1)]).at((2.5, 1, 0))
    assert between_east_and_northeast == pytest.approx((np.cos(np.pi / 8), np.sin(np.pi / 8), 0))


def test_ends_snap_within_four_rings():
    grid = query(5, 1, {(4, 0): 0})
    moved = grid.find_path((0.2, 0.3, 7), (4.5, 0.5, 0))
    assert (moved.points.tolist(), moved.complete) == (
        np.float32([[0.2, 0.3, 7], [3.5, 0.5, 7]]).tolist(),
        False,
    )
    assert grid.find_path(at(-4, 0), at(2, 0)).complete
    assert (grid.nearest(at(7, 0)), grid.nearest((1.25, 0.5, 0))) == (at(3, 0), (1.25, 0.5, 0))
    for far in (at(-5, 0), at(8, 0), (np.nan, 0, 0), (1e30, -np.inf, 0)):
        assert grid.find_path(at(0, 0), far) is grid.nearest(far) is None


def test_both_ends_in_one_cell_give_one_point():
    assert len(query(2, 2).find_path((0.1, 0.1, 0), (0.9, 0.9, 0)).points) == 1


def test_a_radius_keeps_clear_of_a_corner_but_never_closes_a_gap():
    grid, ends = query(9, 3, {(3, 1): 0}), ((0.5, 0.5, 0), (8.5, 1.3, 0))
    assert [len(grid.find_path(*ends, radius=radius).points) > 2 for radius in (0, 0.4)] == [False, True]
    corridor = query(5, 1).find_path(at(0, 0), at(4, 0), radius=5)
    assert (len(corridor.points), corridor.complete) == (2, True)


def test_a_3d_grid_lies_on_x_and_z():
    grid = GridQuery(Grid([[1, 1], [0, 1]], 2, (10, -4)), flat=False)
    assert grid.find_path((11, 5, -3), (13, 0, -1)).points.tolist() == [[11, 5, -3], [13, 5, -3], [13, 5, -1]]


def test_set_cost_changes_the_search_and_not_the_shared_grid():
    grid = query(3, 1)
    for cost, algorithm, complete in ((7, "astar", True), (0, "jps", False), (1, "jps", True)):
        grid.set_cost(1, 0, cost)
        path = grid.find_path(at(0, 0), at(2, 0))
        assert (path.algorithm, path.complete, grid.grid.costs[0, 1]) == (algorithm, complete, 1)
    with pytest.raises(ValueError, match="outside"):
        grid.set_cost(-1, 0, 1)
