import pytest

from tests.support.visitors import Visitor


@pytest.fixture
def visitor(database):
    return Visitor


@pytest.fixture
def ada(visitor):
    return visitor("198.51.100.10")


@pytest.fixture
def eve(visitor):
    return visitor("198.51.100.66")
