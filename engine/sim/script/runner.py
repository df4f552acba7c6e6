"""Running a command script against a simulation, with no window."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.arrays import Array
from engine.ogt.problems import Problem, Severity
from engine.ogt.tokens import excerpt
from engine.progress import Progress
from engine.sim.script.out_folder import OutFolder
from engine.sim.script.reports import Reports
from engine.sim.script.steps import SCRIPT_FILE, Step, TimedStep, tick_at
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation, Stretch
from engine.sim.stage.binding import bind
from engine.sim.stage.references import entity_id


class ScriptRun:
    def __init__(
        self,
        simulation: Simulation,
        script: Sequence[TimedStep],
        out: Path,
        log: Callable[[str], object],
        sink: Callable[[Array], object] | None = None,
    ) -> None:
        """`log` is given Origin's INFO and WARN lines, and `sink` the whole run's samples, block by block."""
        self.simulation = simulation
        self.out = OutFolder(out, self._warn)
        self.warnings: list[str] = []
        self.raised: list[dict[str, Any]] = []
        self.advance_seconds = 0.0
        self.has_quit = False
        self._log = log
        self._own_problems: list[Problem] = []
        self._passed_on: set[Problem] = set()
        self._is_held = False
        self._waiting = deque((tick_at(seconds, simulation.stage.rate), step) for seconds, step in script)
        self._to_do: list[Step | int] = []
        """A stack of steps that are due, and of ticks that `advance` must reach first."""
        self._reports = Reports(simulation, self.out, self._inform, self._hear)
        self._ear = None
        if sink or any(step.action == "listen" for _, step in script):
            from engine.sim.offline_audio import OfflineAudio  # a silent run needs no mixer

            self._ear = OfflineAudio(*filter(None, [sink]))
            self._ear.listen_to(simulation)
        simulation.heed_commands(True)
        simulation.listeners.append(self._note_commands)

    @property
    def problems(self) -> list[Problem]:
        """What has gone wrong in the simulation and in the script."""
        return [*self.simulation.warnings, *self._own_problems]

    def run(self, ticks: int | None = None, progress: Progress | None = None) -> None:
        """Until `quit`, until tick `ticks`, or else until the last step has run."""
        self._take_due_steps()
        self._pass_on_warnings()
        expected_end = (self._waiting[-1][0] if self._waiting else 0) if ticks is None else ticks
        while not self.has_quit and (self._to_do or self._runs_on(ticks)):
            next_up = self._to_do[-1] if self._to_do else expected_end
            if isinstance(next_up, Step):
                self._to_do.pop()
                self._do(next_up)
            elif self.simulation.tick >= (end := next_up if ticks is None else min(next_up, ticks)):
                self._to_do.pop()
            else:
                self._run_towards(end)
                if progress:
                    progress.report(min(self.simulation.tick / max(expected_end, 1), 1))
        self._pass_on_warnings()
        if self._waiting and not self.has_quit:
            cause = "the clock was held" if self._is_held else "the run ended first"
            self._warn(f"The script from {excerpt(str(self._waiting[0][1]))} on never ran, as {cause}.")

    def _runs_on(self, ticks: int | None) -> bool:
        return not self._is_held and (bool(self._waiting) if ticks is None else self.simulation.tick < ticks)

    def _run_towards(self, end: int) -> None:
        simulation, began = self.simulation, time.perf_counter()
        end = min(end, simulation.tick + simulation.stage.rate, self._waiting[0][0] if self._waiting else end)
        simulation.advance(end - simulation.tick)
        self.advance_seconds += time.perf_counter() - began
        self._pass_on_warnings()
        self._take_due_steps()

    def _take_due_steps(self) -> None:
        due = []
        while self._waiting and self._waiting[0][0] <= self.simulation.tick:
            due.append(self._waiting.popleft()[1])
        self._to_do += reversed(due)

    def _do(self, step: Step) -> None:
        try:
            if step.verb.changes:
                self.simulation.perform(step)
                return
            match bind(self.simulation.stage, step):
                case "advance", (ticks,):
                    self._to_do.append(self.simulation.tick + ticks)
                case (("pause" | "resume") as action, _):
                    self._is_held = action == "pause"
                case "quit", _:
                    self.has_quit = True
                case _:
                    self._reports.make(step)
        except Mistake as mistake:
            self._warn(f"{excerpt(str(step))}: {mistake}")

    def _hear(self, seconds: float) -> Array:
        assert self._ear, "a script that listens is given an ear"
        return self._ear.recent(seconds)

    def _note_commands(self, stretch: Stretch) -> None:
        for command in self.simulation.ai.raised():
            entity = entity_id(self.simulation.stage, command.entity)
            self.raised.append(
                {"tick": stretch.ticks[-1], "entity": entity, "name": command.name, "args": command.arguments}
            )

    def _pass_on_warnings(self) -> None:
        for problem in self.simulation.warnings:
            if (key := replace(problem, others=0)) not in self._passed_on:
                self._passed_on.add(key)
                who = f"{problem.entity}: " if problem.entity else ""
                text = f"{Path(problem.file).name}:{problem.line}: {who}{problem.message} {problem.fix}"
                self._log_warning(problem.tick or 0, text.rstrip())

    def _warn(self, text: str) -> None:
        tick = self.simulation.tick
        self._own_problems.append(Problem(SCRIPT_FILE, 1, 1, Severity.WARNING, "script", text, tick=tick))
        self._log_warning(tick, text)

    def _log_warning(self, tick: int, text: str) -> None:
        self.warnings.append(f"tick {tick}: {text}")
        self._log(f"WARN {self.warnings[-1]}")

    def _inform(self, text: str) -> None:
        self._log(f"INFO tick {self.simulation.tick}: {text}")
