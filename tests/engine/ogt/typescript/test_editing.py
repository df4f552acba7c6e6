from pathlib import Path

import pytest

from engine.ai.editing.fragments import parse_fragment
from engine.ai.terms import Dialect
from engine.ogt import edits
from engine.ogt.parser import loads
from engine.ogt.problems import Refused
from engine.ogt.spelling import new_file
from engine.ogt.typescript.writing import text_for
from tests.engine.ogt.typescript.samples import HEAD, TREE, action, body, declared, tree


def entry(document, key, index=0):
    return [found for found in document.root.walk() if found.key == key][index]


def put(document, key, field, *values, index=0):
    return edits.apply(document, edits.put(entry(document, key, index), field, values))


def literal(document):
    return document.text.removeprefix(HEAD).partition("(")[2].removesuffix(");\n")


def test_changing_a_number_is_a_one_token_diff():
    document = loads(TREE, "a.ts")
    edited = edits.apply(document, edits.set_values(entry(document, "cooldown"), ["3.5"]))
    assert edited.text == TREE.replace("seconds: 2.0", "seconds: 3.5")


def test_a_constant_with_one_use_is_edited_where_it_is_defined():
    assert put(loads(TREE, "a.ts"), "patrol", "wait", "2").text == TREE.replace("PAUSE = 0.50", "PAUSE = 2")


def test_a_shared_constant_is_left_alone_and_its_use_gets_a_copy():
    copy = "{ kind: 'command', name: 'bite', args: [], cooldown: 1 }"
    assert put(loads(TREE, "a.ts"), "command", "cooldown", "1").text == TREE.replace(
        "action: BITE", f"action: {copy}", 1
    )


def test_a_member_of_a_shared_spread_is_overridden():
    document = declared("navmesh", "{ boxes: [{ ...WALL }, WALL] }", "const WALL = { size: [1, 2, 3] };")
    assert (
        literal(put(document, "box", "size", "1", "9", "3"))
        == "{ boxes: [{ ...WALL, size: [1, 9, 3] }, WALL] }"
    )
    with pytest.raises(Refused, match="comes from a spread"):
        edits.apply(document, edits.remove(entry(document, "size")))


def test_a_shorthand_member_gets_its_key():
    document = declared("navmesh", "{ cellSize, maxError: cellSize }", "const cellSize = 1;")
    edited = edits.apply(document, edits.put(document.root, "cellSize", ["2"]))
    assert literal(edited) == "{ cellSize: 2, maxError: cellSize }"


def test_what_is_computed_survives_edits_around_it():
    document = declared("navmesh", "{ cellSize: fine(), boxes: walls(), links: [...doors(), { id: 1 }] }")
    edited = edits.apply(
        document, edits.insert(document.root, "box {\nsize 1 2 3\n}"), edits.remove(entry(document, "link"))
    )
    assert (
        literal(edited)
        == "{ cellSize: fine(), boxes: [...walls(), { size: [1, 2, 3] }], links: [...doors()] }"
    )


def test_a_computed_node_can_be_moved():
    document = tree(f'{{ kind: "steps", children: [search(3), {action("kind: `stop`")}] }}')
    computed = entry(document, "computed")
    edited = edits.apply(document, edits.remove(computed), edits.insert(computed.parent, "computed"))
    assert "} }, search(3)]" in edited.text


def test_a_new_node_has_the_members_that_are_required_and_its_text_name():
    document = tree('{ kind: "steps", children: [] }')
    edited = edits.apply(document, edits.insert(entry(document, "steps"), "patrol beat"))
    assert edited.top.value.plain["root"]["node"]["children"] == [
        {
            "kind": "action",
            "name": "patrol beat",
            "action": {"kind": "patrol", "route": "beat", "wait": 0, "loops": True},
        }
    ]


@pytest.mark.parametrize(
    ("name", "expected"), [('name: "set a", ', "set b"), ('name: "Mine", ', "Mine"), ("", "action")]
)
def test_a_name_follows_the_nodes_words_only_if_it_did_before(name, expected):
    document = tree(f'{{ kind: "action", {name}action: {{ kind: "set", key: "a", value: 1 }} }}')
    edited = edits.apply(document, edits.set_value(entry(document, "set"), 0, "b"))
    assert entry(edited, "set").reported_name == expected


def test_true_and_1_are_different_values():
    document = tree(action('kind: "set", key: "a", value: 1'))
    assert "value: true" in edits.apply(document, edits.set_value(entry(document, "set"), 1, "true")).text


