"""Small files of our own for the level readers."""

import struct
import zlib

import numpy as np
import pytest

from engine.level.gltf.writer import GltfBuilder
from engine.ogt.assets import Assets
from engine.ogt.parser import load
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import new_file

QUAD = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)])
"""A square metre of floor, facing up."""
QUAD_INDICES = [0, 1, 2, 0, 2, 3]


def quad_gltf(**node):
    builder = GltfBuilder()
    primitive = {
        "attributes": {"POSITION": builder.accessor(QUAD)},
        "indices": builder.accessor(QUAD_INDICES, "u2"),
    }
    builder.add(
        "scenes", nodes=[builder.add("nodes", mesh=builder.add("meshes", primitives=[primitive]), **node)]
    )
    return builder


def saved(builder, folder, name="model.glb"):
    (folder / name).write_bytes(builder.as_glb() if name.lower().endswith(".glb") else builder.as_gltf())
    return folder / name


def write_ogt(path, file_type, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(new_file(file_type, body))
    return path


def read_with(reader, path):
    """What a reader makes of a file, and its report."""
    report = Report()
    return reader(load(path), Assets.around(path), report), report


def codes(report):
    return [problem.code for problem in report]


def refusal(call, *arguments):
    """The first problem of a call that must be refused, with a fix."""
    with pytest.raises(Refused) as caught:
        call(*arguments)
    assert caught.value.problems[0].fix
    return caught.value.problems[0]


def png_claiming(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"\0")) + chunk(b"IEND", b"")


ODD_VALUES = [
    None,
    -1,
    0,
    1,
    2,
    3,
    7,
    2**31,
    2**40,
    10**30,
    1e308,
    float("nan"),
    0.5,
    "",
    "x",
    [],
    [0],
    {},
    True,
]


def mutate(tree, random):
    """Swap one value of a JSON tree for an odd one, or drop it."""
    places, waiting = [], [tree]
    while waiting:
        parent = waiting.pop()
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            places.append((parent, key))
            if isinstance(parent[key], dict | list):
                waiting.append(parent[key])
    parent, key = random.choice(places)
    if random.random() < 0.2:
        del parent[key]
    else:
        value = random.choice(ODD_VALUES)
        parent[key] = value.copy() if isinstance(value, list | dict) else value
