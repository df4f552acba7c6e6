import json

import pytest

from engine.ogt.problems import Refused
from engine.project.autosave import Autosave
from engine.project.project import Project
from engine.project.recovery import Recovery
from engine.project.user_data import user_folder

GUARD, IMP = "assets/ai/guard.ogt", "assets/ai/imp.ogt"


@pytest.fixture
def project(session):
    return session.project


def append(project, name, line, gesture=None):
    file = project.open(project.folder / name)
    file.set_text("Edit", f"{file.document.text}# {line}\n", gesture)
    return file


def change_outside(project, name, added=b"# theirs\n"):
    path = project.folder / name
    path.write_bytes(path.read_bytes() + added)
    project.follow_disk(project.survey_disk())


def die(project):
    recovery = Recovery(project)
    recovery.keep()
    recovery._lock.release(force=True)


def test_a_reload_is_no_undo_step(project):
    guard = append(project, GUARD, "saved")
    project.save([guard])
    imp = append(project, IMP, "mine")
    change_outside(project, GUARD)
    project.undo()
    assert (imp.modified, project.next_undo) == (False, None)
    project.save(project.modified)
    assert guard.path.read_text().endswith("# saved\n# theirs\n")


def test_a_reload_never_leaves_half_a_step_to_undo(project):
    append(project, "project.ogt", "apart")
    append(project, IMP, "before")
    with project.step("Both"):
        append(project, GUARD, "both")
        imp = append(project, IMP, "both")
    project.save(project.modified)
    change_outside(project, GUARD)
    while project.next_undo:
        project.undo()
    assert [file.path.name for file in project.modified] == ["project.ogt"]
    assert imp.document.text.endswith("# before\n# both\n")


def test_a_step_that_fails_leaves_nothing_behind(project):
    files = project.files()
    with pytest.raises(Refused), project.step("All or nothing"):
        append(project, GUARD, "mine")
        project.create(project.folder / "assets/new.ogt", "type behaviour\n")
        project.delete(project.folder / "assets/audio/alarm.wav")
        project.move(project.folder / IMP, project.folder / GUARD)
    assert (project.modified, project.next_undo, project.files()) == ([], None, files)
    assert all(path.exists() for path in files)


def test_a_drag_over_two_files_is_one_step_and_listeners_see_its_undo_whole(project):
    drag, seen = object(), []
    for number in range(3):
        with project.step("Drag", drag):
            append(project, GUARD, number)
            append(project, IMP, number)
    project.file_changed.connect(lambda: seen.append(len(project.modified)))
    project.undo()
    assert (seen, project.next_undo) == ([0, 0], None)


def test_a_new_edit_to_any_file_ends_redo(project):
    append(project, GUARD, "undone")
    project.undo()
    append(project, IMP, "mine")
    assert project.next_redo is None


@pytest.mark.parametrize("is_saved", [False, True])
def test_creating_a_file_is_undone_and_redone(project, is_saved):
    file = project.create(project.folder / "assets/new.ogt", "type behaviour\n")
    project.save([file] * is_saved)
    project.undo()
    assert (file.path in project.files(), file.path.exists(), project.modified) == (False, False, [])
    project.redo()
    assert project.modified == [file]


@pytest.mark.parametrize("is_noticed", [False, True])
def test_a_clean_file_that_is_taken_away_closes_and_an_edited_one_stays(project, is_noticed):
    clean, edited = project.open(project.folder / GUARD), append(project, IMP, "mine")
    clean.path.rename(clean.path.with_stem("warden"))
    edited.path.unlink()
    if is_noticed:
        project.follow_disk(project.survey_disk())
    project.save([clean, edited])
    assert (clean.path.exists(), clean.path in project.open_files) == (False, False)
    assert edited.path.read_text().endswith("# mine\n")


def test_a_clean_file_saved_outside_in_another_encoding_is_named_and_closes(session, project):
    file, heard = project.open(project.folder / GUARD), []
    session.noticed.connect(lambda text: heard.append(text))
    change_outside(project, GUARD, "# garé\n".encode("cp1252"))
    assert heard == ["Another program changed guard.ogt. This is not UTF-8 text. Save it as UTF-8."]
    assert file.path not in project.open_files


def test_an_unreadable_version_is_replaced_only_after_keep_mine(project):
    file = append(project, GUARD, "mine")
    change_outside(project, GUARD, b"# \xe9\n")
    with pytest.raises(Refused, match=r"`guard\.ogt` was changed"):
        project.save([file])
    file.settle_conflict(reload=False)
    project.save([file])
    assert file.path.read_text().endswith("# mine\n")


def test_a_restore_over_an_outside_change_is_a_conflict(project):
    append(project, GUARD, "mine")
    append(project, IMP, "mine")
    die(project)
    change_outside(project, GUARD)
    later = Project(project.folder)
    Recovery(later).restore()
    with pytest.raises(Refused, match="another program"):
        later.save(later.modified)
    assert [file.path.name for file in later.modified if file.conflict] == ["guard.ogt"]
    assert (project.folder / GUARD).read_text().endswith("# theirs\n")
    assert (project.folder / IMP).read_text().endswith("# mine\n")


def test_each_crash_is_offered_in_turn(demo):
    for line in ("first", "second"):
        append(project := Project(demo), GUARD, line)
        die(project)
    recovery, offered = Recovery(Project(demo)), set()
    while edits := recovery.lost_edits():
        offered.add(edits[demo / GUARD].split()[-1])
        recovery.discard()
    assert offered == {"first", "second"}


@pytest.mark.parametrize("damage", ["{", "[1]", '{"files": 3}', '{"version": 99, "files": {}}'])
def test_a_journal_that_cannot_be_read_is_named_and_left(demo, damage):
    journal = user_folder("unsaved", demo) / "old.json"
    journal.parent.mkdir(parents=True)
    journal.write_text(damage)
    assert (Recovery(Project(demo)).unreadable, journal.read_text()) == ([journal], damage)


def test_the_journal_is_kept_while_a_frame_listener_keeps_raising(session, project):
    session.frame.connect(lambda: 1 / 0)
    session.model(Autosave)
    file = append(project, GUARD, "mine")
    for _ in range(3):
        with pytest.raises(Exception, match="ZeroDivisionError"):
            session.advance(0.1)
    journal = next(user_folder("unsaved", project.folder).glob("*.json"))
    assert json.loads(journal.read_text())["files"] == {str(file.path): file.document.text}


def test_a_notice_names_the_file_that_cannot_be_read(session, project):
    heard = []
    session.noticed.connect(lambda text: heard.append(text))
    change_outside(project, GUARD, b"# \xe9\n")
    session.open(project.folder / GUARD)
    assert heard == ["guard.ogt: This is not UTF-8 text. Save it as UTF-8."]
