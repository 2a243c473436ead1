import pytest

pytest.register_assert_rewrite("tests.features.kits.conformance", "tests.features.kits.held")
