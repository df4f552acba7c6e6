from itertools import pairwise
from xml.etree import ElementTree

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from engine.project.validation import Validation
from tests.widgets.behaviour.designer import LEFT, PLAIN
from tests.widgets.rows import click_cell, fill_cell, texts
from widgets.behaviour.export import export

TREE = "tree { selector { steps a { wait 1; chase }; invert { check sees }; stop } }"
MACHINE = "machine { state a { wait 1; to b { check sees } }; state b; state c }"


def test_a_tree_is_built_and_reshaped_by_keyboard_alone(design):
    designer = design("tree {;}")
    designer.type("sel\nsequence hurt\ncheck heard\nwait 2\n")
    assert designer.body == "tree { selector { sequence hurt { check heard; wait 2 } } }"
    designer.press("Ctrl+Up", "Ctrl+G")
    designer.type("timeout 4\n")
    assert designer.body == "tree { selector { sequence hurt { timeout 4 { wait 2 }; check heard } } }"
    designer.press("Ctrl+Left", "Ctrl+Shift+G", "Ctrl+D", "F2")
    designer.type("3\n")
    assert designer.body == "tree { selector { sequence hurt { check heard }; wait 2; wait 3 } }"
    designer.press("Shift+Up", "Ctrl+Right", "Left", "Ctrl+E")
    designer.type("steps\n")
    assert designer.body == "tree { selector { steps hurt { check heard; wait 2; wait 3 } } }"
    designer.press("Right", "Del", "Del")
    assert designer.body == "tree { selector { steps hurt { wait 3 } } }"
    assert designer.notices == []


def test_a_machine_is_built_by_keyboard_alone(design):
    designer = design("machine {;}")
    designer.type("calm\n")
    designer.press("Ctrl+T")
    designer.type("angry\nsees\nafter 2\n")
    designer.press("Right", "Ctrl+I", "Return")
    designer.type("chase\n")
    designer.press("Esc", "F2")
    designer.type("cross\n")
    calm = "state calm { to cross { check sees; after 2 } }"
    assert designer.body == f"machine {{ initial cross; {calm}; state cross {{ chase }} }}"


def test_dragging_reparents_and_reorders(design):
    designer = design(TREE)
    designer.drag("Stand still", "a")
    assert designer.body == "tree { selector { steps a { wait 1; chase; stop }; invert { check sees } } }"
    designer.drag("Chase", designer.card("Wait").box.corner + 40 + 2j)
    assert designer.body == "tree { selector { steps a { chase; wait 1; stop }; invert { check sees } } }"


def test_an_illegal_drop_says_why_and_changes_nothing(design):
    designer = design(TREE)
    designer.drag("Stand still", "Sees", release=False)
    assert designer.canvas.gesture.drop.fault == "`invert` holds one node."
    QTest.mouseRelease(designer.canvas, LEFT, PLAIN, designer.pixel("Sees"))
    designer.drag("Stand still", "a", release=False)
    designer.press("Esc")
    QTest.mouseRelease(designer.canvas, LEFT, PLAIN, designer.pixel("a"))
    assert designer.body == TREE and len(designer.notices) == 1


def test_a_band_selects_several_and_they_are_cut_and_pasted_as_text(design):
    designer = design(TREE.replace("wait 1", "# Slowly;wait 1"))
    designer.drag(designer.card("Wait").box.corners[2] + 20 - 20j, designer.card("Chase").box.centre)
    designer.press("Ctrl+X")
    assert QApplication.clipboard().text() == "# Slowly\nwait 1\nchase\n"
    designer.click("Stand still")
    designer.press("Ctrl+V")
    assert designer.body.endswith("stop; # Slowly; wait 1; chase } }")
    assert len(designer.model.selected) == 2


