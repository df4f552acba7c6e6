"""What the first release wrote still opens whole, and its manual's programs still run.

Everything in `first/` was written by commit 75c2d08, and never changes. PROJECT stands for the demo's folder.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from app.window import WORKSPACES
from engine.editor.behaviour.positions import Positions
from engine.ogt.parser import dumps
from engine.project.checks import Checker
from engine.project.preferences import Preferences
from engine.project.project import Project
from engine.project.recovery import Recovery
from engine.project.user_data import user_folder

FIRST = Path(__file__).parent / "first"
EXAMPLES = re.findall(r"```python\n(.*?)```", (FIRST / "api.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def old_demo(demo):
    """Its own text and Oggs, around today's models and WAVs."""
    for path in [*demo.rglob("*.ogt"), *demo.rglob("*.ts")]:
        path.unlink()
    return shutil.copytree(FIRST / "demo", demo, dirs_exist_ok=True)


def install(name, path, project):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = (FIRST / name).read_text().replace("PROJECT", json.dumps(str(project))[1:-1])
    path.write_text(text)
    return json.loads(text)


def test_its_demo_has_no_problems_but_its_oggs_and_loses_no_byte(old_demo):
    project = Project(old_demo)
    problems = Checker(project.assets).check_all(project.files())
    assert sorted((Path(each.file), each.severity, each.code) for each in problems) == [
        (path, "warning", "cook-refuses") for path in sorted(old_demo.rglob("*.ogg"))
    ]
    texts = list((FIRST / "demo").rglob("*.ogt"))
    assert len(texts) == 18
    for path in texts:
        opened = project.open(old_demo / path.relative_to(FIRST / "demo"))
        assert dumps(opened.document).encode() == path.read_bytes()


def test_its_layout_file_places_every_state(old_demo):
    corners = Positions(Project(old_demo), old_demo / "assets/ai/guard.ogt").corners
    assert corners == {"patrol": 48, "alert": 16 + 144j, "chase": 336j, "search": 48 + 608j}


@pytest.mark.parametrize("number", range(2))
def test_its_manuals_examples_run(number, old_demo, monkeypatch):
    monkeypatch.chdir(old_demo)
    assert "assert" in EXAMPLES[number]
    exec(EXAMPLES[number], {})


def test_its_preferences_and_panel_layouts_are_used(old_demo, open_window):
    stored = install("preferences.json", Preferences().path, old_demo)
    window = open_window(old_demo)
    preferences, dock = window.session.preferences, window.docks.manager.findDockWidget
    assert (preferences.recent_projects, preferences.get("theme", "")) == ([old_demo], "light")
    assert window.workspace.id == "behaviour"
    assert dock("palette").isClosed() and dock("senses").dockAreaWidget() is dock("graph").dockAreaWidget()
    window.show_workspace("simulate")
    declared = next(workspace.layout for workspace in WORKSPACES if workspace.id == "simulate")
    assert [panel for tabs in declared.places for panel in tabs if dock(panel).isClosed()] == ["console"]
    window.shut_down()
    assert json.loads(preferences.path.read_text()).keys() >= stored.keys()


def test_its_journal_comes_back_and_asks_since_it_has_no_base_text(old_demo):
    texts = install("journal.json", user_folder("unsaved", old_demo) / "old.json", old_demo)["files"]
    project = Project(old_demo)
    Recovery(project).restore()
    assert {str(file.path): file.document.text for file in project.modified} == texts
    assert [file.path.name for file in project.modified if file.conflict] == ["guard.ogt"]
