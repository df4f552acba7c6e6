"""Operands, dumps, the blackboard, limits and live edits."""

import json
from random import Random

import pytest

from engine.ai import allocation
from engine.ai.components import AI_AGENT
from engine.ai.explain import why
from engine.ogt.problems import Refused
from engine.world.records import PRESENT
from tests.engine.ai import generate
from tests.engine.ai.bench import FOE, Bench, alone


@pytest.mark.parametrize(
    "test",
    [
        *("Foe.exact is 0.1", "Foe.debt is -3", "Foe.hurt", "Foe.post is 13", "Foe.post.z is 12"),
        *(
            "Foe.cell is 10",
            "Foe.turn.w is 0.5",
            "Foe.friend is self",
            "Game.pace is 2.5",
            "NavAgent.speed is 3.5",
        ),
    ],
)
def test_fields_of_every_type_are_read(test):
    bench = Bench(f"tree {{ check {test} }}")
    bench.hero((0, 0, 0))
    agent = bench.agent()
    bench.row(FOE, agent)["friend"] = bench.world.handle(agent)
    bench.tick()
    assert bench.ai.dump(agent)["status"] == "success"


@pytest.mark.parametrize(
    "name",
    ["Foe.title", "Foe.cell.z", "Foe.hp.x", "og.NavAgent.speed", "position.x", "Perception.sight", '"a b"'],
)
def test_what_origin_cannot_read_is_unknown(name):
    bench = alone(f"tree {{ check {name} not 77 }}")
    assert (bench.statuses(1), len(bench.warnings())) == ("f", 1)


def test_a_key_hides_a_field_only_once_it_is_set():
    bench = alone("tree { sequence { check Foe.hp is 42; set Foe.hp 1 } }")
    assert bench.statuses(2) == "sf"


def test_a_warning_suggests_the_nearest_name_or_the_missing_component():
    bench = alone("tree { selector { check Foe.hpp; check Foe.hp } }")
    bench.row(FOE)[PRESENT] = False
    bench.tick()
    assert [warning.fix for warning in bench.warnings()] == [
        "Did you mean `Foe.hp`?",
        "Give the agent that component.",
    ]


def test_dump_ai():
    bench = Bench(
        'name "imp"; key home 1 2 3; machine { state idle; initial hunt;'
        "state hunt { check Foe.hp above 2.0; cooldown 2.0 { Sequence go { chase target } } } }"
    )
    bench.agent(senses={})
    bench.hero((0, 0, 4))
    with pytest.raises(ValueError, match="has not thought"):
        bench.ai.dump(0)
    bench.tick()
    dump = json.loads(json.dumps(bench.ai.dump(0)))
    board, hero = dump.pop("blackboard"), bench.world.handle(1)
    assert dump == {
        "entity": "agent0",
        "behaviour": "imp",
        "kind": "machine",
        "state": "hunt",
        "node": "chase target",
        "path": "state hunt > cooldown 2.0 > Sequence go > chase target",
        "status": "running",
        "sees": True,
        "target": hero,
        "changes": 1,
        "perception": {
            "sees": True,
            "target": hero,
            "lastSeen": [0, 0, 4],
            "sinceSeen": 0,
            "heard": False,
            "sinceHeard": 1e6,
        },
    }
    assert (len(board), board["home"], board["target"]) == (13, {"x": 1, "y": 2, "z": 3}, {"entity": hero})
    assert bench.behaviours[0].nodes[0].dump_name == "check Foe.hp above 2"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("sees", True, "built-in"),
        ("alarn", 1, "Did you mean `alarm`"),
        ("alarm", "x", "one number"),
        ("alarm", (1, 2), "three"),
    ],
)
def test_a_bad_write_changes_nothing(name, value, message):
    bench = alone("tree { check alarm }")
    bench.tick()
    before = bench.world.hash()
    with pytest.raises(ValueError, match=message):
        bench.ai.set_key(0, name, value)
    assert bench.world.hash() == before
    bench.ai.set_key(0, "alarm", 2)
    assert bench.statuses(1) == "s"


def test_commands_come_in_agent_order_and_all_fit():
    bench = Bench("machine { state a { enter { command x }; exit { command y }; command z; to a } }")
    bench.agent(), bench.agent()
    bench.tick()
    assert [f"{command.entity}{command.name}" for command in bench.ai.raised()] == [
        f"{agent}{name}" for agent in (0, 1) for name in "xyxz"
    ]


