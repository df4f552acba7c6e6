import json

import pytest
from pytest import approx

from engine.level.gltf.writer import glb_bytes
from engine.level.mesh import Mesh
from tests.engine.nav.levels import SLAB, quad

RECIPE = """type navmesh
version 1
---
agent {
  radius 0.5
}
cellSize 0.25
box {
  center 0 -0.5 0
  size 10 1 10
}
"""


@pytest.fixture
def recipe(tmp_path):
    path = tmp_path / "forêt 1" / "YARD.OGT"
    path.parent.mkdir()
    path.write_text(RECIPE)
    return path


@pytest.fixture
def run(playbench):
    def run(*arguments, code=0):
        ended, out, err = playbench("bake", *arguments)
        assert ended == code, err
        return json.loads(out) if "--json" in arguments else out + err

    return run


def test_the_json_describes_the_input_the_mesh_and_the_answers(run, recipe):
    pairs = recipe.with_name("pairs.txt")
    pairs.write_bytes(b"\xef\xbb\xbf-3 0 0\t2 0 0\r\n\r\n-3 0 0 7 0 0\r\n")
    result = run(recipe, "--json", "--pairs", pairs, "--why=-4.9,0,0")
    assert result["bounds"] == {"min": [-5, -1, -5], "max": [5, 0, 5]}
    counts = ("triangles", "surface_m2", "columns", "tiles", "polygons", "area_m2", "islands", "problems")
    assert [result[name] for name in counts] == [12, 240, [40, 40], 4, 4, 8.5**2, 1, []]
    assert result["pairs"] == [{"reached": True, "length": 5}, {"reached": False, "length": None}]
    assert (result["why"]["walkable"], result["why"]["reason"]) == (False, "ledge")
    assert min(result["ms"], result["path_us"]) > 0


def test_flags_override_only_their_own_settings(run, recipe):
    result = run(recipe, "--json", "--radius", 0, "--tile-size", 4, "--monotone", "--threads", 2)
    assert (result["area_m2"], result["tiles"], result["columns"]) == (9.5**2, 25, [40, 40])


def test_the_plain_report_is_for_people(run, recipe):
    text = run(recipe, "--why=0,0,0")
    assert "Columns: 40 × 40" in text
    assert "Walkable" in text


@pytest.mark.parametrize("name", ["mesh.obj", "mesh.glb", "mesh.gltf"])
def test_an_exported_mesh_can_be_read_again(run, recipe, name):
    run(recipe, "--out", recipe.with_name(name))
    assert run(recipe.with_name(name), "--json")["surface_m2"] == approx(8.5**2)


def test_a_file_that_the_bake_reads_is_never_overwritten(run, tmp_path):
    model = tmp_path / "level.glb"
    model.write_bytes(content := glb_bytes(Mesh(SLAB)))
    assert "one of the files that this is made from" in run(model, "--out", model, code=1)
    assert model.read_bytes() == content


def test_an_empty_bake_is_a_warning_with_its_cause(run, tmp_path):
    (tmp_path / "down.glb").write_bytes(glb_bytes(Mesh(quad(-5, 5, -5, 5)[:, ::-1])))
    result = run(tmp_path / "down.glb", "--json")
    (problem,) = result["problems"]
    assert (result["polygons"], problem["severity"], problem["code"]) == (0, "warning", "empty-bake")


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("0.25", "0.002", "too-many-columns", 7),
        ("cellSize", "cells", "unknown-entry", 7),
        ("navmesh", "scene", "wrong-type", 1),
    ],
)
def test_a_refusal_exits_1_with_its_line(run, recipe, old, new, code, line):
    recipe.write_text(RECIPE.replace(old, new))
    (problem,) = run(recipe, "--json", code=1)["problems"]
    assert (problem["code"], problem["line"]) == (code, line)


def test_a_faulty_pair_is_named_by_its_line(run, recipe):
    (pairs := recipe.with_name("pairs.txt")).write_text("1 2 3 4 5 6\n1 2 3 4 5 nan\n")
    assert "pairs.txt:2:" in run(recipe, "--pairs", pairs, code=1)


@pytest.mark.parametrize("flag", ["--why=1,2", "--why=1,2,nan", "--radius=nan", "--radius=-1", "--threads=0"])
def test_wrong_usage_exits_2(run, recipe, flag):
    run(recipe, flag, code=2)
