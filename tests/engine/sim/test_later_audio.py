"""The later engine in stages and scenes of each release."""

import math

import numpy as np
import pytest
import soundfile
from pytest import approx

from engine.audio.components import AUDIO_EVENT, AUDIO_SNAPSHOT
from engine.editor.stage.poses import pose_settings, written_pose
from engine.ogt.assets import Assets
from engine.ogt.generation import Generation
from engine.project.checks import Checker
from engine.project.conversion.converter import convert
from engine.sim.history.history import History
from engine.sim.offline_audio import OfflineAudio
from engine.sim.simulation import Simulation
from tests.engine.audio.signals import RATE, pitch_of, rms, sine, steady
from tests.engine.ogt.typescript.samples import write_project
from tests.engine.sim.projects import line_of, load, read, write

EVENT = "order shuffle; volumeJitter 3; pitchJitter 2; maxVoices 2"
MIX = f'event steps {{ take "a.wav"; take "b.wav" {{ weight 2 }}; {EVENT} }}'
SCENE = f'entity "mix-steps" {{ AudioEvent {{ sounds "a.wav" "b.wav"; weights 1 2; {EVENT} }} }}'
PLAYERS = """
entity "walker" { Velocity { linear 3 0 0 }; Footsteps { event steps; stride 0.5 } }
at 0.05 "play:steps"
at 0.4 "play:steps:walker"
"""


def project(folder, body, engine="0.9.0", **files):
    write(folder / "project.ogt", "project", f'engine "{engine}"')
    (folder / "assets").mkdir(exist_ok=True)
    for name, samples in {"a": sine(1000), "b": sine(500), "flat": steady(0.5)}.items():
        soundfile.write(folder / f"assets/{name}.wav", samples, RATE, "FLOAT")
    for kind, text in files.items():
        write(folder / ("playbench" if kind == "mix" else "assets") / f"{kind}.ogt", kind, text)
    return write(folder / "playbench/stage.ogt", "stage", body)


def declared_project(folder, entities, body="", **files):
    write_project(folder, {"content/main.ts": ("scene", f"{{ entities: [{entities}] }}"), **files})
    return write(folder / "playbench/stage.ogt", "stage", f'scene "base/main"; {body}')


def heard(simulation, ticks):
    blocks = []
    OfflineAudio(blocks.append).listen_to(simulation)
    simulation.advance(ticks)
    return np.concatenate(blocks)


def codes(report):
    return [problem.code for problem in report]


def test_an_event_of_the_mix_and_of_an_entity_play_the_same(tmp_path):
    mixed = Simulation(load(project(tmp_path, f'mix "mix.ogt"; {PLAYERS}', mix=MIX)))
    staged = Simulation(load(project(tmp_path, SCENE + PLAYERS)))
    sound = heard(mixed, 60)
    assert rms(sound) > 0.1 and np.array_equal(sound, heard(staged, 60))
    assert staged.get("mix-steps.AudioEvent.played") == 2 + staged.get("walker.Footsteps.steps") == 7


def test_a_rule_plays_an_event_and_a_condition_hears_it(tmp_path):
    write(tmp_path / "assets/bark.ogt", "behaviour", "tree { Sequence { command bark; wait 9 } }")
    body = """mix "mix.ogt"; entity "dog" { behaviour "bark.ogt"; Bark { heard false } }
    on bark { play steps }
    on bark { when playing steps; set self.Bark.heard true }"""
    simulation = Simulation(load(project(tmp_path, body, mix=MIX)))
    assert rms(heard(simulation, 10)) > 0.05 and simulation.get("dog.Bark.heard")
    _, report = read(project(tmp_path, body.replace("play steps", "play steps { volume 2 }")))
    assert codes(report.errors) == ["bad-rule"]


