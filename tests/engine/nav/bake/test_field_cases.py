"""Faults that people have met in other bakers."""

import math

import numpy as np
import pytest
from pytest import approx

from engine.level.models import load_model
from engine.nav.bake.findings import review
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Refused, Report
from tests.engine.nav.levels import SLAB, baked, box, pieces, quad, wall_with_door

DEFAULTS = BakeSettings()
ROOM = np.concatenate([SLAB, wall_with_door(0, 2)])


def test_a_floor_of_separate_boxes_has_no_seams():
    boxes = [box((x + 0.5, -0.5, z + 0.5), (1, 1, 1)) for x in range(8) for z in range(8)]
    result = baked(*boxes, settings=DEFAULTS, radius=0.1, cell_size=0.05, cell_height=0.025)
    assert [piece.area for piece in pieces(result)] == [approx(7.7**2, rel=1e-5)]
    for start, end in [
        ((0.5, 0, 0.5), (7.5, 0, 7.5)),
        ((7.5, 0, 0.5), (0.5, 0, 7.5)),
        ((0.3, 0, 1), (7, 0, 6)),
    ]:
        assert MeshQuery(result).find_path(start, end).length == approx(math.dist(start, end), rel=0.01)


def test_a_target_overhead_is_reached_only_by_a_ramp():
    slabs = box((0, -0.1, 0), (6, 0.2, 6)), box((0, 2.9, 0), (6, 0.2, 6))
    path = MeshQuery(baked(*slabs, settings=DEFAULTS)).find_path((0, 0, 0), (0, 3, 0))
    assert not path.complete
    assert path.points[:, 1].max() < 0.2

    ramp, yard = quad(3, 9, -1.5, 1.5, 3, -3), quad(3, 12, -3, 5)
    query = MeshQuery(baked(*slabs, ramp, yard, settings=DEFAULTS))
    path = query.find_path((0, 0, 0), (0, 3, 0))
    assert path.complete
    assert path.points[:, 0].max() > 8
    assert len(query.find_path((-2, 0, -2), (2, 0, 2)).points) == 2


def test_a_door_that_coarse_cells_close_is_pointed_at():
    rooms = SLAB, wall_with_door(1, 2.1, thickness=0.2)
    assert len(pieces(baked(*rooms, settings=DEFAULTS, cell_size=0.1))) == 1
    coarse = baked(*rooms, settings=DEFAULTS, cell_size=0.5)
    assert len(pieces(coarse)) == 2
    door = review(coarse)[0]
    assert door.code == "narrow-door"
    assert door.point[::2] == approx((0, 1.55), abs=0.5)
    assert "radius 0.4 rounds to 1 cell and needs 3. It measures 1.1 m" in door.message


@pytest.mark.parametrize(
    ("triangles", "radius", "cause", "fix"),
    [
        (box((0, 0, 0), (1, 1, 1)), 0.5, "radius 0.5 rounds to 3 cells and needs 7", "scale"),
        (quad(-5, 5, -5, 5)[:, ::-1], 0.4, "clockwise", "Flip"),
        (quad(-5, 5, -5, 5)[..., [0, 2, 1]] * [1, -1, 1], 0.4, "Z-up", "quaternion"),
        (ROOM[..., [0, 2, 1]] * [1, -1, 1], 0.4, "Z-up", "quaternion"),
    ],
)
def test_a_bake_with_next_to_no_floor_names_the_likely_cause(triangles, radius, cause, fix):
    finding = review(baked(triangles, settings=DEFAULTS, radius=radius))[0]
    assert (finding.is_warning, cause in finding.message, fix in finding.fix) == (True, True, True), finding


def test_a_level_in_centimetres_is_named_as_such():
    with pytest.raises(Refused, match="centimetres"):
        baked(ROOM * 100, settings=DEFAULTS)
    assert "centimetres" in review(baked(ROOM * 100, settings=DEFAULTS, cell_size=5))[0].message


def test_a_level_of_mirrored_pieces_is_walkable(corpus):
    report = Report()
    result = baked(load_model(corpus / "meshes/bridges.glb", report).corners, settings=DEFAULTS)
    assert pieces(result)[0].area > 50
    assert [problem.code for problem in report] == ["gltf-mirrored"]


def test_a_stray_triangle_far_below_does_not_move_the_floor():
    stray = np.float32([[(0, -2000, 0), (0, -2000, 1), (1, -2000, 0)]])
    (piece,) = pieces(baked(ROOM, stray, settings=DEFAULTS))
    assert -0.001 <= piece.point[1] <= 0.101
