"""The values of constant expressions, worked out from the syntax tree alone."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from tree_sitter import Node

from engine.ogt.content import MAX_BYTES
from engine.ogt.fence import leads_out
from engine.ogt.problems import Refused
from engine.ogt.tokens import NUMBER
from engine.ogt.typescript.scalars import MATH_CONSTANTS, calculate, read_number, unescape
from engine.ogt.typescript.scope import Scope
from engine.ogt.typescript.source import Source, Span, parts_of
from engine.ogt.typescript.values import Computed, Literal, Ref, Value

MAX_VALUES = 600_000
MAX_DEPTH = 200
MAX_IMPORTED_FILES = 64

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_TYPED_ARRAYS = ("Float32Array", "Float64Array", "Uint32Array", "Int32Array", "Uint16Array", "Uint8Array")
_SAME_AS_ARGUMENT = {"Object.freeze", *_TYPED_ARRAYS, *(f"{name}.from" for name in _TYPED_ARRAYS)}
_WHOLE_ARRAY = re.compile(r"(Int|Uint)(\d+)Array")
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}


class Constants:
    """Follows a file's constants, and those that it imports from files nearby. Raises `Refused` at limits."""

    def __init__(self, source: Source, imported: "dict[Path, Constants | None] | None" = None) -> None:
        self.source, self.scope = source, Scope(source)
        self.imported = {} if imported is None else imported
        """Every other file that has been looked for."""
        self.free_names: dict[str, Span] = {}
        """Those that the file neither declares nor imports, each where it is first used."""
        self.refs: dict[str, Span] = {}
        """Every id that a ref names, even where no view shows it."""
        self.used_early: list[Span] = []
        self.empty_places: list[int] = []
        """The commas that follow no item or member."""
        self.octals: list[Span] = []
        self._named: dict[str, Value] = {}
        self._made = 0

    def value(self, node: Node, depth: int = 0) -> Value:
        while (sort := node.type) in _WRAPPERS and (parts := parts_of(node)):
            node = parts[0]
        span = Span.of(node)
        if depth > MAX_DEPTH:
            return Value(Computed(), span)
        match sort:
            case "number":
                return self._number(span)
            case "true" | "false" | "null" | "undefined":
                return Value(_WORDS[node.type], span, Literal(span))
            case "string":
                return self._scalar(unescape(self.source[span][1:-1]), span)
            case "template_string":
                return self._scalar(self._template(node, depth), span)
            case "identifier" | "shorthand_property_identifier":
                return self._identifier(span, depth)
            case "array":
                return (
                    self._numbers(span)
                    if span.start in self.source.number_lists
                    else self._array(node, depth)
                )
            case "object":
                return self._object(node, depth)
            case "enum_body":
                return self._enum(node, depth)
            case "member_expression" | "subscript_expression":
                return self._member(node, depth)
            case "unary_expression" | "binary_expression":
                return self._operation(node, depth)
            case "call_expression" | "new_expression":
                return self._call(node, depth)
        return Value(Computed(), span)

    def named(self, name: str, span: Span, depth: int = 0) -> Value:
        """What a name that is written at `span` stands for."""
        scope = self.scope
        if name in scope.imports:
            return self._import(*scope.imports[name], span, depth)
        if name not in scope.constants:
            return Value(Computed("" if name in scope.variables else name), span)
        if name not in self._named:
            self._named[name] = Value(Computed(), span)  # what a definition in a circle comes to
            value = self.value(scope.constants[name], depth + 1)
            if not (isinstance(value.data, list | dict) and name in scope.changed):
                self._named[name] = value
        value = self._named[name]
        return replace(value, span=span, is_shared=value.is_shared or scope.is_shared(name))

    def _identifier(self, span: Span, depth: int) -> Value:
        name, scope = self.source[span], self.scope
        if name in scope.constants and scope.constants[name].start_byte > span.start:
            self.used_early.append(span)
        elif not (name in scope.constants or name in scope.variables or name in scope.imports):
            self.free_names.setdefault(name, span)
        return self.named(name, span, depth)

    def _number(self, span: Span) -> Value:
        spelling = self.source[span]
        if spelling[0] == "0" and spelling[1:2].isdigit():
            self.octals.append(span)
        return self._scalar(read_number(spelling), span)

    def _scalar(self, data: Any, span: Span) -> Value:
        return Value(Computed(), span) if data is None else Value(data, span, Literal(span))

    def _template(self, node: Node, depth: int) -> float | str | None:
        pieces = [
            self.value(parts_of(part)[0], depth + 1).data
            if part.type == "template_substitution" and parts_of(part)
            else unescape(self.source[part].replace("\r\n", "\n"))
            for part in parts_of(node)
        ]
        whole = (str(int(each)) if isinstance(each, float) and each.is_integer() else each for each in pieces)
        return calculate("+", "", *whole)

    def _numbers(self, span: Span) -> Value:
        text = self.source.text
        slots = tuple(Span._make(found.span()) for found in NUMBER.finditer(text, *span))
        items = [Value(float(text[slot[0] : slot[1]]), slot, Literal(slot), False, slot) for slot in slots]
        return Value(items, span, Literal(span, slots), size=len(items) + 1, depth=2)

    def _array(self, node: Node, depth: int) -> Value:
        items, parts = list[Value](), parts_of(node)
        slots = tuple(map(Span.of, parts))
        for part, slot in zip(parts, slots, strict=True):
            is_spread = part.type == "spread_element" and bool(parts_of(part))
            value = self.value(parts_of(part)[0] if is_spread else part, depth + 1)
            value.slot = slot
            if not is_spread:
                items.append(value)
            elif isinstance(value.data, list):
                items += [self._spread(item, value) for item in value.data]
            else:
                items.append(Value(Computed(), value.slot, slot=value.slot))
        return self._container(items, items, node, slots)

    def _object(self, node: Node, depth: int) -> Value:
        members, gaps, parts = dict[str, Value](), list[Value](), parts_of(node)
        slots = tuple(map(Span.of, parts))
        for part, slot in zip(parts, slots, strict=True):
            if part.type == "spread_element" and parts_of(part):
                spread = self.value(parts_of(part)[0], depth + 1)
                spread.slot = slot
                members |= {name: self._spread(member, spread) for name, member in spread.members.items()}
                gaps += spread.gaps if isinstance(spread.data, dict) else [Value(Computed(), slot, slot=slot)]
            elif (name := self._key(part, depth)) is None:
                gaps.append(Value(Computed(), slot, slot=slot))
            else:
                members[name] = self.value(part.child_by_field_name("value") or part, depth + 1)
                members[name].slot = slot
        if list(members) == ["$ogRef"] and isinstance(members["$ogRef"].data, str):
            return self._ref(members["$ogRef"], node)
        whole = self._container(members, list(members.values()), node, slots)
        whole.gaps = tuple(gaps)
        return whole

    def _key(self, member: Node, depth: int) -> str | None:
        key = member.child_by_field_name("key") or member.child_by_field_name("name") or member
        if key.type.endswith("property_identifier"):
            return self.source[key]
        is_bracketed = key.type == "computed_property_name" and parts_of(key)
        name = self.value(parts_of(key)[0] if is_bracketed else key, depth + 1).data
        if isinstance(name, float) and name.is_integer():
            return str(int(name))
        return name if isinstance(name, str) else None

    def _spread(self, value: Value, whole: Value) -> Value:
        self._count(1, whole.span)
        is_shared = value.is_shared or whole.is_shared
        return Value(
            value.data,
            value.span,
            value.literal,
            is_shared,
            whole.slot,
            True,
            value.gaps,
            value.size,
            value.depth,
        )

    def _container(self, data: Any, inner: list[Value], node: Node, slots: tuple[Span, ...]) -> Value:
        span = Span.of(node)
        self.empty_places += (
            after.start_byte
            for before, after in pairwise(child for child in node.children if not child.is_extra)
            if after.type == "," and not before.is_named
        )
        size, depth = 1 + sum(v.size for v in inner), 1 + max((v.depth for v in inner), default=0)
        if size > MAX_VALUES:
            raise self._too_many(span)
        if depth > MAX_DEPTH:
            raise self._too_deep(span)
        return Value(data, span, Literal(span, slots), size=size, depth=depth)

    def _enum(self, body: Node, depth: int) -> Value:
        members: dict[str, Value] = {}
        last: Any = -1.0
        for member in parts_of(body):
            given = member.child_by_field_name("value")
            last = self.value(given, depth + 1).data if given else calculate("+", last, 1.0)
            name = self.source[member.child_by_field_name("name") or member]
            members[name] = Value(last if isinstance(last, float | str) else Computed(), Span.of(member))
        return Value(members, Span.of(body))

    def _member(self, node: Node, depth: int) -> Value:
        span, owner = Span.of(node), self._field(node, "object", depth)
        name = node.child_by_field_name("property")
        key = self.source[name] if name else self._field(node, "index", depth).data
        if isinstance(known := owner.data, Computed) and known.arguments is None and isinstance(key, str):
            if known.module and not known.name:
                return self._import(known.module, key, span, depth)
            dotted = f"{known.name}.{key}" if known.name else ""
            return Value(MATH_CONSTANTS.get(dotted, Computed(dotted, known.module)), span)
        if key == "length" and owner.items and not any(item.is_computed for item in owner.items):
            return Value(float(len(owner.items)), span)
        found = owner.members.get(key) if isinstance(key, str) and not owner.gaps else None
        is_index = isinstance(key, float) and key.is_integer() and 0 <= key < len(owner.items)
        if is_index and not any(item.is_computed for item in owner.items[: int(key)]):
            found = owner.items[int(key)]
        if found is None:
            return Value(Computed(), span)
        return replace(found, span=span, is_shared=True, slot=None, is_spread=False)

    def _operation(self, node: Node, depth: int) -> Value:
        span, symbol = Span.of(node), self.source[node.child_by_field_name("operator")]
        if node.type == "binary_expression":
            left, right = (self._field(node, side, depth).data for side in ("left", "right"))
            result = calculate(symbol, left, right)
            return Value(Computed() if result is None else result, span)
        operand = self._field(node, "argument", depth).data
        return self._scalar(calculate(symbol, 0.0, operand) if symbol in ("+", "-") else None, span)

    def _call(self, node: Node, depth: int) -> Value:
        span, role = Span.of(node), "function" if node.type == "call_expression" else "constructor"
        callee = self._field(node, role, depth).data
        if not isinstance(callee, Computed) or callee.arguments is not None or not callee.name:
            return Value(Computed(), span)
        arguments = tuple(self.value(a, depth + 1) for a in parts_of(node.child_by_field_name("arguments")))
        if len(arguments) == 1:
            (only,) = arguments
            if callee.name == "ref" and isinstance(only.data, str):
                return self._ref(only, node)
            if callee.name in _SAME_AS_ARGUMENT and isinstance(only.data, list | dict):
                return _held_by(callee.name, replace(only, span=span))
        result = calculate(callee.name, *(argument.data for argument in arguments))
        return Value(replace(callee, arguments=arguments) if result is None else result, span)

    def _ref(self, id: Value, node: Node) -> Value:
        """Its literal is the id's string, so that an edit keeps the way that the ref is spelt."""
        self.refs.setdefault(id.data, Span.of(node))
        return Value(Ref(id.data), Span.of(node), id.literal, id.is_shared)

    def _field(self, node: Node, name: str, depth: int) -> Value:
        part = node.child_by_field_name(name)
        return self.value(part, depth + 1) if part else Value(Computed(), Span.of(node))

    def _import(self, module: str, name: str, span: Span, depth: int) -> Value:
        is_near = bool(name and module.startswith(".") and self.source.file)
        other = self._module(module) if is_near else None
        if other and name in other.scope.exported:
            value = other.named(other.scope.exported[name], span, depth + 1)
            self._count(value.size, span)
            return _seen_from(value, span)
        return Value(Computed(name, module, is_unread=is_near and not other), span)

    def _module(self, module: str) -> "Constants | None":
        stem = Path(self.source.file).parent / module.removesuffix(".js").removesuffix(".ts")
        for candidate in (f"{stem}.ts", f"{stem}/index.ts"):
            try:
                path = Path(candidate).resolve()
                if leads_out(Path(self.source.file), path):
                    continue
                if path not in self.imported and len(self.imported) < MAX_IMPORTED_FILES:
                    self.imported[path] = None
                    if path.is_file() and path.stat().st_size <= MAX_BYTES:
                        source = Source(path.read_bytes().decode(), str(path))
                        self.imported[path] = None if source.first_fault else Constants(source, self.imported)
            except (OSError, ValueError):
                continue  # what it would have given is named as computed
            if found := self.imported.get(path):
                return found
        return None

    def _count(self, values: int, span: Span) -> None:
        self._made += values
        if self._made > MAX_VALUES:
            raise self._too_many(span)

    def _too_many(self, span: Span) -> Refused:
        message = f"This comes to more than the limit of {MAX_VALUES:,} values."
        line = self.source.line_of(span.start)
        return Refused.file(self.source.file, "too-large", message, "Split it into several files.", line)

    def _too_deep(self, span: Span) -> Refused:
        message = f"Expressions are nested deeper than the limit of {MAX_DEPTH}."
        line = self.source.line_of(span.start)
        return Refused.file(self.source.file, "too-deep", message, "Flatten them.", line)


def _held_by(maker: str, value: Value) -> Value:
    """An array of whole numbers cuts off fractions, and wraps what is out of its range."""
    if not (found := _WHOLE_ARRAY.match(maker)):
        return value
    size = 2 ** int(found[2])
    lowest = -size // 2 if found[1] == "Int" else 0

    def held(item: Value) -> Value:
        number = (int(item.data) - lowest) % size + lowest if isinstance(item.data, float) else item.data
        return item if number == item.data else Value(float(number), item.span, slot=item.slot)

    items = list(map(held, value.items))
    return value if items == value.items else replace(value, data=items)


def _seen_from(value: Value, span: Span) -> Value:
    """Another file's value, with every part of it placed where this file names it."""
    data = value.data
    if isinstance(data, dict):
        data = {name: _seen_from(member, span) for name, member in data.items()}
    elif isinstance(data, list):
        data = [_seen_from(item, span) for item in data]
    elif isinstance(data, Computed) and data.arguments:
        data = replace(data, arguments=tuple(_seen_from(argument, span) for argument in data.arguments))
    gaps = tuple(_seen_from(gap, span) for gap in value.gaps)
    return Value(data, span, is_shared=True, gaps=gaps, size=value.size, depth=value.depth)
