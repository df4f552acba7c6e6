"""What the probe does not show of an agent in mid-run, and the values that it could have."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.ai import grammar
from engine.ai.compiler import to_ticks
from engine.ai.components import PERCEPTION
from engine.ai.node import Node
from engine.ai.operands import own_keys, split_field
from engine.ai.resume import memories_of, nodes_in
from engine.ai.terms import Status
from engine.ai.wording import title
from engine.link.comparing.prediction import Prediction
from engine.link.minds import hides_base_speed
from engine.link.sample import is_games_own
from engine.link.watcher import DUMPED_AGENTS
from engine.nav.components import NavStatus
from engine.world.records import NOBODY

_TIMED_FROM_START = (grammar.WAIT, grammar.TIMEOUT)
_COOLING = (grammar.COOLDOWN, grammar.COMMAND)
_REMEMBERING = (
    *_TIMED_FROM_START,
    grammar.STEPS,
    grammar.REPEAT,
    grammar.PATROL,
    grammar.WANDER,
    grammar.ACTION,
)


class Window(NamedTuple):
    """The last few frames, which are run again to try a guess. The world is at the first."""

    first: int
    last: int
    ticks: range


class Unknown(NamedTuple):
    entity: int
    """`NOBODY` if it is the whole game's."""
    words: str
    guesses: Callable[[Window], Iterable[Any]]
    """The likeliest first, and none once it is no longer unknown."""
    put: Callable[[Any], object]
    is_settled_by: Callable[[Any, Window], bool] = lambda guess, window: True


class Doubt(NamedTuple):
    """An unknown that cannot be guessed."""

    words: str
    last_tick: float


