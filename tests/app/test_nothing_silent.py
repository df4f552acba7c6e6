"""What the commands once passed over, and now say."""

import json
import re
import wave
from pathlib import Path

import pytest

from engine.project.preferences import Preferences
from tests.app.test_one_account import in_the_window
from tests.engine.ogt.typescript.samples import declared, write_project
from tests.engine.sim.projects import make_stage, write

TILESET = 'texture "t.png"; grid 16 16 4 2; solid 0'


def problems(playbench, *words):
    return json.loads(playbench(*words, "--json")[1])["problems"]


def codes(playbench, *words):
    return [problem["code"] for problem in problems(playbench, *words)]


def record(path, frames=b"\1\2" * 4800):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((2, 2, 48000, 0, "NONE", ""))
        sound.writeframes(frames)
    return path


@pytest.mark.parametrize("command", ["check", "run", "test"])
def test_a_stage_brings_the_faults_of_its_sounds_and_their_settings(playbench, tmp_path, command):
    body = 'duration 0.1; entity "a" { sound "a.wav" }; entity "b" { sound "b.wav" }; expect 0 alive a'
    stage = make_stage(tmp_path, body)
    record(tmp_path / "assets/a.wav")
    write(tmp_path / "assets/a.wav.ogt", "import", "sound { chunk 900 }")
    (tmp_path / "assets/b.wav").write_bytes(b"RIFF")
    found = problems(playbench, command, stage)
    assert {Path(each["file"]).name for each in found if each["severity"] == "error"} == {
        "a.wav.ogt",
        "b.wav",
    }


@pytest.mark.parametrize("command", ["check", "run", "test"])
def test_a_stage_brings_an_import_that_is_too_faulty_to_name_its_file(playbench, tmp_path, command):
    stage = make_stage(tmp_path, 'duration 0.1; entity "a" { sound "a.wav" }; expect 0 alive a')
    record(tmp_path / "assets/a.wav")
    (tmp_path / "og-project.json").write_text("{}")
    (tmp_path / "content").mkdir()
    start = "import {file} from '@origingame/engine/author'; export default file.import({kind: 'sound'"
    (tmp_path / "content/bell.ts").write_text(start + " source 'assets/a.wav'")
    (tmp_path / "content/other.ts").write_text(start + ", source: 'assets/absent.wav'});")
    faulty = {Path(each["file"]).name for each in problems(playbench, command, stage)}
    assert "bell.ts" in faulty
    assert "other.ts" not in faulty


def test_a_recording_is_kept_before_an_output_replaces_it(playbench, tmp_path):
    stage, wav = make_stage(tmp_path / "game", 'entity "a"'), record(tmp_path / "take.wav")
    mine = wav.read_bytes()
    _, _, said = playbench("run", stage, "--ticks", 2, "--audio", wav)
    assert Path(re.search("kept as (.*)", said)[1]).read_bytes() == mine != wav.read_bytes()
    assert "kept" not in playbench("sfx", "coin", "--out", wav)[2]
    record(wav)
    assert "kept" in playbench("sfx", "coin", "--out", wav)[2]


def test_converting_to_a_release_without_a_node_says_so(playbench, tmp_path):
    write(tmp_path / "game/project.ogt", "project", 'engine "0.9.0"')
    write(tmp_path / "game/assets/a.ogt", "behaviour", "tree { action nap }")
    assert codes(
        playbench, "convert", tmp_path / "game", "--out", tmp_path / "old", "--to", "early-text"
    ) == ["later-node"]


@pytest.mark.parametrize(("collides", "named"), [(False, ""), (True, ""), (False, 'layer "walls"')])
def test_a_map_in_which_nothing_collides(playbench, tmp_path, collides, named):
    stage = make_stage(tmp_path, f'profile "2d"; tilemap "map.ogt" {{ {named} }}')
    (tmp_path / "assets/t.png").write_bytes(b"")
    write(tmp_path / "assets/set.ogt", "tileset", TILESET)
    layer = f'layer "walls" {{ collision {str(collides).lower()}; legend "#" 0; row "#." }}'
    write(tmp_path / "assets/map.ogt", "tilemap", f'tileset "set.ogt"; size 2 1; tile 16 16; {layer}')
    assert codes(playbench, "check", stage) == ([] if collides or named else ["no-colliding-layer"])


def test_a_link_to_itself_is_a_missing_file(playbench, tmp_path):
    stage = make_stage(tmp_path, 'entity "a" { behaviour "loop.ogt" }')
    (tmp_path / "assets/loop.ogt").symlink_to("loop.ogt")
    (problem,) = problems(playbench, "check", stage)
    assert problem["code"] == "missing-file" and "loop" not in problem["fix"]


