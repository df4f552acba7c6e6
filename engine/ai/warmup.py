"""Compiles the kernels of minds and senses ahead of their first use."""

from engine.ai.components import COMPONENTS
from engine.ai.system import AiSystem
from engine.level.rays.caster import RayCaster
from engine.nav.components import NAV_AGENT
from engine.world.world import World


def warm_up() -> None:
    world = World(1, (*COMPONENTS, NAV_AGENT))
    AiSystem(world, (), RayCaster(world=world)).step()
