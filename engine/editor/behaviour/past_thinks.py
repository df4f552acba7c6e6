"""Thinks from before an edit.

An edit puts new words over the last think's values, so the frame from before it is kept to explain it.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.ai.trace import Trace
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from engine.sim.frames.frame import Frame

if TYPE_CHECKING:
    from engine.sim.history.player import Input


class PastThinks:
    def __init__(self, session: Session) -> None:
        self._project, self._run = session.project, session.model(SimulationModel)
        self._shown = self._run.frame
        self._before_edits: dict[int, Frame] = {}
        self._inputs = self._read_inputs()
        self.moves: dict[str, str] = {}
        """Where the files that the past ran are now, if they have moved."""
        session.project.moved.connect(self._follow_move, priority=1)
        session.project.file_changed.connect(self._follow_file, priority=1)
        # Before those who ask for a trace when the same signals come.
        self._run.source_changed.connect(self._forget, priority=1)
        self._run.rebuilt.connect(self._keep, priority=1)
        self._run.history_changed.connect(self._forget_the_future, priority=1)
        self._run.ticked.connect(self._note_frame, priority=1)

    def trace(self, agent: str) -> Trace | None:
        """The agent's last think, in the words that its behaviour had then."""
        frame = self._run.frame
        now = _trace(frame, agent) if frame else None
        if frame and now:
            for tick, before in sorted(self._before_edits.items()):
                if (
                    now.tick < tick <= frame.tick
                    and (then := _trace(before, agent))
                    and then.tick == now.tick
                ):
                    return then
        return now

    def path_now(self, file: str | Path) -> Path:
        return Path(self.moves.get(str(file), file))

    def _follow_move(self, old: Path, new: Path) -> None:
        earlier = {first: str(new) if last == str(old) else last for first, last in self.moves.items()}
        self.moves = {**earlier, str(old): str(new)}

    def _follow_file(self, path: Path) -> None:
        if str(path) in self.moves and (path.exists() or path in self._project.open_files):  # a new one
            self.moves = {first: last for first, last in self.moves.items() if first != str(path)}

    def _note_frame(self) -> None:
        self._shown = self._run.frame

    def _keep(self) -> None:
        if self._shown and self._shown.tick == self._run.tick:  # or else the cursor has only crossed an edit
            self._before_edits.setdefault(self._shown.tick, self._shown)

    def _forget_the_future(self) -> None:
        """That begins where an input came or went, too."""
        earlier, self._inputs = self._inputs, self._read_inputs()
        first = self._run.first_tick
        last = min([self._run.last_tick, *(each.tick for each in earlier ^ self._inputs)])
        self._before_edits = {
            tick: frame for tick, frame in self._before_edits.items() if first <= tick <= last
        }

    def _read_inputs(self) -> "set[Input]":
        return set(self._run.history.tape.inputs) if self._run.history else set()

    def _forget(self) -> None:
        self._shown, self._before_edits = None, {}


def _trace(frame: Frame, agent: str) -> Trace | None:
    index = frame.stage.indices.get(agent)
    return None if index is None else frame.trace(index)
