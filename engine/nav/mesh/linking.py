"""Kernels that make polygons of baked tiles, join them by edges and links, and number the islands."""

import numpy as np

from engine.arrays import Array
from engine.kernel import inlined, kernel, subkernel
from engine.level.rays.tree import highest, lowest
from engine.nav.mesh.locate import edge_from, nearest, next_corner
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, STEP_X, STEP_Z, WALL, NavMesh
from engine.scalars import f32, i64, u32, u64
from engine.vectors import ZERO, add, load, scale, store, sub, vec

LINK_REACH = 1.0
"""Metres that a link's end may be from the mesh; the agent's height, if more, counts for y."""

_NONE = -1
_LEVEL_SLACK = 1e-4  # metres; edges exactly a limit apart join, however their heights were rounded


@kernel
def lay_polygons(mesh: NavMesh) -> None:
    """Fill the points and polygons from the tiles' ranges and corners."""
    origin, cell = load(mesh.origin), load(mesh.cell)
    for index, tile in enumerate(mesh.tiles):
        at, stop = u64(tile.first_corner), u64(tile.end_corner)
        for number in range(tile.end_polygon - tile.first_polygon):
            polygon, first, count = mesh.polygons[u32(tile.first_polygon + number)], at, f32(0)
            low, high, mean = vec(np.inf, np.inf, np.inf), vec(-np.inf, -np.inf, -np.inf), ZERO
            while at < stop and mesh.corners[at].polygon == number:
                corner, count = mesh.corners[at], count + f32(1)
                point = add(
                    origin, (f32(corner.x) * cell[0], f32(corner.level) * cell[1], f32(corner.z) * cell[2])
                )
                store(mesh.points[at], point)
                x, y, z = sub(point, mean)
                low, high, mean = (
                    lowest(low, point),
                    highest(high, point),
                    add(mean, (x / count, y / count, z / count)),
                )
                at += u64(1)
            polygon.first_corner, polygon.corner_count, polygon.tile = first, at - first, index
            polygon.area, polygon.first_link, polygon.island = mesh.corners[first].area, NO_LINK, _NONE
            store(polygon.low, low)
            store(polygon.high, high)
            store(polygon.centre, mean)


@kernel
def copy_joins(mesh: NavMesh, earlier: NavMesh, tiles: Array, numbers: Array) -> None:
    """For tiles that are as they were, with their neighbours. `numbers` is by an earlier polygon's plus 1."""
    for index in tiles:
        first, old = u64(mesh.tiles[index].first_corner), u64(earlier.tiles[index].first_corner)
        for at in range(u64(mesh.tiles[index].end_corner) - first):
            mesh.corners[first + at].across = numbers[u32(earlier.corners[old + at].across + 1)]


@kernel
def join_edges(mesh: NavMesh, tiles: Array, most_rise: float, heads: Array, edges: Array) -> None:
    """Give each edge of some tiles the polygon that has the same two lattice points in reverse.

    Tile by tile, `heads` holds an edge that starts at each lattice point. A row of `edges` is the next edge
    from the same point, the corner at which this one ends, and its polygon.
    """
    for index in tiles:
        tile = mesh.tiles[index]
        if tile.first_corner == tile.end_corner:
            continue
        tile_z, tile_x = divmod(index, mesh.tiles_wide)
        west, north = tile_x * mesh.tile_size, tile_z * mesh.tile_size
        _index_edges(mesh, index, west, north, heads, edges)
        for side in range(4):
            x, z = tile_x + STEP_X[side], tile_z + STEP_Z[side]
            if 0 <= x < mesh.tiles_wide and 0 <= z < mesh.tiles_deep:
                _index_edges(mesh, z * mesh.tiles_wide + x, west, north, heads, edges)
        for corner in range(tile.first_corner, tile.end_corner):
            end = mesh.corners[edges[corner, 1]]
            first = heads[end.z - north, end.x - west]
            mesh.corners[corner].across = _polygon_across(mesh, corner, first, most_rise, edges)
        heads.fill(_NONE)


@subkernel
def _index_edges(mesh: NavMesh, tile: int, west: int, north: int, heads: Array, edges: Array) -> None:
    for corner in range(u32(mesh.tiles[tile].first_corner), u32(mesh.tiles[tile].end_corner)):
        x, z = u32(mesh.corners[corner].x - west), u32(mesh.corners[corner].z - north)
        if max(x, z) < len(heads):
            number = mesh.tiles[tile].first_polygon + mesh.corners[corner].polygon
            edges[corner, 0], heads[z, x] = heads[z, x], corner
            edges[corner, 1], edges[corner, 2] = next_corner(mesh.polygons[number], i64(corner)), number


@inlined
def _polygon_across(mesh: NavMesh, corner: int, twin: int, most_rise: float, edges: Array) -> int:
    """Of several, the nearest in height wins, and then the lowest: the list runs from the highest."""
    start, end = mesh.corners[corner], mesh.corners[edges[corner, 1]]
    best, least = i64(WALL), most_rise + _LEVEL_SLACK
    while twin != _NONE:
        twin_end = mesh.corners[edges[twin, 1]]
        if twin_end.x == start.x and twin_end.z == start.z:
            rise = abs(start.level + end.level - mesh.corners[twin].level - twin_end.level) * mesh.cell[1] / 2
            if rise <= least:
                best, least = i64(edges[twin, 2]), rise
        twin = edges[twin, 0]
    return best


@kernel
def list_edges(mesh: NavMesh) -> None:
    """Sort them into exits and walls. Each is written to both lists, and counted in one."""
    exits, walls = u64(0), u64(0)
    for index, tile in enumerate(mesh.tiles):
        mesh.first_walls[index] = walls
        for number in range(u32(tile.first_polygon), u32(tile.end_polygon)):
            mesh.first_exits[number], polygon = exits, mesh.polygons[number]
            for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
                (a, b), across = edge_from(mesh, polygon, corner), mesh.corners[u32(corner)].across
                mesh.exits[exits].polygon = across
                store(mesh.exits[exits].middle, scale(add(a, b), 0.5))
                store(mesh.walls[walls].start, a)
                store(mesh.walls[walls].end, b)
                exits, walls = exits + u64(across != WALL), walls + u64(across == WALL)
    mesh.first_exits[-1], mesh.first_walls[-1] = exits, walls


@kernel
def number_islands(mesh: NavMesh, waiting: Array) -> None:
    """Give the polygons that edges join one number. `waiting` has room for every polygon."""
    polygons, island = mesh.polygons, 0
    for seed in range(len(polygons)):
        if polygons[seed].island != _NONE:
            continue
        polygons[seed].island, waiting[0], count = island, seed, 1
        while count:
            count -= 1
            number = u32(waiting[count])
            for way in mesh.exits[mesh.first_exits[number] : mesh.first_exits[number + 1]]:
                if polygons[way.polygon].island == _NONE:
                    polygons[way.polygon].island, waiting[count] = island, way.polygon
                    count += 1
        island += 1


@kernel
def attach_links(mesh: NavMesh) -> None:
    """Find each link's polygons. One that lacks either, or has the same at both ends, is never used."""
    reach = vec(LINK_REACH, max(LINK_REACH, mesh.agent_height), LINK_REACH)
    for index in range(len(mesh.links) - 1, -1, -1):
        link = mesh.links[index]
        link.source = nearest(mesh, load(link.start), reach)[0]
        link.target = nearest(mesh, load(link.end), reach)[0]
        if link.exists and link.source != link.target and min(link.source, link.target) != NO_POLYGON:
            link.next, mesh.polygons[link.source].first_link = mesh.polygons[link.source].first_link, index
