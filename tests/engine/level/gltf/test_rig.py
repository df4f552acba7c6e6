import io
import json
import math
import random

import numpy as np
import pytest
from PIL import Image

import resources
from engine.level.gltf.rig import choose_clip, load_rig
from engine.level.gltf.writer import GltfBuilder
from engine.level.mesh import Mesh, placement
from engine.level.models import load_model, model_files
from engine.ogt.problems import Place, Refused, Report
from tests.engine.level.gltf.test_static import instanced, with_draco, with_meshopt
from tests.engine.level.samples import codes, mutate, png_claiming, quad_gltf, saved

SHOULDER, ELBOW, BODY, ARMATURE, DOOR = range(5)
STILL, BENT = (0, 0, 0, 1), (0, 0, math.sqrt(0.5), math.sqrt(0.5))


def add_clip(builder, name, node, path, values, interpolation="LINEAR"):
    sampler = {
        "input": builder.accessor([1, 3]),
        "output": builder.accessor(values),
        "interpolation": interpolation,
    }
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    builder.add("animations", name=name, samplers=[sampler], channels=[channel])


def arm():
    """One triangle: a corner on the shoulder, one past the elbow at x 1, and one shared between them."""
    builder = GltfBuilder()
    attributes = {
        "POSITION": builder.accessor([(0, 1, 0), (2, 0, 0), (2, 0, 1)]),
        "JOINTS_0": builder.accessor([(0, 9, 9, 9), (1, 0, 0, 0), (0, 1, 0, 0)], "u1"),
        "WEIGHTS_0": builder.accessor(
            [(255, 0, 0, 0), (255, 0, 0, 0), (51, 204, 0, 0)], "u1", normalized=True
        ),
    }
    mesh = builder.add(
        "meshes", primitives=[{"attributes": attributes, "material": builder.material((1, 0.218, 0, 1))}]
    )
    binds = builder.accessor(placement([(0, 0, 0), (-1, 0, 0)]).transpose(0, 2, 1))
    builder.add("nodes", name="Shoulder", children=[ELBOW])
    builder.add("nodes", name="Elbow", translation=[1, 0, 0])
    skin = builder.add("skins", joints=[SHOULDER, ELBOW], inverseBindMatrices=binds)
    builder.add("nodes", name="Body", mesh=mesh, skin=skin, translation=[50, 50, 50])
    builder.add("nodes", name="Armature", children=[SHOULDER, BODY], translation=[0, 0, 10])
    builder.add("nodes", name="Door")
    builder.add("scenes", nodes=[ARMATURE, DOOR])
    add_clip(builder, "Walk fast", ELBOW, "rotation", [STILL, np.negative(BENT)])
    add_clip(builder, "Walk", SHOULDER, "scale", [(1, 1, 1), (2, 2, 2)], "STEP")
    add_clip(builder, "Walk", DOOR, "translation", [(0, 0, 0), (1, 0, 0)])
    return builder


def rig_of(builder, folder):
    return load_rig(saved(builder, folder), Report())


@pytest.mark.parametrize(
    ("seconds", "loop", "degrees"),
    [(0.5, True, 0), (1.5, True, 22.5), (5, True, 45), (5, False, 90), (-1, True, 45)],
)
def test_a_skinned_vertex_is_where_the_rules_put_it(tmp_path, seconds, loop, degrees):
    rig = rig_of(arm(), tmp_path)
    x, y = 1 + math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    expected = [(0, 1, 10), (x, y, 10), (0.2 * 2 + 0.8 * x, 0.8 * y, 11)]
    assert rig.pose(rig.clips[0], seconds, loop).corners[0] == pytest.approx(np.array(expected), abs=1e-5)


def test_steps_hold_and_a_pose_does_not_depend_on_the_one_before(tmp_path):
    rig = rig_of(arm(), tmp_path)
    at_rest = rig.pose(None, 0).corners
    assert rig.pose(rig.clips[1], 3, loop=False).corners[0, 1].tolist() == [4, 0, 10]
    assert (rig.pose(rig.clips[1], 2.9).corners == at_rest).all() and (
        rig.pose(None, 0).corners == at_rest
    ).all()


def test_a_rigid_mesh_follows_a_cubic_spline(tmp_path):
    builder = quad_gltf(scale=[-1, 1, 1])
    keys = [(0, lane, 0) for lane in (99, 1, 4, -2, 5, 99)]
    add_clip(builder, "", 0, "translation", keys, "CUBICSPLINE")
    rig, t = rig_of(builder, tmp_path), 0.25
    hermite = (2 * t**3 - 3 * t**2 + 1, 2 * (t**3 - 2 * t**2 + t), 2 * (t**3 - t**2), 3 * t**2 - 2 * t**3)
    posed = Mesh(rig.pose(rig.clips[0], 1.5).corners)
    assert posed.corners[..., 1] == pytest.approx(np.dot(hermite, (1, 4, -2, 5)))
    assert posed.normals()[:, 1].tolist() == [1, 1]


def test_clips_belong_to_the_nodes_that_they_target(tmp_path):
    rig = rig_of(arm(), tmp_path)
    owned = {
        name: [rig.clips.index(c) for c in rig.clips_of(name)] for name in (None, *rig.node_names, "Nobody")
    }
    assert owned == {
        None: [0, 1, 2],
        "Armature": [0, 1],
        "Shoulder": [0, 1],
        "Elbow": [0],
        "Body": [],
        "Door": [2],
        "Nobody": [],
    }


