from django.test import Client


class Visitor(Client):
    """A browser at an address of its own. No test here calls a bot, so the address need not exist."""

    def __init__(self, ip):
        super().__init__(enforce_csrf_checks=True, REMOTE_ADDR=ip)
        self.get("/join")

    def send(self, path, method="post", **body):
        headers = {"Origin": "http://testserver", "X-CSRFToken": self.cookies["arena_csrf"].value}
        return getattr(self, method)(path, body, content_type="application/json", headers=headers)

    def join(self, name="ada", game="dynamite", **body):
        return self.send("/api/bots", name=name, game=game, **body)

    def joined(self, *arguments, **body):
        response = self.join(*arguments, **body)
        assert response.status_code == 200, response.json()
        return response.json()

    def owns(self, bot):
        return self.send(f"/api/bots/{bot['id']}", "patch").status_code == 200
