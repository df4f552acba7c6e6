"""What a conversion writes: each new file with its text, or the old file that it copies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.content import IMPORT_KINDS
from engine.ogt.document import Document
from engine.ogt.generation import MARKER_FILE, PROJECT_FILE, PROJECT_SOURCE, Generation
from engine.ogt.parser import loads
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.spelling import block, new_file, quote
from engine.ogt.typescript.declaration import Declaration
from engine.ogt.typescript.kinds.table import KINDS
from engine.project.conversion.documents import as_declaration, as_text, not_carried
from engine.project.conversion.plan import Plan
from engine.project.conversion.project_files import for_generation, marker_text
from engine.project.conversion.words import reworded
from engine.project.file_types import OWN_TYPES
from engine.project.game_fields.records import game_fields
from engine.project.listing import is_ogt
from engine.project.references import layout_path, retargeted


class Converter:
    def __init__(self, assets: Assets, files: list[Path], generation: Generation) -> None:
        self.assets, self.generation, self.report = assets, generation, Report()
        self.to_typescript = generation is Generation.TYPESCRIPT
        self.plan = Plan(assets, files, self.to_typescript)
        self.game_records = {schema.name for schema in game_fields(assets).schemas}

    def text_of(self, document: Document) -> str:
        """Of a sound document of one of the game's kinds."""
        if isinstance(document, Declaration):
            if self.to_typescript:
                return document.text
            return reworded(as_text(document, self.plan, self.report), self.generation).text
        document = reworded(document, self.generation)
        if not self.to_typescript:
            return document.text
        if document.type == "import":
            raw = Path(document.file).with_suffix("")
            document = edits.apply(document, edits.insert(document.root, f"source {quote(raw.name)}"))
        return as_declaration(document, self.plan, self.game_records, self.report)

    def project(self, files: list[Path]) -> dict[Path, str | Path]:
        """Each new file with its text, or the old file that it is a copy of."""
        assets, plan = self.assets, self.plan
        outputs: dict[Path, str | Path] = dict(self._project_files())
        markers = {
            assets.project / name
            for name in (MARKER_FILE, PROJECT_FILE, *[PROJECT_SOURCE] * assets.is_typescript)
        }
        documents = {
            path: self._read(path)
            for path in files
            if path not in markers and (is_ogt(path) or assets.is_declaration(path))
        }
        texts = {path: self.text_of(each) for path, each in documents.items() if each and each.type in KINDS}
        for path, document in documents.items():
            if document and document.type == "behaviour" and path in plan.moves:
                plan.moves[layout_path(path, assets)] = layout_path(plan.moves[path], assets)
            elif document and document.type == "import" and self.to_typescript:
                plan.moves[path] = plan.import_for(path.with_suffix(""))
        for path, document in documents.items():
            if document and document.type in OWN_TYPES:
                texts[path] = edits.apply(
                    document, *retargeted(document, assets, plan.moves | plan.raw_files)
                ).text
        for path in files:
            if path in texts and self._says_something(documents[path], texts[path]):
                is_same = not assets.unsaved.get(path) and texts[path] == getattr(
                    documents[path], "text", None
                )
                outputs[plan.moves.get(path, path)] = path if is_same else texts[path]
            elif path not in markers and path not in texts:
                outputs[self._place_of_copy(path, path in documents)] = (
                    assets.unsaved[path].text if path in assets.unsaved else path
                )
        outputs |= {path: text for path, text in self._imports(files) if path not in outputs}
        if assets.is_typescript != self.to_typescript and (assets.project / "src").is_dir():
            fix = "Change the names of assets there: TypeScript has ids, and text has paths."
            not_carried(
                self.report, Place(str(assets.project / "src")), "the game's code is copied as it is", fix
            )
        return outputs

    def _says_something(self, document: Document | None, text: str) -> bool:
        """Text needs no file for an import that has no settings."""
        if not (document and document.is_declaration and document.type == "import"):
            return True
        return "#" in text or any(entry.children for entry in loads(text).root.children)

    def _read(self, path: Path) -> Document | None:
        """None for one that is copied as it is, with a warning unless it is as good there as here."""
        changes_syntax = self.assets.is_typescript != self.to_typescript
        try:
            document = self.assets.document(path)
            is_known = document.type in KINDS or document.type in OWN_TYPES
            if is_known or not document.type:
                document.problems.refuse_errors()
        except Refused as refusal:
            not_carried(
                self.report,
                refusal.problems[0],
                refusal.problems[0].message.rstrip("."),
                "The file is copied as it is.",
            )
            return None
        is_games = path.is_relative_to(self.assets.root) or document.is_declaration
        if not is_known and is_games and changes_syntax:
            what = f"Playbench does not read `{document.type}`" if document.type else "it is computed"
            not_carried(
                self.report, Place(str(path)), what, "The file is copied as it is, outside what is cooked."
            )
        is_foreign = document.is_declaration != self.assets.is_typescript
        return document if document.type in OWN_TYPES or (is_known and is_games and not is_foreign) else None

    def _place_of_copy(self, path: Path, is_document: bool) -> Path:
        if not is_document:
            return self.plan.moves.get(path, path)
        return (
            self.plan.set_aside(path)
            if self.to_typescript and path.is_relative_to(self.assets.root)
            else path
        )

    def _imports(self, files: list[Path]) -> Iterator[tuple[Path, str]]:
        """A raw file counts only once it is declared, and the game's code may load any of them."""
        if not self.to_typescript:
            return
        for path in files:
            if path.is_relative_to(self.assets.root) and path.suffix.lower() in IMPORT_KINDS:
                self.plan.import_for(path)
        for raw, declaration in list(self.plan.imports.items()):
            if kind := IMPORT_KINDS.get(raw.suffix.lower()):
                yield declaration, self.text_of(loads(new_file("import", block(kind)), f"{raw}.ogt"))

    def _project_files(self) -> Iterator[tuple[Path, str]]:
        assets, settings = self.assets, project_settings(self.assets)
        settings = replace(settings, name=settings.name or assets.project.name)
        document = assets.document(
            assets.project / (PROJECT_SOURCE if assets.is_typescript else PROJECT_FILE)
        )
        document.problems.refuse_errors()
        text = as_text(document, self.plan, self.report) if isinstance(document, Declaration) else document
        text = for_generation(text, settings, self.generation)
        if self.to_typescript:
            yield assets.project / MARKER_FILE, marker_text(settings.name)
            yield assets.project / PROJECT_SOURCE, as_declaration(text, self.plan, (), self.report)
        else:
            yield assets.project / PROJECT_FILE, text.text
