"""The whole audio engine beside OpenAL Soft: looping, pitched, moving, filtered voices with reverb.

python -m benchmarks.mixer
"""

import math
import time
from itertools import product
from typing import Any

import numpy as np
import typer

from benchmarks.peers import ask
from benchmarks.rows import HEADER, race
from engine.arrays import Array, Table
from engine.audio.clips.clip import Clip
from engine.audio.components import AUDIO, AUDIO_SOURCE, LINEAR, RATE, RESAMPLERS, SINC
from engine.audio.mix.description import Mix
from engine.audio.offline_scene import OfflineScene
from engine.kernel import kernel
from engine.tables import Call, invoke
from engine.world.components import TRANSFORM
from engine.world.kernels import compose_poses

VOICES = (32, 256)
SECONDS = 10
TICK_RATE = 96
"""The peer moves its voices once a block, so a block here is a tick: 500 frames on both sides."""
BLOCK = RATE // TICK_RATE
RACES = ((LINEAR, "Linear"), (SINC, "11th order Sinc"))
"""Our resampler and the peer's.

The peer's is the quickest of its band-limited ones. It has 12 to 24 taps, to our 16 to 64.
"""


def crowded_scene(voices: int, resampler: int) -> OfflineScene:
    """The peer's scene. Nothing that Origin lacks is switched on."""
    offline = OfflineScene(Mix().with_bus("sfx", reverb=0.3), capacity=voices, tick_rate=TICK_RATE)
    offline.world.insert(0, AUDIO, maxVoices=voices, resampler=resampler)
    random, times = np.random.default_rng(1), np.arange(RATE) / RATE
    tones = (0.4 * np.sin(2 * np.pi * (110 + 55 * number) * times) for number in range(16))
    sounds = [offline.bank.add(Clip.of(tone + random.uniform(-0.1, 0.1, RATE), RATE)) for tone in tones]
    for number in range(voices):
        tuning: dict[str, Any] = {"pitch": random.uniform(0.75, 1.25), "lowpass": random.uniform(500, 8000)}
        offline.add(AUDIO_SOURCE, sound=sounds[number % 16], spatial=True, loop=True, volume=0.2, **tuning)
    return offline


@kernel
def _play(
    clock: Table,
    entities: Table,
    transforms: Table,
    poses: Table,
    order: Table,
    out: Array,
    step: Call,
    mix: Call,
) -> None:
    for block in range(len(out)):
        for index in range(len(entities)):
            angle, distance = 2.4 * index + 0.5 * clock[0].tick / TICK_RATE, 2 + index % 19
            position = transforms[index].position
            position[0], position[2] = distance * math.cos(angle), distance * math.sin(angle)
        compose_poses(entities, transforms, poses)
        invoke(step.code, step.data)
        clock[0].tick += 1
        order[0].address, order[0].frames = out[block].ctypes.data, BLOCK
        invoke(mix.code, mix.data)


def time_ours(voices: int, resampler: int) -> float:
    """Times real time, for moving the entities, the tick's audio step and the mixer together."""
    offline = crowded_scene(voices, resampler)
    world, out = offline.world, np.ones((SECONDS * TICK_RATE, BLOCK, 2), np.float32)
    scene = world.clock, world.entities, world.table(TRANSFORM), world.poses, offline.mixer.tables.order
    calls = offline.system.call(), offline.mixer.call()
    _play(*scene, out[: TICK_RATE // 2], *calls)
    began = time.thread_time()
    _play(*scene, out, *calls)
    elapsed = time.thread_time() - began
    assert len(offline.mixer.voices) == voices and offline.mixer.tables.reverb[0]["ringing"]
    assert 0.01 < out[-TICK_RATE:].std() < 0.5
    return SECONDS / elapsed


def compare(voices: int, resampler: int, peers_resampler: str, rounds: int) -> None:
    """In processor time."""
    race(
        f"Mixing a second of {voices} voices, {RESAMPLERS[resampler]}",
        f"OpenAL Soft, {peers_resampler.lower()}",
        "ms",
        lambda: 1000 / time_ours(voices, resampler),
        lambda: 1000 / ask("openal_peer", voices, BLOCK, peers_resampler)["times_real_time"],
        rounds,
    )


def main(rounds: int = 5) -> None:
    print(HEADER)
    for (resampler, peers_resampler), voices in product(RACES, VOICES):
        compare(voices, resampler, peers_resampler, rounds)


if __name__ == "__main__":
    typer.run(main)
