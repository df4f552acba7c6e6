"""Finding the value at which an outcome has a wanted rate.

Every value is played at the same seeds, so the rate is a fixed function of the value and can be bisected.
The answer's interval is the values whose own intervals hold the wanted rate, so its ends are bisected too.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, count, pairwise
from typing import NamedTuple

from engine.ogt.schema import Field
from engine.sim.playtest.estimates import Rate, percent
from engine.sim.tuning.question import MAX_REFINEMENTS
from engine.sim.tuning.results import Point, Solution, SweepResult
from engine.sim.tuning.tunables import Values

_FINEST_SHARE = 1 / 2000
"""Of the range. A rate that passes the target within a smaller step is said to jump."""
_PRECISION = 0.2
"""Of the answer's interval. Finer than this, more runs would only measure the seeds' luck."""


class _Crossing(NamedTuple):
    """Indices into the curve: the two around the target, and the nearest on each side that rule it out."""

    before: int
    after: int
    low: int
    high: int


def solve(result: SweepResult, field: Field, play: Callable[[Sequence[Values], range], list[Point]]) -> None:
    """Go on from the result's grid, and fill in its solution and its conclusion."""
    (number,), (axis,), target = result.numbers, result.question.axes, result.question.target
    for refinement in count():
        result.points = points = sorted(result.points, key=lambda point: point.value)
        values, rates = [point.value for point in points], [point.rate(result.outcome) for point in points]
        crossing = _find_crossing(rates, target)
        gaps = (
            _gaps(values, rates, target, crossing, (axis.high - axis.low) * _FINEST_SHARE) if crossing else []
        )
        middles = sorted({_between(*gap, field.kind.is_whole) for gap in gaps} - set(values))
        if not middles or refinement == MAX_REFINEMENTS:
            break
        play([((number.name, value),) for value in middles], result.seeds)
    result.is_monotonic = _is_monotonic(rates)
    shape = "" if result.is_monotonic else " The rate both rises and falls over this range"
    wanted, span = percent(target), f"from {axis.low:g} to {number.spell(axis.high)}"
    if crossing is None:
        shares = " and ".join(
            dict.fromkeys(percent(pick(rate.share for rate in rates)) for pick in (min, max))
        )
        stays = f"{'between' if ' ' in shares else 'at'} {shares}"
        result.conclusion = (
            f"No value tried {span} gives {wanted}: the rate stays {stays}. Try a wider range."
        )
        result.conclusion += shape and f"{shape}, so also try more values."
        return
    best = min(crossing[:2], key=lambda index: abs(rates[index].share - target))
    if not rates[best].allows(target):
        before, after = (f"{percent(rates[at].share)} at {number.spell(values[at])}" for at in crossing[:2])
        result.conclusion = (
            f"No value gives {wanted} here: the rate jumps from {before} to {after}. Let the seeds vary more."
        )
        result.conclusion += shape and f"{shape}, so a higher value may give it."
        return
    fresh_seeds = range(result.seeds.stop, result.seeds.stop + len(result.seeds))
    fresh = play([points[best].values], fresh_seeds)[0].rate(result.outcome)
    agrees = fresh.allows(target)
    interval = values[crossing.low], values[crossing.high]
    result.solution = Solution(points[best], interval, fresh, fresh_seeds, agrees)
    is_cut = rates[crossing.low].allows(target) or rates[crossing.high].allows(target)
    result.conclusion = (
        f"{number.title} {number.spell(values[best])} gives {percent(rates[best].share)}. "
        f"The value for {wanted} is from {interval[0]:g} to {number.spell(interval[1])}"
        f"{', or beyond the range' if is_cut else ''}. "
        f"At {len(fresh_seeds):,} fresh seeds it gives {fresh}, "
        f"{'which agrees' if agrees else 'which is off. Solve again with more seeds'}."
        f"{shape and f'{shape}, and this is the lowest answer.'}"
    )


def _find_crossing(rates: Sequence[Rate], target: float) -> _Crossing | None:
    """The first. A curve that only touches the target has one too."""
    reached = [rate.share >= target and rate.passed > 0 for rate in rates]
    pairs = [(at, at + 1) for at, (one, other) in enumerate(pairwise(reached)) if one != other]
    pairs += [(at, at) for at, rate in enumerate(rates) if rate.share == target]
    if not pairs:
        return None
    low, high = before, after = pairs[0]
    while low > 0 and rates[low].allows(target):
        low -= 1
    while high < len(rates) - 1 and rates[high].allows(target):
        high += 1
    return _Crossing(before, after, low, high)


def _gaps(
    values: Sequence[float], rates: Sequence[Rate], target: float, crossing: _Crossing, finest: float
) -> list[tuple[float, float]]:
    """Those around the answer and the ends of its interval that are still too wide."""
    before, after, low, high = crossing
    is_hit = any(abs(rates[at].passed - target * rates[at].runs) <= 0.5 for at in (before, after))
    pairs = [(low, low + 1)] * (not rates[low].allows(target))
    pairs += [(high - 1, high)] * (not rates[high].allows(target))
    tolerance = max((values[high] - values[low]) * _PRECISION, finest)
    gaps = [(values[a], values[b]) for a, b in pairs if values[b] - values[a] > tolerance]
    is_wide = values[after] - values[before] > max(tolerance / 4, finest)
    return gaps + [(values[before], values[after])] * (is_wide and not is_hit)


def _between(low: float, high: float, is_whole: bool) -> float:
    """The roundest number near the middle, which is what a designer would type."""
    middle, width = (low + high) / 2, high - low
    coarsest = -math.ceil(math.log10(width))
    rounded = (round(middle, decimals) for decimals in count(coarsest))
    value = next(each for each in rounded if abs(each - middle) <= width / 6)
    return float(round(value)) if is_whole else value


def _is_monotonic(rates: Sequence[Rate]) -> bool:
    """Unless it clearly rises somewhere and clearly falls somewhere."""
    distinct = [rate for at, rate in enumerate(rates) if not at or rate != rates[at - 1]]
    rises = any(one.is_clearly_below(other) for one, other in combinations(distinct, 2))
    return not (rises and any(other.is_clearly_below(one) for one, other in combinations(distinct, 2)))
