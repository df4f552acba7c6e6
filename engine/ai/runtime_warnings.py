"""What went wrong while agents thought, as warnings that are given once each."""

from collections.abc import Iterator

import numpy as np

from engine.ai import grammar
from engine.ai.allocation import SWITCHING_ROOM
from engine.ai.compiler import Compiled
from engine.ai.operands import consequence, operand_names
from engine.ai.records import NONE, opcode
from engine.ai.runtime.tables import AiTables
from engine.ogt.problems import Place, Problem, Report
from engine.ogt.schema import nearest_name
from engine.world.world import World


class RuntimeWarnings:
    def __init__(self, world: World, compiled: Compiled, tables: AiTables) -> None:
        self._world = world
        self._compiled = compiled
        self._tables = tables
        self._given: set[tuple[str, int, str]] = set()

    def take(self) -> list[Problem]:
        report = Report()
        for row, side in self._unknown_sides():
            self._warn_of_operand(report, row, side)
        self._warn_of_switches(report)
        return report

    def _is_new(self, name: str, line: int, subject: str) -> bool:
        is_new = (name, line, subject) not in self._given
        self._given.add((name, line, subject))
        return is_new

    def _unknown_sides(self) -> Iterator[tuple[int, str]]:
        if self._tables.unknown.any():
            rows = self._compiled.instructions
            for row in rows[rows["opcode"] == opcode(grammar.CHECK)]:
                for side, index in (("left", row["operand"]), ("right", row["value"])):
                    if index != NONE and self._tables.unknown[index]:
                        yield int(row["row"]), side

    def _warn_of_operand(self, report: Report, row: int, side: str) -> None:
        behaviour, node = self._compiled.unit_at(row).behaviour, self._compiled.node_at(row)
        name = getattr(node.test, side)
        origins_line = node.entry.line if node.index < len(behaviour.nodes) else 0
        if self._is_new(behaviour.name, origins_line, name):
            known = operand_names(
                behaviour, [*self._world.components.values(), *self._world.resources.values()]
            )
            if name in known:
                fix = "Give the agent that component." if "." in name else f"Declare it: `key {name} 0`."
            elif meant := nearest_name(name, known):
                fix = f"Did you mean `{meant}`?"
            else:
                fix = "Declare it as a `key`, or add its component or resource to the stage."
            place = node.entry.value_place(0 if side == "left" else 2)
            report.warning(place, "unknown-operand", consequence(node, name), fix)

    def _warn_of_switches(self, report: Report) -> None:
        agents = self._tables.agents
        handles = self._tables.ai_agents["behaviour"][agents["entity"]]
        for handle, unit in enumerate(self._compiled.units, 1):
            if unit.rows > SWITCHING_ROOM:
                for entity in agents["entity"][np.logical_and(handles == handle, agents["room"] < unit.rows)]:
                    name = self._world.names[entity]
                    if self._is_new(unit.behaviour.name, 0, f"#{entity}"):
                        message = f"This behaviour is too large for {name} to change to during a run."
                        fix = "Give it to that entity in the stage."
                        report.warning(Place(unit.behaviour.file), "no-room", message, fix)
