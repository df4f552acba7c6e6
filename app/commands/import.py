"""`playbench import`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from app.console import JsonFlag, StrictFlag, print_json, print_problems
from engine.editor.navmesh.level_import import Destination, import_into_level, size_warnings
from engine.editor.navmesh.model_lines import ModelLine, read_node_choice
from engine.level.fit import LEAST_SCALE, MOST_SCALE, Fit, UpAxis, size_in_words, size_of
from engine.level.mesh import Mesh
from engine.level.models import load_model
from engine.ogt.problems import Refused, Report, failing
from engine.project.model_import import IncomingModel, add_model, read_model, warnings_in
from engine.project.project import Project
from engine.project.sound_import import import_sounds, is_sound_file


def _model_option(text: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Models", show_default=False, **details)


def command(
    files: Annotated[
        list[Path],
        typer.Argument(exists=True, metavar="FILE...", help="Models, sounds and folders of sounds."),
    ],
    into: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The project's folder.")],
    level: Annotated[
        str | None,
        _model_option(
            "The navmesh to add them to, made if need be. Else each gets a new one.", metavar="NAME"
        ),
    ] = None,
    no_level: Annotated[bool, _model_option("Put them in no navmesh.", "--no-level")] = False,
    replace: Annotated[
        str | None, _model_option("The model of that navmesh whose place it takes.", metavar="NAME")
    ] = None,
    scale: Annotated[
        float | None, _model_option("Metres to one of the model's units.", min=LEAST_SCALE, max=MOST_SCALE)
    ] = None,
    up: Annotated[
        UpAxis | None, _model_option("The model's axis that points up.", case_sensitive=False)
    ] = None,
    turn: Annotated[float | None, _model_option("Degrees, anticlockwise from above.")] = None,
    leave_out: Annotated[
        list[str] | None, _model_option("A node to bake without. Repeat it for more.", metavar="NODE")
    ] = None,
    strict: StrictFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Copy models and sounds into a project. OBJ, STL, PLY and COLLADA become glTF."""
    fit = None if (scale, up, turn) == (None, None, None) else Fit(scale or 1, up or UpAxis.Y, turn or 0)
    if fit and not math.isfinite(fit.scale + fit.degrees):
        raise typer.BadParameter("Give a finite number.", param_hint="--scale or --turn")
    if no_level and (fit or level or replace or leave_out):
        raise typer.BadParameter("The other options for models need a level.", param_hint="--no-level")
    if replace and (len(files) > 1 or not level):
        raise typer.BadParameter("It takes one FILE, and --level.", param_hint="--replace")
    sounds = [file for file in files if file.is_dir() or is_sound_file(file)]
    arrivals, project = _read_all([file for file in files if file not in sounds]), Project(into)
    problems, written, models = Report(), list[Path](), list[dict[str, Any]]()
    with project.step("Import"):
        for model in arrivals:
            problems += warnings_in(project, model)
            if no_level:
                added, line = add_model(project, model), None
            else:
                destination = _find(project, level, replace) if level else Destination(model.stem)
                added, line = import_into_level(project, model, destination, fit, leave_out or ())
            written += added
            models.append(_describe(added[0], model.mesh, line))
        written += import_sounds(project, sounds, problems) if sounds else []
    project.save(project.modified)
    for path in dict.fromkeys(model["level"] for model in models if model["level"]):
        problems += size_warnings(project, path)
    written = list(dict.fromkeys([*written, *(model["baked"] for model in models if model["baked"])]))
    print_problems(problems)
    if as_json:
        print_json({"files": written, "models": models, "problems": [each.as_json() for each in problems]})
    else:
        sizes = {model["file"]: f": {size_in_words(model['size'])}" for model in models}
        for path in written:
            typer.echo(f"{path.relative_to(project.folder)}{sizes.get(path, '')}")
    raise typer.Exit(int(bool(failing(problems, strict))))


def _read_all(files: list[Path]) -> list[IncomingModel]:
    """Nothing is written unless every model can be read."""
    arrivals, faults = [], Report()
    for file in files:
        try:
            arrivals.append(read_model(file))
        except Refused as refusal:
            faults += refusal.problems
    faults.refuse_errors()
    return arrivals


def _is_called(name: str, wanted: str) -> bool:
    return wanted in (name, Path(name).name, Path(name).stem)


def _find(project: Project, level: str, replace: str | None) -> Destination:
    assets = project.assets
    found = [
        path
        for path in project.files("navmesh")
        if _is_called(assets.name_of(path), level) or path == Path(level).resolve()
    ]
    if found[1:]:
        names = ", ".join(map(assets.name_of, found))
        raise typer.BadParameter(f"Several navmeshes have that name: {names}.", param_hint="--level")
    if not found and (replace or Path(level).name != level or level.startswith(".")):
        raise typer.BadParameter(f"The project has no navmesh '{level}'.", param_hint="--level")
    if not replace:
        return Destination(found[0] if found else level.removesuffix(".ogt").removesuffix(".ts"))
    lines = {line.number: line.entry.name or "" for line in ModelLine.all(project, project.open(found[0]))}
    numbers = [number for number, name in lines.items() if _is_called(name, replace)]
    if len(numbers) != 1:
        message = f"It must name just one of the navmesh's models: {', '.join(lines.values()) or 'none'}."
        raise typer.BadParameter(message, param_hint="--replace")
    return Destination(found[0], numbers[0])


def _describe(file: Path, mesh: Mesh, line: ModelLine | None) -> dict[str, Any]:
    choice = line and read_node_choice(line.entry, line.project.assets)
    if line:
        mesh = (load_model(choice.copy, Report()) if choice and choice.copy else mesh).transformed(
            line.matrix
        )
    return {
        "file": file,
        "baked": choice and (choice.copy or choice.whole),
        "level": line and line.file.path,
        "triangles": len(mesh),
        "size": size_of(mesh),
        "nodes": [node.name for node in choice.nodes] if choice else [],
    }
