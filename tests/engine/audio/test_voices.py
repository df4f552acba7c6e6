"""A voice's life, and what Origin 0.1.0 lacks: motion, range, limits, footsteps and chat."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.audio import laws
from engine.audio.booth import Booth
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
from engine.audio.system import AudioSystem
from engine.ogt.schema import BadValue, Kind
from engine.world.components import TRANSFORM, VELOCITY
from tests.engine.audio.signals import (
    CENTRE,
    RATE,
    TICK,
    booth_of,
    counting,
    events,
    frame_numbers,
    noise,
    pitch_of,
    rms,
    sine,
    steady,
    tapped,
    with_boxes,
)


@pytest.fixture
def booth():
    return Booth()


def move(booth, entity, position):
    booth.row(entity, TRANSFORM)["position"] = position


@pytest.mark.parametrize(
    ("field", "value", "reasons"),
    [
        ("playing", False, [EndReason.STOPPED]),
        ("present", False, [EndReason.REMOVED]),
        ("sound", 0, [EndReason.REPLACED]),
        ("despawn", None, []),
    ],
)
def test_every_way_to_end_fades_over_256_frames(booth, field, value, reasons):
    entity = booth.source(steady(0.5), pan=-1)
    booth.run(1)
    if field == "despawn":
        booth.world.despawn(entity)
    else:
        booth.row(entity)[field] = value
    assert booth.run(2)[[0, 128, 256, -1], 0].tolist() == [0.5, 0.25, 0, 0]
    assert [event.reason for event in events(booth, "ended")] == reasons
    assert len(booth.system.voices) == len(booth.mixer.voices) == 0


def test_a_new_sound_starts_in_the_tick_that_replaces_the_old(booth):
    entity, other = booth.source(steady((0.5, 0))), booth.bank.add(Clip.of(steady((0, 0.25)), RATE))
    booth.run(1)
    booth.row(entity)["sound"] = other
    assert booth.run(1)[[0, 256]].tolist() == [[0.5, 0.25], [0, 0.25]]
    assert [(e.tick, e.kind, e.voice) for e in booth.events][1:] == [(1, "ended", 1), (1, "started", 2)]


@pytest.mark.parametrize(("tick", "reason"), [(1, EndReason.CULLED), (2, EndReason.FINISHED)])
def test_a_voice_in_its_last_tick_does_not_count_towards_the_cap(booth, tick, reason):
    booth.world.insert(0, AUDIO, maxVoices=1)
    first = booth.source(steady(0.1, 3 * TICK / RATE))
    booth.source(steady(0.1), startAt=tick * TICK / RATE)
    booth.run(5)
    assert [(event.entity, event.reason) for event in events(booth, "ended")] == [(first, reason)]


def test_offsets_past_the_end(booth):
    booth.source(counting(1000), loop=True, loopStart=500 / RATE, startOffset=1700 / RATE, pan=-1)
    booth.source(steady(0.5), startOffset=1e30, pan=1)
    heard = booth.run(1)
    assert frame_numbers(heard)[0] == 700 and not heard[:, 1].any()


def test_a_child_is_heard_where_its_parent_carries_it(booth):
    cart = booth.world.spawn("cart", position=(3, 0, 0))
    booth.row(cart, TRANSFORM)["quaternion"] = 0, 1, 0, 0
    booth.world.insert(booth.add(AUDIO_SOURCE, (5, 0, 0), cart), AUDIO_SOURCE, sound=1, spatial=True)
    booth.bank.add(Clip.of(steady(0.5), RATE))
    assert booth.run(1)[-1] == approx([0.25, 0])


def test_zones_turn_and_stretch_with_their_entities(booth):
    box, ball = booth.add(REVERB_ZONE, size=(2, 2, 10)), booth.add(REVERB_ZONE, radius=2, fade=4)
    booth.row(box, TRANSFORM)["quaternion"] = 0, CENTRE, 0, CENTRE
    booth.row(ball, TRANSFORM)["scale"] = 1, 2, 1
    booth.add(AUDIO_LISTENER, (5.5, 0, 0))
    booth.run(1)
    assert [booth.row(zone, REVERB_ZONE)["weight"] for zone in (box, ball)] == approx([0.75, 0.625])


def test_pitch_variation_follows_the_worlds_seed():
    def pitches(seed):
        booth = Booth(seed=seed)
        for pan in (-1, 1):
            booth.source(sine(1000), pitchVariation=0.08, pan=pan)
        return [pitch_of(channel) for channel in booth.run(6).T]

    assert pitches(1) == pitches(1) != pitches(2)
    assert len(set(pitches(1))) == 2 and all(920 <= pitch <= 1080 for pitch in pitches(1))


def test_a_spatial_start_is_a_noise_for_agents(booth):
    booth.noises = np.zeros(2, NOISE)
    booth.source(steady(0.5))
    loud = booth.source(steady(0.5), (1, 2, 3), volume=2)
    booth.run(3)
    first, second = booth.noises
    assert (first["due"], first["loudness"], first["source"], *first["position"]) == (1, 2, loud, 1, 2, 3)
    assert second["due"] == 0


def test_a_one_shot_follows_its_entity_and_outlives_it(booth):
    imp, sound = booth.world.spawn("imp", position=(-2, 0, 0)), booth.bank.add(Clip.of(steady(0.5), RATE))
    booth.run(1)
    booth.system.play(sound, imp, volume=0.5)
    assert booth.run(1)[0] == approx([0.125, 0])
    move(booth, imp, (1, 0, 0))
    booth.run(1)
    booth.world.despawn(imp)
    assert booth.run(2)[-1] == approx([0, 0.25])
    assert events(booth, "started")[0].entity == imp


def test_a_flood_of_sounds_stays_within_the_limits():
    booth = Booth(capacity=600)
    booth.world.insert(0, AUDIO, maxVoices=256)
    sound = booth.bank.add(Clip.of(steady(0.001), RATE))
    for _ in range(600):
        booth.add(AUDIO_SOURCE, sound=sound, fade=30)
    for tick in range(12):
        booth.world.table(AUDIO_SOURCE)["playing"] = tick % 2 == 0
        for _ in range(70):
            booth.system.play(sound)
        assert booth.run(1).any() and booth.world.read(0, AUDIO)["activeSources"] <= 256
    assert len(booth.system.voices) <= 512


@pytest.mark.parametrize("fields", [{"volume": 5}, {"pitch": float("inf")}, {"sound": 9}, {"colour": 1}])
def test_a_bad_change_is_rejected_whole(booth, fields):
    first, second = booth.source(steady(0.5)), booth.source(steady(0.5))
    before = booth.system and booth.world.hash()
    with pytest.raises(BadValue):
        booth.system.change({first: {"volume": 0}, second: fields})
    assert booth.world.hash() == before


@pytest.mark.parametrize(
    ("source_speed", "listener_speed", "doppler", "shift"),
    [(34.3, 0, 1, 1 / 0.9), (-34.3, 0, 1, 1 / 1.1), (0, -34.3, 1, 1.1), (34.3, 0, 2, 1.25), (34.3, 0, 0, 1)],
)
def test_doppler(booth, source_speed, listener_speed, doppler, shift):
    booth.world.insert(booth.add(AUDIO_LISTENER), VELOCITY, linear=(0, 0, listener_speed))
    entity = booth.source(sine(1000), (0, 0, -60), loop=True, doppler=doppler)
    booth.world.insert(entity, VELOCITY, linear=(0, 0, source_speed))
    assert pitch_of(booth.run(30)[TICK:, 0]) == approx(1000 * shift, rel=1e-4)


def test_a_teleport_makes_no_doppler_chirp(booth):
    entity = booth.source(sine(1000), (0, 0, -60), doppler=1, rolloffFactor=0)
    booth.run(3)
    move(booth, entity, (0, 0, -5))
    assert pitch_of(booth.run(2)[:, 0]) == approx(1000, rel=1e-5)


@pytest.mark.parametrize("amount", [0, 0.5, 1])
def test_graded_occlusion(booth, amount):
    booth.source(steady(0.5), (-1, 0, 0), occlusion=amount)
    assert booth.run(2)[-1, 0] == approx(0.5 * (1 - 0.65 * amount))
    assert explain(booth.system)[0].cutoff == approx(20_000 * 0.045**amount if amount else 0)


def test_a_wide_source_is_muffled_by_degrees_as_it_passes_behind_a_wall(booth):
    with_boxes(booth, ((10, 0, -8), (20, 20, 0.2)))
    entity, levels = (
        booth.source(steady(0.5), (0, 0, -10), occlude=True, occlusionSpread=2, rolloffFactor=0),
        [],
    )
    for x in (-3, -1, 0, 1, 3):
        move(booth, entity, (x, 0, -10))
        levels.append(np.hypot(*booth.run(2)[-1]) / 0.5)
    assert (levels[0], levels[-1]) == approx((1, 0.35)) and (np.diff(levels) < -0.05).all()


def test_range_fade_follows_its_drawn_curve_to_exact_silence(booth):
    entity = booth.source(steady(0.5), (0, 0, 0), loop=True, maxDistance=10, rangeFade=2, distanceCutoff=500)
    distances, heard = np.array([1, 8, 8.5, 9, 9.9, 10, 15]), []
    for metres in distances:
        move(booth, entity, (-metres, 0, 0))
        heard.append(booth.run(1)[-1, 0] / 0.5)
    assert heard == approx(laws.falloff(distances, 1, 10, 1, 2), rel=1e-4)
    assert heard[3] == approx(0.5 / 9) and heard[-2:] == [0, 0]


def test_distance_culls_and_only_loops_come_back(booth):
    booth.world.insert(0, AUDIO, cullDistance=20)
    ears = booth.add(AUDIO_LISTENER)
    booth.source(steady(0.5), (-1, 0, 0), loop=True)
    booth.source(steady(0.5), (1, 0, 0))

    def listen_from(z):
        move(booth, ears, (0, 0, z))
        return booth.run(3)[-1].tolist(), booth.world.read(0, AUDIO)["activeSources"]

    assert [listen_from(0), listen_from(25)] == [([0.5, 0.5], 2), ([0, 0], 0)]
    assert [voice.status for voice in explain(booth.system)] == ["out of range"] * 2
    assert listen_from(0) == ([0.5, 0], 1) and len(events(booth, "ended")) == 2


def test_a_sounds_own_limit_stops_its_oldest_voice(tmp_path):
    booth = booth_of('sound "shot.wav" { limit 2 }', tmp_path, shot=steady((0.1, 0)))
    booth.source(steady((0, 0.1)))
    for volume in (4, 2, 1):
        booth.system.play(booth.bank.find("shot"), volume=volume)
        heard = booth.run(1)[-1]
    assert heard == approx([0.3, 0.1])
    assert [(event.voice, event.reason) for event in events(booth, "ended")] == [(2, EndReason.CULLED)]


def test_a_ui_event_has_one_voice_on_the_ui_bus(tmp_path):
    booth = booth_of('ui { press "click.wav" }', tmp_path, click=np.stack([counting(RATE)] * 2, axis=1))
    for _ in range(2):
        booth.system.perform("ui", "press")
        booth.system.perform("ui", "hover")
        assert frame_numbers(booth.run(2))[-1] == 2 * TICK - 1
    assert [event.bus for event in events(booth, "started")] == [UI_BUS] * 2


def walker(booth, at=(0, 0, -2), speed=2, **fields):
    entity = booth.source(steady(0.5, 0.05), at)
    booth.world.insert(entity, FOOTSTEPS, stride=0.5, **fields)
    booth.world.insert(entity, VELOCITY, linear=(speed, 0, 0))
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
def test_footsteps_keep_pace_with_real_walking(booth, case, steps):
    walker(booth, **case)
    assert steps_in(booth.run(64)) == steps


def test_footsteps_need_a_floor_and_stop_with_the_walker(booth):
    with_boxes(booth, ((0, 2.5, -2), (2.4, 1, 4)))
    on_a_ledge = walker(booth, (0, 3, -2))
    assert steps_in(booth.run(64)) == 2
    booth.row(on_a_ledge, VELOCITY)["linear"] = 0
    for tick in range(60):
        move(booth, on_a_ledge, (-1 + tick % 2 * 0.1, 3, -2))
        assert not booth.run(1).any()
    booth.row(on_a_ledge, VELOCITY)["linear"] = 2, 0, 0
    booth.world.despawn(on_a_ledge)
    assert not booth.run(30).any()


def test_voice_chat_has_its_own_distances_and_saves_bandwidth_in_a_crowd(booth):
    booth.world.insert(0, VOICE_CHAT, minDistance=2, maxDistance=10, rolloffFactor=2)
    speaker = booth.source(steady(0.5), (-6, 0, 0), spatial=False, loop=True)
    hissing = booth.source(sine(10_000), (2, 0, 0), loop=True)
    for entity in (speaker, hissing):
        booth.world.insert(entity, CHAT_PARTICIPANT)
    few = booth.run(3)[TICK:]
    assert few[-1, 0] == approx(0.1) == tapped(booth.mixer, VOICE_BUS, TICK)[0]
    assert booth.world.read(0, VOICE_CHAT)["tier"] == 1
    for _ in range(7):
        booth.add(CHAT_PARTICIPANT)
    assert rms(booth.run(3)[TICK:, 1]) < 0.6 * rms(few[:, 1])
    assert booth.world.read(0, VOICE_CHAT)["tier"] == 3
    booth.world.insert(0, VOICE_CHAT, enabled=False)
    assert not booth.run(1)[256:].any()


def test_a_rebuilt_world_takes_over_the_playheads(tmp_path):
    mix = 'music { stem calm "calm.wav" }; sound "hum.wav" { limit 9 }'
    ramp = counting(RATE)
    old = booth_of(mix, tmp_path, calm=np.stack([0 * ramp, ramp], axis=1), hum=ramp)
    hum = old.add(AUDIO_SOURCE, sound=old.bank.load(tmp_path / "hum.wav"), pan=-1)
    old.run(10)
    new = Booth(old.mix)
    new.source(steady(0), playing=False)
    moved = new.add(AUDIO_SOURCE, sound=new.bank.load(tmp_path / "hum.wav"), pan=-1)
    system = new.system
    new.world.clock[:] = old.world.clock
    system.adopt(old.system, {moved: hum})
    assert np.array_equal(new.run(3)[256:], old.run(3)[256:]) and not events(new, "started")


def rebuilt(old, sound):
    """A booth that takes over another's first entity, its voice and its mixer, as after an edit."""
    new = Booth(old.mix)
    new.mixer, new.bank.handles = old.mixer, old.bank.handles
    new.source(sound, loop=True, pan=-1)
    new._system = AudioSystem(new.world, new.bank, new.mix)
    new.world.clock[:] = old.world.clock
    new.system.adopt(old.system, {0: 0})
    old.mixer.connect(new.system)
    return new


