import pytest

from engine.ai.reader import read_behaviour
from engine.ogt import edits
from engine.ogt.parser import load, loads
from engine.ogt.problems import Refused, Report
from engine.ogt.typescript.constants import MAX_DEPTH
from tests.engine.ogt.typescript.judge import as_read, evaluated, needs_node
from tests.engine.ogt.typescript.samples import HEAD, MACHINE, TREE, action, body, declared, tree

CONSTANTS = "const N = 2, O = { a: [5, 6] }, S = 'é'; const L = [N, ...O.a];"
FOLLOWED = [
    "-N * (3 + 1) ** 2 % 7",
    "O.a[1] / O['a'].length",
    "[...L, 0x10, 1_000, .5, 1e3]",
    "0x80000000 | 3",
    "(0x80000000 | 3) >>> 0",
    "Math.max(Math.PI, Math.sqrt(N))",
    "`${S}-${N}` + '\\u{1F600}\\ud83d\\ude00\\x41\\''",
    "new Float32Array([1, 2])",
    "new Uint8Array([1.5, 300, -1])",
    "Int32Array.from([2 ** 31, -1.5])",
    "Object.freeze([ref('base/' + S)])",
]


def with_field(expression, before=CONSTANTS):
    return declared("scene", f"{{ resources: {{ Game: {{ x: {expression} }} }} }}", before)


@needs_node
def test_constants_and_arithmetic_come_to_what_node_makes_of_them():
    documents = [*map(with_field, FOLLOWED), loads(TREE, "a.ts"), loads(MACHINE, "a.ts")]
    assert [document.problems for document in documents] == [[]] * len(documents)
    assert evaluated(document.text for document in documents) == list(map(as_read, documents))


def test_types_are_looked_through():
    document = with_field(
        "([N!, E.B] as const) satisfies number[]", "const N: number = 2; enum E { A = 3, B }"
    )
    assert body(document) == "resource Game {; x 2 4; }"


@pytest.mark.parametrize(
    ("expression", "before"),
    [
        ("scatter(3)", "import { scatter } from '../lib/absent';"),
        ("[1, 2].map((n) => n + 1)", "//"),
        ("n", "let n = 1;"),
        ("L", "const L = [1]; L.push(2);"),
        ("L", "const L = [1]; const M = L; for (const n of [2]) M[0] = n;"),
        ("O.a", "const O = { a: 1 }; function f() { O.a = 2; }"),
        ("1 / 0", "//"),
    ],
)
def test_anything_else_is_named_as_computed_with_its_line(expression, before):
    document = with_field(expression, before)
    assert [(p.code, p.line, p.severity) for p in document.problems] == [("computed", 3, "warning")]
    assert body(document).endswith("resource Game {; }")


@pytest.mark.parametrize(
    ("node", "code", "repaired"),
    [
        (action('kind: "chase", key: "target"'), "missing-member", "reach: 0.5"),
        ('{ kind: "check", check: { operand: "sees", op: "truthy", value: 1 } }', "bad-members", None),
        (action('kind: "move-to", key: "lastSeen", point: [0, 0, 0]'), "bad-members", None),
        (f'{{ kind: "ReactiveFallback", children: [{action("kind: `stop`")}] }}', "bad-value", '"selector"'),
        (action('kind: "move_to", key: "lastSeen"'), "bad-value", '"move-to"'),
        (action('kind: "move-to", key: "lastSeen", sped: 2'), "unknown-member", "speed: 2"),
        (action('kind: "wait", seconds: "1"'), "bad-value", None),
        (action('kind: "wait" seconds: 1'), "syntax", None),
    ],
)
def test_scenario_10_a_malformed_declaration_gets_file_line_and_fix(node, code, repaired):
    document = tree(f"\n{node}")
    (problem,) = document.problems
    assert (problem.file, problem.line, problem.severity, problem.code) == ("a.ts", 3, "error", code)
    assert problem.fix and bool(problem.repair) == bool(repaired)
    if repaired:
        mended = edits.apply(document, problem.repair)
        assert repaired in mended.text and not mended.problems


def test_scenario_11_a_node_without_a_name_is_called_by_its_kind():
    document = tree(f'{{ kind: "selector", children: [{action("kind: `wait`, seconds: 1")}] }}')
    assert [node.dump_name for node in read_behaviour(document, Report()).roots[0].walk()] == [
        "selector",
        "action",
    ]


def test_a_readers_problem_points_at_the_typescript_and_its_repair_works():
    text = TREE.replace("route: 'beat'", "route: 'bat'")
    document, report = loads(text, "a.ts"), Report()
    read_behaviour(document, report)
    (problem,) = report
    assert text.split("\n")[problem.line - 1][problem.column - 1 :].startswith("'bat'")
    assert document.entry_on(problem.entry_line).key == "patrol"
    assert edits.apply(document, problem.repair).text == TREE


