"""The Agents cases from the field, and the flags that tell of them."""

import math

from engine.sim.history.history import History
from engine.sim.history.rows import Kind
from engine.sim.script.steps import step
from tests.engine.sim.projects import write


def walker(name, start, goal, fields="", extra=""):
    nav = f"NavAgent {{ target {goal}; seeking true; {fields} }}"
    return f'entity "{name}" {{ Transform {{ position {start} }}; {nav}; {extra} }}\n'


def run(loaded, ticks):
    history = History(loaded)
    history.advance(ticks)
    return history


def kinds(history):
    return {(flag.lane, flag.kind) for flag in history.timeline.flags()}


def rests_or_is_flagged(history, goal):
    places = [history.advance(1) or history.simulation.get("a.Transform.position") for _ in range(5)]
    rests = len(set(places)) == 1 and math.dist(places[0][::2], goal) < 0.3
    return rests != (
        ("a", Kind.JITTERING) in {(f.lane, f.kind) for f in history.timeline.flags("a", history.tick - 60)}
    )


def test_an_agent_that_is_walled_off_is_stuck(loaded_stage_of):
    level = "floor { size 12 12; wall { size 1 3 14 } }\n"
    history = run(
        loaded_stage_of(level + walker("a", "-4 0 0", "4 0 0") + walker("b", "-4 0 4", "-2 0 4")), 360
    )
    (flag,) = history.timeline.flags()
    assert (flag.lane, flag.kind, flag.stop) == ("a", Kind.STUCK, 360)


def test_a_tree_that_changes_its_mind_every_think_is_flipping(loaded_stage_of):
    mind = "machine { state a { to b }; state b { to a } }"
    assert kinds(run(loaded_stage_of('entity "a" { behaviour "ai/m.ogt" }', m=mind), 60)) == {
        ("a", Kind.FLIPPING)
    }


def test_an_agent_that_overshoots_for_ever_is_jittering(loaded_stage_of):
    eager = "speed 9; acceleration 1000; stopDistance 0; slowRadius 0"
    assert ("a", Kind.JITTERING) in kinds(run(loaded_stage_of(walker("a", "0 0 0", "1.03 0 0", eager)), 120))


def test_speed_50_through_a_corner_arrives_and_rests_or_is_flagged(loaded_stage_of):
    level = "floor { size 12 12; wall { center 1 1.5 1; size 10 3 10 } }\n"
    history = run(loaded_stage_of(level + walker("a", "-5 0 5", "5 0 -5", "speed 50")), 600)
    assert rests_or_is_flagged(history, (5, -5))


def test_one_goal_set_every_tick_on_a_ramp_arrives_and_rests_or_is_flagged(loaded_stage_of, tmp_path):
    half = math.radians(10)
    write(
        tmp_path / "assets/nav/ramp.ogt",
        "navmesh",
        f"box {{ size 12 0.2 4; quaternion 0 0 {math.sin(half)} {math.cos(half)} }}",
    )
    history = History(loaded_stage_of('navmesh "nav/ramp.ogt"\n' + walker("a", "-4 -1.3 0", "0 0 0")))
    for _ in range(360):
        history.perform(step("go_to", "a", (4, 1.6, 0)))
        history.advance(1)
    assert rests_or_is_flagged(history, (4, 0))


def swap(level):
    apart = "Steering { separation 4; separationRadius 1.5 }"
    return level + walker("a", "-4 0 0", "4 0 0", extra=apart) + walker("b", "4 0 0", "-4 0 0", extra=apart)


def test_two_agents_head_on_deadlock_the_same_way_every_run(loaded_stage_of, tmp_path):
    walls = "; ".join(f"box {{ center 0 1.5 {z}; size 0.4 3 5.45 }}" for z in (-3.275, 3.275))
    write(
        tmp_path / "assets/nav/door.ogt",
        "navmesh",
        f"cellSize 0.1; box {{ center 0 -0.5 0; size 12 1 12 }}; {walls}",
    )
    for level in ("", 'navmesh "nav/door.ogt"\n'):
        first, second = (run(loaded_stage_of(swap(level)), 420) for _ in range(2))
        assert first.simulation.hash() == second.simulation.hash()
        assert kinds(first) >= {("a", Kind.DEADLOCK), ("b", Kind.DEADLOCK)}
