"""The behaviour language, declared once for the reader, the lint, the editor and the reference."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, IntEnum, auto

from engine.ogt.schema import Field, Kind

FILE_TYPE = "behaviour"


class Dialect(Enum):
    ORIGINAL = auto()  # Origin 0.1.0
    LATER = auto()


class Status(IntEnum):
    """What a node says when it is ticked, numbered as in `AiAgent.status`."""

    IDLE = 0
    RUNNING = 1
    SUCCESS = 2
    FAILURE = 3


class Family(Enum):
    COMPOSITE = "Composites"  # one child or more
    DECORATOR = "Decorators"  # exactly one child
    CHECK = "Checks"
    MOVEMENT = "Movement"
    ACTION = "Actions"
    INERT = "Inert"  # kept as text, and fails when ticked


class Takes(Enum):
    """The values that follow a keyword, as the reference spells them."""

    NOTHING = ""
    LABEL = "[label]"
    COUNT = "[count]"
    SECONDS = "seconds"
    TEST = "operand [operator value-or-operand]"
    PLACE = "operand | x y z"
    SUBJECT = "[operand]"
    ROUTE = "route"
    ASSIGNMENT = "key value"
    COMMAND = "name [arguments]"


@dataclass(frozen=True, eq=False)
class NodeKind:
    keyword: str
    family: Family
    takes: Takes
    title: str
    """Plain words, with gaps that `wording.title` fills from a node."""
    icon: str
    help: str
    _: KW_ONLY
    later: str = ""
    """The keyword in later releases, if they renamed it."""
    example: str = ""
    """Values that a new node starts with."""
    amount: Field | None = None
    """Describes the count or the seconds that it takes."""
    options: tuple[Field, ...] = ()
    """Ranges are advice for forms: Origin loads any number."""

    def spelt(self, dialect: Dialect) -> str:
        return self.later if self.later and dialect is Dialect.LATER else self.keyword

    def option(self, name: str) -> Field | None:
        return next((option for option in self.options if option.name == name), None)

    @property
    def has_children(self) -> bool:
        return self.family in (Family.COMPOSITE, Family.DECORATOR)


def _seconds(name: str, default: float, help: str) -> Field:
    return Field(name, Kind.F32, default, help, low=0, unit="s")


def _metres(name: str, default: float, help: str) -> Field:
    return Field(name, Kind.F32, default, help, low=0, unit="m")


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
AFTER = _seconds("after", 0.0, "How long the state must have lasted.")
_PAUSE = _seconds("wait", 0.0, "How long it stands at each point.")

SELECTOR = NodeKind(
    "selector",
    Family.COMPOSITE,
    Takes.LABEL,
    "{label}First that works",
    "mdi6.help-rhombus-outline",
    "Tries its children from the first on every think, and answers as the first that does not fail.",
    later="ReactiveFallback",
)
SEQUENCE = NodeKind(
    "sequence",
    Family.COMPOSITE,
    Takes.LABEL,
    "{label}While all hold",
    "mdi6.arrow-right-bold-outline",
    "Runs its children from the first on every think, and answers as the first that does not succeed.",
    later="ReactiveSequence",
)
STEPS = NodeKind(
    "steps",
    Family.COMPOSITE,
    Takes.LABEL,
    "{label}Step by step",
    "mdi6.format-list-numbered",
    "Runs its children in turn and resumes at the one that is running. A failure starts it over.",
    later="Sequence",
)
PARALLEL = NodeKind(
    "parallel",
    Family.COMPOSITE,
    Takes.LABEL,
    "{label}Together, until {policy}",
    "mdi6.call-split",
    "Ticks every child on every think. Only that think's answers count, and finished children start again.",
    options=(POLICY,),
)
INVERT = NodeKind(
    "invert",
    Family.DECORATOR,
    Takes.NOTHING,
    "The opposite",
    "mdi6.swap-vertical",
    "Swaps its child's success and failure.",
    later="Inverter",
)
SUCCEED = NodeKind(
    "succeed",
    Family.DECORATOR,
    Takes.NOTHING,
    "Never fail",
    "mdi6.check-all",
    "Turns its child's failure into success.",
    later="ForceSuccess",
)
REPEAT = NodeKind(
    "repeat",
    Family.DECORATOR,
    Takes.COUNT,
    "Repeat {times}",
    "mdi6.repeat",
    "Runs its child again, once a think, until it has succeeded so many times. A failure ends it.",
    example="3",
    amount=Field("count", Kind.U32, 0, "How many successes it needs; 0 is for ever.", low=0),
)
COOLDOWN = NodeKind(
    "cooldown",
    Family.DECORATOR,
    Takes.SECONDS,
    "Cool down for {amount} s",
    "mdi6.snowflake",
    "After its child succeeds, fails for a while without ticking it.",
    example="1",
    amount=_seconds("seconds", 1.0, "How long it fails after a success."),
)
TIMEOUT = NodeKind(
    "timeout",
    Family.DECORATOR,
    Takes.SECONDS,
    "Give up after {amount} s",
    "mdi6.timer-alert-outline",
    "Resets its child and fails once the child has run for too long.",
    example="5",
    amount=_seconds("seconds", 5.0, "How long the child may run."),
)
CHECK = NodeKind(
    "check",
    Family.CHECK,
    Takes.TEST,
    "{test}",
    "mdi6.help-circle-outline",
    "Succeeds if a key or field passes a test, and fails if it does not or is unknown.",
    example="sees",
)
MOVE_TO = NodeKind(
    "move_to",
    Family.MOVEMENT,
    Takes.PLACE,
    "Go to {place}{pace}",
    "mdi6.map-marker-outline",
    "Walks to a point. Succeeds on arrival, and fails if there is no way.",
    example="lastSeen",
    options=(SPEED,),
)
CHASE = NodeKind(
    "chase",
    Family.MOVEMENT,
    Takes.SUBJECT,
    "Chase{other}{pace}",
    "mdi6.run-fast",
    "Follows the target, even a remembered one behind a wall. Succeeds within reach; fails with no target.",
    options=(SPEED, _metres("reach", 0.5, "It succeeds this close.")),
)
FLEE = NodeKind(
    "flee",
    Family.MOVEMENT,
    Takes.SUBJECT,
    "Flee{other}{pace}",
    "mdi6.exit-run",
    "Heads straight away from the target. Succeeds once far enough; fails with no target.",
    options=(SPEED, _metres("distance", 6.0, "It succeeds this far away.")),
)
PATROL = NodeKind(
    "patrol",
    Family.MOVEMENT,
    Takes.ROUTE,
    "Patrol {name}{pace}",
    "mdi6.map-marker-path",
    "Walks a route, starting at its nearest point. It never fails: an unreachable point holds it for good.",
    example="beat",
    options=(SPEED, _PAUSE, Field("loop", Kind.BOOL, True, "If false, it succeeds at the last point.")),
)
WANDER = NodeKind(
    "wander",
    Family.MOVEMENT,
    Takes.NOTHING,
    "Wander{pace}",
    "mdi6.shuffle-variant",
    "Walks to one random point after another around where the agent first thought. It never ends.",
    options=(SPEED, _metres("radius", 4.0, "How far from home its goals lie."), _PAUSE),
)
WAIT = NodeKind(
    "wait",
    Family.ACTION,
    Takes.SECONDS,
    "Wait {amount} s",
    "mdi6.timer-sand",
    "Runs for a while, then succeeds.",
    example="1",
    amount=_seconds("seconds", 1.0, "How long it runs."),
)
STOP = NodeKind(
    "stop",
    Family.ACTION,
    Takes.NOTHING,
    "Stand still",
    "mdi6.hand-back-left-outline",
    "Succeeds and asks for no movement. It does not cancel a move asked for in the same think.",
)
SET = NodeKind(
    "set",
    Family.ACTION,
    Takes.ASSIGNMENT,
    "Set {name} to {value}",
    "mdi6.pencil-outline",
    "Writes a key of the blackboard at once, and succeeds.",
    example="alert true",
)
COMMAND = NodeKind(
    "command",
    Family.ACTION,
    Takes.COMMAND,
    "Tell the game: {name}{arguments}",
    "mdi6.bullhorn-outline",
    "Raises a command, which the game gets on the next tick, and succeeds.",
    example="attack",
    options=(_seconds("cooldown", 0.0, "How long it fails after it was raised."),),
)

KINDS = (
    *(SELECTOR, SEQUENCE, STEPS, PARALLEL),
    *(INVERT, SUCCEED, REPEAT, COOLDOWN, TIMEOUT),
    *(CHECK, MOVE_TO, CHASE, FLEE, PATROL, WANDER, WAIT, STOP, SET, COMMAND),
)
"""Every node that a file may hold, in the palette's order."""

