"""Renaming, copying, declaring and deleting a project's files. Each is one undo step."""

import contextlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.content import CONTENT_FOLDER, IMPORT_KINDS
from engine.ogt.document import Document
from engine.ogt.generation import MARKERS, PROJECT_SOURCE
from engine.ogt.parser import is_document, loads
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.saving import name_taken
from engine.ogt.spelling import block, new_file, quote
from engine.project.cook_rules import check_place
from engine.project.listing import real_path
from engine.project.project import Project
from engine.project.references import companions, linked_files, retargeted
from engine.project.undo import Change

IMPORT_FOLDERS = {"mesh": "models", "sound": "audio"}
"""Where each kind of file that can be imported goes."""

_QUOTED_ID = re.compile(r"""(?<=["'`])[^"'`\n/]++/[^"'`\n]++(?=["'`])""")


def rename(project: Project, source: Path, target: Path) -> None:
    """Move a file or a folder, with every reference to it and all that belongs to it. Raises `Refused`."""
    if source == target:
        return
    _check_target(project, source, target)
    assets = project.assets
    moves = {path: target / path.relative_to(source) for path in _files_in(project, source)}
    for old, new in list(moves.items()):
        pairs = zip(companions(old, assets), companions(new, assets), strict=True)
        moves |= {was: now for was, now in pairs if was != now and was not in moves and _exists(project, was)}
    _check_links(project, moves)
    _check_declarations(project, moves)
    rewritten, real_moves = {}, {real_path(old): new for old, new in moves.items()}  # a folder may be a link
    ids = {id: assets.name_of(new) for old, new in moves.items() if (id := assets.modules.id_of(old))}
    for path in sorted({real_path(path) for path in project.files() if is_document(path)}):
        document = assets.document(path)  # one that cannot be read might name it, so that is a refusal
        edited = _with_ids(edits.apply(document, *retargeted(document, assets, real_moves)), ids)
        if edited.text != document.text:
            rewritten[path] = edited
    with project.history.holding_news(), project.step(f"Rename {source.name} to {target.name}"):
        for folder in {folder for new in moves.values() for folder in new.parents if not folder.exists()}:
            _tidy(project, on_undo=folder)
        for path, document in rewritten.items():
            project.open(path).replace("", document)
        for old, new in moves.items():
            project.move(old, new)
            if inputs := project.inputs.by_stage.get(old):
                project.inputs.set("", new, inputs)
                project.inputs.discard(old)
        _tidy(project, now=source)


def _with_ids(document: Document, ids: Mapping[str, str]) -> Document:
    """A declaration may name an id where its view shows none: in code, or past a syntax error."""
    if not document.is_declaration:
        return document
    escaped = {old: re.sub(r"[\\\"'`]", r"\\\g<0>", new) for old, new in ids.items()}
    text = _QUOTED_ID.sub(lambda found: escaped.get(found[0], found[0]), document.text)
    return document if text == document.text else loads(text, document.file)


def duplicate(project: Project, path: Path) -> Path:
    """A copy beside it, with its unsaved edits and whatever belongs to it. Raises `Refused`."""
    assets, copy = project.assets, project.unused(path)
    pairs = zip(companions(path, assets), companions(copy, assets), strict=True)
    with project.step(f"Duplicate {path.name}"):
        for old, new in [(path, copy), *pairs]:
            if _exists(project, old) and not _exists(project, new):
                edited = assets.unsaved.get(real_path(old))
                project.add(new, edited.text.encode() if edited else _read(old))
    return copy


def delete(project: Project, path: Path) -> None:
    """Of a file or a folder. What names it is left as it is, and Problems then lists that."""
    _check_source(project, path)
    files = _files_in(project, path)
    belonging = (
        other for file in files for other in companions(file, project.assets) if _exists(project, other)
    )
    with project.history.holding_news(), project.step(f"Delete {path.name}"):
        for file in dict.fromkeys([*files, *belonging]):
            project.inputs.discard(file)
            project.delete(file)
        _tidy(project, now=path)


