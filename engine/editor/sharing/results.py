"""Writing the results of playtests and sweeps, for the commands and the window alike."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from engine.editor.sharing.markup import PAGE
from engine.editor.sharing.pages import playtest_page, sweep_page
from engine.ogt.outputs import OutputKind, write_output
from engine.ogt.problems import Severity
from engine.sim.playtest.estimates import mean_of
from engine.sim.playtest.results import Playtest
from engine.sim.tuning.results import SweepResult
from engine.sim.tuning.table import SWEEP_CSV, as_text, sweep_csv

PLAYTEST_CSV = OutputKind("a playtest's table", rb"stage,line,outcome,passed,runs,", is_only_ours=True)
_COLUMNS = "stage", "line", "outcome", "passed", "runs", "rate", "low", "high", "mean", "met"


def write_page(path: Path, result: Playtest | SweepResult, outdated_by: Sequence[Path] = ()) -> None:
    """Raises `Refused`."""
    if isinstance(result, Playtest):
        write_output(path, playtest_page(result, outdated_by), PAGE)
    else:
        write_output(path, sweep_page(result, outdated_by), PAGE)


def write_table(path: Path, result: Playtest | SweepResult) -> None:
    """Raises `Refused`."""
    if isinstance(result, Playtest):
        write_output(path, playtest_csv(result), PLAYTEST_CSV)
    else:
        write_output(path, sweep_csv(result), SWEEP_CSV, result.files)


def playtest_csv(result: Playtest) -> bytes:
    """A row for each expectation and measure, each error, and each stage that could not be played."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_COLUMNS)
    for stage in result.stages:
        name = as_text(stage.path.name)
        if not stage.seeds:
            table.writerow([name, None, "not played", None, 0, None, None, None, None, False])
        else:  # an expectation with an error is not judged, and the rest must not read as all there is
            for error in (each for each in stage.problems if each.severity is Severity.ERROR):
                file, outcome = as_text(Path(error.file).name), f"error: {error.message}"
                table.writerow([file, error.line, outcome, None, 0, None, None, None, None, False])
        for tally in stage.tallies:
            shares = (round(share, 6) for share in (tally.rate.share, *tally.rate.interval))
            table.writerow(
                [name, tally.line, as_text(tally.expectation), *tally.rate, *shares, None, tally.is_met]
            )
        for measure in stage.measures:
            counts = None, len(measure.values), None, None, None
            table.writerow(
                [name, measure.line, as_text(measure.measure), *counts, mean_of(measure.values), None]
            )
    return text.getvalue().encode(errors="replace")
