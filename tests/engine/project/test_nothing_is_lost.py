"""Any order of edits, inputs, undo, saves, outside changes and crashes.

Everything that is written carries a mark of its own. A mark may vanish only when its step is undone, when
its writer deletes it, or by the user's answer to a question.
"""

import re
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from engine.ogt.problems import Refused
from engine.project import file_operations
from engine.project.project import Project
from engine.project.recovery import Recovery
from engine.project.unsaved_inputs import InputList
from engine.project.user_data import user_folder
from engine.sim.script.steps import Step

HEAD = "type stage\nversion 1\n---\n"
FIRST = {"a.ogt": HEAD + 'mix "b.ogt"\n', "b.ogt": HEAD.replace("\n", "\r\n"), "c.ogt": "\ufeff" + HEAD}
NAMES = st.sampled_from([*FIRST, "d.ogt"])


def marks_in(*texts):
    return {mark for text in texts for mark in re.findall(r"mark\d+", text)}


def marks_of(*paths):
    return marks_in(*(path.read_bytes().decode("latin-1") for path in paths if path.is_file()))


class Work(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.numbers = folder, count()
        for name, text in FIRST.items():
            (folder / name).write_bytes(text.encode())
        self.owed = set()
        self.steps = {}
        """The marks that each undo step wrote, in the order of the steps."""
        self.has_deleted = False
        self.start()

    def start(self):
        self.project = Project(self.folder)
        self.recovery = Recovery(self.project)

    def mark(self):
        return f"mark{next(self.numbers)}"

    def act(self, action, *marks):
        """One thing that the user does, which happens whole or not at all."""
        before = self.in_memory()
        try:
            action()
        except Refused:
            assert self.in_memory() - self.on_disk() <= before
            return
        if (step := self.project.next_undo) and step not in self.steps:
            self.steps[step] = set(marks)
            self.owed |= set(marks)

    def append(self, name, mark):
        file = self.project.open(self.folder / name)
        file.set_text("Edit", f"{file.document.text}# {mark}\n")

    def in_memory(self):
        texts = (file.document.text for file in self.project.open_files.values())
        return marks_in(*texts, repr(self.project.inputs.by_stage))

    def on_disk(self):
        deleted = user_folder("deleted", self.folder).rglob("*") if self.has_deleted else ()
        return marks_of(*self.folder.iterdir(), *deleted)

    @initialize(is_alone=st.sampled_from([False, False, True]))
    def choose(self, is_alone):
        self.is_alone = is_alone

    @rule(names=st.lists(NAMES, min_size=1, max_size=3))
    def edit(self, names):
        marks = [self.mark() for _ in names]

        def edit_all():
            with self.project.step("Edit"):
                for name, mark in zip(names, marks, strict=True):
                    self.append(name, mark)

        self.act(edit_all, *marks)

    @rule(name=NAMES)
    def create(self, name):
        mark = self.mark()
        self.act(lambda: self.project.create(self.folder / name, f"{HEAD}# {mark}\n"), mark)

    @rule(name=NAMES, is_saved=st.booleans())
    def record_an_input(self, name, is_saved):
        stage, inputs, mark = self.folder / name, self.project.inputs, self.mark()
        steps = inputs.by_stage[stage].steps if stage in inputs.by_stage else ()
        if stage in self.project.files():
            self.act(
                lambda: inputs.set("", stage, InputList((*steps, (9, Step("restart", (mark,)))), 60)), mark
            )
        if is_saved:
            self.act(lambda: inputs.write_into(stage))

    @rule(name=NAMES, other=NAMES)
    def rename(self, name, other):
        if self.folder / other not in self.project.inputs.by_stage:
            self.act(lambda: file_operations.rename(self.project, self.folder / name, self.folder / other))

    @rule(name=NAMES)
    def delete(self, name):
        self.has_deleted = True
        self.owed -= marks_in(repr(self.project.inputs.by_stage.get(self.folder / name)))
        self.act(lambda: file_operations.delete(self.project, self.folder / name))

    @rule()
    def undo(self):
        done = self.project.history.done
        assert done == [step for step in self.steps if step in done]
        if step := self.project.next_undo:
            self.act(self.project.undo)
            if step is self.project.next_redo:
                self.owed -= self.steps[step]
                assert not self.steps[step] & self.in_memory()

    @rule()
    def redo(self):
        if step := self.project.next_redo:
            self.act(self.project.redo)
            if step is self.project.next_undo:
                self.owed |= self.steps[step]

    @rule()
    def save(self):
        self.act(lambda: self.project.save(self.project.modified))
        assert all(file.conflict for file in self.project.modified)

    @precondition(lambda self: not self.is_alone)
    @rule(name=NAMES, is_readable=st.sampled_from([True, True, False]), is_noticed=st.booleans())
    def write_outside(self, name, is_readable, is_noticed):
        path, mark = self.folder / name, self.mark()
        old = path.read_bytes() if path.exists() else HEAD.encode()
        path.write_bytes(
            old.replace(b"\xe9", b"") + f"# {mark}{'' if is_readable else 'é'}\n".encode("cp1252")
        )
        self.owed.add(mark)
        if is_noticed:
            self.notice()

    @precondition(lambda self: not self.is_alone)
    @rule(name=NAMES, is_readable=st.booleans(), is_noticed=st.booleans())
    def both_write(self, name, is_readable, is_noticed):
        self.edit([name])
        self.write_outside(name, is_readable, is_noticed)

    @precondition(lambda self: not self.is_alone)
    @rule(name=NAMES)
    def delete_outside(self, name):
        self.owed -= marks_of(self.folder / name)
        self.forget_marks(marks_of(self.folder / name))
        (self.folder / name).unlink(missing_ok=True)

    @precondition(lambda self: not self.is_alone)
    @rule()
    def notice(self):
        self.project.follow_disk(self.project.survey_disk())

    @precondition(lambda self: any(file.conflict for file in self.project.open_files.values()))
    @rule(reload=st.booleans())
    def answer(self, reload):
        self.notice()
        for file in [file for file in self.project.open_files.values() if file.conflict][:1]:
            mine, theirs = marks_in(file.document.text), marks_of(file.path)
            self.owed -= mine - theirs if reload else theirs - mine
            file.settle_conflict(reload=reload)

    @precondition(lambda self: not self.is_alone)
    @rule(name=st.none() | NAMES)
    def crash_and_restore(self, name):
        self.recovery.keep()
        self.recovery._lock.release(force=True)  # as the system does for a process that dies
        if name:
            self.write_outside(name, is_readable=True, is_noticed=False)
        self.start()
        lost = marks_in(*self.recovery.lost_edits().values(), repr(self.recovery.lost_inputs()))
        self.act(self.recovery.restore, *lost - self.on_disk())

    def forget_marks(self, marks):
        for written in self.steps.values():
            written -= marks

    @invariant()
    def nothing_is_lost(self):
        assert self.owed <= self.in_memory() | self.on_disk()

    def teardown(self):
        self.recovery.close()
        self.save()
        self.nothing_is_lost()
        if getattr(self, "is_alone", False):
            while self.project.next_undo:
                self.project.undo()
            self.project.save(self.project.modified)
            assert {path.name: path.read_bytes().decode() for path in self.folder.iterdir()} == FIRST
            assert not self.project.has_unsaved_work


def test_nothing_is_lost_unasked_and_undoing_everything_gives_the_first_bytes(tmp_path_factory, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    run_state_machine_as_test(
        lambda: Work(tmp_path_factory.mktemp("work")),
        settings=settings(max_examples=60, stateful_step_count=40),
    )
