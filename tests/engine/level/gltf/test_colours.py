import json

import numpy as np
import pytest

from engine.level.gltf.colours import TriangleColours
from engine.level.gltf.container import Gltf
from engine.level.gltf.primitives import surfaces_of
from engine.level.gltf.schema import MIRRORED_REPEAT
from engine.ogt.problems import Report

RED, GREEN = (1, 0, 0), (0, 1, 0)


def colour_of(path):
    gltf, report = Gltf(path), Report()
    colour = TriangleColours(gltf, report).colours(surfaces_of(gltf, 0)[0])[0, :3]
    assert not report
    return pytest.approx(colour, abs=0.05)


@pytest.mark.parametrize(("name", "colour"), [("texture_transform", GREEN), ("clamp", GREEN), ("webp", RED)])
def test_a_texture_is_looked_up_as_its_extensions_and_sampler_say(samples, name, colour):
    assert np.array(colour) == colour_of(samples / f"{name}.gltf")


@pytest.mark.parametrize(
    ("transform", "sampler", "colour"),
    [
        ({"scale": [3, 1]}, {}, GREEN),
        ({"rotation": np.pi / 2, "scale": [1, 1.5]}, {}, GREEN),
        ({"rotation": -np.pi / 2, "scale": [1, 1.5]}, {}, RED),
        ({"offset": [1, 0]}, {}, RED),
        ({"offset": [1, 0]}, {"wrapS": MIRRORED_REPEAT}, GREEN),
    ],
)
def test_transforms_and_wrapping(tmp_path, samples, transform, sampler, colour):
    tree = json.loads((samples / "texture_transform.gltf").read_text())
    texture = tree["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    texture["extensions"]["KHR_texture_transform"] = transform
    tree["samplers"], tree["textures"][0]["sampler"] = [sampler], 0
    (tmp_path / "a.gltf").write_text(json.dumps(tree))
    assert np.array(colour) == colour_of(tmp_path / "a.gltf")
