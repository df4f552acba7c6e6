"""Declarations with random parts swapped for others: they still parse, and so reach every kind's table."""

from contextlib import suppress
from random import Random

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.generation import Generation
from engine.ogt.parser import loads
from engine.ogt.problems import Refused
from engine.ogt.typescript.source import Source
from engine.project.checks import Checker
from engine.project.conversion.outputs import Converter
from tests.engine.ogt.typescript.samples import MACHINE, TREE, declared, write_project
from tests.engine.ogt.typescript.test_levels import TILESET
from tests.engine.ogt.typescript.test_projects import SCENE, WALKER

LITERALS = {
    "scene": SCENE,
    "prefab": WALKER.replace("children", 'edits: [{ kind: "remove", path: "a", component: "b" }], children'),
    "tileset": TILESET.replace(
        "tiles:", 'terrains: [{ name: "a", mode: "blob47", rules: { 0: 1 }, default: 0 }], tiles:'
    ),
    "tilemap": """{ width: 2, height: 1, tileWidth: 8, tileHeight: 8, unit: 2, tilesets: [ref("base/set")],
      layers: [{ name: "a", tileset: 0, repeatX: true, cells: [0, 1] }],
      objects: [{ name: "a", kind: "b", x: 1, y: 2, width: 3, properties: { a: "b" } }] }""",
    "terrain": """{ size: [2, 2],
      source: { kind: "heightfield", field: { columns: 2, rows: 2, heights: [4, 1, 1, 0] } } }""",
    "navmesh": """{ agents: [{ name: "a", radius: 1 }], boxes: [{ size: [1, 2, 3] }],
      links: [{ id: 1, kind: "jump", start: [0, 0, 0], end: [1, 0, 1] }],
      areas: [{ id: 1, shape: { kind: "convex", points: [[1, 2], [3, 4], [5, 0]] } }] }""",
    "sfx": """{ preset: "coin",
      layers: [{ wave: "saw", freqEnd: 9 }, { sample: { kind: "pcm", rate: 8000, samples: [0, 1] } }] }""",
    "import": '{ kind: "model", source: "assets/a.obj", up: "+z", process: { a: 1 } }',
    "model": """{ kind: "geometry", desc: { items: [{ name: "a", input: { kind: "part", desc: {
      placements: [{ transform: { position: [0, 1, 0] } }],
      geometry: { kind: "boxGeometry", desc: { width: 2 } } } } }] } }""",
}
SAMPLES = [TREE, MACHINE, *(declared(*each).text for each in LITERALS.items())]
ODDITIES = [
    "0",
    "-1",
    "1e300",
    "0.5",
    '""',
    '"a b"',
    '"true"',
    "'\\n'",
    "true",
    "null",
    "[]",
    "{}",
    "[[]]",
    "f()",
    "[...f()]",
]
ODDITIES += ["{ ...f() }", 'ref("")', 'ref("base/a")', "undefined", "/* c */ 1", "[1, // c\n 2]", '{ "": 1 }']


def mutated(seed):
    chance = Random(seed)
    text = SAMPLES[seed % len(SAMPLES)]
    for _ in range(chance.randint(1, 2)):
        source = Source(text, "a.ts")
        values = source.find("(pair value: (_) @found) (array (expression) @found)")
        start, stop = chance.choice(values)
        text = (
            text[:start]
            + chance.choice([chance.choice(ODDITIES), source[chance.choice(values)]])
            + text[stop:]
        )
    return text, chance


def check_seed(seed, folder):
    text, chance = mutated(seed)
    path = folder / "content/a.ts"
    document = loads(text, str(path))
    assets = Assets(folder, folder / "assets", {path: document})
    problems = Checker(assets).check(path)
    for problem in problems:
        assert problem.code not in ("check-failed", "bad-token", "bad-key", "bad-number"), (problem, text)
        assert problem.fix and (problem.file != str(path) or problem.line <= text.count("\n")), (
            problem,
            text,
        )
    changes = [problem.repair for problem in problems[:1] if problem.file == str(path)]
    if entries := list(document.root.walk()):
        entry = chance.choice(entries)
        changes += [edits.remove(entry), edits.insert(entry.parent, edits.source(entry), entry.index)]
    for change in changes:
        with suppress(Refused):
            assert "syntax" not in [problem.code for problem in edits.apply(document, change).problems], text
    if not document.problems.errors:
        assert not loads(Converter(assets, [], Generation.LATE_TEXT).text_of(document)).problems, text
    return bool(problems)


def test_any_declaration_is_checked_edited_and_converted_without_a_traceback(tmp_path):
    write_project(tmp_path, {"content/set.ts": ("tileset", TILESET), "assets/a.obj": "v 0 0 0"})
    assert sum(check_seed(seed, tmp_path) for seed in range(66)) > 33
