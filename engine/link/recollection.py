"""What is kept of a game from poll to poll, because a poll alone does not tell it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from engine.ai.components import AI_AGENT
from engine.link.replies import AiDump, Fields, Point, Records
from engine.link.sample import Sample


@dataclass
class Recalled:
    board: Fields = field(default_factory=dict)
    path: Sequence[Point] = ()
    stride: ArrayLike = (0, 0, 0)
    """The way that it last walked."""
    state: object = None
    entered: float | None = None
    """The tick on which that state began."""


class Recollection:
    def __init__(self, rate: int) -> None:
        self._rate, self._tick = rate, 0
        self.agents: dict[str, Recalled] = {}
        self.resources: Records = {}

    def follow(self, sample: Sample) -> None:
        kept = self.agents if sample.tick >= self._tick else {}  # a restore or a restart outdates them
        self._tick, self.agents = (
            sample.tick,
            {name: kept.get(name) or Recalled() for name in sample.entities},
        )
        for name, agent in self.agents.items():
            state = sample.entities[name].get(AI_AGENT.name, {}).get("state")
            if agent.state not in (None, state):
                agent.entered = sample.tick - 1
            agent.state = state

    def learn_board(self, name: str, component: Fields, dump: AiDump, asked_at: int) -> None:
        agent, elapsed = self.agents[name], dump.blackboard.get("elapsed")
        agent.board = dump.blackboard
        is_of_this_state = dump.changes == component.get("changes")
        if (
            agent.entered is None
            and is_of_this_state
            and isinstance(elapsed, int | float)
            and 0 <= elapsed < 1e9
        ):
            agent.entered = asked_at - 1 - round(elapsed * self._rate)

    def board(self, agent: Recalled) -> Fields:
        """The latest dump's, with the time that has passed since."""
        if not agent.board or agent.entered is None:
            return agent.board
        return agent.board | {"elapsed": (self._tick - 1 - agent.entered) / self._rate}
