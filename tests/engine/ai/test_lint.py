import re

import pytest

from engine.ai.lint.catalogue import Lint
from engine.ai.lint.lint import lint_behaviour
from engine.ai.lint.surroundings import Surroundings
from engine.ai.reader import read_behaviour
from engine.ogt import edits
from engine.ogt.parser import load
from engine.ogt.problems import Report
from tests.engine.ai.bench import FOE, GAME, alone, document, line_of


class TwoIslands:
    """Ground at y 0 from x -10 to 10, with a crack at x 5."""

    def nearest(self, point):
        return (point[0], 0, point[2]) if abs(point[0]) <= 10 else None

    def connects(self, start, end):
        return (start[0] < 5) == (end[0] < 5)


KNOWN = Surroundings((FOE, GAME), think_every=3, ground=TwoIslands())
ROUTE = "route r { point 0 0 0 };"
CHASE = "sequence { check sees; chase }"
BITE = "sequence { check sees; check targetDistance below 1; command bite { cooldown 1 } }"


def tree(node):
    return f"tree {{ {node} }}"


def machine(*ways):
    return f"machine {{ state a {{ {'; '.join(ways)} }}; state b {{ to a }} }}"


# The lint, a file, the line that it points at, and the file after its repair.
CASES = [
    (
        Lint.UNKNOWN_OPERAND,
        tree("sequence { check Foe.hpp; flee { speed Foe.hpp } }"),
        "check",
        tree("sequence { check Foe.hp; flee { speed Foe.hp } }"),
    ),
    (Lint.UNKNOWN_OPERAND, tree("check self is taget"), "check", tree("check self is target")),
    (Lint.UNKNOWN_OPERAND, tree("check og.NavAgent.status"), "check", tree("check NavAgent.status")),
    (Lint.UNKNOWN_OPERAND, tree("check position.x above 1"), "check", None),
    (Lint.UNKNOWN_OPERAND, tree("check Game.weather"), "check", None),
    (
        Lint.UNDECLARED_KEY,
        tree("selector { check up; set up true }"),
        "set",
        "key up false;" + tree("selector { check up; set up true }"),
    ),
    (Lint.UNUSED_KEY, "key a 1;" + tree("stop"), "key", tree("stop")),
    (Lint.UNUSED_KEY, tree("set a 1"), "set", None),
    (Lint.UNUSED_ROUTE, ROUTE + tree("stop"), "route", tree("stop")),
    (Lint.NEVER_RUNS, tree("selector { wander; flee }"), "flee", tree("selector { flee; wander }")),
    (Lint.NEVER_RUNS, tree("selector { wander; stop }"), "stop", tree("selector { wander }")),
    (
        Lint.NEVER_RUNS,
        tree(f"selector {{ {CHASE}; {BITE.replace('sequence', 'sequence late')} }}"),
        "late",
        tree(f"selector {{ {BITE.replace('sequence', 'sequence late')}; {CHASE} }}"),
    ),
    (Lint.NEVER_RUNS, tree("steps { wander; command a }"), "command", tree("steps { command a; wander }")),
    (Lint.NEVER_RUNS, tree("steps { repeat { stop }; wait 1 }"), "wait", None),
    (Lint.NEVER_HOLDS, tree("sequence { check Foe.hp below 1; check Foe.hp atLeast 1 }"), "atLeast", None),
    (Lint.ALWAYS_TIMES_OUT, tree("timeout 1 { wait 1 }"), "timeout", None),
    (
        Lint.UNREACHABLE_STATE,
        "machine { state a { to b }; state b { to a }; state c { to a } }",
        "state c",
        None,
    ),
    (Lint.DEAD_END_STATE, "machine { state a { to b }; state b }", "state b", None),
    (
        Lint.SHADOWED_TRANSITION,
        machine("to b { check Foe.hp below 50 }", "to a { check Foe.hp below 9 }"),
        "to a",
        machine("to a { check Foe.hp below 9 }", "to b { check Foe.hp below 50 }"),
    ),
    (
        Lint.SHADOWED_TRANSITION,
        machine("to b { check sees }", "to a { check sees is true }"),
        "to a",
        machine("to b { check sees }"),
    ),
    (
        Lint.OFF_MESH,
        "route r { point 1 2 3 }; tree { patrol r }",
        "point",
        "route r { point 1 0 3 }; tree { patrol r }",
    ),
    (Lint.OFF_MESH, tree("move_to 99 0 0"), "move_to", None),
    (Lint.CUT_OFF, "route r { point 0 0 0; point 9 0 0 }; tree { patrol r }", "point 9", None),
    (
        Lint.COMMAND_REPEATS,
        tree("sequence { check sees; command a; chase }"),
        "command",
        tree("sequence { check sees; steps { command a; chase } }"),
    ),
    (
        Lint.COMMAND_REPEATS,
        "machine { state a { command a { cooldown 1 }; to a { after 9 }; wander } }",
        "command",
        "machine { state a { steps { command a { cooldown 1 }; wander }; to a { after 9 } } }",
    ),
    (Lint.WAIT_RESTARTS, tree("sequence go { wait 1; flee }"), "wait", tree("steps go { wait 1; flee }")),
    (
        Lint.MOVE_RESTARTS,
        tree("sequence { move_to 1 0 0; move_to 2 0 0 }"),
        "move_to 1",
        tree("steps { move_to 1 0 0; move_to 2 0 0 }"),
    ),
    (Lint.TWO_MOVERS, tree("parallel { succeed { flee }; wander }"), "flee", None),
    (Lint.STOP_IGNORED, tree("parallel { wander; stop }"), "stop", tree("parallel { wander }")),
    (
        Lint.STOP_IGNORED,
        "machine { state a { enter { stop; command a }; wander } }",
        "stop",
        "machine { state a { enter { command a }; wander } }",
    ),
    (Lint.PARALLEL_TIMERS, tree("parallel { wait 1; wait 2 }"), "parallel", None),
    (Lint.PARALLEL_LEFTOVER, tree("parallel { policy one; check sees; wait 1 }"), "wait", None),
    (
        Lint.COOLDOWN_IGNORED,
        "machine { state a { enter { command a { cooldown 1 } } } }",
        "cooldown",
        "machine { state a { enter { command a } } }",
    ),
    (Lint.HEARD_MISSED, tree("check heard"), "check", tree("check sinceHeard below 0.0417")),
    (Lint.EXACT_FRACTION, tree("check Foe.hp is 0.1"), "check", None),
    (Lint.EXACT_FRACTION, tree("check elapsed is 2"), "check", None),
    (Lint.POINT_AS_NUMBER, tree("check position is 1 0 2"), "check", None),
    (Lint.NOT_A_PLACE, tree("move_to targetDistance"), "move_to", None),
    (Lint.CHASE_UNSEEN, tree("selector { chase; wander }"), "chase", None),
    (Lint.CHASE_UNSEEN, machine("chase", "to b { after 9 }"), "chase", None),
    (Lint.NEGATIVE, tree("wait -1"), "wait", tree("wait 0")),
    (Lint.LATER_NODE, tree("action open"), "action", None),
    (Lint.INLINE_OPTION, tree("flee speed 4 distance 2"), "flee", tree("flee { speed 4; distance 2 }")),
    (Lint.INLINE_OPTION, tree("command a 1 cooldown 2"), "command", tree("command a 1 { cooldown 2 }")),
    (
        Lint.INLINE_OPTION,
        machine("to b after 2 { check sees }"),
        "to b",
        machine("to b { after 2; check sees }"),
    ),
    (Lint.IGNORED, machine("to b sees"), "to b", machine("to b")),
    (Lint.IGNORED, tree("wander 5"), "wander", tree("wander")),
    (Lint.IGNORED, tree("flee { speed 1; speed 2 }"), "speed 2", tree("flee { speed 1 }")),
    (Lint.IGNORED, machine("to b { after 1; after 2 }"), "after 1", machine("to b { after 2 }")),
    (Lint.IGNORED, tree("check sees { stop }"), "stop", None),
    (
        Lint.LATER_KEYWORDS,
        tree("Sequence { Inverter { flee } }"),
        "Sequence",
        tree("steps { invert { flee } }"),
    ),
]


