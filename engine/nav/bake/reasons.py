"""Each rule that takes floor away, put into words with its numbers and a fix."""

import math
from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from engine.nav.bake.gauge import Doorway
from engine.nav.settings import BakeSettings

_ROUND_CELL_SIZES = 0.5, 0.4, 0.25, 0.2, 0.15, 0.125, 0.1, 0.08, 0.05, 0.04, 0.025, 0.02, 0.01
_FINEST_ADVISED = 1 / 8  # of the radius; finer cells cost more than a door is worth


class Reason(StrEnum):
    NONE = ""
    SLOPE = "slope"
    FACING = "facing"
    HEADROOM = "headroom"
    LEDGE = "ledge"
    ERODED = "eroded"
    BOUNDS = "bounds"
    OBSTACLE = "obstacle"
    NO_GEOMETRY = "no-geometry"


class Cause(NamedTuple):
    reason: Reason
    message: str
    fix: str
    settings: Mapping[str, float] = MappingProxyType({})
    """Those that `fix` names, by their keys in the file."""
    by_hand: str = ""
    """What `fix` says to do to the level instead."""

    @property
    def untried(self) -> str:
        """As much of `fix` as can be said before its settings have been tried."""
        return self.by_hand or ("" if self.settings else self.fix)


def number(value: float) -> str:
    return f"{round(float(value), 3) + 0.0:g}"


def metres(value: float) -> str:
    return f"{number(value)} m"


def cells(count: float) -> str:
    return f"{count:g} cell" + ("" if count == 1 else "s")


def rounded_radius(settings: BakeSettings) -> str:
    return f"radius {number(settings.radius)} rounds to {cells(settings.radius_cells)}"


def rounded_climb(settings: BakeSettings) -> str:
    rounded = settings.climb_cells * settings.cell_height
    is_exact = number(rounded) == number(settings.climb)
    return f"the agent climbs {metres(settings.climb)}" + (
        "" if is_exact else f", rounded to {metres(rounded)}"
    )


def too_steep(settings: BakeSettings, degrees: float) -> Cause:
    if degrees > 89:
        return Cause(
            Reason.SLOPE, "This is a wall: it is upright, so it only blocks.", "Try the floor beside it."
        )
    message = f"This surface slopes {degrees:.1f}° and the agent walks up to {number(settings.slope)}°."
    fix = f"Flatten it, or raise `slope` to {math.ceil(degrees)}"
    named: dict[str, float] = {"slope": math.ceil(degrees)}
    if degrees > settings.steepest_ramp:
        named["climb"] = _climb_for(settings, 2 * rise_per_cell(settings, degrees))
        fix += f" and `climb` to {named['climb']:g}"
    return Cause(Reason.SLOPE, message, f"{fix}.", named, "Flatten it.")


def faces_down() -> Cause:
    message = "This faces down, so it only blocks. It is a solid's underside, or a floor wound clockwise."
    fix = "Try the solid's top. For a floor, flip its faces, or undo a scale that mirrors it."
    return Cause(Reason.FACING, message, fix)


def hidden_slope(settings: BakeSettings, rise: float) -> Cause:
    """For floor that rises that many metres over two cells."""
    message = (
        f"The floor rises {metres(rise)} over two cells and {rounded_climb(settings)}. That limits ramps "
        f"and stairs to about {settings.steepest_ramp:.0f}°, whatever `slope` says."
    )
    climb = _climb_for(settings, rise)
    fix = f"Raise `climb` to {climb:g}, or lower `cellSize`."
    return Cause(Reason.SLOPE, message, fix, {"climb": climb}, "Flatten it.")


def rise_per_cell(settings: BakeSettings, degrees: float) -> float:
    return settings.cell_size * math.tan(math.radians(degrees))


def _climb_for(settings: BakeSettings, rise: float) -> float:
    """The least round `climb` that clears a rise once it has been rounded down in 32 bits."""
    levels = math.ceil(rise / settings.cell_height - 1e-3)
    climb = round(levels * settings.cell_height, 3)
    falls_short = BakeSettings(climb=climb, cell_height=settings.cell_height).climb_cells < levels
    return round(climb + settings.cell_height / 2 * falls_short, 3)


def low_headroom(settings: BakeSettings, room: float, true_room: float | None = None) -> Cause:
    """`room` is what the cells leave, and `true_room` what the triangles do."""
    needed = settings.height_cells * settings.cell_height
    message = f"Headroom is {metres(room)} and the agent needs {metres(needed)}."
    fix = by_hand = f"Raise the ceiling by {metres(needed - room)}"
    fix += f", or lower `height` to {number(room)}" if room > 0 else ""
    if true_room is not None and number(true_room) != number(room):
        message += f" The gap is {metres(true_room)} before floor and ceiling are rounded to cells."
        fix += ", or lower `cellHeight`" if true_room >= settings.height else ""
    named = {"height": round(float(room), 3)} if room > 0 else {}
    return Cause(Reason.HEADROOM, message, f"{fix}.", named, f"{by_hand}.")


def high_step(settings: BakeSettings, height: float, kind: str = "drop") -> Cause:
    message = f"There is a {kind} of {metres(height)} here, and {rounded_climb(settings)}."
    climb, by_hand = _climb_for(settings, height), "Add a step or a ramp"
    fix = f"{by_hand}, or raise `climb` to {climb:g}."
    return Cause(Reason.LEDGE, message, fix, {"climb": climb}, f"{by_hand}.")


