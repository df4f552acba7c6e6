"""Playing a stage at many seeds, on all cores."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.sim.loaded_stage import LoadedStage, prepare_stage
from engine.sim.playtest.play import play
from engine.sim.playtest.results import SeedResult, StageResult
from engine.sim.run_problems import earliest
from engine.sim.stage.description import Records
from engine.sim.stage.reader import open_stage

WORTH_SHARING_SECONDS = 5.0
"""Less work than this is done before other processes could have loaded their kernels."""

_worker_stage: list[LoadedStage] = []


def soak(
    path: Path, assets: Assets, declared: Records, seeds: int, progress: Progress, workers: int | None = None
) -> StageResult:
    """Play a stage at its own seed and those that follow. `workers` forces a number of processes."""
    report = Report()
    result = StageResult(path, path.stem, report)
    try:
        loaded = prepare_stage(open_stage(path, assets, report, declared), assets, report, progress)
        first = play(loaded, loaded.stage.seed, progress)
    except Refused as refusal:
        report += refusal.problems
        return result
    result.name, result.seeds = loaded.stage.name, [first]
    others = range(first.seed + 1, first.seed + seeds)
    if workers is None:
        workers = os.cpu_count() or 1 if first.seconds * len(others) > WORTH_SHARING_SECONDS else 1
    if workers > 1 and others:
        played = _play_in_processes(path, assets, declared, others, workers)
    else:
        played = (play(loaded, seed) for seed in others)
    for seed_result in played:
        result.seeds.append(seed_result)
        progress.report(len(result.seeds) / seeds, f"{result.name}: seed {seed_result.seed}")
    report += earliest(warning for seed_result in result.seeds for warning in seed_result.warnings)
    return result


def _play_in_processes(
    path: Path, assets: Assets, declared: Records, seeds: Sequence[int], workers: int
) -> Iterator[SeedResult]:
    spawner = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(workers, len(seeds)), spawner, _load_in_worker, (path, assets, declared))
    try:
        yield from pool.map(_play_in_worker, seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def _load_in_worker(path: Path, assets: Assets, declared: Records) -> None:
    _worker_stage.append(prepare_stage(open_stage(path, assets, Report(), declared), assets, Report()))


def _play_in_worker(seed: int) -> SeedResult:
    return play(_worker_stage[0], seed)
