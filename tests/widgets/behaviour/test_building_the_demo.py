"""A designer copies the demo's behaviours into empty files, and types no syntax."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from engine import load_stage
from engine.ai import grammar
from engine.ai.reader import read_behaviour
from engine.ai.terms import OPERATORS, Takes
from engine.ogt import load
from engine.ogt.problems import Report
from tests.widgets.behaviour.designer import HEADER, LEFT, Designer
from tests.widgets.rows import fill_cell

TICKS = 1800
FIELDS = {
    Takes.LABEL: "Label",
    Takes.SECONDS: "Seconds",
    Takes.PLACE: "Place",
    Takes.ROUTE: "Route",
    Takes.COMMAND: "Command",
}


def start(designer, typed, path):
    designer.session.open(path)
    wanted = f"Start a {typed.entry.key}"
    QTest.mouseClick(next(b for b in designer.panel.findChildren(QPushButton) if b.text() == wanted), LEFT)
    designer.fill("Name", typed.name)
    for route in typed.routes.values():
        designer.push("Add a route")
        fill_cell(designer.control("Routes"), -1, 0, route.name)
        for point in route.point_entries:
            designer.push("Add a point")
            for column, spelling in enumerate(point.spellings, 1):
                fill_cell(designer.control("Points"), -1, column, spelling)


def select(designer, address):
    entry = designer.model.behaviour.document.at(address)
    designer.canvas.setFocus()
    designer.press("Home")
    designer.click(designer.model.diagram.by_line[entry.line])


def pick_check(designer, check):
    left, *test = check.entry.spellings
    designer.fill("Key or field", left)
    if test:
        designer.pick("Test", OPERATORS[test[0]])
        designer.fill("Value", test[1])


def add_node(designer, node, parent):
    if parent:
        select(designer, parent)
    designer.type(f"{node.kind.keyword}\n")
    if node.test:
        pick_check(designer, node)
    elif node.entry.values:
        designer.fill(FIELDS[node.kind.takes], " ".join(node.entry.spellings))
    for option in node.options:
        designer.fill(option.capitalize(), node.entry.first(option).spellings[0])
    address = designer.model.current.address
    for child in node.children:
        add_node(designer, child, address)


def build_tree(designer, typed):
    designer.click(designer.model.diagram.cards[0])
    add_node(designer, typed.root, None)


def build_machine(designer, typed):
    for index, state in enumerate(typed.states):
        designer.double_click(complex(index % 2 * 520 - 260, index // 2 * 240 - 120))
        designer.type(f"{state.name}\n")
        designer.press("Home")
    for state in typed.states:
        designer.double_click(state.name)
        address = designer.model.current.address
        for hook, actions in (("On entering", state.enter), ("On exit", state.exit)):
            if actions:
                select(designer, address)
                designer.type(f"{hook}\n")
                hook_address = designer.model.current.address
                for action in actions:
                    add_node(designer, action, hook_address)
        for node in state.body.children if state.body.kind is grammar.BODY else [state.body]:
            add_node(designer, node, address)
        designer.push("Back up a level")
    for way in typed.transitions:
        designer.drag(typed.states[way.source].name, typed.states[way.target].name)
        if way.after:
            designer.fill("After", str(way.after))
        for check in way.checks:
            designer.push("Add a check")
            pick_check(designer, check)
    designer.click(typed.states[typed.initial].name)
    designer.press("Ctrl+I")


def outline(behaviour):
    nodes = [(node.dump_name, node.options, len(node.children)) for node in behaviour.every_node]
    ways = [(way.source, way.target, way.after) for way in behaviour.transitions]
    return behaviour.name, [route.points for route in behaviour.routes.values()], nodes, ways


def played(demo):
    run, raised = load_stage(demo / "playbench/keep.ogt"), []
    run.on("alarm", raised.append)
    run.step(TICKS)
    assert raised
    return run.hash()


def test_the_imp_and_the_guard_built_by_hand_run_like_the_typed_ones(open_window, demo, tmp_path):
    typed_hash = played(demo)
    folder = tmp_path / "blank" / "assets"
    folder.mkdir(parents=True)
    builders = {"imp.ogt": build_tree, "guard.ogt": build_machine}
    for name in builders:
        (folder / name).write_text(HEADER)
    window = open_window(folder.parent, "behaviour")
    designer = Designer(window, window.panel("graph"))
    for name, build in builders.items():
        typed = read_behaviour(load(demo / "assets/ai" / name), Report())
        start(designer, typed, folder / name)
        build(designer, typed)
        window.menus.run("save")
        assert designer.notices == []
        assert outline(read_behaviour(load(folder / name), Report())) == outline(typed)
        (demo / "assets/ai" / name).write_bytes((folder / name).read_bytes())
    assert played(demo) == typed_hash
