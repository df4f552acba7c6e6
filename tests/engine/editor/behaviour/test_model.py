from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.ai.editing import values
from engine.ai.reader import read_behaviour
from engine.editor.behaviour import actions, drops, finding, palette, state_actions
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.text import retyped, shown_text
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.project.session import Session

HEADER = "type behaviour\nversion 1\n---\n"
TREE = HEADER + "tree {\n  selector {\n    # Why\n    steps a {\n      wait 1\n    }\n    stop\n  }\n}\n"
MACHINE = HEADER + "machine {\n  state a {\n    wait 1\n    to b\n  }\n  state b\n}\n"


@pytest.fixture
def edit(tmp_path):
    sessions = []

    def edit(text, name="a.ogt"):
        path = tmp_path / "assets" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        sessions[:] = sessions or [Session(path)]
        sessions[0].open(path)
        return sessions[0].model(BehaviourModel)

    return edit


def titles(model):
    return [card.title for card in model.diagram.cards]


def test_saving_changes_only_the_number_that_was_edited(edit):
    text = "type behaviour\r\nversion 1\r\n---\r\n# Note\r\nodd  1\r\ntree {\r\n\twait    2.50   # long\r\n}"
    model = edit(text)
    model.file.save()
    assert model.file.path.read_bytes() == text.encode()
    model.apply(values.set_values(model.behaviour.root.entry, ["3"]))
    model.file.save()
    assert model.file.path.read_bytes() == text.replace("2.50", "3").encode()


def test_a_subtree_copied_to_another_file_is_that_files_own(edit):
    model = edit(TREE)
    source = model.file
    model.select([7])
    clip = actions.copy(model)
    other = HEADER + "tree {\n\tsequence {\n\t\tstop\n\t}\n}"
    edit(other, "b.ogt")
    actions.add(model, clip.text)
    model.apply(values.set_values(model.current.children[0], ["9"]))
    assert "\t\t# Why\n\t\tsteps a {\n\t\t\twait 9\n" in model.file.document.text
    actions.delete(model)
    project, versions = model.session.project, []
    while project.next_undo:
        versions.append(model.file.document.text)
        project.undo()
    assert model.file.document.text == other and not model.file.modified
    for version in reversed(versions):
        project.redo()
        assert model.file.document.text == version
    assert len(versions) == 3 and source.document.text == TREE


def test_the_graph_keeps_its_last_good_form_while_the_text_is_broken(edit):
    model = edit(TREE)
    model.select([8])
    before = titles(model)
    model.file.set_text("Typing", TREE.replace("stop", 'stop "'))
    assert titles(model) == before and model.fault.line == 10
    with pytest.raises(Refused, match="Line 10"):
        actions.delete(model)
    model.file.set_text("Typing", TREE.replace("tree {", "\n\ntree {").replace("stop", "chase"))
    assert titles(model)[-1] == "Chase"
    assert model.current.key == "wait"


def test_a_file_keeps_its_dialect_when_its_last_renamed_keyword_goes(edit):
    model = edit(TREE.replace("selector", "ReactiveFallback").replace("steps", "Sequence"))
    model.select([5])
    actions.delete(model)
    actions.add(model, "selector {\n}")
    assert model.behaviour.root.entry.key == "ReactiveFallback"


def test_finding_a_node_unfolds_what_hides_it(edit):
    model = edit(TREE)
    model.fold([5, 7], True)
    assert [card.hidden for card in model.diagram.cards] == [3]
    assert finding.find(model.behaviour, "why") == [7]
    model.reveal(*finding.find(model.behaviour, "WAIT 1"))
    assert "Wait 1 s" in titles(model)


def test_a_drop_goes_beside_or_inside_by_where_it_points(edit):
    diagram = edit(TREE).diagram
    steps, wait = diagram.by_line[7], diagram.by_line[8]
    assert drops.drop_at(diagram, steps.box.centre, ["stop"]).slot == (steps.entry, 1)
    assert drops.drop_at(diagram, steps.box.corner + 20, ["stop"]).slot == (steps.entry.parent, 0)
    assert "itself" in drops.drop_at(diagram, wait.box.centre, ["steps"], [steps.entry]).fault


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("wa 0.5", "wait 0.5"),
        ("sequence flee", "sequence flee {\n}"),
        ("reactivef", "selector {\n}"),
        ("hp below 3", "check Foe.hp below 3"),
        ("hp<=3", "check Foe.hp atMost 3"),
        ("check Foe.hp is not 3", "check Foe.hp not 3"),
        ("hp at least 3", "check Foe.hp atLeast 3"),
        ("Slime.hp below 30", "check Slime.hp below 30"),
        ("alert is true", "check alert is true"),
        ("chase speed Foe.pace reach 2", "chase {\n  speed Foe.pace\n  reach 2\n}"),
        ("wander radius 9", "wander {\n  radius 9\n}"),
        ("com bite 2 cooldown 1", "command bite 2 {\n  cooldown 1\n}"),
        ("stand still", "stop"),
        ("steps é", 'steps "é" {\n}'),
    ],
)
def test_typing_offers_the_node_that_is_meant(edit, typed, text):
    best = palette.node_offers(typed, edit(TREE).behaviour, {"Foe.hp": ""})[0]
    assert (best.text, best.fault) == (text, "")


