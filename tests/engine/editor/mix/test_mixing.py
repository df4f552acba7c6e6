import json
import subprocess
import sys

import numpy as np
import pytest

from engine.audio.mix.reader import read_mix
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.layer import SoundLayer
from engine.editor.mix.listener import Listener
from engine.editor.mix.model import MixModel
from engine.editor.mix.monitor import Monitor
from engine.editor.mix.score import ScoreEditor
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage import templates
from engine.editor.stage.components import Components
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.editor.stage.sounds import Sources
from engine.editor.viewport.model import ViewModel
from engine.ogt.problems import Report
from engine.ogt.schema import BadValue
from engine.project.preferences import Preferences
from engine.project.session import Session
from engine.view.drawing import Label, Lines
from tests.engine.editor.mix import studio as small
from tests.engine.editor.mix.studio import heard, note_heard, run_until, text_of, wait_for_level

STAGE = "playbench/stage.ogt"
RADIO = 0.5 / 4


def problems_of_mix(studio):
    report, assets = Report(), studio.project.assets
    read_mix(assets.document(studio.model(MixEditor).path), assets, report)
    return report


def test_the_models_load_no_kernels_and_no_qt():
    code = "import sys, engine.editor.mix.layer, engine.editor.mix.pads; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "engine.editor.mix.model" in loaded and not {"llvmlite", "scipy", "PySide6"} & set(loaded)


def test_nothing_plays_until_asked_and_pausing_is_exact_silence(studio):
    mixing, simulation = studio.model(MixModel), studio.model(SimulationModel)
    simulation.step(5)
    run_until(studio, lambda: mixing.live.mixer.taps.frame > 9600)
    assert (
        not mixing.is_asked_for
        and mixing.live.status.device is None
        and not mixing.metering.output.held.any()
    )
    simulation.play()
    assert mixing.is_asked_for
    wait_for_level(studio, RADIO)
    simulation.pause()
    wait_for_level(studio, 0)
    simulation.play()
    wait_for_level(studio, RADIO)


def test_a_fader_is_heard_in_the_running_world_without_rebuilding_it(studio):
    simulation = studio.model(SimulationModel)
    running = simulation.simulation
    simulation.play()
    studio.model(MixEditor).set_bus("sfx", {"volume": 0.5})
    wait_for_level(studio, RADIO / 2)
    studio.jobs.wait()
    assert simulation.simulation is running


def test_a_state_is_an_input_while_playing_and_a_preview_while_paused(studio):
    mixing, simulation = studio.model(MixModel), studio.model(SimulationModel)
    before = simulation.simulation.hash()
    mixing.perform_in_music("state", "combat")
    run_until(studio, lambda: note_heard(studio) == 3000)
    assert simulation.simulation.hash() == before and not mixing.inputs.all
    simulation.play()
    run_until(studio, lambda: not heard(studio, "music").any())
    assert mixing.music.state == "exploration"
    mixing.perform("state", "combat")
    assert mixing.music.state == "combat" and len(mixing.inputs.all) == 1


def test_listening_is_kept_between_runs_and_focus_only_silences_if_asked(demo, tmp_path):
    first = Session(demo, Preferences(tmp_path / "mine.json"))
    monitor = first.model(Monitor)
    monitor.set("level", 0.5)
    monitor.set_bus_level("music", 0.25)
    first.focus_changed.emit(False)
    assert not monitor.listening.muted
    monitor.set("silent_in_background", True)
    assert monitor.listening.muted
    first.focus_changed.emit(True)
    assert (monitor.listening.muted, monitor.listening.level) == (False, 0.5)
    monitor.set("muted", True)
    first.close()
    again = Session(demo, Preferences(tmp_path / "mine.json")).model(Monitor).listening
    assert (again.level, again.levels, again.muted) == (0.5, {"music": 0.25}, True)


def test_damaged_listening_preferences_give_the_defaults(demo, tmp_path):
    damage = {"sound.level": float("nan"), "sound.levels": {"sfx": "loud", "ui": -3.0}, "sound.buffer": 7}
    (tmp_path / "mine.json").write_text(json.dumps(damage))
    monitor = Session(demo, Preferences(tmp_path / "mine.json")).model(Monitor)
    assert (monitor.level, monitor.levels, monitor.buffer) == (1, {"sfx": 1, "ui": 1}, 512)


def test_closing_frees_every_voice_and_sample(studio):
    mixer = studio.model(MixModel).live.mixer
    studio.model(SimulationModel).play()
    wait_for_level(studio, RADIO)
    assert mixer.resident_bytes
    studio.close()
    assert (len(mixer.voices), mixer.resident_bytes) == (0, 0)


def test_an_invalid_change_is_rejected_whole(studio):
    with pytest.raises(BadValue):
        studio.model(MixEditor).set_bus("sfx", {"lowpass": 500, "ratio": 99})
    assert not studio.project.modified


