"""What the user chooses to hear. It belongs to no project and changes no world."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Listening:
    level: float = 1.0
    """A gain on the speakers, after the meters."""
    muted: bool = False
    levels: Mapping[str, float] = field(default_factory=dict)
    """Gains on buses, by name."""
    muted_buses: frozenset[str] = frozenset()
    soloed: frozenset[str] = frozenset()

    def gain_of(self, bus: str) -> float:
        """The gain on the voices of a bus, with its mute and any solo. Master's is on its own voices."""
        soloed = self.soloed - {"master"}
        is_silenced = bus in self.muted_buses or (bool(soloed) and bus not in self.soloed)
        return 0.0 if is_silenced else self.levels.get(bus, 1.0)
