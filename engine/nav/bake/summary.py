"""A bake and the questions asked of it, as plain data for JSON."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import compress
from typing import Any

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.mesh import Mesh
from engine.nav.bake.baker import Bake
from engine.nav.bake.findings import Finding
from engine.nav.bake.tried_fixes import trial_of_point
from engine.nav.bake.why import why_not
from engine.nav.markup import NO_FILTER
from engine.nav.mesh import surface
from engine.nav.mesh.paths import measure_paths
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import filter_table
from engine.ogt.problems import Located, Report
from engine.progress import Progress

_WARNINGS_OF_A_KIND = 5
_UNTRIED = "The Report panel and `playbench bake` try settings that may mend it."


def summarise(bake: Bake, level: Mesh, findings: Sequence[Finding]) -> dict[str, Any]:
    mesh, settings = bake.mesh, bake.settings
    return {
        "triangles": len(level),
        "surface_m2": level.area,
        "bounds": _box(*level.bounds),
        "settings": asdict(settings),
        "cells": {
            "radius": settings.radius_cells,
            "height": settings.height_cells,
            "climb": settings.climb_cells,
        },
        "columns": list(bake.lattice.columns),
        "tiles": len(bake.tiles),
        "polygons": len(mesh.polygons),
        "area_m2": surface.area(mesh),
        "mesh_bounds": _box(mesh.points.min(axis=0), mesh.points.max(axis=0)) if len(mesh.points) else None,
        "islands": len(surface.islands(mesh)),
        "ms": bake.milliseconds,
        "report": [_row(finding) for finding in findings],
    }


def summarise_paths(bake: Bake, pairs: Array) -> dict[str, Any]:
    """`pairs` holds a start and a goal in each row. One that is not reached has no length."""
    search, lengths = MeshQuery(bake).tables, np.empty(len(pairs))
    began = time.perf_counter()
    measure_paths(search, filter_table(NO_FILTER), np.ascontiguousarray(pairs, "f4"), lengths)
    elapsed = time.perf_counter() - began
    rows = [
        {"reached": length >= 0, "length": length if length >= 0 else None} for length in lengths.tolist()
    ]
    return {"pairs": rows, "path_us": 1e6 * elapsed / max(len(pairs), 1)}


def summarise_why(bake: Bake, point: Vec3) -> dict[str, Any]:
    why = why_not(bake, point)
    fix = trial_of_point(why.cause, point, {}).run(bake).text
    told = {"reason": why.reason or None, "message": why.message, "fix": fix, "point": why.point}
    return {"why": {"walkable": why.walkable, **told}}


def with_tried_fixes(bake: Bake, findings: Sequence[Finding], progress: Progress) -> list[Finding]:
    """For those that `report_findings` tells of. Each takes a bake or more."""
    return [
        each._replace(fix=each.trial.run(bake, progress).text, trial=None) if each.trial and is_told else each
        for each, is_told in zip(findings, _are_told(findings), strict=True)
    ]


def report_findings(findings: Sequence[Finding], place: Located, report: Report) -> None:
    """Add the first few warnings of each kind to a report, with where they are."""
    for finding in compress(findings, _are_told(findings)):
        where = " ".join(f"{round(component, 2) + 0.0:g}" for component in finding.point)
        lead = "" if finding.code in ("empty-bake", "odd-level") else f"At {where}: "
        fix = f"{finding.fix} {_UNTRIED}".strip() if finding.trial else finding.fix
        report.warning(finding.entry or place, finding.code, lead + finding.message, fix)


def _are_told(findings: Sequence[Finding]) -> Iterator[bool]:
    seen = Counter[str]()
    for finding in findings:
        seen[finding.code] += 1
        yield finding.is_warning and seen[finding.code] <= _WARNINGS_OF_A_KIND


def _row(finding: Finding) -> dict[str, Any]:
    fields = finding._asdict() | {"bounds": _box(*finding.bounds)}
    fields["fit"] = finding.fit and {"scale": finding.fit.fit.scale, "up": finding.fit.fit.up}
    return {name: value for name, value in fields.items() if name not in ("entry", "islands", "trial")}


def _box(low: Vec3 | Array, high: Vec3 | Array) -> dict[str, list[float]]:
    return {"min": list(map(float, low)), "max": list(map(float, high))}
