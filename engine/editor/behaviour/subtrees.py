"""Extracting the selection to a file of its own, and inlining a `use`."""

from pathlib import Path

from engine.ai import grammar
from engine.ai.editing import subtrees
from engine.ai.editing.change import outermost, refusal
from engine.ai.editing.node_names import names_in, with_names
from engine.ai.node import Node
from engine.ai.terms import Takes
from engine.editor.behaviour.actions import chosen
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.new_files import file_stem
from engine.editor.behaviour.palette import Offer

_SUBTREE = "subtree"


def extract(model: BehaviourModel, name: str) -> None:
    """The selection moves to a new file beside this one, and a `use` takes its place."""
    project, path = model.session.project, _new_path(model, name)
    text, change = subtrees.extract(model.editable(), chosen(model), path.stem, project.assets.name_of(path))
    with project.step(change.label):
        file = project.create(path, text)
        file.replace(
            "", with_names(file.document, file.document.root.all("tree"), names_in(outermost(chosen(model))))
        )
        model.apply(change)


def file_offers(model: BehaviourModel, typed: str) -> list[Offer]:
    """The file that `extract` would make."""
    fault = "" if file_stem(typed) else "Type its name."
    name = model.session.project.assets.name_of(_new_path(model, typed))
    help_text = "The selection moves to this file, and a `use` takes its place."
    return [Offer(typed, name, "new file", grammar.USE.icon, "green", help_text, fault)]


def _new_path(model: BehaviourModel, typed: str) -> Path:
    return model.session.project.unused(Path(model.editable().file).with_stem(file_stem(typed) or _SUBTREE))


def suggested_name(model: BehaviourModel) -> str:
    """What to offer as the new file's name."""
    first = chosen(model)[0]
    if not model.editable().generation.is_late:
        fix = 'If the game is newer, write `engine "0.9.0"` in project.ogt.'
        raise refusal(first, "This project is for Origin 0.1.0, which has no `use`.", fix)
    part = model.part(first)
    return part.name if isinstance(part, Node) and part.kind.takes is Takes.LABEL and part.name else _SUBTREE


def inline(model: BehaviourModel) -> None:
    model.apply(subtrees.inline(model.editable(), chosen(model)[-1]))
