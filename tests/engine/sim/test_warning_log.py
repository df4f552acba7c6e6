from engine import load_stage
from engine.sim.history.history import History
from engine.sim.script.steps import step
from tests.engine.sim.projects import make_stage

LATE = "machine { state calm { stop; to odd { check Go.on; after 0.5 } }; state odd { check nope } }"
IMP = 'resource Go { on true }; entity "imp" { behaviour "ai/imp.ogt" }'


def when(warnings):
    return [(warning.code, warning.entity, warning.tick) for warning in warnings]


def test_a_warning_has_its_entity_and_the_first_tick_that_shows_it(simulate):
    simulation = simulate(IMP, imp=LATE)
    while simulation.tick == 0 or simulation.get("imp.state") == "calm":
        assert simulation.warnings == []
        simulation.advance(1)
    tick = simulation.tick
    simulation.advance(500)
    assert when(simulation.warnings) == [("unknown-operand", "imp", tick)]
    assert f"Tick {tick}, imp: " in str(simulation.warnings[0])


def test_a_crowd_gets_one_warning(simulate):
    crowd = "".join(f'entity "imp{n}" {{ behaviour "ai/imp.ogt" }}' for n in range(50))
    simulation = simulate(
        crowd + "on hit { add self.Foe.hp 1 }; entity x { Foe { hp 1 } }", imp="tree { command hit }"
    )
    simulation.advance(100)
    assert [(each.entity, each.others) for each in simulation.warnings] == [("imp0", 49)]


def test_restoring_brings_back_the_warnings_of_the_snapshot(tmp_path):
    run = load_stage(make_stage(tmp_path, IMP, imp=LATE))
    of_files, early = run.warnings, run.snapshot()
    run.step(60)
    warned, late = run.warnings, run.snapshot()
    assert len(warned) == len(of_files) + 1
    run.restore(early)
    assert run.warnings == of_files
    run.restore(late)
    run.step(5)
    assert run.warnings == warned


def test_a_history_keeps_its_warnings_until_the_past_is_changed(loaded_stage_of):
    history = History(loaded_stage_of(IMP, imp=LATE))
    history.advance(400)
    for tick in (5, 390, 20):
        history.seek(tick)
        assert when(history.warnings) == [("unknown-operand", "imp", 31)]
    history.perform(step("set", "Go.on", False))
    history.advance(40)
    assert history.warnings == []
    history.perform(step("set", "Go.on", True))
    history.advance(40)
    assert when(history.warnings) == [("unknown-operand", "imp", 61)]


def test_warnings_follow_their_lines_through_an_edit_of_comments(loaded_stage_of):
    body = IMP + '; entity "x"; at 0.1 "restart:x"'
    history = History(loaded_stage_of(body, imp=LATE))
    history.advance(100)
    lines = [warning.line for warning in history.warnings]
    history.revise(loaded_stage_of(f"# a note\n{body}", imp=f"# another\n{LATE}"))
    history.advance(100)
    assert [warning.line - 1 for warning in history.warnings] == lines
    assert len(lines) == 2
