import numpy as np
import pytest

from engine.level.scene import read_scene
from engine.ogt.spelling import block
from tests.engine.level.samples import codes, quad_gltf, read_with, refusal, saved, write_ogt

BOX = block("Collider")


def entity(*lines):
    return block('entity "thing"', *lines)


def bake_input(folder, *entities):
    saved(quad_gltf(), folder)
    scene, report = read_with(read_scene, write_ogt(folder / "scene.ogt", "scene", "\n".join(entities)))
    return scene.mesh(report), report


@pytest.mark.parametrize(
    ("fields", "size"),
    [
        (["size 1 2 3"], (1, 2, 3)),
        (["shape 1", "radius 2"], (4, 4, 4)),
        (["shape 2", "height 3"], (1, 4, 1)),
        (["shape 3", "height 3"], (1, 3, 1)),
    ],
)
def test_each_collider_bakes_as_its_box(tmp_path, fields, size):
    mesh, report = bake_input(tmp_path, entity(block("Collider", "offset 0 5 0", *fields)))
    low, high = mesh.bounds
    assert (len(mesh), tuple(high - low), tuple(high + low), report) == (12, size, (0, 10, 0), [])


def test_transforms_scale_then_turn_then_move_then_take_the_parents(tmp_path):
    child = entity(
        'model "model.glb"', block("Transform", "position 1 0 0", "quaternion 0 2 0 2", "scale 3 1 1")
    )
    mesh, _ = bake_input(tmp_path, entity(child, block("Transform", "position 0 7 0", "scale 2 2 2")))
    assert np.array(mesh.bounds) == pytest.approx(np.array([(2, 7, -6), (4, 7, 0)]), abs=1e-5)


@pytest.mark.parametrize(
    ("lines", "triangles", "warnings"),
    [
        (['model "model.glb"', BOX, "static true"], 14, []),
        (['model "model.glb"', BOX, block("RigidBody"), entity(BOX)], 12, []),
        ([BOX, block("RigidBody", "kind 2")], 12, ["baked-solid"]),
        ([block("Collider", "sensor 1", "rotation 0 1 0 1")], 12, ["baked-solid", "collider-rotation"]),
        (['model "model.glb"', block("Collider", "shape 8"), entity(BOX)], 2, ["collider-shape"]),
        ([block("Collider", "shape 4"), block("RigidBody", "kind 0"), entity(BOX)], 12, []),
        (['prefab "gone.ogt"', block("og.Collider")], 0, ["not-followed"]),
        ([block("Collider", "size big")], 12, ["bad-value"]),
        ([BOX, block("Transform", "scale -1 1 1")], 12, ["mirrored"]),
        (['model "scene.ogt"'], 0, ["text-model"]),
    ],
)
def test_origins_traps_are_kept_and_told(tmp_path, lines, triangles, warnings):
    mesh, report = bake_input(tmp_path, entity(*lines))
    assert (len(mesh), codes(report), report.errors) == (triangles, warnings, [])


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("entitty", "unknown-entry", 4),
        (entity("Collider"), "unknown-entry", 5),
        (entity('model "gone.glb"'), "missing-file", 5),
        (entity(BOX, BOX), "repeated", 7),
        (entity(block("Transform", "scale 1 1 1", "scale 2 2 2")), "repeated-field", 7),
    ],
)
def test_a_faulty_line_is_an_error(tmp_path, text, code, line):
    assert [(error.code, error.line) for error in bake_input(tmp_path, text)[1].errors] == [(code, line)]


def test_a_solid_out_of_range_is_refused_on_its_line(tmp_path):
    assert refusal(bake_input, tmp_path, entity(BOX, block("Transform", "scale 1e30 1 1"))).line == 5


def test_a_real_scene(corpus):
    scene, report = read_with(read_scene, corpus / "ogt/levels/cells/assets/scenes/cells/village.ogt")
    assert (len(scene.mesh(report)), report.errors) == (36, [])
