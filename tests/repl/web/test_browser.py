"""The table in real Chromium."""

import re
from random import Random

import pytest

from rulebones.interpreter import load, resume
from rulebones.interpreter.loading.library import bundled_files

from .clients import PATIENCE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=1000 * PATIENCE)

DESK = {"viewport": {"width": 1366, "height": 820}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own. A page must raise no error, and fetch nothing from elsewhere."""
    contexts, errors, hosts = [], [], set()

    def open_page(client, screen=DESK, **options):
        contexts.append(context := browser.new_context(**{"reduced_motion": "reduce"} | screen | options))
        context.set_default_timeout(1000 * PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.on("request", lambda request: hosts.add(request.url.split(":")[1]))
        page.goto(client if isinstance(client, str) else client.url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert (errors, hosts) == ([], {"//127.0.0.1"})


def moving(page, act):
    """Does something that should make a move, and waits for the page that follows."""
    ticket = page.get_attribute("#choices form", "data-ticket")
    act()
    expect(page.locator("#choices form")).not_to_have_attribute("data-ticket", ticket)


def click_out_a_choice(page, random, press="click"):
    """Makes a choice on the table if it can, and else with a button."""
    ticket = page.get_attribute("#choices form", "data-ticket")
    made = (
        "ticket => document.querySelector('.busy') || document.querySelector('#choices form').dataset.ticket != ticket"
    )
    while not page.evaluate(made, ticket):
        has_pick = page.locator("#boards .picked").count()
        targets = page.locator("#boards .can").all()
        if not targets and has_pick:
            expect(page.locator("#about .choice").first).to_be_visible()
            targets = page.locator("#about .choice").all()
        getattr(random.choice(targets or page.locator("#choices .choice").all()), press)()
    expect(page.locator("#choices form")).not_to_have_attribute("data-ticket", ticket)


def tray(page, title):
    return page.locator("#boards section", has=page.get_by_role("heading", name=title))


def log_of(page):
    return page.locator("#log .told-choice")


def test_two_players_click_out_a_game_while_a_spectator_watches(serve, visit):
    table = serve("tic_tac_toe")
    first, second, spectator = visit(table.seats[0]), visit(table.seats[1], PHONE), visit(table.spectator)
    expect(first.locator(".cell.can")).to_have_count(9)
    for turn, cell in enumerate(["A1", "A2", "B1", "B2", "C1"]):
        mover = (first, second)[turn % 2].locator(f'.cell.can[data-ids="squares:{cell}"]')
        mover.tap() if turn % 2 else mover.click()
    for page in first, second, spectator:
        expect(page.locator(".result")).to_have_text("Game over. Three in a line. Player 1 wins.")
        expect(page.locator(".cell .chip")).to_have_text(["X", "X", "X", "O", "O"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game_of_bones", "dumpling_cart", "fever_coast"])
def test_a_whole_game_by_clicking(serve, visit, name):
    table, random = serve(name), Random(1)
    pages = visit(table.seats[0]), visit(table.seats[1], PHONE), visit(table.spectator)
    session = table.host.table.session
    while not session.over:
        seat = random.choice(session.waiting)
        expect(pages[seat].locator("[data-due]")).to_be_attached()
        click_out_a_choice(pages[seat], random, ("click", "tap")[seat])
    for page in pages:
        expect(page.locator(".result")).to_have_text(session.seen_by(0).view().result)
    assert resume(table.save).over


@pytest.mark.slow
def test_a_whole_adventure_by_clicking(serve, visit):
    table, random = serve("too_many_bones", players=2, options={"party_size": 2, "tyrant": "Mother Sump"}), Random(1)
    pages, session = [visit(client) for client in (*table.seats, table.spectator)], table.host.table.session
    while not session.over:
        page = pages[session.waiting[0]]
        expect(page.locator("[data-due]")).to_be_attached()
        click_out_a_choice(page, random)
    for page in pages:
        expect(page.locator(".result")).to_contain_text("Game over")


def test_a_card_is_clicked_and_then_where_it_goes(serve, visit):
    table = serve("game_of_bones")
    page = visit(table.seats[0])
    hand, skeletons = (tray(page, title).locator(".spot") for title in ("Player 1's hand", "Skeletons"))
    expect(page.locator(".can")).to_have_count(5)
    assert [each.get_attribute("aria-label") for each in hand.all()] == ["4", "3", "1", "1", "3"]
    skeletons.nth(1).click()
    expect(page.locator("#about")).to_contain_text("First choose")
    hand.nth(0).click()
    hand.nth(4).click()  # another first pick, and the copy that the rules do not offer
    expect(page.locator(".picked")).to_have_count(1)
    expect(tray(page, "Skeletons").locator(".can")).to_have_count(5)
    expect(page.locator("#choices .choice:visible")).to_have_text([re.compile("play 3 on")] * 5)
    skeletons.nth(1).click()
    expect(log_of(page)).to_have_text(["Player 1: play 3 on 0/10"])
    hand.nth(0).click()
    expect(page.locator("#about")).to_contain_text("It is not your turn")
    table.seats[1].choose(min(table.seats[1].choices))
    expect(page.locator("#about")).to_be_hidden()


def test_cards_and_keywords_explain_themselves(serve, visit):
    table = serve("fiefdom")
    desk, phone = visit(table.seats[0]), visit(table.seats[0], PHONE)
    desk.get_by_label("Shire $8").hover()
    expect(desk.locator("#about")).to_contain_text(re.compile(r"Shire cannot be chosen: .*8.*6 points", re.DOTALL))
    desk.locator("#log .word", has_text="Penny").last.hover()
    expect(desk.locator("#about")).to_contain_text("Worth 1.")
    phone.get_by_label("Penny $0").tap()
    expect(phone.locator("#about")).to_contain_text("Worth 1.")
    assert not any("buy" in line for line in table.seats[0].log)
    phone.locator("#about .choice").tap()
    expect(log_of(desk)).to_have_text(["Player 1: buy Penny"])


def test_a_game_by_keyboard(serve, visit):
    table = serve("tic_tac_toe")
    page = visit(table.host.all_seats_url)
    for keys in ["b", "2", "Enter"], ["ArrowDown", "ArrowDown", "Enter"], ["z", "Escape", "ArrowUp", "Space"]:
        moving(page, lambda keys=keys: [page.keyboard.press(key) for key in keys])
        expect(page.locator("[data-due]")).to_be_attached()
    expect(log_of(page)).to_have_text(["Player 1: B2", "Player 2: B1", "Player 1: C3"])


def test_a_slow_double_click_makes_one_move(serve, visit):
    page = visit(serve("pig", seed=3).seats[0])
    box = page.get_by_role("button", name="roll").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 10)
    moving(page, lambda: (page.mouse.down(), page.mouse.up()))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="hold").click()
    expect(log_of(page)).to_have_text(["Player 1: roll", "Player 1: hold"])


ODDMENTS = """
    game "Oddments"
      players 2
    die d6: 1, 2, 3, 4, 5, 6
    piece Man
    card Card
    deck pile of Card
      card "Ace" with copies = 2
    zone left of Card
    zone right of Card
    grid field of Man, 3 by 3
    track dice: list of roll
    phase main
      create Man in cell(field, 1, 1)
      roll 1 of d6 as rolled
      set dice to rolled.faces
      while true
        ask first(players)
    action drop "drop on {spot}" during main
      choose spot in cells(field) if spot.occupant is none
    action step "step to {spot}" during main
      choose man in field
      choose spot in cells(field)
      require distance(man.cell, spot) is 1, "A man steps one cell."
    action pull "pull {card}" during main
      choose card in pile
    action keep "keep the die" during main
      choose kept in dice
    action favour "favour {if side is right then "right" else "left"}" during main
      choose side in [left, right]
    board all
      show field
      show left
      show right
      show dice
"""


def test_a_wrong_destination_makes_no_other_move(serve, visit, write):
    page = visit(serve(write("oddments.rules", ODDMENTS)).seats[0])
    page.get_by_label("A1").click()
    page.get_by_label("C3").click()
    expect(page.locator("#about")).to_contain_text("A man steps one cell.")
    expect(page.locator("#about .choice")).to_have_text(["drop on C3"])
    page.keyboard.press("Escape")
    for cell in "A1", "A2":
        page.get_by_label(cell).click()
    expect(log_of(page)).to_have_text(["Player 1: step to A2"])


def test_what_is_typed_must_fit_what_is_picked(serve, visit, write):
    page = visit(serve(write("oddments.rules", ODDMENTS)).seats[0])
    page.get_by_label("A1").click()
    page.keyboard.type("c3\n")
    expect(page.locator("#trouble")).to_be_visible()
    page.locator("#filter").fill("a2")
    page.keyboard.press("Enter")
    expect(log_of(page)).to_have_text(["Player 1: step to A2"])


def test_zones_dice_and_face_down_cards_can_be_clicked(serve, visit, write):
    page = visit(serve(write("oddments.rules", ODDMENTS)).seats[0])
    for target in tray(page, "right").locator(".vacant"), page.locator(".die.can"), page.get_by_label("face down").last:
        moving(page, target.click)
    expect(log_of(page)).to_have_text(["Player 1: favour right", "Player 1: keep the die", re.compile("pull a Card")])


def test_a_double_tap_makes_one_move(serve, visit, write):
    page = visit(serve(write("oddments.rules", ODDMENTS)).seats[0], PHONE)
    moving(page, page.get_by_label("C3").tap)
    page.get_by_label("C3").dispatch_event("click", {"detail": 2})
    page.get_by_role("button", name="keep the die").tap()
    expect(log_of(page)).to_have_text(["Player 1: drop on C3", "Player 1: keep the die"])


def test_a_pick_survives_a_rivals_move(serve, visit):
    table = serve("dumpling_cart")
    page = visit(table.seats[0], PHONE)
    page.locator(".can").first.tap()
    table.seats[1].choose(min(table.seats[1].choices))
    expect(page.locator(".player.due")).to_have_count(1)
    page.locator(".picked").tap()
    expect(log_of(page)).to_have_count(2)


@pytest.mark.slow
def test_hints_undo_and_taking_a_second_seat(serve, visit):
    table = serve("tic_tac_toe")
    first, second = map(visit, table.seats)
    first.get_by_role("button", name="Hint").click()
    first.locator(".cell.suggested").click()
    expect(log_of(first)).to_have_count(1)
    first.get_by_role("button", name="Undo").click()
    second.get_by_role("button", name="Agree").click()
    expect(first.locator(".cell.can")).to_have_count(9)
    first.get_by_text("Help").click()
    first.get_by_label("Take another seat").fill(table.seats[1].url)
    first.get_by_role("button", name="Take seat").click()
    expect(first.locator(".tab")).to_have_count(2)
    for cell in "A1", "B1":
        first.locator(f'.cell.can[data-ids="squares:{cell}"]').click()
    expect(log_of(second)).to_have_text(["Player 1: A1", "Player 2: B1"])


def test_it_can_be_played_without_javascript(serve, visit):
    page = visit(serve("tic_tac_toe").host.all_seats_url, java_script_enabled=False)
    for cell in "B2", "A1":
        page.get_by_role("button", name=cell).click()
    assert log_of(page).all_inner_texts() == ["Player 1: B2", "Player 2: A1"]


@pytest.mark.slow
def test_many_pages_fit_in_one_browser(serve, visit):
    """A browser allows only six plain connections to a server."""
    table = serve("pig", players=6, seed=3)
    first = visit(table.seats[0])
    pages = [first.context.new_page() for _ in range(7)]
    for page, client in zip(pages, [*table.seats, table.spectator], strict=True):
        page.goto(client.url)
    first.get_by_role("button", name="roll").click()
    for page in pages:
        expect(log_of(page)).to_have_count(1)


@pytest.mark.slow
def test_a_page_outlasts_the_server(launch, visit):
    table = launch("tic_tac_toe --port 0")
    first, second = map(visit, table.seats)
    moving(first, first.get_by_label("B2").click)
    table.host.kill()
    expect(second.locator("#offline")).to_be_visible()
    second.get_by_label("A1").click()
    expect(second.locator("#trouble")).to_contain_text("could not be reached")
    launch("--resume")
    expect(second.locator("#offline")).to_be_hidden()
    second.get_by_label("C3").click()
    expect(log_of(first)).to_have_text(["Player 1: B2", "Player 2: C3"])
    first.reload()
    expect(first.locator(".cell.can")).to_have_count(7)


TRICK = """<img src=x onerror=window.hacked=1></style></script><b id=hacked>'&amp;"""
HOSTILE = f"""
    game "{TRICK}"
      "{TRICK}"
      players 1
    card Card
      "{TRICK}"
      face
        picture "trick.svg"
    deck hand of Card, open
      card "{TRICK}"
    piece Town
    map towns of Town
      card "town {TRICK}"
    grid field of Card, 1 by 1
    term "{TRICK} term"
      "{TRICK}"
    phase main
      create Card in cell(field, 1, 1)
      say "{TRICK} term"
      ask first(players) "{TRICK}"
      end game "{TRICK}"
    action go "{TRICK} {{card}}" during main
      choose card in hand
      note "{TRICK}"
    board everything
      status "{TRICK}"
      show hand as "{TRICK}"
      show hand by ["{TRICK}"] as ["{TRICK}"]
      show field by "{TRICK}"
      show towns
      bar 1 of 2 as "{TRICK}"
"""


def test_a_rulebooks_text_stays_text(serve, visit, write):
    write("trick.svg", '<svg xmlns="http://www.w3.org/2000/svg"><script>window.hacked = 1</script></svg>')
    table = serve(write("hostile.rules", HOSTILE))
    page = visit(table.seats[0], bypass_csp=True)  # so that the escaping is tested by itself
    is_harmed = "window.hacked || document.querySelector('#hacked, [onerror]')"
    picture = page.locator("img").first.evaluate("image => image.src")
    expect(page.locator("h1")).to_have_text(TRICK)
    expect(page.locator("#prompt")).to_have_text(TRICK)
    page.locator(".spot").first.hover()
    expect(page.locator("#about")).to_contain_text(TRICK)
    assert not page.evaluate(is_harmed)
    page.locator(".spot").first.click()
    expect(page.locator(".result")).to_contain_text(TRICK)
    assert not page.evaluate(is_harmed)
    for url in table.seats[0].url + "log", table.seats[0].url + "rules":
        page.goto(url)
        assert TRICK in page.inner_text("main")
        assert not page.evaluate(is_harmed)
    assert not visit(picture).evaluate("window.hacked")


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in bundled_files() if "/" not in name])
def test_every_bundled_game_fits_a_phone(serve, visit, name):
    table = serve(name, players=load(name).players[-1])
    page, random = visit(table.host.all_seats_url, PHONE), Random(1)
    for _ in range(4):
        expect(page.locator("[data-due], .result")).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        page.evaluate("Promise.all([...document.images].map(image => image.decode()))")
        if page.locator(".result").count():
            break
        expect(page.locator("#prompt")).to_be_in_viewport()
        click_out_a_choice(page, random, "tap")


def test_it_follows_light_and_dark(serve, visit):
    client = serve("pig").spectator
    colours = "(style => [style.backgroundColor, style.color])(getComputedStyle(document.body))"
    for scheme in "light", "dark":
        paper, ink = (
            sum(map(int, re.findall(r"\d+", each))) for each in visit(client, color_scheme=scheme).evaluate(colours)
        )
        assert (paper - ink if scheme == "light" else ink - paper) > 500
