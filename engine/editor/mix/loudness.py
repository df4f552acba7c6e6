"""The loudness of the run: reaching a target, and hearing mixes A and B equally loud."""

from functools import partial

from psygnal import Signal

from engine.audio.analysis.levels import SILENCE_DB, level_text
from engine.audio.analysis.loudness import LoudnessMeter
from engine.audio.analysis.report import SAFE_TRUE_PEAK
from engine.audio.mix.description import BUS, STATE_BUS, Mix
from engine.editor.mix import blocks
from engine.editor.mix.editor import SIDES
from engine.editor.mix.levelling import Levelled, Measure, reach
from engine.editor.mix.model import MixModel
from engine.editor.mix.rendering import Mixdown, Renderer
from engine.ogt.document import Document
from engine.ogt.problems import Severity
from engine.progress import Progress
from engine.project.session import Session

USUAL_TARGET = -16.0

_NO_RUN = "Loudness is measured over a run, so it needs a stage."


def _measure(mix_down: Mixdown, progress: Progress, mix: Mix) -> Measure:
    rendering = mix_down(mix, progress)
    meter = LoudnessMeter(rendering.rate)
    for start in range(0, len(rendering.samples), rendering.rate):
        meter.feed(rendering.samples[start : start + rendering.rate])
    return Measure(meter.integrated, meter.true_peak)


class LoudnessTarget:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._mixing = session, session.model(MixModel)
        stored = session.view_state.keep("loudness_target", float, lambda: self.target)
        self.target: float = USUAL_TARGET if stored is None else stored
        self.outcome, self.is_bad = "", False

    @property
    def can_measure(self) -> bool:
        return self._mixing.simulation.history is not None

    @property
    def purpose(self) -> str:
        if not self.can_measure:
            return _NO_RUN
        start, stop = self._session.model(Renderer).span
        return (
            f"Playbench renders the run from {start:.3g} to {stop:.3g} s, which you can change under Render. "
            "It moves faders and thresholds together, so the balance and the dynamics stay."
        )

    def forget(self) -> None:
        """An earlier outcome may be of another mix."""
        if not self._session.jobs.is_busy(self):
            self.outcome, self.is_bad = "", False

    def reach(self) -> None:
        """Find the levels, and set them as one undo step. If there are none, nothing is changed."""
        editor, target = self._mixing.editor, self.target
        if (mix_down := self._session.model(Renderer).mixdown()) is None:
            self._tell(_NO_RUN, is_bad=True)
            return
        mix, played = editor.mix, frozenset(bus.name for bus in editor.buses_in_use)
        self._session.jobs.start(
            self,
            "Finding the levels",
            lambda progress: reach(mix, played, target, partial(_measure, mix_down, progress)),
            partial(self._take, mix, target),
        )
        self.outcome, self.is_bad = "Rendering the run…", False
        self.changed.emit()

    def _take(self, mix: Mix, target: float, found: Levelled) -> None:
        was, now = (f"{level_text(each.loudness)} LUFS" for each in (found.before, found.after))
        peak = f"The true peak is {level_text(found.after.true_peak)} dBTP"
        is_hot = found.after.true_peak > SAFE_TRUE_PEAK
        if mix != self._mixing.editor.mix:
            self._tell("The mix was edited while it was measured, so nothing was changed.", is_bad=True)
        elif found.before.loudness <= SILENCE_DB:
            self._tell("The run is silent, or shorter than 0.4 s, so it has no loudness.", is_bad=True)
        elif not found.is_reached:
            fix = "Raise the sounds' own volumes, or compress and add makeup." * (
                target > found.after.loudness
            )
            message = f"{level_text(target)} LUFS cannot be reached: the faders get from {was} to {now}."
            self._tell(f"{message} Nothing was changed. {fix}".strip(), is_bad=True)
        else:
            self._mixing.editor.edit(
                f"Reach {level_text(target)} LUFS", partial(_with_levels, mix, found.mix)
            )
            self._mixing.metering.clear()  # its integrated reading is of the old levels
            moved = f" It was {was}; the levels moved {level_text(found.shift)} dB." if found.shift else ""
            limited = ", so the limiter is flattening peaks" * is_hot
            is_off = self._mixing.editor.is_off_stage
            off = " The stage does not use this mix, so its music and events were not in the run." * is_off
            self._tell(f"The run renders at {now}.{moved} {peak}{limited}.{off}", is_bad=is_hot or is_off)

    def _tell(self, outcome: str, *, is_bad: bool) -> None:
        self.outcome, self.is_bad = outcome, is_bad
        self._session.notify(outcome, Severity.WARNING if is_bad else None)
        self.changed.emit()


def _with_levels(old: Mix, new: Mix, document: Document) -> Document:
    for before, bus in zip(old.buses, new.buses, strict=True):
        changes = {key: value for key, value in bus.settings.items() if value != before.settings[key]}
        document = blocks.with_fields(document, [f"bus {bus.name}"], BUS, changes)
    for state in new.states:
        for name, values in state.buses.items():
            if "volume" in values:
                spelling = STATE_BUS.by_name["volume"].spell(values["volume"])
                document = blocks.with_line(
                    document, [f"state {state.name}", f"bus {name}"], "volume", spelling
                )
    return document


class LoudnessMatch:
    """The louder of A and B is turned down in the monitor, since the louder always seems the better."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._mixing = session, session.model(MixModel)
        self._editor = self._mixing.editor
        self.is_on = False
        self._loudness: dict[str, float] = {}
        self._measured: object = None
        self._editor.changed.connect(self._follow)
        self._mixing.simulation.rebuilt.connect(self._follow)

    @property
    def trim(self) -> float:
        """The decibels by which the side in front is turned down."""
        heard = list(self._loudness.values())
        return min(heard) - self._loudness[self._editor.side] if heard and min(heard) > SILENCE_DB else 0.0

    @property
    def is_measuring(self) -> bool:
        return self.is_on and not self._loudness

    def toggle(self) -> None:
        if not self.is_on and self._mixing.simulation.history is None:
            self._session.notify(_NO_RUN, Severity.WARNING)
            return
        self.is_on, self._loudness, self._measured = not self.is_on, {}, None
        self._session.jobs.cancel(self)
        self._follow()

    def _follow(self) -> None:
        if self.is_on:
            mixes, renderer = (
                {side: self._editor.mix_of(side) for side in SIDES},
                self._session.model(Renderer),
            )
            made_of = mixes, renderer.span, self._mixing.as_game, self._mixing.simulation.loader.written
            if made_of != self._measured and (mix_down := renderer.mixdown()):
                self._measured = made_of
                self._session.jobs.start(
                    self,
                    "Matching A and B",
                    lambda progress: {
                        side: _measure(mix_down, progress, mix).loudness for side, mix in mixes.items()
                    },
                    self._take,
                )
        self._mixing.monitor.set_trim(self.trim)
        self.changed.emit()

    def _take(self, loudness: dict[str, float]) -> None:
        self._loudness = loudness
        self._mixing.monitor.set_trim(self.trim)
        self.changed.emit()
