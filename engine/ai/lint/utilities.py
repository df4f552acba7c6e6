"""Scores and options that do not choose as they seem to."""

import math
from collections.abc import Mapping

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.kinds.utility import INERTIA
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.logic import Traits, guards_of
from engine.ai.node import Node, spell_term
from engine.ai.wording import mention
from engine.ogt.problems import Report


def lint_utilities(behaviour: Behaviour, traits: Mapping[Node, Traits], report: Report) -> None:
    for utility in behaviour.own_nodes:
        if utility.kind is grammar.UTILITY:
            options = [option for option in utility.children if option.scores]
            _hopeless(options, utility.option(INERTIA.name), report)
            _inertia(utility, options, traits, report)
            for option in options if len(options) > 1 else ():
                _guards(option, report)


def _bounds(option: Node) -> tuple[float, float]:
    """The lowest and the highest that it can score."""
    constants = [score.input for score in option.scores if not isinstance(score.input, str)]
    product = math.prod(constants)
    return (product, product) if len(constants) == len(option.scores) else (min(product, 0), max(product, 0))


def _hopeless(options: list[Node], inertia: float, report: Report) -> None:
    floors = {option: _bounds(option)[0] + min(inertia, 0) for option in options}
    leader = max(floors, key=floors.__getitem__, default=None)
    for option in options:
        best = _bounds(option)[1]
        if best <= 0:
            message = "This option can never run: it never scores above 0."
            Lint.NEVER_RUNS.warn(report, option.entry, message, "Raise its constant score.")
        elif leader and (best, -option.index) < (floors[leader], -leader.index):
            message = f"This option can never run: {mention(leader)} always scores more, or as much."
            Lint.NEVER_RUNS.warn(report, option.entry, message, "Lower that option's constant score.")


def _inertia(utility: Node, options: list[Node], traits: Mapping[Node, Traits], report: Report) -> None:
    """Inertia is added, so it keeps an option alive at a score of 0."""
    inertia, entry = utility.option(INERTIA.name), utility.entry.first(INERTIA.name)
    for option in options if entry and inertia > 0 else ():
        rival = max((_bounds(other)[0] for other in options if other is not option), default=0)
        if entry and traits[option].can_run and _bounds(option)[0] == 0 and rival < inertia:
            message = f"Inertia is added to a score, so {mention(option)} can go on running at a score of 0."
            fix = f"Add an option with a constant score above {spell_term(inertia)}, for it to give way to."
            Lint.INERTIA_HOLDS.warn(report, entry, message, fix)
            return


def _guards(option: Node, report: Report) -> None:
    """A check that no score mirrors fails the whole utility."""
    for guard in guards_of(option):
        if not set(guard.operands) & set(option.operands):
            message = "If this option wins and this check fails, the utility fails: it tries no other option."
            fix = "Make it a score with the `step` curve, so that another option wins."
            Lint.NO_RUNNER_UP.warn(report, guard.entry, message, fix)
            return
