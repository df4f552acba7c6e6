"""`playbench mix`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from app.console import JsonFlag, StrictFlag, near, print_json, print_problems, refusals
from engine.editor.mix.scenes.exporting import plan_export
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Refused, Report
from engine.project.game_fields.records import declared_records
from engine.project.listing import kind_on_disk, project_of, real_path, walk_files
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import FILE_TYPE, open_stage


def command(
    mix: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A `type mix` file.")],
    out: Annotated[Path, typer.Option(help="The scene to write or to update: .ts or .ogt.")],
    stage: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Its sources and zones go too. [default: the mix's]"),
    ] = None,
    mix_only: Annotated[bool, typer.Option("--mix-only", help="Take nothing from a stage.")] = False,
    discard_edits: Annotated[
        bool, typer.Option("--discard-edits", help="Let the mix win over edits made by hand.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")] = False,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a mix as a scene for the game, and list what is approximate or left out."""
    if stage and mix_only:
        raise typer.BadParameter("Give --stage or --mix-only, not both.")
    assets, mix, report = project_of(mix), real_path(mix), Report()
    with refusals(as_json):
        path = None if mix_only else real_path(stage) if stage else _stage_naming(mix, assets, report)
        export = plan_export(
            mix, _read(path, assets) if path else None, out, assets, discard_edits=discard_edits
        )
        if not dry_run:
            export.write()
    report += export.problems
    print_problems(report)
    if as_json:
        findings = [{"fit": each.fit.name.lower(), "message": each.message} for each in export.findings]
        files = {"scene": export.scene, "code": export.code, "stage": path, "files": list(export.files)}
        print_json(files | {"findings": findings, "problems": [problem.as_json() for problem in report]})
    else:
        verb = "Would write" if dry_run else "Wrote"
        typer.echo("\n".join(f"{verb} {near(file)}" for file in export.files) or f"{out} is up to date.")
    raise typer.Exit(int(strict and bool(report)))


def _read(path: Path, assets: Assets) -> Stage:
    """A faulty line would be left out of the scene unseen, so it is refused."""
    report = Report()
    stage = open_stage(path, assets, report, declared_records(assets))
    if errors := [problem for problem in report.errors if problem.file == stage.file]:
        raise Refused(*errors)
    return stage


def _stage_naming(mix: Path, assets: Assets, report: Report) -> Path | None:
    stages = []
    for path in walk_files(assets.project):
        with suppress(Refused):  # `check` reports it
            line = assets.document(path).root.first("mix") if kind_on_disk(path) == FILE_TYPE else None
            stages += [path] * bool(line and assets.find(line, Report(), beside=path.parent) == mix)
    if len(stages) > 1:
        message = f"{len(stages)} stages name this mix, so no sources or zones were exported."
        report.warning(Place(str(mix)), "left-out", message, "Choose one with --stage, or give --mix-only.")
    return stages[0] if len(stages) == 1 else None
