"""The lines of a stage that say where agents can walk."""

import cmath
from typing import Any

from engine.level.grid import read_grid
from engine.nav.markup_reader import read_prism
from engine.nav.shapes import Box, Cylinder, Prism, Shape
from engine.ogt.assets import Assets
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.sim.stage.blocks import named, one_of, read_fields, reporting
from engine.sim.stage.description import (
    FloorGround,
    Flow,
    GridGround,
    Ground,
    NavmeshGround,
    Obstacle,
    StageBox,
    TilemapGround,
)
from engine.sim.stage.schemas import (
    FLOOR,
    FLOW_TARGET,
    MAX_FLOWS,
    MAX_OBSTACLES,
    OBSTACLE,
    OBSTACLE_POINT,
    TILEMAP,
    WALL,
)

GROUND_KEYS = ("navmesh", "floor", "tilemap", "grid")
SLAB_THICKNESS = 0.5


def read_ground(top: Entry, flat: bool, assets: Assets, report: Report) -> Ground | None:
    entry = one_of(top.all(*GROUND_KEYS), report)
    if entry is None:
        return None
    if entry.key == "grid":
        return GridGround(read_grid(entry, report), entry)
    if entry.key == "tilemap":
        if not flat:
            message = (
                "A tilemap lies on XY, but this stage is 3D, so the map is laid on XZ and is upside down."
            )
            fix = 'Say `profile "2d"`, and give every position a z of 0.'
            report.warning(entry, "map-in-3d", message, fix)
        return _read_tilemap(entry, assets, report)
    if flat:
        fix = 'Use a `grid` or a `tilemap`, or say `profile "3d"`.'
        report.error(entry, "wrong-profile", f"A {entry.key} lies on XZ, but this stage is 2D.", fix)
        return None
    if entry.key == "floor":
        return _read_floor(entry, report)
    path = assets.locate(entry, report)
    return NavmeshGround(path, entry) if path else None


def read_flows(top: Entry, report: Report) -> tuple[Flow, ...]:
    flows = []
    for name, entry in named(top.all("flow"), MAX_FLOWS, report).items():
        targets = []
        for line in entry.all(FLOW_TARGET.name):
            with reporting(line, "bad-value", report):
                targets.append(FLOW_TARGET.checked(FLOW_TARGET.parse(line.values)))
        if not top.all("grid", "tilemap"):
            report.error(entry, "bad-flow", "A flow field needs cells.", "Add a `grid` or a `tilemap`.")
        elif not targets or len(targets) < len(entry.children):
            report.error(entry, "bad-flow", "A flow holds only `target x y z` lines.", "Give it one or more.")
        else:
            flows.append(Flow(name, tuple(targets), entry))
    return tuple(flows)


def read_obstacles(top: Entry, report: Report) -> tuple[Obstacle, ...]:
    obstacles = []
    for name, entry in named(top.all("obstacle"), MAX_OBSTACLES, report).items():
        values = read_fields(OBSTACLE, entry, report, OBSTACLE_POINT.name)
        shape = read_obstacle_shape(entry, values, report)
        if values["solid"] and isinstance(shape, Prism):
            message = "Rays cannot hit an obstacle made of points, so this one blocks only walking."
            report.warning(entry, "solid-prism", message, "Make it a box or a cylinder.")
            values["solid"] = False
        box = StageBox(values["center"], values["size"], entry)
        obstacles.append(Obstacle(name, box, values["closed"], values["solid"], shape))
    return tuple(obstacles)


def read_obstacle_shape(entry: Entry, values: dict[str, Any], report: Report) -> Shape:
    """Whatever its outline, it is as high as its `size` and has `center` for its middle."""
    (x, y, z), height, points = values["center"], values["size"][1], []
    if values["radius"]:
        return Cylinder((x, y - height / 2, z), values["radius"], height)
    for line in entry.all(OBSTACLE_POINT.name):
        with reporting(line, "bad-value", report):
            offset = complex(*OBSTACLE_POINT.checked(OBSTACLE_POINT.parse(line.values)))
            turned = offset * cmath.rect(1, -values["yaw"])
            points.append((x + turned.real, z + turned.imag))
    prism = read_prism(entry, tuple(points), y - height / 2, y + height / 2, report) if points else None
    return prism or Box(values["center"], values["size"], values["yaw"])


def _read_tilemap(entry: Entry, assets: Assets, report: Report) -> TilemapGround | None:
    values = read_fields(TILEMAP, entry, report, "layer")
    layers = tuple(named(entry.all("layer"), len(entry.children), report))
    path = assets.locate(entry, report)
    return TilemapGround(path, values["position"], layers, values["inflate"], entry) if path else None


def _read_floor(entry: Entry, report: Report) -> FloorGround:
    values = read_fields(FLOOR, entry, report, WALL.name)
    (x, y, z), (width, depth) = values["center"], values["size"]
    slab = StageBox((x, y - SLAB_THICKNESS / 2, z), (width, SLAB_THICKNESS, depth), entry)
    walls = (StageBox(**read_fields(WALL, wall, report), entry=wall) for wall in entry.all(WALL.name))
    return FloorGround(slab, tuple(walls), entry)
