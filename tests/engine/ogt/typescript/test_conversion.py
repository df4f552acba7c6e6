import json
from random import Random

import pytest

import engine
from engine.ai.components import AI_AGENT
from engine.ai.reader import read_behaviour
from engine.ogt.assets import Assets
from engine.ogt.generation import Generation
from engine.ogt.parser import load, loads
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import new_file
from engine.project.conversion.converter import convert
from engine.project.conversion.outputs import Converter
from engine.project.starters import new_project
from tests.engine.ai import generate
from tests.engine.ai.bench import FOE, Bench, document
from tests.engine.ogt.typescript.judge import as_read, evaluated, needs_node
from tests.engine.ogt.typescript.samples import TREE, body, write_project

EARLY, LATE, TYPESCRIPT = Generation


def converted(source, generation, folder):
    converter = Converter(Assets.around(folder), [], generation)
    return loads(converter.text_of(source), "a.ts" if generation is TYPESCRIPT else "a.ogt"), converter.report


def decisions(source, seed, ticks):
    """What a behaviour does, tick by tick, in a world that changes at random."""
    bench, random, log = Bench(), Random(seed), []
    bench.behaviours = [read_behaviour(source, Report())]
    assert not bench.behaviours[0].errors
    bench.agent(senses={})
    bench.hero((0, 0, 2))
    for _ in range(ticks):
        if random.random() < 0.2:
            bench.move(1, (random.randint(-3, 3), 0, random.choice([0, 2, 30])))
        if bench.goal and random.random() < 0.2:
            bench.move(0, bench.goal)
        bench.row(FOE)["hp"] = random.choice([0, 0.1, 2, 2, 2])
        if random.random() < 0.1:
            bench.ai.noise((1, 0, 1))
            bench.ai.actions.finish(0, random.random() < 0.5, None)
        bench.tick()
        log.append((bench.row(AI_AGENT).tolist(), bench.goal, float(bench.nav["speed"])))
    return log, bench.commands


def check_round_trip(source, folder, seed, ticks):
    declaration, _ = converted(source, TYPESCRIPT, folder)
    assert not declaration.problems, declaration.text
    expected = decisions(source, seed, ticks)
    assert decisions(declaration, seed, ticks) == expected
    assert decisions(converted(declaration, [EARLY, LATE][seed % 2], folder)[0], seed, ticks) == expected
    return declaration


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    return [
        check_round_trip(document(generate.behaviour(Random(seed))), folder, seed, 30) for seed in range(20)
    ]


def test_generated_behaviours_converted_and_converted_back_decide_the_same(generated):
    assert {entry.key for each in generated for entry in each.root.walk()} >= {
        "utility",
        "machine",
        "action",
        "flee",
    }


@needs_node
def test_node_evaluates_what_is_written_to_what_playbench_reads(generated):
    assert evaluated(each.text for each in generated) == list(map(as_read, generated))


def test_real_behaviours_converted_and_converted_back_decide_the_same(corpus, tmp_path):
    sources = [each for path in sorted((corpus / "ogt/behaviour").rglob("*.ogt")) if (each := load(path))]
    assert len(sources) > 5
    for seed, source in enumerate(sources):
        check_round_trip(source, tmp_path, seed, 200)


@needs_node
def test_text_becomes_the_object_that_origin_documents(tmp_path):
    area = "area {", "id 3", "point 1 0 2", "point 3 0 4", "point 5 0 0", "}"
    navmesh = loads(
        new_file("navmesh", "agent ogre {", "radius 1.5", "}", *area, 'model "a.glb" {', "scale 1 2 3", "}")
    )
    scene = loads(
        new_file("scene", 'entity "a" {', "RigidBody {", "kind 1", "}", "AiAgent {", "thinkEvery 2", "}", "}")
    )
    sound = loads(new_file("sfx", "synth noise {", "freq_end 9", "gain 1", "gain 2", "}"))
    mind = document(
        "machine { state a { entry { action x }; Sequence go { move_to 1 2 3; check n not m } } }"
    )
    made = evaluated(converted(each, TYPESCRIPT, tmp_path)[0].text for each in (navmesh, scene, sound, mind))
    components = {"og.RigidBody": {"kind": "fixed"}, "og.AiAgent": {"thinkEveryTicks": 2}}
    children = [
        {"kind": "action", "name": "move_to", "action": {"kind": "move-to", "point": [1, 2, 3]}},
        {"kind": "check", "name": "check n not m", "check": {"operand": "n", "op": "not", "against": "m"}},
    ]
    state = {
        "name": "a",
        "enter": [{"kind": "game", "name": "x", "args": []}],
        "body": {"kind": "steps", "name": "Sequence go", "children": children},
    }
    assert [each["object"] for each in made] == [
        {
            "agents": [{"name": "ogre", "radius": 1.5}],
            "models": [{"model": {"$ogRef": "base/a"}, "transform": {"scale": [1, 2, 3]}}],
            "areas": [{"id": 3, "shape": {"kind": "convex", "points": [[1, 2], [3, 4], [5, 0]]}}],
        },
        {"entities": [{"name": "a", "components": components}]},
        {"layers": [{"wave": "noise", "freqEnd": 9, "gain": 2}]},
        {"name": "behaviour", "root": {"kind": "machine", "initial": "a", "states": [state]}},
    ]


