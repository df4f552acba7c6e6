from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.ai.layout.edges import route_edges
from engine.ai.layout.geometry import Rect, Size
from engine.ai.layout.states import place_states
from engine.ai.layout.tree import Direction, branch, place_tree

CARD, LABEL = Size(180, 70), Size(140, 36)
sizes = st.builds(Size, st.integers(40, 260), st.integers(30, 110))


@st.composite
def trees(draw):
    parents, path = [-1], [0]
    for node in range(1, draw(st.integers(1, 30))):
        del path[draw(st.integers(1, len(path))) :]
        parents.append(path[-1])
        path.append(node)
    return parents, [draw(sizes) for _ in parents]


def crosses(curve, box):
    inside = box.grown(-1)
    is_near = inside.overlaps(Rect.through(curve.controls))
    return is_near and any(inside.is_crossed(a, b) for a, b in pairwise(curve.points()))


@given(trees(), st.sampled_from(Direction))
def test_a_tree_is_tidy(tree, direction):
    parents, wanted = tree
    boxes = place_tree(parents, wanted, direction)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    for node, box in enumerate(boxes):
        assert box.size.width >= wanted[node].width - 1e-6 and box.size.height >= wanted[node].height - 1e-6
        row = [direction.upright(boxes[child]) for child, parent in enumerate(parents) if parent == node]
        if row:
            assert all(a.right < b.left for a, b in pairwise(row))
        if row and direction is not Direction.OUTLINE:
            assert direction.upright(box).centre.real == pytest.approx(
                (row[0].centre + row[-1].centre).real / 2
            )
        if node:
            edge = branch(boxes[parents[node]], box, direction)
            assert not any(crosses(edge, other) for other in boxes)


def test_a_leaf_tucks_in_beside_a_wide_subtree():
    boxes = place_tree([-1, 0, 1, 1, 1, 0], [CARD] * 6, Direction.TOP_DOWN)
    assert boxes[5].left < boxes[4].right


def test_a_chain_deeper_than_the_call_stack_is_placed():
    boxes = place_tree(range(-1, 4999), [CARD] * 5000, Direction.TOP_DOWN)
    assert {box.left for box in boxes} == {boxes[0].left}


@given(st.integers(1, 7), st.data())
def test_edges_keep_clear_of_automatically_placed_states(states, data):
    state = st.integers(0, states - 1)
    links = data.draw(st.lists(st.tuples(state, state), max_size=10))
    cards = place_states([CARD] * states, links, 0, {}, [LABEL])
    assert not any(a.overlaps(b) for a, b in combinations(cards, 2))
    for (source, target), edge in zip(links, route_edges(cards, links, [LABEL] * len(links)), strict=True):
        assert cards[source].distance(edge.curve.controls[0]) < 1e-6
        assert cards[target].distance(edge.curve.controls[-1]) < 1e-6
        assert not any(crosses(edge.curve, card) or edge.label.overlaps(card) for card in cards)


def test_two_way_repeated_and_self_transitions_keep_their_labels_apart():
    links = [(0, 1), (1, 0), (0, 1), (0, 0), (0, 0), (1, 2), (2, 1), (2, 0)]
    edges = route_edges(place_states([CARD] * 3, links, 0, {}, [LABEL]), links, [LABEL] * len(links))
    assert not any(a.label.overlaps(b.label) for a, b in combinations(edges, 2))


def test_an_edge_goes_round_a_wall_of_cards():
    wall = [Rect.at(complex(300, y), Size(100, 200)) for y in range(-500, 500, 205)]
    cards = [Rect.at(0, CARD), Rect.at(600, CARD), *wall]
    (edge,) = route_edges(cards, [(0, 1)], [LABEL])
    assert not any(crosses(edge.curve, card) for card in cards)


def test_a_new_state_avoids_those_that_the_user_placed():
    automatic = place_states([CARD] * 2, [(0, 1)], 0, {})
    first, second = place_states([CARD] * 2, [(0, 1)], 0, {0: automatic[1].corner})
    assert first == automatic[1]
    assert not first.overlaps(second)
