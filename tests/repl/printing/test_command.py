"""`bones print`, without a browser."""

import re
from pathlib import Path

import pytest

from rulebones.interpreter.loading import bundled

SHOP = """
    game "Shop"
      "Buy low."
      players 1 to 3
    option rounds = 4
      "How long it lasts."
    card Ware
      has cost = 1
      has luck = 0
      face
        corner cost
    ability shiny of Ware
      "It gleams."
      rule: after main
        say "Gleam"
    deck wares of Ware
      | name  | copies | cost | abilities | description |
      | Apple | 5      | 1    |           | Crisp.      |
      | Boot  | 2      | 3    |           | Worn.       |
      | Coin  | 1      | 2    | shiny     |             |
      card "Dice" with copies = 2 * count(players)
      card "Echo" with copies = if count(players) is 1 then 1 else 0
        when sell
          say "Again"
    phase main
      "Everyone shops."
      shuffle wares
      do sell(first(wares))
    phase sell(ware: Ware)
      say "Sold after {rounds}"
    phase only_for_tests
      "Never printed."
    scenario s
      do only_for_tests
    """


def copies(ran):
    assert ran.status == 0, ran.err
    return {card["name"]: card["copies"] for card in ran.json["cards"]}


def text_of(path):
    page = Path(path).read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(re.sub(r"<.*?>", " ", page, flags=re.DOTALL).split())


@pytest.fixture
def shop(write):
    return write("shop.rules", SHOP)


@pytest.fixture
def changed(bones, write, shop):
    """The copies that are printed for a variant of the shop, and what it says to do with each card."""

    def run(lines, flags=""):
        write("v.rules", f'variant "V" of "shop.rules"\n{lines}\n')
        ran = bones(f"print v.rules --changed --json {flags}")
        return copies(ran), {each["name"]: each["text"] for each in ran.json["changes"]}

    return run


def test_the_rules_come_in_the_designers_words_and_then_the_cards(bones, shop):
    ran = bones("print", shop)
    assert "Wrote shop_print.html: 15 cards for 1 to 3 players, on 2 sheets." in ran.out
    text = text_of("shop_print.html")
    parts = ["Buy low.", "Rounds (4) How long it lasts.", "Everyone shops.", "phase sell(", "when sell", "Crisp."]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)
    assert text.count("Crisp.") == 5 and "Never printed" not in text


def test_there_are_enough_cards_for_any_number_of_players_unless_one_is_given(bones, shop):
    assert copies(bones("print --json", shop)) == {"Apple": 5, "Boot": 2, "Coin": 1, "Dice": 6, "Echo": 1}
    assert "Dice. 2 for 1 player; 4 for 2 players; 6 for 3 players." in text_of("shop_print.html")
    assert copies(bones("print --json --players 2", shop)) == {"Apple": 5, "Boot": 2, "Coin": 1, "Dice": 4}


def test_a_supply_in_piles_is_printed_with_all_its_copies(bones):
    found = copies(bones("print fiefdom --players 2 --json --set Scribe.copies=3"))
    assert [found[name] for name in ("Penny", "Croft", "Shire", "Blight", "Scribe")] == [60, 8 + 3 * 2, 8, 10, 3]


def test_each_player_gets_a_deck_of_their_own(bones, write):
    text = 'game "G"\n  players 2 to 3\ncard C\nplayer\n  deck own of C\n    card "A" with copies = 2\n'
    cards = bones("print --json", write("g.rules", text + "phase main\n  end game\n")).json["cards"]
    assert sum(card["copies"] for card in cards) == 2 * 3
    assert {card["back"] for card in cards} == {"Own"}


def test_decks_share_a_back_only_if_they_are_shuffled_together(bones):
    backs = {(card["deck"], card["back"]) for card in bones("print fever_coast --json").json["cards"]}
    assert backs == {("towns", "Towns"), ("sickness", "Sickness"), ("supply", "Supply"), ("surges", "Supply")}


def test_a_face_may_name_its_back(bones, write, shop):
    write("v.rules", 'variant "V" of "shop.rules"\nreplace face Ware\n  back if cost > 2 then "Dear" else ""\n')
    backs = {card["name"]: card["back"] for card in bones("print v.rules --json").json["cards"]}
    assert (backs["Boot"], backs["Apple"]) == ("Dear", "Wares")