def test_events_and_snapshots_rewind_and_carry_over_an_edit(tmp_path):
    body = f"""mix "mix.ogt"; {PLAYERS}
    entity "hush" {{ AudioSnapshot {{ active true; fade 2; volume 0.2 }} }}"""
    history = History(load(project(tmp_path, body, mix=MIX)))
    simulation = Simulation(history.simulation.loaded)
    simulation.advance(30)
    snapshot = simulation.snapshot()
    expected, end = heard(simulation, 40), simulation.hash()
    simulation.restore(snapshot)
    simulation.advance(40)
    assert simulation.hash() == end
    history.advance(30)
    another_first = 'event other { take "flat.wav" }; ' + MIX
    history.revise(load(project(tmp_path, f'entity "extra"; {body}', mix=another_first)))
    assert rms(expected) > 0.05 and np.array_equal(heard(history.simulation, 40), expected)


@pytest.mark.parametrize(("engine", "hertz"), [("0.1.0", 1000), ("0.9.0", 1111.1)])
def test_the_projects_release_chooses_the_engine(tmp_path, engine, hertz):
    body = """entity "car" { sound "a.wav"; Transform { position 0 0 -30 }; Velocity { linear 0 0 34.33 }
    AudioSource { spatial true; rolloffFactor 0 } }"""
    simulation = Simulation(load(project(tmp_path, body, engine)))
    assert pitch_of(heard(simulation, 12)[1600:, 0]) == approx(hertz, abs=0.1)
    assert simulation.get("Audio.resampler") == ("linear" if engine == "0.1.0" else "sinc")


def test_later_lines_run_in_an_early_project_with_a_warning(tmp_path):
    body = """entity "node" { AudioBusNode { volume 0.5 } }
    entity "hum" { sound "flat.wav"; AudioSource { userBus 4; pan -1; doppler 1 } }"""
    path = project(tmp_path, body, "0.1.0")
    lines = [line_of(path, text) for text in ("AudioBusNode", "userBus")]
    assert [(problem.code, problem.line) for problem in read(path)[1]] == [
        ("other-release", n) for n in lines
    ]
    assert heard(Simulation(load(path)), 2)[-1, 0] == approx(0.25)


def test_volume_is_still_a_name_for_an_early_games_own_record(tmp_path):
    path = project(tmp_path, "resource Volume { music 0.5 }", "0.1.0")
    assert read(path)[1] == [] and Simulation(load(path)).get("Volume.music") == 0.5


def test_the_mix_sets_the_listener_unless_the_stage_does(tmp_path):
    body = """mix "mix.ogt"
    entity "hum" { sound "a.wav"; Transform { position 1 0 0 }; AudioSource { spatial true } }"""
    ears = (
        "",
        'entity "ears" { AudioListener }',
        'entity "ears" { AudioListener { panningModel equalpower } }',
    )
    stages = (project(tmp_path, f"{body}; {own}", mix="listener { panningModel hrtf }") for own in ears)
    assert [heard(Simulation(load(path)), 2)[:, 0].any() for path in stages] == [True, True, False]


def test_general_20_a_cone_in_whole_degrees(tmp_path):
    scene = """entity "horn" {
    AudioSource { spatial true; coneInnerAngle 90; coneOuterAngle 270; coneOuterGain 0.2 } }"""
    body = """scene "scene.ogt"; entity "horn" { sound "flat.wav" }
    entity "ears" { Transform { position 1 0 0 }; AudioListener }"""
    simulation = Simulation(load(project(tmp_path, body, scene=scene)))
    assert simulation.get("horn.AudioSource.innerAngle") == approx(math.pi / 4)
    assert heard(simulation, 1)[-1, 0] == approx(0.5 * 0.6, rel=1e-5)


