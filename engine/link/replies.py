"""The members of the probe's replies that Playbench reads. Others are passed over."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Raw, Struct

Tick: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]
Fields: TypeAlias = dict[str, Any]
Records: TypeAlias = dict[str, Fields]


class Error(Struct):
    code: int
    message: str = ""


class Envelope(Struct):
    id: int | str | None = None
    result: Raw = Raw(b"null")
    error: Error | None = None


class Hello(Struct, rename="camel"):
    ticks_per_second: Annotated[float, Meta(ge=1, le=240)]
    members: frozenset[str]
    engine: str = ""
    build: str = ""


class Named(Struct):
    id: str


class State(Struct):
    tick: Tick
    paused: bool
    entities: list[Named]
    seed: Any = None


class Archetype(Struct):
    components: frozenset[str]
    count: int


class System(Struct):
    name: str


class WorldDump(Struct):
    archetypes: list[Archetype]
    resources: list[str] = []
    systems: list[System] = []


class EntityDump(Struct):
    components: Records
    name: str | None = None


class Observed(Struct):
    tick: Tick
    resources: Records = {}
    components: dict[str, dict[str, Fields]] = {}


class Outcome(Struct):
    ok: bool
    error: Any = ""


class Scheduled(Struct):
    warnings: list[Any] = []


class Snapshot(Struct):
    id: int | str
    tick: Tick


class Point(Struct):
    x: float
    y: float
    z: float


class AiDump(Struct):
    behaviour: str
    state: str
    node: str
    changes: int
    blackboard: Fields = {}


class NavDump(Struct):
    corners: list[Point]


class ResourceDump(Struct):
    value: Fields
