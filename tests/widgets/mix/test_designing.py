"""States on the faders, drops, the later effects, events and the export, under a real mouse."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from engine.audio.clips.clip import Clip
from engine.audio.components import MUSIC_BUS
from engine.editor.mix.model import MixModel
from engine.editor.mix.subjects import ShownEvent
from tests.engine.editor.mix.studio import RATE, heard, run_until, text_of, tone, wait_for_level
from tests.widgets.mix.mouse import LEFT, click, drag, drag_handle, type_line
from widgets.mix.desk import DeskPanel
from widgets.mix.events_panel import EventsPanel
from widgets.mix.export_dialog import ExportDialog
from widgets.mix.music_panel import MusicPanel
from widgets.mix.pages import sound_page
from widgets.mix.scales import FREQUENCY

LEVEL = 0.2 * 0.5**0.5


def drop(studio, widget, at, *names):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(studio.project.folder / "assets/audio" / name) for name in names])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QDragEnterEvent(at, *how))
    QApplication.sendEvent(widget, QDropEvent(QPointF(at), *how))


@pytest.fixture
def desk(studio, show):
    studio.model(MixModel).audition(Clip.of(tone(1000, 0.5, 0.2), RATE), bus=MUSIC_BUS, loop=True)
    return show(DeskPanel(studio), 2200, 400)


def test_a_fader_shows_and_sets_the_level_of_the_state_that_is_lit(studio, desk):
    editor, fader = studio.model(MixModel).editor, desk.strips["music"].fader
    click(desk.bar.states.chips["combat"])
    drag(fader, QPointF(36, fader.height_of(1)), QPointF(36, fader.height_of(0.5)))
    level = editor.mix.states[1].buses["music"]["volume"]
    assert (
        level == pytest.approx(0.5, rel=0.03)
        and editor.mix.buses[MUSIC_BUS].settings["volume"] == fader.shared == 1
    )
    wait_for_level(studio, LEVEL * level)
    click(desk.bar.states.chips["exploration"])
    run_until(studio, lambda: (fader.value, fader.shared) == (1, None))


def test_the_later_effects_are_shaped_on_their_pictures_and_the_game_lacks_them(studio, desk):
    editor, chain = studio.model(MixModel).editor, desk.chain
    drag_handle(chain.equaliser, "eqMid", x=FREQUENCY.share(1000), y=0.25)
    assert editor.bus.settings["eqMid"] == pytest.approx(-12, abs=0.5)
    wait_for_level(studio, LEVEL * 10 ** (editor.bus.settings["eqMid"] / 20))
    drag_handle(chain.equaliser, "eqMidQ", x=FREQUENCY.share(1280))
    drag_handle(chain.distortion, "distortion", x=0.2, y=0.8)
    drag_handle(chain.echo, "delay", x=0.25, y=0.8)
    drag_handle(chain.echo, "delayFeedback", y=0.6)
    settings = [
        editor.bus.settings[name] for name in ("eqMidQ", "distortion", "delay", "delayMix", "delayFeedback")
    ]
    assert settings == pytest.approx([2, 0.21, 0.2625, 0.8, 0.75], rel=0.12)
    click(desk.bar.as_game)  # the studio names no release, so the game is Origin 0.1.0
    wait_for_level(studio, LEVEL)


def test_a_bus_is_fed_into_another_and_the_export_says_what_the_game_gets(studio, desk):
    editor = studio.model(MixModel).editor
    editor.add_bus("barks")
    click(desk.strips["barks"], QPoint(30, 47))
    menu = next(menu for menu in desk.findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.text() == "sfx").trigger()
    menu.close()
    assert "parent sfx" in text_of(studio, "playbench/desk.ogt")
    click(desk.bar.export)
    dialog, scene = desk.findChild(ExportDialog), studio.project.folder / "assets/scenes/desk.ogt"
    assert any("Sources on barks play on sfx" in line.text for line in dialog.lines.source.rows)
    assert not scene.exists()
    click(dialog.write)
    assert 'entity "radio"' in scene.read_text() and scene in studio.project.files("scene")


def test_sounds_are_dropped_on_lanes_and_become_an_event(studio, show):
    mix, music = studio.model(MixModel).editor, show(MusicPanel(studio))
    drop(studio, music.lanes, QPoint(50, 30), "tone.wav")
    drop(studio, music, QPoint(5, 5), "low.wav", "coin.ogt")
    stems = [(stem.layer, stem.path.stem) for stem in mix.mix.music.sections[0].stems]
    assert stems == [("low", "tone"), ("high", "high"), ("low2", "low"), ("coin", "coin")]
    events = show(EventsPanel(studio))
    drop(studio, events, QPoint(50, 50), "low.wav", "high.wav")
    click(events.orders["roundRobin"])
    page = show(sound_page(studio, ShownEvent()), 300, 600)
    type_line(page.controls["volume"], "-6")
    assert (len(mix.mix.events[0].takes), mix.mix.events[0].settings["volume"]) == (2, 0.5012)
    click(events.play)
    run_until(studio, lambda: heard(studio, "sfx").max() > 0.1)
