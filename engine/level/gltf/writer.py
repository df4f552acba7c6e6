"""Writing glTF: a mesh for other engines, or any document built from arrays."""

import base64
import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.level.gltf.container import (
    BINARY_CHUNK,
    CHUNK_HEADER,
    GLB_HEADER,
    GLB_MAGIC,
    GLB_VERSION,
    JSON_CHUNK,
)
from engine.level.gltf.schema import COMPONENT_TYPES, LANES
from engine.level.mesh import Mesh

Colour = tuple[float, float, float, float]

_GREY = (0.8, 0.8, 0.8, 1.0)
_CODES = {np.dtype(storage): code for code, storage in COMPONENT_TYPES.items()}
_TYPES = {lanes: name for name, lanes in LANES.items()}


class GltfBuilder:
    """`json` is the document in glTF's own words; arrays go into its one buffer."""

    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Playbench"}}
        self._buffer = bytearray()

    def add(self, collection: str, **item: Any) -> int:
        """Append to a top-level list, such as `nodes`, and return the index."""
        self.json.setdefault(collection, []).append(item)
        return len(self.json[collection]) - 1

    def view(self, data: bytes, **fields: Any) -> int:
        index = self.add(
            "bufferViews", buffer=0, byteOffset=len(self._buffer), byteLength=len(data), **fields
        )
        self._buffer += _padded(data, b"\0")
        return index

    def accessor(self, values: ArrayLike, storage: str = "f4", **fields: Any) -> int:
        """An element for each row of `values`."""
        rows = np.asarray(values, storage)
        rows = rows.reshape(len(rows), -1)
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes()),
            componentType=_CODES[rows.dtype],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
            **fields,
        )

    def material(self, colour: Colour, name: str = "") -> int:
        """A matte one, of a linear colour."""
        look = {"baseColorFactor": list(colour), "metallicFactor": 0}
        mode = "OPAQUE" if colour[3] == 1 else "BLEND"
        return self.add("materials", name=name, pbrMetallicRoughness=look, alphaMode=mode)

    def as_glb(self) -> bytes:
        return pack_glb(self._text(), bytes(self._buffer))

    def as_gltf(self) -> bytes:
        return self._text(uri=data_uri(bytes(self._buffer)))

    def _text(self, **source: str) -> bytes:
        buffers = {"buffers": [{"byteLength": len(self._buffer), **source}]} if self._buffer else {}
        return json.dumps(self.json | buffers, separators=(",", ":")).encode()


def pack_glb(text: bytes, binary: bytes) -> bytes:
    chunks = [(JSON_CHUNK, _padded(text, b" ")), (BINARY_CHUNK, _padded(binary, b"\0"))]
    body = b"".join(CHUNK_HEADER.pack(len(data), kind) + data for kind, data in chunks if data)
    return GLB_HEADER.pack(GLB_MAGIC, GLB_VERSION, GLB_HEADER.size + len(body)) + body


def data_uri(data: bytes) -> str:
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def glb_bytes(mesh: Mesh, colour: Colour = _GREY, name: str = "") -> bytes:
    return _one_mesh(mesh, colour, name).as_glb()


def gltf_bytes(mesh: Mesh, colour: Colour = _GREY, name: str = "") -> bytes:
    """JSON with its buffer embedded."""
    return _one_mesh(mesh, colour, name).as_gltf()


def _one_mesh(mesh: Mesh, colour: Colour, name: str) -> GltfBuilder:
    builder, shown = GltfBuilder(), {}
    if len(mesh):
        vertices, indices = np.unique(mesh.corners.reshape(-1, 3), axis=0, return_inverse=True)
        primitive = {
            "attributes": {"POSITION": builder.accessor(vertices)},
            "indices": builder.accessor(indices, "u4"),
            "material": builder.material(colour),
        }
        shown["mesh"] = builder.add("meshes", name=name, primitives=[primitive])
    builder.json["scene"] = builder.add("scenes", nodes=[builder.add("nodes", name=name, **shown)])
    return builder


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)
