"""A stage as read. Each part keeps the entry that it came from, for messages and for edits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from engine.ai.behaviour import Behaviour
from engine.arrays import Vec3
from engine.audio.components import AUDIO_EVENT
from engine.audio.mix.description import Mix
from engine.level.grid import Grid
from engine.nav.shapes import Shape
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Schema
from engine.ogt.tokens import tokenize
from engine.sim.script.steps import Step
from engine.sim.stage.conditions import Condition, Quantity, Timing

Values: TypeAlias = Mapping[str, Any]


class StageBox(NamedTuple):
    center: Vec3
    size: Vec3
    entry: Entry

    @property
    def corners(self) -> tuple[Vec3, Vec3]:
        (x, y, z), (width, height, depth) = self.center, self.size
        return (x - width / 2, y - height / 2, z - depth / 2), (x + width / 2, y + height / 2, z + depth / 2)


class NavmeshGround(NamedTuple):
    path: Path
    entry: Entry


class FloorGround(NamedTuple):
    slab: StageBox
    walls: tuple[StageBox, ...]
    entry: Entry


class TilemapGround(NamedTuple):
    path: Path
    position: Vec3
    layers: tuple[str, ...]
    inflate: int
    entry: Entry


class GridGround(NamedTuple):
    grid: Grid
    entry: Entry


Ground: TypeAlias = NavmeshGround | FloorGround | TilemapGround | GridGround


class Flow(NamedTuple):
    name: str
    targets: tuple[Vec3, ...]
    entry: Entry


class Obstacle(NamedTuple):
    name: str
    box: StageBox
    """As written. `shape` is what it blocks."""
    closed: bool
    solid: bool
    shape: Shape


class Model(NamedTuple):
    path: Path
    node: str
    autoplay: str
    loop: bool
    speed: float
    clips: tuple[str, ...]
    entry: Entry


@dataclass(frozen=True, eq=False)
class StageEntity:
    name: str
    parent: int
    entry: Entry
    components: Mapping[str, Values]
    """The fields that are written or implied, by component. There is always a Transform."""
    behaviour: Path | None
    sound: Path | None
    model: Model | None
    vary: Values
    profile: str | None = None
    """The `agent` of the navmesh whose mesh it walks."""
    resume: Values | None = None
    """What it is in the middle of at the start."""


class RuleLine(NamedTuple):
    step: Step
    options: Values
    entry: Entry

    def ends_action(self, name: str) -> bool:
        """Whether it finishes the agent's own action of a name."""
        arguments = self.step.arguments
        return self.step.action == "finish" and arguments[0] == "self" and arguments[2:] in ((), (name,))


class Rule(NamedTuple):
    command: str
    arguments: tuple[str, ...]
    conditions: tuple[Condition, ...]
    lines: tuple[RuleLine, ...]
    entry: Entry


class StageStep(NamedTuple):
    seconds: float
    step: Step
    vary: float
    entry: Entry


class Expectation(NamedTuple):
    timing: Timing
    start: float
    until: float | None
    """None is the end of the run."""
    condition: Condition
    entry: Entry
    rate: tuple[float, float] | None = None
    """The share of seeds at which it is to hold. None is every one."""

    def __str__(self) -> str:
        return " ".join([self.entry.key, *self.entry.spellings])


class Measure(NamedTuple):
    quantity: Quantity
    condition: Condition
    entry: Entry

    def __str__(self) -> str:
        return " ".join([self.entry.key, *self.entry.spellings])


class Spread(NamedTuple):
    """How far other seeds may move a field each way."""

    path: str
    amount: float


class Records(NamedTuple):
    """The kinds of component and of resource, by name."""

    components: Mapping[str, Schema] = {}
    resources: Mapping[str, Schema] = {}


@dataclass(frozen=True, eq=False)
class Stage:
    document: Document
    name: str
    flat: bool
    rate: int
    seed: int
    duration: float
    ground: Ground | None
    flows: tuple[Flow, ...]
    mix: Mix
    mix_path: Path | None
    records: Records
    resources: Mapping[str, Values]
    entities: tuple[StageEntity, ...]
    """Parents before their children. An entity has the same index in the world."""
    obstacles: tuple[Obstacle, ...]
    behaviours: Mapping[Path, Behaviour]
    """Those that loaded."""
    sounds: Mapping[str, Path | None]
    """Every sound that the stage names, as it spells them; None if there is no such file."""
    files: frozenset[Path] = field(default_factory=frozenset)
    rules: tuple[Rule, ...] = ()
    steps: tuple[StageStep, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    measures: tuple[Measure, ...] = ()
    spreads: tuple[Spread, ...] = ()

    @property
    def file(self) -> str:
        return self.document.file

    @property
    def states_duration(self) -> bool:
        return self.document.root.first("duration") is not None

    @property
    def varies(self) -> bool:
        """Whether another seed changes a spawn point, a heading, a field, a wanderer or a step."""
        spreads = (spread for entity in self.entities for spread in entity.vary.values())
        return any(spreads) or any(step.vary for step in self.steps) or any(s.amount for s in self.spreads)

    @property
    def judged(self) -> list[Condition]:
        """Those of its expectations, then those of its measures."""
        return [*(each.condition for each in self.expectations), *(each.condition for each in self.measures)]

    @property
    def named_files(self) -> frozenset[Path]:
        """Its ground, behaviours, models, mix and sounds."""
        ground = [self.ground.path] if isinstance(self.ground, NavmeshGround | TilemapGround) else []
        return self.files.union(self.mix.files, ground)

    @cached_property
    def indices(self) -> dict[str, int]:
        """The first entity of each name."""
        return {entity.name: index for index, entity in reversed(list(enumerate(self.entities)))}

    @cached_property
    def events(self) -> dict[str, int]:
        """The number of the event that each name plays."""
        return self.mix.event_numbers(
            [each.name for each in self.entities if AUDIO_EVENT.name in each.components]
        )

    def takes_of(self, index: int) -> list[Path | None]:
        """The sounds of an entity's AudioEvent."""
        listed = self.entities[index].components.get(AUDIO_EVENT.name, {}).get("sounds", "")
        return [self.sounds.get(token.name or "") for token in tokenize(listed)]

    def behaviour_of(self, index: int) -> Behaviour | None:
        path = self.entities[index].behaviour
        return self.behaviours.get(path) if path else None
