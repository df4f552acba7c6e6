"""Sounds to put in, and measures of what comes out."""

import numpy as np
import soundfile

from engine.audio.components import AUDIO_BUS_NODE
from engine.audio.mix.description import Mix
from engine.audio.mix.reader import read_mix
from engine.audio.offline_scene import OfflineScene
from engine.level.mesh import box_mesh, join
from engine.level.rays.caster import RayCaster
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Report

RATE = 48_000
TICK = 800
CENTRE = np.sqrt(0.5)


def steady(level, seconds=1.0):
    return np.full((round(seconds * RATE), *np.shape(level)), level, np.float32)


def sine(hertz, seconds=1.0, level=0.25, rate=RATE):
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def noise(seconds=1.0, channels=1, seed=0):
    return (
        np.random.default_rng(seed).uniform(-0.2, 0.2, (round(seconds * RATE), channels)).astype(np.float32)
    )


def counting(frames):
    """Each frame holds its own number, so that `frame_numbers` can tell what was played."""
    return (np.arange(frames) / 2**20).astype(np.float32)


def frame_numbers(hard_left):
    return np.round(hard_left[:, 0] * 2**20).astype(int)


def rms(samples):
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float64))))


def tapped(mixer, bus=None, frames=2048):
    """The peak of each channel of a bus, or of the output, over the last frames."""
    return np.abs(mixer.taps.recent(frames, bus)).max(axis=0).tolist()


def decibels(gain):
    return 20 * np.log10(gain)


def pitch_of(samples, rate=RATE):
    """The frequency of one channel's tone, from its rising zero crossings."""
    rising = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    times = rising + samples[rising] / (samples[rising] - samples[rising + 1])
    return (len(times) - 1) / (times[-1] - times[0]) * rate


def largest_jump(samples):
    return float(np.abs(np.diff(samples, axis=0)).max())


def with_boxes(offline, *boxes):
    """Give a booth a level of boxes, each a centre and a size."""
    offline.rays = RayCaster(join([box_mesh(*box) for box in boxes]), world=offline.world)
    return offline


def events(offline, kind):
    return [event for event in offline.events if event.kind == kind]


def mix_of(text, folder, **sounds):
    """Read a mix, after saving each of `sounds` as NAME.wav beside it. Braces may share a line with `;`."""
    for name, samples in sounds.items():
        soundfile.write(folder / f"{name}.wav", samples, RATE, "FLOAT")
    lines = text.replace("{", "{\n").replace("}", "\n}\n").replace(";", "\n")
    report = Report()
    mix = read_mix(loads(f"type mix\nversion 1\n---\n{lines}"), Assets(folder, folder), report)
    assert not report
    return mix


def late_scene(**options):
    return OfflineScene(Mix.default(is_late=True), **options)


def add_node(offline, index, parent=0, volume=1):
    """`OfflineScene.add` would take `parent` for the entity's."""
    offline.row(offline.add(AUDIO_BUS_NODE, index=index, volume=volume), AUDIO_BUS_NODE)["parent"] = parent


def render_in_blocks(offline, ticks, sizes):
    for _ in range(ticks):
        offline.tick()
    blocks, left = [], ticks * TICK
    while left:
        blocks.append(offline.mixer.render(min(sizes[len(blocks) % len(sizes)], left)))
        left -= len(blocks[-1])
    return np.concatenate(blocks)


def scene_of(text, folder, **sounds):
    return OfflineScene(mix_of(text, folder, **sounds))
