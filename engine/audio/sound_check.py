"""The Sound check: renders small scenes offline, and measures that each sounds as it should."""

import weakref
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.audio.clips.clip import Clip
from engine.audio.components import RATE
from engine.audio.listening import Listening
from engine.audio.offline_scene import OfflineScene
from engine.audio.playhead import DEFAULT_RAMP
from engine.ogt.schema import BadValue
from engine.world.components import TRANSFORM

_TICKS = 6
_AUDIBLE = 1e-3
_TONE = 0.5 * np.sin(2 * np.pi * 480 * np.arange(RATE // 10) / RATE)

_Finding = tuple[bool, str]


class Check(NamedTuple):
    name: str
    ok: bool
    measured: str


def run_checks(new_scene: Callable[[], OfflineScene] = OfflineScene) -> list[Check]:
    """It needs no device, plays nothing aloud, and touches no project."""
    findings = {name: measure(new_scene()) for name, measure in _CHECKS.items()}
    return [Check(name, bool(ok), measured) for name, (ok, measured) in findings.items()]


def _rms(samples: Array) -> Array:
    return np.sqrt(np.mean(np.square(samples, dtype=np.float64), axis=0))


def _move(offline: OfflineScene, entity: int, position: Vec3) -> None:
    offline.row(entity, TRANSFORM)["position"] = position


def _heard_from(offline: OfflineScene, *positions: Vec3) -> list[Array]:
    """Each channel's level with a tone at each place in turn."""
    entity, levels = offline.source(_TONE, positions[0], loop=True), []
    for position in positions:
        _move(offline, entity, position)
        levels.append(_rms(offline.run(_TICKS)[-RATE // 20 :]))
    return levels


def _left_and_right(offline: OfflineScene) -> _Finding:
    left, right = _heard_from(offline, (-2, 0, -1), (2, 0, -1))
    ok = left[0] > max(4 * left[1], _AUDIBLE) and right[1] > max(4 * right[0], _AUDIBLE)
    return ok, f"On the left {left[0]:.3f} and {left[1]:.3f}; on the right {right[0]:.3f} and {right[1]:.3f}."


def _near_and_far(offline: OfflineScene) -> _Finding:
    near, far = (level.sum() for level in _heard_from(offline, (0, 0, -2), (0, 0, -20)))
    share = far / near if near > _AUDIBLE else 0.0
    return abs(share - 0.1) < 1e-3, f"At 20 m it is {share:.3f} of its level at 2 m, and should be 0.1."


def _silenced_by(change: Callable[[OfflineScene, int], object]) -> Callable[[OfflineScene], _Finding]:
    def measure(offline: OfflineScene) -> _Finding:
        entity = offline.source(_TONE, (0, 0, -2), loop=True, maxDistance=10, rangeFade=2)
        before = np.abs(offline.run(_TICKS)).max()
        change(offline, entity)
        for _ in range(_TICKS):
            offline.tick()
        after = np.abs(offline.mixer.render(_TICKS * RATE // offline.world.rate)[DEFAULT_RAMP:]).max()
        return before > _AUDIBLE and after == 0, f"The peak falls from {before:.3f} to {after:.3g} in 5 ms."

    return measure


def _voice_reuse(offline: OfflineScene) -> _Finding:
    entity, used = offline.source(_TONE, (0, 0, -2), loop=True), set[int]()
    for move in range(30):
        _move(offline, entity, (move / 10, 0, -2))
        offline.run(1)
        used.update(offline.mixer.voices["id"].tolist())
    return len(used) == 1, f"Voices used by a source that moved 30 times: {len(used)}."


def _rejection(offline: OfflineScene) -> _Finding:
    first, second = offline.source(_TONE, loop=True, pan=-1), offline.source(_TONE, loop=True, pan=1)
    before = offline.run(_TICKS)
    try:
        offline.system.change({first: {"volume": 0.1}, second: {"pitch": float("nan")}})
    except BadValue:
        difference = np.abs(offline.run(_TICKS) - before).max()
        return difference == 0, f"A change with one bad value moved the sound by {difference:.3g}."
    return False, "A pitch that is not a number was accepted."


def _disposal(offline: OfflineScene) -> _Finding:
    clip = Clip.of(_TONE, RATE)
    offline.source(clip, loop=True)
    offline.run(_TICKS)
    held, was_playing, watched = offline.mixer.resident_bytes, len(offline.mixer.voices), weakref.ref(clip)
    offline.mixer.close()
    offline.bank.clips.clear()
    del clip
    voices, left = len(offline.mixer.voices), offline.mixer.resident_bytes
    ok = held > 0 and was_playing > 0 and voices == left == 0 and watched() is None
    return ok, f"Closing leaves {voices} of {was_playing} voices, and {left:,} of {held:,} bytes."


_CHECKS: dict[str, Callable[[OfflineScene], _Finding]] = {
    "left and right": _left_and_right,
    "near and far": _near_and_far,
    "silent on pause": _silenced_by(lambda offline, _: offline.mixer.pause()),
    "silent on mute": _silenced_by(lambda offline, _: offline.mixer.set_listening(Listening(muted=True))),
    "silent on bus mute": _silenced_by(
        lambda offline, _: offline.mixer.set_listening(Listening(muted_buses=frozenset({"sfx"})))
    ),
    "silent out of range": _silenced_by(lambda offline, entity: _move(offline, entity, (0, 0, -10))),
    "silent on removal": _silenced_by(lambda offline, entity: offline.world.despawn(entity)),
    "voice reuse": _voice_reuse,
    "rejection": _rejection,
    "disposal": _disposal,
}
