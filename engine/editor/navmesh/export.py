"""Writing the navmesh for other engines."""

from pathlib import Path

from engine.editor.viewport.ground import GroundModel
from engine.progress import Progress
from engine.project.session import Session


def export_mesh(session: Session, path: Path) -> None:
    """Write the mesh as baked, without obstacles, as the glTF or OBJ that the suffix asks for."""
    bake = session.model(GroundModel).bake
    if bake is None:
        return

    sources = session.model(GroundModel).loaded.files

    def write(progress: Progress) -> None:
        from engine.nav.mesh.export import export

        export(bake.mesh, path, sources)

    session.jobs.start(path, "Exporting the navmesh", write, lambda _: session.notify(f"Exported {path}."))
