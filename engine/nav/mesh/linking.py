"""Kernels that make polygons of baked tiles, link them, and number the islands."""

from engine.arrays import Array, Row, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.nav.mesh.tables import EAST, NORTH, SEAM, SOUTH, STEP_X, STEP_Z, WEST, NavMesh
from engine.scalars import f32, u32
from engine.vectors import add, load, scale, store, sub

_NO_ISLAND = -1


@kernel
def lay_polygons(mesh: NavMesh, tiles: Array) -> None:
    """Fill the points and polygons of tiles whose ranges and corners are in place."""
    for index in tiles:
        tile = mesh.tiles[index]
        for at in range(tile.first_corner, tile.end_corner):
            corner = mesh.corners[at]
            polygon = mesh.polygons[tile.first_polygon + corner.polygon]
            is_first = at == tile.first_corner or mesh.corners[at - 1].polygon != corner.polygon
            if is_first:
                polygon.first_corner, polygon.tile = at, index
            polygon.corner_count = at + 1 - polygon.first_corner
            cells = f32(corner.x), f32(corner.level), f32(corner.z)
            for axis in range(3):
                lane = mesh.points[at, axis] = mesh.origin[axis] + cells[axis] * mesh.cell[axis]
                polygon.low[axis] = lane if is_first else min(polygon.low[axis], lane)
                polygon.high[axis] = lane if is_first else max(polygon.high[axis], lane)
                mean = lane if is_first else polygon.centre[axis]
                polygon.centre[axis] = mean + (lane - mean) / polygon.corner_count


@inlined
def next_corner(polygon: Row, corner: int) -> int:
    return corner + 1 if corner + 1 < polygon.first_corner + polygon.corner_count else polygon.first_corner


@kernel
def link_polygons(mesh: NavMesh, tiles: Array, count: int) -> int:
    """Write the links of some tiles' polygons from `count` on, as far as they fit. Gives the new count."""
    for index in tiles:
        tile = mesh.tiles[index]
        for number in range(tile.first_polygon, tile.end_polygon):
            polygon = mesh.polygons[number]
            polygon.first_link = count
            for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
                across, end = mesh.corners[corner].across, next_corner(polygon, corner)
                if across == SEAM:
                    count = _link_seam(mesh, index, corner, end, count)
                elif across >= 0:
                    right, left = load(mesh.points[corner]), load(mesh.points[end])
                    count = _add_link(mesh, count, tile.first_polygon + across, corner, right, left)
            polygon.end_link = count
    return count


@subkernel
def _add_link(mesh: NavMesh, count: int, polygon: int, corner: int, right: Vec3, left: Vec3) -> int:
    if count < len(mesh.links):
        link, portal = mesh.links[count], mesh.portals[count]
        link.polygon, portal.corner = polygon, corner
        store(link.middle, add(right, scale(sub(left, right), 0.5)))
        store(portal.right, right)
        store(portal.left, left)
    return count + 1


@inlined
def _side_of(start: Row, end: Row) -> int:
    if start.x == end.x:
        return WEST if end.z > start.z else EAST
    return SOUTH if end.x > start.x else NORTH


@inlined
def _along(start: Row, side: int, corner: Row) -> int:
    """How many cells `corner` is past `start`, in the direction that an edge on `side` runs."""
    heading = (side + 1) & 3
    return (corner.x - start.x) * STEP_X[heading] + (corner.z - start.z) * STEP_Z[heading]


@subkernel
def _link_seam(mesh: NavMesh, index: int, corner: int, end: int, count: int) -> int:
    """Link a seam to each seam of the next tile that overlaps it on the same floor."""
    corners, start = mesh.corners, mesh.corners[corner]
    side = _side_of(start, corners[end])
    tile, beyond = mesh.tiles[index], mesh.tiles[index + STEP_X[side] + STEP_Z[side] * mesh.tiles_wide]
    length = _along(start, side, corners[end])
    for twin in range(beyond.first_corner, beyond.end_corner):
        if corners[twin].across != SEAM:
            continue
        number = beyond.first_polygon + corners[twin].polygon
        twin_end = next_corner(mesh.polygons[number], twin)
        near, far = _along(start, side, corners[twin_end]), _along(start, side, corners[twin])
        first = max(near, 0)
        if first >= min(far, length):
            continue
        ours = mesh.crossings[tile.first_crossing + start.crossing + first]
        if ours == mesh.crossings[beyond.first_crossing + corners[twin].crossing + far - 1 - first]:
            right = load(mesh.points[twin_end if near > 0 else corner])
            left = load(mesh.points[twin if far < length else end])
            count = _add_link(mesh, count, number, corner, right, left)
    return count


@kernel
def number_islands(mesh: NavMesh, waiting: Array) -> None:
    """Give linked polygons one number, counting in tile order. `waiting` has room for every polygon."""
    polygons = mesh.polygons
    for polygon in polygons:
        polygon.island = _NO_ISLAND
    island = 0
    for tile in mesh.tiles:
        for seed in range(tile.first_polygon, tile.end_polygon):
            if polygons[seed].island != _NO_ISLAND:
                continue
            polygons[seed].island, waiting[0], count = island, seed, 1
            while count:
                count -= 1
                polygon = polygons[u32(waiting[count])]
                for link in range(polygon.first_link, polygon.end_link):
                    other = mesh.links[link].polygon
                    if polygons[other].island == _NO_ISLAND:
                        polygons[other].island, waiting[count] = island, other
                        count += 1
            island += 1
