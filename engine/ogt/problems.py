"""What is wrong with a file, where, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from engine.ogt.advice import for_declaration


class Severity(StrEnum):
    ERROR = "error"  # stops the file from loading
    WARNING = "warning"


class Splice(NamedTuple):
    """Replaces the characters from `start` up to `stop` of a document with `text`."""

    start: int
    stop: int
    text: str


class FileSplice(Splice):
    """A splice of a declaration's own text, and not of its view."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The splices must be in order, and must not overlap."""
    pieces, done = [], 0
    for splice in splices:
        if splice.start < done:
            raise ValueError("two edits change the same text")
        pieces += [text[done : splice.start], splice.text]
        done = splice.stop
    return "".join([*pieces, text[done:]])


@dataclass(frozen=True)
class Problem:
    """Lines and columns count from 1; a problem of the whole file is on line 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    fix: str = ""
    repair: tuple[Splice, ...] = field(default=(), compare=False)
    """The edit that carries out `fix`, where that is mechanical."""
    tick: int | None = None
    """When it first happened, if it happened in a run."""
    entity: str = ""
    others: int = 0
    """How many more entities it befell."""
    seed: int | None = None
    """Of the playtest in which it happened."""
    view_line: int = field(default=0, compare=False)

    @property
    def entry_line(self) -> int:
        """The `line` of the entry that it is about, which in a declaration is not the file's line."""
        return self.view_line or self.line

    @property
    def advice(self) -> str:
        """The message and its fix."""
        return f"{self.message} {self.fix}".strip()

    @property
    def sentence(self) -> str:
        """The message, after its tick and entity if it has them."""
        who = f"{self.entity} and {self.others:,} more" if self.entity and self.others else self.entity
        seed = "" if self.seed is None else f" of seed {self.seed}"
        when = ", ".join(filter(None, ["" if self.tick is None else f"Tick {self.tick}{seed}", who]))
        return f"{when}: {self.message}" if when else self.message

    def __str__(self) -> str:
        text = f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.sentence} {self.fix}"
        return f"{text.rstrip()} [{self.code}]"

    def as_json(self) -> dict[str, object]:
        names = ("file", "line", "column", "severity", "code", "message", "fix")
        of_run = () if self.tick is None else ("tick", "entity", "others", "seed")
        return {name: getattr(self, name) for name in (*names, *of_run)}


def failing(problems: Iterable[Problem], strict: bool = False) -> list[Problem]:
    """Those that fail a command: errors, and with `strict` warnings too."""
    return [problem for problem in problems if strict or problem.severity is Severity.ERROR]


class Refused(Exception):
    """Input that cannot be used. Front ends show its problems instead of a traceback."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def file(cls, file: object, code: str, message: str, fix: str = "", line: int = 1) -> "Refused":
        return cls.at(Place(str(file), line), code, message, fix)

    @classmethod
    def at(cls, at: "Located", code: str, message: str, fix: str = "") -> "Refused":
        return cls(problem_at(at, Severity.ERROR, code, message, fix))


class Located(Protocol):
    """Anything with a place in a file, such as an entry."""

    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class Place(NamedTuple):
    file: str
    line: int = 1
    column: int = 1
    view_line: int = 0
    """In a TypeScript declaration, the `line` of the entry that stands here."""


def place_of(at: Located) -> Place:
    """Where something stands in its file as that is saved."""
    return at if isinstance(at, Place) else getattr(at, "place", None) or Place(at.file, at.line, at.column)


def problem_at(
    at: Located, severity: Severity, code: str, message: str, fix: str, *repair: Splice
) -> Problem:
    file, line, column, view_line = place_of(at)
    if file.lower().endswith(".ts"):
        message, fix = for_declaration(message, fix)
    return Problem(file, line, column, severity, code, message, fix, repair, view_line=view_line)


class Report(list[Problem]):
    """Collects problems while a reader carries on, so that one pass finds them all."""

    def error(self, at: Located, code: str, message: str, fix: str = "", *repair: Splice) -> None:
        self.append(problem_at(at, Severity.ERROR, code, message, fix, *repair))

    def warning(self, at: Located, code: str, message: str, fix: str = "", *repair: Splice) -> None:
        self.append(problem_at(at, Severity.WARNING, code, message, fix, *repair))

    @property
    def errors(self) -> list[Problem]:
        return failing(self)

    def refuse_errors(self) -> None:
        if self.errors:
            raise Refused(*self.errors)
