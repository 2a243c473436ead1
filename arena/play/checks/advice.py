"""What is worth telling the author of a bot that can play: its protocol's usual mistakes."""

from collections.abc import Iterator
from contextlib import closing

from arena.base.calls.client import Client
from arena.base.calls.loop import Loop
from arena.play.checks.trial import Subject, Trial
from games.contract import Call
from games.errors import BadMove


def protocol_notes(trial: Trial) -> Iterator[str]:
    protocol = trial.subject.game.protocol
    for call, failure in {f"{it.call.method} {it.call.path}": it.failure for it in trial.exchanges}.items():
        if failure:
            yield f"{call} failed, which does not stop it from playing. {failure.message}"
    replies = [(it.call, it.body) for it in trial.exchanges if not it.failure]
    if protocol.about:
        body = _reply_to(protocol.about, trial.subject)
        replies.append((protocol.about, body))
        try:
            protocol.read_about(body)
        except BadMove as error:
            yield f"It plays by its URL, but the scan may not find it. {error}"
    yield from protocol.advice(replies)


def _reply_to(call: Call, subject: Subject) -> bytes:
    bodies: list[bytes] = []
    with closing(Loop()) as loop:
        client = Client(
            loop,
            subject.address,
            subject.deadline,
            lambda seconds, body, failure: bodies.append(b"" if failure else body),
            pinned_ip=subject.pinned_ip,
        )
        with closing(client):
            client.send(call)
            loop.run_until(lambda: bodies)
    return bodies[0]
