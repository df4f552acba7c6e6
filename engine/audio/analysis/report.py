"""What a rendered mix is like: clipping, loudness, silence, and what a sound answered."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.audio.analysis.levels import CLIP_LEVEL, SILENCE_DB, decibels
from engine.audio.analysis.loudness import LoudnessMeter

SILENT_RMS = 1e-4
INPUT_WINDOW = (0, 6)
COMMAND_WINDOW = (-3, 8)
"""The ticks around a moment in which a voice must start, as `og polish` has them for inputs and hits."""

_LONG_SILENCE_SECONDS = 3.0
SAFE_TRUE_PEAK = -1.0
_NAMES_LISTED = 4
_TICKS_AT_ONCE = 600


class Moment(NamedTuple):
    """Something that a player expects to hear."""

    tick: int
    name: str


@dataclass(frozen=True)
class Answers:
    total: int
    unanswered: tuple[Moment, ...]

    @classmethod
    def count(cls, moments: Sequence[Moment], starts: Sequence[int], window: tuple[int, int]) -> "Answers":
        """`starts` are the ticks in which voices began, in order."""

        def is_answered(tick: int) -> bool:
            return bisect_left(starts, tick + window[0]) < bisect_left(starts, tick + window[1] + 1)

        return cls(len(moments), tuple(moment for moment in moments if not is_answered(moment.tick)))

    @property
    def answered(self) -> int:
        return self.total - len(self.unanswered)


class Finding(NamedTuple):
    tick: int | None
    message: str


@dataclass(frozen=True)
class RenderReport:
    """Levels are in dB, and ticks are the timeline's."""

    seconds: float
    peak: float
    rms: float
    true_peak: float
    loudness: float
    clipped_samples: int
    first_clip: int | None
    silent_share: float
    longest_silence: tuple[int, float]
    """The tick in which it begins, and its seconds."""
    commands: Answers
    inputs: Answers

    @property
    def findings(self) -> list[Finding]:
        found = []
        if self.clipped_samples:
            fix = "Lower the loudest bus, or apply the recipe Never clip."
            found.append(Finding(self.first_clip, f"{self.clipped_samples:,} samples clip. {fix}"))
        elif self.true_peak > SAFE_TRUE_PEAK:
            message = f"The true peak is {self.true_peak:+.1f} dB, which can clip once the sound is encoded."
            found.append(Finding(None, f"{message} Lower the master to leave 1 dB."))
        if self.peak == SILENCE_DB:
            found.append(Finding(None, "All of it is silent. Check that a source plays and no bus is muted."))
        elif self.longest_silence[1] >= _LONG_SILENCE_SECONDS:
            tick, seconds = self.longest_silence
            found.append(Finding(tick, f"Nothing is heard for {seconds:.1f} s. An ambience would fill it."))
        for what, answers in (("commands", self.commands), ("inputs", self.inputs)):
            if answers.unanswered:
                counts = Counter(moment.name for moment in answers.unanswered).most_common(_NAMES_LISTED)
                names = ", ".join(f"{name} ×{count}" for name, count in counts)
                message = f"No sound answers {len(answers.unanswered)} of {answers.total} {what}: {names}."
                found.append(Finding(answers.unanswered[0].tick, message))
        return found


def report_render(
    samples: Array,
    rate: int,
    ticks: range,
    commands: Sequence[Moment] = (),
    inputs: Sequence[Moment] = (),
    starts: Iterable[int] = (),
) -> RenderReport:
    """Measure the samples of `ticks`, in which voices began at the ticks `starts`."""
    loudness = LoudnessMeter(rate, samples.shape[1])
    for second in range(0, len(samples), rate):
        loudness.feed(samples[second : second + rate])
    peaks, powers, clipped = _by_tick(samples, len(ticks))
    clipping = np.flatnonzero(clipped)
    silent = powers < SILENT_RMS**2
    silence_from, silent_ticks = _longest_run(silent)
    seconds, tick_count, begun = len(samples) / rate, max(len(powers), 1), sorted(starts)
    return RenderReport(
        seconds=seconds,
        peak=decibels(peaks.max(initial=0)),
        rms=decibels((powers.sum() / tick_count) ** 0.5),
        true_peak=loudness.true_peak,
        loudness=loudness.integrated,
        clipped_samples=int(clipped.sum()),
        first_clip=ticks.start + int(clipping[0]) if len(clipping) else None,
        silent_share=float(silent.sum() / tick_count),
        longest_silence=(ticks.start + silence_from, seconds * silent_ticks / tick_count),
        commands=Answers.count(commands, begun, COMMAND_WINDOW),
        inputs=Answers.count(inputs, begun, INPUT_WINDOW),
    )


def _by_tick(samples: Array, ticks: int) -> Array:
    """The peak, the mean power and the count of clipped samples of each tick, as three rows."""
    edges = np.arange(ticks + 1) * len(samples) // max(ticks, 1) * samples.shape[1]
    measures = np.zeros((3, ticks))
    for first in range(0, ticks, _TICKS_AT_ONCE):
        cuts = edges[first : first + _TICKS_AT_ONCE + 1]
        sizes, starts = np.abs(samples.reshape(-1)[cuts[0] : cuts[-1]]), cuts[:-1] - cuts[0]
        measures[:, first : first + len(starts)] = (
            np.maximum.reduceat(sizes, starts),
            np.add.reduceat(sizes**2, starts) / np.diff(cuts),
            np.add.reduceat(sizes >= CLIP_LEVEL, starts),
        )
    return measures


def _longest_run(flags: Array) -> tuple[int, int]:
    """Where the longest stretch of true values starts, and its length."""
    runs = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    start, stop = max(runs, key=lambda run: run[1] - run[0], default=(0, 0))
    return int(start), int(stop - start)
