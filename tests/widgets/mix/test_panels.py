import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from engine.audio.clips.clip import Clip
from engine.audio.components import AUDIO_SOURCE
from engine.audio.synth.recipe import SfxRecipe
from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.model import MixModel
from engine.editor.mix.pads import Pads
from engine.editor.mix.rendering import Renderer
from engine.editor.mix.score import ScoreEditor
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from tests.engine.editor.mix.studio import (
    RATE,
    heard,
    note_heard,
    run_until,
    text_of,
    tone,
    wait_for_level,
)
from tests.widgets.mix.mouse import choose, click, drag, drag_handle, turn, type_line
from tests.widgets.rows import click_cell, texts
from widgets.forms.number_field import NumberField
from widgets.mix.browser import SoundBrowser
from widgets.mix.check_panel import SoundCheckPanel
from widgets.mix.clip_panel import ClipPanel
from widgets.mix.music_panel import MusicPanel
from widgets.mix.pads_panel import PadsPanel
from widgets.mix.pages import sound_page
from widgets.mix.render_panel import RenderPanel
from widgets.mix.source_view import SourceView
from widgets.mix.voices_panel import VoicesPanel
from widgets.popups import NamePrompt

STAGE = "playbench/stage.ogt"


def sound(studio, name):
    return studio.project.assets.root / "audio" / name


@pytest.fixture
def editor(studio):
    editor = studio.model(ClipEditor)
    editor.choose(sound(studio, "low.wav"))
    studio.jobs.wait()
    return editor


def test_a_click_in_the_browser_plays_the_sound_and_leaves_the_world_alone(studio, show):
    simulation = studio.model(SimulationModel).simulation
    before, browser = simulation.hash(), show(SoundBrowser(studio))
    type_line(browser.search, "HIGH")
    assert texts(browser.list) == ["high.wav"]
    click_cell(browser.list, 0)
    run_until(studio, lambda: note_heard(studio) == 3000)
    assert simulation.hash() == before


