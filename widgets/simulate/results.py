"""Exporting the results of a playtest or a sweep."""

from PySide6.QtWidgets import QWidget

from engine.editor.sharing.results import write_page, write_table
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.playtests import Playtests
from engine.editor.simulate.sweeps import Sweeps
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.tuning.results import SweepResult
from widgets.exporting import ask_where_to_export

_FORMATS = {".html": "A page with plots", ".csv": "CSV"}


def export_results(parent: QWidget, session: Session, model: Playtests | Sweeps, noun: str) -> None:
    stage = session.model(SimulationModel).chosen.path
    offered = session.project.folder / f"{stage.stem if stage else 'project'}-{noun}.html"
    result = model.result
    if result and (path := ask_where_to_export(parent, f"Export the {noun}", offered, _FORMATS)):
        changed = model.outdated_by
        with session.complaining():
            write_table(path, result) if path.suffix.lower() == ".csv" else write_page(path, result, changed)
            cut = isinstance(result, SweepResult) and not result.is_complete
            flaws = " These results are out of date." * bool(changed) + " Not every run was played." * cut
            session.notify(f"Wrote {path.name}.{flaws}", Severity.WARNING if flaws else None)
