"""Writes the demo's guard, imp and hero: low-poly, skinned, facing +Z with their feet at the origin."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import resources
from engine.arrays import Array, Vec3
from engine.level.gltf.writer import Colour, GltfBuilder
from engine.level.mesh import Mesh, placement

SIDES = {"L": 1, "R": -1}
FACETS = 6
KEYS = 16


class Joint(NamedTuple):
    parent: str | None
    at: Vec3
    """In the model's space, for a figure of ordinary proportions."""


SKELETON = {
    "Hips": Joint(None, (0, 0.92, 0)),
    "Chest": Joint("Hips", (0, 1.1, 0)),
    "Head": Joint("Chest", (0, 1.48, 0)),
    **{f"Arm.{side}": Joint("Chest", (0.26 * x, 1.4, 0)) for side, x in SIDES.items()},
    **{f"Forearm.{side}": Joint(f"Arm.{side}", (0.29 * x, 1.13, 0)) for side, x in SIDES.items()},
    **{f"Thigh.{side}": Joint("Hips", (0.1 * x, 0.9, 0)) for side, x in SIDES.items()},
    **{f"Shin.{side}": Joint(f"Thigh.{side}", (0.1 * x, 0.5, 0)) for side, x in SIDES.items()},
}


class Ring(NamedTuple):
    """A level cross-section of a limb. Its vertices are shared equally among its joints."""

    centre: Vec3
    half_width: float
    half_depth: float
    joints: tuple[str, ...]


class Limb(NamedTuple):
    colour: str
    rings: tuple[Ring, ...]
    """From the lowest up."""


@dataclass(frozen=True)
class Character:
    name: str
    height: float
    girth: float
    stoop: float
    """Degrees that it leans forward."""
    limbs: tuple[Limb, ...]


class Gait(NamedTuple):
    """A cycle of two steps. Angles are in degrees."""

    seconds: float
    stride: float
    knee: float
    arm: float
    elbow: float
    lean: float
    bounce: float
    glance: float = 0


GAITS = {
    "Idle": Gait(3.2, stride=0, knee=0, arm=2, elbow=10, lean=0, bounce=0.004, glance=22),
    "Walk": Gait(0.9, stride=26, knee=42, arm=20, elbow=18, lean=3, bounce=0.04),
    "Run": Gait(0.56, stride=44, knee=88, arm=42, elbow=70, lean=14, bounce=0.07),
}


def rigid(colour: str, joint: str, *sections: tuple[float, float, float, float, float]) -> Limb:
    """A limb on one joint, from sections of x, y, z, half width and half depth."""
    return Limb(colour, tuple(Ring((x, y, z), wide, deep, (joint,)) for x, y, z, wide, deep in sections))


def body(tunic: str, sleeves: str, legs: str, boots: str, skin: str, eyes: str) -> tuple[Limb, ...]:
    trunk = (
        Ring((0, 0.78, 0), 0.23, 0.16, ("Hips",)),
        Ring((0, 1.05, 0), 0.18, 0.13, ("Hips", "Chest")),
        Ring((0, 1.38, 0), 0.25, 0.16, ("Chest",)),
        Ring((0, 1.48, 0), 0.1, 0.08, ("Chest",)),
    )
    limbs = [
        Limb(tunic, trunk),
        rigid(boots, "Hips", (0, 0.97, 0, 0.21, 0.15), (0, 1.03, 0, 0.2, 0.145)),
        rigid(
            skin, "Head", (0, 1.47, 0.02, 0.08, 0.08), (0, 1.58, 0.01, 0.13, 0.13), (0, 1.73, 0, 0.11, 0.11)
        ),
    ]
    for side, x in SIDES.items():
        arm, forearm, thigh, shin = (f"{bone}.{side}" for bone in ("Arm", "Forearm", "Thigh", "Shin"))
        sleeve = (
            Ring((0.3 * x, 0.9, 0), 0.05, 0.05, (forearm,)),
            Ring((0.29 * x, 1.13, 0), 0.06, 0.06, (arm, forearm)),
            Ring((0.26 * x, 1.43, 0), 0.08, 0.08, (arm,)),
        )
        leg = (
            Ring((0.1 * x, 0.25, 0), 0.065, 0.07, (shin,)),
            Ring((0.1 * x, 0.5, 0), 0.08, 0.085, (thigh, shin)),
            Ring((0.1 * x, 0.9, 0), 0.1, 0.11, (thigh,)),
        )
        foot = (
            (0.1 * x, 0, 0.05, 0.08, 0.16),
            (0.1 * x, 0.1, 0.01, 0.07, 0.09),
            (0.1 * x, 0.3, 0, 0.085, 0.09),
        )
        limbs += [
            Limb(sleeves, sleeve),
            Limb(legs, leg),
            rigid(boots, shin, *foot),
            rigid(skin, forearm, (0.3 * x, 0.79, 0, 0.04, 0.05), (0.3 * x, 0.9, 0, 0.05, 0.06)),
            rigid(eyes, "Head", (0.042 * x, 1.595, 0.115, 0.022, 0.02), (0.042 * x, 1.63, 0.11, 0.022, 0.02)),
        ]
    return tuple(limbs)


