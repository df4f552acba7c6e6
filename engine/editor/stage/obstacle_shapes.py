"""How an `obstacle` block writes its shape."""

from collections.abc import Hashable

import numpy as np

from engine.editor.shapes import Numbers, ShapeEditor, pose_of, set_numbers, turned
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem
from engine.nav.shapes import Box, Cylinder, Shape
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.sim.stage.ground_reader import read_obstacle_shape
from engine.sim.stage.schemas import OBSTACLE


def obstacle_shape(editor: StageEditor, item: StageItem) -> ShapeEditor:
    def read() -> Shape | None:
        entry = editor.entry(item)
        return read_obstacle_shape(entry, OBSTACLE.values(entry), Report()) if entry else None

    def write(shape: Shape, gesture: Hashable) -> None:
        label = f"Change the shape of {item.name}"
        editor.edit(label, [item], lambda entry: set_numbers(entry, _numbers(shape, entry)), gesture)

    return ShapeEditor(read, write)


def _numbers(shape: Shape, entry: Entry) -> Numbers:
    """A prism keeps the middle and the turn that its corners are measured from."""
    pose, old = pose_of(shape), OBSTACLE.values(entry)
    lines: Numbers = {"center": [pose.position], "size": [pose.size], "yaw": [], "radius": [], "point": []}
    if isinstance(shape, Box):
        return {**lines, "yaw": [[shape.yaw]] * bool(shape.yaw)}
    if isinstance(shape, Cylinder):
        return {**lines, "radius": [[shape.radius]]}
    (x, _, z), (width, _, depth) = old["center"], old["size"]
    return {
        "center": [(x, pose.position[1], z)],
        "size": [(width, abs(pose.size[1]), depth)],
        "radius": [],
        "point": turned(shape.outline - np.array([x, z]), -old["yaw"]).tolist(),
    }
