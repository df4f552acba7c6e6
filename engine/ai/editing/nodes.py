"""Edits of a behaviour's shape: adding, moving, wrapping and removing its nodes, states and transitions."""

from collections.abc import Iterable, Sequence

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.editing.change import Change, outermost, refusal
from engine.ai.editing.declarations import declare
from engine.ai.editing.fragments import parse_fragment, reindent, source_of
from engine.ai.editing.names import free_name, respell
from engine.ai.editing.structure import Holds, Slot, admit, ancestors, holds, members, parent_of, peers
from engine.ai.node import NodeKind
from engine.ai.terms import Family
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.spelling import block, spell_name

_DECLARATIONS = ("name", "key", "route")


def contents(fragment: Document) -> list[Entry]:
    """What a paste would add: of a whole file, the inside of its tree or machine."""
    entries = [entry for entry in fragment.root.children if entry.key not in _DECLARATIONS]
    return [inner for e in entries for inner in (members(e) if e.key in ("tree", "machine") else [e])]


def insert(behaviour: Behaviour, slot: Slot, text: str, verb: str = "Add") -> Change:
    """Add `.ogt` text in the file's dialect, with any key or route that it needs and the file lacks."""
    fragment = _with_free_state_names(parse_fragment(text, behaviour.dialect), behaviour)
    entries = contents(fragment)
    if not entries:
        raise refusal(slot.holder, "That text holds no node.")
    admit(slot.holder, [entry.key for entry in entries])
    edit = edits.insert(slot.holder, reindent(source_of(entries), behaviour.document), slot.position)
    return Change(f"{verb} {_noun(entries)}", [*missing_declarations(behaviour, fragment), *edit], edit[-1])


def duplicate(behaviour: Behaviour, entries: Iterable[Entry]) -> Change:
    chosen = outermost(entries)
    return insert(behaviour, Slot.after(chosen[-1]), source_of(chosen), "Duplicate")


def remove(entries: Iterable[Entry]) -> Change:
    """With a state go the transitions to it, and an `initial` that names it."""
    chosen = outermost(entries)
    states = [entry for entry in chosen if holds(entry) is Holds.STATE_PARTS]
    dangling = []
    if states:
        machine = parent_of(states[0])
        kept = [state for state in members(machine) if state not in states]
        gone = {state.name for state in states} - {state.name for state in kept}
        pointers = [*machine.all("initial"), *(to for state in kept for to in state.all("to"))]
        dangling = [pointer for pointer in pointers if pointer.name in gone]
    edit = [splice for entry in outermost([*chosen, *dangling]) for splice in edits.remove(entry)]
    return Change(f"Delete {_noun(chosen)}", edit)


def move(entries: Iterable[Entry], slot: Slot) -> Change:
    chosen = outermost(entries)
    if any(entry in chosen for entry in (slot.holder, *ancestors(slot.holder))):
        raise refusal(slot.holder, "A node cannot go inside itself.")
    admit(slot.holder, [entry.key for entry in chosen], leaving=chosen)
    arrival = edits.insert(slot.holder, source_of(chosen), slot.position)
    departure = [splice for entry in chosen for splice in edits.remove(entry)]
    return Change(f"Move {_noun(chosen)}", [*departure, *arrival], arrival[-1])


def shift(entries: Iterable[Entry], step: int) -> Change:
    """Move siblings one place earlier (-1) or later (1) in priority."""
    chosen = outermost(entries)
    edge = chosen[0] if step < 0 else chosen[-1]
    row = peers(edge)
    index = row.index(edge) + step
    if not 0 <= index < len(row):
        raise refusal(edge, f"It is {'first' if step < 0 else 'last'} already.")
    return move(chosen, Slot.before(row[index]) if step < 0 else Slot.after(row[index]))


