import re
import struct
from collections import defaultdict

import numpy as np
import pytest
import trimesh
from pytest import approx
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.nav.bake.baker import bake
from engine.nav.export.formats import export
from engine.nav.markup import Area, Link, Markup
from engine.nav.mesh import surface
from engine.nav.shapes import Bounds
from engine.ogt.problems import Refused
from tests.engine.nav.levels import SLAB, F, baked, jumble, quad, ramp

NAMES = "mesh.glb", "mesh.gltf", "MESH.OBJ", "mesh.tres"
THREE_FLOORS = bake(
    np.concatenate([quad(x - 3, x + 3, -3, 3) for x in (0, 8, 16)]),
    F,
    markup=Markup(
        (Area(5, Bounds((0, -1, -3), (1, 1, 3))),), (Link(7, (2, 0, 0), (6, 0, 0), bidirectional=False),)
    ),
)


def triangles_in(path):
    """Anticlockwise from above."""
    if path.suffix != ".tres":
        return trimesh.load_mesh(path, process=False).triangles
    vertices = np.array(re.search(r"Vector3Array\((.*)\)", path.read_text())[1].split(","), float)
    faces = [face.split(",") for face in re.findall(r"Int32Array\((.*?)\)", path.read_text())]
    return vertices.reshape(-1, 3)[np.array(faces, int)[:, ::-1]]


def piece_areas(triangles):
    """Of the pieces that shared edges join."""
    users = defaultdict(list)
    for number, corners in enumerate(triangles.tolist()):
        for at in range(3):
            users[frozenset([tuple(corners[at - 1]), tuple(corners[at])])].append(number)
    pairs = np.array([(each[0], other) for each in users.values() for other in each])
    labels = connected_components(
        coo_array((np.ones(len(pairs)), pairs.T), (len(triangles),) * 2), directed=False
    )[1]
    return sorted(np.bincount(labels, trimesh.triangles.cross(triangles)[:, 1] / 2), reverse=True)


@pytest.mark.parametrize("seed", range(4))
def test_the_pieces_that_edges_join_are_the_islands_facing_up(tmp_path, seed):
    result = baked(jumble(seed), tile_size=(8, 32)[seed % 2])
    islands = [island.area for island in surface.islands(result.mesh)]
    for name in NAMES:
        export(result, tmp_path / name)
        triangles = triangles_in(tmp_path / name)
        assert piece_areas(triangles) == approx(islands, rel=1e-4)
        assert trimesh.triangles.cross(triangles)[:, 1].min() > (-1e-5 if name == "MESH.OBJ" else 1e-3)


@pytest.mark.parametrize(("start", "count"), [((0, 0, 0), 2), ((8, 0, 0), 1), (None, 3)])
def test_what_cannot_be_reached_is_left_out_and_lost_markup_is_told(tmp_path, start, count):
    (loss,) = export(THREE_FLOORS, tmp_path / "mesh.glb", start=start)
    assert len(piece_areas(triangles_in(tmp_path / "mesh.glb"))) == count
    assert "areas and links" in loss.message


def test_a_tile_set_holds_the_areas_and_the_links(tmp_path):
    assert not export(THREE_FLOORS, tmp_path / "mesh.bin")
    data, at, kinds, ids = (tmp_path / "mesh.bin").read_bytes(), 40, set(), []
    while at < len(data):
        (size,), (polygons, vertices), (links,) = (
            struct.unpack_from(layout, data, at + offset)
            for layout, offset in (("i", 4), ("2i", 32), ("i", 60))
        )
        first, at = at + 108 + 12 * vertices, at + 8 + size
        kinds |= set(data[first + 31 : first + 32 * polygons : 32])
        ids += struct.unpack_from("I", data, at - 4) if links else ()
    assert (kinds, ids) == ({0, 5, 64}, [7])


@pytest.mark.parametrize("name", [*NAMES, "mesh.bin"])
def test_an_export_replaces_an_earlier_one_and_nothing_else(tmp_path, name):
    for result in (baked(SLAB), THREE_FLOORS):
        export(result, tmp_path / name)
    (tmp_path / name).write_bytes(b"TESM" + bytes(200))
    with pytest.raises(Refused, match="not an exported navmesh"):
        export(THREE_FLOORS, tmp_path / name)


@pytest.mark.parametrize(
    ("triangles", "name", "start"),
    [(SLAB, "mesh.fbx", None), (ramp(60), "mesh.glb", None), (SLAB, "mesh.bin", (50, 0, 0))],
)
def test_an_unknown_format_or_an_empty_mesh_writes_nothing(tmp_path, triangles, name, start):
    with pytest.raises(Refused):
        export(baked(triangles), tmp_path / name, start=start)
    assert not list(tmp_path.iterdir())
