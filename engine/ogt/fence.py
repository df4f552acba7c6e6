"""The files of a recording come from someone else, so nothing that they name may lie outside their folder."""

import os
from pathlib import Path

FENCED_SUFFIX = ".playbench-unpacked"
"""Ends the name of a folder that a recording was unpacked into."""


def leads_out(source: Path, target: Path) -> bool:
    """Whether `source` is in such a folder, and `target` is not."""
    if FENCED_SUFFIX not in str(source):
        return False
    fences = [folder for folder in (source, *source.parents) if folder.name.endswith(FENCED_SUFFIX)]
    return bool(fences) and not Path(os.path.realpath(target)).is_relative_to(os.path.realpath(fences[-1]))
