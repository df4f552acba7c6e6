"""TypeScript projects as the checker, the stages and the project's files meet them."""

import os

import pytest

import engine
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.grounds import StageFiles
from engine.editor.viewport.new_files import navmesh_for
from engine.nav.components import area_filter
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.generation import Generation
from engine.ogt.outputs import OutputKind, write_output
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import new_file
from engine.project import file_operations
from engine.project.checks import Checker
from engine.project.model_import import add_model, read_model
from engine.project.project import Project
from engine.project.session import Session
from engine.project.starters import new_project
from engine.project.survey import survey
from engine.sim.stage.reader import open_stage
from tests.engine.ogt.typescript.samples import action, declared, write_project

SLAB = "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n"
MOVE = action('kind: "move-to", point: [3, 0, 0]')
WALK = "behaviour", f'{{ name: "walk", root: {{ kind: "tree", node: {MOVE} }} }}'
SCENE = """{
  resources: { "og.Audio": { music: 0.5 }, "og.Sky": { enabled: true } },
  entities: [
    { name: "wall", components: { "og.RigidBody": { kind: "fixed" },
      "og.Collider": { shape: "capsule", friction: 1 } } },
    { name: "ann", prefab: ref("base/walker"), components: { "og.NavAgent": { speed: 6 } } },
  ],
}"""
WALKER = """{ entity: { name: "walker", children: [{ name: "hat" }], components: {
  "og.AiAgent": { behaviour: ref("base/ai/walk"), thinkEveryTicks: 2 },
  "og.NavAgent": { speed: 1, nav: 7, stopDistance: 0.2 },
  "og.Perception": { occluderMask: 4 }, Foe: { hp: 3 } } } }"""
LEVEL = {
    "content/ai/walk.ts": WALK,
    "content/main.ts": ("scene", SCENE),
    "content/walker.ts": ("prefab", WALKER),
    "src/schema/foe.ts": 'export const Foe = defineComponent("Foe", { hp: f32(9) });',
}
SCHEMAS = 'schemas: ["src/schema/foe.ts"]'


def problems_of(folder):
    found = survey([folder])
    problems = [*found.problems, *Checker(Assets.around(folder)).check_all(found.files)]
    return sorted((os.path.relpath(problem.file, folder), problem.code) for problem in problems)


def stage_of(folder, *lines):
    path, report = folder / "playbench/a.ogt", Report()
    path.parent.mkdir(exist_ok=True)
    path.write_text(new_file("stage", *lines))
    return open_stage(path, Assets.around(folder), report), report


def test_a_sound_project_has_no_problem_and_lists_its_declarations(tmp_path):
    write_project(
        tmp_path,
        LEVEL | {"src/content/code.ts": "run();", "content/look.ts": ("material", "{ a: 1 }")},
        SCHEMAS,
    )
    assert problems_of(tmp_path) == []
    project = Project(tmp_path)
    kinds = {path.stem: project.kind(path) for path in project.files()}
    assert kinds == {
        "walk": "behaviour",
        "main": "scene",
        "walker": "prefab",
        "look": "material",
        "project": "project",
    }


def test_what_the_cook_refuses_is_an_error(tmp_path):
    refused = {
        "content/notes.txt": "x",
        "content/types.d.ts": "",
        "content/old.ogt": new_file("sfx", 'preset "coin"'),
        "content/a#b.ts": WALK,
        "assets/a.wav.ogt": new_file("import"),
    }
    fine = {
        "content/.hidden": "",
        "content/dist/x.txt": "",
        "assets/raw.txt": "",
        "playbench/a.ogt": new_file("stage"),
    }
    write_project(tmp_path, {**refused, **fine, "content/helper.ts": "export const a = 1;", "lib/a.ts": WALK})
    (tmp_path / "content/link.ts").symlink_to(tmp_path / "lib/a.ts")
    expected = [(name, "cook-refuses") for name in (*refused, "content/link.ts")]
    assert problems_of(tmp_path) == sorted([*expected, ("content/helper.ts", "not-a-declaration")])


