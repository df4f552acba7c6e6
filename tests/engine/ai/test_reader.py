from random import Random

import pytest

from engine.ai import grammar, wording
from engine.ai.lint.lint import lint_behaviour
from engine.ai.reader import read_behaviour
from engine.ai.subtrees import MAX_ENTRIES, MAX_PARTS
from engine.ai.terms import Dialect
from engine.ogt import edits
from engine.ogt.parser import MAX_DEPTH, loads
from engine.ogt.problems import Report
from tests.engine.ai import generate
from tests.engine.ai.bench import alone, assets_of, document, line_of, read


@pytest.mark.parametrize(
    ("text", "faulty", "code"),
    [
        ('key "a" 1; tree { stop }', "key", "bad-key-name"),
        ("key a 1 2; tree { stop }", "key", "bad-value"),
        ("key a 1; key a 2; tree { stop }", "key a 2", "repeated-key"),
        ("route { point 0 0 0 }; tree { stop }", "route", "no-name"),
        ("route r; tree { stop }", "route", "empty-route"),
        ("route r { point 1 2 }; tree { stop }", "point", "bad-value"),
        ("route r { point 1 2 3; wait 1 }; tree { stop }", "wait", "unknown-entry"),
        ("colour red; tree { stop }", "colour", "unknown-entry"),
        ("name x", "type", "no-root"),
        ("tree", "tree", "no-child"),
        ("tree { stop; stop }", "tree", "too-many-children"),
        ("tree { stop }; machine { state a }", "machine", "two-roots"),
        ("tree { parallel { policy one } }", "parallel", "no-child"),
        ('tree { parallel { policy "one"; stop } }', "policy", "bad-value"),
        ("tree { selector { policy one; stop } }", "policy", "unknown-entry"),
        ("tree { repeat 2.0 { stop } }", "repeat", "bad-value"),
        ("tree { repeat -1 { stop } }", "repeat", "bad-value"),
        ("tree { cooldown { stop } }", "cooldown", "bad-value"),
        ("tree { check }", "check", "bad-check"),
        ('tree { check a "is" 1 }', "check", "bad-check"),
        ("tree { check a is }", "check", "bad-check"),
        ("tree { check a is 1 2 }", "check", "bad-check"),
        ("tree { move_to }", "move_to", "bad-value"),
        ("tree { move_to a 1 2 }", "move_to", "bad-value"),
        ("tree { chase { reach Tuning.reach } }", "reach", "bad-value"),
        ("tree { chase { speed true } }", "speed", "bad-value"),
        ("tree { chase { wait 1 } }", "wait", "unknown-entry"),
        ("route r { point 0 0 0 }; tree { patrol r { loop 0 } }", "loop", "bad-value"),
        ("tree { wait 1 { speed 2 } }", "speed", "unknown-entry"),
        ("tree { set a b }", "set", "bad-value"),
        ("tree { command }", "command", "bad-command"),
        ("tree { action }", "action", "no-name"),
        (f"tree {{ action {'a' * 64} }}", "action", "bad-action"),
        (f'tree {{ action a "{"é" * 127}" b }}', "action", "bad-action"),
        ("tree { action a { speed 1 } }", "speed", "unknown-entry"),
        ("tree { utility { inertia 1 } }", "utility", "no-child"),
        ("tree { utility { inertia 1e39; option a { score 1; stop } } }", "inertia", "bad-value"),
        ("tree { utility { stop } }", "stop", "misplaced-node"),
        ("tree { option a { score 1; stop } }", "option", "misplaced-node"),
        ("tree { utility { option { score 1; stop } } }", "option", "no-name"),
        ("tree { utility { option a { stop } } }", "option", "no-score"),
        ("tree { utility { option a { score 1 } } }", "option", "no-child"),
        ("tree { utility { option a { score 1e39; stop } } }", "score", "bad-score"),
        ("tree { utility { option a { score hp linear 0; stop } } }", "score", "bad-score"),
        ("tree { utility { option a { score hp cubic 0 1; stop } } }", "score", "bad-score"),
        ("tree { steps { score 1 } }", "score", "unknown-entry"),
        ("machine { }", "machine", "no-state"),
        ("machine { state a; state a }", "machine", "repeated-state"),
        ("machine { state }", "machine", "no-name"),
        ("machine { initial b; state a }", "initial", "unknown-state"),
        ("machine { state a; wait 1 }", "wait", "unknown-entry"),
        ("machine { state a { to b } }", "to b", "unknown-state"),
        ("machine { state a { to a { stop } } }", "stop", "unknown-entry"),
        ("machine { state a { to a { after soon } } }", "after", "bad-value"),
    ],
)
def test_refusals(text, faulty, code):
    behaviour, report = read(text)
    assert [(error.line, error.code) for error in report] == [(line_of(behaviour, faulty), code)]
    assert report[0].fix


@pytest.mark.parametrize(
    "text",
    [
        "name 7; tree { chase 1 2 3 }",
        "tree { stop }; tree { nonsense }",
        "tree { check sees { nonsense } }",
        "tree { wait 1 2 }",
        'tree { repeat { set "two words" 1 2 3 } }',
    ],
)
def test_what_origin_lets_pass(text):
    behaviour, report = read(text)
    assert (report, behaviour.name) == ([], "behaviour")


