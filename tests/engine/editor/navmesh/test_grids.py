import numpy as np
import pytest

from engine.editor.navmesh.grids import GridEditor
from engine.editor.navmesh.layers.grid import GridLayer
from engine.editor.navmesh.questions import END, START, PathTest, WhyNotHere
from engine.editor.simulate.placing import Placing
from engine.editor.stage.templates import NEW_OBSTACLE
from tests.engine.editor.navmesh.levels import MAP, MAZE, TILESET


@pytest.fixture
def maze(workbench):
    session, navigation = workbench({"playbench/maze.ogt": MAZE}, rooms=None)
    return session, navigation, session.model(GridEditor)


def test_a_stroke_is_one_undo_step_and_paths_go_round_it(maze):
    session, navigation, editor = maze
    test, stroke = session.model(PathTest), object()
    test.place(START, (0.5, 0.5, 0))
    test.place(END, (7.5, 0.5, 0))
    editor.paint((3.5, -4, 0), (3.5, 1.5, 0), 0, stroke)
    editor.paint((3.5, 1.5, 0), (3.5, 4.5, 0), 0, stroke)
    session.jobs.wait()
    assert navigation.flat and np.argwhere(navigation.loaded.grid.costs == 0).tolist() == [
        [y, 3] for y in range(5)
    ]
    assert test.path.complete and test.path.points[:, 1].max() == 5.5
    session.project.undo()
    assert navigation.chosen.stage_file.document.text == MAZE


def test_paths_arrows_and_why_all_know_of_an_obstacle(maze):
    session, _, editor = maze
    test, why, layer = session.model(PathTest), session.model(WhyNotHere), session.model(GridLayer)
    test.place(START, (0.5, 3, 0))
    test.place(END, (7.5, 3, 0))
    why.place((4, 3, 0))
    editor.add_target(None, (7.5, 0.5, 0))
    session.model(Placing).add(NEW_OBSTACLE, (4, 3, 0))
    session.jobs.wait()
    list(layer.draw())
    session.jobs.wait()
    assert len(test.path.points) > 2 and why.answer.title == "Under an obstacle"
    assert len(next(layer.draw()).segments) == 3 * (8 * 6 - 2 * 2 - 1)
    session.project.undo()
    session.jobs.wait()
    assert len(test.path.points) == 2 and why.answer.title == "Walkable"


def test_a_map_with_nothing_solid_says_what_collides(workbench):
    bare = MAP.replace("collision true", "")
    session, _ = workbench({"assets/cell.ogt": bare, "assets/tiles.ogt": TILESET}, rooms=None)
    session.open(session.project.assets.root / "cell.ogt")
    session.jobs.wait()
    assert [problem.code for problem in session.problems.all] == ["nothing-solid"]


def test_resizing_keeps_the_painted_costs(maze):
    session, navigation, editor = maze
    editor.paint((1.5, 2.5, 0), (1.5, 2.5, 0), 9)
    editor.resize("width", 3)
    editor.resize("height", 9)
    session.jobs.wait()
    costs = navigation.loaded.grid.costs
    assert costs.shape == (9, 3) and np.argwhere(costs != 1).tolist() == [[2, 1]]
    assert not session.problems.all


def test_arrows_lead_to_a_flow_target_that_is_added_moved_and_removed(maze):
    session, navigation, editor = maze
    layer = session.model(GridLayer)

    def heading():
        session.jobs.wait()
        list(layer.draw())
        session.jobs.wait()
        return np.diff(next(layer.draw()).segments[::3], axis=1).mean()

    editor.add_target(None, (7.2, 5.9, 0))
    assert heading() > 0 and navigation.chosen.stage.flows[0].targets == ((7.5, 5.5, 0),)
    editor.move_target("goal", 0, (0.1, 0.1, 0))
    assert heading() < 0
    editor.remove_target("goal", 0)
    assert navigation.chosen.stage_file.document.text == MAZE


def test_painting_a_map_copies_it_into_one_new_stage(workbench):
    session, navigation = workbench({"assets/cell.ogt": MAP, "assets/tiles.ogt": TILESET}, rooms=None)
    session.open(session.project.assets.root / "cell.ogt")
    session.jobs.wait()
    why = session.model(WhyNotHere)
    why.place((0.5, -1.5, 0))
    assert navigation.flat and why.answer.title == "Blocked"
    for y in (-1.5, -2.5):
        session.model(GridEditor).paint((0.5, y, 0), (0.5, y, 0), 1, "stroke")
    session.jobs.wait()
    assert navigation.loaded.grid.costs[:, 0].tolist() == [0, 1, 1, 0] and navigation.loaded.grid.origin == (
        0,
        -4,
    )
    assert [file.path.parent.name for file in session.project.modified] == ["playbench"]
