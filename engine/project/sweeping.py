"""Setting up a sweep of a project's stage, for `playbench sweep` and the window alike."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.schema import BadValue
from engine.progress import Progress
from engine.project.game_fields.records import declared_records
from engine.project.loading import load_stage_file
from engine.sim.playtest.results import BriefResult
from engine.sim.playtest.workers import Play
from engine.sim.script.verbs import Mistake
from engine.sim.stage.reader import open_stage
from engine.sim.tuning.question import Question, check_question
from engine.sim.tuning.sweeping import Sweep
from engine.sim.tuning.tunables import Values, edited_files, find_tunable, with_documents
from engine.sim.tuning.variants import Variants, expecting, pinned

MAX_READINGS = 100_000_000
"""Of expectations and measures, over all runs."""


def plan_sweep(path: Path, assets: Assets, question: Question, progress: Progress) -> Sweep:
    """Raises `Refused` for a faulty file, and `Mistake` for a faulty question before anything is baked."""
    declared, found = declared_records(assets), Report()
    written = open_stage(path, assets, found, declared)
    found.refuse_errors()
    assets = pinned(assets, written)
    tunables = [find_tunable(written, assets, axis.name) for axis in question.axes]
    check_question(question, tunables)
    stage = expecting(written, assets, declared, question.outcome)
    if not stage.judged:
        fix = "Add a line such as `expect by 5 guard.state is alert`, or name an outcome."
        raise Mistake("The stage expects and measures nothing.", fix)
    if len(question.grid(tunables)) * question.seeds * len(stage.judged) > MAX_READINGS:
        raise Mistake(
            f"That is over {MAX_READINGS:,} results to keep.", "Use fewer values, seeds or expectations."
        )
    report = Report()
    loaded = load_stage_file(path, assets, report, progress)
    report.refuse_errors()
    variants = Variants(replace(loaded, stage=stage), assets, declared)
    for end in ("low", "high"):
        variants.load(tuple((axis.name, getattr(axis, end)) for axis in question.axes))
    texts = {file: document.text for file, document in variants.assets.unsaved.items()}
    folders = Assets(assets.project, assets.root, switched_off=assets.switched_off)
    load_again = partial(_load_player, path, folders, texts)
    return Sweep(variants, question, report, load_again, assets)


def with_values(path: Path, assets: Assets, values: Values) -> Assets:
    """The project with those values in its files. Raises `Mistake` or `Refused`."""
    stage = open_stage(path, assets, Report(), declared_records(assets))
    settings = [(find_tunable(stage, assets, name), value) for name, value in values]
    try:
        return with_documents(
            assets, edited_files(assets, [(t, t.field.checked(value)) for t, value in settings])
        )
    except BadValue as error:
        raise Mistake(str(error), "Change the value.") from None


def _load_player(path: Path, folders: Assets, texts: Mapping[Path, str]) -> Play[BriefResult]:
    """In another process."""
    from engine.sim.loaded_stage import prepare_stage

    assets = with_documents(folders, {file: loads(text, str(file)) for file, text in texts.items()})
    declared = declared_records(assets)
    loaded = prepare_stage(open_stage(path, assets, Report(), declared), assets, Report())
    return Variants(loaded, assets, declared).play
