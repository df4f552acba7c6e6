import math

import pytest

from engine.level.gltf.writer import glb_bytes
from engine.level.mesh import box_mesh
from engine.ogt.assets import Assets
from engine.sim.history.history import History
from engine.sim.history.rows import Kind
from engine.sim.loaded_stage import prepare_stage
from engine.sim.script.steps import parse_step
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import parse_condition
from tests.engine.sim.projects import CAST, YARD, line_of, make_stage, read, write

NEAR = 'at 0 "teleport:hero:-6,0,2"'
SHOUTER = 'entity "imp" { behaviour "ai/imp.ogt"; Foe { hp 10; home 0 0 0 } }'


def do(simulation, *steps):
    for text in steps:
        simulation.perform(parse_step(text))


def holds(simulation, text):
    return simulation.judge.verdict(bind(simulation.stage, parse_condition(text))).holds


def test_a_guard_sees_chases_and_bites(simulate):
    simulation = simulate(YARD + 'at 1 "teleport:hero:-6,0,4"')
    simulation.advance(60)
    assert (simulation.get("guard.state"), simulation.get("hero.Transform.position")) == (
        "patrol",
        (-6, 0, 4),
    )
    simulation.advance(1)
    assert (simulation.get("guard.state"), simulation.get("guard.alert")) == ("alert", 1)
    while not holds(simulation, "command bite guard"):
        simulation.advance(1)
    assert simulation.get("hero.Hero.hp") == 100
    simulation.advance(1)
    assert simulation.get("hero.Hero.hp") == 90
    assert holds(simulation, 'playing "audio/bite.ogt"')
    assert holds(simulation, "distance guard hero below Tuning.reach")
    assert simulation.warnings == []


@pytest.mark.parametrize(("steps", "sees"), [((), True), (("obstacle:gate:close",), False)])
def test_a_solid_obstacle_hides_only_while_closed(simulate, steps, sees):
    simulation = simulate(YARD.replace("fov 360", "fov 360; eyeHeight 1") + NEAR)
    do(simulation, *steps)
    simulation.advance(1)
    assert simulation.get("guard.sees") is sees


def test_an_agent_walks_round_a_closed_obstacle(simulate):
    def widest_detour(*steps):
        simulation, widest = simulate(), 0
        do(simulation, *steps)
        for _ in range(30):
            simulation.advance(10)
            widest = max(widest, abs(simulation.get("guard.Transform.position.x") + 6))
        return widest

    assert widest_detour("obstacle:gate:toggle") > 1.5
    assert widest_detour("obstacle:gate:toggle", "obstacle:gate:open") < 0.1


@pytest.mark.parametrize("tick", [0, 1, 30])
def test_a_noise_step_is_heard_in_its_own_tick_and_only_then(simulate, tick):
    simulation = simulate(YARD + f'at {tick / 60} "noise:-6,0,6:2"')
    heard = [simulation.advance(1) or simulation.get("guard.heard") for _ in range(33)]
    assert [number for number, is_heard in enumerate(heard) if is_heard] == [tick]


def test_a_rules_noise_is_heard_in_the_tick_that_the_rule_runs(simulate):
    simulation = simulate(
        CAST + SHOUTER + "on hit { noise -6 0 0 }", imp="tree { command hit { cooldown 9 } }"
    )
    assert [simulation.advance(1) or simulation.get("guard.heard") for _ in range(3)] == [False, True, False]


def test_steering_takes_over_until_a_restart(simulate):
    simulation = simulate()
    do(simulation, "steer:guard:1,0,0")
    simulation.advance(300)
    x, _, z = simulation.get("guard.Transform.position")
    assert (-1.5 < x < -0.5, z) == (True, pytest.approx(-3, abs=0.3))
    do(simulation, "go_to:guard:5,0,0")
    simulation.advance(600)
    assert holds(simulation, "distance guard 5 0 0 below 0.3")
    do(simulation, "restart:guard")
    simulation.advance(1)
    assert holds(simulation, 'running guard "patrol beat"')


