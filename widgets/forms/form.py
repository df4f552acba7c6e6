"""Rows of controls that keep in step with a model."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from psygnal import SignalInstance
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QHBoxLayout, QLabel, QLayout, QToolButton, QWidget

from engine.editor.bindings import Binding, title_of
from engine.project.session import Session
from engine.view.colours import Role
from widgets import theme
from widgets.forms.controls import field_help, make_control
from widgets.forms.number_field import NumberField
from widgets.forms.number_menu import add_number_menu
from widgets.forms.rows import Row, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import (
    STRETCH,
    Section,
    ShrinkingLabel,
    column,
    extension_badge,
    follow,
    holding,
    icon_button,
    label,
    restyle,
    row,
    tip,
)

_TITLE_WIDTH = 84
_TIGHT = theme.GAP // 2
_LIST_ROWS = 10
"""A longer list scrolls."""


class Form(QWidget):
    """Give it bindings, or override `build`; then call `watch`.

    It is built again only when its `shape` changes, so a control keeps the keyboard while its value changes.
    """

    def __init__(self, session: Session, bindings: Iterable[Binding] = ()) -> None:
        super().__init__()
        self.session, self._bindings = session, tuple(bindings)
        self.controls: dict[str, Any] = {}
        """By the name of the field or list. Inside a section, that is `Title.name`."""
        self._sections: dict[str, Section] = {}
        self._refreshers: list[Callable[[], object]] = []
        self._shape: Hashable = object()
        self._grid, self._prefix = _new_grid(), ""
        self._content = holding(self._grid)
        self._frame = column(self._content)
        self.setLayout(self._frame)

    def shape(self) -> Hashable:
        """Whatever decides which controls there are."""
        return None

    def build(self) -> None:
        """Add the rows for the present shape."""
        self.add_all(self._bindings)

    def watch(self, *signals: SignalInstance) -> Self:
        """Refresh now, and on each signal while the form can be seen."""
        for signal in signals:
            follow(self, signal, lambda: self.isVisible() and self.refresh())
        self.refresh()
        return self

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if (shape := self.shape()) != self._shape:
            self._shape, self._refreshers, self.controls = shape, [], {}
            old, self._grid = self._content, _new_grid()
            self._content = holding(self._grid)
            self._frame.replaceWidget(old, self._content)
            self._content.hide()
            self.build()
            self._content.show()
            if (focused := QApplication.focusWidget()) and old.isAncestorOf(focused):
                self.setFocus()  # or Qt hands the keyboard to whatever comes next
            old.hide()
            old.deleteLater()  # one of its own controls may have caused this
        for refresh in self._refreshers:
            refresh()

    def on_refresh(self, refresh: Callable[[], object]) -> None:
        """For whatever else `build` makes that shows a value."""
        self._refreshers.append(refresh)

    def guarded(self, action: Callable[..., object]) -> Callable[..., None]:
        """An action whose refusal is told to the user, and which does nothing once these rows are replaced.

        A field that loses the keyboard as its rows go would otherwise write to whatever took their place.
        """
        content = self._content

        def attempt(*arguments: object) -> None:
            if content is self._content:
                with self.session.complaining():
                    action(*arguments)
                self.refresh()  # what was refused goes back to what it was

        return attempt

    def control(self, binding: Binding) -> QWidget:
        """A control that is kept fresh, to go in a row of one's own."""
        widget, show = make_control(replace(binding, write=self.guarded(binding.write)))
        self.on_refresh(lambda: show(binding.read()))
        if binding.tunable:
            add_number_menu(self.session, widget, binding)
        self.controls[self._prefix + binding.field.name] = widget
        return widget

    def tool(self, glyph: str, name: str, action: Callable[[], object]) -> QToolButton:
        return icon_button(glyph, name, self.guarded(action))

    def add(self, binding: Binding, *beside: QWidget) -> QWidget:
        """A titled row. Its title is bright if the value is set, and dim if it is the default."""
        field, control = binding.field, self.control(binding)
        resets = [self.tool("backup-restore", f"Reset {field.name}", binding.reset)] if binding.reset else []
        title = self._add_titled(title_of(field.name), row(control, *beside, *resets, gap=2), field.extension)
        title.setToolTip(tip(field_help(field)))
        if binding.tunable and not control.findChildren(NumberField):  # a vector's title names no one number
            add_number_menu(self.session, title, binding)
        if is_set := binding.is_set:
            self.on_refresh(lambda: restyle(title, role="text" if is_set() else "dim"))
            if resets:
                self.on_refresh(lambda: resets[0].setEnabled(is_set()))
        return control

    def add_all(self, bindings: Iterable[Binding]) -> None:
        for binding in bindings:
            self.add(binding)

    def add_row(self, title: str, *items: QWidget | QLayout | None) -> QHBoxLayout:
        """With no title, the items take the whole width."""
        line = row(*items, gap=2)
        if title:
            self._add_titled(title, line)
        else:
            self._grid.addLayout(line, self._grid.rowCount(), 0, 1, 2)
        return line

    def _add_titled(self, text: str, items: QLayout, is_extension: bool = False) -> QLabel:
        at, title = self._grid.rowCount(), label(text, "dim")
        title.setMinimumHeight(theme.ROW_HEIGHT)
        head = row(title, *([extension_badge()] if is_extension else []), STRETCH, gap=_TIGHT)
        self._grid.setColumnMinimumWidth(0, _TITLE_WIDTH)
        self._grid.addLayout(head, at, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addLayout(items, at, 1)
        return title

    def add_heading(self, title: str | Callable[[], str], *buttons: QWidget) -> None:
        heading, gap = ShrinkingLabel(bold=True), theme.GAP if self._grid.count() else 0
        self.on_refresh(lambda: heading.setText(title if isinstance(title, str) else title()))
        self.add_row("", heading, *buttons).setContentsMargins(0, gap, 0, 0)

    def add_note(self, text: str | Callable[[], str], role: Role = "dim") -> QLabel:
        """Small text across the form. It takes no room while it is empty."""

        def show() -> None:
            note.setText(text if isinstance(text, str) else text())
            note.setVisible(bool(note.text()))

        note = label("", role, wrap=True)
        note.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self._grid.addWidget(note, self._grid.rowCount(), 0, 1, 2)
        self.on_refresh(show)
        return note

    def add_remark(self) -> QLabel:
        """A hidden line of small text under the last control, for its owner to fill."""
        remark = label("", "dim", wrap=True)
        remark.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        remark.hide()
        self._grid.addWidget(remark, self._grid.rowCount(), 1)
        return remark

    def add_list(self, name: str, model: RowsModel[Row], **options: Any) -> RowsView[Row]:
        """A `RowsView` that is as tall as its rows, up to a point. It is hidden while it is empty."""
        view = RowsView(name, model, guard=self.guarded, **{"fit": _LIST_ROWS, **options})
        self.controls[self._prefix + name] = view
        self._grid.addWidget(view, self._grid.rowCount(), 0, 1, 2)
        self.on_refresh(model.refresh)
        self.on_refresh(lambda: view.setHidden(not model.rowCount()))
        return view

    @contextmanager
    def section(self, title: str, *beside: QWidget, folded: bool = False) -> Iterator[Section]:
        """The rows that are added inside it fold away. It stays as the user left it when it is rebuilt."""
        outer, before = (self._grid, self._prefix), self._sections.get(title)
        grid = _new_grid()
        made = Section(title, holding(grid), *beside, folded=before.is_folded if before else folded)
        self._sections[title] = made
        self.add_row("", made)
        self._grid, self._prefix = grid, f"{title}."
        yield made
        self._grid, self._prefix = outer


def _new_grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(theme.GAP)
    grid.setVerticalSpacing(_TIGHT)
    grid.setColumnStretch(1, 1)
    return grid
