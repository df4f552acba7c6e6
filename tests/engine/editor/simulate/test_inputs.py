import numpy as np
import pytest

from engine.ai.components import AI_AGENT
from engine.editor.behaviour.past_thinks import PastThinks
from engine.editor.simulate import transport
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.placing import Placing
from engine.editor.simulate.plots import Plots
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.project.file_operations import rename
from engine.project.recovery import Recovery
from engine.project.session import DISCARD, SAVE_INPUTS, Session
from engine.sim.history.rows import Kind
from tests.engine.sim.projects import YARD, make_stage


class Desk:
    def __init__(self, folder):
        self.session = Session(folder)
        self.project, self.wait = self.session.project, self.session.jobs.wait
        self.run, self.inputs = self.session.model(SimulationModel), self.session.model(RecordedInputs)
        self.wait()
        self.stage = self.run.chosen.path

    def play_to(self, tick):
        self.wait()
        self.run.step(tick - self.run.tick)
        return self.run.simulation.hash()

    def move_the_hero(self, tick=20):
        self.play_to(tick)
        assert self.inputs.teleport(0, (-6, 0, tick / 10))


@pytest.fixture
def desk(tmp_path):
    make_stage(tmp_path, YARD)
    desk = Desk(tmp_path)
    yield desk
    desk.session.close()


@pytest.mark.parametrize("tick", [0, 20])
def test_undo_takes_the_input_and_not_the_edit_before_it(desk, tick):
    file = desk.project.open(desk.stage)
    file.set_text("Edit", file.document.text + "# mine\n")
    plain = desk.play_to(40)
    desk.move_the_hero(tick)
    moved = desk.play_to(40)
    desk.project.undo()
    assert (desk.run.tick, desk.run.simulation.hash(), desk.inputs.all, file.modified) == (
        40,
        plain,
        [],
        True,
    )
    desk.project.redo()
    assert desk.run.simulation.hash() == moved != plain


def test_a_drag_is_one_step_and_removing_an_input_is_another(desk):
    desk.play_to(10)
    for x in range(4):
        desk.inputs.teleport(0, (-x, 0, 3))
    desk.inputs.noise((1, 0, 1))
    desk.inputs.remove(0)
    assert [step.label for step in desk.project.history.done] == [
        "Input: teleport",
        "Input: noise",
        "Remove an input",
    ]
    desk.project.undo()
    assert [str(each.step) for each in desk.inputs.all] == ["teleport:hero:-3,0,3", "noise:1,0,1:1"]


@pytest.mark.parametrize("answer", [None, DISCARD, SAVE_INPUTS])
@pytest.mark.parametrize(
    "restart", [lambda desk: transport.reset(desk.session), lambda desk: desk.run.start(desk.stage, 3, 5)]
)
def test_a_new_run_asks_and_the_answer_can_be_undone(desk, restart, answer):
    desk.move_the_hero()
    moved, asked = desk.play_to(40), []
    desk.session.ask = lambda question: asked.append(question.text) or answer
    restart(desk)
    desk.wait()
    assert "1 input recorded in" in asked[0]
    assert (len(desk.inputs.all), desk.run.tick == 40) == ((0, False) if answer else (1, True))
    assert ("teleport:hero:-6" in desk.project.open(desk.stage).document.text) == (answer == SAVE_INPUTS)
    if answer:
        desk.project.undo()
    desk.wait()
    desk.run.seek(0)
    assert (desk.play_to(40), desk.project.modified) == (moved, [])


def test_they_wait_while_another_stage_runs(desk):
    desk.move_the_hero()
    moved = desk.play_to(40)
    desk.session.open(desk.project.create(desk.stage, "type stage\nversion 1\n---\n").path)
    desk.wait()
    assert desk.inputs.all == []
    desk.session.open(desk.stage)
    assert desk.play_to(40) == moved


def test_they_survive_a_kill_with_their_seed(desk):
    desk.run.start(desk.stage, 7)
    desk.move_the_hero()
    moved, journal = desk.play_to(40), Recovery(desk.project)
    assert desk.project.has_unsaved_work
    journal.keep()
    journal._lock.release(force=True)
    later = Desk(desk.project.folder)
    Recovery(later.project).restore()
    assert (later.play_to(40), later.run.simulation.seed) == (moved, 7)


