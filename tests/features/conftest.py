import pytest

pytest.register_assert_rewrite("tests.features.kits.conformance", "tests.features.kits.held")


@pytest.fixture
def write(tmp_path):
    def write(name, code):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(code.encode())
        return path

    return write