def test_huge_numbers_load_and_run():
    bench = alone(f"key p 1e300 0 0; tree {{ repeat {'9' * 30} {{ parallel {{ wait 1e300; move_to p }} }} }}")
    assert bench.statuses(2) == "rr"
    assert json.dumps(bench.ai.dump(0), allow_nan=False)


def test_a_behaviour_with_errors_is_refused():
    with pytest.raises(Refused, match="no route"):
        alone("tree { patrol nowhere }").tick()


def test_too_much_state_is_refused(monkeypatch):
    monkeypatch.setattr(allocation, "MAX_RECORDS", 10)
    with pytest.raises(Refused, match="over the limit"):
        alone("tree { stop }").tick()


def test_changing_to_a_behaviour_that_does_not_fit_warns():
    bench = Bench("tree { stop }", f"tree {{ sequence {{ {'stop;' * allocation.SWITCHING_ROOM} }} }}")
    bench.agent()
    bench.tick()
    bench.row(AI_AGENT)["behaviour"] = 2
    bench.tick()
    assert (bench.ai.trace(0).tick, [warning.code for warning in bench.warnings()]) == (
        0,
        ["no-room"],
    )


TIMED = "key a 0; key b 0; tree { steps { set a 5; set b 5; command go; wait 1; command done } }"


def edited(old, text, first=True, **agent):
    """A world built from an edited file, in which a hero may have come `first`, before the agent."""
    new = Bench(text)
    if first:
        new.hero((0, 0, 0))
    index = new.agent(**agent)
    ai = new.ai
    new.world.clock[:] = old.world.clock
    new.world.table(AI_AGENT)[index] = old.row(AI_AGENT)
    ai.adopt(old.ai, {index: 0})
    return new


def test_a_changed_number_keeps_memory():
    old = alone(TIMED)
    old.tick(20)
    new = edited(old, "key extra 1;" + TIMED.replace("wait 1", "wait 0.5").replace("key b 0", "key b 7"))
    assert [new.ai.get_key(1, name) for name in ("a", "b", "extra")] == [5, 7, 1]
    new.tick(11)
    assert new.commands == [(30, "done")]


def test_a_tree_that_changed_shape_restarts_and_keeps_its_keys_and_pending_commands():
    old = alone(TIMED)
    old.tick()
    new = edited(old, TIMED.replace("set a 5", "stop; stop"))
    assert [(command.entity, command.name) for command in new.ai.raised()] == [(1, "go")]
    new.tick()
    assert (new.commands, new.ai.get_key(1, "a")) == ([(1, "go")], 5)


SHIFT = "machine { state a { to b }; state b { enter { command hello }; steps { wait 0.5; command done } } }"


@pytest.mark.parametrize(
    ("before", "after", "commands"),
    [
        ("state b {", "state c { wander }; state b { to c { check sees };", [(30, "done")]),
        (" b ", " renamed ", [(30, "done")]),
        ("wait 0.5", "stop; wait 0.25", [(35, "done")]),
        ("state a { to b }; state b", "state z", [(20, "hello")]),
    ],
    ids=["a new transition", "a new name", "a new body", "the state is gone"],
)
def test_a_machine_goes_on_in_its_state(before, after, commands):
    old = alone(SHIFT)
    old.tick(20)
    new = edited(old, SHIFT.replace(before, after))
    new.tick(20)
    assert new.commands == commands


def test_any_behaviour_can_take_over_from_any_other_or_from_itself():
    for seed in range(40):
        random = Random(seed)
        text = generate.behaviour(random)
        old = alone(text)
        old.tick(7)
        same, other = edited(old, text, first=False), edited(old, generate.behaviour(random))
        if trace := other.ai.trace(1):
            assert other.ai.dump(1) and all(why(trace, part) for part in other.ai.heat(trace.behaviour))
        for _ in range(9):
            old.tick(), same.tick(), other.tick()
            assert same.ai.dump(0) == old.ai.dump(0)


@pytest.mark.parametrize("speed", [3.5, 1])
def test_a_shortened_route_and_an_edited_speed_apply_at_once(speed):
    old = alone("route r { point 9 0 0; point 5 0 0; point 1 0 0 }; tree { patrol r }")
    old.tick()
    new = edited(old, "route r { point 9 0 0 }; tree { patrol r }", speed=speed)
    new.tick()
    nav = new.ai.tables.nav_agents[1]
    assert (nav["target"].tolist(), nav["speed"], new.ai.trace(1).is_first) == ([9, 0, 0], speed, False)
