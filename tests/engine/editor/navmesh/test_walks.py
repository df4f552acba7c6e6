import pytest

from engine.editor.navmesh.walks.check import QUIET_SECONDS, WALKING, WalkCheck
from engine.editor.navmesh.walks.remedies import RemedyEditor
from engine.editor.navmesh.walks.replay import Replay
from engine.editor.navmesh.walks.wording import coverage, headline
from engine.editor.simulate.describe import alerts
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.playtests import Playtests
from engine.editor.simulate.stuck import StuckCauses
from engine.editor.stage.components import Components
from engine.editor.stage.items import ENTITY, StageItem
from engine.editor.viewport.ground import GroundModel
from engine.ogt import edits
from engine.ogt.spelling import block, new_file
from engine.project import file_operations
from tests.engine.editor.navmesh.levels import WEDGE, WEDGED, box, stage

STAGE = {"playbench/rooms.ogt": WEDGED}


def pause(session, times=2):
    session.jobs.wait()
    for _ in range(times):
        session.advance(QUIET_SECONDS)
        session.jobs.wait()


def checked(session, journeys=12):
    check = session.model(WalkCheck)
    check.bindings()[0].write(journeys, None)
    check.want_remedies(True)
    pause(session)
    return check


def test_the_check_waits_for_a_pause_and_goes_out_of_date_with_an_edit(workbench):
    session, ground = workbench(STAGE, rooms=WEDGE)
    check, file = session.model(WalkCheck), ground.chosen.file
    session.advance(QUIET_SECONDS / 2)
    assert not session.jobs.is_busy(WALKING)
    pause(session, 1)
    assert check.is_current and check.report.stopped and check.remedies is None
    assert coverage(check).startswith("200 drawn and 1 from rooms.ogt, at 2 m/s.")
    file.edit("", edits.put(file.document.root, "maxError", ["0.5"]))
    assert headline(check).title == "Out of date: walking again…"
    pause(session, 0)
    session.advance(QUIET_SECONDS)
    session.jobs.cancel(WALKING)
    pause(session)
    assert headline(check).title == "Out of date" and check.was_cancelled
    check.resume()
    pause(session, 1)
    assert check.is_current and check.report.course.bake is ground.bake


def test_each_remedy_gives_the_counts_that_it_promised_and_is_one_undo_step(workbench):
    session, ground = workbench(STAGE, rooms=WEDGE)
    check, editor = checked(session), session.model(RemedyEditor)
    files = ground.chosen.file, ground.chosen.stage_file
    texts = [file.document.text for file in files]
    for part in ("navmesh", "agent", "boxes"):
        remedy = next(each for each in check.remedies.helpful if getattr(each.change, part))
        editor.apply(remedy)
        pause(session, 1)
        assert check.is_current
        assert (check.report.stopped, check.report.troubled) == (remedy.after.stopped, remedy.after.troubled)
        if part == "agent":
            assert ground.chosen.stage.entities[0].components["NavAgent"]["radius"] == pytest.approx(0.1)
        session.project.undo()
        assert [file.document.text for file in files] == texts
        pause(session, 2 * (part != "boxes"))


def test_with_no_stage_a_change_to_agents_is_never_a_button(workbench):
    session, _ = workbench(rooms=WEDGE)
    check = checked(session, 60)
    assert any(each.change.agent for each in check.remedies.helpful)
    for trap in (None, *check.report.traps):
        check.choose(trap)
        offers = session.model(RemedyEditor).offers
        assert offers and not any(offer.remedy and offer.remedy.change.agent for offer in offers)


def test_a_stuck_flag_names_its_cause_and_leads_to_its_replay(workbench):
    session, _ = workbench(STAGE, rooms=WEDGE)
    run, causes, replay = session.model(SimulationModel), session.model(StuckCauses), session.model(Replay)
    run.step(400)
    flag = causes.at_cursor()
    session.jobs.wait()
    assert "wedges here for good" in alerts(run.source, causes.cause)[0].fix
    check = session.model(WalkCheck)
    check.investigate(causes.verdict(flag).report)
    pause(session, 1)
    assert check.chosen.point[::2] == pytest.approx((-4.76, 0.65), abs=0.3)
    assert replay.playing
    session.advance(60)
    assert not replay.playing
    assert replay.track[replay.tick]["position"] == pytest.approx(check.chosen.point, abs=0.3)


def test_a_playtests_stuck_row_leads_to_where_the_cause_is_named(workbench):
    session, _ = workbench(STAGE, rooms=WEDGE)
    playtests = session.model(Playtests)
    playtests.start()
    session.jobs.wait()
    playtests.reveal(next(each for each in playtests.findings() if "gets nowhere" in each.text))
    session.jobs.wait()
    assert session.model(StuckCauses).at_cursor().lane == "guard"


def test_a_crowd_as_it_is_added_reaches_a_goal_at_the_edge_of_the_mesh(workbench):
    walker = block('entity "a"', "Transform", block("NavAgent", "target 4 0 0", "seeking true"))
    floor = new_file("navmesh", box("0 -0.5 0", "8 1 8"))
    session, ground = workbench({"playbench/rooms.ogt": stage(walker)}, rooms=floor)
    session.model(Components).add([StageItem(ENTITY, "a")], "Crowd")
    session.jobs.wait()
    run = session.model(SimulationModel)
    run.step(300)
    assert run.simulation.get("a.Transform.position") == pytest.approx(ground.land((4, 0, 0)), abs=0.25)


def test_the_last_stage_and_level_leave_nothing_behind_when_they_go(workbench):
    session, ground = workbench(STAGE, rooms=WEDGE)
    project, run = session.project, session.model(SimulationModel)
    session.open(navmesh := ground.chosen.path)
    for path in (run.chosen.path, navmesh):
        file_operations.delete(project, path)
        session.jobs.wait()
        assert (list(session.problems.all), run.chosen.path, run.source) == ([], None, None)
    assert ground.chosen.path is None and ground.bake is None
    project.undo()
    project.undo()
    session.jobs.wait()
    assert ground.bake and run.source


def test_a_link_that_starts_off_a_wide_agents_mesh_is_named_as_the_cause(workbench):
    link = block("link", "id 7", "start 2.4 0.1 0", "end 6 0.1 0", "bidirectional false")
    floors = box("0 -0.5 0", "6 1 6"), box("7 -0.5 0", "6 1 6")
    session, _ = workbench(rooms=new_file("navmesh", "agent", block("agent ox", "radius 1"), *floors, link))
    assert not checked(session, 20).report.traps
    session.model(GroundModel).show_profile("ox")
    check = checked(session, 20)
    assert "an end of link 7" in check.report.traps[0].message
    assert "on the mesh of `ox` alone" in coverage(check)
