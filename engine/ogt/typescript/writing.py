"""A whole declaration, written from `.ogt`."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from engine.ogt.document import Document, Entry
from engine.ogt.parser import loads
from engine.ogt.problems import Refused
from engine.ogt.tokens import TokenKind
from engine.ogt.typescript.kinds.table import KINDS
from engine.ogt.typescript.lifting import Lifter, all_lifted
from engine.ogt.typescript.printing import AUTHOR_MODULE, Style
from engine.ogt.typescript.values import Ref


class FileLifter(Lifter):
    """It carries every comment: those that belong to no entry go with the next that is taken."""

    def __init__(self, document: Document, game_records: Collection[str] = ()) -> None:
        super().__init__(game_records)
        self.document, self.has_refs = document, False
        self.gathered: dict[Entry, str] = {}

    def comments(self, entry: Entry) -> tuple[str, str]:
        return self.gathered.get(entry, ""), entry.comment_beside

    def ref(self, name: str) -> Ref:
        self.has_refs = True
        return Ref(name)

    def lift(self) -> Any:
        self.restart()
        return KINDS[self.document.type].lift(self.document.root, self)


def declaration_text(document: Document, lifter: FileLifter | None = None) -> str:
    """What has no place in it is then in `lifter.left_over`. The document's type must be one of `KINDS`."""
    lifter, style = lifter or FileLifter(document), Style()
    heading, ending = _gather(document, {each.entry for each in all_lifted(lifter.lift())}, lifter.gathered)
    data = lifter.lift() or {}
    is_project = document.type == "project"
    names = ["defineProject" if is_project else "file", *["ref"] * lifter.has_refs]
    call = "defineProject" if is_project else f"file.{document.type}"
    return "".join(
        [
            f"import {{ {', '.join(names)} }} from {style.string(AUTHOR_MODULE)};\n",
            style.above(heading, ""),
            f"export default {call}({style.value(data, '')});",
            style.above(ending, ""),
        ]
    )


def text_for(path: Path, text: str) -> str:
    """`.ogt` text in the syntax of the file that it is for. Raises `Refused` if that cannot hold it."""
    document = loads(text)
    if path.suffix.lower() != ".ts" or not document.type:
        return text
    lifter = FileLifter(document)
    written = declaration_text(document, lifter) if document.type in KINDS else ""
    if not written or lifter.left_over(document.root):
        what = lifter.left_over(document.root)[0].key if written else document.type
        raise Refused.file(path, "cannot-write", f"A declaration has no place for `{what}`.")
    return written


def _gather(document: Document, carriers: set[Entry], gathered: dict[Entry, str]) -> tuple[str, str]:
    """Shares out the comments, and returns those that open and close the file."""
    by_line = {entry.line: entry for entry in carriers}
    first = document.root.children[0].line if document.root.children else len(document.lines) + 1
    heading: list[str] = []
    waiting: list[str] = []
    for line in range(1, len(document.lines) + 1):
        if line in by_line:
            gathered[by_line[line]], waiting = "\n".join(waiting), []
        elif (tokens := document.tokens(line)) and tokens[-1].kind is TokenKind.COMMENT:
            (heading if line < first else waiting).append(tokens[-1].spelling[1:].removeprefix(" ").rstrip())
    return "\n".join(heading), "\n".join(waiting)
