from itertools import pairwise

import pytest

from engine.audio.synth.layers import Layer
from engine.editor.mix.layer_editor import LayerEditor
from engine.editor.mix.pads import Pads
from tests.engine.editor.mix.studio import note_heard, run_until, text_of
from tests.widgets.mix.mouse import choose, click, drag_handle, turn, type_line
from widgets.mix.layers_panel import LayersPanel
from widgets.popups import NamePrompt


def test_a_preset_is_shaped_on_the_plots_heard_and_saved(studio, show):
    pads, editor = studio.model(Pads), studio.model(LayerEditor)
    pads.hit("laser")
    panel = show(LayersPanel(studio), 1280, 260)
    drag_handle(panel.pitch, "end", y=panel.pitch.handles["freq"].y)
    assert abs(editor.layer.slide) < 0.3 and len(studio.project.history.done) == 1
    drag_handle(panel.envelope, "decay", x=1)
    assert editor.layer.decay == pytest.approx(0.24, abs=0.01)
    drag_handle(panel.pitch, "arp", x=0.25, y=0.9)
    assert editor.layer.arp > 2 and editor.layer.arp_at == pytest.approx(0.07, abs=0.005)
    drag_handle(panel.filter, "lowpass", x=2 / 3, y=42 / 54)
    assert (editor.layer.lowpass, editor.layer.q) == pytest.approx((2000, 4), rel=0.1)
    drag_handle(panel.filter, "lp_slide", x=1 / 3)
    assert editor.layer.lowpass * 2 ** (editor.layer.lp_slide * editor.layer.seconds) == pytest.approx(
        200, rel=0.1
    )
    turn(panel.knobs["vib_depth"], 40)
    assert editor.layer.vib_depth and editor.layer.vib_rate
    choose(panel.add, "Tone")
    click(panel.waves["sine"])
    turn(panel.knobs["sustain"], 60)
    click(panel.list, panel.list.visualRect(panel.list.source.index(1, 2)).center())
    run_until(studio, lambda: pads.soloed == {1} and note_heard(studio) == 440)
    click(panel.bar.save)
    type_line(panel.findChild(NamePrompt).line, "zap")
    text = text_of(studio, "assets/audio/zap.ogt")
    assert "layer square {" in text and "layer sine {" in text and "preset" not in text


def test_the_times_under_a_plot_keep_apart(studio, show):
    plot = show(LayersPanel(studio), 1280, 260).pitch
    for decay in range(10, 1000, 15):
        plot.layer = Layer(decay=decay / 1000)
        plot.fit()
        places = [place for place, _ in plot.getAxis("bottom")._tickLevels[0]]
        assert len(places) > 1 and all(after - before > 0.24 for before, after in pairwise(places))