def test_advice_for_a_declaration_is_typescript(playbench, tmp_path):
    tree = '{ kind: "tree", node: { kind: "action", action: { kind: "stop" } } }'
    write_project(
        tmp_path, {"content/a.ts": ("behaviour", f'{{ name: "a", routes: {{ r: [] }}, root: {tree} }}')}
    )
    fixes = {each["code"]: each["fix"] for each in problems(playbench, "check", tmp_path)}
    assert fixes["empty-route"] == "Add a point, as `[x, y, z]`."


def test_a_declaration_that_is_cut_short_names_its_lines(playbench, tmp_path):
    write_project(tmp_path, {"content/a.ts": 'export default file.behaviour({\n  name: "a",\n  root: {},\n'})
    (problem,) = problems(playbench, "check", tmp_path)
    assert problem["message"] == "The text from `export default file.behaviour({` to line 3 does not parse."


@pytest.mark.parametrize(("listed", "warned"), [("", True), ('dependsOn: ["base"]', False)])
def test_a_ref_into_another_module_needs_a_dependency(playbench, tmp_path, listed, warned):
    def tree(node):
        return "behaviour", f'{{ name: "a", root: {{ kind: "tree", node: {node} }} }}'

    files = {
        "content/a.ts": tree('{ kind: "action", action: { kind: "stop" } }'),
        "pack/content/b.ts": tree('{ kind: "subtree", source: ref("base/a") }'),
    }
    write_project(tmp_path, files, f'modules: [{{ id: "pack", root: "pack", {listed} }}]')
    assert codes(playbench, "check", tmp_path) == ["undeclared-dependency"] * warned


def test_damaged_preferences_are_kept_and_named(tmp_path):
    path = tmp_path / "preferences.json"
    path.write_text('{"theme": "light",')
    preferences = Preferences(path)
    preferences.set("theme", "dark")
    preferences.flush()
    assert Path(preferences.damage.partition("file is ")[2]).read_text() == '{"theme": "light",'
    assert Preferences(path).damage == ""


def test_a_stage_follows_node_names_into_another_generation(playbench, tmp_path):
    expects = 'expect 0.1 running a "ReactiveFallback top"; expect 0.1 a.node is "wait"'
    body = f'duration 0.1; entity "a" {{ behaviour "ai/guard.ogt" }}; {expects}'
    make_stage(
        tmp_path / "game",
        body,
        guard='tree { ReactiveFallback top { use "ai/nap.ogt" } }',
        nap="tree { wait 9 }",
    )
    write(tmp_path / "game/project.ogt", "project", 'engine "0.9.0"')
    playbench("convert", tmp_path / "game", "--out", tmp_path / "ts")
    nap, stage = tmp_path / "ts/content/ai/nap.ts", tmp_path / "ts/playbench/stage.ogt"
    nap.write_text(nap.read_text().replace('name: "wait"', 'name: "dozing"'))
    stage.write_text(stage.read_text().replace('"wait"', '"dozing"'))
    playbench("convert", tmp_path / "ts", "--out", tmp_path / "old", "--to", "early-text")
    assert [playbench("test", tmp_path / name)[0] for name in ("game", "ts", "old")] == [0, 0, 0]
    assert codes(playbench, "convert", nap, "--out", nap.with_suffix(".ogt")) == ["cook-refuses"]


def test_a_file_is_converted_by_its_suffix_into_the_words_of_its_new_home(playbench, tmp_path):
    old, declared = write(tmp_path / "a.ogt", "behaviour", "tree { steps { action nap } }"), tmp_path / "a.ts"
    write(tmp_path / "late/project.ogt", "project", 'engine "0.9.0"')
    assert json.loads(playbench("convert", old, "--out", declared, "--json").out)["files"] == [str(declared)]
    assert codes(playbench, "convert", declared, "--out", late := tmp_path / "late/assets/a.ogt") == []
    assert codes(playbench, "convert", declared, "--out", loose := tmp_path / "b.ogt") == ["later-node"]
    assert "Sequence {" in late.read_text() and "steps {" in loose.read_text()


def in_scene(components):
    return "scene", f'{{ entities: [{{ name: "a", components: {{ {components} }} }}] }}'


@pytest.mark.parametrize(
    ("content", "code", "fix"),
    [
        (in_scene('"og.NavAgent": { speed: "fast" }'), "bad-value", "For example: `speed: 3.5`."),
        (in_scene('"og.NavAgent": { target: [1, "x"] }'), "bad-value", "For example: `target: [0, 0, 0]`."),
        (in_scene('"og.NavAgent": { sped: 2 }'), "like-engine-name", "If you meant `speed`, change it."),
        (in_scene('"og.NavAgent": { target: { y: 2, x: 1, z: 3 } }'), "bad-value", "Write `[1, 2, 3]`."),
        (in_scene('"og.NavAgent": { nav: ref("base/a") }'), "bad-value", "For example: `nav: 0`."),
        (in_scene('"og.NavAgnt": {}'), "like-engine-name", "If you meant `NavAgent`, change it."),
        (("sfx", "{ layers: [{ duty: 7 }] }"), "bad-value", "For example: `duty: 0.5`."),
        (
            ("tileset", "{ tileWidth: 0, tileHeight: 1, columns: 1, rows: 1 }"),
            "bad-value",
            "For example: `tileWidth: 16, tileHeight: 16, columns: 8, rows: 4`.",
        ),
    ],
)
def test_a_faulty_member_gets_its_fix_in_typescript(playbench, tmp_path, content, code, fix):
    found = problems(playbench, "check", write_project(tmp_path, {"content/a.ts": content}))
    assert [(each["code"], each["fix"]) for each in found] == [(code, fix)]


