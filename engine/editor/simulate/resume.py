"""Taking up a project's run where it was left: its seed, tick, speed and breakpoints."""

import math
from dataclasses import dataclass
from pathlib import Path

from engine.ai.breakpoints import Breakpoint
from engine.editor.simulate.breakpoints import StageBreakpoints
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.pacing import FLAT_OUT
from engine.project.session import Session
from engine.sim.history.breakpoints import AnyBreakpoint, CommandBreak, ConditionBreak, Scope

LONGEST_SECONDS = 600
"""The stage is run again up to the tick, so a longer run starts from the beginning instead."""


@dataclass
class _Place:
    stage: Path
    seed: int | None
    tick: int
    speed: float | None
    """None is flat out."""


@dataclass
class _Breakpoints:
    nodes: list[tuple[Breakpoint, Scope]]
    commands: list[tuple[CommandBreak, Scope]]
    conditions: list[tuple[ConditionBreak, Scope]]


class ResumeRun:
    """It is made after `Resume`, which chooses the stage."""

    def __init__(self, session: Session) -> None:
        self._run = run = session.model(SimulationModel)
        session.model(StageBreakpoints)
        if stored := session.view_state.keep("breakpoints", _Breakpoints, self._breakpoints):
            scopes: list[tuple[AnyBreakpoint, Scope]] = [*stored.nodes, *stored.commands, *stored.conditions]
            for point, scope in scopes:
                run.breakpoints.set_scope(point, scope)
        place = session.view_state.keep("run", _Place, self._place)
        if place and place.stage == run.chosen.path:
            run.set_speed(place.speed or FLAT_OUT)
            if place.tick > 0 or place.seed is not None:
                run.start(place.stage, place.seed, place.tick, with_inputs=True)

    def _place(self) -> _Place | None:
        run = self._run
        if not (run.history and run.chosen.path):
            return None
        seed, tick = run.history.seed if run.is_varied else None, run.tick * (run.seconds <= LONGEST_SECONDS)
        return _Place(run.chosen.path, seed, tick, run.speed if math.isfinite(run.speed) else None)

    def _breakpoints(self) -> _Breakpoints:
        scopes = self._run.breakpoints.scopes.items()
        return _Breakpoints(
            [(point, scope) for point, scope in scopes if isinstance(point, Breakpoint)],
            [(point, scope) for point, scope in scopes if isinstance(point, CommandBreak)],
            [(point, scope) for point, scope in scopes if isinstance(point, ConditionBreak)],
        )
