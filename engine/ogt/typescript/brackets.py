"""An object or array literal taken apart, so that it can be put together again with other members."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from engine.ogt.typescript.comments import Comments
from engine.ogt.typescript.printing import WIDTH, Piece, Style, fits_a_line
from engine.ogt.typescript.source import Source, Span
from engine.ogt.typescript.values import Literal

_INDENT = re.compile(r"[ \t]*")
_BLANK_LINES = re.compile(r"([ \t]*\r?\n(?=[ \t]*\r?\n))*")
_ENDS_LINE = re.compile(r"[ \t]*\r?\n")


@dataclass(eq=False)
class Cell:
    """A member or an item, with the text around it."""

    text: str
    loose: str = ""
    """Comments before it that are not its own, and stay when it goes."""
    before: str = ""
    """Space, and the comments above it."""
    comma: str = ""
    after: str = ""
    """The comment beside it."""

    @property
    def starts_line(self) -> bool:
        return "\n" in self.before


def _leading_space(text: str, start: int = 0) -> str:
    return next(_INDENT.finditer(text, start))[0]


def indent_at(source: Source, offset: int) -> str:
    return _leading_space(source.text, source.line_start(offset))


def reindented(text: str, old: str, new: str) -> str:
    """Text whose first line is placed by others. A template string's lines must stay as they are."""
    return text if old == new or "`" in text else re.sub(f"\n{old}(?![\r\n])", lambda _: f"\n{new}", text)


class Brackets:
    def __init__(self, literal: Literal, source: Source, comments: Comments, style: Style) -> None:
        self._style, text = style, source.text
        self.pair = text[literal.span.start] + text[literal.span.stop - 1]
        self.indent = indent_at(source, literal.span.start)
        self._text = source[literal.span]
        self.cells: list[Cell] = []
        done, ends = (
            literal.span.start + 1,
            [*(slot.start for slot in literal.slots[1:]), literal.span.stop - 1],
        )
        for slot, end in zip(literal.slots, ends, strict=False):
            loose = [each for each in comments.within(done, slot.start) if each not in comments.above(slot)]
            own = loose[-1].stop if loose else done
            comma = _after_comma(text, slot.stop, end, comments.within(slot.stop, end))
            beside = comments.beside(slot)
            stop = max(comma, beside.stop) if beside else comma
            self.cells.append(
                Cell(
                    source[slot],
                    text[done:own],
                    text[own : slot.start],
                    text[slot.stop : comma],
                    text[comma:stop],
                )
            )
            done = stop
        self._tail = text[done : literal.span.stop - 1]
        self._has_trailing_comma = bool(self.cells[-1].comma) if self.cells else bool(style.trailing_comma)
        lines = [cell.before.rpartition("\n")[2] for cell in self.cells if cell.starts_line]
        self.is_broken = bool(lines)
        self.inner = _leading_space(lines[0]) if lines else self.indent + style.step
        """The indentation of a cell that starts a line."""

    def recomment(self, cell: Cell, old: Piece, new: Piece) -> None:
        if new.above != old.above:
            blank_lines = next(_BLANK_LINES.finditer(cell.before))[0]
            cell.before = blank_lines + self._style.above(new.above, self.inner)
        if new.beside != old.beside:
            cell.after = self._style.beside(new.beside)

    def joined(self, wanted: list[Cell | Piece], has_grown: Callable[[], bool]) -> str:
        """The literal with these cells, in their old order, and new pieces that are indented by `inner`.

        Only if it `has_grown` by an object or an array is it broken into lines for its length.
        """
        style, kept = self._style, {each for each in wanted if isinstance(each, Cell)}
        pieces = [each for each in wanted if isinstance(each, Piece)]
        if not kept and not self._tail.strip() and not any(cell.loose for cell in self.cells):
            return style.brackets(self.pair, pieces, self.indent, is_broken=self.is_broken and bool(pieces))
        stray = self._hand_on(kept)
        breaks_all = not self.is_broken and (
            not self.cells
            or any(piece.needs_own_line for piece in pieces)
            or (self._outgrows_line(wanted) and has_grown())
        )
        cells: list[Cell] = []
        for each in wanted:
            cells.append(each if isinstance(each, Cell) else self._new_cell(each, cells, breaks_all))
        tail = stray + self._tail
        if breaks_all:
            for cell in kept:
                cell.before = style.above("", self.inner) + cell.before.lstrip()
                cell.text = reindented(cell.text, self.indent, self.inner)
            tail = (tail.rstrip() + style.newline + self.indent) if "\n" not in tail else tail
        elif not self.is_broken and cells and self.cells and cells[0] not in kept:
            first = next(cell for cell in cells if cell in kept) if kept else cells[0]
            cells[0].before, first.before = first.before, style.space
        has_trailing_comma = bool(style.trailing_comma) if breaks_all else self._has_trailing_comma
        return self._written(cells, tail, has_trailing_comma)

    def _outgrows_line(self, wanted: list[Cell | Piece]) -> bool:
        """Whether it has become too long. One that its author wrote long stays so."""
        line = ", ".join(each.text for each in wanted)
        was_short = "\n" not in self._text and len(self._text) <= WIDTH
        return was_short and ("\n" in line or not fits_a_line(line, self.indent))

    def _hand_on(self, kept: set[Cell]) -> str:
        """A cell that goes leaves its loose comments and its place to the next. Returns what is left."""
        loose, opening = "", None
        for index, cell in enumerate(self.cells):
            if cell not in kept:
                loose += cell.loose
                if cell.starts_line or index == 0:
                    opening = (
                        self._style.above("", self.inner) if cell.starts_line else _leading_space(cell.before)
                    )
                continue
            if opening is not None and not cell.starts_line:
                cell.before = opening + cell.before.lstrip()
            if loose and not cell.loose:  # without a blank line they would become this cell's own
                cell.before = self._style.newline + self._on_new_line(cell.before, self.inner)
            cell.loose, loose, opening = loose + cell.loose, "", None
        return loose

    def _new_cell(self, piece: Piece, earlier: list[Cell], breaks_all: bool) -> Cell:
        style = self._style
        shares_line = not earlier[-1].starts_line if earlier else not self.is_broken
        if shares_line and not breaks_all and not piece.needs_own_line:
            return Cell(piece.text, before=style.space)
        return Cell(piece.text, before=style.above(piece.above, self.inner), after=style.beside(piece.beside))

    def _written(self, cells: list[Cell], tail: str, has_trailing_comma: bool) -> str:
        parts, is_commented = [self.pair[0]], False
        for cell in cells:
            lead = cell.loose + cell.before
            comma = (
                (cell.comma or ",")
                if cell is not cells[-1] or has_trailing_comma
                else cell.comma.removesuffix(",")
            )
            parts += [
                self._on_new_line(lead, self.inner) if is_commented else lead,
                cell.text,
                comma,
                cell.after,
            ]
            is_commented = "//" in cell.after
        closing = self._on_new_line(tail, self.indent) if is_commented else tail
        if "//" in closing.rpartition("\n")[2]:
            closing = closing.rstrip() + self._style.newline + self.indent
        return "".join([*parts, closing, self.pair[1]])

    def _on_new_line(self, text: str, indent: str) -> str:
        return text if _ENDS_LINE.match(text) else self._style.newline + indent + text.lstrip(" \t")


def _after_comma(text: str, start: int, stop: int, comments: list[Span]) -> int:
    """Where the comma after a member ends, or `start` if it has none."""
    at = start
    for comment in (*comments, Span(stop, stop)):
        if (comma := text.find(",", at, comment.start)) >= 0:
            return comma + 1
        at = comment.stop
    return start
