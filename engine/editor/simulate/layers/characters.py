"""Entities' models, posed for a frame. The view's shader does the skinning."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.level.gltf.clips import AnimationClip, choose_clip
from engine.level.gltf.rig import Rig
from engine.level.mesh import placement
from engine.sim.frames.frame import Frame
from engine.view.drawing import Skinned, SkinnedShape

_POSES_PER_SECOND = 120
"""Times in a clip are rounded to this, so that a crowd shares its poses."""
_KEPT_POSES = 4096


class Characters:
    def __init__(self, rigs: Mapping[Path, Rig]) -> None:
        self._rigs = rigs
        self._shapes = {path: _shape_of(rig) for path, rig in rigs.items()}
        self._clip = lru_cache(maxsize=None)(_clip)
        self._palette = lru_cache(maxsize=_KEPT_POSES)(_palette)

    def shown(self, frame: Frame) -> list[int]:
        """The living entities whose models have loaded."""
        entities = frame.stage.entities
        return [
            at for at in frame.living().tolist() if (model := entities[at].model) and model.path in self._rigs
        ]

    def draw(self, frame: Frame, indices: list[int]) -> Iterator[Skinned]:
        posed: defaultdict[Path, dict[int, Array]] = defaultdict(dict)
        for index in indices:
            if animation := frame.animation(index):
                rig = self._rigs[animation.model]
                clip = self._clip(rig, animation.node, animation.clip)
                length = clip.duration if clip else 0
                seconds = (
                    animation.seconds % length
                    if animation.loop and length
                    else min(animation.seconds, length)
                )
                posed[animation.model][index] = self._palette(rig, clip, round(seconds * _POSES_PER_SECOND))
        for path, palettes in posed.items():
            poses = frame.poses[list(palettes)]
            into_world = placement(poses["position"], poses["quaternion"], poses["scale"])[:, None, :3]
            yield Skinned(self._shapes[path], into_world @ np.stack(list(palettes.values())), cut=False)


def _clip(rig: Rig, node: str, wanted: str) -> AnimationClip | None:
    return choose_clip(rig.clips_of(node or None), wanted)


def _palette(rig: Rig, clip: AnimationClip | None, pose: int) -> Array:
    return rig.palette(clip, pose / _POSES_PER_SECOND, loop=False)


def _shape_of(rig: Rig) -> SkinnedShape:
    skin = rig.skin
    corners = skin.triangles
    return SkinnedShape(skin.positions[corners], skin.joints[corners], skin.weights[corners], skin.colours)
