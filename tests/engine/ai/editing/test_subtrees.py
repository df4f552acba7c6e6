from random import Random

import pytest

from engine.ai.editing import subtrees
from engine.ai.reader import read_behaviour
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from tests.engine.ai import generate
from tests.engine.ai.bench import alone, assets_of, document, read


def decisions(behaviour):
    assert not behaviour.errors
    bench = alone("tree { stop }", senses={"fov": 360})
    bench.hero((0, 0, 2))
    bench.behaviours = [behaviour]
    return [(bench.statuses(1), bench.goal) for _ in range(25)], bench.commands


def extracted(behaviour, entries):
    text, change = subtrees.extract(behaviour, entries, "part", "part.ogt")
    assets = assets_of({})
    assets.unsaved[assets.root / "part.ogt"] = loads(text, str(assets.root / "part.ogt"))
    edited, (use,) = change.apply(behaviour.document)
    return read_behaviour(edited, Report(), assets), use, text


def test_extracting_and_inlining_change_no_decision():
    several = 0
    for seed in range(50):
        random = Random(seed)
        whole, _ = read(generate.behaviour(random))
        rows = [node.children for node in whole.nodes if node.children and not node.children[0].kind.inside]
        row = random.choice(rows or [whole.roots])
        chosen = row[random.randrange(len(row)) :][:2] if row else ()
        if chosen:
            split, use, _ = extracted(whole, [node.entry for node in chosen])
            joined = read_behaviour(subtrees.inline(split, use).apply(split.document)[0], Report())
            assert decisions(split) == decisions(whole) == decisions(joined), seed
            several += len(chosen) > 1
    assert several > 5


def test_what_only_the_extracted_nodes_need_moves_with_them():
    route, nodes = "route r { point 0 0 0 }", "sequence go { check a; check b; patrol r }"
    whole, _ = read(f"key a 1; key b 1; {route}; tree {{ selector {{ check b; {nodes} }} }}")
    split, _, text = extracted(whole, [whole.root.children[1].entry])
    assert split.document.text == document('key b 1; tree { selector { check b; use "part.ogt" } }').text
    assert (
        text.split() == document(f'name "part"; key a 1; key b 1; {route}; tree {{ {nodes} }}').text.split()
    )


def test_nodes_that_are_not_neighbours_stay():
    whole, _ = read("tree { steps { stop; wait 1; stop } }")
    with pytest.raises(Refused, match="neighbours"):
        extracted(whole, [node.entry for node in whole.root.children[::2]])
