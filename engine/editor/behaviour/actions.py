"""What the editor's commands do to the selection. Each raises `Refused`, with the reason, if it cannot."""

from collections.abc import Callable, Iterable

from engine.ai.behaviour import Transition
from engine.ai.editing import fragments, names, nodes, values
from engine.ai.editing.change import outermost, refusal
from engine.ai.editing.node_names import NodeNames
from engine.ai.editing.structure import Holds, Slot, admit, has_room, holds, members, parent_of, peers
from engine.ai.grammar import HOOKS
from engine.ai.node import Node
from engine.ai.terms import AFTER, Takes
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.node_tracker import NodeTracker
from engine.editor.behaviour.palette import Offer
from engine.editor.behaviour.renaming import Renaming
from engine.ogt.document import Entry
from engine.ogt.problems import Refused, Severity
from engine.ogt.spelling import spell_name


def chosen(model: BehaviourModel) -> list[Entry]:
    """The selection, without the card that an empty tree or an opened state hangs from."""
    top, opened = model.editable().entry, model.opened
    entries = outermost(e for e in model.selected if e is not top and not (opened and e is opened.entry))
    if not entries:
        raise Refused.file("", "no-selection", "Select a node first.")
    return entries


def slot_for(model: BehaviourModel, keys: list[str], *, beside: bool = False) -> Slot:
    """Inside the selection if it has room, else after it or the nearest ancestor that may have a sibling."""
    top, cards = model.editable().entry, model.diagram.cards
    if top is None:
        raise refusal(model.editable().document.root, "Start a tree or a machine first.")
    entry = model.current or (top if model.diagram.is_machine else cards[0].entry)
    slots = [Slot.last_in(entry, keys[0])] if has_room(entry) and not (beside and entry is not top) else []
    while entry is not top:
        is_part_of_state = holds(parent_of(entry)) is Holds.STATE_PARTS and _sort(entry.key) != _sort(keys[0])
        slots.append(Slot.last_in(parent_of(entry), keys[0]) if is_part_of_state else Slot.after(entry))
        entry = parent_of(entry)
    reasons = []
    for slot in slots or [Slot.last_in(top)]:
        try:
            admit(slot.holder, keys)
        except Refused as reason:
            reasons.append(reason)
        else:
            return slot
    raise reasons[0]


def _sort(key: str) -> str:
    return key if key in (*HOOKS, "to") else "node"


def keys_in(model: BehaviourModel, text: str) -> list[str]:
    """The keywords of the entries that some text would add."""
    behaviour = model.editable()
    keys = [entry.key for entry in nodes.contents(fragments.parse_fragment(text, behaviour.dialect))]
    if not keys:
        raise refusal(behaviour.document.root, "There is no node to add in that text.")
    return keys


def by_fit(model: BehaviourModel, offers: Iterable[Offer]) -> list[Offer]:
    """Those with no place near the selection come last, with that as their fault."""

    def with_fault(offer: Offer) -> Offer:
        try:
            slot_for(model, offer.text.split()[:1])
        except Refused as reason:
            return offer._replace(fault=reason.problems[0].advice)
        return offer

    return sorted(map(with_fault, offers), key=lambda offer: bool(offer.fault))


def add(
    model: BehaviourModel,
    text: str,
    slot: Slot | None = None,
    *,
    beside: bool = False,
    verb: str = "Add",
    names: NodeNames = (),
) -> None:
    keys, current = keys_in(model, text), model.current
    if keys == [AFTER.name] and current and holds(current) is Holds.CHECKS:
        model.apply(values.set_option(current, AFTER.name, text.split()[1:]))
    else:
        change = nodes.insert(model.editable(), slot or slot_for(model, keys, beside=beside), text, verb)
        model.apply(change._replace(names=names))


def switchable(model: BehaviourModel) -> list[Node | Transition]:
    parts = map(model.part, model.selected)
    return [part for part in parts if isinstance(part, Node | Transition)]


