"""Trying a behaviour that has no stage yet."""

from pathlib import Path

from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.grounds import MAP_KINDS
from engine.editor.stage.quick_stage import QuickStage, make_quick_stage
from engine.project.session import Session


def try_behaviour(session: Session, path: Path) -> None:
    """Make a stage for a behaviour, as a new unsaved file, and play it."""
    run, project = session.model(SimulationModel), session.project
    assets, grounds = project.assets, (project.files("navmesh"), project.files(*MAP_KINDS))

    def play(made: QuickStage) -> None:
        session.model(ChosenStage).choose(project.create(made.path, made.text).path)
        session.selection.pick_entity(made.agent)
        session.notify(made.notice)
        run.play()

    session.jobs.start(
        QuickStage,
        "Making a stage",
        lambda _: make_quick_stage(path, assets, *grounds),
        play,
        needs_kernels=False,
    )
