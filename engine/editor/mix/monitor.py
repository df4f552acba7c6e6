"""How this user listens. None of it belongs to the project, and none of it changes a render."""

from psygnal import Signal

from engine.audio.analysis.levels import gain_of
from engine.audio.device import BUFFER_SIZES, DEFAULT_BUFFER
from engine.audio.listening import Listening
from engine.project.session import Session

LOUDEST = 2.0


class Monitor:
    """Levels, mute and the device are kept between runs. Bus mutes and solos last for this one."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._preferences = session.preferences
        self._has_focus, self._trim = True, 1.0
        self.muted_buses: frozenset[str] = frozenset()
        self.soloed: frozenset[str] = frozenset()
        session.focus_changed.connect(self._on_focus)

    @property
    def level(self) -> float:
        return _as_level(self._preferences.get("sound.level", 1.0))

    @property
    def levels(self) -> dict[str, float]:
        stored: dict[str, object] = self._preferences.get("sound.levels", {})
        return {bus: _as_level(level) for bus, level in stored.items()}

    @property
    def muted(self) -> bool:
        return self._preferences.get("sound.muted", False)

    @property
    def silent_in_background(self) -> bool:
        return self._preferences.get("sound.silent_in_background", False)

    @property
    def device(self) -> str | None:
        """None is the system's default."""
        return self._preferences.get("sound.device", "") or None

    @property
    def buffer(self) -> int:
        stored = self._preferences.get("sound.buffer", DEFAULT_BUFFER)
        return stored if stored in BUFFER_SIZES else DEFAULT_BUFFER

    @property
    def listening(self) -> Listening:
        is_silent = self.muted or (self.silent_in_background and not self._has_focus)
        return Listening(self.level * self._trim, is_silent, self.levels, self.muted_buses, self.soloed)

    def set(self, name: str, value: object) -> None:
        """Change one of the kept properties."""
        self._preferences.set(f"sound.{name}", value)
        self.changed.emit()

    def set_trim(self, decibels: float) -> None:
        """A level on top of the user's own, which is not kept."""
        if gain_of(decibels) != self._trim:
            self._trim = gain_of(decibels)
            self.changed.emit()

    def set_bus_level(self, bus: str, level: float) -> None:
        self.set("levels", self.levels | {bus: level})

    def toggle_mute(self, bus: str) -> None:
        self.muted_buses ^= {bus}
        self.changed.emit()

    def toggle_solo(self, bus: str) -> None:
        self.soloed ^= {bus}
        self.changed.emit()

    def forget_buses_except(self, names: tuple[str, ...]) -> None:
        """A solo on a bus that is gone would silence all the rest, with no button to lift it."""
        if not (self.soloed | self.muted_buses).issubset(names):
            self.soloed, self.muted_buses = (
                self.soloed.intersection(names),
                self.muted_buses.intersection(names),
            )
            self.changed.emit()

    def _on_focus(self, has_focus: bool) -> None:
        self._has_focus = has_focus
        self.changed.emit()


def _as_level(stored: object) -> float:
    return stored if isinstance(stored, float) and 0 <= stored <= LOUDEST else 1.0
