"""Whatever is pressed, on sound files and faulty ones, nothing raises and all can be undone."""

from random import Random

import pytest
from PySide6.QtWidgets import QApplication

from widgets.behaviour.commands import COMMANDS

FILES = {
    "tree": "key k 1; route r { point 0 0 0 }; "
    "tree { selector { steps a { check k; patrol r }; invert { stop } } }",
    "faulty tree": "route; tree { wait x; selecter { stop }; check a b c; "
    'parallel "" { policy; use "a" }; repeat 1e30; set }',
    "machine": "machine { initial b; state a { enter { command x }; wait 1; "
    "to b { check sees }; to a }; state b { stop } }",
    "faulty machine": "machine { odd; state { to }; "
    "state a { enter { steps { stop } }; to z { check }; to a }; state a }",
}
KEYS = [c.shortcut.partition("; ")[0] for c in COMMANDS.values() if c.shortcut]
WORDS = ["wait 2", "sel", "inv", "patrol", "enter", "after 1", "sees", "a", 'x" {']
STEPS = 30


def act(designer, chance):
    cards, roll = designer.model.diagram.cards, chance.random()
    if roll < 0.3 and cards:
        designer.click(chance.choice(cards))
    elif roll < 0.4 and cards:
        designer.drag(chance.choice(cards), chance.choice(cards).box.centre + chance.choice([0, 30j, -30j]))
    elif roll < 0.45:
        designer.session.project.undo()
    else:
        designer.press(chance.choice(KEYS) if roll < 0.9 else "Ins")
    if QApplication.activePopupWidget():
        designer.type(chance.choice(WORDS) + "\n")
    while popup := QApplication.activePopupWidget():
        popup.close()
    designer.canvas.setFocus()
    QApplication.processEvents()


@pytest.mark.parametrize("name", FILES)
def test_any_use_of_the_graph_keeps_the_text_sound(design, name):
    designer, chance = design(FILES[name]), Random(name)
    file, project = designer.model.file, designer.session.project
    for _ in range(STEPS):
        act(designer, chance)
        assert not file.document.problems
        assert designer.text.toPlainText() == file.document.text
    assert file.modified
    while project.next_undo:
        project.undo()
    assert not file.modified
