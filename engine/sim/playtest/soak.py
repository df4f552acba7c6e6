"""Playing a stage at many seeds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.ogt.problems import Place, Report
from engine.progress import Progress
from engine.sim.loaded_stage import LoadedStage
from engine.sim.playtest.estimates import Distribution
from engine.sim.playtest.play import Runner
from engine.sim.playtest.results import SeedResult, StageResult
from engine.sim.playtest.workers import Play, Run, Workers
from engine.sim.run_problems import earliest
from engine.sim.stage.binding import unit_of


def soak(
    loaded: LoadedStage,
    report: Report,
    load_again: Callable[[], LoadedStage],
    seeds: int,
    progress: Progress,
    workers: int | None = None,
) -> StageResult:
    """Play a stage at its own seed and those that follow. Each other process calls `load_again`."""
    stage, results = loaded.stage, list[SeedResult]()

    def heartbeat(share: float) -> None:
        progress.report((len(results) + share) / seeds, f"{stage.name}: {len(results):,} of {seeds:,} seeds")

    with Workers(_player(loaded), partial(_load_player, load_again), workers) as pool:
        for _, result in pool.play((Run(None, stage.seed + step) for step in range(seeds)), heartbeat):
            results.append(result)
    results.sort(key=lambda result: result.seed)
    report += earliest(warning for result in results for warning in result.warnings)
    if seeds > 1 and not stage.varies and all(result.digest == results[0].digest for result in results):
        message = f"Nothing on this stage varies, so all {seeds:,} seeds played the same run."
        report.warning(
            Place(stage.file),
            "nothing-varies",
            message,
            "Give an entity or a step a `vary`, or play one seed.",
        )
    return StageResult(
        Path(stage.file),
        stage.name,
        report,
        loaded.files,
        results,
        stage.duration,
        stage.mix_path.name if stage.mix_path else None,
        {each.entry.line: each.rate for each in stage.expectations if each.rate},
        [
            Distribution(
                str(each), each.entry.line, unit_of(stage, each), {r.seed: r.readings[at] for r in results}
            )
            for at, each in enumerate(stage.measures)
        ],
    )


def _player(loaded: LoadedStage) -> Play[SeedResult]:
    runner = Runner(loaded)
    return lambda _variant, seed, progress: runner.play(seed, progress)


def _load_player(load: Callable[[], LoadedStage]) -> Play[SeedResult]:
    return _player(load())
