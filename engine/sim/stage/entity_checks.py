"""Entities that load, but lack what they need. A run cannot add a component, so the text tells."""

from collections.abc import Iterator

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.audio.components import FOOTSTEPS
from engine.nav.components import NAV_AGENT, STEERING
from engine.ogt.problems import Report
from engine.ogt.schema import Schema
from engine.ogt.tokens import excerpt
from engine.sim.stage.description import Stage, StageEntity, Values
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.records import NOBODY

_SIGHT_KEYS = ("sees", "target", "targetPosition", "targetDistance", "lastSeen", "sinceSeen")
_HEARING_KEYS = ("heard", "heardAt", "sinceHeard")
_MOVERS = (grammar.MOVE_TO, grammar.CHASE, grammar.FLEE, grammar.PATROL, grammar.WANDER)
_IGNORE_PARENTS = (NAV_AGENT.name, PERCEPTION.name, PERCEIVABLE.name)

_Fault = tuple[str, str, str]
"""A code, a message and a fix."""


def check_entities(stage: Stage, report: Report) -> None:
    """Entities with the same fault get one warning, at the first of them."""
    needs = {path: _needs_of(behaviour) for path, behaviour in stage.behaviours.items()}
    is_displaced = _displaced(stage)
    seen = (each for each in stage.entities if PERCEIVABLE.name in each.components)
    teams = {_team(PERCEIVABLE, each.components[PERCEIVABLE.name]) for each in seen}
    may_change_teams = ".team" in stage.document.text
    found: dict[_Fault, list[StageEntity]] = {}
    for index, entity in enumerate(stage.entities):
        wanted = needs.get(entity.behaviour, {}) if entity.behaviour else {}
        for fault in _faults(entity, wanted, is_displaced[index]):
            found.setdefault(fault, []).append(entity)
        if (event := entity.components.get(FOOTSTEPS.name, {}).get("event")) and event not in stage.events:
            message = f"There is no event {excerpt(event)}, so its Footsteps cannot play it."
            fix = f"Use one of: {', '.join(stage.events)}." if stage.events else "Add it to the stage's mix."
            found.setdefault(("unknown-event", message, fix), []).append(entity)
        senses = entity.components.get(PERCEPTION.name)
        if senses is not None and teams == {_team(PERCEPTION, senses)} and not may_change_teams:
            message = "Every Perceivable is on this entity's own team, so it sees nobody."
            found.setdefault(("same-team", message, "Change the `team` of one."), []).append(entity)
    for (code, message, fix), (first, *others) in found.items():
        more = f" The same goes for {len(others):,} more." if others else ""
        report.warning(first.entry, code, message + more, fix)


def _team(schema: Schema, values: Values) -> int:
    return values.get("team", schema.by_name["team"].default)


def _needs_of(behaviour: Behaviour) -> dict[str, str]:
    """The components that a behaviour is idle without, each with what it does that needs one."""
    needs = {}
    if sense := next((name for name in behaviour.operands if name in _SIGHT_KEYS + _HEARING_KEYS), None):
        needs[PERCEPTION.name] = f"reads `{sense}`"
    if mover := next((node for node in behaviour.nodes if node.kind in _MOVERS), None):
        needs[NAV_AGENT.name] = f"uses `{mover.entry.key}`"
        if any(
            node.kind in (grammar.CHASE, grammar.FLEE) and node.subject in (None, "target")
            for node in behaviour.nodes
        ):
            needs.setdefault(PERCEPTION.name, "needs a target")
    return needs


def _faults(entity: StageEntity, needs: dict[str, str], is_displaced: bool) -> Iterator[_Fault]:
    components = entity.components
    for name, use in needs.items():
        if name not in components:
            never = "moves" if name == NAV_AGENT.name else "senses anything"
            message = f"This entity's behaviour {use}, but with no {name} it never {never}."
            yield "missing-component", message, f"Add `{name}` to the entity."
    if PERCEPTION.name in components and AI_AGENT.name not in components:
        message = "Only an agent perceives, so this entity's Perception never sees or hears."
        yield "missing-component", message, "Give it a `behaviour`, or add `AiAgent`."
    if STEERING.name in components and NAV_AGENT.name not in components:
        message = "Steering only adds to a NavAgent's velocity, so this entity's does nothing."
        yield "missing-component", message, "Add `NavAgent` to the entity."
    if is_displaced and (local := next((name for name in _IGNORE_PARENTS if name in components), None)):
        message = (
            f"Origin ignores parents for a {local}, so this entity's own position is taken as the world's."
        )
        yield "has-parent", message, "Move its block to the top level, with its position in the world."


def _displaced(stage: Stage) -> list[bool]:
    """For each entity, whether a parent moves, turns or scales it, or may come to."""
    unmoved = TRANSFORM.defaults()
    is_displaced, displaces = list[bool](), list[bool]()
    for entity in stage.entities:
        is_displaced.append(entity.parent != NOBODY and displaces[entity.parent])
        moves = NAV_AGENT.name in entity.components or VELOCITY.name in entity.components
        displaces.append(
            is_displaced[-1] or moves or {**unmoved, **entity.components[TRANSFORM.name]} != unmoved
        )
    return is_displaced
