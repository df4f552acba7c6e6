"""The lines of rules, steps and expectations as a verb and its arguments."""

from contextlib import suppress
from typing import NamedTuple

from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.spelling import quote, spell_number
from engine.ogt.tokens import tokenize
from engine.sim.script.actions import ACTIONS, EFFECTS
from engine.sim.script.steps import Step, parse_step
from engine.sim.script.verbs import Mistake, Verb, spell_arguments
from engine.sim.stage.conditions import FORMS, Condition, Timing, read_condition
from engine.sim.stage.rule_reader import WHEN, window_options
from engine.sim.stage.schemas import WINDOW

CHANGES = {name: verb for name, verb in ACTIONS.items() if verb.changes}


class Phrase(NamedTuple):
    verb: Verb
    arguments: tuple[str, ...] = ()

    @property
    def slots(self) -> list[str]:
        """An argument for each parameter, empty where it is left out."""
        try:
            return [argument or "" for argument in self.verb.match(self.arguments)]
        except Mistake:
            return [*self.arguments, *[""] * len(self.verb.parameters)][: len(self.verb.parameters)]

    def as_condition(self) -> str:
        return str(Condition(self.verb.name, self.arguments))

    def as_rule_line(self) -> str:
        if self.verb is FORMS.get(self.verb.name):
            return f"{WHEN} {self.as_condition()}"
        return " ".join([self.verb.name, *spell_arguments(self.arguments)])

    def as_step(self, seconds: float) -> str:
        return f"at {spell_number(seconds)} {quote(str(Step(self.verb.name, self.arguments)))}"

    def as_expectation(self, timing: Timing, seconds: float) -> str:
        time = spell_number(seconds)
        when = {Timing.AT: time, Timing.BY: f"by {time}"}.get(timing, timing)
        return f"expect {when} {self.as_condition()}"


def rule_phrase(line: Entry) -> Phrase | None:
    """None for a line that only the text pane can show."""
    if line.key == WHEN:
        return _condition_phrase(line, 0)
    return Phrase(EFFECTS[line.key], EFFECTS[line.key].gather(line.values)) if line.key in EFFECTS else None


def step_phrase(line: Entry) -> tuple[float, Phrase] | None:
    with suppress(Mistake, IndexError):
        step = parse_step(line.values[1].text)
        if step.action in CHANGES:
            return line.values[0].number or 0, Phrase(step.verb, step.arguments)
    return None


def expectation_phrase(line: Entry) -> tuple[Timing, float, Phrase] | None:
    has_word = line.name in set(Timing)
    timing = Timing(line.name or "") if has_word else Timing.AT
    time = line.values[has_word : has_word + 1] if timing in (Timing.AT, Timing.BY) else ()
    phrase = _condition_phrase(line, has_word + len(time))
    return phrase and (timing, (time[0].number or 0) if time else 0, phrase)


def measure_phrase(line: Entry) -> Phrase | None:
    return _condition_phrase(line, 1)


def rewrite(line: Entry, text: str) -> edits.Edit:
    """Give a line another key and values. Its comments stay, and so does its block if the key does."""
    key, *values = [token.spelling for token in tokenize(text)]
    dropped = edits.drop_block(line) if line.has_block and key != line.key else ()
    return [*edits.set_key(line, key), *edits.set_values(line, values), *dropped]


def rewrite_expectation(line: Entry, timing: Timing, seconds: float, phrase: Phrase) -> edits.Edit:
    """A `from` or an `until` goes if the new timing has no use for it."""
    surplus = line.all(*WINDOW.by_name.keys() - window_options(timing).by_name.keys())
    return [*rewrite(line, phrase.as_expectation(timing, seconds)), *edits.remove_children(line, surplus)]


def _condition_phrase(line: Entry, first: int) -> Phrase | None:
    if first >= len(line.values):
        return None
    condition = read_condition(line.values[first:])
    return Phrase(condition.verb, condition.arguments)
