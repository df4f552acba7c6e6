"""Compiles the kernels of minds and senses ahead of their first use."""

from engine.ai.components import AI_AGENT, COMPONENTS, PERCEPTION
from engine.ai.perception.inspect import cone_outlines, ever_seen, senses
from engine.ai.system import AiSystem
from engine.level.rays.caster import RayCaster
from engine.nav.components import NAV_AGENT
from engine.world.world import World


def warm_up() -> None:
    world = World(1, (*COMPONENTS, NAV_AGENT))
    agent = world.spawn("")
    world.insert(agent, AI_AGENT)
    world.insert(agent, PERCEPTION)
    ai = AiSystem(world, (), RayCaster(world=world))
    ai.step()
    senses(ai, agent)
    cone_outlines(ai, [agent])
    ever_seen(ai, agent, [], [], [])
