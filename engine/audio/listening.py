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
        """A bus's level, or 0 if it is muted. Master's acts on the whole mix."""
        return 0.0 if bus in self.muted_buses else self.levels.get(bus, 1.0)

    def passes_solo(self, *lineage: str) -> bool:
        """Whether the voices on a bus are let through, given its name and those of the buses after it."""
        return not self.soloed or not self.soloed.isdisjoint({*lineage, "master"})
