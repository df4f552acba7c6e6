import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.ogt.schema import Field, Kind, Schema
from engine.sim.stage.conditions import Timing, parse_condition
from engine.sim.stage.description import Records
from engine.sim.stage.reader import read_stage
from tests.engine.sim.projects import CAST, ROOT, YARD, line_of, make_stage, ogt, read, write


def test_the_manuals_example_reads_without_problems(tmp_path):
    path = make_stage(tmp_path, "")
    write(tmp_path / "assets/nav/yard.ogt", "navmesh", "box { size 20 1 20 }")
    path.write_text(
        re.findall(r"```text\n(.*?)```", (ROOT / "docs/stage-format.md").read_text(), re.DOTALL)[0]
    )
    stage, report = read(path)
    assert report == []
    assert [entity.name for entity in stage.entities] == ["hero", "guard"]
    assert set(stage.entities[1].components) == {"Transform", "NavAgent", "Perception", "AiAgent"}
    assert [str(line.step) for line in stage.rules[0].lines] == [
        "add:target.Hero.hp=-10",
        "play:audio/bite.ogt",
    ]
    assert [(each.timing, each.until) for each in stage.expectations] == [(Timing.AT, 2.5), (Timing.BY, 10)]
    assert stage.duration == 10


def test_reading_loads_no_kernels():
    code = "import sys, engine, engine.sim.stage.reader; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_children_follow_their_parents_and_fields_name_entities(tmp_path):
    body = 'entity "a" { NavAgent; Steering { pursue "d" }; entity "b" { entity "c" } }; entity "d"'
    stage, report = read(make_stage(tmp_path, body))
    assert report == []
    assert [(entity.name, entity.parent) for entity in stage.entities] == [
        ("a", -1),
        ("b", 0),
        ("c", 1),
        ("d", -1),
    ]
    assert stage.entities[0].components["Steering"] == {"pursue": 2**32 + 3}


def test_the_games_records_are_typed_by_their_values_or_their_declarations(tmp_path):
    path = make_stage(
        tmp_path, 'entity "a" { Foe { hp 4; angry true; home 1 2 3; title "x" }; Bed { cool 2 } }'
    )
    bed = Schema("Bed", "", (Field("cool", Kind.U32, 7),))
    tuning = Schema("Tuning", "", (Field("reach", Kind.F64, 1.5),))
    stage, report = read(path, Records({"Bed": bed}, {"Tuning": tuning}))
    assert report == []
    assert [f.kind for f in stage.records.components["Foe"].fields] == [
        Kind.F32,
        Kind.BOOL,
        Kind.VEC3,
        Kind.TEXT,
    ]
    assert (stage.records.components["Bed"], stage.records.resources["Tuning"]) == (bed, tuning)


def test_settings_come_from_the_project_unless_the_stage_has_its_own(tmp_path):
    write(tmp_path / "project.ogt", "project", 'profile "2d"; tick 30; seed 5')
    stage, _ = read(make_stage(tmp_path, "tick 120"))
    assert (stage.flat, stage.rate, stage.seed, stage.name) == (True, 120, 5, "stage")


@pytest.mark.parametrize(
    ("faulty", "at", "says"),
    [
        ('entitty "x"', "entitty", "`entity`"),
        ('entity "x" { behaviour "ai/gaurd.ogt" }', "gaurd", "`guard.ogt`"),
        ('entity "x" { NavAgent { speed 500 } }', "500", "from 0 to 100"),
        ('entity "x" { Hero { hp true } }', "hp true", "a number"),
        ('entity "x" { Navagent }', "Navagent", "`NavAgent`"),
        ('entity "x" { Tuning { a 1 } }; resource Foo; entity "y" { Foo }', "resource Tuning", "both"),
        ('entity "x" { flow "exit" }', "exit", "not a flow"),
        ('obstacle "gate" { size 7 7 7 }', None, "already has the name"),
        ('obstacle "far" { size 3e38 1 1 }', "3e38", "from 0 to"),
        ("grid", "grid", "already says `floor`"),
        ("on bite { add target.Hero.hq 1 }", "hq", "one of: hp"),
        ("on bite { set self.NavAgent.speed -1 }", "speed -1", "from 0 to 100"),
        ("on bite { set self.sees true }", "self.sees", "engine writes"),
        ("on bite { explode self }", "explode", "not something that a rule can do"),
        ("on bite { obstacle gaet open }", "gaet", "`gate`"),
        ("on bite { game_state kombat }", "kombat", "`combat`"),
        ("on bight { restart self }", "bight", "raises"),
        ('at 1 "teleport:heor:1,2,3"', "heor", "`hero`"),
        ('at 1 "teleport:hero:1e30,0,0"', "1e30", "not a point"),
        ('at 1 "dump_ai:guard"', "dump_ai", "--commands"),
        ('at -1 "restart:guard"', "at -1", "from 0"),
        ("expect guard.sees", "expect", "does not say when"),
        ("expect never guard.state is alret", "alret", "`alert`"),
        ('expect never guard.node is "patrol beet"', "beet", "`patrol beat`"),
        ("expect never guard.alret", "alret", "`alert`"),
        ("expect never command bitte", "bitte", "`bite`"),
        ("expect 1 guard.position below 3", "below 3", "takes three numbers"),
        ("expect 1 distance guard hero", "expect", "operator is missing"),
        ("expect by 1 sound { from 2 }", "expect", "ends before"),
    ],
)
def test_a_fault_names_its_line_and_its_fix(tmp_path, faulty, at, says):
    path = make_stage(tmp_path, YARD + faulty)
    stage, report = read(path)
    problem = next(problem for problem in report if says in str(problem))
    assert problem.fix
    assert problem.line == (line_of(path, at) if at else line_of(path, "7 7 7") - 1)
    assert [entity.name for entity in stage.entities][:2] == ["hero", "guard"]
    assert (stage.steps, stage.expectations) == ((), ())


