"""A copy of all that a run uses, made in the background."""

from functools import partial
from pathlib import Path

from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.collecting import collect
from engine.project.session import Session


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
