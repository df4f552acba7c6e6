import pytest

from engine.editor.navmesh.bake_inputs import BakeInputs, InputId
from engine.editor.simulate.placing import Placing
from engine.editor.stage.templates import NEW_OBSTACLE
from engine.ogt.spelling import block, new_file
from engine.view.geometry import Pose
from tests.engine.editor.navmesh.levels import ROOMS, quad_obj


def test_a_move_changes_only_its_own_numbers(workbench):
    session, navigation = workbench()
    inputs = session.model(BakeInputs)
    wall = inputs.all[InputId("box", 1)]
    inputs.set_pose(wall.id, wall.pose._replace(position=(2.0, 1.5, -5.3)))
    assert navigation.chosen.file.document.text == ROOMS.replace("center 0 1.5 -5.3", "center 2 1.5 -5.3")


def test_a_model_without_a_block_gets_one_when_it_is_moved_and_turned(workbench):
    session, navigation = workbench(
        {"assets/floor.obj": quad_obj(5)}, new_file("navmesh", 'model "floor.obj"')
    )
    session.model(BakeInputs).set_pose(InputId("model", 0), Pose((20.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0)))
    session.jobs.wait()
    assert navigation.chosen.file.document.text.endswith(
        block('model "floor.obj"', "position 20 0 0", "quaternion 0 1 0 0") + "\n"
    )
    assert navigation.loaded.level.bounds.centre == pytest.approx((20, 0, 0))


def test_bounds_start_around_the_level_and_crop_the_bake(workbench):
    session, navigation = workbench()
    inputs = session.model(BakeInputs)
    inputs.add_bounds()
    assert inputs.selected.pose.box == ((-10, -1, -10), (10, 3, 10))
    inputs.set_pose(inputs.selected.id, Pose((-5.0, 1.0, 0.0), size=(10.0, 4.0, 20.0)))
    session.jobs.wait()
    assert navigation.query.nearest((-5, 0, 0)) and not navigation.query.nearest((5, 0, 0))


def test_an_obstacle_makes_a_stage_when_there_is_none(workbench):
    session, navigation = workbench()
    for point in ((0, 0, 0), (6, 0, 6)):
        session.model(Placing).add(NEW_OBSTACLE, point)
    session.jobs.wait()
    assert [path.name for path in session.project.files("stage")] == ["rooms.ogt"]
    assert set(navigation.obstacles) == {"obstacle", "obstacle2"}
    assert not navigation.query.find_path((-5, 0, 0), (5, 0, 0)).complete
    assert navigation.chosen.file.document.text == ROOMS


def test_duplicating_and_deleting_are_one_undo_step_each(workbench):
    session, navigation = workbench()
    inputs = session.model(BakeInputs)
    inputs.select(InputId("box", 1))
    inputs.duplicate()
    assert inputs.selected.title == "Box 4" and inputs.selected.pose.position[0] > 0
    inputs.delete()
    assert inputs.selected is None and navigation.chosen.file.document.text == ROOMS
    assert [step.label for step in session.project.history.done] == ["Duplicate box", "Delete box"]
