"""The tick beside DetourCrowd, then the cost of history: `python -m benchmarks.tick`.

In the first three rows both sides do the same: each agent walks one planned path to a far point, keeping
clear of the others. In the next two our agents also plan again, or think and see too, which the peer's
never do. The peer gives an agent that arrives a new goal, so the shares that are moving are printed.
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

from benchmarks import peers
from benchmarks.peers.town import write_town
from benchmarks.rows import HEADER, race
from engine.arrays import Array
from engine.nav.components import NAV_AGENT
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.spelling import block, new_file, spell_point
from engine.sim.history.history import History
from engine.sim.loaded_stage import LoadedStage, prepare_stage
from engine.sim.simulation import Simulation
from engine.sim.stage.reader import open_stage

TICKS = 600
PLANS_A_TICK = 25
"""Origin makes at most 32. Agents replan rarely enough to stay under that, or the last would never move."""
MOVING = 0.5
"""In m/s, as the peer has it."""
AGENTS_PER_HERO = 20
COPIES_IN_A_ROW, GAP_BETWEEN_COPIES = 5, 20
HISTORY_AGENTS, HISTORY_TICKS, SEEKS = 100, 10 * 60 * 60, 40

SEPARATION = block("Steering", "separation 2")
ERRAND = block("steps errand", "move_to Errand.there", "move_to Errand.back")
BITE = block("sequence bite", "check targetDistance below 1.5", block("command bite", "cooldown 1"))
HUNTER = block("selector", BITE, block("sequence hunt", "check sees", "chase"), ERRAND)


class Conditions(NamedTuple):
    repath_ticks: int
    repath_distance: float = NAV_AGENT.by_name["repathDistance"].default
    cell_size: float = 0.2
    keeping_clear: str = ""
    """The one component that does so, for agents with no mind."""
    agent_lines: tuple[str, ...] = ()


FOR_TEN_TOWNS = Conditions(repath_ticks=0, repath_distance=8, cell_size=0.22)
"""What fits under the caps on plans and on columns."""
THROUGH_DOORS = "radius 0.2", "stopDistance 0.5"
"""A Crowd keeps its radius from the mesh's walls, so at the defaults half are held at doors and corners."""


