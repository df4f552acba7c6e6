"""The words for what goes wrong while agents think."""

from pathlib import Path

import numpy as np

from engine.ai.allocation import SWITCHING_ROOM
from engine.ai.compiler import Compiled
from engine.ai.operands import consequence, operand_names
from engine.ai.runtime.tables import AiTables
from engine.ai.wording import mention
from engine.ogt.problems import Place
from engine.ogt.schema import nearest_name
from engine.world.warning_log import Cause, Incident
from engine.world.world import World


def explain_unknown_operand(world: World, compiled: Compiled, incident: Incident) -> Cause:
    """The incident's subject is the row of the check or option, and its value the operand's index."""
    row = incident.subject
    behaviour, node = compiled.unit_at(row).behaviour, compiled.node_at(row)
    unit, operands = compiled.unit_at(row), compiled.instructions["operand"]
    if node.test:
        is_left = operands[row] == incident.value
        name, place = (
            str(node.test.left if is_left else node.test.right),
            node.entry.value_place(0 if is_left else 2),
        )
    else:
        score = next(each for each in node.scores if operands[unit.score_row(each)] == incident.value)
        name, place = str(score.input), score.entry.value_place()
    known = operand_names(behaviour, [*world.components.values(), *world.resources.values()])
    if name in known:
        fix = "Give the agent that component." if "." in name else f"Declare it: `key {name} 0`."
    elif meant := nearest_name(name, known):
        fix = f"Did you mean `{meant}`?"
    else:
        fix = "Declare it as a `key`, or add its component or resource to the stage."
    return Cause("unknown-operand", consequence(node, name), fix, place)


def warn_of_switches(world: World, compiled: Compiled, tables: AiTables) -> None:
    agents, count = tables.agents, len(compiled.units)
    for entity in agents["entity"][tables.ai_agents["behaviour"][agents["entity"]] > count].tolist():
        message = f"Its `AiAgent.behaviour` is none of the {count} that are loaded, so it does not think."
        names = (
            f"{handle} for {Path(unit.behaviour.file).name}" for handle, unit in enumerate(compiled.units, 1)
        )
        fix = f"Use {', '.join([*names, '0 for none'])}."
        world.warnings.add(Cause("unknown-behaviour", message, fix), entity)
    for handle, unit in enumerate(compiled.units, 1):
        if unit.rows > SWITCHING_ROOM:
            wants_it = tables.ai_agents["behaviour"][agents["entity"]] == handle
            for entity in agents["entity"][np.logical_and(wants_it, agents["room"] < unit.rows)].tolist():
                message = "This behaviour is too large to change to during a run."
                fix = "Give it to that entity in the stage."
                world.warnings.add(Cause("no-room", message, fix, Place(unit.behaviour.file)), entity)


def warn_of_trials(world: World, compiled: Compiled) -> None:
    """No result may pass for the game's while a part of a behaviour is left out."""
    for unit in compiled.units:
        for part in sorted(unit.behaviour.skipped, key=unit.row):
            if part.is_off:
                message = f"This run leaves out {mention(part)}, which is switched off for a trial."
                fix = "Switch it on again to see what the game will do."
                world.warnings.add(Cause("switched-off", message, fix, part.entry.place))
