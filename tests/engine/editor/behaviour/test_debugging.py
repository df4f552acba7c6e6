"""The graph over a running stage: subtrees, trials, edits and the blackboard."""

import pytest

from engine.ai.editing import values
from engine.ai.editing.templates import TEMPLATES
from engine.ai.grammar import RENAMES
from engine.ai.node import NodeId
from engine.ai.terms import Dialect, Status
from engine.editor.behaviour import actions
from engine.editor.behaviour.blackboard import Blackboard
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.new_files import new_behaviour
from engine.editor.simulate.playtests import Playtests
from engine.ogt import edits
from engine.project import file_operations

TWICE = 'tree { Sequence { use "ai/pause.ogt"; command half; use "ai/pause.ogt" } }'
PAUSE = "tree { Sequence { stop; wait 0.5 } }"
MACHINE = "key hp 1; machine { state a { to b { check hp below 2; after 0.1 } } state b { stop } }"


def play(studio):
    studio.run.play()
    while studio.run.playing and studio.run.tick < 100:
        studio.session.advance(0.1)
    return studio.run.tick


def open_use(studio, place):
    studio.editor.open_use(studio.editor.behaviour.root.children[place].entry)


def test_a_use_opens_in_place_with_the_marks_of_that_use(studio):
    s = studio(guard=TWICE, pause=PAUSE)
    s.run.step(5)
    rows = s.editor.diagram.cards[1].rows
    assert [s.live.marks()[row.node.id].status for row in rows if row.text == "Wait 0.5 s"] == [
        Status.RUNNING
    ]
    open_use(s, 0)
    assert s.editor.trail == "guard.ogt › pause.ogt"
    assert s.live.marks()[NodeId.of(s.entry("wait"))].status is Status.RUNNING
    s.editor.go_up()
    assert s.editor.current is s.editor.behaviour.root.children[0].entry
    open_use(s, 2)
    assert s.live.marks() == {}
    assert "did not run" in s.live.why(s.entry("wait"))


def test_a_subtree_opened_by_itself_shows_the_use_that_is_running(studio, tmp_path):
    s = studio(guard=TWICE, pause=PAUSE)
    s.run.step(40)
    s.session.open(tmp_path / "assets/ai/pause.ogt")
    assert (s.live.agent, s.editor.file.path.name) == ("a", "pause.ogt")
    assert s.live.why(s.entry("wait")) == "It is running: 0.15 s of 0.5 s have passed."


def test_a_breakpoint_is_for_one_use_or_for_all(studio):
    s = studio(guard=TWICE, pause=PAUSE)
    points = s.session.model(CardBreakpoints)
    open_use(s, 2)
    points.toggle(s.entry("wait"), one_use=True)
    s.editor.go_up()
    assert [entry.index for entry in points.shown()] == [2]
    assert (play(s), s.editor.trail, s.editor.current.key) == (31, "guard.ogt › pause.ogt", "wait")
    points.set(s.entry("wait"), points.triggers(s.entry("wait")), one_use=False)
    assert (play(s), s.editor.calls[0].address[-1]) == (62, 0)


def test_an_edit_of_a_subtree_reaches_the_run_and_moves_its_breakpoints(studio, tmp_path):
    s = studio(guard=TWICE, pause=PAUSE)
    open_use(s, 0)
    s.session.model(CardBreakpoints).toggle(s.entry("wait"))
    holder = s.entry("Sequence")
    s.editor.go_up()
    s.session.project.open(tmp_path / "assets/ai/pause.ogt").edit("Add", edits.insert(holder, "wait 0.1", 0))
    s.session.jobs.wait()
    assert "Wait 0.1 s" in s.editor.diagram.cards[1].text
    assert play(s) == 7
    assert s.editor.current.spellings == ("0.5",)


def test_a_trial_leaves_a_node_out_says_so_and_changes_no_file(studio):
    s = studio(guard="tree { ReactiveFallback { wait 9; wait 8 } }")
    s.run.step(3)
    s.editor.select([s.entry("wait 9").line])
    actions.toggle_off(s.editor)
    s.session.jobs.wait()
    s.run.step(1)
    assert (s.run.frame.doing(0), s.session.project.modified) == ("Wait 8 s", [])
    assert [problem.code for problem in s.run.source.warnings] == ["switched-off"]
    s.editor.file.edit("Add", edits.insert(s.entry("ReactiveFallback"), "check sees", 0))
    assert [card.title for card in s.editor.diagram.cards if card.is_off] == ["Wait 9 s"]
    actions.toggle_off(s.editor)
    s.session.jobs.wait()
    s.run.step(1)
    assert (s.run.frame.doing(0), s.run.source.warnings) == ("Wait 9 s", [])


def test_an_edited_transition_keeps_the_words_of_the_past_tick(studio):
    s = studio(guard=MACHINE)
    s.run.step(7)
    said = "It was taken: 0.1 s have passed; hp is 1, which is below 2."
    assert s.live.why(s.entry("to b")) == said
    s.editor.apply(values.set_values(s.entry("check"), ["hp", "above", "2"]))
    s.session.jobs.wait()
    for _ in range(2):
        assert s.live.why(s.entry("to b")) == f"Edited since tick 6. Then: {said}"
        assert (
            s.live.marks()[NodeId.of(s.entry("check"))].note == "edited since; then hp is 1, which is below 2"
        )
        s.run.seek(2)
        s.run.seek(7)
    s.run.step(1)
    assert "Edited" not in s.live.why(s.entry("to b"))


