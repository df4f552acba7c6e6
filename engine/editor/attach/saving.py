"""Saving what was polled as a recording file."""

from collections.abc import Callable
from pathlib import Path

from engine.editor.sharing.recording_format import RECORDING, Opening
from engine.editor.sharing.recording_writer import Written, write_recording
from engine.editor.simulate.plots import Plots
from engine.link.live_run import LiveRun
from engine.link.one_stage import on_one_stage
from engine.ogt.outputs import check_output
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.project.session import Session


def writer_of(live: LiveRun, opening: Opening, path: Path) -> Callable[[Progress], Written]:
    """Work for any thread, while the recording grows on. Raises `Refused`."""
    check_output(path, RECORDING)
    polled, timeline, assets = list(live.frames), live.timeline.copy(), live.writer.assets
    warnings, gaps = list(live.warnings), list(live.gaps)

    def work(progress: Progress) -> Written:
        from engine.sim.loaded_stage import prepare_stage

        frames = on_one_stage(polled, live.writer, live.seed)
        loaded = prepare_stage(frames[0].stage, assets, Report(), progress)
        return write_recording(
            path,
            loaded,
            assets,
            frames,
            timeline,
            opening,
            seed=live.seed,
            warnings=warnings,
            gaps=gaps,
            progress=progress,
        )

    return work


def save_game_recording(session: Session, live: LiveRun, path: Path) -> None:
    opening = Opening(live.tick, session.selection.entity, list(session.model(Plots).paths))
    work = writer_of(live, opening, path)
    session.jobs.start((writer_of, path), "Recording", work, lambda written: session.notify(str(written)))
