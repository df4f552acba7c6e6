"""The simulation as scripts use it. `engine` offers these names, and docs/api.md describes them."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from engine.ai import game_actions
from engine.ogt.problems import Problem, Refused, Report
from engine.project.listing import project_of, real_path
from engine.project.loading import load_stage_file
from engine.sim.script.steps import parse_step, step
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import LISTENING_FORMS, parse_condition
from engine.sim.stage.references import entity_id, find_entity

__all__ = ["ActionEvent", "Command", "Mistake", "Refused", "Run", "load_stage"]


class Command(NamedTuple):
    """What a behaviour raised. `entity` begins the paths of its agent's fields."""

    tick: int
    entity: str
    name: str
    args: tuple[str, ...]


class ActionEvent(NamedTuple):
    """An `action` node started, or stopped."""

    tick: int
    entity: str
    name: str
    args: tuple[str, ...]
    result: str
    """`started`, `success`, `failure` or `interrupted`."""


class Run:
    """A stage being played. A call that cannot be carried out raises `Mistake` and changes nothing."""

    def __init__(self, simulation: Simulation, warnings: list[Problem]) -> None:
        self._simulation = simulation
        self._warnings = warnings

    @property
    def tick(self) -> int:
        return self._simulation.tick

    @property
    def seconds(self) -> float:
        return self._simulation.seconds

    @property
    def warnings(self) -> list[Problem]:
        return [*self._warnings, *self._simulation.warnings]

    def step(self, ticks: int = 1) -> None:
        self._simulation.advance(ticks)

    def get(self, path: str) -> Any:
        return self._simulation.get(path)

    def set(self, path: str, value: Any) -> None:
        self._simulation.perform(step("set", path, value))

    def do(self, action: str) -> None:
        """One step of a command script that changes the world, without its time."""
        self._simulation.perform(parse_step(action))

    def holds(self, condition: str) -> bool:
        """A condition, written as in a stage."""
        parsed = parse_condition(condition)
        if parsed.form in LISTENING_FORMS:
            raise Mistake("A script's run mixes no sound.", "Use `playing` with a sound's path.")
        return self._simulation.judge.verdict(bind(self._simulation.stage, parsed)).holds

    def on(self, command: str, handler: Callable[[Command], object]) -> None:
        """Call `handler` for each such command, at the start of the next tick and after the stage's rules."""

        def deliver(entity: int, name: str, arguments: tuple[str, ...]) -> None:
            if name == command:
                handler(Command(self.tick - 1, entity_id(self._simulation.stage, entity), name, arguments))

        self._simulation.handlers.append(deliver)
        self._simulation.heed_commands(True)

    def on_action(self, name: str, handler: Callable[[ActionEvent], object]) -> None:
        """As `on`, for each start and each end of the actions of a name."""

        def deliver(event: game_actions.ActionEvent) -> None:
            if event.node.name == name:
                agent = entity_id(self._simulation.stage, event.entity)
                handler(
                    ActionEvent(self.tick - 1, agent, name, event.node.arguments, event.result.name.lower())
                )

        self._simulation.action_handlers.append(deliver)
        self._simulation.heed_commands(True)

    def finish(self, entity: str, success: bool = True, name: str | None = None) -> bool:
        """As the game's `og.ai.finish`. Returns whether the agent was running such an action."""
        return self._simulation.ai.actions.finish(find_entity(self._simulation.stage, entity), success, name)

    def snapshot(self) -> object:
        """All that changes, for this run's `restore`. Its contents are not part of the API."""
        return self._simulation.snapshot(), self._simulation.world.warnings.all()

    def restore(self, snapshot: Any) -> None:
        state, warnings = snapshot
        self._simulation.restore(state)
        self._simulation.world.warnings.replace(warnings)

    def hash(self) -> str:
        return self._simulation.hash()


def load_stage(path: str | PathLike[str], seed: int | None = None) -> Run:
    """Raises `Refused` if the stage, or a file that it uses, has an error."""
    report = Report()
    loaded = load_stage_file(real_path(Path(path)), project_of(Path(path)), report)
    report.refuse_errors()
    return Run(Simulation(loaded, seed), report)
