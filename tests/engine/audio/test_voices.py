"""A voice's life, and what Origin 0.1.0 lacks: motion, range, limits, footsteps and chat."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.audio import laws
from engine.audio.clips.clip import Clip
from engine.audio.components import (
    AUDIO,
    AUDIO_LISTENER,
    AUDIO_SOURCE,
    CHAT_PARTICIPANT,
    FOOTSTEPS,
    REVERB_ZONE,
    SFX_BUS,
    UI_BUS,
    VOICE_BUS,
    VOICE_CHAT,
    EndReason,
)
from engine.audio.control.tables import NOISE
from engine.audio.explanation import explain
from engine.audio.mix.description import Mix
from engine.audio.offline_scene import OfflineScene
from engine.audio.system import AudioSystem
from engine.ogt.schema import BadValue, Kind
from engine.world.components import TRANSFORM, VELOCITY
from tests.engine.audio.signals import (
    CENTRE,
    RATE,
    TICK,
    counting,
    events,
    frame_numbers,
    noise,
    pitch_of,
    rms,
    scene_of,
    sine,
    steady,
    tapped,
    with_boxes,
)


@pytest.fixture
def offline():
    return OfflineScene()


def move(offline, entity, position):
    offline.row(entity, TRANSFORM)["position"] = position


@pytest.mark.parametrize(
    ("field", "value", "reasons"),
    [
        ("playing", False, [EndReason.STOPPED]),
        ("present", False, [EndReason.REMOVED]),
        ("sound", 0, [EndReason.REPLACED]),
        ("despawn", None, []),
    ],
)
def test_every_way_to_end_fades_over_256_frames(offline, field, value, reasons):
    entity = offline.source(steady(0.5), pan=-1)
    offline.run(1)
    if field == "despawn":
        offline.world.despawn(entity)
    else:
        offline.row(entity)[field] = value
    assert offline.run(2)[[0, 128, 256, -1], 0].tolist() == [0.5, 0.25, 0, 0]
    assert [event.reason for event in events(offline, "ended")] == reasons
    assert len(offline.system.voices) == len(offline.mixer.voices) == 0


def test_a_new_sound_starts_in_the_tick_that_replaces_the_old(offline):
    entity, other = offline.source(steady((0.5, 0))), offline.bank.add(Clip.of(steady((0, 0.25)), RATE))
    offline.run(1)
    offline.row(entity)["sound"] = other
    assert offline.run(1)[[0, 256]].tolist() == [[0.5, 0.25], [0, 0.25]]
    assert [(e.tick, e.kind, e.voice) for e in offline.events][1:] == [(1, "ended", 1), (1, "started", 2)]


@pytest.mark.parametrize(("tick", "reason"), [(1, EndReason.CULLED), (2, EndReason.FINISHED)])
def test_a_voice_in_its_last_tick_does_not_count_towards_the_cap(offline, tick, reason):
    offline.world.insert(0, AUDIO, maxVoices=1)
    first = offline.source(steady(0.1, 3 * TICK / RATE))
    offline.source(steady(0.1), startAt=tick * TICK / RATE)
    offline.run(5)
    assert [(event.entity, event.reason) for event in events(offline, "ended")] == [(first, reason)]


def test_offsets_past_the_end(offline):
    offline.source(counting(1000), loop=True, loopStart=500 / RATE, startOffset=1700 / RATE, pan=-1)
    offline.source(steady(0.5), startOffset=1e30, pan=1)
    heard = offline.run(1)
    assert frame_numbers(heard)[0] == 700 and not heard[:, 1].any()


def test_a_child_is_heard_where_its_parent_carries_it(offline):
    cart = offline.world.spawn("cart", position=(3, 0, 0))
    offline.row(cart, TRANSFORM)["quaternion"] = 0, 1, 0, 0
    offline.world.insert(offline.add(AUDIO_SOURCE, (5, 0, 0), cart), AUDIO_SOURCE, sound=1, spatial=True)
    offline.bank.add(Clip.of(steady(0.5), RATE))
    assert offline.run(1)[-1] == approx([0.25, 0])


def test_zones_turn_and_stretch_with_their_entities(offline):
    box, ball = offline.add(REVERB_ZONE, size=(2, 2, 10)), offline.add(REVERB_ZONE, radius=2, fade=4)
    offline.row(box, TRANSFORM)["quaternion"] = 0, CENTRE, 0, CENTRE
    offline.row(ball, TRANSFORM)["scale"] = 1, 2, 1
    offline.add(AUDIO_LISTENER, (5.5, 0, 0))
    offline.run(1)
    assert [offline.row(zone, REVERB_ZONE)["weight"] for zone in (box, ball)] == approx([0.75, 0.625])


def test_pitch_variation_follows_the_worlds_seed():
    def pitches(seed):
        offline = OfflineScene(seed=seed)
        for pan in (-1, 1):
            offline.source(sine(1000), pitchVariation=0.08, pan=pan)
        return [pitch_of(channel) for channel in offline.run(6).T]

    assert pitches(1) == pitches(1) != pitches(2)
    assert len(set(pitches(1))) == 2 and all(920 <= pitch <= 1080 for pitch in pitches(1))


def test_a_spatial_start_is_a_noise_for_agents(offline):
    offline.noises = np.zeros(2, NOISE)
    offline.source(steady(0.5))
    loud = offline.source(steady(0.5), (1, 2, 3), volume=2)
    offline.run(3)
    first, second = offline.noises
    assert (first["due"], first["loudness"], first["source"], *first["position"]) == (1, 2, loud, 1, 2, 3)
    assert second["due"] == 0


def test_a_one_shot_follows_its_entity_and_outlives_it(offline):
    imp, sound = offline.world.spawn("imp", position=(-2, 0, 0)), offline.bank.add(Clip.of(steady(0.5), RATE))
    offline.run(1)
    offline.system.play(sound, imp, volume=0.5)
    assert offline.run(1)[0] == approx([0.125, 0])
    move(offline, imp, (1, 0, 0))
    offline.run(1)
    offline.world.despawn(imp)
    assert offline.run(2)[-1] == approx([0, 0.25])
    assert events(offline, "started")[0].entity == imp


def test_a_flood_of_sounds_stays_within_the_limits():
    offline = OfflineScene(capacity=600)
    offline.world.insert(0, AUDIO, maxVoices=256)
    sound = offline.bank.add(Clip.of(steady(0.001), RATE))
    for _ in range(600):
        offline.add(AUDIO_SOURCE, sound=sound, fade=30)
    for tick in range(12):
        offline.world.table(AUDIO_SOURCE)["playing"] = tick % 2 == 0
        for _ in range(70):
            offline.system.play(sound)
        assert offline.run(1).any() and offline.world.read(0, AUDIO)["activeSources"] <= 256
    assert len(offline.system.voices) <= 512


@pytest.mark.parametrize("fields", [{"volume": 5}, {"pitch": float("inf")}, {"sound": 9}, {"colour": 1}])
def test_a_bad_change_is_rejected_whole(offline, fields):
    first, second = offline.source(steady(0.5)), offline.source(steady(0.5))
    before = offline.system and offline.world.hash()
    with pytest.raises(BadValue):
        offline.system.change({first: {"volume": 0}, second: fields})
    assert offline.world.hash() == before


@pytest.mark.parametrize(
    ("source_speed", "listener_speed", "doppler", "shift"),
    [(34.3, 0, 1, 1 / 0.9), (-34.3, 0, 1, 1 / 1.1), (0, -34.3, 1, 1.1), (34.3, 0, 2, 1.25), (34.3, 0, 0, 1)],
)
def test_doppler(offline, source_speed, listener_speed, doppler, shift):
    offline.world.insert(offline.add(AUDIO_LISTENER), VELOCITY, linear=(0, 0, listener_speed))
    entity = offline.source(sine(1000), (0, 0, -60), loop=True, doppler=doppler)
    offline.world.insert(entity, VELOCITY, linear=(0, 0, source_speed))
    assert pitch_of(offline.run(30)[TICK:, 0]) == approx(1000 * shift, rel=1e-4)


def test_a_teleport_makes_no_doppler_chirp(offline):
    entity = offline.source(sine(1000), (0, 0, -60), doppler=1, rolloffFactor=0)
    offline.run(3)
    move(offline, entity, (0, 0, -5))
    assert pitch_of(offline.run(2)[:, 0]) == approx(1000, rel=1e-5)


@pytest.mark.parametrize("amount", [0, 0.5, 1])
def test_graded_occlusion(offline, amount):
    offline.source(steady(0.5), (-1, 0, 0), occlusion=amount)
    assert offline.run(2)[-1, 0] == approx(0.5 * (1 - 0.65 * amount))
    assert explain(offline.system)[0].cutoff == approx(20_000 * 0.045**amount if amount else 0)


def test_a_wide_source_is_muffled_by_degrees_as_it_passes_behind_a_wall(offline):
    with_boxes(offline, ((10, 0, -8), (20, 20, 0.2)))
    entity, levels = (
        offline.source(steady(0.5), (0, 0, -10), occlude=True, occlusionSpread=2, rolloffFactor=0),
        [],
    )
    for x in (-3, -1, 0, 1, 3):
        move(offline, entity, (x, 0, -10))
        levels.append(np.hypot(*offline.run(2)[-1]) / 0.5)
    assert (levels[0], levels[-1]) == approx((1, 0.35)) and (np.diff(levels) < -0.05).all()


def test_range_fade_follows_its_drawn_curve_to_exact_silence(offline):
    entity = offline.source(
        steady(0.5), (0, 0, 0), loop=True, maxDistance=10, rangeFade=2, distanceCutoff=500
    )
    distances, heard = np.array([1, 8, 8.5, 9, 9.9, 10, 15]), []
    for metres in distances:
        move(offline, entity, (-metres, 0, 0))
        heard.append(offline.run(1)[-1, 0] / 0.5)
    assert heard == approx(laws.falloff(distances, 1, 10, 1, 2), rel=1e-4)
    assert heard[3] == approx(0.5 / 9) and heard[-2:] == [0, 0]


def test_distance_culls_and_only_loops_come_back(offline):
    offline.world.insert(0, AUDIO, cullDistance=20)
    ears = offline.add(AUDIO_LISTENER)
    offline.source(steady(0.5), (-1, 0, 0), loop=True)
    offline.source(steady(0.5), (1, 0, 0))

    def listen_from(z):
        move(offline, ears, (0, 0, z))
        return offline.run(3)[-1].tolist(), offline.world.read(0, AUDIO)["activeSources"]

    assert [listen_from(0), listen_from(25)] == [([0.5, 0.5], 2), ([0, 0], 0)]
    assert [voice.status for voice in explain(offline.system)] == ["out of range"] * 2
    assert listen_from(0) == ([0.5, 0], 1) and len(events(offline, "ended")) == 2


def test_a_sounds_own_limit_stops_its_oldest_voice(tmp_path):
    offline = scene_of('sound "shot.wav" { limit 2 }', tmp_path, shot=steady((0.1, 0)))
    offline.source(steady((0, 0.1)))
    for volume in (4, 2, 1):
        offline.system.play(offline.bank.find("shot"), volume=volume)
        heard = offline.run(1)[-1]
    assert heard == approx([0.3, 0.1])
    assert [(event.voice, event.reason) for event in events(offline, "ended")] == [(2, EndReason.CULLED)]


def test_a_ui_event_has_one_voice_on_the_ui_bus(tmp_path):
    offline = scene_of('ui { press "click.wav" }', tmp_path, click=np.stack([counting(RATE)] * 2, axis=1))
    for _ in range(2):
        offline.system.perform("ui", "press")
        offline.system.perform("ui", "hover")
        assert frame_numbers(offline.run(2))[-1] == 2 * TICK - 1
    assert [event.bus for event in events(offline, "started")] == [UI_BUS] * 2


def walker(offline, at=(0, 0, -2), speed=2, **fields):
    entity = offline.source(steady(0.5, 0.05), at)
    offline.world.insert(entity, FOOTSTEPS, stride=0.5, **fields)
    offline.world.insert(entity, VELOCITY, linear=(speed, 0, 0))
    return entity


def steps_in(samples):
    sounding = np.concatenate([[False], samples.any(axis=1)])
    return int((sounding[1:] & ~sounding[:-1]).sum())


@pytest.mark.parametrize(
    ("case", "steps"),
    [
        ({}, 4),
        ({"speed": 4}, 8),
        ({"speed": 0}, 0),
        ({"speed": 1, "minSpeed": 1.5}, 0),
        ({"at": (0, 2, -2)}, 0),
        ({"grounded": False}, 0),
        ({"at": (0, 0, -25)}, 0),
    ],
)
def test_footsteps_keep_pace_with_real_walking(offline, case, steps):
    walker(offline, **case)
    assert steps_in(offline.run(64)) == steps


def test_footsteps_need_a_floor_and_stop_with_the_walker(offline):
    with_boxes(offline, ((0, 2.5, -2), (2.4, 1, 4)))
    on_a_ledge = walker(offline, (0, 3, -2))
    assert steps_in(offline.run(64)) == 2
    offline.row(on_a_ledge, VELOCITY)["linear"] = 0
    for tick in range(60):
        move(offline, on_a_ledge, (-1 + tick % 2 * 0.1, 3, -2))
        assert not offline.run(1).any()
    offline.row(on_a_ledge, VELOCITY)["linear"] = 2, 0, 0
    offline.world.despawn(on_a_ledge)
    assert not offline.run(30).any()


def test_voice_chat_has_its_own_distances_and_saves_bandwidth_in_a_crowd(offline):
    offline.world.insert(0, VOICE_CHAT, minDistance=2, maxDistance=10, rolloffFactor=2)
    speaker = offline.source(steady(0.5), (-6, 0, 0), spatial=False, loop=True)
    hissing = offline.source(sine(10_000), (2, 0, 0), loop=True)
    for entity in (speaker, hissing):
        offline.world.insert(entity, CHAT_PARTICIPANT)
    few = offline.run(3)[TICK:]
    assert few[-1, 0] == approx(0.1) == tapped(offline.mixer, VOICE_BUS, TICK)[0]
    assert offline.world.read(0, VOICE_CHAT)["tier"] == 1
    for _ in range(7):
        offline.add(CHAT_PARTICIPANT)
    assert rms(offline.run(3)[TICK:, 1]) < 0.6 * rms(few[:, 1])
    assert offline.world.read(0, VOICE_CHAT)["tier"] == 3
    offline.world.insert(0, VOICE_CHAT, enabled=False)
    assert not offline.run(1)[256:].any()


def test_a_rebuilt_world_takes_over_the_playheads(tmp_path):
    mix = 'music { stem calm "calm.wav" }; sound "hum.wav" { limit 9 }'
    ramp = counting(RATE)
    old = scene_of(mix, tmp_path, calm=np.stack([0 * ramp, ramp], axis=1), hum=ramp)
    hum = old.add(AUDIO_SOURCE, sound=old.bank.load(tmp_path / "hum.wav"), pan=-1)
    old.run(10)
    new = OfflineScene(old.mix)
    new.source(steady(0), playing=False)
    moved = new.add(AUDIO_SOURCE, sound=new.bank.load(tmp_path / "hum.wav"), pan=-1)
    system = new.system
    new.world.clock[:] = old.world.clock
    system.adopt(old.system, {moved: hum})
    assert np.array_equal(new.run(3)[256:], old.run(3)[256:]) and not events(new, "started")


def rebuilt(old, sound):
    """A booth that takes over another's first entity, its voice and its mixer, as after an edit."""
    new = OfflineScene(old.mix)
    new.mixer, new.bank.handles = old.mixer, old.bank.handles
    new.source(sound, loop=True, pan=-1)
    new._system = AudioSystem(new.world, new.bank, new.mix)
    new.world.clock[:] = old.world.clock
    new.system.adopt(old.system, {0: 0})
    old.mixer.connect(new.system)
    return new


