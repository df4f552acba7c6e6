"""Loudness targets, matched comparisons, sections and events, through the editor's models."""

import pytest

from engine.audio.components import AUDIO_SOURCE
from engine.audio.mix.description import SCORE, STATE, VOICES
from engine.audio.mix.names import free_word
from engine.editor.mix.events import EventEditor
from engine.editor.mix.faders import Faders
from engine.editor.mix.layer import SoundLayer
from engine.editor.mix.loudness import LoudnessMatch, LoudnessTarget
from engine.editor.mix.model import MixModel
from engine.editor.mix.rendering import Renderer
from engine.editor.mix.score import ScoreEditor
from engine.editor.stage.editor import StageEditor
from tests.engine.editor.mix.studio import note_heard, text_of, wait_for_level

MIX, STAGE = "playbench/desk.ogt", "playbench/stage.ogt"


def rendered_loudness(studio):
    studio.jobs.wait()
    studio.model(Renderer).render()
    studio.jobs.wait()
    return studio.model(Renderer).take.report.loudness


def reach(studio, loudness):
    studio.jobs.wait()
    target = studio.model(LoudnessTarget)
    target.target = loudness
    target.reach()
    studio.jobs.wait()
    return target


def test_a_target_is_reached_through_compressors_and_past_the_master_fader(studio):
    editor = studio.model(MixModel).editor
    editor.set_bus("sfx", {"threshold": -28, "ratio": 10})
    editor.set_bus("master", {"threshold": -3, "ratio": 20})
    before, steps = text_of(studio, MIX), len(studio.project.history.done)
    assert rendered_loudness(studio) < -24
    assert not reach(studio, -18).is_bad
    assert rendered_loudness(studio) == pytest.approx(-18, abs=0.1)
    master, _, sfx, *_ = (bus.settings for bus in editor.mix.buses)
    assert (master["volume"], master["threshold"]) == (2, -3) and sfx["volume"] > 1 and sfx["threshold"] > -22
    assert len(studio.project.history.done) == steps + 1
    studio.project.undo()
    assert "cannot be reached" in reach(studio, -6).outcome and text_of(studio, MIX) == before


def test_the_past_is_measured_with_todays_files(studio):
    studio.model(MixModel).simulation.step(60)
    before = rendered_loudness(studio)
    stage = studio.model(StageEditor)
    stage.set_fields([stage.entities[1]], AUDIO_SOURCE, {"volume": 0.5})
    assert rendered_loudness(studio) == pytest.approx(before - 6.02, abs=0.01)


def test_as_the_game_changes_the_live_run_and_the_render_and_no_file(studio):
    mixing = studio.model(MixModel)
    mixing.editor.set_fields(["voices"], VOICES, {"cullDistance": 2})
    studio.jobs.wait()
    mixing.simulation.step(30)
    texts = text_of(studio, MIX), text_of(studio, STAGE)
    for is_heard in (True, False):
        mixing.toggle_as_game()
        assert (rendered_loudness(studio) > -40) == is_heard
        mixing.simulation.step(5)
        assert len(mixing.simulation.simulation.audio.voices) == is_heard
        assert (text_of(studio, MIX), text_of(studio, STAGE)) == texts


@pytest.mark.parametrize("edit", ["blend", "tempo", "as game"])
def test_a_previewed_state_stays_lit_through_an_edit(studio, edit):
    mixing, faders = studio.model(MixModel), studio.model(Faders)
    mixing.perform_in_music("state", "combat", 0)
    wait_for_level(studio, 0.5 * 0.5**0.5, "music")
    if edit == "as game":
        mixing.toggle_as_game()
    elif edit == "blend":
        mixing.editor.set_fields(["state combat"], STATE, {"blend": 2})
    else:
        mixing.editor.set_fields(["music"], SCORE, {"bpm": 200})
    studio.jobs.wait()
    faders.set_level("music", 0.5)
    assert faders.state.name == "combat" and mixing.editor.mix.buses[1].settings["volume"] == 1
    wait_for_level(studio, 0.25 * 0.5**0.5, "music")
    assert note_heard(studio) == 3000


