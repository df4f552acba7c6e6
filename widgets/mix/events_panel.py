"""The mix's events: their takes, and how they vary."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu, QStackedLayout

from engine.audio.components import ORDERS, RANDOM
from engine.audio.mix.description import EVENT, Take
from engine.editor.mix.events import EventEditor
from engine.editor.mix.model import MixModel
from engine.editor.mix.subjects import ShownEvent
from engine.editor.mix.waveforms import Waveforms
from engine.project.session import Session
from widgets import theme
from widgets.forms.picker import Picker
from widgets.forms.rows import Column, RowsModel, button_column
from widgets.forms.rows_view import RowsView
from widgets.mix.chips import Chip, PlayButton
from widgets.mix.controls import Knob
from widgets.mix.dropping import SoundDrops
from widgets.mix.scales import DECIBELS, FACTOR, GAIN, SEMITONES, Scale
from widgets.mix.sound_menu import fill_with_sounds
from widgets.mix.watching import Watcher
from widgets.parts import STRETCH, EmptyState, column, describe, extension_badge, holding, row
from widgets.popups import NamePrompt, menu_button, pop_up

_ORDERS = {
    "random": ("Random", "By the takes' weights. One may come twice running."),
    "roundRobin": ("In turn", "From the first take to the last, and round again."),
    "shuffle": ("Shuffle", "Each take once a round, and never twice running."),
}
_KNOBS = {
    "volume": ("Volume", Scale(0, 4, GAIN, power=4)),
    "volumeJitter": ("± Volume", Scale(0, 24, DECIBELS, power=2, decimals=1)),
    "pitch": ("Pitch", Scale(1 / 16, 16, FACTOR, power=0)),
    "pitchJitter": ("± Pitch", Scale(0, 24, SEMITONES, power=2, decimals=1)),
}


class _Row(NamedTuple):
    place: int
    take: Take
    chance: float
    is_weighted: bool


class EventsPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._mixing = session, session.model(MixModel)
        self._events = events = session.model(EventEditor)
        self.play = PlayButton("Play the event", self._play)
        describe(
            self.play, "Play the event", "While the stage plays, this is recorded as an input of its run."
        )
        self.names = Picker("Event", lambda: events.names, is_open=False)
        self.names.picked.connect(self._choose)
        self._badge = extension_badge()
        self.add = menu_button("plus", "Add", self._fill_additions)
        self.more = menu_button("dots-vertical", "More for this event", self._fill_more, text=False)
        columns: tuple[Column[_Row], ...] = (
            button_column("play", "Hear this take", self._hear),
            Column("Take", lambda row: row.take.path.name if row.take.path else "Its file is missing"),
            Column(
                "Weight",
                lambda row: f"{row.take.weight:g}",
                colour=lambda row: "text" if row.is_weighted else "faint",
                tip=lambda _: "Click to change it. Only the random order heeds weights.",
                edit=lambda row: events.bind_weight(row.place),
                width=58,
                right=True,
            ),
            Column("Chance", lambda row: f"{row.chance:.0%}", colour=lambda _: "dim", width=60, right=True),
            button_column("close", "Remove this take", lambda row: events.remove_takes([row.place])),
        )
        self.takes = RowsView(
            "Takes",
            RowsModel(self._rows, columns),
            headers=True,
            delete=lambda rows: events.remove_takes([row.place for row in rows]),
        )
        self.takes.setMinimumHeight(3 * theme.ROW_HEIGHT)
        self.orders = {
            order: Chip(title, partial(events.set, {"order": order}), help_text=help_text)
            for order, (title, help_text) in _ORDERS.items()
        }
        self.knobs = {
            name: Knob(title, scale, EVENT.by_name[name].default, EVENT.by_name[name].help)
            for name, (title, scale) in _KNOBS.items()
        }
        for name, knob in self.knobs.items():
            knob.edited.connect(lambda value, gesture, name=name: events.set({name: value}, gesture))
        for chip in self.orders.values():
            chip.setFixedSize(72, 19)
        head = row(self.play, self.names, self._badge, self.add, self.more, gap=theme.GAP // 2)
        head.setStretch(1, 1)
        varying = row(column(*self.orders.values(), STRETCH, gap=1), *self.knobs.values(), gap=theme.GAP // 2)
        body = column(head, self.takes, varying, margin=theme.GAP, gap=theme.GAP - 2)
        body.setStretch(1, 1)
        purpose = "An event plays one of several takes, a little differently each time. Drop the takes here."
        self.first = menu_button("plus", "Add a take", self._fill_takes)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(holding(body))
        self._pages.addWidget(EmptyState("shoe-print", purpose, self.first))
        describe(self.takes, "Takes", "Drop sounds here to add takes.")
        SoundDrops(session, self, lambda paths, _: events.add_takes(paths))
        self.watch(self._show_event, events.changed)

    def _rows(self) -> list[_Row]:
        if (event := self._events.event) is None:
            return []
        chances, is_weighted = self._events.chances(), event.settings["order"] == RANDOM
        return [_Row(at, take, chances[at], is_weighted) for at, take in enumerate(event.takes)]

    def _choose(self, name: str) -> None:
        self._events.choose(name)
        self._session.selection.inspect(ShownEvent())

    def _play(self) -> None:
        if event := self._events.event:
            self._mixing.play_event(event.name)

    def _hear(self, row: _Row) -> None:
        event, waveform = self._events.event, self._session.model(Waveforms).get(row.take.path)
        if event and waveform:
            self._mixing.audition(
                waveform.clip, **{name: event.settings[name] for name in ("bus", "volume", "pitch")}
            )

    def _fill_takes(self, menu: QMenu) -> None:
        fill_with_sounds(menu, self._session, lambda path: self._events.add_takes([path]))

    def _fill_additions(self, menu: QMenu) -> None:
        self._fill_takes(menu.addMenu("Take"))
        question = "A new event, such as footsteps or impacts."
        menu.addAction(
            "Event…", lambda: pop_up(self.add, NamePrompt(question, partial(self._events.add, [])))
        )

    def _fill_more(self, menu: QMenu) -> None:
        menu.addAction("Name, bus and limits…", self._inspect)
        walkers = menu.addMenu("Use as footsteps of")
        for walker in self._events.walkers:
            walkers.addAction(walker.name.replace("&", "&&"), partial(self._events.use_as_footsteps, walker))
        walkers.setEnabled(not walkers.isEmpty())
        menu.addSeparator()
        menu.addAction("Remove event", self._events.remove)

    def _inspect(self) -> None:
        self._session.selection.inspect(ShownEvent())
        self._session.show_panel("inspector")

    def _show_event(self) -> None:
        event = self._events.event
        self._pages.setCurrentIndex(event is None)
        self.takes.source.refresh()
        if event is None:
            return
        self.names.show_value(event.name)
        self._badge.setVisible(not self._mixing.editor.mix.is_late)
        for order, chip in self.orders.items():
            chip.light(order == ORDERS[event.settings["order"]])
        for name, knob in self.knobs.items():
            knob.show_value(event.settings[name])
        for take in event.takes:  # so that each is ready to be heard
            self._session.model(Waveforms).get(take.path)
