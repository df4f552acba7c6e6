"""Layers, on rendered samples."""

import math
import random

import numpy as np
import pytest
import soundfile

from engine.audio.synth import splitmix
from engine.audio.synth.filters import high_pass, low_pass, response
from engine.audio.synth.layers import LAYER, WAVES, Layer
from engine.audio.synth.presets import PRESETS
from engine.audio.synth.reader import read_sfx
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import RATE, render
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.parser import load, loads
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import block, new_file
from engine.project.checks import Checker
from engine.project.listing import kind_on_disk
from tests.engine.audio.synth.test_presets import brightness, note
from tests.engine.ogt.typescript.samples import write_project


def read(*entries, path="a.ogt"):
    report = Report()
    return read_sfx(loads(new_file("sfx", *entries), str(path)), None, report), report


def sound(*entries, **where):
    return render(read(*entries, **where)[0]) / 32767


def in_release(folder, engine):
    (folder / "project.ogt").write_text(new_file("project", f'engine "{engine}"'))
    return folder / "assets" / "a.ogt"


@pytest.mark.parametrize(
    ("entry", "seconds", "peak", "rms"),
    [
        (block("layer sine", "freq 1000", "attack 0.01", "sustain 0.2", "decay 0.1"), 0.32, 0.5, 0.296),
        ('preset "click"', 0.0355, 0.342, 0.077),
    ],
)
def test_scenarios_17_and_18(entry, seconds, peak, rms):
    samples = sound(entry)
    assert len(samples) == pytest.approx(seconds * RATE, abs=1.01)
    assert np.abs(samples).max() == pytest.approx(peak, abs=0.005 if peak == 0.5 else 0.0005)
    assert np.sqrt(np.mean(samples**2)) == pytest.approx(rms, abs=0.0005)


@pytest.mark.parametrize(
    ("entries", "code", "line"),
    [
        ([block("layer", "sustain 31")], "too-long", 4),
        ([block("layer", "duty 1")], "bad-value", 5),
        (["layer sine"], "no-block", 4),
        (["length 10", block("layer", "delay 3")], "too-long", 5),
        ([block("layer sinus")], "unknown-wave", 4),
        ([block("layer", "frq 3")], "unknown-entry", 5),
        ([block("layer", "freq 0")], "bad-value", 5),
        ([block("layer", "gain -1")], "bad-value", 5),
        ([block("layer", 'sample "a.wav"')], "unknown-entry", 5),
        (["seed -1", block("layer")], "bad-value", 4),
        ([block("layer")] * 257, "too-large", 516),
    ],
)
def test_scenario_19_and_other_refusals(entries, code, line):
    with pytest.raises(Refused) as refusal:
        read(*entries)
    assert [(p.code, p.line, bool(p.fix)) for p in refusal.value.problems] == [(code, line, True)]


