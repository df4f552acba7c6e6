import base64
import json
import subprocess
import sys

import DracoPy
import meshopt
import numpy as np
import pytest

from engine.level.gltf.schema import DRACO, INSTANCING, MESHOPT
from engine.level.gltf.writer import glb_bytes, gltf_bytes
from engine.level.mesh import EMPTY, box_mesh, mirrors, placement
from engine.level.models import load_model, model_files
from engine.ogt.problems import Report
from tests.engine.level.samples import QUAD, QUAD_INDICES, codes, quad_gltf, refusal, saved

UP = pytest.approx(1)


def load(builder, folder):
    report = Report()
    return load_model(saved(builder, folder), report), codes(report)


def primitive_of(builder):
    return builder.json["meshes"][0]["primitives"][0]


def test_the_corpus_gives_its_answers(corpus):
    answers = json.loads((corpus / "gltf-answers.json").read_text())["files"]
    assert answers
    for name, answer in answers.items():
        mesh = load_model(corpus / name, Report())
        assert (len(mesh), mesh.area) == pytest.approx(
            (answer["triangles"], answer["surface_m2"]), abs=1e-3
        ), name
        assert np.array(mesh.bounds) == pytest.approx(np.array([answer["min"], answer["max"]]), abs=1e-3), (
            name
        )


def test_the_corpus_level_with_mirrored_blocks_has_its_top_facing_up(corpus):
    report = Report()
    mesh = load_model(corpus / "meshes/bridges.glb", report)
    volume = np.linalg.det(mesh.corners.astype(float)).sum() / 6
    assert volume > 100 and codes(report) == ["gltf-mirrored"]


@pytest.mark.parametrize("double_sided", [False, True])
@pytest.mark.parametrize(
    ("scale", "parent", "warnings"),
    [([1, 1, 1], [1, 1, 1], []), ([-1, 1, 1], [1, 1, 1], ["gltf-mirrored"]), ([-1, 1, 1], [1, 1, -1], [])],
)
def test_a_mirrored_floor_still_faces_up(tmp_path, scale, parent, warnings, double_sided):
    builder = quad_gltf(scale=scale)
    builder.json["scenes"][0]["nodes"] = [builder.add("nodes", children=[0], scale=parent)]
    primitive_of(builder)["material"] = builder.add("materials", doubleSided=double_sided)
    mesh, found = load(builder, tmp_path)
    assert (mesh.area, mesh.normals()[:, 1].min(), found) == (1, UP, warnings)


@pytest.mark.parametrize("double_sided", [False, True])
def test_only_a_double_sided_solid_is_excused_for_being_modelled_inside_out(tmp_path, double_sided):
    builder, inside_out = quad_gltf(scale=[-1, -1, -1]), box_mesh(0, (1, 1, 1)).corners[:, ::-1]
    attributes = {"POSITION": builder.accessor(inside_out.reshape(-1, 3))}
    material = builder.add("materials", doubleSided=double_sided)
    builder.json["meshes"][0]["primitives"] = [{"attributes": attributes, "material": material}]
    volume = np.linalg.det(load(builder, tmp_path)[0].corners).sum() / 6
    assert volume == pytest.approx(1 if double_sided else -1)


