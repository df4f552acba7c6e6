import numpy as np
import pytest

from engine.level.grid import Grid, read_grid, spell_costs
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.spelling import block, new_file
from tests.engine.level.samples import codes


def read(*lines):
    report = Report()
    return read_grid(loads(new_file("stage", block("grid", *lines))).root.children[0], report), codes(report)


def test_costs_are_written_and_read_from_the_lowest_row():
    costs = np.array([[1, 0, 255], [7, 1, 1]])
    grid, problems = read("width 3", "height 2", "cellSize 2", "origin -2 10", *spell_costs(costs))
    assert (grid.costs.tolist(), problems) == (costs.tolist(), [])
    assert (grid.cell_at(3.9, 10), grid.cell_at(-2.1, 13), grid.centre(2, 0)) == (
        (2, 0, True),
        (-1, 1, False),
        (3, 11),
    )


@pytest.mark.parametrize(
    ("line", "code"), [("costs 1 1", "grid-costs"), ("costs 256", "grid-costs"), ("inflate 9", "bad-value")]
)
def test_faulty_lines(line, code):
    assert read("width 1", "height 1", line)[1] == [code]


def test_inflating_blocks_a_square_but_not_the_edge():
    costs = np.full((7, 8), 3)
    costs[3, 1] = 0
    expected = costs.copy()
    expected[1:6, :4] = 0
    assert (Grid(costs, inflate=2).walking_costs == expected).all()
