"""A level in the colours and textures of its models. All else in it stays grey."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.editor.viewport.ground_loader import LoadedGround
from engine.editor.viewport.level import Level
from engine.level.gltf.container import Gltf
from engine.level.gltf.looks import PaintedPart, painted_parts
from engine.level.gltf.schema import CLAMP_TO_EDGE, MIRRORED_REPEAT
from engine.level.mesh import EMPTY, Mesh, join, placement
from engine.level.models import GLTF_SUFFIXES, MODEL_SUFFIXES, load_model
from engine.level.recent import Loaded, remembered
from engine.level.scene import read_scene
from engine.nav.navmesh_file import ModelSource, SceneSource
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.view.drawing import Paints, Texture, Triangles, Wrap

_WRAPS = {CLAMP_TO_EDGE: Wrap.CLAMP, MIRRORED_REPEAT: Wrap.MIRROR}


@dataclass(frozen=True, eq=False)
class PaintedLevel:
    models: dict[tuple[Mesh, bytes], list[Triangles]] = field(default_factory=dict)
    """By a model's triangles and its placings, so that moving one leaves the others on the GPU."""
    plain: Level = field(default_factory=Level)
    warnings: Report = field(default_factory=Report)

    @property
    def batches(self) -> list[Triangles]:
        painted = (batch for batches in self.models.values() for batch in batches)
        return [*painted, *(piece.batch for piece in self.plain.pieces)]


def paint_level(loaded: LoadedGround, assets: Assets, previous: PaintedLevel) -> PaintedLevel:
    """Raises `Refused` if a file has gone bad since the level was loaded."""
    placings, plain = (
        defaultdict[Path, list[Array]](list),
        [EMPTY if loaded.parts else Mesh(loaded.triangles)],
    )
    for source, matrix in _solids(loaded, assets):
        if isinstance(source, Mesh):
            plain.append(source.transformed(matrix))
        elif source.suffix.lower() in MODEL_SUFFIXES:
            placings[source].append(matrix)
        else:
            plain.append(load_model(source, Report()).transformed(matrix))
    models, warnings = {}, Report()
    for path, matrices in placings.items():
        looks, key = _load_looks(path), (load_model(path, Report()), np.array(matrices).tobytes())
        models[key] = previous.models.get(key) or [_batch(part, matrices) for part in looks.value]
        warnings += looks.warnings
    return PaintedLevel(models, previous.plain.changed_to([join(plain).corners]), warnings)


def _solids(loaded: LoadedGround, assets: Assets) -> Iterator[tuple[Path | Mesh, Array]]:
    for source, span in loaded.parts:
        if isinstance(source, ModelSource):
            yield source.path, placement(source.position, source.quaternion, source.scale)
        elif isinstance(source, SceneSource):
            scene = read_scene(assets.document(source.path), assets, Report())
            yield from ((solid.source, solid.matrix) for solid in scene.solids)
        else:
            yield Mesh(loaded.triangles[span]), np.eye(4)


@remembered
def _load_looks(path: Path) -> Loaded[list[PaintedPart]]:
    warnings, converted = Report(), None
    if path.suffix.lower() not in GLTF_SUFFIXES:
        from engine.level.conversion import to_glb  # trimesh is slow to load

        converted = to_glb(path, warnings)
    gltf = Gltf(path, converted)
    parts = painted_parts(gltf, warnings)
    size = sum(3 * part.corners.nbytes + (part.texture[0].nbytes if part.texture else 0) for part in parts)
    return Loaded(parts, warnings, gltf.files, size)


def _batch(part: PaintedPart, matrices: list[Array]) -> Triangles:
    corners = join(Mesh(part.corners).transformed(matrix) for matrix in matrices).corners
    texture = None
    if part.texture:
        pixels, sampler = part.texture
        across, down = (_WRAPS.get(mode, Wrap.REPEAT) for mode in (sampler.wrap_s, sampler.wrap_t))
        texture = Texture(pixels, np.tile(part.places, (len(matrices), 1, 1)), (across, down))
    tints = Paints(np.tile(part.tints, (len(matrices), 1)))
    return Triangles(corners, tints, lit=True, is_level=True, texture=texture)
