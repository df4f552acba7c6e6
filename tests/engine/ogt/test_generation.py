import json

import pytest

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.generation import Generation
from engine.ogt.parser import load
from engine.ogt.problems import Report
from engine.ogt.project_file import check_project
from engine.ogt.spelling import new_file

PROJECT_SOURCE = """import { defineProject } from "@origingame/engine/author";
export default defineProject({ id: "x", entry: "src/main.ts", %s });
"""


def settings_of(folder):
    report = Report()
    return check_project(Assets.around(folder), report), report


def typescript_project(folder, members="", **marker):
    (folder / "og-project.json").write_text(
        json.dumps({"version": 1, "engine": "0.9.0", "name": "N"} | marker)
    )
    (folder / "project.ts").write_text(PROJECT_SOURCE % members)


def test_scenario_1_the_json_marker_wins_and_the_text_one_is_unread(tmp_path):
    typescript_project(tmp_path)
    (tmp_path / "project.ogt").write_text(new_file("project", "tick 30", "broken {"))
    settings, report = settings_of(tmp_path)
    assert (settings.generation, settings.rate, report) == (Generation.TYPESCRIPT, 60, [])
    assert settings.release == "Origin 0.9.0, TypeScript"


@pytest.mark.parametrize("marker", [{"version": 2}, {"engine": "latest"}, {"name": ""}, {"tick": 60}])
def test_scenario_1_a_faulty_marker_is_refused(tmp_path, marker):
    typescript_project(tmp_path, **marker)
    assert [problem.code for problem in settings_of(tmp_path)[1].errors] == ["bad-marker"]


@pytest.mark.parametrize(("form", "flat"), [("2d", True), ("2.5d", False), ("3d", False)])
def test_the_ground_plane_follows_form(tmp_path, form, flat):
    lines = 'engine "0.9.0"', "create {", f'form "{form}"', "}"
    (tmp_path / "project.ogt").write_text(new_file("project", *lines))
    assert settings_of(tmp_path)[0].flat is flat
    typescript_project(tmp_path, f"create: {{ form: '{form}' }}")
    assert settings_of(tmp_path)[0].flat is flat


def test_project_source_may_spread_what_it_imports(tmp_path):
    typescript_project(tmp_path, "...shared, seed: 7")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/shared.ts").write_text(
        "const HALF = 15;\nexport const shared = { tick: 2 * HALF } as const;"
    )
    source = tmp_path / "project.ts"
    source.write_text('import { shared } from "./lib/shared.js";\n' + source.read_text())
    settings, report = settings_of(tmp_path)
    assert (settings.rate, settings.seed, report) == (30, 7, [])


@pytest.mark.parametrize(
    ("engine", "word", "generation"),
    [
        (None, "Sequence", Generation.EARLY_TEXT),
        ("0.7.7", "Sequence", Generation.EARLY_TEXT),
        ("0.8.1", "steps", Generation.EARLY_TEXT),
        ("0.8.1-dev.3", "Sequence", Generation.LATE_TEXT),
        ("0.10.0", "steps", Generation.LATE_TEXT),
        ("dev.20261101.1", "steps", Generation.LATE_TEXT),
    ],
)
def test_a_text_project_goes_by_its_engine_and_for_0_8_by_its_words(tmp_path, engine, word, generation):
    (tmp_path / "project.ogt").write_text(new_file("project", f'engine "{engine}"' if engine else ""))
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/a.ogt").write_text(new_file("behaviour", "tree {", f"{word} {{", "stop", "}", "}"))
    assert settings_of(tmp_path)[0].generation is generation


@pytest.mark.parametrize(
    "lines", [('engine "0.9.0"', 'profile "2d"'), ('engine "0.1.0"', "create {", 'form "2d"', "}")]
)
def test_another_releases_ground_plane_is_obeyed_with_a_warning_and_a_fix(tmp_path, lines):
    (path := tmp_path / "project.ogt").write_text(new_file("project", *lines))
    settings, (problem,) = settings_of(tmp_path)
    assert (settings.flat, problem.code) == (True, "other-release")
    path.write_text(edits.apply(load(path), problem.repair).text)
    assert settings_of(tmp_path) == (settings, [])
