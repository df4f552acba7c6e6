"""Playing a stage at many seeds, on all cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from engine.ogt.problems import Place, Report
from engine.progress import Progress
from engine.sim.loaded_stage import LoadedStage
from engine.sim.playtest.play import play
from engine.sim.playtest.results import SeedResult, StageResult
from engine.sim.run_problems import earliest

WORTH_SHARING_SECONDS = 5.0
"""Less work than this is done before other processes could have loaded their kernels."""
MAX_WORKERS = 61
"""Windows can wait on no more."""

_worker_stage: list[LoadedStage] = []


def soak(
    loaded: LoadedStage,
    report: Report,
    load_again: Callable[[], LoadedStage],
    seeds: int,
    progress: Progress,
    workers: int | None = None,
) -> StageResult:
    """Play a stage at its own seed and those that follow. Each other process calls `load_again`."""
    stage = loaded.stage
    results = [first := play(loaded, stage.seed, progress)]
    others = range(first.seed + 1, first.seed + seeds)
    if workers is None:
        workers = os.cpu_count() or 1 if first.wall_seconds * len(others) > WORTH_SHARING_SECONDS else 1
    if workers > 1 and others:
        played = _play_in_processes(load_again, others, workers)
    else:
        played = (play(loaded, seed) for seed in others)
    for result in played:
        results.append(result)
        progress.report(len(results) / seeds, f"{stage.name}: seed {result.seed}")
    report += earliest(warning for result in results for warning in result.warnings)
    if others and not stage.varies and all(result.digest == first.digest for result in results):
        message = f"Nothing on this stage varies, so all {seeds:,} seeds played the same run."
        fix = "Give an entity or a step a `vary`, or play one seed."
        report.warning(Place(stage.file), "nothing-varies", message, fix)
    mix = stage.mix_path.name if stage.mix_path else None
    return StageResult(Path(stage.file), stage.name, report, loaded.files, results, stage.duration, mix)


def _play_in_processes(
    load: Callable[[], LoadedStage], seeds: Sequence[int], workers: int
) -> Iterator[SeedResult]:
    spawner = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(workers, len(seeds), MAX_WORKERS), spawner, _load_in_worker, (load,))
    try:
        yield from pool.map(_play_in_worker, seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def _load_in_worker(load: Callable[[], LoadedStage]) -> None:
    _worker_stage.append(load())


def _play_in_worker(seed: int) -> SeedResult:
    return play(_worker_stage[0], seed)