def test_an_edit_leaves_voices_and_tails_unbroken_and_an_edited_sound_is_heard(tmp_path):
    clip = Clip.of(noise(), RATE)
    edited, unedited = (Booth(Mix().with_bus("sfx", reverb=0.5)) for _ in range(2))
    for booth in (edited, unedited):
        booth.source(clip, loop=True, pan=-1)
        booth.bank.handles[tmp_path] = 1
        booth.run(10)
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
            0, 2 if field.name == "sound" else len(field.choices) - 1 if field.choices else 255
        )
    ends = [field.low, field.high or 3e38]
    return st.sampled_from(ends) | st.floats(field.low, min(ends[1], field.default + 0.02))


CHANGES = st.fixed_dictionaries({}, optional={field.name: any_value(field) for field in AUDIO_SOURCE.fields})


@settings(max_examples=40)
@given(
    st.lists(CHANGES, min_size=1, max_size=6), st.integers(1, 3000), st.sampled_from([1000, 44_100, 768_000])
)
def test_whatever_the_fields_the_mixer_is_where_the_world_says(changes, frames, rate):
    booth = Booth()
    entity = booth.source(Clip.of(np.full(frames, 0.1), rate), (1, 0, 0), loop=True)
    booth.bank.add(Clip.of(np.full((frames, 2), 0.1), rate))
    for fields in changes:
        booth.system.change({entity: {"playing": True, **fields}})
        assert np.abs(booth.run(2)).max() <= 0.8 * len(changes)
        mixed = {voice["id"]: voice["cursor"] for voice in booth.mixer.voices}
        assert all(mixed[voice["id"]] == voice["cursor"] for voice in booth.system.voices)
