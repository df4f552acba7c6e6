"""A copy of a glTF in which some nodes have no mesh.

No navmesh file can pick nodes, but every release of Origin bakes such a copy. It notes what it was made from.
"""

import json
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import xxhash

from engine.level.files import file_beside
from engine.level.gltf.container import Gltf
from engine.level.gltf.nodes import NO_PARENT, Hierarchy, instances, read_hierarchy
from engine.level.gltf.primitives import surfaces_of
from engine.level.gltf.writer import data_uri, pack_glb
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt

_NOTE = "playbench"


class ModelNode(NamedTuple):
    name: str
    """Unique in its model: the second `Wall` is `Wall #2`."""
    parent: str | None
    triangles: int
    """With all below it."""
    is_hidden: bool


class CopyNote(msgspec.Struct, rename="camel", frozen=True):
    source: str
    """The name of a file beside the copy."""
    digest: str
    left_out: tuple[str, ...]


def list_nodes(gltf: Gltf) -> list[ModelNode]:
    """Those with triangles at or below them, parents first."""
    hierarchy = read_hierarchy(gltf)
    names, visible, triangles = _unique_names(hierarchy), set(hierarchy.visible), Counter[int]()
    for index in reversed(hierarchy.in_scene):
        if (node := hierarchy.nodes[index]).mesh is not None:
            own = sum(surface.claimed_triangles for surface in surfaces_of(gltf, node.mesh))
            triangles[index] += own * len(instances(gltf, node))
        if (parent := int(hierarchy.parents[index])) != NO_PARENT:
            triangles[parent] += triangles[index]
    return [
        ModelNode(name, names.get(int(hierarchy.parents[index])), triangles[index], index not in visible)
        for index, name in names.items()
        if triangles[index]
    ]


def copy_without(source: Path, left_out: Collection[str]) -> bytes:
    """For a file beside the source, with its suffix. All below those nodes goes too. Raises `Refused`."""
    gltf = Gltf(source)
    hierarchy = read_hierarchy(gltf)
    indices = {name: index for index, name in _unique_names(hierarchy).items()}
    for name in left_out:
        if name not in indices:
            meant = nearest_name(name, indices)
            fix = f"Did you mean `{meant}`?" if meant else "`playbench import --json` lists the nodes."
            raise Refused.file(source, "unknown-node", f"No node is called {excerpt(name)}.", fix)
    removed = set(hierarchy.below(*map(indices.__getitem__, left_out)))
    if all(hierarchy.nodes[index].mesh is None for index in set(hierarchy.visible) - removed):
        message = "That would leave nothing of the model."
        raise Refused.file(source, "empty-model", message, "Delete its `model` line instead.")
    document = json.loads(gltf.text)
    for index in removed:
        for key in ("mesh", "skin", "weights", "extensions"):
            document["nodes"][index].pop(key, None)
    for buffer in document.get("buffers", ()):
        if uri := buffer.get("uri"):  # the next export of the source would overwrite a shared buffer
            buffer["uri"] = data_uri(gltf.resource(uri))
    note = CopyNote(source.name, _digest(gltf), tuple(sorted(left_out)))
    document["asset"]["extras"] = {_NOTE: msgspec.to_builtins(note)}
    text = json.dumps(document, separators=(",", ":")).encode()
    return pack_glb(text, bytes(gltf.binary or b"")) if source.suffix.lower() == ".glb" else text


def origin_of(gltf: Gltf) -> tuple[Path, CopyNote] | None:
    """What a partial copy was made from. Once that file is gone, it is a model like any other."""
    extras = gltf.root.asset.extras
    with suppress(msgspec.ValidationError, Refused):
        if isinstance(extras, dict):
            note = msgspec.convert(extras.get(_NOTE), CopyNote)
            return file_beside(gltf.path, note.source), note
    return None


def is_stale(source: Path, note: CopyNote) -> bool:
    try:
        return _digest(Gltf(source)) != note.digest
    except Refused:
        return True


def check_copy(gltf: Gltf, report: Report) -> list[Path]:
    """Warn if it is a partial copy of a model that has changed. Returns the file to watch for that."""
    origin = origin_of(gltf)
    if origin and is_stale(*origin):
        message = f"This is a partial copy of `{origin[0].name}`, which has changed since."
        fix = "Select the model in the Navmesh workspace, and press Copy again."
        report.warning(Place(str(gltf.path)), "stale-copy", message, fix)
    return [origin[0]] if origin else []


def _digest(gltf: Gltf) -> str:
    digest = xxhash.xxh3_64(gltf.text.replace(b"\r\n", b"\n"))  # Git may change a .gltf's line ends
    digest.update(gltf.binary or b"")
    for buffer in gltf.root.buffers:
        if buffer.uri:
            digest.update(gltf.resource(buffer.uri))
    return digest.hexdigest()


def _unique_names(hierarchy: Hierarchy) -> dict[int, str]:
    names, seen = {}, Counter[str]()
    for index in hierarchy.in_scene:
        name = wanted = hierarchy.name(index)
        while seen[name]:
            seen[wanted] += 1
            name = f"{wanted} #{seen[wanted]}"
        names[index], seen[name] = name, 1
    return names
