"""The speaker button and master meter of the window's top bar."""

from PySide6.QtCore import Qt

from engine.editor.mix.model import MixModel
from engine.project.session import Session
from widgets import theme
from widgets.mix.chips import Chip
from widgets.mix.meter import MeterBar
from widgets.mix.output import OutputPanel
from widgets.mix.watching import Watcher
from widgets.parts import describe, icon_button, row
from widgets.popups import pop_up


class MasterMeter(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._mixing = mixing = session.model(MixModel)
        self.speaker = icon_button("volume-off", "Sound", mixing.toggle_sound)
        self.meter = MeterBar("Master level", Qt.Orientation.Horizontal)
        self.meter.setFixedSize(120, 15)
        self.meter.cleared.connect(lambda: mixing.metering.clear())
        self.more = icon_button("headphones-settings", "Output and listening levels")
        self.more.clicked.connect(lambda: pop_up(self.more, OutputPanel(session)))
        self.as_game = Chip("As game", mixing.toggle_as_game, "running")
        describe(
            self.as_game,
            "As the game will play it",
            "The run is not quite the stage's own. Click to go back.",
        )
        self.as_game.light(True)
        self.setLayout(row(self.as_game, self.speaker, self.meter, self.more, gap=theme.GAP // 2))
        self.watch(lambda: self.as_game.setVisible(mixing.as_game), mixing.editor.changed)
        self.watch(self._show_speaker, mixing.output_changed)
        self.watch(lambda: self.meter.show_levels(mixing.metering.output), mixing.beat)

    def _show_speaker(self) -> None:
        mixing = self._mixing
        if mixing.monitor.muted:
            glyph, role, state = "volume-off", "failure", "Muted. Click to hear it."
        elif not mixing.is_asked_for:
            glyph, role, state = (
                "volume-medium",
                "dim",
                "Nothing is heard until you play something or click here.",
            )
        elif mixing.live and mixing.live.status.notice:
            glyph, role, state = "volume-variant-off", "warning", mixing.live.status.notice
        else:
            glyph, role, state = "volume-high", "text", "On. Click to mute."
        self.speaker.setIcon(theme.icon(glyph, role))
        describe(self.speaker, "Sound", state)
