"""Whether a condition holds in a running world, and what was found there."""

import math
import operator
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.audio.analysis.report import SILENT_RMS
from engine.sim.compiled.conditions import HALF_A_32_BIT_STEP, MOST_SLACK, ROUNDING
from engine.sim.script.verbs import Mistake, as_argument
from engine.sim.stage.binding import Bound
from engine.sim.stage.conditions import FormName
from engine.sim.stage.references import Reference

if TYPE_CHECKING:
    from engine.sim.systems import Systems  # the window opens without them

_DECIMALS = 6
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "below": operator.lt,
    "above": operator.gt,
    "atMost": operator.le,
    "atLeast": operator.ge,
}


class Verdict(NamedTuple):
    holds: bool
    found: str
    is_known: bool = True
    """False if it is about something that is not there."""


class Judge:
    def __init__(self, systems: "Systems") -> None:
        self.systems = systems
        self.values = systems.values
        self.level = 0.0
        """The RMS of the latest tick's sound. Whoever runs a mixer keeps it up."""

    def verdict(self, condition: Bound[FormName]) -> Verdict:
        """A condition about something that is not there does not hold."""
        try:
            return JUDGES[condition.name](self, *condition.values)
        except Mistake as mistake:
            return Verdict(False, mistake.message.rstrip("."), is_known=False)

    def compare(self, subject: Reference, comparison: str | None, other: Any) -> Verdict:
        holds = _compare(self.values.read(subject), comparison, self.values.read(other))
        return Verdict(holds, f"{subject.text} is {_format(self.values.describe(subject))}")

    def running(self, agent: Reference, node: str) -> Verdict:
        path = self.values.running_path(agent)
        return Verdict(node in path, f"{agent.text} is running {', '.join(sorted(path)) or 'nothing'}")

    def distance(self, entity: Reference, place: Any, comparison: str, metres: Any) -> Verdict:
        here = self.values.place(entity)
        x, y, z = map(operator.sub, here, self.values.place(place, here[2]))
        distance = math.sqrt(x * x + y * y + z * z)  # to the last bit as the kernel has it
        return Verdict(
            _compare(distance, comparison, self.values.read(metres)), f"the distance is {distance:.4g} m"
        )

    def command(self, name: str, agent: Reference | None) -> Verdict:
        raisers = [command.entity for command in self.systems.ai.raised() if command.name == name]
        names = [
            self.systems.world.names[index] for index in raisers if agent is None or index == agent.entity
        ]
        if agent and not names:
            self.values.living(agent)
        return Verdict(bool(names), f"{names[0]} raised {name}" if names else f"{name} was not raised")

    def sound(self) -> Verdict:
        return Verdict(self.level >= SILENT_RMS, f"the RMS is {self.level:.3g}")

    def silence(self) -> Verdict:
        heard = self.sound()
        return heard._replace(holds=not heard.holds)

    def playing(self, sound: Path | str | None) -> Verdict:
        if isinstance(sound, str):
            count = self.systems.audio.plays_of(sound)
            return Verdict(count > 0, f"{count} of its plays are sounding")
        voices, handle = self.systems.audio.voices, self.systems.loaded.sounds.load(sound)
        is_playing = bool(((voices["sound"] == handle) & ~voices["fading"]).any())
        return Verdict(is_playing, "a voice is playing it" if is_playing else "no voice is playing it")

    def alive(self, entity: Reference) -> Verdict:
        is_alive = bool(self.systems.world.entities[entity.entity]["alive"])
        return Verdict(is_alive, f"{entity.text} {'is alive' if is_alive else 'has been despawned'}")


JUDGES: dict[FormName, Callable[..., Verdict]] = {
    "compare": Judge.compare,
    "running": Judge.running,
    "distance": Judge.distance,
    "command": Judge.command,
    "sound": Judge.sound,
    "silence": Judge.silence,
    "playing": Judge.playing,
    "alive": Judge.alive,
}


def _compare(left: Any, comparison: str | None, right: Any) -> bool:
    if comparison is None:
        return any(left) if isinstance(left, tuple) else bool(left)
    if comparison in _ORDERS:
        return _ORDERS[comparison](left, right)
    return _equal(left, right) == (comparison == "is")


def _equal(left: Any, right: Any) -> bool:
    """Fractions may differ by their rounding, and whole numbers by nothing."""
    if isinstance(left, tuple):
        return all(map(_equal, left, right))
    if not isinstance(left, float) or math.isinf(left) or (left.is_integer() and float(right).is_integer()):
        return bool(left == right)
    slack = min(max(abs(left), 1) * ROUNDING, MOST_SLACK)
    return abs(left - right) <= max(slack, abs(left) * HALF_A_32_BIT_STEP)


def _format(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_format, value))
    return f"{round(value, _DECIMALS) + 0:.12g}" if isinstance(value, float) else as_argument(value)