def test_comments_and_names_follow_and_what_cannot_is_listed(tmp_path):
    source = loads(TREE.replace("seconds: 4 / 2", "seconds: dice()"), "a.ts")
    text, report = converted(source, LATE, tmp_path)
    again, _ = converted(text, TYPESCRIPT, tmp_path)
    for comment in (
        "About the file",
        "aligned",
        "Above the branch",
        "beside it",
        "A loose remark",
        "a pause",
        "is alert",
    ):
        assert comment in text.text and comment in again.text
    assert 'ReactiveSequence "The hunt" {' in body(text)
    assert [problem.message for problem in report] == [
        "Not carried: `dice()` is computed.",
        "Not carried: the name `is alert`, as text names a node by its words.",
    ]


def test_the_demo_runs_the_same_in_every_generation(demo, tmp_path):
    def positions(folder):
        run = engine.load_stage(folder / "playbench/keep.ogt")
        run.step(120)
        return [run.get(f"{name}.Transform.position") for name in ("guard", "hero")]

    source, expected = demo, positions(demo)
    for generation in (TYPESCRIPT, LATE):
        result = convert(source, target := tmp_path / generation.value, generation)
        assert [problem.file for problem in result.problems] == [str(source / "src")]
        assert positions(target) == expected
        source = target
    assert sorted(p.relative_to(source) for p in source.rglob("*.*")) == sorted(
        p.relative_to(demo) for p in demo.rglob("*.*")
    )


def test_a_project_leaves_nothing_where_the_cook_would_refuse_it(tmp_path):
    source = new_project(tmp_path / "old", EARLY)
    files = {
        "assets/intro.ogt": new_file("timeline"),
        "assets/broken.ogt": new_file("sfx", "preset {{"),
        "assets/try.ogt": new_file("stage"),
        "assets/a.wav": "",
        "assets/a.ogt": new_file("sfx", 'preset "coin"'),
        "assets/a.wav.ogt": new_file("import", "sound {", "chunk 2", "}"),
        ".gitignore": "dist",
    }
    for name, text in files.items():
        (source / name).write_text(text)
    result = convert(source, target := tmp_path / "new", TYPESCRIPT)
    assert sorted(path.relative_to(target).as_posix() for path in target.rglob("*") if path.is_file()) == [
        *(".gitignore", "assets/a.wav", "content/a-wav.ts", "content/a.ts", "og-project.json"),
        *("playbench/try.ogt", "project.ts", "sources/broken.ogt", "sources/intro.ogt"),
    ]
    assert load(target / "content/a-wav.ts").top.value.plain == {
        "kind": "sound",
        "source": "assets/a.wav",
        "chunk": 2,
    }
    assert sorted(problem.file for problem in result.problems) == [
        str(source / "assets" / name) for name in ("broken.ogt", "intro.ogt")
    ]
    assert json.loads((target / "og-project.json").read_text())["name"] == "old"


def test_real_levels_converted_back_and_forth_declare_the_same(corpus, tmp_path):
    sources = [
        load(path) for path in sorted((corpus / "ogt/levels").rglob("*.ogt")) if path.stat().st_size < 4000
    ]
    for source in (
        each for each in sources if each.type in ("tilemap", "tileset", "scene", "model", "navmesh")
    ):
        declaration, _ = converted(source, TYPESCRIPT, tmp_path)
        again, _ = converted(converted(declaration, EARLY, tmp_path)[0], TYPESCRIPT, tmp_path)
        assert not declaration.problems and again.top.value.plain == declaration.top.value.plain, source.file


def test_nothing_is_overwritten_or_written_inside_the_project(tmp_path):
    source = write_project(tmp_path / "old", {"content/a.ts": ("sfx", "{ preset: 'coin' }")})
    (tmp_path / "taken.ogt").write_text("mine")
    for old, new in (
        (source, source / "new"),
        (source, tmp_path),
        (source / "content/a.ts", tmp_path / "taken.ogt"),
    ):
        with pytest.raises(Refused):
            convert(old, new, LATE)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old", "taken.ogt"]