def test_a_rule_runs_its_lines_in_order_when_its_conditions_hold(simulate):
    rules = """
    on hit left { when self.Foe.hp above 7; subtract self.Foe.hp Tuning.reach
      set self.Foe.home self.position }
    on hit right { set self.Foe.hp 0 }
    on hit { add target.Hero.hp -1; add self.Foe.home.y 1 }
    """
    simulation = simulate(CAST + SHOUTER + rules, imp="tree { command hit left 2 }")
    simulation.advance(6)
    assert simulation.get("imp.Foe") == {"hp": 7, "home": (0, 4, 0)}
    assert simulation.get("hero.Hero.hp") == 100


def test_a_rule_that_cannot_run_names_its_line_and_changes_nothing(simulate, tmp_path):
    simulation = simulate(
        CAST + SHOUTER + "on hit { add self.Foe.hp 1; add self.Hero.hp 1 }", imp="tree { command hit }"
    )
    simulation.advance(5)
    (warning,) = simulation.warnings
    assert warning.line == line_of(tmp_path / "playbench/stage.ogt", "self.Hero.hp")
    assert "`imp` has no Hero" in warning.message
    assert (simulation.get("imp.Foe.hp"), simulation.warnings) == (10, [warning])


def test_despawning_takes_the_children_and_ends_the_rule(simulate):
    imp = 'entity "imp" { behaviour "ai/imp.ogt"; Foe { hp 1 }; entity "tail" }'
    simulation = simulate(imp + "; on die { despawn self; add self.Foe.hp 1 }", imp="tree { command die }")
    simulation.advance(3)
    assert not holds(simulation, "alive tail")
    assert [warning.code for warning in simulation.warnings] == ["despawned"]
    with pytest.raises(Mistake, match="despawned"):
        simulation.get("imp.Foe.hp")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("set:guard.NavAgent.speed=101", "from 0 to 100"),
        ("set:og.Audio.sfx=3", "from 0 to 2"),
        ("set:guard.alert=1", "not thought yet"),
        ("set:guard.NavAgent.speed", "value is missing"),
        ("set:guard.AiAgent.state=1", "engine writes"),
        ("teleport:nobody:1,2", "not an entity"),
        ("teleport:#1.2:1,2", "not an entity"),
        ("restart:hero", "no AiAgent"),
        ("clip:hero:walk", "no model"),
        ("dump_world", "does not change"),
        ("seed:1.5", "whole number"),
        ("noise:0,0,0:1:2", "too many"),
    ],
)
def test_a_faulty_step_changes_nothing(simulate, text, says):
    simulation = simulate()
    before = simulation.hash()
    with pytest.raises(Mistake, match=says):
        do(simulation, text)
    assert simulation.hash() == before


def test_fields_are_set_and_read_as_origin_spells_them(simulate):
    simulation = simulate(YARD + 'entity "old.bell" { sound "audio/bite.ogt"; Transform { position 0 0 7 } }')
    do(simulation, "set:og.Audio.sfx=0.1", "set:old.bell.og.AudioSource.bus=music", "teleport:#2.1:1,2")
    assert simulation.get("Audio.sfx") == 0.1
    assert simulation.get("old.bell.AudioSource.bus") == "music"
    assert simulation.get("old.bell")["Transform"]["position"] == (1, 2, 7)
    assert holds(simulation, "Audio.sfx is 0.1")
    assert not holds(simulation, "old.bell.AudioSource.bus is sfx")