def generator(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        mixed = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        yield ((mixed ^ mixed >> 31) >> 11) / 2**53


def blep(p, dt):
    if p < dt:
        return 2 * p / dt - (p / dt) ** 2 - 1
    return ((p - 1) / dt) ** 2 + 2 * (p - 1) / dt + 1 if p > 1 - dt else 0


def envelope(a, t):
    if t < a.attack:
        return t / a.attack
    t -= a.attack
    if a.release or a.sustain_level != 1:
        if t < a.decay:
            return 1 + (a.sustain_level - 1) * t / a.decay
        if (t := t - a.decay - a.sustain) < 0:
            return a.sustain_level + a.punch
        return a.sustain_level * (1 - t / a.release) ** 2 if t < a.release else 0
    if t < a.sustain:
        return 1 + a.punch * (1 - t / a.sustain) * min(t / 0.001, 1)
    return max(1 - (t - a.sustain) / a.decay, 0) ** 2


def frame_by_frame(recipe):
    """The format's rules, one frame at a time."""

    total = [0.0] * math.ceil((max(a.end for a in recipe.layers) + 0.01) * RATE)
    for number, a in enumerate(recipe.layers, 1):
        noise = generator(0x2545F4914F6CDD1D ^ number * 0x94D049BB133111EB % 2**64)
        next(noise)
        held, span = 2 * next(noise) - 1, a.seconds + a.tail
        slide = math.log2(a.freq_end / a.freq) / a.seconds if a.freq_end else a.slide
        phase = one = two = high = before = 0.0
        for frame in range(math.ceil(span * RATE)):
            t = frame / RATE
            hertz = a.freq * 2 ** (slide * t) * (a.arp if a.arp and t >= a.arp_at else 1)
            dt = (
                min(max(hertz * (1 + a.vib_depth * math.sin(2 * math.pi * a.vib_rate * t)), 20), 20000) / RATE
            )
            wraps, phase = divmod(phase + dt, 1)
            if frame if a.freq >= 24000 else wraps:
                held = 2 * next(noise) - 1
            p = (phase + a.fm_index / 2 / math.pi * math.sin(2 * math.pi * a.fm_freq * (t + 1 / RATE))) % 1
            x = {
                "sine": math.sin(2 * math.pi * p),
                "triangle": 1 - 4 * abs(p - 0.5),
                "saw": 2 * p - 1 - blep(p, dt),
                "square": (1 if p < a.duty else -1)
                + blep(p, dt)
                - blep((p - a.duty) % 1, dt)
                - 2 * a.duty
                + 1,
                "noise": held,
            }[a.wave]
            fade = min((span - t) / 0.002, 1)
            x *= envelope(a, t) * fade
            x = math.tanh(x * a.drive) / math.tanh(a.drive) if a.drive else x
            cutoff = min(max(a.lowpass * 2 ** (a.lp_slide * t), 20), 20000)
            if a.lowpass and a.q:
                g = math.tan(math.pi * cutoff / RATE)
                a1 = 1 / (1 + g * (g + 1 / min(max(a.q, 0.5), 20)))
                band, x = a1 * one + g * a1 * (x - two), two + g * a1 * one + g * g * a1 * (x - two)
                one, two = 2 * band - one, 2 * x - two
            elif a.lowpass:
                x = one = one + (1 - math.exp(-2 * math.pi * cutoff / RATE)) * (x - one)
            if a.highpass:
                high, before = (high + x - before) / (1 + 2 * math.pi * a.highpass / RATE), x
                x = high
            total[math.floor(a.delay * RATE) + frame] += x * fade * a.gain
    out = [0.0]
    for before, x in zip([0.0, *total], total, strict=False):
        out.append(x - before + (1 - 2 * math.pi * 15 / RATE) * out[-1])
    return np.clip(out[1:], -1, 1)


@pytest.mark.parametrize("seed", range(6))
def test_any_layers_follow_the_rules_to_the_last_bit(seed):
    chance = random.Random(seed)
    ranges = {
        "freq_end": 3000, "slide": 9, "arp": 2, "arp_at": 0.02, "vib_depth": 0.2, "vib_rate": 40,
        "release": 0.02, "sustain_level": 1, "punch": 1, "lowpass": 9000, "lp_slide": -30, "q": 3,
        "highpass": 900, "fm_freq": 500, "fm_index": 4, "drive": 5, "delay": 0.01,
    }  # fmt: skip
    layers = [
        Layer(
            wave,
            48000 if wave == "noise" and seed % 2 else chance.uniform(50, 5000),
            0.0151,
            0.0202,
            0.15,
            duty=chance.uniform(0.1, 0.9),
            **{name: chance.uniform(0, most) for name, most in ranges.items() if chance.random() < 0.6},
        )
        for wave in WAVES
    ]
    recipe = SfxRecipe(layers=tuple(layers), is_late=True)
    assert np.abs(render(recipe) - frame_by_frame(recipe) * 32767).max() < 0.51


def test_the_generator_is_splitmix64_less_its_first_output():
    published = [0x6E789E6AA1B965F4, 0x06C45D188009454F]  # the second and third from state 0
    assert splitmix.draws(0, 2).tolist() == [(value >> 11) / 2**53 for value in published]


@pytest.mark.parametrize(("engine", "octaves", "codes"), [("0.1.0", 2, ["other-release"]), ("0.9.0", 1, [])])
def test_length_follows_the_release(tmp_path, engine, octaves, codes):
    path = in_release(tmp_path, engine)
    laser = sound('preset "laser"', "length 2", path=path)
    assert note(laser, 0.39, 0.4) == pytest.approx(1500 / 2**octaves, rel=0.06)
    recipe, report = read(block("synth tri", "freqEnd 880"), path=path)
    assert [problem.code for problem in report] == codes
    assert note(render(recipe), 0.19, 0.2) == pytest.approx(860, rel=0.03)


def test_only_the_first_release_turns_low_hiss_to_rumble(tmp_path):
    entries = 'preset "whoosh"', "pitch 0.9"
    late = sound(*entries, path=in_release(tmp_path, "0.9.0"))
    assert np.array_equal(late, sound('preset "whoosh"'))
    recipe, report = read(*entries, path=in_release(tmp_path, "0.1.0"))
    assert brightness(render(recipe), 0.3, 0.4) < brightness(late, 0.3, 0.4) / 2
    assert [(problem.code, problem.line) for problem in report] == [("noise-rumble", 5)]


@pytest.mark.parametrize(
    ("lines", "code", "has_repair"),
    [
        (["wave noise"], "noise-rumble", True),
        (["slide 2", "freq_end 90"], "no-effect", True),
        (["sustainLevel 0.5"], "envelope-order", True),
        (["release 0.2"], "envelope-order", False),
    ],
)
def test_traps_are_reported_and_repaired(lines, code, has_repair):
    document, report = loads(new_file("sfx", block("layer", *lines))), Report()
    read_sfx(document, None, report)
    assert [(problem.code, bool(problem.repair)) for problem in report] == [(code, has_repair)]
    if has_repair:
        read_sfx(edits.apply(document, report[0].repair), None, after := Report())
        assert not after


def test_extreme_layers_stay_finite():
    chance = random.Random(1)
    for _ in range(80):
        values = {
            field.name: field.clamp(chance.choice([0.0, 1e-300, 1.0, 19_999.0, 3e38, -3e38]))
            for field in chance.sample(LAYER.fields[1:], 12)
        }
        values |= {
            name: chance.choice([0, 1e-300, 0.004]) for name in ("attack", "sustain", "decay", "release")
        }
        values |= {"delay": 0, "freq": values.get("freq") or 440}
        recipe = SfxRecipe("", 3, chance.choice([0.1, 10]), 1, 4, (Layer(chance.choice(WAVES), **values),))
        with np.errstate(all="raise", under="ignore"):  # casting a NaN to 16 bits raises
            assert np.abs(render(recipe).astype(int)).max() <= 32767


@pytest.mark.parametrize("q", [0, 0.1, 8])
def test_the_drawn_response_is_the_filters_own(q):
    impulse = np.eye(1, RATE // 4)[0]
    heard = np.abs(np.fft.rfft(high_pass(low_pass(impulse, np.full(len(impulse), 900.0), q), 200)))[:-1]
    assert heard == pytest.approx(response(np.arange(len(heard)) * 4.0, 900, q, 200), abs=1e-6)


def test_a_preset_written_as_layers_sounds_the_same():
    for name, preset in list(PRESETS.items())[:18]:
        written = SfxRecipe("", 5, 1.2, 0.3, layers=preset.layers, is_late=True)
        assert read_sfx(loads(written.text()), None, Report()) == written
        assert np.array_equal(render(written), render(SfxRecipe(name, 5, 1.2, 0.3, is_late=True)))


def test_declarations_play_layers_and_samples_and_name_their_faults(tmp_path):
    held = "freq: 880, attack: 0, decay: 0, sustain: 0.2, gain: 1"
    write_project(
        tmp_path,
        {
            "content/tone.ts": (
                "sfx",
                "{ layers: [{ wave: 'sine', freq: 1000, lpSlide: -1, lowpass: 900 }] }",
            ),
            "content/file.ts": (
                "sfx",
                f"{{ layers: [{{ sample: {{ kind: 'file', source: 'assets/a.wav' }}, {held} }}] }}",
            ),
            "content/pcm.ts": (
                "sfx",
                "{ layers: [{ sample: { kind: 'pcm', rate: 8e3, samples: [0, 1, 0, -1], looping: true } }] }",
            ),
            "content/gone.ts": ("sfx", "{ layers: [{ sample: { kind: 'file', source: 'assets/b.wav' } }] }"),
            "content/empty.ts": 'import { file } from "@origingame/engine/author";\n\n\n\n\n'
            "export default file.sfx({ seed: 1 });",
        },
    )
    (tmp_path / "assets").mkdir()
    soundfile.write(tmp_path / "assets/a.wav", 0.5 * np.sin(np.arange(4410) * 2 * np.pi * 300 / 22050), 22050)
    tone, file, pcm = (
        render(read_sfx(load(tmp_path / f"content/{name}.ts"), None, Report())) / 32767
        for name in ("tone", "file", "pcm")
    )
    assert np.array_equal(tone, sound(block("layer sine", "freq 1000", "lp_slide -1", "lowpass 900")))
    assert (note(file, 0, 0.1), note(pcm, 0, 0.1)) == pytest.approx((600, 2000), rel=0.01)
    assert np.abs(file[round(0.11 * RATE) :]).max() < 0.01
    check = Checker(Assets.around(tmp_path)).check
    assert sorted(p.code for p in check(tmp_path / "content/gone.ts")) == ["missing-file", "unconfirmed"]
    assert [(p.code, p.line) for p in check(tmp_path / "content/empty.ts")] == [("no-preset", 6)]


def test_every_real_sound_renders_or_names_its_missing_file(corpus):
    paths = [
        path for path in corpus.rglob("*") if path.suffix in (".ogt", ".ts") and kind_on_disk(path) == "sfx"
    ]
    assert paths
    for path in paths:
        try:
            assert render(read_sfx(load(path), None, Report())).any()
        except Refused as refusal:
            assert [(p.code, ".wav" in p.message) for p in refusal.problems] == [("missing-file", True)]
