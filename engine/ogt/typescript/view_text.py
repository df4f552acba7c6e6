"""The text of a declaration's view: its rows as `.ogt`, with the file's comments among them."""

from bisect import bisect_right
from collections.abc import Sequence

from engine.ogt.spelling import INDENT, new_file
from engine.ogt.typescript.comments import Comments
from engine.ogt.typescript.source import Span
from engine.ogt.typescript.viewing import Row, Viewer


class ViewText:
    """A loose comment is followed by a blank line, so that no entry takes it for its own."""

    def __init__(self, kind: str, top: Row | None, comments: Comments, viewer: Viewer) -> None:
        self._top, self._comments, self._viewer = top, comments, viewer
        self._lines = new_file(kind).splitlines()
        self.rows: dict[int, Row] = {}
        """By the line of its entry."""
        self._loose = self._loose_comments(list(top.walk()) if top else [])
        for row in top.children if top else ():
            self._add(row, "")
        self._add_comments(self._loose.get(None, ()), "")
        self.text = "".join(f"{line}\n" for line in self._lines)

    def _add(self, row: Row, indent: str) -> None:
        above, beside = self._comments_of(row)
        if row in self._loose:
            self._add_comments(self._loose[row], indent)
            self._lines.append("")
        self._add_comments(above, indent)
        has_block = row.has_block or bool(row.children)
        words = [row.key, *(word.spelling for word in row.words), *"{" * has_block]
        note = f"  # {' '.join(self._comments.lines(beside))}" if beside else ""
        self._viewer.spend(len(note))
        self._lines.append(indent + " ".join(words) + note)
        self.rows[len(self._lines)] = row
        for child in row.children:
            self._add(child, indent + INDENT)
        self._lines += [indent + "}"] * has_block

    def _add_comments(self, comments: Sequence[Span], indent: str) -> None:
        self._viewer.spend(sum(stop - start for start, stop in comments))
        self._lines += (
            f"{indent}# {line}".rstrip() for each in comments for line in self._comments.lines(each)
        )

    def _comments_of(self, row: Row) -> tuple[list[Span], Span | None]:
        is_whole = self._top is not None and row.value is self._top.value
        slot = None if row.value.is_spread or is_whole else row.value.slot
        return (self._comments.above(slot), self._comments.beside(slot)) if slot else ([], None)

    def _loose_comments(self, rows: list[Row]) -> dict[Row | None, list[Span]]:
        """Each goes before the row that follows it in the file, and those at the top before the first."""
        if not self._comments.all:
            return {}
        owned = {span for above, beside in map(self._comments_of, rows) for span in (*above, beside)}
        in_order = sorted(rows, key=lambda row: row.value.start)
        starts = [row.value.start for row in in_order]
        loose: dict[Row | None, list[Span]] = {}
        for comment in self._comments.all:
            if comment not in owned:
                index = bisect_right(starts, comment.start)
                row = None if index == len(rows) else in_order[index] if index else rows[0]
                loose.setdefault(row, []).append(comment)
        return loose
