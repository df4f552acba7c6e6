"""Compiles the walk check's kernel."""

from engine.nav.bake.baker import bake_flat
from engine.nav.shapes import Bounds
from engine.nav.walks.check import check_walks
from engine.nav.walks.journeys import Course, Journey


def warm_up() -> None:
    check_walks(Course(bake_flat(Bounds((-2, -1, -2), (2, 0, 2)))), [Journey((-1, 0, -1), (1, 0, 1))])
