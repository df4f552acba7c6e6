import json

import pytest
from pytest import approx

from engine.level.gltf.writer import glb_bytes
from engine.level.mesh import Mesh
from engine.ogt.spelling import block, new_file
from tests.engine.nav.agents.yard import A
from tests.engine.nav.levels import SLAB, quad

NAVMESH = """type navmesh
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
def navmesh(tmp_path):
    path = tmp_path / "forêt 1" / "YARD.OGT"
    path.parent.mkdir()
    path.write_text(NAVMESH)
    return path


@pytest.fixture
def run(playbench):
    def run(*arguments, code=0):
        ended, out, err = playbench("bake", *arguments)
        assert ended == code, err
        return json.loads(out) if "--json" in arguments else out + err

    return run


def test_the_json_describes_the_input_the_mesh_and_the_answers(run, navmesh):
    pairs = navmesh.with_name("pairs.txt")
    pairs.write_bytes(b"\xef\xbb\xbf-3 0 0\t2 0 0\r\n\r\n-3 0 0 7 0 0\r\n")
    result = run(navmesh, "--json", "--pairs", pairs, "--why=-4.9,0,0")
    assert result["bounds"] == {"min": [-5, -1, -5], "max": [5, 0, 5]}
    counts = ("triangles", "surface_m2", "columns", "tiles", "polygons", "area_m2", "islands", "problems")
    assert [result[name] for name in counts] == [12, 240, [40, 40], 4, 4, 8.5**2, 1, []]
    assert result["pairs"] == [{"reached": True, "length": 5}, {"reached": False, "length": None}]
    assert (result["why"]["walkable"], result["why"]["reason"]) == (False, "ledge")
    assert min(result["ms"], result["path_us"]) > 0


def test_flags_override_only_their_own_settings(run, navmesh):
    result = run(navmesh, "--json", "--radius", 0, "--tile-size", 4, "--monotone", "--threads", 2)
    assert (result["area_m2"], result["tiles"], result["columns"]) == (9.5**2, 25, [40, 40])


def test_the_plain_report_is_for_people(run, navmesh):
    text = run(navmesh, "--why=0,0,0")
    assert "Columns: 40 × 40" in text
    assert "Walkable" in text


@pytest.mark.parametrize("name", ["mesh.obj", "mesh.glb", "mesh.gltf"])
def test_an_exported_mesh_can_be_read_again(run, navmesh, name):
    run(navmesh, "--out", navmesh.with_name(name))
    assert run(navmesh.with_name(name), "--json")["surface_m2"] == approx(8.5**2)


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
def test_a_refusal_exits_1_with_its_line(run, navmesh, old, new, code, line):
    navmesh.write_text(NAVMESH.replace(old, new))
    (problem,) = run(navmesh, "--json", code=1)["problems"]
    assert (problem["code"], problem["line"]) == (code, line)


def test_a_faulty_pair_is_named_by_its_line(run, navmesh):
    (pairs := navmesh.with_name("pairs.txt")).write_text("1 2 3 4 5 6\n1 2 3 4 5 nan\n")
    assert "pairs.txt:2:" in run(navmesh, "--pairs", pairs, code=1)


@pytest.mark.parametrize("flag", ["--why=1,2", "--why=1,2,nan", "--radius=nan", "--radius=-1", "--threads=0"])
def test_wrong_usage_exits_2(run, navmesh, flag):
    run(navmesh, flag, code=2)


@pytest.fixture
def yard(tmp_path):
    """Scenario 6's level, with a second profile and an island to jump to."""
    boxes = [*A, ((11, -0.5, 0), (4, 1, 4))]
    lines = [
        block("box", *(f"{key} {x} {y} {z}" for key, (x, y, z) in zip(("center", "size"), box, strict=True)))
        for box in boxes
    ]
    path = tmp_path / "yard.ogt"
    path.write_text(new_file("navmesh", "agent", block("agent ogre", "radius 2"), *lines))
    return path


def test_walks_find_a_wedge_and_a_remedy_that_holds_when_it_is_applied(run, yard):
    walks = run(yard, "--walks", 200, "--json")["walks"]
    wedge = next(trap for trap in walks["traps"] if trap["kind"] == "wedge")
    assert walks["tried"] == 200 > walks["arrived"] and wedge["count"] and "go from" in wedge["fix"]
    remedy = next(
        each
        for each in walks["remedies"]
        if list(each["navmesh"]) == ["maxError"] and not each["agent"] and not each["boxes"]
    )
    assert remedy["arrived"] > walks["arrived"]
    assert "wedge at" in run(yard, "--walks", 200, "--no-remedies")
    slow = run(yard, "--walks", 200, "--speed", 1.4, "--seed", 2, "--no-remedies", "--json")["walks"]
    assert {trap["journey"]["speed"] for trap in slow["traps"]} == {1.4}
    run(yard, "--speed", 2, code=2)


def test_a_stage_s_routes_are_walked_at_their_own_speed(run, yard):
    route = block("route beat", "point -6 0 1", "point 5 0 1")
    yard.with_name("guard.ogt").write_text(
        new_file("behaviour", route, block("tree", block("patrol beat", "speed 1.4")))
    )
    guard = block("entity guard", 'behaviour "guard.ogt"', block("Transform", "position -6 0 0"), "NavAgent")
    stage = yard.with_name("stage.ogt")
    stage.write_text(new_file("stage", 'navmesh "yard.ogt"', guard))
    walks = run(yard, "--walks", 0, "--stage", stage, "--no-remedies", "--json")["walks"]
    journeys = [trap["journey"] for trap in walks["traps"] if trap["stopped"]]
    assert walks["tried"] == 3 and ("leg 1 of route beat", 1.4) in [
        (each["name"], each["speed"]) for each in journeys
    ]


def test_a_profile_is_chosen_by_name_and_suggested_links_can_be_pasted_in(run, yard):
    assert run(yard, "--agent", "ogre", "--json")["cells"]["radius"] == 10
    assert "Use one of: ogre" in run(yard, "--agent", "oger", code=1)
    (link,) = run(yard, "--suggest-links", "--json")["links"]
    yard.write_text(yard.read_text() + link["text"])
    result = run(yard, "--suggest-links", "--json")
    assert (result["links"], result["report"], result["problems"]) == ([], [], [])
