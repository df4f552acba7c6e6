import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QWidget

from engine.editor.bindings import MIXED, bind_values
from engine.ogt.schema import Field, Kind
from widgets.forms.number_field import NumberField
from widgets.forms.rows import Column, RowsModel, Width, button_column
from widgets.forms.rows_view import RowsView
from widgets.forms.search import Choice, SearchPopup, by_title


@pytest.fixture
def sizes():
    return {f"row{number}": float(number) for number in range(2000)}


@pytest.fixture
def view(show, sizes):
    def size(name):
        return bind_values(
            [Field(name, Kind.F32, 0.0)], lambda: sizes, lambda _, new, __: sizes.update({name: new})
        )[0]

    def remove(*names):
        for name in names:
            del sizes[name]
        model.refresh()

    columns = (
        Column("Name", str),
        Column("Size", lambda name: f"{sizes[name]:g}", edit=size),
        button_column("close", "Remove", remove),
    )
    model = RowsModel(lambda: sizes, columns, key=str)
    return show(RowsView("Sizes", model, several=True, delete=lambda names: remove(*names)))


def click(qtbot, view, name, column, modifier=Qt.NoModifier):
    index = view.source.index_of(name, column)
    view.scrollTo(index)
    qtbot.mouseClick(view.viewport(), Qt.LeftButton, modifier, view.visualRect(index).center())


@pytest.mark.parametrize(("key", "size"), [(Qt.Key_Return, 2.5), (Qt.Key_Tab, 2.5), (Qt.Key_Escape, 1999)])
def test_a_cell_is_typed_in_while_rows_come_and_go(qtbot, view, sizes, key, size):
    click(qtbot, view, "row1999", 1)
    qtbot.keyClick(view, Qt.Key_Return)
    editor = QApplication.focusWidget()
    qtbot.keyClicks(editor, "2")
    del sizes["row0"]
    view.source.refresh()
    qtbot.keyClicks(editor, ".5")
    qtbot.keyClick(editor, key)
    qtbot.waitUntil(lambda: not editor.isVisible())
    assert (sizes["row1999"], sizes["row1998"]) == (size, 1998)


def test_the_selection_stays_with_its_rows_and_only_the_users_is_reported(qtbot, view, sizes):
    reports = []
    view.selection_edited.connect(lambda: reports.append(view.selected))
    view.select(["row5"])
    click(qtbot, view, "row7", 0, Qt.ControlModifier)
    del sizes["row1"]
    view.source.refresh()
    assert reports == [["row5", "row7"]] == [view.selected]
    qtbot.keyClick(view, Qt.Key_Delete)
    assert not {"row5", "row7"} & sizes.keys()
    assert (view.selected, len(reports)) == ([], 1)
    click(qtbot, view, "row2", 2)
    assert list(sizes)[:2] == ["row0", "row3"]


def test_a_tree_keeps_its_open_branches_and_fits_its_height(show):
    tree = {"b": ["b1", "b2"]}
    model = RowsModel(
        lambda: sorted(tree),
        [Column("", str, width=Width.FIT)],
        key=str,
        children=lambda name: tree.get(name, ()),
    )
    view = show(RowsView("Tree", model, fit=9))
    one = view.height()
    view.expand(model.index_of("b"))
    tree["a"] = ["a1"]
    model.refresh()
    assert (view.isExpanded(model.index_of("a")), view.isExpanded(model.index_of("b"))) == (False, True)
    assert view.height() == 4 * one


def test_long_text_wraps(show):
    model = RowsModel(lambda: ["short", "a long sentence " * 20], [Column("", str)])
    view = show(RowsView("Messages", model, wrap=True))
    assert view.visualRect(model.index(1, 0)).height() > 2 * view.visualRect(model.index(0, 0)).height()


def test_the_search_runs_what_is_typed_and_skips_what_has_a_fault(qtbot, show):
    ran, window = [], show(QWidget())
    choices = [
        Choice(name, lambda name=name: ran.append(name), fault="No." * (name == "save"))
        for name in ("open", "save all", "save")
    ]
    popup = SearchPopup(window, "Find", by_title(choices))
    popup.open_at(QPoint())
    qtbot.keyClicks(popup.search, "SAV")
    qtbot.keyClick(popup.search, Qt.Key_Return)
    assert (ran, popup.help.text()) == ([], "No.")
    qtbot.keyClick(popup.search, Qt.Key_Down)
    qtbot.keyClick(popup.search, Qt.Key_Return)
    assert ran == ["save all"]


def test_a_tick_box_writes_through_the_views_guard(show):
    (binding,) = bind_values([Field("on", Kind.BOOL, False)], lambda: {"on": False}, lambda *_: 1 / 0)
    model, guarded = RowsModel(lambda: ["row"], [Column("On", edit=lambda _: binding)]), []
    show(RowsView("Switches", model, guard=lambda write: lambda *values: guarded.append(values)))
    model.setData(model.index(0, 0), Qt.Checked.value, Qt.CheckStateRole)
    assert guarded == [(True, None)]


@pytest.mark.parametrize(("width", "shown"), [(40, "—"), (120, "mixed")])
def test_a_mixed_number_is_never_cut_short(show, width, shown):
    field = NumberField(component=0)
    field.show_value(MIXED)
    field.setFixedWidth(width)
    assert show(field).placeholderText() == shown
