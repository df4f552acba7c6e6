"""Origin's conformance scenarios 1 to 10, and the other rules of its bake."""

import numpy as np
import pytest
from pytest import approx

from engine.nav.bake.baker import bake, bake_file, bake_flat
from engine.nav.bake.debug_draw import BakeStep, step_view
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.navmesh_file import read_navmesh
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.parser import load
from engine.ogt.problems import Refused, Report
from tests.engine.nav.levels import SLAB, F, baked, box, pieces, quad, ramp, wall_with_door


def corners(piece):
    return [*piece.bounds.low, *piece.bounds.high]


def levels(result):
    return sorted(piece.point[1] for piece in pieces(result))


def refusal(*parts, **changes):
    with pytest.raises(Refused) as raised:
        baked(*parts, **changes)
    return raised.value.problems[0]


def test_1_too_many_columns_are_refused_with_a_cell_size_that_fits():
    problem = refusal(SLAB, cell_size=0.002)
    assert problem.code == "too-many-columns"
    assert "5,000 × 5,000" in problem.message
    assert "`cellSize` to 0.0026" in problem.fix


@pytest.mark.parametrize(
    ("triangles", "changes", "code"),
    [
        (SLAB[:0], {}, "no-triangles"),
        (SLAB * np.float32([1, np.nan, 1]), {}, "not-finite"),
        (SLAB + np.float32([np.inf, 0, 0]), {}, "not-finite"),
        (SLAB * np.float32(6e37), {}, "too-many-columns"),
        (SLAB, {"cell_size": 1e-40}, "too-many-columns"),
        (SLAB, {"cell_height": 1e-9}, "too-many-levels"),
        (SLAB, {"cell_height": 0}, "bad-cell"),
        (SLAB, {"radius": 1e30}, "radius-too-large"),
    ],
)
def test_unusable_input_is_refused(triangles, changes, code):
    assert refusal(triangles, **changes).code == code


@pytest.mark.parametrize(("radius", "edge"), [(0.5, 4.25), (0.3, 4.25), (0, 4.75)])
def test_3_a_slab_keeps_its_margin(radius, edge):
    result = baked(SLAB, radius=radius)
    assert (result.lattice.columns, len(result.tiles)) == ((40, 40), 4)
    assert [corners(piece) for piece in pieces(result)] == [[-edge, 0.125, -edge, edge, 0.125, edge]]
    assert surface.area(result.mesh) == approx((2 * edge) ** 2)


def test_4_only_a_face_that_looks_up_is_floor():
    floor = quad(-5, 5, -5, 5)
    assert [corners(piece) for piece in pieces(baked(floor))] == [[-4.25, 0.125, -4.25, 4.25, 0.125, 4.25]]
    assert len(baked(floor[:, ::-1]).mesh.polygons) == 0


def test_5_a_step_joins_up_to_the_climb():
    assert len(pieces(baked(SLAB, box((2.5, 0.25, 0), (5, 0.5, 10))))) == 1
    low, high = pieces(baked(SLAB, box((2.5, 0.3125, 0), (5, 0.625, 10))))
    assert low.bounds.high[:2] == (-0.5, 0.125)
    assert high.bounds.low[:2] == (0.75, 0.75)


def test_6_a_tall_solid_holds_a_sealed_island():
    assert levels(baked(SLAB, box((0, 1.5, 0), (4, 3, 4)))) == [0.125, 0.125, 3.125]
    assert levels(baked(SLAB, box((0, 0.5, 0), (4, 1, 4)))) == [0.125, 1.125]


def test_7_a_beam_cuts_the_floor_only_below_the_agents_height():
    assert levels(baked(SLAB, box((0, 2.25, 0), (2, 0.25, 10)))) == [0.125, 2.5]
    assert levels(baked(SLAB, box((0, 2.125, 0), (2, 0.25, 10)))) == [0.125, 0.125, 2.375]


@pytest.mark.parametrize(("end", "count"), [(1.5, 1), (1.25, 2)])
def test_8_a_doorway_needs_twice_the_radius_and_one(end, count):
    assert len(pieces(baked(SLAB, wall_with_door(0, end)))) == count


