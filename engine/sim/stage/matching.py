"""Telling which entity is which in two versions of a stage."""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import replace

from engine.sim.stage.description import Stage, StageEntity
from engine.sim.stage.references import entity_id


def old_indices(old: Stage, new: Stage) -> dict[int, int]:
    """Each entity's index before an edit. They pair by name, or else by their place and their parts."""
    found = {index: old.indices[name] for name, index in new.indices.items() if name and name in old.indices}
    rest = [index for index in range(len(new.entities)) if index not in found]
    free = set(range(len(old.entities))) - set(found.values())
    if len(old.entities) == len(new.entities):
        for index in free.intersection(rest):
            was, now = old.entities[index], new.entities[index]
            if was.name == now.name or _parts(was) == _parts(now):
                found[index] = index
    else:  # those with no name of their own have moved up or down
        alike = defaultdict[tuple[str, str], deque[int]](deque)
        for index in sorted(free):
            alike[old.entities[index].name, _parts(old.entities[index])].append(index)
        for index in rest:
            if waiting := alike[new.entities[index].name, _parts(new.entities[index])]:
                found[index] = waiting.popleft()
    return dict(sorted(found.items()))


def changed_ids(old: Stage, new: Stage) -> dict[str, str]:
    """For the entities that scripts call something else after an edit."""
    ids = ((entity_id(old, was), entity_id(new, now)) for now, was in old_indices(old, new).items())
    return {was: now for was, now in ids if was != now}


def with_names(stage: Stage, names: Mapping[str, str]) -> Stage:
    """For showing, since its rules and steps keep the old ones."""
    entities = (replace(each, name=names.get(each.name, each.name)) for each in stage.entities)
    return replace(stage, entities=tuple(entities))


def _parts(entity: StageEntity) -> str:
    return repr((entity.behaviour, entity.components))
