"""Traces, sentences, heat and breakpoints."""

import pytest

from engine.ai.breakpoints import Breakpoint, Trigger
from engine.ai.explain import check_values, why
from engine.ai.node import NodeId
from engine.ai.records import Notice
from engine.ai.trace import Happening
from tests.engine.ai.bench import FOE, Bench, alone, line_of

GUARDED = (
    "name walker;tree { selector { sequence { invert { check Foe.hp below 30 }; move_to 90 0 0 }; wait 9 } }"
)
DOORS = (
    "key n 0; machine {"
    "state shut { wait 9; exit { set n 1 }; to open { check Foe.hp below 30 }; to stuck { after 2 } };"
    "state open { enter { command creak }; stop; to shut { check sees } }; state stuck }"
)


def story(trace):
    return [f"{event.kind.name.lower()} {event.part.entry.key}" for event in trace.events]


def hurt(bench):
    bench.row(FOE)["hp"] = 12
    return bench.tick()


def test_a_move_that_loses_its_guard_is_reset_once_and_the_guard_is_named():
    bench, preemptions = alone(GUARDED), []
    for tick in range(10):
        bench.row(FOE)["hp"] = 42 if tick < 5 else 12
        bench.tick()
        trace = bench.ai.trace(0)
        preemptions += [(trace.tick, e.part, e.cause) for e in trace.events if e.kind is Happening.PREEMPTED]
    assert preemptions == [(5, bench.node("move_to"), bench.node("check"))]
    assert why(trace, bench.node("move_to")) == (
        "It did not run: before it, “The opposite” (line 8) failed: “Foe.hp below 30” (line 9) succeeded: "
        "Foe.hp is 12, which is below 30. It was last pre-empted at tick 5, by “Foe.hp below 30” (line 9)."
    )


def test_preempted_steps_start_again_with_fresh_timers():
    bench = alone("key x false; tree { selector { check x; steps { command a; wait 0.1; wait 0.5 } } }")
    bench.tick(20)
    assert bench.node("wait 0.5") in bench.ai.trace(0).running
    for alarm in (True, False):
        bench.ai.set_key(0, "x", alarm)
        bench.tick()
    assert (bench.raised("a"), bench.statuses(36)) == ([0, 21], "r" * 35 + "s")


def test_a_tree_is_traced_in_order():
    bench = alone(GUARDED)
    bench.tick()
    hurt(bench)
    assert story(bench.ai.trace(0)) == [
        *("resumed selector", "resumed sequence", "entered invert", "entered check", "answered check"),
        *("answered invert", "preempted move_to", "answered sequence", "entered wait", "answered wait"),
        "answered selector",
    ]


def test_a_machine_is_traced_in_order_and_keys_know_their_writer():
    bench = alone(DOORS)
    bench.tick()
    hurt(bench)
    assert story(bench.ai.trace(0)) == [
        *("entered to", "entered check", "answered check", "answered to", "entered set", "answered set"),
        *("preempted wait", "left state", "entered state", "entered command", "answered command"),
        *("entered stop", "answered stop"),
    ]
    bench.tick(3)
    assert bench.ai.blackboard(0)["n"] == (1, bench.node("set n"), 1, False)


def test_a_restored_world_explains_its_own_last_think():
    bench = alone(GUARDED)
    bench.tick(3)
    snapshot, heat = bench.world.snapshot(), bench.ai.heat(bench.behaviours[0])
    hurt(bench)
    bench.world.restore(snapshot)
    assert check_values(bench.ai.trace(0), bench.node("check")) == "Foe.hp is 42, not below 30"
    assert bench.ai.heat(bench.behaviours[0]) == heat


@pytest.mark.parametrize(
    ("test", "sentence"),
    [
        ("sees", "it does not see the target"),
        ("sees is false", "it does not see the target"),
        ("targetDistance below 5", "it has no target"),
        ("sinceSeen above 2", "it has never seen a target"),
        ("elapsed above 2", "0 s have passed, not above 2 s"),
        ("Foe.hp", "Foe.hp is 42"),
        ("Foe.hp atLeast Game.pace", "Foe.hp is 42, which is at least Game.pace (2.5)"),
        ("Foe.hurt is false", "Foe.hurt is true"),
        ("Foe.post above 12", "Foe.post is 13 long, which is above 12"),
        ("target is self", "target is nobody, not self (entity #0)"),
        ("Foe.hp is 42.00001", "Foe.hp is 42, not 42.00001"),
        ("Foe.hp not 42", "Foe.hp is 42"),
        ("nope below 1", "nope is unknown"),
        ("sees is nope", "nope is unknown"),
    ],
)
def test_a_check_shows_its_live_values(test, sentence):
    bench = alone(f"tree {{ check {test} }}")
    bench.tick()
    assert check_values(bench.ai.trace(0), bench.node("check")) == sentence


