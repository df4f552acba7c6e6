"""What a bake takes from declarations."""

import json

import numpy as np
import pytest

import resources
from engine.level.entities import expand_scene
from engine.level.models import load_model
from engine.level.scene import read_scene
from engine.level.terrain import read_terrain
from engine.level.tilemaps.load import load_tilemap
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import read_navmesh
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import new_file
from tests.engine.ogt.typescript.samples import write_project

SLAB = "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n"
CRATE = """{ entity: { name: "crate", components: { "og.Collider": { size: [2, 2, 2] } }, children: [
  { name: "lid", components: { "og.Transform": { position: [0, 5, 0] }, "og.Collider": {} } },
  { name: "lock", components: { "og.Collider": {} } },
] } }"""


def opened(folder, name, files):
    assets = Assets.around(write_project(folder, files))
    return assets.document(folder / name), assets, Report()


def bounds(mesh):
    return np.round(mesh.bounds, 4).tolist()


def instance(members):
    return "scene", f'{{ entities: [{{ name: "a", prefab: ref("base/crate"), {members} }}] }}'


def test_the_bake_follows_prefabs_with_their_edits_and_sub_scenes(tmp_path):
    changes = """components: { "og.Transform": { position: [10, 0, 0] } }, edits: [
      { kind: "override", path: "lid", components: { "og.Collider": { offset: [0, 1, 0] } } },
      { kind: "remove", path: "lock" }]"""
    outer = """{ entities: [{ name: "cell", scene: ref("base/inner"),
      components: { "og.RigidBody": {}, "og.Transform": { position: [0, 0, 100] } } }] }"""
    files = {
        "content/crate.ts": ("prefab", CRATE),
        "content/inner.ts": instance(changes),
        "content/outer.ts": ("scene", outer),
    }
    document, assets, report = opened(tmp_path, "content/outer.ts", files)
    scene = read_scene(document, assets, report)
    mesh = scene.mesh(report)
    assert (len(mesh), bounds(mesh), report) == (24, [[9, -1, 99], [11, 6.5, 101]], [])
    assert {path.stem for path in scene.files} == {"inner", "crate"}
    (cell,) = expand_scene(document, assets, report).entities
    assert [entry.name for entry in cell.walk() if entry.key == "entity"] == ["a", "a/lid"]


@pytest.mark.parametrize(
    ("members", "prefab", "code"),
    [
        ('edits: [{ kind: "remove", path: "" }]', CRATE, "bad-edit"),
        ('edits: [{ kind: "remove", path: "hinge" }]', CRATE, "idle-edit"),
        ("", '{ base: ref("base/crate"), entity: { name: "c" } }', "cycle"),
        ("", CRATE.replace('"lock"', '"lid"'), "repeated-name"),
        ('scene: ref("base/main")', CRATE, "cycle"),
    ],
)
def test_faulty_prefabs_and_edits_are_reported(tmp_path, members, prefab, code):
    files = {"content/crate.ts": ("prefab", prefab), "content/main.ts": instance(members)}
    document, assets, report = opened(tmp_path, "content/main.ts", files)
    read_scene(document, assets, report)
    assert [problem.code for problem in report] == [code]


def test_prefabs_that_multiply_are_refused_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.level.entities.MAX_ENTITIES", 500)
    twice = '{{ entity: {{ name: "p", children: ["a", "b"] }} }}'.replace('"a", "b"', "{0}, {1}")
    child = '{{ name: "{0}", prefab: ref("base/p{1}") }}'
    files = {
        f"content/p{n}.ts": ("prefab", twice.format(child.format("a", n + 1), child.format("b", n + 1)))
        for n in range(40)
    }
    with pytest.raises(Refused, match="over 500 entities"):
        read_scene(*opened(tmp_path, "content/p0.ts", files))


def test_a_text_scene_may_name_its_enums_and_is_warned(tmp_path):
    lines = (
        'entity "a" {',
        "RigidBody {",
        "kind fixed",
        "}",
        "Collider {",
        "shape sphere",
        "radius 2",
        "}",
        "}",
    )
    document, report = loads(new_file("scene", *lines)), Report()
    assert bounds(read_scene(document, Assets.around(tmp_path), report).mesh(report)) == [[-2] * 3, [2] * 3]
    assert [problem.code for problem in report] == ["named-enum"] * 2
    assert "kind 1\n" in edits.apply(document, *(problem.repair for problem in report)).text


