"""What the workbench says about settings and bakes."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from engine.nav.settings import BakeSettings
from engine.ogt.problems import Problem
from engine.ogt.project_file import ProjectSettings
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake

TRYING = "Trying settings"

_NOTABLE = 0.25
"""A setting that rounding changes by more than this share is flagged."""


class Answer(NamedTuple):
    title: str
    role: Role
    message: str
    fix: str = ""
    settings: Mapping[str, float] = MappingProxyType({})
    """Those that `fix` names and that were seen to work, by their keys in the navmesh file."""


class Remark(NamedTuple):
    text: str
    is_warning: bool = False


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def lacking(project: ProjectSettings, what: str) -> str:
    """A label for what came after the project's release; nothing if it has it."""
    if project.generation.is_late:
        return ""
    release = project.engine or project.generation.engine
    return f"Origin {release} has no {what}. Playbench does what a later release would."


def rounding(settings: BakeSettings) -> dict[str, Remark]:
    """What each setting comes to, by its name in the file."""
    size, height, ramp = settings.cell_size, settings.cell_height, settings.steepest_ramp
    radius = _rounded(settings.radius, settings.radius_cells, size)
    door = (2 * settings.radius_cells + 1) * size
    is_limited = ramp < settings.slope - 0.05
    return {
        "radius": radius._replace(text=f"{radius.text}; door {door:.3g} m"),
        "height": _rounded(settings.height, settings.height_cells, height),
        "climb": _rounded(settings.climb, settings.climb_cells, height),
        "slope": Remark(f"Climb and cells limit it to {ramp:.0f}°" if is_limited else "", is_limited),
        "tileSize": Remark(f"{settings.tile_size * size:.3g} m a side"),
        "maxError": Remark(f"{settings.max_error * size:.3g} m"),
    }


def effort(bake: "Bake") -> str:
    """What went into a bake."""
    (width, depth), tiles = bake.lattice.columns, len(bake.tiles)
    redone = (
        count(tiles, "tile") if bake.rebuilt_tiles == tiles else f"{bake.rebuilt_tiles:,} of {tiles:,} tiles"
    )
    source = f"{count(len(bake.triangles), 'triangle')}, {width:,} × {depth:,} columns"
    return f"{source}\nBaked {redone} in {bake.milliseconds:,.{int(bake.milliseconds < 10)}f} ms"


def refusal(problem: Problem) -> Answer:
    line = f", line {problem.line}" if problem.line > 1 else ""
    title = f"Not baked: {Path(problem.file).name}{line}"
    return Answer(title, "error", problem.message, problem.fix)


def _rounded(wanted: float, cells: int, cell: float) -> Remark:
    return Remark(
        f"{count(cells, 'cell')}, {cells * cell:.3g} m", abs(cells * cell - wanted) > wanted * _NOTABLE + 1e-6
    )
