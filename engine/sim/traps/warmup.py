"""Compiles the kernels that watch for traps."""

from engine.ai import components as ai
from engine.ai.system import AiSystem
from engine.level.rays.caster import RayCaster
from engine.nav import components as nav
from engine.nav.system import NavSystem
from engine.sim.traps.watcher import TrapWatcher
from engine.world.world import World


def warm_up() -> None:
    world = World(1, (*ai.COMPONENTS, *nav.COMPONENTS))
    world.insert(world.spawn(""), ai.PERCEIVABLE)  # its eyes are at its feet, so sight is watched too
    rays = RayCaster(world=world)
    TrapWatcher(world, AiSystem(world, (), rays), NavSystem(world, rays)).call()
