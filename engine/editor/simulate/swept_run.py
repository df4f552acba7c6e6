"""One run of a sweep's point, to be watched and scrubbed."""

from engine.progress import Progress
from engine.sim.frames.source import Ability
from engine.sim.history.history import History
from engine.sim.loaded_stage import LoadedStage
from engine.sim.playtest.play import play


class SweptRun(History):
    """It stands at the tick where one of its expectations was decided."""

    def __init__(
        self, loaded: LoadedStage, seed: int, expectation: int, values: str, progress: Progress
    ) -> None:
        super().__init__(loaded, seed)
        outcome = play(loaded, seed, progress).outcomes[expectation]
        self.subject, self._values = outcome.entity, values
        while self.tick < outcome.tick:
            progress.report(self.tick / outcome.tick, "Running to the tick")
            self.advance(min(loaded.stage.rate, outcome.tick - self.tick))

    def why_not(self, ability: Ability) -> str:
        advice = "Apply that, or leave the run in the top bar."
        return "" if ability is Ability.BREAK else f"This is a sweep's run, with {self._values}. {advice}"
