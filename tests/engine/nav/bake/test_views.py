"""The stages as a viewer gets them, and floor gained and lost."""

import numpy as np
import pytest
from pytest import approx

from engine.nav.bake.changes import floor_changes
from engine.nav.bake.debug_draw import BakeStep, step_view
from engine.nav.mesh import surface
from tests.engine.nav.levels import SLAB, baked, box, jumble, quad, ramp


def areas(view):
    sizes = (view.boxes[:, 1] - view.boxes[:, 0])[:, ::2].prod(axis=1)
    return {view.legend[label]: sizes[view.labels == label].sum() for label in np.unique(view.labels)}


@pytest.mark.parametrize("stage", BakeStep)
@pytest.mark.parametrize("triangles", [jumble(1), ramp(60)], ids=["jumble", "empty"])
def test_every_stage_has_a_label_for_each_shape(stage, triangles):
    view = step_view(baked(triangles, cell_size=0.1), stage)
    assert len(view.labels) == len(view.triangles) + len(view.boxes) + len(view.lines)
    assert len(view.labels) or len(triangles) == 2
    assert not view.legend or view.labels.max(initial=0) < len(view.legend)


def test_the_stages_of_a_slab():
    result = baked(quad(-5, 5, -5, 5))
    assert step_view(result, BakeStep.VOXELS).boxes.tolist() == [[[-5, 0, -5], [5, 0.125, 5]]]
    assert areas(step_view(result, BakeStep.WALKABLE)) == {"Floor": 9.5**2, "Ledge": 10**2 - 9.5**2}
    assert list(areas(step_view(result, BakeStep.ERODED)).values()) == [8.5**2, 9.5**2 - 8.5**2]
    assert sorted(step_view(result, BakeStep.REGIONS).labels) == [0, 1, 2, 3]
    outlines = step_view(result, BakeStep.OUTLINES)
    lengths = np.linalg.norm(outlines.lines[:, 1] - outlines.lines[:, 0], axis=1)
    assert np.bincount(outlines.labels, lengths).tolist() == [4 * 8.5, 0, 4 * 8.5]


def test_slopes_are_told_apart():
    view = step_view(baked(ramp(10), ramp(60), ramp(10)[:, ::-1], ramp(40), climb=0.25), BakeStep.SLOPE)
    assert [view.legend[label] for label in view.labels[::2]] == list(view.legend)


def test_a_smaller_radius_only_gains_floor():
    wide, slim = baked(SLAB), baked(SLAB, radius=0)
    changes = floor_changes(wide, slim)
    assert (changes.gained_area, changes.lost_area) == (approx(9.5**2 - 8.5**2), 0)
    assert floor_changes(slim, wide).lost.tolist() == changes.gained.tolist()


def test_floor_lost_along_slanting_edges_is_all_counted():
    slab = box((0, -0.5, 0), (10, 1, 10), 45)
    before, after = baked(slab, cell_size=0.2), baked(slab, cell_size=0.2, radius=1)
    lost = surface.area(before.mesh) - surface.area(after.mesh)
    assert floor_changes(before, after).lost_area == approx(lost, rel=0.02)


def test_floor_that_moves_upstairs_is_both_lost_and_gained():
    before, after = baked(SLAB), baked(SLAB, box((0, 0.75, 0), (4, 1.5, 4)), max_error=0, cell_size=0.125)
    changes = floor_changes(before, after)
    assert changes.gained_area - changes.lost_area == approx(
        surface.area(after.mesh) - surface.area(before.mesh)
    )
    assert set(changes.lost[..., 1].ravel()) == {0.125}
    assert 1.625 in changes.gained[..., 1]
