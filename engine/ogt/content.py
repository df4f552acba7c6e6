"""Where a TypeScript project keeps its declarations, and the ids that they go by."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.ogt.document import Document
from engine.ogt.fence import leads_out

CONTENT_FOLDER = "content"
BASE_MODULE = "base"
SKIPPED = frozenset({"cooked", "dist", "node_modules", "og-out"})
"""The cook passes over these names at any depth, and over those that start with a dot."""
MAX_BYTES = 1 << 20
"""Of a declaration. It is the cook's limit."""

IMPORT_KINDS = {
    **dict.fromkeys((".wav", ".flac", ".ogg", ".opus", ".mp3"), "sound"),
    **dict.fromkeys((".gltf", ".glb", ".obj", ".fbx", ".vox"), "model"),
    **dict.fromkeys((".tmj", ".ldtk"), "tilemap"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".webp"), "texture"),
    **dict.fromkeys((".ttf", ".otf"), "font"),
    ".riv": "rive",
}
"""The `kind` of a `file.import`, by the suffix of its raw file."""

_COMMENT_LINE = re.compile(r"^[ \t]*+(//|/?\*).*", re.MULTILINE)
_CALL = re.compile(r"""\b(?:file\s*+(?:\.\s*+|\[\s*+["'])([A-Za-z]\w*+)["'\]\s]*+|defineProject\s*+)[(<]""")


@dataclass(frozen=True)
class Modules:
    roots: Mapping[str, Path]
    """By id. The project's own folder is `base`."""
    dependencies: Mapping[str, tuple[str, ...]]
    """The `dependsOn` of each module that `project.ts` lists."""

    @classmethod
    def of(cls, project: Path, source: Document | None) -> "Modules":
        """`source` is its `project.ts`."""
        roots, dependencies = {BASE_MODULE: project}, {}
        for module in source.root.all("module") if source else ():
            root = module.first("root")
            if module.name and root and root.name is not None and root.name.isprintable():
                if leads_out(project, project / root.name):
                    continue
                roots[module.name] = Path(os.path.realpath(project / root.name))
                dependencies[module.name] = tuple(line.name or "" for line in module.all("dependsOn"))
        return cls(roots, dependencies)

    def holding(self, path: Path) -> str | None:
        """The module whose `content/` a path is in."""
        inside = [id for id, root in self.roots.items() if path.is_relative_to(root / CONTENT_FOLDER)]
        return max(inside, key=lambda id: len(self.roots[id].parts), default=None)

    def root_for(self, path: Path) -> Path:
        """Where a declaration's paths to raw files start."""
        return self.roots[self.holding(path) or BASE_MODULE]

    def id_of(self, path: Path) -> str | None:
        """None for what is no declaration."""
        module = self.holding(path) if path.suffix.lower() == ".ts" else None
        if module is None or path.stem.lower().endswith(".d"):
            return None
        parts = path.with_suffix("").relative_to(self.roots[module] / CONTENT_FOLDER).parts
        return "/".join((module, *parts)) if parts and not any(map(is_skipped, parts[:-1])) else None

    def path_of(self, id: str) -> Path | None:
        """Where the declaration of an id is, or would be. None for what is no id."""
        module, _, rest = id.partition("/")
        if module not in self.roots or any(part in ("", ".", "..") for part in rest.split("/")):
            return None
        stem = self.roots[module] / CONTENT_FOLDER / PurePosixPath(rest)
        spellings = [stem.with_name(stem.name + suffix) for suffix in (".ts", ".TS", ".Ts")]
        return next(filter(os.path.isfile, spellings), spellings[0])

    def files_apart(self) -> Iterator[Path]:
        """Of the modules that a search of the project misses: those outside it, or in a skipped folder."""
        base = self.roots[BASE_MODULE]
        for root in dict.fromkeys(self.roots.values()):
            if not root.is_relative_to(base) or any(map(is_skipped, root.relative_to(base).parts)):
                yield from self.files(root)

    def files(self, *roots: Path) -> Iterator[Path]:
        """Everything that the cook looks at in the `content/` of some modules, or of all. Links count."""
        for root in roots or dict.fromkeys(self.roots.values()):
            for parent, folders, names in os.walk(root / CONTENT_FOLDER):
                folders[:] = sorted(name for name in folders if not is_skipped(name))
                links = [name for name in folders if Path(parent, name).is_symlink()]
                yield from (Path(parent, name) for name in sorted(names + links) if not is_skipped(name))


def declared_kind(text: str) -> str:
    """The kind that a TypeScript file seems to declare, without parsing it."""
    call = _CALL.search(_COMMENT_LINE.sub("", text))
    return (call[1] or "project") if call else ""


def declared_kind_of(path: Path, unsaved: Document | None = None) -> str:
    """Nothing if it declares none or cannot be read."""
    if unsaved:
        return unsaved.type
    try:
        with path.open(encoding="utf-8", errors="replace") as stream:
            return declared_kind(stream.read(MAX_BYTES))
    except OSError:
        return ""


def is_skipped(name: str) -> bool:
    return name.startswith(".") or name in SKIPPED
