import pytest

from engine.sim.history.history import History
from tests.engine.sim.projects import GUARD, YARD

CHASED = YARD + 'at 0.5 "teleport:hero:-9,0,3"'

EDITS = {
    "a field": (CHASED.replace("speed 2", "speed 3"), GUARD),
    "a field that a rule has changed": (CHASED.replace("hp 100", "hp 50"), GUARD),
    "an entity": (CHASED.replace('entity "hero"', 'entity "extra" { NavAgent }; entity "hero"'), GUARD),
    "a state's shape": (CHASED, GUARD.replace("chase", "wait 1")),
    "a key": (CHASED, GUARD.replace("key alert 0", "key alert 5")),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_and_its_undo_leave_the_run_as_it_was(loaded_stage_of, edit):
    untouched, history = (History(loaded_stage_of(CHASED)) for _ in range(2))
    for each in (untouched, history):
        each.advance(200)
    stage, guard = EDITS[edit]
    history.revise(loaded_stage_of(stage, guard=guard))
    assert history.simulation.hash() != untouched.simulation.hash()
    history.revise(loaded_stage_of(CHASED))
    for _ in range(2):
        assert history.simulation.hash() == untouched.simulation.hash()
        for each in (untouched, history):
            each.advance(100)
