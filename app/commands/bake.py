"""`playbench bake`."""

import math
import os
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from app.console import JsonFlag, path_or_id, print_json, print_problems, progress_bar
from engine.arrays import Array, Vec3
from engine.level.fit import size_in_words
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import NavmeshFile, navmesh_for_model, read_navmesh
from engine.nav.settings import AGENT, CELLS, BakeSettings
from engine.ogt.assets import Assets
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.spelling import spell_point
from engine.progress import Progress
from engine.project.game_fields.records import declared_records
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import open_stage

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.walks.journeys import Course, Journey

_TRAPS_SHOWN = 20


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("Give a finite number.")
    return value


def _setting(name: str) -> Any:
    field = (AGENT.by_name | CELLS.by_name)[name]
    text = f"{field.help} In {field.unit.replace('°', 'degrees')}; else the file's, or {field.default:g}."
    return typer.Option(help=text, min=0, callback=_finite, rich_help_panel="Settings", show_default=False)


def _walk_option(text: str, **limits: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="The walk check", show_default=False, **limits)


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
        Path | None,
        typer.Option(
            dir_okay=False, help="Write the mesh: .glb, .gltf, .obj, .bin for Detour or .tres for Godot."
        ),
    ] = None,
    reachable_from: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Write only what can be reached from this point.")
    ] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Find paths. Six numbers a line: start, goal."),
    ] = None,
    why: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="Say why a point is not floor.")] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Bake this `agent` of the file, and not the default.")
    ] = None,
    walks: Annotated[
        int | None, _walk_option("Walk this many journeys, and say where agents stick.", min=0, max=100_000)
    ] = None,
    speed: Annotated[
        float | None,
        _walk_option("In m/s; else the stage's agents', or 3.5.", min=0.1, max=100, callback=_finite),
    ] = None,
    seed: Annotated[int | None, _walk_option("Draws other journeys; 0 by default.", min=0)] = None,
    stage: Annotated[
        Path | None,
        _walk_option("Also walk this stage's routes, with its agents.", exists=True, dir_okay=False),
    ] = None,
    remedies: Annotated[bool, _walk_option("Try changes that may free the agents.")] = True,
    suggest_links: Annotated[
        bool, typer.Option("--suggest-links", help="Suggest jumps and drops between islands.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bake a navmesh and report on it."""
    if walks is None and (speed, seed, stage) != (None, None, None):
        raise typer.BadParameter("--speed, --seed and --stage need it too.", param_hint="--walks")
    point = None if why is None else _read_point(why, "--why")
    start = None if reachable_from is None else _read_point(reachable_from, "--reachable-from")
    if start and not out:
        raise typer.BadParameter("--reachable-from needs it too.", param_hint="--out")
    ends = None if pairs is None else _read_pairs(pairs)
    flags = radius, height, climb, slope, cell_size, cell_height, tile_size, max_error
    threads = threads and min(threads, os.cpu_count() or 1)
    file, problems = file.resolve(), Report()
    assets = Assets.around(file)
    written = _read(file, assets, problems)
    problems.refuse_errors()
    navmesh = _overridden(written if agent is None else written.for_agent(agent), flags)
    staged = _read_stage(stage.resolve()) if stage else None
    geometry = gather(navmesh, assets, problems)

    from engine.nav.bake import baker, findings, summary, warmup
    from engine.nav.export.formats import check_export, export

    if out:
        check_export(out, {file, *geometry.files})

    with progress_bar("Loading kernels") as progress:
        warmup.warm_up()
        baked = baker.bake_gathered(navmesh, geometry, threads=threads, progress=progress)
        rows = summary.with_tried_fixes(baked, findings.review(baked, progress=progress), progress)
        asked: dict[str, Any] = {"links": _suggestions(baked, progress)} if suggest_links else {}
        if walks is not None:
            from engine.sim.stage_walks import plan_walks

            plan = plan_walks(
                baked, walks, seed or 0, stage=staged, navmesh=written, profile=agent, speed=speed
            )
            asked["walks"] = _walked(*plan, remedies, progress)
    summary.report_findings(rows, Place(navmesh.file), problems)
    result = summary.summarise(baked, geometry.mesh, rows) | asked
    result |= {"agent": navmesh.profiles[0].name, "agents": [profile.name for profile in written.profiles]}
    result |= {} if ends is None else summary.summarise_paths(baked, ends)
    result |= {} if point is None else summary.summarise_why(baked, point)
    print_problems(problems)
    if out:
        print_problems(losses := export(baked, out, {file, *geometry.files}, start))
        problems += losses
    if as_json:
        print_json(result | {"problems": [problem.as_json() for problem in problems]})
    else:
        typer.echo("\n".join(_in_words(result)))


def _overridden(navmesh: NavmeshFile, flags: tuple[float | None, ...]) -> NavmeshFile:
    """`flags` has a value or None for each setting, in order."""
    values: list[Any] = [
        written if flag is None else flag
        for written, flag in zip(astuple(navmesh.settings), flags, strict=True)
    ]
    return replace(navmesh, profiles=(navmesh.profiles[0]._replace(settings=BakeSettings(*values)),))


def _read_stage(path: Path) -> Stage:
    assets, report = Assets.around(path), Report()
    stage = open_stage(path, assets, report, declared_records(assets))
    report.refuse_errors()
    return stage


def _walked(course: "Course", journeys: "list[Journey]", tries: bool, progress: Progress) -> dict[str, Any]:
    from engine.nav.walks import check, remedies, summary, warmup

    warmup.warm_up()
    report = check.check_walks(course, journeys, progress)
    return summary.summarise_walks(report, remedies.find_remedies(report, progress) if tries else None)


def _suggestions(baked: "Bake", progress: Progress) -> list[dict[str, Any]]:
    from engine.nav.walks import link_suggestions, summary

    return summary.summarise_suggestions(link_suggestions.suggest_links(baked, progress))


def _walks_in_words(walks: dict[str, Any]) -> Iterator[str]:
    yield "Walked: {tried:,} journeys. Arrived: {arrived:,}. With a fault: {troubled:,}.".format(**walks)
    for trap in walks["traps"][:_TRAPS_SHOWN]:
        where = " ".join(spell_point(*trap["point"], decimals=2))
        yield "  {kind} at {0}, on {count:,} of them: {message} {fix}".format(where, **trap).rstrip()
    if (more := len(walks["traps"]) - _TRAPS_SHOWN) > 0:
        yield f"  And {more:,} more places, which --json lists."
    for remedy in walks["remedies"][:1]:
        yield f"The best remedy: {remedy['message']}"


def _in_words(result: dict[str, Any]) -> Iterator[str]:
    yield "Triangles: {triangles:,}. Columns: {columns[0]:,} × {columns[1]:,}. Tiles: {tiles:,}.".format(
        **result
    )
    yield f"Size: {size_in_words(tuple(np.subtract(result['bounds']['max'], result['bounds']['min'])))}."
    yield "In cells: radius {radius}, height {height}, climb {climb}.".format(**result["cells"])
    yield "Polygons: {polygons:,}. Floor: {area_m2:,.1f} m². Islands: {islands:,}.".format(**result)
    yield f"Baked in {result['ms']:,.1f} ms."
    if "pairs" in result:
        reached = sum(pair["reached"] for pair in result["pairs"])
        yield f"Reached: {reached:,} of {len(result['pairs']):,} pairs, in {result['path_us']:,.1f} µs each."
    if "walks" in result:
        yield from _walks_in_words(result["walks"])
    if "links" in result:
        yield f"Links to suggest: {len(result['links']):,}."
        yield from (f"# {link['message']}\n{link['text']}" for link in result["links"])
    if why := result.get("why"):
        verdict = "Walkable" if why["walkable"] else f"Not walkable ({why['reason']})"
        yield f"{verdict}: {why['message']} {why['fix']}".rstrip()


def _read_point(text: str, option: str) -> Vec3:
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        x = y = z = math.nan
    if not np.isfinite([x, y, z]).all():
        raise typer.BadParameter(f"Give three numbers, as in {option}=1.5,0,-2.", param_hint=option)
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
