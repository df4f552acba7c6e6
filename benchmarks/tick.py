"""The whole tick beside DetourCrowd, then the cost of history: `python -m benchmarks.tick --peers DIR`.

Each agent runs a tree that looks for heroes, chases them, and otherwise walks between two far points, with
separation. DetourCrowd's time leaves planning out, so Detour is also given the very paths that we planned.
`--only crowd` has no minds: each agent has a Crowd and walks to one far point, as the peer's do.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.nav.components import NAV_AGENT
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.spelling import block, new_file, spell_point
from engine.sim.history.history import History
from engine.sim.loaded_stage import LoadedStage, prepare_stage
from engine.sim.simulation import Simulation
from engine.sim.stage.reader import open_stage
from engine.world.components import TRANSFORM

DUNGEON = Path(__file__).parents[2] / "shared/corpus/meshes/dungeon.obj"
TICKS = 600
PLANS_A_TICK = 25
"""Origin makes at most 32. Agents replan rarely enough to stay under that, or the last would never move."""
AGENTS_PER_HERO = 20
COPIES_IN_A_ROW, GAP_BETWEEN_COPIES = 5, 20
MOST_PAIRS = 2000
HISTORY_AGENTS, HISTORY_TICKS, SEEKS = 100, 10 * 60 * 60, 40

ERRAND = block("steps errand", "move_to Errand.there", "move_to Errand.back")
BITE = block("sequence bite", "check targetDistance below 1.5", block("command bite", "cooldown 1"))
HUNTER = block("selector", BITE, block("sequence hunt", "check sees", "chase"), ERRAND)


class Conditions(NamedTuple):
    repath_ticks: int
    repath_distance: float = NAV_AGENT.by_name["repathDistance"].default
    cell_size: float = 0.2
    crowd: str = ""
    """A Crowd block, in place of a mind and separation."""


FOR_TEN_TOWNS = Conditions(repath_ticks=0, repath_distance=8, cell_size=0.22)
"""What fits under the caps on plans and on columns."""


class Arena:
    """Copies of a level with the same crowd on each, and the peer's program for that level."""

    def __init__(
        self,
        peer: Path,
        level: Path,
        count: int,
        folder: Path,
        copies: int = 1,
        conditions: Conditions | None = None,
    ) -> None:
        self.peer, self.level, self.count, self.copies = peer, level, count, copies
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
        return json.loads(subprocess.check_output([self.peer, job, self.level, *map(str, words)]))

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
        rule = "" if self.conditions.crowd else block("on bite", "add target.Hero.hp -1")
        path.write_text(new_file("stage", 'navmesh "ground.ogt"', *entities, rule))
        assets = Assets.around(path)
        loaded = prepare_stage(open_stage(path, assets, report), assets, report)
        report.refuse_errors()
        return loaded

    def rehearse(self) -> tuple[Array, float]:
        """The start and goal of every plan that the timed run will make, and the share of agents moving."""
        simulation = self.under_way()
        agents, places = simulation.world.table(NAV_AGENT), simulation.world.table(TRANSFORM)["position"]
        plans, moving = [], []
        for _ in range(TICKS):
            made, starts = agents["plans"].copy(), places.copy()
            simulation.advance(1)
            plans.append(np.hstack([starts, agents["target"]])[agents["plans"] > made])
            moving.append(np.mean(np.linalg.norm(agents["velocity"], axis=1) > 0.5))
        return np.concatenate(plans), float(np.mean(moving))

    def peer_planning_ms(self, plans: Array) -> float:
        """Detour's time for these plans, spread over the ticks."""
        if not len(plans):
            return 0
        pairs = self.folder / "pairs.txt"
        np.savetxt(pairs, plans[:: -(-len(plans) // MOST_PAIRS)], fmt="%.4f")
        return self.ask("paths", pairs)["us_per_query"] * len(plans) / TICKS / 1000


def _spelt(point: Array) -> str:
    return " ".join(spell_point(*point.tolist()))


def _entity(index: int, journey: Array, conditions: Conditions) -> str:
    start, goal = map(_spelt, journey)
    place = block("Transform", f"position {start}")
    walking = (
        "acceleration 8",
        f"repathTicks {conditions.repath_ticks}",
        f"repathDistance {conditions.repath_distance}",
    )
    if conditions.crowd:
        agent = block("NavAgent", *walking, f"target {goal}", "seeking true")
        return block(f'entity "agent-{index}"', place, agent, conditions.crowd)
    if index % AGENTS_PER_HERO:
        role = 'behaviour "hunter.ogt"', block("Perception", "eyeHeight 1.6")
    else:
        role = 'behaviour "hero.ogt"', block("Perceivable", "eyeHeight 1.4") + "\n" + block("Hero", "hp 100")
    return block(
        f'entity "agent-{index}"',
        *role,
        place,
        block("NavAgent", *walking),
        block("Steering", "separation 2"),
        block("Errand", f"there {goal}", f"back {start}"),
    )


def milliseconds(work: Callable[[int], object], amount: int) -> float:
    """By the wall clock, as the peer times itself."""
    began = time.perf_counter()
    work(amount)
    return (time.perf_counter() - began) * 1000


def compare(arena: Arena, rounds: int, with_peer: bool = True) -> float:
    """Print the best of some rounds, and answer our milliseconds a tick."""
    plans, moving = arena.rehearse()
    ours, recorded, crowd, planning = [], [], [], []
    for _ in range(rounds):
        ours.append(milliseconds(arena.under_way().advance, TICKS) / TICKS)
        history = History(arena.loaded)
        history.advance(arena.start_ticks)
        recorded.append(milliseconds(history.advance, TICKS) / TICKS)
        if with_peer:
            crowd.append(arena.ask("crowd", arena.count, "--ticks", TICKS)["ms_per_tick"])
            planning.append(arena.peer_planning_ms(plans))
    best, with_history = min(ours), min(recorded)
    print(f"{arena.count * arena.copies:,} agents on {arena.copies} × {arena.level.stem}")
    print(f"  {len(plans) / TICKS:.1f} plans a tick, {moving:.0%} moving")
    print(
        f"  ours  {best:.4f} ms a tick, median {statistics.median(ours):.4f}, with history {with_history:.4f}"
    )
    if with_peer:
        peer = min(crowd) + min(planning)
        print(f"  peer  {peer:.4f} ms a tick = {min(crowd):.4f} crowd + {min(planning):.4f} planning")
        print(f"  ratio {best / peer:.2f}×, with history {with_history / peer:.2f}× (limit 1.5, goal 0.25)")
    return best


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="holds recast_peer and town.obj")
    parser.add_argument("--dungeon", type=Path, default=DUNGEON)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=("small", "large", "crowd", "growth", "history"))
    options = parser.parse_args()
    peer, town = options.peers / "recast_peer", options.peers / "town.obj"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.only in (None, "small"):
            compare(Arena(peer, options.dungeon, 20, folder), options.rounds)
        if options.only in (None, "large"):
            compare(Arena(peer, town, 1000, folder), options.rounds)
        if options.only in (None, "crowd"):
            for repath_ticks in (1000 // PLANS_A_TICK, 0):
                conditions = Conditions(repath_ticks, crowd="Crowd")
                compare(Arena(peer, town, 1000, folder, conditions=conditions), options.rounds)
        if options.only in (None, "growth"):
            thousand, many = (
                compare(
                    Arena(peer, town, 1000, folder, copies, FOR_TEN_TOWNS), options.rounds, with_peer=False
                )
                for copies in (1, 10)
            )
            print(f"  {many / thousand:.1f}× the cost of 1,000 (about 10 is wanted)")
        if options.only in (None, "history"):
            measure_history(Arena(peer, town, HISTORY_AGENTS, folder))


if __name__ == "__main__":
    main()
