"""Wavefront OBJ: its triangles, and its text tidied for a reader that is less careful."""

import io
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.level.files import read_bytes
from engine.level.mesh import MAX_COORDINATE, MAX_TRIANGLES, Mesh, check_triangle_count, indexed_mesh, join
from engine.level.polygons import triangulate
from engine.ogt.problems import Refused

MAX_FACE_CORNERS = 10_000
MAX_LINE_LENGTH = 1 << 20

_FIXES = {
    "v": "A vertex is three finite numbers, as in `v 1 0 -2.5`.",
    "f": f"A face is 3 to {MAX_FACE_CORNERS:,} vertices that come before it, as in `f 1 2 3`.",
}
_INDEXED = ("v", "vt", "vn")
_NAMING = ("o", "g", "usemtl", "mtllib")


def load_obj(path: Path) -> Mesh:
    lanes, triangles = array("f"), 0
    faces = defaultdict[int, "array[int]"](lambda: array("i"))  # by their number of corners
    for number, key, values in _statements(path, _FIXES):
        try:
            if key == "v":
                lanes.extend(_vertex(values))
            else:
                faces[len(values)].extend(_face(values, len(lanes) // 3))
                triangles += len(values) - 2
        except ValueError as error:
            message = f"This `{key}` line is damaged, cut short or out of range."
            raise Refused.file(path, "bad-obj", message, _FIXES[key], number) from error
        if triangles > MAX_TRIANGLES:
            check_triangle_count(path, triangles)
    vertices = np.array(lanes, np.float32).reshape(-1, 3)
    polygons = (np.array(corners).reshape(-1, sides) for sides, corners in faces.items())
    return join(indexed_mesh(vertices, triangulate(vertices, alike)) for alike in polygons)


def tidied_obj(path: Path) -> str:
    """The text with indices counted from the start, and concave faces cut up. Raises as `load_obj` does."""
    load_obj(path)
    lines, vertices = list[str](), list[tuple[float, float, float]]()
    counts = dict.fromkeys(_INDEXED, 0)
    polygons = defaultdict[int, list[tuple[int, list[str]]]](list)  # by their number of corners
    for _, key, values in _statements(path, ("f", *_INDEXED, *_NAMING)):
        if key == "f":
            values = [_from_the_start(corner, counts) if "-" in corner else corner for corner in values]
            if len(values) > 3:
                polygons[len(values)].append((len(lines), values))
        elif key in counts:
            counts[key] += 1
            vertices += [_vertex(values)] if key == "v" else []
        lines.append(" ".join([key, *values]))
    points = np.array(vertices, np.float32)
    for alike in polygons.values():
        for line, faces in _cut_up(points, alike).items():
            lines[line] = "\n".join(faces)
    return "\n".join(lines)


def _from_the_start(corner: str, counts: dict[str, int]) -> str:
    return "/".join(
        str(count + 1 - int(index[1:])) if index[:1] == "-" and index[1:].isdecimal() else index
        for index, count in zip(corner.split("/"), counts.values(), strict=False)
    )


def _cut_up(points: Array, polygons: list[tuple[int, list[str]]]) -> dict[int, list[str]]:
    """The triangles' `f` lines for each line of a polygon. The polygons have equally many corners."""
    corners, sides = [corner for _, face in polygons for corner in face], len(polygons[0][1])
    faces = {line: list[str]() for line, _ in polygons}
    own = points[[int(corner.partition("/")[0]) - 1 for corner in corners]]
    for a, b, c in triangulate(own, np.arange(len(own)).reshape(-1, sides)).tolist():
        faces[polygons[a // sides][0]].append(f"f {corners[a]} {corners[b]} {corners[c]}")
    return faces


def _statements(path: Path, keys: Collection[str]) -> Iterator[tuple[int, str, list[str]]]:
    carried = ""
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(read_bytes(path)), "utf-8-sig", "replace"), 1):
        line = carried + line.partition("#")[0].rstrip()
        if len(line) > MAX_LINE_LENGTH or "\0" in line:
            raise Refused.file(path, "bad-obj", "This is not OBJ text.", "Save it as UTF-8 OBJ.", number)
        if line.endswith("\\"):
            carried = line[:-1] + " "
            continue
        carried, words = "", line.split()
        if words and words[0] in keys:
            yield number, words[0], words[1:]


def _vertex(values: list[str]) -> tuple[float, float, float]:
    x, y, z = map(float, values[:3])
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE):
        raise ValueError
    return x, y, z


def _face(values: list[str], known: int) -> list[int]:
    numbers = [int(value.partition("/")[0]) for value in values]
    corners = [number - 1 if number > 0 else known + number for number in numbers]
    if not (3 <= len(corners) <= MAX_FACE_CORNERS and min(corners) >= 0 and max(corners) < known):
        raise ValueError
    return corners
