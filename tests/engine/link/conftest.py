import pytest


@pytest.fixture
def keep(demo):
    return demo / "playbench/keep.ogt"
