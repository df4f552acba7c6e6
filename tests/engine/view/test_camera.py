import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.view.camera import FLIGHT_SECONDS, Camera, Lens, Mode
from engine.view.geometry import Box

ROOM = Box((100, 0, -30), (140, 6, -10))
pixels = st.tuples(st.floats(0, 800), st.floats(0, 600))
lenses = st.builds(
    Lens, distance=st.floats(1, 500), yaw=st.floats(-7, 7), pitch=st.floats(-1.5, 1.5), parallel=st.booleans()
)


@given(lenses, pixels)
def test_a_point_on_a_pixels_ray_is_drawn_on_that_pixel(lens, pixel):
    ray = lens.ray(pixel)
    point = ray.at(ray.to_plane(lens.target, lens.axes[2]))
    assert lens.project(point)[0] == pytest.approx(pixel, abs=1e-4)
    x, y, _, w = lens.projection @ lens.view @ np.append(point, 1)
    assert ((x / w + 1) * 400, (1 - y / w) * 300) == pytest.approx(pixel, abs=1e-4)


def test_a_point_behind_the_eye_has_no_pixel():
    lens = Lens()
    assert np.isnan(lens.project(lens.eye + lens.axes[2])).all()


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("size", [(900, 300), (300, 900)])
def test_a_framed_box_fills_the_view_whatever_its_size(mode, size):
    camera = Camera()
    camera.frame(ROOM)
    camera.set_mode(mode)
    camera.resize(*size)
    shares = np.abs(camera.lens.project(ROOM.pose.corners) / size - 0.5) * 2
    assert 0.8 < shares.max() < 1


@pytest.mark.parametrize("mode", [Mode.ORBIT, Mode.TOP])
def test_zooming_and_panning_hold_the_point_under_the_pointer(mode):
    camera, point = Camera(), (3, 1, -2)
    camera.set_mode(mode)
    before = camera.lens.project(point)[0]
    camera.zoom(0.4, point)
    assert camera.lens.project(point)[0] == pytest.approx(before)
    camera.pan(30, -12, point)
    assert camera.lens.project(point)[0] - before == pytest.approx((30, -12))


def test_orbiting_keeps_the_target_and_flying_keeps_the_eye():
    camera = Camera()
    eye = camera.eye
    camera.turn(50, 20)
    assert camera.lens.target == (0, 0, 0)
    assert camera.eye != pytest.approx(eye)
    camera.set_mode(Mode.FLY)
    eye, forward = camera.eye, camera.forward
    camera.turn(50, 20)
    assert camera.eye == pytest.approx(eye)
    assert camera.forward != pytest.approx(forward)


def test_a_flat_world_has_x_to_the_right_and_y_up():
    camera = Camera()
    camera.set_flat(True)
    camera.turn(80, 80)
    centre, right, up = camera.lens.project([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    assert right[0] - centre[0] == pytest.approx(centre[1] - up[1])
    assert right[0] > centre[0] and right[1] == pytest.approx(centre[1])


def test_a_flight_arrives_and_the_users_hand_stops_it():
    camera = Camera()
    camera.fly_to(ROOM)
    camera.advance(FLIGHT_SECONDS / 2)
    assert 0 < camera.lens.target[0] < 120
    camera.advance(FLIGHT_SECONDS)
    assert camera.lens.target == pytest.approx(ROOM.centre, abs=4) and not camera.in_flight
    camera.fly_to((0, 0, 0))
    camera.turn(1, 0)
    assert not camera.in_flight
