"""Whatever is ours to smooth does not click."""

import numpy as np
import pytest

from engine.audio.components import AUDIO_BUS_FX, EFFECTS, SFX_BUS
from engine.audio.mix.description import Mix
from engine.audio.offline_scene import OfflineScene
from tests.engine.audio.signals import largest_jump, rms, scene_of, sine

TONE = sine(110, level=0.2)
OWN_STEP = largest_jump(TONE)


def playing(offline):
    offline.source(TONE, loop=True, pan=-1)
    return offline.run(7)


@pytest.mark.parametrize("blend", [0, 0.05, 1])
@pytest.mark.parametrize(
    "setting", ["lowpass 500", "lowpass 60", "highpass 30", "highpass 900", "reverb 0.3"]
)
def test_a_game_state_comes_and_goes_smoothly(tmp_path, setting, blend):
    states = f"state calm {{ blend {blend} }}; state dive {{ blend {blend}; bus sfx {{ {setting} }} }}"
    offline = scene_of(states, tmp_path)
    pieces = [playing(offline)]
    for state in ("dive", "calm"):
        offline.system.perform("state", state)
        pieces.append(offline.run(67))
    heard = np.concatenate(pieces)[:, 0]
    assert largest_jump(heard) < 1.5 * OWN_STEP * max(np.abs(heard).max() / 0.2, 1)
    assert abs(rms(pieces[1][-4800:, 0]) / rms(TONE) - 1) > 1e-3 or setting == "lowpass 500"


@pytest.mark.parametrize("effect", EFFECTS[1:])
def test_a_voice_effect_blends_in_with_no_step_larger_than_its_own(effect):
    offline = OfflineScene()
    before = playing(offline)
    offline.system.perform("effect", "sfx", effect, 0.1)
    heard = np.concatenate([before, offline.run(60)])[:, 0]
    assert largest_jump(heard) < 2 * max(OWN_STEP, largest_jump(heard[-9600:]))


@pytest.mark.parametrize("settings", [{"lowpass": 200}, {"highpass": 400}, {"threshold": -30, "makeup": 6}])
def test_an_edit_of_the_mix_is_smooth_both_ways(settings):
    offline = OfflineScene()
    pieces = [playing(offline)]
    for mix in (Mix().with_bus("sfx", **settings), Mix()):
        offline.mixer.set_mix(mix)
        pieces.append(offline.run(7))
    assert rms(pieces[1][-2400:]) < 0.98 * rms(pieces[0])
    assert largest_jump(np.concatenate(pieces)) < 2.2 * OWN_STEP


def test_the_games_own_bus_filter_changes_at_once_as_in_origin():
    offline = OfflineScene()
    effects = offline.add(AUDIO_BUS_FX, bus=SFX_BUS)
    before = playing(offline)
    offline.world.table(AUDIO_BUS_FX)["lowpass"][effects] = 100
    assert largest_jump(np.concatenate([before, offline.run(1)])) > 20 * OWN_STEP
