"""Rules, steps and the API stand in for the game, which ends `action` nodes."""

from pathlib import Path

import pytest

from engine import Mistake, load_stage
from engine.ogt import edits, load
from tests.engine.sim.projects import make_stage

MIND = "tree { steps { action open north; command done; wait 99 } }"
STAGE = """
resource Gate {{ free false; starts 0; done 0 }}
entity "a" {{ behaviour "ai/guard.ogt" }}
on done {{ add Gate.done 1 }}
{}
"""


@pytest.fixture
def start(tmp_path):
    return lambda lines="", mind=MIND: load_stage(make_stage(tmp_path, STAGE.format(lines), guard=mind))


def events_of(run, ticks):
    events = []
    run.on_action("open", events.append)
    run.step(ticks)
    return [(event.tick, event.result) for event in events]


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        ("on open { finish self success }", (1, "success")),
        ("on open { finish self success { after 0.5 } }", (30, "success")),
        (
            'on open { when Gate.free; finish self success { after 0.1 } } at 0.75 "set:Gate.free=true"',
            (45, "success"),
        ),
        (
            "on open south { finish self failure } on open north { finish self success { after 0.2 } }",
            (12, "success"),
        ),
        (
            "on open { when Gate.free; finish self success } on open { finish self failure { after 0.5 } }",
            (30, "failure"),
        ),
        ('at 0.25 "finish:a:failure:open"', (15, "failure")),
    ],
)
def test_a_stage_ends_an_action(start, lines, end):
    assert events_of(start(lines), 50)[:2] == [(0, "started"), end]


def test_a_rule_with_no_finish_runs_at_the_start_and_the_other_at_the_end(start):
    run = start(
        "on open { add Gate.starts 1 } on open { set Gate.free true; finish self success { after 1 } }"
    )
    run.step(60)
    assert (run.get("Gate.starts"), run.get("Gate.free")) == (1, False)
    before = run.snapshot()
    run.step(5)
    assert (run.get("Gate.starts"), run.get("Gate.free"), run.get("Gate.done")) == (1, True, 1)
    after = run.hash()
    run.restore(before)
    for _ in range(5):
        run.step()
    assert run.hash() == after


def test_an_interrupted_action_is_not_finished(start):
    run = start(
        "on open { set Gate.free true; finish self success { after 1 } }",
        "tree { timeout 0.5 { action open } }",
    )
    assert events_of(run, 40) == [(0, "started"), (30, "interrupted"), (31, "started")]
    run.step(200)
    assert not run.get("Gate.free")


def test_a_script_finishes_an_action_as_the_game_does(start):
    run = start()
    assert not run.finish("a")
    with pytest.raises(Mistake, match="a is not running an action"):
        run.do("finish:a:success")
    run.on_action(
        "open", lambda event: event.args == ("north",) and run.finish(event.entity, name=event.name)
    )
    run.step(3)
    assert run.get("Gate.done") == 1


def test_a_delay_that_cannot_work_is_reported(start):
    run = start("on done { finish self success { after 1 } }")
    assert "idle-after" in [warning.code for warning in run.warnings]


def test_a_playtest_whose_action_nothing_finishes_is_warned_and_mended(start):
    (warning,) = (each for each in start("expect never Gate.done").warnings if each.code == "endless-action")
    path = Path(warning.file)
    path.write_text(edits.apply(load(path), warning.repair).text)
    run = load_stage(path)
    run.step(62)
    assert (run.get("Gate.done"), [each.code for each in run.warnings]) == (1, ["later-node"])
