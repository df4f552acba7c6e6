import numpy as np
import pytest

from engine.sim.compiled import rule_layout
from engine.sim.compiled.condition_layout import Layout, TooRare
from engine.sim.rules import Rules
from engine.sim.simulation import Simulation
from tests.engine.sim.projects import write

BITER = """
key bites 0; key angry false; key spot 1 2 3
machine {
  state calm { command bite left { cooldown 0.2 }; to wild { check bites above 3 } }
  state wild { enter { command roar }; selector { command bite right { cooldown 0.3 }; wander } }
}
"""
OTHER = "key spare 7; key bites 0.5; key angry true; key spot 0 0 0; tree { command bite { cooldown 0.25 } }"
WORKER = "tree { parallel { action dig; timeout 0.4 { action dig deep }; action rest } }"
CROWD = """
mix "mix.ogt"; floor { size 40 40 }; resource Tuning { bite 0.1; count 0; on false }
entity "hero" { Transform { position 2 0 0 }; Perceivable; AudioListener; Hero { hp 1; way 1 2 3 } }
entity "a" { behaviour "ai/biter.ogt"; NavAgent; Perception { fov 360 }; Foe { hp 40.3 } }
entity "b" { behaviour "ai/other.ogt"; Transform { position 1 0 1 }; Perception { fov 360 }; Foe { hp 3 } }
"""
STRAYS = """
entity "blind" { behaviour "ai/biter.ogt"; Transform { position 15 0 15 }; NavAgent; Foe { hp 1 } }
entity "bare" { behaviour "ai/other.ogt"; Perception { fov 360 } }
at 1 "set:a.AiAgent.behaviour=2"; at 1.5 "despawn:hero"
"""
COMMON = """
on bite { when target.Hero.hp above 0; subtract target.Hero.hp Tuning.bite; add self.bites 1 }
on bite { when target.Hero.hp is 0.3; set Tuning.on true; set self.angry Tuning.on }
on bite left { when self.bites atMost 2; add self.Foe.hp target.Hero.hp; add hero.Hero.way.y self.spot.z }
on bite { when alive target; when distance self target atMost 2; add Tuning.count 1; noise target 0.5 }
on bite right { when self.angry; add self.AiAgent.thinkEvery 0.5; add self.Perception.fov 100; noise 1 0 1 }
on bite { when Tuning.on not false; play "audio/bite.ogt" { vary 0.3; pitch 15; volume 0.5 }; play snap }
on roar { when Tuning.count; play "audio/bite.ogt" 3 0 4; play snap target; set Audio.sfx self.Foe.hp }
"""
RARE = """
on bite { when running self wander; teleport self 0 0 1 }
on bite { when command roar a; set self.spot 4 5 6; add self.Transform.position.x 0.1 }
on roar { despawn b; add self.bites 0.1 }
on bite { add target.Hero.hp 0.01; add self.Foe.hp 1 }
"""


def too_rare(*_):
    raise TooRare


@pytest.fixture
def play_both_ways(loaded_stage_of, tmp_path, monkeypatch):
    """Holds the kernel to Python's results, and answers a run with how many rules Python tried in it."""

    def play(body):
        write(tmp_path / "playbench/mix.ogt", "mix", 'event snap { take "audio/bite.ogt"; pitchJitter 2 }')
        loaded, tried, real_try = (
            loaded_stage_of(body, biter=BITER, other=OTHER, worker=WORKER),
            [],
            Rules._try,
        )
        compiled = Simulation(loaded)
        with monkeypatch.context() as patch:
            patch.setattr(Layout, "_condition", too_rare)
            patch.setattr(rule_layout._RuleLayout, "_line", too_rare)
            plain = Simulation(loaded)
        plain.handlers.append(lambda *_: None)
        plain.action_handlers.append(lambda _: None)
        plain.heed_commands(True)
        for ticks in (1, 16, 43, 60, 60):
            plain.advance(ticks)
            with monkeypatch.context() as patch:
                patch.setattr(Rules, "_try", lambda *given: tried.append(given) or real_try(*given))
                compiled.advance(ticks)
            assert compiled.snapshot() == plain.snapshot()
        assert compiled.warnings == plain.warnings
        return compiled, len(tried)

    return play


def test_common_rules_need_no_python(play_both_ways):
    run, tried = play_both_ways(CROWD + COMMON)
    assert (tried, run.get("hero.Hero.hp"), run.get("Tuning.on"), run.get("a.angry")) == (0, 0, True, True)
    assert run.audio.tables.own_sources["pitch"].max() == 16


def test_rare_rules_and_missing_entities_keep_their_order_and_their_warnings(play_both_ways):
    run, tried = play_both_ways(CROWD + STRAYS + RARE + COMMON + RARE)
    assert tried > 0
    assert {"no-target", "despawned", "rule-failed"} == {warning.code for warning in run.warnings}


def test_actions_start_and_end_alike(play_both_ways):
    workers = "".join(
        f'entity "w{at}" {{ behaviour "ai/worker.ogt"; Foe {{ hp {at} }} }}\n' for at in range(3)
    )
    rules = """
    on dig { add self.Foe.hp 1 }
    on dig deep { when self.Foe.hp above 3; add Tuning.count 100; finish self success { after 0.2 } }
    on dig { add Tuning.count 1; finish self success { after 0.3 } }
    on rest { when Tuning.count above 1; finish self success { after 0.1 } }
    """
    run, tried = play_both_ways(CROWD + workers + rules)
    assert tried == 0 < run.get("Tuning.count") % 100 < 100 < run.get("Tuning.count")
    rare = "on rest { when self.Foe.hp above 8; despawn w2; finish w0 failure dig }"
    rare += "on bite { finish self failure }"
    run, tried = play_both_ways(CROWD + workers + rules + rare)
    assert tried > 0 and "rule-failed" in {warning.code for warning in run.warnings}


def test_sums_and_comparisons_agree_at_every_size(play_both_ways):
    dice = np.random.default_rng(1)
    numbers = np.float32(
        [*(dice.normal(size=60) * 10.0 ** dice.integers(-9, 12, 60)), 0.1, 2**24, 3e38, 1e-40]
    )
    rules = []
    for at, number in enumerate(map(str, numbers)):
        near = repr(float(number) * (1 + float(dice.choice([0, 1e-8, -5e-7, 1.5e-6]))))
        operator = ("is", "not", "below", "above", "atMost", "atLeast")[at % 6]
        rules += [
            f"resource R{at} {{ kept {number}; sum {number}; hits 0 }}",
            f"on bite {{ add R{at}.sum R{at}.kept; add self.bites R{at}.kept }}"
            * (abs(float(number)) < 1e30),
            f"on bite {{ when R{at}.kept {operator} {near}; add R{at}.hits 1 }}",
        ]
    run, tried = play_both_ways(CROWD + "\n".join(rules))
    assert tried == 0
    assert 20 < sum(run.get(f"R{at}.hits") > 0 for at in range(len(numbers))) < 44
