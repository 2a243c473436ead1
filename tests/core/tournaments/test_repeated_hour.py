"""On 25 October 2026, Berlin's clocks show 02:00 to 03:00 twice: from 00:00 and from 01:00 UTC."""

from datetime import datetime

TYPED_AT_AND_MEANT = [
    ("02:30", "00:40", "00:30"),
    ("02:30", "01:40", "01:30"),
    ("02:50", "01:40", "00:50"),
    ("01:30", "01:40", "23:30"),
    ("03:10", "02:20", "02:10"),
]


def test_a_time_typed_in_the_hour_that_repeats_is_the_last_time_it_was(server, new_page):
    body = {"game": "rpsls", "players": ["house:rock", "house:random"]}
    number = server.post("/api/tournaments", body)["id"]
    server.until_ended(f"/api/tournaments/{number}")
    page = new_page(timezone_id="Europe/Berlin", reduced_motion="reduce")
    page.on("dialog", lambda dialog: dialog.dismiss() if dialog.type == "alert" else dialog.accept())
    page.route("**/replay", lambda route: route.fulfill(status=409, json={"detail": "Not now."}))
    page.goto(server.login_link())
    for typed, now, meant in TYPED_AT_AND_MEANT:
        page.clock.set_fixed_time(datetime.fromisoformat(f"2026-10-25T{now}Z"))
        page.goto(f"{server.url}/admin/tournaments/tournament/{number}/change/")
        page.get_by_label("Since").fill(f"2026-10-25T{typed}")
        with page.expect_request("**/replay") as sent:
            page.get_by_role("button", name="Replay all since").click()
        assert sent.value.post_data_json["since"][11:16] == meant
