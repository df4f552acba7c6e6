"""A NavFilter as a cost and a switch for each area, for the stage's agents and the path tester alike."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from engine.editor.bindings import Binding, together
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.markup import area_names, area_role
from engine.nav.components import NAV_FILTER, area_filter
from engine.nav.markup import LEAST_AREA_COST, AreaFilter
from engine.ogt.schema import Field, Kind
from engine.ogt.spelling import spell_point
from engine.project.session import Session
from engine.view.colours import Role


class FilterRow(NamedTuple):
    title: str
    role: Role
    cost: Binding
    excluded: Binding


class FilterEditor(NamedTuple):
    """Of one filter or of several together."""

    ground: GroundModel
    reads: Sequence[Callable[[], AreaFilter]]
    writes: Sequence[Callable[[AreaFilter, Hashable], object]]

    @property
    def titles(self) -> dict[int, str]:
        """The mesh's areas, and any other that a filter speaks of."""
        names = {0: "Other floor", **area_names(self.ground.markup)}
        for each in (read() for read in self.reads):
            spoken = {*each.excluded, *(area for area, cost in enumerate(each.costs) if cost != 1)}
            names |= {area: f"Area {area} (none)" for area in spoken - names.keys()}
        return dict(sorted(names.items()))

    def rows(self) -> list[FilterRow]:
        pairs = list(zip(self.reads, self.writes, strict=True))
        return [
            FilterRow(title, area_role(area), *together(_bindings(area, *pair) for pair in pairs))
            for area, title in self.titles.items()
        ]


def entity_filters(session: Session, items: Sequence[StageItem]) -> FilterEditor:
    editor = session.model(StageEditor)

    def read(item: StageItem) -> AreaFilter:
        return area_filter(editor.values(item, NAV_FILTER))

    def write(item: StageItem, new: AreaFilter, gesture: Hashable) -> None:
        lists = zip(NAV_FILTER.by_name, read(item), new, strict=True)
        if values := {
            name: " ".join(spell_point(*after)) for name, before, after in lists if before != after
        }:
            editor.set_fields([item], NAV_FILTER, values, gesture)

    reads, writes = [partial(read, item) for item in items], [partial(write, item) for item in items]
    return FilterEditor(session.model(GroundModel), reads, writes)


def _bindings(
    area: int, read: Callable[[], AreaFilter], write: Callable[[AreaFilter, Hashable], object]
) -> list[Binding]:
    def set_cost(cost: float, gesture: Hashable) -> None:
        costs = [*read().costs, *[1.0] * (area + 1 - len(read().costs))]
        costs[area] = cost
        write(read()._replace(costs=tuple(costs)), gesture)

    def set_excluded(is_excluded: bool, gesture: Hashable) -> None:
        others = set(read().excluded) - {area}
        write(read()._replace(excluded=tuple(sorted(others | {area} if is_excluded else others))), gesture)

    words = "How many metres of plain floor a metre here is worth."
    cost = Field(f"cost of area {area}", Kind.F32, 1.0, words, low=LEAST_AREA_COST)
    excluded = Field(f"keep out of area {area}", Kind.BOOL, False, "Paths never enter it.")
    return [
        Binding(cost, lambda: (read().costs[area:] or (1.0,))[0], set_cost),
        Binding(excluded, lambda: area in read().excluded, set_excluded),
    ]
