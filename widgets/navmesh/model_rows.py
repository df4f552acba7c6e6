"""The inspector's rows for a model: its size, and its nodes with a tick for each."""

from engine.editor.navmesh.model_nodes import ModelNodes, NodeRow
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, Width
from widgets.parts import button

_SHOWN_OPEN = 200
"""A model with more nodes starts with its branches closed."""


def add_model_rows(form: Form, model: ModelNodes) -> None:
    def show() -> None:
        again.setVisible(bool(model.choice and model.choice.is_stale))
        if model.choice and not opened and len(model.choice.nodes) <= _SHOWN_OPEN:
            opened.append(True)
            nodes.expandAll()

    columns: tuple[Column[NodeRow], ...] = (
        Column(
            "Node",
            lambda row: row.node.name,
            colour=lambda row: "text" if row.is_baked else "faint",
            edit=model.bind,
        ),
        Column(
            "Triangles",
            lambda row: "hidden" if row.node.is_hidden else f"{row.node.triangles:,}",
            colour=lambda _: "dim",
            width=Width.FIT,
            right=True,
        ),
    )
    form.add_note(lambda: model.size, "text")
    rows = RowsModel(model.rows, columns, key=lambda row: row.node.name, children=model.rows)
    nodes, opened = form.add_list("Nodes", rows, headers=True, fit=6), list[bool]()
    form.add_note(lambda: model.note)
    form.add_row("", again := button("Copy again", model.copy_again, "refresh", primary=True))
    form.on_refresh(show)
