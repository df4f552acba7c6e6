import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ai.breakpoints import Breakpoint, Trigger
from engine.ai.node import NodeId
from engine.ogt import parser
from engine.progress import Progress
from engine.sim.history.breakpoints import CommandBreak, ConditionBreak, Lookout
from engine.sim.history.forecast import forecast
from engine.sim.history.history import History
from engine.sim.history.rendering import render
from engine.sim.history.rows import Kind
from engine.sim.history.series import Series, read_series
from engine.sim.offline_audio import OfflineAudio
from engine.sim.script.steps import parse_step
from engine.sim.simulation import Simulation
from tests.engine.sim.projects import CAST, GUARD, YARD, line_of, load, make_stage

LIVELY = f"""{YARD}
entity "scout" {{
  behaviour "ai/guard.ogt"; Transform {{ position 4 0 4 }}; NavAgent; Perception
  Steering {{ separation 1; avoidance 1 }}
}}
entity "drip" {{ sound "audio/bite.ogt"; AudioSource {{ spatial true; loop true; occlude true }} }}
on alarm {{ obstacle gate toggle; noise 3; game_state combat }}
at 0.5 "teleport:hero:-6,0,2"
"""
BITTEN = LIVELY + 'at 1 "teleport:hero:-6,0,-2"'
"""The alarm shuts the gate between guard and hero, so the hero comes round it."""
INPUTS = [
    "teleport:hero:-5,0,-2",
    "teleport:hero:15,0,15",
    "go_to:hero:3,0,-3",
    "steer:hero:-1,0,0",
    "obstacle:gate:toggle",
    "noise:0,0,5:3",
    "play:bite:guard",
    "restart:guard",
    "set:guard.Perception.sight=4",
    "seed:7",
]
SCRIPTS = st.lists(st.tuples(st.integers(0, 299), st.sampled_from(INPUTS).map(parse_step)), max_size=6)


@pytest.fixture(scope="module")
def lively(tmp_path_factory):
    return load(make_stage(tmp_path_factory.mktemp("lively"), LIVELY))


def straight_hashes(loaded, script, ticks=300):
    simulation, hashes = Simulation(loaded), []
    for tick in range(ticks + 1):
        for step in (step for due, step in script if due == tick):
            simulation.perform(step)
        hashes.append(simulation.hash())
        simulation.advance(1)
    return hashes


def recorded(loaded, script, ticks=300):
    history = History(loaded)
    for tick, step in sorted(script, key=lambda pair: pair[0]):
        history.advance(tick - history.tick)
        history.perform(step)
    history.advance(ticks - history.tick)
    return history


@settings(max_examples=15)
@given(SCRIPTS, st.lists(st.integers(0, 300), min_size=1, max_size=4))
def test_restoring_any_tick_and_running_on_gives_the_straight_run(lively, script, visits):
    hashes, history = straight_hashes(lively, script), recorded(lively, script)
    assert len(set(hashes)) == len(hashes)
    for tick in visits:
        history.seek(tick)
        assert history.simulation.hash() == hashes[tick]
        history.advance(300 - tick)
        assert history.simulation.hash() == hashes[300]


@settings(max_examples=6)
@given(SCRIPTS, st.integers(1, 299))
def test_watching_forecasting_hearing_and_breakpoints_never_change_a_hash(lively, script, middle):
    history = recorded(lively, script)
    expected, guard = history.simulation.hash(), next(iter(lively.stage.behaviours.values()))
    watched = History(lively)
    watched.tape.inputs += history.tape.inputs
    for due in watched.tape.inputs_at(0):
        watched.simulation.perform(due.step)
    watched.watch("guard.targetDistance")
    OfflineAudio().listen_to(watched.simulation)
    points = [Breakpoint(node.id, Trigger.ENTERED) for node in guard.nodes]
    lookout = Lookout([*points, CommandBreak("bite"), ConditionBreak("guard.sees")], watched.simulation)
    stops = 0
    for end in (middle, 300):
        while watched.tick < end:
            watched.advance(end - watched.tick, lookout.stops, stride=lookout.stride)
            stops += lookout.stop is not None
        ahead = forecast(watched.fork(), lively, 60, Progress())
        assert ahead.last_tick == end + 60
        assert ahead.parting_tick(history.timeline) is None
    assert stops
    assert watched.simulation.hash() == expected


