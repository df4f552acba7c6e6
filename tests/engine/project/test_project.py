import pytest

from engine.ogt import edits
from engine.ogt.problems import Refused
from engine.project.preferences import Preferences
from engine.project.project import Project
from engine.project.recovery import Recovery
from engine.project.session import Session
from engine.project.validation import Validation

RECIPE = "assets/nav/keep.ogt"


def set_cell(file, size, gesture=None):
    file.edit("Change cell size", edits.put(file.document.root, "cellSize", [size]), gesture=gesture)


def write_outside(project, path, text):
    path.write_text(text)
    project.follow_disk(project.survey_disk())


def test_files_are_known_by_their_type_line_and_generated_folders_are_left_out(demo):
    (demo / "cooked").mkdir()
    (demo / "cooked/x.ogt").write_text("type behaviour\n")
    (demo / "assets/Loup garé.OGT").write_bytes(b"\xef\xbb\xbf# hi\r\ntype\tbehaviour\r\n")
    names = [path.name for path in Project(demo).files("behaviour")]
    assert "Loup garé.OGT" in names
    assert "x.ogt" not in names


def test_one_undo_walks_back_through_all_files_and_clears_the_marks(demo):
    project = Project(demo)
    recipe, settings = project.open(demo / RECIPE), project.open(demo / "project.ogt")
    drag = object()
    for size in ("0.3", "0.4"):
        set_cell(recipe, size, drag)
    settings.edit("Change tick", edits.put(settings.document.root, "tick", ["30"]))
    assert project.settings.rate == 30
    project.undo()
    assert project.modified == [recipe]
    project.undo()
    assert project.modified == []
    project.redo()
    assert "cellSize 0.4" in recipe.document.text
    assert project.settings.rate == 60


def test_an_outside_change_reloads_a_clean_file(demo):
    project = Project(demo)
    file, heard = project.open(demo / RECIPE), []
    project.file_changed.connect(heard.append)
    write_outside(project, file.path, file.document.text + "tileSize 16\n")
    assert file.document.root.first("tileSize")
    assert (file.modified, heard) == (False, [file.path])


@pytest.mark.parametrize("reload", [True, False])
def test_an_outside_change_to_an_edited_file_waits_for_a_choice(demo, reload):
    project = Project(demo)
    file = project.open(demo / RECIPE)
    theirs = file.document.text + "tileSize 16\n"
    set_cell(file, "0.3")
    mine = file.document.text
    file.path.write_text(theirs)
    with pytest.raises(Refused, match="another program"):
        project.save([file])
    assert (file.path.read_text(), file.document.text) == (theirs, mine)
    file.settle_conflict(reload=reload)
    project.save([file])
    assert file.path.read_text() == (theirs if reload else mine)
    assert bool(project.next_undo) is not reload


def test_our_own_save_is_no_outside_change(demo):
    project = Project(demo)
    file = project.open(demo / RECIPE)
    set_cell(file, "0.3")
    project.save([file])
    set_cell(file, "0.5")
    project.follow_disk(project.survey_disk())
    assert file.conflict is None
    assert "cellSize 0.5" in file.document.text


def test_a_file_that_vanishes_and_returns_is_reloaded(demo):
    project = Project(demo)
    file = project.open(demo / RECIPE)
    text = file.document.text + "tileSize 16\n"
    file.path.unlink()
    project.follow_disk(project.survey_disk())
    write_outside(project, file.path, text)
    assert project.open(file.path) is file
    assert (file.document.text, file.modified) == (text, False)


def test_a_new_file_never_takes_an_existing_name(demo):
    project = Project(demo)
    file = project.create(demo / RECIPE, "type navmesh\nversion 1\n---\n")
    assert file.path.name == "keep-2.ogt"
    assert file.path in project.files("navmesh")
    assert not file.path.exists()


def test_edits_come_back_after_a_crash_but_not_from_a_living_window(demo):
    first = Project(demo)
    journal = Recovery(first)
    set_cell(first.open(demo / RECIPE), "0.3")
    new = first.create(demo / "assets/ai/new.ogt", "type behaviour\n")
    journal.keep()
    assert Recovery(Project(demo)).lost_edits() == {}
    journal._lock.release(force=True)  # as the system does for a process that dies
    second = Project(demo)
    Recovery(second).restore()
    assert {file.path: file.document.text for file in second.modified} == {
        demo / RECIPE: first.open(demo / RECIPE).document.text,
        new.path: "type behaviour\n",
    }


def test_a_malformed_file_is_listed_with_its_line_and_leaves_when_mended(demo):
    bad = demo / "assets/ai/bad.ogt"
    bad.write_text('type behaviour\nversion 1\n---\ntree {\n  wait 1\n}\nname "oops\n')
    session = Session(demo)
    validation = session.model(Validation)
    session.jobs.wait()
    assert [(problem.file, problem.line) for problem in session.problems.all] == [(str(bad), 7)]
    file = session.project.open(bad)
    file.set_text("Mend", file.document.text.replace('"oops', "fine"))
    validation.check()
    session.jobs.wait()
    assert session.problems.all == []


@pytest.mark.parametrize("damage", [b"", b"{", b"[1]", b"\xff\xfe\x00", b'{"theme": 3}'])
def test_damaged_preferences_give_the_defaults(tmp_path, damage):
    (tmp_path / "p.json").write_bytes(damage)
    assert Preferences(tmp_path / "p.json").get("theme", "dark") == "dark"


def test_preferences_that_cannot_be_written_still_hold(tmp_path):
    (tmp_path / "file").touch()
    preferences, heard = Preferences(tmp_path / "file" / "p.json"), []
    preferences.unwritable.connect(heard.append)
    preferences.set("theme", "light")
    preferences.flush()
    assert (preferences.get("theme", "dark"), len(heard)) == ("light", 1)
