"""`playbench run`: a stage and a command script, with no window."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.console import (
    FAILED,
    JsonFlag,
    StrictFlag,
    keep_if_foreign,
    print_json,
    print_problems,
    progress_bar,
)
from app.mistakes import mistakes
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report, Severity, failing
from engine.project.listing import project_of, real_path
from engine.project.loading import load_stage_file
from engine.sim.script.out_folder import DEFAULT_NAME
from engine.sim.script.steps import SCRIPT_FILE, TimedStep, parse_script, tick_at
from engine.sim.script.verbs import Mistake, numbers_in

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
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="FIELD=VALUE", help="In place of a number of the files, as in a sweep."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder that the script writes to.")] = Path(DEFAULT_NAME),
    audio: Annotated[str, typer.Option(metavar="WAV", help="Write the whole run's sound here.")] = _SILENT,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a stage. With no script and no --ticks, it runs for the stage's duration."""
    with mistakes(SCRIPT_FILE, "bad-script", as_json):
        script = parse_script(commands)
    if audio == "device":
        raise typer.BadParameter(
            "Give a WAV file's path; the window plays to a device.", param_hint="--audio"
        )
    report = Report()
    with mistakes(stage, "bad-setting", as_json):
        assets = _with_settings(stage, settings or [])
    simulation = _load(stage, assets, seed, report)
    print_problems(report)
    if ticks is None and not script:
        ticks = tick_at(simulation.stage.duration, simulation.stage.rate)
    run, sha256 = _run(simulation, script, ticks, out, None if audio == _SILENT else Path(audio))
    result = _summary(run, report) | {"audio": {"mode": "wav" if sha256 else _SILENT, "wavSha256": sha256}}
    if as_json:
        print_json(result)
    else:
        lines = [*result["outputs"], *([f"{audio} sha256 {sha256}"] if sha256 else [])]
        if result["warnings"]:
            typer.echo(f"Warnings: {len(result['warnings'])}.", err=True)
        typer.echo("\n".join([*lines, "tick {tick} hash {hash} entities {entities}".format(**result)]))
    raise typer.Exit(FAILED if failing([*report, *run.problems], strict) else 0)


def _with_settings(path: Path, settings: list[str]) -> Assets:
    if not settings:
        return project_of(path)
    from engine.project.sweeping import with_values

    values = []
    for name, _, text in (setting.rpartition("=") for setting in settings):
        if not name or len(numbers_in(text)) != 1:
            raise Mistake(
                "--set takes a number's name and a value.", "For example: `guard.Perception.sight=6`."
            )
        values.append((name, numbers_in(text)[0]))
    return with_values(real_path(path), project_of(path), tuple(values))


def _load(path: Path, assets: Assets, seed: int | None, report: Report) -> "Simulation":
    with progress_bar("Loading") as progress:
        loaded = load_stage_file(real_path(path), assets, report, progress)

    from engine.sim.simulation import Simulation

    return Simulation(loaded, seed)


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
    if wav:
        keep_if_foreign(wav)
    return run, writer.close() if writer else None


def _summary(run: "ScriptRun", report: Report) -> dict[str, Any]:
    simulation = run.simulation
    return {
        "stage": simulation.stage.file,
        "seed": simulation.seed,
        "tick": simulation.tick,
        "seconds": simulation.seconds,
        "mix": simulation.stage.mix_path and simulation.stage.mix_path.name,
        "hash": simulation.hash(),
        "entities": int(simulation.world.entities["alive"].sum()),
        "advanceMs": round(run.advance_seconds * 1000, 3),
        "quit": run.has_quit,
        "outputs": [str(path) for path in run.out.written],
        "warnings": [*(str(each) for each in report if each.severity is Severity.WARNING), *run.warnings],
        "problems": [problem.as_json() for problem in (*report, *run.problems)],
        "raised": run.raised,
    }
