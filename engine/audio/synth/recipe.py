"""What a `type sfx` file says: a preset, layers, and four numbers that tune them all."""

from dataclasses import dataclass, replace

from engine.audio.synth.layers import LAYER, Layer, Sample, seed_factors
from engine.audio.synth.presets import PRESETS, Loop
from engine.audio.synth.splitmix import variation_draws
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import block, new_file, quote, spell_number

SFX = Schema(
    "sfx",
    "A sound that is made from a preset or from layers when the game is cooked.",
    (
        Field("preset", Kind.ENUM, 0, "The sound to start from.", choices=tuple(PRESETS)),
        Field("seed", Kind.U32, 0, "0 is the plain sound; any other is a new take.", low=0, high=2**32 - 1),
        Field("pitch", Kind.F32, 1.0, "Scales the notes, not the duration.", low=0.1, high=10, unit="×"),
        Field("length", Kind.F32, 1.0, "Scales all times.", low=0.1, high=10, unit="×"),
        Field("volume", Kind.F32, 1.0, "Scales the level. Loud takes clip.", low=0, high=4, unit="×"),
    ),
)
TUNING = SFX.fields[1:]

_STEPPED_NOISE_HERTZ, _STEPPED_NOISE_GAIN = 3000, 0.5
"""Our guess at the rumble into which 0.1.0 turns hiss that is tuned down."""


@dataclass(frozen=True)
class SfxRecipe:
    preset: str = ""
    seed: int = 0
    pitch: float = 1.0
    length: float = 1.0
    volume: float = 1.0
    layers: tuple[Layer, ...] = ()
    is_late: bool = False
    """It follows the rules of the releases after 0.1.0."""

    @property
    def loop(self) -> Loop | None:
        return PRESETS[self.preset].loop if self.preset else None

    @property
    def all_layers(self) -> tuple[Layer, ...]:
        return (*(PRESETS[self.preset].layers if self.preset else ()), *self.layers)

    @property
    def character(self) -> str:
        count = f"{len(self.layers)} layer{'s' * (len(self.layers) != 1)}"
        if not self.preset:
            return f"A sound of {count}"
        return PRESETS[self.preset].character + (f", and {count} more" if self.layers else "")

    @property
    def has_stepped_noise(self) -> bool:
        pairs = zip(self.all_layers, self.played_layers(), strict=True)
        return not self.is_late and any(written.is_white and not played.is_white for written, played in pairs)

    def played_layers(self) -> list[Layer]:
        """With `pitch`, `length` and `seed` applied."""
        played = []
        for layer, draws in zip(
            self.all_layers, variation_draws(self.seed, len(self.all_layers)), strict=True
        ):
            take = layer.scaled(self.pitch, self.length, divides_slides=self.is_late)
            take = take.varied(draws) if self.seed else take
            detune = self.pitch * (seed_factors(draws)[0] if self.seed else 1)
            if layer.is_white and detune < 1 and not self.is_late:
                take = replace(take, freq=_STEPPED_NOISE_HERTZ * detune, gain=take.gain * _STEPPED_NOISE_GAIN)
            played.append(take)
        return played

    def text(self) -> str:
        """A file with one comment and every line, as Origin writes it."""
        preset = [f"preset {quote(self.preset)}"] if self.preset else []
        tuning = [f"{field.name} {field.spell(getattr(self, field.name))[0]}" for field in TUNING]
        return new_file("sfx", f"# {self.character}.", *preset, *tuning, *map(layer_text, self.layers))


def layer_text(layer: Layer) -> str:
    """Defaults are left out, but for the frequency: noise without one looks like a slip."""
    numbers = [
        f"{field.name} {spell_number(value)}"
        for field in LAYER.fields[1:]
        if (value := getattr(layer, field.name)) != field.default or field.name == "freq"
    ]
    if layer.sample:
        return block(LAYER.name, _sample_text(layer.sample), *numbers)
    return block(f"{LAYER.name} {layer.wave}", *numbers)


def _sample_text(sample: Sample) -> str:
    playing = [f"reference {spell_number(sample.reference)}", *["looping true"] * sample.looping]
    if sample.source:
        return block(f"sample {quote(sample.source)}", *playing)
    values = " ".join(map(spell_number, sample.values))
    return block("sample", f"rate {spell_number(sample.rate)}", f"samples {values}", *playing)
