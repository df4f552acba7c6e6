"""What is playing, what was culled, and why each voice is as loud as it is."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QIcon, QPaintEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from engine.audio.analysis.levels import decibels, level_text
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.listener import Listener
from engine.editor.stage.components import Components
from engine.editor.stage.editor import StageEditor
from engine.project.session import Session
from engine.view.colours import Role
from widgets import theme
from widgets.forms.picker import Picker
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.mix.painting import LEFT, RIGHT, caption, fill_rounded, smooth
from widgets.mix.scales import DECIBELS, Scale
from widgets.mix.strips import bus_role
from widgets.mix.watching import Watcher
from widgets.parts import EmptyState, column, describe, holding, label, row, tip

if TYPE_CHECKING:
    from engine.audio.explanation import Loudness

_CAMERA = "The camera"
_STATUSES = {  # the icon, and what stands in place of a level
    "playing": ("volume-high", ""),
    "fading": ("volume-low", ""),
    "virtual": ("volume-off", "virtual"),
    "waiting": ("clock-outline", "waits"),
    "culled": ("cancel", "culled"),
    "out of range": ("map-marker-off", "too far"),
}


class WhyChart(QWidget):
    """Each factor as a step down from the one before, ending at the voice's level."""

    _ROW = 15
    _ALWAYS = ("volume", "distance", "occlusion", "bus", "duck")
    _LEVEL = Scale(-60, 6, DECIBELS)

    def __init__(self) -> None:
        super().__init__()
        self.steps: list[tuple[str, float]] = []
        self.setAccessibleName("Why it is this loud")
        self.setFixedHeight(0)

    def show_voice(self, voice: "Loudness | None") -> None:
        levels = {name: round(decibels(gain), 3) for name, gain in voice.factors.items()} if voice else {}
        steps = [(name, level) for name, level in levels.items() if round(level, 1) or name in self._ALWAYS]
        if steps != self.steps:
            self.steps = steps
            self.setToolTip(tip(voice.sentence if voice else ""))
            self.setFixedHeight((len(steps) + 1) * self._ROW + theme.GAP if steps else 0)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left, width, level = 72, self.width() - 72 - 48, 0.0
        bars: list[tuple[str, float, float, float, Role]] = []
        for name, change in self.steps:
            bars.append((name, level, level + change, change, "running" if change < 0 else "success"))
            level += change
        bars.append(("heard", self._LEVEL.low, level, level, "accent"))
        with smooth(self) as painter:
            fill_rounded(painter, QRectF(self.rect()), theme.colour("sunken"))
            painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            for at, (name, start, stop, change, role) in enumerate(bars):
                y = theme.GAP / 2 + (at + 0.5) * self._ROW
                ink: Role = "text" if change else "dim"
                low, high = sorted(left + width * self._LEVEL.share(end) for end in (start, stop))
                painter.fillRect(
                    QRectF(low, y - 4, max(high - low, 1), 8), theme.colour(role if change else "faint")
                )
                caption(painter, 6, y, name.capitalize(), ink, LEFT)
                caption(painter, self.width() - 6, y, level_text(change), ink, RIGHT)


class VoicesPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._hearing, self._editor = (
            session,
            session.model(Listener),
            session.model(StageEditor),
        )
        self._picked: tuple[int, str] | None = None
        self.listener = Picker("Listener", self._listeners, is_open=False, placeholder="The origin")
        self.listener.picked.connect(self._choose_listener)
        describe(
            self.listener, "Listener", "An entity is written to the stage. The camera is for listening only."
        )
        self.census = label("", "dim", wrap=True)
        self.census.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        columns: tuple[Column[Loudness], ...] = (
            Column(
                "Voice",
                lambda voice: " · ".join(dict.fromkeys([self._hearing.title(voice), voice.name])),
                icon=self._icon,
                tip=lambda voice: f"On the {voice.bus} bus. {voice.sentence}",
            ),
            Column("Level", lambda v: _STATUSES[v.status][1] or level_text(v.decibels), width=52, right=True),
        )
        self.list = RowsView("Voices", RowsModel(lambda: self._hearing.voices, columns))
        self.list.setMinimumHeight(2 * theme.ROW_HEIGHT)
        for signal in (self.list.picked, self.list.chosen):
            signal.connect(self._pick)
        self.why = WhyChart()
        self._pages = QStackedLayout()
        self._pages.addWidget(holding(column(self.list, self.why, gap=theme.GAP // 2)))
        self._pages.addWidget(EmptyState("volume-low", "Play a stage to see its voices."))
        head = row(label("Listener", "dim"), self.listener)
        head.setStretch(1, 1)
        self.setLayout(column(head, self.census, self._pages, margin=theme.GAP - 2, gap=theme.GAP // 2))
        self.watch(self._show_voices, self._hearing.changed)
        self.watch(self._show_listener, self._hearing.changed)

    def _listeners(self) -> list[str]:
        return [_CAMERA, *(entity.name for entity in self._editor.entities)]

    def _choose_listener(self, name: str) -> None:
        place = self._listeners().index(name)
        self._hearing.use_camera(not place)
        if place:
            self._session.model(Components).make_listener(self._editor.entities[place - 1])

    def _show_listener(self) -> None:
        index, entities = self._hearing.listener, self._editor.entities
        name = entities[index].name if index is not None and index < len(entities) else ""
        self.listener.show_value(_CAMERA if self._hearing.from_camera else name)

    def _pick(self, voice: "Loudness") -> None:
        self._picked = voice.entity, voice.name
        if 0 <= voice.entity < len(self._editor.entities):
            self._editor.select(self._editor.entities[voice.entity])
        self._show_voices()

    def _show_voices(self) -> None:
        model = self.list.source
        model.refresh()
        voices = model.rows
        self._pages.setCurrentIndex(not voices)
        self.census.setText(self._hearing.census)
        same = (at for at, voice in enumerate(voices) if self._picked in (None, (voice.entity, voice.name)))
        place = next(same, None)
        self.list.select([] if place is None else [place])
        self.why.show_voice(None if place is None else voices[place])

    def _icon(self, voice: "Loudness") -> QIcon:
        (glyph, refusal), buses = _STATUSES[voice.status], self._session.model(MixEditor).mix.bus_names
        return theme.icon(
            glyph, bus_role(buses.index(voice.bus)) if voice.bus in buses and not refusal else "dim"
        )
