"""A mix as a scene and its controls: first a plan that can be looked over, then the writing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import xxhash

from engine.audio.components import AUDIO_SOURCE
from engine.audio.mix.description import Mix
from engine.audio.mix.export.code import controls
from engine.audio.mix.export.findings import Finding, Fit
from engine.audio.mix.export.fitting import fit_to_game, used_buses
from engine.audio.mix.export.records import Placed, Record, scene_records, written_fields
from engine.audio.mix.reader import read_mix
from engine.editor.mix import blocks
from engine.editor.mix.editor import buses_played_on
from engine.editor.mix.scenes import merging
from engine.editor.mix.scenes.receipts import FromStage, Receipt, keep_receipt, read_receipts
from engine.editor.mix.scenes.stage_sounds import StageSounds
from engine.ogt.assets import Assets
from engine.ogt.content import BASE_MODULE
from engine.ogt.document import Document
from engine.ogt.generation import Generation
from engine.ogt.outputs import OutputKind, check_output
from engine.ogt.parser import load
from engine.ogt.problems import Located, Place, Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.saving import holds, replace_file
from engine.ogt.spelling import block, new_file, quote
from engine.ogt.typescript.writing import text_for
from engine.project.listing import kind_on_disk, real_path, walk_files
from engine.sim.stage.description import Stage

SUFFIXES = (".ts", ".ogt")

_NEW_SCENE = OutputKind("a scene", rb"\s*\Z")
_CODES = {Fit.APPROXIMATE: "approximate", Fit.LEFT_OUT: "left-out"}


@dataclass
class Export:
    """Nothing is written until `write`."""

    assets: Assets
    scene: Path
    code: Path
    receipt: Receipt
    findings: list[Finding] = field(default_factory=list)
    problems: Report = field(default_factory=Report)
    """A warning for each finding that is not exact, for each hand edit that is kept, and the mix's own."""
    files: dict[Path, tuple[bytes | None, bytes]] = field(default_factory=dict)
    """Those that will change, as they were read and as they will be."""

    def write(self) -> None:
        """Raises `Refused`, such as for a file that has changed since the plan was made."""
        for path, (seen, content) in self.files.items():
            replace_file(path, content, seen)
            if path == self.scene:  # at once, so that a later failure does not pass it off as hand-edited
                before = read_receipts(self.assets).get(path)
                keep_receipt(self.assets, path, self.receipt._replace(code=before.code if before else ""))
        keep_receipt(self.assets, self.scene, self.receipt)


def plan_export(
    mix_path: Path, stage: Stage | None, scene: Path, assets: Assets, *, discard_edits: bool = False
) -> Export:
    """`stage` gives the sources and zones. Raises `Refused` for a faulty mix, or a file that is no scene."""
    return _Planner(mix_path, real_path(scene), assets, discard_edits).plan(stage)


def usual_scene(mix_path: Path, assets: Assets) -> Path:
    """Where the mix last went, or else a new scene of its name."""
    with suppress(Refused):  # planning the export says why
        for scene, receipt in reversed(read_receipts(assets).items()):
            if receipt.mix == mix_path and scene.exists():
                return scene
    stems = (mix_path.stem, f"{mix_path.stem}-sound", *(f"{mix_path.stem}-sound-{n}" for n in range(2, 1000)))
    return next(path for stem in stems if not os.path.lexists(path := assets.new_path("scenes", stem)))


def code_path(scene: Path, assets: Assets) -> Path:
    """Beside the scene, unless the cook looks there. A scene in the other syntax gets another name."""
    is_foreign = (scene.suffix.lower() == ".ts") != assets.is_typescript
    name = f"{scene.stem}{f'-{scene.suffix[1:].lower()}' * is_foreign}-controls.ts"
    is_cooked = assets.modules.holding(scene) or (
        assets.root != assets.project and scene.is_relative_to(assets.root)
    )
    return assets.project / "src" / name if is_cooked else scene.with_name(name)