def test_conversion_to_typescript_keeps_zones_and_cones(tmp_path):
    scene = """entity "hall" { ReverbZone { size 4 4 4; room 0.5 } }
    entity "horn" { Transform { position 3 0 0 }; AudioListener { }; AudioSource { coneInnerAngle 90 } }"""
    project(tmp_path / "old", 'scene "scene.ogt"', scene=scene)
    convert(tmp_path / "old", tmp_path / "new", Generation.TYPESCRIPT)
    simulation = Simulation(load(tmp_path / "new/playbench/stage.ogt"))
    simulation.advance(1)
    assert simulation.get("hall.Volume") == {"size": (4, 4, 4), "radius": 0, "fade": 2}
    assert simulation.get("hall.ReverbZone.weight") == 0.5
    assert "innerAngle: 0.785" in (tmp_path / "new/content/scene.ts").read_text()


COIN = {"content/coin.ts": ("sfx", "{ preset: 'click' }")}


@pytest.mark.parametrize(("volume", "weight"), [("", 1), ('"og.Volume": {},', 0)])
def test_22_a_zone_has_the_shape_of_its_volume_and_the_camera_hears(tmp_path, volume, weight):
    entities = f"""{{ name: "hall", components: {{ {volume} "og.ReverbZone": {{}} }} }},
    {{ name: "eye", components: {{ "og.Transform": {{ position: [0.6, 0, 0] }}, "og.Camera": {{}} }} }},
    {{ name: "tick", components: {{ "og.AudioSource": {{ sound: ref("base/coin") }} }} }}"""
    simulation = Simulation(load(declared_project(tmp_path, entities, **COIN)))
    assert heard(simulation, 12)[-800:].any() == weight == simulation.get("hall.ReverbZone.weight")


def test_a_declared_scenes_lists_are_played(tmp_path):
    entities = """
    { name: "mix-combat", components: { "og.AudioSnapshot": { volume: [1, 1, 0.25], fade: 0 } } },
    { name: "mix-steps", components: { "og.AudioEvent": { sounds: [ref("base/coin")], weights: [2] } } }
    """
    body = 'at 0 "play:steps"; at 0.5 "set:mix-combat.AudioSnapshot.active=true"; at 0.5 "play:steps"'
    path = declared_project(tmp_path, entities, body, **COIN)
    first, second = np.split(heard(Simulation(load(path)), 60), 2)
    assert read(path)[1] == [] and rms(first) > 0.01 and second == approx(first / 4, abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "literal", "code"),
    [
        ("scene", '{ entities: [{ name: "a", components: { "og.AudioSource": { bus: 1 } } }] }', "bad-value"),
        (
            "scene",
            '{ entities: [{ name: "a", components: { "og.AudioSnapshot": { weight: 1 } } }] }',
            "output-field",
        ),
        ("import", '{ kind: "sound", source: "assets/a.wav", codec: "opus", stream: true }', "bad-value"),
    ],
)
def test_23_what_the_cook_refuses(tmp_path, kind, literal, code):
    write_project(tmp_path, {"content/x.ts": (kind, literal), "assets/a.wav": b""})
    soundfile.write(tmp_path / "assets/a.wav", sine(440), RATE)
    found = Checker(Assets.around(tmp_path)).check_all([tmp_path / "content/x.ts"])
    assert [problem.code for problem in found if problem.severity == "error"] == [code]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('entity "a" { AudioSnapshot { volume 1 -1 } }', "bad-value"),
        ('entity "a" { AudioEvent { sounds "gone.wav" } }', "missing-file"),
        ('entity "a" { AudioEvent { sounds 1 2 } }', "bad-value"),
        ('entity "a" { AudioSource { innerAngle 90 } }', "bad-value"),
        ('entity "a" { Footsteps { event steps } }', "unknown-event"),
        ('at 1 "play:steps"', "bad-step"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, body, code):
    _, report = read(project(tmp_path, body))
    assert codes(report) == [code] and report[0].fix and report[0].line > 3


def test_what_is_typed_into_a_list_cannot_break_its_file():
    assert AUDIO_SNAPSHOT.by_name["volume"].spell("1 0.5 {") == ["1", "0.5", '"{"']
    assert AUDIO_EVENT.by_name["sounds"].spell('"my step.wav" audio/b.wav') == [
        '"my step.wav"',
        '"audio/b.wav"',
    ]


