"""What a rule, a script or a click can ask of the mix: `state combat`, `layer drums on 2` and so on."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.audio.components import EFFECTS, MAX_FADE, UI_EVENTS
from engine.audio.mix.description import Mix, Score
from engine.ogt.schema import BadValue, nearest_name
from engine.ogt.tokens import NUMBER, excerpt

SWITCH = ("off", "on")


class Verb(NamedTuple):
    help: str
    parameters: tuple[str, ...]
    """The kind of name that each word is."""
    timed: bool = False
    """A number of seconds may follow."""

    @property
    def usage(self) -> str:
        words = ["on|off" if kind == "switch" else kind.upper() for kind in self.parameters]
        return " ".join([*words, "[seconds]"] if self.timed else words)


VERBS = {
    "state": Verb("Blend to a game state's snapshot and its music.", ("state",), timed=True),
    "layer": Verb("Fade a music layer in or out.", ("layer", "switch"), timed=True),
    "crossfade": Verb("Fade one music layer out and another in.", ("layer", "layer"), timed=True),
    "section": Verb("Go on to a section of the music at the next bar.", ("section",)),
    "stinger": Verb("Play a stinger on the next bar or beat.", ("stinger",)),
    "music": Verb("Start the music, or fade it out.", ("switch",)),
    "effect": Verb("Blend a bus to a voice effect; `none` removes it.", ("bus", "effect"), timed=True),
    "duck": Verb("Hold a bus down by its `duckDepth` for a time.", ("bus",), timed=True),
    "ui": Verb("Play a UI event's sound.", ("event",)),
}
UNEXPORTED_VERBS = ("effect", "duck")


class MixAction(NamedTuple):
    verb: str
    choices: tuple[int, ...]
    """Each word's position among the names of its kind."""
    seconds: float | None


def names_of(mix: Mix, kind: str) -> Sequence[str]:
    """The words that a parameter of a verb may be."""
    score = mix.music or Score()
    return {
        "state": mix.state_names,
        "layer": score.layers,
        "section": tuple(section.name for section in score.sections),
        "stinger": tuple(stinger.name for stinger in score.stingers),
        "bus": mix.bus_names,
        "effect": EFFECTS,
        "event": UI_EVENTS,
        "switch": SWITCH,
    }[kind]


def parse_action(mix: Mix, verb: str, words: Sequence[object]) -> MixAction:
    """Check an action against a mix. Raises `BadValue`."""
    _position(verb, "action of the mix", list(VERBS))
    form, texts = VERBS[verb], [str(word) for word in words]
    count = len(form.parameters)
    if not count <= len(texts) <= count + form.timed:
        raise BadValue(f"Write it as `{verb} {form.usage}`.")
    named = zip(texts, form.parameters, strict=False)
    choices = tuple(_position(text, kind, names_of(mix, kind)) for text, kind in named)
    return MixAction(verb, choices, _seconds(texts[count]) if texts[count:] else None)


def _position(word: str, kind: str, names: Sequence[str]) -> int:
    if word in names:
        return names.index(word)
    if meant := nearest_name(word, names):
        fix = f"Did you mean `{meant}`?"
    else:
        fix = f"Use one of: {', '.join(names)}." if names else "Add it to the mix."
    raise BadValue(f"There is no {kind} {excerpt(word)}. {fix}")


def _seconds(text: str) -> float:
    if NUMBER.fullmatch(text) and 0 <= float(text) <= MAX_FADE:
        return float(text)
    raise BadValue(f"The time must be from 0 to {MAX_FADE:g} seconds, not {excerpt(text)}.")
