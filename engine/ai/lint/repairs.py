"""The edits behind one-click fixes that take more than one step."""

from collections.abc import Iterable, Sequence

from engine.ai import grammar
from engine.ai.node import Node
from engine.ai.terms import SPEED, Dialect
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Splice
from engine.ogt.spelling import block, spell_name


def move_before(entry: Entry, sibling: Entry) -> list[Splice]:
    parent = sibling.parent or sibling.document.root
    return [*edits.insert(parent, edits.source(entry), sibling.index), *edits.remove(entry)]


def run_as_steps(sequence: Node, nodes: Sequence[Node], dialect: Dialect) -> list[Splice]:
    """Make the last children of a sequence resume. The guards before them are still checked."""
    keyword = grammar.STEPS.spelt(dialect)
    if sequence.kind is grammar.SEQUENCE and len(nodes) == len(sequence.children):
        return list(edits.set_key(sequence.entry, keyword))
    first, *others = (node.entry for node in nodes)
    wrapped = block(keyword, *(edits.source(node.entry) for node in nodes))
    return [*edits.replace(first, wrapped), *(splice for entry in others for splice in edits.remove(entry))]


def operand_places(node: Node, name: str) -> list[tuple[Entry, int]]:
    """Each entry of a node, and which of its values, that spells an operand."""
    speed = node.entry.first(SPEED.name) if node.options.get("speed") == name else None
    sides = {0: node.test.left, 2: node.test.right} if node.test else {0: node.subject}
    places = [(node.entry, index) for index, term in sides.items() if term == name]
    places += [(score.entry, 0) for score in node.scores if score.input == name]
    return [*places, (speed, 0)] if speed else places


def rename_operand(nodes: Iterable[Node], name: str, meant: str) -> list[Splice]:
    places = (place for node in nodes for place in operand_places(node, name))
    return [splice for entry, index in places for splice in edits.set_value(entry, index, spell_name(meant))]
