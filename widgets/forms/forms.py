"""Rows of controls for declared fields."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Field, Schema
from engine.project.open_file import OpenFile
from engine.view.colours import Role
from widgets import theme
from widgets.forms.editors import Editor, field_help, make_editor
from widgets.parts import STRETCH, extension_badge, follow, label, restyle, row, tip

_TITLE_WIDTH = 96


def title_of(name: str) -> str:
    """`cellSize` as `Cell size`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).capitalize()


def field_title(name: str) -> QLabel:
    """For a row of one's own, in line with a form's."""
    title = label(title_of(name), "dim")
    title.setMinimumWidth(_TITLE_WIDTH)
    return title


class FieldForm(QWidget):
    """It shows the values that it is given, and reports what the user does."""

    edited = Signal(str, object, object)
    """A field's name, its value, and the gesture that it is part of."""

    def __init__(self, fields: Iterable[Field]) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._titles: dict[str, QLabel] = {}
        self._notes: dict[str, QLabel] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(theme.GAP)
        self._grid.setVerticalSpacing(theme.GAP // 2)
        self._grid.setColumnMinimumWidth(0, _TITLE_WIDTH)
        self._grid.setColumnStretch(1, 1)
        for field in fields:
            self._add_row(field)

    def _add_row(self, field: Field) -> None:
        title = self._titles[field.name] = label(title_of(field.name), "dim")
        title.setToolTip(tip(field_help(field)))
        editor = self.editors[field.name] = make_editor(field, partial(self._report, field.name))
        editor.show(field.default)
        editor.widget.setMinimumHeight(theme.ROW_HEIGHT)
        note = self._notes[field.name] = label("", "dim", wrap=True)
        note.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        note.hide()
        at = self._grid.rowCount()
        badges = [extension_badge()] if field.extension else []
        self._grid.addLayout(row(title, *badges, STRETCH, gap=theme.GAP // 2), at, 0)
        self._grid.addWidget(editor.widget, at, 1)
        self._grid.addWidget(note, at + 1, 1, Qt.AlignmentFlag.AlignTop)

    def add_control(self, name: str, control: QWidget) -> None:
        """A last row, for a field that needs a control of its own."""
        at = self._grid.rowCount()
        self._grid.addWidget(field_title(name), at, 0)
        self._grid.addWidget(control, at, 1)

    def _report(self, name: str, value: Any, gesture: Hashable) -> None:
        self.edited.emit(name, value, gesture)

    def show_values(self, values: Mapping[str, Any]) -> None:
        for name in values.keys() & self.editors.keys():
            self.editors[name].show(values[name])

    def show_note(self, name: str, text: str, role: Role = "dim") -> None:
        """A line under a field, such as what it rounds to."""
        self._notes[name].setText(text)
        self._notes[name].setVisible(bool(text))
        restyle(self._notes[name], role=role)

    def emphasise(self, names: Iterable[str]) -> None:
        """Brighten the titles of the fields that are set, against those left at their defaults."""
        chosen = set(names)
        for name, title in self._titles.items():
            restyle(title, role="text" if name in chosen else "dim")


class BlockForm(FieldForm):
    """A schema's fields in a file. An edit changes only its own tokens, and a drag is one undo step.

    The fields are under `keys` in the entry that `find` gives, which is the root by default. Blocks that
    are not there yet are added on the first edit.
    """

    def __init__(
        self,
        file: OpenFile,
        schema: Schema,
        keys: Sequence[str] = (),
        find: Callable[[Document], Entry | None] = lambda document: document.root,
    ) -> None:
        super().__init__(field for field in schema.fields if not field.output)
        self._file, self._schema, self._keys, self._find = file, schema, keys, find
        self.edited.connect(self._write)
        follow(self, file.changed, self._read)
        self._read()

    def _read(self) -> None:
        block = self._find(self._file.document)
        for key in self._keys:
            block = block and block.first(key)
        self.show_values(self._schema.values(block))
        self.emphasise(entry.key for entry in (block.children if block else ()))

    def _write(self, name: str, value: Any, gesture: Hashable) -> None:
        if parent := self._find(self._file.document):
            change = edits.put(parent, [*self._keys, name], self._schema.by_name[name].spell(value))
            self._file.edit(f"Change {title_of(name).lower()}", change, gesture=gesture)
