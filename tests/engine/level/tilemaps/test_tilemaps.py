import base64
import json
import random

import numpy as np
import pytest

from engine.level.tilemaps.load import load_tilemap
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import block
from tests.engine.level.samples import codes, mutate, refusal, write_ogt

TILESET = [
    'texture "atlas.png"',
    "grid 16 16 4 2",
    "solid 1",
    block("tile 2", "collide 0 0 16 8"),
    block("tile 3", "collide 0 0 16 9", "fps 4"),
    block("terrain pillars", "mode bitmask16", "rule 0 1", "rule 2 1", "default 0", "edge empty"),
    block("terrain core", "mode blob47", "rule 255 1", "rule 124 1"),
]
MIRRORED = 0x80000000


def load(path, report=None):
    write_ogt(path.with_name("tiles.ogt"), "tileset", "\n".join(TILESET))
    return load_tilemap(path, Assets.around(path), Report() if report is None else report)


def own_map(folder, *lines, size="4 2", tile="16 16"):
    head = [f"size {size}", f"tile {tile}", 'tileset "tiles.ogt"']
    return write_ogt(folder / "map.ogt", "tilemap", "\n".join([*head, *lines]))


def walls(*lines):
    return block("layer walls", "collision true", 'legend "#" 1', *lines)


def picture(grid):
    """Top row first."""
    return ["".join("." if cost else "#" for cost in row) for row in grid.costs[::-1]]


def test_19_the_courtyard(corpus):
    path = corpus / "ogt/levels/game-2d/assets/maps/courtyard.ogt"
    tilemap = load_tilemap(path, Assets.around(path), Report())
    grid = tilemap.grid(inflate=1)
    assert (grid.width, grid.height, grid.origin) == (34, 24, (0, -24))
    assert ((grid.costs == 0).sum(), (grid.walking_costs == 0).sum()) == (315, 504)


@pytest.mark.parametrize("name", ["game-2d/assets/maps/level.ogt", "procgen/assets/maps/dungeon.ogt"])
def test_other_real_maps_load_cleanly(corpus, name):
    path, report = corpus / "ogt/levels" / name, Report()
    assert (load_tilemap(path, Assets.around(path), report).width, report) == (48, [])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["row 0 1 2 3", 'row "#..."'], [".#.#", "#..."]),
        (['row "...."', 'row "#..#"', "offset 2 2"], [".#..", "...."]),
        (['row "#..."', 'row "...."', "offset 1 0"], ["....", "...."]),
        (["row 2 -1 -1 -1", 'row "...."', "offset 0 -0.5"], ["#...", "...."]),
        (['row "#.##"', 'row "...."', "terrain pillars"], ["#.#.", "...."]),
        (['row "###."', 'row "####"', "terrain core"], ["##..", "##.#"]),
    ],
)
def test_a_cell_is_blocked_when_its_centre_is_strictly_inside_a_shape(tmp_path, lines, expected):
    grid = load(own_map(tmp_path, "unit 2", walls(*lines))).grid((10, 5))
    assert (picture(grid), grid.origin, grid.cell_size) == (expected, (10, 1), 2)


def test_named_layers_replace_the_colliding_ones(tmp_path):
    tilemap = load(own_map(tmp_path, walls('row "#."'), block("layer decor", "row 0 1"), size="2 1"))
    assert [picture(tilemap.grid(layers=names))[0] for names in ([], ["decor"], ["other"])] == [
        "#.",
        ".#",
        "..",
    ]


def test_oblong_tiles_are_a_warning(tmp_path):
    report = Report()
    assert (load(own_map(tmp_path, tile="16 8"), report).grid().origin, codes(report)) == (
        (0, -1),
        ["oblong-tiles"],
    )


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (walls('row "...."'), "row-count", 7),
        (walls('row "...."', 'row "..."'), "row-width", 11),
        (walls('row "...."', 'row "..?."'), "bad-tile", 11),
        (walls('row "...."', "row 0 0 0 8"), "bad-tile", 11),
        (walls('legend "ab" 1'), "bad-tile", 10),
        (walls("tileset 1"), "bad-value", 10),
        (walls("terrain sand"), "bad-value", 10),
        (walls("solid true"), "unknown-entry", 10),
        ("layer a\nlayer a", "layer-name", 8),
        ('tileset "map.ogt"', "wrong-type", 1),
    ],
)
def test_a_faulty_map_names_its_line(tmp_path, text, code, line):
    problem = refusal(load, own_map(tmp_path, text))
    assert (problem.code, problem.line) == (code, line)


def test_a_map_that_claims_too_many_cells_is_refused(tmp_path):
    layers = (f"layer l{number}" for number in range(1000))
    assert refusal(load, own_map(tmp_path, *layers, size="4096 4096")).code == "too-large"


def tiled(data=(0, 2, 3 | MIRRORED, 4), **layer):
    collides = [{"name": "collision", "type": "bool", "value": True}]
    tiles = [
        {"id": 1, "properties": [{"name": "solid", "type": "bool", "value": True}]},
        {"id": 2, "objectgroup": {"objects": [{"x": 4, "y": 4, "width": 8, "height": 8}]}},
    ]
    door = {"name": "door", "class": "exit", "x": 16, "y": 8, "width": 32, "height": 16}
    return {
        "width": 4,
        "height": 1,
        "tilewidth": 16,
        "tileheight": 16,
        "orientation": "orthogonal",
        "tilesets": [
            {"firstgid": 1, "tilecount": 4, "tilewidth": 16, "tileheight": 16, "tiles": tiles},
            {"firstgid": 5, "source": "tiles.tsx"},
        ],
        "layers": [
            {"type": "tilelayer", "name": "walls", "data": data, "properties": collides} | layer,
            {"type": "group", "offsetx": 16, "layers": [{"type": "objectgroup", "objects": [door]}]},
        ],
    }


