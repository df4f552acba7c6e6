"""The behaviour language: every kind of node and every keyword, for the reader, the lint and the editor."""

from engine.ai.kinds import actions, composites, decorators, movement, subtree, utility
from engine.ai.node import NodeKind
from engine.ai.terms import (
    Dialect,
)
from engine.ogt.generation import Generation

FILE_TYPE = "behaviour"

KINDS: tuple[NodeKind, ...] = (
    SELECTOR := composites.Selector(),
    SEQUENCE := composites.Sequence(),
    STEPS := composites.Steps(),
    PARALLEL := composites.Parallel(),
    UTILITY := utility.Utility(),
    OPTION := utility.Option(),
    INVERT := decorators.Invert(),
    SUCCEED := decorators.Succeed(),
    REPEAT := decorators.Repeat(),
    COOLDOWN := decorators.Cooldown(),
    TIMEOUT := decorators.Timeout(),
    CHECK := actions.Check(),
    MOVE_TO := movement.MoveTo(),
    CHASE := movement.Chase(),
    FLEE := movement.Flee(),
    PATROL := movement.Patrol(),
    WANDER := movement.Wander(),
    WAIT := actions.Wait(),
    STOP := actions.Stop(),
    SET := actions.Set(),
    COMMAND := actions.Command(),
    ACTION := actions.Action(),
    USE := subtree.Use(),
)
"""Every node that a file may hold, in the palette's order."""

BODY = composites.Body()
INERT = actions.Inert()

BY_KEYWORD = {kind.spelt(dialect): kind for dialect in Dialect for kind in KINDS}

ONLY_CHILD = {BY_KEYWORD[kind.inside]: kind for kind in KINDS if kind.inside}
"""For a kind that holds just one kind, that one."""

INSTANT_KINDS = (SET, STOP, COMMAND)
"""What `enter` and `exit` may hold."""

ENTER = {Dialect.ORIGINAL: "enter", Dialect.LATER: "entry"}
ENTER_HOOKS = tuple(ENTER.values())
EXIT = "exit"
HOOKS = (*ENTER_HOOKS, EXIT)

RENAMES = {kind.keyword: kind.later for kind in KINDS if kind.later} | {"enter": "entry"}
RENAMED = dict.fromkeys(RENAMES, Dialect.ORIGINAL) | dict.fromkeys(RENAMES.values(), Dialect.LATER)
"""The keywords that give a file's dialect away."""
TRANSLATIONS = {Dialect.LATER: RENAMES, Dialect.ORIGINAL: {later: old for old, later in RENAMES.items()}}
"""For each dialect, its own word for each of the other's."""


def dialect_of(generation: Generation) -> Dialect:
    return Dialect.LATER if generation is Generation.LATE_TEXT else Dialect.ORIGINAL


def kinds_of(generation: Generation) -> tuple[NodeKind, ...]:
    return tuple(kind for kind in KINDS if generation.is_late or not kind.is_new)


def misplaced(kind: NodeKind, parent: NodeKind | None) -> tuple[str, str] | None:
    """Why one kind may not be the child of another, and the remedy."""
    only = ONLY_CHILD.get(parent) if parent else None
    if only and kind is not only:
        return f"`{only.inside}` holds only `{only.keyword}` blocks.", f"Put the node in an `{only.keyword}`."
    if kind.inside and kind is not only:
        return f"`{kind.keyword}` belongs directly in a `{kind.inside}`.", "Move it there."
    return None