class _Planner:
    def __init__(self, mix_path: Path, scene: Path, assets: Assets, discard_edits: bool) -> None:
        self.assets, self.scene, self.discard_edits = assets, scene, discard_edits
        self.document = assets.document(mix_path)
        self.receipts = read_receipts(assets)
        self.last = self.receipts.get(scene) or Receipt(mix_path, {})
        self.export = Export(assets, scene, code_path(scene, assets), Receipt(mix_path, {}, self.last.code))
        self.report, self.ids = self.export.problems, dict[Path, str]()
        self.generation = self._generation()

    def plan(self, stage: Stage | None) -> Export:
        export, is_late, existing = self.export, self.generation.is_late, self._existing_scene()
        mix, played = self._read_mix(), buses_played_on(stage) if stage else frozenset()
        fitted, export.findings = fit_to_game(mix, is_late, played)
        sounds = StageSounds(stage, fitted, is_late, self._games_names()) if stage else None
        export.findings += sounds.findings if sounds else ()
        own = scene_records(fitted, used_buses(mix, played), sounds.placed if sounds else (), self.generation)
        records = merging.with_scenes_names(own, existing, self.report) if existing else own
        kept = self._track_placed(stage, sounds.placed if sounds else [], bool(existing))
        self._plan_scene(existing, records, kept)
        renamed = {ours.entity: theirs.entity for ours, theirs in zip(own, records, strict=True)}
        name = self._id_of(self.scene, is_sound=False)
        records += [
            Record(e, AUDIO_SOURCE, {"sound": self.assets.root / k.sound}) for e, k in kept.items() if k.sound
        ]
        self._plan_code(controls(fitted, name, records, renamed, self.generation, self._id_of))
        if self.generation is not Generation.TYPESCRIPT and any(
            record.values.get("sound") or record.values.get("sounds") for record in records
        ):
            export.findings.append(Finding(Fit.WITH_CODE, "The sounds, which a text scene cannot name."))
        export.findings.sort(key=lambda finding: list(Fit).index(finding.fit))
        for finding in (finding for finding in export.findings if finding.fit in _CODES):
            message = f"{finding.fit.value}. {finding.message}"
            self.report.warning(self._place_of(finding), _CODES[finding.fit], message, finding.fix)
        return export

    def _generation(self) -> Generation:
        """The project's, unless the scene's suffix is another's."""
        own, suffix = project_settings(self.assets), self.scene.suffix.lower()
        if suffix not in SUFFIXES:
            raise Refused.file(
                self.scene, "unknown-format", "That is no scene's name.", "End it in .ts or .ogt."
            )
        if (suffix == ".ts") == self.assets.is_typescript:
            self._check_place()
            return own.generation
        if own.engine:
            message = f"The project's release ({own.release}) does not load {suffix} scenes."
            fix = f"For this project, end the name in {'.ogt' if suffix == '.ts' else '.ts'}."
            self.report.warning(Place(str(self.scene)), "other-release", message, fix)
        return Generation.TYPESCRIPT if suffix == ".ts" else Generation.LATE_TEXT

    def _check_place(self) -> None:
        assets = self.assets
        is_cooked = (
            assets.is_declaration(self.scene)
            if assets.is_typescript
            else self.scene.is_relative_to(assets.root)
        )
        if not is_cooked and self.scene.is_relative_to(assets.project):
            folder = assets.new_path("scenes", "mix").parent.relative_to(assets.project).as_posix()
            message = "Origin's cook does not look in this folder, so the game cannot load the scene."
            self.report.warning(Place(str(self.scene)), "not-cooked", message, f"Put it under {folder}/.")

    def _read_mix(self) -> Mix:
        found = Report(self.document.problems)
        mix = read_mix(self.document, self.assets, found)
        found.refuse_errors()
        self.report += found
        return mix

    def _existing_scene(self) -> Document | None:
        if not self.scene.is_file() or holds(self.scene, b""):
            check_output(self.scene, _NEW_SCENE)
            return None
        scene = load(self.scene)
        if scene.type != "scene":
            message = f"`{self.scene.name}` is not a scene, so it was not changed."
            raise Refused.file(self.scene, "overwrites-input", message, "Give the scene another name.")
        scene.problems.refuse_errors()
        if self.assets.document(self.scene).text != scene.text:
            raise Refused.file(
                self.scene, "unsaved", f"`{self.scene.name}` has unsaved edits.", "Save it first."
            )
        return scene

    def _games_names(self) -> set[str]:
        return {entity.name or "" for scene in self._other_scenes() for entity in merging.entities_of(scene)}

    def _other_scenes(self) -> Iterator[Document]:
        """Another export stands in for this one, and is never loaded with it."""
        for path in walk_files(self.assets.project):
            if path != self.scene and path not in self.receipts and kind_on_disk(path) == "scene":
                with suppress(Refused):  # `check` reports it
                    yield self.assets.document(path)

    def _track_placed(self, stage: Stage | None, placed: list[Placed], exists: bool) -> dict[str, FromStage]:
        """Returns the sources and zones of earlier exports that stay. Only its own stage takes one away."""
        name = self.assets.name_of(Path(stage.file)) if stage else ""
        own = {
            each.name: FromStage(name, self.assets.name_of(each.sound) if each.sound else "")
            for each in placed
        }
        loaded = (
            {entity.name for entity in stage.entities if entity.entry.file == str(self.scene)}
            if stage
            else ()
        )
        kept = {
            entity: origin
            for entity, origin in self.last.placed.items()
            if exists and entity not in own and (origin.stage != name or entity in loaded)
        }
        self.export.receipt = self.export.receipt._replace(placed=kept | own)
        return kept

    def _plan_scene(self, existing: Document | None, records: list[Record], kept: Iterable[str]) -> None:
        tree = merging.tree_of(records, written_fields(records, self.generation, self._id_of))
        heads = {f"entity {quote(entity)}" for entity in kept}
        tree = {head: node for head, node in self.last.scene.items() if head in heads} | tree
        self.export.receipt = self.export.receipt._replace(scene=tree)
        if existing is None:
            text = text_for(self.scene, new_file("scene", *(merging.text_of(*top) for top in tree.items())))
            self._will_write(self.scene, b"" if self.scene.exists() else None, text)
            return
        base = merging.as_found(existing, self.last.scene, tree) if self.discard_edits else self.last.scene
        merged = merging.merge(existing, base, tree, self.generation.is_late, self.report)
        merged = merging.with_old_buses_aside(merged, records, self.report)
        self._will_write(self.scene, existing.text.encode(), merged.text)

    def _plan_code(self, text: str) -> None:
        path, seen = self.export.code, None
        try:
            seen = path.read_bytes() if os.path.lexists(path) else None
        except OSError as error:
            message = f"`{path.name}` cannot be read ({error.strerror})."
            raise Refused.file(path, "unreadable", message, "Move it away.") from error
        is_ours = self.last.code and (self.discard_edits or _hash(seen or b"") == self.last.code)
        if seen is None or is_ours or _hash(seen) == _hash(text.encode()):
            self.export.receipt = self.export.receipt._replace(code=_hash(text.encode()))
            self._will_write(path, seen, text)
        elif _hash(text.encode()) != self.last.code:
            message = (
                f"`{path.name}` was written or edited by hand, so it is kept, and lacks the mix's changes."
            )
            self.report.warning(Place(str(path)), "hand-edit", message, "Move it away, and export again.")

    def _will_write(self, path: Path, seen: bytes | None, text: str) -> None:
        if seen != text.encode():
            self.export.files[path] = seen, text.encode()

    def _id_of(self, path: Path, *, is_sound: bool = True) -> str:
        """What the game calls a file. A raw sound gets the import that it needs for an id."""
        if path not in self.ids:
            self.ids[path] = self._new_id(path, is_sound)
        return self.ids[path]

    def _new_id(self, path: Path, is_sound: bool) -> str:
        assets = self.assets
        if self.generation is not Generation.TYPESCRIPT or assets.is_declaration(path):
            return assets.name_of(path)
        if not (assets.is_typescript and is_sound):  # as `convert` will name it
            inside = path.is_relative_to(assets.root)
            name = Path(assets.name_of(path) if inside else path.name)
            return f"{BASE_MODULE}/{name.with_suffix('').as_posix()}"
        if path not in assets.imports:
            source = f"source {quote(Path(os.path.relpath(path, assets.project)).as_posix())}"
            declaration = assets.settings_path(path)
            if declaration in self.export.files:  # two sounds of one stem
                declaration = declaration.with_stem(f"{path.stem}-{path.suffix[1:]}")
            self._will_write(
                declaration, None, text_for(declaration, new_file("import", source, block("sound")))
            )
            return assets.name_of(declaration)
        return assets.name_of(assets.imports[path])

    def _place_of(self, finding: Finding) -> Located:
        heads = [head for head in finding.heads if head]
        nearest = (blocks.find(self.document.root, heads[:count]) for count in range(len(heads), 0, -1))
        return finding.place or next(filter(None, nearest), Place(self.document.file))


def _hash(content: bytes) -> str:
    """A checkout may have changed the line ends."""
    return xxhash.xxh3_64_hexdigest(content.replace(b"\r\n", b"\n"))