def test_removing_a_bus_a_state_or_a_part_of_the_music_leaves_nothing_that_names_it(studio):
    editor, score = studio.model(MixEditor), studio.model(ScoreEditor)
    editor.add_bus("weather")
    editor.set_bus("music", {"duck": True, "duckBus": "weather"})
    score.set_state_bus("combat", "weather", "volume", 0.0)
    editor.add_state("boss")
    score.set_initial("boss")
    studio.model(Monitor).toggle_solo("weather")
    editor.remove_bus("weather")
    score.remove(["music", "stem high"])
    for key, name in (("section", "bridge"), ("stinger", "win")):
        score.set_state_line("combat", key, [name])
        score.remove(["music", f"{key} {name}"])
    score.remove_state("boss")
    assert not problems_of_mix(studio) and not studio.model(Monitor).soloed
    assert not {"weather", "high", "boss", "bridge", "win"} & set(
        text_of(studio, "playbench/desk.ogt").split()
    )


def test_the_first_edit_makes_a_mix_and_puts_it_on_the_stage(tmp_path):
    folder = small.build(tmp_path / "bare")
    (folder / "playbench/desk.ogt").unlink()
    (folder / STAGE).write_text(small.STAGE.replace('mix "desk.ogt"\n', ""))
    session = small.open_studio(folder)
    session.model(MixEditor).set_bus("sfx", {"volume": 0.5})
    session.jobs.wait()
    assert session.model(SimulationModel).chosen.stage.mix.buses[2].settings["volume"] == 0.5
    session.close()


def rays(layer):
    lines = [drawn for drawn in layer.draw() if isinstance(drawn, Lines) and len(drawn.segments)]
    return [drawn.colour for drawn in lines if drawn.colour in ("success", "failure")]


def test_a_source_dragged_behind_a_wall_is_muffled_and_its_ray_says_so(studio):
    layer, simulation = studio.model(SoundLayer), studio.model(SimulationModel)
    simulation.play()
    run_until(studio, lambda: rays(layer) == ["success"])
    studio.model(StageEditor).select(StageItem(ENTITY, "radio"))
    (gizmo,), (near, _) = studio.model(StagingLayer).handles(), layer.handles()
    near.move((2, 1, 0), "widen")
    gizmo.change(gizmo.pose._replace(position=(0, 1, -10)), "move")
    gizmo.release()
    assert "position 0 1 -10" in text_of(studio, STAGE) and "refDistance 2" in text_of(studio, STAGE)
    run_until(studio, lambda: rays(layer) == ["failure"])
    assert studio.model(Listener).voice_of("radio").decibels == pytest.approx(
        20 * np.log10(0.35 * 2 / 10), abs=0.01
    )


def test_a_zone_stretched_over_the_listener_takes_effect(studio):
    layer = studio.model(SoundLayer)
    studio.model(StageEditor).select(StageItem(ENTITY, "cave"))
    (gizmo,) = studio.model(StagingLayer).handles()
    gizmo.change(gizmo.pose._replace(size=(22, 4, 4)), "stretch")
    gizmo.release()
    studio.jobs.wait()
    studio.model(SimulationModel).step(2)
    assert "cave · reverb 100%" in [drawn.text for drawn in layer.draw() if isinstance(drawn, Label)]


def test_the_camera_or_any_entity_can_listen(studio):
    hearing, camera = studio.model(Listener), studio.model(ViewModel).camera
    studio.jobs.wait()
    studio.model(SimulationModel).play()
    hearing.use_camera(True)
    camera.move((4, 1, 0) - camera.forward / 2 - camera.eye)
    wait_for_level(studio, 0.5 * np.cos(np.pi / 4))
    assert not studio.project.modified
    hearing.use_camera(False)
    wait_for_level(studio, RADIO)
    studio.model(Components).make_listener(StageItem(ENTITY, "cave"))
    wait_for_level(studio, 0.5 / 14)
    assert text_of(studio, STAGE).count("AudioListener") == 1


def test_a_chat_participant_speaks_on_the_voice_bus_by_the_chats_distances(studio):
    simulation = studio.model(SimulationModel)
    speaker = studio.model(StageEditor).add(templates.participant("audio/low.wav"), (-5, -0.2, 0))
    studio.jobs.wait()
    studio.model(Sources).set_falloff(speaker, {"refDistance": 2.5})
    simulation.play()
    wait_for_level(studio, 0.5 / 2, "voice")
    assert "minDistance 2.5" in text_of(studio, STAGE)
    assert "1 in chat, bandwidth tier 1" in studio.model(Listener).census
    assert "voice" in [bus.name for bus in studio.model(MixEditor).buses_in_use]


def test_a_sound_dropped_on_a_walker_follows_it_and_can_be_stopped(studio):
    stage, simulation = studio.project.open(studio.project.folder / STAGE), studio.model(SimulationModel)
    stage.set_text("Add", stage.document.text + 'entity "cat" {\n  NavAgent\n}\n')
    view, layer = studio.model(ViewModel), studio.model(StagingLayer)
    studio.jobs.wait()
    on_cat = view.pointer(tuple(view.camera.lens.project(np.zeros((1, 3)))[0]))
    _, carried, _ = layer.drop(studio.project.assets.root / "audio/low.wav", on_cat)
    carried.run()
    studio.jobs.wait()
    studio.model(RecordedInputs).teleport(simulation.simulation.world.find("cat"), (-8, 0, 0))
    simulation.play()
    hearing = studio.model(Listener)
    run_until(studio, lambda: hearing.voice_of("low"))
    assert hearing.voice_of("low").metres == pytest.approx(8, abs=0.1)
    hearing.toggle_source("low")
    run_until(studio, lambda: not hearing.voice_of("low"))
