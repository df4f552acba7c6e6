import re
from pathlib import Path

import pytest

import engine
from tests.engine.sim.projects import YARD, make_stage

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL
)


@pytest.mark.parametrize("example", EXAMPLES, ids=["stage", "text"])
def test_the_manuals_examples_run(example, demo, monkeypatch):
    monkeypatch.chdir(demo)
    assert "assert" in example
    exec(example, {})


def test_a_handler_stands_in_for_the_game(tmp_path):
    run, bites = engine.load_stage(str(make_stage(tmp_path, YARD))), []

    def bite(command):
        bites.append((command, run.tick, run.get("hero.Hero.hp")))
        run.set("hero.Transform.position", (15, 0, 15))

    run.on("bite", bite)
    run.do("teleport:hero:-6,0,-2")
    run.step(100)
    assert bites == [(engine.Command(0, "guard", "bite", ()), 1, 90)]
    assert run.holds("guard.state is search")
    with pytest.raises(engine.Mistake, match="from 0 to 500"):
        run.set("guard.Perception.sight", -1)
    with pytest.raises(engine.Mistake):
        run.set("guard.Perception.sight", float("nan"))


def test_a_faulty_stage_is_refused_with_its_line(tmp_path):
    with pytest.raises(engine.Refused) as refusal:
        engine.load_stage(make_stage(tmp_path, "bogus 1"))
    assert refusal.value.problems[0].line == 4


def test_all_that_is_offered_exists():
    assert all(hasattr(engine, name) for name in engine.__all__)
    assert not hasattr(engine, "Simulation")