def utility(*lines):
    return tree(f"utility {{ {'; '.join(lines)} }}")


HEAL = "option heal { score Foe.hp inverse 0 100; wait 1 }"
LATE_CASES = [
    (
        Lint.OTHER_RELEASE,
        tree("steps { invert { flee } }"),
        "steps",
        tree("Sequence { Inverter { flee } }"),
    ),
    (Lint.OTHER_RELEASE, 'name "";' + tree("stop"), "name", None),
    (Lint.NOT_A_NUMBER, utility("option a { score lastSeen inverse 0 1; stop }"), "score", None),
    (
        Lint.UNKNOWN_OPERAND,
        utility("option a { score Foe.hpp inverse 0 1; stop }"),
        "score",
        utility("option a { score Foe.hp inverse 0 1; stop }"),
    ),
    (Lint.INERTIA_HOLDS, utility("inertia 0.2", HEAL, "option rest { score 0.1; stop }"), "inertia", None),
    (Lint.NO_RUNNER_UP, utility(HEAL, "option bite { score 0.5; check sees; stop }"), "check", None),
    (Lint.NEVER_RUNS, utility("option rest { score 1; stop }", HEAL), "option heal", None),
    (
        Lint.WAIT_RESTARTS,
        tree("ReactiveSequence { action open; wait 1 }"),
        "action",
        tree("Sequence { action open; wait 1 }"),
    ),
]


