"""Shader programs, vertex buffers and textures. All of it needs the view's context to be current."""

import ctypes
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.GL import shaders
from OpenGL.raw.GL.VERSION.GL_1_5 import glBufferData  # the wrapped one spends long on guessing types

import resources
from engine.arrays import Array, Table
from engine.view.drawing import Texture, Wrap

_STAGES = {"vert": GL.GL_VERTEX_SHADER, "geom": GL.GL_GEOMETRY_SHADER, "frag": GL.GL_FRAGMENT_SHADER}
_WRAPS = {Wrap.REPEAT: GL.GL_REPEAT, Wrap.CLAMP: GL.GL_CLAMP_TO_EDGE, Wrap.MIRROR: GL.GL_MIRRORED_REPEAT}
_2D = GL.GL_TEXTURE_2D


class Program:
    """The shaders of one name in `resources/shaders`."""

    def __init__(self, name: str) -> None:
        folder = resources.FOLDER / "shaders"
        common = (folder / "common.glsl").read_text(encoding="utf-8")
        compiled = [
            shaders.compileShader(common + path.read_text(encoding="utf-8"), stage)
            for suffix, stage in _STAGES.items()
            if (path := folder / f"{name}.{suffix}").is_file()
        ]
        self._handle = shaders.compileProgram(*compiled, validate=False)
        self._values: dict[str, Any] = {}
        self._location = cache(partial(GL.glGetUniformLocation, self._handle))

    def use(self, **uniforms: Any) -> None:
        """Draw with this program from now on. Uniforms keep their values until they are given again."""
        GL.glUseProgram(self._handle)
        for name, value in uniforms.items():
            known = self._values.get(name)
            if known is value or (not isinstance(value, np.ndarray) and known == value):
                continue
            self._values[name] = value
            _set_uniform(self._location(name), value)


def _set_uniform(location: int, value: Any) -> None:
    if isinstance(value, np.ndarray):
        GL.glUniformMatrix4fv(location, 1, True, value.astype(np.float32))
    elif isinstance(value, tuple):
        (GL.glUniform2f if len(value) == 2 else GL.glUniform4f)(location, *value)
    else:
        (GL.glUniform1i if isinstance(value, bool) else GL.glUniform1f)(location, value)


class Buffer:
    """Records on the GPU. Their fields feed a shader's inputs, in order."""

    def __init__(self, shape: Table | None = None) -> None:
        """With the corners of a `shape`, what is filled in later describes its copies."""
        self.array = GL.glGenVertexArrays(1)
        self._buffers: list[int] = GL.glGenBuffers(2).tolist()
        self._inputs, self._divisor, self._texture, self._is_attached = 0, int(shape is not None), 0, False
        if shape is not None:
            _send(GL.GL_ARRAY_BUFFER, self._buffers[1], shape, GL.GL_STATIC_DRAW)
            self._attach(shape, divisor=0)

    def fill(self, records: Table) -> None:
        """They must be of one type every time."""
        _send(GL.GL_ARRAY_BUFFER, self._buffers[0], records, GL.GL_DYNAMIC_DRAW)
        if not self._is_attached:
            self._is_attached = True
            self._attach(records, self._divisor)

    def fill_texture(self, floats: Array) -> None:
        """For a shader that fetches its copies' values itself, four at a time."""
        _send(GL.GL_TEXTURE_BUFFER, self._buffers[0], floats, GL.GL_DYNAMIC_DRAW)
        self._texture = self._texture or int(GL.glGenTextures(1))
        GL.glBindTexture(GL.GL_TEXTURE_BUFFER, self._texture)
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, GL.GL_RGBA32F, self._buffers[0])

    def _attach(self, records: Table, divisor: int) -> None:
        GL.glBindVertexArray(self.array)
        for field, offset, *_ in (records.dtype.fields or {}).values():
            kind = GL.GL_FLOAT if field.base == np.float32 else GL.GL_UNSIGNED_BYTE
            start = ctypes.c_void_p(offset)
            GL.glEnableVertexAttribArray(self._inputs)
            GL.glVertexAttribPointer(self._inputs, field.shape[0], kind, True, records.itemsize, start)
            GL.glVertexAttribDivisor(self._inputs, divisor)
            self._inputs += 1

    def draw(self, primitive: int, runs: Iterable[tuple[int, int]]) -> None:
        """Each run is its first vertex and how many."""
        GL.glBindVertexArray(self.array)
        for start, count in runs:
            GL.glDrawArrays(primitive, start, count)

    def draw_copies(self, vertices: range, copies: int) -> None:
        GL.glBindVertexArray(self.array)
        if self._texture:
            GL.glBindTexture(GL.GL_TEXTURE_BUFFER, self._texture)
        GL.glDrawArraysInstanced(GL.GL_TRIANGLES, vertices.start, len(vertices), copies)

    def free(self) -> None:
        GL.glDeleteVertexArrays(1, [self.array])
        GL.glDeleteBuffers(len(self._buffers), self._buffers)
        GL.glDeleteTextures([self._texture])


def _send(target: int, buffer: int, values: Array, usage: int) -> None:
    GL.glBindBuffer(target, buffer)
    glBufferData(target, values.nbytes, ctypes.c_void_p(values.ctypes.data), usage)


class Picture:
    """A texture on the GPU."""

    def __init__(self) -> None:
        self._handle = int(GL.glGenTextures(1))

    def fill(self, texture: Texture) -> None:
        self.bind()
        height, width, _ = texture.pixels.shape
        opaque = np.dstack([texture.pixels, np.full((height, width), 255, np.uint8)])  # rows stay aligned
        GL.glTexImage2D(_2D, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, opaque)
        GL.glGenerateMipmap(_2D)
        GL.glTexParameteri(_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
        for axis, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), texture.wraps, strict=True):
            GL.glTexParameteri(_2D, axis, _WRAPS[wrap])

    def bind(self) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindTexture(_2D, self._handle)

    def free(self) -> None:
        GL.glDeleteTextures([self._handle])


def switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)
