"""The floor that patrols ever see, and the floor that they never do."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.ai.components import PERCEPTION
from engine.arrays import Array
from engine.editor.simulate.model import SimulationModel
from engine.level.grid import Grid
from engine.progress import Progress
from engine.project.session import Session
from engine.view import figures
from engine.view.drawing import Drawing, Note, Shades, Triangles
from engine.view.geometry import X, Y, Z, up_axis
from engine.view.layer import Layer, Toggle

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.simulation import Simulation

WATCH_SECONDS = 60

_FINEST = 0.5
_MAX_POINTS = 20_000
_POSES_PER_SECOND = 5
_OPEN_MARGIN = 10


class Coverage(NamedTuple):
    points: Array
    spacing: float
    seen: Array
    flat: bool


def survey(loaded: "LoadedStage", watcher: int | None, progress: Progress) -> Coverage:
    """Run the stage with nobody to see, so that every agent keeps to its round, and note what it looks at."""
    from engine.ai.components import PERCEIVABLE
    from engine.ai.perception.inspect import ever_seen, senses
    from engine.sim.simulation import Simulation

    simulation = Simulation(loaded)
    simulation.world.table(PERCEIVABLE)["present"] = False
    watchers = simulation.world.having(PERCEPTION)
    watchers = [watcher] if watcher in watchers else watchers
    poses: dict[int, set[tuple[tuple[float, ...], ...]]] = {index: set() for index in watchers}
    for sample in range(samples := WATCH_SECONDS * _POSES_PER_SECOND):
        progress.report(sample / samples / 2)
        simulation.advance(max(loaded.stage.rate // _POSES_PER_SECOND, 1))
        for index in set(watchers).intersection(simulation.world.having(PERCEPTION)):
            now = senses(simulation.ai, index)
            poses[index].add(tuple(map(tuple, np.round([now.position, now.heading], 1).tolist())))
    points, spacing = _floor_points(simulation)
    seen = np.zeros(len(points), bool)
    for done, index in enumerate(watchers):
        progress.report(0.5 + done / len(watchers) / 2)
        positions, headings = np.array(list(poses[index])).reshape(-1, 2, 3).transpose(1, 0, 2)
        seen[~seen] = ever_seen(simulation.ai, index, positions, headings, points[~seen])
    return Coverage(points, spacing, seen, loaded.stage.flat)


def _floor_points(simulation: "Simulation") -> tuple[Array, float]:
    """Points on a lattice over all that can be walked on, each floor of a stack apart."""
    from engine.nav.mesh.surface import triangulate

    ground, flat = simulation.loaded.ground, simulation.stage.flat
    across = np.array([X, Y if flat else Z])
    if isinstance(ground, Grid):
        stride = max(1, round((ground.costs.size / _MAX_POINTS) ** 0.5))
        rows, columns = np.nonzero(ground.costs[::stride, ::stride])
        centres = (np.column_stack([columns, rows]) * stride + 0.5) * ground.cell_size + ground.origin
        return centres @ across, ground.cell_size * stride
    if ground is None:
        places = simulation.world.poses["position"][simulation.world.entities["alive"]] @ across.T
        low, high = places.min(0, initial=0) - _OPEN_MARGIN, places.max(0, initial=0) + _OPEN_MARGIN
        spacing = max(_FINEST, (np.prod(high - low) / _MAX_POINTS) ** 0.5)
        return _lattice(low, high, spacing) @ across, spacing
    triangles = triangulate(ground.mesh)[0].astype(float)
    plans = triangles @ across.T
    areas = abs(np.linalg.det(plans[:, 1:] - plans[:, :1])) / 2
    spacing = max(_FINEST, (areas.sum() / _MAX_POINTS) ** 0.5)
    found = [np.zeros((0, 3))]
    for corners, plan in zip(triangles[areas > 1e-6], plans[areas > 1e-6], strict=True):
        weights = (_lattice(plan.min(0), plan.max(0), spacing) - plan[0]) @ np.linalg.inv(plan[1:] - plan[0])
        inside = weights[(weights >= 0).all(1) & (weights.sum(1) < 1)]
        found.append(corners[0] + inside @ (corners[1:] - corners[0]))
    return np.concatenate(found), spacing


def _lattice(low: Array, high: Array, spacing: float) -> Array:
    axes = [
        (np.arange(a // spacing, b // spacing + 1) + 0.4999) * spacing for a, b in zip(low, high, strict=True)
    ]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


class BlindSpotLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._run = session, session.model(SimulationModel)
        tip = f"What the selected agent, or else everyone, sees in {WATCH_SECONDS} undisturbed seconds"
        self.wanted = Toggle("Blind spots", on=False, tip=tip)
        self.toggles = (self.wanted,)
        self.coverage: Coverage | None = None
        self._drawings: list[Drawing] = []
        for signal in (self.wanted.changed, self._run.rebuilt, session.selection.entity_changed):
            signal.connect(self._survey)

    def _survey(self) -> None:
        if self.wanted.on and self._run.simulation:
            work = partial(survey, self._run.simulation.loaded, self._run.agent)
            self._session.jobs.start("blind spots", "Finding blind spots", work, self._take)
        elif self.wanted.on and self._run.source:
            self.coverage, self._drawings = None, [Note("Blind spots are found only in a simulation.")]
            self.redraw()

    def _take(self, coverage: Coverage) -> None:
        points = coverage.points + up_axis(coverage.flat) * 0.05
        squares = figures.squares(points, coverage.spacing * 0.9, coverage.flat)
        shades = Shades(("red", "green"), coverage.seen.astype(int).repeat(2))
        share = coverage.seen.sum() / max(len(coverage.seen), 1)
        self.coverage = coverage
        self._drawings = [
            Triangles(squares, shades, opacity=0.5, bias=0.15),
            Note(f"seen at some time: {share:.0%}", "green"),
            Note("never seen", "red"),
        ]
        self.redraw()

    def draw(self) -> Iterator[Drawing]:
        yield from self._drawings if self.wanted.on else ()
