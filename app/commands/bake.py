"""`playbench bake`."""

import math
import os
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from app.console import JsonFlag, path_or_id, print_json, print_problems, progress_bar
from engine.arrays import Array, Vec3
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import AGENT, CELLS, BakeSettings, NavmeshFile, navmesh_for_model, read_navmesh
from engine.ogt.assets import Assets
from engine.ogt.outputs import check_output
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Refused, Report


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("Give a finite number.")
    return value


def _setting(name: str) -> Any:
    field = (AGENT.by_name | CELLS.by_name)[name]
    text = f"{field.help} In {field.unit.replace('°', 'degrees')}; else the file's, or {field.default:g}."
    return typer.Option(
        help=text, min=0, callback=_finite, rich_help_panel="BakeSettings", show_default=False
    )


def command(
    file: Annotated[
        Path, typer.Argument(parser=path_or_id, metavar="FILE", help="A navmesh or its id, a glTF or an OBJ.")
    ],
    radius: Annotated[float | None, _setting("radius")] = None,
    height: Annotated[float | None, _setting("height")] = None,
    climb: Annotated[float | None, _setting("climb")] = None,
    slope: Annotated[float | None, _setting("slope")] = None,
    cell_size: Annotated[float | None, _setting("cellSize")] = None,
    cell_height: Annotated[float | None, _setting("cellHeight")] = None,
    tile_size: Annotated[float | None, _setting("tileSize")] = None,
    max_error: Annotated[float | None, _setting("maxError")] = None,
    monotone: Annotated[
        bool, typer.Option("--monotone", help="Changes nothing: regions always are.")
    ] = False,
    threads: Annotated[
        int | None, typer.Option(min=1, help="At most one for each core, which is the default.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the mesh: .glb, .gltf or .obj.")
    ] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Find paths. Six numbers a line: start, goal."),
    ] = None,
    why: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="Say why a point is not floor.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Bake a navmesh and report on it."""
    point = None if why is None else _read_point(why)
    ends = None if pairs is None else _read_pairs(pairs)
    flags = radius, height, climb, slope, cell_size, cell_height, tile_size, max_error
    threads = threads and min(threads, os.cpu_count() or 1)
    file, problems = file.resolve(), Report()
    assets = Assets.around(file)
    recipe = _overridden(_read(file, assets, problems), flags)
    geometry = gather(recipe, assets, problems)

    from engine.nav.bake import baker, findings, summary, warmup
    from engine.nav.mesh.export import EXPORTED_MESH, export

    if out:
        check_output(out, EXPORTED_MESH, {file, *geometry.files})

    with progress_bar("Loading kernels") as progress:
        warmup.warm_up()
        baked = baker.bake_gathered(recipe, geometry, threads=threads, progress=progress)
        rows = findings.review(baked, progress=progress)
    summary.report_findings(rows, Place(recipe.file), problems)
    result = summary.summarise(baked, geometry.mesh, rows)
    result |= {} if ends is None else summary.summarise_paths(baked, ends)
    result |= {} if point is None else summary.summarise_why(baked, point)
    print_problems(problems)
    if out:
        export(baked.mesh, out, {file, *geometry.files})
    if as_json:
        print_json(result | {"problems": [problem.as_json() for problem in problems]})
    else:
        typer.echo("\n".join(_in_words(result)))


def _overridden(recipe: NavmeshFile, flags: tuple[float | None, ...]) -> NavmeshFile:
    """`flags` has a value or None for each setting, in order."""
    values: list[Any] = [
        written if flag is None else flag
        for written, flag in zip(astuple(recipe.settings), flags, strict=True)
    ]
    return replace(recipe, profiles=(recipe.profiles[0]._replace(settings=BakeSettings(*values)),))


def _in_words(result: dict[str, Any]) -> Iterator[str]:
    yield "Triangles: {triangles:,}. Columns: {columns[0]:,} × {columns[1]:,}. Tiles: {tiles:,}.".format(
        **result
    )
    yield "In cells: radius {radius}, height {height}, climb {climb}.".format(**result["cells"])
    yield "Polygons: {polygons:,}. Floor: {area_m2:,.1f} m². Islands: {islands:,}.".format(**result)
    yield f"Baked in {result['ms']:,.1f} ms."
    if "pairs" in result:
        reached = sum(pair["reached"] for pair in result["pairs"])
        yield f"Reached: {reached:,} of {len(result['pairs']):,} pairs, in {result['path_us']:,.1f} µs each."
    if why := result.get("why"):
        verdict = "Walkable" if why["walkable"] else f"Not walkable ({why['reason']})"
        yield f"{verdict}: {why['message']} {why['fix']}".rstrip()


def _read_point(text: str) -> Vec3:
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        x = y = z = math.nan
    if not np.isfinite([x, y, z]).all():
        raise typer.BadParameter("Give three numbers, as in --why=1.5,0,-2.", param_hint="--why")
    return x, y, z


def _read_pairs(path: Path) -> Array:
    pairs = []
    for line, text in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            numbers = [float(word) for word in text.split()]
        except ValueError:
            numbers = [math.nan]
        if len(numbers) not in (0, 6) or not all(abs(number) < 1e30 for number in numbers):
            fix = "Write the start's x y z, then the goal's."
            raise Refused.file(path, "bad-pair", "This line is not six numbers.", fix, line)
        pairs += numbers
    return np.array(pairs, "f4").reshape(-1, 2, 3)


def _read(file: Path, assets: Assets, problems: Report) -> NavmeshFile:
    if not is_document(file):
        return navmesh_for_model(file)
    document = assets.document(file)
    if document.is_declaration and document.type in ("import", "model"):
        return navmesh_for_model(file)
    problems += document.problems
    return read_navmesh(document, assets, problems)
