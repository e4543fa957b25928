"""What a choice says about the things, cells, zones and values that it involves."""

import json

import pytest
from attrs import asdict

from rulebones.interpreter import Operand, load, load_text, resume

MARKET = """
game "Market"
  players 2

enum Mood: calm, very_cross

card Card
  has cost: number

card Chest
  zone contents of Card

card Stall
  action haggle "haggle" during main
    choose coins in 1..2
    choose mood in Mood
    say "{coins} {mood}"

player
  zone hand of Card, private

deck pile of Card, hidden
  | name  | cost |
  | Apple | 1    |
  | Boot  | 2    |
  | Cloak | 3    |
  | Drum  | 4    |

deck stalls of Stall, open, in play
  | name |
  | Fish |

deck porch of Chest, open
  | name |
  | Oak  |

deck cellar of Chest, hidden
  | name |
  | Iron |

zone table of Card

phase main
  shuffle pile
  for p in players
    deal 2 from pile to p.hand
  ask first(players), until done
  ask first(players) for row in [[1, 2], [3]]
  say "{row}"

action lay "lay {card}" during main
  choose card in first(players).hand
  move card to table

action take "take {card}" during main
  choose card in table
  move card to last(players).hand

action steal "steal {card}" during main
  choose card in last(players).hand
  move card to first(players).hand

action open "open {place}" during main
  choose place in [chest.contents for chest in porch + cellar]
  say "{count(place)}"
"""


@pytest.fixture(scope="module")
def rules():
    return load_text(MARKET)


def offered(game, action):
    return [choice for choice in game.choices if choice.action == action]


def test_values_come_by_name_with_the_owner_of_the_action(rules):
    choice = offered(rules.start(seed=1), "Stall.haggle")[-1]
    assert choice.operands == {
        "coins": Operand("value", "2", value=2),
        "mood": Operand("value", "very cross", value="very_cross"),
    }
    assert choice.owner == Operand("thing", "Fish", "#1")


def test_a_question_names_its_answer_and_done_has_no_operands(rules):
    game = rules.start(seed=1)
    (done,) = offered(game, "done")
    assert (done.operands, done.owner) == ({}, None)
    game.choose(done)
    row = game.choices[0].operands["row"]
    assert (row.sort, [item.value for item in row.value]) == ("list", [1, 2])
    assert json.loads(json.dumps(asdict(row)))["value"][1] == {"sort": "value", "text": "2", "id": None, "value": 2}


def test_a_thing_keeps_its_id_as_it_moves_and_has_none_out_of_sight(rules):
    game = rules.start(seed=1)
    first, second = (choice.operands["card"] for choice in offered(game, "lay"))
    assert None not in (first.id, second.id) and first.id != second.id
    game.choose(f"lay {first.text}")
    assert [choice.operands for choice in offered(game, "take")] == [{"card": first}]
    game.choose(f"take {first.text}")
    assert [choice.operands for choice in offered(game, "steal")] == [{"card": Operand("thing", "a Card")}] * 3


TWINS = """
game "Twins"
  players 2

card Card

deck pile of Card, hidden
  | name | copies |
  | Twin | 2      |

zone table of Card

phase main
  shuffle pile
  deal 1 from pile to table
  ask first(players) for shown in table
  move shown to pile
  shuffle pile
  deal 1 from pile to table
  ask first(players) for drawn in table
  say "{drawn}"
"""


def test_an_id_does_not_tell_which_copy_of_a_card_has_come_back():
    twins, ids = load_text(TWINS), set()
    for seed in range(20):
        game = twins.start(seed=seed)
        shown = game.choices[0]
        game.choose(shown)
        ids.add((game.choices[0].operands["drawn"].id, shown.operands["shown"].id))
    assert ids == {("#2", "#1")}


def test_ids_do_not_depend_on_when_they_are_read(tmp_path):
    game = load("game_of_bones").start(players=2, seed=3)
    for _ in range(15):
        assert all(choice.operands["bone"].id for choice in game.choices)
        game.choose(game.choices[-1])
    game.save(tmp_path / "game.json")
    for other in game.clone(), resume(tmp_path / "game.json"):
        assert [choice.operands for choice in other.choices] == [choice.operands for choice in game.choices]


def test_a_zone_does_not_name_its_unseen_holder(rules):
    assert [choice.operands["place"] for choice in offered(rules.start(seed=1), "open")] == [
        Operand("zone", "Oak's contents", "#2.contents"),
        Operand("zone", "a Chest's contents"),
    ]


def test_a_choice_that_is_kept_tells_what_was_seen_when_it_was_offered(rules):
    game = rules.start(seed=1)
    steal = offered(game, "steal")[0]
    game.choose(steal)
    assert steal.operands == {"card": Operand("thing", "a Card")}


@pytest.mark.parametrize("variants", [[], ["grave_robbers"]])
def test_a_fresh_deal_changes_no_operand(variants):
    game = load("game_of_bones", variants).start(players=3, seed=2)
    while not game.over:
        twin = game.resample(game.seat, seed=5)
        assert [(each.owner, each.operands) for each in twin.choices] == [
            (each.owner, each.operands) for each in game.choices
        ]
        game.choose(game.choices[-1])
