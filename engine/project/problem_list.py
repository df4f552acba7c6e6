"""All that is wrong with a project, from whoever found it."""

from collections.abc import Hashable, Iterable
from pathlib import Path

from psygnal import Signal

from engine.ogt.problems import Problem, Severity


class ProblemList:
    changed = Signal()

    def __init__(self) -> None:
        self._by_source: dict[Hashable, tuple[Problem, ...]] = {}
        self._sorted: list[Problem] | None = None

    def publish(self, source: Hashable, problems: Iterable[Problem]) -> None:
        """Replace what a source (a check, the bake, the simulation) said before."""
        before = self._by_source.get(source, ())
        self._by_source[source] = tuple(problems)
        if before or self._by_source[source]:
            self._sorted = None  # equal problems may hold newer repairs
        if before != self._by_source[source]:
            self.changed.emit()

    @property
    def all(self) -> list[Problem]:
        """Errors first. What two sources both found is listed once."""
        if self._sorted is None:
            found = dict.fromkeys(problem for problems in self._by_source.values() for problem in problems)
            self._sorted = sorted(
                found, key=lambda p: (p.severity != Severity.ERROR, p.file, p.line, p.column)
            )
        return self._sorted

    def of(self, path: Path) -> list[Problem]:
        return [problem for problem in self.all if problem.file == str(path)]
