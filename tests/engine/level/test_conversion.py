"""Other formats as glTF."""

import struct

import numpy as np
import pytest

from engine.level.conversion import to_glb
from engine.level.models import load_model
from engine.ogt.problems import Report

AN_L = [(0, 0, 0), (0, 0, 2), (1, 0, 2), (1, 0, 1), (2, 0, 1), (2, 0, 0)]


def ply(faces, form):
    header = (
        f"ply\nformat {form} 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    rows = [(len(face), *face) for face in faces]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for row in AN_L + rows)).encode()
    packed = (struct.pack(f"<B{row[0]}i", *row) for row in rows)
    return header.encode() + np.array(AN_L, "<f4").tobytes() + b"".join(packed)


@pytest.mark.parametrize(
    ("faces", "form", "area"),
    [
        ([(2, 3, 4, 5, 0, 1)], "ascii", 3),
        ([(2, 3, 4, 5, 0, 1)], "binary_little_endian", 3),
        ([(2, 3, 4, 5, 0, 1), (0, 1, 2)], "ascii", 4),
        ([(2, 3, 4, 0)], "binary_little_endian", 1),
        ([(0, 1, 2, 3)], "ascii", 1.5),
    ],
)
def test_the_faces_of_a_ply_keep_their_outlines_and_their_sides(tmp_path, faces, form, area):
    (tmp_path / "floor.ply").write_bytes(ply(faces, form))
    (tmp_path / "floor.glb").write_bytes(to_glb(tmp_path / "floor.ply", Report()))
    a, b, c = load_model(tmp_path / "floor.glb", Report()).corners.transpose(1, 0, 2)
    upwards = np.cross(b - a, c - a)[:, 1] / 2
    assert upwards.min() >= 0
    assert upwards.sum() == pytest.approx(area)
