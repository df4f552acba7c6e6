import gc
import hashlib
import shutil
import struct
import tracemalloc
import weakref

import numpy as np
import pytest
import soundfile
from pytest import approx

from engine.audio.clips import bank as banks
from engine.audio.clips.bank import SILENT, SoundBank
from engine.audio.clips.clip import Clip
from engine.audio.clips.files import check_sound, read_import
from engine.audio.clips.loading import load_clip
from engine.audio.components import AUDIO_BUS_FX, AUDIO_SOURCE, SFX_BUS
from engine.audio.offline_scene import OfflineScene
from engine.audio.wav import WavWriter, write_wav
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from tests.engine.audio.signals import RATE, largest_jump, noise, pitch_of, rms, sine, steady


def load(path):
    report = Report()
    return load_clip(path, Assets.around(path), report), [problem.code for problem in report]


def with_settings(path, *lines):
    text = "\n".join(["type import", "version 1", "---", "sound {", *lines, "}"])
    path.with_name(f"{path.name}.ogt").write_text(text)
    return path


@pytest.mark.parametrize(
    ("name", "form", "subtype", "rate"),
    [
        ("a.wav", "WAV", "PCM_U8", 8_000),
        ("Épée lourde.WAV", "WAV", "PCM_16", 44_100),
        ("a.wav", "WAVEX", "PCM_24", 96_000),
        ("a.wav", "WAV", "PCM_32", 192_000),
        ("a.wav", "WAVEX", "FLOAT", 22_050),
        ("a.wav", "RF64", "DOUBLE", 48_000),
        ("a.wav", "WAV", "ULAW", 11_025),
        ("a.wav", "WAV", "IMA_ADPCM", 32_000),
        ("a.flac", "FLAC", "PCM_24", 88_200),
        ("a.ogg", "OGG", "VORBIS", 44_100),
        ("a.opus", "OGG", "OPUS", 24_000),
        ("a.mp3", "MP3", "MPEG_LAYER_III", 44_100),
    ],
)
def test_every_format_and_rate_plays_at_its_pitch_and_level(tmp_path, name, form, subtype, rate):
    soundfile.write(tmp_path / name, sine(440, 0.4, rate=rate), rate, subtype, format=form)
    clip, codes = load(tmp_path / name)
    offline = OfflineScene()
    offline.source(clip, pan=-1)
    heard = offline.run(18)[2400:, 0]
    assert (pitch_of(heard), codes) == (approx(440, abs=0.5), [])
    assert rms(heard) == approx(rms(sine(440)), rel=0.06)


def test_odd_chunks_and_an_unfinished_header_do_not_matter(tmp_path):
    samples = (sine(440, 0.1) * 32768).astype("<i2")
    layout = b"fmt " + struct.pack("<IHHIIHH", 16, 1, 1, RATE, 2 * RATE, 2, 16)
    body = b"WAVEJUNK\3\0\0\0abc\0" + layout + b"data\xff\xff\xff\xff" + samples.tobytes()
    (tmp_path / "piped.wav").write_bytes(b"RIFF\xff\xff\xff\xff" + body)
    clip, codes = load(tmp_path / "piped.wav")
    assert np.array_equal(clip.read()[:, 0] * 32768, samples) and codes == []


def test_channels_past_the_front_pair_are_ignored_with_a_warning(tmp_path):
    soundfile.write(tmp_path / "six.wav", noise(0.1, 6), RATE, "FLOAT")
    clip, codes = load(tmp_path / "six.wav")
    assert np.array_equal(clip.read(), noise(0.1, 6)[:, :2]) and codes == ["extra-channels"]


def test_an_mp3_loops_without_a_gap_only_with_its_lame_tag(tmp_path):
    tagged, bare = tmp_path / "tagged.mp3", tmp_path / "bare.mp3"
    soundfile.write(tagged, sine(480), RATE)
    clip, codes = load(tagged)
    offline = OfflineScene()
    offline.source(clip, loop=True, pan=-1, startOffset=0.9)
    over_the_seam = offline.run(12)[:, 0]
    assert (clip.frames, codes) == (48_000, [])
    assert min(map(rms, over_the_seam.reshape(-1, 100))) > 0.8 * rms(sine(480))
    content = tagged.read_bytes()
    bare.write_bytes(content[content.index(content[:2], 100) :])
    assert load(bare)[1] == ["mp3-gap"]
    tagged.write_bytes(b"ID3\3\0\0\0\0\2\0" + bytes(256) + content)
    assert load(tagged)[1] == []


