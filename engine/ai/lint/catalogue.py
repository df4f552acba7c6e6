"""Every warning that the lint gives: its code, what it means, and its one-click fix."""

from enum import Enum

from engine.ogt.problems import Located, Report, Splice


class Lint(Enum):
    UNKNOWN_OPERAND = "A name is no key or field, or asks for a part of a key.", "The nearest name"
    UNDECLARED_KEY = "A key is read, but unknown until a `set` has run.", "Declare it"
    UNUSED_KEY = "No node reads a key.", "Remove it"
    UNUSED_ROUTE = "No `patrol` walks a route.", "Remove it"
    NEVER_RUNS = (
        "An earlier sibling always decides first, or another option always wins.",
        "Move it up, or remove it",
    )
    NEVER_HOLDS = "Two checks that must both hold exclude each other.", ""
    ALWAYS_TIMES_OUT = "A `timeout` is no longer than the `wait` in it.", ""
    UNREACHABLE_STATE = "No run of transitions leads to a state.", ""
    DEAD_END_STATE = "No transition leaves a state.", ""
    SHADOWED_TRANSITION = "An earlier transition is always taken first.", "Move it up, or remove it"
    OFF_MESH = "A point of a route or a `move_to` is not on walkable ground.", "Snap it"
    CUT_OFF = "No path leads from one point of a route to the next.", ""
    COMMAND_REPEATS = "A `command` before a running sibling in a sequence runs on every think.", "Use `steps`"
    WAIT_RESTARTS = (
        "A `wait` or an `action` before a running sibling in a sequence starts again.",
        "Use `steps`",
    )
    MOVE_RESTARTS = "A `move_to` before another move in a sequence pulls the agent back.", "Use `steps`"
    TWO_MOVERS = "Two children of a `parallel` move the agent, and the last wins.", ""
    STOP_IGNORED = "A `stop` beside a move, or on entering a state that moves, does nothing.", "Remove it"
    PARALLEL_TIMERS = "Timed children of a `parallel` must all end on the same think.", ""
    PARALLEL_LEFTOVER = "A `parallel` that ends does not reset a child that was running.", ""
    COOLDOWN_IGNORED = "A command's `cooldown` does nothing in `enter` and `exit`.", "Remove it"
    HEARD_MISSED = "`heard` lasts one tick, and the agent does not think on every tick.", "Test `sinceHeard`"
    EXACT_FRACTION = "`is` or `not` compares a fraction or a measurement exactly.", ""
    POINT_AS_NUMBER = "A check compares a point, which counts as its length.", ""
    NOT_A_PLACE = "A move's operand is neither a point nor an entity.", ""
    CHASE_UNSEEN = "Nothing ends a `chase` when the target is lost, so it sees through walls.", ""
    NOT_A_NUMBER = "A score reads a point or an entity, which gives 0 under every curve.", ""
    INERTIA_HOLDS = "Inertia keeps an option running after its score has fallen to 0.", ""
    NO_RUNNER_UP = "A check in the winning option fails the utility, and no other option is tried.", ""
    NEGATIVE = "A time, distance or speed is below zero.", "Write 0"
    INLINE_OPTION = (
        "An option stands on its node's line, where it is not read.",
        "Move it into a block",
    )
    IGNORED = "Origin does not read a surplus value, a repeated entry or a check's block.", "Remove it"
    LATER_KEYWORDS = "The file uses keywords that Origin 0.1.0 refuses.", "Rename them"
    LATER_NODE = "The project is for Origin 0.1.0, which refuses `use`, `action` and `utility`.", ""
    OTHER_RELEASE = (
        "The project is for a later release, which refuses an old keyword or an empty name.",
        "Rename them",
    )

    def __init__(self, meaning: str, repair: str) -> None:
        self.meaning = meaning
        self.repair = repair

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")

    def warn(self, report: Report, at: Located, message: str, fix: str, *repair: Splice) -> None:
        report.warning(at, self.code, message, fix, *repair)
