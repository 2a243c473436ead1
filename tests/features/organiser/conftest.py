import pytest


@pytest.fixture
def call(organiser):
    """Calls the API as the organiser, and returns the reply's JSON."""

    def call(method, path, body=None, status=200):
        response = getattr(organiser, method.lower())(
            f"/api{path}", body or {}, content_type="application/json"
        )
        assert response.status_code == status, response.text
        return response.content and response.json()

    return call
