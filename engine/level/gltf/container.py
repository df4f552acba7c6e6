"""A `.gltf` or `.glb` file opened: its checked JSON, and the bytes of its buffers and views."""

import base64
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import meshopt

from engine.level.files import EXPORT_AGAIN, file_beside, parse_json, read_bytes
from engine.level.gltf.schema import (
    DRACO,
    INSTANCING,
    MESHOPT,
    QUANTIZATION,
    RATIFIED_MESHOPT,
    VISIBILITY,
    Meshopt,
    Root,
)
from engine.ogt.problems import Refused
from engine.ogt.tokens import excerpt

MAX_DECODED_BYTES = 768 << 20

GLB_MAGIC, GLB_VERSION, JSON_CHUNK, BINARY_CHUNK = b"glTF", 2, b"JSON", b"BIN\0"
GLB_HEADER = struct.Struct("<4sII")
CHUNK_HEADER = struct.Struct("<I4s")
LFS_POINTER = b"version https://git-lfs"

_UNDERSTOOD = (DRACO, INSTANCING, MESHOPT, QUANTIZATION, RATIFIED_MESHOPT, VISIBILITY)
_ONLY_LOOKS = ("material", "texture", "light", "technique")

Item = TypeVar("Item")


class Gltf:
    """Buffers are read when first needed. Every fault raises `Refused`."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        """`data` stands in for the file's bytes."""
        self.path = path
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._decoded_bytes = 0
        data = read_bytes(path) if data is None else data
        if data.startswith(LFS_POINTER):
            raise self.refusal("This is a Git LFS pointer, not the model.", "Run `git lfs pull`.")
        chunks = self._chunks(data) if data.startswith(GLB_MAGIC) else {JSON_CHUNK: memoryview(data)}
        self.binary, self.text = chunks.get(BINARY_CHUNK), bytes(chunks.get(JSON_CHUNK, b"")).rstrip(b"\0")
        self.root = parse_json(path, self.text, Root)
        self._check_support()

    @property
    def links(self) -> list[str]:
        """The names of the buffers and images that are not embedded."""
        uris = [buffer.uri for buffer in self.root.buffers] + [image.uri for image in self.root.images]
        return [unquote(uri) for uri in uris if uri and not uri.startswith("data:")]

    @property
    def files(self) -> list[Path]:
        """The file itself, and those of its links that are beside it."""
        found = [self.path]
        for name in self.links:
            with suppress(Refused):
                found.append(file_beside(self.path, name))
        return found

    def refusal(self, message: str, fix: str = EXPORT_AGAIN) -> Refused:
        return Refused.file(self.path, "bad-gltf", message, fix)

    def pick(self, items: Sequence[Item], index: int, what: str) -> Item:
        if index >= len(items):
            raise self.refusal(f"It refers to {what} {index}, but has only {len(items)}.")
        return items[index]

    def reserve(self, size: int, what: str) -> None:
        """Call it before allocating bytes on the file's word."""
        self._decoded_bytes += size
        if self._decoded_bytes > MAX_DECODED_BYTES:
            message = f"{what} takes the decoded data over the limit of {MAX_DECODED_BYTES >> 20} MiB."
            raise Refused.file(self.path, "too-large", message, "Use a simpler model.")

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            view = self.pick(self.root.buffer_views, index, "buffer view")
            packing = view.extensions.meshopt or view.extensions.ratified_meshopt
            stored = packing or view
            buffer, end = self._buffer(stored.buffer), stored.byte_offset + stored.byte_length
            if end > len(buffer):
                message = f"Buffer {stored.buffer} is cut short: it has {len(buffer):,} of {end:,} bytes."
                raise self.refusal(message, "Copy or export the model and its .bin file again.")
            data = buffer[stored.byte_offset : end]
            self._views[index] = self._unpack(index, packing, data) if packing else data
        return self._views[index]

    def resource(self, uri: str) -> bytes:
        """The bytes of a data URI, or of a file beside this one."""
        if uri.startswith("data:"):
            try:
                return base64.b64decode(uri.partition(",")[2])
            except ValueError as error:
                raise self.refusal("Its embedded data is damaged or cut short.") from error
        data = read_bytes(file_beside(self.path, unquote(uri)))
        self.reserve(len(data), excerpt(uri))
        return data

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.pick(self.root.buffers, index, "buffer").uri
            data = memoryview(self.resource(uri)) if uri else self.binary if index == 0 else None
            if data is None:
                raise self.refusal(f"Buffer {index} is missing: it has no `uri` and is not in the file.")
            self._buffers[index] = data
        return self._buffers[index]

    def _unpack(self, index: int, packing: Meshopt, data: memoryview) -> memoryview:
        self.reserve(packing.count * max(packing.byte_stride, 1), f"Buffer view {index}")
        try:
            rows = meshopt.decode_gltf_buffer(
                bytes(data), packing.count, packing.byte_stride, packing.mode, packing.filter
            )
        except (ValueError, RuntimeError) as error:
            raise self.refusal(f"The meshopt data of buffer view {index} is damaged.") from error
        return memoryview(rows.tobytes())

    def _chunks(self, data: bytes) -> dict[bytes, memoryview]:
        _, version, length = GLB_HEADER.unpack_from(data.ljust(GLB_HEADER.size, b"\xff"))
        if length > len(data):
            raise self.refusal(f"The file is cut short, at {len(data):,} bytes.", "Copy or export it again.")
        if version != GLB_VERSION:
            raise self.refusal(f"This is glTF {version}.", "Export it as glTF 2.0.")
        chunks, start = {}, GLB_HEADER.size
        for wanted in (JSON_CHUNK, BINARY_CHUNK):
            if start + CHUNK_HEADER.size <= length:
                size, kind = CHUNK_HEADER.unpack_from(data, start)
                start += CHUNK_HEADER.size + size
                if kind == wanted:
                    chunks[kind] = memoryview(data)[start - size : start]
        return chunks

    def _check_support(self) -> None:
        if not self.root.asset.version.startswith("2"):
            raise self.refusal(f"This is glTF {excerpt(self.root.asset.version)}.", "Export it as glTF 2.0.")
        for name in self.root.extensions_required:
            if name not in _UNDERSTOOD and not any(word in name for word in _ONLY_LOOKS):
                message = f"It needs the extension {excerpt(name)}, which Playbench cannot read."
                raise self.refusal(message, "Export it without that extension.")
