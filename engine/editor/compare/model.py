"""The baseline of the chosen stage. While there is one, its timeline is the run's ghost."""

import copy
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psygnal import Signal

from engine.editor.compare.baseline import Baseline, documents_of, last_commit, pin
from engine.editor.compare.changes import differences
from engine.editor.compare.parting import Parting, explain_parting
from engine.editor.compare.rates import Move, compare_rates
from engine.editor.simulate.model import SimulationModel
from engine.ogt.document import Document
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.frames.capture import capture
from engine.sim.frames.source import RunSource
from engine.sim.history.rows import Names
from engine.sim.history.timeline import Timeline
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.history.player import Input, Tape

_COMMIT, _REPLAY, _WHY, _RATES = _JOBS = "compare.commit", "compare.replay", "compare.why", "compare.rates"


class Remark(NamedTuple):
    """A row of the comparison, and the line that a click on it opens."""

    glyph: str
    role: Role
    text: str
    file: Path | None = None
    line: int = 1


class Comparison:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._jobs, self._run = session, session.jobs, session.model(SimulationModel)
        self.baseline: Baseline | None = None
        self.timeline: Timeline | None = None
        """The baseline's."""
        self.parting: Parting | None = None
        self.moves: list[Move] | None = None
        self.seeds = 50
        self._tape: Tape | None = None
        self._replayed: object = None
        self._reach = 0
        self._explained: int | None = None
        self._rated: object = None
        self._marked: tuple[Document | None, list[int]] = None, []
        self._stage = self._run.chosen.path
        session.project.moved.connect(self._follow_move, priority=1)  # before the stage is chosen anew
        self._run.chosen.switched.connect(self._follow_stage)
        self._run.history_changed.connect(self._follow_rewrite)
        self._run.ticked.connect(self._follow_cursor)

    def pin(self) -> None:
        if history := self._run.history:
            self._take(pin(history))

    def take_last_commit(self) -> None:
        if stage := self._run.chosen.path:
            work = partial(last_commit, stage, self._session.project.folder)
            self._jobs.start(_COMMIT, "Reading the last commit", work, self._take)

    def clear(self) -> None:
        self._take(None)

    def compare_rates(self) -> None:
        if self.baseline and (history := self._run.history):
            self._rated = history.loaded
            work = partial(compare_rates, self.baseline.loaded, history.loaded, self.seeds)
            self._jobs.start(_RATES, "Comparing rates", work, self._take_moves)

    def changed_lines(self, document: Document) -> list[int]:
        """Of the entries that differ from the baseline's."""
        if self._marked[0] is not document:
            old = self.baseline.documents.get(Path(document.file)) if self.baseline else None
            self._marked = document, [each.entry.line for each in differences(old, document)] if old else []
        return self._marked[1]

    def go_to_parting(self) -> None:
        if parting := self.parting:
            self._run.seek(parting.tick)
            if self._run.stage and parting.lane in self._run.stage.indices:
                self._session.selection.pick_entity(parting.lane)

    def reveal(self, remark: Remark) -> None:
        self._session.open(remark.file, remark.line) if remark.file else self.go_to_parting()

    @property
    def summary(self) -> str:
        history, baseline = self._run.history, self.baseline
        if not (baseline and history):
            return ""
        if history.stage.rate != baseline.loaded.stage.rate:
            return f"The ticks of {baseline.name} have another length, so only rates can be compared."
        if not self.timeline:
            return f"Playing {baseline.name}…"
        if (tick := self._explained) is not None:
            return (
                f"This run parts at tick {tick:,} ({tick / history.stage.rate:.2f} s) from {baseline.name}."
            )
        first = max(history.timeline.first_tick, self.timeline.first_tick)
        last = min(history.timeline.last_tick, self.timeline.last_tick)
        if last <= first:
            return f"Play the run to compare it with {baseline.name}."
        return f"The same as {baseline.name} from tick {first:,} to {last:,}."

    def remarks(self) -> Iterator[Remark]:
        """How the rates moved, why the runs part, and what was changed."""
        history, baseline = self._run.history, self.baseline
        if not (baseline and history):
            return
        if baseline.pinned and baseline.pinned.seed != history.seed:
            yield Remark("alert", "warning", f"This run is at another seed, {history.seed}.")
        stage = Path(history.loaded.stage.file)
        if self.moves == []:
            yield Remark("percent", "dim", "The stage expects nothing, so it has no rates.", stage)
        if self.moves and not (history.loaded.stage.varies or baseline.loaded.stage.varies):
            text = "Nothing varies, so all seeds play the same run. Give an entity or a step a `vary`."
            yield Remark("alert", "warning", text, stage)
        moved = [move for move in self.moves or () if move.flipped or not (move.before and move.after)]
        for move in moved:
            yield Remark("percent", "accent" if move.flipped else "dim", move.sentence, stage, move.line or 1)
        if same := len(self.moves or ()) - len(moved):
            which = f"{same:,} {'other ' * bool(moved)}expectation{'s' * (same > 1)}"
            yield Remark("percent", "dim", f"No seed changed the result of {which}.", stage)
        yield from (
            Remark("call-split", "pink", text) for text in (self.parting.reasons if self.parting else ())
        )
        for path, document in documents_of(history.loaded.stage).items():
            if old := baseline.documents.get(path):
                for entry, text in differences(old, document):
                    yield Remark("pencil", "pink", f"{path.name}: {text}", path, entry.line)
        if not history.loaded.has_ground_of(baseline.loaded):
            yield Remark("pencil", "pink", "The level or its navmesh differs.", stage)

    def _take(self, baseline: Baseline | None) -> None:
        if baseline is None and self.baseline is None:
            self._jobs.cancel(_COMMIT)
            return
        for job in _JOBS:
            self._jobs.cancel(job)
        if history := self._run.history:
            history.ghost, history.ghost_name = None, RunSource.ghost_name
        self.baseline, self.timeline, self.parting, self.moves = baseline, None, None, None
        self._replayed, self._explained, self._marked = None, None, (None, [])
        self._run.history_changed.emit()
        self.changed.emit()

    def _follow_move(self, source: Path, target: Path) -> None:
        self._stage = target if source == self._stage else self._stage
        if self.baseline and source in self.baseline.documents:
            self.baseline.documents[target] = self.baseline.documents.pop(source)

    def _follow_stage(self) -> None:
        if self._run.chosen.path != self._stage:
            self._stage = self._run.chosen.path
            self.clear()

    def _follow_rewrite(self) -> None:
        if self.baseline:
            self._jobs.cancel(_WHY)
            self.parting = self._explained = None
            if self._run.history and self._run.history.loaded is not self._rated:
                self._jobs.cancel(_RATES)
                self.moves = None
            self._follow_cursor()
            self.changed.emit()

    def _follow_cursor(self) -> None:
        history, baseline = self._run.history, self.baseline
        if not (baseline and history):
            return
        inputs = [] if baseline.pinned else list(history.tape.inputs)
        if self._replayed != (history, inputs):
            self._replayed, self._reach, self.timeline = (history, inputs), -1, None
            self._jobs.cancel(_REPLAY)
        if history.timeline.last_tick > self._reach and history.stage.rate == baseline.loaded.stage.rate:
            self._replay(baseline, history, inputs)
        history.ghost, history.ghost_name = self.timeline, "the baseline"
        if self._explained is None and self._tape and (tick := history.parting_tick) is not None:
            self._explained = tick
            work = partial(_explain, history.tape.copy(), self._tape, tick)
            self._jobs.start(_WHY, "", work, self._take_parting)

    def _replay(self, baseline: Baseline, history: "History", inputs: "list[Input]") -> None:
        """It plays twice as far as the run has got, so that a long run needs few replays."""
        stage = history.stage
        self._reach = max(2 * history.timeline.last_tick, round(min(stage.duration, 60) * stage.rate))
        baseline.number_labels(history.timeline.names)
        names = copy.deepcopy(history.timeline.names)
        work = partial(_play, baseline, history.seed, inputs, names, self._reach)
        self._jobs.start(_REPLAY, "Playing the baseline", work, self._take_played, interrupt=False)

    def _take_played(self, played: "tuple[Tape, Timeline]") -> None:
        self._tape, self.timeline = played
        self._run.history_changed.emit()

    def _take_parting(self, parting: Parting) -> None:
        self.parting = parting
        self.changed.emit()

    def _take_moves(self, moves: list[Move]) -> None:
        self.moves = moves
        self.changed.emit()


def _play(
    baseline: Baseline, seed: int, inputs: "list[Input]", names: Names, last: int, progress: Progress
) -> "tuple[Tape, Timeline]":
    from engine.sim.history.replay import replay

    tape = baseline.tape(seed, inputs)
    return tape, replay(tape, names, last, progress)


def _explain(ours: "Tape", theirs: "Tape", tick: int, progress: Progress) -> Parting:
    from engine.sim.history.player import Player

    return explain_parting(*(capture(Player(tape, tick).simulation) for tape in (ours, theirs)))