def declare(project: Project, raw: Path, *settings: str, assets: Assets | None = None) -> Path:
    """What other files should name for a raw one. In TypeScript it counts only once it has an import."""
    assets = assets or project.assets
    if not assets.is_typescript:
        return raw
    if raw in assets.imports:
        return assets.imports[raw]
    source = f"source {quote(Path(os.path.relpath(raw, assets.project)).as_posix())}"
    text = new_file("import", source, block(IMPORT_KINDS[raw.suffix.lower()], *settings))
    return project.create(assets.settings_path(raw), text).path


def _check_source(project: Project, path: Path) -> None:
    assets = project.assets
    if path in (
        assets.root,
        assets.own_folder,
        *(project.folder / marker for marker in (*MARKERS, PROJECT_SOURCE)),
    ):
        message = f"`{path.name}` is what makes this folder a project."
        raise Refused.file(path, "needed", message, "It keeps its name and place.")


def _check_target(project: Project, source: Path, target: Path) -> None:
    _check_source(project, source)
    parts = target.relative_to(project.folder).parts if target.is_relative_to(project.folder) else ("..",)
    if any(part.startswith(".") or not part.isprintable() for part in parts) or target.is_relative_to(source):
        message = f"`{source.name}` cannot go there."
        raise Refused.file(source, "bad-path", message, "Choose a place in the project that is not hidden.")
    if not source.is_dir() and source.suffix.lower() != target.suffix.lower():
        message = "A file's suffix says what is in it."
        raise Refused.file(source, "bad-path", message, f"End the new name in {source.suffix}.")
    if _exists(project, target) and not (source.exists() and target.exists() and source.samefile(target)):
        raise name_taken(target)


def _check_links(project: Project, moves: dict[Path, Path]) -> None:
    for path in project.files("mesh", "tiles"):
        for linked in linked_files(path, project.assets):
            before = os.path.relpath(linked, path.parent)
            after = os.path.relpath(moves.get(linked, linked), moves.get(path, path).parent)
            if before != after and not is_document(linked):
                message = f"`{path.name}` links to `{before}`, and Playbench cannot rewrite that link."
                raise Refused.file(path, "fixed-link", message, "Move the folder that holds them both.")


def _check_declarations(project: Project, moves: dict[Path, Path]) -> None:
    assets = project.assets
    for old, new in moves.items():
        faults = Report()
        if assets.is_declaration(old) and not assets.is_declaration(new):
            faults.error(
                Place(str(old)),
                "bad-path",
                f"`{old.name}` is a declaration.",
                f"Keep it under {CONTENT_FOLDER}/.",
            )
        elif assets.is_declaration(old) and old.parent != new.parent:
            imported = assets.document(old).imported_files
            if any(
                os.path.relpath(f, old.parent) != os.path.relpath(moves.get(f, f), new.parent)
                for f in imported
            ):
                message = f"`{old.name}` imports files by relative paths, which Playbench does not rewrite."
                faults.error(Place(str(old)), "fixed-link", message, "Move it in your code editor.")
        if not faults and not _place_faults(old, assets):
            faults += _place_faults(new, assets)
        faults.refuse_errors()


def _place_faults(path: Path, assets: Assets) -> Report:
    report = Report()
    check_place(path, assets, report)
    return report


def _files_in(project: Project, path: Path) -> list[Path]:
    """All of a folder's, listed or not; a file is its own one."""
    on_disk: Iterable[Path] = (
        Path(parent, name)
        for parent, folders, names in os.walk(path)
        for name in (*names, *(name for name in folders if Path(parent, name).is_symlink()))
    )
    unsaved = (file for file in project.open_files if file.is_relative_to(path))
    return [path] if path.is_symlink() else sorted({*on_disk, *unsaved}) or [path]


def _exists(project: Project, path: Path) -> bool:
    return path in project.open_files or os.path.lexists(path)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        message = f"`{path.name}` cannot be copied: {error.strerror}."
        raise Refused.file(path, "unreadable", message, "Check that it exists and may be read.") from error


def _tidy(project: Project, now: Path | None = None, on_undo: Path | None = None) -> None:
    """Have the step remove a folder that it has emptied."""
    project.history.perform("", Change((), on_undo, now, lambda _, folder: _remove_if_empty(folder)))


def _remove_if_empty(folder: Path | None) -> None:
    for parent, _, _ in os.walk(folder, topdown=False) if folder else ():
        with contextlib.suppress(OSError):  # something is still in it
            Path(parent).rmdir()