BY_KEYWORD = {kind.spelt(dialect): kind for dialect in Dialect for kind in KINDS}

INSTANT_KINDS = (SET, STOP, COMMAND)
"""What `enter` and `exit` may hold."""

BODY = NodeKind(
    "state",
    Family.COMPOSITE,
    Takes.LABEL,
    "While all hold",
    SEQUENCE.icon,
    "A state's several nodes run as one sequence.",
)
"""Never written: it stands over a state's nodes when there are several, and its entry is the state's."""

INERT = NodeKind(
    "inert",
    Family.INERT,
    Takes.NOTHING,
    "{line}",
    "mdi6.puzzle-outline",
    "Playbench does not run this entry: it fails when ticked. Its text is kept as it is.",
)

LATER_NODES = {
    "use": "inlines another behaviour's tree",
    "action": "runs until the game finishes it",
    "utility": "picks a branch by its score",
}
"""Nodes of later releases, which load as inert ones."""

ENTER = {Dialect.ORIGINAL: "enter", Dialect.LATER: "entry"}
ENTER_HOOKS = tuple(ENTER.values())
EXIT = "exit"
HOOKS = (*ENTER_HOOKS, EXIT)

RENAMES = {kind.keyword: kind.later for kind in KINDS if kind.later} | {"enter": "entry"}
RENAMED = dict.fromkeys(RENAMES, Dialect.ORIGINAL) | dict.fromkeys(RENAMES.values(), Dialect.LATER)
"""The keywords that give a file's dialect away."""
TRANSLATIONS = {Dialect.LATER: RENAMES, Dialect.ORIGINAL: {later: old for old, later in RENAMES.items()}}
"""For each dialect, its own word for each of the other's."""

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
