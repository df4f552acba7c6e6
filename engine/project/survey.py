"""What lies under some paths: what will be read, what will not, and what is in the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.project.checks import is_checked
from engine.project.listing import project_of, real_path, walk_files


@dataclass
class Survey:
    files: dict[Path, Assets] = field(default_factory=dict)
    """Each by its real path, with the project that it was found in."""
    unread: list[Path] = field(default_factory=list)
    """Of kinds that Playbench does not read."""
    problems: Report = field(default_factory=Report)


def survey(paths: Iterable[Path]) -> Survey:
    """A file that is named outright counts whatever its kind, so that checking it says why it is not read."""
    found, project_of_folder = Survey(), cache(project_of)
    for path in paths:
        if not path.is_dir():
            found.files.setdefault(real_path(path), project_of(path))
        for file in walk_files(path.absolute(), found.problems):
            assets = project_of_folder(file.parent)
            if is_checked(file, assets):
                found.files.setdefault(real_path(file), assets)
            else:
                found.unread.append(file)
    return found