def toggle_off(model: BehaviourModel, *, one_use: bool = False) -> None:
    """In every use of the file or in the one that was opened, and only for trials: no file changes."""
    tracker, parts = model.session.model(NodeTracker), switchable(model)
    model.editable()
    nodes = {part.id._replace(calls=model.calls if one_use else ()) for part in parts}
    if all(part.is_off for part in parts):
        shown = {part.id for part in parts}
        tracker.switch_off(
            frozenset(n for n in tracker.switched_off if n.seen_through(model.calls) not in shown)
        )
    else:
        tracker.switch_off(tracker.switched_off | nodes)


def delete(model: BehaviourModel) -> None:
    """The selection passes to a neighbour, so that the keyboard keeps its place."""
    entries = chosen(model)
    row, parent = peers(entries[0]), parent_of(entries[0])
    staying = [entry for entry in row if entry not in entries]
    later = (entry for entry in staying if entry.line > entries[0].line)
    heir = next(later, staying[-1] if staying else parent)
    change = nodes.remove(entries)
    model.select([] if model.diagram.is_machine else [heir.line])
    model.apply(change)


def duplicate(model: BehaviourModel) -> None:
    model.apply(nodes.duplicate(model.editable(), chosen(model)))


def copy(model: BehaviourModel) -> fragments.Fragment:
    return fragments.clip(model.editable(), chosen(model))


def shift(model: BehaviourModel, step: int) -> None:
    model.apply(nodes.shift(chosen(model), step))


def move_out(model: BehaviourModel) -> None:
    entries = chosen(model)
    model.apply(nodes.move(entries, Slot.after(parent_of(entries[0]))))


def move_in(model: BehaviourModel) -> None:
    """Into the sibling before."""
    first, *_ = entries = chosen(model)
    earlier = [entry for entry in peers(first) if entry.line < first.line]
    if not earlier:
        raise refusal(first, "There is no node before it to move into.")
    model.apply(nodes.move(entries, Slot.last_in(earlier[-1])))


def wrap(model: BehaviourModel, head: str) -> None:
    model.apply(nodes.wrap(chosen(model), head))


def unwrap(model: BehaviourModel) -> None:
    model.apply(nodes.unwrap(chosen(model)[-1]))


def change_kind(model: BehaviourModel, text: str, *, keep_values: bool) -> None:
    model.apply(values.change_kind(model.editable(), chosen(model)[-1], text, keep_values=keep_values))


def toggle_fold(model: BehaviourModel) -> None:
    lines = [entry.line for entry in model.selected if members(entry)]
    model.fold(lines, not model.folded.issuperset(lines))


def text_to_edit(model: BehaviourModel, entry: Entry) -> tuple[str, Callable[[str], None]]:
    """The text that F2 offers for an entry, and what takes the answer."""
    part = model.part(entry)
    if holds(entry) is Holds.STATE_PARTS:
        return entry.name or "", lambda name: rename(model, entry, name.strip())
    if not isinstance(part, Node) or part.kind.takes is Takes.NOTHING:
        raise refusal(entry, f"`{entry.key}` has nothing to rename.")
    if part.kind.takes in (Takes.LABEL, Takes.NAME):
        return part.name, lambda name: model.apply(
            values.set_values(entry, [spell_name(name)] if name else [])
        )
    return " ".join(entry.spellings), lambda text: model.apply(
        values.set_values(entry, values.spell_typed(text))
    )


def rename(model: BehaviourModel, declaration: Entry, name: str) -> None:
    """In every behaviour and stage that knows the name, or else in none."""
    change, project = names.rename(declaration, name), model.session.project
    renaming = Renaming(project, model.editable(), declaration, name, change.edit)
    with project.step(change.label):
        if declaration.key == "state" and model.positions:
            known = model.positions.corners | (model.corners() if model.diagram.is_machine else {})
            if declaration.name in known:
                model.positions.amend({name: known[declaration.name or ""]})
        for path, edit in renaming.other_edits.items():
            project.open(path).edit(change.label, edit)
        model.apply(change)
    if renaming.notice:
        model.session.notify(renaming.notice, Severity.WARNING)
