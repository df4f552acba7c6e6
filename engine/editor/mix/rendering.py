"""A range of the timeline rendered without a device, and the sound check."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from psygnal import Signal

from engine.audio.analysis.report import Moment, RenderReport, report_render
from engine.audio.clips.clip import Clip
from engine.audio.mix.description import Mix
from engine.editor.mix.model import MixModel
from engine.editor.mix.scenes.as_game import as_game
from engine.editor.mix.waveforms import Waveform
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.audio.sound_check import Check
    from engine.sim.history.rendering import Rendering

MAX_SECONDS = 600

Mixdown: TypeAlias = Callable[[Mix, Progress], "Rendering"]


class Ingredients(NamedTuple):
    """All that decides what a render holds."""

    stage: Stage | None
    """Each reading is another object, and the stage is read again when any file that it uses changes."""
    mix: Mix
    mix_name: str
    inputs: Sequence[object]
    seed: int | None

    def matches(self, other: "Ingredients") -> bool:
        return self.stage is other.stage and self[1:] == other[1:]


class Take(NamedTuple):
    made_of: Ingredients
    ticks: range
    tick_rate: int
    waveform: Waveform
    report: RenderReport


class Renderer:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mixing = session.model(MixModel)
        self._chosen: tuple[float, float] | None = None
        self.take: Take | None = None

    @property
    def span(self) -> tuple[float, float]:
        """In seconds. Until one is chosen: all that has run, or else the stage's whole duration."""
        simulation = self._mixing.simulation
        if self._chosen or simulation.chosen.stage is None:
            return self._chosen or (0, 0)
        start, ran_to = (
            tick / simulation.chosen.stage.rate for tick in (simulation.first_tick, simulation.last_tick)
        )
        return start, min(ran_to if ran_to > start else simulation.chosen.stage.duration, start + MAX_SECONDS)

    def choose_span(self, start: float, stop: float) -> None:
        self._chosen = start, min(max(stop, start), start + MAX_SECONDS)
        self.changed.emit()

    def mixdown(self) -> Mixdown | None:
        """What renders the span through a mix, with today's files throughout. A job may call it."""
        history, written = self._mixing.simulation.history, self._mixing.simulation.loader.written
        if history is None or written is None:
            return None
        from engine.sim.history.rendering import render, retaken

        tape, timeline, is_fitted = history.tape.copy(), history.timeline, self._mixing.as_game
        first, last = (max(round(seconds * timeline.rate), timeline.first_tick) for seconds in self.span)

        def mix_down(desk: Mix, progress: Progress) -> "Rendering":
            loaded = replace(written, stage=as_game(written.stage, desk)) if is_fitted else written
            mix = loaded.stage.mix if is_fitted else desk
            return render(retaken(tape, loaded), range(first, max(last, first + 1)), mix, progress)

        return mix_down

    def render(self) -> None:
        if (mix_down := self.mixdown()) and (stage := self._mixing.simulation.stage):
            made_of = self._ingredients()
            self._session.jobs.start(
                self,
                "Rendering",
                lambda progress: _take(made_of, stage.rate, mix_down(made_of.mix, progress), progress),
                self._keep,
            )

    @property
    def is_out_of_date(self) -> bool:
        return self.take is not None and not self.take.made_of.matches(self._ingredients())

    def _ingredients(self) -> Ingredients:
        editor, run = self._mixing.editor, self._mixing.simulation
        name = f"{editor.side}, {editor.name_of(editor.path) if editor.path else 'the default'}"
        name += ", as the game will play it" * self._mixing.as_game
        seed = run.source.seed if run.source else None
        return Ingredients(run.chosen.stage, editor.mix, name, list(self._mixing.inputs.all), seed)

    def _keep(self, take: Take) -> None:
        self.take = take
        self.changed.emit()


def _take(made_of: Ingredients, tick_rate: int, rendering: "Rendering", progress: Progress) -> Take:
    commands, inputs = ([Moment(*m) for m in moments] for moments in (rendering.commands, rendering.inputs))
    report = report_render(
        rendering.samples, rendering.rate, rendering.ticks, commands, inputs, rendering.starts
    )
    waveform = Waveform.of(Clip.of(rendering.samples, rendering.rate, "render"), progress)
    return Take(made_of, rendering.ticks, tick_rate, waveform, report)


class SoundCheck:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.checks: list[Check] = []

    def run(self) -> None:
        def work(progress: Progress) -> list["Check"]:
            from engine.audio.sound_check import run_checks

            return run_checks()

        self._session.jobs.start(self, "Checking the sound", work, self._keep)
        self._keep([])

    def _keep(self, checks: list["Check"]) -> None:
        self.checks = checks
        self.changed.emit()
