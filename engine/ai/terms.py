"""The behaviour language's basic terms, which its kinds of node and its kernels share."""

from enum import Enum, IntEnum, auto

from engine.ogt.schema import Field, Kind


class Dialect(Enum):
    """A set of keywords."""

    ORIGINAL = auto()  # Origin 0.1.0, and TypeScript declarations
    LATER = auto()


class Status(IntEnum):
    """What a node returns when it is ticked, numbered as in `AiAgent.status`."""

    IDLE = 0
    RUNNING = 1
    SUCCESS = 2
    FAILURE = 3


class Opcode(IntEnum):
    """Which kernel runs a row."""

    SELECTOR = auto()
    SEQUENCE = auto()
    STEPS = auto()
    PARALLEL = auto()
    UTILITY = auto()
    INVERT = auto()
    SUCCEED = auto()
    REPEAT = auto()
    COOLDOWN = auto()
    TIMEOUT = auto()
    CHECK = auto()
    MOVE_TO = auto()
    CHASE = auto()
    FLEE = auto()
    PATROL = auto()
    WANDER = auto()
    WAIT = auto()
    STOP = auto()
    SET = auto()
    COMMAND = auto()
    ACTION = auto()
    TRANSITION = auto()
    SCORE = auto()
    SKIP = auto()  # switched off


class Family(Enum):
    COMPOSITE = "Composites"  # one child or more
    DECORATOR = "Decorators"  # exactly one child
    CHECK = "Checks"
    MOVEMENT = "Movement"
    ACTION = "Actions"
    SUBTREE = "Subtrees"
    INERT = "Inert"  # an unknown entry, kept as text


class Takes(Enum):
    """The values that follow a keyword, as the reference writes them."""

    NOTHING = ""
    LABEL = "[label]"
    NAME = "name"
    COUNT = "[count]"
    SECONDS = "seconds"
    TEST = "operand [operator value-or-operand]"
    PLACE = "operand | x y z"
    SUBJECT = "[operand]"
    ROUTE = "route"
    ASSIGNMENT = "key value"
    COMMAND = "name [arguments]"
    ACTION = "name [words]"
    PATH = '"path"'


class Rerun(Enum):
    """How a node goes wrong when a sequence runs it again on every think."""

    REPEATS = auto()
    RESTARTS = auto()
    PULLS_BACK = auto()


class Curve(IntEnum):
    """How a score follows its input, once that is mapped to t from 0 to 1."""

    CONSTANT = 0
    LINEAR = auto()
    INVERSE = auto()
    QUADRATIC = auto()
    SQRT = auto()
    SMOOTH = auto()
    STEP = auto()


CURVES = {curve.name.lower(): curve for curve in Curve if curve is not Curve.CONSTANT}
SCORE = "score"


def seconds_field(name: str, default: float, help: str) -> Field:
    return Field(name, Kind.F32, default, help, low=0, unit="s")


SPEED = Field(
    "speed",
    Kind.F32,
    3.5,
    "A number, or a key or field read every think. Left out, it is the NavAgent's own speed.",
    low=0,
    unit="m/s",
)
"""The one option that accepts an operand. Its default is only where a form starts."""

POLICY = Field(
    "policy", Kind.ENUM, 0, "Whether all children must succeed, or just one.", choices=("all", "one")
)
AFTER = seconds_field("after", 0.0, "How long the state must have lasted.")

OPERATORS = {
    "is": "is",
    "not": "is not",
    "below": "below",
    "above": "above",
    "atMost": "at most",
    "atLeast": "at least",
}
"""Each operator of a check, and its plain words."""

SAME = 1e-9
"""`is` holds for numbers that differ by less than this."""

FAR = 1e6
"""A distance or an age when there is nothing to report."""

_ORIGIN = (0.0, 0.0, 0.0)

BUILT_IN_KEYS = {
    field.name: field
    for field in (
        Field("self", Kind.ENTITY, 0, "The agent."),
        Field("position", Kind.VEC3, _ORIGIN, "Where the agent is.", unit="m"),
        Field("sees", Kind.BOOL, False, "It sees a target on this tick."),
        Field("heard", Kind.BOOL, False, "It hears a noise on this tick, and no longer."),
        Field("target", Kind.ENTITY, 0, "Whom it sees or remembers."),
        Field("targetPosition", Kind.VEC3, _ORIGIN, "Where the target is, or was last seen.", unit="m"),
        Field("targetDistance", Kind.F32, FAR, "How far that is; a million with no target.", unit="m"),
        Field("lastSeen", Kind.VEC3, _ORIGIN, "Where the target's eyes last were.", unit="m"),
        Field("sinceSeen", Kind.F32, FAR, "How long ago it saw a target; a million if never.", unit="s"),
        Field("heardAt", Kind.VEC3, _ORIGIN, "Where the last noise was.", unit="m"),
        Field("sinceHeard", Kind.F32, FAR, "How long ago it heard a noise; a million if never.", unit="s"),
        Field("elapsed", Kind.F32, 0.0, "How long the state, or the tree, has run.", unit="s"),
    )
}
"""The keys that the engine writes before every think."""