@pytest.mark.parametrize(
    ("flags", "first", "pages"), [("", 3, 2 + 4), ("--no-backs", 2, 1 + 2), ("--no-rules", 1, 4)], ids=str
)
def test_the_fronts_start_on_a_new_sheet(bones, shop, flags, first, pages):
    found = bones(f"print --json {flags}", shop).json
    assert (found["first_card_page"], found["pages"]) == (first, pages)


def test_one_deck_can_be_printed_alone(bones):
    assert sum(copies(bones("print game_of_bones --deck crypt --json")).values()) == 12


def test_a_game_with_no_cards_gets_its_rules(bones):
    assert "has no cards" in bones("print pig").out
    assert "1, 2, 3, 4, 5, 6" in text_of("pig_print.html")


def test_each_picture_is_embedded_once_and_nothing_is_fetched(bones):
    bones("print game_of_bones --out g.html")
    page = Path("g.html").read_text(encoding="utf-8")
    assert len(re.findall(r"url\(data:image/svg", page)) == page.count("url(") == 5 + 2
    assert not re.search(r'<script|src=|href="(?!data:)', page)


def test_a_missing_picture_and_a_long_text_are_reported(bones, write, shop):
    long = " ".join(f"word{number}" for number in range(500))
    write("v.rules", f'variant "V" of "shop.rules"\nextend card "Boot"\n  face\n    picture "b.png"\n    text "{long}"')
    ran = bones("print v.rules")
    assert ran.status == 0
    assert "v.rules:4:13: warning: there is no picture 'b.png'" in ran.err
    assert "shop.rules:18:" in ran.err and "the text of 'Boot' may not fit" in ran.err
    in_the_rules = text_of("v_print.html").partition("Text that does not fit")[2].partition("Crisp.")[0]
    assert re.findall(r"word\d+", in_the_rules) == long.split()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("shop.rules --out shop.rules", "must end in .html"),
        ("shop.rules --out no/page.html", "no such folder"),
        ("shop.rules --players 9", "is for 1 to 3 players"),
        ("shop.rules --deck ware", "Did you mean 'wares'"),
        ("shop.rules --changed", "name a variant"),
        ("shop.rules --paper a3", "a4"),
        ("fiefdom --set Penny.copies=5000", "'Penny' in 'supply' has 5,000"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(bones, shop, line, words):
    before = Path(shop).read_bytes()
    ran = bones(f"print {line}")
    assert ran.status == 2 and words in ran.err
    assert [path.name for path in Path().iterdir()] == [shop] and Path(shop).read_bytes() == before


@pytest.mark.parametrize(
    ("lines", "printed", "name", "words"),
    [
        ('extend card "Boot" with cost = 4', {"Boot": 2}, "Boot", "cost 3 → 4. Take out 2 copies and add 2 copies."),
        ('extend card "Boot" with luck = 1', {"Boot": 2}, "Boot", "luck 0 → 1; its face does not show this"),
        ('extend card "Boot"\n  "New."', {"Boot": 2}, "Boot", "its description"),
        ('extend card "Boot" uses shiny', {"Boot": 2}, "Boot", "abilities none → shiny"),
        ('extend card "Boot"\n  when sell\n    say "Squeak"', {"Boot": 2}, "Boot", "its rules"),
        ("extend ability shiny\n  rule: before main\n    say 1", {"Coin": 1}, "Coin", "its rules"),
        ('extend card "Boot"\n  face\n    colour "red"', {"Boot": 2}, "Boot", "its face"),
        ('extend card "Apple" with copies = 8', {"Apple": 3}, "Apple", "Add 3 more, to make 8 copies."),
        ('extend card "Apple" with copies = 1', {}, "Apple", "Take out 4, to leave 1 copy."),
        ('remove card "Apple"', {}, "Apple", "Removed. Take out 5 copies."),
        ('extend deck wares\n  card "Fig" with copies = 2', {"Fig": 2}, "Fig", "New. Add 2 copies."),
        ('extend card Ware\n  has age = 0\nextend card "Boot" with age = 9', {"Boot": 2}, "Boot", "age blank → 9"),
    ],
)
def test_changed_prints_only_what_a_variant_changes(changed, lines, printed, name, words):
    found, changes = changed(lines)
    assert found == printed
    assert list(changes) == [name] and words in changes[name]


def test_a_variant_that_changes_only_rules_prints_those(changed):
    assert changed('rule tip: after main\n  "Leave a tip."\n  say "Tip"\npiece Till\nset rounds to 6') == ({}, {})
    text = text_of("v_changed.html")
    assert "No card is changed." in text and "Leave a tip." in text and "Rounds (6)" in text
    assert "Everyone shops." not in text


def test_changed_notices_a_number_that_is_set(bones, shop):
    assert copies(bones("print --changed --json --set Boot.cost=9", shop)) == {"Boot": 2}


def test_changed_tells_rows_with_no_name_apart(bones):
    ran = bones("print game_of_bones --with wild_bones --changed --json")
    assert ran.json["cards"] == [{"name": "Bone wild", "deck": "bone_pile", "copies": 4, "back": "Bone pile"}]


def test_changed_notices_a_picture_that_a_variant_replaces(bones, write):
    write("pictures/bones_3.svg", "<svg />")
    write("v.rules", 'variant "V" of "game_of_bones"')
    assert copies(bones("print v.rules --changed --json")) == {"Bone 3": 8}


def test_a_variants_deck_that_is_shuffled_in_gets_the_back_that_is_already_printed(bones, write, shop):
    lines = 'deck extras of Ware\n  card "Fig"\nrule: before main\n  move extras to wares\n'
    write("v.rules", f'variant "V" of "shop.rules"\n{lines}')
    assert [card["back"] for card in bones("print v.rules --changed --json").json["cards"]] == ["Wares"]


@pytest.mark.parametrize(
    "each",
    [pytest.param(each, marks=[pytest.mark.slow] * (each.game == "too_many_bones")) for each in bundled()],
    ids=lambda each: each.full_name,
)
def test_every_bundled_rulebook_prints_without_a_warning(bones, each):
    ran = bones("print --json", each.full_name, *["--changed"] * each.is_variant)
    assert (ran.status, ran.json["warnings"]) == (0, [])


MINE = """
    game "Mine"
      players 2 to 3
    die d3: 1, 2, 3
    card Find
      has worth = 1
    deck loot of Find
      | name | worth | copies |
      | Gem  | 1     | 2      |
      | Gem  | 2     | 3      |
    deck traps of Find
      card "Pit" with copies = count(players) - 1
    define goal = 10
    define bonus = 1
    player
      track gold = 5
    phase main
      roll d3 as rolled
      do dig
      if rolled.pips + first(players).gold > goal
        end game
    phase dig
      "Dig for gold."
      add bonus to first(players).gold
    """


def test_the_values_that_printed_code_names_are_printed(bones, write):
    bones("print", write("mine.rules", MINE))
    words = text_of("mine_print.html")
    assert ("define goal = 10" in words, "track gold = 5" in words, "define bonus" in words) == (True, True, False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("replace die d3: 4, 5, 6", "Its faces are: 4, 5, 6."),
        ("replace define bonus = 7", "define bonus = 7"),
        ("replace track Player.gold = 0", "track gold = 0"),
        ('replace phase dig\n  "Dig for gold."\n  add 9 to first(players).gold', "add 9 to first(players).gold"),
        ('extend card "Pit" with copies = 4 - count(players)', "2 for 2 players; 1 for 3 players"),
        ('extend card "Gem#2" with copies = 1', "Gem, worth 2 (loot) Take out 2"),
        ("replace phase main\n  move traps to loot\n  shuffle loot", "Pit (traps) Changed: its back."),
    ],
)
def test_no_change_is_left_unsaid(bones, write, change, words):
    write("mine.rules", MINE)
    assert bones("print --changed", write("deep.rules", f'variant "Deep" of "mine.rules"\n{change}\n')).status == 0
    assert words in text_of("deep_changed.html")
