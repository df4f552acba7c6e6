"""Rows that several forms share: a shape's, and a filter's."""

from functools import partial

from PySide6.QtWidgets import QLabel

from engine.editor.navmesh.filters import FilterEditor
from engine.editor.shapes import ShapeEditor
from widgets import theme
from widgets.forms.form import Form
from widgets.parts import STRETCH, ShrinkingLabel, button, configured, label

_COST_WIDTH, _SWITCH_WIDTH, _SWATCH = 72, 56, 12


def add_shape(form: Form, editor: ShapeEditor) -> None:
    """The form's own shape must include the editor's `layout`."""
    form.add_all(editor.bindings())
    corners = editor.corner_bindings()
    for at, corner in enumerate(corners):
        remove = form.tool("close", f"Remove corner {at + 1}", partial(editor.remove_corner, at))
        remove.setEnabled(len(corners) > 3)
        form.add(corner, remove)
    if corners:
        form.add_row(" ", button("Add a corner", form.guarded(editor.add_corner), "plus"), STRETCH)


def add_filter(form: Form, editor: FilterEditor) -> None:
    """The form's own shape must include the editor's `titles`."""
    rows = editor.rows()
    cost, switch = label("Cost", "dim"), label("Keep out", "dim")
    cost.setFixedWidth(_COST_WIDTH)
    switch.setFixedWidth(_SWITCH_WIDTH)
    form.add_row("", ShrinkingLabel("Area", "dim"), cost, switch).setSpacing(theme.GAP)
    for row in rows:
        swatch = configured(QLabel(), pixmap=theme.icon("square-rounded", row.role).pixmap(_SWATCH))
        number, box = form.control(row.cost), form.control(row.excluded)
        number.setFixedWidth(_COST_WIDTH)
        box.setFixedWidth(_SWITCH_WIDTH)
        form.add_row("", swatch, ShrinkingLabel(row.title), number, box).setSpacing(theme.GAP)
    if len(rows) == 1:
        form.add_note("The ground has no areas. Add them in the Navmesh workspace.")
