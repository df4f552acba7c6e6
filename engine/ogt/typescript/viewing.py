"""From a declaration's values to the lines of its `.ogt` view, with what is wrong on the way."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from engine.ogt.parser import MAX_CHARACTERS, MAX_PROBLEMS, more_not_listed
from engine.ogt.problems import FileSplice, Refused, Report, Severity
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt
from engine.ogt.typescript import COMPUTED
from engine.ogt.typescript.printing import Style
from engine.ogt.typescript.source import Source
from engine.ogt.typescript.values import Value

_MAX_SUGGESTIONS = 50


class Word(NamedTuple):
    spelling: str
    value: Value
    is_raw_path: bool = False


@dataclass(eq=False, slots=True)
class Row:
    """An entry of the view, and the value that it stands for."""

    key: str
    value: Value
    words: list[Word] = field(default_factory=list)
    children: list["Row"] = field(default_factory=list)
    has_block: bool = False
    """Even when it has no children."""
    name: str | None = None
    is_foreign: bool = False
    """Only a view has such a line: Origin's own `.ogt` does not."""

    def walk(self) -> Iterator["Row"]:
        """Every row below this one, in the view's order."""
        waiting = self.children[::-1]
        while waiting:
            row = waiting.pop()
            yield row
            waiting += row.children[::-1]


class Viewer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.report = Report()
        self.top: Mapping[str, Value] = {}
        """The declaration's own members, on which some inner ones depend."""
        self.unshown: list[tuple[str, Value]] = []
        """Members that Playbench has no use for. Edits keep them, and conversions cannot."""
        self.game_records: set[str] = set()
        self._characters = 0
        self._counts = Counter[Severity]()

    @cached_property
    def style(self) -> Style:
        return Style.of(self.source)

    def spend(self, characters: int) -> None:
        """A constant that is used many times could otherwise make a view of any size."""
        self._characters += characters
        if self._characters > MAX_CHARACTERS:
            message = f"With its constants filled in, this is over the limit of {MAX_CHARACTERS >> 20} MiB."
            raise Refused.file(self.source.file, "too-large", message, "Split it into several files.")

    def _has_room(self, offset: int, severity: Severity) -> bool:
        self._counts[severity] += 1
        if self._counts[severity] == MAX_PROBLEMS + 1:
            self.report.append(more_not_listed(self.source.place(offset), severity))
        return self._counts[severity] <= MAX_PROBLEMS

    def error(self, offset: int, code: str, message: str, fix: str, *repair: FileSplice) -> None:
        if self._has_room(offset, Severity.ERROR):
            self.report.error(self.source.place(offset), code, message, fix, *repair)

    def computed(self, value: Value) -> None:
        if not self._has_room(value.span.start, Severity.WARNING):
            return
        text = " ".join(self.source.text[value.span.start : value.span.stop][:200].split())
        message = f"{excerpt(text)} is computed, and Playbench runs no code, so bakes and runs go without it."
        fix = "Write it as a literal or a constant. The rest can be edited as it is."
        if value.is_computed and value.data.is_unread:
            fix = f"{excerpt(value.data.module)} cannot be read. Check that it is there, is UTF-8 and parses."
        self.report.warning(self.source.place(value.span.start), COMPUTED, message, fix)

    def is_a(self, value: Value, wanted: type, what: str) -> bool:
        """Whether a value is an object or an array that can be looked into. Reports why if it is not."""
        if value.is_computed:
            self.computed(value)
        elif not isinstance(value.data, wanted):
            brackets = "an object, in { }" if wanted is dict else "an array, in [ ]"
            self.error(value.span.start, "bad-value", f"{what} must be {brackets}.", "Write it as one.")
        else:
            for gap in value.gaps:
                self.computed(gap)
        return isinstance(value.data, wanted)

    def missing(self, owner: Value, name: str, what: str, default: Any = None) -> None:
        if owner.gaps:
            return  # a computed spread may well hold it
        fix, repair = "Add it.", []
        if default is not None:
            member = self.style.member(name, self.style.inline(default))
            fix = f"Add `{member}`."
            if owner.literal and owner.literal.slots:
                end = owner.literal.slots[-1].stop
                repair = [FileSplice(end, end, f",{self.style.space}{member}")]
        self.error(owner.span.start, "missing-member", f"{what} needs `{name}`.", fix, *repair)

    def unknown(self, owner: Value, name: str, what: str, known: Collection[str]) -> None:
        value, message = (
            owner.members[name],
            f"{excerpt(name)} is not a member of {what[0].lower()}{what[1:]}.",
        )
        if meant := self._nearest(name, [each for each in known if each not in owner.members]):
            self.error(
                value.start, "unknown-member", message, f"Change it to `{meant}`.", *self.rekey(value, meant)
            )
        else:
            self.error(value.start, "unknown-member", message, f"Use only: {', '.join(known)}.")

    def rekey(self, member: Value, name: str) -> list[FileSplice]:
        """The repair that gives a member another key, if the key is written where the member is."""
        colon = self.source.text.rfind(":", member.start, member.span.start)
        return [FileSplice(member.start, colon, self.style.key(name))] if colon > 0 else []

    def unknown_word(self, value: Value, what: str, known: Collection[str], meant: str | None = None) -> None:
        word = value.data if isinstance(value.data, str) else self.source[value.span]
        message = f"{excerpt(word)} is not {what}."
        if meant := meant or self._nearest(word, known):
            repair = [FileSplice(*value.literal.span, self.style.string(meant))] if value.literal else []
            self.error(value.span.start, "bad-value", message, f"Change it to `{meant}`.", *repair)
        else:
            self.error(value.span.start, "bad-value", message, f"Use one of: {', '.join(known)}.")

    def _nearest(self, name: str, known: Collection[str]) -> str | None:
        return nearest_name(name[:100], known) if len(self.report) < _MAX_SUGGESTIONS else None
