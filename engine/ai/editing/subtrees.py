"""Moving nodes into a file of their own, and a used file's nodes back in. The agent decides as it did."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.editing.change import Change, outermost, refusal
from engine.ai.editing.declarations import declare
from engine.ai.editing.fragments import parse_fragment, reindent, source_of
from engine.ai.editing.names import uses
from engine.ai.editing.node_names import names_in
from engine.ai.editing.nodes import contents
from engine.ai.editing.structure import admit, members, parent_of
from engine.ai.node import Node
from engine.ai.terms import POLICY
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.spelling import block, new_file, quote


class Extraction(NamedTuple):
    text: str
    """Of the new file, as `.ogt`."""
    change: Change


def extract(behaviour: Behaviour, entries: Iterable[Entry], stem: str, name: str) -> Extraction:
    """`name` is how a `use` names the new file. A key or route that only these nodes need moves with them."""
    first, *others = chosen = outermost(entries)
    holder, nodes = parent_of(first), [node for entry in chosen if (node := behaviour.node_at(entry))]
    if len(nodes) < len(chosen) or any(node.kind is grammar.BODY or node.kind.inside for node in nodes):
        raise refusal(first, "Only nodes can move to a file of their own.", "Select the nodes inside it.")
    row = [entry for entry in members(holder) if entry.key not in grammar.HOOKS]
    if row[row.index(first) :][: len(chosen)] != chosen:
        raise refusal(first, "Only neighbours with the same parent can be extracted together.")
    admit(holder, [grammar.USE.keyword], leaving=chosen)
    root = (
        block(_head(behaviour, holder), *map(edits.source, holder.all(POLICY.name)), source_of(chosen))
        if others
        else source_of(chosen)
    )
    needed, edit = [], [*edits.replace(first, f"{grammar.USE.keyword} {quote(name)}")]
    for sort, declared in _declarations(behaviour, nodes):
        needed.append(edits.source(declared))
        users = (
            use.entry
            for use in uses(behaviour.document, sort, declared.name or "")
            if use.entry is not declared
        )
        if declared.document is behaviour.document and all(
            any(top.line <= user.line <= top.last_line for top in chosen) for user in users
        ):
            edit += edits.remove(declared)
    edit += [splice for entry in others for splice in edits.remove(entry)]
    text = new_file(
        grammar.FILE_TYPE,
        f"name {quote(stem)}",
        reindent("\n".join([*needed, block("tree", root)]), behaviour.document),
    )
    return Extraction(text, Change("Extract subtree", edit, edit[0]))


def _head(behaviour: Behaviour, holder: Entry) -> str:
    """A composite that runs some of its holder's children just as the holder did."""
    kind = grammar.BY_KEYWORD.get(holder.key)
    return (grammar.SEQUENCE if kind is None or kind.is_reactive_sequence else kind).spelt(behaviour.dialect)


def _declarations(behaviour: Behaviour, tops: Iterable[Node]) -> list[tuple[str, Entry]]:
    nodes = [node for top in tops for node in top.walk() if not node.calls]
    keys = {name for node in nodes for name in (*node.operands, node.kind.operation(node).key)}
    routes = {node.kind.operation(node).route for node in nodes}
    found = [("key", key.entry) for key in behaviour.all_keys.values() if key.name in keys]
    return found + [("route", route.entry) for route in behaviour.all_routes.values() if route.name in routes]


def inline(behaviour: Behaviour, use: Entry) -> Change:
    """The used file stays as it is. The keys and routes that it brought are declared here."""
    node = behaviour.node_at(use)
    if node is None or node.kind is not grammar.USE:
        raise refusal(use, "Only a `use` can be inlined.")
    if len(node.children) != 1:
        raise refusal(use, f"`{node.name}` has no tree to bring in.", "Mend that file first.")
    used = node.children[0].entry.document
    fragment = parse_fragment(used.view, behaviour.dialect)
    comment = "".join(
        f"# {line}\n" for line in filter(None, [*use.comment_above.splitlines(), use.comment_beside])
    )
    edit = [*edits.replace(use, comment + reindent(source_of(contents(fragment)[:1]), behaviour.document))]
    for sort, own, in_force in (
        ("key", behaviour.keys, behaviour.all_keys),
        ("route", behaviour.routes, behaviour.all_routes),
    ):
        names = dict.fromkeys(
            entry.name for entry in used.root.all(sort) if entry.name in in_force and entry.name not in own
        )
        if names:
            edit += declare(behaviour.document, sort, source_of(in_force[name or ""].entry for name in names))
    return Change("Inline subtree", edit, edit[0], names_in([node.children[0].entry]))
