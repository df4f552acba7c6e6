"""The 37 conformance scenarios of Origin's behaviour format, by number."""

import math

import pytest

from engine.ai.components import AI_AGENT, PERCEPTION
from engine.level.mesh import box_mesh
from engine.nav.components import NavStatus
from tests.engine.ai.bench import FOE, Bench, alone, line_of, read, ticks_of

ROUTE = "route r { point 0 0 0; point 10 0 0; point 10 0 10 }"


def flag(bench, name, is_on):
    """Sets a key before each tick but the first, as the game would."""
    return lambda tick: tick and bench.ai.set_key(0, name, is_on(tick))


def watching(shorthand, hero_at, at=(0, 0, 0), senses=None, mesh=None, **hero):
    bench = Bench(shorthand, mesh=mesh)
    bench.agent(at, senses or {})
    bench.hero(hero_at, **hero)
    return bench


def test_1_a_route_may_follow_the_tree_but_must_exist():
    assert read(f"tree {{ patrol r }}; {ROUTE}")[1] == []
    behaviour, report = read("tree { patrol r }")
    assert [(error.code, error.line) for error in report.errors] == [
        ("unknown-route", line_of(behaviour, "patrol"))
    ]


@pytest.mark.parametrize(
    ("text", "faulty"),
    [
        ("key sees 0; tree { stop }", "key sees"),
        ("tree { set target 1 }", "set target"),
        ("tree { command Bite }", "command"),
        ("tree { invert { stop; stop } }", "invert"),
        ("machine { state a { enter { wait 1 } } }", "wait"),
    ],
)
def test_2_refusals(text, faulty):
    behaviour, report = read(text)
    assert [error.line for error in report.errors] == [line_of(behaviour, faulty)]


def test_3_no_ranges_and_the_first_option_wins():
    assert alone("tree { wait -1 }").statuses(1) == "s"
    behaviour, report = read("tree { chase { reach 1; reach 2 } }")
    assert (report, behaviour.root.option("reach")) == ([], 1)


def test_4_wait():
    assert alone("tree { wait 0.5 }").statuses(62) == ("r" * 30 + "s") * 2


def test_5_command_cooldown():
    plain, cooled = alone("tree { command a }"), alone("tree { command a { cooldown 0.5 } }")
    plain.tick(3)
    assert plain.raised("a") == [0, 1, 2]
    assert cooled.statuses(61) == ("s" + "f" * 29) * 2 + "s"
    assert cooled.raised("a") == [0, 30, 60]


def test_6_command_arguments():
    bench = alone('tree { command hit 2.50 left "a b" }')
    bench.tick(6)
    [command] = bench.ai.raised()
    assert (command.name, command.texts(bench.world)) == ("hit", ("4294967296", "2.50", "left", "a b"))


@pytest.mark.parametrize(("keyword", "ticks"), [("sequence", list(range(130))), ("steps", [0, 61, 122])])
def test_7_a_sequence_runs_earlier_children_again(keyword, ticks):
    bench = alone(f"tree {{ {keyword} {{ command a; wait 1 }} }}")
    bench.tick(130)
    assert bench.raised("a") == ticks


def test_8_a_wait_in_a_sequence_restarts():
    bench = watching("tree { sequence { wait 1; chase } }", (0, 0, 7))
    assert [tick for tick in range(200) if bench.tick() is not None and bench.goal] == [60, 121, 182]


def test_9_preemption_restarts_steps():
    bench = alone("key alarm false; tree { selector { check alarm; steps { wait 1; command a } } }")
    bench.statuses(100, flag(bench, "alarm", lambda tick: tick == 30))
    assert bench.raised("a") == [91]


def test_10_preemption_keeps_cooldowns():
    bench = alone("key alarm false; tree { selector { check alarm; cooldown 1 { command a } } }")
    bench.statuses(100, flag(bench, "alarm", lambda tick: 10 <= tick <= 19))
    assert bench.raised("a") == [0, 60]


def test_11_only_success_starts_a_cooldown():
    bench = alone("key x false; tree { cooldown 1 { check x } }")
    assert bench.statuses(66, flag(bench, "x", lambda tick: tick >= 5)) == "f" * 5 + "s" + "f" * 59 + "s"


def test_12_timeout():
    bench = alone("tree { timeout 0.5 { wait 0.5 } }")
    assert bench.statuses(31) == "r" * 30 + "f"
    assert bench.ai.dump(0)["path"] == ""
    assert bench.statuses(1) == "r"


def test_13_repeat():
    bench = alone("tree { repeat 3 { command a } }")
    assert (bench.statuses(3), bench.raised("a")) == ("rrs", [0, 1, 2])


def test_14_parallel_counts_only_this_think():
    assert alone("tree { parallel { wait 1; wait 2 } }").statuses(7381) == "r" * 7380 + "s"


