"""A stage that runs beside a recording, and takes from it what is not Playbench's to predict."""

from typing import TYPE_CHECKING

import numpy as np

from engine.ai.behaviour import Behaviour
from engine.ai.compiler import Unit
from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.grammar import WANDER
from engine.ai.operands import split_field
from engine.ai.resume import memories_of, resume
from engine.ai.terms import BUILT_IN_KEYS, FAR
from engine.arrays import Row
from engine.link.comparing.track import Track, Written
from engine.link.minds import dumped_keys, resume_values
from engine.link.sample import FOLLOWED, is_games_own
from engine.nav.components import NAV_AGENT, STEERING, NavStatus
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON
from engine.sim.frames.capture import capture
from engine.sim.frames.frame import Frame
from engine.sim.simulation import Simulation
from engine.sim.stage.description import StageEntity
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.records import INDEX_MASK, PRESENT

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage

_JUMP = 1.0
"""More metres than this in a tick is a teleport, which comes before the agents think."""
_HEARING_KEYS = {"heard", "heardAt", "sinceHeard"}
_STEERED = ("position", "quaternion", "scale", "linear", "behaviour", "nav", "target", "seeking", "speed")
_SETTINGS = [
    (record, field.name)
    for record, schema in FOLLOWED.items()
    for field in schema.fields
    if not field.output and field.name not in _STEERED
]


