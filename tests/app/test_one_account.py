"""`check`, `run`, `test`, the API and the window read the same files, and say what they covered."""

import json
import re
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.editor.simulate.playtests import Playtests
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.project.session import Session
from engine.project.validation import Validation
from engine.sim.playtest.referee import window_of
from engine.sim.stage.reader import read_stage
from tests.engine.sim.projects import make_stage, ogt, write

DIES = "tree { steps { wait 3; command die; wait 99 } }"
A = 'entity "a" { behaviour "ai/dies.ogt" }\n'
PASSES = A + "duration 1; expect 0.5 alive a"


def asked(playbench, *words):
    code, out, _ = playbench(*words, "--json")
    return code, json.loads(out)


def named(result):
    return sorted((Path(each["file"]).name, each["code"]) for each in result["problems"])


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "game"
    make_stage(folder, PASSES, dies=DIES, guard="tree { stop }")
    write(folder / "project.ogt", "project", 'name "game"')
    return folder


def stage_of(project, body):
    return write(project / "playbench/stage.ogt", "stage", body)


@pytest.mark.parametrize("line", ["", "expect 0.5 alive a", 'at 0.1 "seed:1"'])
def test_an_early_line_does_not_end_the_run(playbench, project, line):
    code, result = asked(playbench, "test", stage_of(project, f"{A} expect never command die; {line}"))
    assert (code, result["failures"][0]["tick"], result["stages"][0]["seconds"]) == (1, 181, 10)


_TIMES = st.floats(0, 30).map(lambda seconds: round(seconds, 2))
_LINES = st.builds(
    str.format,
    st.sampled_from(
        [
            "expect {} alive a",
            "expect by {} alive a",
            "expect never alive a {{ from {} }}",
            "expect always alive a {{ until {} }}",
            'at {} "seed:1"',
            'at 1 "seed:1" {{ vary {} }}',
            "expect {} nonsense",
            'entity "b{}"',
        ]
    ),
    _TIMES,
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(["", "duration 2", "duration 20"]), st.lists(_LINES, max_size=4), _LINES)
def test_adding_a_line_never_shortens_what_is_judged(tmp_path_factory, duration, lines, added):
    def windows(lines):
        text = ogt("stage", "; ".join([duration, "entity a; expect always alive a", *lines]))
        stage = read_stage(loads(text), Assets.around(tmp_path_factory.getbasetemp()), Report())
        return [window_of(expectation, stage) for expectation in stage.expectations]

    before, after = windows(lines), windows([*lines, added])
    assert len(after) >= len(before) > 0
    assert all(
        new.first == old.first and new.last >= old.last for old, new in zip(before, after, strict=False)
    )


def test_results_say_what_they_cover(playbench, project):
    write(project / "playbench/night.ogt", "mix", "")
    stage = stage_of(
        project,
        A + 'mix "night.ogt"; seed 4; at 1 "seed:1" { vary 1 }; expect always alive a; expect 2 alive a',
    )
    code, result = asked(playbench, "test", stage, "--seeds", 2, "--strict")
    assert (code, result["stages"]) == (
        0,
        [{"stage": str(stage), "seconds": 10, "seeds": [4, 5], "mix": "night.ogt"}],
    )
    keys = "passed", "runs", "seconds", "defaultDuration"
    assert [[each[key] for key in keys] for each in result["expectations"]] == [
        [2, 2, 10, True],
        [2, 2, 2, False],
    ]
    out = playbench("test", stage).out
    assert "judged up to 10 s, where the run ends by default" in out
    assert "Played 10 s at seed 4, with the mix night.ogt." in out


@pytest.mark.parametrize(
    ("body", "words", "code"),
    [
        (A + 'at 1 "despawn:a"; expect never command die a', ["test"], "empty-pass"),
        (A + 'at 1 "despawn:a"; expect never a.elapsed above 5', ["test"], "empty-pass"),
        (A + "expect never command die { from 12 }", ["test"], "empty-pass"),
        (PASSES, ["test", "--seeds", 3], "nothing-varies"),
        (PASSES, ["run", "--commands", "0.1:telport:a:1,0,0"], "script"),
        (PASSES + "; on dei { despawn self }", ["check"], "unused-rule"),
    ],
)
def test_a_doubtful_pass_is_said_and_fails_when_strict(playbench, project, body, words, code):
    stage = stage_of(project, body)
    exit_code, result = asked(playbench, *words, stage)
    assert (exit_code, [each["code"] for each in result["problems"]]) == (0, [code])
    assert playbench(*words, stage, "--strict").code == 1


