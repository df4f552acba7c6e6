import math

import pytest

from engine.editor.navmesh.bake_inputs import BakeInputs, InputId
from engine.editor.navmesh.filters import entity_filters
from engine.editor.navmesh.markup import MarkupEditor
from engine.editor.navmesh.profiles import DEFAULT, Profiles
from engine.editor.navmesh.questions import END, START, PathTest
from engine.editor.navmesh.suggestions import LinkSuggestions
from engine.editor.shapes import pose_of, turn_of
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, OBSTACLE, StageItem
from engine.editor.stage.obstacle_shapes import obstacle_shape
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.links import LinkLayer
from engine.nav.markup import LinkKind
from engine.nav.shapes import Box, Cylinder, Prism
from engine.ogt.generation import Generation
from engine.ogt.problems import Refused
from engine.ogt.spelling import block, new_file
from engine.project.conversion.converter import convert
from engine.project.session import Session
from engine.view.drawing import Label
from tests.engine.editor.navmesh.levels import ROOMS, box, project_with, stage

AREA, LINK, GUARD = InputId("area", 0), InputId("link", 0), StageItem(ENTITY, "guard")
STAGE = {"playbench/rooms.ogt": stage(block('entity "guard"', "NavAgent", "NavFilter"), 'obstacle "gate"')}


@pytest.fixture(params=[Generation.LATE_TEXT, Generation.TYPESCRIPT])
def either(request, tmp_path):
    source = project_with(tmp_path / "early", {"assets/nav/rooms.ogt": ROOMS, **STAGE})
    convert(source, tmp_path / "late", request.param)
    session = Session(tmp_path / "late")
    ground = session.model(GroundModel)
    ground.chosen.set_at_workbench(True)
    session.jobs.wait()
    yield session, ground
    session.close()


def named(bindings):
    return {each.field.name: each for each in bindings}


def test_an_area_takes_every_shape_and_a_link_every_kind_in_both_syntaxes(either):
    session, ground = either
    editor, text = session.model(MarkupEditor), ground.chosen.file.document.text

    def baked():
        session.jobs.wait()
        assert not ground.refusal
        return ground.bake.markup

    editor.add_area((5, 0, 5))
    shape = editor.shape(AREA)
    shape.place(shape.read(), pose_of(shape.read())._replace(quaternion=turn_of(0.5)), None)
    assert baked().areas[0].shape == Box((5, 0.5, 5), (4, 1, 4), 0.5)
    named(shape.bindings())["shape"].write(2, None)
    shape.add_corner()
    shape.remove_corner(1)
    kept = shape.corners
    shape.corner_bindings()[2].write((5.0, 4.0), None)
    assert len(kept) == 4 and shape.corners == kept, "that corner would have made it concave"
    assert isinstance(baked().areas[0].shape, Prism)
    named(shape.bindings())["shape"].write(1, None)
    named(shape.bindings())["radius"].write(1.5, None)
    session.model(BakeInputs).duplicate()
    first, second = (area.shape for area in baked().areas)
    assert isinstance(first, Cylinder) and first.radius == second.radius == 1.5
    assert second.center[0] == pytest.approx(first.center[0] + 3.5, abs=0.01)

    editor.add_link((-2, 0, 6), (2, 0, 6))
    for kind in LinkKind:
        named(editor.bindings(session.model(BakeInputs).all[LINK]))["kind"].write(kind, None)
        assert baked().links[0].kind is kind
    assert ground.query.find_path((-3, 0, 6), (3, 0, 6)).links
    editor.move_end(LINK, "end", (30, 0, 6))
    baked()
    [label] = (each for each in session.model(LinkLayer).draw() if isinstance(each, Label))
    assert "Teleport 1 joins nothing" in label.text
    while session.project.next_undo:
        session.project.undo()
    assert ground.chosen.file.document.text == text