def test_15_a_finished_parallel_resets_nothing():
    bench = alone("key x false; tree { parallel { policy one; check x; wait 1 } }")
    assert ticks_of(bench.statuses(70, flag(bench, "x", lambda tick: tick == 10)), "s") == [10, 60]


def test_16_the_last_request_wins():
    bench = alone("tree { parallel { move_to 5 0 0; move_to 0 0 5; stop } }")
    bench.tick()
    assert bench.goal == (0, 0, 5)


@pytest.mark.parametrize("test", ["nope", "nope is 0", "sees not nope", "nope not 1"])
def test_17_unknown_operands_fail_and_warn_once(test):
    bench = alone(f"tree {{ check {test} }}")
    assert bench.statuses(3) == "fff"
    [warning] = bench.warnings()
    assert (warning.at.line, "`nope`" in warning.message) == (5, True)
    assert ("sources" in warning.message) == (test == "nope not 1")
    bench.tick()
    assert bench.warnings() == [warning]


@pytest.mark.parametrize(
    ("test", "answer"), [("p is 5", "s"), ("p is 0 0 5", "s"), ("p above 4", "s"), ("p.x", "f")]
)
def test_18_a_point_compares_as_its_length(test, answer):
    bench = alone(f"key p 3 4 0; tree {{ check {test} }}")
    assert bench.statuses(1) == answer
    assert len(bench.warnings()) == (answer == "f")


@pytest.mark.parametrize(
    ("test", "answer"), [("b is 1", "s"), ("Foe.hp is 0.1", "f"), ("Foe.hp above 0.1", "s")]
)
def test_19_literals_are_64_bit(test, answer):
    bench = alone(f"key b true; tree {{ check {test} }}")
    bench.row(FOE)["hp"] = 0.1
    assert bench.statuses(1) == answer


@pytest.mark.parametrize(("node", "answer"), [("chase", "f"), ("flee", "f"), ("chase targetPosition", "s")])
def test_20_no_target(node, answer):
    bench = alone(f"tree {{ {node} }}", at=(1, 2, 3), senses={})
    assert bench.statuses(1) == answer
    assert bench.ai.get_key(0, "targetDistance") == 1e6


@pytest.mark.parametrize(("x", "answer", "goal"), [(2, "r", (7, 0, 0)), (6, "s", None), (0, "r", (7, 0, 0))])
def test_21_flee(x, answer, goal):
    bench = watching("tree { flee }", (0, 0, 0), at=(x, 0, 0), senses={"fov": 360})
    assert (bench.statuses(1), bench.goal) == (answer, goal)


def test_22_move_to_fails_once_navigation_gives_up():
    bench = alone("tree { move_to 9 0 0 }")
    assert bench.statuses(2) == "rr"
    bench.nav["status"] = NavStatus.UNREACHABLE
    assert bench.statuses(2) == "fr"


def test_23_a_patrol_resumes_at_the_nearest_point():
    bench = alone(f"key x false; {ROUTE}; tree {{ selector {{ check x; patrol r }} }}")
    bench.tick(2)
    bench.move(0, (3, 0, 0))
    bench.tick()
    assert bench.goal == (10, 0, 0)
    bench.statuses(2, flag(bench, "x", lambda tick: tick == 3))
    assert bench.goal == (0, 0, 0)


def test_24_a_patrol_pauses_at_a_point():
    bench = alone(f"{ROUTE}; tree {{ patrol r {{ wait 0.5 }} }}")
    assert [bench.goal for _ in range(31) if bench.tick() is not None] == [None] * 30 + [(10, 0, 0)]


def test_25_a_patrol_without_loop_ends_at_its_last_point():
    assert (
        alone(f"{ROUTE}; tree {{ patrol r {{ loop false; wait 1 }} }}", at=(10, 0, 10)).statuses(3) == "sss"
    )


def test_26_wanders_draw():
    bench = alone("tree { wander }")
    bench.world.clock["tick"] = 10
    bench.tick()
    assert bench.goal == pytest.approx((-1.794, 0, -1.528), abs=1e-3)


def test_27_the_base_speed_comes_back():
    text = (
        f"key x true; {ROUTE};tree {{ selector {{ sequence {{ check x; chase {{ speed 5 }} }}; patrol r }} }}"
    )
    bench = Bench(text, "tree { move_to 9 0 0 { speed Nope.x } }")
    bench.agent((1, 0, 0), {}, speed=2)
    bench.hero((1, 0, 5))
    bench.tick()
    assert bench.nav["speed"] == 5
    bench.ai.set_key(0, "x", False)
    bench.tick()
    assert bench.nav["speed"] == 2
    bench.nav["speed"], bench.row(AI_AGENT)["behaviour"] = 9, 2
    bench.tick()
    assert (bench.goal, bench.nav["speed"], bench.warnings()) == ((9, 0, 0), 2, [])


