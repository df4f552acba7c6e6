"""A stage's rules, steps and expectations with what each argument means, for edits that follow a name."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from engine.editor.stage import phrases
from engine.editor.stage.phrases import Phrase
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.spelling import quote, spell_name
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake, Parameter, numbers_in
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import FORMS, Condition
from engine.sim.stage.description import Stage


class Argument(NamedTuple):
    parameter: Parameter
    value: Any
    text: str


class BoundLine(NamedTuple):
    line: Entry
    verb: str
    arguments: list[Argument]

    def reworded(self, texts: Mapping[int, str]) -> edits.Edit:
        """With new texts for some arguments, by their index."""
        line, old = self.line, [argument.text for argument in self.arguments]
        if line.key == "at" and texts:
            step = Step(self.verb, tuple(texts.get(at, text) for at, text in enumerate(old)))
            return edits.set_value(line, 1, quote(str(step)))
        # A point is several values but one argument, and keywords come first, so words pair up from the end.
        values = [at for at, value in enumerate(line.values) if value.number is None]
        words = [at for at, text in enumerate(old) if not numbers_in(text)]
        return [
            splice
            for value, word in zip(reversed(values), reversed(words), strict=False)
            if word in texts
            for splice in edits.set_value(line, value, spell_name(texts[word]))
        ]


def bound_lines(stage: Stage, top: Entry) -> Iterator[BoundLine]:
    """Faulty lines are left out."""
    for line, phrase, in_rule in phrases_in(top):
        verb = phrase.verb
        try:
            kind = Condition if verb.name in FORMS else Step
            values = bind(stage, kind(verb.name, phrase.arguments), in_rule=in_rule).values
        except Mistake:
            continue
        arguments = map(Argument, verb.parameters, values, phrase.slots)
        yield BoundLine(line, verb.name, [argument for argument in arguments if argument.text])


def phrases_in(top: Entry) -> Iterator[tuple[Entry, Phrase, bool]]:
    """Each line that acts or judges, and whether it is in a rule."""
    for line in (line for rule in top.all("on") for line in rule.children):
        if phrase := phrases.rule_phrase(line):
            yield line, phrase, True
    for line in top.all("at", "expect"):
        if timed := phrases.step_phrase(line) if line.key == "at" else phrases.expectation_phrase(line):
            yield line, timed[-1], False
    for line in top.all("measure"):
        if phrase := phrases.measure_phrase(line):
            yield line, phrase, False
