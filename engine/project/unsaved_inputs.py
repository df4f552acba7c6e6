"""What the user did to each stage's run, until it is saved into the stage or discarded."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.ogt import edits
from engine.ogt.document import Document
from engine.ogt.spelling import quote, spell_number
from engine.project.open_file import OpenFile
from engine.project.undo import Change, UndoHistory
from engine.sim.script.steps import Step

_TIME_DECIMALS = 4


class InputList(NamedTuple):
    steps: tuple[tuple[int, Step], ...]
    """Each with its tick, in order."""
    rate: int
    seed: int | None = None
    """Of the run that they were recorded in, unless that was the stage's own."""

    def written_into(self, stage: Document) -> edits.Edit:
        lines = (
            f"at {spell_number(round(tick / self.rate, _TIME_DECIMALS))} {quote(str(step))}"
            for tick, step in self.steps
        )
        return edits.insert(stage.root, "\n".join(lines))


class UnsavedInputs:
    """They are in the undo history and the journal, as a file's edits are. The run follows what is here."""

    changed = Signal(Path, bool)
    """A stage, and whether its inputs went into its text or came back out, which makes another run."""

    def __init__(self, history: UndoHistory, open_file: Callable[[Path], OpenFile]) -> None:
        self.by_stage: dict[Path, InputList] = {}
        self._history, self._open = history, open_file

    def set(
        self,
        label: str,
        stage: Path,
        inputs: InputList | None,
        gesture: Hashable = None,
        *,
        with_text: bool = False,
    ) -> None:
        """`with_text` says that the stage's text changes to suit them, so that its run begins again."""
        wanted = inputs if inputs and inputs.steps else None
        self._history.perform(label, self._change(stage, wanted, is_in_text=with_text), gesture)

    def discard(self, stage: Path) -> None:
        self.set("Discard the recorded inputs", stage, None)

    def write_into(self, stage: Path) -> None:
        """Make them `at` lines of the stage, as one undo step. Raises `Refused`."""
        if inputs := self.by_stage.get(stage):
            file = self._open(stage)
            with self._history.step("Save inputs"):
                file.edit("", inputs.written_into(file.document))
                self._history.perform("", self._change(stage, None, is_in_text=True))

    def describe(self, stage: Path) -> str:
        count = len(self.by_stage[stage].steps)
        return f"{count:,} input{'' if count == 1 else 's'} recorded in {stage.name}"

    def _change(self, stage: Path, wanted: InputList | None, *, is_in_text: bool = False) -> Change:
        def apply(_: InputList | None, inputs: InputList | None) -> None:
            if inputs:
                self.by_stage[stage] = inputs
            else:
                del self.by_stage[stage]
            self._history.announce(partial(self.changed.emit, stage, is_in_text))

        return Change(((UnsavedInputs, stage),), self.by_stage.get(stage), wanted, apply)
