"""The rows that pause a run at a card, or leave the card out of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from engine.ai.behaviour import Part, State, Transition
from engine.ai.breakpoints import Trigger
from engine.ai.node import Node
from engine.editor.behaviour import actions
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.model import BehaviourModel
from widgets.forms.form import Form
from widgets.parts import describe

_TRIGGERS: dict[type, dict[str, Trigger]] = {
    Node: {
        "entered": Trigger.ENTERED,
        "succeeded": Trigger.SUCCEEDED,
        "failed": Trigger.FAILED,
        "pre-empted": Trigger.PREEMPTED,
    },
    State: {"entered": Trigger.ENTERED, "left": Trigger.PREEMPTED},
    Transition: {"taken": Trigger.ENTERED},
}
_BREAKPOINT = "A breakpoint, for every agent that runs this behaviour."
_ONE_USE = "Otherwise it stops wherever this file is used."
_OFF = "Runs leave it out, as if it were deleted. The file does not change."


def add_debugging(form: Form, part: Callable[[], Part]) -> None:
    def triggers() -> Trigger:
        return points.triggers(part().entry)

    def toggle(trigger: Trigger) -> None:
        points.set(part().entry, triggers() ^ trigger)

    def is_for_one_use() -> bool:
        return points.is_for_one_use(part().entry)

    def toggle_one_use() -> None:
        points.set(part().entry, triggers(), one_use=not is_for_one_use())

    def is_off() -> bool:
        return not isinstance(now := part(), State) and now.is_off

    model, points = form.session.model(BehaviourModel), form.session.model(CardBreakpoints)
    grid = QGridLayout()
    for index, (text, trigger) in enumerate(_TRIGGERS[type(part())].items()):
        box = _switch(
            form, text, _BREAKPOINT, partial(lambda one: one in triggers(), trigger), partial(toggle, trigger)
        )
        describe(box, f"Pause when {text}", _BREAKPOINT)
        grid.addWidget(box, *divmod(index, 2))
    form.add_heading("Pause when")
    form.add_row("", grid)
    if model.calls:
        here = _switch(form, "Only in this use", _ONE_USE, is_for_one_use, toggle_one_use)
        form.on_refresh(lambda: here.setEnabled(bool(triggers())))
        form.add_row("", here)
    if not isinstance(part(), State):
        form.add_heading("For a trial")
        form.add_row("", _switch(form, "Switched off", _OFF, is_off, partial(actions.toggle_off, model)))


def _switch(
    form: Form, text: str, help_text: str, read: Callable[[], bool], toggle: Callable[[], object]
) -> QCheckBox:
    box, attempt = QCheckBox(text), form.guarded(toggle)
    describe(box, text, help_text)
    box.clicked.connect(lambda: attempt())
    form.on_refresh(lambda: box.setChecked(read()))
    return box
