"""What the inspector shows of a source beside its fields: its falloff, and why it is as loud as it is."""

from functools import partial

from PySide6.QtCore import Qt

from engine.editor.mix.listener import Listener
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem
from engine.editor.stage.sounds import Sources
from engine.project.session import Session
from widgets import theme
from widgets.mix.chips import PlayButton
from widgets.mix.watching import Watcher
from widgets.parts import STRETCH, column, describe, label, row


class SourceView(Watcher):
    def __init__(self, session: Session, item: StageItem) -> None:
        from widgets.mix.falloff import FalloffPlot

        super().__init__()
        self._item, self._sources, self._hearing = item, session.model(Sources), session.model(Listener)
        self.falloff, self.why = FalloffPlot(), label("", "dim", wrap=True)
        self.why.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.why.setFixedHeight(4 * self.why.fontMetrics().lineSpacing())  # the form below must not jump
        self.why.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.play = PlayButton("Play in the stage", partial(self._hearing.toggle_source, item.name))
        describe(self.play, "Play in the stage", "Start or stop this source, as a recorded input.")
        self.falloff.edited.connect(partial(self._sources.set_falloff, item))
        self.setLayout(column(self.falloff, row(column(self.play, STRETCH), self.why), gap=theme.GAP // 2))
        self.watch(self._show_falloff, session.model(StageEditor).changed)
        self.watch(self._show_voice, self._hearing.changed)

    def _show_falloff(self) -> None:
        if source := self._sources.falloff(self._item):
            self.falloff.setVisible(source["spatial"])
            self.falloff.show_settings(source)

    def _show_voice(self) -> None:
        voice = self._hearing.voice_of(self._item.name)
        self.play.show_playing(voice is not None and voice.status == "playing")
        self.why.setText(voice.sentence if voice else "It has no voice at this tick.")
        self.falloff.show_listener(self._hearing.metres_to(self._item.name))
