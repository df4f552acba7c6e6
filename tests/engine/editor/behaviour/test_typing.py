"""Whatever a card says can be typed to make it."""

from dataclasses import replace
from random import Random

import pytest

from engine.ai import grammar, wording
from engine.ai.operands import operand_names
from engine.editor.behaviour.palette import condition_offers, node_offers
from engine.ogt.generation import Generation
from tests.engine.ai import generate
from tests.engine.ai.bench import FOE, GAME, read


def offers(typed, generation=Generation.TYPESCRIPT):
    behaviour = replace(read(f"{generate.PRELUDE}; tree {{ stop }}")[0], generation=generation)
    return node_offers(
        typed, behaviour, operand_names(behaviour, [FOE, GAME]), ["ai/beat.ogt", "ai/look.ogt"]
    )


def test_every_generated_title_makes_its_card():
    nodes = [node for seed in range(60) for node in read(generate.behaviour(Random(seed)))[0].every_node]
    titles = {wording.title(node) for node in nodes if node.kind is not grammar.BODY}
    assert len(titles) > 150
    assert [title for title in sorted(titles) if [o.title for o in offers(title)[:1]] != [title]] == []


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("does not see", "check sees is false"),
        ("not sees", "check sees is false"),
        ("!heard", "check heard is false"),
        ("no target", "check target is false"),
        ("not Foe.hurt", "check Foe.hurt is false"),
        ("target closer 3", "check targetDistance below 3"),
        ("No target seen for over 1.5 s", "check sinceSeen above 1.5"),
        ("Go to the last noise at 2 m/s", "move_to heardAt speed 2"),
        ("night watch: First that works", 'selector "night watch"'),
        ("chase reach 1.5 m", "chase reach 1.5"),
        ("Tell the game: wait 2 s", "command wait 2 s"),
        ("use look", 'use "ai/look.ogt"'),
        ("Use ai/beat.ogt", 'use "ai/beat.ogt"'),
    ],
)
def test_plain_words_make_a_node(typed, line):
    assert offers(typed)[0].detail == line


def test_a_sentence_is_not_taken_for_a_check_of_undeclared_keys():
    assert [offer.detail for offer in offers("does not see")] == ["check sees is false"]
    assert offers("mood not 3")[0].detail == "check mood not 3"


def test_a_transitions_delay_is_typed_as_it_reads():
    assert condition_offers("After 2 s", [])[0][:2] == ("after 2", "After 2 s")


def test_the_release_decides_what_is_offered():
    late = {offer.kind for offer in offers("")} - {offer.kind for offer in offers("", Generation.EARLY_TEXT)}
    assert late == {grammar.USE, grammar.ACTION, grammar.UTILITY, grammar.OPTION}
