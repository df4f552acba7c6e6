"""Each trap is kept as Origin has it, is reported, and goes away with the remedy that the report gives."""

import re

import pytest

from engine import load_stage
from engine.sim.script.steps import parse_step
from engine.sim.traps.warmup import warm_up
from tests.engine.sim.projects import line_of, make_stage, read

FLOOR = "floor { size 80 80 }"
SPLIT = "floor { size 20 9; wall { size 1 3 9 } }"


def agent(name="a", at="-5 0 0", more="NavAgent"):
    return f'entity "{name}" {{ behaviour "ai/mind.ogt"; Transform {{ position {at} }}; {more} }}\n'


@pytest.fixture
def play(simulate):
    def play(body, mind, ticks=240):
        simulation = simulate(body, mind=mind)
        simulation.advance(ticks)
        return simulation

    return play


def found(simulation):
    return [(warning.code, warning.entity, warning.tick) for warning in simulation.warnings]


def codes(simulation):
    return [warning.code for warning in simulation.warnings]


def crowd(count, more="NavAgent"):
    return FLOOR + "".join(agent(f"a{n}", f"-15 0 {n * 0.3 - 20:.1f}", more) for n in range(count))


GO = "tree { steps { move_to 15 0 0; command there; wait 99 } }"


@pytest.mark.parametrize("count", [33, 130])
def test_agents_past_the_plan_budget_arrive_at_once_until_their_thinks_are_spread(play, count):
    caught = play(crowd(count), GO, 2)
    assert found(caught) == [("false-arrival", "a32", 1)]
    assert (caught.warnings[0].others, len(caught.ai.raised())) == (count - 33, count - 32)
    every = re.search(r"thinkEvery \d+", caught.warnings[0].fix)[0]
    mended = play(crowd(count, f"NavAgent; AiAgent {{ {every} }}"), GO, 60)
    assert codes(mended) == []
    assert {mended.get(f"a{n}.node") for n in range(count)} == {"move_to"}


def test_agents_that_never_get_a_turn_to_plan(play):
    def chasers(repath):
        return crowd(100, f"NavAgent {{ {repath} }}"), "key goal 30 0 0; tree { chase goal }"

    caught = play(*chasers("repathTicks 1"), 90)
    assert [(each.code, each.entity, each.others) for each in caught.warnings] == [
        ("plan-starved", "a64", 35)
    ]
    assert caught.get("a99.NavAgent.plans") == 0
    mended = play(*chasers(re.search(r"repathTicks \d+", caught.warnings[0].fix)[0]), 90)
    assert (codes(mended), mended.get("a99.NavAgent.plans") > 1) == ([], True)


def test_a_crowd_within_the_budget_is_quiet(play):
    assert codes(play(crowd(32), GO, 30)) == []


@pytest.mark.parametrize("mover", ["move_to 5 0 0", "patrol far"])
def test_a_move_to_a_floor_that_is_cut_off_runs_until_it_has_a_timeout(play, tmp_path, mover):
    route = "route far { point 5 0 0 }"
    caught = play(SPLIT + agent(), f"{route} tree {{ {mover} }}")
    assert (codes(caught), caught.get("a.AiAgent.status")) == (["endless-move"], "running")
    assert caught.warnings[0].line == line_of(tmp_path / "assets/ai/mind.ogt", mover)
    mended = play(
        SPLIT + agent(), f"{route} tree {{ steps {{ succeed {{ timeout 3 {{ {mover} }} }}; wait 9 }} }}"
    )
    assert (codes(mended), mended.get("a.node")) == ([], "wait")


def test_a_move_that_a_transition_ends_in_time_is_quiet(play):
    mind = "machine { state go { move_to 5 0 0; to rest { after 9 } }; state rest { stop } }"
    assert codes(play(SPLIT + agent(), mind)) == []


def behind(height, eyes=""):
    wall = f"floor {{ size 20 20; wall {{ center 0 {height / 2} 0; size 0.5 {height} 20 }} }}"
    hero = f"entity hero {{ Transform {{ position 2 0 0 }}; Perceivable {{ {eyes} }} }}"
    return wall + hero + agent(at="-2 0 0", more=f"Perception {{ fov 360; {eyes} }}")


def test_a_kerb_hides_a_target_from_default_eyes(play):
    caught = play(behind(0.2), "tree { check sees }", 30)
    assert (found(caught), caught.get("a.sees")) == ([("low-eyes", "a", 1)], False)
    mended = play(
        behind(0.2, re.search(r"eyeHeight [\d.]+", caught.warnings[0].fix)[0]), "tree { check sees }", 30
    )
    assert (codes(mended), mended.get("a.sees")) == ([], True)


@pytest.mark.parametrize("height", [1, 3])
def test_real_cover_is_quiet(play, height):
    assert codes(play(behind(height), "tree { check sees }", 30)) == []


def test_a_parallel_whose_children_end_at_different_times(play):
    children = "succeed { timeout 1 { wander } }; wait 1.5"
    caught = play(FLOOR + agent(), f"tree {{ steps {{ parallel {{ {children} }}; wait 999 }} }}")
    assert (found(caught), caught.get("a.node") != "wait 999") == ([("parallel-out-of-step", "a", 91)], True)
    mended = play(
        FLOOR + agent(),
        f"tree {{ steps {{ parallel {{ policy one; {children} }}; patrol r }} }} route r {{ point 9 0 9 }}",
    )
    assert (codes(mended), mended.get("a.node")) == ([], "patrol r")


