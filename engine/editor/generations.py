"""Choosing a generation of Origin, and converting a project or a file to it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.ogt.generation import Generation
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Report
from engine.progress import Progress
from engine.project.file_types import OWN_TYPES
from engine.project.session import Question, Session

if TYPE_CHECKING:
    from engine.project.conversion.converter import Conversion

ANSWERS = {
    "Late text": (Generation.LATE_TEXT, ".ogt files, for Origin 0.9"),
    "TypeScript": (Generation.TYPESCRIPT, "declarations under content/, for the builds after 0.9.0"),
    "Early text": (Generation.EARLY_TEXT, ".ogt files, for Origin 0.1 to 0.7"),
}

_CONVERTING = "convert"
_MOST_SHOWN = 6


def ask_generation(
    session: Session, title: str, text: str, but: Generation | None = None
) -> Generation | None:
    offered = {answer: meaning for answer, (generation, meaning) in ANSWERS.items() if generation is not but}
    lines = [text, "", *(f"{answer}: {meaning}." for answer, meaning in offered.items())]
    answer = session.ask(Question(title, "\n".join(lines), tuple(offered)))
    return ANSWERS[answer][0] if answer else None


def can_convert_file(session: Session) -> bool:
    path = session.selection.file
    return (
        path is not None
        and is_document(path)
        and session.project.kind(path) not in ("", "project", *OWN_TYPES)
    )


def convert_and_report(
    session: Session,
    source: Path,
    target: Path,
    generation: Generation,
    open_project: Callable[[Path], object] | None = None,
) -> None:
    """In the background, unsaved edits included. What was not carried is listed under Problems."""
    assets, inputs, left_behind = session.project.assets, session.project.inputs, Report()
    for stage in inputs.by_stage if source.is_dir() else ():
        fix = "Choose Simulate ▸ Save inputs into the stage, and convert again."
        left_behind.warning(Place(str(stage)), "not-carried", f"Not carried: {inputs.describe(stage)}.", fix)

    def work(progress: Progress) -> "Conversion":
        from engine.project.conversion.converter import convert  # it loads tree-sitter

        return convert(source, target, generation, assets, progress)

    def report(result: "Conversion") -> None:
        result.problems[:0] = left_behind
        session.problems.publish(_CONVERTING, result.problems)
        lines = [
            f"{Path(each.file).name}:{each.line}: {each.message}" for each in result.problems[:_MOST_SHOWN]
        ]
        if result.problems:
            session.show_panel("problems")
            lines = ["", *lines, "", "Problems has the whole list for as long as this project is open."]
        told = f"Wrote {target.name}. {result.summary}"
        session.notify(told)
        if open_project and session.ask(Question("Converted", "\n".join([told, *lines]), ("Open it",))):
            open_project(target)

    session.jobs.start(_CONVERTING, f"Converting {source.name}", work, report, needs_kernels=False)
