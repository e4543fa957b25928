"""`bones new --decks`, and what becomes of its spreadsheets once they are typed over."""

import csv
import re
import shutil
from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import load, resume
from rulebones.interpreter.loading.library import bundled_files
from rulebones.interpreter.session.narration import story

ARMOURY = """
    game "Armoury"
      players 1 to 2

    enum Metal: iron, cold_steel
    symbols hit
    die d3: 1, 2, 3
    option edge = 2
    option first_pick = none, from rack

    card Weapon
      has damage = 1
      has metal: Metal = iron
      has upgrade: Weapon
      has motto = "Onward"
      has swings: list of number = []
      has luck: die = d3
      track notches = 0
      define value = damage

    ability keen(amount: number) of Weapon
      rule: after swing if weapon is self
        say "Keen {amount}."

    deck rack of Weapon
      "Everything on the wall."
      new card "Sling" with damage = edge * 3, copies = 2, swings = [1, 2], metal = cold_steel
        "=SUM(A1) of stones"
        uses keen(2)
      | name        | copies | damage | upgrade   | motto   |
      | Axe         | 2      | 3      | Great Axe | -ish    |
      | Great Axe   |        | 5      |           | 1-2     |
      | Total       | 3      | 8      |           | @home   |
      | # 7, "Épée" |        | -1     |           | 007     |
      card "Axe" with damage = 4, motto = "", notches = 1
        define value = damage * 10
        rule chop: after swing if weapon is self
          say "{self} chops."
      card "Great Axe" with upgrade = "Axe", luck = d3
        rule: after swing if weapon is self and named(rack, "Sling") is not none
          say "It dwarfs the sling."

    extend deck rack
      | name  | notches |
      | Spoon | 2       |

    deck con of Weapon, open, holds 3

    player
      deck kit of Weapon, open, in play
        | copies | damage |
        | 2      |        |
        | 1      | 2      |

    phase main
      shuffle rack
      take turns as p until count(first(players).kit) > 5
        draw weapon from rack to p.kit
        ask p for chosen in [weapon] + [each for each in p.kit] + [each for each in con]
        do swing(chosen)
        do swing(weapon)

    phase swing(weapon: Weapon)
      roll weapon.luck as rolled
      say "{weapon} {weapon.value} {weapon.metal} {weapon.upgrade} {weapon.motto} {weapon.swings} {weapon.notches}"
      say "{weapon.description} {rolled.pips} {first_pick} {hit}"
"""


def played(rules, seed, decisions=150):
    game, random = rules.start(rules.players[-1], seed), Random(seed)
    offered = []
    while not game.over and len(offered) < decisions:
        offered.append(game.choices.labels)
        game.act(random.randrange(len(offered[-1])))
    return offered, story(game), game.view(0)


def assert_plays_the_same(bones, base, seeds):
    made = bones("new", "box", "--of", str(base), "--decks", "--json")
    assert (made.status, made.json["changed_cards"]) == (0, [])
    old, new = load(base), load("box")
    assert len(new.warnings) <= len(old.warnings), new.warnings
    for seed in seeds:
        assert played(new, seed) == played(old, seed)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit(path, change, encoding="utf-8-sig", delimiter=","):
    titles = Path(path).read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    changed = list(change(rows(path)))
    with Path(path).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, titles, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(changed)


def without(*names, column="name"):
    return lambda found: [row for row in found if row[column] not in names]


def typed_over(called, **cells):
    return lambda found: [row | cells if row["name"] == called else row for row in found]


@pytest.fixture
def armoury(bones, write):
    assert bones("new", "box", "--of", write("armoury.rules", ARMOURY), "--decks").status == 0


def rack(name):
    return (
        load("box")
        .start(1, 1)
        .evaluate(f'[w.value for z in [rack, first(players).kit] for w in z if w.name is "{name}"]')
    )


WITH_DECKS = [name for name in bundled_files() if name not in ("hex", "pig", "tic_tac_toe")]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in ("game_of_bones", "kuhn_poker") else pytest.mark.slow)
        for name in WITH_DECKS
    ],
)
def test_untouched_sheets_play_as_their_bundled_base_does(bones, name):
    assert_plays_the_same(bones, name, [1, 2])


