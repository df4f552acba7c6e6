"""Random graph edits of declarations, beside the same edits of a plain tree of lists."""

from pathlib import Path
from random import Random

import pytest

from engine.ai.editing.change import outermost
from engine.ai.reader import read_behaviour
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.project.open_file import OpenFile
from tests.engine.ai.editing.test_any_edits import EDITS, Mirror, plain
from tests.engine.ogt.typescript.judge import as_read, evaluated, needs_node
from tests.engine.ogt.typescript.samples import MACHINE, TREE

HABITS = [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n  ", "\n\t").replace("\t  ", "\t\t"),
    lambda text: text.rstrip(),
    lambda text: "\ufeff" + text,
]
RUNS, STEPS = 24, 6

_DEFAULTS = {("policy", "all"), ("distance", "6"), ("cooldown", "0")}
_ORDER = {
    "speed": -1,
    "policy": -1,
    "inertia": -1,
    "initial": -1,
    "score": -1,
    "enter": -1,
    "exit": 1,
    "to": 2,
}


def normal(item):
    """A declaration spells defaults out, and fixes the order of a state's parts."""
    children = [
        c for c in item.children if (c.key, *c.values) not in _DEFAULTS and (c.key != "enter" or c.children)
    ]
    states = [child for child in children if child.key == "state"]
    children = [c for c in children if c.key != "initial" or (states and c.values != states[0].values)]
    children.sort(key=lambda child: _ORDER.get(child.key, 0))
    return item.key, item.values, item.comment, [normal(child) for child in children]


def play(seed):
    """Yields the document before and after each edit, the graph that is expected, and the entries touched."""
    chance = Random(seed)
    text = [TREE, MACHINE][seed % 2]
    for habit in HABITS:
        text = habit(text) if chance.random() < 0.3 else text
    file = OpenFile(Path("a.ts"), loads(text, "a.ts"))
    for _ in range(4 * STEPS):
        before = file.document
        mirror = Mirror(read_behaviour(before, Report()), chance)
        try:
            change, touched = getattr(mirror, chance.choice(EDITS))()
        except Refused:
            continue
        after, written = change.apply(before)
        assert written or not change.writes
        file.replace(change.label, after)
        yield before, after, mirror.root, touched
        if len(file.history.done) == STEPS:
            break
    while file.history.done:
        file.history.undo()
    assert file.document.text == text


@pytest.fixture(scope="module")
def steps():
    return [step for seed in range(RUNS) for step in play(seed)]


def test_the_text_parses_to_the_edited_graph(steps):
    assert len(steps) > RUNS * STEPS * 0.8
    for before, after, expected, _ in steps:
        assert not after.problems, (before.text, after.text)
        assert normal(plain(after.root)) == normal(expected), (before.text, after.text)


def test_the_files_habits_and_other_text_are_kept(steps):
    for before, after, _, touched in steps:
        assert after.text.count("\r") == (after.text.count("\n") if "\r" in before.text else 0)
        assert ("'" in after.text, '"' in after.text) == ("'" in before.text, '"' in before.text)
        assert after.text.partition("\n")[0] == before.text.partition("\n")[0]
        assert ("A loose remark" in after.text) or "A loose remark" not in before.text or touched
        new_text = "".join(after.text.split())
        for entry in untouched(before, after, touched):
            assert "".join(before.source[before.rows[entry.line].value.span].split()) in new_text


def untouched(before, after, touched):
    """The outermost entries that the edit neither named nor changed."""
    kept = [plain(entry) for entry in after.root.walk()]
    free = {inner for entry in touched for inner in (entry, *entry.walk())}
    found = (e for e in before.root.walk() if not free & {e, *e.walk()} and plain(e) in kept)
    return outermost(found)


@needs_node
def test_node_evaluates_each_edited_file_to_what_playbench_reads(steps):
    documents = [after for _, after, _, _ in steps]
    assert evaluated(document.text for document in documents) == list(map(as_read, documents))