@pytest.mark.parametrize("what", ["entity", "file", "file entity", "entity file"])
def test_an_agent_carries_on_when_it_or_its_behaviour_is_renamed(tmp_path, what):
    make_stage(tmp_path, YARD + 'at 0.3 "teleport:hero:-6,0,2"')
    desk = Desk(tmp_path)

    def state_at(tick):
        desk.play_to(tick)
        world = desk.run.simulation.world
        return world.poses["position"].tolist(), world.table(AI_AGENT).tolist(), world.state["Hero"].tolist()

    untouched = state_at(200)
    desk.play_to(150)
    for each in what.split():
        if each == "entity":
            desk.session.model(StageEditor).rename(StageItem(ENTITY, "guard"), "cat")
        else:
            rename(desk.project, tmp_path / "assets/ai/guard.ogt", tmp_path / "assets/ai/cat.ogt")
        desk.wait()
    assert state_at(200) == untouched
    desk.session.close()


def test_a_renamed_entity_keeps_its_past(tmp_path):
    def past(name):
        desk.wait()
        desk.run.seek(100)
        timeline, frame = desk.run.timeline, desk.run.frame
        return (
            timeline.spans(name, Kind.STATE, 0, 100),
            timeline.tracks(0, 100)[name].positions.tolist(),
            frame.doing(frame.stage.indices[name]),
        )

    make_stage(tmp_path, YARD + 'at 0.3 "teleport:hero:-6,0,2"')
    desk = Desk(tmp_path)
    desk.play_to(150)
    before, sightings = past("guard"), desk.run.timeline.spans("guard", Kind.SIGHT)
    desk.run.seek(150)
    for old, new in (("guard", "cat"), ("hero", "mouse")):
        desk.session.model(StageEditor).rename(StageItem(ENTITY, old), new)
        desk.wait()
    assert past("cat") == before and before[0]
    assert desk.run.timeline.spans("cat", Kind.SIGHT) == [s._replace(label="mouse") for s in sightings] != []
    desk.session.model(Plots).add("mouse.Hero.hp")
    desk.wait()
    assert np.isfinite(desk.run.timeline.series["mouse.Hero.hp"].rows["value"]).sum() == 151
    desk.session.close()


def test_several_actors_are_teleported_as_one_step(desk):
    desk.play_to(20)
    placing = desk.session.model(Placing)
    starts, gesture = placing.poses(desk.session.model(StageEditor).entities), object()
    for x in (8, 9):
        ends = {item: pose._replace(position=(x, 0, pose.position[2])) for item, pose in starts.items()}
        placing.move(starts, ends, gesture)
    placing.let_go()
    assert desk.run.frame.poses["position"][:, 0].tolist() == [9, 9]
    desk.project.undo()
    assert not desk.inputs.all and placing.poses(starts) == starts


def test_a_free_spot_is_beside_whoever_stands_there(tmp_path):
    make_stage(tmp_path, YARD)
    desk = Desk(tmp_path)
    placing = desk.session.model(Placing)
    assert [placing.free_spot(point) for point in ((15, 0, 15), (5, 0, 5))] == [(16.5, 0, 15), (5, 0, 5)]
    desk.session.close()


def test_a_think_from_before_an_edit_goes_with_the_input_that_led_to_it(tmp_path):
    make_stage(tmp_path, YARD)
    desk = Desk(tmp_path)
    thinks = desk.session.model(PastThinks)
    desk.move_the_hero()
    desk.play_to(30)
    file = desk.project.open(tmp_path / "assets/ai/guard.ogt")
    file.set_text("Edit", file.document.text.replace("radius 3", "radius 4"))
    desk.wait()
    assert thinks.trace("guard").state.name == "alert"
    for _ in range(2):
        desk.project.history.undo()
        desk.wait()
    assert (desk.run.tick, thinks.trace("guard").state.name) == (30, "patrol")
    desk.session.close()
