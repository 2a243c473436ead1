import pytest

from tests.support.connected import PollingClient, SocketClient, enroller
from tests.support.server import Arena


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Not the one that all tests share, since these fill the roster."""
    with Arena(tmp_path_factory.mktemp("distributed") / "home") as arena:
        yield arena.start()
        assert "Traceback" not in arena.output


@pytest.fixture(scope="module")
def new_bot(server):
    return enroller(server)


@pytest.fixture(params=[SocketClient, PollingClient], ids=["websocket", "polling"])
def connect(request, server):
    """Connects with a token over each transport in turn, and reads the welcome."""
    clients = []

    def connect(token):
        clients.append(request.param(server, token))
        clients[-1].expect("welcome")
        return clients[-1]

    yield connect
    for client in clients:
        client.close()
