from playwright.sync_api import expect

from tests.features.classes.conftest import CLASS


def test_a_teacher_loads_a_class_locks_the_door_and_is_heard(arena, new_page):
    arena.start().post("/api/events", {"game": "dynamite", "name": "Seminar"})
    teacher, student, guest = new_page(), new_page(), new_page()
    expect.set_options(timeout=30_000)
    teacher.goto(arena.login_link())
    teacher.goto(f"{arena.url}/admin/events/1/")
    teacher.get_by_role("button", name="Bots that ask a language model").click()
    teacher.get_by_role("button", name="Save").click()
    teacher.wait_for_url("**/admin/")
    assert arena.get("/api/events/1")["settings"]["deadline"] == 30
    teacher.goto(f"{arena.url}/admin/class/")
    saved = {
        "name": "class.csv",
        "mimeType": "text/csv",
        "buffer": CLASS.replace(",", ";").encode("utf-8-sig"),
    }
    teacher.set_input_files("[type=file]", saved)
    expect(teacher.locator("#preview")).to_contain_text("Émile Borel")
    expect(teacher.locator("#students")).to_be_empty()
    teacher.get_by_role("button", name="Load this list").click()
    expect(teacher.locator("#students h2")).to_contain_text("2 people")
    teacher.get_by_role("button", name="Lock the door").click()
    code = teacher.locator(".door-code").inner_text()

    student.goto(teacher.locator("[data-copy]").first.get_attribute("data-copy"))
    expect(student.get_by_text("Hello, Ada Lovelace")).to_be_visible()
    guest.goto(f"{arena.url}/projector")
    guest.get_by_label("Door code").fill(code.lower())
    guest.get_by_role("button", name="Come in").click()
    expect(guest.get_by_role("heading", name="Seminar")).to_be_visible()

    teacher.get_by_label("To every page").fill("<b>Ten</b> minutes")
    teacher.get_by_role("button", name="Announce").click()
    for page in (teacher, student, guest):
        expect(page.locator("#announcement")).to_have_text("<b>Ten</b> minutes")
    teacher.get_by_label("Minutes from now").fill("5")
    teacher.get_by_role("button", name="Set", exact=True).click()
    expect(teacher.get_by_text("Then entries close.")).to_be_visible()
    teacher.get_by_role("button", name="Take it down").click()
    expect(guest.locator("#announcement")).to_be_empty()
