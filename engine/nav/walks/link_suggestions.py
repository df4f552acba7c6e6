"""Jumps and drops that would join islands. They are only suggested: the designer accepts them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from engine.arrays import Array
from engine.level.mesh import Mesh
from engine.level.rays.caster import RayCaster
from engine.nav.bake.baker import Bake
from engine.nav.markup import Link
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import NavMesh
from engine.nav.walks.causes import place
from engine.ogt.spelling import block, spell_point
from engine.progress import Progress

LONGEST_JUMP, HIGHEST_JUMP, DEEPEST_DROP = 3.0, 1.2, 4.0
"""Metres. The length is of the gap between the floors' own edges."""

_LEAST_AREA = 2.0  # m²
_SPACING, _MOST_POINTS = 0.5, 50_000
_TRIES = 12  # for each pair of islands, the shortest first
_ARC = np.linspace(0, 1, 9)[:, None]
_OVERLAP = 0.01  # metres. A ray ignores a wall at its very start, so the one before it must get that far


class Suggestion(NamedTuple):
    link: Link
    message: str

    @property
    def text(self) -> str:
        """The lines to add to the navmesh file."""
        ends = (f"{key} {' '.join(spell_point(*getattr(self.link, key)))}" for key in ("start", "end"))
        return block(
            "link", f"id {self.link.id}", *ends, *["bidirectional false"] * (not self.link.bidirectional)
        )


def suggest_links(bake: Bake, progress: Progress | None = None) -> list[Suggestion]:
    """The shortest clear ways that join what is not yet joined: jumps both ways first, then drops."""
    mesh, progress, found = bake.mesh, progress or Progress(), list[Suggestion]()
    groups = surface.linked_islands(mesh)[mesh.polygons["island"]]
    areas = np.bincount(groups, surface.polygon_areas(mesh))
    if (areas >= _LEAST_AREA).sum() < 2:
        return []
    joined, caster = scipy.cluster.hierarchy.DisjointSet(range(len(areas))), RayCaster(Mesh(bake.triangles))
    next_id = max((link.id for link in bake.markup.links), default=0) + 1
    for upper, lower, start, end in _ways(bake, groups, areas[groups] >= _LEAST_AREA):
        progress.report(1, "Looking for jumps")
        if not joined.connected(upper, lower) and _is_clear(caster, start, end, bake.settings.height):
            joined.merge(upper, lower)
            (top, foot), fall = map(tuple, np.round([start, end], 2).tolist()), start[1] - end[1]
            link = Link(next_id + len(found), top, foot, bidirectional=bool(fall <= HIGHEST_JUMP))
            what = "A jump" if link.bidirectional else f"A drop of {fall:.1f} m"
            floors = f"{areas[upper]:,.0f} m² of floor to {areas[lower]:,.0f} m²"
            found.append(
                Suggestion(link, f"{what} from {place(link.start)} to {place(link.end)} joins {floors}.")
            )
    return found


def _ways(bake: Bake, groups: Array, is_large: Array) -> Iterator[tuple[int, int, Array, Array]]:
    """Pairs of islands, the upper first, with a point on each."""
    points, outwards, owners = _shores(bake.mesh, is_large)
    margin = (bake.settings.radius_cells + 1) * bake.settings.cell_size
    # A drop may land in the open, far from any edge of the lower floor.
    query, landings = MeshQuery(bake), points + outwards * (2 * margin + 0.2) - (0, HIGHEST_JUMP, 0)
    below = (query.nearest(each, (0.01, DEEPEST_DROP - HIGHEST_JUMP, 0.01)) for each in landings)
    drops = [(at, *spot) for at, spot in enumerate(below) if spot and is_large[spot.polygon]]
    pairs = scipy.spatial.KDTree(points[:, ::2]).query_pairs(LONGEST_JUMP + 2 * margin, output_type="ndarray")
    pairs = pairs[groups[owners[pairs[:, 0]]] != groups[owners[pairs[:, 1]]]]
    first, second = np.concatenate([pairs, pairs[:, ::-1]]).T
    first = np.concatenate([first, np.array([at for at, _, _ in drops], int)])
    ends = np.concatenate([points[second], np.reshape([point for *_, point in drops], (-1, 3))])
    lowers = groups[np.concatenate([owners[second], np.array([each for _, each, _ in drops], int)])]
    starts, uppers = points[first], groups[owners[first]]
    falls, runs = starts[:, 1] - ends[:, 1], (ends - starts) * (1, 0, 1)
    lengths = np.linalg.norm(runs, axis=1)
    fits = (uppers != lowers) & (falls >= 0) & (falls <= DEEPEST_DROP)
    fits &= (np.vecdot(runs, outwards[first]) > 0.7 * lengths) & (lengths >= margin)
    tries: dict[tuple[int, int], list[int]] = {}
    for at in np.flatnonzero(fits)[np.lexsort((lengths[fits], falls[fits] > HIGHEST_JUMP))].tolist():
        tried = tries.setdefault((uppers[at], lowers[at]), [])
        if len(tried) < _TRIES and (np.linalg.norm(starts[tried] - starts[at], axis=1) > 1).all():
            tried.append(at)
            yield int(uppers[at]), int(lowers[at]), starts[at], ends[at]


def _shores(mesh: NavMesh, wanted: Array) -> tuple[Array, Array, Array]:
    """Points along the walls of some polygons, the way out at each, and its polygon."""
    lines, is_wall = surface.edges(mesh)
    owners = surface.edges_of(mesh).polygons
    lines, owners = lines[is_wall & wanted[owners]].astype(float), owners[is_wall & wanted[owners]]
    runs = lines[:, 1] - lines[:, 0]
    lengths = np.hypot(runs[:, 0], runs[:, 2])
    counts = np.ceil(lengths / max(_SPACING, lengths.sum() / _MOST_POINTS)).astype(int)
    edge = np.repeat(np.arange(len(lines)), counts)
    shares = (surface.spread(np.zeros_like(counts), counts) + 0.5) / counts[edge]
    outwards = runs[:, ::-1] * (1, 0, -1) / lengths[:, None]
    return lines[edge, 0] + runs[edge] * shares[:, None], outwards[edge], owners[edge]


def _is_clear(caster: RayCaster, start: Array, end: Array, height: float) -> bool:
    """Along Origin's arc, for the agent's knees and its head."""
    rise = 0.5 + 0.25 * np.hypot(*(end - start)[::2])
    arc = start + (end - start) * _ARC + 4 * rise * _ARC * (1 - _ARC) * (0, 1, 0)
    steps = np.diff(arc, axis=0)
    lengths = np.linalg.norm(steps, axis=1).astype("f4") + _OVERLAP
    lines = (arc[:-1] + np.array([0, share * height, 0]) for share in (0.25, 0.9))
    return all((caster.distances(line, steps, lengths) >= lengths).all() for line in lines)
