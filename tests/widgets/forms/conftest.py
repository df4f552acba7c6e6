import pytest


@pytest.fixture
def show(qtbot, themed):
    def show(widget):
        qtbot.addWidget(widget)
        widget.setFocus()
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    return show