def wrap(entries: Iterable[Entry], head: str) -> Change:
    """Put siblings inside a new composite or decorator, where the first of them stood."""
    first, *others = chosen = outermost(entries)
    holder, keyword = parent_of(first), head.split()[0]
    if any(other.parent is not holder for other in others):
        raise refusal(first, "Only nodes with the same parent can be wrapped together.")
    if others and grammar.BY_KEYWORD[keyword].family is Family.DECORATOR:
        raise refusal(first, f"`{keyword}` holds one node.", "Wrap them in a composite first.")
    if any(holds(entry) in (Holds.STATE_PARTS, Holds.ACTIONS, Holds.CHECKS) for entry in chosen):
        raise refusal(first, "Only nodes can be wrapped.")
    admit(holder, [keyword], leaving=chosen)
    step = first.document.indentation_step
    inside = [line and step + line for line in _wrapped(chosen, grammar.BY_KEYWORD[keyword]).split("\n")]
    edit = edits.replace(first, "\n".join([f"{head} {{", *inside, "}"]))
    return Change(
        f"Wrap in {keyword}", [*edit, *(s for other in others for s in edits.remove(other))], edit[0]
    )


def _wrapped(entries: Sequence[Entry], kind: NodeKind) -> str:
    """What a new block of a kind holds. In a utility, each node becomes an option."""
    for inner in filter(None, (grammar.BY_KEYWORD.get(entry.key) for entry in entries)):
        if inner.inside:
            raise refusal(entries[0], f"An `{inner.keyword}` cannot be wrapped.", "Wrap the nodes inside it.")
    if only := grammar.ONLY_CHILD.get(kind):
        names: list[str] = []
        for entry in entries:
            names.append(
                free_name(entry.name if holds(entry) is Holds.NODES and entry.name else entry.key, names)
            )
        heads = (f"{only.keyword} {spell_name(name)}" for name in names)
        blocks = (
            block(head, only.contents, edits.source(entry))
            for head, entry in zip(heads, entries, strict=True)
        )
        return reindent("\n".join(blocks), entries[0].document)
    return source_of(entries)


def unwrap(entry: Entry) -> Change:
    """Put a node's children in its place. Comments that stand loose between them stay."""
    children = members(entry)
    if holds(entry) not in (Holds.NODES, Holds.ONE_NODE) or entry.key == "tree" or not children:
        raise refusal(entry, "Only a composite or a decorator with children can be unwrapped.")
    admit(parent_of(entry), [child.key for child in children], leaving=[entry])
    document = entry.document
    margin = children[0].indentation
    options = {option.line for option in entry.children if option not in children}
    lines = (line for line in range(entry.line + 1, entry.last_line) if line not in options)
    edit = edits.replace(entry, "\n".join(document.content(line).removeprefix(margin) for line in lines))
    return Change(f"Unwrap {entry.key}", edit, edit[0])


def missing_declarations(behaviour: Behaviour, fragment: Document) -> edits.Edit:
    """A route that a fragment patrols without bringing it starts empty, for the user to place."""
    keys = {e.name: edits.source(e) for e in fragment.root.all("key") if e.name not in behaviour.keys}
    patrolled = (e.name for e in fragment.root.walk() if e.key == grammar.PATROL.keyword and e.name)
    routes = {
        name: block(f"route {spell_name(name)}") for name in patrolled if name not in behaviour.all_routes
    }
    routes |= {entry.name: edits.source(entry) for entry in fragment.root.all("route") if entry.name}
    texts = {
        "key": "\n".join(keys.values()),
        "route": "\n".join(text for name, text in routes.items() if name not in behaviour.routes),
    }
    return [s for sort, text in texts.items() if text for s in declare(behaviour.document, sort, text)]


def _with_free_state_names(fragment: Document, behaviour: Behaviour) -> Document:
    existing = {state.name for state in behaviour.states}
    arriving = [entry.name for entry in contents(fragment) if entry.key == "state" and entry.name]
    taken, renames = {*existing, *arriving}, []
    for name in dict.fromkeys(arriving):
        if name in existing:
            taken.add(new := free_name(name, taken))
            renames.append(respell(fragment, "state", name, new))
    return edits.apply(fragment, *renames)


def _noun(entries: Sequence[Entry]) -> str:
    noun = "transition" if entries[0].key == "to" else entries[0].key
    return noun if len(entries) == 1 else f"{len(entries)} entries"
