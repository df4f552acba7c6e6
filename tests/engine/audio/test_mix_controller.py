"""The mix's actions: layers, sections, stingers, game states, voice effects and ducks."""

import numpy as np
import pytest
from pytest import approx

from engine.audio.components import EFFECTS, MUSIC_BUS, VOICE_BUS
from engine.audio.mix.description import Mix
from engine.audio.offline_scene import OfflineScene
from engine.ogt.schema import BadValue
from tests.engine.audio.signals import (
    RATE,
    TICK,
    counting,
    decibels,
    events,
    largest_jump,
    noise,
    rms,
    scene_of,
    sine,
    steady,
)

SCORE = """
music {
  bpm 350; beatsPerBar 2
  stem calm "left.wav"; stem drums "right.wav"
  section boss { crossfade 0.1; stem calm "right.wav" { volume 0.5 } }
  stinger win "ping.wav"; stinger blip "ping.wav" { on beat }
}
state exploration { layers calm }
state combat { blend 0.5; layers drums; bus music { volume 0.5 } }
state victory { blend 0; section boss; stinger win }
state menu { blend 0.2; bus sfx { lowpass 300 } }
"""
BEAT = 60 / 350 * RATE


@pytest.fixture
def offline(tmp_path):
    return scene_of(
        SCORE, tmp_path, left=steady((0.4, 0)), right=steady((0, 0.4)), ping=steady((0.1, 0.1), 0.01)
    )