def test_rewinding_over_a_gates_toggle_gives_the_same_mesh_and_hash(lively):
    script = [(130, parse_step("obstacle:gate:toggle"))]
    hashes, history, closed = straight_hashes(lively, script), recorded(lively, script), []
    for tick in (29, 60, 129, 130, 29, 250, 129):
        history.seek(tick)
        assert history.simulation.hash() == hashes[tick]
        closed.append(len(history.simulation.nav.navmesh.obstacles))
        history.advance(40)
        assert history.simulation.hash() == hashes[tick + 40]
    assert closed[:5] == [0, 1, 1, 0, 0]


def test_a_seek_replays_at_most_two_seconds(lively):
    history, replayed = recorded(lively, [], 1000), []
    history.simulation.listeners.append(lambda stretch: replayed.extend(stretch.ticks))
    for tick in (999, 0, 839, 119, 721):
        replayed.clear()
        history.seek(tick)
        assert (history.tick, len(replayed) < 120) == (tick, True)


def test_the_timeline_holds_states_sightings_commands_and_sounds(loaded_stage_of):
    timeline = recorded(loaded_stage_of(), [(60, parse_step("teleport:hero:-6,0,0"))], 90).timeline
    assert timeline.spans("guard", Kind.STATE) == [(1, 61, "patrol"), (61, 91, "alert")]
    assert timeline.spans("guard", Kind.STATE, 70, 80) == [(61, 91, "alert")]
    assert [mark[1:] for mark in timeline.marks("guard", 61, 62)] == [
        (Kind.SIGHT, "hero"),
        (Kind.COMMAND, "alarm"),
        (Kind.COMMAND, "bite"),
        (Kind.SOUND, "bite"),
    ]
    assert (timeline.next_change("guard", 1), timeline.previous_change("guard", 61)) == (61, 1)
    assert timeline.next_change("hero", 0) is None
    assert timeline.positions(63)["hero"] != timeline.positions(66)["hero"] == (-6, 0, 0)
    assert timeline.flags() == []


def test_an_input_in_the_past_keeps_the_old_run_as_a_ghost(loaded_stage_of):
    history = recorded(loaded_stage_of(), [(200, parse_step("noise:-6,0,0"))])
    history.seek(100)
    history.perform(parse_step("set:hero.Hero.hp=5"))
    assert (history.timeline.last_tick, history.ghost.last_tick) == (100, 300)
    history.advance(50)
    assert history.parting_tick is None
    history.perform(parse_step("teleport:hero:-6,0,6"))
    history.advance(150)
    assert history.parting_tick == 151
    assert [span.label for span in history.ghost.spans("guard", Kind.STATE)] == ["patrol", "search"]
    assert [span.label for span in history.timeline.spans("guard", Kind.STATE)] == ["patrol", "alert"]
    assert [each.tick for each in history.tape.inputs] == [100, 150, 200]


def test_a_drag_is_one_input_and_removing_it_brings_the_old_run_back(loaded_stage_of):
    history = recorded(loaded_stage_of(), [], 130)
    expected = history.simulation.hash()
    history.seek(120)
    for x in range(5):
        history.perform(parse_step(f"teleport:hero:{x},0,0"))
    assert [str(each.step) for each in history.tape.inputs] == ["teleport:hero:4,0,0"]
    history.set_inputs(history.tape.inputs[1:])
    history.advance(130 - history.tick)
    assert history.simulation.hash() == expected


def test_an_edit_applies_from_the_cursor_and_the_past_stays_as_it_was(loaded_stage_of):
    history = recorded(loaded_stage_of(), [(10, parse_step("set:hero.Hero.hp=5"))])
    history.seek(40)
    past = history.simulation.hash()
    history.seek(50)
    place = history.simulation.get("guard.Transform.position")
    history.revise(
        loaded_stage_of(
            'entity "first"' + YARD,
            guard=GUARD.replace("check heard", "after 1.5"),
        )
    )
    assert (history.simulation.get("guard.Transform.position"), history.simulation.get("hero.Hero.hp")) == (
        place,
        5,
    )
    history.advance(100)
    assert history.timeline.spans("guard", Kind.STATE) == [(1, 91, "patrol"), (91, 151, "search")]
    end = history.simulation.hash()
    for tick, expected in ((40, past), (150, end), (40, past)):
        history.seek(tick)
        assert history.simulation.hash() == expected
    history.advance(1)
    assert history.simulation.loaded is history.loaded


def test_an_edit_parts_the_runs_only_when_it_first_matters(loaded_stage_of):
    history = recorded(loaded_stage_of(), [(200, parse_step("teleport:hero:-6,0,8"))])
    history.seek(50)
    history.revise(loaded_stage_of(YARD.replace("sight 9", "sight 1")))
    assert history.simulation.get("guard.Perception.sight") == 1
    history.advance(250)
    assert history.parting_tick == 201