@pytest.mark.parametrize(("mode", "indices"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_keep_their_facing(tmp_path, mode, indices):
    builder = quad_gltf()
    primitive_of(builder).update(mode=mode, indices=builder.accessor(indices, "u1"))
    mesh, warnings = load(builder, tmp_path)
    assert (mesh.area, mesh.normals()[:, 1].min(), warnings) == (1, UP, ["gltf-strips"])


def test_nodes_compose_and_only_the_default_scene_counts(tmp_path):
    builder = quad_gltf(translation=[1, 0, 0], scale=[2, 2, 2])
    matrix = placement((0, 5, 0), (0, 1, 0, 1))
    builder.json["scene"] = builder.add(
        "scenes", nodes=[builder.add("nodes", children=[0], matrix=matrix.T.ravel().tolist())]
    )
    builder.add("nodes", mesh=0)
    mesh, _ = load(builder, tmp_path)
    assert not mirrors(matrix) and len(mesh) == 2
    assert np.array(mesh.bounds) == pytest.approx(np.array([(0, 5, -3), (2, 5, -1)]), abs=1e-6)


def test_sparse_quantised_and_interleaved_positions(tmp_path):
    builder = quad_gltf()
    padded = np.hstack([QUAD * 32767, np.full((4, 3), 99)]).astype("i2")
    sparse = {
        "count": 1,
        "indices": {"bufferView": builder.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": builder.view(np.int16([32767, -32768, 32767]).tobytes())},
    }
    view = builder.view(padded.tobytes(), byteStride=12)
    builder.json["accessors"][0].update(bufferView=view, componentType=5122, normalized=True, sparse=sparse)
    assert load(builder, tmp_path)[0].corners[0].tolist() == [[0, 0, 0], [0, 0, 1], [1, -1, 1]]


def instanced(builder):
    offsets, sizes = builder.accessor([(0, 0, 0), (0, 4, 0)]), builder.accessor([(1, 1, 1), (-3, 1, 1)])
    builder.json["nodes"][0]["extensions"] = {
        INSTANCING: {"attributes": {"TRANSLATION": offsets, "SCALE": sizes}}
    }
    return builder


def with_draco(builder):
    data = DracoPy.encode(QUAD.astype("f4"), np.reshape(QUAD_INDICES, (2, 3)))
    primitive_of(builder)["extensions"] = {
        DRACO: {"bufferView": builder.view(data), "attributes": {"POSITION": 0}}
    }
    for accessor in builder.json["accessors"]:
        del accessor["bufferView"]
    return builder


def with_meshopt(builder):
    builder.view(meshopt.encode_gltf_buffer(QUAD.astype("f4"), "ATTRIBUTES"))
    packing = builder.json["bufferViews"].pop() | {"count": 4, "byteStride": 12, "mode": "ATTRIBUTES"}
    builder.json["bufferViews"][0].update(buffer=1, extensions={MESHOPT: packing})
    return builder


@pytest.mark.parametrize(
    ("extend", "name", "area"),
    [(instanced, INSTANCING, 4), (with_draco, DRACO, 1), (with_meshopt, MESHOPT, 1)],
)
def test_extensions_are_read_with_a_warning(tmp_path, extend, name, area):
    builder = extend(quad_gltf())
    builder.json.update(extensionsUsed=[name], extensionsRequired=[name, "KHR_texture_basisu"])
    mesh, warnings = load(builder, tmp_path)
    assert (mesh.area, mesh.normals()[:, 1].min(), warnings[-1]) == (
        pytest.approx(area, abs=1e-3),
        UP,
        "gltf-extension",
    )


def with_buffer_at(folder, uri):
    document = json.loads(quad_gltf().as_gltf())
    document["buffers"][0]["uri"] = uri
    (folder / "Étage 1.GLTF").write_text(json.dumps(document, indent=1), "utf-8-sig", newline="\r\n")
    return folder / "Étage 1.GLTF"


def test_a_buffer_beside_the_file_is_watched_and_read_again_when_it_changes(tmp_path):
    path, buffer = with_buffer_at(tmp_path, "%C3%A9tage%201.bin"), tmp_path / "étage 1.bin"
    indices = np.uint16(QUAD_INDICES).tobytes()
    buffer.write_bytes(np.float32(QUAD).tobytes() + indices)
    first = load_model(path, Report())
    assert (first.area, model_files(path)) == (1, [path, buffer]) and load_model(path, Report()) is first
    buffer.write_bytes(np.float32(QUAD * 2).tobytes() + indices + b"more")
    assert load_model(path, Report()).area == 4
    buffer.write_bytes(indices)
    assert "cut short" in refusal(load_model, path, Report()).message
    assert model_files(path) == [path, buffer]


@pytest.mark.parametrize(
    ("uri", "code"),
    [("gone.bin", "missing-file"), ("https://example.invalid/a.bin", "bad-path"), ("C:\\a.bin", "bad-path")],
)
def test_a_buffer_that_is_not_there_is_named(tmp_path, uri, code):
    problem = refusal(load_model, with_buffer_at(tmp_path, uri), Report())
    assert (problem.code, uri in problem.message) == (code, True)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda b: b.json["accessors"][0].update(count=4_000_000_000), "4,000,000,000"),
        (lambda b: b.json["accessors"][1].update(count=9_000_000_000), "3,000,000,000 triangles"),
        (lambda b: b.json["accessors"][0].update(count=400), "claims 400"),
        (lambda b: b.json["accessors"][0].update(count=3), "vertex 3"),
        (lambda b: b.json["accessors"][0].update(count="many"), "$.accessors[0].count"),
        (
            lambda b: b.json["accessors"][0].update(bufferView=b.view(np.float32(QUAD + np.nan).tobytes())),
            "finite",
        ),
        (lambda b: b.json["nodes"][0].update(scale=[1e300, 1, 1]), "finite"),
        (lambda b: b.json["nodes"][0].update(children=[0]), "own ancestor"),
        (lambda b: b.json["nodes"][0].update(mesh=5), "mesh 5"),
        (lambda b: b.json.update(extensionsRequired=["VENDOR_squeeze"]), "VENDOR_squeeze"),
        (lambda b: with_draco(b).json["bufferViews"][-1].update(byteLength=20), "Draco"),
        (
            lambda b: with_meshopt(b).json["bufferViews"][0]["extensions"][MESHOPT].update(count=2**40),
            "limit",
        ),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, damage, words):
    builder = quad_gltf()
    damage(builder)
    problem = refusal(load, builder, tmp_path)
    assert words in problem.message and problem.file == str(tmp_path / "model.glb")


@pytest.mark.parametrize("name", ["cut.glb", "cut.gltf"])
def test_a_file_cut_anywhere_says_so(tmp_path, name):
    whole = saved(quad_gltf(), tmp_path, name).read_bytes()
    for length in [*range(24), *range(24, len(whole), 37)]:
        (tmp_path / name).write_bytes(whole[:length])
        assert "cut short" in refusal(load_model, tmp_path / name, Report()).message


@pytest.mark.parametrize(
    ("text", "words"), [("[" * 100_000, "nested"), ("version https://git-lfs.x/v1", "LFS")]
)
def test_what_is_not_gltf_is_refused(tmp_path, text, words):
    (tmp_path / "a.gltf").write_text(text)
    assert words in refusal(load_model, tmp_path / "a.gltf", Report()).message


@pytest.mark.parametrize(("write", "name"), [(glb_bytes, "a.glb"), (gltf_bytes, "a.gltf")])
@pytest.mark.parametrize("mesh", [box_mesh((1, 2, 3), (4, 5, 6), (1, 2, 3, 4)), EMPTY])
def test_a_written_mesh_reads_back(tmp_path, write, name, mesh):
    (tmp_path / name).write_bytes(write(mesh, name='<b>"é'))
    assert np.array_equal(load_model(tmp_path / name, Report()).corners, mesh.corners)


def test_the_readers_load_no_numba():
    modules = ", ".join(f"engine.level.{name}" for name in ("scene", "terrain", "tilemaps.load", "gltf.rig"))
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'llvmlite' not in sys.modules"], check=True
    )


def test_a_hidden_node_is_left_out_with_all_below_it(tmp_path, samples):
    tree = json.loads((samples / "hidden_node.gltf").read_text())
    tree["nodes"][0]["children"] = [1]
    tree["nodes"] += [{"mesh": 0}, {"mesh": 0, "translation": [0, 7, 0]}]
    tree["scenes"][0]["nodes"].append(2)
    tree["extensionsRequired"] = tree["extensionsUsed"]
    (tmp_path / "a.gltf").write_text(json.dumps(tree))
    assert load_model(tmp_path / "a.gltf", Report()).corners[..., 1].tolist() == [[7, 7, 7]]


@pytest.mark.parametrize("name", ["stage\u30001.bin", "stage\u00a01.bin", "a\u200db.bin"])
def test_a_buffer_may_have_any_kind_of_space_in_its_name(tmp_path, samples, name):
    tree = json.loads((samples / "clamp.gltf").read_text())
    (tmp_path / name).write_bytes(base64.b64decode(tree["buffers"][0]["uri"].partition(",")[2]))
    tree["buffers"][0]["uri"] = name
    (tmp_path / "a.gltf").write_text(json.dumps(tree))
    assert len(load_model(tmp_path / "a.gltf", Report()).corners) == 1