def test_a_slip_in_a_text_scene_is_not_taken_for_a_record_that_only_draws(playbench, tmp_path):
    stage = make_stage(tmp_path, 'scene "s.ogt"')
    write(tmp_path / "assets/s.ogt", "scene", 'entity "a" { Percievable { team 1 }; Light { range 1 } }')
    (tmp_path / "src").mkdir()
    (tmp_path / "src/components.ts").write_text('export const Foe = defineComponent("Foe", { hp: f32() });')
    assert codes(playbench, "run", stage, "--ticks", 0) == ["like-engine-name"]


def test_a_constant_from_a_file_that_cannot_be_read_names_that_file(playbench, tmp_path):
    sound = declared("sfx", '{ preset: "coin", pitch: HIGH }', 'import { HIGH } from "../lib/tones";').text
    write_project(tmp_path, {"content/a.ts": sound, "lib/tones.ts": b"export const HIGH = 2; // \xe9"})
    fixes = {each["code"]: each["fix"] for each in problems(playbench, "check", tmp_path)}
    assert fixes["computed"].startswith("`../lib/tones` cannot be read")


@pytest.mark.parametrize("name", ["dist/a.ogt", "a.d.ogt", "linked/a.ogt"])
def test_a_converted_file_gets_an_id_that_the_cook_takes_and_its_stage_follows(playbench, tmp_path, name):
    write(tmp_path / "old/project.ogt", "project", "")
    make_stage(tmp_path / "old", f'entity "a" {{ behaviour "{name}" }}', guard="tree { stop }")
    (tmp_path / "shared").mkdir()
    (tmp_path / "old/assets/linked").symlink_to(tmp_path / "shared")
    write(tmp_path / "old/assets" / name, "behaviour", "tree { stop }")
    assert codes(playbench, "convert", tmp_path / "old", "--out", tmp_path / "new") == []
    assert 'behaviour "base/' in (tmp_path / "new/playbench/stage.ogt").read_text()


@pytest.mark.parametrize(
    ("scene", "form", "found"),
    [
        (("scene", '{ resources: { "og.Physics": { profile: 2 } } }'), "2.5d", ["flat-physics"]),
        (("scene", '{ resources: { "og.Physics": { profile: 2 } } }'), "2d", []),
        (in_scene('"og.AiAgent": { behaviour: ref("base/coin") }'), "3d", ["wrong-type"]),
        (in_scene('"og.AudioSource": { sound: ref("base/a") }'), "3d", ["wrong-type"]),
    ],
)
def test_a_scene_that_would_not_play_as_it_seems_to_is_named(playbench, tmp_path, scene, form, found):
    files = {"content/a.ts": scene, "content/coin.ts": ("sfx", '{ preset: "coin" }')}
    write_project(tmp_path, files, f'create: {{ form: "{form}" }}')
    stage = write(tmp_path / "playbench/s.ogt", "stage", 'scene "base/a"')
    named = [(Path(each["file"]).name, each["code"]) for each in problems(playbench, "check", stage)]
    assert named == [("a.ts", code) for code in found]


@pytest.mark.parametrize("root", ["../pack", "node_modules/pack"])
def test_a_module_that_no_search_finds_is_checked_and_named_by_convert(playbench, tmp_path, root):
    files, modules = (
        {f"{root}/content/a.ts": ("sfx", "{ pich: 2 }")},
        f'modules: [{{ id: "p", root: "{root}" }}]',
    )
    project = write_project(tmp_path / "game", files, modules)
    assert (
        codes(playbench, "check", project)
        == [each.code for each in in_the_window(project)]
        == ["unknown-member"]
    )
    assert codes(playbench, "convert", project, "--out", tmp_path / "text") == ["not-carried"]


@pytest.mark.parametrize("name", ["content/dist/a.ts", "assets/a.ts", "a.ts"])
def test_a_declaration_where_the_cook_does_not_look(playbench, tmp_path, name):
    write_project(tmp_path, {name: ("sfx", '{ preset: "coin" }')}, 'modules: [{ id: "p", root: "gone" }]')
    assert sorted(codes(playbench, "check", tmp_path)) == ["missing-file", "not-cooked"]
