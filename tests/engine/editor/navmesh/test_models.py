"""Importing a model, choosing its nodes, and what the report offers and hides."""

import numpy as np
import pytest
from pytest import approx

from engine.editor.navmesh.bake_inputs import BakeInputs, InputId
from engine.editor.navmesh.bake_report import ReviewModel
from engine.editor.navmesh.import_draft import NOTHING, ImportDraft
from engine.editor.navmesh.model_nodes import ModelNodes
from engine.editor.navmesh.turns import degrees_of, quaternion_of
from engine.editor.viewport.layers.level import LevelLayer
from engine.level.fit import Fit, UpAxis
from engine.level.gltf.writer import glb_bytes
from engine.level.mesh import Mesh
from engine.level.models import load_model
from engine.nav.bake.fitting import likely_fit
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Report
from engine.progress import Progress
from tests.engine.editor.navmesh.levels import ROOMS, box, hall_glb, quad_obj
from tests.engine.nav import levels

TERRACES = np.concatenate([levels.box((2 * at, 0.15 * at, 0), (2, 0.3 * at + 0.1, 14)) for at in range(12)])
Z_UP = np.linalg.inv(Fit(up=UpAxis.Z).matrix)


def imported(session, source, before=lambda draft: None):
    draft = ImportDraft(session, source)
    session.jobs.wait()
    before(draft)
    draft.finish()
    session.jobs.wait()
    return draft


def test_an_import_joins_the_open_level_and_is_one_undo_step(workbench, tmp_path):
    session, ground = workbench()
    (tmp_path / "hall.glb").write_bytes(hall_glb())
    draft = imported(session, tmp_path / "hall.glb")
    assert (draft.replaced, draft.summary) == (NOTHING, "20 × 20 m, and 7 m high. 6 triangles.")
    assert len(ground.loaded.triangles) == 36 + 6
    assert ImportDraft(session, tmp_path / "hall.glb").replaced.startswith("models/hall.glb")
    session.project.undo()
    assert (ground.chosen.file.path.read_text(), session.project.files("mesh")) == (ROOMS, [])


def test_nodes_are_left_out_in_a_copy_that_knows_when_it_is_out_of_date(workbench, tmp_path):
    session, ground = workbench(rooms=None)
    (tmp_path / "hall.glb").write_bytes(hall_glb())
    imported(session, tmp_path / "hall.glb")
    nodes, (whole,) = session.model(ModelNodes), session.project.files("mesh")
    session.model(BakeInputs).select(InputId("model", 0))
    session.jobs.wait()
    nodes.set_baked("Roof", False)
    session.jobs.wait()
    (lamp,) = nodes.rows(nodes.rows()[1])
    assert (len(ground.loaded.triangles), lamp.is_baked, nodes.bind(lamp)) == (2, False, None)
    whole.write_bytes(hall_glb(half=5))
    session.project.follow_disk(session.project.survey_disk())
    session.jobs.wait()
    load_model(nodes.choice.copy, report := Report())
    assert (nodes.choice.is_stale, [problem.code for problem in report]) == (True, ["stale-copy"])
    nodes.copy_again()
    session.jobs.wait()
    assert (nodes.choice.is_stale, nodes.size) == (False, "10 × 10 m, and 0 m high.")
    nodes.set_baked("Roof", True)
    session.jobs.wait()
    assert (len(ground.loaded.triangles), session.project.files("mesh")) == (6, [whole])


@pytest.mark.parametrize(
    ("matrix", "action"),
    [
        (Z_UP, "Turn it from Z-up"),
        (Fit(100).matrix, "Scale it by 0.01"),
        (Fit(100).matrix @ Z_UP, "Turn it from Z-up and scale it by 0.01"),
        (Fit(0.01).matrix, "Scale it by 100"),
    ],
)
def test_an_import_offers_the_likely_scale_and_axis(workbench, tmp_path, matrix, action):
    session, ground = workbench(rooms=None)
    (tmp_path / "steps.glb").write_bytes(glb_bytes(Mesh(TERRACES).transformed(matrix)))
    draft = imported(session, tmp_path / "steps.glb", ImportDraft.take_suggestion)
    assert (draft.tried.action, draft.suggestion) == (action, None)
    assert ground.loaded.triangles == approx(TERRACES, abs=1e-3)
    draft.fit = draft.fit._replace(scale=draft.fit.scale * 2)
    assert draft.suggestion is None
    draft.fit = Fit(degrees=90)
    assert draft.suggestion is draft.tried


