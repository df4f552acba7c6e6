import numpy as np
import pytest

from engine.editor.navmesh.export import export_mesh
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.viewport.ground import BAKING, LOADING, GroundModel
from engine.level.models import load_model
from engine.nav.mesh.surface import area
from engine.ogt import edits
from engine.ogt.problems import Report
from engine.ogt.spelling import block, new_file
from engine.project.session import Session
from engine.sim.script.steps import parse_step
from engine.view.geometry import Ray, Y
from tests.engine.editor.navmesh.levels import FLOOR, ROOMS, box, project_with, quad_obj, stage

GATE = block('obstacle "gate"', "center 0 1 0", "size 0.4 2 2")


def put(file, keys, *spellings):
    file.edit("Change", edits.put(file.document.root, keys, spellings))


def crosses(navigation):
    return navigation.query.find_path((-5, 0, 0), (5, 0, 0)).complete


def test_the_newest_of_many_edits_is_the_one_that_stays(workbench):
    session, navigation = workbench()
    assert crosses(navigation)
    for radius in ("0.1", "0.2", "0.3", "0.9"):
        put(navigation.chosen.file, ["agent", "radius"], radius)
    session.jobs.wait()
    assert navigation.bake.settings.radius == 0.9 and not crosses(navigation)


def test_a_cancelled_bake_leaves_the_old_mesh_and_says_so(workbench):
    session, navigation = workbench()
    before = navigation.bake
    put(navigation.chosen.file, "cellSize", "0.15")
    for key in (LOADING, BAKING):
        session.jobs.cancel(key)
    session.jobs.wait()
    assert navigation.is_stale and navigation.bake is before
    navigation.reload()
    session.jobs.wait()
    assert not navigation.is_stale and navigation.bake.settings.cell_size == 0.15


def test_a_new_box_rebakes_its_own_tiles_and_keeps_the_models_drawing(workbench):
    text = new_file("navmesh", 'model "floor.obj"', box("9 1.5 9", "1 3 1"))
    session, navigation = workbench({"assets/floor.obj": quad_obj(20)}, text)
    model = navigation.loaded.level.pieces[0]
    navigation.chosen.file.edit(
        "Add", edits.insert(navigation.chosen.file.document.root, box("-11 0.5 -11", "1 1 1"))
    )
    session.jobs.wait()
    assert 0 < navigation.bake.rebuilt_tiles <= 4 < len(navigation.bake.tiles)
    assert navigation.loaded.level.pieces[0] is model


def test_a_model_changed_on_disk_rebakes(workbench):
    session, navigation = workbench(
        {"assets/floor.obj": quad_obj(5)}, new_file("navmesh", 'model "floor.obj"')
    )
    small = area(navigation.bake.mesh)
    (session.project.assets.root / "floor.obj").write_text(quad_obj(10))
    session.project.follow_disk(session.project.survey_disk())
    session.jobs.wait()
    assert area(navigation.bake.mesh) > 4 * small


@pytest.mark.parametrize(
    ("line", "code"),
    [("cellSize 0.001", "columns"), ('model "gone.glb"', "missing"), ("raduis 2", "unknown")],
)
def test_a_refusal_is_listed_and_goes_when_it_is_undone(workbench, line, code):
    session, navigation = workbench()
    navigation.chosen.file.set_text("Type", f"{ROOMS}{line}\n")
    session.jobs.wait()
    assert code in navigation.refusal.code and navigation.refusal in session.problems.all
    assert navigation.refusal.line == ROOMS.count("\n") + 1
    assert navigation.query is None and navigation.loaded.level.pieces
    session.project.undo()
    session.jobs.wait()
    assert crosses(navigation) and not navigation.refusal and not session.problems.all


def test_the_level_shows_while_kernels_are_still_compiling(tmp_path):
    session = Session(project_with(tmp_path, {"assets/nav/rooms.ogt": ROOMS, "playbench/a.ogt": stage()}))
    session.jobs.compiling = frozenset({"nav"})
    navigation = session.model(GroundModel)
    while not navigation.loaded.level.pieces:
        session.jobs.deliver()
    assert navigation.loaded.level.bounds.size == pytest.approx((20, 4, 20)) and navigation.bake is None
    assert navigation.snap((1, 1, 1)) == (1, 1, 1)
    session.close()


def test_the_simulation_shares_the_bake_and_its_obstacles_show(workbench):
    session, navigation = workbench({"playbench/a.ogt": stage(GATE)})
    simulation = session.model(SimulationModel)
    assert simulation.simulation.loaded.ground is navigation.bake
    assert not crosses(navigation)
    session.model(RecordedInputs).perform(parse_step("obstacle:gate:open"))
    assert crosses(navigation)


def test_an_opened_navmesh_shows_at_the_workbench_and_the_stages_elsewhere(workbench):
    session, navigation = workbench(
        {"playbench/a.ogt": stage(), "assets/nav/yard.ogt": new_file("navmesh", FLOOR)}
    )
    session.open(session.project.assets.root / "nav/yard.ogt")
    session.jobs.wait()
    assert (navigation.chosen.path.name, len(navigation.bake.triangles), navigation.chosen.stage) == (
        "yard.ogt",
        12,
        None,
    )
    navigation.chosen.set_at_workbench(False)
    session.jobs.wait()
    assert (navigation.chosen.path.name, len(navigation.bake.triangles)) == ("rooms.ogt", 36)


def test_a_model_from_outside_is_copied_in_and_gets_one_navmesh_file(workbench, tmp_path):
    session, navigation = workbench({"assets/models/Hall é.OBJ": quad_obj(2)})
    (tmp_path / "Hall é.OBJ").write_text(quad_obj(6))
    for _ in range(2):
        session.open(tmp_path / "Hall é.OBJ")
        session.jobs.wait()
    assert [path.name for path in session.project.files("navmesh")] == ["Hall é.ogt", "rooms.ogt"]
    assert 'model "models/Hall é.glb"' in navigation.chosen.file.document.text
    assert (session.project.assets.root / "models/Hall é.OBJ").read_text() == quad_obj(2)
    assert area(navigation.bake.mesh) == pytest.approx(10.8**2, rel=0.05)


def test_the_pointer_passes_through_a_ceiling_seen_from_above(workbench):
    ceiling = "v -5 3 -5\nv 5 3 -5\nv 5 3 5\nv -5 3 5\nv 9 3 0\nf 5 6 7 8\nf 6 9 7\n"
    _, navigation = workbench(
        {"assets/room.obj": quad_obj(5) + ceiling}, new_file("navmesh", 'model "room.obj"')
    )
    inside, under_the_eaves = (
        navigation.loaded.level.cast(Ray(np.array([x, 3000, 0.1]), -Y)) for x in (1, 6)
    )
    assert (inside, under_the_eaves) == pytest.approx((3000, 2997), abs=1e-4)
    assert navigation.snap((1, 1, 1)) == pytest.approx((1, 0.1, 1))


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".obj"])
def test_an_export_reads_back_with_the_meshs_area(workbench, tmp_path, suffix):
    session, navigation = workbench()
    export_mesh(session, tmp_path / f"out{suffix}")
    session.jobs.wait()
    assert load_model(tmp_path / f"out{suffix}", Report()).area == pytest.approx(area(navigation.bake.mesh))
