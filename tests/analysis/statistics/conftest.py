import pytest


@pytest.fixture
def viewer(api):
    return api("viewer")
