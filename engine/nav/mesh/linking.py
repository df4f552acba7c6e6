"""Kernels that make polygons of baked tiles, join them by edges and links, and number the islands."""

from engine.arrays import Array
from engine.kernel import inlined, kernel, subkernel
from engine.nav.mesh.locate import nearest, next_corner
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, STEP_X, STEP_Z, WALL, NavMesh
from engine.scalars import f32, i64, u32
from engine.vectors import add, load, scale, store, vec

LINK_REACH = 1.0
"""Metres that a link's end may be from the mesh; the agent's height, if more, counts for y."""

_NONE = -1
_LEVEL_SLACK = 1e-4  # metres; edges exactly a limit apart join, however their heights were rounded


@kernel
def lay_polygons(mesh: NavMesh) -> None:
    """Fill the points and polygons from the tiles' ranges and corners."""
    for index, tile in enumerate(mesh.tiles):
        for at in range(tile.first_corner, tile.end_corner):
            corner = mesh.corners[u32(at)]
            polygon = mesh.polygons[u32(tile.first_polygon + corner.polygon)]
            is_first = at == tile.first_corner or mesh.corners[u32(at - 1)].polygon != corner.polygon
            if is_first:
                polygon.first_corner, polygon.tile, polygon.area = at, index, corner.area
                polygon.first_link, polygon.island = NO_LINK, _NONE
            polygon.corner_count = at + 1 - polygon.first_corner
            cells = f32(corner.x), f32(corner.level), f32(corner.z)
            for axis in range(3):
                value = mesh.points[u32(at), axis] = mesh.origin[axis] + cells[axis] * mesh.cell[axis]
                polygon.low[axis] = value if is_first else min(polygon.low[axis], value)
                polygon.high[axis] = value if is_first else max(polygon.high[axis], value)
                mean = value if is_first else polygon.centre[axis]
                polygon.centre[axis] = mean + (value - mean) / f32(polygon.corner_count)


@kernel
def join_edges(mesh: NavMesh, most_rise: float, heads: Array, edges: Array) -> None:
    """Give each edge the polygon that has the same two lattice points in reverse.

    Tile by tile, `heads` holds an edge that starts at each lattice point. A row of `edges` is the next edge
    from the same point, the corner at which this one ends, and its polygon.
    """
    for number, polygon in enumerate(mesh.polygons):
        for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
            edges[corner, 1], edges[corner, 2] = next_corner(polygon, corner), number
    for index, tile in enumerate(mesh.tiles):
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
            edges[corner, 0], heads[z, x] = heads[z, x], corner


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
def list_exits(mesh: NavMesh) -> int:
    count = 0
    for number, polygon in enumerate(mesh.polygons):
        mesh.first_exits[number] = count
        for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
            if mesh.corners[corner].across != WALL:
                ends = add(load(mesh.points[corner]), load(mesh.points[next_corner(polygon, corner)]))
                mesh.exits[count].polygon = mesh.corners[corner].across
                store(mesh.exits[count].middle, scale(ends, 0.5))
                count += 1
    mesh.first_exits[len(mesh.polygons)] = count
    return count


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
