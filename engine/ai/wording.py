"""Nodes and transitions in plain words, for cards, edges and explanations."""

from pathlib import PurePath

from engine.ai import terms
from engine.ai.behaviour import Part, Transition
from engine.ai.node import Comparison, Node, Score, Term, spell_term
from engine.ai.terms import Status

OUTCOMES = {Status.RUNNING: "is running", Status.SUCCESS: "succeeded", Status.FAILURE: "failed"}

_LONGEST_MENTION = 60
FLAGS = {
    "sees": ("Sees the target", "Does not see the target"),
    "heard": ("Hears a noise", "Hears nothing"),
    "target": ("Has a target", "Has no target"),
}
MEASURES = {
    "targetDistance": {
        "below": "Target closer than {}",
        "atMost": "Target within {}",
        "above": "Target farther than {}",
        "atLeast": "Target at least {} away",
    },
    "sinceSeen": {"below": "Saw the target under {} ago", "above": "No target seen for over {}"},
    "sinceHeard": {"below": "Heard a noise under {} ago", "above": "Nothing heard for over {}"},
    "elapsed": {"below": "In the first {}", "above": "After {}", "atLeast": "From {} on"},
}
PLACES = {
    "target": "the target",
    "targetPosition": "the target's position",
    "lastSeen": "the last sighting",
    "heardAt": "the last noise",
}


def title(node: Node) -> str:
    """Such as "Sees the target" or "Chase at Tuning.chase"."""
    speed, subject = node.options.get("speed"), node.subject
    place = "?" if subject is None else PLACES.get(spell_term(subject), spell_term(subject))
    return node.kind.title.format(
        label=f"{node.name}: " if node.name else "",
        name=node.name or "?",
        amount=spell_term(node.amount),
        times={0: "for ever", 1: "once"}.get(int(node.amount), f"{spell_term(node.amount)} times"),
        policy="one succeeds" if node.options.get("policy") else "all succeed",
        test=comparison(node.test) if node.test else "Check ?",
        place=place,
        other="" if subject == "target" else f" {place}",
        pace="" if speed is None else f" at {_with_unit(speed, terms.SPEED.unit)}",
        value="?" if node.value is None else spell_term(node.value),
        arguments="".join(f" {argument}" for argument in node.arguments),
        line=" ".join((node.entry.key, *node.entry.spellings)),
    )


def mention(part: Node | Transition) -> str:
    """A node or a transition as a sentence names it."""
    words = " ".join((title(part) if isinstance(part, Node) else part.entry.name or "?").split())
    if len(words) > _LONGEST_MENTION:
        words = words[:_LONGEST_MENTION] + "…"
    name = f"“{words}”" if isinstance(part, Node) else f"the transition to {words}"
    return f"{name} ({whereabouts(part)})"


def whereabouts(part: Part) -> str:
    """Its line, and its file if a `use` brought it in."""
    is_used = isinstance(part, Node) and part.calls
    return f"line {part.entry.place.line}" + (f" of {PurePath(part.entry.file).name}" if is_used else "")


def details(node: Node) -> list[str]:
    """The written options that the title leaves out, such as "reach 1.5 m"."""
    shown = [f for f in node.kind.options if f.name in node.options and f not in (terms.SPEED, terms.POLICY)]
    return [f"{field.name} {_with_unit(node.options[field.name], field.unit)}" for field in shown]


def score_title(score: Score) -> str:
    """Such as "hp: inverse, 0 to 100"."""
    if not isinstance(score.input, str):
        return f"Always {spell_term(score.input)}"
    return f"{score.input}: {score.curve.name.lower()}, {spell_term(score.low)} to {spell_term(score.high)}"


def comparison(test: Comparison) -> str:
    left, operator, right = test
    if right is None:
        return FLAGS[left][0] if left in FLAGS else f"{left} is set"
    flags = (False,) if left == "target" else (True, False)  # a target is never 1
    if left in FLAGS and operator in ("is", "not") and right in flags:
        return FLAGS[left][bool(right) != (operator == "is")]
    if phrase := MEASURES.get(left, {}).get(operator):
        return phrase.format(_with_unit(right, terms.BUILT_IN_KEYS[left].unit))
    return f"{left} {terms.OPERATORS[operator]} {spell_term(right)}"


def conditions(transition: Transition) -> list[str]:
    """What a transition waits for, in the order that it is tested."""
    delay = [f"After {_with_unit(transition.after, terms.AFTER.unit)}"] if transition.after > 0 else []
    return [*delay, *map(title, transition.checks)] or ["Always"]


def _with_unit(term: Term, unit: str) -> str:
    return f"{spell_term(term)} {unit}" if isinstance(term, float) and unit else spell_term(term)