def test_untouched_sheets_play_as_an_odd_rulebook_does(bones, write):
    assert_plays_the_same(bones, write("armoury.rules", ARMOURY), range(6))
    assert sorted(path.name for path in Path("box").iterdir()) == [
        "box.rules",
        "con_2.csv",
        "player_kit.csv",
        "rack.csv",
    ]


def test_the_sheets_of_a_variant_made_this_way_can_be_written_again(bones, armoury):
    edit("box/rack.csv", typed_over("Axe", name="Hatchet"))
    edit("box/rack.csv", typed_over("Great Axe", upgrade="Hatchet"))
    assert bones("new", "again", "--of", "box", "--decks", "--json").json["changed_cards"] == []
    assert played(load("again"), 1) == played(load("box"), 1)


@pytest.mark.usefixtures("armoury")
def test_text_that_a_spreadsheet_would_work_out_is_kept_as_text():
    cards = {row["name"]: row for row in rows("box/rack.csv")}
    assert Path("box/rack.csv").read_bytes().startswith(b"\xef\xbb\xbfname,script_of,copies,")
    guarded = [cards["Sling"]["description"], *(cards[name]["motto"] for name in ("Great Axe", "Total", '# 7, "Épée"'))]
    assert guarded == ["\xa0=SUM(A1) of stones", "\xa01-2", "\xa0@home", "\xa0007"]
    assert cards['# 7, "Épée"']["damage"] == "-1"


@pytest.mark.usefixtures("armoury")
def test_a_cell_that_is_typed_over_wins_over_the_script():
    assert (rack("Axe"), rack("Sling")) == ([40, 40], [6, 6])
    edit("box/rack.csv", typed_over("Axe", damage="7", copies="1"))
    edit("box/rack.csv", typed_over("Sling", damage="9"))
    assert (rack("Axe"), rack("Sling")) == ([70], [9, 9])


def test_a_script_stays_with_its_row_and_can_be_shared(bones, armoury):
    edit("box/rack.csv", lambda found: [*found, {"name": "Cleaver", "script_of": "axe", "damage": "2"}])
    edit("box/rack.csv", typed_over("Axe", name="Hatchet"))
    edit("box/rack.csv", typed_over("Great Axe", upgrade="Hatchet"))
    assert (rack("Hatchet"), rack("Cleaver"), rack("Axe")) == ([40, 40], [20], [])
    checked = bones("check", "box")
    assert "'Hatchet' has the script of 'Axe'" in checked.out and "no mistakes found" in checked.out


def test_a_script_goes_with_its_row(bones, armoury):
    edit("box/rack.csv", without("Axe", "Great Axe"))
    assert rack("Axe") == []
    assert "scripts left out, since no row has them: 'Axe' and 'Great Axe'" in bones("check", "box").out
    assert ["Axe", "Great Axe"] in [
        deck.get("unused_scripts") for deck in bones("check", "box", "--json").json["decks"]
    ]


@pytest.mark.usefixtures("armoury")
def test_a_blank_under_script_of_is_no_script():
    edit("box/rack.csv", typed_over("Axe", script_of=""))
    assert rack("Axe") == [4, 4]


@pytest.mark.parametrize(
    ("change", "status", "said"),
    [
        (without("Great Axe"), 1, "rack.csv:3:.*'Great Axe' no longer has a row in box/rack.csv. Delete row 3 too"),
        (without("Sling"), 0, "armoury.rules:.*box/rack.csv no longer has a row 'Sling', and this line names it"),
        (typed_over("Spoon", script_of="Ax"), 1, "rack.csv:7:2: .*with a script is called 'Ax'.*Did you mean 'Axe'"),
        (typed_over("Spoon", name="Axe"), 1, "rack.csv:7:2: the rows that are called 'Axe' differ"),
        (lambda found: found[:1], 0, "armoury.rules:.*: warning: a trial game .* stops .* box/rack.csv has 1 of 6"),
        (lambda found: [], 0, "rack.csv:1:1: warning: this sheet has no cards, so the deck 'rack' is empty"),
    ],
)
def test_check_names_the_file_the_row_and_the_cause(bones, armoury, change, status, said):
    edit("box/rack.csv", change)
    checked = bones("check", "box")
    assert checked.status == status and re.search(said, checked.out, re.DOTALL), checked.out


