"""A stage with other values for some of its numbers."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.sim.playtest.results import BriefResult
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Records, Stage
from engine.sim.stage.reader import read_stage
from engine.sim.tuning.question import outcome_line, outcomes_of
from engine.sim.tuning.tunables import Tunable, Values, edited_files, find_tunable, with_documents

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.playtest.play import Runner


class Variants:
    """They share the ground and the sounds, which no number of a component or a behaviour changes."""

    def __init__(self, loaded: "LoadedStage", assets: Assets, declared: Records) -> None:
        self.loaded, self.assets, self.declared = loaded, pinned(assets, loaded.stage), declared
        self._tunables: dict[str, Tunable] = {}
        self._latest: tuple[Values, Runner] | None = None

    def tunable(self, name: str) -> Tunable:
        if name not in self._tunables:
            self._tunables[name] = find_tunable(self.loaded.stage, self.assets, name)
        return self._tunables[name]

    def load(self, values: Values) -> "LoadedStage":
        """Raises `Refused` if the values make a file faulty."""
        documents = edited_files(self.assets, ((self.tunable(name), value) for name, value in values))
        assets, report = with_documents(self.assets, documents), Report()
        stage = read_stage(assets.document(Path(self.loaded.stage.file)), assets, report, self.declared)
        report.refuse_errors()
        return replace(self.loaded, stage=stage)

    def play(self, values: Values, seed: int, progress: Progress | None) -> BriefResult:
        from engine.sim.playtest.play import Runner  # the window opens without importing the systems

        if self._latest is None or self._latest[0] != values:
            self._latest = values, Runner(self.load(values), explains=False)
        return self._latest[1].play_briefly(seed, progress)


def pinned(assets: Assets, stage: Stage) -> Assets:
    """With the stage and its behaviours held as they were read, whatever happens on the disk meanwhile."""
    documents = [
        stage.document,
        *(each for mind in stage.behaviours.values() for each in mind.documents.values()),
    ]
    return with_documents(assets, {Path(document.file): document for document in documents})


def expecting(stage: Stage, assets: Assets, declared: Records, outcome: str) -> Stage:
    """The stage with an outcome among its expectations or measures, last if it is new. Raises `Mistake`."""
    if not outcome or outcome in outcomes_of(stage):
        return stage
    top, report = stage.document.root, Report()
    document = edits.apply(stage.document, edits.insert(top, outcome_line(" ".join(outcome.splitlines()))))
    extended = read_stage(document, assets, report, declared)
    for problem in (*document.problems.errors, *report.errors):
        raise Mistake(f"The outcome cannot be judged. {problem.message}", problem.fix)
    return extended