def guard() -> Character:
    steel, wood = "#b4bcc8", "#7a5636"
    gear = (
        rigid(steel, "Head", (0, 1.65, 0, 0.21, 0.21), (0, 1.69, 0, 0.14, 0.14), (0, 1.8, 0, 0.04, 0.04)),
        rigid(wood, "Forearm.R", (-0.3, 0.78, 0.1, 0.02, 0.02), (-0.3, 0.9, 0.1, 0.02, 0.02)),
        rigid(
            steel,
            "Forearm.R",
            (-0.3, 0.3, 0.28, 0, 0),
            (-0.3, 0.4, 0.24, 0.015, 0.04),
            (-0.3, 0.8, 0.08, 0.015, 0.04),
        ),
        rigid(
            "#e0b048",
            "Forearm.L",
            (0.37, 0.72, 0, 0.01, 0.02),
            (0.38, 0.95, 0, 0.03, 0.22),
            (0.37, 1.2, 0, 0.03, 0.22),
        ),
    )
    return Character(
        "guard", 1.8, 1.1, 0, (*body("#3f6fc4", steel, "#4a505e", "#3a2c22", "#e3b08c", "#20222a"), *gear)
    )


def imp() -> Character:
    hide, dark, horn = "#d4503c", "#7c2a26", "#f0e2c0"
    parts = [
        rigid(dark, "Hips", (0, 0.5, -0.6, 0, 0), (0, 0.62, -0.32, 0.04, 0.05), (0, 0.95, -0.1, 0.05, 0.07))
    ]
    for x in SIDES.values():
        horns = (
            (0.08 * x, 1.68, 0, 0.045, 0.045),
            (0.15 * x, 1.82, 0.01, 0.03, 0.03),
            (0.12 * x, 1.96, 0.05, 0, 0),
        )
        wing = (
            (0.08 * x, 1.05, -0.14, 0, 0),
            (0.26 * x, 1.42, -0.22, 0.2, 0.015),
            (0.46 * x, 1.72, -0.3, 0, 0),
        )
        parts += [rigid(horn, "Head", *horns), rigid(dark, "Chest", *wing)]
    return Character("imp", 1.0, 1.6, 12, (*body(hide, hide, dark, "#40181a", hide, "#ffe14a"), *parts))


def hero() -> Character:
    cloak = "#2f8f62"
    cape = (
        Ring((0, 0.6, -0.27), 0.3, 0.03, ("Hips", "Chest")),
        Ring((0, 1.1, -0.19), 0.28, 0.04, ("Chest",)),
        Ring((0, 1.46, -0.08), 0.24, 0.08, ("Chest",)),
    )
    hood = (0, 1.47, -0.05, 0.15, 0.12), (0, 1.67, -0.025, 0.16, 0.14), (0, 1.79, -0.02, 0.06, 0.09)
    limbs = body("#58b987", "#e6dcc4", "#5a4636", "#33271f", "#eec09c", "#20222a")
    return Character("hero", 1.7, 1.0, 4, (*limbs, Limb(cloak, cape), rigid(cloak, "Head", *hood)))


