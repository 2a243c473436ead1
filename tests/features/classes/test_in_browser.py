from playwright.sync_api import expect

from tests.features.classes.conftest import CLASS


def test_a_teacher_loads_a_class_locks_the_door_and_is_heard(arena, new_page):
    arena.start().post("/api/events", {"game": "dynamite", "name": "Seminar"})
    teacher, student, guest = (new_page(reduced_motion="reduce") for _ in range(3))
    teacher.goto(arena.login_link())
    teacher.goto(f"{arena.url}/admin/events/1/")
    target = teacher.get_by_label("Points to win")
    target.fill("5000")
    assert "Nobody can reach 5000" in target.evaluate("field => field.validationMessage")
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
    teacher.get_by_label("Close entries").check()
    teacher.get_by_role("button", name="Set", exact=True).click()
    expect(teacher.get_by_text("Then entries close.")).to_be_visible()
    teacher.get_by_role("button", name="Take it down").click()
    expect(guest.locator("#announcement")).to_be_empty()


def test_a_teacher_corrects_the_columns_and_says_who_is_who(arena, new_page):
    arena.start().post("/api/class", {"text": "Number,Name\n1,Ada Lovelace\n2,Alan Turing"})
    links = {
        it["name"]: it["link"]
        for it in arena.request("GET", "/api/class", token=arena.token).json()["students"]
    }
    teacher, other_tab = (new_page(reduced_motion="reduce") for _ in range(2))
    teacher.on("dialog", lambda dialog: dialog.accept())
    teacher.goto(arena.login_link())
    other_tab.context.add_cookies(teacher.context.cookies())
    for page in (teacher, other_tab):
        page.goto(f"{arena.url}/admin/class/")
    teacher.get_by_text("Update the class list").click()
    teacher.get_by_label("paste cells").fill("Rhif,Enw\n1,Ada Lovelace\n2,Grace Hopper\n3,Alan Turing")
    teacher.get_by_role("button", name="See what will be made").click()
    expect(teacher.get_by_role("alert")).to_contain_text("Say which holds the names")
    teacher.get_by_label("Enw").select_option("Name")
    expect(teacher.locator("#preview h3")).to_have_text("1 new, 2 unchanged")
    teacher.get_by_label("Rhif").select_option("Id")
    expect(teacher.locator("#preview h3")).to_have_text("2 unclear, 1 unchanged")
    expect(teacher.get_by_role("button", name="Load this list")).to_be_disabled()
    teacher.get_by_role("button", name="Go by their names").click()
    teacher.get_by_role("button", name="Load this list").click()

    def link_on(page, name):
        return page.locator("#students tr", has_text=name).locator("[data-copy]")

    expect(teacher.locator("#students h2")).to_contain_text("3 people")
    for name, link in links.items():
        expect(link_on(teacher, name)).to_have_attribute("data-copy", link)
    teacher.get_by_role("button", name="New link").first.click()
    for page in (teacher, other_tab):
        expect(link_on(page, "Ada")).not_to_have_attribute("data-copy", links["Ada Lovelace"])
    assert arena.request("GET", "/" + link_on(teacher, "Ada").get_attribute("data-copy").split("/", 3)[3]).ok
