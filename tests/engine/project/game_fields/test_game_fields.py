import math

import pytest

from engine.ogt.problems import Report
from engine.ogt.schema import Kind
from engine.project.game_fields.reader import MAX_BYTES, read_game_fields
from engine.world.world import World

GAME = r"""
import { defineComponent as component, defineResource, f32, u32 } from "@origingame/engine";
import * as og from "@origingame/engine";
import { IMPORTED } from "./elsewhere";

const REACH = 1_0 / 4;
let drifting = 3;
export const Phase = { Title: 0, Playing: 1 } as const;
enum Mood { Calm = 4, Angry }
const shared = { hp: f32(40, { min: 0, max: 100 }) };

// export const Ghost = defineResource("Ghost", { boo: f32(1) });
const note = 'defineResource("Quoted", {})';

export const Knobs = defineResource("Tuning", {
  /** Fast, { or } slow. */
  slimeSpeed: f32(1.6, { min: 0, max: 6, step: 0.1, unit: "m/s", doc: `Its pace, {a} "b"`, tunable: true }),
  reach: f32(/* metres */ REACH),
  turn: og.f64(-Math.PI / 2, { doc: 'It\'s \u00e9' }),
  phase: u32(Phase.Playing),
  mood: i32(Mood.Angry),
  mask: u32(1 << 3 | 0x1),
  zero: f32(),
  onlyOptions: f32({ max: 2 }),
  on: bool(true),
  title: str(32, "hello"),
  imported: f32(IMPORTED, { min: 1 }),
  computed: f32(Math.random()),
  mutable: f32(drifting),
  exotic: mystery(3),
});

export const Foe = component("Foe", {
  ...shared,
  "post": Vector3([1, 2, 3]),
  cell: Vector2(4, 5),
  aim: Vector3({ x: 0, y: 0, z: 1 }),
  friend: Entity(),
  loot: list(u32, 8),
});
"""


def read(folder, **sources):
    (folder / "src").mkdir(exist_ok=True)
    for name, source in sources.items():
        (folder / "src" / f"{name}.ts").write_bytes(source if isinstance(source, bytes) else source.encode())
    report = Report()
    return read_game_fields(folder, report), report


@pytest.mark.parametrize("source", [GAME, "\ufeff" + GAME.replace("\n", "\r\n")])
def test_declarations_give_defaults_and_ranges(tmp_path, source):
    fields, report = read(tmp_path, components=source)
    [tuning], [foe] = fields.resources, fields.components
    assert (report, tuning.name, fields.files) == ([], "Tuning", (tmp_path / "src/components.ts",))
    assert tuning.defaults() == {
        "slimeSpeed": 1.6,
        "reach": 2.5,
        "turn": -math.pi / 2,
        "phase": 1,
        "mood": 5,
        "mask": 9,
        "zero": 0,
        "onlyOptions": 0,
        "on": True,
        "title": "hello",
        "imported": 0,
        "computed": 0,
        "mutable": 0,
        "exotic": 0,
    }
    assert fields.unknown_defaults == {f"Tuning.{n}" for n in ("imported", "computed", "mutable", "exotic")}
    speed = tuning.by_name["slimeSpeed"]
    assert (speed.kind, speed.low, speed.high, speed.unit) == (Kind.F32, 0, 6, "m/s")
    assert (speed.help, tuning.by_name["turn"].help) == ('Its pace, {a} "b"', "It's é")
    assert foe.defaults() == {
        "hp": 40,
        "post": (1, 2, 3),
        "cell": (4, 5),
        "aim": (0, 0, 1),
        "friend": 0,
        "loot": "",
    }
    assert World(1, fields.components, fields.resources).read(0, tuning)["slimeSpeed"] == 1.6


def test_a_changed_file_is_read_again(tmp_path):
    for hp in (1, 20):
        fields, _ = read(tmp_path, foe=f'export const Foe = defineComponent("Foe", {{ hp: f32({hp}) }});')
        assert fields.components[0].defaults() == {"hp": hp}


def test_installed_packages_are_not_the_game(tmp_path):
    (tmp_path / "project.ogt").write_text("type project\nversion 1\n")
    for folder in ("node_modules", "game"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.ts").write_text(f'export const A = defineResource("{folder}", {{}});')
    assert [schema.name for schema in read_game_fields(tmp_path, Report()).schemas] == ["game"]


@pytest.mark.parametrize(
    ("source", "code", "line"),
    [
        ('\nconst A = defineResource("A", { a: f32(1 });', "game-syntax", 2),
        ("const A = defineResource(nameOf(a), {});", "game-record", 1),
        ('const A = defineResource("Good", {});', "game-record", 1),
        ('const A = defineResource("A", {\npresent: bool() });', "game-record", 2),
        ("defineResource".encode("utf-16"), "unreadable", 1),
        (" " * (MAX_BYTES + 1), "too-large", 1),
    ],
    ids=["syntax", "name", "twice", "reserved", "utf-16", "large"],
)
def test_a_faulty_file_warns_and_the_rest_is_read(tmp_path, source, code, line):
    fields, report = read(tmp_path, a='const G = defineResource("Good", { x: f32(1) });', b=source)
    assert [(problem.code, problem.line, problem.severity) for problem in report] == [(code, line, "warning")]
    assert fields.resources[0].defaults() == {"x": 1}


@pytest.mark.parametrize(
    "default",
    ["a", "1 / 0", "1e999", "9 ** 9 ** 9", "(- " * 3000 + "1" + ")" * 3000, "-1", "1.5", "[]"],
    ids=lambda default: default[:12],
)
def test_a_default_that_cannot_be_worked_out_is_marked(tmp_path, default):
    source = f'const a = b, b = a; const R = defineResource("R", {{ n: u32({default}), ...R }});'
    assert read(tmp_path, r=source)[0].unknown_defaults == {"R.n"}


def test_colours_sounds_and_buses_are_read_as_what_they_are(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.ts").write_text(
        'export type * from "./types";\n'
        'export const Lamp = defineComponent("Lamp", {\n'
        '  tint: Color({ r: 1, g: 0.5, b: 0.25 }), hum: Sound(), bus: AudioBus(), to: AudioBus("ui") });'
    )
    report = Report()
    game = read_game_fields(tmp_path, report)
    fields = [(field.kind, field.default) for field in game.components[0].fields]
    assert fields == [(Kind.VEC3, (1, 0.5, 0.25)), (Kind.ENTITY, 0), (Kind.ENUM, 0), (Kind.ENUM, 3)]
    assert (game.unknown_defaults, report) == ({"Lamp.bus"}, [])
