"""The files that a stage names: each is found and read once, however many lines name it."""

from dataclasses import replace
from pathlib import Path

from engine.ai.behaviour import Behaviour
from engine.ai.reader import read_behaviour
from engine.audio.clips.files import locate_sound
from engine.audio.mix.description import Mix
from engine.audio.mix.reader import read_mix
from engine.level.gltf.rig import Rig, load_rig
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.parser import is_document
from engine.ogt.problems import Refused, Report, Severity
from engine.ogt.project_file import project_settings
from engine.ogt.tokens import excerpt
from engine.ogt.typescript import COMPUTED


class UsedFiles:
    def __init__(self, assets: Assets, report: Report) -> None:
        self.assets = assets
        self.report = report
        self.paths: set[Path] = set()
        self.behaviours: dict[Path, Behaviour] = {}
        self.sounds: dict[str, Path | None] = {}
        self._found: dict[str | None, Path] = {}
        self._rigs: dict[Path, Rig | None] = {}
        self._documents: dict[Path, Document] = {}
        self._tried: set[Path] = set()

    def behaviour(self, entry: Entry) -> Path | None:
        """Its path, even if it is faulty; only a sound one is kept in `behaviours`."""
        path = self._of_type("behaviour", entry, self._locate(entry))
        if path and path not in self._tried:
            self._tried.add(path)
            found = Report()
            if document := self._document(path, found):
                behaviour = read_behaviour(document, found, self.assets)
                self.paths.update(behaviour.used.values())
                if not found.errors:
                    self.behaviours[path] = behaviour
            self.report += [p for p in found if p.severity is Severity.ERROR or p.code == COMPUTED]
        return path

    def sound(self, entry: Entry) -> Path | None:
        name = entry.name or ""
        if self.sounds.get(name) is None:
            self.sounds[name] = self._of_type("sfx", entry, locate_sound(entry, self.assets, self.report))
        self.paths.update(filter(None, [self.sounds[name]]))
        return self.sounds[name]

    def model(self, entry: Entry) -> tuple[Path, Rig] | None:
        """A missing model only changes how the entity looks, so that is a warning."""
        found = Report()
        path = self._locate(entry, found)
        if path and path.suffix.lower() == ".ts":
            message, fix = "Only a plain glTF import is shown on an entity.", "Name its raw file instead."
            found.warning(entry.value_place(), "declared-model", message, fix)
            path = None
        self.report += [replace(problem, severity=Severity.WARNING) for problem in found]
        if path and path not in self._rigs:
            try:
                self._rigs[path] = load_rig(path, Report())
            except Refused as refusal:
                self._rigs[path] = None
                self.report += refusal.problems
        return (path, rig) if path and (rig := self._rigs[path]) else None

    def mix(self, entry: Entry | None) -> tuple[Mix, Path | None]:
        """The default mix stands in for a faulty one."""
        path = self.assets.locate(entry, self.report, beside=Path(entry.file).parent) if entry else None
        found, mix = Report(), Mix.default(project_settings(self.assets).generation.is_late)
        if path and (document := self._document(path, found)):
            self.paths.add(path)
            mix = read_mix(document, self.assets, found)
        self.report += found.errors
        return mix, path

    def _of_type(self, wanted: str, entry: Entry, path: Path | None) -> Path | None:
        """The fault is the line's, and not that of the file that it names."""
        document = self._document(path, Report()) if path and is_document(path) else None
        if document and document.type not in ("", wanted):
            message = f"{excerpt(entry.name or '')} is of the type `{document.type}`, not `{wanted}`."
            self.report.error(entry.value_place(), "wrong-type", message, "Name another file.")
            return None
        return path

    def _locate(self, entry: Entry, report: Report | None = None) -> Path | None:
        path = self._found.get(entry.name) or self.assets.locate(
            entry, self.report if report is None else report
        )
        if path:
            self._found[entry.name] = path
            self.paths.add(path)
        return path

    def _document(self, path: Path, report: Report) -> Document | None:
        try:
            document = self._documents[path] = self._documents.get(path) or self.assets.document(path)
        except Refused as refusal:
            report += refusal.problems
            return None
        report += document.problems
        return document
