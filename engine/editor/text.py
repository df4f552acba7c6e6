"""A document as a text editor shows it, and typing turned back into the smallest change of its bytes."""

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

    def offset(index: int) -> int:
        return document.offset(shown.count("\n", 0, index) + 1, index - shown.rfind("\n", 0, index))

    return (
        document.text[: offset(start)] + text.replace("\n", document.newline) + document.text[offset(stop) :]
    )
