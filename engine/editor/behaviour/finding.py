"""Finding the parts of a behaviour by their text."""

from engine.ai import wording
from engine.ai.behaviour import Behaviour, Part
from engine.ai.editing.values import comment_of
from engine.ai.node import Node


def find(behaviour: Behaviour, typed: str) -> list[int]:
    """The lines of the parts whose words, source or comment hold every typed word, folded or not."""
    words = typed.casefold().split()
    parts: tuple[Part, ...] = (*behaviour.own_nodes, *behaviour.states, *behaviour.transitions)
    texts = {part.entry.line: _text(part).casefold() for part in parts} if words else {}
    return sorted(line for line, text in texts.items() if all(word in text for word in words))


def _text(part: Part) -> str:
    entry = part.entry
    said = (
        [wording.title(part), *wording.details(part), *map(wording.score_title, part.scores)]
        if isinstance(part, Node)
        else []
    )
    return " ".join([entry.key, *entry.spellings, comment_of(entry), *said])
