"""One colour for each triangle, from its material, its vertices and the texel at its centre."""

import numpy as np

from engine.arrays import Array
from engine.level.files import decode_image
from engine.level.gltf.container import Gltf
from engine.level.gltf.primitives import Surface
from engine.level.gltf.schema import CLAMP_TO_EDGE, MIRRORED_REPEAT, TextureSampler, TextureTransform
from engine.ogt.problems import Place, Refused, Report

_GAMMA = 2.2
_TEXTURE_SIDE = 512
_FARTHEST = 1e9  # repeats of a texture; keeps sums of places finite


class TriangleColours:
    """Colours a file's surfaces, decoding each texture once. A bad texture is only a warning."""

    def __init__(self, gltf: Gltf, report: Report) -> None:
        self._gltf = gltf
        self._report = report
        self._textures: dict[int, tuple[Array, TextureSampler]] = {}

    def colours(self, surface: Surface) -> Array:
        """Red, green, blue and alpha from 0 to 1, as a screen shows them."""
        colours = self.tints(surface)
        if mapping := self.mapping(surface):
            (pixels, sampler), (across, down) = self.texture(mapping[0]), mapping[1].mean(axis=1).T
            height, width, _ = pixels.shape
            rows, columns = _wrapped(down, height, sampler.wrap_t), _wrapped(across, width, sampler.wrap_s)
            colours[:, :3] *= pixels[rows, columns] / 255
        return colours

    def tints(self, surface: Surface) -> Array:
        """As `colours`, but without the texture."""
        factor = surface.material.pbr_metallic_roughness.base_color_factor
        colours = np.tile(np.array(factor, np.float64), (len(surface.triangles), 1))
        with np.errstate(all="ignore"):
            if (tints := surface.attribute("COLOR_0", "VEC3", "VEC4")) is not None:
                colours[:, : tints.shape[1]] *= tints[surface.triangles].mean(axis=1)
        colours = np.nan_to_num(colours).clip(0, 1)
        colours[:, :3] **= 1 / _GAMMA
        return colours.astype(np.float32)

    def mapping(self, surface: Surface) -> tuple[int, Array] | None:
        """The number of its texture, and the place in that of each triangle's corners."""
        if (use := surface.material.pbr_metallic_roughness.base_color_texture) is None:
            return None
        transform = use.extensions.transform
        chosen_set = use.tex_coord if transform.tex_coord is None else transform.tex_coord
        if (corners := surface.attribute(f"TEXCOORD_{chosen_set}", "VEC2")) is None:
            return None
        with np.errstate(all="ignore"):
            places = np.nan_to_num(_transformed(corners, transform)).clip(-_FARTHEST, _FARTHEST)
        return use.index, places[surface.triangles]

    def texture(self, index: int) -> tuple[Array, TextureSampler]:
        if index not in self._textures:
            self._textures[index] = self._decode(index)
        return self._textures[index]

    def _decode(self, index: int) -> tuple[Array, TextureSampler]:
        gltf, sampler = self._gltf, TextureSampler()
        try:
            texture = gltf.pick(gltf.root.textures, index, "texture")
            if texture.sampler is not None:
                sampler = gltf.pick(gltf.root.samplers, texture.sampler, "sampler")
            sources = texture.extensions.webp.source, texture.source, texture.extensions.avif.source
            source = next((source for source in sources if source is not None), None)
            if source is None:
                raise gltf.refusal("It has no PNG, JPEG, WebP or AVIF image.", "Export it with one.")
            picture = gltf.pick(gltf.root.images, source, "image")
            view = picture.buffer_view
            data = gltf.resource(picture.uri or "") if view is None else bytes(gltf.view(view))
            image = decode_image(gltf.path, data, ("PNG", "JPEG", "WEBP", "AVIF"))
        except Refused as refusal:
            cause = refusal.problems[0]
            message = f"Texture {index} is left out. {cause.message}"
            self._report.warning(Place(str(gltf.path)), "bad-texture", message, cause.fix)
            return np.full((1, 1, 3), 255, np.uint8), sampler
        image.thumbnail((_TEXTURE_SIDE, _TEXTURE_SIDE))
        return np.asarray(image), sampler


def _transformed(places: Array, transform: TextureTransform) -> Array:
    cosine, sine = np.cos(transform.rotation), np.sin(transform.rotation)
    return (places * transform.scale) @ np.array([[cosine, -sine], [sine, cosine]]) + transform.offset


def _wrapped(places: Array, texels: int, mode: int) -> Array:
    if mode == MIRRORED_REPEAT:
        places = 1 - abs(places % 2 - 1)
    elif mode != CLAMP_TO_EDGE:
        places = places % 1
    return (places * texels).clip(0, texels - 1).astype(int)
