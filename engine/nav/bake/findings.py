"""The report after a bake: what a designer would want to look at, and where."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.bake import reasons
from engine.nav.bake.baker import Bake, extent_of
from engine.nav.bake.buffers import CellStatus
from engine.nav.bake.clusters import clusters
from engine.nav.bake.diagnosis import Diagnosis
from engine.nav.bake.fitting import TriedFit, likely_fit
from engine.nav.bake.gaps import find_gap, islands_at
from engine.nav.bake.gauge import UP, LevelGauge
from engine.nav.bake.heightfield_view import HeightfieldView
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.markup_findings import idle_areas, idle_links
from engine.nav.bake.narrow_passages import NarrowPassage, find_filled_doors, merge_passages, passages_in
from engine.nav.bake.reasons import Cause, metres
from engine.nav.bake.tile_builder import TileBuilder, map_windows
from engine.nav.bake.tried_fixes import Trial, trial_of_path, trial_of_point
from engine.nav.bake.why import Inquiry, find_doorway, why_not
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.document import Entry
from engine.progress import Progress

MAX_ROWS = 100
"""Of each kind; the largest or worst are kept."""

_LEAST_SLOPE_AREA = 1.0  # m²; less is the odd cell on a bump
_LEAST_ROOM = 1.0  # m²; a door to less leads nowhere
_DETOUR = 4.0  # metres of extra walking that make a closed door worth a row


class Finding(NamedTuple):
    code: str
    message: str
    fix: str
    point: Vec3
    bounds: Bounds
    is_warning: bool
    """Otherwise it is only worth knowing."""
    entry: Entry | None = None
    """The line of the navmesh file that it is about."""
    islands: frozenset[int] = frozenset()
    """Those that it is on or beside. With none, it matters wherever agents are."""
    fit: TriedFit | None = None
    trial: Trial | None = None
    """Of settings that may mend it. `fix` names none until that has been run."""

    def caused_by(self, trial: Trial) -> "Finding":
        return self._replace(fix=trial.cause.untried, trial=trial if trial.cause.settings else None)


class _Notes(NamedTuple):
    """What the report needs of one window's cells."""

    statuses: Array
    widest: int
    passages: list[NarrowPassage]
    slope_tops: Array
    slope_rises: Array


def review(
    bake: Bake, points: Mapping[str, Vec3] | None = None, progress: Progress | None = None
) -> list[Finding]:
    """Warnings first. `points` are places by name that should be on the mesh and joined to the first."""
    notes, islands = _notes_of(bake, progress), surface.islands(bake.mesh)
    misfit = (
        find_misfit(bake.triangles, bake.settings, progress or Progress(), islands[0].area if islands else 0)
        if not bake.lattice.is_bounded
        else []
    )
    if cause := _emptiness(bake, notes):
        empty = _about_level(bake.lattice.bounds, "empty-bake", f"The bake is empty. {cause.message}", "")
        return [empty.caused_by(Trial(cause, _emptiness, "gives it floor")), *misfit]
    oddity = Diagnosis(bake).oddity(sum(island.area for island in islands))
    query, gauge = MeshQuery(bake), LevelGauge(bake.triangles)
    passages = [passage for note in notes for passage in note.passages]
    passages += find_filled_doors(bake.level, progress=progress)
    findings = [
        *(
            misfit
            or (
                [_about_level(bake.lattice.bounds, "odd-level", oddity.message, oddity.fix)] if oddity else []
            )
        ),
        *(_about_line("idle-link", *idle) for idle in islice(idle_links(bake), MAX_ROWS)),
        *(_about_line("idle-area", *idle) for idle in islice(idle_areas(bake), MAX_ROWS)),
        *_stray_points(query, points or {}, passages, progress or Progress()),
        *islice(_doors(query, gauge, passages, islands), MAX_ROWS),
        *_hidden_slopes(query, notes),
        *_islands(bake, gauge, islands),
    ]
    return sorted(findings, key=lambda finding: not finding.is_warning)