def test_ids_that_differ_only_in_case_are_refused(tmp_path):
    write_project(tmp_path, {"content/a.ts": WALK, "content/A.ts": WALK})
    if len(list((tmp_path / "content").iterdir())) == 1:
        pytest.skip("this file system ignores case")
    assert problems_of(tmp_path) == [("content/A.ts", "cook-refuses"), ("content/a.ts", "cook-refuses")]


@pytest.mark.parametrize(
    ("components", "code"),
    [
        ('"og.Perception": { fov: 400 }', "bad-value"),
        ('"og.AiAgent": { status: 1 }', "output-field"),
        ('"og.AudioSource": { bus: 1 }', "bad-value"),
        ('"og.AiAgent": { behaviour: ref("base/none") }', "missing-file"),
        ("Transform: {}", "no-prefix"),
    ],
)
def test_a_scene_is_refused_for_what_origin_refuses(tmp_path, components, code):
    write_project(
        tmp_path,
        {"content/a.ts": ("scene", f'{{ entities: [{{ name: "a", components: {{ {components} }} }}] }}')},
    )
    assert problems_of(tmp_path) == [("content/a.ts", code)]


def test_what_is_computed_is_a_warning_and_not_an_absence(tmp_path):
    write_project(
        tmp_path, {"content/a.ts": ("navmesh", "{ boxes: walls() }"), "content/b.ts": ("behaviour", "make()")}
    )
    assert problems_of(tmp_path) == [("content/a.ts", "computed"), ("content/b.ts", "computed")]


def test_a_modules_declarations_go_by_its_id(tmp_path):
    write_project(
        tmp_path, {"mods/foes/content/ai/rat.ts": WALK}, 'modules: [{ id: "foes", root: "mods/foes" }]'
    )
    stage, report = stage_of(tmp_path, 'entity "a" {', 'behaviour "foes/ai/rat"', "NavAgent", "}")
    assert (report, Assets.around(tmp_path).name_of(stage.entities[0].behaviour)) == ([], "foes/ai/rat")


def test_a_stage_loads_a_scene_and_may_add_to_its_entities(tmp_path):
    amendment = 'entity "ann" {', "AiAgent {", "thinkEvery 3", "}", "}"
    stage, report = stage_of(write_project(tmp_path, LEVEL), 'entity "hero"', *amendment, 'scene "base/main"')
    assert report == []
    assert [(each.name, each.parent) for each in stage.entities] == [
        ("wall", -1),
        ("ann", -1),
        ("ann/hat", 1),
        ("hero", -1),
    ]
    wall, ann = stage.entities[:2]
    assert (wall.components["Collider"], ann.behaviour.stem) == ({"shape": 2}, "walk")
    assert ann.components == {
        "Transform": {},
        "AiAgent": {"thinkEvery": 3},
        "NavAgent": {"speed": 6, "stopDistance": 0.2},
        "Perception": {"occluders": 4},
        "Foe": {"hp": 3},
    }
    assert stage.resources == {"Audio": {"music": 0.5}}
    assert {path.stem for path in stage.files} == {"main", "walker", "walk"}


def test_a_stage_loads_a_text_scene_with_its_prefabs(tmp_path):
    (assets := new_project(tmp_path, Generation.LATE_TEXT) / "assets").joinpath("post.ogt").write_text(
        new_file(
            "prefab",
            'entity "post" {',
            'entity "lamp" {',
            "Collider {",
            "shape sphere",
            "sensor 1",
            "}",
            "}",
            "}",
        )
    )
    override = 'override "lamp" {', "Collider {", "radius 2", "}", "}"
    (assets / "main.ogt").write_text(new_file("scene", 'entity "a" {', 'prefab "post.ogt"', *override, "}"))
    stage, report = stage_of(tmp_path, 'scene "main.ogt"')
    assert (report, stage.entities[1].name) == ([], "a/lamp")
    assert stage.entities[1].components["Collider"] == {"shape": 1, "sensor": True, "radius": 2}


def test_a_scenes_agent_runs_and_its_fields_go_by_either_name(tmp_path):
    stage_of(write_project(tmp_path, LEVEL), 'scene "base/main"')
    run = engine.load_stage(tmp_path / "playbench/a.ogt")
    run.set("ann.AiAgent.thinkEveryTicks", 1)
    for _ in range(90):
        run.step()
    assert run.get("ann.AiAgent.thinkEvery") == 1
    assert run.get("ann.Transform.position")[0] == pytest.approx(3, abs=0.25)