def test_the_blackboard_shows_and_sets_the_fields_that_are_read(studio):
    stage = 'resource Tuning { reach 2 } entity "a" { behaviour "ai/guard.ogt"; Foe { hp 40 } }'
    s = studio(
        stage, guard="key n 0; tree { ReactiveSequence { check Foe.hp above Tuning.reach; check No.x } }"
    )
    board = s.session.model(Blackboard)
    s.run.step(1)
    board.set("Foe.hp", "7")
    board.set("Tuning.reach", "3")
    shown = {row.name: row.value for row in board.rows()}
    assert list(shown.items())[:3] == [("n", "0"), ("Foe.hp", "7"), ("Tuning.reach", "3")]
    assert (shown["No.x"], shown["sinceSeen"]) == ("unknown", "none")


def test_options_have_score_bars_and_the_summary_says_why_one_won(studio):
    options = "option rest { score 0.4; wait 9 } option heal { score hp inverse 0 100; wait 8 }"
    s = studio(guard=f"key hp 50; tree {{ utility {{ inertia 0.25; {options} }} }}")
    s.run.step(2)
    bars = s.live.score_bars()
    assert bars[NodeId.of(s.entry("option heal"))][:3] == (0.75, 0.25, "score 0.75, with 0.25 inertia")
    assert bars[NodeId.of(s.entry("option rest"))].note == "score 0.40"
    assert (
        "heal scored 0.75 (hp 50 gives 0.5, plus 0.25 inertia), ahead of rest with 0.4" in s.live.sentence()
    )


def test_folds_the_selection_and_view_options_come_back(studio, tmp_path):
    s = studio(guard="machine { state a { Sequence { stop; stop } } }")
    s.editor.open_state(s.entry("state a"))
    s.editor.fold([s.entry("Sequence").line], True)
    s.editor.select([s.entry("Sequence").line])
    s.live.set_shows_heat(True)
    s.session.view_state.flush()
    again = s.reopen()
    assert (again.editor.trail, again.live.shows_heat, again.live.follows) == ("guard.ogt › a", True, False)
    assert [card.hidden for card in again.editor.diagram.cards] == [0, 2]
    assert again.editor.selected == [again.entry("Sequence")]
    file_operations.rename(again.session.project, again.editor.file.path, tmp_path / "assets/b.ogt")
    assert (again.editor.trail, len(again.editor.folded)) == ("b.ogt › a", 1)


def test_a_playtest_says_that_a_node_is_switched_off(studio, tmp_path):
    s = studio(
        'entity "a" { behaviour "ai/guard.ogt" } expect 0.1 running a wait',
        guard="tree { Sequence { check sees; wait 9 } }",
    )
    s.editor.select([s.entry("check").line])
    actions.toggle_off(s.editor)
    playtests = s.session.model(Playtests)
    playtests.start()
    s.session.jobs.wait()
    assert any("switched off for a trial" in finding.text for finding in playtests.findings())
    assert not playtests.result.failures
    actions.toggle_off(s.editor)
    assert playtests.summary.startswith("Out of date")


def test_the_graph_and_its_breakpoints_follow_a_subtree_that_is_renamed(studio, tmp_path):
    s = studio(guard=TWICE, pause=PAUSE)
    open_use(s, 2)
    s.session.model(CardBreakpoints).toggle(s.entry("wait"), one_use=True)
    file_operations.rename(
        s.session.project, tmp_path / "assets/ai/pause.ogt", tmp_path / "assets/ai/rest.ogt"
    )
    s.session.jobs.wait()
    assert s.editor.file.path.name == "rest.ogt"
    assert (play(s), s.editor.trail) == (31, "guard.ogt › rest.ogt")


@pytest.mark.parametrize("moved", ["guard", "pause"])
@pytest.mark.parametrize("is_inside", [False, True])
def test_the_marks_stay_when_a_file_is_moved_while_paused(studio, tmp_path, moved, is_inside):
    def shown():
        s.session.jobs.wait()
        marks = s.live.marks() or {}
        rows = ((card.id, *(row.node.id for row in card.rows if row.node)) for card in s.editor.diagram.cards)
        return [[marks[node].status if node in marks else None for node in nodes] for nodes in rows]

    s = studio(guard=TWICE, pause=PAUSE)
    s.run.step(40)
    if is_inside:
        open_use(s, 2)
    before = shown()
    assert before[0][0] is Status.RUNNING
    file_operations.rename(s.session.project, tmp_path / f"assets/ai/{moved}.ogt", tmp_path / "assets/b.ogt")
    assert shown() == before
    s.run.seek(38)
    assert shown() == before
    s.session.project.undo()
    assert shown() == before


def test_a_new_behaviour_has_the_words_of_the_projects_release(studio):
    s = studio(guard=PAUSE)
    for template in TEMPLATES:
        new_behaviour(s.session, template)
        assert s.editor.behaviour.dialect is Dialect.LATER
        assert not set(s.editor.file.document.text.split()) & set(RENAMES)


def test_a_node_is_switched_off_in_one_use_alone(studio):
    s = studio(guard=TWICE, pause=PAUSE)

    def is_off(place):
        s.editor.show(s.editor.top_path)
        open_use(s, place)
        s.editor.select([s.entry("wait").line])
        return s.editor.part(s.entry("wait")).is_off

    assert not is_off(0)
    actions.toggle_off(s.editor, one_use=True)
    s.session.jobs.wait()
    s.run.step(1)
    assert [is_off(2), is_off(0)] == [False, True]
    assert s.editor.part(s.entry("wait")).id not in s.live.marks()
    is_off(2)
    assert s.live.marks()[NodeId.of(s.entry("wait"))].status is Status.RUNNING
    is_off(0)
    actions.toggle_off(s.editor)
    assert not s.session.project.switched_off
