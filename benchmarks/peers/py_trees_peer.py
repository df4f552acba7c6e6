"""A reactive tree of 12 nodes in py_trees: three guarded actions, and one to fall back on."""

import time
from dataclasses import dataclass

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence


@dataclass
class Agent:
    branch: int = 0
    actions: int = 0


class Check(Behaviour):
    def __init__(self, agent: Agent, branch: int) -> None:
        super().__init__("check")
        self.agent, self.branch = agent, branch

    def update(self) -> Status:
        return Status.SUCCESS if self.agent.branch == self.branch else Status.FAILURE


class Act(Behaviour):
    def __init__(self, agent: Agent) -> None:
        super().__init__("act")
        self.agent = agent

    def update(self) -> Status:
        self.agent.actions += 1
        return Status.RUNNING


def tree_of(agent: Agent) -> Selector:
    branches = [*([Check(agent, branch), Act(agent)] for branch in range(3)), [Act(agent)]]
    return Selector("root", False, [Sequence("branch", False, leaves) for leaves in branches])


def time_thinks(branches: list[list[int]]) -> float:
    """Microseconds for one think. `branches` has, for each tick, the branch that each agent is to take."""
    agents = [Agent() for _ in branches[0]]
    trees, elapsed = list(map(tree_of, agents)), 0.0
    for chosen in branches:
        for agent, branch in zip(agents, chosen, strict=True):
            agent.branch = branch
        began = time.perf_counter()
        for tree in trees:
            tree.tick_once()
        elapsed += time.perf_counter() - began
    assert all(agent.actions == len(branches) for agent in agents)
    return 1e6 * elapsed / len(branches) / len(agents)
