import pytest

from engine.editor.navmesh.parts import PartId, PartsModel
from engine.ogt.spelling import block, new_file
from engine.view.geometry import Pose
from tests.engine.editor.navmesh.levels import ROOMS, quad_obj, stage


def test_a_move_changes_only_its_own_numbers(workbench):
    session, navigation = workbench()
    parts = session.model(PartsModel)
    wall = parts.parts[PartId("box", 1)]
    parts.set_pose(wall.id, wall.pose._replace(position=(2.0, 1.5, -5.3)))
    assert navigation.chosen.file.document.text == ROOMS.replace("center 0 1.5 -5.3", "center 2 1.5 -5.3")


def test_a_model_without_a_block_gets_one_when_it_is_moved_and_turned(workbench):
    session, navigation = workbench(
        {"assets/floor.obj": quad_obj(5)}, new_file("navmesh", 'model "floor.obj"')
    )
    session.model(PartsModel).set_pose(PartId("model", 0), Pose((20.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0)))
    session.jobs.wait()
    assert navigation.chosen.file.document.text.endswith(
        block('model "floor.obj"', "position 20 0 0", "quaternion 0 1 0 0") + "\n"
    )
    assert navigation.loaded.level.bounds.centre == pytest.approx((20, 0, 0))


def test_bounds_start_around_the_level_and_crop_the_bake(workbench):
    session, navigation = workbench()
    parts = session.model(PartsModel)
    parts.add_bounds()
    assert parts.selected.pose.box == ((-10, -1, -10), (10, 3, 10))
    parts.set_pose(parts.selected.id, Pose((-5.0, 1.0, 0.0), size=(10.0, 4.0, 20.0)))
    session.jobs.wait()
    assert navigation.query.nearest((-5, 0, 0)) and not navigation.query.nearest((5, 0, 0))


def test_an_obstacle_makes_a_stage_when_there_is_none(workbench):
    session, navigation = workbench()
    parts = session.model(PartsModel)
    parts.add_obstacle((0, 0, 0))
    parts.add_obstacle((6, 0, 6))
    session.jobs.wait()
    assert [path.name for path in session.project.files("stage")] == ["rooms.ogt"]
    assert set(navigation.obstacles) == {"obstacle1", "obstacle2"} and parts.selected.title == "obstacle2"
    assert not navigation.query.find_path((-5, 0, 0), (5, 0, 0)).complete
    assert navigation.chosen.file.document.text == ROOMS


def test_duplicating_and_deleting_are_one_undo_step_each(workbench):
    text = stage(block('obstacle "gate"', "size 2 2 2"))
    session, navigation = workbench({"playbench/a.ogt": text})
    parts = session.model(PartsModel)
    parts.select(PartId("obstacle", 0))
    parts.duplicate()
    assert (parts.selected.title, parts.selected.pose.position) == ("obstacle1", (2.5, 0, 0))
    parts.delete()
    assert parts.selected is None and navigation.chosen.stage_file.document.text == text
    assert [step.label for step in navigation.chosen.stage_file.history.done] == [
        "Add obstacle",
        "Delete obstacle",
    ]


def test_a_box_on_a_stages_floor_is_a_wall(workbench):
    session, navigation = workbench({"playbench/a.ogt": new_file("stage", "floor")}, rooms=None)
    session.model(PartsModel).add_box((3, 0, 3))
    session.jobs.wait()
    assert navigation.chosen.stage.ground.walls[0].center == (3, 0.5, 3)
    assert len(navigation.query.find_path((0, 0, 3), (6, 0, 3)).points) > 2
