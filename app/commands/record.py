"""`playbench record`: a run as one file that opens without its project."""

from pathlib import Path
from typing import Annotated

import typer

from app.console import FAILED, JsonFlag, print_json, print_problems, progress_bar
from engine.editor.sharing.recording_format import RECORDING, SUFFIX, Opening, is_recording
from engine.ogt.outputs import check_output
from engine.ogt.problems import Refused, Report, failing
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt
from engine.project.listing import project_of, real_path
from engine.project.loading import load_stage_file
from engine.sim.script.steps import tick_at

MAX_TICKS = 1_000_000


def command(
    stage: Annotated[Path, typer.Argument(help="A `type stage` file.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help=f"The recording, whose name ends in {SUFFIX}.")],
    ticks: Annotated[
        int | None, typer.Option(min=0, max=MAX_TICKS, help="End at this tick, not at the stage's duration.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**64 - 1, help="In place of the stage's own.")
    ] = None,
    at: Annotated[int, typer.Option(min=0, metavar="TICK", help="The tick that it opens at.")] = 0,
    select: Annotated[
        str | None, typer.Option(metavar="ENTITY", help="Who is selected when it opens.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a stage, and save the run with all that it takes to show it."""
    if not is_recording(out):
        raise typer.BadParameter(f"End its name in {SUFFIX}.", param_hint="--out")
    check_output(out, RECORDING)
    report, assets = Report(), project_of(stage)
    with progress_bar("Loading") as progress:
        loaded = load_stage_file(real_path(stage), assets, report, progress)
    print_problems(report)
    last = tick_at(loaded.stage.duration, loaded.stage.rate) if ticks is None else ticks
    if last > MAX_TICKS:
        message = f"At most {MAX_TICKS:,} ticks can be recorded."
        raise Refused.file(stage, "too-large", message, "End the run sooner with --ticks.")
    if at > last:
        raise typer.BadParameter(f"The run ends at tick {last}. Give --ticks too.", param_hint="--at")
    if select is not None and select not in loaded.stage.indices:
        meant = nearest_name(select, loaded.stage.indices)
        fix = f" Did you mean `{meant}`?" if meant else ""
        raise typer.BadParameter(f"No entity is called {excerpt(select)}.{fix}", param_hint="--select")

    from engine.editor.sharing.recordings import recorder_of
    from engine.sim.history.history import History

    history = History(loaded, seed)
    with progress_bar("Recording") as progress:
        while history.tick < last:
            progress.report(history.tick / last)
            history.advance(min(loaded.stage.rate, last - history.tick))
        written = recorder_of(history, assets, Opening(at, select), out)(progress)
    print_problems(history.warnings)
    problems = [*report, *history.warnings]
    if as_json:
        span = {"firstTick": written.ticks[0], "lastTick": written.ticks[-1], "frames": written.frames}
        print_json(
            {"file": out, "bytes": written.size, **span, "problems": [it.as_json() for it in problems]}
        )
    else:
        typer.echo(written)
    raise typer.Exit(FAILED if failing(problems) else 0)
