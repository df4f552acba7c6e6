"""Asking a game for its agents, with the early or the late methods."""

import time
from collections import defaultdict

from engine.link.faults import LinkLost, Notices
from engine.link.probe import Probe
from engine.link.replies import EntityDump, Hello, Observed, Records, State, Tick, WorldDump
from engine.link.sample import ACTORS, FOLLOWED, PREFIX, Sample, followed_records, is_followed, stage_name
from engine.ogt.schema import Kind
from engine.world.records import INDEX_BITS, INDEX_MASK

MAX_AGENTS = 256
"""The most entities that `observe` returns for a record."""
SURVEY_SECONDS = 2.0

_NEEDED = {"state", "dump", "pause", "resume", "advance"}
_ACTORS = frozenset(PREFIX + schema.name for schema in ACTORS)
_LINKS = [(name, f.name) for name, schema in FOLLOWED.items() for f in schema.fields if f.kind is Kind.ENTITY]


class Sampler:
    def __init__(self, probe: Probe, notices: Notices) -> None:
        """Raises `LinkLost` for a build that cannot be watched."""
        self._probe, self._notices = probe, notices
        self.hello: Hello = probe.call("hello", Hello)
        if not self.hello.members >= _NEEDED:
            text = "This is a published build, which does not show its agents. Start the game with `og dev`."
            raise LinkLost("published", text)
        self.is_late = "observe" in self.hello.members
        self.is_paused = False
        self.ids: dict[str, str] = {}
        """The game's id for each name in the latest sample."""
        self.spellings: dict[str, set[str]] = defaultdict(set)
        """The names of each record's fields in this build."""
        self.world = WorldDump([])
        self._surveyed = -SURVEY_SECONDS
        self._props, self._missing = set[str](), 0
        self._handles: dict[int, str] = {}

    def take(self) -> Sample:
        state: State = self._probe.call("state", State)
        self.is_paused = state.paused
        if time.monotonic() - self._surveyed >= SURVEY_SECONDS:
            self._survey()
        tick, found, resources = self._observe() if self.is_late else self._dump_each(state)
        self._count_missing(len(found))
        for records in found.values():
            for record, fields in records.items():
                self.spellings[record].update(fields)
        self.ids = {stage_name(id): id for id in found}
        entities = {stage_name(id): followed_records(records) for id, records in found.items()}
        seed = state.seed if isinstance(state.seed, int) and 0 <= state.seed < 2**32 else None
        return Sample(tick, entities, followed_records(resources), seed, self._name_handles(entities))

    def _survey(self) -> None:
        before, actors = self.world, self._count(_ACTORS)
        self.world, self._surveyed = self._probe.call("dump", WorldDump, what="world"), time.monotonic()
        if self._count(_ACTORS) != actors:
            self._props.clear()
        if before.systems and before.systems != self.world.systems:
            text = "The game has reloaded its code. The recording goes on; its snapshots may no longer fit."
            self._notices.say("reloaded", text)

    def _count(self, records: frozenset[str]) -> int:
        return sum(each.count for each in self.world.archetypes if each.components & records)

    def _observe(self) -> tuple[int, dict[str, Records], Records]:
        kinds = [each.components for each in self.world.archetypes if each.components & _ACTORS]
        names = sorted(filter(is_followed, set(self.world.resources).union(*kinds)))
        seen: Observed = self._probe.call("observe", Observed, records=names)
        found: dict[str, Records] = defaultdict(dict)
        for record, rows in seen.components.items():
            for id, fields in rows.items():
                found[id][record] = fields
        actors = {id: records for id, records in found.items() if records.keys() & _ACTORS}
        cut = {
            record for record, rows in seen.components.items() if len(rows) < self._count(frozenset([record]))
        }
        for id, records in actors.items():
            if self._may_be_cut(records, cut) and (dump := self._dump(id)):
                actors[id] = dump.components | records
        return seen.tick, actors, seen.resources

    def _may_be_cut(self, records: Records, cut: set[str]) -> bool:
        """Whether the cap may have hidden a component, as props do an agent's Transform."""
        kinds = (set(filter(is_followed, each.components)) for each in self.world.archetypes)
        return any(records.keys() <= kind and (kind - records.keys()) & cut for kind in kinds if cut)

    def _dump_each(self, state: State) -> tuple[int, dict[str, Records], Records]:
        found: dict[str, Records] = {}
        known, wanted = set(self.ids.values()), min(self._count(_ACTORS), MAX_AGENTS)
        for id in sorted((each.id for each in state.entities), key=lambda id: id not in known):
            if len(found) < wanted and id not in self._props and (dump := self._dump(id)):
                if dump.components.keys() & _ACTORS:
                    found[id] = dump.components
                else:
                    self._props.add(id)
        return state.tick if state.paused else self._probe.call("tick", Tick), found, {}

    def _dump(self, id: str) -> EntityDump | None:
        return self._probe.call("dump", EntityDump | None, what="entity", id=id)

    def _count_missing(self, shown: int) -> None:
        if self._count(_ACTORS) - shown != self._missing:
            self._survey()  # some may only have been spawned or despawned
        count = self._count(_ACTORS)
        is_sure, self._missing = self.is_paused or count - shown == self._missing, count - shown
        if shown < count and shown >= MAX_AGENTS:
            text = f"The game has {count:,} agents and targets, and only {shown} of them can be shown."
            self._notices.once("too-many", text)
        elif shown < count and is_sure:
            text = "Entities that share a name" if self.is_late else "Entities with no name of their own"
            self._notices.once(
                "unnamed", f"{text} cannot be listed, so {count - shown:,} of {count:,} are not shown."
            )

    def _name_handles(self, entities: dict[str, Records]) -> dict[int, str]:
        values = (each.get(record, {}).get(name) for each in entities.values() for record, name in _LINKS)
        handles = {value for value in values if isinstance(value, int) and value > 0}
        for handle in handles - self._handles.keys():
            id = f"#{handle & INDEX_MASK}.{handle >> INDEX_BITS}"
            dump = self._dump(id)
            self._handles[handle] = stage_name((dump and dump.name) or id)
        return {handle: self._handles[handle] for handle in handles}
