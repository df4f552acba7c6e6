"""What a check found, as a sentence about the world: "the target is 7.2 m away, not below 5 m"."""

from collections.abc import Callable
from operator import eq, ge, gt, le, lt, ne

from engine.ai.node import Comparison, Handle, Length, Term, Value, Visit, spell_term
from engine.ai.terms import BUILT_IN_KEYS, FAR, OPERATORS, Status
from engine.world.records import INDEX_MASK

TESTS: dict[str, Callable[[float, float], bool]] = {
    "": ne,
    "is": eq,
    "not": ne,
    "below": lt,
    "above": gt,
    "atMost": le,
    "atLeast": ge,
}
"""What each operator of a check does with two numbers."""

_DIGITS = 4
_FLAGS = {
    "sees": ("it does not see the target", "it sees the target"),
    "heard": ("it hears nothing", "it hears a noise"),
    "target": ("it has no target", "it has a target"),
}
_NOTHING_TO_REPORT = {
    "targetDistance": "it has no target",
    "sinceSeen": "it has never seen a target",
    "sinceHeard": "it has never heard a noise",
}
_MEASURES = {
    "targetDistance": "the target is {} away",
    "sinceSeen": "it saw the target {} ago",
    "sinceHeard": "it heard a noise {} ago",
    "elapsed": "{} have passed",
}


def describe_check(test: Comparison, visit: Visit, *, brief: bool = False) -> str:
    """`brief` leaves out what the check's own title says."""
    left, operator, right = test
    if operator and visit.right is None:
        return f"{right} is unknown"
    if visit.left is None:
        return f"{left} is unknown"
    is_literal = not isinstance(right, str)
    if (words := in_words(left, visit.left)) and (is_literal or left not in _FLAGS):
        return words
    # Rounding must not make two different numbers look the same.
    exact = visit.left != visit.right and show(visit.left) == show(visit.right)
    unit = f" {BUILT_IN_KEYS[left].unit}" if left in _MEASURES else ""
    found = show(visit.left, exact) + unit
    fact = f"it is {found}" if brief else _MEASURES.get(left, "").format(found) or f"{left} is {found}"
    if right is None or brief or (is_literal and isinstance(visit.left, bool)):
        return fact
    holds, other = visit.answer is Status.SUCCESS, _other_side(right, visit.right, exact, unit)
    if operator not in ("is", "not"):
        return f"{fact}, {'which is' if holds else 'not'} {OPERATORS[operator]} {other}"
    if holds != (operator == "is"):
        return f"{fact}, not {other}"
    return fact if is_literal else f"{fact}, as is {right}"


def in_words(name: str, value: Value) -> str:
    """For a built-in key whose value means nothing as a number; otherwise nothing."""
    if name in _FLAGS:
        return _FLAGS[name][bool(value)]
    return _NOTHING_TO_REPORT.get(name, "") if value == FAR else ""


def _other_side(term: Term, value: Value | None, exact: bool, unit: str) -> str:
    if isinstance(term, str | tuple):
        return f"{spell_term(term)} ({show(value, exact)}{unit})"
    return spell_term(term) + unit


def show(value: Value | None, exact: bool = False) -> str:
    """A live value, rounded unless it must be `exact`."""
    if isinstance(value, Handle):
        return f"entity #{value & INDEX_MASK}" if value else "nobody"
    if not isinstance(value, float):
        return "unknown" if value is None else spell_term(value)
    rounded = float(f"{value:.{_DIGITS}g}") if abs(value) < 1e3 else round(value, 0)
    number = spell_term(value if exact else rounded)
    return f"{number} long" if isinstance(value, Length) else number
