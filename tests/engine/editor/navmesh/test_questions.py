import pytest

from engine.editor.navmesh.bake_report import ReviewModel
from engine.editor.navmesh.floor_changes import ChangesModel
from engine.editor.navmesh.layers.bake_steps import BakeStepsLayer
from engine.editor.navmesh.profiles import Profiles
from engine.editor.navmesh.questions import END, START, NearestPoint, PathTest, WhyNotHere
from engine.editor.navmesh.step_drawings import STEPS
from engine.editor.navmesh.wording import rounding
from engine.editor.viewport.layers.level import LevelLayer
from engine.nav.mesh.surface import area
from engine.nav.settings import BakeSettings
from engine.ogt import edits
from engine.ogt.spelling import block, new_file
from engine.view.drawing import Lines, Note, Triangles
from tests.engine.editor.navmesh.levels import ROOMS, box, stage


def set_radius(session, navigation, radius, gesture=None):
    file = navigation.chosen.file
    file.edit("Radius", edits.put(file.document.root, ["agent", "radius"], [radius]), gesture=gesture)
    session.jobs.wait()


def test_a_path_follows_the_bake_and_points_at_the_door_that_closed(workbench):
    session, navigation = workbench()
    test = session.model(PathTest)
    test.place(START, (-5, 0, 0))
    assert test.answer is None
    test.place(END, (5, 0, 0))
    assert test.answer.title == "Reached in 10.00 m"
    set_radius(session, navigation, "0.7")
    assert test.answer.title.startswith("Stops") and "radius" in test.answer.message
    assert test.gap.near[0] < 0 < test.gap.far[0] and abs(test.gap.near[2]) < 1.5
    test.place(END, (40, 0, 0))
    assert test.answer.title == "No path" and test.gap is None


def test_why_not_here_is_asked_again_after_each_bake(workbench):
    session, navigation = workbench()
    why = session.model(WhyNotHere)
    why.place((0.45, 0, 4))
    session.jobs.wait()
    assert why.answer.title == "Too near an edge" and why.answer.fix
    set_radius(session, navigation, "0")
    assert why.answer.title == "Walkable"


def test_the_nearest_point_probe_has_origins_reach(workbench):
    session, _ = workbench()
    probe = session.model(NearestPoint)
    probe.place((11, 0, 3))
    assert probe.found == pytest.approx((9.4, 0.1, 3), abs=0.01)
    probe.place((12, 0, 3))
    assert probe.found is None and probe.answer.role == "failure"


def test_the_report_names_spawns_and_route_points_that_are_off_the_mesh_or_cut_off(workbench):
    route = block("route beat", "point -3 0 3", "point 30 0 0")
    guard = block('entity "guard"', 'behaviour "ai/a.ogt"', "NavAgent", block("Transform", "position -5 0 0"))
    hero = block('entity "hero"', "NavAgent", block("Transform", "position 5 0 0"))
    files = {
        "assets/ai/a.ogt": new_file("behaviour", route, block("tree", "patrol beat")),
        "playbench/a.ogt": stage(guard, hero),
    }
    session, navigation = workbench(files)
    review = session.model(ReviewModel)
    set_radius(session, navigation, "0.7")
    said = {finding.code: finding.message for finding in review.warnings}
    assert "hero" in said["cut-off"] and "beat 2" in said["off-mesh"]
    assert review.figures.islands == 2
    review.choose(next(finding for finding in review.warnings if finding.code == "cut-off"))
    assert not review.answer.settings
    session.jobs.wait()
    session.model(Profiles).set_settings(review.answer.settings)
    session.jobs.wait()
    assert review.figures.islands == 1


def test_a_whole_drag_counts_as_one_change_of_floor(workbench):
    session, navigation = workbench()
    model, before, drag = session.model(ChangesModel), area(navigation.bake.mesh), object()
    for radius in ("0.6", "0.8", "1"):
        set_radius(session, navigation, radius, drag)
    assert model.changes.lost_area == pytest.approx(before - area(navigation.bake.mesh), rel=0.1)
    lost = model.changes.lost_area
    session.project.undo()
    session.jobs.wait()
    assert model.changes.gained_area == pytest.approx(lost)


def test_every_stage_of_the_bake_is_drawn_and_explained(workbench):
    session, _ = workbench()
    layer = session.model(BakeStepsLayer)
    for index, (name, look) in enumerate(STEPS.items()):
        layer.step.set(index)
        session.jobs.wait()
        first, *rest = layer.draw()
        assert len(first.segments if isinstance(first, Lines) else first.corners), name
        assert bool(session.model(LevelLayer).draw()) == (name not in ("Slope", "Voxels"))
        assert isinstance(first, Triangles) == (name != "Outlines")
        assert any(isinstance(each, Note) and each.swatch for each in rest) == bool(look.roles), name


def test_settings_say_what_they_round_to():
    remarks = rounding(BakeSettings(radius=0.3, climb=0.3, cell_size=0.25))
    assert remarks["radius"] == ("2 cells, 0.5 m; door 1.25 m", True)
    assert remarks["climb"] == ("3 cells, 0.3 m", False)
    assert remarks["slope"] == ("Climb and cells limit it to 31°", True)
    assert rounding(BakeSettings())["slope"].text == ""


def test_a_setting_is_offered_only_if_it_mends_the_point_or_the_path(workbench):
    session, _ = workbench(rooms=ROOMS.replace("0.40", "0.8") + box("-5 1.2 5", "3 0.4 3") + "\n")
    why, test, profiles = session.model(WhyNotHere), session.model(PathTest), session.model(Profiles)
    offered = 0
    for point in ((5, 0, 9.3), (0, 0, 0.3), (-6.4, 0, 5), (5, 0, 9.95), (0.21, 0, 5)):
        why.place(point)
        session.jobs.wait()
        assert why.answer.role == "failure" and ("`" in why.answer.fix) == bool(why.answer.settings)
        if why.answer.settings:
            offered += 1
            profiles.set_settings(why.answer.settings)
            session.jobs.wait()
            assert why.answer.title == "Walkable"
            session.project.undo()
    assert 3 <= offered < 5
    test.place(START, (-5, 0, 0))
    test.place(END, (5, 0, 0))
    session.jobs.wait()
    assert not test.path.complete
    profiles.set_settings(test.answer.settings)
    session.jobs.wait()
    assert test.path.complete