class Unknowns:
    """Of an agent that has just been started at a frame."""

    def __init__(self, prediction: Prediction, index: int, at: int) -> None:
        self._prediction, self._index, self._at = prediction, index, at
        self._track, self._behaviour = prediction.track, prediction.compared[index]
        self._rows, self._name = self._track.rows[:, index], prediction.name(index)
        self._tick, self._rate = int(self._track.ticks[at]), prediction.world.rate
        self._mind = prediction.ai.tables.minds[prediction.ai.place_of(index)]
        self._memories = memories_of(prediction.ai, index)
        self.guessable: list[Unknown] = []
        self.doubts = list(self._unreported_resources())
        if self._rows[at]["status"] != Status.IDLE and prediction.ai.has_thought(index):
            self._state = next(iter(self._behaviour.states[self._mind["state"] :]), None)
            self.guessable = [*self._timers(), *self._time_in_state(), *self._keys(), *self._motion()]
            self.doubts += self._doubts()

    def _unknown(self, words: str, *rest: Any) -> Unknown:
        return Unknown(self._index, words.format(self._name), *rest)

    def _lasts_until(self, *columns: str) -> int:
        """The first frame in which one of them has changed."""
        shown = self._rows[list(columns)]
        return self._track.first(self._at, shown != shown[self._at])

    def _timers(self) -> Iterator[Unknown]:
        unit, instructions = self._prediction.unit(self._index), self._prediction.ai.tables.instructions
        for node in self._behaviour.nodes:
            instruction, is_running = instructions[unit.row(node)], self._memories["running"][node.index]
            span = int(instruction["ticks"])
            is_pausing = node.kind is grammar.PATROL and is_running and not self._rows[self._at]["seeking"]
            if span > 1 and (node.kind in _COOLING or node.kind is grammar.WANDER or is_pausing):
                yield self._timer(node, span, "until", 0)
            elif span > 1 and node.kind in _TIMED_FROM_START and is_running:
                yield self._timer(node, span, "since", span)
            if node.kind is grammar.PATROL and is_running:
                points = self._behaviour.all_routes[node.name].points
                if len(set(points)) < len(points):
                    put = partial(self._memories[node.index].__setitem__, "cursor")
                    yield self._unknown(
                        "how far {} was along its route", partial(_each, range(len(points))), put
                    )

    def _timer(self, node: Node, span: int, field: str, offset: int) -> Unknown:
        """Its guesses are the ticks on which it might end. One that ends unseen may start again unseen."""
        memory, latest = self._memories[node.index], self._tick - 1 + span
        first_value, shown = int(memory[field]), self._lasts_until("changes", "status", "seeking")
        postponed = set[int]()

        def guesses(window: Window) -> Iterator[int]:
            if node.kind in _COOLING:
                is_open = window.ticks.start <= max(memory["ticked"], self._tick) + span
            else:
                is_open = window.first < shown or (
                    node.kind is grammar.WANDER and window.ticks.start <= latest
                )
            if is_open:
                is_first = memory[field] == first_value or memory[field] + offset in postponed
                end = max(latest, memory[field] + offset) if is_first else window.ticks.stop + span
                yield from (tick for tick in (end, *reversed(window.ticks)) if tick <= end)

        def is_settled_by(tick: int, window: Window) -> bool:
            postponed.add(tick)
            return tick in window.ticks

        def put(tick: int) -> None:
            memory[field] = tick - offset

        words = f"the timer of {self._name}'s “{title(node)}”"
        return Unknown(self._index, words, guesses, put, is_settled_by)

    def _time_in_state(self) -> Iterator[Unknown]:
        ways = self._state.transitions if self._state else ()
        checks = [*nodes_in(self._behaviour, self._state), *(each for way in ways for each in way.checks)]
        seconds = [way.after for way in ways if way.after > 0]
        seconds += [
            c.test.right
            for c in checks
            if c.test and c.test.left == "elapsed" and type(c.test.right) is float
        ]
        spans = sorted({to_ticks(each, self._rate) + more for each in seconds for more in (0, 1)})

        def guesses(window: Window) -> Iterator[int]:
            if self._mind["entered"] < self._tick:
                starts = {tick - span for span in spans for tick in window.ticks} | {self._tick - 1}
                yield from (tick for tick in sorted(starts, reverse=True) if tick < self._tick)

        if spans:
            words = "how long {} had been " + ("in its state" if self._state else "running")
            yield self._unknown(words, guesses, partial(self._mind.__setitem__, "entered"), lambda *_: False)

    def _keys(self) -> Iterator[Unknown]:
        """A dump is some ticks old, and more so in a crowd."""
        ai, index, frames = self._prediction.ai, self._index, self._track.frames
        lag = self._rate * (2 + self._track.rows.shape[1] // DUMPED_AGENTS) // 4
        fresh = self._track.first(self._at, self._track.ticks > self._tick + lag)

        def dumped(key: str, at: int) -> Any:
            return frames[at].keys.get(frames[at].stage.indices.get(self._name, NOBODY), {}).get(key)

        def guesses(key: str, values: list[Any], window: Window) -> list[Any]:
            ours = ai.blackboard(index).get(key)
            is_written = ours and ours.writer is not None
            is_confirmed = window.first >= fresh and dumped(key, window.first) == (ours and ours.value)
            return [] if is_written or is_confirmed else values

        for key in own_keys(self._behaviour):
            written = [
                node.value
                for node in self._behaviour.every_node
                if node.kind is grammar.SET and node.name == key
            ]
            seen = (dumped(key, at) for at in range(self._at, min(fresh + 1, len(frames))))
            values = [value for value in dict.fromkeys([*seen, *written]) if value is not None]
            if len(values) > 1 or written:
                put = partial(ai.set_key, index, key)
                yield Unknown(index, f"{self._name}'s key `{key}`", partial(guesses, key, values), put)

    def _motion(self) -> Iterator[Unknown]:
        ai, rows, index = self._prediction.ai, self._rows, self._index
        if hides_base_speed(self._track.frames[self._at], self._name, self._behaviour):
            put = partial(self._mind.__setitem__, "base_speed")
            yield self._unknown("{}'s own speed", lambda window: [rows["speed"][window.last]], put)
        walks = self._track.first(self._at, np.linalg.norm(rows["velocity"], axis=1) > 0.1)

        def headings(window: Window) -> Iterator[Any]:
            """Towards what it saw in the game, or else any way but the present one."""
            if window.first < walks and not self._prediction.other_setting(index, window.last):
                yield rows["lastSeen"][window.last] - rows["position"][window.last]
                yield from ((1, 0, 0), (-1, 0, 0), (0, 1, 1), (0, -1, -1))

        if self._prediction.world.has(index, PERCEPTION):
            put = partial(ai.senses.sensed[ai.place_of(index)].__setitem__, "heading")
            yield self._unknown("which way {} was looking", headings, put, lambda *_: False)

    def _doubts(self) -> Iterator[Doubt]:
        rows, running = self._rows, self._memories["running"]
        for node in (each for each in self._behaviour.nodes if running[each.index]):
            unseen = (each for child in node.children if not running[child.index] for each in child.walk())
            if node.kind is grammar.PARALLEL and any(each.kind in _REMEMBERING for each in unseen):
                words = f"what the other branches of {self._name}'s “{title(node)}” were doing"
            elif node.kind is grammar.ACTION or (node.kind is grammar.REPEAT and node.amount):
                words = f"how far {self._name} was through “{title(node)}”"
            elif any(score.input == "elapsed" for child in node.children for score in child.scores):
                words = f"the exact time that {self._name}'s “{title(node)}” scores by"
            else:
                continue
            yield self._doubt(words, ~np.isin(rows["node"], [each.index for each in node.walk()]))
        on_link = rows["journey"] == NavStatus.ON_LINK
        if on_link[self._at : self._lasts_until("plans")].any():
            yield self._doubt(
                f"how far {self._name} was across a link", rows["plans"] != rows["plans"][self._at]
            )

    def _doubt(self, words: str, is_over: Any) -> Doubt:
        """A place takes a moment to part."""
        end = min(self._track.first(self._at, is_over), len(self._rows) - 1)
        return Doubt(words, self._track.ticks[end] + self._rate / 2)

    def _unreported_resources(self) -> Iterator[Doubt]:
        stage, reported = self._prediction.stage, self._track.frames[-1].stage.resources
        for record in sorted({field.record for field in map(split_field, self._behaviour.operands) if field}):
            if is_games_own(record) and record in stage.resources and record not in reported:
                yield Doubt(f"the game's {record}", np.inf)


def of_the_game(prediction: Prediction) -> Iterator[Unknown]:
    """Obstacles are never reported, and a resource may be old or be about to take a rule's effect."""
    track, world, actions = prediction.track, prediction.world, prediction.simulation.actions
    if not track.ticks[0]:
        return

    def close(slot: int, closed: bool) -> None:
        """In the game it has long been so, and nobody plans again for it."""
        stale = prediction.simulation.nav.tables.walkers["stale"].copy()
        actions.set_obstacles({slot: closed})
        prediction.simulation.nav.tables.walkers["stale"] = stale

    for slot, each in enumerate(prediction.stage.obstacles):
        yield Unknown(
            NOBODY, f"whether {each.name} was closed", partial(_each, [not each.closed]), partial(close, slot)
        )

    def values(record: str, field: str, places: Iterable[int]) -> list[Any]:
        frames = (track.frames[at] for at in places if record in track.frames[at].stage.resources)
        found = (frame.read(0, frame.stage.records.resources[record]).get(field) for frame in frames)
        return [value for value in dict.fromkeys(found) if value is not None]

    def guesses(record: str, field: str, window: Window) -> list[Any]:
        return values(record, field, [*soon, window.last])

    soon = range(track.first(0, track.ticks > track.ticks[0] + world.rate / 2))
    for record, field in sorted(track.ruled):
        if record in world.resources and len(values(record, field, soon)) > 1:
            put = partial(world.table(world.resources[record])[0].__setitem__, field)
            yield Unknown(NOBODY, f"{record}.{field} at the start", partial(guesses, record, field), put)


def _each(values: Iterable[Any], _: Window) -> Iterable[Any]:
    return values
