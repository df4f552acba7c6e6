"""Command scripts typed into the window."""

import json

from engine.arrays import Array
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.ogt.tokens import excerpt
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.frames.source import Ability
from engine.sim.script.actions import MAX_ADVANCE
from engine.sim.script.out_folder import DEFAULT_NAME, OutFolder
from engine.sim.script.steps import Step, parse_script, parse_step, split_steps, tick_at
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import bind


class Console:
    """A step with no time runs at the cursor. A script with times moves the cursor to each of them."""

    def __init__(self, session: Session) -> None:
        self._model, self._inputs = session.model(SimulationModel), session.model(RecordedInputs)
        self._lines: list[str] = []
        self._out = OutFolder(session.project.folder / DEFAULT_NAME, self._warn)

    def run(self, text: str) -> list[str]:
        """Answers what there is to say about it, line by line."""
        self._lines, written = [], len(self._out.written)
        try:
            is_timed = text.lstrip("; \t")[:1].isdigit()
            script = (
                parse_script(text) if is_timed else [(None, parse_step(each)) for each in split_steps(text)]
            )
        except Mistake as mistake:
            return [f"WARN {mistake}"]
        for seconds, step in script:
            try:
                self._do(seconds, step)
            except Mistake as mistake:
                self._warn(f"{excerpt(str(step))}: {mistake}")
            if step.action == "quit":
                break
        return [*self._lines, *(f"wrote {path}" for path in self._out.written[written:])]

    def _do(self, seconds: float | None, step: Step) -> None:
        model = self._model
        if model.source and not model.history:
            if seconds is not None or not step.verb.changes:
                raise Mistake(model.why_not(Ability.BRANCH))
            self._inputs.record(step)
            return
        if not model.history:
            raise Mistake("No stage is running.", "Choose one, or try a behaviour.")
        if seconds is not None:
            tick = tick_at(seconds, model.history.timeline.rate)
            if tick > model.last_tick + MAX_ADVANCE:
                raise Mistake(f"That is over {MAX_ADVANCE} ticks ahead.", "Play at full speed to get nearer.")
            model.step(tick - model.tick)
        if step.verb.changes:
            self._inputs.record(step)
            return
        from engine.sim.script.reports import Reports

        match bind(model.history.simulation.stage, step):
            case "advance", (ticks,):
                model.step(ticks)
            case "resume", _:
                model.play()
            case "pause" | "quit", _:
                model.pause()
            case _:
                if dump := Reports(model.history.simulation, self._out, self._inform, self._hear).make(step):
                    self._inform(json.dumps(dump, ensure_ascii=False))

    def _hear(self, seconds: float) -> Array:
        from engine.sim.history.rendering import render

        history = self._model.history
        assert history, "only a running stage is listened to"
        first = max(history.tick - tick_at(seconds, history.timeline.rate), history.timeline.first_tick)
        return render(
            history.tape.copy(), range(first, history.tick), history.loaded.stage.mix, Progress()
        ).samples

    def _inform(self, text: str) -> None:
        self._lines.append(f"INFO tick {self._model.tick}: {text}")

    def _warn(self, text: str) -> None:
        self._lines.append(f"WARN tick {self._model.tick}: {text}")
