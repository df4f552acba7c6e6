"""Bringing a model into a project as glTF. It is read and checked first, and nothing is ever replaced."""

import os
from dataclasses import dataclass
from pathlib import Path

from engine.level.files import read_bytes
from engine.level.gltf.container import Gltf
from engine.level.gltf.static import static_mesh
from engine.level.mesh import Mesh
from engine.level.models import GLTF_SUFFIXES
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.saving import holds
from engine.project.file_operations import IMPORT_FOLDERS, declare
from engine.project.project import Project

SUFFIXES = (*GLTF_SUFFIXES, ".obj", ".stl", ".ply", ".dae")

_NOT_IN_NAMES = str.maketrans("#*", "--")  # Origin's cook refuses them


@dataclass(frozen=True, eq=False)
class IncomingModel:
    source: Path
    contents: dict[Path, bytes]
    """By their paths from its folder in the project: the glTF, then the files that it links to."""
    mesh: Mesh
    warnings: Report
    has_colours: bool

    @property
    def stem(self) -> str:
        return next(iter(self.contents)).stem


def is_model_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_model(source: Path) -> IncomingModel:
    """It only reads, so it may run in the background. Raises `Refused`."""
    if not is_model_file(source):
        fix = f"Export a model as one of: {', '.join(SUFFIXES)}."
        raise Refused.file(source, "model-format", "This is not a kind of file that can be imported.", fix)
    source, warnings = source.resolve(), Report()
    stem = source.stem.translate(_NOT_IN_NAMES).lstrip(".") or "model"
    if source.suffix.lower() in GLTF_SUFFIXES:
        gltf = Gltf(source)
        linked = gltf.files[1:]
        base = Path(os.path.commonpath([file.parent for file in gltf.files]))
        contents = {source.with_stem(stem).relative_to(base): read_bytes(source)}
        contents |= {file.relative_to(base): read_bytes(file) for file in linked}
        if len(linked) < len(gltf.links):
            message = "A texture that it names is not beside it, and is not imported."
            warnings.warning(Place(str(source)), "missing-file", message, "Export it as one .glb file.")
    else:
        from engine.level.conversion import to_glb  # trimesh is slow to load

        data = to_glb(source, warnings)
        gltf, contents = Gltf(source, data), {Path(f"{stem}.glb"): data}
    mesh = static_mesh(gltf, warnings)
    if not len(mesh):
        fix = "Export it with its faces, and with its meshes in the scene."
        raise Refused.file(source, "empty-model", "The model has no triangles.", fix)
    return IncomingModel(source, contents, mesh, Report(dict.fromkeys(warnings)), _has_colours(gltf))


def _has_colours(gltf: Gltf) -> bool:
    looks = (material.pbr_metallic_roughness for material in gltf.root.materials)
    primitives = (primitive for mesh in gltf.root.meshes for primitive in mesh.primitives)
    return any(look.base_color_texture or len(set(look.base_color_factor[:3])) > 1 for look in looks) or any(
        "COLOR_0" in primitive.attributes for primitive in primitives
    )


def warnings_in(project: Project, model: IncomingModel) -> Report:
    """Those that hold for this project's release."""
    obeys_hiding = project.assets.is_typescript
    return Report(each for each in model.warnings if not (obeys_hiding and each.code == "gltf-hidden"))


def add_model(project: Project, model: IncomingModel) -> list[Path]:
    """Write and declare it, as one undo step. Returns its files, the glTF first."""
    assets, source, contents = project.assets, model.source, model.contents
    main = next(iter(contents))
    home = assets.root if assets.root == assets.project else assets.root / IMPORT_FOLDERS["mesh"]
    if (own := source.parents[len(main.parts) - 1]).is_relative_to(assets.root):
        home = own
    folder, number = home, 1
    while not all(holds(folder / name, None) or holds(folder / name, it) for name, it in contents.items()):
        number += 1
        folder = home / f"{model.stem}-{number}"
    with project.history.holding_news(), project.step(f"Import {source.name}"):
        for name, data in contents.items():
            if holds(folder / name, None):
                project.add(folder / name, data)
        declaration = declare(project, folder / main)
    return list(dict.fromkeys([*(folder / name for name in contents), declaration]))
