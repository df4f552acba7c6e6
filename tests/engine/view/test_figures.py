import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.view import figures, shapes
from engine.view.camera import Lens
from engine.view.creases import creases
from engine.view.geometry import Pose, Ray, X, Y, normals, rotate, turn_about, turn_between, unit
from engine.view.tiles import Tiles


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (shapes.BOX, 1),
        (shapes.SPHERE, 0.524),
        (shapes.CYLINDER, 0.785),
        (shapes.CONE, 0.262),
        (shapes.capsule(0.5, 2), 1.309),
    ],
)
def test_shapes_are_closed_and_face_outwards(shape, volume):
    assert np.linalg.det(shape.corners).sum() / 6 == pytest.approx(volume, rel=0.1)
    assert ((normals(shape.corners)[:, None] * shape.normals).sum(2) > 0.9).all()


@pytest.mark.parametrize("end", [(0, 1, 0), (0, -1, 0), (1, 2, 3)])
def test_a_turn_between_directions_works_for_opposites_too(end):
    assert rotate(turn_between(Y, end), Y) == pytest.approx(unit(end))


@pytest.mark.parametrize(("flat", "height"), [(False, 1), (True, 2)])
def test_a_sector_lies_on_the_ground_and_opens_about_its_facing(flat, height):
    rim = figures.sector((0, 0, 0), X, 5, 90, flat)[:, 1:].reshape(-1, 3)
    assert not rim[:, height].any()
    assert np.linalg.norm(rim, axis=1) == pytest.approx(5)
    assert rim[:, 0].min() == pytest.approx(5 * np.cos(np.pi / 4))


def test_a_ray_enters_a_turned_box_at_its_edge():
    box = Pose((0, 0, 0), tuple(turn_about(Y, np.pi / 4)), (2, 2, 2))
    assert Ray(X * 5, -X).to_box(box) == pytest.approx(5 - 2**0.5)
    assert Ray(X * 5 + Y * 1.1, -X).to_box(box) is None
    assert Ray(X * 5, X).to_box(box) is None


def test_a_boxs_edges_are_creases_and_its_diagonals_are_not():
    faces = figures.box_faces(Pose((40, 2, -7), size=(3, 1, 2))).astype("f4")
    assert creases(faces).tolist() == [[True, True, False], [False, True, True]] * 6


@given(st.floats(0, 6), st.floats(5, 80), st.booleans())
def test_tiles_leave_out_much_but_nothing_that_is_in_sight(yaw, distance, parallel):
    random = np.random.default_rng(1)
    items = random.uniform(-200, 200, (20_000, 1, 3)) * (1, 0.02, 1) + random.uniform(-1, 1, (20_000, 3, 3))
    lens, tiles = Lens(distance=distance, yaw=yaw, pitch=1.1, parallel=parallel), Tiles.of(items)
    drawn = np.zeros(len(items), bool)
    for start, length in zip(*tiles.in_sight(lens, None), strict=True):
        drawn[tiles.order[start : start + length]] = True
    pixels = lens.project(items).reshape(-1, 3, 2)
    assert drawn[((pixels >= 0) & (pixels <= (800, 600))).all(2).any(1)].all()
    assert drawn.mean() < 0.5
