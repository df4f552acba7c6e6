"""Trying a scene that has no stage yet."""

from pathlib import Path

from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.scene_stage import SceneStage, make_scene_stage
from engine.ogt.spelling import new_file, quote
from engine.project.session import Session


def try_scene(session: Session, path: Path) -> None:
    """Make a stage for a scene, as a new unsaved file, and play it. The game's own files gain nothing."""
    run, project = session.model(SimulationModel), session.project
    assets, navmeshes = project.assets, project.files("navmesh")

    def play(made: SceneStage) -> None:
        navmesh, ground = made.navmesh, f"It walks on {made.navmesh}."
        with project.step(f"Try {path.name}"):
            if navmesh is None and made.has_ground:
                text = new_file("navmesh", f"scene {quote(assets.name_of(path))}")
                file = project.create(assets.own_folder / f"try-{path.stem}-navmesh.ogt", text)
                navmesh, ground = assets.name_of(file.path), f"Its ground is baked by {file.path.name}."
            elif navmesh is None:
                ground = "The scene gives no ground, so agents walk straight until you choose one."
            stage = project.create(assets.own_folder / f"try-{path.stem}.ogt", made.text(navmesh))
        session.open(stage.path)
        session.notify(f"Made the stage {stage.path.name}. {ground}")
        run.play()

    session.jobs.start(
        SceneStage,
        "Making a stage",
        lambda _: make_scene_stage(path, assets, navmeshes),
        play,
        needs_kernels=False,
    )
