"""Every kind of declaration that Playbench reads."""

from engine.ogt.typescript.kinds.behaviour import BEHAVIOUR
from engine.ogt.typescript.kinds.imports import IMPORT
from engine.ogt.typescript.kinds.model import MODEL
from engine.ogt.typescript.kinds.navmesh import NAVMESH
from engine.ogt.typescript.kinds.project import PROJECT
from engine.ogt.typescript.kinds.scene import PREFAB, SCENE
from engine.ogt.typescript.kinds.sfx import SFX
from engine.ogt.typescript.kinds.terrain import TERRAIN
from engine.ogt.typescript.kinds.tiles import TILEMAP, TILESET

KINDS = {
    shape.keys[0]: shape
    for shape in (BEHAVIOUR, NAVMESH, SFX, SCENE, PREFAB, IMPORT, MODEL, TERRAIN, TILESET, TILEMAP, PROJECT)
}
