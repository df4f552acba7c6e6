"""A document as a text editor shows it, and typing turned back into the smallest change of its bytes."""

import re
from bisect import bisect_left

from engine.ogt.document import BOM, Document
from engine.ogt.problems import Splice

_STAND_INS = str.maketrans({"\r": "␍", "\u2028": "␤", "\u2029": "¶", "\ufdd0": "�", "\ufdd1": "�"})
"""An editor would break the line at each of these, and `.ogt` does not."""


def shown_text(document: Document) -> str:
    return document.text.removeprefix(BOM).replace("\r\n", "\n").translate(_STAND_INS)


def difference(old: str, new: str) -> Splice:
    """The one splice of `old`, between the start and the end that they share, that gives `new`."""
    shortest = min(len(old), len(new))
    start = bisect_left(range(1, shortest + 1), True, key=lambda n: old[:n] != new[:n])
    end = bisect_left(range(1, shortest - start + 1), True, key=lambda n: old[-n:] != new[-n:])
    return Splice(start, len(old) - end, new[start : len(new) - end])


def retyped(document: Document, typed: str) -> str:
    """The document's text once its shown form is `typed`. The mark and other lines' endings stay."""
    shown = shown_text(document)
    start, stop, text = difference(shown, typed)

    saved = document.text
    starts = [int(saved.startswith(BOM)), *(ending.end() for ending in re.finditer("\n", saved))]

    def offset(index: int) -> int:
        return starts[shown.count("\n", 0, index)] + index - shown.rfind("\n", 0, index) - 1

    newline = "\r\n" if saved.partition("\n")[0].endswith("\r") and "\n" in saved else "\n"
    return saved[: offset(start)] + text.replace("\n", newline) + saved[offset(stop) :]


def typing_step(document: Document) -> str:
    """What each level of the file's own text is indented by."""
    indented = re.search(r"\n([ \t]+)[^\s*]", document.text) if document.is_declaration else None
    return indented[1] if indented else document.indentation_step


def picked_lines(document: Document, line: int, column: int | None) -> tuple[range, int]:
    """The lines of the entry that starts at a place in the file, or else that line, and where to point."""
    entry = document.entry_on(document.view_line(line, column))
    if entry.parent is None or entry.place.line != line:
        return range(line, line + 1), 1
    return range(line, max(document.last_place(entry).line, line) + 1), entry.place.column