def test_a_clip_follows_the_clock_until_it_is_switched(simulate, tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/fox.glb").write_bytes(glb_bytes(box_mesh((0, 0, 0), (1, 1, 1))))
    simulation = simulate(
        'entity "fox" { model "fox.glb" { autoplay "run"; speed 2 } }; at 1 "clip:fox:bite:once"'
    )
    simulation.advance(30)
    assert simulation.animation(0)[2:] == ("run", 1.0, True)
    simulation.advance(45)
    assert simulation.animation(0)[2:] == ("bite", 0.5, False)


def test_only_other_seeds_vary_and_only_as_far_as_allowed(simulate):
    body = 'floor { size 8 8 }; entity "a" { Transform { position 3 0 0 }; vary { position 2; heading 90 } }'
    body += '; at 1 "seed:1" { vary 0.5 }'
    runs = [simulate(body, seed) for seed in (0, 1, 1, 2, 3, 4, 5)]
    spawns = [run.get("a.Transform.position") for run in runs]
    assert (spawns[0], list(runs[0].agenda)) == ((3, 0, 0), [60])
    assert runs[1].hash() == runs[2].hash()
    assert len(set(spawns)) == 6
    assert all(math.dist(spawn, (3, 0, 0)) <= 2 and spawn[0] < 4 for spawn in spawns)
    assert all(run.get("a.Transform.quaternion.w") >= math.cos(math.pi / 4) for run in runs)
    assert len({tick for run in runs for tick in run.agenda}) > 1 and all(
        30 <= min(r.agenda) <= 90 for r in runs
    )


def test_a_flow_field_leads_round_blocked_cells(simulate):
    grid = "grid { width 3; height 3; costs 1 0 1; costs 1 0 1; costs 1 1 1 }"
    creep = 'entity "creep" { flow "exit"; Transform { position 0.5 0.5 0 } }'
    simulation = simulate(f'profile "2d"; {grid}; flow "exit" {{ target 2.5 0.5 0 }}; {creep}')
    simulation.advance(40)
    assert holds(simulation, "creep.Transform.position.y above 1.9")
    simulation.advance(200)
    assert holds(simulation, "creep.NavAgent.status is arrived")
    assert holds(simulation, "distance creep 2.5 0.5 0 below 0.7")


def test_faulty_assets_are_reported_and_the_rest_runs(tmp_path):
    extras = 'entity "imp" { behaviour "ai/imp.ogt"; sound "audio/junk.wav" }; navmesh "nav/empty.ogt"'
    path = make_stage(tmp_path, CAST + extras, imp="tree { dance }")
    write(tmp_path / "assets/nav/empty.ogt", "navmesh", "cellSize 0.2")
    (tmp_path / "assets/audio/junk.wav").write_bytes(b"junk")
    stage, report = read(path)
    simulation = Simulation(prepare_stage(stage, Assets.around(path), report))
    simulation.advance(60)
    assert sorted(problem.file.rsplit("/")[-1] for problem in report) == ["empty.ogt", "imp.ogt", "junk.wav"]
    assert simulation.get("guard.Transform.position.z") > -2


def test_absurd_values_neither_crash_nor_hang(simulate):
    far = "3e38 -3e38 3e38"
    extras = f"""
    entity "comet" {{ Transform {{ position {far}; quaternion 0 0 0 0 }}
      Velocity {{ linear {far} }}; Perceivable }}
    entity "lost" {{ Transform {{ position {far} }}
      NavAgent {{ seeking true; nav 99 }}; vary {{ position 9 }} }}
    entity "odd" {{ AiAgent {{ behaviour 99 }}; AudioSource {{ sound 99 }} }}
    obstacle "all" {{ center 1e6 0 0; size 1e6 1e6 1e6; solid true }}
    at 0.1 "noise:comet"; at 0.1 "play:bite:comet"; at 0.1 "go_to:hero:comet"; at 0.1 "teleport:lost:comet"
    at 0.1 "add:comet.Velocity.linear=3e38,3e38,3e38"; at 3 "set:Audio.maxVoices=comet.Transform.position.x"
    at 3 "go_to:hero:comet"; at 3 "add:comet.Transform.position.y=comet.Transform.position.x"
    """
    history = History(simulate(YARD + extras).loaded, seed=1)
    history.advance(200)
    assert history.timeline.spans("guard", Kind.STATE)[0].label == "patrol"


def test_an_empty_stage_runs(simulate):
    simulation = simulate("")
    simulation.advance(3)
    assert simulation.tick == 3