def test_a_faulty_rule_is_left_out_whole(tmp_path):
    stage, _ = read(make_stage(tmp_path, CAST + "on bite { add target.Hero.hp -1; restart nobody }"))
    assert stage.rules == ()


def test_a_faulty_behaviour_is_reported_in_its_own_file(tmp_path):
    path = make_stage(tmp_path, CAST + 'entity "imp" { behaviour "ai/imp.ogt" }', imp="tree { dance }")
    stage, report = read(path)
    assert [Path(problem.file).name for problem in report.errors] == ["imp.ogt"]
    assert (stage.behaviour_of(2), stage.behaviour_of(1).is_machine) == (None, True)


def test_a_faulty_behaviour_is_not_blamed_on_the_lines_that_use_it(tmp_path):
    body = f"{CAST} on bite {{ add target.Hero.hp -1 }} expect 1 guard.state is alert"
    _, report = read(make_stage(tmp_path, body, guard="machine { state alert { wiat 1 } }"))
    assert [problem.code for problem in report][1:] == ["bad-expectation"]
    assert "behaviour has errors" in report[1].message


def test_a_models_node_and_clip_are_checked(tmp_path, corpus):
    shutil.copytree(next((corpus / "gltf/Fox").rglob("Fox.gl*")).parent, tmp_path / "assets")
    fox = next((tmp_path / "assets").glob("Fox.gl*")).name
    (tmp_path / "assets/junk.glb").write_bytes(b"junk")
    blocks = ['autoplay "Run"', 'autoplay "Fly"', 'node "fox"; autoplay "Run"']
    foxes = [f'entity "e{n}" {{ model "{fox}" {{ {block} }}; NavAgent }}' for n, block in enumerate(blocks)]
    stage, report = read(make_stage(tmp_path, "".join(foxes) + 'entity "j" { model "junk.glb" }'))
    assert [problem.code for problem in report[:3]] == [
        "unknown-clip",
        "skinned-mesh-components",
        "skinned-mesh-autoplay",
    ]
    assert (len(report), len(report.errors), stage.entities[3].model) == (4, 1, None)


def test_another_type_of_file_is_refused(tmp_path):
    make_stage(tmp_path, "")
    with pytest.raises(Refused, match="not a stage"):
        read(tmp_path / "assets/ai/guard.ogt")


@pytest.mark.parametrize(
    "text",
    [
        'guard.node is "patrol beat"',
        "distance guard 3 0 4 atMost 1",
        '"night guard.sees"',
        "a.B.c is 1 2 3",
        "sound",
    ],
)
def test_a_condition_is_spelt_as_it_was_read(text):
    assert str(parse_condition(text)) == text


WORDS = """
entity "" "hero" guard self target on bite at expect always by 0 -1 2.5 1e300 true when set add play
noise obstacle gate open mix clip go_to distance is below sound playing running command guard.state
hero.Hero.hp Tuning.reach guard.position.y og. #0.1 "a:b" "set:" "seed:1" resource Foo flow model vary
layer tilemap floor wall grid
"""


@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(WORDS.split()), max_size=6), st.sampled_from(["", " {", "\n}"]))
    )
)
def test_any_lines_are_read_without_a_crash(tmp_path, lines):
    path = make_stage(tmp_path, "")
    text = ogt("stage", YARD) + "\n".join(" ".join(words) + end for words, end in lines)
    stage = read_stage(loads(text, str(path)), Assets.around(path), Report())
    assert stage.entities[0].name == "hero"
