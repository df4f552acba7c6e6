"""Compiles every kernel of sound."""

import numpy as np

from engine.audio.explanation import explain
from engine.audio.mixer.callback import callback_address
from engine.audio.offline_scene import OfflineScene
from engine.level.rays.caster import RayCaster


def warm_up() -> None:
    callback_address()
    offline = OfflineScene()
    offline.rays = RayCaster(world=offline.world)
    offline.source(np.zeros(16), loop=True)
    event = offline.event(np.zeros(16))
    offline.system.play_event(offline.world.names[event])
    offline.system.play(1)
    offline.run(1)
    explain(offline.system, offline.mixer)