def test_autoplay_is_chosen_by_exact_name_then_by_part_then_the_first(tmp_path):
    fast, walk, _ = rig_of(arm(), tmp_path).clips
    assert choose_clip([fast, walk], "Walk") is walk
    assert choose_clip([walk, fast], "fast") is fast
    assert choose_clip([walk, fast], "Swim") is walk
    assert choose_clip([], "Walk") is None


@pytest.mark.parametrize(
    ("node", "components", "autoplay", "expected"),
    [
        ("Body", True, True, ["skinned-mesh-components", "skinned-mesh-autoplay"]),
        ("Body", False, False, []),
        ("Armature", True, True, []),
        (None, True, True, []),
        ("Armatur", False, False, ["unknown-node"]),
    ],
)
def test_lint_points_from_a_skinned_mesh_to_its_armature(tmp_path, node, components, autoplay, expected):
    report = Report()
    rig_of(arm(), tmp_path).lint(report, Place("stage.ogt", 7), node, components, autoplay)
    assert codes(report) == expected and all("`Armature`" in p.fix and p.line == 7 for p in report)


def textured(png):
    builder = quad_gltf()
    texture = builder.add("textures", source=builder.add("images", bufferView=builder.view(png)))
    primitive = builder.json["meshes"][0]["primitives"][0]
    primitive["material"] = builder.add(
        "materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}}
    )
    primitive["attributes"]["TEXCOORD_0"] = builder.accessor([(0, 0), (0, 1), (1, 1), (1, 0)])
    return builder


def red_and_blue():
    png = io.BytesIO()
    Image.fromarray(np.uint8([[(255, 0, 0), (0, 0, 255)]])).save(png, "PNG")
    return png.getvalue()


def test_colours_come_from_materials_and_textures(tmp_path):
    assert rig_of(arm(), tmp_path).pose(None, 0).colours[0] == pytest.approx((1, 0.5, 0, 1), abs=0.01)
    assert rig_of(textured(red_and_blue()), tmp_path).pose(None, 0).colours.tolist() == [
        [1, 0, 0, 1],
        [0, 0, 1, 1],
    ]


def test_a_texture_beside_the_model_is_one_of_its_files(tmp_path):
    builder = textured(b"")
    builder.json["images"] = [{"uri": "skin.png"}, {"uri": "gone.png"}]
    (tmp_path / "skin.png").write_bytes(red_and_blue())
    assert model_files(saved(builder, tmp_path)) == [tmp_path / "model.glb", tmp_path / "skin.png"]


def test_a_bad_texture_is_only_a_warning(tmp_path):
    report = Report()
    rig = load_rig(saved(textured(png_claiming(100_000)), tmp_path), report)
    assert (codes(report), rig.pose(None, 0).colours.min()) == (["bad-texture"], 1)


def test_the_fox_rests_as_stored_and_moves_in_every_clip(corpus):
    path = corpus / "gltf/Fox/Fox.gltf"
    rig = load_rig(path, Report())
    assert [clip.name for clip in rig.clips_of("root")] == ["Survey", "Walk", "Run"] and not rig.clips_of(
        "fox"
    )
    assert rig.pose(None, 0).corners == pytest.approx(load_model(path, Report()).corners, abs=0.01)
    for clip in rig.clips:
        first, later = (Mesh(rig.pose(clip, share * clip.duration).corners) for share in (0, 0.3))
        assert abs(first.corners - later.corners).max() > 5 and later.area == pytest.approx(15070, rel=0.1)


@pytest.mark.parametrize(("name", "height"), [("guard", 1.8), ("imp", 1), ("hero", 1.7)])
def test_the_demos_characters_stand_on_the_origin_and_loop(name, height):
    rig = load_rig(resources.DEMO / "assets" / "models" / f"{name}.glb", Report())
    low, high = Mesh(rig.pose(None, 0).corners).bounds
    assert (low[1], high[1]) == pytest.approx((0, height), abs=1e-4)
    assert [clip.name for clip in rig.clips_of("Armature")] == ["Idle", "Walk", "Run"]
    for clip in rig.clips:
        assert rig.pose(clip, clip.duration, loop=False).corners == pytest.approx(
            rig.pose(clip, 0).corners, abs=1e-4
        )


@pytest.mark.filterwarnings("error")
def test_any_damage_to_the_json_is_read_or_refused(tmp_path, rounds=400):
    builders = (
        arm(),
        textured(red_and_blue()),
        *(extend(quad_gltf()) for extend in (instanced, with_draco, with_meshopt)),
    )
    chance, refused = random.Random(1), 0
    for number in range(rounds):
        document, path = json.loads(chance.choice(builders).as_gltf()), tmp_path / f"{number}.gltf"
        for _ in range(chance.randint(1, 2)):
            mutate(document, chance)
        path.write_text(json.dumps(document))
        try:
            assert load_model(path, Report()).in_range
            rig = load_rig(path, Report())
            for clip in rig.clips:
                assert len(rig.pose(clip, 2).corners) == len(rig.skin.colours)
        except Refused:
            refused += 1
    assert 0.2 < refused / rounds < 0.9
