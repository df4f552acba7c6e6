"""What tree-sitter parses and JavaScript refuses. Origin's cook runs a declaration, so it stops on these."""

import re
from itertools import islice

from engine.ogt.parser import MAX_PROBLEMS
from engine.ogt.problems import FileSplice
from engine.ogt.schema import SLIP, nearest_name
from engine.ogt.tokens import excerpt
from engine.ogt.typescript.constants import Constants
from engine.ogt.typescript.printing import AUTHOR_MODULE
from engine.ogt.typescript.source import Span
from engine.ogt.typescript.viewing import Viewer

_PATTERNS = "[(object_pattern) (array_pattern)] @found"
_CALLED_OR_OPENED = re.compile(r"\s*[.(<]")


def check_strictly(constants: Constants, viewer: Viewer) -> None:
    """Of the expressions that have been worked out."""
    source, scope = constants.source, constants.scope
    for offset in constants.empty_places:
        repair = FileSplice(offset, offset + 1, "")
        viewer.error(offset, "syntax", "Nothing stands before this comma.", "Remove it.", repair)
    for span in constants.octals:
        viewer.error(span.start, "syntax", "A number cannot start with 0.", "Remove the leading zeros.")
    for name, span in scope.repeated:
        viewer.error(span.start, "syntax", f"`{name}` is declared twice.", "Remove or rename one.")
    for span in constants.used_early:
        message = f"{excerpt(source[span])} is used before it is declared."
        viewer.error(span.start, "unknown-name", message, "Move its `const` above this line.")
    for name, span in islice(constants.free_names.items(), MAX_PROBLEMS):
        _check_name(name, span, constants, viewer)


def _check_name(name: str, span: Span, constants: Constants, viewer: Viewer) -> None:
    """One that may be a global, or a part of what a `const` takes apart, is only computed."""
    source, scope, message = constants.source, constants.scope, f"Nothing here is called {excerpt(name)}."
    if name == "ref":
        viewer.error(span.start, "unknown-name", message, f'Import it from "{AUTHOR_MODULE}".')
    elif not _CALLED_OR_OPENED.match(source.text, span.stop):
        meant = nearest_name(name[:100], [*scope.constants, *scope.imports], SLIP)
        if meant and not any(name in source[pattern] for pattern in source.find(_PATTERNS)):
            viewer.error(
                span.start, "unknown-name", message, f"Change it to `{meant}`.", FileSplice(*span, meant)
            )