def test_sizing_a_zone_edits_its_volume(tmp_path):
    stage, _ = read(project(tmp_path, 'entity "hall" { ReverbZone; Volume { size 6 3 6 } }'))
    entry = stage.entities[0].entry
    (setting,) = pose_settings(entry, written_pose(entry)._replace(size=(6, 5, 6)))
    assert written_pose(entry).size == (6, 3, 6) and setting[1:] == (("Volume", "size"), ["6", "5", "6"])


def test_a_text_scene_that_names_takes_plays_them_and_warns_of_the_cook(tmp_path):
    path = project(tmp_path, 'scene "scene.ogt"; at 0 "play:steps"', scene=SCENE)
    assert codes(read(path)[1]) == ["cook-refuses"] and rms(heard(Simulation(load(path)), 4)) > 0.05


def test_only_the_voice_cap_limits_the_plays_of_events(tmp_path):
    plays = "\n".join(f'at {n // 10 / 60} "play:hum"' for n in range(100))
    mix = 'event hum { take "flat.wav"; volume 0.01 }; voices { maxVoices %d }'
    history = History(load(project(tmp_path, f'mix "mix.ogt"; {plays}', mix=mix % 128)))
    history.advance(12)
    one = 0.5 * 0.01 * math.sqrt(0.5)
    assert heard(history.simulation, 1)[-1, 0] == approx(100 * one, rel=1e-4) and not history.warnings
    history.revise(load(project(tmp_path, f'mix "mix.ogt"; {plays}', mix=mix % 8)))
    assert heard(history.simulation, 2)[-1, 0] == approx(8 * one, rel=1e-4)


def test_a_buss_trap_has_the_tick_in_which_it_bit_even_if_it_has_passed(tmp_path):
    body = """entity "hum" { sound "a.wav"; AudioSource { startAt 0.1 } }
    entity "fx" { AudioBusFx { bus sfx; threshold -9; lowpass 500; distortion 0.5 } }
    entity "open" { AudioSnapshot { fade 0; lowpass 0 0 900 } }
    at 0.2 "set:open.AudioSnapshot.active=true"; at 0.25 "set:open.AudioSnapshot.active=false"
    at 0.3 "set:Audio.master=0.5"; at 0.35 "set:Audio.master=1"
    at 0.4 "set:fx.AudioBusFx.highpass=90"; at 0.45 "set:fx.AudioBusFx.highpass=0"
    """
    simulation = Simulation(load(project(tmp_path, body)))
    simulation.advance(40)
    assert [(each.code, each.tick) for each in simulation.warnings] == [
        ("distortion-boost", 7),
        ("snapshot-opens-filter", 13),
        ("fader-before-effect", 19),
        ("unsmoothed-effects", 25),
    ]


@pytest.mark.parametrize(("trim", "found"), [("", ["distortion-boost"]), ("threshold -1; makeup -12", [])])
def test_a_mixs_distortion_that_raises_quiet_sound_is_named_at_its_line(tmp_path, trim, found):
    project(tmp_path, "", mix=f"bus sfx {{ distortion 0.5; {trim} }}")
    assert codes(Checker(Assets.around(tmp_path)).check(tmp_path / "playbench/mix.ogt")) == found


@pytest.mark.parametrize(("engine", "found"), [("0.1.0", ["cook-refuses"]), ("0.9.0", [])])
@pytest.mark.parametrize("name", ["c.ogg", "c.mp3", "c.flac"])
def test_check_names_a_sound_that_the_releases_cook_refuses(tmp_path, engine, found, name):
    stage = project(tmp_path, f'entity "a" {{ sound "a.wav" }}; entity "c" {{ sound "{name}" }}', engine)
    soundfile.write(tmp_path / "assets" / name, sine(440), RATE)
    assert codes(Checker(Assets.around(tmp_path)).check_all([stage])) == found