def find_misfit(
    triangles: Array, settings: BakeSettings, progress: Progress, island: float | None = None
) -> list[Finding]:
    """It needs no bake. Not for a level with `bounds`, which show that it is where it should be."""
    if (tried := likely_fit(triangles, settings, progress, island)) is None:
        return []
    return [_about_level(extent_of(triangles), "odd-level", tried.message, tried.fix)._replace(fit=tried)]


def _emptiness(bake: Bake, notes: list[_Notes] | None = None) -> Cause | None:
    if len(bake.mesh.polygons):
        return None
    notes = notes or _notes_of(bake, None)
    statuses = np.sum([note.statuses for note in notes], axis=0)
    return Diagnosis(bake).emptiness(statuses, max(note.widest for note in notes))


def _notes_of(bake: Bake, progress: Progress | None) -> list[_Notes]:
    return map_windows(bake.level, list(bake.lattice.windows()), _take_notes, progress)


def _take_notes(builder: TileBuilder, window: TileBlock) -> _Notes:
    lattice = builder.level.lattice
    heightfield = HeightfieldView.with_margin(builder, window)
    cells, own = heightfield.cells, heightfield.is_own
    steep = np.flatnonzero(own & (cells["status"] == CellStatus.HIDDEN_SLOPE))
    around = cells[cells["beside"][steep]]
    is_amid_floor = (around["status"] != CellStatus.STEEP).all(axis=1)  # not the foot of a roof or a cliff
    steep, levels = steep[is_amid_floor], around["level"][is_amid_floor]
    clearance = int(cells["clearance"][own].max(initial=-1))
    return _Notes(
        statuses=np.bincount(cells["status"][own], minlength=len(CellStatus)),
        widest=clearance + 1,
        passages=passages_in(heightfield),
        slope_tops=heightfield.tops(steep),
        slope_rises=np.ptp(np.column_stack([levels, cells["level"][steep]]), axis=1)
        * lattice.settings.cell_height,
    )


def _about_level(bounds: Bounds, code: str, message: str, fix: str) -> Finding:
    return Finding(code, message, fix, tuple(np.mean(bounds, axis=0).tolist()), bounds, True)


def _at(
    code: str, message: str, fix: str, points: Array | Sequence[Vec3], is_warning: bool = True
) -> Finding:
    """Pointing at the first of some points, and framing them all."""
    spots = np.array(points, float)
    bounds = Bounds(tuple(spots.min(axis=0).tolist()), tuple(spots.max(axis=0).tolist()))
    return Finding(code, message, fix, tuple(spots[0].tolist()), bounds, is_warning)


def _about_line(code: str, message: str, fix: str, points: Sequence[Vec3], entry: Entry | None) -> Finding:
    return _at(code, message, fix, points)._replace(entry=entry)


def _stray_points(
    query: MeshQuery, points: Mapping[str, Vec3], passages: list[NarrowPassage], progress: Progress
) -> list[Finding]:
    bake, findings, home = query.bake, list[Finding](), None
    gaps = {}
    for name, point in points.items():
        progress.report(1, "Checking places")
        spot = query.snap(point)
        if spot is None or math.dist(spot.point[::2], point[::2]) > bake.settings.cell_size:
            why = why_not(bake, point)
            away = f"is {metres(math.dist(spot.point, point))} off" if spot else "is off"
            stray = _at("off-mesh", f"{name} {away} the mesh. {why.message}", "", [point])
            findings.append(stray.caused_by(trial_of_point(why.cause, point, {})))
        elif home is None:
            home = name
        else:
            island = query.mesh.polygons["island"][spot.polygon]
            if island not in gaps:
                gaps[island] = find_gap(query, points[home], point, passages)
            if gap := gaps[island]:
                message = f"{name} is cut off from {home}. {gap.message}"
                stray = _at("cut-off", message, "", [point, gap.near, gap.far])
                findings.append(stray.caused_by(trial_of_path(gap.cause, (points[home], point), {})))
        if len(findings) == MAX_ROWS:
            break
    return findings