def test_a_run_that_lacks_something_computed_says_so(tmp_path):
    write_project(
        tmp_path, {"content/a.ts": ("behaviour", '{ name: "a", root: { kind: "tree", node: plan() } }')}
    )
    _, report = stage_of(tmp_path, 'entity "a" {', 'behaviour "base/a"', "}")
    assert [(problem.code, problem.line) for problem in report] == [("computed", 2)]


def test_renaming_a_declaration_or_a_raw_file_rewrites_what_names_it(tmp_path):
    slab = "import", "{ kind: 'model', source: 'assets/slab.obj' }"
    write_project(tmp_path, LEVEL | {"assets/slab.obj": SLAB, "content/slab.ts": slab}, SCHEMAS)
    stage_of(tmp_path, 'entity "a" {', 'behaviour "base/ai/walk"', "NavAgent", "}")
    project = Project(tmp_path)
    file_operations.rename(project, tmp_path / "content/ai/walk.ts", tmp_path / "content/stroll.ts")
    file_operations.rename(project, tmp_path / "assets/slab.obj", tmp_path / "assets/floor.obj")
    assert (tmp_path / "content/walker.ts").read_text() == declared(
        "prefab", WALKER.replace("ai/walk", "stroll")
    ).text
    assert (tmp_path / "content/slab.ts").read_text() == declared(*slab).text.replace("slab", "floor")
    assert problems_of(tmp_path) == []
    for source, target in (("content/stroll.ts", "lib/stroll.ts"), ("playbench/a.ogt", "content/a.ogt")):
        with pytest.raises(Refused):
            file_operations.rename(project, tmp_path / source, tmp_path / target)


def test_an_open_declaration_follows_the_constants_that_it_imports(tmp_path):
    navmesh = declared("navmesh", "{ cellSize: CELL }", 'import { CELL } from "../lib/tuning";').text
    write_project(tmp_path, {"content/a.ts": navmesh, "lib/tuning.ts": "export const CELL = 0.5;"})
    project = Project(tmp_path)
    file = project.open(tmp_path / "content/a.ts")
    (tmp_path / "lib/tuning.ts").write_text("export const CELL = 0.25;")
    project.follow_disk(project.survey_disk())
    assert file.document.root.first("cellSize").numbers == (0.25,)
    file.edit("Coarser", edits.put(file.document.root, "cellSize", ["1"]))
    assert file.document.text == navmesh.replace("cellSize: CELL", "cellSize: 1")


@pytest.mark.parametrize("generation", Generation)
def test_a_new_project_of_any_generation_is_sound_and_takes_new_files(tmp_path, generation):
    (tmp_path / "slab.obj").write_text(SLAB)
    project = Project(new_project(tmp_path / "Mon jeu", generation))
    assert (project.settings.generation, project.name) == (generation, "Mon jeu")
    model = add_model(project, read_model(tmp_path / "slab.obj"))[-1]
    text = new_file("navmesh", f'model "{project.assets.name_of(model)}"')
    project.create(project.assets.new_path("nav", "level"), text)
    project.save(project.modified)
    assert [code for _, code in problems_of(project.folder) if code != "obj-model"] == []


def test_a_scenes_sounds_zones_and_filters_reach_the_stage(tmp_path):
    entities = """{ entities: [
      { name: "a", components: { "og.AudioSource": { sound: ref("base/coin"),
        bus: "ui", playbackRate: 2, wobble: 1 } } },
      { name: "b", components: { "og.Volume": { size: [8, 4, 8] }, "og.ReverbZone": { room: 0.5 } } },
      { name: "c", components: { "og.NavAgent": {}, "og.NavFilter": { excluded: [3] } } }] }"""
    write_project(
        tmp_path, {"content/main.ts": ("scene", entities), "content/coin.ts": ("sfx", "{ preset: 'coin' }")}
    )
    stage, report = stage_of(tmp_path, 'scene "base/main"')
    a, b, c = stage.entities
    assert (a.sound.stem, a.components["AudioSource"]) == ("coin", {"bus": 3, "pitch": 2})
    assert (b.components["Volume"], b.components["ReverbZone"]) == ({"size": (8, 4, 8)}, {"room": 0.5})
    assert area_filter(c.components["NavFilter"]).excluded == (3,)
    assert [(problem.code, problem.line) for problem in report] == [("not-simulated", 4)]


