"""The Mix workspace in the real window, and the desk on a real device."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from app.workspaces.mix import WORKSPACE
from engine.editor.mix.model import MixModel
from engine.editor.stage.editor import StageEditor
from engine.editor.viewport.model import ViewModel
from tests.app.driving import settle
from tests.engine.editor.mix.studio import RATE, build, run_until, text_of
from tests.pulse import null_sink  # noqa: F401
from tests.widgets.mix.mouse import click, drag
from widgets.mix.master_meter import MasterMeter
from widgets.mix.output import OutputPanel

STAGE = "playbench/stage.ogt"


@pytest.fixture
def window(open_window, tmp_path):
    window = open_window(build(tmp_path / "studio"), "mix")
    window.session.preferences.set("sound.muted", True)
    settle(window)
    return window


def pixel_of(window, point):
    return QPointF(*window.session.model(ViewModel).camera.lens.project(np.array([point], float))[0])


def test_a_source_is_picked_and_dragged_in_the_view_as_one_undo_step(window):
    session, view = window.session, window.panel("view")
    before = text_of(session, STAGE)
    click(view, pixel_of(window, (4, 1, 0)))
    assert session.model(StageEditor).selected == (("entity", "radio"),)
    session.model(StageEditor).select()
    drag(view, pixel_of(window, (4, 1, 0)), pixel_of(window, (8, 1, 6)))
    settle(window)
    world = session.model(MixModel).simulation.simulation.world
    assert world.poses[world.find("radio")]["position"] == pytest.approx((8, 1, 6), abs=0.4)
    session.project.undo()
    assert text_of(session, STAGE) == before


def test_every_panel_fits_a_small_window(window):
    for panel in WORKSPACE.panels:
        window.show_panel(panel.id)
        settle(window)
        assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 720, panel.id


def test_play_reaches_the_speakers_and_the_speaker_button_mutes_them(null_sink, studio, show):  # noqa: F811
    mixing, master = studio.model(MixModel), show(MasterMeter(studio), 200, 30)

    def level():
        return np.abs(recording.samples[-RATE // 10 :]).max()

    with null_sink.record() as recording:
        click(master.speaker)
        mixing.simulation.play()
        run_until(studio, lambda: level() == pytest.approx(0.5 / 4, rel=0.02))
        output = show(OutputPanel(studio))
        assert "48 kHz · latency" in output.status.text()
        click(master.speaker)
        run_until(studio, lambda: level() == 0 and mixing.metering.output.peak.max() > 0.1)
    studio.close()


def test_an_opened_sound_is_shown_in_its_own_panel(open_window, tmp_path):
    sounds = build(tmp_path / "studio") / "assets" / "audio"
    window = open_window(sounds / "low.wav")
    settle(window)
    assert window.panel("waveform").isVisible()
    window.session.open(sounds / "coin.ogt")
    settle(window)
    assert window.panel("presets").isVisible()
