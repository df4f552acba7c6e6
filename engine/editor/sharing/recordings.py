"""Recording a simulated run, and showing a recording in a session."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from engine.editor.sharing.recording_format import RECORDING, Opening
from engine.editor.sharing.recording_reader import OpenedRecording
from engine.editor.sharing.recording_writer import Written, thinned, write_recording
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.ogt.assets import Assets
from engine.ogt.outputs import check_output
from engine.ogt.problems import Refused
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.frames.capture import capture
from engine.sim.script.verbs import Mistake

if TYPE_CHECKING:
    from engine.sim.history.history import History


def recorder_of(
    history: "History", assets: Assets, opening: Opening, path: Path
) -> Callable[[Progress], Written]:
    """Work for any thread. A recording has one version of the files, so it begins at the last edit."""
    from engine.sim.history.player import Player

    check_output(path, RECORDING)
    tape, timeline, warnings = history.tape.copy(), history.timeline.copy(), list(history.warnings)
    loaded = tape.keyframes[-1].loaded
    if any(behaviour.skipped for behaviour in loaded.stage.behaviours.values()):
        message = "This run has nodes switched off, which its files do not show."
        raise Refused.file(
            path, "switched-off", message, "Switch them on, or delete them, and save it again."
        )
    first = min(each.tick for each in takewhile(lambda each: each.loaded is loaded, reversed(tape.keyframes)))
    if opening.tick < first:
        message = f"The files were edited at tick {first:,}, and a recording holds only the run since then."
        raise Refused.file(path, "edited-run", message, "Move the cursor past that tick, or reset and play.")

    def work(progress: Progress) -> Written:
        player, frames = Player(tape, first), []
        ticks = thinned(range(first, timeline.last_tick + 1), capture(player.simulation), opening.tick)
        for done, tick in enumerate(ticks):
            progress.report(done / len(ticks))
            player.seek(tick)
            frames.append(capture(player.simulation))
        return write_recording(
            path,
            loaded,
            assets,
            frames,
            timeline,
            opening,
            seed=tape.seed,
            warnings=warnings,
            progress=progress,
        )

    return work


def save_recording(session: Session, path: Path) -> None:
    """Raises `Refused`."""
    if history := session.model(SimulationModel).simulated:
        opening = Opening(history.tick, session.selection.entity, list(session.model(Plots).paths))
        work = recorder_of(history, session.project.assets, opening, path)
        session.jobs.start((save_recording, path), "Recording", work, partial(_tell, session))


def _tell(session: Session, written: Written) -> None:
    session.notify(f"{written} It holds a copy of the files that the stage uses.")


def show_recording(session: Session, recording: OpenedRecording) -> None:
    """The session is that of the recording's own stage."""
    run, opening = session.model(SimulationModel), recording.opening
    run.chosen.choose(recording.stage)
    run.show_source(recording.run)
    if opening.entity and opening.entity in recording.run.stage.indices:
        session.model(StageEditor).select(StageItem(ENTITY, opening.entity))
    for path in opening.plots:
        with suppress(Mistake):  # the plot was waiting for another stage
            session.model(Plots).add(path)
    session.notify(f"{recording.path.name} is a recording. Edits change only your own copy of its files.")
