"""The tick: every system in Origin's order, many ticks to a call."""

from dataclasses import dataclass

from engine.arrays import Row, Table
from engine.kernel import inlined, kernel
from engine.tables import Tables, invoke
from engine.world.kernels import compose_poses, draw, move_bodies
from engine.world.records import record

SYSTEMS = ("colliders", "minds", "walking", "traps", "sound", "recorder", "referee", "rules")
COLLIDERS, MINDS, WALKING, TRAPS, SOUND, RECORDER, REFEREE, RULES = range(len(SYSTEMS))

SYSTEM = record(
    code="i8",  # 0 if there is nothing to run
    data="i8",
    heeded="i8",  # the bits of its answer that end the call
)


@dataclass(frozen=True, eq=False)
class Tick(Tables):
    systems: Table
    clock: Table
    entities: Table
    transforms: Table
    velocities: Table
    poses: Table


@inlined
def _wants_python(system: Row) -> bool:
    return system.code != 0 and invoke(system.code, system.data) & system.heeded != 0


@kernel
def run_ticks(tick: Tick, count: int) -> None:
    """Run `count` ticks, or up to the end of the first one in which a system asks for Python."""
    clock, systems = tick.clock[0], tick.systems
    for done in range(1, count + 1):
        stops = _wants_python(systems[COLLIDERS])
        stops |= _wants_python(systems[MINDS])
        stops |= _wants_python(systems[WALKING])
        stops |= _wants_python(systems[TRAPS])
        move_bodies(tick.transforms, tick.velocities, clock.dt)
        compose_poses(tick.entities, tick.transforms, tick.poses)
        stops |= _wants_python(systems[SOUND])
        stops |= _wants_python(systems[RECORDER])
        clock.tick += 1
        # Python may yet change the last tick's state with a step, so what follows that one is left to it.
        if stops or done == count or _wants_python(systems[REFEREE]) or _wants_python(systems[RULES]):
            return


@kernel
def place_entities(tick: Tick) -> None:
    """Bring the poses up to date after Python has moved something."""
    compose_poses(tick.entities, tick.transforms, tick.poses)


@kernel
def draw_number(tick: Tick) -> float:
    return draw(tick.clock[0])