@pytest.mark.parametrize(
    ("tree", "node", "sentence"),
    [
        (
            "selector { wait 1; stop }",
            "stop",
            "It did not run: “Wait 1 s” (line 6) has priority, and is running.",
        ),
        ("wait 1", "wait", "It is running: 0.50 s of 1 s have passed."),
        (
            "steps { stop; wait 1 }",
            "stop",
            "It did not run: “Step by step” (line 5) resumed at a later step.",
        ),
        ("cooldown 2 { stop }", "stop", "(line 5) failed: it cools down for another 1.50 s."),
        ("timeout 0.5 { wait 1 }", "wait", "It was pre-empted just now, by “Give up after 0.5 s” (line 5)."),
        ("chase", "chase", "It failed: there is no target."),
        ("sequence { stop; move_to 3 0 4 }", "sequence", "(line 7) is running: its goal is 5.00 m away."),
        ("selector { check sees; flee }", "selector", "It failed: every child failed."),
    ],
)
def test_why_a_node_ran_or_did_not(tree, node, sentence):
    bench = alone(f"tree {{ {tree} }}")
    bench.tick(31)
    assert why(bench.ai.trace(0), bench.node(node)).endswith(sentence)


def test_why_states_and_transitions():
    bench = alone(DOORS)
    shut, opened, _ = bench.behaviours[0].states
    bench.tick(31)
    trace = bench.ai.trace(0)
    assert why(trace, shut) == "The agent has been in it for 0.50 s."
    assert why(trace, opened).endswith("was not taken: Foe.hp is 42, not below 30.")
    assert why(trace, shut.transitions[1]) == "It was not taken: shut has lasted 0.5 s of 2 s."
    assert why(trace, opened.body) == "It did not run: the agent is in shut, not in open."
    hurt(bench)
    trace = bench.ai.trace(0)
    assert why(trace, shut.transitions[0]) == "It was taken: Foe.hp is 12, which is below 30."
    assert why(trace, shut.transitions[1]).endswith(
        "the transition to open (line 11) comes first, and was taken."
    )


def test_heat_counts_ticks_entries_and_transitions_taken():
    bench = alone(DOORS)
    shut, opened, stuck = bench.behaviours[0].states
    bench.tick(4)
    hurt(bench)
    heat = bench.ai.heat(bench.behaviours[0])
    assert [heat[part] for part in (shut.body, opened.body, shut, stuck, *shut.transitions)] == [
        4,
        1,
        1,
        0,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("text", "line", "on", "ticks", "sentence"),
    [
        (GUARDED, "move_to", Trigger.ENTERED, [0], "agent0 entered “Go to 90 0 0” (line 11)."),
        (GUARDED, "move_to", Trigger.PREEMPTED, [2], "agent0 was pre-empted in “Go to 90 0 0” (line 11)."),
        (GUARDED, "check", Trigger.FAILED, [0, 1], "agent0 failed at “Foe.hp below 30” (line 9)."),
        (GUARDED, "check", Trigger.SUCCEEDED, [2, 3], "agent0 succeeded at “Foe.hp below 30” (line 9)."),
        (DOORS, "state open", Trigger.ENTERED, [2], "agent0 entered the state open (line 18)."),
        (DOORS, "state shut", Trigger.PREEMPTED, [2], "agent0 left the state shut (line 6)."),
        (DOORS, "to open", Trigger.ENTERED, [2], "agent0 took the transition to open (line 11)."),
    ],
)
def test_breakpoints_stop_and_change_nothing(text, line, on, ticks, sentence):
    watched, plain, stops = alone(text), alone(text), {}
    behaviour = watched.behaviours[0]
    watched.ai.set_breakpoints(
        [Breakpoint(NodeId.of(behaviour.document.entry_on(line_of(behaviour, line))), on)]
    )
    for tick in range(4):
        if (hurt(watched) if tick == 2 else watched.tick()) & Notice.BROKE:
            stops[tick] = [hit.sentence for hit in watched.ai.hits()]
        hurt(plain) if tick == 2 else plain.tick()
        assert watched.world.hash() == plain.world.hash()
    assert stops == {tick: [sentence] for tick in ticks}


def test_a_breakpoint_can_wait_for_chosen_agents():
    bench = Bench("tree { stop }")
    agents = [bench.agent() for _ in range(3)]
    bench.ai.set_breakpoints([Breakpoint(bench.node("stop").id, entity=agent) for agent in agents[1:]])
    bench.tick()
    assert [hit.entity for hit in bench.ai.hits()] == [1, 2]
    bench.ai.set_breakpoints([])
    assert not bench.tick()
