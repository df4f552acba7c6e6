"""Adding, connecting and placing a machine's states. Each raises `Refused` if it cannot."""

from collections.abc import Mapping

from engine.ai.editing import machines
from engine.ai.layout.geometry import Point
from engine.editor.behaviour.actions import chosen
from engine.editor.behaviour.model import BehaviourModel
from engine.ogt.document import Entry

GRID = 8


def add_state(model: BehaviourModel, name: str, corner: Point | None = None) -> None:
    behaviour = model.editable()
    if behaviour.entry and model.positions:
        change = machines.add_state(behaviour, behaviour.entry, name)
        with model.session.project.step(change.label):
            if corner is not None:
                model.positions.amend(model.corners() | {name: snapped(corner)}, create=True)
            model.apply(change)


def connect(model: BehaviourModel, source: Entry, target: str, corner: Point | None = None) -> None:
    """A target that does not exist yet is added."""
    if all(state.name != target for state in model.editable().states):
        address = source.address
        add_state(model, target, corner)
        source = model.editable().document.at(address) or source
    model.apply(machines.connect(model.editable(), source, target))


def drag_states(model: BehaviourModel, corners: Mapping[str, Point]) -> None:
    """Only for show, until they are placed. No corners put them back."""
    if positions := model.positions:
        if not positions.dragged:
            positions.hold(model.corners())
        positions.dragged = {name: snapped(corner) for name, corner in corners.items()}
        model.refresh()


def place_states(model: BehaviourModel, corners: Mapping[str, Point]) -> None:
    if positions := model.positions:
        drag_states(model, corners)
        placed, positions.dragged = model.corners(), {}
        positions.store("Move states", placed)


def nudge_states(model: BehaviourModel, offset: Point) -> None:
    corners = model.corners()
    named = (entry.name or "" for entry in chosen(model) if entry.key == "state")
    place_states(model, {name: corners[name] + offset for name in named})


def arrange_states(model: BehaviourModel) -> None:
    if model.positions:
        model.positions.clear()
        model.refresh()


def snapped(point: Point) -> Point:
    return complex(round(point.real / GRID), round(point.imag / GRID)) * GRID
