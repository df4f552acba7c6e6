"""Running a stage beside a recording of the game, to find the first tick at which they part."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from engine.link.moment import make_moment
from engine.link.stage_text import StageWriter
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.sim.frames.frame import Frame
from engine.sim.history.timeline import Timeline

if TYPE_CHECKING:
    from engine.link.comparing.beside import Beside, Parting, Unsure
    from engine.sim.loaded_stage import LoadedStage

_LISTED = 6


class Comparison(NamedTuple):
    timeline: Timeline
    """Of the prediction, in the game's ticks."""
    parting: "Parting | None"
    compared: list[str]
    led: list[str]
    """Those who followed their recorded tracks."""
    unknown: list[str]
    """What the probe does not show, and was worked out from the recording."""
    unsure: "list[Unsure]"
    is_every_tick: bool

    @property
    def is_empty(self) -> bool:
        return not self.compared or self.timeline.first_tick == self.timeline.last_tick

    @property
    def verdict(self) -> str:
        if self.is_empty:
            return "Nothing was compared: that needs some ticks, and an agent with a behaviour."
        if parting := self.parting:
            when = f"at tick {parting.tick}"
            if parting.tick > parting.after + 1:
                when = f"after tick {parting.after} and by tick {parting.tick}"
            return f"The game parts from the prediction {when}: {parting.entity} {parting.what}."
        ticks = f"from tick {self.timeline.first_tick} to {self.timeline.last_tick}"
        if self.unsure:
            return f"No certain difference was found {ticks}."
        return f"The game and the prediction agree {ticks}."

    @property
    def caveats(self) -> list[str]:
        caveats = []
        if self.unsure:
            who = _listed(f"{each.entity} at tick {each.tick}" for each in self.unsure)
            why = _listed(each.unknown for each in self.unsure)
            caveats.append(f"These strayed, and were put back on the game's track: {who}.")
            caveats.append(f"That may be due to something unknown: {why}.")
        if not self.is_every_tick:
            caveats.append("Not every tick was recorded. Record every tick for an exact answer.")
        if self.unknown:
            caveats.append(f"Unknown, and so taken from the recording: {_listed(self.unknown)}.")
        if self.led:
            caveats.append(f"Not compared, and led along the recorded track: {_listed(self.led)}.")
        return [] if self.is_empty else caveats

    @property
    def sentence(self) -> str:
        return " ".join([self.verdict, *self.caveats])


def compare_from(
    frames: Sequence[Frame], writer: StageWriter, seed: int | None, progress: Progress
) -> Comparison:
    """With a stage that is made from the first frame, and not kept. Raises `Refused`."""
    from engine.sim.loaded_stage import prepare_stage

    report = Report()
    stage = writer.read(make_moment(frames, writer, seed).text, report)
    loaded = prepare_stage(stage, writer.assets, report, progress)
    report.refuse_errors()
    return compare(frames, loaded, progress)


def compare(frames: Sequence[Frame], loaded: "LoadedStage", progress: Progress) -> Comparison:
    """`loaded` is a stage made from the first frame.

    A game may move its hero before or after its agents think, so the order that agrees for longer counts.
    """
    from engine.link.comparing.beside import Beside  # these load kernels
    from engine.link.comparing.prediction import Prediction
    from engine.link.comparing.track import Track

    track, runs = Track(frames, loaded.stage), list[Beside]()
    for is_led_first in False, True:
        runs.append(run := Beside(Prediction(track, loaded, is_led_first=is_led_first)))
        run.run(progress)
        if not (run.prediction.led and run.parting):
            break
    run = max(runs, key=lambda each: each.parting.tick if each.parting else frames[-1].tick + 1)
    name = run.prediction.name
    return Comparison(
        run.ghost.timeline,
        run.parting,
        compared=list(map(name, run.prediction.compared)),
        led=list(map(name, run.prediction.led)),
        unknown=[*run.guessed, *_left_to_chance(run)],
        unsure=run.unsure,
        is_every_tick=len(frames) == frames[-1].tick - frames[0].tick + 1,
    )


def _left_to_chance(run: "Beside") -> list[str]:
    prediction = run.prediction
    wanderers = dict.fromkeys([*(index for index, _ in prediction.wanderers), *prediction.roamers])
    return [
        *(f"where {prediction.name(index)} wanders" for index in wanderers),
        *(f"what {prediction.name(index)} hears" for index in prediction.listeners),
    ]


def _listed(texts: Iterable[str]) -> str:
    every = list(dict.fromkeys(texts))
    more = len(every) - _LISTED
    return ", ".join(every[:_LISTED]) + (f" and {more} more" if more > 0 else "")
