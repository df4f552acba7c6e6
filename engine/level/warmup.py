"""Compiles the level's kernels ahead of their first use."""

from engine.level.rays.caster import RayCaster


def warm_up() -> None:
    caster = RayCaster()
    caster.after_restore()
    caster.cast((0, 0, 0), (1, 0, 0))
