"""A world with agents in it and nothing else, ticked in Origin's order."""

import numpy as np

from engine.level.grid import Grid
from engine.level.mesh import box_mesh, join
from engine.level.rays.caster import RayCaster
from engine.level.rays.colliders import record_colliders
from engine.nav.bake.baker import bake
from engine.nav.components import COMPONENTS, CROWD, NAV_AGENT, NO_NAV, STAGE_NAV, STEERING
from engine.nav.settings import BakeSettings
from engine.nav.system import NavSystem
from engine.world.components import COLLIDER, TRANSFORM, VELOCITY
from engine.world.kernels import compose_poses, move_bodies
from engine.world.world import World

F = BakeSettings(radius=0.5, height=2, climb=0.5, slope=45, cell_size=0.25, cell_height=0.125)
FLOOR = (0, -0.5, 0), (10, 1, 10)
# The levels of the scenarios of path following.
A = ((0, -0.5, 0), (16, 1, 16)), ((-2, 0.75, 1), (4.5, 1.5, 0.5))
B = ((8, -0.5, 6.4), (16, 1, 12.8)), ((5.5, 0.75, 3.5), (11, 1.5, 0.4)), ((11, 0.75, 4.4), (0.4, 1.5, 2.2))
C = ((0, -0.5, 0), (12, 1, 6)), ((0, 1.5, 0), (0.2, 3, 6))


def baked(*boxes, settings=F):
    return bake(join(box_mesh(*box) for box in boxes).corners, settings, threads=1)


def agent(
    position=(0, 0, 0), target=None, *, steering=None, velocity=None, collider=None, crowd=None, **fields
):
    """An entity for a `Yard`: its position, and its components' fields."""
    seeking = {} if target is None else {"target": target, "seeking": True}
    body = None if velocity is None else {"linear": velocity}
    return position, {
        NAV_AGENT: seeking | fields,
        STEERING: steering,
        VELOCITY: body,
        COLLIDER: collider,
        CROWD: crowd,
    }


def prop(position, *, velocity=None, collider=None):
    return position, {VELOCITY: None if velocity is None else {"linear": velocity}, COLLIDER: collider}


class Yard:
    def __init__(self, *entities, ground=None, level=None, flows=(), flat=False, **more):
        self.world = world = World(len(entities), COMPONENTS, flat=flat)
        defaults = {NAV_AGENT: {"nav": NO_NAV if ground is None else STAGE_NAV}}
        for position, components in entities:
            index = world.spawn("entity", position=position)
            for schema, fields in components.items():
                if fields is not None:
                    world.insert(index, schema, **defaults.get(schema, {}) | fields)
        self.rays = RayCaster(level, world=world, grid=ground if isinstance(ground, Grid) else None)
        self.nav = NavSystem(world, self.rays, ground, flows, **more)
        self.agents, self.positions = world.table(NAV_AGENT), world.table(TRANSFORM)["position"]

    def run(self, ticks=1):
        """Returns everyone's position after each tick."""
        world, transforms, trail = self.world, self.world.table(TRANSFORM), []
        for _ in range(ticks):
            compose_poses(world.entities, transforms, world.poses)
            record_colliders(self.rays.tables)
            self.nav.step()
            move_bodies(transforms, world.table(VELOCITY), world.clock[0]["dt"])
            world.clock["tick"] += 1
            trail.append(self.positions.copy())
        return np.array(trail)

    def __getitem__(self, field):
        """A NavAgent field of the first entity."""
        return self.agents[0][field]
