"""One node's values and options, read with Origin's refusals."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from engine.ai.node import Comparison, NodeKind, Point, Score, Value
from engine.ai.terms import BUILT_IN_KEYS, CURVES, OPERATORS, SPEED, Takes
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, nearest_name, report_unknown
from engine.ogt.tokens import Token, TokenKind, excerpt

VALUE_FIX = "A value is one number, three numbers, `true` or `false`."

MAX_ACTION_NAME_BYTES = 63
MAX_ACTION_ARGUMENT_BYTES = 255

_LARGEST_FLOAT = 3.4028234663852886e38
_SCORE_FIX = "For example: `score 0.5` or `score hp inverse 0 100`."
_COMMAND_NAME = re.compile(r"[a-z0-9_]+")
_SYNONYMS = {"equals": "is", "less": "below", "under": "below", "greater": "above", "over": "above"}


def read_values(kind: NodeKind, entry: Entry, report: Report) -> dict[str, Any]:
    """The fields of a `Node` that the entry's own line gives."""
    return _READERS[kind.takes](entry, report)


def read_options(kind: NodeKind, entries: Sequence[Entry], report: Report) -> dict[str, Any]:
    options: dict[str, Any] = {}
    seen = set()
    for entry in entries:
        field = kind.option(entry.key)
        if not kind.options:
            message = f"`{kind.keyword}` has no options, so it cannot hold {excerpt(entry.key)}."
            report.error(entry, "unknown-entry", message, "Move this entry out of the block.")
        elif field is None:
            report_unknown(report, entry, f"an option of `{kind.keyword}`", (f.name for f in kind.options))
        elif entry.key not in seen:
            seen.add(entry.key)
            if (value := read_option(field, entry, report)) is not None:
                options[entry.key] = value
    return options


def read_option(field: Field, entry: Entry, report: Report) -> Any:
    """An option's value whatever its range, or None if it has none."""
    value = _option_value(field, entry.values[0]) if entry.values else None
    if value is None:
        wanted = " or ".join(f"`{choice}`" for choice in field.choices) or field.kind.wanted
        message = f"`{field.name}` takes {wanted}{', a key or a field' if field is SPEED else ''}."
        fix = f"For example: `{field.name} {field.spell(field.default)[0]}`."
        report.error(entry.value_place(), "bad-value", message, fix)
    return value


def read_score(index: int, entry: Entry, report: Report) -> Score | None:
    numbers = [token.number for token in entry.values]
    if any(abs(number or 0) > _LARGEST_FLOAT for number in numbers):
        report.error(entry, "bad-score", "A score's numbers must fit in 32 bits.", "Use smaller numbers.")
        return None
    match numbers:
        case [float(constant), *_]:
            return Score(index, entry, constant)
        case [None, None, float(low), float(high), *_] if entry.name is not None:
            word = entry.values[1].text
            if word in CURVES:
                return Score(index, entry, entry.name, CURVES[word], low, high)
            meant = nearest_name(word, CURVES)
            fix = f"Change it to `{meant}`." if meant else f"Use one of: {', '.join(CURVES)}."
            repair = edits.set_value(entry, 1, meant) if meant else ()
            report.error(entry.value_place(1), "bad-score", f"{excerpt(word)} is not a curve.", fix, *repair)
        case _:
            message = "A score is a number, or an operand with a curve and two numbers."
            report.error(entry.value_place(), "bad-score", message, _SCORE_FIX)
    return None


def read_value(tokens: Sequence[Token]) -> Value | None:
    if len(tokens) != 1:
        return read_point(tokens)
    return tokens[0].number if tokens[0].boolean is None else tokens[0].boolean


def read_point(tokens: Sequence[Token]) -> Point | None:
    lanes = [token.number for token in tokens if token.number is not None]
    return (lanes[0], lanes[1], lanes[2]) if len(lanes) == len(tokens) == 3 else None


def refuse_built_in(entry: Entry, report: Report) -> bool:
    """Whether the entry names a key that only the engine may write; if so, it is reported."""
    if entry.name in BUILT_IN_KEYS:
        message = f"`{entry.name}` is a built-in key, which only the engine writes."
        report.error(entry.value_place(), "built-in-key", message, "Choose another name.")
    return entry.name in BUILT_IN_KEYS


def _option_value(field: Field, token: Token) -> Any:
    if field.kind is Kind.ENUM:
        return field.choices.index(token.spelling) if token.spelling in field.choices else None
    if field.kind is Kind.BOOL:
        return token.boolean
    if field.low is None and abs(token.number or 0) > _LARGEST_FLOAT:
        return None
    return token.name if field is SPEED and token.number is None else token.number


def _label(entry: Entry, report: Report) -> dict[str, Any]:
    return {"name": entry.name or ""}


def _count(entry: Entry, report: Report) -> dict[str, Any]:
    if entry.values and not entry.values[0].spelling.isdigit():
        fix = "Write digits only, or leave it out to repeat for ever."
        report.error(entry.value_place(), "bad-value", "A count is a whole number of 0 or more.", fix)
        return {}
    return {"amount": entry.values[0].number} if entry.values else {}


