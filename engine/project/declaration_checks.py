"""What checking a TypeScript declaration adds to checking its view, and what it takes away."""

from collections.abc import Callable
from dataclasses import replace

from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.problems import Refused, Report, Severity
from engine.ogt.typescript import COMPUTED
from engine.project.cook_rules import check_dependencies, check_listed_paths, check_records_are_listed
from engine.project.game_fields.records import game_fields

_ABSENCES = (
    *("no-root", "no-child", "no-state", "no-triangles", "no-preset"),
    *("empty-route", "unknown-route", "unknown-state"),
)


def check_declaration(
    document: Document, assets: Assets, check_view: Callable[[Document, Report], None], report: Report
) -> None:
    """What the view lacks because of a fault, or because it is computed, is no second fault."""
    found = Report()
    try:
        if not document.problems.errors:
            check_view(document, found)
            _check_kind(document, assets, found)
    except Refused as refusal:
        found += refusal.problems
    known = {problem.entry_line for problem in found if problem.code == "missing-file"}
    for entry, index in document.declared_names():  # the cook refuses a ref to nothing, used here or not
        if entry.line not in known:
            assets.find(entry, found, index=index)
    for id, place in document.unshown_refs.items():
        if id.partition("/")[0] in assets.modules.roots:  # any other module may be the engine's
            assets.find_id(place, id, unshown := Report())
            found += (replace(problem, severity=Severity.WARNING) for problem in unshown)  # no run needs it
    is_partial = any(problem.code == COMPUTED for problem in document.problems)
    report += document.problems
    report += [p for p in found if not (is_partial and p.code in _ABSENCES and p.file == document.file)]


def _check_kind(document: Document, assets: Assets, report: Report) -> None:
    check_dependencies(document, assets, report)
    if document.type == "project":
        check_listed_paths(document, assets, report)
    elif document.game_records:
        check_records_are_listed(document, assets, game_fields(assets).homes, report)
