"""`playbench sweep`: a stage at other values of its numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED, JsonFlag, StrictFlag, print_json, print_problems, progress_bar
from app.mistakes import mistakes
from engine.editor.sharing.markup import PAGE
from engine.editor.sharing.results import write_page, write_table
from engine.ogt.assets import Assets
from engine.ogt.outputs import check_output
from engine.ogt.problems import Report, failing
from engine.ogt.tokens import excerpt
from engine.project.game_fields.records import declared_records
from engine.project.listing import project_of, real_path
from engine.project.sweeping import plan_sweep
from engine.sim.playtest.workers import MAX_WORKERS
from engine.sim.script.verbs import Mistake, numbers_in
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import open_stage
from engine.sim.stage.references import look_up
from engine.sim.tuning.kept import kept_sweeps
from engine.sim.tuning.question import DEFAULT_SEEDS, Axis, Goal, Question, outcome_line, wording
from engine.sim.tuning.results import SweepResult
from engine.sim.tuning.table import SWEEP_CSV, sweep_json

_BAR = 20
_LONGEST_NUMBER = 40


def command(
    stage: Annotated[Path, typer.Argument(help="A `type stage` file.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=LO:HI[:COUNT]", help="A number and its range. Repeat it for more."),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(help=f"How many runs each point gets; {DEFAULT_SEEDS} by default.")
    ] = None,
    solve: Annotated[
        str | None,
        typer.Option(metavar="LINE=RATE", help="Find the value that gives an expectation this rate."),
    ] = None,
    rank: Annotated[
        str | None, typer.Option(metavar="LINE", help="Find which number moves this expectation most.")
    ] = None,
    expect: Annotated[
        str | None, typer.Option(metavar="WORDS", help='Also judge this, such as "by 9 command bite".')
    ] = None,
    kept: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run a sweep that the stage keeps.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a table of the points here.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with its plots here.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_WORKERS, help="How many processes play; by default, one a core."),
    ] = None,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Play a stage over ranges of its numbers, and give each expectation's rate at each point."""
    path, assets = real_path(stage), project_of(stage)
    if csv:
        check_output(csv, SWEEP_CSV)
    if html:
        check_output(html, PAGE)
    with progress_bar("Sweeping") as progress:
        read = _read(path, assets)
        with mistakes(path, "bad-sweep", as_json):
            question = _kept(read, kept) if kept else Question()
            question = _with_goal(read, question, solve, rank, expect)._replace(
                axes=tuple(map(_axis, vary or ())) or question.axes,
                seeds=question.seeds if seeds is None else seeds,
            )
            sweep = plan_sweep(path, assets, question, progress)
        result = sweep.run(progress, workers)
    print_problems(result.problems)
    if csv:
        write_table(csv, result)
    if html:
        write_page(html, result)
    if as_json:
        print_json(sweep_json(result))
    else:
        _print(result)
    raise typer.Exit(FAILED if failing(result.problems, strict) else 0)


def _read(path: Path, assets: Assets) -> Stage:
    report = Report()
    stage = open_stage(path, assets, report, declared_records(assets))
    report.refuse_errors()
    return stage


def _kept(stage: Stage, name: str) -> Question:
    return look_up(name, kept_sweeps(stage.document, Report()), "a sweep that the stage keeps")[0]


def _axis(text: str) -> Axis:
    name, _, span = text.rpartition("=")
    parts = span.split(":")
    numbers = numbers_in(",".join(parts)) if max(map(len, parts)) <= _LONGEST_NUMBER else ()
    if (
        not name
        or len(numbers) != len(parts)
        or len(parts) not in (2, 3)
        or not all(map(float.is_integer, numbers[2:]))
    ):
        fix = "Write FIELD=LO:HI:COUNT, such as `guard.Perception.sight=2:14:7`."
        raise Mistake(f"{excerpt(text)} is not a number with a range.", fix)
    return Axis(name, numbers[0], numbers[1], *map(int, numbers[2:]))


def _with_goal(
    stage: Stage, question: Question, solve: str | None, rank: str | None, expect: str | None
) -> Question:
    if sum(option is not None for option in (solve, rank, expect)) > 1:
        raise Mistake("--solve, --rank and --expect each name the outcome.", "Give one of them.")
    if solve is not None:
        outcome, _, rate = solve.rpartition("=")
        if not outcome or len(numbers_in(rate)) != 1:
            raise Mistake(
                f"{excerpt(solve)} is not an expectation with a rate.", "Write LINE=RATE, such as `12=0.5`."
            )
        return question._replace(
            goal=Goal.SOLVE, outcome=_outcome(stage, outcome), target=numbers_in(rate)[0]
        )
    if rank is not None:
        return question._replace(goal=Goal.RANK, outcome=_outcome(stage, rank))
    return question if expect is None else question._replace(outcome=_outcome(stage, expect))


def _outcome(stage: Stage, text: str) -> str:
    """From a line's number, or from its words."""
    if not text.isdecimal():
        return text.strip().removeprefix("expect ")
    by_line = {str(each.entry.line): wording(each) for each in stage.expectations}
    if text not in by_line:
        fix = f"Use one of: {', '.join(by_line)}." if by_line else "Give an expectation's words instead."
        raise Mistake(f"Line {text} holds no expectation.", fix)
    return by_line[text]


def _print(result: SweepResult) -> None:
    labels = [" ".join(f"{name}={value:g}" for name, value in point.values) for point in result.points]
    for index, heading in enumerate(result.headings):
        if index == result.outcome or not result.question.outcome:
            cells = {
                point: f"{'#' * round(_BAR * value):<{_BAR}} {text}" if result.is_rate(index) else text
                for point, (value, _, text) in result.readings(index).items()
            }
            column = [cells.get(point, "no value") for point in result.points]
            _print_block(outcome_line(heading.text), labels, column)
    for each in result.influences(result.outcome):
        typer.echo(f"{each.effect:>5.0%} {each.number.name}{'' if each.is_clear else ' (within chance)'}")
    typer.echo("\n".join(filter(None, (result.coverage, result.conclusion))))


def _print_block(title: str, labels: Sequence[str], cells: Sequence[str]) -> None:
    width = max(map(len, labels))
    typer.secho(title, bold=True)
    typer.echo(
        "\n".join(f"  {label:<{width}}  {cell}".rstrip() for label, cell in zip(labels, cells, strict=True))
    )
