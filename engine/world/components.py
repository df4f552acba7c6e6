"""The components that every system shares."""

from engine.ogt.schema import Field, Kind, Schema

TRANSFORM = Schema(
    "Transform",
    "Where the entity is, relative to its parent.",
    (
        Field("position", Kind.VEC3, (0.0, 0.0, 0.0), "Where it stands.", unit="m"),
        Field("quaternion", Kind.QUAT, (0.0, 0.0, 0.0, 1.0), "How it is turned, as x y z w."),
        Field("scale", Kind.VEC3, (1.0, 1.0, 1.0), "How much it is stretched along each axis."),
    ),
)

SHAPES = ("box", "sphere", "capsule", "cylinder", "convex", "mesh", "heightField")
ALL_LAYERS = 0xFFFFFFFF

COLLIDER = Schema(
    "Collider",
    "A solid shape that blocks sight, sound and avoidance rays.",
    (
        Field("shape", Kind.ENUM, 0, "Which of the sizes below apply.", choices=SHAPES),
        Field("size", Kind.VEC3, (1.0, 1.0, 1.0), "A box's full extents.", low=0, unit="m"),
        Field("radius", Kind.F32, 0.5, "Of a sphere, capsule or cylinder.", low=0, unit="m"),
        Field("height", Kind.F32, 1.0, "Of a cylinder, or between a capsule's cap centres.", low=0, unit="m"),
        Field("offset", Kind.VEC3, (0.0, 0.0, 0.0), "The shape's centre within the entity.", unit="m"),
        Field("rotation", Kind.QUAT, (0.0, 0.0, 0.0, 1.0), "The shape's turn within the entity."),
        Field("sensor", Kind.BOOL, False, "Rays pass through a sensor."),
        Field("layers", Kind.U32, 1, "The layers it is on, a bit each."),
        Field("mask", Kind.U32, ALL_LAYERS, "The layers it collides with in the game."),
    ),
)

VELOCITY = Schema(
    "Velocity",
    "Moves the entity each tick, in place of the game's physics.",
    (Field("linear", Kind.VEC3, (0.0, 0.0, 0.0), "Its motion.", unit="m/s"),),
)

COMPONENTS = (TRANSFORM, COLLIDER, VELOCITY)