def test_a_profile_is_baked_beside_the_default_and_its_entities_follow_its_name(either):
    session, ground = either
    profiles = session.model(Profiles)

    def settled():
        session.jobs.wait()
        return list(ground.bakes), ground.profile, ground.chosen.stage.entities[0].profile

    assert profiles.choice([GUARD]) is None
    profiles.add()
    assert settled() == (["", "large"], "large", None)
    assert [row.islands for row in profiles.rows] == ["1", "2"], "the door is too narrow for it"
    profiles.choice([GUARD]).write("large", None)
    with pytest.raises(Refused):
        profiles.rename("an ogre")
    profiles.rename("ogre")
    assert settled() == (["", "ogre"], "ogre", "ogre")
    named(profiles.bindings(ground.chosen.file))["radius"].write(1.0, None)
    settled()
    assert [bake.settings.radius for bake in ground.bakes.values()] == pytest.approx([0.4, 1.0])
    profiles.remove()
    assert settled() == ([""], "", None)
    session.project.undo()
    assert settled()[::2] == (["", "ogre"], "ogre")
    profiles.choice([GUARD]).write(DEFAULT, None)
    assert settled() == (["", "ogre"], "", None)


def test_naming_the_default_profile_keeps_it_the_default(workbench):
    session, ground = workbench(rooms=ROOMS.replace("agent {", "agent ogre {\n  radius 1\n}\nagent {"))
    session.model(Profiles).rename("guard")
    session.jobs.wait()
    assert list(ground.bakes) == ["guard", "ogre"]


def test_an_entitys_filter_is_written_by_area_and_the_path_tester_can_use_it(workbench):
    doorway = block("area", "id 3", "size 2 2 4").replace("{", "{  # Mud", 1)
    session, ground = workbench(STAGE, rooms=ROOMS + doorway + "\n")
    _, mud = entity_filters(session, [GUARD]).rows()
    mud.cost.write(4.0, None)
    mud.excluded.write(True, None)
    session.jobs.wait()
    assert mud.title == "Mud (3)"
    assert ground.chosen.stage.entities[0].components["NavFilter"] == {
        "areaCosts": "1 1 1 4",
        "excluded": "3",
    }
    session.model(StageEditor).delete(StageItem(OBSTACLE, "gate"))
    session.jobs.wait()
    test = session.model(PathTest)
    test.place(START, (-5, 0, 0))
    test.place(END, (5, 0, 0))
    assert "It crosses Mud (3)." in test.answer.message
    test.walk_as("guard")
    session.jobs.wait()
    assert not test.path.complete and test.answer.fix == "Allow Mud (3)."
    test.filters.rows()[1].excluded.write(False, None)
    assert test.path.complete


def test_an_obstacle_turns_rounds_and_takes_corners(workbench):
    session, ground = workbench(STAGE)
    editor, gate = session.model(StageEditor), StageItem(OBSTACLE, "gate")
    shape = obstacle_shape(editor, gate)

    def carved():
        session.jobs.wait()
        return ground.obstacles["gate"]

    editor.place({gate: {"position": (5, 0.5, 5), "quaternion": turn_of(math.pi / 4)}})
    assert named(shape.bindings())["turn"].read() == 45
    turned = carved().outline
    named(shape.bindings())["shape"].write(2, None)
    assert carved().outline == pytest.approx(turned, abs=0.01)
    shape.corner_bindings()[0].write((3.0, 5.0), None)
    assert carved().points[0] == pytest.approx((3, 5), abs=0.001)
    named(shape.bindings())["shape"].write(1, None)
    width, height, _ = pose_of(carved()).size
    editor.place({gate: {"size": (width, height, 6)}})
    assert carved().radius == 3


def test_suggested_links_are_accepted_singly_or_together_as_one_step(workbench):
    islands = (box(f"{x} -0.5 0", "6 1 6") for x in (0, 7.5, 15, 22.5))
    session, ground = workbench(rooms=new_file("navmesh", *islands))
    suggestions = session.model(LinkSuggestions)
    suggestions.set_wanted(True)
    session.jobs.wait()
    suggestions.accept(suggestions.all[2:])
    session.jobs.wait()
    assert len(suggestions.all) == 2
    suggestions.accept(suggestions.all)
    session.jobs.wait()
    assert not suggestions.all and ground.query.find_path((0, 0, 0), (22, 0, 0)).complete
    session.project.undo()
    session.jobs.wait()
    assert [link.id for link in ground.markup.links] == [1]


def test_away_from_the_workbench_the_mesh_is_the_selected_agents(workbench):
    ogre = {"playbench/rooms.ogt": stage(block('entity "brute"', "agent ogre", "NavAgent"))}
    session, ground = workbench(ogre, rooms=ROOMS + block("agent ogre", "radius 1") + "\n")
    session.selection.pick_entity("brute")
    assert ground.profile == ""
    ground.chosen.set_at_workbench(False)
    assert ground.bake.settings.radius == 1
