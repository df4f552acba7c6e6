"""What the inspector edits of a rule, a line of a rule, a step or an expectation."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from engine.editor.bindings import Binding, bind_block, bind_text
from engine.editor.stage import phrases
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.lines import StageLine, StageLines
from engine.editor.stage.phrase_fields import bind_phrase
from engine.editor.stage.phrases import CHANGES, Phrase
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import spell_name, spell_number
from engine.ogt.tokens import TokenKind, tokenize
from engine.project.session import Session
from engine.sim.script.actions import EFFECTS
from engine.sim.script.verbs import spell_arguments
from engine.sim.stage.conditions import FORMS, Timing
from engine.sim.stage.rule_reader import line_options, window_options
from engine.sim.stage.schemas import STEP, TIME

_TO_THE_END = Field("toTheEnd", Kind.BOOL, True, "It is judged for as long as the run lasts.")
_TIMINGS = {
    Timing.AT.value: "At that time.",
    Timing.BY.value: "At some tick up to that time.",
    Timing.ALWAYS.value: "At every tick.",
    Timing.NEVER.value: "At no tick.",
}
_VALUES = (TokenKind.WORD, TokenKind.STRING, TokenKind.NUMBER)


class Parsed(NamedTuple):
    phrase: Phrase
    seconds: float = 0.0
    timing: Timing = Timing.AT


class LineFields:
    def __init__(self, session: Session, line: StageLine) -> None:
        self._editor, self._lines, self._line = session.model(StageEditor), session.model(StageLines), line
        self._in_rule = line.key == "on"

    @property
    def entry(self) -> Entry | None:
        return self._lines.entry(self._line)

    @property
    def parsed(self) -> Parsed | None:
        """None for a rule's head, and for a line that is too faulty for a form."""
        entry = self.entry
        if entry and self._in_rule and (phrase := phrases.rule_phrase(entry)):
            return Parsed(phrase)
        if entry and entry.key == "at" and (step := phrases.step_phrase(entry)):
            return Parsed(step[1], step[0])
        if entry and entry.key == "expect" and (expectation := phrases.expectation_phrase(entry)):
            return Parsed(*expectation[::-1])
        return None

    @property
    def shape(self) -> Hashable:
        """Whatever decides which fields there are."""
        entry, parsed = self.entry, self.parsed
        form = parsed and (parsed.phrase.verb.name, parsed.timing)
        return entry and (self._editor.file, entry.key, form, bool(entry.first("until")), self._options())

    def fields(self) -> list[Binding]:
        entry, parsed = self.entry, self.parsed
        if entry and entry.key == "on":
            return self._rule_head()
        if parsed is None:
            return []
        verb, found = parsed.phrase.verb, []
        if self._line.key == "expect":
            when = Field("when", Kind.TEXT, "", "When the condition must hold.")
            found.append(
                Binding(when, lambda: self._now.timing.value, self._change_timing, offers=lambda: _TIMINGS)
            )
        if not self._in_rule and parsed.timing in (Timing.AT, Timing.BY):
            found.append(Binding(TIME, lambda: self._now.seconds, lambda new, g: self._write(g, seconds=new)))
        verbs = FORMS if verb is FORMS.get(verb.name) else EFFECTS if self._in_rule else CHANGES
        completions = partial(self._editor.completions, in_rule=self._in_rule)
        return found + bind_phrase(
            lambda: self._now.phrase, lambda new: self._write(phrase=new), verbs, completions
        )

    def options(self) -> list[Binding]:
        """The fields of its block."""
        schema, file, entry = self._options(), self._editor.file, self.entry
        if not (schema and file and entry):
            return []
        unset = () if entry.first("until") else ("until",)
        found = bind_block(file, schema, find=lambda _: self.entry, without=unset)
        if "until" in schema.by_name:
            found.insert(1, Binding(_TO_THE_END, lambda: bool(unset), lambda on, _: self._set_open_end(on)))
        return found

    def reset_options(self) -> None:
        self._edit("Reset the options", lambda entry: edits.drop_block(entry) if entry.has_block else ())

    @property
    def _now(self) -> Parsed:
        parsed = self.parsed
        assert parsed, "the form is rebuilt when the shape changes"
        return parsed

    def _options(self) -> Schema | None:
        parsed, stage = self.parsed, self._editor.stage
        if parsed and not self._in_rule:
            return STEP if self._line.key == "at" else window_options(parsed.timing)
        return line_options(parsed.phrase.verb.name, stage.records) if stage and parsed else None

    def _set_open_end(self, is_open: bool) -> None:
        def change(entry: Entry) -> edits.Edit:
            if is_open:
                return edits.remove_children(entry, entry.all("until"))
            start = window_options(Timing.ALWAYS).values(entry)["from"]
            end = max(self._editor.stage.duration if self._editor.stage else 0, start)
            return edits.put(entry, "until", [spell_number(end)])

        self._edit("Change until", change)

    def _rule_head(self) -> list[Binding]:
        def spellings() -> tuple[str, ...]:
            return self.entry.spellings if self.entry else ()

        def set_command(name: str) -> None:
            self._edit(
                "Change a rule", lambda rule: edits.set_values(rule, [spell_name(name), *spellings()[1:]])
            )

        def set_arguments(text: str) -> None:
            tokens = tokenize(text)
            is_plain = all(token.kind in _VALUES and not token.fault for token in tokens)
            new = [token.spelling for token in tokens] if is_plain else spell_arguments(text.split())
            self._edit("Change a rule", lambda rule: edits.set_values(rule, [*spellings()[:1], *new]))

        def command() -> str:
            return (self.entry and self.entry.name) or ""

        def raised_with() -> list[str]:
            behaviours = self._editor.stage.behaviours.values() if self._editor.stage else ()
            nodes = (node for each in behaviours for node in each.every_node if node.name == command())
            return sorted({" ".join(spell_arguments(node.arguments)) for node in nodes if node.arguments})

        return [
            bind_text(
                "command",
                "The command or action that it answers.",
                command,
                set_command,
                lambda: self._lines.commands,
            ),
            bind_text(
                "arguments",
                "It answers only a command whose arguments begin with these.",
                lambda: " ".join(spellings()[1:]),
                set_arguments,
                raised_with,
                placeholder="any",
            ),
        ]

    def _change_timing(self, timing: str, gesture: Hashable) -> None:
        """One that had no time gets the end of the run, so that a `from` stays before it."""
        is_timed, stage = self._now.timing in (Timing.AT, Timing.BY), self._editor.stage
        self._write(
            timing=Timing(timing), seconds=self._now.seconds if is_timed or not stage else stage.duration
        )

    def _write(self, gesture: Hashable = None, **changes: Any) -> None:
        phrase, seconds, timing = self._now._replace(**changes)

        def change(entry: Entry) -> edits.Edit:
            if entry.key == "expect":
                return phrases.rewrite_expectation(entry, timing, seconds, phrase)
            return phrases.rewrite(entry, phrase.as_rule_line() if self._in_rule else phrase.as_step(seconds))

        self._edit("Change a line", change, gesture)

    def _edit(self, label: str, change: Callable[[Entry], edits.Edit], gesture: Hashable = None) -> None:
        if (entry := self.entry) and (file := self._editor.file):
            file.edit(label, change(entry), gesture=gesture)