def test_an_import_turns_its_model(tmp_path):
    turned = '{ kind: "model", source: "assets/slab.obj", up: "+z", front: "-y" }'
    write_project(tmp_path, {"assets/slab.obj": SLAB, "content/slab.ts": ("import", turned)})
    assert bounds(load_model(tmp_path / "content/slab.ts", Report())) == [[0, 0, -2], [1, 3, 0]]


def test_a_model_of_parts_gives_its_boxes_and_models_and_names_the_rest(tmp_path):
    def part(geometry, *places):
        placements = [{"transform": {"position": place}} for place in places]
        return {
            "name": "p",
            "input": {"kind": "part", "desc": {"geometry": geometry, "placements": placements}},
        }

    items = [
        part({"kind": "boxGeometry", "desc": {"width": 4}}, [0, 0, 0], [0, -7, 0]),
        part({"kind": "modelGeometry", "desc": {"source": {"$ogRef": "base/slab"}}}, [0, 0, 20]),
        part({"kind": "coneGeometry", "desc": {}}),
    ]
    files = {
        "assets/slab.obj": SLAB,
        "content/slab.ts": ("import", '{ kind: "model", source: "assets/slab.obj" }'),
        "content/set.ts": ("model", json.dumps({"kind": "geometry", "desc": {"items": items}})),
    }
    report = Report()
    mesh = load_model(write_project(tmp_path, files) / "content/set.ts", report)
    assert (len(mesh), bounds(mesh)) == (25, [[-2, -7.5, -0.5], [2, 2, 23]])
    assert [(problem.code, "coneGeometry" in problem.message) for problem in report] == [("model-part", True)]


def test_a_part_may_pick_nodes_of_a_model(tmp_path):
    keep = resources.DEMO / "assets/models/guard.glb"
    geometry = '{ kind: "modelGeometry", desc: { source: ref("base/raw"), node: "No such node" } }'
    part = f'{{ name: "a", input: {{ kind: "part", desc: {{ geometry: {geometry} }} }} }}'
    files = {
        "assets/raw.glb": keep.read_bytes(),
        "content/raw.ts": ("import", '{ kind: "model", source: "assets/raw.glb" }'),
        "content/set.ts": (
            "model",
            f'{{ kind: "geometry", desc: {{ items: [{part}] }} }}',
        ),
    }
    report = Report()
    assert len(load_model(write_project(tmp_path, files) / "content/set.ts", report)) == 0
    assert "empty-model" in [problem.code for problem in report]


def test_a_heightfield_takes_the_flatter_diagonal_and_says_what_it_lacks(tmp_path):
    field = 'source: { kind: "heightfield", field: { columns: 2, rows: 2, heights: [4, 1, 1, 0] } }'
    files = {"content/t.ts": ("terrain", f"{{ {field}, process: {{ erosion: {{}} }} }}")}
    document, assets, report = opened(tmp_path, "content/t.ts", files)
    mesh = read_terrain(document, assets, report).mesh((0, 0, 0))
    assert sorted(sorted(triangle) for triangle in mesh.corners[..., 1].tolist()) == [[0, 1, 1], [1, 1, 4]]
    assert (mesh.normals()[:, 1] > 0).all()
    assert [problem.code for problem in report] == ["reworked-terrain"]


def test_noise_between_equal_heights_is_a_plane(tmp_path):
    files = {
        "content/t.ts": ("terrain", '{ source: { kind: "noise", columns: 3, rows: 2, height: [5, 5] } }')
    }
    assert bounds(read_terrain(*opened(tmp_path, "content/t.ts", files)).mesh((0, 0, 0))) == [
        [-1, 5, -0.5],
        [1, 5, 0.5],
    ]


TILESET = (
    '{ tileWidth: 8, tileHeight: 8, columns: 2, rows: 1, tiles: { 1: { collision: { kind: "full" } } } }'
)


