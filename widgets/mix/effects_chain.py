"""The effects of the selected bus, as cards in the order that the sound passes through them."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from engine.audio.analysis.levels import decibels
from engine.audio.components import EFFECTS
from engine.audio.mix.description import BUS, REVERB, Values
from engine.editor.mix.model import MixModel
from engine.editor.mix.switches import EQUALISER, is_on, switched
from engine.view.colours import Role
from widgets import theme
from widgets.forms.controls import field_help
from widgets.forms.picker import Picker
from widgets.mix.chips import Chip
from widgets.mix.controls import Knob
from widgets.mix.scales import BUS_SCALES, SHARE
from widgets.mix.watching import Watcher
from widgets.parts import STRETCH, column, describe, extension_badge, holding, label, row

_PAGES = {
    "Tone": "The voice effect, filters and equaliser.",
    "Dynamics": "The compressor and the duck.",
    "Colour": "Distortion, echo and reverb.",
}
_CARDS = (
    ("Tone", 0),
    ("Tone", 3),
    ("Tone", 5),
    ("Colour", 3),
    ("Dynamics", 4),
    ("Colour", 4),
    ("Dynamics", 4),
    ("Colour", 0),
)
"""Each card's page, and its share of the spare width."""
_GAP = theme.GAP // 2


def card(title: str, beside: list[QWidget], *body: QWidget | QLayout | None) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    head = row(label(title, bold=True), STRETCH, *beside, gap=theme.GAP // 2)
    frame.setLayout(column(head, *body, margin=theme.GAP - 2, gap=theme.GAP // 2))
    return frame


class EffectsChain(Watcher):
    """Where the cards do not all fit they are shown a page at a time, and `pager` turns the pages."""

    def __init__(self, mixing: MixModel) -> None:
        from widgets.mix.effect_plots import CompressorPlot, DuckPlot, FilterPlot
        from widgets.mix.insert_plots import DistortionPlot, EchoPlot, EqualiserPlot

        super().__init__()
        self._mixing, self._editor = mixing, mixing.editor
        self.knobs: dict[str, Knob] = {}
        self.switches: dict[str, Chip] = {}
        self._effect_of: dict[str, str] = {}
        self.filters, self.compressor, self.duck = FilterPlot(), CompressorPlot(), DuckPlot()
        self.equaliser, self.distortion, self.echo = EqualiserPlot(), DistortionPlot(), EchoPlot()
        self._later_badges = [extension_badge() for _ in range(3)]
        for plot in (self.filters, self.equaliser, self.distortion, self.compressor, self.echo, self.duck):
            plot.edited.connect(self._set)
        self.trigger = Picker(
            "Duck under", lambda: [bus.name for bus in self._editor.buses_in_use], is_open=False
        )
        self.trigger.setMinimumContentsLength(5)
        describe(self.trigger, "Duck under", BUS.by_name["duckBus"].help)
        self.trigger.setFixedHeight(self.trigger.minimumSizeHint().height() - 2)
        self.trigger.picked.connect(lambda bus: self._set({"duckBus": bus}))
        self.voice_effects = {
            name: Chip(name.title(), partial(self._choose_effect, name), "pink") for name in EFFECTS[1:]
        }
        self.room = {
            field.name: Knob(field.name.title(), SHARE, field.default, field.help) for field in REVERB.fields
        }
        for name, knob in self.room.items():
            knob.edited.connect(partial(self._set_room, name))
        self.pages = {
            page: Chip(page, partial(self._turn_to, page), help_text=holds) for page, holds in _PAGES.items()
        }
        self.pager = holding(row(*self.pages.values(), gap=2))
        self._page, self._width = next(iter(_PAGES)), 0
        self._in_use: list[tuple[str, str]] = []
        self._frames, layout = self._cards(), row(gap=_GAP)
        for frame, (_, share) in zip(self._frames, _CARDS, strict=True):
            layout.addWidget(frame, share)
        self.setLayout(layout)
        self.watch(self._show_settings, self._editor.changed)
        self.watch(self._show_readings, mixing.beat)

    def fit(self, width: int) -> None:
        self._width = width
        self._turn_to(self._page)

    def _turn_to(self, page: str) -> None:
        """The other pages are shown with it, as far as there is room."""
        self._page, shown = page, [page]
        needs = dict.fromkeys(_PAGES, 0)
        for frame, (own, _) in zip(self._frames, _CARDS, strict=True):
            needs[own] += frame.minimumSizeHint().width() + _GAP
        for other in _PAGES:
            if other != page and sum(needs[each] for each in (*shown, other)) - _GAP <= self._width:
                shown.append(other)
        for name, chip in self.pages.items():
            chip.light(name in shown)
        for frame, (own, _) in zip(self._frames, _CARDS, strict=True):
            frame.setVisible(own in shown)
        self.pager.setVisible(len(shown) < len(_PAGES))

    def _turn_to_news(self, bus: str) -> None:
        """Show the effects of a bus that was just chosen, or those that a recipe has switched on."""
        cards = zip(self._frames, _CARDS, strict=True)
        before, self._in_use = (
            self._in_use,
            [(bus, page) for frame, (page, _) in cards if any(chip.lit for chip in frame.findChildren(Chip))],
        )
        news = [page for _, page in self._in_use if (bus, page) not in before]
        if news and not any(self.pages[page].lit for page in news):
            self._turn_to(news[0])

    def _cards(self) -> list[QFrame]:
        for name, chip in self.voice_effects.items():
            chip.setMinimumWidth(84)
            describe(
                chip,
                f"{name.title()} voice",
                "Click again to remove it. Export makes the nearest that the game can.",
            )
        filters = row(
            self._knobs("highpass", highpass="High-pass"), self._knobs("lowpass", lowpass="Low-pass")
        )
        compressor = self._knobs(
            "threshold",
            threshold="Threshold",
            ratio="Ratio",
            attack="Attack",
            release="Release",
            makeup="Makeup",
        )
        duck = self._knobs(
            "duck",
            duckThreshold="Trigger",
            duckDepth="Depth",
            duckAttack="Attack",
            duckHold="Hold*",
            duckRelease="Release",
        )
        passes = [
            self._switch("highpass", "High-pass", "teal", "HP"),
            self._switch("lowpass", "Low-pass", "teal", "LP"),
        ]
        bands = self._knobs(
            EQUALISER,
            eqLow="Low",
            eqLowFreq="below",
            eqMid="Mid",
            eqMidFreq="around",
            eqMidQ="Q",
            eqHigh="High",
            eqHighFreq="above",
        )
        drive = self._knobs("distortion", distortion="Drive", distortionMix="Mix")
        echo = self._knobs("delay", delay="Time", delayFeedback="Feedback", delayMix="Mix")
        badges = iter(self._later_badges)
        shared = label("Shared room", "dim")
        shared.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        return [
            card("Voice", [extension_badge()], *self.voice_effects.values(), STRETCH),
            card("Filters", [*passes], self.filters, filters),
            card(
                "Equaliser",
                [next(badges), self._switch(EQUALISER, "Equaliser", "teal")],
                self.equaliser,
                bands,
            ),
            card(
                "Distortion",
                [next(badges), self._switch("distortion", "Distortion", "pink")],
                self.distortion,
                drive,
            ),
            card(
                "Compressor", [self._switch("threshold", "Compressor", "orange")], self.compressor, compressor
            ),
            card("Echo", [next(badges), self._switch("delay", "Echo", "blue")], self.echo, echo),
            card("Duck under", [self.trigger, self._switch("duck", "Duck", "purple")], self.duck, duck),
            card(
                "Reverb",
                [self._switch("reverb", "Reverb send", "blue")],
                STRETCH,
                self._knobs("reverb", reverb="Send"),
                STRETCH,
                row(STRETCH, shared, STRETCH),
                row(*self.room.values(), gap=0),
            ),
        ]

    def _knobs(self, effect: str, **titles: str) -> QLayout:
        for name, title in titles.items():
            field = self._editor.bus_schema.by_name[name]
            self.knobs[name] = Knob(title, BUS_SCALES[name], field.default, field_help(field))
            self.knobs[name].edited.connect(
                lambda value, gesture, name=name: self._set({name: value}, gesture)
            )
            self._effect_of[name] = effect
        return row(*(self.knobs[name] for name in titles), gap=0)

    def _switch(self, effect: str, title: str, role: Role, text: str = "") -> Chip:
        chip = Chip(text, lambda: self._set(switched(self._editor.bus, effect)), role, "power")
        describe(chip, f"{title} on", "Switched off, it is bypassed and keeps its settings.")
        self.switches[effect] = chip
        return chip

    def _set(self, values: Values, gesture: Hashable = None) -> None:
        self._editor.set_bus(self._editor.bus.name, values, gesture)

    def _set_room(self, name: str, value: float, gesture: Hashable) -> None:
        self._editor.set_fields([REVERB.name], REVERB, {name: value}, gesture)

    def _choose_effect(self, name: str) -> None:
        self._set({"effect": EFFECTS[0] if self.voice_effects[name].lit else name})

    def _show_settings(self) -> None:
        bus, mix = self._editor.bus, self._editor.mix
        for effect, switch in self.switches.items():
            switch.light(is_on(bus, effect))
        for name, knob in self.knobs.items():
            switch = self.switches[self._effect_of[name]]
            knob.show_value(bus.settings[name], switch.role if switch.lit else "faint")
        for name, knob in self.room.items():
            knob.show_value(mix.reverb[name])
        for name, chip in self.voice_effects.items():
            chip.light(EFFECTS[bus.settings["effect"]] == name)
        self._turn_to_news(bus.name)
        self.duck.trigger = mix.bus_names[bus.settings["duckBus"]]
        self.trigger.show_value(self.duck.trigger)
        self.filters.show_settings(bus.settings, active=is_on(bus, "highpass") or is_on(bus, "lowpass"))
        self.equaliser.show_settings(bus.settings, active=is_on(bus, EQUALISER))
        self.distortion.show_settings(bus.settings, active=is_on(bus, "distortion"))
        self.echo.show_settings(bus.settings, active=is_on(bus, "delay"))
        for badge in self._later_badges:
            badge.setVisible(not mix.is_late)
        self.compressor.show_settings(bus.settings, active=is_on(bus, "threshold"))
        self.duck.show_settings(bus.settings, active=is_on(bus, "duck"))

    def _show_readings(self) -> None:
        metering, number = self._mixing.metering, self._editor.mix.bus_names.index(self._editor.bus.name)
        reduction, duck = metering.dynamics(number)
        self.filters.show_spectrum(metering.spectrum(number))
        self.compressor.show_levels(reduction, decibels(metering.meter(number).peak.max() / max(duck, 1e-3)))
        self.duck.show_gain(duck)
