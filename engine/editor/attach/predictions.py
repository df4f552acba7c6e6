"""Making a stage of the game's moment, and running it beside the recording."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from engine.editor.attach.model import Attachment
from engine.editor.simulate.model import SimulationModel
from engine.link.comparing.comparison import Comparison, compare, compare_from
from engine.link.faults import Notice
from engine.link.live_run import LiveRun
from engine.link.moment import Moment, make_moment
from engine.ogt.assets import Assets
from engine.ogt.problems import Report, Severity
from engine.progress import Progress
from engine.project.loading import load_stage_file
from engine.project.session import Session
from engine.sim.frames.frame import Frame


class Predictions:
    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self._attachment = session.model(Attachment)
        self._made = WeakKeyDictionary[LiveRun, tuple[Path, int]]()
        """The stage last made from a recording, and its tick."""

    def make_stage(self) -> None:
        """As a new unsaved file. The game stays in view."""
        if live := self._attachment.shown:
            frames = live.frames[live.frames.index(live.frame()) :]
            self._session.jobs.start(
                Moment,
                "Making a stage",
                lambda _: make_moment(frames, live.writer, live.seed),
                partial(self._create, live, frames[0].tick),
                needs_kernels=False,
            )

    def start_of(self, live: LiveRun) -> tuple[Path | None, int]:
        """The stage that a comparison would run, if one was made, and the tick that it starts at."""
        made = self._made.get(live)
        return made if made and self._session.project.has(made[0]) else (None, live.timeline.first_tick)

    def compare(self) -> None:
        if live := self._attachment.shown:
            path, tick = self.start_of(live)
            frames = [each for each in live.frames if each.tick >= tick]
            work = partial(_compare, live, frames, path, self._session.project.assets)
            self._session.jobs.start(Comparison, "Comparing", work, partial(self._show, live))

    def _create(self, live: LiveRun, tick: int, moment: Moment) -> None:
        project = self._session.project
        path = project.create(project.assets.own_folder / f"game-at-{tick}.ogt", moment.text).path
        self._made[live] = path, tick
        if self._attachment.shown is None:  # a project's first stage is chosen at once
            self._attachment.show(live)
        advice = f"Made the stage {path.name}. Open it to forecast, sweep or playtest."
        self._session.notify(" ".join([advice, *moment.caveats]))

    def _show(self, live: LiveRun, comparison: Comparison) -> None:
        live.comparison, live.ghost = comparison, comparison.timeline
        live.warnings[:] = [each for each in live.warnings if each.code != "parted"]
        if parting := comparison.parting:
            live.note(Notice("parted", comparison.sentence), parting.tick)
        if self._attachment.shown is live:
            if parting and not self._run.playing:
                live.seek(parting.tick)
                self._session.selection.pick_entity(parting.entity)
            self._run.refresh(rewritten=True)
        advice = " See Attach ▸ What the comparison found." if comparison.caveats else ""
        is_doubtful = parting or comparison.unsure or comparison.is_empty
        self._session.notify(comparison.verdict + advice, Severity.WARNING if is_doubtful else None)


def _compare(
    live: LiveRun, frames: Sequence[Frame], path: Path | None, assets: Assets, progress: Progress
) -> Comparison:
    if path is None:
        return compare_from(frames, live.writer, live.seed, progress)
    report = Report()
    loaded = load_stage_file(path, assets, report, progress)
    report.refuse_errors()
    return compare(frames, loaded, progress)