@pytest.mark.parametrize(
    ("degrees", "climb", "count"), [(40, 0.5, 1), (45, 0.5, 1), (50, 0.5, 0), (40, 0.25, 0)]
)
def test_9_a_ramp_needs_both_slope_and_climb(degrees, climb, count):
    assert len(pieces(baked(ramp(degrees), climb=climb))) == count


def test_10_origins_own_yard(corpus):
    path = corpus / "ogt/levels/ai-nav/assets/nav/yard.ogt"
    assets, report = Assets.around(path), Report()
    result = bake_file(read_navmesh(load(path), assets, report), assets, report)
    assert not report
    assert (len(result.triangles), result.lattice.columns, len(result.tiles)) == (24, (96, 96), 9)
    assert [corners(piece) for piece in pieces(result)] == [
        approx([-11.25, 0.1, -11.25, 11.25, 0.1, 11.25], abs=1e-5)
    ]
    view = step_view(result, BakeStep.ERODED)
    floor = view.boxes[view.labels == 0]
    assert (floor[:, 1] - floor[:, 0])[:, ::2].prod(axis=1).sum() == 7872 * 0.25**2
    walls = surface.edges(result.mesh)
    hole = np.array([point for point in walls[0][walls[1]].reshape(-1, 3) if abs(point).max() < 11])
    assert [*hole.min(axis=0)[::2], *hole.max(axis=0)[::2]] == approx([-4, -5.5, -2, 1.75], abs=1.3 * 0.25)


def test_a_kerb_becomes_floor():
    steep_kerb = quad(0, 0.2, -5, 5, y=0.27, rise=0.21)
    assert len(pieces(baked(SLAB, steep_kerb))) == 1
    assert len(pieces(baked(SLAB, steep_kerb + np.float32([0, 0.25, 0])))) == 2


def test_a_one_cell_island_is_kept():
    (piece,) = pieces(baked(quad(0, 1.75, 0, 1.75)))
    assert piece.area == 0.25**2 / 2  # straightening leaves three of its corners


def test_bounds_reach_an_agents_height_over_their_top():
    floors = [quad(-5, 5, -5, 5, y) for y in (-3, 0, 2.5, 6)]
    result = baked(*floors, bounds=Bounds((-2, -1, -3), (2, 1, 3)))
    assert levels(result) == [0.125, 2.625]
    assert pieces(result)[0].bounds.high[::2] == (1.25, 2.25)


def test_many_floors_above_one_another_all_bake():
    assert len(pieces(baked(*(quad(-5, 5, -5, 5, 3 * storey) for storey in range(40))))) == 40


@pytest.mark.parametrize(
    "changes",
    [
        {"climb": 1e30},
        {"height": 1e30},
        {"height": -1},
        {"slope": 400},
        {"max_error": 1e30},
        {"max_error": -1},
    ],
)
def test_absurd_settings_still_bake_the_slab(changes):
    assert surface.area(baked(quad(-5, 5, -5, 5), **changes).mesh) >= 8.5**2 / 2


def test_inverted_bounds_bake_nothing():
    assert not pieces(baked(SLAB, bounds=Bounds((5, 5, 5), (-5, -5, -5))))


def test_a_triangle_far_larger_than_the_bounds_is_clipped():
    result = bake(quad(-1e9, 1e9, -1e9, 1e9), F, Bounds((-5, -1, -5), (5, 1, 5)))
    assert surface.area(result.mesh) == 8.5**2


def test_a_flat_mesh_goes_round_its_blockers_and_not_onto_or_into_them():
    kerb, house = Bounds((-8, 0, -2), (-4, 0.2, 2)), Bounds((0, 0, -3), (6, 3, 3))
    overhead = Bounds((-10, 2.5, 4), (10, 2.6, 8))
    result = bake_flat(Bounds((-10, -1, -10), (10, 0, 10)), [kerb, house, overhead])
    assert (result.settings.cell_size, result.settings.radius) == (0.25, BakeSettings().radius)
    assert levels(result) == [approx(0.1, abs=0.051)]
    assert MeshQuery(result).nearest((-6, 0, 0), (1, 1, 1)) is None
    assert MeshQuery(result).find_path((-1, 0, 0), (7, 0, 0)).length > 12
