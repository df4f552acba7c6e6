"""Running a stage beside a recording of the game, to find the first tick at which they part."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.link.moment import make_moment
from engine.link.sample import is_games_own
from engine.link.stage_text import StageWriter
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.sim.frames.capture import capture
from engine.sim.frames.frame import Frame
from engine.sim.frames.frame_list import FrameList
from engine.sim.history.timeline import Timeline
from engine.world.components import TRANSFORM
from engine.world.records import PRESENT, record

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.simulation import Simulation

TOLERANCE = 0.05
"""In metres."""

_JUMP = 1.0
"""More metres than this in a tick is a teleport, which comes before the agents think."""
_PREDICTED = record(position=("f4", 3), state="u4", node="u4", alive="?")


class Parting(NamedTuple):
    tick: int
    after: int
    """The last recorded tick at which they agreed."""
    entity: str
    what: str


class Comparison(NamedTuple):
    timeline: Timeline
    """Of the prediction, in the game's ticks."""
    parting: Parting | None
    compared: list[str]
    led: list[str]
    """Those who followed their recorded tracks."""
    is_every_tick: bool

    @property
    def sentence(self) -> str:
        first, last, parting = self.timeline.first_tick, self.timeline.last_tick, self.parting
        if not self.compared or first == last:
            return "Nothing was compared: that needs some ticks, and an agent in its behaviour's first state."
        if parting is None:
            parts = [f"The game and the prediction agree from tick {first} to {last}."]
        else:
            when = f"at tick {parting.tick}"
            if parting.tick > parting.after + 1:
                when = f"after tick {parting.after} and by tick {parting.tick}"
            parts = [f"The game parts from the prediction {when}: {parting.entity} {parting.what}."]
        if parting and first:
            parts.append(f"That may be because the prediction starts its behaviours afresh at tick {first}.")
        if not self.is_every_tick:
            parts.append("Not every tick was recorded.")
        if self.led:
            names = ", ".join(self.led[:3]) + (f" and {len(self.led) - 3} more" if self.led[3:] else "")
            parts.append(f"Not compared, and led along the recorded track: {names}.")
        return " ".join(parts)


def compare_from(
    frames: Sequence[Frame], writer: StageWriter, seed: int | None, progress: Progress
) -> Comparison:
    """With a stage that is made from the first frame, and not kept. Raises `Refused`."""
    from engine.sim.loaded_stage import prepare_stage

    report = Report()
    stage = writer.read(make_moment(frames[0], frames[-1], writer, seed).text, report)
    loaded = prepare_stage(stage, writer.assets, report, progress)
    report.refuse_errors()
    return compare(frames, loaded, progress)


def compare(frames: Sequence[Frame], loaded: "LoadedStage", progress: Progress) -> Comparison:
    """`loaded` is a stage made from the first frame.

    A game may move its hero before or after its agents think, so the order that agrees for longer counts.
    """
    late = _run_beside(frames, loaded, progress, is_led_first=False)
    if not (late.parting and late.led):
        return late
    early = _run_beside(frames, loaded, progress, is_led_first=True)
    return late if early.parting and early.parting.tick <= late.parting.tick else early


def _run_beside(
    frames: Sequence[Frame], loaded: "LoadedStage", progress: Progress, *, is_led_first: bool
) -> Comparison:
    from engine.sim.simulation import Simulation

    simulation, start = Simulation(loaded), frames[0]
    names = (entity.name for entity in loaded.stage.entities)
    shared = {name: loaded.stage.indices[name] for name in names if start.find(name) is not None}
    compared = {name: index for name, index in shared.items() if _is_predictable(simulation, index, start)}
    led = {name: index for name, index in shared.items() if name not in compared}
    world, count = simulation.world, len(loaded.stage.entities)
    world.table(AI_AGENT)["active"][list(led.values())] = False
    world.table(NAV_AGENT)["drive"][list(led.values())] = False
    _copy_motion(simulation, shared, start)
    ghost = FrameList([replace(capture(simulation), tick=start.tick)], stride=frames[-1].tick + 1)
    predicted = np.zeros((frames[-1].tick - start.tick + 1, count), _PREDICTED)
    _note(simulation, predicted[0])
    for before, after in pairwise(frames):
        progress.report(simulation.tick / len(predicted), "Running beside the game")
        for tick in range(before.tick, after.tick):
            _lead(
                simulation,
                led,
                before,
                after,
                (tick + is_led_first - before.tick) / (after.tick - before.tick),
            )
            simulation.advance(1)
            _note(simulation, predicted[simulation.tick])
        ghost.append(replace(capture(simulation), tick=after.tick, thoughts=None))
        del ghost.frames[:-1]  # only its timeline is wanted
    parting = _first_parting(frames, predicted, compared, simulation)
    return Comparison(ghost.timeline, parting, list(compared), list(led), len(frames) == len(predicted))


