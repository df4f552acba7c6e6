"""What a recording shows of an agent's mind at its first frame."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.ai.behaviour import Behaviour
from engine.ai.components import AI_AGENT, PERCEPTION
from engine.ai.node import Node, Value
from engine.ai.resume import RESUME, leaves_named
from engine.ai.terms import Status
from engine.nav.components import NAV_AGENT
from engine.sim.frames.frame import Frame


def resume_values(frames: Sequence[Frame], name: str, behaviour: Behaviour) -> dict[str, Any] | None:
    """As a `resume` block, with the frame's handle for a target. None if it has yet to think."""
    frame, index = frames[0], frames[0].stage.indices[name]
    agent = frame.table(AI_AGENT)[index]
    if agent["status"] == Status.IDLE:
        return None
    state = next(iter(behaviour.states[agent["state"] :]), None)
    values: dict[str, Any] = {"state": state.name if state else ""}
    if (node := running_node(frame, name, behaviour)) and behaviour.state_of(node) is state:
        values |= {
            "node": node.dump_name,
            "nth": leaves_named(behaviour, state, node.dump_name).index(node) + 1,
        }
    if dumped := _first_dumped(frames, name):
        elapsed = dumped.keys[dumped.stage.indices[name]]["elapsed"]
        if isinstance(elapsed, float):
            values["elapsed"] = max(elapsed - (dumped.seconds - frame.seconds), 0.0)
    values["velocity"] = frame.read(index, NAV_AGENT)["velocity"]
    if frame.has(index, PERCEPTION):
        values |= {
            key: value for key, value in frame.read(index, PERCEPTION).items() if key in RESUME.by_name
        }
        if frame.strides is not None:
            values["heading"] = tuple(frame.strides[index].tolist())
    return values


def running_node(frame: Frame, name: str, behaviour: Behaviour) -> Node | None:
    agent = frame.table(AI_AGENT)[frame.stage.indices[name]]
    node = next(iter(behaviour.nodes[agent["node"] :]), None)
    return node if node and not node.children and agent["status"] == Status.RUNNING else None


def dumped_keys(frames: Sequence[Frame], name: str) -> Mapping[str, Value]:
    dumped = _first_dumped(frames, name)
    return dumped.keys[dumped.stage.indices[name]] if dumped else {}


def hides_base_speed(frame: Frame, name: str, behaviour: Behaviour) -> bool:
    """Whether its NavAgent may hold a node's own speed, and not the one that it began with."""
    node, nav = running_node(frame, name, behaviour), frame.table(NAV_AGENT)[frame.stage.indices[name]]
    is_plain = node and node.kind.option("speed") and "speed" not in node.options and nav["seeking"]
    return not is_plain and any("speed" in each.options for each in behaviour.nodes)


def _first_dumped(frames: Sequence[Frame], name: str) -> Frame | None:
    """Only a dump gives `elapsed`."""
    return next(
        (each for each in frames if "elapsed" in each.keys.get(each.stage.indices.get(name, -1), ())), None
    )
