"""What a seed of a playtest costs beside the bare run: `python -m benchmarks.playtest [--cores]`.

Each ratio is the median over seeds, in processor time, of the playtest to the `advanceMs` that
`playbench run` reports for the same stage and seed. `--cores` needs a machine with nothing else to do.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import resources
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.project.loading import load_stage_file
from engine.project.sweeping import plan_sweep
from engine.sim.loaded_stage import LoadedStage
from engine.sim.playtest.play import Runner
from engine.sim.simulation import Simulation
from engine.sim.tuning.question import Axis, Question
from engine.sim.tuning.tunables import with_documents

STAGE = resources.DEMO / "playbench/keep.ogt"
EXTRA = 500
HOLDING = (
    "always hero.Hero.hp above -{}",
    "never guard.targetDistance below -{}",
    "never distance guard hero above 9{}",
    "always imp.Transform.position.y below 9{}",
    "never sentry.Perception.sight above 9{}",
)
"""No two are alike, and each is judged at every tick of the run."""
FAILING = ("by 45 hero.Hero.hp below -{}",)


def seconds_of(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def load(patterns: tuple[str, ...] = ()) -> LoadedStage:
    assets, report = Assets.around(STAGE), Report()
    lines = [f"expect {each.format(number)}" for number, each in enumerate(islice(cycle(patterns), EXTRA), 1)]
    document = assets.document(STAGE)
    document = edits.apply(document, edits.insert(document.root, "\n".join(lines)))
    loaded = load_stage_file(STAGE, with_documents(assets, {STAGE: document}), report)
    report.refuse_errors()
    return loaded


def compare_seeds(seeds: int) -> None:
    demo = load()
    ticks = round(demo.stage.duration * demo.stage.rate)
    plays: dict[str, Callable[[int], object]] = {
        "a playtest's seed": Runner(demo).play,
        "a sweep's seed": Runner(demo, explains=False).play_briefly,
        f"with {EXTRA} more expectations that hold": Runner(load(HOLDING)).play,
        f"with {EXTRA} more that all fail": Runner(load(FAILING)).play,
    }
    bare, ratios = [], {name: list[float]() for name in plays}
    for seed in range(seeds + 1):
        bare.append(seconds_of(partial(Simulation(demo, seed).advance, ticks)))
        for name, play in plays.items():
            ratios[name].append(seconds_of(partial(play, seed)) / bare[-1])
    print(f"bare run: {statistics.median(bare) * 1000:.1f} ms for {ticks:,} ticks")
    for name, each in ratios.items():
        print(f"{name}: {statistics.median(each[1:]):.2f}x")  # the first also builds the world


def compare_cores(seeds: int) -> None:
    """In wall time, with the start of the other processes."""
    question, seconds = Question((Axis("guard.Perception.sight", 2, 14, 8),), seeds), {}
    for workers in sorted({1, 2, os.cpu_count() or 1}):
        sweep = plan_sweep(STAGE, Assets.around(STAGE), question, Progress())
        seconds[workers] = sweep.run(Progress(), workers).wall_seconds
        print(f"{workers} of them: {seconds[workers]:.1f} s, {seconds[1] / seconds[workers]:.2f}x one")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--cores", action="store_true", help="compare numbers of processes instead")
    arguments = parser.parse_args()
    if arguments.cores:
        compare_cores(arguments.seeds or 300)
    else:
        compare_seeds(arguments.seeds or 20)
