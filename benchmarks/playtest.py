"""What a seed of a playtest costs beside the bare run: `python -m benchmarks.playtest [--cores]`.

Each ratio is the median over seeds, in processor time, of the playtest to the `advanceMs` that
`playbench run` reports for the same stage and seed. A brawl, in which a crowd raises commands all the time,
is held against the same stage with no rules. `--cores` needs a machine with nothing else to do.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import resources
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.spelling import block, new_file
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

BRAWLERS, BRAWLERS_PER_HERO = 100, 10
BITES = {"command": block("command bite", "cooldown 0.5"), "action": "action bite"}
HURTING = ("when target.Hero.hp above 0", "add target.Hero.hp -0.1", "add self.Foe.bites 1")
BRAWLS = {
    "a rule that tests and changes fields": ("command", HURTING),
    "and plays a sound and makes a noise": (
        "command",
        (*HURTING, block('play "bite.ogt"', "vary 0.1"), "noise"),
    ),
    "a rule that ends an action": ("action", (*HURTING, block("finish self success", "after 0.5"))),
}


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


def load_brawl(folder: Path, node: str = "command", rule: tuple[str, ...] = ()) -> LoadedStage:
    def entity(number: int) -> str:
        place = block("Transform", f"position {number % 10 * 2} 0 {number // 10 * 2}")
        if number % (BRAWLERS_PER_HERO + 1) == 0:
            return block(f"entity hero{number}", place, "Perceivable", block("Hero", "hp 1000"))
        parts = "NavAgent", block("Perception", "fov 360"), block("Foe", "bites 0")
        return block(f"entity imp{number}", 'behaviour "biter.ogt"', place, *parts)

    path, report = folder / "brawl.ogt", Report()
    entities = map(entity, range(BRAWLERS + BRAWLERS // BRAWLERS_PER_HERO))
    rules = [block("on bite", *rule)] if rule else []
    path.write_text(new_file("stage", block("floor", "size 80 80"), *entities, *rules))
    biter = block("selector", block("sequence", "check sees", BITES[node]), "wander")
    (folder / "biter.ogt").write_text(new_file("behaviour", block("tree", biter)))
    (folder / "bite.ogt").write_text(new_file("sfx", 'preset "hit"'))
    loaded = load_stage_file(path, Assets.around(path), report)
    report.refuse_errors()
    return loaded


def compare(name: str, plain: LoadedStage, plays: dict[str, Callable[[int], object]], seeds: int) -> None:
    ticks = round(plain.stage.duration * plain.stage.rate)
    bare, ratios = [], {words: list[float]() for words in plays}
    for seed in range(seeds + 1):
        bare.append(seconds_of(partial(Simulation(plain, seed).advance, ticks)))
        for words, play in plays.items():
            ratios[words].append(seconds_of(partial(play, seed)) / bare[-1])
    print(f"{name}: {statistics.median(bare) * 1000:.1f} ms for {ticks:,} bare ticks")
    for words, each in ratios.items():
        print(f"  {words}: {statistics.median(each[1:]):.2f}x")  # the first also builds the world


def compare_seeds(seeds: int) -> None:
    demo = load()
    plays: dict[str, Callable[[int], object]] = {
        "a playtest's seed": Runner(demo).play,
        "a sweep's seed": Runner(demo, explains=False).play_briefly,
        f"with {EXTRA} more expectations that hold": Runner(load(HOLDING)).play,
        f"with {EXTRA} more that all fail": Runner(load(FAILING)).play,
    }
    compare("The demo", demo, plays, seeds)
    with tempfile.TemporaryDirectory() as name:
        plays = {words: Runner(load_brawl(Path(name), *each)).play for words, each in BRAWLS.items()}
        compare(f"A brawl of {BRAWLERS}", load_brawl(Path(name)), plays, seeds)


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