def test_a_cones_handles_set_its_angles(studio):
    stage, layer = studio.model(StageEditor), studio.model(SoundLayer)
    stage.add_line("Add", 'entity "horn" {\n  AudioSource {\n    spatial true\n    innerAngle 0.5\n  }\n}')
    studio.jobs.wait()
    studio.selection.pick_entity("horn")
    for field, point in (("innerAngle", (3, 0, 3)), ("outerAngle", (-2, 0, 0))):
        next(handle for handle in layer.handles() if handle.id[0] == field).move(point, field)
        studio.jobs.wait()
    assert "innerAngle 0.7854" in text_of(studio, STAGE) and "outerAngle 1.5708" in text_of(studio, STAGE)
    inner, outer = (handle.position for handle in layer.handles() if "Angle" in handle.id[0])
    assert (*inner, *outer) == pytest.approx((7.071, 0, 7.071, -10, 0, 0), abs=1e-3)


def test_the_louder_side_is_turned_down_in_the_monitor(studio):
    mixing, matching = studio.model(MixModel), studio.model(LoudnessMatch)
    mixing.editor.switch_to("B")
    mixing.editor.set_bus("sfx", {"volume": 0.5})
    matching.toggle()
    studio.jobs.wait()
    assert mixing.live.mixer.listening.level == 1
    mixing.editor.switch_to("A")
    assert mixing.live.mixer.listening.level == pytest.approx(0.5, rel=0.01)
    matching.toggle()
    assert mixing.live.mixer.listening.level == 1


def test_main_is_renamed_and_has_a_crossfade_and_all_that_names_it_follows(studio):
    score, stage = studio.model(ScoreEditor), studio.model(StageEditor)
    score.set_state_line("combat", "section", ["main"])
    stage.add_line("Add a step", 'at 1 "mix:section:main"\non alarm {\n  mix section main\n}')
    stems, before = score.score.sections[0].stems, text_of(studio, STAGE)
    score.bind_section("main")[0].write(1.5, None)
    score.rename_section("main", "calm")
    first, second = score.score.sections
    assert (first.name, first.crossfade, first.stems, second.name) == ("calm", 1.5, stems, "bridge")
    assert score.state("combat").section == "calm" and text_of(studio, STAGE) == before.replace(
        "main", "calm"
    )
    studio.project.undo()
    assert score.score.sections[0].name == "main" and text_of(studio, STAGE) == before


def test_a_new_stage_takes_the_mix_and_a_played_event_joins_its_run(studio):
    mixing = studio.model(MixModel)
    studio.model(EventEditor).add([studio.project.folder / "assets/audio/low.wav"])
    studio.model(StageEditor).new_stage()
    studio.jobs.wait()
    mixing.simulation.play()
    mixing.play_event("low")
    assert rendered_loudness(studio) > -30


def test_an_event_becomes_a_walkers_footsteps(studio):
    events, stage = studio.model(EventEditor), studio.model(StageEditor)
    stage.add_line("Add", 'entity "guard" {\n  NavAgent\n}\nat 0 "go_to:guard:0,0,5"')
    events.add([studio.project.folder / "assets/audio/low.wav"])
    quiet = rendered_loudness(studio)
    events.use_as_footsteps(*events.walkers)
    assert events.event.settings["spatial"] and rendered_loudness(studio) > quiet + 3


@pytest.mark.parametrize(
    ("text", "word"),
    [("Pas léger", "Pas_leger"), ("hit (wet)", "hit_wet"), ("шаг", "event"), ("8", "event_8")],
)
def test_a_files_name_becomes_a_readable_word(text, word):
    assert free_word(text, "event", ()) == word


def test_an_event_is_named_after_its_takes_and_keeps_at_most_eight(studio):
    events, told = studio.model(EventEditor), []
    studio.noticed.connect(told.append)
    low, high = (studio.project.folder / f"assets/audio/{name}.wav" for name in ("low", "high"))
    assert events.add([low, low]) == "low" and events.add([low]) == "low2"
    events.add_takes([high] * 8)
    assert len(events.event.takes) == 8 and "not added: high.wav" in told[-1]
    events.remove_takes(range(2, 8))
    events.set({"order": "random"})
    events.bind_weight(1).write(3, None)
    assert events.chances() == [0.25, 0.75]
    studio.model(StageEditor).add_line("Add a step", 'at 1 "play:low2:hero"')
    events.rename("steps")
    assert events.event.name == "steps" and '"play:steps:hero"' in text_of(studio, STAGE)
