"""`playbench test`: stages against their expectations."""

import math
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from app.console import FAILED, JsonFlag, StrictFlag, near, print_json, print_problems, progress_bar
from engine.editor.sharing.markup import PAGE
from engine.editor.sharing.results import PLAYTEST_CSV, write_page, write_table
from engine.ogt.outputs import check_output, write_output
from engine.ogt.problems import Place, Report, failing
from engine.progress import Progress
from engine.project.listing import project_of, real_path
from engine.project.playtesting import play_stage, playtest
from engine.project.survey import survey
from engine.sim.playtest.estimates import Distribution
from engine.sim.playtest.junit import JUNIT, junit_xml
from engine.sim.playtest.results import Playtest, StageResult, Tally
from engine.sim.stage.schemas import MAX_SEEDS

_BAR = 30
_EXAMPLES = 3
"""Runs that are listed for each cause."""
_LISTED = 20
"""Of each expectation's causes, and of stuck agents, in the text. The JSON has them all."""


def command(
    path: Annotated[Path, typer.Argument(help="A stage, or a folder that holds stages.")],
    seeds: Annotated[
        int, typer.Option(min=1, max=MAX_SEEDS, help="How many seeds to play each stage at.")
    ] = 1,
    junit: Annotated[Path | None, typer.Option(metavar="XML", help="Write JUnit XML here.")] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page of the results here.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a table of the rates here.")] = None,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Play stages against their expectations, and list what never ran and who got stuck."""
    for output, kind in ((junit, JUNIT), (html, PAGE), (csv, PLAYTEST_CSV)):
        if output:
            check_output(output, kind)
    with progress_bar("Playing") as progress:
        played = _play(path, seeds, progress)
    if not (played.passed or played.failed or failing(played.problems)):
        played.other_problems += _nothing_judged(path, played)
    print_problems(played.problems)
    if junit:
        write_output(junit, junit_xml(played, near, strict=strict), JUNIT)
    if html:
        write_page(html, played)
    if csv:
        write_table(csv, played)
    if as_json:
        print_json(_as_json(played))
    else:
        _print(played)
    raise typer.Exit(FAILED if played.failed or failing(played.problems, strict) else 0)


def _play(path: Path, seeds: int, progress: Progress) -> Playtest:
    if not path.is_dir():
        return Playtest([play_stage(real_path(path), project_of(path), seeds, progress)], [])
    found = survey([path])
    played = playtest(found.files, seeds, progress)
    played.other_problems += found.problems
    return played


def _nothing_judged(path: Path, played: Playtest) -> Report:
    report, place = Report(), Place(str(path))
    if played.stages:
        fix = "Add a line such as `expect by 5 guard.state is alert`."
        report.error(place, "no-expectations", "No stage here expects anything.", fix)
    else:
        report.error(place, "no-stages", "There is no stage here.", "Stages go in the playbench/ folder.")
    return report


def _as_json(played: Playtest) -> dict[str, Any]:
    return {
        "passed": played.passed,
        "failed": played.failed,
        "stages": [
            {
                "stage": stage.path,
                "seconds": stage.seconds,
                "seeds": [run.seed for run in stage.seeds],
                "mix": stage.mix,
            }
            for stage in played.stages
        ],
        "expectations": [
            {
                "stage": stage.path,
                "line": tally.line,
                "expectation": tally.expectation,
                "passed": tally.passed,
                "runs": tally.runs,
                "seconds": tally.seconds,
                "defaultDuration": tally.ended_by_default,
                "rate": tally.rate.share,
                "interval": tally.rate.interval,
                "wanted": tally.wanted,
                "met": tally.is_met,
                "causes": [
                    {"cause": group.cause, "seeds": [failure.seed for failure in group.failures]}
                    for group in stage.causes[tally.line]
                ],
            }
            for stage in played.stages
            for tally in stage.tallies
        ],
        "measures": [
            {
                "stage": stage.path,
                "line": each.line,
                "measure": each.measure,
                "unit": each.unit,
                "values": list(each.by_seed.values()),
                "histogram": [
                    {"low": low, "high": high, "runs": len(seeds)} for low, high, seeds in each.bins
                ],
            }
            for stage in played.stages
            for each in stage.measures
        ],
        "failures": [
            {
                "stage": stage,
                "seed": seed,
                "tick": outcome.tick,
                "line": outcome.line,
                "expectation": outcome.expectation,
                "found": outcome.found,
                "entity": outcome.entity,
            }
            for stage, seed, outcome in played.failures
        ],
        "neverRan": [part._asdict() for part in played.never_ran],
        "stuck": [
            {"stage": stage, "seed": seed, "tick": flag.start, "entity": flag.lane, "message": flag.sentence}
            for stage, seed, flag in played.stuck
        ],
        "problems": [problem.as_json() for problem in played.problems],
    }


def _print(played: Playtest) -> None:
    for part in played.never_ran:
        typer.echo(f"{near(part.file)}:{part.line}: never ran: {part.text}")
    for path, seed, flag in played.stuck[:_LISTED]:
        typer.secho(f"{near(path)}: seed {seed}, tick {flag.start}: {flag.sentence}", fg=typer.colors.YELLOW)
    if unlisted := len(played.stuck[_LISTED:]):
        typer.echo(f"... and {unlisted:,} more, which --json lists.")
    for stage in played.stages:
        for tally in stage.tallies:
            if not tally.is_met:
                _print_failures(stage, tally)
            elif tally.ended_by_default or tally.wanted or tally.runs > 1:
                typer.echo(f"{near(stage.path)}:{tally.line}: {tally.expectation}: {tally.sentence}")
        for measure in stage.measures:
            _print_histogram(stage, measure)
        typer.echo(f"{near(stage.path)}: {stage.coverage}")
    typer.echo(played.summary)


def _print_failures(stage: StageResult, tally: Tally) -> None:
    typer.secho(f"{near(stage.path)}:{tally.line}: FAILED {tally.expectation}", fg=typer.colors.RED)
    if tally.runs > 1 or tally.wanted:
        typer.echo(f"  {tally.sentence}")
    for cause, failures in stage.causes[tally.line][:_LISTED]:
        if len(failures) > 1:
            typer.secho(f"  {len(failures):,} seeds: {cause}", fg=typer.colors.RED)
        for path, seed, outcome in failures[:_EXAMPLES]:
            typer.secho(f"  seed {seed}, tick {outcome.tick}: {outcome.found}", fg=typer.colors.RED)
            words = "playbench", near(path), "--seed", seed, "--ticks", outcome.tick
            typer.echo(f"  open it: {shlex.join(map(str, words))}")
    if unlisted := len(stage.causes[tally.line][_LISTED:]):
        typer.echo(f"  ... and {unlisted:,} more causes, which --json lists.")


def _print_histogram(stage: StageResult, measure: Distribution) -> None:
    typer.echo(f"{near(stage.path)}:{measure.line}: {measure.measure}: {measure.sentence}")
    bins = measure.bins
    tallest = max((len(each.seeds) for each in bins), default=0)
    for low, high, seeds in bins if len(bins) > 1 else ():
        typer.echo(
            f"  {(low + high) / 2:>9.4g} {len(seeds):>6} {'#' * math.ceil(_BAR * len(seeds) / tallest)}"
        )
