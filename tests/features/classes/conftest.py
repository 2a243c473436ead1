import pytest
from django.test import Client

from arena.base.actors import OPERATOR
from arena.core.events.models import Student
from arena.features.classes import students

CLASS = (
    "name,id,email,team\nAda Lovelace,001815,ada@example.org,Red\nÉmile Borel,1871,emile@example.org,Blue\n"
)
CAMPUS = "192.0.2.7"


def call(client, method, path, **body):
    return getattr(client, method)(path, body, "application/json")


@pytest.fixture
def signed_in(database):
    """A browser for each of the class, all behind one address."""
    students.load(OPERATOR, CLASS)
    browsers = [Client(REMOTE_ADDR=CAMPUS) for _ in range(2)]
    for browser, student in zip(browsers, Student.objects.all(), strict=True):
        assert browser.get(f"/class/{student.secret}").status_code == 302
    return browsers
