import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sim.script.steps import Step, parse_script, parse_step, step, tick_at
from engine.sim.script.verbs import Mistake


def test_a_script_is_timed_steps():
    script = parse_script(r" 0.4:dump_ai:guard:a.json ;; 2:set:og.Audio.sfx=0.5;2:get:a\:b\;c; 2.1:dance ;")
    assert script == [
        (0.4, Step("dump_ai", ("guard", "a.json"))),
        (2, Step("set", ("og.Audio.sfx", "0.5"))),
        (2, Step("get", ("a:b;c",))),
        (2.1, Step("dance")),
    ]


@pytest.mark.parametrize(
    "faulty", ["quit", "x:quit", "-1:quit", "inf:quit", "1e999:quit", "0.5:quit", "2:Quit", "2:"]
)
def test_a_malformed_step_is_named(faulty):
    with pytest.raises(Mistake, match=f"Step 2, `{faulty}`"):
        parse_script(f"1:help;{faulty};9:quit")


def test_python_values_become_arguments():
    assert str(step("teleport", "hero", (1.0, 0, -2.5))) == "teleport:hero:1,0,-2.5"
    assert str(step("set", "a.B.on", True)) == "set:a.B.on=true"


def test_a_time_rounds_half_up():
    assert [tick_at(seconds, 10) for seconds in (0.04, 0.05, 0.25)] == [0, 1, 3]


@given(st.sampled_from(["set", "clip"]), st.lists(st.text(r"a :;=\é"), min_size=2, max_size=3))
def test_any_arguments_survive_being_written(action, arguments):
    written = Step(action, tuple(arguments))
    assert parse_step(str(written)) == written
    assert parse_script(f"1:{written};1:quit")[0].step == written
