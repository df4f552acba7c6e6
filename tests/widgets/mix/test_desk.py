"""The desk under a real mouse, with the live mixer's samples as the judge."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from engine.audio.analysis.spectrum import band_centres
from engine.audio.clips.clip import Clip
from engine.audio.components import MUSIC_BUS, SFX_BUS
from engine.editor.mix.model import MixModel
from engine.editor.mix.subjects import GameState
from tests.engine.editor.mix.studio import RATE, heard, run_until, text_of, tone, wait_for_level
from tests.widgets.mix.mouse import choose, click, drag, drag_handle, turn, type_line
from widgets.mix.desk import DeskPanel
from widgets.mix.master_meter import MasterMeter
from widgets.mix.output import OutputPanel
from widgets.mix.pages import sound_page
from widgets.mix.scales import FADER, FREQUENCY, TIME, Scale
from widgets.popups import NamePrompt

MIX = "playbench/desk.ogt"
CENTRED = 0.5 * 0.5**0.5


@pytest.fixture
def mixing(studio):
    return studio.model(MixModel)


@pytest.fixture
def desk(studio, show):
    return show(DeskPanel(studio), 2200, 400)


@pytest.fixture
def sounding(studio, mixing):
    mixing.audition(Clip.of(tone(1000, 0.5), RATE), bus=MUSIC_BUS, loop=True)
    wait_for_level(studio, CENTRED)


def test_a_fader_drag_is_heard_and_is_one_undo_step_on_one_number(studio, desk, sounding):
    fader, before = desk.strips["music"].fader, text_of(studio, MIX)
    drag(fader, QPointF(36, fader.height_of(1)), QPointF(36, fader.height_of(0.25)))
    assert fader.value == pytest.approx(0.25, rel=0.03)
    assert text_of(studio, MIX) == before.replace("volume 1 ", f"volume {fader.value} ")
    wait_for_level(studio, CENTRED * fader.value)
    studio.project.undo()
    assert (text_of(studio, MIX), fader.value) == (before, 1)


def test_a_level_is_typed_stepped_and_reset(desk):
    fader = desk.strips["sfx"].fader
    click(fader, fader.readout().center())
    type_line(fader.findChild(QLineEdit), "-6 dB")
    assert fader.value == pytest.approx(0.5012)
    QTest.qWait(1)
    QTest.keyClick(fader, Qt.Key.Key_Down)
    assert 0.45 < fader.value < 0.5
    QTest.mouseDClick(fader, Qt.MouseButton.LeftButton, pos=QPoint(36, 40))
    assert fader.value == 1


@pytest.mark.parametrize(
    ("scale", "typed", "value"),
    [(FADER, "−∞", 0), (FADER, "1e9", 2), (FREQUENCY, "1,2 kHz", 1200), (Scale(0, 5, TIME), "20", 0.02)],
)
def test_what_people_type(scale, typed, value):
    assert scale.parse(typed) == value
    assert scale.parse(scale.text(value)) == pytest.approx(value, rel=0.01)


@pytest.mark.parametrize(
    ("keys", "level"),
    [(["-", "2", "Shift", "0"], -20), (["Shift", "+", "1"], 1), (["Ctrl", "Ctrl+A", "3", ".", "9"], 3.9)],
)
def test_modifier_keys_do_not_end_the_typing_of_a_level(desk, keys, level):
    fader = desk.strips["sfx"].fader
    click(fader, fader.readout().center())
    for key in [*keys, "Return"]:
        named = {
            "Shift": [Qt.Key_Shift],
            "Ctrl": [Qt.Key_Control],
            "Ctrl+A": ["a", Qt.ControlModifier],
            "Return": [Qt.Key_Return],
        }
        QTest.keyClick(desk.focusWidget(), *named.get(key, [key]))
    assert fader.value == pytest.approx(10 ** (level / 20), abs=1e-4)


def test_the_desk_says_when_a_compressor_takes_back_the_master_fader(mixing, desk):
    mixing.editor.set_bus("master", {"volume": 2})
    assert not desk.caution.isVisible()
    mixing.editor.set_bus("sfx", {"threshold": -20, "ratio": 10})
    assert (
        desk.caution.isVisible()
        and "on sfx: above its threshold, +6.0 dB gives +0.6 dB" in desk.caution.text()
    )


def test_meters_move_for_their_own_bus_and_the_lamp_stays_until_clicked(studio, mixing, desk, sounding):
    music, master = desk.strips["music"].meter, desk.strips["master"].meter
    run_until(studio, lambda: desk.loudness.readings[2] == pytest.approx(-9, abs=0.1))
    assert music.lengths[1] == [int(FADER.position(CENTRED) * music.height())] * 2
    assert desk.strips["sfx"].meter.lengths[1] == [0, 0]
    mixing.audition(Clip.of(tone(1000, 0.05, 4), RATE), bus=MUSIC_BUS)
    run_until(studio, lambda: music.clipped and master.clipped and not heard(studio).any())
    click(music)
    run_until(studio, lambda: not music.clipped and not master.clipped)


def test_mute_and_solo_silence_exactly_and_change_no_file(studio, desk, sounding):
    for chip in (desk.strips["music"].mute, desk.strips["sfx"].solo):
        click(chip)
        wait_for_level(studio, 0)
        click(chip)
        wait_for_level(studio, CENTRED)
    assert not studio.project.modified


def test_a_filter_grip_cuts_the_sound_and_bypass_brings_it_back(studio, mixing, desk, sounding):
    plot = desk.chain.filters
    # The first spectra hold only the tone's onset, which is faint and wide.
    run_until(
        studio,
        lambda: plot.spectrum is not None and plot.spectrum.max() > -12 and plot.spectrum[:30].max() < -70,
    )
    assert band_centres(len(plot.spectrum))[plot.spectrum.argmax()] == pytest.approx(1000, rel=0.05)
    drag_handle(plot, "lowpass", x=FREQUENCY.position(500))
    cutoff = mixing.editor.bus.settings["lowpass"]
    assert cutoff == desk.chain.knobs["lowpass"].value == pytest.approx(500, rel=0.04)
    wait_for_level(studio, CENTRED / (1 + (1000 / cutoff) ** 4) ** 0.5)
    click(desk.chain.switches["lowpass"])
    wait_for_level(studio, CENTRED)
    assert mixing.editor.bus.settings["lowpass"] == cutoff


def test_the_compressor_is_shaped_on_its_curve_and_shows_its_reduction(studio, mixing, desk, sounding):
    plot = desk.chain.compressor
    drag_handle(plot, "threshold", x=0.5)
    drag_handle(plot, "ratio", y=0.75)
    settings = mixing.editor.bus.settings
    assert (settings["threshold"], settings["ratio"]) == pytest.approx((-30, 2), rel=0.04)
    run_until(studio, lambda: plot.reduction == pytest.approx((30 - 9) / 2, abs=1))


def test_the_duck_is_shaped_on_its_envelope_and_shows_its_dip(studio, mixing, desk):
    click(desk.chain.switches["duck"])
    drag_handle(desk.chain.duck, "duckDepth", y=0.4)
    drag_handle(desk.chain.duck, "duckRelease", x=0.9)
    settings = mixing.editor.bus.settings
    assert settings["duck"] and settings["duckDepth"] > 20 and settings["duckRelease"] > 2
    mixing.audition(Clip.of(tone(1000, 0.5), RATE), bus=SFX_BUS, loop=True)
    run_until(studio, lambda: desk.chain.duck.level == -settings["duckDepth"])


def test_a_click_on_a_strip_brings_its_effects_to_the_deck(mixing, desk):
    click(desk.strips["sfx"], QPoint(30, 15))
    turn(desk.chain.knobs["reverb"], 40)
    click(desk.chain.voice_effects["robot"])
    assert (mixing.editor.bus.name, mixing.editor.bus.settings["reverb"]) == ("sfx", 0.25)
    assert desk.chain.voice_effects["robot"].lit and desk.chain.switches["reverb"].lit


def test_a_recipe_is_one_click_and_b_is_heard_against_a(studio, desk, sounding):
    original = text_of(studio, MIX)
    click(desk.bar.sides["B"])
    choose(desk.bar.recipes, "Muffled")
    wait_for_level(studio, CENTRED / (1 + (1000 / 900) ** 4) ** 0.5)
    click(desk.bar.sides["A"])
    wait_for_level(studio, CENTRED)
    assert text_of(studio, MIX) == original
    click(desk.bar.sides["B"])
    click(desk.bar.use)
    assert 'mix "desk-b.ogt"' in text_of(studio, "playbench/stage.ogt")


def test_a_bus_of_ones_own_gets_a_strip_and_a_bad_name_is_explained(desk):
    click(desk.add)
    prompt = desk.findChild(NamePrompt)
    type_line(prompt.line, "<b>x</b>")
    assert "one word" in prompt.message.text()
    type_line(prompt.line, "weather")
    assert desk.strips["weather"].isVisible()
    assert desk.bar.heading.text() == "Effects on weather"


def test_a_state_is_switched_by_a_click_and_edited_in_the_inspector(studio, desk, show, sounding):
    click(desk.bar.states.chips["combat"])
    run_until(studio, lambda: desk.bar.states.chips["combat"].lit == 1)
    assert studio.selection.subject == GameState("combat")
    page = show(sound_page(studio, studio.selection.subject), 300, 700)
    type_line(page.controls["Bus music.volume"], "-6")
    wait_for_level(studio, CENTRED / 2)
    click(page.layers["low"])
    assert "layers low high" in text_of(studio, MIX)


def test_the_top_bar_shows_the_master_and_keeps_the_users_levels(studio, mixing, show, sounding):
    master = show(MasterMeter(studio), 200, 30)
    run_until(studio, lambda: master.meter.lengths[1][0] > 60)
    click(master.more)
    output = master.findChild(OutputPanel)
    turn(output.levels["music"], -30)
    wait_for_level(studio, CENTRED * mixing.monitor.levels["music"])
    assert mixing.monitor.levels["music"] < 0.5 and not studio.project.modified
    output.window().close()


def test_a_hidden_desk_measures_nothing(studio, mixing, desk, sounding):
    desk.hide()
    measured, until = dict(mixing.metering.read_to), mixing.live.mixer.taps.frame + RATE // 10
    run_until(studio, lambda: mixing.metering.read_to.get(None, 0) > until)
    assert mixing.metering.read_to | {None: 0} == measured | {None: 0}


def test_a_narrow_desk_shows_its_effects_in_pages_that_need_no_scrolling(studio, show, desk):
    assert desk.chain.duck.isVisible() and desk.chain.filters.isVisible() and not desk.chain.pager.isVisible()
    narrow = show(DeskPanel(studio), 1000, 300)
    deck = narrow.chain
    assert deck.filters.isVisible() and not deck.duck.isVisible()
    click(deck.pages["Dynamics"])
    assert deck.duck.isVisible() and not deck.filters.isVisible()
    assert deck.minimumSizeHint().width() <= deck.parentWidget().width()
    studio.model(MixModel).editor.set_bus("music", {"delay": 0.2})
    assert deck.echo.isVisible()


def test_many_states_are_chosen_from_a_list(studio, mixing, desk):
    for name in ("stealth", "boss"):
        mixing.editor.add_state(name)
    states = desk.bar.states
    assert states.list.isVisible() and not states.chips
    states.list.showPopup()
    states.list.hidePopup()
    QTest.keyClick(states.list, Qt.Key.Key_End)
    assert mixing.music.state == "boss"
