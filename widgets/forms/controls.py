"""The control for each kind of field."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.editor.bindings import MIXED, Binding, Mixed, title_of
from engine.editor.units import DECIBELS, SILENT_DB, Unit, as_shown, unit_of
from engine.ogt.schema import Field, Kind
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.forms.picker import Picker
from widgets.parts import describe, holding, row


class Control(NamedTuple):
    widget: QWidget
    show: Callable[[Any], object]
    """Displays a value without reporting it as an edit."""


def make_control(binding: Binding) -> Control:
    """It writes to the binding. Its owner decides when to read from it."""
    field = binding.field
    makers = {Kind.BOOL: _switch, Kind.ENUM: _choice, Kind.TEXT: _text}
    make = _picker if binding.offers else makers.get(field.kind, _vector if field.kind.lanes > 1 else _number)
    control = make(binding)
    describe(control.widget, title_of(field.name), field_help(field))
    control.widget.setEnabled(not field.output)
    control.widget.setMinimumHeight(theme.ROW_HEIGHT)
    return control


def field_help(field: Field) -> str:
    field = as_shown(field)
    limits = field.range_text and f"{field.range_text[0].upper()}{field.range_text[1:]}."
    return " ".join(filter(None, (field.help, limits, "Not in Origin 0.1.0." if field.extension else "")))


def _switch(binding: Binding) -> Control:
    def show(value: bool | Mixed) -> None:
        box.setChecked(value is not MIXED and bool(value))
        box.setText(MIXED.value if value is MIXED else "")

    box = QCheckBox()
    box.clicked.connect(lambda: binding.write(box.isChecked(), None))
    return Control(box, show)


def _choice(binding: Binding) -> Control:
    choices = binding.field.choices
    picker = Picker(binding.field.name, lambda: choices, is_open=False)
    picker.picked.connect(lambda choice: binding.write(choices.index(choice), None))
    return Control(picker, lambda value: picker.show_value(value if value is MIXED else choices[value]))


def _picker(binding: Binding) -> Control:
    assert binding.offers
    name, placeholder = binding.field.name, binding.placeholder
    picker = Picker(name, binding.offers, is_open=binding.is_open, placeholder=placeholder)
    picker.picked.connect(lambda choice: binding.write(choice, None))
    return Control(picker, picker.show_value)


class TextField(QLineEdit):
    """Its text is taken on Enter or on leaving, and Esc puts back what it was."""

    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding, self._shown = binding, ""
        self.editingFinished.connect(self._take)

    def show_value(self, value: str | Mixed) -> None:
        self._shown = "" if value is MIXED else value
        self.setPlaceholderText(MIXED.value if value is MIXED else self._binding.placeholder)
        if not self.isModified() and self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)

    def _take(self) -> None:
        self.setModified(False)
        if self.text() != self._shown:
            self._shown = self.text()
            self._binding.write(self._shown, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)


def _text(binding: Binding) -> Control:
    line = TextField(binding)
    return Control(line, line.show_value)


class _LevelField(NumberField):
    def _formatted(self) -> str:
        return "−∞" if self.value <= SILENT_DB else super()._formatted()


def _converted(binding: Binding, unit: Unit) -> Control:
    shown = as_shown(binding.field)
    number = (_LevelField if unit is DECIBELS else NumberField)(
        shown.low, shown.high, unit.name, binding=binding
    )
    number.edited.connect(
        lambda value, gesture: binding.write(binding.field.clamp(unit.stored(value)), gesture)
    )
    return Control(number, lambda value: number.show_value(value if value is MIXED else unit.shown(value)))


def _number(binding: Binding) -> Control:
    field = binding.field
    if unit := unit_of(field):
        return _converted(binding, unit)
    low = 0 if field.kind is Kind.U32 and field.low is None else field.low
    number = NumberField(low, field.high, field.unit, whole=field.kind.is_whole, binding=binding)
    number.edited.connect(
        lambda value, gesture: binding.write(int(value) if field.kind.is_whole else value, gesture)
    )
    return Control(number, number.show_value)


def _vector(binding: Binding) -> Control:
    def write(index: int, value: float, gesture: Hashable) -> None:
        binding.write(tuple(value if at == index else old for at, old in enumerate(binding.read())), gesture)

    def show(values: tuple[float, ...]) -> None:
        for number, value in zip(numbers, values, strict=True):
            number.show_value(value)

    field = binding.field
    numbers = [
        NumberField(field.low, field.high, binding=binding, component=at) for at in range(field.kind.lanes)
    ]
    for index, number in enumerate(numbers):
        describe(number, f"{title_of(field.name)} {'xyzw'[index]}", field_help(field))
        number.edited.connect(partial(write, index))
    widget = holding(row(*numbers, gap=2))
    widget.setFocusProxy(numbers[0])
    return Control(widget, show)