class Prediction:
    """It counts the game's ticks. `at` is a frame's place in the track, and `index` the stage's entity."""

    def __init__(self, track: Track, loaded: "LoadedStage", *, is_led_first: bool) -> None:
        self.track, self.stage, self._is_led_first = track, loaded.stage, is_led_first
        self.simulation = simulation = Simulation(loaded)
        self.world, self.ai, start = simulation.world, simulation.ai, int(track.ticks[0])
        self._written = capture(simulation)
        self.world.clock["tick"] = start
        simulation.agenda = {start + tick: steps for tick, steps in simulation.agenda.items()}
        shared = np.flatnonzero(track.rows["alive"][0]).tolist()
        self.compared: dict[int, Behaviour] = {
            index: behaviour
            for index in shared
            if (behaviour := self.stage.behaviour_of(index)) and not _is_hero(self.stage.entities[index])
        }
        self.led = [index for index in shared if index not in self.compared]
        minds, steerings = self.world.table(AI_AGENT), self.world.table(STEERING)
        minds["active"][self.led] = self.world.table(NAV_AGENT)["drive"][self.led] = False
        self.wanderers = [
            (index, node.index)
            for index, each in self.compared.items()
            for node in each.nodes
            if node.kind is WANDER
        ]
        self.roamers = [index for index in self.compared if steerings["wander"][index] > 0]
        steerings["wanderJitter"][self.roamers] = 0
        self.listeners = [index for index, each in self.compared.items() if _HEARING_KEYS & {*each.operands}]
        self._beats = {
            index: self._beat(index, int(minds["thinkEvery"][index]))
            for index in self.compared
            if minds["active"][index] and minds["thinkEvery"][index] > 1
        }
        minds["thinkEvery"][list(self._beats)] = 1
        self._next_plans: dict[int, float] = {}
        """When each agent first plans in the game. Till then, it walks the path that the game shows."""

    def name(self, index: int) -> str:
        return self.stage.entities[index].name

    def unit(self, index: int) -> Unit:
        return next(each for each in self.ai.compiled.units if each.behaviour is self.compared[index])

    def start(self, index: int, at: int) -> None:
        """Give an agent all that a frame shows of it. The stage has already placed it for the first."""
        frames, name, behaviour = self.track.frames[at:], self.name(index), self.compared[index]
        if (values := resume_values(frames, name, behaviour)) is None:
            return
        nav, row = self.world.table(NAV_AGENT)[index], self.track.rows[at, index]
        if at:
            self._place(index, row)
            self._copy_records(frames[0], index)
            nav["target"], nav["seeking"] = row["target"], row["seeking"]
        if self.ai.has_thought(index):
            nav["speed"] = self.ai.tables.minds["base_speed"][self.ai.place_of(index)]
        if target := values.get("target"):
            ours = self.stage.indices.get(frames[0].name(target & INDEX_MASK))
            values["target"] = 0 if ours is None else self.world.handle(ours)
        resume(self.ai, index, values)
        mind = self.world.table(AI_AGENT)[index]
        if row["node"] < len(behaviour.nodes):
            mind["node"] = self.ai.tables.minds["node"][self.ai.place_of(index)] = row["node"]
        mind["status"], nav["speed"], nav["status"] = row["status"], row["speed"], row["journey"]
        keys = dumped_keys(frames, name)
        for key in keys.keys() & self.unit(index).key_names - BUILT_IN_KEYS.keys():
            if self.ai.has_thought(index):
                self.ai.set_key(index, key, keys[key])
        if not at and frames[1:] and not self.track.gap(1):  # the game has yet to answer its last commands
            self._copy_records(frames[1], index, self.track.ruled)
        if nav[PRESENT]:
            self._take_path(index, at)

    def run_to(self, at: int) -> None:
        """From the frame before."""
        first, last = self.track.ticks[at - 1 : at + 1].tolist()
        for tick in range(first, last):
            self._lead(at, (tick + self._is_led_first - first) / (last - first))
            self._prompt(at, tick)
            self.simulation.advance(1)

    def other_setting(self, index: int, at: int) -> str:
        """In words, a field that an agent has or reads, which is not in the game as in the stage."""
        frame, ours = self.track.frames[at], self._written
        records = frame.stage.records
        read = (split_field(name) for name in self.compared[index].operands)
        for record, name in [
            *_SETTINGS,
            *((each.record, each.field) for each in read if each and is_games_own(each.record)),
        ]:
            is_resource = record in records.resources
            schema = records.resources.get(record) or records.components.get(record)
            here, there = (0, 0) if is_resource else (index, frame.find(self.name(index)))
            if schema and there is not None and frame.has(there, schema) and ours.has(here, schema):
                was, now = ours.read(here, schema).get(name), frame.read(there, schema).get(name)
                if was is None or now is None or (record, name) in self.track.ruled:
                    continue
                if np.shape(was) != np.shape(now) or not np.allclose(was, now):
                    game, stage = (" ".join(schema.by_name[name].spell(value)) for value in (now, was))
                    return f"{record}.{name} is {game} in the game, and {stage} here"
        return ""

    def _beat(self, index: int, every: int) -> tuple[int, int]:
        """On which tick of `every` an agent thinks. Storage order decides that, so its changes must tell."""
        rows, ticks, votes = self.track.rows[:, index], self.track.ticks, np.zeros(every)
        votes[-self.ai.place_of(index) % every] = 0.5
        shown = rows[["changes", "status", "seeking", "target"]]
        for at in np.flatnonzero(shown[1:] != shown[:-1]):
            votes[np.arange(ticks[at], ticks[at + 1])[:every] % every] += 1
        return every, int(votes.argmax())

    def _take_path(self, index: int, at: int) -> None:
        """A plan's age and goal are not in a frame, but the corners that it led to are."""
        tables, track = self.simulation.nav.tables, self.track
        slot, rows = int(np.searchsorted(tables.members, index)), track.rows[:, index]
        walker, row = tables.walkers[slot], rows[at]
        walker["corner_count"], walker["polygon"] = 0, NO_POLYGON
        tables.corner_links[slot : slot + 1] = tables.crossings["link"][slot : slot + 1] = NO_LINK
        self._next_plans.pop(index, None)
        if not row["seeking"] or row["journey"] in (NavStatus.IDLE, NavStatus.UNREACHABLE):
            return
        end = track.first(at, (rows["plans"] != row["plans"]) | ~rows["seeking"])
        self._next_plans[index] = track.ticks[end] - 1 if end < len(rows) else np.inf
        corners = [row["position"], *map(np.array, dict.fromkeys(map(tuple, rows["waypoint"][at:end])))]
        last, ground = rows[end - 1], (1, 1, 0) if self.stage.flat else (1, 0, 1)
        leg = (last["waypoint"] - last["position"]) * ground
        stride = np.linalg.norm(last["velocity"]) / self.world.rate  # `remaining` is from before it moved
        if (gap := np.linalg.norm(leg)) and (beyond := last["remaining"] - gap - stride) > 1e-3:
            corners.append(last["waypoint"] + leg / gap * beyond)  # it plans again before it gets there
        corners = corners[: tables.corners.shape[1]]
        tables.corners[slot, : len(corners)] = corners
        walker["corner_count"], walker["next"], walker["cut_off"], walker["stale"] = len(corners), 1, 0, False
        walker["nav"] = self.world.table(NAV_AGENT)["nav"][index]
        walker["outcome"] = NavStatus.PARTIAL if row["journey"] == NavStatus.PARTIAL else NavStatus.MOVING

    def _lead(self, at: int, share: float) -> None:
        was, will_be = self.track.rows[at - 1 : at + 1]
        for index in self.led:
            if not was["alive"][index]:
                self.world.despawn(index)
                continue
            here = was["position"][index]
            there = will_be["position"][index] if will_be["alive"][index] else here
            if not self.track.gap(at) and np.linalg.norm(there - here) > _JUMP:
                here = there
            self._place(index, was[index])
            self.world.table(TRANSFORM)["position"][index] = here + (there - here) * share
            self._copy_records(self.track.frames[at - 1], index)
        self.simulation.systems.place_entities()

    def _prompt(self, at: int, tick: int) -> None:
        """Set what the game's dice, noises, storage order and old plans decide on a tick."""
        world, nav, coming = self.world, self.simulation.nav.tables, self.track.rows[at]
        for index, (every, beat) in self._beats.items():
            world.table(AI_AGENT)["active"][index] = tick % every == beat
        for index, due in self._next_plans.items():
            if tick <= due:
                walker = nav.walkers[np.searchsorted(nav.members, index)]
                walker["target"], walker["age"] = coming["target"][index], 0
                walker["corner_count"] *= tick < due
        for index, node in self.wanderers:
            if world.table(AI_AGENT)["active"][index] and world.entities["alive"][index]:
                self._give_goal(index, node, coming[index])
                self._end_pause(index, node, at)
        world.table(STEERING)["wanderAngle"][self.roamers] = coming["wanderAngle"][self.roamers]
        if self.listeners:
            self.ai.noises["due"] = 0
        for index in self.listeners:
            age = float(coming["sinceHeard"][index])
            hears = age < FAR and self.track.ticks[at] - 1 - round(age * world.rate) == tick
            world.table(PERCEPTION)["hearing"][index] = FAR if hears else 0
            if hears:
                self.ai.noise(coming["heardAt"][index], delay=0)

    def _give_goal(self, index: int, node: int, coming: Row) -> None:
        """An agent that is not seeking has arrived at its goal, or has drawn one where it stands."""
        ai, place, mind = self.ai, self.ai.place_of(index), self.world.table(AI_AGENT)[index]
        if not ai.has_thought(index):  # a first think would wipe the goal
            resume(ai, index, {})
            ai.tables.minds["started"][place] = ai.tables.minds["entered"][place] = self.world.tick
        is_on_its_way = coming["seeking"] or (mind["node"] == node and ai.tables.nav_agents["seeking"][index])
        goal = coming["target"] if is_on_its_way else ai.tables.transforms["position"][index]
        ai.tables.blackboards["point"][place, self.unit(index).slots[node]] = goal
        memories_of(ai, index)["running"][node] = True  # so that it draws no goal of its own

    def _end_pause(self, index: int, node: int, at: int) -> None:
        """Polls cannot time a wanderer's pause, so across a gap it ends when the game's does."""
        was_seeking, is_seeking = self.track.rows["seeking"][at - 1 : at + 1, index]
        if (gap := self.track.gap(at)) and not was_seeking:
            memories_of(self.ai, index)["until"][node] = self.track.ticks[at] - is_seeking * (1 + gap // 2)

    def _place(self, index: int, row: Row) -> None:
        transform = self.world.table(TRANSFORM)[index]
        transform["position"], transform["quaternion"] = row["position"], row["quaternion"]
        self.world.table(NAV_AGENT)["velocity"][index] = row["velocity"]

    def _copy_records(self, frame: Frame, index: int, only: set[Written] | None = None) -> None:
        if (theirs := frame.find(self.name(index))) is None:
            return
        for name in frame.tables.keys() & self.world.components.keys():
            if is_games_own(name) or name == VELOCITY.name:
                ours, table = self.world.table(self.world.components[name]), frame.tables[name]
                for field in {*(ours.dtype.names or ())}.intersection(table.dtype.names or ()) - {PRESENT}:
                    if ours.dtype[field] == table.dtype[field] and (only is None or (name, field) in only):
                        ours[field][index] = table[field][theirs]


def _is_hero(entity: StageEntity) -> bool:
    """A hero is seen and does not look."""
    return PERCEIVABLE.name in entity.components and PERCEPTION.name not in entity.components