def test_a_card_that_lists_a_type_which_has_gone_is_warned_of(bones, write):
    rules = """
        game "Packs"
          players 1
        card Beast
          has family = ""
          has leads: list of text = []
        deck beasts of Beast, open
          | name | family |
          | Cub  | wolf   |
        deck chiefs of Beast, open
          | name  | leads      |
          | Alpha | wolf, hare |
        phase main
          say "{[b for b in beasts if b.family in first(chiefs).leads]}"
        """
    bones("new", "box", "--of", write("packs.rules", rules), "--decks")
    assert "no mistakes" in bones("check", "box").out
    edit("box/beasts.csv", typed_over("Cub", family="bear"))
    assert "'Alpha' lists 'wolf' under 'leads', and no row of box/beasts.csv has that now" in bones("check", "box").out


def test_an_option_that_names_a_deleted_card_says_to_put_it_back(bones, write):
    write("armoury.rules", ARMOURY.replace("first_pick = none", 'first_pick = "Spoon"'))
    bones("new", "box", "--of", "armoury.rules", "--decks")
    edit("box/rack.csv", without("Spoon"))
    assert "'Spoon' no longer has a row in box/rack.csv. This line needs it" in bones("check", "box").out


def test_the_variants_own_script_makes_no_card_without_a_row(bones, armoury):
    text = Path("box/box.rules").read_text()
    script = '  card "Spoon"\n    define value = 99\n'
    Path("box/box.rules").write_text(
        text.replace('from "rack.csv"\n', f'from "rack.csv"\n{script}').replace('  "Everything on the wall."\n', "")
    )
    assert rack("Spoon") == [99]
    edit("box/rack.csv", without("Spoon"))
    assert rack("Spoon") == []
    assert 'is called "Spoon", so this script is not used' in bones("check", "box").out


def test_a_save_keeps_the_scripts_that_the_rows_had(armoury):
    edit("box/rack.csv", typed_over("Sling", name="Catapult"))
    load("box").start(1, 1).save("game.json")
    shutil.rmtree("box")
    assert (
        resume("game.json").evaluate("count(w for z in [rack, first(players).kit] for w in z if has_ability(w, keen))")
        == 2
    )


def test_nothing_is_overwritten_or_half_written(bones, write):
    write("box/crypt.csv", "mine")
    made = bones("new", "box", "--of", "game_of_bones", "--decks")
    assert made.status == 2 and "there is already a file" in made.err
    assert [(path.name, path.read_text()) for path in Path("box").iterdir()] == [("crypt.csv", "mine")]


def test_there_have_to_be_decks(bones):
    assert "--decks needs --of RULES" in bones("new", "box", "--decks").err
    assert "Pig has no decks" in bones("new", "box", "--of", "pig", "--decks").err
    assert not list(Path().iterdir())


@pytest.mark.slow
def test_the_sample_box_can_be_copied_and_typed_over(bones):
    shutil.copytree(bundled_files()["too_many_bones/own_box"].parent, "mine")
    sample = load("mine/own_box.rules").start(1, 1)
    assert sample.evaluate("[count(baddies), count(loot_deck)]") == [14, 8]
    edit("mine/baddies.csv", lambda found: [row | {"name": f"Old {row['name']}", "family": "bog"} for row in found])
    edit("mine/tyrants.csv", typed_over("The Head Waiter", families="bog"))
    edit("mine/loot.csv", without("Oven Glove"))
    assert load("mine/own_box.rules").start(1, 1).evaluate("count(loot_deck)") == 6
    assert "trial game" not in bones("check", "mine/own_box.rules").out
    for name in "the_adventure_is_built_from_the_new_box", "treacle_is_sticky", "an_oven_glove_is_a_defence_die":
        assert bones("test", "mine/own_box.rules", "--only", name).status == 0
