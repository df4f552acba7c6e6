"""How an `area` block writes its shape."""

from dataclasses import replace

from engine.editor.shapes import Numbers, set_numbers
from engine.nav.markup_reader import read_markup
from engine.nav.shapes import Box, Cylinder, Prism, Shape
from engine.ogt.document import Entry
from engine.ogt.edits import Edit
from engine.ogt.problems import Report

_NO_SHAPE: Numbers = dict.fromkeys(
    ("center", "size", "yaw", "radius", "height", "point", "bottom", "top"), ()
)


def area_shape(entry: Entry) -> Shape | None:
    """None if the cook would refuse the block."""
    return next((area.shape for area in read_markup(replace(entry, children=[entry]), Report()).areas), None)


def set_area_shape(entry: Entry, shape: Shape) -> Edit:
    return set_numbers(entry, {**_NO_SHAPE, **_numbers(shape, entry)})


def _numbers(shape: Shape, entry: Entry) -> Numbers:
    if isinstance(shape, Cylinder):
        return {"center": [shape.center], "radius": [[shape.radius]], "height": [[shape.height]]}
    if isinstance(shape, Prism):
        unused = {at: line.values[1].number for at, line in enumerate(entry.all("point")) if line.values[1:]}
        points = [(x, unused.get(at) or 0.0, z) for at, (x, z) in enumerate(shape.points)]
        return {"point": points, "bottom": [[shape.bottom]], "top": [[shape.top]]}
    assert isinstance(shape, Box)
    return {"center": [shape.center], "size": [shape.size], "yaw": [[shape.yaw]] * bool(shape.yaw)}
