"""Other times: where the agents will go, and where they went in the run before the last change."""

from collections.abc import Iterator

import numpy as np

from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.layers.actors import HEIGHT
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.simulate.layers.places import PlacesLayer
from engine.editor.viewport.options import ViewOptions
from engine.project.session import Session
from engine.sim.frames.source import Ability
from engine.sim.history.timeline import Timeline
from engine.view import figures, shapes
from engine.view.drawing import Depth, Drawing, Lines, Note, Points, Shades, Shapes
from engine.view.geometry import upright
from engine.view.layer import Choice, Toggle

_FORECAST_SECONDS = (0, 5, 10, 30, 60)
_GHOST_BODY = shapes.capsule(0.3, HEIGHT)
_GHOST_TRAIL_SECONDS = 3
_MAX_LEGEND = 8


class FutureLayer(LiveLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        names = [f"Forecast {seconds} s" if seconds else "No forecast" for seconds in _FORECAST_SECONDS]
        self.reach, self.ghost = Choice("Forecast", names, index=2), Toggle("The earlier run")
        self.choices, self.toggles = (self.reach,), (self.ghost,)
        self._colours, self._forecaster = session.model(StateColours), session.model(Forecaster)
        self.reach.changed.connect(lambda: self.set_shown(True))
        self._forecaster.changed.connect(self.redraw)
        self.run.transport_changed.connect(self.redraw)
        session.model(ViewOptions).keep(self, [self.reach])  # even while it is not offered
        self._places = session.model(PlacesLayer).wanted
        self._places.changed.connect(self._make_way)
        self._make_way()

    def _make_way(self) -> None:
        """Where it happens marks the same floor, in colours that would then mean two things."""
        self.choices = () if self._places.on else (self.reach,)
        self.redraw()

    def set_shown(self, shown: bool) -> None:
        self._forecaster.set_seconds(_FORECAST_SECONDS[self.reach.index] if shown else 0)

    def draw(self) -> Iterator[Drawing]:
        if self._forecaster.forecast and not (self.run.playing or self._places.on):
            yield from self._forecast(self._forecaster.forecast)
        elif self.reach.index and self.run.source and (reason := self.run.why_not(Ability.FORECAST)):
            yield Note(reason)
        source = self.run.source
        parting = source.parting_tick if source else None
        if source and source.ghost and self.ghost.on and parting is not None and self.run.tick >= parting:
            yield from self._ghost(source.ghost, source.ghost_name)

    def _forecast(self, future: Timeline) -> Iterator[Drawing]:
        tracks = [track for track in future.tracks().values() if len(track.ticks) > 1]
        if not tracks:
            return
        numbers, shade = np.unique(
            np.concatenate([track.states[1:] for track in tracks]), return_inverse=True
        )
        labels = [future.names.text(number) for number in numbers.tolist()]
        segments = np.concatenate([figures.polyline(self.above_floor(track.positions)) for track in tracks])
        yield Lines(
            segments, Shades([self._colours.role(label) for label in labels], shade), 3, depth=Depth.GHOSTED
        )
        yield Points([self.above_floor(track.positions[-1]) for track in tracks], "text", depth=Depth.GHOSTED)
        yield from (Note(label, self._colours.role(label)) for label in labels[:_MAX_LEGEND] if label)
        if len(labels) > _MAX_LEGEND:
            yield Note(f"and {len(labels) - _MAX_LEGEND} more")

    def _ghost(self, earlier: Timeline, name: str) -> Iterator[Drawing]:
        tick = self.run.tick
        if tick <= earlier.last_tick and (positions := list(earlier.positions(tick).values())):
            yield Shapes(_GHOST_BODY, positions, "text", rotations=upright(self.flat), opacity=0.3, cut=False)
            tracks = earlier.tracks(tick - _GHOST_TRAIL_SECONDS * earlier.rate, tick).values()
            if trails := [figures.polyline(self.above_floor(track.positions)) for track in tracks]:
                yield Lines(np.concatenate(trails), "text", dashed=True, opacity=0.5, depth=Depth.GHOSTED)
            yield Note(name.capitalize(), "text")
