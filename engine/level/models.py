"""Any model file as static triangles."""

from contextlib import suppress
from pathlib import Path

from engine.level.declared_models import load_declared_model
from engine.level.gltf.container import Gltf
from engine.level.gltf.partial_copies import check_copy
from engine.level.gltf.static import static_mesh
from engine.level.mesh import Mesh
from engine.level.obj import load_obj
from engine.level.recent import Loaded, remembered
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Refused, Report

GLTF_SUFFIXES = (".glb", ".gltf")
MODEL_SUFFIXES = (*GLTF_SUFFIXES, ".obj")


def load_model(path: Path, report: Report) -> Mesh:
    """Raises `Refused` for a file that cannot be read. An unchanged file gives the same object again."""
    loaded = _load(path)
    report += [warning for warning in loaded.warnings if warning not in report]
    return loaded.value


def model_files(path: Path) -> list[Path]:
    """The files that make up a model, as far as they can be told even if it is faulty."""
    with suppress(Refused):
        return list(_load(path).files)
    with suppress(Refused):
        if path.suffix.lower() in GLTF_SUFFIXES:
            return Gltf(path).files
    return [path]


@remembered
def _load(path: Path) -> Loaded[Mesh]:
    if is_document(path):
        return load_declared_model(path, _load)
    suffix, warnings, files = path.suffix.lower(), Report(), [path]
    if suffix in GLTF_SUFFIXES:
        gltf = Gltf(path)
        mesh, files = static_mesh(gltf, warnings), [*gltf.files, *check_copy(gltf, warnings)]
    elif suffix == ".obj":
        mesh = load_obj(path)
    else:
        message = "This is not a kind of model that can be read."
        fix = f"Export it as {', '.join(MODEL_SUFFIXES)}. `playbench import` converts STL, PLY and COLLADA."
        raise Refused.file(path, "model-format", message, fix)
    if not len(mesh):
        fix = "Export it with its faces, and with its meshes in the scene."
        warnings.warning(Place(str(path)), "empty-model", "The model has no triangles.", fix)
    return Loaded(mesh, warnings, files, mesh.corners.nbytes)
