"""Text to a document and back. Unlike Origin's reader, it carries on past a faulty line."""

from collections.abc import Iterator
from pathlib import Path

from engine.ogt.document import BOM, Document, Entry
from engine.ogt.problems import Place, Problem, Refused, Severity, Splice, problem_at
from engine.ogt.tokens import Fault, Token, TokenKind, excerpt

MAX_CHARACTERS = 8 << 20
MAX_LINES = 500_000
MAX_DEPTH = 128
MAX_PROBLEMS = 200

_MAX_VERSION = 2**32 - 1
_SEPARATOR = "---"
_BRACES = (TokenKind.OPEN, TokenKind.CLOSE)
_HEADER_FIX = "Begin the file with three lines: `type <word>`, `version 1` and `---`."

_Line = tuple[int, tuple[Token, ...]]


def is_document(path: Path) -> bool:
    """Whether `load` is for this file: `.ogt` text, or a TypeScript declaration."""
    return path.suffix.lower() in (".ogt", ".ts")


def loads(text: str, file: str = "") -> Document:
    """Parse any text. Faults become `problems`; only text past the limits raises `Refused`.

    The text of a file that is named `.ts` is taken as a TypeScript declaration.
    """
    if file.lower().endswith(".ts"):
        from engine.ogt.typescript.declaration import parse  # tree-sitter is slow to load

        return parse(text, file)
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise _too_large(file)
    document = Document(text, file)
    if text.startswith(BOM):
        message = "The file starts with a byte order mark, which Origin refuses."
        document.problems.warning(Place(file), "bom", message, "Remove the mark.", Splice(0, 1, ""))
    read_entries(document)
    return document


def read_entries(document: Document) -> None:
    _read_header(document)
    _read_body(document)


def dumps(document: Document) -> str:
    """The text of a document, exactly as it was read or edited."""
    return document.text


def load(path: Path) -> Document:
    """Parse a file. Raises `Refused` if it cannot be read as UTF-8 text within the limits."""
    return loads(read_text(path), str(path))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_CHARACTERS + 1)
        if len(content) > MAX_CHARACTERS:
            raise _too_large(path)
        return content.decode()
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}."
        raise Refused.file(path, "unreadable", message, "Check its path and permissions.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refused.file(path, "encoding", "This is not UTF-8 text.", "Save it as UTF-8.", line) from error


def _too_large(file: object) -> Refused:
    message = f"The file is over the limit of {MAX_CHARACTERS >> 20} MiB or {MAX_LINES:,} lines."
    return Refused.file(file, "too-large", message, "Split it into several files.")


def _meaningful_lines(document: Document, first: int) -> Iterator[_Line]:
    for line in range(first, len(document.lines) + 1):
        tokens = document.tokens(line)
        if tokens and tokens[-1].kind is TokenKind.COMMENT:
            tokens = tokens[:-1]
        if tokens:
            yield line, tokens


def _read_header(document: Document) -> None:
    """Take the header lines that are there, so that a missing one does not swallow the body."""
    lines = _meaningful_lines(document, 1)
    faults: list[tuple[int, str]] = []
    line, tokens = next(lines, (1, ()))
    for keyword, read in (("type", _read_type), ("version", _read_version), (_SEPARATOR, _read_separator)):
        if tokens and tokens[0].spelling == keyword:
            if fault := read(document, line, tokens):
                faults.append((line, fault))
            document.header_end = line
            line, tokens = next(lines, (line, ()))
        elif tokens or keyword != _SEPARATOR:
            found = tokens[0].fault.message if tokens and tokens[0].fault else ""
            faults.append((line, f"The header's `{keyword}` line is missing here. {found}".rstrip()))
    if faults:
        line, message = faults[0]
        document.problems.error(Place(document.file, line), "header", message, _HEADER_FIX)


def _read_type(document: Document, line: int, tokens: tuple[Token, ...]) -> str | None:
    if faulty := next((token.fault for token in tokens if token.fault), None):
        return f"{faulty.message} {faulty.fix}"
    if [token.kind for token in tokens[1:]] != [TokenKind.WORD]:
        return "`type` takes one word, without quotes."
    document.type = tokens[1].spelling
    return None


def _read_version(document: Document, line: int, tokens: tuple[Token, ...]) -> str | None:
    number = tokens[1].number if len(tokens) == 2 and tokens[1].spelling.isdigit() else None
    if number is None or number > _MAX_VERSION:
        return "`version` takes one whole number, in digits only."
    document.version = int(number)
    return None


def _read_separator(document: Document, line: int, tokens: tuple[Token, ...]) -> str | None:
    document.has_separator = True
    return "Nothing may follow `---`, not even a comment." if len(document.tokens(line)) > 1 else None


def _read_body(document: Document) -> None:
    blocks = [document.root]
    for line, tokens in _meaningful_lines(document, document.header_end + 1):
        fault = _line_fault(tokens, inside_block=len(blocks) > 1)
        if fault and len(document.problems) < MAX_PROBLEMS:
            _report(document, line, *fault)
        elif fault and len(document.problems) == MAX_PROBLEMS:
            document.problems.append(more_not_listed(Place(document.file, line), Severity.ERROR))
        if tokens[0].kind is TokenKind.CLOSE and len(blocks) > 1:
            blocks.pop().last_line = line
        # A faulty line that means to open a block still does, so that its `}` is no second fault.
        opens = tokens[-1].spelling.endswith("{")
        parent, key = blocks[-1], tokens[0]
        values = tokens[1:-1] if opens else tokens[1:]
        entry = Entry(
            document, parent, len(parent.children), key.spelling, values, line, key.column, opens, line
        )
        if not fault and key.kind is TokenKind.WORD:
            parent.children.append(entry)
        if opens:
            entry.last_line = len(document.lines)
            blocks.append(entry)
            if len(blocks) - 1 > MAX_DEPTH:
                message = f"Blocks are nested deeper than the limit of {MAX_DEPTH}."
                raise Refused.file(document.file, "too-deep", message, "Flatten them.", line)
    if len(blocks) > 1:
        message = f"The block of {excerpt(blocks[-1].key)} is never closed."
        document.problems.error(blocks[-1], "open-block", message, "Add a line with `}` where it ends.")


def more_not_listed(place: Place, severity: Severity) -> Problem:
    message = f"From here on, no more than the first {MAX_PROBLEMS} problems of this sort are listed."
    return problem_at(place, severity, "too-many", message, "Fix those first.")


def _report(document: Document, line: int, token: Token, fault: Fault) -> None:
    code, message, fix, meant = fault
    start = document.offset(line, token.column)
    repair = [Splice(start, start + len(token.spelling), meant)] if meant else []
    document.problems.error(Place(document.file, line, token.column), code, message, fix, *repair)


def _line_fault(tokens: tuple[Token, ...], inside_block: bool) -> tuple[Token, Fault] | None:
    for token in tokens:
        if token.fault:
            return token, token.fault
    first, last = tokens[0], tokens[-1]
    if first.kind is TokenKind.CLOSE and first is last:
        stray = Fault("stray-brace", "This `}` closes no block.", "Remove it.")
        return None if inside_block else (first, stray)
    for token in tokens:
        if token.kind in _BRACES and (token is first or token is not last or token.kind is TokenKind.CLOSE):
            fix = "Put `{` at the end of its entry's line, and `}` on a line of its own."
            return token, Fault("misplaced-brace", f"`{token.spelling}` cannot stand here.", fix)
    if first.kind is not TokenKind.WORD:
        message = f"A line cannot start with {excerpt(first.spelling)}."
        return first, Fault("bad-key", message, "Start it with a word.")
    return None