def test_the_wheel_zooms_to_single_samples_about_the_pointer(studio, show, editor):
    wave = show(ClipPanel(studio)).wave
    at, frame = QPointF(150, 80), wave.frame_at(150)
    for _ in range(30):
        turned = QWheelEvent(
            at, at, QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(wave.viewport(), turned)
    assert len(editor.view) == 16
    assert wave.frame_at(150) == pytest.approx(frame, abs=4)
    wave.repaint()
    studio.jobs.wait()
    assert editor.spectrogram.view == editor.view


def test_dragged_loop_points_snap_and_a_seam_that_clicks_is_called_out(studio, show, editor):
    panel = show(ClipPanel(studio))
    drag(panel.wave, QPointF(3, 26), QPointF(100, 26))
    drag(panel.wave, QPointF(panel.wave.width() - 3, 26), QPointF(400, 26))
    for point in (editor.loop.start, editor.loop.stop):
        before, after = editor.clip.read(point - 1, point + 1)[:, 0]
        assert before < 0 <= after
    assert "clean" in panel.seam.text()
    click(panel.apply)
    assert f"loopStart {editor.loop_fields['loopStart']}" in text_of(studio, "playbench/desk.ogt")
    type_line(panel.points["stop"], "0.402")
    assert editor.loop.stop == 19296 and "will click" in panel.seam.text()
    click(panel.play)
    run_until(studio, lambda: panel.wave.playhead and note_heard(studio) == 130)


def test_a_damaged_sound_says_why(studio, show, editor):
    panel = show(ClipPanel(studio))
    sound(studio, "low.wav").write_bytes(b"RIFF nonsense")
    studio.project.follow_disk(studio.project.survey_disk())
    studio.jobs.wait()
    assert not panel.wave.isVisible() and editor.fault
    assert studio.problems.of(sound(studio, "low.wav"))


def test_a_pad_plays_and_its_knobs_redraw_replay_and_save(studio, show):
    panel, pads = show(PadsPanel(studio)), studio.model(Pads)
    click(panel.pads["error"])
    run_until(studio, lambda: note_heard(studio) == 150)
    turn(panel.knobs["pitch"], 24)
    run_until(studio, lambda: note_heard(studio) == 300)
    assert text_of(studio, "assets/audio/coin.ogt") == SfxRecipe("coin").text()
    click(panel.bar.save)
    type_line(panel.findChild(NamePrompt).line, "error")
    assert sound(studio, "error.ogt").read_text() == SfxRecipe("error", pitch=2).text()
    turn(panel.knobs["length"], 24)
    run_until(studio, lambda: panel.wave.waveform.clip.seconds == pytest.approx(0.554, abs=0.001))
    assert "length 2\n" in text_of(studio, "assets/audio/error.ogt")
    studio.project.undo()
    assert pads.recipe.length == panel.knobs["length"].value == 1


def test_ui_sounds_play_on_the_ui_bus(studio, show):
    row = show(PadsPanel(studio)).ui
    click(row.pads["error"])
    run_until(studio, lambda: heard(studio, "ui").any() and note_heard(studio) == 150)
    studio.model(ScoreEditor).set_ui_sound("error", sound(studio, "high.wav"))
    studio.jobs.wait()
    click(row.pads["error"])
    run_until(studio, lambda: heard(studio, "ui").any() and note_heard(studio) == 3000)


def test_layers_sections_and_stingers_are_heard_at_a_click(studio, show):
    panel = show(MusicPanel(studio))
    studio.jobs.wait()
    click(panel.play)
    run_until(studio, lambda: note_heard(studio) == 130 and panel.lanes.levels == [1, 0])
    click(panel.layers["high"])
    click(panel.layers["low"])
    run_until(studio, lambda: note_heard(studio) == 3000 and panel.lanes.levels == [0, 1])
    click(panel.stingers["win"])
    run_until(studio, lambda: panel.stingers["win"].lit)
    click(panel.layers["low"])
    click(panel.sections["bridge"])
    run_until(studio, lambda: note_heard(studio) == 1000 and list(panel.layers) == ["low"])
    click(panel.play)
    run_until(studio, lambda: not heard(studio).any())
    choose(panel.add, "Stinger", "audio/tone.wav")
    assert list(panel.stingers) == ["win", "tone"]


def test_a_voice_says_why_it_is_this_loud(studio, show):
    panel = show(VoicesPanel(studio), 260, 400)
    studio.model(MixModel).editor.set_bus("sfx", {"volume": 0.5})
    studio.jobs.wait()
    studio.model(SimulationModel).step(2)
    run_until(studio, lambda: texts(panel.list))
    click_cell(panel.list, 0)
    assert dict(panel.why.steps).items() >= {"distance": -12.041, "bus": -6.021}.items()
    assert texts(panel.list, 1)[0] == "−18.1"
    assert studio.model(StageEditor).selected == (("entity", "radio"),)
    assert panel.census.text() == "1 of 32 voices"


def test_the_falloff_curve_edits_the_stage(studio, show):
    plot = show(SourceView(studio, StageItem(ENTITY, "radio")), 320, 900).falloff
    drag_handle(plot, "refDistance", x=plot.metres.position(4))
    drag_handle(plot, "rangeFade", x=plot.metres.position(15))
    assert (plot.settings["refDistance"], plot.settings["rangeFade"]) == pytest.approx((4, 5), abs=0.2)
    assert f"rangeFade {plot.settings['rangeFade']:g}\n" in text_of(studio, STAGE)


def test_a_range_is_rendered_reported_and_exported(studio, show, tmp_path, monkeypatch):
    panel = show(RenderPanel(studio))
    type_line(panel.start, "0.5")
    click(panel.render_button)
    studio.jobs.wait()
    assert studio.model(Renderer).take.ticks == range(30, 120)
    assert (panel.figures["True peak"].text(), panel.figures["Silent ticks"].text()) == ("−18.1 dBTP", "0%")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "run"), ""))
    click(panel.export)
    studio.jobs.wait()
    samples, _ = soundfile.read(tmp_path / "run.wav")
    assert len(samples) == 1.5 * RATE
    assert np.abs(samples).max(axis=0) == pytest.approx([0, 0.125], abs=1e-3)


