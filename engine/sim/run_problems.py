"""A run's warnings as problems, which name lines and entities and so outlast the simulation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.ogt.problems import Place, Problem, Severity, problem_at
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id
from engine.world.warning_log import RunWarning, grouped


def as_problems(stage: Stage, warnings: Sequence[RunWarning]) -> list[Problem]:
    """One for each cause, at its first tick and entity. `others` counts the rest whom it befell."""
    return [_as_problem(stage, first, len(rest)) for first, *rest in grouped(warnings)]


def _as_problem(stage: Stage, warning: RunWarning, others: int) -> Problem:
    cause, is_entity = warning.cause, 0 <= warning.entity < len(stage.entities)
    at = cause.at or (stage.entities[warning.entity].entry if is_entity else Place(stage.file))
    entity = entity_id(stage, warning.entity) if is_entity else ""
    problem = problem_at(at, Severity.WARNING, cause.code, cause.message, cause.fix)
    return replace(problem, tick=warning.tick, entity=entity, others=others)


def earliest(problems: Iterable[Problem]) -> list[Problem]:
    """Of a warning that came in several runs or replays, the first. A later copy may count more others."""
    kept: dict[object, Problem] = {}
    for problem in problems:
        earlier = kept.get(key := (problem.file, problem.line, problem.column, problem.code, problem.message))
        if earlier is None or (problem.tick or 0, -problem.others) < (earlier.tick or 0, -earlier.others):
            kept[key] = problem
    return sorted(kept.values(), key=lambda problem: problem.tick or 0)