def test_expecting_an_entity_to_be_gone_is_no_empty_pass(playbench, project):
    stage = stage_of(project, A + 'at 1 "despawn:a"; expect never alive a { from 2 }')
    assert playbench("test", stage, "--strict").code == 0


FAILS = ogt("stage", "entity a; expect never alive a")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("wide.ogt", FAILS.encode("utf-16"), "encoding"),
        ("slip.ogt", FAILS.replace("stage", "stgae").encode(), "unknown-type"),
        ("headless.ogt", b"entity a\n", "header"),
        ("saved.ogt.txt", FAILS.encode(), "unknown-file"),
    ],
)
def test_what_cannot_be_read_among_the_stages_fails(playbench, project, tmp_path, name, content, code):
    (project / "playbench" / name).write_bytes(content)
    for words in (["check"], ["test", "--junit", tmp_path / "j.xml"]):
        exit_code, result = asked(playbench, *words, project)
        assert (exit_code, named(result)) == (1, [(name, code)])
    assert ElementTree.parse(tmp_path / "j.xml").getroot().get("errors") == "1"
    assert [(Path(each.file).name, each.code) for each in in_the_window(project)] == [(name, code)]


def test_files_of_other_kinds_are_counted(playbench, project):
    (project / "assets/level.fbx").touch()
    assert "Not checked, being of other kinds: 1 .fbx." in playbench("check", project).out


@pytest.mark.parametrize("place", ["after many folders", "cooked", "link"])
def test_a_faulty_file_is_found_wherever_it_is(playbench, project, tmp_path, place):
    folder = {"cooked": project / "assets/ai/cooked", "link": tmp_path / "shared"}.get(
        place, project / "assets/z"
    )
    write(folder / "bad.ogt", "behaviour", "tree { wandr }")
    write(project / "cooked/bad.ogt", "behaviour", "tree { wandr }")
    for number in range(5100 if place == "after many folders" else 0):
        (project / f"assets/e{number}").mkdir()
    if place == "link":
        (project / "assets/linked").symlink_to(folder)
    code, result = asked(playbench, "check", project)
    assert (code, [each["file"] for each in result["problems"]]) == (1, [str(folder / "bad.ogt")])


def test_a_linked_stage_belongs_to_the_project_that_links_it(playbench, project, tmp_path):
    (project / "playbench").rename(tmp_path / "stages")
    (project / "playbench").symlink_to(tmp_path / "stages")
    for path in (project, project / "playbench/stage.ogt"):
        code, result = asked(playbench, "test", path)
        assert (code, result["passed"], result["problems"]) == (0, 1, [])


@pytest.mark.parametrize("target", ["..", "loop", "nowhere"])
def test_a_link_that_loops_or_leads_nowhere_is_one_error(playbench, project, target):
    (project / "assets/ai/loop").symlink_to(target)
    for command in ("check", "test"):
        code, result = asked(playbench, command, project)
        assert (code, named(result)) == (1, [("loop", "bad-link")])
    assert [each.code for each in in_the_window(project)] == ["bad-link"]


def test_a_typescript_project_gets_no_all_clear_over_a_faulty_declaration(playbench, tmp_path):
    (tmp_path / "og-project.json").write_text('{"version": 1, "engine": "0.9.0", "name": "a"}')
    (tmp_path / "content/ai").mkdir(parents=True)
    (tmp_path / "content/ai/a.ts").write_text("export default file.behaviour({ name: ")
    code, result = asked(playbench, "check", tmp_path, "--strict")
    assert (code, "a.ts" in dict(named(result))) == (1, True)


def in_the_window(project):
    session = Session(project)
    session.model(Validation)
    session.jobs.wait()
    session.close()
    return session.problems.all


def _append(line):
    return lambda path: path.write_text(f"{path.read_text()}{line}\n")


