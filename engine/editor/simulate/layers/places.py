"""Where, over many seeds, the hero walks, is first seen and is caught, and where agents stick."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.ai.components import PERCEPTION
from engine.editor.simulate.model import SimulationModel
from engine.editor.viewport.options import ViewOptions
from engine.progress import Progress
from engine.project.session import Session
from engine.view import figures
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Note, Points, Triangles
from engine.view.geometry import up_axis
from engine.view.layer import Choice, Layer, Toggle

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.playtest.places import Happening, Places

SEED_COUNTS = 20, 50, 200, 1000

_JOB = "places"
_LIFT = 0.06


class PlacesLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._run = session, session.model(SimulationModel)
        tip = "Over many seeds: where the hero walks, is first seen and is caught, and where agents stick"
        self.wanted = Toggle("Where it happens", on=False, tip=tip)
        self.toggles = (self.wanted,)
        self.seeds = Choice("Seeds for where it happens", [f"{count:,} seeds" for count in SEED_COUNTS], 1)
        session.model(ViewOptions).keep(self, [self.seeds])  # even while it is not offered
        self.seeds.changed.connect(lambda: self._survey(again=True))
        self.places: Places | None = None
        self._surveyed: LoadedStage | None = None
        self._drawings: list[Drawing] = []
        for signal in (self.wanted.changed, self._run.rebuilt, self._run.history_changed):
            signal.connect(self._survey)
        session.selection.entity_changed.connect(self._draw_places)

    def _survey(self, *, again: bool = False) -> None:
        """A run that was opened from a sweep has that point's values."""
        loaded = run.loaded if self.wanted.on and (run := self._run.simulated) else None
        self.choices = (self.seeds,) if self.wanted.on else ()
        if again or loaded is None or loaded is not self._surveyed:
            self._session.jobs.cancel(_JOB)
            self._surveyed, self.places = loaded, None
            self._drawings = [
                Note(f"Playing {self.seeds.chosen}…" if loaded else "Places are found only in a simulation.")
            ]
            if loaded:
                work = partial(_find, loaded, SEED_COUNTS[self.seeds.index])
                self._session.jobs.start(_JOB, "Finding where it happens", work, self._take)
            self.redraw()

    def _take(self, places: "Places") -> None:
        self.places = places
        self._draw_places()

    def _draw_places(self) -> None:
        if self.places and self._surveyed:
            stage, name = self._surveyed.stage, self._session.selection.entity
            is_watcher = (
                name in stage.indices and PERCEPTION.name in stage.entities[stage.indices[name]].components
            )
            self._drawings = [
                *_walks(self.places, stage.flat),
                *_marks(self.places, name if is_watcher else None, stage.flat),
            ]
            self.redraw()

    def draw(self) -> Iterator[Drawing]:
        yield from self._drawings if self.wanted.on else ()


def _walks(places: "Places", flat: bool) -> Iterator[Drawing]:
    from engine.sim.playtest.places import CELL_METRES

    seeds = places.seeds
    yield Note(f"Seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else "One run, as no seed varies it")
    if len(places.cells):
        quads = figures.squares(places.cells + up_axis(flat) * _LIFT, CELL_METRES, flat)
        yield Triangles(
            quads, "teal", opacity=(0.25 + 0.65 * places.visits / len(seeds)).repeat(2), bias=0.15
        )
        who = places.quarries[0] if len(places.quarries) == 1 else "whoever can be seen"
        yield Note(f"where {who} walks", "teal")


def _marks(places: "Places", watcher: str | None, flat: bool) -> Iterator[Drawing]:
    from engine.sim.playtest.places import CAUGHT_METRES, firsts

    by = f"by {watcher or 'anyone'}"
    marks: dict[Role, tuple[str, list[Happening]]] = {
        "yellow": (f"first seen {by}", firsts(places.seen, watcher)),
        "red": (f"caught {by}, at {CAUGHT_METRES:g} m", firsts(places.caught, watcher)),
        "purple": ("stuck", places.stuck),
    }
    for role, (words, found) in marks.items():
        if found:
            positions = np.array([each.position for each in found]) + up_axis(flat) * _LIFT
            yield Points(positions, role, 9, opacity=0.8, depth=Depth.ON_TOP)
        yield Note(f"{words}: {len({each.seed for each in found})} of {len(places.seeds)}", role)


def _find(loaded: "LoadedStage", seeds: int, progress: Progress) -> "Places":
    from engine.sim.playtest.places import find_places  # the window opens without importing the systems

    return find_places(loaded, seeds if loaded.stage.varies else 1, progress)