def test_28_one_transition_a_think():
    hooks = "enter {{ command enter_{0} }}; exit {{ command exit_{0} }}; command body_{0}".format
    bench = alone(
        f"machine {{ state a {{ {hooks('a')}; to b }}; state b {{ {hooks('b')}; to c }}; state c }}"
    )
    bench.tick(2)
    assert bench.commands == [(0, "enter_a"), (0, "exit_a"), (0, "enter_b"), (0, "body_b"), (1, "exit_b")]
    assert bench.ai.dump(0)["state"] == "c"


def test_29_after_and_elapsed():
    bench = alone(
        "key go false; machine { state a { to b { check go } }; state b { to x { after 1.5 } }; state x }"
    )
    bench.statuses(93, flag(bench, "go", lambda tick: tick >= 3))
    assert bench.ai.dump(0)["state"] == "b"
    bench.tick()
    assert (bench.ai.dump(0)["state"], bench.ai.get_key(0, "elapsed")) == ("x", pytest.approx(1.5))


def test_30_enter_ignores_cooldowns():
    bench = alone("machine { state a { enter { command e { cooldown 9 } }; to a { after 1 } } }")
    assert set(bench.statuses(121)) == {"r"}
    assert (bench.raised("e"), bench.ai.dump(0)["path"]) == ([0, 60, 120], "")


def test_31_the_first_leaf_is_reported():
    bench = alone("tree { selector { sequence { check sees; chase }; command idle } }", senses={})
    bench.tick()
    dump = bench.ai.dump(0)
    assert (dump["status"], dump["node"], dump["path"]) == (
        "success",
        "check sees",
        "selector > sequence > check sees",
    )


def off_axis(degrees, metres=4):
    return metres * math.sin(math.radians(degrees)), 0, metres * math.cos(math.radians(degrees))


@pytest.mark.parametrize(
    ("at", "team", "seen"),
    [
        ((0, 0, 8), 1, True),
        ((0, 0, 8.01), 1, False),
        (off_axis(61), 1, False),
        (off_axis(60), 1, True),
        (off_axis(-59), 1, True),
        ((0, 0, 4), 0, False),
    ],
)
def test_32_range_cone_and_team(at, team, seen):
    assert watching("tree { check sees }", at, team=team).statuses(1) == "fs"[seen]


def test_33_a_remembered_target_is_chased_through_walls():
    bench = watching("tree { chase }", (0, 0, 4), mesh=box_mesh((0, 0, 5), (9, 9, 0.2)))
    bench.tick()
    bench.move(1, (1, 0, 6))
    assert (bench.statuses(179), bench.goal, bench.row(PERCEPTION)["sees"]) == ("r" * 179, (1, 0, 6), False)
    assert (bench.statuses(1), bench.row(PERCEPTION)["target"]) == ("f", 0)


def test_34_last_seen_is_the_eye():
    bench = watching("tree { stop }", (0, 0, 4), eyeHeight=1)
    bench.tick()
    assert [bench.ai.get_key(0, key) for key in ("lastSeen", "targetPosition")] == [(0, 1, 4), (0, 0, 4)]
    bench.move(1, (0, 0, 40))
    bench.tick()
    assert bench.ai.get_key(0, "targetPosition") == (0, 1, 4)


@pytest.mark.parametrize(
    ("metres", "loudness", "source", "answers"),
    [(6, 1, -1, "fsf"), (9, 1.49, -1, "fff"), (9, 1.5, -1, "fsf"), (1, 1, 0, "fff")],
)
def test_35_hearing(metres, loudness, source, answers):
    bench = alone("tree { check heard }", senses={})
    bench.tick()
    bench.ai.noise((metres, 0, 0), loudness, source)
    assert bench.statuses(3) == answers


def test_36_think_every_is_staggered():
    bench = Bench("tree { stop }")
    agents = [bench.agent(thinkEvery=3) for _ in range(3)]
    bench.tick(3)
    assert [bench.ai.trace(agent).tick for agent in agents] == [0, 2, 1]


def test_37_restart():
    bench = alone(
        "key n 1; machine { state a { enter { command hello }; to b { after 0.1 } };"
        "state b { enter { set n 2; set extra 1 }; exit { command bye }; command hit { cooldown 9 } } }"
    )
    bench.tick(10)
    assert bench.ai.get_key(0, "n") == 2
    bench.ai.restart(0)
    bench.tick()
    assert {name: slot.value for name, slot in bench.ai.blackboard(0).items() if not slot.built_in} == {
        "n": 1
    }
    bench.tick(10)
    assert bench.commands == [(0, "hello"), (6, "hit"), (10, "hello"), (16, "hit")]