def test_no_output_is_written_where_the_cook_would_refuse_it(tmp_path):
    write_project(tmp_path, {})
    for name in ("content/a.wav", "assets/a.ogt"):
        with pytest.raises(Refused, match="cook"):
            write_output(tmp_path / name, b"x", OutputKind("any", b""))
    write_output(tmp_path / "assets/a.wav", b"x", OutputKind("any", b""))


@pytest.mark.parametrize(
    ("schemas", "expected"),
    [
        ("[]", [("content/walker.ts", "unlisted-record")]),
        ('["src/schema/foe.ts", "./src/schema/foe.ts"]', [("project.ts", "cook-refuses")]),
        ('["src/schema/foe.ts", "src/foe.ts"]', [("project.ts", "cook-refuses")]),
        ('["src/schema/foe.ts", "src/schema/none.ts"]', [("project.ts", "missing-file")]),
    ],
)
def test_a_scenes_own_records_must_be_in_listed_schema_files(tmp_path, schemas, expected):
    assert problems_of(write_project(tmp_path, LEVEL, f"schemas: {schemas}")) == expected


def test_the_editor_makes_a_navmesh_for_a_model_and_sets_a_stages_scene(tmp_path):
    (tmp_path / "slab.obj").write_text(SLAB)
    session = Session(write_project(tmp_path / "game", LEVEL, SCHEMAS))
    project = session.project
    navmesh = project.open(navmesh_for(tmp_path / "slab.obj", project))
    assert 'models: [{ model: ref("base/models/slab") }]' in navmesh.document.text
    stage = session.model(StageEditor).new_stage()
    next(each for each in session.model(StageFiles).bindings() if each.field.name == "scene").write(
        "base/main", None
    )
    assert stage.document.root.first("scene").name == "base/main"
    project.save(project.modified)
    session.close()
    assert [code for _, code in problems_of(project.folder) if code != "obj-model"] == []


UNSHOWN = {
    "content/skin.ts": ("material", '{ map: ref("base/a"), noise: ref("og/noise") }'),
    "content/level.ts": ("scene", "{ streams: [{ scene: ref('base/a') }] }"),
    "content/many.ts": ("scene", '{ entities: [1, 2].map(() => ({ name: "x", scene: ref(`base/a`) })) }'),
    "content/broken.ts": 'export default file.scene({ entities: [{ scene: ref("base/a") ',
}


def test_a_rename_follows_an_id_that_no_view_shows(tmp_path):
    project = Project(write_project(tmp_path, {"content/a.ts": ("scene", "{}"), **UNSHOWN}))
    before = {name: (tmp_path / name).read_text() for name in UNSHOWN}
    file_operations.rename(project, tmp_path / "content/a.ts", tmp_path / "content/b.ts")
    for name, text in before.items():
        assert (tmp_path / name).read_text() == text.replace("base/a", "base/b")


@pytest.mark.parametrize("name", ["content/skin.ts", "content/level.ts"])
def test_a_ref_to_nothing_is_reported_where_no_view_shows_it(tmp_path, name):
    assets = Assets.around(write_project(tmp_path, {name: UNSHOWN[name]}))
    assert [(each.code, each.line) for each in Checker(assets).check(tmp_path / name)] == [
        ("missing-file", 2)
    ]


def test_a_large_declaration_is_parsed_once_unless_another_file_may_change_it(tmp_path):
    padding = "// " + "x" * 40_000
    alone = declared("sfx", "{ pitch: 2 }", padding).text
    assert loads(alone, "a.ts") is loads(alone, "a.ts")
    importing = declared("sfx", "{ pitch: P }", f'import {{ P }} from "./p";{padding}').text
    for pitch in (2, 3):
        (tmp_path / "p.ts").write_text(f"export const P = {pitch};")
        assert loads(importing, str(tmp_path / "a.ts")).root.first("pitch").numbers == (pitch,)