def test_the_header_names_the_type_and_any_version():
    for header, errors in [("type behaviour\nversion 7", []), ("type scene\nversion 1", ["wrong-type"])]:
        behaviour = read_behaviour(loads(f"{header}\n---\ntree {{\nstop\n}}"), Report())
        assert [error.code for error in behaviour.errors] == errors


def test_every_error_is_reported_and_the_structure_is_kept():
    behaviour, report = read("tree { selector { sequence { }; chse; wait; invert { stop; stop } } }")
    assert [error.line for error in report.errors] == [6, 8, 9, 10]
    assert [node.kind.keyword for node in behaviour.root.children] == ["sequence", "inert", "wait", "invert"]


@pytest.mark.parametrize(
    ("faulty", "meant"),
    [("chse", "chase"), ("command OpenGate", "command open_gate"), ("check a atmost 1", "check a atMost 1")],
)
def test_slips_are_repaired(faulty, meant):
    behaviour, [error] = read(f"tree {{ {faulty} }}")
    assert edits.apply(behaviour.document, error.repair).text == document(f"tree {{ {meant} }}").text


def test_indices_run_through_the_bodies_with_children_first():
    behaviour, _ = read(
        "machine { state a { to b { check sees; after 1; after 2 };"
        "wait 1; enter { stop }; invert { flee } };"
        "state b { wander } }"
    )
    assert [node.dump_name for node in behaviour.nodes] == ["wait", "flee", "invert", "state a", "wander"]
    assert [node.index for node in behaviour.every_node] == list(range(7))
    assert wording.conditions(behaviour.transitions[0]) == ["After 2 s", "Sees the target"]


def test_later_keywords_run():
    bench = alone("tree { ReactiveFallback { utility { option x { score 0; stop } }; Inverter { chase } } }")
    assert (bench.behaviours[0].dialect, bench.statuses(1)) == (Dialect.LATER, "s")


@pytest.mark.parametrize(
    ("text", "title", "details"),
    [
        ("check sees is false", "Does not see the target", []),
        ("check targetDistance below 1.50", "Target closer than 1.5 m", []),
        ("check Foe.hp atMost Tuning.low", "Foe.hp at most Tuning.low", []),
        ("chase { speed Tuning.chase; reach 2 }", "Chase at Tuning.chase", ["reach 2 m"]),
        ("repeat { stop }", "Repeat for ever", []),
        ('command say "{x}"', "Tell the game: say {x}", []),
    ],
)
def test_titles(text, title, details):
    lines = text if "say" in text else "\n".join(document(text).text.split("\n")[3:])
    node = read_behaviour(loads(f"type behaviour\nversion 1\n---\ntree {{\n{lines}\n}}"), Report()).root
    assert (wording.title(node), wording.details(node)) == (title, details)


def test_every_kinds_example_loads():
    for kind in grammar.KINDS:
        child = "option a { score 1; stop }" if kind is grammar.UTILITY else f"{kind.contents}; stop"
        text = f"{kind.keyword} {kind.example}" + (f" {{ {child} }}" if kind.has_children else "")
        text = f"{kind.inside} {{ {text} }}" if kind.inside else text
        assets = assets_of({"ai/subtree.ogt": "tree { stop }"})
        behaviour, report = read(f"route beat {{ point 0 0 0 }}; tree {{ {text} }}", assets=assets)
        assert report == []
        assert kind in [node.kind for node in behaviour.nodes]


@pytest.mark.parametrize(("entry", "home"), [("after 2", "`to`"), ("reach 1", "block"), ("to a", "`state`")])
def test_a_misplaced_entry_is_told_where_it_belongs(entry, home):
    (error,) = read(f"machine {{ state a {{ steps {{ chase; {entry} }} }} }}")[1]
    assert home in error.fix


def test_limits():
    assert [error.code for error in read(f"tree {{ steps {{ {'stop;' * MAX_PARTS} }} }}")[1]] == ["too-large"]
    behaviour, report = read("key a 0;" * MAX_ENTRIES + "tree { stop }")
    lint_behaviour(behaviour, report)
    assert [error.code for error in report] == ["too-large"]
    deepest = alone(f"tree {{ {'succeed {' * (MAX_DEPTH - 1)} chase {'}' * MAX_DEPTH}")
    lint_behaviour(deepest.behaviours[0], Report())
    assert (deepest.statuses(1), len(deepest.ai.trace(0).events)) == ("s", 2 * MAX_DEPTH)


def test_damaged_files_are_read_linted_and_repaired_without_a_crash():
    repairs = 0
    for seed in range(150):
        random = Random(seed)
        lines = document(generate.behaviour(random)).text.split("\n")
        words = " ".join(lines).split()
        for line in random.sample(range(3, len(lines)), 3):
            kept = lines[line].split()[: random.randint(0, 3)]
            lines[line] = " ".join([*kept, *random.sample(words, random.randint(0, 2))])
        damaged, report = loads("\n".join(lines)), Report()
        behaviour = read_behaviour(damaged, report)
        lint_behaviour(behaviour, report)
        assert all(wording.title(node) for node in behaviour.every_node)
        for problem in random.sample(report, min(len(report), 3)):
            assert 1 <= problem.line <= len(lines)
            repairs += edits.apply(damaged, problem.repair) is not damaged
    assert repairs > 50
