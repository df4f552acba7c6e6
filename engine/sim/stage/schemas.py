"""The stage's own blocks and its limits."""

from engine.level.grid import INFLATE
from engine.ogt.schema import Field, Kind, Schema
from engine.sim.script.steps import MAX_SECONDS

VERSION = 1
MAX_ENTITIES = 50_000
MAX_RECORDS = 256
MAX_FIELDS = 256
MAX_OBSTACLES = 4096
MAX_FLOWS = 64
MAX_CLIP_NAME = 128
MAX_COORDINATE = 1e6
MAX_SEEDS = 100_000
DEFAULT_DURATION = 10.0

_ORIGIN = (0.0, 0.0, 0.0)


def _point(name: str, default: tuple[float, ...], help: str) -> Field:
    return Field(name, Kind.VEC3, default, help, low=-MAX_COORDINATE, high=MAX_COORDINATE, unit="m")


def _extents(default: tuple[float, ...]) -> Field:
    return Field("size", Kind.VEC3, default, "Its full extents.", low=0, high=MAX_COORDINATE, unit="m")


def _seconds(name: str, default: float, help: str) -> Field:
    return Field(name, Kind.F64, default, help, low=0, high=MAX_SECONDS, unit="s")


SETTINGS = Schema(
    "stage",
    "What holds for the whole stage.",
    (
        Field("name", Kind.TEXT, "", "Shown in reports."),
        Field("profile", Kind.ENUM, 0, "2D walks on XY, and 3D on XZ.", choices=("3d", "2d")),
        Field("tick", Kind.U32, 60, "How often the world steps.", low=1, high=240, unit="Hz"),
        Field("seed", Kind.U32, 0, "The seed at which the stage runs as written."),
        _seconds("duration", DEFAULT_DURATION, "How long a test runs."),
    ),
)

FLOOR = Schema(
    "floor",
    "A flat, level floor.",
    (
        _point("center", _ORIGIN, "The middle of its surface."),
        Field("size", Kind.VEC2, (40.0, 40.0), "Its extent along x and z.", low=2, high=900, unit="m"),
    ),
)

WALL = Schema(
    "wall",
    "A box on the floor that blocks walking, sight and sound.",
    (
        _point("center", (0.0, 1.5, 0.0), "Its middle."),
        _extents((4.0, 3.0, 0.5)),
    ),
)

TILEMAP = Schema(
    "tilemap",
    "A map whose solid tiles block walking, sight and sound.",
    (_point("position", _ORIGIN, "Its top left corner."), INFLATE),
)

OBSTACLE = Schema(
    "obstacle",
    "A box, a cylinder or a prism that blocks walking while it is closed.",
    (
        _point("center", _ORIGIN, "Its middle."),
        _extents((1.0, 1.0, 1.0)),
        Field("yaw", Kind.F32, 0.0, "Its turn about y.", unit="rad"),
        Field("radius", Kind.F32, 0.0, "Above 0, it is round.", low=0, high=MAX_COORDINATE, unit="m"),
        Field("closed", Kind.BOOL, True, "Whether it is closed at the start."),
        Field("solid", Kind.BOOL, False, "While closed, it blocks sight and sound too."),
    ),
)

OBSTACLE_POINT = Field(
    "point",
    Kind.VEC2,
    (0.0, 0.0),
    "A corner, as x z from its middle.",
    low=-MAX_COORDINATE,
    high=MAX_COORDINATE,
)

AUTOPLAY = Field(
    "autoplay", Kind.TEXT, "", "The clip of this name, else one that contains it, else the first."
)

MODEL = Schema(
    "model",
    "How a glTF model is animated.",
    (
        Field("node", Kind.TEXT, "", "The entity has the clips that move this node; with none, all of them."),
        AUTOPLAY,
        Field("loop", Kind.BOOL, True, "Whether the clip repeats."),
        Field("speed", Kind.F32, 1.0, "How fast clips play.", low=0, high=100, unit="×"),
    ),
    extension=True,
)

VARY = Schema(
    "vary",
    "What other seeds may change about an entity.",
    (
        Field("position", Kind.F32, 0.0, "How far off it may spawn.", low=0, high=10_000, unit="m"),
        Field("heading", Kind.F32, 0.0, "How far it may be turned each way.", low=0, high=180, unit="°"),
        Field("wander", Kind.BOOL, False, "Whether `wander` picks other places."),
    ),
)

STEP = Schema("at", "A timed step.", (_seconds("vary", 0.0, "How far other seeds may move it each way."),))

SPREAD = Field("spread", Kind.F32, 0.0, "How far other seeds may move it each way.", low=0)

PITCH_SPREAD = Field("vary", Kind.F32, 0.0, "How far the pitch may stray each way.", low=0, high=0.9)

RATE = Field(
    "rate",
    Kind.VEC2,
    (1.0, 1.0),
    "The least and the greatest share of seeds at which it holds.",
    low=0,
    high=1,
)

WINDOW = Schema(
    "expect",
    "The part of the run that an expectation judges, and how often it must hold.",
    (_seconds("from", 0.0, "When it begins."), _seconds("until", float(MAX_SECONDS), "When it ends."), RATE),
)

TIME = _seconds("time", 0.0, "Simulated seconds from the start.")
FLOW_TARGET = _point("target", _ORIGIN, "A point that the flow leads to.")