def test_the_report_offers_the_fit_as_one_step_and_then_no_more(workbench, tmp_path):
    session, ground = workbench(rooms=None)
    (tmp_path / "steps.glb").write_bytes(glb_bytes(Mesh(TERRACES).transformed(Z_UP)))
    review = session.model(ReviewModel)
    imported(session, tmp_path / "steps.glb")
    assert "24 × 3.4 m, and 14 m high" in review.summary
    sizes = []
    review.refitted.connect(lambda: sizes.append(ground.loaded.level.bounds.size))
    review.apply_fit()
    session.jobs.wait()
    assert sizes == [approx((24, 3.4, 14), abs=1e-3)]
    assert (review.fit, ground.loaded.triangles) == (None, approx(TERRACES, abs=1e-3))


@pytest.mark.parametrize(
    ("name", "matrix", "fit"),
    [
        ("tower-big.glb", np.eye(4), Fit(5)),
        ("fdm6.obj", np.eye(4), Fit(0.05)),
        ("nav_test.obj", Fit(100).matrix, Fit(0.01)),
        ("bridges.glb", Fit(100).matrix, Fit(0.01)),
        ("dungeon.obj", Z_UP, Fit(up=UpAxis.Z)),
        *(
            (name, np.eye(4), None)
            for name in ("dungeon.obj", "nav_test.obj", "undulating.obj", "bridges.glb")
        ),
    ],
)
def test_real_levels_get_their_fit_and_sound_ones_get_none(corpus, name, matrix, fit):
    triangles = load_model(corpus / "meshes" / name, Report()).transformed(matrix).corners
    tried = likely_fit(triangles, BakeSettings(), Progress())
    assert (tried and tried.fit) == fit, tried


def test_a_level_too_large_to_bake_is_offered_its_scale(workbench, tmp_path):
    session, ground = workbench(rooms=None)
    (tmp_path / "floor.obj").write_text(quad_obj(6000))
    review = session.model(ReviewModel)
    imported(session, tmp_path / "floor.obj")
    assert ground.refusal.code == "too-many-columns"
    review.apply_fit()
    session.jobs.wait()
    assert (ground.refusal, ground.loaded.level.bounds.size) == (None, approx((120, 0, 120)))


def test_an_obj_shows_the_colours_of_all_its_libraries_once_it_is_imported(workbench, tmp_path):
    session, _ = workbench(rooms=None)
    (tmp_path / "floor.obj").write_text("mtllib no use.mtl red.mtl\nusemtl red\n" + quad_obj(5))
    (tmp_path / "no use.mtl").write_text("newmtl blue\nKd 0 0 1\n")
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 1 0 0\n")
    assert not imported(session, tmp_path / "floor.obj").warnings
    (floor,) = session.model(LevelLayer).draw()
    assert floor.colour.lanes.tolist() == [[1, 0, 0, 1]] * 2


@pytest.mark.parametrize(
    ("fit", "degrees"),
    [
        (Fit(degrees=135), (0, 135, 0)),
        (Fit(up=UpAxis.Z, degrees=90), (-90, 90, 0)),
        (Fit(up=UpAxis.X, degrees=-30), (0, -30, 90)),
    ],
)
def test_a_turn_is_shown_in_the_degrees_that_it_was_imported_with(fit, degrees):
    assert (degrees_of(fit.quaternion), quaternion_of(degrees)) == (degrees, approx(fit.quaternion, abs=1e-6))
    assert degrees_of(quaternion_of((120, -100, 40))) == (120, -100, 40)


def test_the_report_groups_its_rows_and_hides_what_cannot_be_reached(workbench):
    islands = "\n".join(box(f"{x} -0.5 0", "6 1 6") for x in (20, 30, 40))
    session, _ = workbench(rooms=f"{ROOMS}{islands}\n")
    review = session.model(ReviewModel)
    session.jobs.wait()
    assert [(row.title, len(row.members)) for row in review.rows] == [("Island (3)", 3)]
    review.hide_unreachable((30, 0, 0))
    assert [round(row.finding.point[0], -1) for row in review.rows] == [30]
    assert "2 hidden" in review.summary
    review.hide_unreachable(None)
    assert len(review.findings) == 3
