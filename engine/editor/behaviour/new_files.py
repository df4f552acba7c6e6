"""Adding a behaviour to the project, from a template or from a file outside it. It starts unsaved."""

import re
from pathlib import Path

from engine.ai import grammar
from engine.ai.editing.fragments import parse_fragment
from engine.ai.editing.templates import TEMPLATES
from engine.ogt.parser import load
from engine.project.listing import is_ogt, type_line
from engine.project.session import Session


def new_behaviour(session: Session, template: str, name: str = "enemy") -> None:
    """In the words of the project's release."""
    settings, stem = session.project.settings, file_stem(name)
    text = TEMPLATES[template](stem, settings.flat)
    _add(session, stem, parse_fragment(text, grammar.dialect_of(settings.generation)).text)


def is_behaviour_file(path: Path) -> bool:
    return is_ogt(path) and type_line(path) == grammar.FILE_TYPE


def import_behaviour(session: Session, path: Path) -> None:
    """Raises `Refused` if it cannot be read."""
    _add(session, path.stem, load(path).text)


def file_stem(typed: str) -> str:
    return re.sub(r"[^\w -]+", "_", re.sub(r"\.(ogt|ts)$", "", typed.strip()))


def _add(session: Session, stem: str, text: str) -> None:
    """Beside the project's other behaviours."""
    project = session.project
    wanted = project.assets.new_path("ai", stem)
    folder = next((path.parent for path in project.files(grammar.FILE_TYPE)), wanted.parent)
    session.open(project.create(folder / wanted.name, text).path)
