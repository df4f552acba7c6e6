"""The three generations of Origin's projects, and how a folder shows which it is."""

import re
from enum import Enum
from functools import lru_cache
from itertools import islice
from pathlib import Path

PROJECT_FILE = "project.ogt"
MARKER_FILE = "og-project.json"
PROJECT_SOURCE = "project.ts"
MARKERS = (MARKER_FILE, PROJECT_FILE)
"""Either makes a folder a project. With both, the first counts."""

RELEASE = re.compile(r"(\d{1,6})\.(\d{1,6})\.\d{1,6}(-[\w.]+)?|dev\.\d{8}\.\d+")

_LATE_WORD = re.compile(
    rb"^[ \t]*(ReactiveFallback|ReactiveSequence|Sequence|Inverter|ForceSuccess|entry|utility|use)[ \t]", re.M
)
_EARLY_WORD = re.compile(rb"^[ \t]*(selector|sequence|steps|invert|succeed|enter)[ \t]", re.M)
_BEHAVIOUR = re.compile(rb"^[ \t]*type[ \t]+behaviour\b", re.M)
_FILES_ASKED, _BYTES_ASKED = 2000, 64 << 10


class Generation(Enum):
    EARLY_TEXT = "early-text"
    LATE_TEXT = "late-text"
    TYPESCRIPT = "typescript"

    @property
    def title(self) -> str:
        return "TypeScript" if self is Generation.TYPESCRIPT else self.value.replace("-", " ")

    @property
    def engine(self) -> str:
        """The release that a new project of this generation names."""
        return "0.1.0" if self is Generation.EARLY_TEXT else "0.9.0"

    @property
    def is_late(self) -> bool:
        """It has what came after 0.1.0: `use`, `action`, `utility`, areas, links, crowds and layers."""
        return self is not Generation.EARLY_TEXT


def is_project(folder: Path) -> bool:
    return any((folder / marker).is_file() for marker in MARKERS)


def text_generation(engine: str, assets: Path) -> Generation:
    """That of a `project.ogt` which names a release. For 0.8, the words of its behaviours decide."""
    release = RELEASE.fullmatch(engine)
    if release is None:
        return Generation.EARLY_TEXT
    number = (int(release[1]), int(release[2])) if release[1] else None
    if number == (0, 8):
        return _by_words(assets)
    return Generation.EARLY_TEXT if number and number < (0, 8) else Generation.LATE_TEXT


@lru_cache(maxsize=16)
def _by_words(assets: Path) -> Generation:
    """Worked out once, so that an edit cannot change a project's generation under the editor."""
    votes = 0
    for path in islice(assets.rglob("*.[oO][gG][tT]"), _FILES_ASKED):
        try:
            with path.open("rb") as stream:
                text = stream.read(_BYTES_ASKED)
        except OSError:
            continue  # checking that file says why
        if _BEHAVIOUR.search(text):
            votes += bool(_LATE_WORD.search(text)) - bool(_EARLY_WORD.search(text))
    return Generation.EARLY_TEXT if votes < 0 else Generation.LATE_TEXT
