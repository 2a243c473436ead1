def test_a_match_that_was_played_flat_out_is_shown_from_its_opening_by_a_fast_forward(arena, new_page):
    arena.start().request("PATCH", "/api/room", {"registration_open": False}, arena.token)
    arena.play("dynamite", "house:random", "house:random")
    wall = new_page(viewport={"width": 1280, "height": 720})
    wall.clock.install()
    wall.goto(f"{arena.url}/projector")
    board, seen = wall.locator("match-board"), []
    while not seen or seen[-1][1] != "finished":
        wall.clock.run_for(400)
        if board.is_visible():
            state = board.evaluate("board => [Number(board.dataset.round), board.dataset.status]")
            seen.append([*state, wall.get_by_text("Fast forward").is_visible()])
    rounds = [number for number, _, _ in seen]
    assert rounds == sorted(rounds) and rounds[-1] == arena.get("/api/matches/1")["rounds_played"]
    assert not seen[0][2] and any(fast for _, _, fast in seen) and not seen[-1][2]
    box = board.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 720
