"""Forms for the lines of a stage that act and judge: rules, timed steps and expectations."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from PySide6.QtWidgets import QLayout, QScrollArea, QScrollBar, QWidget

from engine.editor.stage import phrases
from engine.editor.stage.phrases import CHANGES, Phrase
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Schema
from engine.ogt.spelling import spell_name
from engine.project.session import Session
from engine.sim.script.actions import EFFECTS
from engine.sim.script.verbs import Verb
from engine.sim.stage.binding import commands_of
from engine.sim.stage.conditions import COMPARE, FORMS, Timing
from engine.sim.stage.rule_reader import play_options, window_options
from engine.sim.stage.schemas import STEP, TIME
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.parts import (
    STRETCH,
    EmptyState,
    column,
    describe,
    follow,
    holding,
    icon_button,
    label,
    row,
    scrolling,
)
from widgets.stage.line_options import OptionsButton
from widgets.stage.pickers import PhraseEditor, Picker, choices_button
from widgets.stage.rebuilding import StageForm

Address = tuple[int, ...]

MAX_LINES = 60
"""More steps than this, as a long recording makes, are left to the text pane."""

_TIME_WIDTH = 72
_TIGHT = theme.GAP // 2


class _LinesForm(StageForm):
    key: str
    """Of the stage's entries that it shows."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        follow(self, session.problems.changed, self.refresh)
        follow(self, self.stage_editor.added, self._note_addition)
        self._has_grown = False

    def scrolling(self) -> QScrollArea:
        """It shows a line that was just added."""
        area = scrolling(self)
        area.verticalScrollBar().rangeChanged.connect(partial(self._follow_growth, area.verticalScrollBar()))
        self.refresh()
        return area

    def _note_addition(self, key: str) -> None:
        self._has_grown = key == self.key

    def _follow_growth(self, bar: QScrollBar, low: int, high: int) -> None:
        if self._has_grown and high:
            self._has_grown = False
            bar.setValue(high)

    def lines(self) -> list[Entry]:
        return (
            self.stage_editor.file.document.root.all(self.key)[:MAX_LINES] if self.stage_editor.file else []
        )

    def overflow(self) -> QWidget:
        """Says how many lines are not shown."""
        notice = label(role="dim", wrap=True)

        def show() -> None:
            count = len(self.stage_editor.file.document.root.all(self.key)) if self.stage_editor.file else 0
            notice.setText(f"The first {MAX_LINES} of {count:,}. The rest are in the stage's text.")
            notice.setVisible(count > MAX_LINES)

        self.refreshers.append(show)
        return notice

    def entry(self, address: Address) -> Entry:
        found = self.stage_editor.file and self.stage_editor.file.document.at(address)
        assert found, "the form is rebuilt when lines come or go"
        return found

    def write(self, address: Address, text: str) -> None:
        if self.stage_editor.file:
            self.stage_editor.file.edit("Change a line", phrases.rewrite(self.entry(address), text))

    def editor(self, verb: Verb, verbs: Mapping[str, Verb], *, in_rule: bool = False) -> PhraseEditor:
        return PhraseEditor(verb, verbs, partial(self.stage_editor.vocabulary, in_rule=in_rule))

    def example(self, verb: Verb, *, in_rule: bool = False) -> Phrase:
        vocabulary = self.stage_editor.vocabulary(in_rule=in_rule)
        return vocabulary.example(verb) if vocabulary else Phrase(verb)

    def time_field(self) -> NumberField:
        field = NumberField(TIME.low, None, TIME.unit)
        field.setFixedWidth(_TIME_WIDTH)
        describe(field, "Time", TIME.help)
        return field

    def line_row(
        self, address: Address, *controls: QWidget | None, options: Callable[[], Schema | None] | None = None
    ) -> QLayout:
        """The controls and the line's own buttons, and under them whatever is wrong with it."""
        remove = icon_button("close", "Remove", partial(self._remove, address))
        fault = label(role="error", wrap=True)

        def show_fault() -> None:
            entry = self.entry(address)
            found = (p for p in self.session.problems.all if (p.file, p.line) == (entry.file, entry.line))
            fault.setText(next((f"{problem.message} {problem.fix}" for problem in found), ""))
            fault.setVisible(bool(fault.text()))

        self.refreshers.append(show_fault)
        openers = [OptionsButton(self.stage_editor, address, options)] if options else []
        self.refreshers += [opener.refresh for opener in openers]
        line = row(*controls, *openers, remove, gap=_TIGHT)
        line.setStretch(len(controls) - 1, 1)
        return column(line, fault, gap=0)

    def _remove(self, address: Address) -> None:
        if self.stage_editor.file:
            self.stage_editor.file.edit("Remove a line", edits.remove(self.entry(address)))


