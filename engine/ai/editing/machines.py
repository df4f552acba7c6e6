"""Edits that only a machine has: states, transitions, and what happens on entering and leaving."""

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.editing.change import Change
from engine.ai.editing.names import check_name
from engine.ai.editing.nodes import insert, remove
from engine.ai.editing.structure import Slot, members, parent_of
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.spelling import block, spell_name


def add_state(behaviour: Behaviour, machine: Entry, name: str) -> Change:
    check_name(machine, "state", name, members(machine))
    return insert(behaviour, Slot.last_in(machine), block(f"state {spell_name(name)}"))


def set_initial(state: Entry) -> Change:
    machine, spelling = parent_of(state), spell_name(state.name or "")
    written = machine.first("initial")
    edit = (
        edits.set_values(written, [spelling]) if written else edits.insert(machine, f"initial {spelling}", 0)
    )
    return Change("Mark initial state", edit)


def connect(behaviour: Behaviour, source: Entry, target: str) -> Change:
    """A transition with the lowest priority, and as yet no condition."""
    return insert(behaviour, Slot.last_in(source, "to"), f"to {spell_name(target)}")


def retarget(transition: Entry, target: str) -> Change:
    return Change("Redirect transition", edits.set_values(transition, [spell_name(target)]))


def add_action(behaviour: Behaviour, state: Entry, text: str, *, on_exit: bool) -> Change:
    """Add to the state's last `enter` or `exit` block, which is made if there is none."""
    if blocks := state.all(grammar.EXIT) if on_exit else state.all(*grammar.ENTER_HOOKS):
        return insert(behaviour, Slot.last_in(blocks[-1]), text)
    hook = grammar.EXIT if on_exit else grammar.ENTER[behaviour.dialect]
    return insert(behaviour, Slot.last_in(state, hook), block(hook, text))


def remove_action(action: Entry) -> Change:
    """The last action takes its `enter` or `exit` block with it."""
    hook = parent_of(action)
    return remove([hook if len(hook.children) == 1 else action])
