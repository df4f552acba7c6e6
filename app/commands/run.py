"""`playbench run`: a stage and a command script, with no window."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.console import FAILED, MISUSED, JsonFlag, print_json, print_problems, progress_bar, refusals
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.sim.script.out_folder import DEFAULT_NAME
from engine.sim.script.steps import TimedStep, parse_script, tick_at
from engine.sim.script.verbs import Mistake

if TYPE_CHECKING:
    from engine.sim.script.runner import ScriptRun
    from engine.sim.simulation import Simulation

MAX_TICKS = 2**31 - 1
MAX_AUDIO_SECONDS = 3600
_SILENT = "null"


def command(
    stage: Annotated[Path, typer.Argument(help="A `type stage` file.")],
    commands: Annotated[str, typer.Option(help='A command script, such as "1:dump_ai:guard;2:quit".')] = "",
    ticks: Annotated[int | None, typer.Option(min=0, max=MAX_TICKS, help="End at this tick.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**64 - 1, help="In place of the stage's own.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder that the script writes to.")] = Path(DEFAULT_NAME),
    audio: Annotated[str, typer.Option(metavar="WAV", help="Write the whole run's sound here.")] = _SILENT,
    as_json: JsonFlag = False,
) -> None:
    """Run a stage. With no script and no --ticks, it runs for the stage's duration."""
    with refusals(as_json, MISUSED):
        script = _read_script(commands)
    if audio == "device":
        raise typer.BadParameter(
            "Give a WAV file's path; the window plays to a device.", param_hint="--audio"
        )
    report = Report()
    simulation = _load(stage.resolve(), seed, report)
    print_problems(report)
    if ticks is None and not script:
        ticks = tick_at(simulation.stage.duration, simulation.stage.rate)
    run, sha256 = _run(simulation, script, ticks, out, None if audio == _SILENT else Path(audio))
    result = _summary(run, report) | {"audio": {"mode": "wav" if sha256 else _SILENT, "wavSha256": sha256}}
    if as_json:
        print_json(result)
    else:
        lines = [*result["outputs"], *([f"{audio} sha256 {sha256}"] if sha256 else [])]
        typer.echo("\n".join([*lines, "tick {tick} hash {hash} entities {entities}".format(**result)]))
    raise typer.Exit(FAILED if report.errors else 0)


def _read_script(commands: str) -> list[TimedStep]:
    try:
        return parse_script(commands)
    except Mistake as mistake:
        raise Refused.file("--commands", "bad-script", mistake.message, mistake.fix) from None


def _load(path: Path, seed: int | None, report: Report) -> "Simulation":
    from engine.project.game_fields.records import declared_records
    from engine.sim.stage.reader import open_stage

    assets = Assets.around(path)
    stage = open_stage(path, assets, report, declared_records(assets))

    from engine.sim.loaded_stage import prepare_stage
    from engine.sim.simulation import Simulation

    with progress_bar("Loading") as progress:
        return Simulation(prepare_stage(stage, assets, report, progress), seed)


def _run(
    simulation: "Simulation", script: list[TimedStep], ticks: int | None, out: Path, wav: Path | None
) -> "tuple[ScriptRun, str | None]":
    from engine.audio.wav import WavWriter
    from engine.sim.script.runner import ScriptRun

    seconds = script[-1].seconds if ticks is None else ticks / simulation.stage.rate
    if wav and seconds > MAX_AUDIO_SECONDS:
        message = f"At most {MAX_AUDIO_SECONDS:,} s of sound can be written."
        raise Refused.file(wav, "too-large", message, "End the run sooner with --ticks.")
    writer = WavWriter(wav, inputs=simulation.loaded.files) if wav else None
    run = ScriptRun(
        simulation, script, out, lambda line: typer.echo(line, err=True), writer.write if writer else None
    )
    with progress_bar("Running") as progress:
        run.run(ticks, progress)
    return run, writer.close() if writer else None


def _summary(run: "ScriptRun", report: Report) -> dict[str, Any]:
    simulation = run.simulation
    return {
        "stage": simulation.stage.file,
        "seed": simulation.seed,
        "tick": simulation.tick,
        "hash": simulation.hash(),
        "entities": int(simulation.world.entities["alive"].sum()),
        "advanceMs": round(run.advance_seconds * 1000, 3),
        "quit": run.has_quit,
        "outputs": [str(path) for path in run.out.written],
        "warnings": [*(str(problem) for problem in report if problem not in report.errors), *run.warnings],
        "problems": [problem.as_json() for problem in (*report, *simulation.warnings)],
        "raised": run.raised,
    }
