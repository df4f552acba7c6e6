"""What each export wrote, so that the next can tell it from edits made by hand.

It is kept in the project's own folder, to be committed with the scene and shared by a team.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from engine.editor.mix.scenes.merging import Tree
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused
from engine.ogt.saving import holds, write_file

_NAME = "exports.json"
_DEPTH = 3


class FromStage(NamedTuple):
    """Where a source or a zone came from, and the source's sound. Both are as `Assets.name_of` gives them."""

    stage: str
    sound: str


class Receipt(NamedTuple):
    mix: Path
    scene: Tree
    code: str = ""
    """A hash of the controls, if they were written."""
    placed: Mapping[str, FromStage] = {}
    """By entity."""


def read_receipts(assets: Assets) -> dict[Path, Receipt]:
    """By scene, the latest last. Raises `Refused`."""
    path = assets.own_folder / _NAME
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return {
            _absolute(assets, scene): Receipt(
                _absolute(assets, row["mix"]),
                _checked(row["scene"]),
                row["code"],
                {name: FromStage(*map(str, each)) for name, each in row["placed"].items()},
            )
            for scene, row in stored.items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        message = f"`{_NAME}`, the record of earlier exports, cannot be read."
        fix = "Restore it, or delete it: all that differs in an exported scene then counts as edited by hand."
        raise Refused.file(path, "bad-json", message, fix, getattr(error, "lineno", 1)) from error


def keep_receipt(assets: Assets, scene: Path, receipt: Receipt) -> None:
    others = {path: each for path, each in read_receipts(assets).items() if path != scene and path.exists()}
    rows = {
        _relative(assets, path): each._asdict() | {"mix": _relative(assets, each.mix)}
        for path, each in (others | {scene: receipt}).items()
    }
    if not holds(assets.own_folder / _NAME, content := (json.dumps(rows, indent=1) + "\n").encode()):
        write_file(assets.own_folder / _NAME, content)


def _checked(tree: Tree, depth: int = _DEPTH) -> Tree:
    if not depth or not all(head.strip() for head in tree):
        raise ValueError("not a tree of blocks")
    return {head: node if isinstance(node, str) else _checked(node, depth - 1) for head, node in tree.items()}


def _relative(assets: Assets, path: Path) -> str:
    return Path(os.path.relpath(path, assets.project)).as_posix()


def _absolute(assets: Assets, name: str) -> Path:
    return Path(os.path.normpath(assets.project / name))
