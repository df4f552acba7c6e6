"""Playing a project's stages against their expectations, for `playbench test` and the window alike."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.checks import KNOWN_TYPES, Checker
from engine.project.file_types import is_own
from engine.project.listing import is_ogt, kind_on_disk
from engine.project.loading import load_stage_file
from engine.sim.playtest.results import Playtest, StageResult


def playtest(files: Mapping[Path, Assets], seeds: int, progress: Progress) -> Playtest:
    """Play the stages among some files. Those that may be stages, or lie beside them, must be readable."""
    stages, problems = [], Report()
    checkers = {assets.project: Checker(assets) for assets in files.values()}
    for path, assets in files.items():
        kind = assets.unsaved[path].type if path in assets.unsaved else kind_on_disk(path)
        if kind == "stage":
            stages.append(play_stage(path, assets, seeds, progress))
        elif is_own(path, assets) or (
            is_ogt(path) and kind not in KNOWN_TYPES and _may_be_stage(path, assets)
        ):
            problems += checkers[assets.project].check(path)
    return Playtest(stages, problems)


def play_stage(
    path: Path, assets: Assets, seeds: int, progress: Progress, workers: int | None = None
) -> StageResult:
    """`workers` forces a number of processes."""
    from engine.sim.playtest.soak import soak

    report = Report()
    try:
        loaded = load_stage_file(path, assets, report, progress)
        return soak(
            loaded, report, partial(load_stage_file, path, assets, Report()), seeds, progress, workers
        )
    except Refused as refusal:
        return StageResult(path, path.stem, [*report, *refusal.problems], frozenset([path]))


def _may_be_stage(path: Path, assets: Assets) -> bool:
    """Origin's cook would refuse a stage in `assets/`."""
    return assets.root == assets.project or not path.is_relative_to(assets.root)