FAULTS = {
    "junk": lambda path: path.write_bytes(b"\xff\xfe junk \xe9"),
    "unknown line": _append("raduis 1"),
    "open block": _append("tree {"),
}
PLANTED = [
    ("project.ogt", "junk"),
    ("playbench/keep.ogt", "unknown line"),
    ("playbench/night.ogt", "open block"),
    ("assets/ai/imp.ogt", "unknown line"),
    ("assets/nav/keep.ogt", "unknown line"),
    ("assets/audio/bite.ogt", "open block"),
    ("assets/audio/music/calm.wav", "gone"),
    ("assets/audio/fire.wav", "junk"),
    ("assets/models/keep.glb", "junk"),
    ("assets/models/imp.glb", "junk"),
    ("src/components.ts", "junk"),
]


@pytest.mark.parametrize(("name", "fault"), PLANTED)
def test_all_agree_on_a_fault_in_any_file_that_a_stage_uses(playbench, demo, name, fault):
    stage = demo / "playbench/keep.ogt"
    kept = [line for line in stage.read_text().splitlines() if not line.startswith("duration")]
    document = loads("\n".join([*kept, "duration 0.1", ""]))
    timed = map(edits.remove, document.root.all("expect", "at"))
    stage.write_text(edits.apply(document, *timed).text + "expect 0 alive hero\n")
    FAULTS.get(fault, Path.unlink)(demo / name)

    def verdict(*words):
        code, result = asked(playbench, *words)
        return code, {
            (each["file"], each["line"], each["code"]) for each in result["problems"] if "tick" not in each
        }

    code, problems = verdict("check", demo)
    assert problems
    for words in (("check", stage), ("run", stage), ("test", demo)):
        assert verdict(*words) == (code, problems), words
    assert {(each.file, each.line, each.code) for each in in_the_window(demo)} == problems
    if code:
        with pytest.raises(engine.Refused):
            engine.load_stage(stage)
    else:
        assert {(each.file, each.line, each.code) for each in engine.load_stage(stage).warnings} == problems


JUNIT_10 = {  # of each element that we write: its children, and its required and its other attributes
    "testsuites": ("testsuite", "", "name time tests failures errors"),
    "testsuite": ("properties testcase", "name tests failures errors", "time skipped timestamp file"),
    "properties": ("property", "", ""),
    "property": ("", "name value", ""),
    "testcase": ("skipped error failure", "name", "time classname group"),
    "failure": ("", "", "type message"),
    "error": ("", "", "type message"),
}


def test_junit_keeps_to_the_strict_schema_and_no_report_names_the_checkout(playbench, project, monkeypatch):
    stage_of(project, PASSES + "; expect never alive a; expect 1 alive a { rate 0 0.5 }; bogus")
    (project / "playbench/wide.ogt").write_bytes(FAILS.encode("utf-16"))
    monkeypatch.chdir(project / "assets")
    files = {f"--{kind}": project / f"report.{kind}" for kind in ("junit", "html", "csv")}
    _, *printed = playbench("test", "..", *chain(*files.items()))
    root = ElementTree.parse(files["--junit"]).getroot()
    assert {element.tag for element in root.iter()} == JUNIT_10.keys()
    for element in root.iter():
        children, required, optional = (set(words.split()) for words in JUNIT_10[element.tag])
        assert {child.tag for child in element} <= children
        assert required <= element.attrib.keys() <= required | optional
        assert re.fullmatch(r"\d+(\.\d{1,3})?", element.get("time", "0"))
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["5", "2", "2"]
    assert Path(root.find(".//failure[@type='expectation']").text) == Path("../playbench/stage.ogt:9")
    assert not any(str(project) in text for text in (*printed, *map(Path.read_text, files.values())))


def test_playtest_results_go_out_of_date_with_the_files_that_they_used(project):
    session = Session(project)
    playtests = session.model(Playtests)
    playtests.start()
    session.jobs.wait()
    for name, summary in (("guard", "1 passed, 0 failed."), ("dies", "Out of date: 1 passed, 0 failed.")):
        file = session.project.open(project / f"assets/ai/{name}.ogt")
        file.edit("Edit", edits.insert(file.document.root, 'name "x"'))
        assert playtests.summary == summary
    assert "dies.ogt" in playtests.findings()[0].text
    assert "success" not in {finding.role for finding in playtests.findings()}
    playtests.start()
    session.jobs.wait()
    assert playtests.summary == "1 passed, 0 failed."
    session.close()