def load_json(path, document, settings=()):
    path.write_text(json.dumps(document))
    if settings:
        write_ogt(path.with_name(f"{path.name}.ogt"), "import", block("tilemap", *settings))
    return load(path)


AUTOTILED = [{"name": "collision", "value": True}, {"name": "autotile", "value": "pillars"}]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (tiled(), ".##."),
        (tiled(base64.b64encode(np.uint32([2, 0, 1, 2]).tobytes()).decode()), "#..#"),
        (tiled([5, 6, 7, 8]), ".#.#"),
        (tiled([5, 0, 9, 5], properties=AUTOTILED), "#.#."),
        (tiled(offsetx=16), "..##"),
        (tiled(properties=[]), "...."),
    ],
)
def test_tiled_maps(tmp_path, document, expected):
    tilemap = load_json(tmp_path / "map.TMJ", document, ["unit 0.5"])
    assert (picture(tilemap.grid()), tilemap.unit) == ([expected], 0.5)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (tiled() | {"infinite": True}, "finite"),
        (tiled() | {"orientation": "isometric"}, "orthogonal"),
        (tiled() | {"width": 10**9}, "limits"),
        (tiled("eJw=", compression="zlib"), "compressed"),
        (tiled([1, 0, 0, 0x20000001]), "rotated"),
        (tiled([1, 0, 0, 5]), "one tileset"),
        (tiled([1, 0]), "each cell"),
        (tiled() | {"tilesets": [{"firstgid": 1, "source": "gone.tsj"}]}, "gone.ogt"),
    ],
)
def test_what_origin_refuses_of_tiled(tmp_path, document, words):
    assert words in refusal(load_json, tmp_path / "map.tmj", document).message


def ldtk_level(name, values):
    size = {"__cWid": 2, "__cHei": 2, "__gridSize": 8}
    chest = {"__identifier": "Chest", "px": [12, 16], "width": 8, "height": 8, "__pivot": [0.5, 1]}
    layers = [
        {"__identifier": "Things", "__type": "Entities", "entityInstances": [chest]},
        {"__identifier": "Art", "__type": "Tiles", "gridTiles": [{"px": [8, 0], "t": 1}]},
        {"__identifier": "Walls", "__type": "IntGrid", "intGridCsv": values},
    ]
    return {"identifier": name, "layerInstances": [layer | size for layer in layers]}


def ldtk():
    return {
        "levels": [ldtk_level("Hall", [1, 0, 2, 3]), {"identifier": "Cave", "externalRelPath": "cave.ldtkl"}]
    }


@pytest.mark.parametrize(
    ("settings", "layers", "expected"),
    [
        ([], [], ["#.", ".."]),
        (["solid 2 3"], [], ["..", "##"]),
        (['level "Cave"'], [], [".#", ".#"]),
        (["level 1"], [], [".#", ".#"]),
        (['tileset "tiles.ogt"'], ["Art"], [".#", ".."]),
    ],
)
def test_ldtk_levels(tmp_path, settings, layers, expected):
    (tmp_path / "cave.ldtkl").write_text(json.dumps(ldtk_level("Cave", [0, 1, 0, 1])))
    tilemap = load_json(tmp_path / "world.ldtk", ldtk(), settings)
    assert picture(tilemap.grid(layers=layers)) == expected


def test_an_unknown_ldtk_level_lists_the_known(tmp_path):
    assert "`Hall`, `Cave`" in refusal(load_json, tmp_path / "world.ldtk", ldtk(), ["level Attic"]).fix


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("make", "name"), [(tiled, "map.tmj"), (ldtk, "map.ldtk")])
def test_any_damage_to_the_json_is_read_or_refused(tmp_path, make, name, rounds=200):
    chance, refused = random.Random(1), 0
    for _ in range(rounds):
        document = json.loads(json.dumps(make()))
        mutate(document, chance)
        try:
            assert load_json(tmp_path / name, document).grid().costs.size
        except Refused:
            refused += 1
    assert 0.2 < refused / rounds < 0.9


@pytest.mark.parametrize(
    ("name", "blocked", "cause"), [("polygon.tmj", 0, "blocks nothing"), ("big_tile.tmj", 1, "into one cell")]
)
def test_collision_that_origin_loses_is_lost_here_too_and_is_reported(
    tmp_path, samples, name, blocked, cause
):
    tiled, path, report = json.loads((samples / name).read_text()), tmp_path / name, Report()
    path.write_text(json.dumps(tiled))
    assert load(path, report).layers[0].blocked().sum() == blocked
    assert codes(report) == ["tile-collision"] and cause in report[0].message

    tiled["tilesets"][0] |= {"tilewidth": 16, "tileheight": 16}
    tiled["tilesets"][0]["tiles"][0]["properties"] = [{"name": "solid", "value": True}]
    path.write_text(json.dumps(tiled))
    assert load(path, mended := Report()).layers[0].blocked().sum() == 1 and not mended
