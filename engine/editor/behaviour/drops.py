"""Where something that is dragged over a diagram would land, and whether it may."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.ai.editing.structure import Holds, Slot, admit, ancestors, has_room, holds
from engine.ai.layout.geometry import Point, Rect
from engine.ai.layout.tree import LEVEL_GAP, SIBLING_GAP
from engine.editor.behaviour.cards import Card
from engine.editor.behaviour.diagram import Diagram
from engine.ogt.document import Entry
from engine.ogt.problems import Refused

_REACH = 3 * LEVEL_GAP
_EDGE_SHARE = 0.25
"""How much of a card that could take children means "beside it", at either end."""


class Drop(NamedTuple):
    slot: Slot
    mark: Rect
    """The card that would take it in, or a bar between two cards."""
    is_inside: bool
    fault: str = ""


def drop_at(
    diagram: Diagram, point: Point, keys: Sequence[str], moving: Collection[Entry] = ()
) -> Drop | None:
    near = diagram.within(Rect.through([point]).grown(0 if diagram.is_machine else _REACH))
    card = min(near, key=lambda each: each.box.distance(point), default=None)
    if card is None:
        return None
    drop = drop_for(diagram, _slot_near(diagram, card, point, keys[0], moving))
    if any(entry in moving for entry in (drop.slot.holder, *ancestors(drop.slot.holder))):
        return drop._replace(fault="A node cannot go inside itself.")
    try:
        admit(drop.slot.holder, keys, moving)
    except Refused as refusal:
        return drop._replace(fault=refusal.problems[0].message)
    return drop


def drop_for(diagram: Diagram, slot: Slot) -> Drop:
    """How a slot is pointed out."""
    holder = diagram.card_of(slot.holder)
    row = [card for card in diagram.cards if card.entry.parent is slot.holder]
    if not row or diagram.direction is None:
        return Drop(slot, holder.box if holder else diagram.bounds, is_inside=True)
    later = next((card for card in row if card.entry.index >= slot.position), None)
    box = diagram.direction.upright((later or row[-1]).box)
    middle = box.left - SIBLING_GAP / 2 if later else box.right + SIBLING_GAP / 2
    return Drop(slot, diagram.direction.upright(Rect(middle - 1.5, box.top, middle + 1.5, box.bottom)), False)


def _slot_near(diagram: Diagram, card: Card, point: Point, key: str, moving: Collection[Entry]) -> Slot:
    if diagram.direction is None or (card.parent is None and holds(card.entry) is not Holds.NOTHING):
        return Slot.last_in(card.entry, key)
    box, point = diagram.direction.upright(card.box), diagram.direction.upright_point(point)
    share = (point.real - box.left) / box.size.width
    is_central = _EDGE_SHARE < share < 1 - _EDGE_SHARE or point.imag > box.bottom
    if is_central and has_room(card.entry) and card.entry not in moving:
        return Slot.last_in(card.entry, key)
    return Slot.before(card.entry) if share < 0.5 else Slot.after(card.entry)