def floor_ends(settings: BakeSettings, at_bounds: bool) -> Cause:
    margin = metres((settings.radius_cells + 1) * settings.cell_size)
    edge = "This is the edge of `bounds`" if at_bounds else "The floor ends beside this cell"
    fix = "Widen `bounds`." if at_bounds else "Extend the floor."
    return Cause(Reason.LEDGE, f"{edge}, which makes it a ledge. The mesh stays {margin} from it.", fix)


def near_edge(settings: BakeSettings, clearance: float) -> Cause:
    """For a cell with that many between it and the floor's edge."""
    distance, margin = (
        metres(count * settings.cell_size) for count in (clearance + 0.5, settings.radius_cells)
    )
    message = f"This is {distance} from the floor's edge; {rounded_radius(settings)}, a margin of {margin}."
    radius = radius_for(settings, math.floor(clearance))
    return Cause(Reason.ERODED, message, f"Lower `radius` to {radius:g} to walk here.", {"radius": radius})


def beside_wall(settings: BakeSettings) -> Cause:
    message = (
        f"A wall fills this column, which is {metres(settings.cell_size)} wide; "
        f"{rounded_radius(settings)} more."
    )
    fix, finer = "Lower `cellSize` and `radius` to walk nearer to walls.", round(settings.cell_size / 2, 3)
    return Cause(Reason.ERODED, message, fix, {"cellSize": finer}, "Move the wall.")


def straightened(settings: BakeSettings) -> Cause:
    message = (
        f"This cell is floor, but straightening the outline by up to {cells(settings.max_error)} cut it off."
    )
    return Cause(Reason.ERODED, message, "Lower `maxError`.", {"maxError": 0.5 * (settings.max_error > 0.5)})


def too_narrow(settings: BakeSettings, free: int, doorway: Doorway | None) -> Cause:
    """For floor that many cells wide, between walls or not."""
    needed, radius = 2 * settings.radius_cells + 1, rounded_radius(settings)
    what = "strip of floor" if doorway is None else "door" if doorway.is_door else "gap"
    if free >= needed:
        message = f"This {what} is too narrow on the diagonal; {radius} on each side."
    elif free:
        message = f"This {what} is {cells(free)} wide; {radius} and needs {needed}."
    else:
        message = f"The walls fill every column of this {what}; {radius} and needs {needed} free."
    if doorway:
        message += f" It measures {metres(round(doorway.width, 2))}"
        message += ", so the agent would fit but for rounding." if fits(settings, doorway) else "."
    lacking, named = _widening(settings, free, doorway)
    by_hand, lines = (
        f"Widen it by {metres(lacking)}",
        [f"`{key}` to {value:g}" for key, value in named.items()],
    )
    or_else = f", or {'set' if lines[1:] else 'lower'} {' and '.join(lines)}" if lines else ""
    return Cause(Reason.ERODED, message, f"{by_hand}{or_else}.", named, f"{by_hand}.")


def _widening(settings: BakeSettings, free: int, doorway: Doorway | None) -> tuple[float, dict[str, float]]:
    """The metres that a passage lacks, and the settings that would open it as it is."""
    lacking = max(2 * settings.radius_cells + 1 - free, 1) * settings.cell_size
    radius_cells = min((free - 1) // 2, settings.radius_cells - 1)
    if doorway and doorway.is_turned:
        short = _sure_width(settings, doorway) - doorway.width
        lacking = max(math.ceil(20 * short) / 20, settings.cell_size)
        radius_cells = min(radius_cells, settings.radius_cells - math.ceil(short / settings.cell_size / 2))
    if doorway and (finer := _cell_size_for(settings, doorway)):
        return lacking, {"cellSize": finer}
    if doorway and radius_cells < 1:
        size = next((size for size in _ROUND_CELL_SIZES if 8 * size <= doorway.width), None)
        if size is None:
            return lacking, {}
        radius_cells = math.floor((doorway.width / size - _spare_cells(doorway)) / 2)
        radius = radius_for(BakeSettings(cell_size=size), radius_cells)
        return lacking, {"radius": radius, "cellSize": size}
    return lacking, {"radius": radius_for(settings, max(radius_cells, 0))}


def fits(settings: BakeSettings, doorway: Doorway) -> bool:
    return round(doorway.width, 3) >= 2 * settings.radius


def radius_for(settings: BakeSettings, radius_cells: int) -> float:
    radius = round(radius_cells * settings.cell_size, 3)
    rounds_over = BakeSettings(radius=radius, cell_size=settings.cell_size).radius_cells > radius_cells
    return round(radius - 0.001 * rounds_over, 3)


def _sure_width(settings: BakeSettings, doorway: Doorway) -> float:
    """At which a door of that angle is open wherever the lattice falls."""
    return (2 * settings.radius_cells + _spare_cells(doorway)) * settings.cell_size


def _spare_cells(doorway: Doorway) -> float:
    """What the walls' own columns and a way through take. Along a turned wall they are staircases."""
    return 3.5 if doorway.is_turned else 2


def _cell_size_for(settings: BakeSettings, doorway: Doorway) -> float | None:
    for size in _ROUND_CELL_SIZES:
        finer = BakeSettings(radius=settings.radius, cell_size=size)
        is_sensible = _FINEST_ADVISED * settings.radius <= size < settings.cell_size
        if is_sensible and _sure_width(finer, doorway) <= doorway.width + 1e-4:
            return size
    return None
