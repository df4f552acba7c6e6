import json
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
import trimesh
from PIL import Image
from pytest import approx

from engine.level.gltf.container import Gltf
from engine.level.gltf.looks import painted_parts
from engine.level.models import load_model
from engine.ogt.generation import Generation
from engine.ogt.problems import Report
from engine.project.model_import import read_model
from engine.project.starters import new_project
from tests.engine.editor.navmesh.levels import hall_glb, quad_obj

SLAB = trimesh.creation.box((1000, 600, 50))
"""In centimetres, with z up."""
ELL = """mtllib Couleur é.mtl
o Floor
v 0 0 4\nv 2 0 4\nv 2 0 2\nv 4 0 2\nv 4 0 0\nv 0 0 0
vt 0 0
usemtl stone
f -5/-1 -4/-1 -3/-1 -2/-1 \\
  -1/-1 -6/-1
o Roof
v 0 3 0\nv 0 3 1\nv 1 3 1
f -3/1 -2/1 -1/1  # a comment
"""


@pytest.fixture
def run(playbench, tmp_path):
    def run(*arguments, generation=Generation.EARLY_TEXT, code=0):
        if not (tmp_path / "game").exists():
            new_project(tmp_path / "game", generation)
        ended, out, err = playbench("import", *arguments, "--into", tmp_path / "game", "--json")
        assert ended == code, err
        return json.loads(out) if out else err

    return run


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("suffix", "generation"),
    [(".STL", "early-text"), (".ply", "late-text"), (".dae", "typescript"), (".OBJ", "typescript")],
)
def test_a_model_becomes_a_gltf_in_a_level_that_checks_and_bakes(
    run, playbench, tmp_path, suffix, generation
):
    SLAB.export(source := tmp_path / f"Château #1{suffix}", suffix[1:].lower())
    result = run(source, "--scale", "0.01", "--up", "z", "--turn", "90", generation=Generation(generation))
    (model,) = result["models"]
    assert model["size"] == approx([6, 0.5, 10], abs=1e-4)
    assert (result["problems"], all(Path(file).is_file() for file in result["files"])) == ([], True)
    assert playbench("check", tmp_path / "game", "--strict")[0] == 0
    assert json.loads(playbench("bake", model["level"], "--json")[1])["area_m2"] == approx(42, abs=2)


def test_an_obj_keeps_its_concave_faces_its_objects_and_its_texture(run, tmp_path):
    (tmp_path / "ell.obj").write_text(ELL, "utf-8-sig", newline="\r\n")
    (tmp_path / "Couleur é.mtl").write_text("newmtl stone\nmap_Kd C:\\art\\stone.png\n", "utf-8-sig")
    assert "stone.png" in run(tmp_path / "ell.obj", "--no-level")["problems"][0]["message"]
    Image.new("RGB", (2, 2), (9, 99, 199)).save(tmp_path / "stone.png")
    (model,) = run(tmp_path / "ell.obj")["models"]
    mesh = load_model(Path(model["file"]), Report())
    assert (mesh.area, mesh.normals()[:, 1].min(), model["nodes"]) == (12.5, 1, ["Floor", "Roof"])
    part = painted_parts(Gltf(Path(model["file"])), Report())[0]
    assert (part.texture[0][0, 0].tolist(), part.tints.min()) == ([9, 99, 199], 1)


def test_an_obj_with_no_materials_is_given_no_colours(tmp_path):
    (tmp_path / "ell.obj").write_text(ELL, "utf-8")
    assert not read_model(tmp_path / "ell.obj").has_colours


@pytest.mark.parametrize(
    ("half", "code", "fix"),
    [(6000, "odd-level", "Scale it by 0.01"), (500, "too-many-columns", "`cellSize`")],
)
def test_a_level_that_is_too_large_is_imported_with_a_warning(run, tmp_path, half, code, fix):
    (tmp_path / "floor.obj").write_text(quad_obj(half))
    (problem,) = run(tmp_path / "floor.obj")["problems"]
    assert (problem["severity"], problem["code"], fix in problem["fix"]) == ("warning", code, True)


def test_a_collada_files_own_unit_and_axis_are_applied(run, tmp_path):
    text = re.sub(
        "<up_axis>.*</up_axis>",
        '<unit name="cm" meter="0.01"/><up_axis>Z_UP</up_axis>',
        SLAB.export(file_type="dae").decode(),
    )
    (tmp_path / "slab.dae").write_text(text)
    assert run(tmp_path / "slab.dae")["models"][0]["size"] == approx([10, 0.5, 6], abs=1e-4)


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "ply", "dae", "glb"])
def test_a_file_that_is_cut_short_is_refused_and_nothing_is_written(run, tmp_path, kind):
    data = SLAB.export(file_type=kind)
    (bad := tmp_path / f"slab.{kind[:3]}").write_bytes((data.encode() if kind == "stl_ascii" else data)[:-70])
    (tmp_path / "hall.glb").write_bytes(hall_glb())
    before = files_in(new_project(tmp_path / "game"))
    (problem,) = run(tmp_path / "hall.glb", bad, code=1)["problems"]
    assert (problem["file"], bool(problem["fix"]), files_in(tmp_path / "game")) == (str(bad), True, before)


@pytest.mark.parametrize("generation", [Generation.EARLY_TEXT, Generation.TYPESCRIPT])
def test_a_replacement_keeps_the_placing_and_the_nodes_left_out(run, playbench, tmp_path, generation):
    (hall := tmp_path / "hall.glb").write_bytes(hall_glb())
    first = run(hall, "--level", "town", "--scale", "2", "--leave-out", "Roof", generation=generation)
    hall.write_bytes(hall_glb(half=5))
    before = files_in(tmp_path / "game")
    assert "Roof" in run(hall, "--level", "town", "--leave-out", "Rof", code=1)["problems"][0]["fix"]
    assert files_in(tmp_path / "game") == before
    (model,) = run(hall, "--level", "town", "--replace", "hall-nav")["models"]
    assert (first["models"][0]["size"], model["size"]) == ([40, 0, 40], [20, 0, 20])
    assert Path(first["models"][0]["file"]).read_bytes() == hall_glb()
    assert json.loads(playbench("bake", model["level"], "--json")[1])["islands"] == 1
    assert len(trimesh.load_mesh(model["baked"]).faces) == 2
    assert playbench("check", tmp_path / "game", "--strict")[0] == 0


@pytest.mark.parametrize(("generation", "codes"), [("early-text", ["gltf-hidden"]), ("typescript", [])])
def test_a_hidden_node_is_a_warning_where_the_cook_bakes_it(run, playbench, tmp_path, generation, codes):
    (tmp_path / "hall.glb").write_bytes(hall_glb(hidden=True))
    result = run(tmp_path / "hall.glb", generation=Generation(generation))
    baked = json.loads(playbench("bake", result["models"][0]["level"], "--json")[1])
    assert [[problem["code"] for problem in each["problems"]] for each in (result, baked)] == [codes, codes]


def test_sounds_come_in_too_and_wrong_usage_is_told(run, tmp_path):
    soundfile.write(tmp_path / "step.wav", np.zeros(100), 44100)
    assert run(tmp_path / "step.wav")["files"] == [str(tmp_path / "game/assets/audio/step.wav")]
    assert "--level" in run(tmp_path / "step.wav", "--replace", "x", code=2)