class RulesForm(_LinesForm):
    """What the game does when a behaviour raises a command."""

    key = "on"

    def shape(self) -> Hashable:
        rules = self.lines()
        verbs = [
            (line.address, line.key, phrases.rule_phrase(line)) for rule in rules for line in rule.children
        ]
        return *(rule.address for rule in rules), *(
            (at, key, found and found.verb.name) for at, key, found in verbs
        )

    def build(self) -> QWidget:
        add = choices_button(
            "Add a rule", lambda: {name: partial(self._add_rule, name) for name in self._commands()}
        )
        if not self.lines():
            return EmptyState("lightning-bolt-outline", "A rule says what a behaviour's command does.", add)
        rules = [self._rule(rule) for rule in self.lines()]
        return holding(
            column(
                row(label("Rules", bold=True), STRETCH, add),
                *rules,
                self.overflow(),
                STRETCH,
                margin=theme.GAP,
            )
        )

    def _commands(self) -> list[str]:
        return sorted(commands_of(self.stage_editor.chosen.stage)) if self.stage_editor.chosen.stage else []

    def _add_rule(self, command: str) -> None:
        self.stage_editor.add_line("Add a rule", f"on {spell_name(command)}")

    def _rule(self, rule: Entry) -> QWidget:
        address, command = rule.address, Picker("Command", self._commands)
        command.setMinimumContentsLength(12)
        command.picked.connect(
            lambda name: self.write(
                address, " ".join(["on", spell_name(name), *self.entry(address).spellings[1:]])
            )
        )
        self.refreshers.append(lambda: command.show_value(self.entry(address).name or ""))
        add = choices_button("Add", partial(self._additions, address))
        head = self.line_row(address, label("On", bold=True), command, add, STRETCH)
        lines = [self._line(line, found) for line in rule.children if (found := phrases.rule_phrase(line))]
        card = holding(column(head, *lines, margin=_TIGHT + 2, gap=_TIGHT))
        card.setObjectName("card")
        return card

    def _additions(self, address: Address) -> dict[str, Callable[[], object]]:
        def add(verb: Verb) -> None:
            phrase, is_condition = self.example(verb, in_rule=True), verb.name in FORMS
            if self.stage_editor.file:
                text = f"when {phrase.as_condition()}" if is_condition else phrase.as_rule_line()
                self.stage_editor.file.edit(
                    "Add a line", edits.insert(self.entry(address), text, 0 if is_condition else None)
                )

        effects = {f"{name}\t{verb.help}": partial(add, verb) for name, verb in EFFECTS.items()}
        return {"when\tOnly while a condition holds.": partial(add, FORMS[COMPARE]), **effects}

    def _line(self, line: Entry, phrase: Phrase) -> QLayout:
        address, is_condition = line.address, line.key == "when"
        editor = self.editor(phrase.verb, FORMS if is_condition else EFFECTS, in_rule=True)
        editor.edited.connect(
            lambda new: self.write(
                address, f"when {new.as_condition()}" if is_condition else new.as_rule_line()
            )
        )
        self.refreshers.append(lambda: editor.show_phrase(phrases.rule_phrase(self.entry(address)) or phrase))
        if is_condition:
            return self.line_row(address, label("when", "dim"), editor)
        return self.line_row(address, editor, options=self._play_options if line.key == "play" else None)

    def _play_options(self) -> Schema | None:
        return (
            play_options(self.stage_editor.chosen.stage.records) if self.stage_editor.chosen.stage else None
        )


