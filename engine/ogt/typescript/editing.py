"""An edit of a declaration's view, carried into its TypeScript."""

from collections.abc import Sequence
from typing import Any

from engine.ogt.document import Document, Entry
from engine.ogt.parser import loads
from engine.ogt.problems import FileSplice, Refused, Splice, spliced
from engine.ogt.tokens import excerpt
from engine.ogt.typescript.declaration import Declaration
from engine.ogt.typescript.lifting import Lifted, data_of, meaning
from engine.ogt.typescript.matching import Origins
from engine.ogt.typescript.patching import CANNOT_WRITE, Patcher
from engine.ogt.typescript.printing import AUTHOR_MODULE, Style
from engine.ogt.typescript.source import Span
from engine.ogt.typescript.values import Ref

_IMPORTED_FILE = f"""(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name) @found (#eq? @name "file")))
  source: (string (string_fragment) @module (#eq? @module "{AUTHOR_MODULE}")))"""


def edited(declaration: Declaration, splices: Sequence[Splice]) -> Declaration:
    """The splices are in order. Raises `Refused` unless the new text reads back as the edited view."""
    if splices and all(isinstance(splice, FileSplice) for splice in splices):
        return Declaration(spliced(declaration.text, splices), declaration.file)
    view = spliced(declaration.view, splices)
    if view == declaration.view:
        return declaration
    try:
        return _written(declaration, loads(view), splices)
    except RecursionError as error:
        raise _refusal(declaration, "That would be nested too deeply.", "Flatten it.") from error


def _written(declaration: Declaration, draft: Document, splices: Sequence[Splice]) -> Declaration:
    if declaration.top is None:
        raise _refusal(
            declaration, "This declaration cannot be read, so it cannot be edited.", "Change its text."
        )
    if faults := draft.problems.errors:
        raise _refusal(declaration, faults[0].message, faults[0].fix)
    old = declaration.lifted
    new, left_over = declaration.lift(draft)
    if left_over or new is None:
        line = " ".join([left_over[0].key, *left_over[0].spellings]) if left_over else declaration.type
        raise _refusal(declaration, f"A declaration has no place for {excerpt(line)} there.", "")
    ref, importing = _ref_call(declaration) if _holds_ref(new) else ("", [])
    patcher = Patcher(
        declaration, old, Origins(declaration, draft, splices), Style.of(declaration.source, ref)
    )
    value = declaration.top.value
    changes = [Splice(*value.span, patcher.text(value, old, new)), *patcher.elsewhere]
    if not any(f"{ref}(" in change.text for change in changes):
        importing = []
    try:
        result = Declaration(spliced(declaration.text, sorted({*changes, *importing})), declaration.file)
    except ValueError:  # two changes fall on one constant
        result = None
    read_back = result.lifted if result and result.top else None
    if result is None or meaning(read_back) != meaning(new):
        message = "That change cannot be written into this declaration as it stands."
        raise _refusal(declaration, message, "Make it in the text.")
    result.draft = draft, _outcomes(new, read_back)
    return result


def _outcomes(drafted: Any, final: Any) -> dict[Entry, Entry]:
    """Both mean the same, so their parts pair up."""
    outcomes, waiting = {}, [(drafted, final)]
    while waiting:
        ours, theirs = waiting.pop()
        if isinstance(ours, Lifted) and isinstance(theirs, Lifted):
            outcomes[ours.entry] = theirs.entry
        ours, theirs = data_of(ours), data_of(theirs)
        if isinstance(ours, dict):
            waiting += [(item, theirs.get(name)) for name, item in ours.items()]
        elif isinstance(ours, list):
            waiting += zip(ours, theirs, strict=True)
    return outcomes


def _holds_ref(item: Any) -> bool:
    data = data_of(item)
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return isinstance(data, Ref) or any(map(_holds_ref, inner))


def _ref_call(declaration: Declaration) -> tuple[str, list[Splice]]:
    """What the file calls `ref`, and the import that this needs."""
    scope = declaration.constants.scope
    for local, (module, name) in scope.imports.items():
        if module == AUTHOR_MODULE and name in ("ref", ""):
            return local if name else f"{local}.ref", []
    imports: list[Span] = declaration.source.find(_IMPORTED_FILE)
    if not imports or "ref" in {*scope.imports, *scope.constants, *scope.variables}:
        return "", []
    return "ref", [Splice(imports[0].stop, imports[0].stop, ", ref")]


def _refusal(declaration: Declaration, message: str, fix: str) -> Refused:
    return Refused.at(declaration.root, CANNOT_WRITE, message, fix)
