"""One agent in a world of its own. It runs the simulation's very step, and the plan budget never runs out."""

import numpy as np

from engine.arrays import Table
from engine.level.rays.caster import RayCaster
from engine.nav.components import COMPONENTS, CROWD, NAV_AGENT, STAGE_NAV
from engine.nav.markup import NO_FILTER
from engine.nav.mesh.tables import filter_table
from engine.nav.system import NavSystem
from engine.nav.walks.journeys import Course, Journey
from engine.nav.walks.tracks import TRACK, record_walk
from engine.world.records import PRESENT
from engine.world.world import World

_MOST_TICKS = 1 << 21  # hours of walking; pages that are never written cost no memory


class LoneWalker:
    """Not for two threads at once."""

    def __init__(self, course: Course) -> None:
        self._world = world = World(1, COMPONENTS, rate=course.rate)
        world.insert(world.spawn("walker"), NAV_AGENT, nav=STAGE_NAV, seeking=True)
        world.insert(0, CROWD, horizon=0)
        self._nav = nav = NavSystem(world, RayCaster(world=world), course.bake, obstacles=course.obstacles)
        nav.set_obstacles(dict.fromkeys(range(len(course.obstacles)), True))
        for index, is_open in course.open_links.items():
            nav.set_link(index, is_open)
        self.query = nav.navmeshes[0]
        self._call, self._fresh, self._filter = nav.call(), world.snapshot(), NO_FILTER
        self._track = np.empty(_MOST_TICKS, TRACK)

    def walk(self, journey: Journey) -> Table:
        """A `TRACK` row for each tick, valid until the next call. The same journey gives the same track."""
        tables, settings = self._nav.tables, journey.agent
        self._world.restore(self._fresh)
        spot = None if journey.name else self.query.snap(journey.start)
        tables.transforms["position"] = spot.point if spot else journey.start
        tables.agents["target"] = journey.goal
        for name in NAV_AGENT.by_name.keys() & settings._fields:
            tables.agents[name] = getattr(settings, name)
        tables.crowds["obstacleHorizon"] = tables.crowds[PRESENT] = settings.obstacleHorizon
        if settings.area_filter != self._filter:
            self._filter, tables.filters[:] = settings.area_filter, filter_table(settings.area_filter)
        return self._track[: record_walk(tables, self._call.code, self._call.data, self._track)]


def replay(course: Course, journey: Journey) -> Table:
    """A journey's `TRACK`, to play back."""
    return LoneWalker(course).walk(journey).copy()
