"""Adding measures to the stage, and taking them out."""

from collections.abc import Callable
from functools import partial

from engine.editor.stage.editor import StageEditor
from engine.ogt import edits
from engine.ogt.spelling import spell_name
from engine.project.session import Session
from engine.sim.stage.binding import commands_of
from engine.sim.stage.conditions import Quantity


class Measures:
    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)

    def choices(self) -> dict[str, Callable[[], object]]:
        """What the stage's commands and expectations suggest, and then the measures that it has."""
        stage, file = self._editor.stage, self._editor.file
        if not (stage and file):
            return {}
        raised = [f"command {spell_name(name)}" for name in commands_of(stage)]
        lasting = [str(each.condition) for each in stage.expectations if each.condition.form != "command"]
        offers = {
            f"{words}: {condition}": f"{quantity} {condition}"
            for words, quantity, conditions in (
                ("When first", Quantity.FIRST, [*lasting, *raised]),
                ("For how long", Quantity.DURATION, lasting),
                ("How often", Quantity.COUNT, raised),
            )
            for condition in conditions
        }
        written = [" ".join(entry.spellings) for entry in file.document.root.all("measure")]
        additions = {title: partial(self.add, text) for title, text in offers.items() if text not in written}
        return {**additions, **{f"Stop measuring: {text}": partial(self._remove, text) for text in written}}

    def add(self, text: str) -> None:
        self._editor.add_line("Add a measure", f"measure {text}")
        self._session.notify(f"Added: measure {text}. Run playtests at several seeds for its histogram.")

    def add_last_value(self, path: str) -> None:
        self.add(f"{Quantity.LAST} {spell_name(path)}")

    def _remove(self, text: str) -> None:
        if file := self._editor.file:
            lines = (
                entry for entry in file.document.root.all("measure") if " ".join(entry.spellings) == text
            )
            file.edit("Remove a measure", *map(edits.remove, lines))