class StepsForm(_LinesForm):
    """What happens at set times."""

    key = "at"

    def _steps(self) -> dict[Address, tuple[float, Phrase]]:
        return {line.address: found for line in self.lines() if (found := phrases.step_phrase(line))}

    def shape(self) -> Hashable:
        return tuple((address, phrase.verb.name) for address, (_, phrase) in self._steps().items())

    def build(self) -> QWidget:
        add = choices_button(
            "Add a step",
            lambda: {f"{name}\t{verb.help}": partial(self._add, verb) for name, verb in CHANGES.items()},
        )
        if not self._steps():
            return EmptyState(
                "clock-outline", "A step happens at a set time. Saved inputs become steps.", add
            )
        rows = [self._row(address, phrase) for address, (_, phrase) in self._steps().items()]
        return holding(
            column(
                row(label("Steps", bold=True), STRETCH, add),
                *rows,
                self.overflow(),
                STRETCH,
                margin=theme.GAP,
                gap=_TIGHT,
            )
        )

    def _add(self, verb: Verb) -> None:
        self.stage_editor.add_line(
            "Add a step", self.example(verb).as_step(round(self.stage_editor.run.seconds, 3))
        )

    def _row(self, address: Address, phrase: Phrase) -> QLayout:
        time, editor = self.time_field(), self.editor(phrase.verb, CHANGES)
        time.edited.connect(lambda seconds: self.write(address, editor.phrase.as_step(seconds)))
        editor.edited.connect(lambda new: self.write(address, new.as_step(time.value)))

        def show() -> None:
            if found := phrases.step_phrase(self.entry(address)):
                time.show_value(found[0])
                editor.show_phrase(found[1])

        self.refreshers.append(show)
        return self.line_row(address, time, editor, options=lambda: STEP)


class ExpectationsForm(_LinesForm):
    """What should happen."""

    key = "expect"

    def _expectations(self) -> dict[Address, tuple[Timing, float, Phrase]]:
        return {line.address: found for line in self.lines() if (found := phrases.expectation_phrase(line))}

    def shape(self) -> Hashable:
        return tuple((address, phrase.verb.name) for address, (_, _, phrase) in self._expectations().items())

    def build(self) -> QWidget:
        rows = [self._row(address, phrase) for address, (_, _, phrase) in self._expectations().items()]
        if not rows:
            return EmptyState(
                "flask-outline", "Select an agent at a moment that matters, then choose Expect this."
            )
        return holding(column(*rows, self.overflow(), STRETCH, gap=_TIGHT))

    def additions(self) -> dict[str, Callable[[], object]]:
        def add(verb: Verb) -> None:
            seconds = max(round(self.stage_editor.run.seconds, 3), 1)
            self.stage_editor.add_line(
                "Add an expectation", self.example(verb).as_expectation(Timing.BY, seconds)
            )

        return {f"{name}\t{verb.help}": partial(add, verb) for name, verb in FORMS.items()}

    def _row(self, address: Address, phrase: Phrase) -> QLayout:
        timing = Picker("When", lambda: Timing, is_open=False)
        timing.setMinimumContentsLength(5)
        time, editor = self.time_field(), self.editor(phrase.verb, FORMS)

        def write(new: Phrase) -> None:
            if self.stage_editor.file:
                change = phrases.rewrite_expectation(
                    self.entry(address), Timing(timing.currentText()), time.value, new
                )
                self.stage_editor.file.edit("Change a line", change)

        def show() -> None:
            if found := phrases.expectation_phrase(self.entry(address)):
                timing.show_value(found[0])
                time.setEnabled(found[0] in (Timing.AT, Timing.BY))
                time.show_value(found[1]) if time.isEnabled() else time.clear()
                editor.show_phrase(found[2])

        timing.picked.connect(lambda: write(editor.phrase))
        time.edited.connect(lambda: write(editor.phrase))
        editor.edited.connect(write)
        self.refreshers.append(show)
        return self.line_row(
            address, timing, time, editor, options=lambda: window_options(Timing(timing.currentText()))
        )