@pytest.mark.parametrize(
    "saved",
    [lambda t: t.replace("\n", "\r\n"), lambda t: "\ufeff" + t, lambda t: t.replace("  ", "\t"), str.rstrip],
)
def test_files_as_users_save_them_read_the_same(tmp_path, saved):
    path = tmp_path / "Wölfe und Hunde.TS"
    path.write_bytes(saved(TREE).encode())
    document, clean = load(path), loads(TREE, "a.ts")
    assert (document.view, document.problems, document.text) == (clean.view, [], saved(TREE))
    assert [e.place.line for e in document.root.walk()] == [e.place.line for e in clean.root.walk()]


def test_each_line_of_the_file_leads_to_the_entry_that_is_written_there():
    document = loads(TREE, "a.ts")
    lines = TREE.split("\n")
    for text, key in (("is alert", "check"), ("all: false", "parallel"), ("kind: 'stop'", "stop")):
        line = next(number for number, content in enumerate(lines, 1) if text in content)
        assert document.entry_on(document.view_line(line)).key == key


@pytest.mark.parametrize(
    "text",
    [
        "// " + "x" * (1 << 20),
        f"{HEAD}export default file.scene({'[' * (MAX_DEPTH + 2)}{']' * (MAX_DEPTH + 2)});",
        HEAD
        + "const a0 = [1, 1];"
        + "".join(f"const a{n + 1} = [...a{n}, ...a{n}];" for n in range(40))
        + "export default file.scene({ name: a40 });",
        f"{HEAD}const s = '{'x' * 100_000}', e = {{ name: s }};"
        + f"export default file.scene({{ entities: [{'e,' * 1000}] }});",
    ],
    ids=["bytes", "depth", "values", "view"],
)
def test_input_past_a_limit_is_refused(text, monkeypatch):
    monkeypatch.setattr("engine.ogt.typescript.constants.MAX_VALUES", 20_000)
    with pytest.raises(Refused, match="limit"):
        loads(text, "a.ts")


def test_every_real_declaration_is_read_without_a_problem(corpus):
    documents = [load(path) for path in sorted((corpus / "projects").rglob("*.ts"))]
    assert len(documents) > 10
    assert [(document.file, document.problems) for document in documents if document.problems] == []
    assert all(document.root.children for document in documents)


@pytest.mark.parametrize("gap", [",", " ,\r\n\t", ", /* odd */ "])
@pytest.mark.parametrize("last", ["7", "7,", "0x7", "3 + 4"])
def test_a_long_list_of_numbers_is_read_and_edited_like_a_short_one(gap, last):
    numbers = [-1.5, 0, 2e-3, *range(96), 7]
    field = f"{{ columns: 10, rows: 10, heights: [{gap.join(map(str, numbers[:-1]))}{gap}{last}] }}"
    document = declared("terrain", f'{{ source: {{ kind: "heightfield", field: {field} }} }}')
    heights = document.root.first("heightfield").first("heights")
    assert (document.problems, list(heights.numbers)) == ([], numbers)
    assert heights.value_place(99).line >= 2
    assert edits.apply(document, edits.set_value(heights, 53, "-4")).text == document.text.replace("50", "-4")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (with_field("PAUS", "const PAUSE = 1;").text, "unknown-name"),
        (with_field("ref('base/a')", "").text.replace(", ref", ""), "unknown-name"),
        (with_field("LATE", "").text + "const LATE = 1;", "unknown-name"),
        (with_field("1, , y: 2").text, "syntax"),
        (with_field("A", "const A = B, B = A;").text, "unknown-name"),
        (with_field("010").text, "syntax"),
        (with_field("N", "const N = 1; const N = 2;").text, "syntax"),
        (with_field("1").text + "export default file.scene({});", "syntax"),
    ],
)
def test_what_parses_but_would_not_run_is_an_error(text, code):
    assert [problem.code for problem in loads(text, "a.ts").problems.errors] == [code]


def test_a_hole_in_an_array_and_a_misspelt_constant_are_repaired():
    document = with_field("[N,, /* two */ PAUS]", "const N = 1, PAUSE = 2;")
    repairs = [splice for problem in document.problems for splice in problem.repair]
    assert "x: [N, /* two */ PAUSE]" in edits.apply(document, repairs).text


@pytest.mark.parametrize(
    ("expression", "before"),
    [
        ("a", "const { a } = { a: 1 }, A = 2;"),
        ("Object.keys(OBJECTS)", "const OBJECTS = {};"),
        ("L", "const L = [1]; function grow(list) { return list.push(2); } const n = grow(L);"),
    ],
)
def test_what_would_run_is_only_computed(expression, before):
    assert [problem.code for problem in with_field(expression, before).problems] == ["computed"]


def test_a_count_may_be_spelt_as_any_number():
    document = tree('{ kind: "repeat", times: 1e3, child: %s }' % action('kind: "stop"'))  # noqa: UP031
    assert read_behaviour(document, Report()).errors == ()


def test_a_misspelt_kind_is_not_taken_for_one_that_playbench_lacks():
    assert [[p.fix for p in declared(kind, "{}").problems] for kind in ("behavior", "material")] == [
        ["If you meant `behaviour`, change it."],
        [],
    ]
