"""Small projects for the workbench's tests."""

import io

import numpy as np
from PIL import Image

from engine.level.gltf.writer import GltfBuilder
from engine.ogt.spelling import block, new_file
from engine.project.starters import new_project


def box(center, size):
    return block("box", f"center {center}", f"size {size}")


FLOOR = box("0 -0.5 0", "20 1 20")
DOOR_WALL = box("0 1.5 -5.3", "0.4 3 9.4"), box("0 1.5 5.3", "0.4 3 9.4")
"""Across the floor along x = 0, with a door 1.2 m wide at its middle."""
ROOMS = new_file("navmesh", "# Two rooms", block("agent", "radius  0.40  # as the guard"), FLOOR, *DOOR_WALL)
MAZE = new_file("stage", 'profile "2d"', block("grid", "width 8", "height 6"))
TILESET = new_file("tileset", 'texture "tiles.png"', "grid 16 16 2 1", "solid 1")
_ROWS = 'row "####"', 'row "#..#"', 'row "#..#"', 'row "####"'
MAP = new_file(
    "tilemap",
    "size 4 4",
    "tile 16 16",
    'tileset "tiles.ogt"',
    block("layer walls", "collision true", 'legend "#" 1', *_ROWS),
)


def stage(*lines):
    return new_file("stage", 'navmesh "nav/rooms.ogt"', *lines)


WEDGE = new_file("navmesh", box("0 -0.5 0", "16 1 16"), box("-2 0.75 1", "4.5 1.5 0.5"))
_WALKER = block("Transform", "position -6 0 1"), block("NavAgent", "target 5 0 1", "seeking true", "speed 2")
WEDGED = stage(block('entity "guard"', *_WALKER))
"""On `WEDGE`, this guard sticks at the wall's end."""


def quad_obj(half):
    return f"v -{half} 0 -{half}\nv -{half} 0 {half}\nv {half} 0 {half}\nv {half} 0 -{half}\nf 1 2 3 4\n"


def hall_glb(half=10, hidden=False):
    """A floor that is red in the west and green in the east, under a roof with a lamp on it."""
    builder, picture = GltfBuilder(), io.BytesIO()
    Image.fromarray(np.array([[(255, 0, 0)] * 8 + [(0, 255, 0)] * 8], "u1")).save(picture, "PNG")
    builder.add("images", bufferView=builder.view(picture.getvalue()), mimeType="image/png")
    look = {"baseColorTexture": {"index": builder.add("textures", source=0)}}
    places = np.array([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)])
    corners = np.insert((2 * places - 1) * half, 1, 0, axis=1)
    attributes = {"POSITION": builder.accessor(corners), "TEXCOORD_0": builder.accessor(places)}
    material = builder.add("materials", pbrMetallicRoughness=look)
    builder.add("meshes", primitives=[{"attributes": attributes, "material": material}])
    visibility = {"KHR_node_visibility": {"visible": not hidden}}
    builder.add("nodes", name="Floor", mesh=0)
    builder.add("nodes", name="Roof", mesh=0, translation=[0, 4, 0], children=[2], extensions=visibility)
    builder.add("nodes", name="Lamp", mesh=0, translation=[0, 3, 0], scale=[0.2, 1, 0.2])
    builder.add("scenes", nodes=[0, 1])
    return builder.as_glb()


def project_with(folder, files):
    new_project(folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
