"""Importing a model into a level, as the window and `playbench import` both do it."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.editor.navmesh.model_lines import ModelLine
from engine.editor.viewport.new_files import new_navmesh
from engine.level.fit import Fit
from engine.nav.navmesh_file import read_navmesh
from engine.ogt.problems import Place, Refused, Report, Severity
from engine.progress import Progress
from engine.project.model_import import IncomingModel, add_model
from engine.project.project import Project


class Destination(NamedTuple):
    level: Path | str
    """A navmesh file, or the name of a new one."""
    replaced: int | None = None
    """Which of its `model` lines gets the model. With none, a line is added."""


class Imported(NamedTuple):
    files: list[Path]
    line: ModelLine


def import_into_level(
    project: Project,
    model: IncomingModel,
    destination: Destination,
    fit: Fit | None = None,
    left_out: Collection[str] = (),
) -> Imported:
    """One undo step. With no `fit`, a line that is there keeps its scale and turn. Raises `Refused`."""
    level, replaced = destination
    with project.history.holding_news(), project.step(f"Import {model.source.name}"):
        files = add_model(project, model)
        file = project.open(level if isinstance(level, Path) else new_navmesh(project, level, geometry=()))
        if replaced is None:
            line = ModelLine.add(project, file, files[0])
        else:
            line = ModelLine(project, file, replaced)
            line.replace_model(files[0])
        if fit:
            line.set_fit(fit)
        if left_out:
            line.leave_out(left_out)
    return Imported([*files, file.path], line)


def size_warnings(project: Project, level: Path) -> Report:
    """Whether a level seems to have the wrong scale or axis, or else is too large to bake."""
    from engine.nav.bake.baker import extent_of
    from engine.nav.bake.findings import find_misfit
    from engine.nav.bake.gather import gather
    from engine.nav.bake.lattice import fit_lattice

    assets, report, place = project.assets, Report(), Place(str(level))
    try:
        navmesh = read_navmesh(assets.document(level), assets, Report())
        triangles = gather(navmesh, assets, Report()).triangles
        for misfit in () if navmesh.bounds else find_misfit(triangles, navmesh.settings, Progress()):
            report.warning(place, misfit.code, misfit.message, misfit.fix)
        if not report:
            fit_lattice(navmesh.settings, extent_of(triangles), navmesh.bounds, place)
    except Refused as refusal:  # the import itself is sound
        report += [replace(problem, severity=Severity.WARNING) for problem in refusal.problems]
    return report