def test_a_render_measures_and_names_the_mix_that_is_heard_and_goes_out_of_date(studio, show):
    def render():
        studio.jobs.wait()
        click(panel.render_button)
        studio.jobs.wait()
        return panel.status.text(), panel.figures["True peak"].text()

    editor, panel = studio.model(MixModel).editor, show(RenderPanel(studio))
    assert render() == ("Mix A, desk.ogt", "−18.1 dBTP")
    editor.switch_to("B")
    assert panel.status.text().startswith("Out of date")
    editor.add_bus("weather")
    editor.set_bus("sfx", {"volume": 0.5})
    assert render() == ("Mix B, desk-b.ogt", "−24.1 dBTP")
    stage = studio.model(StageEditor)
    stage.set_fields(stage.entities[1:2], AUDIO_SOURCE, {"volume": 0.5})
    studio.jobs.wait()
    assert panel.status.text().startswith("Out of date")
    assert render()[0] == "Mix B, desk-b.ogt"
    studio.model(RecordedInputs).noise((0, 0, 0))
    assert panel.status.text().startswith("Out of date")


def test_the_sound_check_lists_what_it_measured(studio, show):
    panel = show(SoundCheckPanel(studio))
    click(panel.run)
    studio.jobs.wait()
    count = len(texts(panel.results))
    assert count > 8 and panel.verdict.text() == f"{count} of {count} checks pass."


def test_a_render_is_played_as_it_is_and_not_through_the_master_again(studio, show):
    mixing, panel = studio.model(MixModel), show(RenderPanel(studio))
    mixing.editor.set_bus("master", {"volume": 0.5})
    studio.jobs.wait()
    type_line(panel.stop, "30")
    click(panel.render_button)
    studio.jobs.wait()
    click(panel.wave, QPointF(5, 40))
    wait_for_level(studio, 0.125 / 2)
    mixing.audition(Clip.of(tone(1000, 0.5), RATE), loop=True, pan=-1)
    wait_for_level(studio, 0.5 / 2)


def test_a_sound_is_auditioned_on_the_bus_of_its_source(studio, editor):
    studio.model(ScoreEditor).remove(["music", "section bridge"])
    studio.model(StageEditor).set_fields([StageItem(ENTITY, "radio")], AUDIO_SOURCE, {"bus": "ambience"})
    studio.jobs.wait()
    editor.choose(sound(studio, "tone.wav"))
    studio.jobs.wait()
    editor.toggle_play()
    run_until(studio, lambda: heard(studio, "ambience").any())


def test_sections_and_stingers_are_tuned_and_removed_in_the_music_panel(studio, show):
    panel = show(MusicPanel(studio))
    choose(panel.edit_cues, "Section bridge", "Crossfade…")
    type_line(panel.edit_cues.findChild(NumberField), "2")
    assert studio.model(ScoreEditor).score.sections[1].crossfade == 2
    panel.edit_cues.findChild(NumberField).window().close()
    choose(panel.edit_cues, "Section bridge", "Remove")
    choose(panel.edit_cues, "Stinger win", "Remove")
    assert (list(panel.sections), list(panel.stingers)) == (["main"], [])


def test_new_import_settings_say_that_a_long_track_streams(studio, show):
    path = sound(studio, "long.wav")
    soundfile.write(path, np.zeros((1_400_000, 2)), RATE)
    studio.project.follow_disk(studio.project.survey_disk())
    page = show(sound_page(studio, path))
    studio.jobs.wait()
    click(next(each for each in page.findChildren(QPushButton) if each.text() == "Add import settings"))
    assert "stream true" in text_of(studio, "assets/audio/long.wav.ogt")
