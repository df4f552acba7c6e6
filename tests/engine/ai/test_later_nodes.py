"""`use`, `utility` and `action` by Origin's conformance scenarios, and nodes that are switched off."""

from random import Random

import pytest

from engine.ai import grammar
from engine.ai.breakpoints import Breakpoint
from engine.ai.curves import score_at
from engine.ai.explain import why
from engine.ai.game_actions import Result
from engine.ai.lint.lint import lint_behaviour
from engine.ai.lint.surroundings import Surroundings
from engine.ai.reader import read_behaviour
from engine.ai.terms import CURVES
from engine.ogt import edits
from engine.ogt.problems import Report
from tests.engine.ai import generate
from tests.engine.ai.bench import FOE, Bench, alone, assets_of, read

BEAT = "route beat { point 0 0 5; point 5 0 5 };"
SUBTREES = {
    "ai/beat.ogt": f'key laps 0; {BEAT} tree {{ ReactiveSequence {{ use "ai/look.ogt"; patrol beat }} }}',
    "ai/look.ogt": "key looked 0; tree { set looked 1 }",
    "ai/pause.ogt": "tree { wait 0.1 }",
}
MOODS = "option rest { score 0.4; wait 9 }; option heal { score Foe.hp inverse 0 100; wait 8 }"


def chosen(bench, hp=None):
    if hp is not None:
        bench.row(FOE)["hp"] = hp
    bench.tick()
    return bench.ai.dump(0)["path"].split(" > ")[1:2]


def test_a_used_tree_is_copied_in_with_its_keys_and_routes():
    bench = alone('tree { ReactiveFallback { check sees; use "ai/beat.ogt" } }', assets_of(SUBTREES))
    bench.tick()
    behaviour, dump = bench.behaviours[0], bench.ai.dump(0)
    assert (list(behaviour.all_keys), list(behaviour.keys)) == (["laps", "looked"], [])
    assert dump["blackboard"]["looked"] == 1
    assert dump["path"] == "ReactiveFallback > use ai/beat.ogt > ReactiveSequence > patrol beat"
    keywords = [node.kind.keyword for node in behaviour.nodes]
    assert keywords == ["check", "set", "use", "patrol", "sequence", "use", "selector"]


def test_the_using_files_key_wins_and_an_equal_route_is_shared():
    bench = alone(f'key laps 7; {BEAT} tree {{ use "ai/beat.ogt" }}', assets_of(SUBTREES))
    bench.tick()
    assert bench.ai.get_key(0, "laps") == 7


@pytest.mark.parametrize(
    ("other", "code", "words"),
    [
        ('tree { use "a.ogt" }', "use-cycle", "a.ogt → b.ogt → a.ogt"),
        ('tree { use "b.ogt" }', "use-cycle", ": b.ogt → b.ogt"),
        ("machine { state s }", "use-machine", "is a machine"),
        ('tree { use "c.ogt" }', "use-faulty", "no file `c.ogt`"),
        ("tree { wait }", "use-faulty", "`b.ogt` has an error on line 5"),
        ("route beat { point 1 1 1 }; tree { stop }", "route-clash", "`beat`"),
        (None, "missing-file", "no file `b.ogt`"),
    ],
)
def test_a_use_is_refused_at_its_line(other, code, words):
    assets = assets_of({"a.ogt": f'{BEAT} tree {{ use "b.ogt" }}'} | ({"b.ogt": other} if other else {}))
    (error,) = read_behaviour(assets.document(assets.root / "a.ogt"), Report(), assets).errors
    assert (error.file, error.line, error.code) == (str(assets.root / "a.ogt"), 9, code)
    assert words in error.message
    assert error.fix


@pytest.mark.parametrize("body", ['steps {{ use "{0}.ogt"; use "{0}.ogt" }}', 'use "{0}.ogt"'])
def test_uses_that_double_or_never_end_are_refused(body):
    count = 40 if "steps" in body else 400
    files = {f"{n}.ogt": f"tree {{ {body.format(n + 1)} }}" for n in range(count)}
    behaviour, report = read(
        'tree { use "0.ogt" }', assets=assets_of(files | {f"{count}.ogt": "tree { stop }"})
    )
    assert ([error.code for error in report], behaviour.nodes) == (["too-large"], ())


def test_each_use_has_its_own_memory_and_its_own_breakpoints():
    bench = alone('tree { steps { use "ai/pause.ogt"; use "ai/pause.ogt" } }', assets_of(SUBTREES))
    _, second = (node for node in bench.behaviours[0].nodes if node.kind is grammar.WAIT)
    for node, ticks in ((second.id, [6]), (second.id._replace(calls=()), [13, 19])):
        bench.ai.set_breakpoints([Breakpoint(node)])
        assert [bench.world.tick - 1 for _ in range(13) if bench.tick()] == ticks
    assert bench.ai.behaviours[0].part(second.id) is second


def test_a_subtree_may_read_the_keys_of_its_users():
    assets, report = assets_of({"b.ogt": "tree { check angry }"}), Report()
    user, _ = read('key angry true; tree { use "b.ogt" }', assets=assets)
    lint_behaviour(user, report)
    lint_behaviour(read("tree { check angry }")[0], report, Surroundings(users=[user]))
    assert [problem.code for problem in report] == ["later-node"]


def test_the_highest_score_wins_and_an_unknown_input_scores_nothing():
    bench = alone(f"tree {{ utility {{ {MOODS} }} }}")
    assert (chosen(bench, 50), chosen(bench, 70)) == (["option heal"], ["option rest"])
    bench.row(FOE)["present"] = False
    assert chosen(bench, 0) == ["option rest"]
    (warning,) = bench.world.warnings.all()
    assert "scores 0, whatever the curve" in warning.cause.message