def test_an_edit_leaves_voices_and_tails_unbroken_and_an_edited_sound_is_heard(tmp_path):
    clip = Clip.of(noise(), RATE)
    edited, unedited = (OfflineScene(Mix().with_bus("sfx", reverb=0.5)) for _ in range(2))
    for offline in (edited, unedited):
        offline.source(clip, loop=True, pan=-1)
        offline.bank.handles[tmp_path] = 1
        offline.run(10)
    edited = rebuilt(edited, clip)
    assert np.array_equal(edited.run(5), unedited.run(5))
    edited = rebuilt(edited, steady(0.3))
    edited.run(2)
    assert tapped(edited.mixer, SFX_BUS, TICK) == approx([0.3, 0])


def any_value(field):
    if field.kind is Kind.BOOL:
        return st.booleans()
    if field.kind.is_whole:
        return st.integers(
            0, 2 if field.name == "sound" else len(field.choices) - 1 if field.choices else field.high
        )
    ends = [field.low, field.high or 3e38]
    return st.sampled_from(ends) | st.floats(field.low, min(ends[1], field.default + 0.02))


CHANGES = st.fixed_dictionaries({}, optional={field.name: any_value(field) for field in AUDIO_SOURCE.fields})


@settings(max_examples=40)
@given(
    st.lists(CHANGES, min_size=1, max_size=6), st.integers(1, 3000), st.sampled_from([1000, 44_100, 768_000])
)
def test_whatever_the_fields_the_mixer_is_where_the_world_says(changes, frames, rate):
    offline = OfflineScene()
    entity = offline.source(Clip.of(np.full(frames, 0.1), rate), (1, 0, 0), loop=True)
    offline.bank.add(Clip.of(np.full((frames, 2), 0.1), rate))
    for fields in changes:
        offline.system.change({entity: {"playing": True, **fields}})
        assert np.abs(offline.run(2)).max() <= 0.8 * len(changes)
        mixed = {voice["id"]: voice["cursor"] for voice in offline.mixer.voices}
        assert all(mixed[voice["id"]] == voice["cursor"] for voice in offline.system.voices)
