"""Compiles every kernel of sound."""

import numpy as np

from engine.audio.booth import Booth
from engine.audio.explanation import explain
from engine.level.rays.caster import RayCaster


def warm_up() -> None:
    booth = Booth()
    booth.rays = RayCaster(world=booth.world)
    booth.source(np.zeros(16), loop=True)
    booth.run(1)
    explain(booth.system, booth.mixer)