def test_a_crossfade_ends_on_its_sample(offline):
    assert offline.run(3)[-1] == approx([0.4, 0])
    offline.system.perform("crossfade", "calm", "drums", 0.26)
    frames, heard = 12_480, offline.run(15)
    status = offline.system.controller.status()
    assert status.crossfade == 15 * TICK / frames == approx(status.layers["drums"])
    heard = np.concatenate([heard, offline.run(1)])
    assert heard[frames // 2] == approx([0.2, 0.2])
    assert heard[frames - 1, 0] > 0 and (heard[frames:] == np.float32((0, 0.4))).all()
    assert offline.system.controller.status().crossfade == 1


def test_a_layer_that_comes_in_late_is_sample_aligned(tmp_path):
    ramp, mix = (
        counting(RATE),
        'music { start 0.013; stem a "a.wav"; stem b "b.wav" }; state exploration { layers a }',
    )
    offline = scene_of(
        mix, tmp_path, a=np.stack([ramp, 0 * ramp], axis=1), b=np.stack([0 * ramp, ramp], axis=1)
    )
    offline.run(70)
    offline.system.perform("layer", "b", "on", 0)
    heard = offline.run(2)[256:]
    assert heard.all() and np.array_equal(heard[:, 0], heard[:, 1])


def test_a_section_takes_over_on_the_next_bar_line(offline):
    before = offline.run(3)
    offline.system.perform("section", "boss")
    assert offline.system.controller.status()[2:4] == ("main", "boss")
    heard, bar = np.concatenate([before, offline.run(30)]), round(2 * BEAT)
    assert heard[[bar, bar + 2400, bar + 4800]] == approx(
        np.array([(0.4, 0), (0.2, 0.1), (0, 0.2)]), abs=1e-7
    )
    assert heard[bar + 1, 0] < heard[bar, 0] and heard[bar + 1, 1] > 0
    assert offline.system.controller.status()[2:4] == ("boss", None)


def test_a_queued_section_can_be_called_off(offline):
    offline.run(3)
    offline.system.perform("section", "boss")
    offline.run(3)
    offline.system.perform("section", "main")
    assert (offline.run(40) == np.float32((0.4, 0))).all()


@pytest.mark.parametrize(("stinger", "beats"), [("win", 2), ("blip", 1)])
def test_a_stinger_waits_for_its_bar_or_beat(offline, stinger, beats):
    before = offline.run(3)
    offline.system.perform("stinger", stinger)
    assert offline.system.controller.status().stingers == (stinger,)
    assert np.flatnonzero(np.concatenate([before, offline.run(30)])[:, 1])[0] == round(beats * BEAT)
    assert [(event.bar, event.beat) for event in events(offline, "beat")] == [(1, 1), (1, 2), (2, 1), (2, 2)]


def test_music_fades_out_and_starts_again(offline):
    offline.run(3)
    offline.system.perform("music", "off")
    assert offline.run(61)[[RATE // 2, RATE], 0] == approx([0.2, 0])
    offline.system.perform("music", "on")
    assert offline.run(1)[0] == approx([0.4, 0]) and offline.system.controller.status().bar == 1


def test_a_state_blends_its_snapshot_and_chooses_its_layers(offline):
    offline.run(3)
    offline.system.perform("state", "combat")
    assert offline.run(15)[-1] == approx([0.2 * 0.75, 0.2 * 0.75], abs=1e-4)
    assert offline.system.controller.status()[:2] == ("combat", 0.5)
    assert offline.run(16)[-1] == approx([0, 0.2])


def test_a_state_that_interrupts_a_blend_goes_on_from_there(offline):
    offline.run(3)
    offline.system.perform("state", "combat")
    first = offline.run(10)
    offline.system.perform("state", "exploration", 0.25)
    second = offline.run(16)
    assert largest_jump(np.concatenate([first, second])) < 1e-4 and second[-1] == approx([0.4, 0])


def test_a_state_can_bring_a_section_and_a_stinger(offline):
    offline.run(3)
    offline.system.perform("state", "victory")
    assert offline.run(30)[-1] == approx([0, 0.2]) and len(events(offline, "started")) == 4


def test_a_states_filter_closes_by_degrees(offline):
    offline.source(sine(3000), loop=True, pan=1)
    offline.run(3)
    offline.system.perform("state", "menu")
    levels = [decibels(rms(offline.run(3)[-400:, 1]) / rms(sine(3000))) for _ in range(4)]
    assert levels[0] > -1 and levels[-1] == approx(-40, abs=1) and (np.diff(levels) < 0).all()


def test_actions_rewind_with_the_world(offline):
    offline.run(3)
    snapshot, status = offline.world.snapshot(), offline.system.controller.status()
    for action in ("state combat", "effect music robot", "duck music 5", "section boss"):
        offline.system.perform(*action.split())
    offline.run(30)
    offline.world.restore(snapshot)
    offline.system.after_restore()
    assert offline.system.controller.status() == status
    assert offline.run(200)[-1] == approx([0.4, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("state combt", "Did you mean `combat`"),
        ("layer calm", "layer LAYER on|off"),
        ("layer calm on 99", "from 0 to 30"),
        ("effect voice echo", "radio, underwater"),
        ("dance", "no action"),
    ],
)
def test_a_bad_action_says_why_and_changes_nothing(offline, action, message):
    before = offline.system and offline.world.hash()
    with pytest.raises(BadValue, match=message):
        offline.system.perform(*action.split())
    assert offline.world.hash() == before


def through(effect, samples, ticks=30):
    offline = OfflineScene(Mix().with_bus("voice", effect=effect))
    offline.source(samples, bus=VOICE_BUS, pan=-1)
    return offline.run(ticks)[:, 0]


def gain_at(effect, hertz):
    return decibels(rms(through(effect, sine(hertz, level=0.05))[9600:]) / rms(sine(hertz, level=0.05)))


def test_each_voice_effect_has_its_character():
    assert gain_at("radio", 1200) - max(gain_at("radio", 100), gain_at("radio", 10_000)) > 20
    assert gain_at("underwater", 150) > -3 and gain_at("underwater", 3000) < -25
    assert gain_at("helmet", 1 / 0.0021 * 2) - gain_at("helmet", 1 / 0.0021 * 1.5) > 10
    echoes = np.abs(through("cave", noise(0.01))).reshape(-1, 480).max(axis=1)
    assert echoes[5] < 1e-6 and echoes[13] > echoes[26] > 0.01
    spectrum = np.abs(np.fft.rfft(through("robot", sine(1000))))
    assert min(spectrum[942 // 2], spectrum[1058 // 2]) > 20 * spectrum[1000 // 2]


@pytest.mark.parametrize("effect", EFFECTS[1:])
def test_an_effect_blends_in_and_is_removed_on_its_sample(effect):
    tone, offline = np.tile(sine(480)[:100], 480), OfflineScene()
    offline.source(tone, bus=VOICE_BUS, pan=-1, loop=True)
    offline.run(3)
    offline.system.perform("effect", "voice", effect, 0.2)
    heard = offline.run(15)[:, 0]
    change = np.abs(heard - tone[: len(heard)])
    assert change[:100].max() < 0.02 and change[-1000:].max() > 0.05
    offline.system.perform("effect", "voice", "none", 0.1)
    differs = np.flatnonzero(offline.run(12)[:, 0] != tone[: 12 * TICK])
    assert 4790 <= differs[-1] < 4800


def test_a_duck_triggered_again_holds_and_returns_to_the_authored_level():
    offline = OfflineScene(Mix().with_bus("music", volume=0.5, duckDepth=20, duckRelease=0.05))
    offline.source(steady(0.8), bus=MUSIC_BUS, pan=-1, loop=True)
    heard = []
    for ticks in (15, 15, 21, 120):
        offline.system.perform("duck", "music", 0.3)
        heard.append(offline.run(ticks)[:, 0])
    assert np.concatenate(heard[1:3])[: 33 * TICK] == approx(0.04, abs=1e-4)
    assert largest_jump(np.concatenate(heard)) < 1e-3
    assert 0.04 < heard[3][0] < 0.4 and heard[3][-1] == np.float32(0.4)


def test_a_bus_of_ones_own_has_effects_and_can_duck_another(tmp_path):
    mix = "bus barks { volume 0.5; lowpass 500 }; bus ambience { duck true; duckBus barks; duckHold 0.5 }"
    offline = scene_of(mix, tmp_path)
    offline.source(steady((0.2, 0)), bus=offline.mix.bus_names.index("ambience"), loop=True)
    offline.source(steady((0, 0.4), 0.2), bus=offline.mix.bus_names.index("barks"))
    heard = offline.run(60)
    assert heard[RATE // 10, 1] == approx(0.2)
    assert decibels(heard[RATE * 3 // 4, 0] / 0.2) == approx(-9, abs=0.01) and heard[-1, 0] > 0.1
