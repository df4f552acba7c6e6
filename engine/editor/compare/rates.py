"""How each expectation's rate moved between the baseline's files and today's, over the same seeds."""

from typing import TYPE_CHECKING, NamedTuple

from engine.progress import Progress
from engine.sim.playtest.estimates import Rate
from engine.sim.stage.description import Expectation
from engine.sim.tuning.question import wording

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage


class Move(NamedTuple):
    expectation: str
    line: int | None
    """None if today's stage lacks it."""
    before: Rate | None
    after: Rate | None
    flipped: int
    """At how many seeds the result is another."""

    @property
    def is_clear(self) -> bool:
        before, after = self.before, self.after
        return bool(before and after and (before.is_clearly_below(after) or after.is_clearly_below(before)))

    @property
    def sentence(self) -> str:
        before, after = self.before, self.after
        if not (before and after):
            return (
                f"{self.expectation}: {before or after}, only in {'the baseline' if before else 'this stage'}"
            )
        seeds = (
            f"{self.flipped:,} of {after.runs:,} seeds changed{'' if self.is_clear else ', within chance'}"
        )
        return f"{self.expectation}: {before} → {after}; {seeds}"


def compare_rates(old: "LoadedStage", new: "LoadedStage", seeds: int, progress: Progress) -> list[Move]:
    """Expectations are matched by their words and times. Those that moved most come first."""
    from engine.sim.playtest.play import Runner

    passes: list[dict[str, tuple[int, ...]]] = [{}, {}]
    for side, loaded in enumerate((old, new)):
        runner, runs = Runner(loaded, explains=False), []
        for step in range(seeds):
            progress.report((side + step / seeds) / 2)
            runs.append(runner.play_briefly(new.stage.seed + step).passes)
        passes[side] = dict(zip(map(_words, loaded.stage.expectations), zip(*runs, strict=True), strict=True))
    lines = {_words(each): each.entry.line for each in new.stage.expectations}
    moves = []
    for expectation in passes[1] | passes[0]:
        before, after = (side.get(expectation, ()) for side in passes)
        rates = [Rate(sum(side), len(side)) if side else None for side in (before, after)]
        flipped = sum(was != now for was, now in zip(before, after, strict=False))
        moves.append(Move(expectation, lines.get(expectation), rates[0], rates[1], flipped))
    return sorted(moves, key=lambda move: -move.flipped)


def _words(expectation: Expectation) -> str:
    return f"expect {wording(expectation)}"