def test_text_dragged_in_from_the_palette_lands_where_it_is_dropped(design):
    designer, data = design(TREE), QMimeData()
    data.setText("wander")
    at = designer.pixel("a")
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(designer.canvas, kind(at, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    assert "chase; wander }" in designer.body


def test_a_comment_is_edited_on_its_card(design):
    designer = design("tree { wait 1  # Old }")
    designer.double_click(designer.card("Wait").box.corner + 60 + 52j)
    designer.type(" and new\n")
    assert designer.body == "tree { wait 1  # Old and new }"


def test_the_comment_of_a_transitions_check_is_edited_on_its_label(design):
    designer = design("machine { state a { to a { check sees  # Old } } }")
    label = designer.card("Sees the target\nOld")
    designer.double_click(complex(label.box.centre.real, label.box.bottom - 12))
    designer.type(" and new\n")
    assert "check sees  # Old and new" in designer.body


def test_a_file_with_nothing_in_it_can_become_a_behaviour(design, tmp_path):
    designer, blank = design("tree { stop }"), tmp_path / "assets/blank.ogt"
    blank.touch()
    designer.session.open(blank)
    start = next(b for b in designer.panel.findChildren(QPushButton) if b.text() == "Start a tree")
    QTest.mouseClick(start, LEFT)
    designer.type("flee distance 9\n")
    assert (designer.model.file.path, designer.body) == (blank, "tree { flee { distance 9 } }")


def test_transitions_are_drawn_redirected_and_looped(design):
    designer = design(MACHINE)
    designer.click("b")
    designer.drag(designer.canvas.shown_ports()[0].centre, "c")
    designer.click("c")
    designer.drag(designer.canvas.shown_ports()[0].centre, "c")
    designer.drag("Sees", "c")
    assert (
        designer.body
        == "machine { state a { wait 1; to c { check sees } }; state b { to c }; state c { to c } }"
    )
    assert designer.session.project.modified == [designer.model.file]


def test_moving_a_state_is_one_undo_step_that_leaves_the_behaviour_alone(design):
    designer = design(MACHINE)
    before = designer.model.corners()
    designer.drag("b", designer.card("b").box.centre + 160j)
    after = designer.model.corners()
    assert after["b"].imag > before["b"].imag + 100 and abs(after["a"] - before["a"]) < 1
    assert not designer.model.file.modified
    designer.session.project.undo()
    assert designer.model.corners() == before


def test_find_steps_through_matches_and_opens_their_state(design):
    designer = design(MACHINE.replace("state c", "state c { wait 2 }"))
    designer.press("Ctrl+F")
    designer.type("wait")
    assert designer.model.opened.name == "a"
    designer.type("\n")
    assert (designer.model.opened.name, designer.panel.find_bar.count.text()) == ("c", "2 of 2")


def test_the_minimap_appears_for_a_large_tree_and_moves_the_camera(design):
    designer = design("tree { selector { " + "; ".join(f"wait {n}" for n in range(80)) + " } }")
    minimap, canvas = designer.panel.minimap, designer.canvas
    assert minimap.isVisible()
    QTest.mouseClick(minimap, LEFT, PLAIN, minimap.rect().center() * 2 - minimap.rect().center() / 8)
    assert canvas.camera.area(canvas.extent).top > designer.card("Wait 60").box.top
    designer.press("Home")
    assert not minimap.isVisible()


def test_renaming_a_key_in_its_table_is_one_undo_step(design):
    shape = "key K 0; tree { steps { check K; set K 1 } }"
    designer = design(shape.replace("K", "a"))
    keys = designer.control("Keys")
    fill_cell(keys, 0, 0, "sees")
    assert texts(keys) == ["a"] and len(designer.notices) == 1
    fill_cell(keys, 0, 0, "mood")
    assert designer.body == shape.replace("K", "mood")
    designer.session.project.undo()
    assert not designer.model.file.modified


def test_the_last_of_2000_keys_routes_and_points_is_edited_in_the_form(design):
    keys, points = (f"key k{n} {n}" for n in range(2000)), (f"point {n} 0 0" for n in range(2000))
    routes = [*(f"route r{n}" for n in range(1999)), f"route last {{ {'; '.join(points)} }}"]
    designer = design("; ".join([*keys, *routes, "tree { stop }"]))
    fill_cell(designer.control("Keys"), 1999, 1, "true")
    click_cell(designer.control("Routes"), 1999, 1)
    fill_cell(designer.control("Points"), 1999, 3, "-4.5")
    click_cell(designer.control("Keys"), 1998, -1)
    assert "key k1997 1997; key k1999 true; route r0" in designer.body
    assert designer.body.endswith("point 1999 0 -4.5 }; tree { stop }")
    assert len(designer.control("Keys").parent().findChildren(QWidget)) < 100


def test_a_states_actions_and_transitions_are_edited_in_its_lists(design):
    designer = design("machine { state a { enter { command x }; stop; to a; to b }; state b { stop } }")
    designer.click("a")
    fill_cell(designer.control("On entering"), 0, 1, "shout 2")
    click_cell(designer.control("Transitions"), 1, 1)
    assert "enter { command shout 2 }; stop; to b; to a }" in designer.body
    click_cell(designer.control("Transitions"), 1, 0)
    designer.pick("To", "b")
    designer.push("Add a check")
    designer.fill("Value", "false")
    assert "to b; to b { check sees is false } }" in designer.body


def test_operands_complete_from_the_games_declarations(design, tmp_path, demo):
    (demo / "src").rename(tmp_path / "src")
    designer = design("key mood 0; tree { check sees }")
    designer.session.jobs.wait()
    designer.click("Sees")
    designer.press("Return")
    designer.type("foe.h")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Down)
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert designer.body == "key mood 0; tree { check Foe.hp }"


def test_a_problem_is_a_badge_and_is_fixed_from_the_inspector(design):
    designer = design("tree { check seees }")
    designer.session.model(Validation)
    designer.session.jobs.wait()
    card = designer.model.diagram.cards[0]
    assert "`sees`" in designer.canvas.explanation(card)
    designer.click(card)
    click_cell(designer.control("Its problems"), 0, 1)
    assert designer.body == "tree { check sees }"


def test_exports_keep_names_as_text(design, tmp_path):
    designer = design('tree { steps "<b>x</b> & \\u{1}" { stop } }')
    export(designer.model.diagram, tmp_path / "a.svg")
    export(designer.model.diagram, tmp_path / "a.png")
    texts = [
        node.text for node in ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    ]
    assert texts[0].strip() == "<b>x</b> &" and "Stand still" in texts
    image = QImage(str(tmp_path / "a.png"))
    assert image.width() > 2 * designer.model.diagram.bounds.size.width
    assert len({image.pixel(x, image.height() // 2) for x in range(image.width())}) > 5


def test_text_and_graph_stay_in_step_both_ways(design):
    designer = design(TREE)
    designer.click("Chase")
    assert designer.text.textCursor().block().text() == "chase"
    designer.text.setFocus()
    designer.press("Up", "End")
    assert designer.model.current.key == "wait"
    designer.type("5 {")
    assert designer.card("Wait 15 s") and "never closed" in designer.panel.why_bar.sentence.text()
    designer.press("Backspace", "Backspace")
    designer.click("Wait 15 s")
    designer.press("Del")
    assert designer.text.toPlainText() == designer.model.file.document.text
    assert "wait" not in designer.text.toPlainText()


def test_renaming_a_route_in_its_table_renames_it_once(design):
    shape = "route R { point 0 0 0 }; tree { patrol R }"
    designer = design(shape.replace("R", "a"))
    fill_cell(designer.control("Routes"), 0, 0, "longer")
    assert designer.body == shape.replace("R", "longer") and designer.notices == []


def test_arrows_choose_among_the_offers_and_stop_at_the_first(design):
    designer = design("tree {;}")
    designer.press("Ins", "Up", "Up", "Down", "Return")
    assert designer.body == "tree { sequence { } }"


def test_a_narrow_panel_shows_the_tree_as_an_outline(design):
    designer = design(TREE)
    designer.panel.setFixedWidth(420)
    QApplication.processEvents()
    boxes = [card.box for card in designer.model.diagram.cards]
    assert all(above.bottom < below.top for above, below in pairwise(boxes))
    designer.drag("Stand still", "a")
    assert "chase; stop }" in designer.body
