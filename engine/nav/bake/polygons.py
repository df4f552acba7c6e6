"""The last step: a tile's outlines become polygons, with a corner wherever the region beyond changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Array, Row, Table
from engine.kernel import inlined, kernel, subkernel
from engine.nav.bake.buffers import POINT, SEAM
from engine.nav.bake.convex_pieces import HALF_EDGE, PIECE, cut_ears, merge_pieces
from engine.nav.bake.lattice import Lattice
from engine.nav.bake.straightening import straighten
from engine.nav.mesh.tables import CORNER, EAST, NORTH, SOUTH, WALL
from engine.scalars import i64
from engine.tables import Tables

_NO_POINT = -1


@dataclass(frozen=True, eq=False)
class _Job(Tables):
    points: Table
    ranges: Array
    """For each tile to cut: the points of the tile on each side, then its own."""
    max_error: float
    corners: Table
    ends: Array
    """Where each tile's corners end."""
    seams: Array
    """For each cell along each side, the first of the next tile's seams there; `chain` has the rest."""
    chain: Array
    ring: Table
    marks: Array
    kept: Array
    edges: Table
    pieces: Table


def cut_tiles(
    lattice: Lattice, outlines: Sequence[bytes] | Mapping[int, bytes], tiles: Iterable[int]
) -> dict[int, bytes]:
    """The `CORNER` records of some tiles, given the `POINT` records of those and their neighbours."""
    wanted = np.array(sorted(tiles), int)
    around = np.column_stack([lattice.tiles_beside(wanted), wanted])
    read, places = np.unique(around, return_inverse=True)
    parts = [outlines[tile] if tile >= 0 else b"" for tile in read.tolist()]
    counts = np.array(list(map(len, parts)), int) // POINT.itemsize
    ends, longest = counts.cumsum(), counts.max(initial=0) + 1
    job = _Job(
        points=np.frombuffer(bytearray().join(parts), POINT),
        ranges=np.column_stack([ends - counts, ends])[places.reshape(around.shape)],
        max_error=max(float(lattice.settings.max_error), 0.0),
        corners=np.empty(3 * counts.sum(), CORNER),
        ends=np.empty(len(wanted), "i8"),
        seams=np.empty((4, lattice.settings.tile_size), "i8"),
        chain=np.empty(counts.sum(), "i4"),
        ring=np.empty(longest, POINT),
        marks=np.empty(longest, "i4"),
        kept=np.empty(longest, "i4"),
        edges=np.empty(3 * longest, HALF_EDGE),
        pieces=np.empty(longest, PIECE),
    )
    _cut_all(job)
    memory, spans = job.corners.view("u1"), pairwise([0, *(job.ends * CORNER.itemsize).tolist()])
    return {tile: memory[a:b].tobytes() for tile, (a, b) in zip(wanted.tolist(), spans, strict=True)}


@kernel
def _cut_all(job: _Job) -> None:
    corner_count = i64(0)
    for tile in range(len(job.ranges)):
        _index_seams(job, tile)
        at, end, polygon_count = job.ranges[tile, 4, 0], job.ranges[tile, 4, 1], i64(0)
        while at < end:
            at, count = _load_ring(job, at, end)
            corner_count, polygon_count = _cut_ring(job, job.ring[:count], corner_count, polygon_count)
        job.ends[tile] = corner_count


@inlined
def _along_side(job: _Job, seam: Row) -> int:
    cell = seam.x if seam.side in (NORTH, SOUTH) else seam.z
    return (cell if seam.side in (NORTH, EAST) else cell - 1) % job.seams.shape[1]


@subkernel
def _index_seams(job: _Job, tile: int) -> None:
    for side in range(4):
        for cell in range(job.seams.shape[1]):
            job.seams[side, cell] = _NO_POINT
        for index in range(job.ranges[tile, side, 0], job.ranges[tile, side, 1]):
            point = job.points[index]
            if point.across == SEAM and point.side == side ^ 2:
                cell = _along_side(job, point)
                job.chain[index], job.seams[side, cell] = job.seams[side, cell], index


@inlined
def _faced(job: _Job, point: Row) -> int:
    """What an edge faces. The next tile's regions count down from `SEAM`."""
    if point.across != SEAM:
        return point.across
    twin = job.seams[point.side, _along_side(job, point)]
    while twin != _NO_POINT and job.points[twin].crossing != point.crossing:
        twin = job.chain[twin]
    return WALL if twin == _NO_POINT else SEAM - job.points[twin].region


@subkernel
def _load_ring(job: _Job, at: int, end: int) -> tuple[int, int]:
    """Copy the outline that starts at a point, with its seams joined up. Returns its end, and its count."""
    region, count = job.points[at].region, 0
    while at < end and job.points[at].region == region:
        point, across = job.points[at], _faced(job, job.points[at])
        if count == 0 or point.side != job.ring[count - 1].side or across != job.ring[count - 1].across:
            job.ring[count] = point
            job.ring[count].across = across
            count += 1
        at += 1
    return at, count


@subkernel
def _cut_ring(job: _Job, ring: Table, corner_count: int, polygon_count: int) -> tuple[int, int]:
    """Returns the new counts."""
    kept = job.kept[: straighten(ring, job.max_error, job.marks, job.kept)]
    triangles = cut_ears(ring, kept, job.marks, job.edges, job.pieces)
    merge_pieces(ring, job.edges[: 3 * triangles], job.pieces)
    for piece in job.pieces[:triangles]:
        edge = job.edges[piece.first_edge]
        for corner in job.corners[corner_count : corner_count + piece.size]:
            point, edge = ring[edge.point], job.edges[edge.next]
            corner.x, corner.z, corner.level = point.x, point.z, point.level
            corner.polygon, corner.region, corner.area = polygon_count, point.region, point.area
            corner.across = WALL
        corner_count, polygon_count = corner_count + piece.size, polygon_count + (piece.size > 0)
    return corner_count, polygon_count