def test_inertia_keeps_the_running_option_until_it_is_outscored():
    bench = alone(f"tree {{ utility {{ inertia 0.2; {MOODS} }} }}")
    assert chosen(bench, 50) == chosen(bench, 70) == ["option heal"]
    assert why(bench.ai.trace(0), bench.node("utility")) == (
        "It is running: heal scored 0.5 (Foe.hp 70 gives 0.3, plus 0.2 inertia), ahead of rest with 0.4."
    )
    assert chosen(bench, 90) == ["option rest"]
    trace = bench.ai.trace(0)
    assert trace.preemptions[bench.node("wait 8")] == (2, bench.node("option rest"))
    assert "heal scored 0.3 (Foe.hp 90 gives 0.1, plus 0.2 inertia), behind rest" in why(
        trace, bench.node("option heal")
    )


@pytest.mark.parametrize(("inertia", "statuses"), [(0.1, "rr"), (0, "rf")])
def test_inertia_lifts_a_score_of_zero(inertia, statuses):
    bench = alone(
        f"tree {{ utility {{ inertia {inertia}; option a {{ score Foe.hp linear 0 1; wait 9 }} }} }}"
    )

    def drain(tick):
        bench.row(FOE)["hp"] = 1 - tick

    assert bench.statuses(2, drain) == statuses


def test_the_curves_that_are_drawn_are_those_that_run():
    spans = ("0 100", "100 0", "25 25", "30 30", "-5 20")
    scores = "; ".join(f"score v {curve} {span}" for curve in CURVES for span in spans)
    bench = alone(f"key v 25; tree {{ utility {{ option a {{ {scores}; stop }} }} }}")
    bench.tick()
    (rating,) = bench.ai.trace(0).visits[bench.node("utility")].ratings
    drawn = [float(score_at(factor.score, 25)) for factor in rating.factors]
    assert [factor.value for factor in rating.factors] == pytest.approx(drawn)


def test_the_six_curves():
    curves = {"linear": 0.25, "inverse": 0.75, "quadratic": 0.0625, "sqrt": 0.5, "smooth": 0.15625, "step": 0}
    options = "; ".join(f"option {name} {{ score v {name} 0 100; stop }}" for name in curves)
    bench = alone(f"key v 25; tree {{ utility {{ {options} }} }}")
    bench.tick()
    ratings = bench.ai.trace(0).visits[bench.node("utility")].ratings
    assert {rating.option.name: rating.total for rating in ratings} == curves


def test_a_winner_that_fails_fails_the_utility():
    bench = alone("tree { utility { option a { score 1; check sees }; option b { score 0.5; stop } } }")
    assert bench.statuses(1) == "f"


def test_an_action_runs_until_the_game_finishes_it():
    bench, events = alone("tree { action open gate 2 }"), []

    def game(tick):
        events.extend((tick, event.result) for event in bench.ai.actions.events())
        if tick == 11:
            assert not bench.ai.actions.finish(0, True, "close")
            assert bench.ai.actions.finish(0, True)

    assert bench.statuses(14, game) == "r" * 11 + "srr"
    assert events == [(1, Result.STARTED), (12, Result.SUCCESS), (13, Result.STARTED)]
    assert (bench.goal, bench.ai.dump(0)["node"]) == (None, "action open")


def test_an_action_that_times_out_is_interrupted():
    bench = alone("tree { timeout 0.5 { action open } }")
    assert bench.statuses(31) == "r" * 30 + "f"
    assert [event.result for event in bench.ai.actions.events()] == [4]
    assert not bench.ai.actions.finish(0, True)


def test_an_edit_keeps_a_running_action_and_its_result():
    old, new = alone("tree { timeout 5 { action open } }"), alone("tree { timeout 6 { action open } }")
    old.tick()
    old.ai.actions.finish(0, False)
    new.ai.adopt(old.ai, {0: 0})
    assert [event.result for event in new.ai.actions.events()] == [Result.STARTED]
    assert new.statuses(1) == "f"


def test_a_node_that_is_switched_off_runs_as_if_it_were_deleted():
    tried = 0
    for seed in range(60):
        random = Random(seed)
        text = generate.behaviour(random)
        whole, _ = read(text, "mind0.ogt")
        parts = [*whole.transitions, *(n for n in whole.nodes if (p := whole.parent(n)) and p.children[1:])]
        if not parts:
            continue
        part = random.choice(parts)
        off, deleted = alone(text, assets_of({}, [part.id])), alone(text)
        deleted.behaviours = [read_behaviour(edits.apply(whole.document, edits.remove(part.entry)), Report())]
        for _ in range(20):
            assert (off.statuses(1), off.goal) == (deleted.statuses(1), deleted.goal), seed
        assert off.commands == deleted.commands
        assert "switched-off" in [warning.cause.code for warning in off.world.warnings.all()]
        assert all(why(off.ai.trace(0), each).endswith(".") for each in off.behaviours[0].parts.values())
        tried += 1
    assert tried > 30


def test_switching_off_a_decorators_child_takes_the_decorator_too():
    text = "tree { sequence { invert { stop }; wait 1 } }"
    bench = alone(text, assets_of({}, [Bench(text).node("stop").id]))
    assert bench.statuses(1) == "r"
    assert why(bench.ai.trace(0), bench.node("stop")) == "It did not run: it is switched off."
