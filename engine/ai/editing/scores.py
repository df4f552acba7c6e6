"""Edits of an option's `score` lines."""

from engine.ai.editing.change import Change, refusal
from engine.ai.editing.structure import parent_of
from engine.ai.node import Node, Score
from engine.ai.terms import SCORE, Curve
from engine.ogt import edits
from engine.ogt.spelling import spell_name, spell_number


def rewrite(score: Score) -> Change:
    """Make a score's line say what the score now holds."""
    if not isinstance(score.input, str):
        spellings = [spell_number(score.input)]
    else:
        curve = Curve.LINEAR if score.curve is Curve.CONSTANT else score.curve
        spellings = [spell_name(score.input), curve.name.lower(), *map(spell_number, (score.low, score.high))]
    return Change("Change score", edits.set_values(score.entry, spellings))


def add(option: Node) -> Change:
    """A factor of 1, which changes nothing until it is edited."""
    written = option.entry.all(SCORE)
    return Change(
        "Add score", edits.insert(option.entry, f"{SCORE} 1", written[-1].index + 1 if written else 0)
    )


def remove(score: Score) -> Change:
    if len(parent_of(score.entry).all(SCORE)) == 1:
        raise refusal(score.entry, "An option needs a score.", "Add another one first.")
    return Change("Delete score", edits.remove(score.entry))
