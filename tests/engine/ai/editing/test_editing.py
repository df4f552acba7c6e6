import pytest

from engine.ai.editing import declarations, fragments, machines, names, nodes, values
from engine.ai.editing.change import follow_lines
from engine.ai.editing.structure import Slot
from engine.ai.editing.templates import TEMPLATES
from engine.ai.lint.lint import lint_behaviour
from engine.ai.reader import read_behaviour
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report

HEADER = "type behaviour\nversion 1\n---\n"


def read(shorthand):
    """`a { b; c }` stands for a block of lines."""
    lines = shorthand.replace("{ ", "{;").replace(" }", ";}").split(";")
    text = fragments.reindent("\n".join(line.strip() for line in lines), loads(""))
    return read_behaviour(loads(f"{HEADER}{text}\n"), Report())


def find(behaviour, start):
    return next(
        e for e in behaviour.document.root.walk() if " ".join((e.key, *e.spellings)).startswith(start)
    )


def assert_gives(behaviour, change, shorthand):
    assert change.apply(behaviour.document)[0].text == read(shorthand).document.text


@pytest.mark.parametrize(
    ("shorthand", "holder", "text", "reason"),
    [
        ("tree { wait 1 }", "wait", "stop", "holds no other nodes"),
        ("tree { wait 1 }", "tree", "stop", "holds one node"),
        ("tree { invert { stop } }", "invert", "stop", "holds one node"),
        ("tree { steps { stop } }", "steps", "state a", "belongs in a machine"),
        ("tree { steps { stop } }", "steps", "enter {\n}", "directly in a state"),
        ("tree { steps { stop } }", "steps", "Dear Sir,\nwait 1", "line 1"),
        ("tree { steps { stop } }", "steps", "# nothing", "no node"),
        ("machine { state a }", "machine", "stop", "inside a state"),
        ("machine { state a { enter { stop } } }", "enter", "wait 1", "only `set`"),
        ("machine { state a { to a } }", "to a", "wait 1", "only checks"),
    ],
)
def test_an_illegal_place_is_refused_with_its_reason(shorthand, holder, text, reason):
    behaviour = read(shorthand)
    with pytest.raises(Refused, match=reason):
        nodes.insert(behaviour, Slot.last_in(find(behaviour, holder)), text)


def test_a_node_cannot_move_into_itself():
    behaviour = read("tree { selector { steps { sequence { stop } } } }")
    with pytest.raises(Refused, match="inside itself"):
        nodes.move([find(behaviour, "steps")], Slot.last_in(find(behaviour, "sequence")))


def test_renaming_a_key_reaches_every_use_and_nothing_else():
    uses = "check K below K; set K 2; move_to K { speed K }; command a a; utility { score K }"
    shape = f"key K 1; tree {{ steps a {{ {uses} }} }}"
    behaviour = read(shape.replace("K", "a"))
    assert_gives(behaviour, names.rename(find(behaviour, "key"), "b"), shape.replace("K", "b"))


def test_renaming_a_route_or_a_state_quotes_a_name_that_needs_it():
    shape = "route R { point 0 0 0 }; machine { initial S; state S { patrol R; to S } }"
    behaviour = read(shape.replace("R", "a").replace("S", "a"))
    assert_gives(
        behaviour, names.rename(find(behaviour, "route"), "é"), shape.replace("R", '"é"').replace("S", "a")
    )
    assert_gives(
        behaviour,
        names.rename(find(behaviour, "state"), "b c"),
        shape.replace("R", "a").replace("S", '"b c"'),
    )


@pytest.mark.parametrize("name", ["b", "sees", "two words", ""])
def test_a_key_cannot_take_an_unusable_name(name):
    with pytest.raises(Refused):
        names.rename(find(read("key a 0; key b 0; tree { stop }"), "key a"), name)


def test_a_paste_takes_the_files_dialect_and_brings_what_it_needs():
    source = read("key k 2; key unused 0; route r { point 1 2 3 }; tree { sequence { check k; patrol r } }")
    clip = fragments.clip(source, [find(source, "sequence")])
    assert clip.text == "sequence {\n  check k\n  patrol r\n}\n"
    target = read("tree { ReactiveFallback { stop } }")
    change = nodes.insert(target, Slot.after(find(target, "stop")), f"{clip.declarations}\n{clip.text}")
    pasted = "ReactiveFallback { stop; ReactiveSequence { check k; patrol r } }"
    assert_gives(target, change, f"key k 2; route r {{ point 1 2 3 }}; tree {{ {pasted} }}")
    assert [entry.key for entry in change.apply(target.document)[1]] == ["ReactiveSequence"]


def test_duplicated_states_get_free_names_and_lead_to_each_other():
    behaviour = read("machine { state a { to b }; state b { to c }; state c }")
    change = nodes.duplicate(behaviour, [find(behaviour, "state a"), find(behaviour, "state b")])
    copies = "state a2 { to b2 }; state b2 { to c }"
    assert_gives(
        behaviour, change, f"machine {{ state a {{ to b }}; state b {{ to c }}; {copies}; state c }}"
    )


def test_a_states_parts_go_in_their_customary_order():
    behaviour = read("machine { state a { stop; to a } }")
    state = find(behaviour, "state")
    change = machines.add_action(behaviour, state, "command hi", on_exit=False)
    assert_gives(behaviour, change, "machine { state a { enter { command hi }; stop; to a } }")
    change = nodes.insert(behaviour, Slot.last_in(state), "wait 1")
    assert_gives(behaviour, change, "machine { state a { stop; wait 1; to a } }")


def test_the_after_that_is_edited_is_the_one_in_force():
    behaviour = read("machine { state a { to a { after 1; after 2 } } }")
    change = values.set_option(find(behaviour, "to"), "after", ["5"])
    assert_gives(behaviour, change, "machine { state a { to a { after 1; after 5 } } }")


def test_a_dragged_point_keeps_the_spelling_of_lanes_that_stay():
    behaviour = read("route r { point 1.23456 0.50 2 }; tree { patrol r }")
    change = declarations.move_point(find(behaviour, "point"), (1.23456, 0.5, 7.000001))
    assert_gives(behaviour, change, "route r { point 1.23456 0.50 7 }; tree { patrol r }")


def test_lines_are_followed_through_a_move_a_rewrite_and_a_deletion():
    old = read("tree { selector { wait 1; chase; stop } }").document
    assert follow_lines(old, read("tree { selector { chase; wait 2; stop } }").document) == {
        4: 4,
        5: 5,
        6: 7,
        7: 6,
        8: 8,
    }
    assert follow_lines(old, read("tree { selector { wait 1; stop } }").document) == {4: 4, 5: 5, 6: 6, 8: 7}


@pytest.mark.parametrize("title", ["Patrol and chase", "Guard machine"])
def test_a_full_template_starts_with_no_problem(title):
    report = Report()
    lint_behaviour(read_behaviour(loads(TEMPLATES[title]("a")), report), report)
    assert report == []
