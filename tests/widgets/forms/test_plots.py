from PySide6.QtCore import QPointF

from tests.widgets.mix.mouse import drag
from widgets import theme
from widgets.plots.handles import HandlePlot, PlotHandle


def test_a_handle_stays_in_range_in_one_gesture_and_the_plot_follows_the_theme(show):
    plot, edits = HandlePlot("Envelope", "", "accent", left=24, bottom=14), []
    plot.setRange(xRange=(0, 10), yRange=(-1, 1), padding=0)
    plot.show_handles({0: PlotHandle(5, 0, lambda x, y: {"time": x, "level": y}, "Peak")})
    plot.edited.connect(lambda *edit: edits.append(edit))
    plot.resize(300, 200)
    show(plot)
    drag(plot, plot.pixel_of(5, 0), QPointF(900, -900))
    assert edits[-1][0] == {"time": 10, "level": 1} and len({gesture for _, gesture in edits}) == 1
    for name in ("light", "dark"):
        theme.apply(name)
        assert plot.grab().toImage().pixelColor(10, 194) == theme.colour("sunken")
