import shutil

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from engine.level.terrain import read_terrain
from tests.engine.level.samples import codes, png_claiming, read_with, refusal, write_ogt

ORIGIN = (0, 0, 0)


def terrain_of(folder, pixels, *lines):
    Image.fromarray(pixels).save(folder / "land.png")
    return read_with(
        read_terrain, write_ogt(folder / "land.ogt", "terrain", "\n".join(['heightmap "land.png"', *lines]))
    )


@pytest.mark.parametrize(
    ("pixels", "height"),
    [
        (np.uint16([[0, 1000], [0, 0]]), 100 * 1000 / 65535),
        (np.uint8([[0, 51], [0, 0]]), 20),
        (np.uint8([[(0, 0, 0), (51, 51, 51)], [(0, 0, 0)] * 2]), 20),
    ],
)
def test_the_top_right_pixel_is_at_plus_x_minus_z(tmp_path, pixels, height):
    points = terrain_of(tmp_path, pixels)[0].mesh(ORIGIN).corners.reshape(-1, 3)
    assert points[points[:, 1] != 0].tolist() == [pytest.approx([0.5, height, -0.5])]  # so off the diagonal


def test_it_is_centred_sized_and_cut_short_at_the_last_step(tmp_path):
    terrain, report = terrain_of(
        tmp_path, np.full((4, 6), 255, "u1"), "height -4 20", "size 10 30", "tile 128"
    )
    mesh = terrain.mesh((100, 1, 0), step=2)
    assert (len(mesh), mesh.area, set(mesh.normals()[:, 1]), report) == (12, 300, {1}, [])
    assert [np.unique(axis).tolist() for axis in mesh.corners.T] == [[95, 99, 103, 105], [21], [-15, 5, 15]]


def test_quads_that_miss_the_bounds_are_left_out(tmp_path):
    terrain, _ = terrain_of(tmp_path, np.zeros((11, 11), "u1"))
    low, high = terrain.mesh(ORIGIN, bounds=((0.5, 9, -9), (2.5, 9, -3.5))).bounds
    assert (low.tolist(), high.tolist()) == ([0, 0, -5], [3, 0, -3])
    assert len(terrain.mesh(ORIGIN, bounds=((20, 0, 0), (30, 0, 1)))) == 0


def test_a_quad_goes_when_over_half_its_cells_are_holes(tmp_path):
    holes = np.full((2, 4, 4), 255, "u1")
    holes[0, :, :3], holes[1, 0, 3], holes[1, 3, :2] = 127, 0, 0
    Image.fromarray(holes.repeat(3, axis=0)).save(tmp_path / "holes.png")
    terrain, _ = terrain_of(tmp_path, np.zeros((3, 5), "u1"), 'holes "holes.png"')
    assert (terrain.mesh(ORIGIN).area, terrain.mesh(ORIGIN, step=2).bounds[0][0]) == (3, 0)


def test_too_many_triangles_names_a_step_that_fits(tmp_path):
    terrain, _ = terrain_of(tmp_path, np.zeros((2049, 2049), "u1"))
    assert "`step 2`" in refusal(terrain.mesh, ORIGIN).fix


@pytest.mark.parametrize(
    ("body", "code", "is_error"),
    [
        ("generate {\n seed 1\n}", "generated-terrain", False),
        ('heightmap "land.EXR"', "exr-terrain", False),
        ("height 0 1", "terrain-source", True),
        ('heightmap "gone.png"', "missing-file", True),
        ('heightmap "huge.png"\nsize 0 5', "bad-value", True),
        ('heightmap "huge.png"\nheigth 0 5', "unknown-entry", True),
        ('heightmap "huge.png"', "too-large", True),
        ('heightmap "large.png"', "too-large", True),
        ('heightmap "cut.png"', "bad-image", True),
        ('heightmap "land.ogt"', "bad-image", True),
    ],
)
def test_what_cannot_be_baked_is_named(tmp_path, body, code, is_error):
    for name, data in {
        "huge": png_claiming(2**30),
        "large": png_claiming(10_000),
        "cut": png_claiming(9)[:44],
    }.items():
        (tmp_path / f"{name}.png").write_bytes(data)
    terrain, report = read_with(read_terrain, write_ogt(tmp_path / "land.ogt", "terrain", body))
    assert (terrain, codes(report), bool(report.errors)) == (None, [code], is_error)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bits_are_kept_whatever_the_channels(tmp_path, channels):
    shades = np.tile(np.arange(300, 556, dtype=np.uint16), (4, 1))
    (tmp_path / "land.png").write_bytes(imagecodecs.png_encode(np.dstack([shades] * channels)))
    terrain, _ = read_with(read_terrain, write_ogt(tmp_path / "land.ogt", "terrain", 'heightmap "land.png"'))
    assert np.array_equal(terrain.samples, shades)


def test_a_grey_heightmap_with_alpha_has_all_its_heights(tmp_path, samples):
    shutil.copy(samples / "grey16_alpha.png", tmp_path / "land.png")
    terrain, _ = read_with(read_terrain, write_ogt(tmp_path / "land.ogt", "terrain", 'heightmap "land.png"'))
    assert len(np.unique(terrain.samples)) == 256
