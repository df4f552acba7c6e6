"""Each fault of a walk put into words, with the rule of Origin's that brings it about."""

from engine.arrays import Vec3
from engine.nav.bake.reasons import number
from engine.nav.markup import Link
from engine.nav.walks.faults import Fault, FaultKind
from engine.nav.walks.journeys import Journey

_CROWD = (
    "Its Crowd keeps it a radius from the mesh's walls, and the corner or goal that it heads for is nearer."
)


def place(point: Vec3) -> str:
    return " ".join(number(round(value, 2)) for value in point)


def describe(fault: Fault, journey: Journey, starts_off_mesh: bool, stray: Link | None = None) -> str:
    agent, size = journey.agent, f"{fault.amount:.1f}"
    who = f"At {number(agent.speed)} m/s an agent"
    match fault.kind:
        case FaultKind.WEDGE if stray and not fault.corner:
            return (
                f"{who} wedges here for good, and reads moving. It heads for an end of link {stray.id}, "
                "which lies off the mesh and beyond its reach."
            )
        case FaultKind.WEDGE:
            return f"{who} wedges here for good, and reads moving. {_held(fault, journey)}"
        case FaultKind.CREEP:
            return f"{who} creeps round here for {size} s. {_held(fault, journey)}"
        case FaultKind.PACE:
            return (
                f"{who} paces over {size} m of wall{' for good' * fault.stops}. {_held(fault, journey)} "
                "It slides away along that wall, and each new plan calls it back."
            )
        case FaultKind.TURN_BACK:
            return (
                f"{who} turns back{', again and again,' * fault.stops} on open floor. The search measures "
                "between the middles of edges, so two plans made a step apart choose different ways."
            )
        case FaultKind.OVERSHOOT:
            return (
                f"{who} runs {fault.amount:.2f} m past its goal. It starts to brake "
                f"{number(agent.slowRadius)} m before it, and needs {agent.braking_distance:.2f} m to stop."
            )
        case FaultKind.CROSS_WALL if starts_off_mesh:
            return (
                "An agent walks through a wall. It starts off the mesh, and its plan snaps to the far side."
            )
        case FaultKind.CROSS_WALL:
            return "An agent walks through a wall. The mesh's outline or height strays into the wall here."
        case FaultKind.SINK:
            return (
                f"An agent walks {size} m under the ground: a polygon's heights come from its corners alone."
            )
    return f"{who} loses its way here: a new plan starts on floor that is cut off from its goal, or on none."


def _held(fault: Fault, journey: Journey) -> str:
    if fault.corner:
        return f"It counts the corner at {place(fault.corner)} as passed while a wall still hides the next."
    return _CROWD if journey.agent.obstacleHorizon else "Its plan leads it into a wall, or nowhere."
