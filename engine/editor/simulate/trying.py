"""Trying a behaviour that has no stage yet."""

from pathlib import Path

from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.quick_stage import QuickStage, make_trial
from engine.project.session import Session


def try_behaviour(session: Session, path: Path) -> None:
    """Make a stage for a behaviour, as a new unsaved file, and play it."""
    run, project = session.model(SimulationModel), session.project
    assets, navmeshes = project.assets, project.files("navmesh")

    def play(made: QuickStage) -> None:
        session.model(ChosenStage).choose(project.create(made.path, made.text).path)
        session.selection.pick_entity(made.agent)
        session.notify(made.notice)
        run.play()

    session.jobs.start(
        QuickStage, "Making a stage", lambda _: make_trial(path, assets, navmeshes), play, needs_kernels=False
    )
