"""Making the stages that use a mix follow when a part of it gets another name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import quote
from engine.project.project import Project
from engine.sim.script.steps import Step


def rename_in_stages(project: Project, mix: Path, leads: Sequence[Sequence[str]], old: str, new: str) -> None:
    """In rules, steps, fields and recorded inputs. A lead stands before the name: `("mix", "section")`."""

    def place_in(words: Sequence[str]) -> int | None:
        return next((len(lead) for lead in leads if [*words[: len(lead) + 1]] == [*lead, old]), None)

    def renamed(words: Sequence[str]) -> list[str]:
        at = place_in(words)
        return [new if place == at else word for place, word in enumerate(words)]

    def changes(root: Entry) -> Iterator[edits.Edit]:
        for entry in root.walk():
            words = [entry.key, *(value.text for value in entry.values)]
            if at := place_in(words):
                yield edits.set_value(entry, at - 1, new)
            elif entry.key == "at" and len(words) > 2 and place_in(step := words[2].split(":")):
                yield edits.set_value(entry, 1, quote(":".join(renamed(step))))

    for path in _stages_using(project, mix):
        file = project.open(path)
        file.edit("", *changes(file.document.root))
        if inputs := project.inputs.by_stage.get(path):
            steps = tuple(
                (tick, Step(step.action, tuple(renamed([step.action, *step.arguments])[1:])))
                for tick, step in inputs.steps
            )
            if steps != inputs.steps:
                project.inputs.set("", path, inputs._replace(steps=steps), with_text=True)


def _stages_using(project: Project, mix: Path) -> Iterator[Path]:
    assets = project.assets
    for path in project.files("stage"):
        try:
            line = assets.document(path).root.first("mix")
        except Refused:  # it is listed under Problems
            continue
        if line and assets.find(line, Report(), beside=path.parent) == mix:
            yield path
