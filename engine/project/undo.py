"""One history of all that the user did to a project, in the order that they did it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from psygnal import Signal

from engine.ogt.problems import Refused

MAX_REMEMBERED_CHARACTERS = 256 << 20


class Outdated(Refused):
    """A step no longer fits what it changed, and never will again."""


@dataclass(frozen=True)
class Change:
    """Something goes from one value to another: a file's text, its place, a stage's recorded inputs."""

    subjects: tuple[Hashable, ...]
    """What it alters. A file is known by its path."""
    before: Any
    after: Any
    apply: Callable[[Any, Any], object]
    """Takes the present value and the wanted one. If it raises, it has changed nothing."""

    @property
    def inverse(self) -> "Change":
        return replace(self, before=self.after, after=self.before)


@dataclass(eq=False)
class UndoStep:
    label: str
    changes: list[Change]

    @property
    def subjects(self) -> set[Hashable]:
        return {subject for change in self.changes for subject in change.subjects}

    @property
    def characters(self) -> int:
        return sum(len(change.before) for change in self.changes if isinstance(change.before, str))

    def add(self, change: Change) -> None:
        """A change that carries on from an earlier one merges with it, and both go if they cancel out."""
        related = (n for n, other in enumerate(self.changes) if set(other.subjects) & set(change.subjects))
        place = max(related, default=None)
        if place is not None and (earlier := self.changes[place]).subjects == change.subjects:
            merged = replace(earlier, after=change.after)
            self.changes[place : place + 1] = [merged] if merged.before != merged.after else []
        else:
            self.changes.append(change)


class UndoHistory:
    """Steps are done, undone and redone whole or not at all."""

    changed = Signal()

    def __init__(self, finish: Callable[[set[Hashable]], object] = lambda subjects: None) -> None:
        """`finish` is the last part of every step, in either direction, and may refuse it."""
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._finish = finish
        self._gesture: Hashable = None
        self._open: list[Change] | None = None
        self._held: list[Callable[[], object]] | None = None

    @contextmanager
    def step(self, label: str, gesture: Hashable = None) -> Iterator[None]:
        """All that is performed inside is one step, which an exception takes back.

        Steps of one `gesture`, such as a drag, merge. A step inside another is part of it.
        """
        is_outermost = self._open is None
        changes = self._open = [] if self._open is None else self._open
        first = len(changes)
        try:
            yield
            if is_outermost and changes:
                with self.holding_news():
                    self._finish(UndoStep(label, changes).subjects)
                    step, changes, self._open = UndoStep(label, changes), [], None
                    self._push(step, gesture)
        except BaseException:
            made, changes[first:] = changes[first:], []
            with self.holding_news():
                self._take_back(made, finish=is_outermost)
            raise
        finally:
            if is_outermost:
                self._open = None

    def perform(self, label: str, change: Change, gesture: Hashable = None) -> None:
        """Make a change, as a step or as part of the step that is open."""
        if change.before != change.after:
            with self.holding_news(), self.step(label, gesture):
                change.apply(change.before, change.after)
                assert self._open is not None
                self._open.append(change)

    def announce(self, emit: Callable[[], object]) -> None:
        """For a change's `apply`: listeners are told once the history agrees with what they will see."""
        if self._held is None:
            emit()
        else:
            self._held.append(emit)

    def undo(self) -> None:
        """Raises `Refused`, with nothing undone."""
        if self.done:
            self._cross(self.done, self.undone, _inverse(self.done[-1].changes))

    def redo(self) -> None:
        if self.undone:
            self._cross(self.undone, self.done, self.undone[-1].changes)

    def latest(self, subject: Hashable) -> UndoStep | None:
        return next((step for step in reversed(self.done) if subject in step.subjects), None)

    def forget(self, subjects: Iterable[Hashable]) -> None:
        """Drop the steps of things that were changed from outside, and the steps that lie behind those."""
        outdated = set(subjects)
        for steps in (self.done, self.undone):
            lost, kept = set(outdated), []
            for step in reversed(steps):
                if lost.isdisjoint(step.subjects):
                    kept.append(step)
                else:
                    lost |= step.subjects
                    self._gesture = None
            steps[:] = reversed(kept)
        self.announce(self.changed.emit)

    def _push(self, made: UndoStep, gesture: Hashable) -> None:
        continues = (
            gesture is not None and gesture == self._gesture and made.subjects & self.done[-1].subjects
        )
        step = self.done.pop() if continues else UndoStep(made.label, [])
        for change in made.changes:
            step.add(change)
        self._gesture = gesture if step.changes else None
        if step.changes:
            self.done.append(step)
            self.undone.clear()
        excess = 0 if continues else sum(step.characters for step in self.done) - MAX_REMEMBERED_CHARACTERS
        while excess > 0 and len(self.done) > 1:
            excess -= self.done.pop(0).characters
        self.announce(self.changed.emit)

    def _cross(self, source: list[UndoStep], target: list[UndoStep], changes: Sequence[Change]) -> None:
        step, made, self._gesture = source[-1], [], None
        with self.holding_news():
            try:
                for change in changes:
                    change.apply(change.before, change.after)
                    made.append(change)
                self._finish(step.subjects)
            except Refused as refusal:
                self._take_back(made)
                if isinstance(refusal, Outdated):
                    self.forget(step.subjects)
                raise
            if step in source:  # saving may have found an outside change, and dropped it
                target.append(source.pop())
            self.announce(self.changed.emit)

    def _take_back(self, made: list[Change], *, finish: bool = True) -> None:
        for change in _inverse(made):
            change.apply(change.before, change.after)
        if made and finish:
            self._finish(UndoStep("", made).subjects)

    @contextmanager
    def holding_news(self) -> Iterator[None]:
        """Listeners hear nothing until the end, and so never see a step half done."""
        if self._held is not None:
            yield
            return
        held = self._held = []
        try:
            yield
        finally:
            self._held = None
            for emit in held:
                emit()


def _inverse(changes: Sequence[Change]) -> list[Change]:
    return [change.inverse for change in reversed(changes)]
