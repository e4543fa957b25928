"""Too Many Bones' spreadsheets: the box is full, no card is a copy, and each text says what its columns do."""

import csv
import re
from collections import Counter

import pytest

from rulebones.interpreter.loading.library import FOLDER

CONTENT = FOLDER / "too_many_bones" / "content"
SCRIPTS = "".join(path.read_text("utf-8") for path in CONTENT.rglob("*.rules"))
COLOUR = {"name", "description", "encounter", "owner", "line", "needs", "family", "risk", "worth", "good_for"}


def rows(pattern):
    return [row for path in CONTENT.glob(pattern) for row in csv.DictReader(path.read_text("utf-8").splitlines())]


def number(row, column):
    return int(row[column] or 0)


def stated(pattern, text):
    """The number that a text gives in this phrase, or 0 if it has no such phrase."""
    found = re.search(pattern, text)
    return int(found[1]) if found else 0


def mismatches(cards, claims):
    return [(card["name"], column) for card in cards for column, holds in claims(card).items() if not holds]


@pytest.mark.parametrize(
    ("sheet", "size"),
    [
        ("gearlocs/gearlocs.csv", 4),
        ("gearlocs/skills.csv", 4 * 16),
        ("gearlocs/plans.csv", 4 * 5),
        ("tyrants/tyrants.csv", 4),
        ("baddies/baddies.csv", 45),
        ("encounters/general.csv", 30),
        ("encounters/solo.csv", 12),
        ("encounters/special.csv", 3),
        ("loot/loot.csv", 30),
        ("loot/trove.csv", 12),
    ],
)
def test_the_box_is_full(sheet, size):
    assert len({row["name"] for row in rows(sheet)}) == size


def test_every_keyword_is_on_some_baddie():
    cells = [row["abilities"] for row in rows("baddies/baddies.csv")]
    printed = {word for cell in cells for word in re.findall("[a-z]+", cell)}
    assert printed == set(re.findall(r"^ability (\w+).* of Baddie", SCRIPTS, re.MULTILINE))
    assert len(printed) >= 20


@pytest.mark.parametrize("sheets", ["*/*choices.csv", "gearlocs/[sp]*.csv", "baddies/*.csv", "loot/*.csv"])
def test_no_card_is_another_under_a_new_name(sheets):
    unscripted = [row for row in rows(sheets) if f'card "{row["name"]}"' not in SCRIPTS]
    workings = Counter(
        frozenset(cell for cell in row.items() if cell[1] and cell[0] not in COLOUR) for row in unscripted
    )
    assert unscripted
    assert [dict(cells) for cells, copies in workings.items() if copies > 1] == []


def claims_of_choice(choice):
    text = choice["description"]
    reward = re.split("[Rr]eward:", text)[1]
    progress = stated(r"(\d) extra progress", reward) - ("No progress today" in text)
    return {
        "fight": ("Battle" in text) == (choice["fight"] == "yes"),
        "extra_points": stated(r"(\d) more point", text) == number(choice, "extra_points"),
        "hold_out": stated(r"lasting (\d) rounds", text) == number(choice, "hold_out"),
        "surprise": bool(re.search("(party goes|[Yy]ou go) first", text)) == (choice["surprise"] == "party_first"),
        "ambush": ("Baddies go first" in text) == (choice["surprise"] == "baddies_first"),
        "check": stated(r"under (\d)", text) == number(choice, "check"),
        "toll": stated(r"^(?:Each Gearloc loses|You lose) (\d) HP", text) == number(choice, "toll"),
        "mishap": stated(r"fails and (?:each Gearloc loses|you lose) (\d) HP", text) == number(choice, "mishap"),
        "training": stated(r"(\d) training", reward) == number(choice, "training"),
        "loot": stated(r"(\d) loot", reward) == number(choice, "loot"),
        "trove": reward.count("a trove") == number(choice, "trove"),
        "progress": progress == number(choice, "progress"),
    }


def test_a_choices_text_gives_its_costs_and_rewards():
    assert mismatches(rows("*/*choices.csv"), claims_of_choice) == []


SIDES = {
    "every unit on the mat": ["party_gets", "baddies_get"],
    "the baddies on the mat": ["baddies_get"],
    "every gearloc|no gearloc|everyone|you": ["party_gets"],
}
CONDITIONS = {
    r"guard (\d)": "guard",
    r"poisoned (\d)": "poison",
    r"weakened (\d)": "weaken",
    r"exposed (\d)": "expose",
    r"empowered (\d)": "empower",
    r"regrowing (\d)": "regrow",
    r"rooted for (?:a|(\d)) turns?": "root",
    r"take (\d) true damage as it starts": "pierce",
    "lose their first turn": "stun",
    "can be targeted before its first turn": "conceal",
}
# What claims_of_choice compares with a column.
COLUMN_PHRASES = (
    r"battle|with \d more points?|has \d more points|also won by lasting \d rounds"
    r"|(the party goes|the baddies go|go) first"
    r"|roll a d6: under \d, the encounter fails( and (each gearloc loses|you lose) \d hp)?|no progress today"
    r"|^(each gearloc loses|you lose) \d hp|reward|\d (training|loot|extra progress)( each)?|a trove|the next"
)
FILLER = {"and", "but", "with", "start", "starts"}


