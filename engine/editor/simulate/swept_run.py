"""One run of a sweep's point, to be watched and scrubbed."""

from engine.progress import Progress
from engine.sim.frames.source import Ability
from engine.sim.history.history import History
from engine.sim.loaded_stage import LoadedStage
from engine.sim.playtest.play import play
from engine.sim.stage.conditions import Quantity


class SweptRun(History):
    """It stands where an expectation was decided, where a measure's condition first held, or at its end."""

    noun = "sweep's run"

    def __init__(self, loaded: LoadedStage, seed: int, outcome: int, values: str, progress: Progress) -> None:
        super().__init__(loaded, seed)
        stage, result, self._values = loaded.stage, play(loaded, seed, progress), values
        if (measure := outcome - len(stage.expectations)) < 0:
            end, self.subject = result.outcomes[outcome].tick, result.outcomes[outcome].entity
        else:
            first = result.readings[measure] if stage.measures[measure].quantity is Quantity.FIRST else None
            end, self.subject = round((stage.duration if first is None else first) * stage.rate), ""
        while self.tick < end:
            progress.report(self.tick / end, "Running to the tick")
            self.advance(min(stage.rate, end - self.tick))

    def why_not(self, ability: Ability) -> str:
        advice = "Apply that, or leave the run in the top bar."
        return "" if ability is Ability.BREAK else f"This is a sweep's run, with {self._values}. {advice}"
