"""All of the lint, over one behaviour."""

from engine.ai.behaviour import Behaviour
from engine.ai.lint.flow import lint_branches, lint_machine
from engine.ai.lint.leftovers import lint_leftovers
from engine.ai.lint.logic import traits_of
from engine.ai.lint.names import lint_declarations, lint_operands
from engine.ai.lint.other_releases import lint_release
from engine.ai.lint.places import lint_places
from engine.ai.lint.surroundings import Surroundings
from engine.ai.lint.traps import lint_traps
from engine.ai.lint.utilities import lint_utilities
from engine.ogt.problems import Report


def lint_behaviour(behaviour: Behaviour, report: Report, surroundings: Surroundings | None = None) -> None:
    """Adds warnings in the order of their lines. The behaviour may have errors."""
    if behaviour.entry is None:
        return
    surroundings, found = surroundings or Surroundings(), Report()
    lint_operands(behaviour, surroundings, found)
    lint_leftovers(behaviour, found)
    lint_release(behaviour, found)
    if not behaviour.document.problems.errors:  # these would draw false conclusions from a line left out
        traits = traits_of(behaviour)
        lint_declarations(behaviour, surroundings.users, found)
        lint_branches(behaviour, traits, found)
        lint_machine(behaviour, found)
        lint_traps(behaviour, traits, found)
        lint_utilities(behaviour, traits, found)
    if surroundings.ground:
        lint_places(behaviour, surroundings.ground, found)
    report += sorted(found, key=lambda problem: problem.line)
