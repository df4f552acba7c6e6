"""Converting a file or a whole project into a new place. The old one is never touched."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.generation import MARKER_FILE, PROJECT_FILE, Generation, is_project
from engine.ogt.outputs import check_cook
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Problem, Refused, Report, Severity
from engine.ogt.project_file import project_settings
from engine.ogt.saving import copy_file, replace_file
from engine.ogt.typescript.kinds.table import KINDS
from engine.progress import Progress
from engine.project.checks import Checker
from engine.project.conversion.documents import not_carried
from engine.project.conversion.outputs import Converter
from engine.project.cook_rules import UNLISTED_RECORD
from engine.project.listing import is_ogt, walk_files

_OF_ANOTHER_RELEASE = ("other-release", "later-release", "later-node", "not-followed", UNLISTED_RECORD)


@dataclass(frozen=True)
class Conversion:
    converted: list[Path]
    """The new files whose text is not the old one's."""
    copied: int
    problems: Report
    """What was not carried, at its old place, and what the new generation will not take, at its new one."""

    @property
    def summary(self) -> str:
        return (
            f"Converted: {len(self.converted):,}. Copied: {self.copied:,}. Warnings: {len(self.problems):,}."
        )


def usual_generation(source: Path, target: Path) -> Generation:
    """A project changes its syntax. A file takes that of its new suffix, and the words of its new home."""
    if source.is_dir():
        return Generation.LATE_TEXT if Assets.around(source).is_typescript else Generation.TYPESCRIPT
    if target.suffix.lower() == ".ts":
        return Generation.TYPESCRIPT
    is_late = project_settings(Assets.around(target)).generation.is_late
    return Generation.LATE_TEXT if is_late else Generation.EARLY_TEXT


def convert(
    source: Path,
    target: Path,
    generation: Generation,
    assets: Assets | None = None,
    progress: Progress | None = None,
) -> Conversion:
    """`assets` may hold unsaved edits. Raises `Refused`, and has then written nothing."""
    source, target = Path(os.path.realpath(source)), Path(os.path.realpath(target))
    assets = assets or Assets.around(source)
    try:
        if os.path.lexists(target) and not (
            source.is_dir() and target.is_dir() and not any(target.iterdir())
        ):
            raise Refused.file(
                target, "name-taken", f"`{target.name}` is already there.", "Choose a new place."
            )
        if source.is_dir():
            return _convert_project(source, target, generation, assets, progress)
        return _convert_file(source, target, generation, assets)
    except OSError as error:
        message = f"Nothing was converted: {error.strerror}."
        raise Refused.file(
            error.filename or target, "unwritable", message, "Check the room and the permissions."
        ) from error


def _convert_file(source: Path, target: Path, generation: Generation, assets: Assets) -> Conversion:
    suffix = ".ts" if generation is Generation.TYPESCRIPT else ".ogt"
    if target.suffix.lower() != suffix:
        raise Refused.file(
            target, "bad-path", f"A file of {generation.title} ends in {suffix}.", "Change the name."
        )
    check_cook(target)
    document = assets.document(source) if is_document(source) else None
    if document is None or (document.type not in KINDS.keys() - {"project"} and not document.problems.errors):
        fix = f"Name a project's folder, or a {', '.join(kind for kind in KINDS if kind != 'project')}."
        raise Refused.file(source, "wrong-type", "This kind of file cannot be converted alone.", fix)
    document.problems.refuse_errors()
    converter = Converter(
        assets, list(walk_files(assets.project)) if is_project(assets.project) else [], generation
    )
    replace_file(target, converter.text_of(document).encode(), None)
    for raw, declaration in converter.plan.imports.items():
        fix = f"Declare it with `file.import` as {assets.name_of(declaration)}."
        not_carried(converter.report, Place(str(source)), f"`{raw.name}`, which this file names", fix)
    if project_settings(home := Assets.around(target)).generation is generation:
        converter.report += (each for each in _refused_there([target], home) if each.code != "missing-file")
    return Conversion([target], 0, converter.report)


def _convert_project(
    source: Path, target: Path, generation: Generation, assets: Assets, progress: Progress | None
) -> Conversion:
    if not is_project(source):
        fix = f"Name the folder that holds {PROJECT_FILE} or {MARKER_FILE}, or one file."
        raise Refused.file(source, "no-project", "This folder is not a project.", fix)
    if target.is_relative_to(source):
        raise Refused.file(target, "bad-path", "That is inside the project.", "Choose a place outside it.")
    if project_settings(assets).generation is generation:
        raise Refused.file(source, "same-generation", f"It is {generation.title} already.", "Choose another.")
    found = Report()
    files = sorted(
        {
            *walk_files(source, found),
            *_hidden_files(source),
            *(p for p in assets.unsaved if p.is_relative_to(source)),
        }
    )
    converter = Converter(assets, files, generation)
    outputs = converter.project(files)
    for path in assets.modules.files_apart():
        not_carried(
            converter.report, Place(str(path)), "its module is not copied", "Convert this file alone."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name[:64]}.", dir=target.parent) as scratch:
        draft = Path(scratch, "project")
        for done, (path, content) in enumerate(outputs.items()):
            if progress:
                progress.report(done / len(outputs), path.name)
            copy = draft / path.relative_to(source)
            if isinstance(content, str):
                replace_file(copy, content.encode(), None)
            else:
                copy_file(content, copy)
        if target.exists():
            target.rmdir()
        draft.rename(target)
    converted = [target / path.relative_to(source) for path, new in outputs.items() if isinstance(new, str)]
    used = (path for path in outputs if any(map(path.is_relative_to, (assets.root, assets.own_folder))))
    # A file that needed no change may still be of another release.
    written = sorted({*converted, *(target / path.relative_to(source) for path in used)})
    skipped = [replace(problem, severity=Severity.WARNING) for problem in found]
    problems = Report([*skipped, *converter.report, *_refused_there(written, Assets.around(target))])
    return Conversion(converted, len(outputs) - len(converted), problems)


def _hidden_files(project: Path) -> Iterator[Path]:
    """Such as `.gitignore`. Hidden folders hold histories and caches, which are not the game's."""
    return (
        path
        for path in project.iterdir()
        if path.name.startswith(".") and path.is_file() and path.name != ".git"
    )


def _refused_there(paths: list[Path], assets: Assets) -> Iterator[Problem]:
    documents = (path for path in paths if is_ogt(path) or assets.is_declaration(path))
    for problem in dict.fromkeys(chain.from_iterable(map(Checker(assets).check, documents))):
        if problem.severity is Severity.ERROR or problem.code in _OF_ANOTHER_RELEASE:
            yield replace(problem, severity=Severity.WARNING)
