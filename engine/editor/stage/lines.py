"""The lines of a stage that act and judge: rules, timed steps and expectations."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from psygnal import Signal

from engine.editor.stage import phrases
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import top_lines
from engine.editor.stage.phrases import Phrase
from engine.editor.stage.stage_edits import outermost
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Problem
from engine.ogt.spelling import spell_name, spell_number
from engine.project.session import Session
from engine.sim.script.actions import EFFECTS
from engine.sim.script.verbs import Verb
from engine.sim.stage.binding import actions_of, commands_of
from engine.sim.stage.conditions import COMPARE, FORMS, Timing
from engine.sim.stage.rule_reader import WHEN

LineKey = Literal["on", "at", "expect"]

RULE_LINES: Mapping[str, str] = {
    WHEN: "Only while a condition holds.",
    **{name: verb.help for name, verb in EFFECTS.items()},
}
"""What a rule may hold, with a line of help for each."""


class StageLine(NamedTuple):
    """A row of a list, and the inspector's subject."""

    key: LineKey
    number: int
    """Its place among the entries of its key."""
    child: int | None = None
    """For a line of a rule, its place in the rule."""


class StageLines:
    changed = Signal()
    """The lines or their problems."""

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)
        self._problems: dict[int, Problem] | None = None
        self._editor.changed.connect(self._announce)
        session.problems.changed.connect(self._announce)

    def all(self, key: LineKey) -> list[StageLine]:
        """Each rule is followed by its lines."""
        entries = top_lines(self._editor.file.document, key) if self._editor.file else []
        return [
            StageLine(key, number, child)
            for number, entry in enumerate(entries)
            for child in (None, *range(len(entry.children) if key == "on" else 0))
        ]

    def entry(self, line: StageLine) -> Entry | None:
        entries = top_lines(self._editor.file.document, line.key) if self._editor.file else []
        if line.number >= len(entries):
            return None
        entry = entries[line.number]
        return entry if line.child is None else next(iter(entry.children[line.child :]), None)

    def words(self, line: StageLine) -> str:
        """The line as a list shows it, with its options."""
        entry = self.entry(line)
        if entry is None:
            return ""
        words = [entry.key, *entry.spellings]
        if line.key == "on" and line.child is None:
            return " ".join(["On", *entry.spellings])
        if line.key == "at" and (step := phrases.step_phrase(entry)):
            words = [f"{spell_number(step[0])} s:", step[1].as_rule_line()]
        options = ", ".join(" ".join([child.key, *child.spellings]) for child in entry.children)
        return " ".join(words[line.key == "expect" :]) + (f"  ({options})" if options else "")

    def problem(self, line: StageLine) -> Problem | None:
        """The worst one on the line or among its options."""
        entry = self.entry(line)
        if entry is None:
            return None
        if self._problems is None:
            own = [problem for problem in self._session.problems.all if problem.file == entry.file]
            self._problems = {each.line: each for each in sorted(own, key=lambda p: p.severity == "error")}
        last = entry.line if entry.key == "on" else entry.last_line
        return next(filter(None, map(self._problems.get, range(entry.line, last + 1))), None)

    @property
    def selected(self) -> StageLine | None:
        subject = self._session.selection.subject
        return subject if isinstance(subject, StageLine) else None

    def select(self, line: StageLine) -> None:
        self._session.selection.inspect(line)
        self._session.show_panel("inspector")

    @property
    def commands(self) -> list[str]:
        """With the actions, which rules answer too."""
        stage = self._editor.stage
        return sorted({*commands_of(stage), *actions_of(stage)}) if stage else []

    def example(self, verb: Verb, *, in_rule: bool = False) -> Phrase:
        completions = self._editor.completions(in_rule=in_rule)
        return completions.example(verb) if completions else Phrase(verb)

    def add_rule(self, command: str) -> None:
        self._add("on", "Add a rule", f"on {spell_name(command)}")

    def add_step(self, verb: Verb, seconds: float) -> None:
        self._add("at", "Add a step", self.example(verb).as_step(round(seconds, 3)))

    def add_expectation(self, verb: Verb, seconds: float) -> None:
        text = self.example(verb).as_expectation(Timing.BY, max(round(seconds, 3), 1))
        self._add("expect", "Add an expectation", text)

    def add_to_rule(self, line: StageLine, name: str) -> None:
        """One of `RULE_LINES`. Conditions go first."""
        if (rule := self.entry(line._replace(child=None))) and (file := self._editor.file):
            phrase = self.example(FORMS[COMPARE] if name == WHEN else EFFECTS[name], in_rule=True)
            place = 0 if name == WHEN else len(rule.children)
            file.edit("Add a line", edits.insert(rule, phrase.as_rule_line(), place))
            self.select(line._replace(child=place))

    def remove(self, lines: Iterable[StageLine]) -> None:
        if file := self._editor.file:
            entries = outermost(filter(None, map(self.entry, lines)))
            if self.selected:
                self._editor.select()
            file.edit("Remove a line" if len(entries) == 1 else "Remove lines", *map(edits.remove, entries))

    def _add(self, key: LineKey, label: str, text: str) -> None:
        self._editor.add_line(label, text)
        self.select(self.all(key)[-1])

    def _announce(self) -> None:
        self._problems = None
        self.changed.emit()
