"""What stands on a stage, and how each thing is found again after an edit."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from engine.ogt.document import Document, Entry
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id, entity_index


class ItemKind(StrEnum):
    """Each is the key of its entry."""

    ENTITY = "entity"
    OBSTACLE = "obstacle"
    WALL = "wall"


ENTITY, OBSTACLE, WALL = ItemKind.ENTITY, ItemKind.OBSTACLE, ItemKind.WALL


class StageItem(NamedTuple):
    kind: ItemKind
    name: str
    """Walls have no names, so they go by their number, from 1."""


@dataclass(frozen=True)
class SelectedItems:
    """The inspector's subject while things on the stage are selected."""

    items: tuple[StageItem, ...]


def entities_in(parent: Entry) -> Iterator[Entry]:
    """Parents come before their children."""
    waiting = parent.all(ENTITY)[::-1]
    while waiting:
        yield (entry := waiting.pop())
        waiting += entry.all(ENTITY)[::-1]


def entities_of(stage: Stage | None) -> list[StageItem]:
    return [StageItem(ENTITY, entity_id(stage, at)) for at in range(len(stage.entities))] if stage else []


def index_in(stage: Stage, item: StageItem) -> int | None:
    return entity_index(stage, item.name) if item.kind == ENTITY else None


def family(stage: Stage, item: StageItem) -> range:
    """The indices of an entity and of all that is inside it, which follow each other."""
    if (first := index_in(stage, item)) is None:
        return range(0)
    later = range(first + 1, len(stage.entities))
    return range(first, next((at for at in later if stage.entities[at].parent < first), later.stop))


@lru_cache(maxsize=4)
def items_in(document: Document) -> dict[StageItem, Entry]:
    """Of several with one name, the first."""
    root, found = document.root, dict[StageItem, Entry]()
    for entry in (*entities_in(root), *root.all(OBSTACLE)):
        if entry.name:
            found.setdefault(StageItem(ItemKind(entry.key), entry.name), entry)
    floor = root.first("floor")
    walls = enumerate(floor.all(WALL) if floor else (), 1)
    return found | {StageItem(WALL, str(number)): entry for number, entry in walls}


@lru_cache(maxsize=16)
def top_lines(document: Document, key: str) -> list[Entry]:
    """A stage may have thousands of lines to look through, and each row of a list asks."""
    return document.root.all(key)