def _seconds(entry: Entry, report: Report) -> dict[str, Any]:
    if entry.values and entry.values[0].number is not None:
        return {"amount": entry.values[0].number}
    message = f"`{entry.key}` takes a number of seconds, and no key or field."
    report.error(entry.value_place(), "bad-value", message, f"For example: `{entry.key} 1.5`.")
    return {}


def _test(entry: Entry, report: Report) -> dict[str, Any]:
    if entry.name is None:
        message = "A check starts with the name of a key or field."
        report.error(entry.value_place(), "bad-check", message, "For example: `check sees`.")
        return {}
    if len(entry.values) == 1:
        return {"test": Comparison(entry.name)}
    _, operator, *side = entry.values
    right = side[0].name if len(side) == 1 and side[0].name is not None else read_value(side)
    if operator.spelling not in OPERATORS:
        _refuse_operator(entry, operator, report)
    elif right is None:
        message = f"`{operator.spelling}` needs a value, a key or a field after it."
        report.error(entry.value_place(min(2, len(entry.values) - 1)), "bad-check", message, VALUE_FIX)
    else:
        return {"test": Comparison(entry.name, operator.spelling, right)}
    return {}


def _refuse_operator(entry: Entry, operator: Token, report: Report) -> None:
    place, message = entry.value_place(1), f"{excerpt(operator.spelling)} is not an operator."
    meant = None if operator.kind is TokenKind.NUMBER else nearest_name(operator.text, OPERATORS)
    if meant := _SYNONYMS.get(operator.text, meant):
        report.error(
            place, "bad-check", message, f"Change it to `{meant}`.", *edits.set_value(entry, 1, meant)
        )
    else:
        report.error(place, "bad-check", message, f"Use one of: {', '.join(OPERATORS)}.")


def _place(entry: Entry, report: Report) -> dict[str, Any]:
    subject = read_point(entry.values[:3]) if len(entry.values) >= 3 else entry.name
    if subject is None:
        fix = f"For example: `{entry.key} lastSeen` or `{entry.key} 4 0 2`."
        report.error(entry.value_place(), "bad-value", f"`{entry.key}` takes a key or three numbers.", fix)
    return {"subject": subject}


def _subject(entry: Entry, report: Report) -> dict[str, Any]:
    return {"subject": "target" if entry.name is None else entry.name}


def _assignment(entry: Entry, report: Report) -> dict[str, Any]:
    value = read_value(entry.values[1:])
    if entry.name is None:
        message = "`set` starts with the name of a key."
        report.error(entry.value_place(), "bad-value", message, "For example: `set alert 1`.")
    elif refuse_built_in(entry, report):
        value = None
    elif value is None:
        report.error(
            entry.value_place(1), "bad-value", "`set` takes a value, and no key or field.", VALUE_FIX
        )
    return {"name": entry.name or "", "value": value}


def _command(entry: Entry, report: Report) -> dict[str, Any]:
    name = entry.name or ""
    if not _COMMAND_NAME.fullmatch(name):
        place, message = entry.value_place(), "A command's name is made of a to z, digits and _."
        snake = "_".join(re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)).lower()
        if snake[:1].isalpha():
            report.error(
                place, "bad-command", message, f"Change it to `{snake}`.", *edits.set_value(entry, 0, snake)
            )
        else:
            report.error(place, "bad-command", message, "For example: `command open_gate`.")
    return {"name": name, "arguments": tuple(token.text for token in entry.values[1:])}


def _name(entry: Entry, report: Report) -> dict[str, Any]:
    if not entry.name:
        report.error(entry.value_place(), "no-name", f"This {entry.key} has no name.", "Give it one.")
    return {"name": entry.name or ""}


def _action(entry: Entry, report: Report) -> dict[str, Any]:
    arguments = tuple(token.text for token in entry.values[1:])
    for place, what, text, limit in (
        (0, "name is", entry.name or "", MAX_ACTION_NAME_BYTES),
        (1, "arguments are", " ".join(arguments), MAX_ACTION_ARGUMENT_BYTES),
    ):
        if (size := len(text.encode(errors="replace"))) > limit:
            message = f"The action's {what} {size} bytes long, over Origin's limit of {limit}."
            report.error(entry.value_place(place), "bad-action", message, "Shorten the text.")
    return _name(entry, report) | {"arguments": arguments}


_READERS: dict[Takes, Callable[[Entry, Report], dict[str, Any]]] = {
    Takes.NOTHING: lambda entry, report: {},
    Takes.LABEL: _label,
    Takes.NAME: _name,
    Takes.ACTION: _action,
    Takes.PATH: _label,
    Takes.COUNT: _count,
    Takes.SECONDS: _seconds,
    Takes.TEST: _test,
    Takes.PLACE: _place,
    Takes.SUBJECT: _subject,
    Takes.ROUTE: _label,
    Takes.ASSIGNMENT: _assignment,
    Takes.COMMAND: _command,
}
