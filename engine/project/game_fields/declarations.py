"""The `defineComponent` and `defineResource` calls of one TypeScript file, as schemas."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from engine.ogt.problems import Place, Report
from engine.ogt.schema import BadValue, Field, Kind, Schema
from engine.ogt.spelling import is_word
from engine.ogt.tokens import excerpt
from engine.project.game_fields.constants import Constants, parts_of, text_of
from engine.world.records import PRESENT

DEFINERS = ("defineComponent", "defineResource")

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_TSX = Language(tree_sitter_typescript.language_tsx())

_KINDS = {
    "f32": Kind.F32,
    "f64": Kind.F64,
    "u32": Kind.U32,
    "i32": Kind.I32,
    "bool": Kind.BOOL,
    "Vector2": Kind.VEC2,
    "Vector3": Kind.VEC3,
    "Quaternion": Kind.QUAT,
    "Color": Kind.QUAT,
    **dict.fromkeys(("u64", "Entity", "Asset"), Kind.ENTITY),
    **dict.fromkeys(("str", "list", "Matrix4"), Kind.TEXT),  # behaviours cannot read these
}
_ZEROS: dict[Kind, Any] = {
    Kind.BOOL: False,
    Kind.TEXT: "",
    Kind.VEC2: (0, 0),
    Kind.VEC3: (0, 0, 0),
    Kind.QUAT: (0, 0, 0, 1),
}


class Declaration(NamedTuple):
    schema: Schema
    is_resource: bool
    place: Place
    unknown_defaults: frozenset[str]
    """The fields whose defaults only running the game would tell. Their schemas say zero."""


def read_declarations(source: bytes, file: str, report: Report) -> list[Declaration]:
    program = Parser(_TSX if file.lower().endswith(".tsx") else _TYPESCRIPT).parse(source).root_node
    if program.has_error:
        message = "This TypeScript does not parse, so some of the game's fields may be missed."
        report.warning(_place(file, _first_error(program)), "game-syntax", message, "Correct its syntax.")
    return list(_File(program, file, report).declarations())


class _File:
    def __init__(self, program: Node, file: str, report: Report) -> None:
        self.file = file
        self.report = report
        self.constants = Constants(program)
        self.aliases = dict(_aliases(program))

    def declarations(self) -> Iterator[Declaration]:
        for definition in self.constants.definitions.values():
            callee, arguments = self.call(definition)
            if callee not in DEFINERS:
                continue
            place, name = (
                _place(self.file, definition),
                self.constants.value(arguments[0] if arguments else None),
            )
            if not isinstance(name, str) or not is_word(name) or "." in name:
                message = "Playbench cannot tell this record's name, so it is left out."
                self.report.warning(
                    place, "game-record", message, 'Give it a plain string, such as "Tuning".'
                )
                continue
            members = self.constants.members(self.constants.resolved(arguments[1])) if arguments[1:] else {}
            found = [pair for key, value in members.items() if (pair := self.field(key, value))]
            schema = Schema(name, "Declared by the game.", tuple(field for field, _ in found))
            unknown = frozenset(field.name for field, is_known in found if not is_known)
            yield Declaration(schema, callee == "defineResource", place, unknown)

    def call(self, node: Node) -> tuple[str, list[Node]]:
        """The engine's name for what an expression calls, and its arguments."""
        call = self.constants.resolved(node)
        callee = call.child_by_field_name("function") or call.child_by_field_name("constructor") or call
        name = text_of(callee.child_by_field_name("property") or callee)
        return self.aliases.get(name, name), parts_of(call.child_by_field_name("arguments"))

    def field(self, name: str, node: Node) -> tuple[Field, bool] | None:
        """A field, and whether its default is known."""
        if not is_word(name) or "." in name or name == PRESENT:
            message = f"Playbench cannot hold a field called {excerpt(name)}, so it is left out."
            self.report.warning(_place(self.file, node), "game-record", message, "Rename it to use it here.")
            return None
        type_name, arguments = self.call(node)
        values = [self.constants.value(argument) for argument in arguments]
        has_options = bool(values) and isinstance(values[-1], dict) and "x" not in values[-1]
        kind = _KINDS.get(type_name, Kind.F64)
        field = _declared(name, kind, values.pop() if has_options else {})
        given = values[1:] if type_name == "str" else values if kind is not Kind.TEXT else []
        with suppress(BadValue):
            default = field.coerce(_default(kind, given))
            if type_name in _KINDS:
                return replace(field, default=default), True
        return replace(field, help=f"{field.help} Its default is not known.".lstrip()), False


def _declared(name: str, kind: Kind, options: dict[str, Any]) -> Field:
    def option(key: str, wanted: type) -> Any:
        return options[key] if isinstance(options.get(key), wanted) else None

    low, high = option("min", float), option("max", float)
    if kind in (Kind.BOOL, Kind.TEXT) or (low is not None and high is not None and low > high):
        low = high = None
    help = option("doc", str) or option("label", str) or ""
    zero = Field(name, kind, None).coerce(_ZEROS.get(kind, 0))
    return Field(name, kind, zero, help, low=low, high=high, unit=option("unit", str) or "")


def _default(kind: Kind, values: list[Any]) -> Any:
    if not values:
        return _ZEROS.get(kind, 0)
    if isinstance(values[0], dict):
        return [values[0].get(lane) for lane in "xyzw"[: kind.lanes]]
    return values if kind.lanes > 1 and len(values) > 1 else values[0]


def _aliases(program: Node) -> Iterator[tuple[str, str]]:
    """Each `import { name as alias }`, by its alias."""
    clauses = (
        part for item in parts_of(program) if item.type == "import_statement" for part in parts_of(item)
    )
    for specifier in (inner for clause in clauses for group in parts_of(clause) for inner in parts_of(group)):
        if alias := specifier.child_by_field_name("alias"):
            yield text_of(alias), text_of(specifier.child_by_field_name("name"))


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _place(file: str, node: Node) -> Place:
    row, column = node.start_point
    return Place(file, row + 1, column + 1)
