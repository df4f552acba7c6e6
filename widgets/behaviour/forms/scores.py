"""The rows of an option's scores."""

from collections.abc import Callable

from engine.ai.node import Node, Score
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.score_bindings import ScoreBindings
from engine.editor.bindings import rebound
from widgets.forms.form import Form
from widgets.parts import button, follow


def add_scores(form: Form, option: Callable[[], Node]) -> None:
    for place in range(len(option().scores)):
        _add_score(form, option, place)
    add = form.guarded(lambda: form.session.model(ScoreBindings).add(option()))
    form.add_row("", button("Multiply by another score", add, "plus"))


def _add_score(form: Form, option: Callable[[], Node], place: int) -> None:
    def score() -> Score:
        return option().scores[place]

    bindings = form.session.model(ScoreBindings)
    form.add_heading(
        f"Score {place + 1}", form.tool("close", "Delete this score", lambda: bindings.remove(score()))
    )
    form.add_all(rebound(lambda: bindings.fields(score())))
    if isinstance(score().input, str):
        from widgets.behaviour.forms.score_plot import ScorePlot  # pyqtgraph is slow to import

        plot = ScorePlot()
        plot.edited.connect(form.guarded(lambda changes, drag: bindings.change(score(), changes, drag)))
        form.add_row("", plot)
        form.on_refresh(lambda: plot.show_score(score()))

        def show_reading() -> None:
            if plot.isVisible():  # or else its rows may have been replaced
                plot.show_reading(bindings.reading(option(), place))

        form.on_refresh(lambda: plot.show_reading(bindings.reading(option(), place)))
        follow(plot, form.session.model(LiveModel).changed, show_reading)
