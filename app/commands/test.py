"""`playbench test`: stages against their expectations."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from app.console import FAILED, JsonFlag, print_json, print_problems, progress_bar
from engine.ogt.assets import Assets
from engine.ogt.outputs import check_output, write_output
from engine.ogt.problems import Refused, Severity
from engine.project.listing import kind_on_disk, walk_files
from engine.sim.playtest.junit import JUNIT, junit_xml
from engine.sim.playtest.results import StageResult, never_ran

MAX_SEEDS = 100_000
_FAILURES_LISTED = 20


def command(
    path: Annotated[Path, typer.Argument(help="A stage, or a folder that holds stages.")],
    seeds: Annotated[
        int, typer.Option(min=1, max=MAX_SEEDS, help="How many seeds to play each stage at.")
    ] = 1,
    junit: Annotated[Path | None, typer.Option(metavar="XML", help="Write JUnit XML here.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play stages against their expectations, and list what never ran and who got stuck."""
    if junit:
        check_output(junit, JUNIT)
    results = [_play(stage, seeds) for stage in _find_stages(path.resolve())]
    problems = list(dict.fromkeys(problem for result in results for problem in result.problems))
    summary = _summary(results) | {"problems": [problem.as_json() for problem in problems]}
    has_errors = any(problem.severity is Severity.ERROR for problem in problems)
    if not (summary["passed"] or summary["failed"] or has_errors):
        fix = "Add a line such as `expect by 5 guard.state is alert`."
        raise Refused.file(path, "no-expectations", "No stage here expects anything.", fix)
    print_problems(problems)
    if junit:
        write_output(junit, junit_xml(results), JUNIT)
    if as_json:
        print_json(summary)
    else:
        _print(summary)
    raise typer.Exit(FAILED if summary["failed"] or has_errors else 0)


def _find_stages(path: Path) -> list[Path]:
    stages = [file for file in walk_files(path) if kind_on_disk(file) == "stage"] if path.is_dir() else [path]
    if not stages:
        raise Refused.file(
            path, "no-stages", "There is no stage here.", "Stages go in the playbench/ folder."
        )
    return stages


def _play(stage: Path, seeds: int) -> StageResult:
    from engine.project.game_fields.records import declared_records
    from engine.sim.playtest.soak import soak

    assets = Assets.around(stage)
    with progress_bar(stage.name) as progress:
        return soak(stage, assets, declared_records(assets), seeds, progress)


def _summary(results: list[StageResult]) -> dict[str, Any]:
    failures = [failure for result in results for failure in result.failures]
    return {
        "passed": sum(result.passed for result in results),
        "failed": len(failures),
        "failures": [
            {
                "stage": str(stage),
                "seed": seed,
                "tick": outcome.tick,
                "line": outcome.line,
                "expectation": outcome.expectation,
                "found": outcome.found,
            }
            for stage, seed, outcome in failures
        ],
        "neverRan": [part._asdict() for part in never_ran(results)],
        "stuck": [
            {
                "stage": str(result.path),
                "seed": run.seed,
                "tick": flag.start,
                "entity": flag.lane,
                "message": flag.sentence,
            }
            for result in results
            for run in result.seeds
            for flag in run.stuck
        ],
    }


def _print(summary: dict[str, Any]) -> None:
    for part in summary["neverRan"]:
        typer.echo("{file}:{line}: never ran: {text}".format(**part))
    for stuck in summary["stuck"][:_FAILURES_LISTED]:
        typer.secho("{stage}: seed {seed}, tick {tick}: {message}".format(**stuck), fg=typer.colors.YELLOW)
    for failure in summary["failures"][:_FAILURES_LISTED]:
        text = "{stage}:{line}: FAILED {expectation}\n  seed {seed}, tick {tick}: {found}".format(**failure)
        typer.secho(text, fg=typer.colors.RED)
        words = "playbench", failure["stage"], "--seed", failure["seed"], "--ticks", failure["tick"]
        typer.echo(f"  open it: {shlex.join(map(str, words))}")
    stuck = f", {len(summary['stuck'])} stuck" if summary["stuck"] else ""
    typer.echo(f"{summary['passed']} passed, {summary['failed']} failed{stuck}")
