"""The stretch of ticks that the timeline shows."""

from dataclasses import dataclass

FEWEST_TICKS = 20
MOST_TICKS = 240 * 24 * 3600

_LEAD = 0.1
"""The share of the window kept between the cursor and its edge."""
_LEAP = 0.25
_ROUND_SECONDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)


@dataclass
class TimeWindow:
    first: float = 0
    span: float = 1800

    @property
    def last(self) -> float:
        return self.first + self.span

    def share_of(self, tick: float) -> float:
        return (tick - self.first) / self.span

    def tick_at(self, share: float) -> int:
        return round(self.first + share * self.span)

    def zoom(self, factor: float, about: float) -> None:
        """Show `factor` times as many ticks, keeping the one at a share of the width where it is."""
        span = min(max(self.span * factor, FEWEST_TICKS), MOST_TICKS)
        self.first, self.span = max(self.first + (self.span - span) * about, 0), span

    def pan(self, share: float) -> None:
        self.first = max(self.first + share * self.span, 0)

    def fit(self, first: int, last: int) -> None:
        self.first, self.span = first, max((last - first) / (1 - _LEAD), FEWEST_TICKS)

    def reveal(self, tick: int, *, leaps: bool = False) -> None:
        """With `leaps` it makes room ahead, so that a playing run's lanes stand still between times."""
        if tick < self.first:
            self.first = max(tick - _LEAD * self.span, 0)
        elif self.share_of(tick) > 1 - _LEAD / 4:
            self.first = tick - (1 - (_LEAP if leaps else _LEAD / 4)) * self.span

    def ruler(self, rate: int, most: int) -> list[tuple[float, str]]:
        """At most about `most` round times, each as its tick and its text."""
        wanted = self.span / rate / max(most, 1)
        step = next((seconds for seconds in _ROUND_SECONDS if seconds >= wanted), round(wanted))
        numbers = range(int(self.first / rate / step), int(self.last / rate / step) + 1)
        return [(number * step * rate, _clock(round(number * step, 1))) for number in numbers]


def _clock(seconds: float) -> str:
    return (
        f"{seconds:g} s" if seconds < 60 else f"{seconds // 60:.0f}:{seconds % 60:04.1f}".removesuffix(".0")
    )
