"""Writing the navmesh for other engines."""

from pathlib import Path

from engine.editor.navmesh.bake_report import ReviewModel
from engine.editor.viewport.ground import GroundModel
from engine.ogt.problems import Report, Severity
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Question, Session

FORMATS = {
    ".glb": "glTF binary",
    ".gltf": "glTF",
    ".obj": "Wavefront OBJ",
    ".bin": "Detour tile set",
    ".tres": "Godot NavigationMesh",
}
REACHABLE, WHOLE = "Only what can be reached", "The whole mesh"


def export_mesh(session: Session, path: Path) -> None:
    """Write the mesh as baked, without obstacles, in the format that the suffix asks for."""
    ground, start = session.model(GroundModel), session.model(ReviewModel).start
    bake, sources = ground.bake, ground.loaded.files
    text = "The report hides what cannot be reached from your point. What should the export hold?"
    answer = session.ask(Question("Export the navmesh", text, (REACHABLE, WHOLE))) if start else WHOLE
    if bake is None or answer is None:
        return

    def write(progress: Progress) -> Report:
        from engine.nav.export.formats import export

        return export(bake, path, sources, start if answer == REACHABLE else None)

    def tell(losses: Report) -> None:
        news = [f"Exported {path}.", *(f"{loss.message} {loss.fix}" for loss in losses)]
        session.notify(" ".join(news), Severity.WARNING if losses else None)

    session.jobs.start(path, "Exporting the navmesh", write, tell, needs_kernels=GROUND_KERNELS)
