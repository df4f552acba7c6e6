"""The layouts of compiled behaviours and of agents' state, and the codes that fill them."""

from enum import IntFlag

from engine.ai.terms import BUILT_IN_KEYS, OPERATORS, Status
from engine.scalars import i64
from engine.world.records import record


def code(number: int) -> int:
    """A constant for kernels. A plain int would compile each function that it is passed to once more."""
    return i64(number)


class Notice(IntFlag):
    """Why Python must look after a step."""

    RAISED = 1  # a command, or an action's start or end
    BROKE = 2


class Trigger(IntFlag):
    """The moments in a node's life that a breakpoint can catch."""

    ENTERED = 1
    SUCCEEDED = 2
    FAILED = 4
    PREEMPTED = 8


NONE = code(-1)
"""No row, slot or operand."""
NEVER = code(-1)
"""No tick."""

IDLE, RUNNING, SUCCESS, FAILURE = map(code, Status)
RAISED, BROKE = map(code, Notice)
ENTERED, SUCCEEDED, FAILED, PREEMPTED = map(code, Trigger)

UNKNOWN, NUMBER, BOOLEAN, POINT, HANDLE = map(code, range(5))
"""The types of a value."""

LITERAL, BYTE, FLOAT, DOUBLE, INT, UNSIGNED, LONG, PAIR, TRIPLE = map(code, range(9))
"""How an operand that is no key is stored."""

TRUTHY = code(0)
COMPARISONS = {operator: code(index) for index, operator in enumerate(("", *OPERATORS))}
BUILT_IN_SLOTS = {name: code(index) for index, name in enumerate(BUILT_IN_KEYS)}

INTERRUPTED = code(4)
"""How an action ends that is reset, beside SUCCESS and FAILURE."""

_POINT = ("f4", 3)

INSTRUCTION = record(
    row="i8",
    opcode="i8",
    parent="i8",
    child="i8",  # the first
    sibling="i8",  # the next
    lowest="i8",  # children come first, so its subtree is the rows from this one up to its own
    operand="i8",  # a check's left side, or a mover's subject
    value="i8",  # the operand that a check compares with, or that `set` writes
    speed="i8",  # an operand
    comparison="i8",  # or a score's curve
    ticks="i8",  # how long it waits, pauses, cools down or lets its child run
    count="i8",  # of repeats, of a route's points or of an option's scores
    first="i8",  # the first of those points, or the row of the first score
    status="i8",  # what it returns if it is switched off
    slot="i8",  # the key that `set` writes, or where `wander` keeps its goal
    target="i8",  # a transition's state
    after="f4",
    range="f4",  # reach, distance or radius
    inertia="f4",
    low="f4",  # the inputs that a score maps to 0 and 1
    high="f4",
    is_leaf="?",
    needs_all="?",
    loops="?",
)
"""A node. Transitions, scores, `enter` and `exit` are rows too, so that one life cycle serves them all."""

STATE = record(body="i8", enter="i8", exit="i8", transition="i8")

PROGRAM = record(first_row="i8", rows="i8", root="i8", first_state="i8", initial="i8")
"""A behaviour. A tree has a `root`; a machine has none."""

OPERAND = record(
    slot="i8",  # the key that is tried first
    storage="i8",
    type="i8",
    item="i8",  # entity i has the field at item + i × stride, in units of its storage
    stride="i8",
    present="i8",  # and its record's mark at byte present + i × byte_stride
    byte_stride="i8",
    number="f8",  # a literal's
    point=_POINT,
)

VALUE = record(
    number="f8",  # a boolean's 0 or 1, an entity's handle or a point's length
    point=_POINT,
    type="i4",
    writer="i4",  # the index of the node that last changed it, or NONE
    changed="i4",
)
"""A slot of a blackboard."""

MEMORY = record(
    left="f8",  # what it last measured: a check's sides, or a mover's distance; NaN if unknown
    right="f8",  # for a score, its input and its value; for an option, their product and its inertia
    since="i4",  # when it started
    until="i4",  # when its cooldown or pause ends
    cursor="i4",  # the child or point that it is at, its count, or an action's result
    ticked="i4",
    preempted="i4",
    preempted_by="i2",  # a row, counted from the behaviour's first
    answer="i1",
    running="?",
)
"""What one agent remembers of one row. It records the last think too, so any tick can be explained."""

AGENT = record(entity="i8", first_memory="i8", room="i8")

MIND = record(
    behaviour="i4",  # the handle that it last thought with
    started="i4",  # the tick of its first think
    thought="i4",  # and of its last
    state="i4",
    previous_state="i4",  # before the last think
    entered="i4",
    node="i4",
    home=_POINT,
    base_speed="f4",
    answer="i1",
    has_path="?",
    restarts="?",
)

THINK = record(
    agent="i8",
    entity="i8",
    tick="i8",
    first_row="i8",
    memory="i8",  # added to a row, gives this agent's memory of it
    latest="i8",  # the row last entered
    first_leaf="i8",
    running_leaf="i8",
    notices="i8",
    position=_POINT,
    goal=_POINT,
    speed="f4",
    moves="?",
)
"""Scratch for the think in progress."""

RUNS = record(ticked="u8", succeeded="u8")
COMMAND = record(entity="i4", row="i4")
ACTION_EVENT = record(entity="i4", row="i4", result="i4")
"""`result` is RUNNING when the action starts."""
TRAP = record(triggers="i8", entity="i8")
HIT = record(row="i8", trigger="i8", entity="i8")

SENSED = record(seen="i4", heard="i4", heading=_POINT)
"""When an agent last saw and heard something, and the way that it last walked."""

NOISE = record(due="i8", position=_POINT, loudness="f4", source="i4")
"""Heard on tick `due`. Noises are packed from the first row, and `due` is 0 in a free one."""
AT_ONCE = -1
"""Stands for tick 0 as a noise's `due`."""
