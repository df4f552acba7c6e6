"""One colour for each triangle, from its material, its vertices and the texel at its centre."""

import numpy as np

from engine.arrays import Array
from engine.level.files import decode_image
from engine.level.gltf.container import Gltf
from engine.level.gltf.primitives import Surface
from engine.ogt.problems import Place, Refused, Report

_GAMMA = 2.2
_TEXTURE_SIDE = 512


class Painter:
    """Colours a file's surfaces, decoding each texture once. A bad texture is only a warning."""

    def __init__(self, gltf: Gltf, report: Report) -> None:
        self._gltf = gltf
        self._report = report
        self._textures: dict[int, Array] = {}

    def colours(self, surface: Surface) -> Array:
        """Red, green, blue and alpha from 0 to 1, as a screen shows them."""
        look = surface.material.pbr_metallic_roughness
        texture = look.base_color_texture
        colours = np.tile(np.array(look.base_color_factor, np.float64), (len(surface.triangles), 1))
        with np.errstate(all="ignore"):
            if (tints := surface.attribute("COLOR_0", "VEC3", "VEC4")) is not None:
                colours[:, : tints.shape[1]] *= tints[surface.triangles].mean(axis=1)
            colours = np.nan_to_num(colours).clip(0, 1)
            colours[:, :3] **= 1 / _GAMMA
            if texture and (places := surface.attribute(f"TEXCOORD_{texture.tex_coord}", "VEC2")) is not None:
                colours[:, :3] *= self._texels(texture.index, places[surface.triangles].mean(axis=1))
        return colours.astype(np.float32)

    def _texels(self, texture: int, places: Array) -> Array:
        if texture not in self._textures:
            self._textures[texture] = self._decode(texture)
        pixels = self._textures[texture]
        height, width, _ = pixels.shape
        columns, rows = (np.nan_to_num(places % 1) * (width, height)).astype(int).T
        return pixels[rows % height, columns % width] / 255

    def _decode(self, texture: int) -> Array:
        gltf = self._gltf
        try:
            source = gltf.pick(gltf.root.textures, texture, "texture").source
            if source is None:
                raise gltf.refusal("It has no PNG or JPEG image.", "Export it with one.")
            picture = gltf.pick(gltf.root.images, source, "image")
            view = picture.buffer_view
            data = gltf.resource(picture.uri or "") if view is None else bytes(gltf.view(view))
            image = decode_image(gltf.path, data, ("PNG", "JPEG", "WEBP")).convert("RGB")
        except Refused as refusal:
            cause = refusal.problems[0]
            message = f"Texture {texture} is left out. {cause.message}"
            self._report.warning(Place(str(gltf.path)), "bad-texture", message, cause.fix)
            return np.full((1, 1, 3), 255)
        image.thumbnail((_TEXTURE_SIDE, _TEXTURE_SIDE))
        return np.asarray(image)