class Arena:
    """Copies of a level with the same crowd on each."""

    def __init__(
        self,
        level: Path,
        count: int,
        folder: Path,
        copies: int = 1,
        conditions: Conditions | None = None,
    ) -> None:
        self.level, self.count, self.copies = level, count, copies
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        (self.folder / level.name).write_bytes(level.read_bytes())
        for name, root in (("hunter", HUNTER), ("hero", ERRAND)):
            (self.folder / f"{name}.ogt").write_text(new_file("behaviour", block("tree", root)))
        self.start_ticks = max(NAV_AGENT.by_name["repathTicks"].default, count * copies // PLANS_A_TICK)
        self.conditions = conditions or Conditions(self.start_ticks)
        self.loaded = self._load(self._reachable_pairs())
        self._simulation = Simulation(self.loaded)
        self._simulation.advance(self.start_ticks)
        self._under_way = self._simulation.snapshot()

    def under_way(self) -> Simulation:
        """The run at the tick when everyone has a first path, which is where the peer's crowd starts."""
        self._simulation.restore(self._under_way)
        return self._simulation

    def ask(self, job: str, *words: object) -> dict[str, Any]:
        return peers.ask("recast_peer", job, self.level, *words)

    def _reachable_pairs(self) -> Array:
        """As the peer's crowd chooses its journeys."""
        file = self.folder / "pairs.txt"
        pairs = self.ask("pairs", 4 * self.count, "--out", file)["pairs"]
        reached = (result["reached"] for result in self.ask("paths", file)["results"])
        kept = list(compress(pairs, reached))[: self.count]
        assert len(kept) == self.count, "too little of the level is connected"
        return np.reshape(kept, (-1, 2, 3))

    def _load(self, pairs: Array) -> LoadedStage:
        path, report = self.folder / "stage.ogt", Report()
        pitch = np.ptp(pairs, axis=(0, 1)) + GAP_BETWEEN_COPIES
        offsets = [pitch * (n % COPIES_IN_A_ROW, 0, n // COPIES_IN_A_ROW) for n in range(self.copies)]
        models = (block(f'model "{self.level.name}"', f"position {_spelt(at)}") for at in offsets)
        ground = new_file("navmesh", f"cellSize {self.conditions.cell_size}", *models)
        (self.folder / "ground.ogt").write_text(ground)
        journeys = np.concatenate([pairs + offset for offset in offsets])
        entities = [_entity(index, pair, self.conditions) for index, pair in enumerate(journeys)]
        rule = "" if self.conditions.keeping_clear else block("on bite", "add target.Hero.hp -1")
        path.write_text(new_file("stage", 'navmesh "ground.ogt"', *entities, rule))
        assets = Assets.around(path)
        loaded = prepare_stage(open_stage(path, assets, report), assets, report)
        report.refuse_errors()
        return loaded


def _spelt(point: Array) -> str:
    return " ".join(spell_point(*point.tolist()))


def _entity(index: int, journey: Array, conditions: Conditions) -> str:
    start, goal = map(_spelt, journey)
    place = block("Transform", f"position {start}")
    walking = (
        "acceleration 8",
        f"repathTicks {conditions.repath_ticks}",
        f"repathDistance {conditions.repath_distance}",
        *conditions.agent_lines,
    )
    if conditions.keeping_clear:
        agent = block("NavAgent", *walking, f"target {goal}", "seeking true")
        return block(f'entity "agent-{index}"', place, agent, conditions.keeping_clear)
    if index % AGENTS_PER_HERO:
        role = 'behaviour "hunter.ogt"', block("Perception", "eyeHeight 1.6")
    else:
        role = 'behaviour "hero.ogt"', block("Perceivable", "eyeHeight 1.4") + "\n" + block("Hero", "hp 100")
    return block(
        f'entity "agent-{index}"',
        *role,
        place,
        block("NavAgent", *walking),
        SEPARATION,
        block("Errand", f"there {goal}", f"back {start}"),
    )


def milliseconds(work: Callable[[int], object], amount: int) -> float:
    """By the wall clock, as the peer times itself."""
    began = time.perf_counter()
    work(amount)
    return (time.perf_counter() - began) * 1000


def compare(job: str, arena: Arena, rounds: int, *peer_options: str) -> str:
    """Print a row, and return how alike the two crowds were."""
    answer = dict[str, Any]()

    def theirs() -> float:
        answer.update(arena.ask("crowd", arena.count, "--ticks", TICKS, *peer_options))
        return answer["ms_per_tick"]

    peer = "DetourCrowd, " + ("separation only" if peer_options else "with avoidance")
    ours = partial(tick_milliseconds, arena)
    race(f"A tick of {arena.count:,} agents {job}", peer, "ms", ours, theirs, rounds)
    return (
        f"Moving, of those {job}: {share_moving(arena):.0%}, and {answer['share_moving']:.0%} of the peer's"
    )


def share_moving(arena: Arena) -> float:
    simulation, shares = arena.under_way(), []
    for _ in range(TICKS // 20):
        simulation.advance(20)
        shares.append(
            np.linalg.norm(simulation.world.table(NAV_AGENT)["velocity"], axis=1)[: arena.count] > MOVING
        )
    return float(np.mean(shares))


def tick_milliseconds(arena: Arena) -> float:
    return milliseconds(arena.under_way().advance, TICKS) / TICKS


def measure_history(arena: Arena) -> None:
    history, replayed, dice = History(arena.loaded), list[int](), random.Random(1)
    history.advance(HISTORY_TICKS)
    assert history.timeline.first_tick == 0, "the cap was reached"
    history.simulation.listeners.append(lambda stretch: replayed.append(replayed.pop() + len(stretch.ticks)))
    seeks = []
    for _ in range(SEEKS):
        replayed.append(0)
        seeks.append(milliseconds(history.seek, dice.randrange(HISTORY_TICKS)))
    print(f"Ten minutes of {arena.count} agents: {history.size / 1e6:.1f} MB of history (limit 200)")
    print(f"  a seek takes {statistics.median(seeks):.1f} ms, and {max(seeks):.1f} ms at worst")
    print(f"  it replays at most {max(replayed)} ticks (limit 120)")


def main(rounds: int = 3) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arena = partial(Arena, write_town(folder), folder=folder)
        separating, avoiding = Conditions(0, keeping_clear=SEPARATION), Conditions(0, keeping_clear="Crowd")
        passing = avoiding._replace(agent_lines=THROUGH_DOORS)
        replanning = passing._replace(repath_ticks=1000 // PLANS_A_TICK)
        print(HEADER)
        likenesses = [
            compare("with separation", arena(1000, conditions=separating), rounds, "--separation-only"),
            compare("with `Crowd`", arena(1000, conditions=passing), rounds),
            compare("with `Crowd` at the default radius", arena(1000, conditions=avoiding), rounds),
            compare("with `Crowd` that plan again", arena(1000, conditions=replanning), rounds),
            compare("that also think, see and plan", arena(1000), rounds, "--separation-only"),
        ]
        one, ten = (arena(1000, copies=copies, conditions=FOR_TEN_TOWNS) for copies in (1, 10))
        ticks = partial(tick_milliseconds, ten), partial(tick_milliseconds, one)
        race("A tick of 10,000 such agents on ten towns", "Our 1,000 on one", "ms", *ticks, rounds)
        print("", *likenesses, sep="\n")
        measure_history(arena(HISTORY_AGENTS))


if __name__ == "__main__":
    typer.run(main)
