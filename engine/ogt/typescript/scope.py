"""The names that a TypeScript file defines, imports and exports at its top level."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from engine.ogt.typescript.scalars import unescape
from engine.ogt.typescript.source import Source, Span, parts_of

_NAMES = "[(identifier) (shorthand_property_identifier)] @found"
_CHANGED = """
(assignment_expression left: (_) @found)
(augmented_assignment_expression left: (_) @found)
(update_expression argument: (_) @found)
(unary_expression operator: "delete" argument: (_) @found)
(call_expression function: (member_expression object: (_) @found property: (_) @method)
  (#any-of? @method "push" "pop" "shift" "unshift" "splice" "sort" "reverse" "fill" "set" "forEach"))
(call_expression function: (_) @callee arguments: (arguments . (_) @found) (#eq? @callee "Object.assign"))
"""
_PARAMETERS = "(required_parameter pattern: (identifier) @found) (arrow_function parameter: (_) @found)"
_PASSED = "(call_expression function: (identifier) arguments: (arguments (identifier) @found))"
_ROOT_NAME = re.compile(r"\(*([\w$]+)")
_DECLARING = ("_declaration", "import_statement", "export_statement")


class Scope:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.constants: dict[str, Node] = {}
        """Each constant's expression, or an enum's body."""
        self.variables: set[str] = set()
        """Functions, classes and what is declared with `let`."""
        self.imports: dict[str, tuple[str, str]] = {}
        """The module and its name for each import; `import * as` has no name."""
        self.exported: dict[str, str] = {}
        """The file's own name for each that it exports."""
        self.repeated: list[tuple[str, Span]] = []
        self.default_export: Node | None = None
        self._steps: list[Span] = []
        for statement in parts_of(source.program):
            self._read(statement)

    def _read(self, statement: Node) -> None:
        source = self._source
        if statement.type == "import_statement":
            self.imports |= dict(self._imported(statement))
        elif not statement.type.endswith(_DECLARING):
            self._steps.append(Span.of(statement))
        elif value := statement.type == "export_statement" and statement.child_by_field_name("value"):
            self._export_default(value)
        elif names := next((part for part in parts_of(statement) if part.type == "export_clause"), None):
            for part in parts_of(names) if not statement.child_by_field_name("source") else ():
                own = part.child_by_field_name("name")
                self.exported[source[part.child_by_field_name("alias") or own]] = source[own]
                if own and source[part.child_by_field_name("alias")] == "default":
                    self._export_default(self.constants.get(source[own], own))
        else:
            declaration = statement.child_by_field_name("declaration") or statement
            is_list = declaration.type in ("lexical_declaration", "variable_declaration")
            is_constant = source[declaration.child_by_field_name("kind")] == "const"
            for item in parts_of(declaration) if is_list else [declaration]:
                name = source[item.child_by_field_name("name")]
                value = item.child_by_field_name("value") or item.child_by_field_name("body")
                if value and (is_constant or item.type == "enum_declaration"):
                    self.repeated += [(name, Span.of(item))] * (is_constant and name in self.constants)
                    self.constants[name] = value
                elif item.type not in ("type_alias_declaration", "interface_declaration"):
                    self.variables.add(name)
                if declaration is not statement:
                    self.exported[name] = name

    def _export_default(self, value: Node) -> None:
        self.repeated += [("export default", Span.of(value))] * bool(self.default_export)
        self.default_export = value

    def _imported(self, statement: Node) -> Iterator[tuple[str, tuple[str, str]]]:
        source = self._source
        module = unescape(source[statement.child_by_field_name("source")][1:-1])
        for group in (group for clause in parts_of(statement) for group in parts_of(clause)):
            if group.type == "identifier":
                yield source[group], (module, "default")
            for part in parts_of(group):
                name = source[part.child_by_field_name("name")]
                yield source[part.child_by_field_name("alias")] or name or source[part], (module, name)

    def is_shared(self, name: str) -> bool:
        """Whether more than one place may read a constant."""
        return name in self.exported.values() or self._mentions[name] > 2

    @cached_property
    def changed(self) -> set[str]:
        """The constants whose members or items the file's code may change."""
        source = self._source
        roots = (_ROOT_NAME.match(source.text, span.start) for span in source.find(_CHANGED))
        waiting = [root[1] for root in roots if root]
        if waiting and {source[span] for span in source.find(_PARAMETERS)}.intersection(waiting):
            waiting += [source[span] for span in source.find(_PASSED)]  # a function changes what it is given
        waiting += [name for step in self._steps for name in self._names_in(step)]
        changed = set()
        while waiting:
            if (name := waiting.pop()) not in changed and not self._is_frozen(name):
                changed.add(name)
                if name in self.constants:  # it may be another name for a part of those that it mentions
                    waiting += self._names_in(Span.of(self.constants[name]))
        return changed

    def _is_frozen(self, name: str) -> bool:
        value = self.constants.get(name)
        if value is None:
            return False
        is_read_only = value.type == "as_expression" and value.children[-1].type == "const"
        return is_read_only or value.type == "enum_body"

    @cached_property
    def _names(self) -> list[Span]:
        return self._source.find(_NAMES)

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(self._source[span] for span in self._names)

    def _names_in(self, span: Span) -> list[str]:
        first, last = (bisect_left(self._names, (offset,)) for offset in span)
        return [self._source[name] for name in self._names[first:last]]
