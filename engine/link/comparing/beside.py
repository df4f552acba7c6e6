"""Following a recording with a prediction, frame by frame, until the two part for a reason that is known."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from engine.ai.behaviour import Behaviour
from engine.ai.components import PERCEPTION
from engine.arrays import Array, Row, Table
from engine.link.comparing.prediction import Prediction
from engine.link.comparing.track import TOLERANCE, apart, discrepancies
from engine.link.comparing.unknowns import Unknown, Unknowns, Window, of_the_game
from engine.nav.components import NavStatus
from engine.progress import Progress
from engine.sim.frames.capture import capture
from engine.sim.frames.frame import Frame
from engine.sim.frames.frame_list import FrameList
from engine.world.components import VELOCITY
from engine.world.records import INDEX_MASK, NOBODY
from engine.world.world import Snapshot

UNRECORDED = "what happened in the ticks that were not recorded"

_WINDOW_FRAMES = 3
"""A command takes a tick to reach a rule, so a wrong guess may show only in the second frame after it."""
_STEEPEST = 2.0
"""How many times its speed an agent can move at, up a slope."""
_JOSTLING = 3.0
"""In metres."""

_Guesses = Mapping[int, tuple[Unknown, Any]]
"""By the agent that each is tried for."""


class Parting(NamedTuple):
    tick: int
    after: int
    """The last recorded tick at which they agreed."""
    entity: str
    what: str


class Unsure(NamedTuple):
    """A difference that something unknown could account for."""

    tick: int
    entity: str
    unknown: str


class _Past(NamedTuple):
    at: int
    snapshot: Snapshot
    rows: Table
    frame: Frame


class Beside:
    def __init__(self, prediction: Prediction) -> None:
        self.prediction, self._track = prediction, prediction.track
        self.parting: Parting | None = None
        self.unsure: list[Unsure] = []
        self.guessed: dict[str, None] = {}
        """The words of each unknown that the recording gave a value."""
        self._unknowns: dict[int, Unknowns] = {}
        self._started: dict[int, int] = {}
        self._differing: dict[int, str] = {}
        self._is_compared = np.isin(np.arange(len(prediction.stage.entities)), list(prediction.compared))
        for index in prediction.compared:
            self._start(index, 0)
        self._shared = list(of_the_game(prediction))
        self._past = deque([self._now(0)])
        self.ghost = FrameList([self._past[0].frame], stride=int(self._track.ticks[-1]) + 1)

    def run(self, progress: Progress) -> None:
        """To the end, so that the ghost shows what would have followed."""
        for at in range(1, len(self._track.ticks)):
            progress.report(at / len(self._track.ticks), "Running beside the game")
            self.prediction.run_to(at)
            self._keep(_WINDOW_FRAMES - 1 if not self._track.gap(at) else 0)
            self._past.append(self._now(at))
            if not self.parting:
                self._guess()
                self._judge(at)
        self._keep(0)

    def _start(self, index: int, at: int) -> None:
        self.prediction.start(index, at)
        self._unknowns[index], self._started[index] = Unknowns(self.prediction, index, at), at

    def _now(self, at: int) -> _Past:
        simulation = self.prediction.simulation
        frame = replace(capture(simulation), thoughts=None)
        return _Past(at, simulation.snapshot(), self._track.of_world(simulation.world), frame)

    def _keep(self, count: int) -> None:
        """Older frames can no longer change, and go to the ghost."""
        while len(self._past) > count:
            if (oldest := self._past.popleft()).at:
                self.ghost.append(oldest.frame)
                del self.ghost.frames[:-1]  # only its timeline is wanted

    def _errors(self, at: int, rows: Table) -> Array:
        return discrepancies(rows, self._track.rows[at]) * self._is_compared

    def _guess(self) -> None:
        """Where something new differs, give the unknowns the values that fit the last few frames best."""
        first, *later = self._past
        errors = [self._errors(each.at, each.rows) for each in self._past]
        if not later or not len(agents := np.flatnonzero(errors[-1] > errors[-2])):
            return
        ticks = self._track.ticks
        window = Window(first.at, later[-1].at, range(ticks[first.at], ticks[later[-1].at]))
        least, simulation = np.sum(errors[1:], axis=0), self.prediction.simulation
        while True:
            simulation.restore(first.snapshot)
            best: dict[int, tuple[Unknown, Any]] = {}
            for trial in list(self._trials([each for each in agents.tolist() if least[each]], window)):
                self._put(first, trial)
                found = np.sum([self._errors(at, rows) for at, rows in self._run_again(window)], axis=0)
                for index in (index for index in trial if found[index] < least[index]):
                    best[index], least[index] = trial[index], found[index]
            if not best:
                break
            self._put(first, best)
            first = self._now(first.at)
            for index, (unknown, guess) in best.items():
                self.guessed[unknown.words] = None
                owner = self._shared if unknown.entity == NOBODY else self._unknowns[index].guessable
                if unknown in owner and unknown.is_settled_by(guess, window):
                    owner.remove(unknown)
        simulation.restore(first.snapshot)
        self._past = deque([first, *(self._now(at) for at, _ in self._run_again(window))])

    def _trials(self, agents: list[int], window: Window) -> Iterator[_Guesses]:
        """Agents hardly affect each other in a few ticks, so one run tries a guess for each."""
        own = (
            [(each, guess) for each in self._unknowns[index].guessable for guess in each.guesses(window)]
            for index in agents
        )
        for guesses in zip_longest(*own):
            yield {index: guess for index, guess in zip(agents, guesses, strict=True) if guess}
        for unknown in self._shared if agents else ():
            yield from (dict.fromkeys(agents, (unknown, guess)) for guess in unknown.guesses(window))

    def _put(self, past: _Past, guesses: _Guesses) -> None:
        self.prediction.simulation.restore(past.snapshot)
        for unknown, guess in guesses.values():
            unknown.put(guess)

    def _run_again(self, window: Window) -> Iterator[tuple[int, Table]]:
        for at in range(window.first + 1, window.last + 1):
            self.prediction.run_to(at)
            yield at, self._track.of_world(self.prediction.world)

    def _judge(self, at: int) -> None:
        """Across a gap, a prediction that is early or late by as many ticks still agrees."""
        track, ours, theirs = self._track, self._past[-1].rows, self._track.rows[at]
        slack = np.maximum(ours["speed"], theirs["speed"]) * track.gap(at) / self.prediction.world.rate
        is_far = theirs["alive"] & (apart(ours, theirs, "position") > TOLERANCE + slack)
        is_elsewhere = theirs["alive"] & (ours[["state", "node"]] != theirs[["state", "node"]])
        differs = self._is_compared & (is_far | is_elsewhere | (ours["alive"] != theirs["alive"]))
        earlier, self._differing = self._differing, {}
        for index in np.flatnonzero(differs).tolist():
            what = _in_words(ours[index], theirs[index], self.prediction.compared[index])
            if track.gap(at) and not is_far[index] and index not in earlier:
                self._differing[index] = what
            elif unknown := self._excuse(index, at):
                if at == 1 or self._started[index] < at - 1:  # a run of frames is one difference
                    self.unsure.append(Unsure(int(track.ticks[at]), self.prediction.name(index), unknown))
                self._start(index, at)
                self._keep(1)
                self._past[0] = self._now(at)
            else:
                first, setting = at - (index in earlier), self.prediction.other_setting(index, at)
                what = earlier.get(index, what) + (f" ({setting})" if setting else "")
                after, tick = track.ticks[first - 1 : first + 1].tolist()
                self.parting = Parting(tick, after, self.prediction.name(index), what)
                return

    def _excuse(self, index: int, at: int) -> str:
        """Something unknown that could account for a difference, if there is any."""
        track, start = self._track, self._started[index]
        is_gone = not (track.rows["alive"][at, index] and self._past[-1].rows["alive"][index])
        if is_gone or self._has_jumped(index, at) or self.prediction.other_setting(index, at):
            return ""
        for doubt in self._unknowns[index].doubts:
            if track.ticks[at] <= doubt.last_tick:
                return doubt.words
        if track.ticks[at] - track.ticks[start] > at - start:
            return UNRECORDED
        return self._stranger(index, track.frames[at])

    def _has_jumped(self, index: int, at: int) -> bool:
        """Further than it could walk. An early build's rows may be as old as the frame before."""
        track, world = self._track, self.prediction.world
        rows = track.rows[max(at - 2, 0) : at + 1, index]
        may_cross = track.gap(at) or NavStatus.ON_LINK in rows["journey"]
        if world.has(index, VELOCITY) or (self.prediction.simulation.nav.links and may_cross):
            return False
        seconds = (1 + track.gap(at) + track.gap(max(at - 1, 1))) / world.rate
        return bool(
            apart(rows[-1:], rows[-2:-1], "position") > _STEEPEST * rows["speed"].max() * seconds + TOLERANCE
        )

    def _stranger(self, index: int, frame: Frame) -> str:
        """Someone whom the game has spawned since, and whom an agent sees or stands near."""
        own = frame.stage.indices[self.prediction.name(index)]
        target, places = frame.table(PERCEPTION)["target"][own], frame.poses["position"]
        for other in frame.living().tolist():
            is_near = np.linalg.norm(places[other] - places[own]) < _JOSTLING
            if frame.name(other) not in self.prediction.stage.indices and (
                is_near or (target and target & INDEX_MASK == other)
            ):
                return f"what {frame.name(other)}, who was spawned later, does"
        return ""


def _in_words(ours: Row, theirs: Row, behaviour: Behaviour) -> str:
    def doing(row: Row) -> str:
        state = [each.name for each in behaviour.states[row["state"] :][:1]]
        node = [each.dump_name for each in behaviour.nodes[row["node"] :][:1]]
        return f"“{': '.join([*state, *node]) or 'a node that the file lacks'}”"

    if ours["alive"] != theirs["alive"]:
        return "is still in the game" if theirs["alive"] else "is gone from the game"
    if (ours["state"], ours["node"]) != (theirs["state"], theirs["node"]):
        return f"is at {doing(theirs)} in the game, and at {doing(ours)} here"
    return f"is {np.linalg.norm(ours['position'] - theirs['position']):.2f} m from the predicted place"