EDITS = [
    "",
    LIVELY,
    YARD.replace("size 40 40", "size 30 30"),
    YARD.replace('entity "guard"', 'entity "warden"'),
    YARD.replace("hp 100", "hp 100; home 1 2 3").replace("closed false", "closed true"),
    'entity "guard" { behaviour "ai/guard.ogt" }; entity "hero" { Hero { hp true } }; entity ""; entity ""',
    "grid { origin -16 -16 }" + CAST,
]


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    return [load(make_stage(folder, body)) for body in EDITS]


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, len(EDITS) - 1), st.integers(1, 130)), min_size=2, max_size=4))
def test_a_run_through_any_edits_can_be_revisited(editions, edits):
    history, seen = History(editions[1]), {}
    for edition, ticks in edits:
        history.advance(ticks)
        history.revise(editions[edition])
        history.advance(1)
        seen[history.tick] = history.simulation.hash()
    for tick, expected in seen.items():
        history.seek(tick)
        assert history.simulation.hash() == expected


def test_an_edited_speed_applies_at_once(loaded_stage_of):
    history = recorded(loaded_stage_of(), [], 30)
    history.revise(loaded_stage_of(YARD.replace("speed 2", "speed 1")))
    history.advance(30)
    assert history.simulation.get("guard.NavAgent.velocity.z") == pytest.approx(1, abs=0.01)


def test_comments_and_expectations_keep_the_future(loaded_stage_of):
    history = recorded(loaded_stage_of(), [])
    end = history.simulation.hash()
    history.seek(50)
    history.revise(loaded_stage_of(YARD + "expect 1 guard.sees", guard="# a note" + GUARD))
    assert (history.tick, history.timeline.last_tick, history.ghost) == (50, 300, None)
    assert "# a note" in history.simulation.ai.behaviours[0].document.text
    history.seek(300)
    assert history.simulation.hash() == end


def test_the_oldest_ticks_are_forgotten_at_the_cap(lively):
    history = History(lively)
    history.max_bytes = 6 * history.size
    history.advance(6000)
    assert 0 < history.timeline.first_tick < 6000 - 120
    assert history.size <= history.max_bytes * 1.1
    assert history.timeline.spans("guard", Kind.STATE)[0].start == history.timeline.first_tick
    end = history.simulation.hash()
    history.seek(0)
    assert history.tick == history.timeline.first_tick
    history.advance(6000 - history.tick)
    assert history.simulation.hash() == end


def test_a_series_read_afterwards_equals_one_watched_all_along(loaded_stage_of):
    history = History(loaded_stage_of(BITTEN))
    history.watch("hero.Hero.hp")
    history.advance(300)
    probe = Series("hero.Hero.hp", history.stage)
    readings = read_series(history.tape.copy(), probe, range(1, 301), Progress())
    assert readings.tolist() == history.timeline.series["hero.Hero.hp"].rows.tolist()
    assert readings["value"][0] == 100 > readings["value"][-1]


def test_any_range_sounds_as_it_did_in_the_straight_run(loaded_stage_of):
    lively = loaded_stage_of(BITTEN)
    blocks, simulation = [], Simulation(lively)
    OfflineAudio(blocks.append).listen_to(simulation)
    simulation.advance(200)
    rendering = render(recorded(lively, []).tape, range(20, 200), lively.stage.mix, Progress())
    assert np.abs(rendering.samples).max() > 0.01
    assert np.array_equal(rendering.samples, np.concatenate(blocks)[20 * 800 :])
    assert (rendering.inputs, rendering.commands[0]) == ([(30, "teleport"), (60, "teleport")], (30, "alarm"))
    assert rendering.starts == [tick + 1 for tick, name in rendering.commands if name == "bite"] != []


@pytest.mark.parametrize(
    ("make", "tick"),
    [
        (lambda file: CommandBreak("alarm"), 61),
        (lambda file: ConditionBreak("guard.Transform.position.z above -2.9"), 7),
        (
            lambda file: Breakpoint(
                NodeId.of(parser.load(file).entry_on(line_of(file, "state alert"))), Trigger.ENTERED
            ),
            61,
        ),
    ],
)
def test_a_breakpoint_stops_at_its_tick(loaded_stage_of, tmp_path, make, tick):
    history = History(loaded_stage_of(YARD + 'at 1 "teleport:hero:-6,0,6"'))
    lookout = Lookout([make(tmp_path / "assets/ai/guard.ogt")], history.simulation)
    history.advance(300, lookout.stops, stride=lookout.stride)
    assert history.tick == lookout.stop.tick == tick
