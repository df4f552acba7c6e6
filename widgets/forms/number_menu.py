"""The right-click menu of a number that a run depends on."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QWidget

from engine.editor.bindings import Binding
from engine.editor.simulate.measures import Measures
from engine.editor.simulate.spreads import bind_spread
from engine.editor.simulate.sweeps import Sweeps
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.script.verbs import Mistake
from engine.sim.stage.references import LANES
from engine.sim.tuning.tunables import TOGETHER
from widgets import theme
from widgets.forms.controls import make_control
from widgets.forms.number_field import NumberField
from widgets.parts import column, holding, label
from widgets.popups import pop_up


def add_number_menu(session: Session, control: QWidget, binding: Binding) -> None:
    """Each part of a vector gets its own."""
    parts: list[QWidget] = [*control.findChildren(NumberField)]
    for part in parts or [control]:
        part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        part.customContextMenuRequested.connect(partial(_show_menu, session, part, binding))


def _show_menu(session: Session, control: QWidget, binding: Binding, at: QPoint) -> None:
    lane = control.component if isinstance(control, NumberField) else None
    suffix = "" if lane is None else f".{LANES[lane]}"
    names = [name + suffix for name in binding.tunable()] if binding.tunable else []
    line = control.lineEdit() if isinstance(control, QComboBox) else control
    is_typing = isinstance(line, QLineEdit) and (line.hasSelectedText() or not names)
    menu = line.createStandardContextMenu() if isinstance(line, QLineEdit) and is_typing else QMenu(control)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if names:
        menu.addSeparator()
        _fill(menu, session, control, names)
    if menu.isEmpty():
        menu.deleteLater()
    else:
        menu.popup(control.mapToGlobal(at))


def _fill(menu: QMenu, session: Session, control: QWidget, names: Sequence[str]) -> None:
    def add(glyph: str, title: str, act: Callable[[], object]) -> None:
        def attempt() -> None:
            try:
                with session.complaining():
                    act()
            except Mistake as mistake:
                session.notify(str(mistake), Severity.WARNING)

        menu.addAction(theme.icon(glyph), title, attempt)

    sweeps, name = session.model(Sweeps), TOGETHER.join(names)
    add("chart-bell-curve-cumulative", "Sweep", partial(sweeps.sweep_number, name))
    if any(axis.name != name for axis in sweeps.asked.question.axes):
        add("plus", "Add to the sweep", partial(sweeps.sweep_number, name, as_well=True))
    if sweeps.asked.is_field(names[0]):
        add("dice-multiple-outline", "Vary by seed…", partial(_ask_spread, session, control, names))
        if len(names) == 1:
            add(
                "chart-histogram",
                "Measure its last value",
                partial(session.model(Measures).add_last_value, name),
            )


def _ask_spread(session: Session, anchor: QWidget, names: Sequence[str]) -> None:
    binding = bind_spread(session, names)
    field, show = make_control(binding)
    show(binding.read())
    content = holding(column(label(binding.field.help, "dim"), field))
    content.setFocusProxy(field)
    pop_up(anchor, content)
