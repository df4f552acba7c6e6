"""Where a project's files are, and reading them as the editor has them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from engine.ogt.content import BASE_MODULE, CONTENT_FOLDER, Modules, declared_kind_of
from engine.ogt.document import Document, Entry
from engine.ogt.fence import leads_out
from engine.ogt.generation import MARKER_FILE, PROJECT_SOURCE, is_project
from engine.ogt.parser import load
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt, has_control_characters

ASSETS_FOLDER = "assets"
OWN_FOLDER = "playbench"

_MAX_SUGGESTIONS = 50


@dataclass(frozen=True)
class Assets:
    """A project's folders. It never changes, so a background job may read through it."""

    project: Path
    root: Path
    """The folder that asset paths are relative to."""
    unsaved: Mapping[Path, Document] = field(default_factory=dict)
    """Documents that stand in for the files on disk."""
    switched_off: frozenset[tuple[Any, ...]] = frozenset()
    """The `NodeId`s of the behaviours' nodes that are left out for a trial."""

    @classmethod
    def around(cls, path: Path) -> "Assets":
        """The folders of the project that a file or folder is in, or that a loose file implies."""
        path = Path(os.path.realpath(path))
        folders = [path, *path.parents] if path.is_dir() else list(path.parents)
        folders = [folder for folder in folders if not leads_out(path, folder)]
        for folder in folders:
            if is_project(folder):
                return cls(folder, folder / ASSETS_FOLDER)
        for folder in folders:
            if folder.name == ASSETS_FOLDER:
                return cls(folder.parent, folder)
            if folder.name == CONTENT_FOLDER and path.suffix.lower() == ".ts":
                return cls(folder.parent, folder.parent / ASSETS_FOLDER)
            if folder.name == OWN_FOLDER and (folder.parent / ASSETS_FOLDER).is_dir():
                return cls(folder.parent, folder.parent / ASSETS_FOLDER)
        if path.is_dir() and (path / ASSETS_FOLDER).is_dir():
            return cls(path, path / ASSETS_FOLDER)
        return cls(folders[0], folders[0])

    @cached_property
    def is_typescript(self) -> bool:
        return (self.project / MARKER_FILE).is_file()

    @cached_property
    def modules(self) -> Modules:
        with suppress(Refused):  # checking the project says why
            return Modules.of(
                self.project, self.document(self.project / PROJECT_SOURCE) if self.is_typescript else None
            )
        return Modules.of(self.project, None)

    def is_declaration(self, path: Path) -> bool:
        """Whether a file stands where this project's declarations do."""
        if path.suffix.lower() != ".ts" or not self.is_typescript:
            return False
        return path == self.project / PROJECT_SOURCE or self.modules.id_of(path) is not None

    @property
    def own_folder(self) -> Path:
        """Where stages and mixes go, which Origin's cook never sees. Loose files keep them beside them."""
        return self.root if self.root == self.project else self.project / OWN_FOLDER

    def new_path(self, folder: str, stem: str) -> Path:
        """Where a new asset of the game's goes, in the project's own syntax. Loose files stay together."""
        if self.is_typescript:
            return self.project / CONTENT_FOLDER / folder / f"{stem}.ts"
        return (self.root if self.root == self.project else self.root / folder) / f"{stem}.ogt"

    def document(self, path: Path) -> Document:
        """A document with any unsaved edits. Raises `Refused` if it cannot be read."""
        return self.unsaved.get(path) or load(path)

    def name_of(self, path: Path) -> str:
        """A file as other files write it: a declaration's id, or else its path."""
        if path.suffix.lower() == ".ts" and (id := self.modules.id_of(path)):
            return id
        shared = next(filter(path.is_relative_to, (self.root, *self.root.parents)), None)
        if shared is None:  # it is on another drive, and reading that name says to copy it in
            return path.as_posix()
        climb = [".."] * len(self.root.relative_to(shared).parts)
        return str(PurePosixPath(*climb, *path.relative_to(shared).parts))

    def locate(self, entry: Entry, report: Report, beside: Path | None = None) -> Path | None:
        """As `find`, but an import that leaves its raw file as it is gives that file."""
        path = self.find(entry, report, beside)
        return self.imported_by(path, report) if path and path.suffix.lower() == ".ts" else path

    def find(self, entry: Entry, report: Report, beside: Path | None = None, index: int = 0) -> Path | None:
        """The file that an entry names by id, or by path under `beside` or the assets. Reports if none."""
        place, document = entry.value_place(index), entry.document
        name = entry.values[index].name if index < len(entry.values) else None
        if not name:
            report.error(place, "no-path", f"`{entry.key}` names no file.", "Give its path in quotes.")
            return None
        if PureWindowsPath(name).anchor or "://" in name or has_control_characters(name):
            fix = f"Copy the file into {self.root.name}/ and name it from there."
            report.error(place, "bad-path", f"{excerpt(name)} is not a path inside the project.", fix)
            return None
        folders, fix = [*filter(None, (beside, self.root))], f"Paths start in {self.root.name}/ and use /."
        if document.names_raw_file(entry, index):
            folders = [self.modules.root_for(Path(document.file))]
            fix = f"Paths start at the module's root, so they include {ASSETS_FOLDER}/."
        elif document.is_declaration or (self.is_typescript and self.modules.path_of(name)):
            return self.find_id(place, name, report)
        try:
            for folder in folders:
                path = Path(os.path.realpath(folder / name))
                if leads_out(self.project, path):
                    report.error(place, "bad-path", f"{excerpt(name)} is outside the recording.")
                    return None
                if path in self.unsaved or path.is_file():
                    return path
            meant = nearest_name(path.name, (each.name for each in path.parent.iterdir() if each != path))
        except OSError:
            meant = None
        fix = f"Did you mean `{meant}`?" if meant else fix
        if self.is_typescript and not document.is_declaration and self.path_of(id := _as_id(name)):
            fix = f"Name it by its id, `{id}`."
        report.error(place, "missing-file", f"There is no file `{name}`.", fix)
        return None

    def path_of(self, id: str) -> Path | None:
        """The declaration with an id, if there is one."""
        if id not in self._found:
            path = self.modules.path_of(id)
            if not (path and (path in self.unsaved or os.path.lexists(path))):
                return None
            self._found[id] = Path(os.path.realpath(path))
        return self._found[id]

    @cached_property
    def _found(self) -> dict[str, Path]:
        """A scene may name one prefab thousands of times."""
        return {}

    def find_id(self, place: Place, id: str, report: Report) -> Path | None:
        if path := self.path_of(id):
            return path
        meant = nearest_name(id, self._ids) if len(report) < _MAX_SUGGESTIONS else None
        fix = f"Did you mean `{meant}`?" if meant else "The id of content/ai/guard.ts is base/ai/guard."
        report.error(place, "missing-file", f"No declaration has the id {excerpt(id)}.", fix)
        return None

    def imported_by(self, path: Path, report: Report) -> Path | None:
        """The raw file that a declaration imports. Any other, or a model that it changes, is itself."""
        if declared_kind_of(path, self.unsaved.get(path)) != "import":
            return path
        try:
            document = self.document(path)
        except Refused as refusal:
            report += refusal.problems
            return None
        source, model = document.root.first("source"), document.root.first("model")
        report += document.problems
        return path if model and model.children else self.find(source, report) if source else None

    def settings_path(self, raw: Path) -> Path:
        """The file that has, or would have, a raw file's import settings."""
        if not self.is_typescript:
            return raw.with_name(f"{raw.name}.ogt")
        folder = raw.parent.relative_to(self.root) if raw.is_relative_to(self.root) else Path()
        usual = self.new_path(str(folder), raw.stem)
        is_taken = usual in self.unsaved or os.path.lexists(usual)
        return self.imports.get(raw) or (
            usual.with_stem(f"{raw.stem}-{raw.suffix[1:]}") if is_taken else usual
        )

    @cached_property
    def imports(self) -> dict[Path, Path]:
        """For each raw file that is declared, its `file.import`."""
        sources = reversed(self.import_sources.items())
        return {raw: path for path, source in sources if source and (raw := self.find(source, Report()))}

    @cached_property
    def import_sources(self) -> dict[Path, Entry | None]:
        """For each `file.import`, its `source`, if that can be read."""
        found: dict[Path, Entry | None] = {}
        for path in map(self.modules.path_of, self._ids):
            if path and declared_kind_of(path, self.unsaved.get(path)) == "import":
                found[path] = None
                with suppress(Refused):  # checking that declaration says why
                    found[path] = self.document(path).root.first("source")
        return found

    @cached_property
    def ids_by_folded(self) -> dict[str, list[str]]:
        """The declarations' ids, grouped without regard to case."""
        return {
            folded: list(ids) for folded, ids in groupby(sorted(self._ids, key=str.casefold), str.casefold)
        }

    @cached_property
    def _ids(self) -> list[str]:
        return sorted(set(filter(None, map(self.modules.id_of, (*self.modules.files(), *self.unsaved)))))


def _as_id(path: str) -> str:
    """The id that a path may have been meant for."""
    return (
        f"{BASE_MODULE}/{path.rpartition(f'{CONTENT_FOLDER}/')[2].removesuffix('.ts').removesuffix('.ogt')}"
    )
