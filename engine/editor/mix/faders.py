"""What a fader stands for: the level of its bus in the game state that is lit."""

from collections.abc import Hashable

from engine.audio.mix.description import Bus, State
from engine.editor.mix.model import MixModel
from engine.editor.mix.score import ScoreEditor
from engine.project.session import Session


class Faders:
    """In the first state a fader sets the bus's own level, which holds in every state that has none."""

    def __init__(self, session: Session) -> None:
        self._mixing, self._score = session.model(MixModel), session.model(ScoreEditor)
        self._editor = self._mixing.editor
        self._drag: tuple[Hashable, str] = (None, "")

    @property
    def state(self) -> State:
        music, first = self._mixing.music, self._editor.mix.initial
        return self._score.state(music.state if music else first) or self._score.state(first) or State(first)

    def level(self, bus: Bus) -> float:
        return float(self.state.buses.get(bus.name, {}).get("volume", bus.settings["volume"]))

    def has_own_level(self, bus: str) -> bool:
        """Whether the lit state gives the bus a level."""
        return "volume" in self.state.buses.get(bus, {})

    def set_level(self, bus: str, volume: float, gesture: Hashable = None) -> None:
        """A drag stays with the state that it began in, even if the run moves on to another."""
        if gesture is None or gesture != self._drag[0]:
            is_shared = self.state.name == self._editor.mix.initial and not self.has_own_level(bus)
            self._drag = gesture, "" if is_shared else self.state.name
        if state := self._drag[1]:
            self._score.set_state_bus(state, bus, "volume", volume, gesture)
        else:
            self._editor.set_bus(bus, {"volume": volume}, gesture)

    def follow_bus(self, bus: str) -> None:
        """Take the lit state's own level away."""
        self._score.set_state_bus(self.state.name, bus, "volume", None)