def _doors(
    query: MeshQuery, gauge: LevelGauge, passages: list[NarrowPassage], islands: list[surface.Island]
) -> Iterator[Finding]:
    """Passages that the agent would fit through but for rounding, and that it must go round."""
    bake, rooms = query.bake, {island.number for island in islands if island.area >= _LEAST_ROOM}
    detours = [
        (path.length if path.complete else math.inf, passage)
        for passage in merge_passages(passages, bake.lattice.border * bake.settings.cell_size)
        if islands_at(query, passage.ends) <= rooms and (path := query.find_path(*passage.ends))
    ]
    for length, (floor, _, ends) in sorted(detours, key=lambda detour: -detour[0]):
        direct = math.dist(*ends) + _DETOUR
        doorway = find_doorway(gauge, bake.settings, floor) if length >= direct else None
        if doorway and reasons.fits(bake.settings, doorway):
            cause = Inquiry(bake, tuple(floor), {}).narrow(floor, doorway)
            is_only_way, code = length == math.inf, "narrow-door" if doorway.is_door else "narrow-gap"
            detour = "There is no other way." if is_only_way else f"The way round is {length:.1f} m."
            points = np.vstack([doorway.middle(floor[1]), ends])
            door = _at(code, f"{cause.message} {detour}", "", points, is_only_way)
            door = door.caused_by(trial_of_path(cause, (tuple(ends[0]), tuple(ends[1])), {}, longest=direct))
            yield door._replace(islands=frozenset(islands_at(query, ends)))


def _hidden_slopes(query: MeshQuery, notes: list[_Notes]) -> Iterator[Finding]:
    bake = query.bake
    tops = np.concatenate([note.slope_tops for note in notes])
    rises = np.concatenate([note.slope_rises for note in notes])
    cell_size = bake.settings.cell_size
    for group in sorted(clusters(tops, 3 * cell_size), key=len, reverse=True)[:MAX_ROWS]:
        area, spots = len(group) * cell_size**2, tops[group]
        if area >= _LEAST_SLOPE_AREA:
            cause = reasons.hidden_slope(bake.settings, rises[group].max())
            middle = spots[np.linalg.norm(spots - spots.mean(axis=0), axis=1).argmin()]
            message = f"{area:,.1f} m² is lost to the hidden slope limit. {cause.message}"
            slope = _at("hidden-slope", message, "", [middle, spots.min(axis=0), spots.max(axis=0)])
            slope = slope.caused_by(trial_of_point(cause, slope.point, {}))
            extremes = spots[[*spots.argmin(axis=0), *spots.argmax(axis=0)]]
            yield slope._replace(islands=frozenset(islands_at(query, extremes)))


def _is_sealed(bake: Bake, gauge: LevelGauge, island: surface.Island) -> bool:
    """Several places must agree, since a polygon may pass through a hill."""
    points = bake.mesh.points[
        surface.edges_of(bake.mesh, np.flatnonzero(bake.mesh.polygons["island"] == island.number)).starts
    ]
    spots = [island.point, *points[:: -(-len(points) // 4)]]
    return all(gauge.is_inside_solid(spot + np.multiply(UP, bake.settings.height / 2)) for spot in spots)


def _islands(bake: Bake, gauge: LevelGauge, islands: list[surface.Island]) -> Iterator[Finding]:
    groups = surface.linked_islands(bake.mesh)
    for island in islands[: MAX_ROWS + 1]:
        size = f"{island.area:,.2f} m² of floor at y {reasons.number(round(island.point[1], 2))}"
        own = frozenset([island.number])
        if _is_sealed(bake, gauge, island):
            message = f"{size} is sealed inside a solid, where `nearest` and the ends of paths can land."
            fix = "Solids bake hollow. Build this one from layers that are each lower than the agent."
            yield Finding("sealed-floor", message, fix, island.point, island.bounds, True, islands=own)
        elif groups[island.number] != groups[islands[0].number]:
            fix = "Join it with a step, a ramp or a link if agents should get there."
            message = f"{size} is an island: no path joins it to the largest."
            yield Finding("island", message, fix, island.point, island.bounds, False, islands=own)