def symbols(cell):
    """A cell such as "root 2 + guard" as {"root": 2, "guard": 1}."""
    return {name: int(amount or 1) for name, amount in re.findall(r"([a-z]+) ?(\d?)", cell)}


def read_conditions(text):
    """The symbols that a choice's text gives each side, and the words that no column accounts for."""
    given = {"party_gets": {}, "baddies_get": {}}
    sides, unread = [], []
    for token in re.finditer(rf"\b(?:{'|'.join([COLUMN_PHRASES, *SIDES, *CONDITIONS])}|\w+)\b", text.lower()):
        named = [columns for pattern, columns in SIDES.items() if re.fullmatch(pattern, token[0])]
        stated_now = {
            symbol: int(found[1]) if found.lastindex else 1
            for pattern, symbol in CONDITIONS.items()
            if (found := re.fullmatch(pattern, token[0]))
        }
        if named:
            sides = named[0]
        elif stated_now and sides:
            for side in sides:
                given[side] |= stated_now
        elif token[0] not in FILLER and not re.fullmatch(COLUMN_PHRASES, token[0]):
            unread.append(token[0])
    return given, unread


def claims_of_conditions(choice):
    """A script may do more than the row, and has scenarios for that. Without one, the row must say everything."""
    given, unread = read_conditions(choice["description"])
    delayed = choice.get("abilities") == "felt next battle"
    if f'card "{choice["name"]}"' in SCRIPTS or (choice.get("abilities") and not delayed):
        return {side: symbols(choice[side]).items() <= given[side].items() for side in given}
    return {
        **{side: symbols(choice[side]) == given[side] for side in given},
        "abilities": ("next battle" in choice["description"]) == delayed,
        "lasting": bool(choice["lasting"]) == delayed,
        f"no column for {unread}": not unread,
    }


def test_a_choices_row_accounts_for_every_word_of_its_text():
    assert mismatches(rows("*/*choices.csv"), claims_of_conditions) == []


@pytest.mark.parametrize(
    "edit",
    [
        {"party_gets": "root 2"},
        {"party_gets": "", "baddies_get": "root"},
        {"lasting": "yes"},
        {"description": "Battle, with every Gearloc rooted for a turn and on fire. Reward: 1 training each."},
    ],
)
def test_a_row_that_strays_from_its_text_is_noticed(edit):
    ford = next(row for row in rows("encounters/general_choices.csv") if row["name"] == "Force the ford")
    assert mismatches([ford | edit], claims_of_conditions)


def test_a_keyword_with_a_number_has_one_place_for_it():
    described = re.findall(r'^ability (\w+)(\(.*\))? of \w+\n((?:  ".*\n)+)', SCRIPTS, re.MULTILINE)
    assert len(described) == len(re.findall("^ability ", SCRIPTS, re.MULTILINE))
    places = {name: len(re.findall("this much|this many", text)) for name, _, text in described}
    assert places == {name: int(bool(parameter)) for name, parameter, _ in described}


def claims_of_tyrant(tyrant):
    told = {(name, int(amount or 1)) for name, amount in re.findall(r"([a-z]+) ?(\d?)", tyrant["description"].lower())}
    return {face: symbols(face).items() <= told for face in tyrant["tyrant_die"].split(",")}


def test_a_tyrants_text_gives_every_face_of_its_die():
    assert mismatches(rows("tyrants/tyrants.csv"), claims_of_tyrant) == []


AIMS = {"any Baddie": "at_foe", "any Gearloc": "at_ally", "your target": "at_target", "in your attack": "at_target"}
MOMENTS = {
    "Before you roll or in camp": "any_time",
    "Before you roll": "before_roll",
    "After you roll": "after_roll",
    "In camp": "in_camp",
}
USES = {"One use.": 1, "Two uses.": 2, "Three uses.": 3, "Once a battle.": 1}


def claims_of_loot(loot):
    text = loot["description"]
    opening = text.removeprefix("Heavy. ").partition(":")[0]
    return {
        "heavy": text.startswith("Heavy.") == bool(loot["heavy"]),
        "moment": MOMENTS.get(opening, "passive") == loot["moment"],
        "doses": sum(uses for ending, uses in USES.items() if text.endswith(ending)) == number(loot, "doses"),
        "aimed": next((aim for words, aim in AIMS.items() if words in text), "at_self") == (loot["aimed"] or "at_self"),
        "recharges": text.endswith("Once a battle.") == bool(loot["recharges"]),
    }


def test_a_loots_text_says_when_and_how_often_it_is_used():
    assert mismatches(rows("loot/*.csv"), claims_of_loot) == []


def claims_of_skill(skill):
    text = skill["description"]
    opening = re.match("Active|Locked|Counter|", text)[0]
    return {
        "slot": (opening.lower() or "instant") == skill["slot"],
        "most_charges": stated(r"Counter, up to (\d)", text) == number(skill, "most_charges"),
    }


def test_a_skills_text_says_where_its_die_goes():
    assert mismatches(rows("gearlocs/skills.csv"), claims_of_skill) == []