def lint(source, surroundings=KNOWN):
    report = Report()
    behaviour = read_behaviour(source, report)
    lint_behaviour(behaviour, report, surroundings)
    return behaviour, report


@pytest.mark.parametrize(("kind", "text", "line", "repaired"), CASES, ids=[case[0].code for case in CASES])
def test_each_trap_is_found_and_its_repair_cures_it(kind, text, line, repaired):
    behaviour, report = lint(document(text))
    assert [(problem.code, problem.line) for problem in report] == [(kind.code, line_of(behaviour, line))]
    assert bool(report[0].repair) == bool(repaired)
    if repaired:
        after = edits.apply(behaviour.document, report[0].repair)
        assert re.sub(r"\n +", "\n", after.text) == document(repaired).text
        assert lint(after)[1] == []


@pytest.mark.parametrize(
    ("kind", "text", "line", "repaired"), LATE_CASES, ids=[c[0].code for c in LATE_CASES]
)
def test_each_trap_of_a_later_release(kind, text, line, repaired, tmp_path):
    (tmp_path / "project.ogt").write_text('type project\nversion 1\n---\nengine "0.9.0"\n')
    behaviour, report = lint(document(text, str(tmp_path / "assets/a.ogt")))
    assert [(problem.code, problem.line) for problem in report] == [(kind.code, line_of(behaviour, line))]
    if repaired:
        after = edits.apply(behaviour.document, report[0].repair)
        assert (re.sub(r"\n +", "\n", after.text), lint(after)[1]) == (document(repaired).text, [])


def test_the_catalogue_says_which_lints_have_a_repair():
    assert {case[0] for case in CASES + LATE_CASES} == set(Lint)
    assert {case[0] for case in CASES + LATE_CASES if case[3]} == {kind for kind in Lint if kind.repair}


@pytest.mark.parametrize(
    "text",
    [
        ROUTE + tree(f"selector {{ {BITE}; {CHASE}; patrol r }}"),
        tree("sequence { check sees; wait 0.25; command bite }"),
        tree("sequence { move_to 1 0 0; wait 1 }"),
        tree("sequence { command cooldown 2; command say cooldown over }"),
        tree("steps { command a; wait 1; move_to 1 0 0; move_to 2 0 0 }"),
        tree(
            "selector { sequence { check Foe.hp below 9; stop }; sequence { check Foe.hp below 50; stop } }"
        ),
        tree("selector { cooldown 1 { stop }; invert { check sees }; stop }"),
        tree("sequence { check Game.phase is 1; check Foe.exact is 0.1; check lastSeen not 0 0 0 }"),
        "key k 0.1;" + tree("check k is 0.1"),
        machine("to a { after 2 }", "to b { after 1 }"),
    ],
)
def test_sound_behaviours_are_left_alone(text):
    assert lint(document(text))[1] == []


def test_fields_are_trusted_when_the_game_is_unknown():
    text = tree("sequence { check Slime.hp; check Perception.sigt; check lastSeen.x; check heard }")
    assert [problem.line for problem in lint(document(text), None)[1]] == [7, 8]


def test_a_line_that_does_not_parse_does_not_make_its_neighbours_look_wrong():
    text = "key k 0;" + tree("selector { sequence { check k < 1; wander }; flee }")
    assert lint(document(text))[1] == []


def test_the_repair_for_heard_catches_each_noise_once():
    for delay in range(3):
        bench = alone(
            tree("sequence { check sinceHeard below 0.0417; command turn }"), senses={}, thinkEvery=3
        )
        bench.tick(1 + delay)
        bench.ai.noise((1, 0, 0))
        bench.tick(9)
        assert len(bench.raised("turn")) == 1


def test_real_files_are_quiet(corpus):
    files = sorted((corpus / "ogt/behaviour").rglob("*.ogt"))
    found = [(path.parent.name, problem.code) for path in files for problem in lint(load(path), None)[1]]
    assert found == [("later", "later-keywords")]
