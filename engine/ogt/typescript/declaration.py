"""A TypeScript declaration as a document: its entries are a view of it in `.ogt`."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from engine.ogt.content import MAX_BYTES, declared_kind
from engine.ogt.document import Document, Entry
from engine.ogt.parser import read_entries
from engine.ogt.problems import Place, Problem, Refused, Splice, spliced
from engine.ogt.schema import SLIP, nearest_name
from engine.ogt.spelling import is_word
from engine.ogt.tokens import excerpt
from engine.ogt.typescript.comments import Comments
from engine.ogt.typescript.constants import Constants
from engine.ogt.typescript.kinds.table import KINDS
from engine.ogt.typescript.lifting import Lifter
from engine.ogt.typescript.printing import AUTHOR_MODULE, Style
from engine.ogt.typescript.source import Source, Span
from engine.ogt.typescript.strictness import check_strictly
from engine.ogt.typescript.values import Computed, Ref, Value
from engine.ogt.typescript.view_text import ViewText
from engine.ogt.typescript.viewing import Row, Viewer

NOT_A_DECLARATION = "not-a-declaration"

_LARGE = 32 << 10
_NEAR_IMPORT = re.compile(r"""from\s*["']\.""")


class Declaration(Document):
    is_declaration = True

    def __init__(self, text: str, file: str) -> None:
        """Faults become `problems`; only text past the limits raises `Refused`."""
        if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
            message = f"The file is over the limit of {MAX_BYTES >> 20} MiB, which Origin's cook has too."
            raise Refused.file(file, "too-large", message, "Split it into several files.")
        self.source = Source(text, file)
        self.constants, self.comments = Constants(self.source), Comments(self.source)
        self.viewer = Viewer(self.source)
        self.draft: tuple[Document, dict[Entry, Entry]] | None = None
        """The edited view that this was made from, and what became of its entries."""
        try:
            kind, self.top = self._read()
            view = ViewText(kind or "unknown", self.top, self.comments, self.viewer)
        except RecursionError as error:
            raise Refused.file(file, "too-deep", "This is nested too deeply.", "Flatten it.") from error
        super().__init__(view.text, file)
        self.rows = view.rows
        read_entries(self)
        self.text, self.type, self.game_records = text, kind, self.viewer.game_records
        self.problems += map(self._placed, dict.fromkeys(self.viewer.report))

    def _read(self) -> tuple[str, Row | None]:
        source, viewer, export = self.source, self.viewer, self.constants.scope.default_export
        if fault := source.first_fault:
            first = excerpt(source[fault][:80].partition("\n")[0].rstrip())
            if fault.is_missing:
                message = f"`{fault.type}` is missing here."
            elif (last := source.line_of(fault.end_byte - 1)) > source.line_of(fault.start_byte):
                message = f"The text from {first} to line {last} does not parse."
            else:
                message = f"{first} does not parse here."
            viewer.error(fault.start_byte, "syntax", message, "Check its commas, quotes and brackets.")
            return declared_kind(source.text), None
        call = self.constants.value(export).data if export else None
        name = call.name if isinstance(call, Computed) else ""
        kind = "project" if name == "defineProject" else name.removeprefix("file.")
        if not export or not isinstance(call, Computed):
            fix = "End it with a call such as `export default file.behaviour({ … })`, or move it to lib/."
            viewer.error(0, NOT_A_DECLARATION, "This file declares no asset.", fix)
        elif kind == name or not is_word(kind) or call.arguments is None:
            viewer.computed(Value(call, Span.of(export)))
        elif call.module != AUTHOR_MODULE:
            first = name.partition(".")[0]
            fix = f'Add `import {{ {first} }} from "{AUTHOR_MODULE}";`.'
            viewer.error(export.start_byte, "no-import", f"`{first}` is not imported from the engine.", fix)
            return kind, None
        elif len(call.arguments) != 1:
            viewer.error(
                export.start_byte, "bad-value", f"`{name}` takes one object.", "Give it exactly one."
            )
            return kind, None
        else:
            check_strictly(self.constants, viewer)
            if kind not in KINDS and (meant := nearest_name(kind, KINDS, SLIP)):
                message, fix = f"Playbench does not read `{name}`.", f"If you meant `{meant}`, change it."
                viewer.report.warning(source.place(export.start_byte), "unknown-type", message, fix)
            viewer.top = call.arguments[0].members
            return kind, KINDS[kind].show(call.arguments[0], kind, viewer) if kind in KINDS else None
        return "", None

    def place(self, entry: Entry, value: int | None = None) -> Place:
        row = self.rows.get(entry.line)
        if row is None:
            offset = self.top.value.span.start if self.top else 0
        else:
            offset = row.value.start if value is None else row.words[: value + 1][-1].value.span.start
        return self.source.place(offset)._replace(view_line=entry.line)

    def reported_name(self, entry: Entry) -> str | None:
        return self.rows[entry.line].name if entry.line in self.rows else None

    def with_reported_names(self, names: Mapping[Entry, str]) -> Document:
        style, splices = Style.of(self.source, ""), []
        for entry, name in names.items():
            member = self.rows[entry.line].value.members.get("name")
            is_literal = member and self.text[member.span.start] in "'\"" and not member.is_spread
            if member and is_literal and self.reported_name(entry) not in (None, name):
                splices.append(Splice(*member.span, style.string(name)))
        return Declaration(spliced(self.text, sorted(set(splices))), self.file) if splices else self

    def last_place(self, entry: Entry) -> Place:
        return (
            self.source.place(self.rows[entry.line].value.span.stop)
            if entry.line in self.rows
            else entry.place
        )

    def view_line(self, line: int, column: int | None = None) -> int:
        if column is None:
            start = self.source.offset(line)
            column = (
                len(text := self.source.text[start : self.source.line_end(start)]) - len(text.lstrip()) + 1
            )
        offset, (starts, lines) = self.source.offset(line, column), self._lines_by_offset
        entry = self.entry_on(lines[index - 1]) if (index := bisect_right(starts, offset)) else self.root
        while (
            entry.parent
            and offset > (self.rows[entry.line].value.slot or self.rows[entry.line].value.span).stop
        ):
            entry = entry.parent
        return entry.line

    @cached_property
    def _lines_by_offset(self) -> tuple[list[int], list[int]]:
        pairs = sorted((row.value.start, line) for line, row in self.rows.items())
        return [start for start, _ in pairs], [line for _, line in pairs]

    def _placed(self, problem: Problem) -> Problem:
        return replace(problem, view_line=self.view_line(problem.line, problem.column))

    def declared_names(self) -> Iterator[tuple[Entry, int]]:
        for entry in self.root.walk():
            words = self.rows[entry.line].words
            yield from (
                (entry, i)
                for i, word in enumerate(words)
                if word.is_raw_path or isinstance(word.value.data, Ref)
            )

    def names_raw_file(self, entry: Entry, index: int = 0) -> bool:
        row = self.rows.get(entry.line)
        return row is not None and any(word.is_raw_path for word in row.words[index : index + 1])

    @property
    def unshown_refs(self) -> dict[str, Place]:
        shown = {entry.values[index].text for entry, index in self.declared_names()}
        return {id: self.source.place(at.start) for id, at in self.constants.refs.items() if id not in shown}

    @property
    def imported_files(self) -> list[Path]:
        return list(self.constants.imported)

    def written_at(self, span: range) -> list[Entry]:
        if self.draft is None:
            return super().written_at(span)
        draft, outcomes = self.draft
        return [outcomes[entry] for entry in draft.written_at(span) if entry in outcomes]

    @cached_property
    def lifted(self) -> Any:
        """Its own view as data. One edit's result is the next one's start, so it is kept."""
        return self.lift(self)[0]

    def lift(self, view: Document) -> tuple[Any, list[Entry]]:
        """An edited view as data, and the entries that have no place in that."""
        lifter = Lifter(self.game_records)
        return KINDS[self.type].lift(view.root, lifter), lifter.left_over(view.root)

    def edited(self, splices: Sequence[Splice]) -> Document:
        from engine.ogt.typescript.editing import edited  # it builds on this module

        return edited(self, splices)


_parse_once = lru_cache(maxsize=4)(Declaration)


def parse(text: str, file: str) -> Declaration:
    """A check reads a scene for each thing that names it, so large ones that stand alone are kept."""
    is_kept = len(text) > _LARGE and not _NEAR_IMPORT.search(text)
    return (_parse_once if is_kept else Declaration)(text, file)
