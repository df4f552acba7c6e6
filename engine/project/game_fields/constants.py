"""The values of TypeScript's constant expressions, worked out from the syntax tree alone."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from tree_sitter import Node

MAX_DEPTH = 40

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_GLOBALS = {"Math": {"PI": math.pi, "E": math.e, "SQRT2": math.sqrt(2)}}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
    "<<": lambda a, b: int(a) << (int(b) & 31),
    "|": lambda a, b: int(a) | int(b),
}


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts_of(node: Node | None) -> list[Node]:
    """A node's children, without punctuation and comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def unwrapped(node: Node) -> Node:
    """An expression without its brackets and type assertions."""
    while node.type in _WRAPPERS and parts_of(node):
        node = parts_of(node)[0]
    return node


class Constants:
    """A file's top-level constants and enums, as floats, bools, strings, lists and dicts; None is unknown."""

    def __init__(self, program: Node) -> None:
        self.definitions = dict(_definitions(program))
        self._values: dict[str, Any] = {}
        self._members: dict[int, dict[str, Node]] = {}

    def value(self, node: Node | None, depth: int = 0) -> Any:
        if node is None or depth > MAX_DEPTH:
            return None
        node = unwrapped(node)

        def part(name: str) -> Any:
            return self.value(node.child_by_field_name(name), depth + 1)

        match node.type:
            case "number":
                return _number(text_of(node))
            case "true" | "false":
                return node.type == "true"
            case "string" | "template_string":
                return _string(node)
            case "identifier" | "shorthand_property_identifier":
                return self._named(text_of(node), depth)
            case "array":
                return [self.value(item, depth + 1) for item in parts_of(node)]
            case "object":
                return {
                    name: self.value(value, depth + 1) for name, value in self.members(node, depth).items()
                }
            case "enum_body":
                return self._enum(node, depth)
            case "member_expression":
                owner = part("object")
                return (
                    owner.get(text_of(node.child_by_field_name("property")))
                    if isinstance(owner, dict)
                    else None
                )
            case "unary_expression" | "binary_expression":
                sides = (0.0, part("argument")) if node.type[0] == "u" else (part("left"), part("right"))
                return _calculate(text_of(node.child_by_field_name("operator")), *sides)
            case "call_expression" if text_of(node.child_by_field_name("function")) == "Object.freeze":
                return self.value(
                    next(iter(parts_of(node.child_by_field_name("arguments"))), None), depth + 1
                )
        return None

    def resolved(self, node: Node) -> Node:
        """The expression that a constant's name stands for; any other expression as it is."""
        node = unwrapped(node)
        is_name = node.type in ("identifier", "shorthand_property_identifier")
        return unwrapped(self.definitions.get(text_of(node), node)) if is_name else node

    def members(self, node: Node, depth: int = 0) -> dict[str, Node]:
        """An object literal's properties, with those of the constants that it spreads."""
        if node.id not in self._members and depth <= MAX_DEPTH:
            members = self._members[node.id] = {}
            for member in parts_of(node) if node.type == "object" else ():
                key, value = member.child_by_field_name("key"), member.child_by_field_name("value")
                if key and value:
                    members[_string(key) or "" if key.type == "string" else text_of(key)] = value
                elif member.type == "shorthand_property_identifier":
                    members[text_of(member)] = member
                elif member.type == "spread_element" and parts_of(member):
                    members |= self.members(self.resolved(parts_of(member)[0]), depth + 1)
        return self._members.get(node.id, {})

    def _named(self, name: str, depth: int) -> Any:
        if name not in self._values:
            self._values[name] = _GLOBALS.get(name)  # also what a definition in a circle comes to
            if name in self.definitions:
                self._values[name] = self.value(self.definitions[name], depth + 1)
        return self._values[name]

    def _enum(self, body: Node, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        number: Any = -1.0
        for member in parts_of(body):
            given = member.child_by_field_name("value")
            number = self.value(given, depth + 1) if given else _calculate("+", number, 1.0)
            members[text_of(member.child_by_field_name("name") or member)] = number
        return members


def _definitions(program: Node) -> Iterator[tuple[str, Node]]:
    for statement in parts_of(program):
        declaration = statement.child_by_field_name("declaration") or statement
        is_constant = text_of(declaration.child_by_field_name("kind")) == "const"
        named = (
            parts_of(declaration) if is_constant else [declaration] * (declaration.type == "enum_declaration")
        )
        for item in named:
            if value := item.child_by_field_name("value") or item.child_by_field_name("body"):
                yield text_of(item.child_by_field_name("name")), value


def _number(spelling: str) -> float | None:
    digits = spelling.removesuffix("n")
    with suppress(ValueError, OverflowError):
        number = float(int(digits, 0)) if digits[:2].lower() in ("0x", "0b", "0o") else float(digits)
        return number if math.isfinite(number) else None
    return None


def _string(node: Node) -> str | None:
    pieces = parts_of(node)
    if any(piece.type == "template_substitution" for piece in pieces):
        return None
    return "".join(_escaped(text_of(p)) if p.type == "escape_sequence" else text_of(p) for p in pieces)


def _escaped(escape: str) -> str:
    if escape[1:2] in ("u", "x"):
        with suppress(ValueError, OverflowError):
            return chr(int(escape[2:].strip("{}"), 16)).encode(errors="replace").decode()
    return _ESCAPES.get(escape[1:], escape[1:])


def _calculate(symbol: str, left: Any, right: Any) -> float | None:
    if symbol in _OPERATORS and isinstance(left, float) and isinstance(right, float):
        with suppress(ArithmeticError, ValueError):
            result = float(_OPERATORS[symbol](left, right))
            return result if math.isfinite(result) else None
    return None