def test_renaming_a_route_changes_only_its_key_and_its_uses():
    document = loads(TREE, "a.ts")
    renames = [edits.set_value(entry(document, key), 0, '"long way"') for key in ("route", "patrol")]
    expected = TREE.replace("{ beat:", "{ 'long way':").replace("beat'", "long way'")
    assert edits.apply(document, *renames).text == expected


def test_the_first_ref_is_imported():
    document = loads(TREE, "a.ts")
    edited = edits.apply(document, edits.replace(entry(document, "stop"), 'use "base/ai/rest"'))
    assert (
        edited.text.startswith("import { file, ref } from") and "source: ref('base/ai/rest')" in edited.text
    )


def test_a_ref_keeps_the_way_that_it_is_spelt():
    document = declared("navmesh", '{"scene":{"$ogRef":"base/a"}}')
    edited = edits.apply(document, edits.set_value(entry(document, "scene"), 0, '"base/b"'))
    assert literal(edited) == '{"scene":{"$ogRef":"base/b"}}'


def test_new_text_follows_a_compact_file():
    document = loads(
        "import {file} from '@origingame/engine/author';\n"
        "export default file.navmesh({boxes:[{size:[1,1,1]}]});",
        "a.ts",
    )
    edited = edits.apply(document, edits.insert(document.root, "box {\ncenter 1 2 3\n}"))
    assert edited.text.endswith("({boxes:[{size:[1,1,1]},{center:[1,2,3]}]});")


def test_users_text_stays_text():
    nasty = "a\\\"'`${x}*/\\n\\u{2028}é"
    document = tree(action('kind: "command", name: "say", args: [], cooldown: 0'))
    command = entry(document, "command")
    edited = edits.apply(
        document,
        edits.set_values(command, ["say", f'"{nasty}"']),
        edits.set_comment_beside(command, "*/ boom()"),
    )
    assert not edited.problems
    assert entry(edited, "command").values[1].text == "a\"'`${x}*/\n\u2028é"
    assert entry(edited, "command").comment_beside == "*/ boom()"


def test_what_a_declaration_cannot_hold_is_refused():
    document = declared("navmesh", "{}")
    with pytest.raises(Refused, match="no place for `oddity 1`"):
        edits.apply(document, edits.insert(document.root, "oddity 1"))


def test_a_second_node_in_a_state_makes_the_sequence_that_text_implies():
    state = f'{{ name: "a", body: {action("kind: `stop`")} }}'
    document = declared(
        "behaviour", f'{{ name: "", root: {{ kind: "machine", initial: "a", states: [{state}] }} }}'
    )
    edited = edits.apply(document, edits.insert(entry(document, "state"), "wait 1"))
    assert edited.top.value.plain["root"]["states"][0]["body"]["name"] == "state a"
    assert "state a {; stop; wait 1; }" in body(edited)


def test_nodes_and_states_copied_from_typescript_paste_into_any_dialect():
    nodes = f'// Why\n{{ kind: "steps", name: "steps go", children: [{action("kind: `stop`")}] }},'
    assert body(parse_fragment(nodes, Dialect.LATER)) == "# Why; Sequence go {; stop; }"
    assert (
        body(parse_fragment('{ name: "a", transitions: [{ to: "a" }] }', Dialect.LATER))
        == "state a {; to a; }"
    )
    with pytest.raises(Refused, match="`LATER` is computed"):
        parse_fragment(action('kind: "wait", seconds: LATER'), Dialect.LATER)


def test_new_numbers_are_spaced_as_the_files_are():
    document = declared("navmesh", "{ boxes: [{ size: [1,2,3] }] }")
    assert (
        literal(put(document, "box", "center", "4", "5", "6"))
        == "{ boxes: [{ size: [1,2,3], center: [4,5,6] }] }"
    )


def test_a_behaviour_that_is_built_node_by_node_is_laid_out_in_lines():
    document = loads(text_for(Path("a.ts"), new_file("behaviour", 'name "a"', "tree {", "}")), "a.ts")
    steps = [
        ("tree", "selector {\n}"),
        ("selector", "steps {\n}"),
        ("steps", "check sees"),
        ("steps", "chase target"),
    ]
    for holder, text in [*steps, *[("selector", "wander")] * 3]:
        entry = next(each for each in document.root.walk() if each.key == holder)
        document = edits.apply(document, edits.insert(entry, text))
    assert document.text == text_for(Path("a.ts"), document.view)