def test_a_parallel_that_waits_for_its_slowest_child_is_quiet(play):
    assert codes(play(FLOOR + agent(), "tree { parallel { check elapsed atLeast 0; wait 1.5 } }")) == []


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [("search", "wander", ["wander-home"]), ("search", "wait 9", []), ("go_home", "wander", [])],
)
def test_a_search_that_wanders_goes_back_to_the_spawn_point(play, name, body, expected):
    mind = (
        f"machine {{ state out {{ move_to 5 0 0; to {name} {{ after 3.5 }} }}; state {name} {{ {body} }} }}"
    )
    assert codes(play(FLOOR + agent(), mind)) == expected


def test_a_line_about_a_target_that_is_not_there(play):
    cast = agent(more="Perception") + "entity hero { Hero { hp 9 } }"
    caught = play(cast + "on hit { add target.Hero.hp -1 }", "tree { command hit }", 9)
    assert found(caught) == [("no-target", "a", 2)]
    assert "when alive target" in caught.warnings[0].fix
    assert (
        codes(play(cast + "on hit { when alive target; add target.Hero.hp -1 }", "tree { command hit }", 9))
        == []
    )


def test_an_agent_off_its_ground(play):
    assert found(play(FLOOR + agent(at="0 4.5 0"), "tree { stop }", 0)) == [("off-ground", "a", 0)]
    assert codes(play(FLOOR + agent(at="0 4.5 0", more="NavAgent { nav 0 }"), "tree { stop }", 0)) == []
    dragged = play(FLOOR + agent(), "tree { stop }", 5)
    for place, expected in (("0,0,3", []), ("90,0,0", [("off-ground", "a", 7)])):
        dragged.perform(parse_step("teleport:a:0,9,0"))
        dragged.perform(parse_step(f"teleport:a:{place}"))
        dragged.advance(1)
        assert found(dragged) == expected


@pytest.mark.parametrize(
    ("body", "mind", "code"),
    [
        (agent(), "tree { check sees }", "missing-component"),
        (agent(), "tree { chase }", "missing-component"),
        (agent(more="Perception"), "tree { wander }", "missing-component"),
        ("entity a { Perception }", "tree { stop }", "missing-component"),
        ("entity a { Steering { wander 1 } }", "tree { stop }", "missing-component"),
        (agent(more="Perception { team 1 }") + "entity b { Perceivable }", "tree { stop }", "same-team"),
        (agent() + "on hit lfet { despawn self }", "tree { command hit left }", "unused-rule"),
        (agent() + "on hit left { despawn self }", "tree { command hit left hard }", None),
        ("entity twin\n" * 300, "tree { stop }", "repeated-name"),
        (f"entity cart {{ Transform {{ position 10 0 0 }}; {agent()} }}", "tree { wander }", "has-parent"),
        (f"entity group {{ {agent(more='NavAgent; Perception')} }}", "tree { chase }", None),
        ("entity a { Perception; AiAgent }", "tree { stop }", None),
    ],
)
def test_what_can_do_nothing_is_a_warning_of_the_stage(tmp_path, body, mind, code):
    _, report = read(make_stage(tmp_path, body, mind=mind))
    assert [problem.code for problem in report] == ([code] if code else [])


def test_teleporting_a_child_says_that_it_ended_elsewhere(simulate):
    family = 'entity cart { Transform { position 10 0 0 }; entity lamp }; at 0 "teleport:cart:5,0,0"'
    assert found(simulate(family + '; at 0 "teleport:lamp:1,0,0"')) == [("has-parent", "lamp", 0)]


def test_a_clip_that_the_model_lacks(demo):
    run = load_stage(demo / "playbench/keep.ogt")
    run.do("clip:guard:Walk")
    run.do("clip:guard:moonwalk")
    assert [(each.code, "moonwalk" in each.message) for each in run.warnings] == [("unknown-clip", True)]


def test_warming_up_compiles_what_a_run_uses(play):
    from engine.sim.traps.eyes import watch_eyes
    from engine.sim.traps.movers import watch

    warm_up()
    play(behind(0.2), "tree { check sees }", 1)
    assert (len(watch._entries), len(watch_eyes._entries)) == (1, 1)


WALLED = "grid { width 9; height 3; " + "costs 1 1 1 1 0 1 1 1 1; " * 3 + "}\n"


@pytest.mark.parametrize(("urge", "warned"), [("flee 1", ["in-wall"]), ("flee 0", [])])
def test_steering_into_a_blocked_cell(play, urge, warned):
    steering = f"NavAgent; Steering {{ {urge}; fleeFrom 2 0 1.5; fleeRadius 6 }}"
    assert codes(play(WALLED + agent(at="2.5 0 1.5", more=steering), "tree { wait 99 }")) == warned


def test_a_rules_line_about_a_despawned_entity(play):
    body = agent() + 'entity "b"\non hit { despawn b; teleport b 1 0 0 }'
    assert found(play(body, "tree { steps { command hit; wait 99 } }", 5)) == [("despawned", "a", 2)]
    body = agent() + 'entity "b"\non hit { teleport b 1 0 0; despawn b }'
    assert found(play(body, "tree { steps { command hit; wait 99 } }", 5)) == []


def test_a_behaviour_number_that_is_not_loaded(play):
    steps = 'at 0.5 "set:a.AiAgent.behaviour=7"; at 0.6 "set:a.AiAgent.behaviour=1"'
    (warning,) = play(agent() + steps, "tree { wait 99 }").warnings
    assert warning.tick == 30
    assert (warning.code, warning.fix) == ("unknown-behaviour", "Use 1 for mind.ogt, 0 for none.")
