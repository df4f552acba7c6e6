import pytest

from tests.engine.editor.mix.studio import build, open_studio


@pytest.fixture
def studio(tmp_path):
    session = open_studio(build(tmp_path / "studio"))
    yield session
    session.close()


@pytest.fixture
def show(qtbot, themed):
    def show(widget, width=620, height=420):
        qtbot.addWidget(widget)
        widget.resize(width, height)
        with qtbot.waitExposed(widget):
            widget.show()
        return widget

    return show
