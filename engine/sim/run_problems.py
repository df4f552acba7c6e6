"""A run's warnings as problems, which name lines and entities and so outlast the simulation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.ogt.problems import Place, Problem, Severity, place_of, problem_at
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


def moved_lines(before: Stage, after: Stage) -> dict[tuple[str, int], int]:
    """By file and old line, where an edit that changed no tick has moved what a warning may name."""
    pairs = zip(_places(before), _places(after), strict=False)
    return {(old.file, old.line): new.line for old, new in pairs if old.line != new.line}


def _places(stage: Stage) -> list[Place]:
    tops = stage.document.root.all("entity", "on", "at")
    nodes = (node.entry for behaviour in stage.behaviours.values() for node in behaviour.every_node)
    return [place_of(entry) for entry in (*tops, *(line for top in tops for line in top.walk()), *nodes)]
