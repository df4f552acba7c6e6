"""Animation clips, sampled as a pure function of time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.level.gltf.accessors import read_floats
from engine.level.gltf.container import Gltf
from engine.level.gltf.nodes import PATHS
from engine.level.gltf.schema import Animation, Sampler

_NEARLY_PARALLEL = 1e-4


@dataclass(frozen=True, eq=False)
class Track:
    """The channels of a clip that share a path, key times and interpolation, sampled as one."""

    path: str
    interpolation: str
    nodes: Array
    times: Array
    values: Array
    """By key, then in-tangent, value and out-tangent (only the value unless cubic), then node and lane."""

    def sample(self, seconds: float) -> Array:
        after = int(np.searchsorted(self.times, seconds, side="right"))
        start = self.values[max(after - 1, 0)]
        if after in (0, len(self.times)) or self.interpolation == "STEP":
            return start[len(start) // 2]
        end, span = self.values[after], self.times[after] - self.times[after - 1]
        t = (seconds - self.times[after - 1]) / span
        if self.interpolation == "CUBICSPLINE":
            (_, first, leaving), (arriving, last, _) = start, end
            eased = t * t * (3 - 2 * t)
            return first + (last - first) * eased + (leaving * (1 - t) - arriving * t) * span * t * (1 - t)
        return _slerp(start[0], end[0], t) if self.path == "rotation" else start[0] * (1 - t) + end[0] * t


@dataclass(frozen=True, eq=False)
class AnimationClip:
    name: str
    duration: float
    targets: frozenset[int]
    """The nodes that it animates, which decide whom it belongs to."""
    tracks: tuple[Track, ...]

    def pose(self, rest: Mapping[str, Array], seconds: float, loop: bool) -> dict[str, Array]:
        """Every node's translation, rotation and scale. Past its end a clip loops or holds."""
        if loop and self.duration > 0:
            seconds %= self.duration
        pose = {path: values.copy() for path, values in rest.items()}
        for track in self.tracks:
            pose[track.path][track.nodes] = track.sample(seconds)
        return pose


def choose_clip(clips: Sequence[AnimationClip], wanted: str) -> AnimationClip | None:
    """The clip of exactly that name, else the first whose name contains it, else the first."""
    exact = [clip for clip in clips if clip.name == wanted]
    containing = [clip for clip in clips if wanted in clip.name]
    return next(iter([*exact, *containing, *clips]), None)


def read_clips(gltf: Gltf) -> list[AnimationClip]:
    return [_read_clip(gltf, clip, index) for index, clip in enumerate(gltf.root.animations)]


def _read_clip(gltf: Gltf, animation: Animation, index: int) -> AnimationClip:
    targets, duration = set(), 0.0
    alike = defaultdict[tuple[str, str, bytes], dict[int, Array]](dict)
    for channel in animation.channels:
        node, path = channel.target.node, channel.target.path
        if node is None:
            continue
        gltf.pick(gltf.root.nodes, node, "node")
        sampler = gltf.pick(animation.samplers, channel.sampler, "sampler")
        times = _read_times(gltf, sampler)
        targets.add(node)
        duration = max(duration, float(times[-1]))
        if path in PATHS:
            keys = _read_keys(gltf, sampler, path, len(times))
            alike[path, sampler.interpolation, times.tobytes()][node] = keys
    tracks = tuple(
        Track(path, interpolation, np.array(list(keys)), np.frombuffer(times), np.stack([*keys.values()], 2))
        for (path, interpolation, times), keys in alike.items()
    )
    return AnimationClip(animation.name or f"Clip {index}", duration, frozenset(targets), tracks)


def _read_times(gltf: Gltf, sampler: Sampler) -> Array:
    times = read_floats(gltf, sampler.input, "SCALAR")[:, 0].astype(np.float64)
    if not (len(times) and np.isfinite(times).all() and (np.diff(times) >= 0).all()):
        raise gltf.refusal(f"The key times in accessor {sampler.input} are not rising numbers.")
    return times


def _read_keys(gltf: Gltf, sampler: Sampler, path: str, count: int) -> Array:
    values = read_floats(gltf, sampler.output, PATHS[path])
    per_key = 3 if sampler.interpolation == "CUBICSPLINE" else 1
    if len(values) != count * per_key or not np.isfinite(values).all():
        raise gltf.refusal(f"Accessor {sampler.output} does not hold a finite value for each key time.")
    return values.reshape(count, per_key, -1)


def _slerp(start: Array, end: Array, t: float) -> Array:
    """The short way round. The result is left for `placement` to normalise."""
    cosine = np.einsum("nl,nl->n", start, end, dtype=np.float64)[:, None]
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), _NEARLY_PARALLEL)
    return start * np.sin(angle * (1 - t)) + end * np.copysign(np.sin(angle * t), cosine)
