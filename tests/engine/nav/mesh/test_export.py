import pytest
import trimesh
from pytest import approx

from engine.nav.mesh import surface
from engine.nav.mesh.export import export
from engine.ogt.problems import Refused
from tests.engine.nav.levels import SLAB, baked, jumble, ramp


@pytest.mark.parametrize("name", ["mesh.glb", "mesh.gltf", "MESH.OBJ"])
def test_another_reader_finds_the_same_floor_facing_up(tmp_path, name):
    mesh = baked(jumble(2)).mesh
    export(mesh, tmp_path / name)
    upward = trimesh.load_mesh(tmp_path / name).triangles_cross[:, 1] / 2
    assert upward.min() > -1e-5
    assert upward.sum() == approx(surface.area(mesh), rel=1e-5)


@pytest.mark.parametrize(("triangles", "name"), [(SLAB, "mesh.fbx"), (ramp(60), "mesh.glb")])
def test_an_unknown_format_or_an_empty_mesh_writes_nothing(tmp_path, triangles, name):
    with pytest.raises(Refused):
        export(baked(triangles).mesh, tmp_path / name)
    assert not list(tmp_path.iterdir())
