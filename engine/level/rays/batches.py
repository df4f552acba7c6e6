"""The kernels through which Python builds scenery and casts rays."""

from engine.arrays import Array, Table
from engine.kernel import kernel
from engine.level.rays.queries import first_hit
from engine.level.rays.tables import Rays
from engine.level.rays.tree import highest, lowest
from engine.scalars import f32
from engine.vectors import add, load, store, sub
from engine.world.records import record

RAY = record(
    origin=("f4", 3),
    direction=("f4", 3),
    distance="f4",  # the reach going in, and the distance to the hit coming out
    normal=("f4", 3),
    entity="i4",
    triangle="i4",
)

_PADDING = (f32(1e-4), f32(1e-4), f32(1e-4))


@kernel
def box_triangles(corners: Array, boxes: Table) -> None:
    for index in range(len(corners)):
        a, b, c = load(corners[index, 0]), load(corners[index, 1]), load(corners[index, 2])
        store(boxes[index].low, sub(lowest(lowest(a, b), c), _PADDING))
        store(boxes[index].high, add(highest(highest(a, b), c), _PADDING))
        boxes[index].item = index


@kernel
def sort_triangles(corners: Array, boxes: Table, triangles: Table) -> None:
    for place in range(len(boxes)):
        triangle, index = triangles[place], boxes[place].item
        corner = load(corners[index, 0])
        store(triangle.corner, corner)
        store(triangle.edge1, sub(load(corners[index, 1]), corner))
        store(triangle.edge2, sub(load(corners[index, 2]), corner))
        triangle.index = index


@kernel
def cast_rays(rays: Rays, batch: Table, mask: int, ignore: int) -> None:
    for index in range(len(batch)):
        ray = batch[index]
        hit = first_hit(rays, load(ray.origin), load(ray.direction), ray.distance, mask, ignore)
        ray.distance, ray.entity, normal, ray.triangle = hit
        store(ray.normal, normal)
