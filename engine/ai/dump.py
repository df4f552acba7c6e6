"""An agent's blackboard, and all else that Origin's `dump_ai` tells of it."""

from collections.abc import Mapping
from typing import Any

from engine.ai import records
from engine.ai.behaviour import Behaviour
from engine.ai.compiler import Unit
from engine.ai.components import AI_AGENT, PERCEPTION
from engine.ai.records import NEVER, NONE
from engine.ai.terms import BUILT_IN_KEYS, Status
from engine.ai.values import Slot, as_json, decode
from engine.arrays import Row, Table
from engine.world.world import World

_DUMPED_SENSES = ("sees", "target", "lastSeen", "sinceSeen", "heard", "sinceHeard")


def read_blackboard(unit: Unit, slots: Table) -> dict[str, Slot]:
    board = {}
    for name in sorted(unit.key_names, key=lambda name: name in BUILT_IN_KEYS):
        slot = slots[unit.slots[name]]
        if slot["type"] != records.UNKNOWN:
            writer = None if slot["writer"] == NONE else unit.behaviour.every_node[slot["writer"]]
            changed = None if slot["changed"] == NEVER else int(slot["changed"])
            board[name] = Slot(decode(slot), writer, changed, name in BUILT_IN_KEYS)
    return board


def dump_mind(behaviour: Behaviour, mind: Row, board: Mapping[str, Slot]) -> dict[str, Any]:
    node = behaviour.nodes[mind["node"]] if behaviour.nodes else None
    path = behaviour.path(node) if node and mind["has_path"] else []
    return {
        "behaviour": behaviour.name,
        "kind": "machine" if behaviour.is_machine else "tree",
        "state": behaviour.states[mind["state"]].name if behaviour.states else "",
        "node": node.dump_name if node else "",
        "path": " > ".join(step.dump_name for step in path),
        "status": Status(mind["answer"]).name.lower(),
        "blackboard": {name: as_json(slot.value) for name, slot in board.items()},
    }


def dump_components(world: World, entity: int) -> dict[str, Any]:
    dump = {"sees": False, "target": 0, "changes": world.read(entity, AI_AGENT)["changes"]}
    if world.has(entity, PERCEPTION):
        senses = world.read(entity, PERCEPTION)
        perception = {name: senses[name] for name in _DUMPED_SENSES} | {"lastSeen": list(senses["lastSeen"])}
        dump |= {"sees": senses["sees"], "target": senses["target"], "perception": perception}
    return dump