def skinned_triangles(limb: Limb) -> tuple[Array, Array, Array]:
    """Each corner's position, four joints and four weights."""
    angles = np.arange(FACETS) * math.tau / FACETS
    circle = np.stack([np.cos(angles), np.zeros(FACETS), -np.sin(angles)], axis=1)
    points = np.concatenate(
        [ring.centre + circle * (ring.half_width, 0, ring.half_depth) for ring in limb.rings]
    )
    joints, weights = np.zeros((2, len(limb.rings), 4))
    for row, ring in enumerate(limb.rings):
        joints[row, : len(ring.joints)] = [list(SKELETON).index(name) for name in ring.joints]
        weights[row, : len(ring.joints)] = 1 / len(ring.joints)
    top = len(points) - FACETS
    faces = [face for i in range(1, FACETS - 1) for face in ((0, i + 1, i), (top, top + i, top + i + 1))]
    for here in range(top):
        beside = here - here % FACETS + (here + 1) % FACETS
        faces += [(here, beside, beside + FACETS), (here, beside + FACETS, here + FACETS)]
    triangles = np.array(faces)
    corners = triangles[Mesh(points[triangles]).normals().any(axis=1)].ravel()  # a ring may be a point
    return points[corners], joints[corners // FACETS], weights[corners // FACETS]


def linear_colour(code: str) -> Colour:
    red, green, blue = (round((byte / 255) ** 2.2, 4) for byte in bytes.fromhex(code[1:]))
    return red, green, blue, 1.0


def add_mesh(builder: GltfBuilder, character: Character, stretch: Array) -> int:
    by_colour, primitives = defaultdict(list), []
    for limb in character.limbs:
        by_colour[limb.colour].append(skinned_triangles(limb))
    for colour, parts in by_colour.items():
        points, joints, weights = map(np.concatenate, zip(*parts, strict=True))
        attributes = {
            "POSITION": builder.accessor(points * stretch),
            "JOINTS_0": builder.accessor(joints, "u1"),
            "WEIGHTS_0": builder.accessor(weights),
        }
        primitives.append({"attributes": attributes, "material": builder.material(linear_colour(colour))})
    return builder.add("meshes", name=character.name, primitives=primitives)


def add_skeleton(builder: GltfBuilder, stretch: Array) -> int:
    """The joints become the file's first nodes, in the order of `SKELETON`. Answers the skin."""
    places = {name: np.multiply(joint.at, stretch) for name, joint in SKELETON.items()}
    for name, joint in SKELETON.items():
        offset = places[name] - (places[joint.parent] if joint.parent else 0)
        children = [index for index, other in enumerate(SKELETON.values()) if other.parent == name]
        builder.add(
            "nodes", name=name, translation=offset.tolist(), **{"children": children} if children else {}
        )
    binds = placement(-np.array(list(places.values()))).transpose(0, 2, 1)
    return builder.add(
        "skins", joints=list(range(len(SKELETON))), inverseBindMatrices=builder.accessor(binds)
    )


def turn(axis: int, degrees: Array) -> Array:
    quaternions = np.zeros((len(degrees), 4))
    quaternions[:, axis], quaternions[:, 3] = np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)
    return quaternions


def add_clip(builder: GltfBuilder, name: str, gait: Gait, stoop: float, stretch: Array) -> None:
    """A turn about +X swings a hanging limb backwards, and leans the chest forwards."""
    phase = np.linspace(0, math.tau, KEYS + 1)
    turns = {
        "Chest": turn(0, stoop + gait.lean + np.cos(2 * phase)),
        "Head": turn(1, gait.glance * np.sin(phase)),
    }
    for side, sign in SIDES.items():
        back, passing = sign * np.sin(phase), np.maximum(-sign * np.cos(phase + 0.5), 0)
        turns[f"Thigh.{side}"] = turn(0, gait.stride * back - gait.knee * passing / 4)
        turns[f"Shin.{side}"] = turn(0, gait.knee * passing)
        turns[f"Arm.{side}"] = turn(0, -gait.arm * back)
        turns[f"Forearm.{side}"] = turn(0, -gait.elbow * (1 + back / 4))
    hips = (SKELETON["Hips"].at - np.outer(gait.bounce * np.sin(phase) ** 2, (0, 1, 0))) * stretch
    keys = [("Hips", "translation", hips), *((joint, "rotation", values) for joint, values in turns.items())]
    times = builder.accessor(phase / math.tau * gait.seconds)
    samplers = [{"input": times, "output": builder.accessor(values)} for _, _, values in keys]
    channels: list[dict[str, Any]] = [
        {"sampler": index, "target": {"node": list(SKELETON).index(joint), "path": path}}
        for index, (joint, path, _) in enumerate(keys)
    ]
    builder.add("animations", name=name, samplers=samplers, channels=channels)


def as_glb(character: Character) -> bytes:
    tallest = max(ring.centre[1] for limb in character.limbs for ring in limb.rings)
    stretch = np.array([character.girth, 1, character.girth]) * character.height / tallest
    builder = GltfBuilder()
    skin = add_skeleton(builder, stretch)
    mesh = builder.add("nodes", name="Body", mesh=add_mesh(builder, character, stretch), skin=skin)
    builder.json["scene"] = builder.add(
        "scenes", nodes=[builder.add("nodes", name="Armature", children=[0, mesh])]
    )
    for name, gait in GAITS.items():
        add_clip(builder, name, gait, character.stoop, stretch)
    return builder.as_glb()


def write_characters(demo: Path) -> None:
    for character in (guard(), imp(), hero()):
        (demo / "assets" / "models" / f"{character.name}.glb").write_bytes(as_glb(character))


if __name__ == "__main__":
    write_characters(resources.DEMO)
