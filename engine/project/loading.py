"""Loading a stage to play it. `run`, `test`, the API and the window's playtests all come this way."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.ogt.assets import Assets
from engine.ogt.problems import Report, failing
from engine.progress import Progress
from engine.project.checks import Checker
from engine.project.game_fields.records import declared_records
from engine.sim.stage.reader import open_stage

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage


def load_stage_file(
    path: Path, assets: Assets, report: Report, progress: Progress | None = None
) -> "LoadedStage":
    """`report` gets what `check` says of the stage and the files that it uses, and what only loading shows.

    Raises `Refused` if the file is no stage at all.
    """
    found = Report()
    stage = open_stage(path, assets, found, declared_records(assets))

    from engine.sim.loaded_stage import prepare_stage  # the window opens without importing the baker

    loaded = prepare_stage(stage, assets, found, progress)
    checked = Checker(assets).check_all([path])  # after loading, so that no sound is decoded twice
    faulty = {problem.file for problem in failing(checked)} - {stage.file}  # loading them tells no more
    report += dict.fromkeys([*checked, *(problem for problem in found if problem.file not in faulty)])
    return loaded
