from typing import get_args

import pytest

from engine.sim.actions import HANDLERS
from engine.sim.conditions import JUDGES
from engine.sim.script.actions import ACTIONS, ActionName
from engine.sim.script.reports import REPORTS
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import FORMS, FormName, parse_condition


def test_every_action_has_one_handler():
    assert set(ACTIONS) == set(get_args(ActionName))
    assert set(HANDLERS) == {name for name, verb in ACTIONS.items() if verb.changes}
    assert set(REPORTS) == ACTIONS.keys() - HANDLERS.keys() - {"pause", "resume", "advance", "quit"}


def test_every_form_of_condition_has_a_judge():
    assert set(FORMS) == set(JUDGES) == set(get_args(FormName))


@pytest.mark.parametrize(
    ("stored", "compared", "is_equal"),
    [
        ("1000000", "1000001", False),
        ("1000000", "1000000.5", False),
        ("1000000", "1000000", True),
        ("0.1", "0.1", True),
        ("0.30000001", "0.3", True),
        ("123456.789", "123456.789", True),
        ("0.1", "0.1001", False),
    ],
)
def test_is_allows_for_rounding_and_no_more(simulate, stored, compared, is_equal):
    simulation = simulate(f"resource Score {{ n {stored} }}")
    verdict = simulation.judge.verdict(bind(simulation.stage, parse_condition(f"Score.n is {compared}")))
    assert verdict.holds == is_equal
    assert "e+" not in verdict.found
