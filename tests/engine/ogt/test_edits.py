from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.ogt import edits, loads
from engine.project.open_file import OpenFile

MESSY = (
    "type thing\r\nversion 1\r\n---\r\n"
    "# the agent\r\nagent {\r\n\tradius   0.40   # aligned\r\n\r\n\tmystery 1 2.0 3\r\n}\r\nlast 1"
)


def edited(edit_of):
    document = loads(MESSY)
    return edits.apply(document, edit_of(document.root)).text


@pytest.mark.parametrize(
    ("edit_of", "old", "new"),
    [
        (lambda root: edits.put(root, ("agent", "radius"), ["0.5"]), "0.40", "0.5"),
        (lambda root: edits.put(root, ("agent", "radius"), ["0.4"]), "0.40", "0.40"),
        (lambda root: edits.put(root, ("agent", "mystery"), ["7", "2"]), "1 2.0 3", "7 2.0"),
        (lambda root: edits.put(root, ("agent", "climb"), ["1"]), "3\r\n", "3\r\n\tclimb 1\r\n"),
        (lambda root: edits.put(root, ("last", "a"), ["2"]), "last 1", "last 1 {\r\n\ta 2\r\n}"),
        (lambda root: edits.insert(root, "new"), "last 1", "last 1\r\nnew"),
        (lambda root: edits.insert(root, "new", 0), "# the", "new\r\n# the"),
        (lambda root: edits.remove(root.first("last")), "\r\nlast 1", ""),
        (lambda root: edits.set_key(root.first("last"), "final"), "last", "final"),
        (lambda root: edits.set_comment_above(root.first("agent"), "a\nb"), "# the agent", "# a\r\n# b"),
        (lambda root: edits.set_comment_beside(root.children[0].children[0], ""), "   # aligned", ""),
        (lambda root: edits.set_comment_beside(root.first("last"), "a\nb"), "last 1", "last 1  # a b"),
    ],
)
def test_an_edit_changes_only_what_was_meant(edit_of, old, new):
    assert edited(edit_of) == MESSY.replace(old, new)


def test_comments_travel_with_their_entry():
    text = edited(
        lambda root: [*edits.remove(root.children[0]), *edits.insert(root, edits.source(root.children[0]))]
    )
    moved = loads(text).root.children[1]
    assert (moved.comment_above, moved.children[0].comment_beside) == ("the agent", "aligned")


def test_dropping_a_block_keeps_the_entry():
    assert edited(lambda root: edits.drop_block(root.first("agent"))).endswith("agent\r\nagent\r\nlast 1")


def test_the_first_entry_of_a_bare_header_brings_the_separator():
    document = loads("type a\nversion 1\n")
    assert edits.apply(document, edits.insert(document.root, "b")).text == "type a\nversion 1\n---\nb\n"


def test_overlapping_edits_are_refused():
    document = loads(MESSY)
    agent = document.root.first("agent")
    with pytest.raises(ValueError, match="same text"):
        edits.apply(document, edits.remove(agent), edits.set_key(agent, "other"))


@given(st.lists(st.tuples(st.sampled_from(["insert", "remove", "values"]), st.integers(0, 50)), max_size=12))
def test_edits_keep_the_text_well_formed_and_undo_restores_every_byte(steps):
    file = OpenFile(Path("a.ogt"), loads(MESSY))
    for operation, choice in steps:
        entries = list(file.document.root.walk())
        if not entries:
            break
        entry = entries[choice % len(entries)]
        edit, growth = {
            "insert": (edits.insert(entry, "new {\n  leaf\n}", choice % 3), 2),
            "remove": (edits.remove(entry), -1 - len(list(entry.walk()))),
            "values": (edits.set_values(entry, [str(choice)] * (choice % 4)), 0),
        }[operation]
        file.replace(operation, edits.apply(file.document, edit))
        assert file.document.problems == []
        assert len(list(file.document.root.walk())) == len(entries) + growth
    final = file.document.text
    while file.history.done:
        file.history.undo()
    assert file.document.text == MESSY
    while file.history.undone:
        file.history.redo()
    assert file.document.text == final


def test_a_drag_is_one_step_and_none_if_it_ends_where_it_began():
    file, drag = OpenFile(Path("a.ogt"), loads(MESSY)), object()
    for value, steps in (("2", 1), ("3", 1), ("1", 0)):
        document = file.document
        file.replace("Drag", edits.apply(document, edits.put(document.root, "last", [value])), drag)
        assert len(file.history.done) == steps
