"""What a conversion writes: each new file with its text, or the old file that it copies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.content import IMPORT_KINDS
from engine.ogt.document import Document
from engine.ogt.generation import MARKER_FILE, MARKERS, PROJECT_FILE, PROJECT_SOURCE, Generation
from engine.ogt.parser import loads
from engine.ogt.problems import Located, Place, Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.spelling import block, new_file, quote
from engine.ogt.typescript.declaration import Declaration
from engine.ogt.typescript.kinds.table import KINDS
from engine.project.conversion.documents import as_declaration, as_text, not_carried
from engine.project.conversion.node_names import changed_names, following
from engine.project.conversion.plan import Plan
from engine.project.conversion.project_files import for_generation, marker_text
from engine.project.conversion.rewording import reworded
from engine.project.file_types import OWN_TYPES
from engine.project.game_fields.records import game_fields
from engine.project.listing import is_ogt, real_path
from engine.project.references import layout_path, retargeted


class Converter:
    def __init__(self, assets: Assets, files: list[Path], generation: Generation) -> None:
        self.assets, self.generation, self.report = assets, generation, Report()
        self.to_typescript = generation is Generation.TYPESCRIPT
        self.plan = Plan(assets, files, self.to_typescript)
        self._changes_syntax = assets.is_typescript != self.to_typescript
        self._game_records = {schema.name for schema in game_fields(assets).schemas}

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
            source = f"source {quote(Path(document.file).stem)}"
            document = edits.apply(document, edits.insert(document.root, source))
        return as_declaration(document, self.plan, self._game_records, self.report)

    def project(self, files: list[Path]) -> dict[Path, str | Path]:
        assets, plan = self.assets, self.plan
        outputs: dict[Path, str | Path] = dict(self._project_files())
        markers = (*MARKERS, PROJECT_SOURCE) if assets.is_typescript else MARKERS
        files = [path for path in files if path.parent != assets.project or path.name not in markers]
        documents = {path: document for path in files if (document := self._read(path))}
        texts = {path: self.text_of(each) for path, each in documents.items() if self._is_games(path, each)}
        for path in texts:
            if documents[path].type == "import" and self.to_typescript:
                plan.moves[path] = plan.import_for(path.with_suffix(""))
            elif documents[path].type == "behaviour" and path in plan.moves:
                plan.moves[layout_path(path, assets)] = layout_path(plan.moves[path], assets)
        minds = [
            (documents[path], text) for path, text in texts.items() if documents[path].type == "behaviour"
        ]
        names = {} if self.to_typescript else changed_names(minds, assets)  # a declaration keeps the old ones
        moves = plan.moves | plan.raw_files
        moves = {real_path(old): new for old, new in moves.items()} | moves  # names lead through links
        for path in documents.keys() - texts.keys():  # once it is known where everything goes
            renames = retargeted(documents[path], assets, moves)
            nodes = following(documents[path], names) if documents[path].type == "stage" else ()
            texts[path] = edits.apply(documents[path], *renames, *nodes).text
        for path in files:
            place, text = plan.moves.get(path, path), texts.get(path)
            if text is None or text == documents[path].text:
                outputs[place] = assets.unsaved[path].text if path in assets.unsaved else path
            elif path not in plan.raw_files or _has_settings(text):
                outputs[place] = text
        outputs |= {path: text for path, text in self._imports(files) if path not in outputs}
        if self._changes_syntax and (code := assets.project / "src").is_dir():
            fix = "Change the names of assets there: TypeScript has ids, and text has paths."
            not_carried(self.report, Place(str(code)), "the game's code is copied as it is", fix)
        return outputs

    def _is_games(self, path: Path, document: Document) -> bool:
        """The others are Playbench's own, which stay `.ogt` and only have their references rewritten."""
        is_asset = (
            document.is_declaration if self.assets.is_typescript else path.is_relative_to(self.assets.root)
        )
        return is_asset and document.type not in OWN_TYPES

    def _read(self, path: Path) -> Document | None:
        """None for a file that is copied as it is."""
        if not (is_ogt(path) or self.assets.is_declaration(path)):
            return None
        try:
            document = self.assets.document(path)
            if document.type in ("", *KINDS, *OWN_TYPES):
                document.problems.refuse_errors()
        except Refused as refusal:
            self._leave(path, refusal.problems[0], refusal.problems[0].message.rstrip("."))
            return None
        if document.type in (*KINDS, *OWN_TYPES):
            return document
        if self._changes_syntax and self._is_games(path, document):
            what = f"Playbench does not read `{document.type}`" if document.type else "it is computed"
            self._leave(path, Place(str(path)), what)
        return None

    def _leave(self, path: Path, at: Located, why: str) -> None:
        is_refused = self.to_typescript and path.is_relative_to(self.assets.root)
        place = self.plan.moves[path] = self.plan.set_aside(path) if is_refused else path
        name = place.relative_to(self.assets.project).as_posix()
        not_carried(self.report, at, why, f"The file is copied as it is, to {name}.")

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
        create = None if self.generation.is_late else document.root.first("create")
        for line in (line for line in (create.children if create else ()) if line.key != "form"):
            not_carried(self.report, line, f"`{line.key}`, as early text has no `create`")
        text = for_generation(text, settings, self.generation)
        if self.to_typescript:
            yield assets.project / MARKER_FILE, marker_text(settings.name)
            yield assets.project / PROJECT_SOURCE, as_declaration(text, self.plan, (), self.report)
        else:
            yield assets.project / PROJECT_FILE, text.text


def _has_settings(text: str) -> bool:
    """Text needs no file for an import that says nothing."""
    return "#" in text or any(entry.children for entry in loads(text).root.children)
