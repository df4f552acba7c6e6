import base64
import json

import pytest

from engine.level.gltf.writer import gltf_bytes
from engine.level.models import load_model
from engine.ogt.problems import Refused, Report
from engine.project import file_operations
from engine.project.checks import Checker
from engine.project.dependencies import Dependencies
from engine.project.model_import import add_model, read_model
from engine.project.project import Project
from engine.project.validation import Validation

STAGE = "playbench/keep.ogt"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def problems_on_disk(folder):
    project = Project(folder)
    return list(Checker(project.assets).check_all(project.files("stage", "mix", "import")))


def write_split_model(folder, demo):
    """A glTF whose buffer is a file of its own."""

    model = json.loads(gltf_bytes(load_model(demo / "assets/models/keep.glb", Report())))
    folder.mkdir()
    (folder / "hall.bin").write_bytes(base64.b64decode(model["buffers"][0]["uri"].partition(",")[2]))
    model["buffers"][0]["uri"] = "hall.bin"
    (folder / "hall.gltf").write_text(json.dumps(model))
    return folder / "hall.gltf"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("assets/ai/guard.ogt", "assets/foes/garde forestier é.ogt"),
        ("assets/audio/alarm.wav", "assets/audio/siren.wav"),
        ("assets/audio/music/calm.wav", "assets/calm.wav"),
        ("assets/nav/keep.ogt", "assets/nav/castle.ogt"),
        ("assets/models/guard.glb", "assets/models/Guard.glb"),
        ("playbench/night.ogt", "playbench/mixes/night.ogt"),
        ("playbench/keep.ogt", "playbench/raids/keep.ogt"),
        ("assets/audio", "assets/sounds"),
    ],
)
def test_a_rename_leaves_a_sound_project_on_disk_and_is_one_undo_step(demo, old, new):
    project, before = Project(demo), contents(demo)
    file_operations.rename(project, demo / old, demo / new)
    assert ((demo / old).exists(), (demo / new).exists(), project.modified) == (False, True, [])
    assert problems_on_disk(demo) == []
    after = contents(demo)
    project.undo()
    assert (contents(demo), project.modified, project.next_undo) == (before, [], None)
    project.redo()
    assert contents(demo) == after


def test_steps_stems_settings_and_layouts_follow(demo):
    (demo / "assets/audio/alarm.wav.ogt").write_text("type import\nversion 1\n---\n")
    lines = 'at 1 "play:audio/alarm.wav"\nat 2 "play:alarm:1,0,1"\nexpect by 9 playing alarm\n'
    (demo / STAGE).write_text((demo / STAGE).read_text() + lines)
    project = Project(demo)
    file_operations.rename(project, demo / "assets/audio/alarm.wav", demo / "assets/audio/siren.wav")
    file_operations.rename(project, demo / "assets/ai/guard.ogt", demo / "assets/ai/warden.ogt")
    assert (demo / STAGE).read_text().endswith(lines.replace("alarm", "siren"))
    assert (demo / "assets/audio/siren.wav.ogt").exists()
    assert [path.name for path in (demo / "playbench/layouts/ai").iterdir()] == ["warden.ogt"]


@pytest.mark.parametrize(
    "new",
    ["assets/ai/imp.ogt", "assets/ai/guard.txt", "../guard.ogt", "assets/.guard.ogt", "assets/ai/ok.ogt"],
)
def test_a_rename_that_cannot_be_whole_changes_nothing(demo, new):
    (demo / STAGE).chmod(0o444)
    project, before = Project(demo), contents(demo)
    with pytest.raises(Refused):
        file_operations.rename(project, demo / "assets/ai/guard.ogt", (demo / new).resolve())
    assert (contents(demo), project.modified, project.next_undo) == (before, [], None)


def test_a_model_is_not_parted_from_its_buffer(demo):
    model = write_split_model(demo / "assets/hall", demo)
    project = Project(demo)
    with pytest.raises(Refused, match=r"hall\.bin"):
        file_operations.rename(project, model, demo / "assets/hall.gltf")
    file_operations.rename(project, model.parent, demo / "assets/models/hall")
    assert len(load_model(demo / "assets/models/hall/hall.gltf", Report())) > 0


def test_an_import_brings_the_buffer_and_replaces_nothing(demo, tmp_path):
    model, project = write_split_model(tmp_path / "outside", demo), Project(demo)
    (demo / "assets/models/hall.bin").write_bytes(b"another")
    copy = add_model(project, read_model(model))[0]
    assert len(load_model(copy, Report())) > 0
    assert (demo / "assets/models/hall.bin").read_bytes() == b"another"
    project.undo()
    assert list(copy.parent.glob("hall.*")) == []


def test_a_copy_and_a_deletion_keep_unsaved_edits_and_are_undone(demo):
    project, before = Project(demo), contents(demo)
    guard = project.open(demo / "assets/ai/guard.ogt")
    guard.set_text("Edit", guard.document.text + "# mine\n")
    copy = file_operations.duplicate(project, guard.path)
    file_operations.delete(project, guard.path)
    assert (copy.read_text().endswith("# mine\n"), guard.path.exists()) == (True, False)
    assert [path.name for path in (demo / "playbench/layouts/ai").iterdir()] == [copy.name]
    project.undo()
    assert project.open(guard.path).document.text.endswith("# mine\n")
    project.undo()
    project.undo()
    project.save(project.modified)
    assert contents(demo) == before


def test_the_graph_follows_edits_and_reaches_through_other_files(session, demo):
    graph, model, stage = session.model(Dependencies), demo / "assets/models/keep.glb", demo / STAGE
    assert graph.affected_by([model]) == {model, demo / "assets/nav/keep.ogt", stage}
    assert [each.entry.key for each in graph.references_to(demo / "playbench/night.ogt")] == ["mix"]
    file = session.project.open(stage)
    file.set_text("Edit", file.document.text.replace('navmesh "nav/keep.ogt"', ""))
    session.jobs.wait()
    assert stage not in graph.affected_by([model])


def test_an_edit_has_only_what_it_can_affect_checked_again(session, demo, monkeypatch):
    validation, checked = session.model(Validation), set()
    session.jobs.wait()
    check = Checker.check
    monkeypatch.setattr(Checker, "check", lambda self, path: checked.add(path.name) or check(self, path))
    file = session.project.open(demo / "assets/audio/ui/hover.ogt")
    file.set_text("Edit", file.document.text + "# mine\n")
    validation.check()
    session.jobs.wait()
    assert checked == {"hover.ogt", "night.ogt", "keep.ogt"}


def test_a_rename_in_a_linked_folder_keeps_its_edits_and_its_references(demo, tmp_path):
    (demo / "assets/ai").rename(tmp_path / "elsewhere")
    (demo / "assets/ai").symlink_to(tmp_path / "elsewhere")
    project = Project(demo)
    guard = project.open(demo / "assets/ai/guard.ogt")
    guard.set_text("Edit", guard.document.text + "# mine\n")
    file_operations.rename(project, demo / "assets/ai/guard.ogt", demo / "assets/ai/warden.ogt")
    assert ((tmp_path / "elsewhere/warden.ogt").read_text().endswith("# mine\n"), project.modified) == (
        True,
        [],
    )
    assert '"ai/warden.ogt"' in (demo / STAGE).read_text()