def test_a_tilemaps_cells_are_ids_plus_one(tmp_path):
    layer = '{ name: "a", tileset: 0, collision: true, cells: [0, 1, 2, 0x80000000 | 2] }'
    tilemap = (
        "{ width: 4, height: 1, tileWidth: 8, tileHeight: 8, "
        f'tilesets: [ref("base/set")], layers: [{layer}] }}'
    )
    write_project(tmp_path, {"content/set.ts": ("tileset", TILESET), "content/map.ts": ("tilemap", tilemap)})
    loaded = load_tilemap(tmp_path / "content/map.ts", Assets.around(tmp_path), Report())
    assert (loaded.grid((0, 0), (), 0).costs.ravel() == 1).tolist() == [True, True, False, False]


def test_a_tiled_map_finds_its_tileset_through_its_import(tmp_path):
    tiled = {
        "width": 2,
        "height": 1,
        "tilewidth": 8,
        "tileheight": 8,
        "orientation": "orthogonal",
        "tilesets": [{"firstgid": 1, "source": "../art/set.tsj"}],
        "layers": [{"type": "tilelayer", "name": "a", "data": [1, 2]}],
    }
    declaration = (
        '{ kind: "tilemap", source: "assets/map.tmj", unit: 2, '
        'tilesets: { "../art/set.tsj": ref("base/set") } }'
    )
    files = {
        "assets/map.tmj": json.dumps(tiled),
        "content/set.ts": ("tileset", TILESET),
        "content/map.ts": ("import", declaration),
    }
    grid = load_tilemap(
        tmp_path / "assets/map.tmj", Assets.around(write_project(tmp_path, files)), Report()
    ).grid((0, 0), ("a",), 0)
    assert (grid.cell_size, (grid.costs.ravel() == 1).tolist()) == (2, [True, False])


def test_a_bake_that_lacks_something_computed_says_so(tmp_path):
    files = {
        "content/main.ts": (
            "scene",
            '{ entities: [{ name: "a", components: { "og.Collider": {} } },\n...trees()] }',
        ),
        "content/nav.ts": ("navmesh", '{ scene: ref("base/main") }'),
    }
    document, assets, report = opened(tmp_path, "content/nav.ts", files)
    assert len(gather(read_navmesh(document, assets, report), assets, report).mesh) == 12
    assert [(problem.code, problem.file, problem.line) for problem in report] == [
        ("computed", str(tmp_path / "content/main.ts"), 3)
    ]


def test_the_real_yard_has_the_same_triangles_and_settings_in_both_syntaxes(corpus):
    def recipe(path):
        assets = Assets.around(path)
        navmesh = read_navmesh(assets.document(path), assets, Report())
        return navmesh.settings, navmesh.bounds, gather(navmesh, assets, Report()).triangles.tolist()

    text = next((corpus / "ogt/levels/ai-nav").rglob("yard.ogt"))
    assert recipe(corpus / "projects/ts-cook-assets/content/nav/yard.ts") == recipe(text)


def test_agents_areas_and_links_are_read_as_in_text(tmp_path):
    literal = """{ boxes: [{}], agents: [{ name: "ogre", radius: 1.5 }, { radius: 0.25 }],
      areas: [
        { id: 1, shape: { kind: "box", size: [2, 2, 2], yaw: 0.5 } },
        { id: 2, shape: { kind: "cylinder", radius: 3 } },
        { id: 3, shape: { kind: "convex", points: [[1, 2], [3, 4], [5, 0]], top: 4 } }],
      links: [{ id: 7, start: [0, 0, 0], end: [1, 0, 1], kind: "door", traverse: "game", open: false }] }"""
    document, assets, report = opened(tmp_path, "content/nav.ts", {"content/nav.ts": ("navmesh", literal)})
    navmesh = read_navmesh(document, assets, report)
    assert [(profile.name, profile.settings.radius) for profile in navmesh.profiles] == [
        ("", 0.25),
        ("ogre", 1.5),
    ]
    assert [type(area.shape).__name__ for area in navmesh.markup.areas] == ["Box", "Cylinder", "Prism"]
    assert np.array(navmesh.markup.areas[2].shape.bounds).tolist() == [[1, -1, 0], [5, 4, 4]]
    assert ([(link.id, link.by_game, link.open) for link in navmesh.markup.links], report) == (
        [(7, True, False)],
        [],
    )
