"""The cost of a think beside py_trees on the same tree, and how perception grows with the crowd.

python -m benchmarks.think, after `pip install py_trees`
"""

import math
import time
from statistics import median

import numpy as np
import typer

from benchmarks.peers import py_trees_peer
from engine.ai.components import AI_AGENT, COMPONENTS, PERCEIVABLE, PERCEPTION
from engine.ai.reader import read_behaviour
from engine.ai.system import AiSystem
from engine.level.mesh import box_mesh, join
from engine.level.rays.caster import RayCaster
from engine.nav.components import NAV_AGENT
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import block, new_file
from engine.world.world import World

AGENTS = 100
TICKS = 240
CROWDS = (100, 1_000, 10_000)
AREA_EACH = 25.0
"""Square metres for each agent, so that each has about eight others within sight."""

_BRANCHES = [((tick + 7 * np.arange(AGENTS)) // 30 % 4).tolist() for tick in range(TICKS)]
"""Each agent changes branch every 30 ticks."""
_CHOICE = Schema("Choice", "Which branch is to run.", (Field("branch", Kind.U32, 0),))


def peers_tree() -> str:
    """The peer's 12 nodes. Our action asks for a move, which is more than the peer's does."""
    act = "move_to 1000 0 0"
    guarded = (block("sequence", f"check Choice.branch is {branch}", act) for branch in range(3))
    return new_file("behaviour", block("tree", block("selector", *guarded, block("sequence", act))))


def time_thinks() -> float:
    """Microseconds for one agent's think, with the call from Python and the built-in keys."""
    world = World(AGENTS, (*COMPONENTS, NAV_AGENT, _CHOICE))
    for _ in range(AGENTS):
        agent = world.spawn("")
        world.insert(agent, AI_AGENT, behaviour=1)
        world.insert(agent, NAV_AGENT)
        world.insert(agent, _CHOICE)
    behaviour = read_behaviour(loads(peers_tree()), Report())
    ai, elapsed = AiSystem(world, [behaviour], RayCaster(world=world)), 0.0
    ai.call()
    for chosen in _BRANCHES:
        world.table(_CHOICE)["branch"] = chosen
        elapsed += _timed_tick(ai)
    heat = ai.heat(behaviour)
    assert sum(heat[node] for node in behaviour.nodes if node.subject) == AGENTS * TICKS
    return 1e6 * elapsed / TICKS / AGENTS


def time_perception(count: int) -> tuple[float, float]:
    """Microseconds an agent, and the share that see someone: two teams among pillars, one in 20 noisy."""
    random, side = np.random.default_rng(1), math.sqrt(count * AREA_EACH)
    world = World(count, (*COMPONENTS, NAV_AGENT))
    for index, (x, z, turn) in enumerate(random.random((count, 3)) * (side, side, math.tau)):
        world.spawn("", position=(x, 0, z))
        world.insert(index, AI_AGENT)
        world.insert(
            index, PERCEPTION, team=index % 2, eyeHeight=1, forward=(math.cos(turn), 0, math.sin(turn))
        )
        world.insert(index, PERCEIVABLE, team=index % 2, eyeHeight=1)
    pillars = join([box_mesh((x, 1.5, z), (2, 3, 2)) for x, z in random.random((count // 2, 2)) * side])
    ai, times = AiSystem(world, (), RayCaster(pillars, world=world)), []
    for _ in range(30):
        noises = ai.noises[: count // 20]
        noises["due"], noises["loudness"], noises["source"] = world.tick, 1, -1
        noises["position"] = random.random((len(noises), 3)) * (side, 0, side)
        times.append(_timed_tick(ai))
    return 1e6 * median(times) / count, float(world.table(PERCEPTION)["sees"].mean())


def _timed_tick(ai: AiSystem) -> float:
    began = time.perf_counter()
    ai.step()
    elapsed = time.perf_counter() - began
    ai.world.clock["tick"] += 1
    return elapsed


def main(rounds: int = 5) -> None:
    turns = ((time_thinks(), py_trees_peer.time_thinks(_BRANCHES)) for _ in range(rounds))
    ours, theirs = map(median, zip(*turns, strict=True))
    print(f"think: {ours:.3f} µs, py_trees {theirs:.1f} µs: {ours / theirs:.4f}×")
    costs = {count: time_perception(count) for count in CROWDS}
    for count, (cost, seeing) in costs.items():
        growth = cost / costs[1_000][0]
        print(
            f"perception, {count:,} agents: {cost:.3f} µs each, {growth:.2f}× that at 1,000; {seeing:.0%} see"
        )


if __name__ == "__main__":
    typer.run(main)