def _is_predictable(simulation: "Simulation", index: int, start: Frame) -> bool:
    """A hero is seen and does not look. An agent past its first state cannot be put there by a stage."""
    entity, behaviour = simulation.stage.entities[index], simulation.stage.behaviour_of(index)
    is_hero = PERCEIVABLE.name in entity.components and PERCEPTION.name not in entity.components
    agent = start.table(AI_AGENT)[start.stage.indices[entity.name]]
    if behaviour is None or is_hero:
        return False
    return not (behaviour.is_machine and agent["status"] and agent["state"] != behaviour.initial)


def _copy_motion(simulation: "Simulation", who: dict[str, int], frame: Frame) -> None:
    for name, index in who.items():
        if (theirs := frame.find(name)) is not None:
            simulation.world.table(NAV_AGENT)["velocity"][index] = frame.table(NAV_AGENT)["velocity"][theirs]


def _lead(simulation: "Simulation", led: dict[str, int], before: Frame, after: Frame, share: float) -> None:
    world = simulation.world
    for name, index in led.items():
        was, will_be = before.find(name), after.find(name)
        if was is None:
            world.despawn(index)
            continue
        here = before.poses["position"][was]
        there = here if will_be is None else after.poses["position"][will_be]
        if after.tick == before.tick + 1 and np.linalg.norm(there - here) > _JUMP:
            here = there
        world.table(TRANSFORM)["position"][index] = here + (there - here) * share
        world.table(TRANSFORM)["quaternion"][index] = before.poses["quaternion"][was]
        for own in filter(is_games_own, before.tables.keys() & world.components.keys()):
            ours, theirs = world.table(world.components[own]), before.tables[own]
            for field in set(ours.dtype.names or ()) & set(theirs.dtype.names or ()) - {PRESENT}:
                if ours.dtype[field] == theirs.dtype[field]:
                    ours[field][index] = theirs[field][was]
    _copy_motion(simulation, led, before)
    simulation.systems.place_entities()


def _note(simulation: "Simulation", row: np.ndarray) -> None:
    world, count = simulation.world, len(row)
    row["position"], row["alive"] = (
        world.table(TRANSFORM)["position"][:count],
        world.entities["alive"][:count],
    )
    row["state"], row["node"] = world.table(AI_AGENT)["state"][:count], world.table(AI_AGENT)["node"][:count]


def _first_parting(
    frames: Sequence[Frame], predicted: np.ndarray, compared: dict[str, int], simulation: "Simulation"
) -> Parting | None:
    """Where ticks were skipped, a prediction that is early or late by as many still agrees."""
    for before, frame in pairwise(frames):
        at, slack = frame.tick - frames[0].tick, frame.tick - before.tick - 1
        for name, index in compared.items():
            near = predicted[at - slack : at + slack + 1, index]
            if what := _difference(frame, name, near, simulation, index):
                return Parting(frame.tick, before.tick, name, what)
    return None


def _difference(frame: Frame, name: str, near: np.ndarray, simulation: "Simulation", index: int) -> str:
    theirs, behaviour = frame.find(name), simulation.stage.behaviour_of(index)
    if theirs is None:
        return "is gone from the game" if near["alive"].all() else ""
    if not near["alive"].any():
        return "is still in the game"
    agent = frame.table(AI_AGENT)[theirs]
    if behaviour and not ((near["state"] == agent["state"]) & (near["node"] == agent["node"])).any():

        def doing(row: np.void) -> str:
            state = [each.name for each in behaviour.states[row["state"] :][:1]]
            node = [each.dump_name for each in behaviour.nodes[row["node"] :][:1]]
            return f"“{': '.join([*state, *node]) or 'a node that the file lacks'}”"

        return f"is at {doing(agent)} in the game, and at {doing(near[len(near) // 2])} here"
    apart = np.linalg.norm(near["position"] - frame.poses["position"][theirs], axis=1).min()
    return f"is {apart:.2f} m from the predicted place" if apart > TOLERANCE else ""
