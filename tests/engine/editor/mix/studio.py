"""A small project whose sounds are plain tones, so that what is heard can be measured."""

import time

import numpy as np
import soundfile

from engine.audio.synth.recipe import SfxRecipe
from engine.editor.mix.model import MixModel
from engine.project.session import Session

RATE = 48000

STAGE = """type stage
version 1
---
mix "desk.ogt"
duration 2
floor {
  wall {
    center 0 1.5 -6
    size 6 3 0.5
  }
}
entity "hero" {
  Transform {
    position 0 1 0
  }
  AudioListener
}
entity "radio" {
  sound "audio/tone.wav"
  Transform {
    position 4 1 0
  }
  AudioSource {
    spatial true
    loop true
    occlude true
    maxDistance 20
  }
}
entity "cave" {
  Transform {
    position -10 1 0
  }
  ReverbZone {
    size 4 4 4
  }
}
"""

MIX = """type mix
version 1
---
bus music {
  volume 1  # as composed
}
music {
  bpm 400
  beatsPerBar 2
  autoplay false
  fade 0.05
  stem low "audio/low.wav"
  stem high "audio/high.wav"
  section bridge {
    stem low "audio/tone.wav"
  }
  stinger win "audio/coin.ogt"
}
state exploration {
  layers low
}
state combat {
  blend 0.05
  layers high
}
"""


def tone(hertz, seconds, level=0.5):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def build(folder):
    sounds, own = folder / "assets" / "audio", folder / "playbench"
    sounds.mkdir(parents=True)
    own.mkdir()
    for name, hertz in (("tone", 1000), ("low", 130), ("high", 3000)):
        soundfile.write(sounds / f"{name}.wav", tone(hertz, 0.6), RATE, "FLOAT")
    (sounds / "coin.ogt").write_text(SfxRecipe("coin").text())
    (own / "stage.ogt").write_text(STAGE)
    (own / "desk.ogt").write_text(MIX)
    return folder


def open_studio(folder):
    """Muted, so that a test run is not heard. The meters come before the mute."""
    session = Session(folder)
    session.preferences.set("sound.muted", True)
    session.model(MixModel)
    session.jobs.wait()
    return session


def run_until(session, condition, patience=30):
    """Beat as the window does, in real time, because the live mixer keeps real time."""
    began = last = time.monotonic()
    while not condition():
        assert last - began < patience, "it never came about"
        time.sleep(0.01)
        before, last = last, time.monotonic()
        session.advance(last - before)


def text_of(session, name):
    return session.project.assets.document(session.project.folder / name).text


def heard(session, bus=None):
    """The peak of each channel in the last twentieth of a second."""
    mixing = session.model(MixModel)
    number = bus and mixing.editor.mix.bus_names.index(bus)
    return np.abs(mixing.live.mixer.taps.recent(RATE // 20, number)).max(axis=0, initial=0)


def wait_for_level(session, level, bus=None):
    run_until(session, lambda: abs(heard(session, bus).max() - level) <= 0.02 * level)


def note_heard(session):
    samples = session.model(MixModel).live.mixer.taps.recent(RATE // 10).sum(axis=1)
    return 10 * int(np.abs(np.fft.rfft(samples, RATE // 10)).argmax())