@given(st.text(alphabet='wait check"{}#\\ 1.-é\t<=', max_size=14))
def test_any_typing_gives_offers_that_parse(typed):
    behaviour = read_behaviour(loads(TREE), Report())
    for offer in palette.node_offers(typed, behaviour, {"sees": ""}):
        assert not loads(HEADER + offer.text).problems


def test_placed_states_are_saved_apart_from_the_behaviour_and_follow_a_rename(edit, tmp_path):
    model = edit(MACHINE)
    project = model.session.project
    state_actions.place_states(model, {"b": 803 + 400j})
    assert model.file.document.text == MACHINE
    actions.rename(model, model.behaviour.states[1].entry, "c")
    project.save(project.modified)
    assert Session(model.file.path).model(BehaviourModel).corners()["c"] == 800 + 400j
    assert (tmp_path / "playbench/layouts/a.ogt").is_file()
    project.undo()
    assert model.file.document.text == MACHINE and model.corners()["b"] == 800 + 400j
    project.undo()
    assert model.corners()["b"] != 800 + 400j


def test_states_stay_where_they_are_while_the_machine_is_edited(edit):
    model = edit(MACHINE)
    before = model.corners()
    state_actions.connect(model, model.behaviour.states[1].entry, "a very long name for a state")
    assert before.items() < model.corners().items()


def test_states_make_room_for_their_transitions_unless_the_user_placed_them(edit):
    def connect_all(model):
        for source, target in permutations(range(2)):
            state_actions.connect(model, model.behaviour.states[source].entry, "ab"[target])
            actions.add(model, "check targetDistance below Tuning.aLongNameForADistance")
        return model

    states = HEADER + "machine {\n  state a\n  state b\n}\n"
    cards = connect_all(edit(states)).diagram.cards
    assert not any(one.box.overlaps(other.box) for one, other in permutations(cards, 2))
    placed = edit(states, "b.ogt")
    state_actions.place_states(placed, {"a": 0, "b": 200})
    assert connect_all(placed).corners() == {"a": 0, "b": 200}


def test_undoing_an_addition_leaves_its_parent_selected(edit):
    model = edit(TREE)
    model.select([7])
    actions.add(model, "flee")
    model.file.history.undo()
    assert model.current.key == "steps"


def test_a_line_inside_a_state_opens_it_and_a_transition_leads_back(edit):
    model = edit(MACHINE)
    model.session.selection.pick_line(model.file.path, 6)
    assert titles(model) == ["a", "Wait 1 s"]
    model.session.selection.pick_line(model.file.path, 7)
    assert model.diagram.is_machine and model.current.key == "to"


def test_every_real_behaviour_has_a_card_for_each_part(corpus):
    for path in (corpus / "ogt/behaviour").rglob("*.ogt"):
        session = Session(path)
        session.open(path)
        model = session.model(BehaviourModel)
        shown = set(model.diagram.by_line)
        for state in model.behaviour.states:
            model.open_state(state.entry)
            shown |= set(model.diagram.by_line)
        assert shown >= {part.entry.line for part in (*model.behaviour.nodes, *model.behaviour.transitions)}


@given(st.text(alphabet="ab \r\n\u2029😀", max_size=20), st.booleans(), st.data())
def test_typing_changes_only_what_was_typed(text, has_mark, data):
    document = loads("\ufeff" * has_mark + text)
    shown = shown_text(document)
    at = data.draw(st.integers(0, len(shown)))
    assert retyped(document, shown) == document.text
    edited = retyped(document, shown[:at] + "X" + shown[at:])
    assert edited.replace("X", "") == document.text
    assert shown_text(loads(edited)) == shown[:at] + "X" + shown[at:]
