"""Compiles the agents' step ahead of its first use."""

from engine.level.rays.caster import RayCaster
from engine.nav.components import COMPONENTS
from engine.nav.system import NavSystem
from engine.world.world import World


def warm_up() -> None:
    world = World(1, COMPONENTS)
    NavSystem(world, RayCaster(world=world)).step()
