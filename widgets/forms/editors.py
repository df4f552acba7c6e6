"""The control for each kind of field."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from engine.ogt.schema import Field, Kind
from widgets.forms.number_field import NumberField
from widgets.parts import describe, holding, row

Edited: TypeAlias = Callable[[Any, Hashable], object]
"""Takes the new value and the gesture that it is part of."""


class Editor(NamedTuple):
    widget: QWidget
    show: Callable[[Any], object]
    """Displays a value without reporting it as an edit."""


def make_editor(field: Field, edited: Edited) -> Editor:
    makers = {Kind.BOOL: _switch, Kind.ENUM: _choice, Kind.TEXT: _text}
    editor = makers.get(field.kind, _lanes if field.kind.lanes > 1 else _number)(field, edited)
    describe(editor.widget, field.name, field_help(field))
    editor.widget.setEnabled(not field.output)
    return editor


def field_help(field: Field) -> str:
    limits = field.range_text and f"{field.range_text[0].upper()}{field.range_text[1:]}."
    return " ".join(filter(None, (field.help, limits, "Not in Origin 0.1.0." if field.extension else "")))


def _switch(field: Field, edited: Edited) -> Editor:
    box = QCheckBox()
    box.clicked.connect(lambda: edited(box.isChecked(), None))
    return Editor(box, lambda value: box.setChecked(bool(value)))


def _choice(field: Field, edited: Edited) -> Editor:
    box = QComboBox()
    box.addItems(field.choices)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.activated.connect(lambda index: edited(index, None))
    return Editor(box, box.setCurrentIndex)


def _text(field: Field, edited: Edited) -> Editor:
    line = QLineEdit()

    def finish() -> None:
        if line.isModified():
            line.setModified(False)
            edited(line.text(), None)

    line.editingFinished.connect(finish)
    return Editor(line, lambda value: None if line.isModified() else line.setText(value))


def _number(field: Field, edited: Edited) -> Editor:
    low = 0 if field.kind is Kind.U32 and field.low is None else field.low
    number = NumberField(low, field.high, field.unit, whole=field.kind.is_whole)
    number.edited.connect(
        lambda value, gesture: edited(int(value) if field.kind.is_whole else value, gesture)
    )
    return Editor(number, number.show_value)


def _lanes(field: Field, edited: Edited) -> Editor:
    lanes = [NumberField(field.low, field.high) for _ in range(field.kind.lanes)]

    def report(index: int, value: float, gesture: Hashable) -> None:
        edited(tuple(value if at == index else lane.value for at, lane in enumerate(lanes)), gesture)

    def show(values: tuple[float, ...]) -> None:
        for lane, value in zip(lanes, values, strict=True):
            lane.show_value(value)

    for index, lane in enumerate(lanes):
        describe(lane, f"{field.name} {'xyzw'[index]}", field_help(field))
        lane.edited.connect(partial(report, index))
    return Editor(holding(row(*lanes, gap=2)), show)