def test_samples_that_are_not_numbers_never_reach_the_speakers(tmp_path):
    samples = sine(440, 0.2)
    samples[[100, 200, 300, 400]] = np.nan, np.inf, -np.inf, 3e38
    soundfile.write(tmp_path / "nan.wav", samples, RATE, "FLOAT")
    clip, codes = load(tmp_path / "nan.wav")
    offline = OfflineScene()
    offline.add(AUDIO_BUS_FX, bus=SFX_BUS, lowpass=5000, reverb=0.3, threshold=-10)
    offline.source(clip, lowpass=8000)
    offline.source(sine(440), (np.nan, np.inf, 0), doppler=1)
    heard = offline.run(12)
    assert codes == ["bad-samples"] and np.abs(heard).max() <= 1 and rms(heard[-800:]) > 0.005


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "bad-sound"),
        (b"RIFF\x10\0\0\0WAVEfmt ", "bad-sound"),
        (b"version https://git-lfs.github.com/spec/v1\n", "bad-sound"),
        (None, "unreadable"),
    ],
)
def test_a_bad_file_is_listed_and_silent_while_the_rest_plays(tmp_path, content, code):
    bad, offline, report = tmp_path / "bad.wav", OfflineScene(), Report()
    if content is not None:
        bad.write_bytes(content)
    offline.add(AUDIO_SOURCE, sound=offline.bank.load(bad))
    offline.source(steady((0.25, 0.25)))
    assert (offline.run(2) == 0.25).all()
    check_sound(bad, Assets.around(tmp_path), report)
    assert report == offline.bank.problems
    assert [(problem.file, problem.code) for problem in report] == [(str(bad), code)]


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_file_cut_short_is_listed_and_plays_what_it_has_or_is_refused(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    soundfile.write(path, noise(4), RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    for stream in ("false", "true"):
        bank = SoundBank()
        clip = bank.clip(bank.load(with_settings(path, f"stream {stream}", "chunk 1")))
        assert bank.problems[0].code == "cut-short"
        assert bank.problems.errors if clip is None else clip.read().shape == (clip.frames, 1)


def test_an_encoding_that_cannot_be_sought_in_plays(tmp_path):
    soundfile.write(tmp_path / "phone.wav", sine(440, rate=8000), 8000, "GSM610")
    assert pitch_of(load(tmp_path / "phone.wav")[0].read(800, 7200)[:, 0], 8000) == approx(440, abs=1)


@pytest.mark.parametrize("stream", ["false", "true"])
@pytest.mark.parametrize(
    ("name", "seconds", "codes"),
    [
        ("vbr_no_xing.mp3", 3.03, ["mp3-gap"]),
        ("intact_32k.mp3", 3.06, ["mp3-gap"]),
        ("unknown_length.flac", 1, []),
    ],
)
def test_a_stated_length_is_not_trusted(tmp_path, samples, name, seconds, codes, stream):
    clip, found = load(with_settings(shutil.copyfile(samples / name, tmp_path / name), f"stream {stream}"))
    assert (clip.seconds, found) == (approx(seconds, abs=0.005), codes)
    assert len(clip.read()) == clip.frames and clip.read(clip.frames - 4000).any()


def test_a_surround_ogg_plays_its_front_left_and_right(samples):
    clip, codes = load(samples / "surround.ogg")
    pitches = [pitch_of(channel, clip.rate) for channel in clip.read(2000, 20_000).T]
    assert (pitches, codes) == (approx([300, 500], abs=1), ["extra-channels"])


@pytest.mark.parametrize("seconds", [2.3, 3.217, 4.5])
def test_any_range_of_a_vorbis_stream_is_exact_up_to_its_last_page(tmp_path, seconds):
    path = tmp_path / "theme.ogg"
    soundfile.write(path, np.stack([sine(220, seconds), sine(330, seconds)], axis=1), RATE)
    whole, clip = (
        soundfile.read(path, dtype="float32")[0],
        load(with_settings(path, "stream true", "chunk 1"))[0],
    )
    for start in range(len(whole) - 1, 0, -3001):
        assert np.array_equal(clip.read(start, start + 5000), whole[start : start + 5000])


@pytest.mark.parametrize("suffix", ["flac", "ogg", "mp3"])
def test_damage_inside_a_stream_is_listed_by_checking_and_by_loading(tmp_path, suffix):
    path, report = tmp_path / f"theme.{suffix}", Report()
    soundfile.write(path, noise(4), RATE)
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 3000] = bytes(3000)
    path.write_bytes(content)
    check_sound(with_settings(path, "stream true"), Assets.around(tmp_path), report)
    assert load(path)[1] == [problem.code for problem in report] == ["cut-short"]


def test_limits_refuse_the_one_sound_too_many(tmp_path, monkeypatch):
    monkeypatch.setattr(banks, "MAX_BYTES", 300_000)
    for name in "ab":
        soundfile.write(tmp_path / f"{name}.wav", noise(), RATE)
    soundfile.write(tmp_path / "slow.wav", noise(0.01), 500)
    bank = SoundBank()
    assert [bank.load(tmp_path / f"{name}.wav") for name in ("a", "b", "slow", "a")] == [1, SILENT, SILENT, 1]
    assert [problem.code for problem in bank.problems] == ["too-large", "bad-sound"]


def test_a_preset_file_is_a_sound_found_by_its_stem(tmp_path):
    (tmp_path / "door.ogt").write_text('type sfx\nversion 1\n---\npreset "coin"\n')
    offline = OfflineScene()
    gate = offline.world.spawn("gate")
    hinge = offline.add(AUDIO_SOURCE, parent=gate, sound=offline.bank.load(tmp_path / "door.ogt"))
    assert offline.bank.find("door") == 1 and rms(offline.run(5)) > 0.01
    assert (offline.system.sound_of(gate, "door"), offline.system.sound_of(gate, "bell")) == (hinge, None)


def test_a_clip_is_shared_while_in_use_and_read_again_once_changed(tmp_path):
    path = tmp_path / "a.wav"
    soundfile.write(path, noise(0.1), RATE)
    first = load(path)[0]
    assert load(path)[0] is first
    soundfile.write(path, noise(0.2), RATE)
    assert load(path)[0].seconds == 0.2
    watched = weakref.ref(first)
    del first
    gc.collect(0)
    assert watched() is None


def test_import_settings_refuse_unknown_keys_and_warn_of_later_ones(tmp_path):
    report = Report()
    text = "type import\nversion 1\n---\nsound {\n  stream true\n  codec opus\n  chunks 2\n}\n"
    assert read_import(loads(text), Assets.around(tmp_path), report).stream
    assert [(p.line, p.severity) for p in report] == [(6, "warning"), (7, "error")]


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_streamed_track_is_sample_identical_to_the_whole_file(tmp_path, suffix):
    path = tmp_path / f"theme.{suffix}"
    soundfile.write(path, noise(4, 2), 44_100)

    def play(clip):
        offline = OfflineScene()
        offline.source(clip, loop=True, loopStart=1.3, loopEnd=4.1, startOffset=0.7, pitch=3.1)
        offline.source(clip, startOffset=3.3, startAt=0.5)
        return offline.run(150)

    whole, streamed = load(path)[0], load(with_settings(path, "stream true", "chunk 1"))[0]
    assert (whole.chunks, streamed.chunks) == (0, 5)
    assert np.array_equal(np.concatenate(list(streamed.blocks())), whole.read())
    assert np.array_equal(play(streamed), play(whole))


def test_only_the_chunks_near_a_playhead_are_in_memory(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.tile(sine(100, rate=8000), 40), 8000)
    clip = load(with_settings(tmp_path / "long.wav", "stream true", "chunk 1"))[0]
    offline, held = OfflineScene(), []
    offline.source(clip, pitch=2, pan=-1)
    for _ in range(15):
        heard = offline.run(60)[:, 0]
        held.append(offline.mixer.resident_bytes / (4 * clip.chunk_frames))
        assert largest_jump(heard) < 0.01 and rms(heard) > 0.17
    assert clip.chunks == 32 and max(held) <= 11


def test_a_streamed_file_that_vanishes_plays_on(tmp_path):
    soundfile.write(tmp_path / "long.wav", noise(30), RATE, "FLOAT")
    clip = load(with_settings(tmp_path / "long.wav", "stream true", "chunk 1"))[0]
    (tmp_path / "long.wav").unlink()
    assert np.array_equal(clip.read(29 * RATE), noise(30)[29 * RATE :])


def test_wav_is_written_as_origin_writes_it(tmp_path):
    digest = write_wav(tmp_path / "out.wav", np.array([[0.5, -2], [np.nan, 1]], np.float32))
    content = (tmp_path / "out.wav").read_bytes()
    assert struct.unpack("<4h", content[44:]) == (16384, -32767, 0, 32767)
    assert digest == hashlib.sha256(content).hexdigest()
    assert soundfile.info(tmp_path / "out.wav").samplerate == RATE
    with pytest.raises(Refused):
        write_wav(tmp_path / "out.wav" / "under a file.wav", np.zeros(4))


def test_an_empty_clip_plays_nothing():
    offline = OfflineScene()
    offline.source(Clip.of(np.zeros(0), RATE), loop=True)
    assert not offline.run(2).any() and not offline.events


def test_a_long_wav_is_not_held_in_memory(tmp_path):
    second, writer = noise(1, 2), WavWriter(tmp_path / "long.wav")
    tracemalloc.start()
    for _ in range(150):
        writer.write(second)
    digest, (_, peak) = writer.close(), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    content = (tmp_path / "long.wav").read_bytes()
    assert len(content) == 44 + 150 * RATE * 4 > 2 * peak and digest == hashlib.sha256(content).hexdigest()
