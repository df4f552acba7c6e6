"""What a run is compared with."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.ai.wording import title
from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.commits import unpack_last_commit
from engine.project.loading import load_stage_file
from engine.sim.history.rows import Names
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.history.player import Input, Tape
    from engine.sim.loaded_stage import LoadedStage


@dataclass(frozen=True, eq=False)
class Baseline:
    name: str
    loaded: "LoadedStage"
    documents: dict[Path, Document]
    """By the paths that the files have in the project."""
    pinned: "Tape | None" = None
    """A commit has none, and plays at the seed and with the inputs of the run that it is compared with."""

    def tape(self, seed: int, inputs: "list[Input]") -> "Tape":
        from engine.sim.history.history import History

        if self.pinned:
            return self.pinned
        tape = History(self.loaded, seed).tape
        tape.inputs = inputs
        return tape

    def number_labels(self, names: Names) -> None:
        """Digests are made of labels' numbers, so both runs must give each label the same one."""
        keyframes = self.pinned.keyframes if self.pinned else ()
        for stage in {self.loaded.stage, *(each.loaded.stage for each in keyframes)}:
            for index in range(len(stage.entities)):
                names.number(entity_id(stage, index))
            for behaviour in stage.behaviours.values():
                for label in (*(state.name for state in behaviour.states), *map(title, behaviour.nodes)):
                    names.number(label)


def documents_of(stage: Stage) -> dict[Path, Document]:
    """The stage, its scenes, its behaviours and those that they use."""
    minds = (document for each in stage.behaviours.values() for document in each.documents.values())
    scenes = (entity.entry.document for entity in stage.entities)
    return {Path(document.file): document for document in (*minds, *scenes, stage.document)}


def pin(history: "History") -> Baseline:
    loaded = history.tape.keyframes[-1].loaded
    return Baseline(
        f"the run pinned at seed {history.seed}", loaded, documents_of(loaded.stage), history.tape.copy()
    )


def last_commit(stage: Path, project: Path, progress: Progress) -> Baseline:
    """Raises `Refused`."""
    with tempfile.TemporaryDirectory(prefix="playbench-") as scratch:
        folder, report = Path(scratch).resolve() / project.name, Report()
        commit = unpack_last_commit(project, folder, progress)
        if not (stage.is_relative_to(project) and (old := folder / stage.relative_to(project)).is_file()):
            message = f"The last commit has no `{stage.name}`."
            raise Refused.file(stage, "no-commit", message, "Commit it, or pin a run instead.")
        root = folder / Assets.around(project).root.relative_to(project)
        loaded = load_stage_file(old, Assets(folder, root), report, progress)
    if errors := report.errors:
        message = f"In the last commit, {Path(errors[0].file).name} has an error: {errors[0].message}"
        raise Refused.file(stage, "faulty-commit", message, "Pin a run instead.")
    documents = {
        project / path.relative_to(folder): document
        for path, document in documents_of(loaded.stage).items()
        if path.is_relative_to(folder)
    }
    return Baseline(f"commit {commit}", loaded, documents)
