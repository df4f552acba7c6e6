"""A bake and the questions asked of it, as plain data for JSON."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.mesh import Mesh
from engine.nav.bake.baker import Bake
from engine.nav.bake.findings import Finding
from engine.nav.bake.tried_fixes import fix_for_point
from engine.nav.bake.why import why_not
from engine.nav.markup import NO_FILTER
from engine.nav.mesh import surface
from engine.nav.mesh.paths import measure_paths
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import filter_table
from engine.ogt.problems import Located, Report

_WARNINGS_OF_A_KIND = 5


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
    fix = fix_for_point(bake, why.cause, point, {}).text
    told = {"reason": why.reason or None, "message": why.message, "fix": fix, "point": why.point}
    return {"why": {"walkable": why.walkable, **told}}


def report_findings(findings: Sequence[Finding], place: Located, report: Report) -> None:
    """Add the first few warnings of each kind to a report, with where they are."""
    seen = Counter[str]()
    for finding in findings:
        seen[finding.code] += 1
        if finding.is_warning and seen[finding.code] <= _WARNINGS_OF_A_KIND:
            where = " ".join(f"{round(component, 2) + 0.0:g}" for component in finding.point)
            lead = "" if finding.code in ("empty-bake", "odd-level") else f"At {where}: "
            report.warning(finding.entry or place, finding.code, lead + finding.message, finding.fix)


def _row(finding: Finding) -> dict[str, Any]:
    fields = finding._asdict() | {"bounds": _box(*finding.bounds)}
    fields["fit"] = finding.fit and {"scale": finding.fit.fit.scale, "up": finding.fit.fit.up}
    return {name: value for name, value in fields.items() if name not in ("entry", "islands")}


def _box(low: Vec3 | Array, high: Vec3 | Array) -> dict[str, list[float]]:
    return {"min": list(map(float, low)), "max": list(map(float, high))}
