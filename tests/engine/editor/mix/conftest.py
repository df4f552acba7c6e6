import pytest

from tests.engine.editor.mix.studio import build, open_studio


@pytest.fixture
def studio(tmp_path):
    session = open_studio(build(tmp_path / "studio"))
    yield session
    session.close()
