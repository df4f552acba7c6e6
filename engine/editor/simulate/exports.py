"""What is made from a run in the background: its sound, and a copy of all that it uses."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.audio.mix.description import Mix
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.collecting import collect
from engine.project.session import Session

if TYPE_CHECKING:
    from engine.sim.history.rendering import Rendering


def render_audio(
    session: Session, first: int, last: int, done: "Callable[[Rendering], object]", desk: Mix | None = None
) -> None:
    """Mix the ticks from `first` up to `last`, through `desk` or else the stage's own mix."""
    if history := session.model(SimulationModel).history:
        from engine.sim.history.rendering import render

        tape, mix, oldest = history.tape.copy(), desk or history.loaded.stage.mix, history.timeline.first_tick
        ticks = range(max(first, oldest), max(last, first, oldest))
        session.jobs.start(render, "Rendering", lambda job: render(tape, ticks, mix, job), done)


def collect_stage(session: Session, folder: Path) -> None:
    """Copy the stage and all that it uses into a new or empty folder."""
    run, project = session.model(SimulationModel), session.project
    if history := run.history:
        inputs = project.inputs.by_stage.get(Path(history.loaded.stage.file))
        seed = f" To get this run, play the copy at seed {history.seed}." if run.is_varied else ""
        session.jobs.start(
            collect,
            "Collecting",
            partial(collect, history.loaded, project.assets, inputs, folder),
            lambda files: session.notify(f"Copied {len(files)} files to {folder}.{seed}"),
        )
