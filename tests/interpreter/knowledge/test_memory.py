"""What a seat remembers, in games whose right answers can be worked out by hand."""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import load, load_text, resume
from rulebones.interpreter.game.knowing import PATIENCE
from rulebones.interpreter.playtest.bots.players import own_bot
from rulebones.interpreter.playtest.odds import odds
from rulebones.interpreter.session.narration import story

from .small_games import HEAD

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"


def case(name, seed=1):
    return load(EXAMPLES / "secrets" / f"{name}.rules").start(seed=seed)


def small(*lines, seed=1):
    body = "".join(f"  {line}\n" for line in [*lines, "ask me for n in 1..2"])
    return load_text(HEAD.format(last="D | 4", dealt=1) + body).start(seed=seed)


def dealt(game, expression, count=30):
    return Counter(str(game.resample(0, seed=seed).evaluate(expression)) for seed in range(count))


def played(path, players, decisions, seed=0):
    game, random = load(path).start(players, seed=seed), Random(seed)
    for _ in range(decisions):
        game.choose(random.choice(list(game.choices)))
    return game


def test_two_seen_cards_shuffled_onto_a_deck_are_each_on_top_half_the_time():
    game = case("stacked")
    found = odds(game, "1 from pile", 0)
    assert found.at_least_one == dict.fromkeys(game.evaluate("was"), Fraction(1, 2)) and not found.deals
    assert set(dealt(game, "first(pile).name")) == set(game.evaluate("was"))


def test_a_card_that_was_seen_to_go_to_a_rival_is_not_in_the_pile():
    game = case("seen_card_odds")
    taken = game.evaluate("first(last(players).hand).value")
    assert odds(game, "1 from pile", 0).totals["value"] == dict.fromkeys({1, 2, 3} - {taken}, Fraction(1, 2))
    assert set(dealt(game, "first(last(players).hand).value")) == {str(taken)}


def test_a_card_that_was_passed_is_remembered():
    game = case("passed")
    gift = game.choices[0].label
    game.choose(gift)
    assert odds(game, "1 from last(players).hand", 0).at_least_one == {gift: 1}
    assert set(dealt(game, "first(last(players).hand).name")) == {gift}


def test_a_seats_own_discard_stays_in_the_bin():
    game = case("own_discard")
    mine = int(game.choices[0].label)
    for _ in range(2):
        game.choose(game.choices[0])
    assert set(dealt(game, f"{mine} in [c.value for c in bin]")) == {"True"}
    assert len(dealt(game, "first(last(players).hand).value")) == 2


def test_odds_are_estimated_once_the_rules_have_told_something_about_a_card():
    game = small("peek 1 from pile as top", "if first(top).rank > 2", '  say "High."', "else", '  say "Low."')
    possible = {"C", "D"} if "High." in story(game, 0) else {"A", "B"}
    possible -= {game.evaluate("first(me.hand).name")}
    found = odds(game, "1 from pile", 0)
    assert found.deals and found.at_least_one == pytest.approx(dict.fromkeys(possible, 1 / len(possible)), abs=0.06)


def test_a_random_pick_from_a_deck_may_have_taken_the_card_that_was_put_on_top():
    lines = "move me.hand to pile, on top", "pick burnt from pile at random", "move burnt to bin"
    for seed in range(4):
        game = small(*lines, seed=seed)
        mine = story(game, 0)[0][-1]
        assert odds(game, "1 from bin", 0).at_least_one[mine] == Fraction(1, 3)
        assert odds(game, "1 from pile", 0).at_least_one[mine] == Fraction(2, 3)


def test_a_choice_among_some_unseen_cards_tells_which_were_allowed():
    lines = (
        "move pile to you.hand",
        "ask you for high in [c for c in you.hand if c.rank > 2], secretly",
        "move high to bin",
    )
    game = small(*lines)
    game.choose(game.choices[0])
    assert set(odds(game, "1 from bin", 0).at_least_one) == {"C", "D"} - {game.evaluate("first(me.hand).name")}


DRAFT = """game "Draft"
  players 3
card Card
  has rank: number
deck pile of Card
  | rank | copies |
{rows}
player
  zone hand of Card, private
  zone kept of Card, private
phase main
  shuffle pile
  for p in players
    deal 4 from pile to p.hand
  repeat 4 times
    ask each p in players for c in p.hand
      move c to p.kept
    for c in [c for p in players for c in p.hand]
      move c to next_player(c.holder).hand
"""


@pytest.mark.parametrize("most_cases", [2000, 1])
def test_in_a_draft_the_pile_may_hold_any_card_that_has_not_come_round(monkeypatch, most_cases):
    monkeypatch.setattr("rulebones.interpreter.playtest.odds.card_counting.MOST_CASES", most_cases)
    game, seen = load_text(DRAFT.format(rows="\n".join(f"  | {n} | 1 |" for n in range(15)))).start(seed=1), set()
    for decision in range(7):
        seen |= set(game.evaluate("[c.rank for c in first(players).hand]"))
        if decision < 6:
            game.choose(game.choices[0])
    found = odds(game, "1 from pile", 0)
    assert len(seen) == 4 + 3 + 2 and not found.deals
    assert found.totals["rank"] == dict.fromkeys(set(range(15)) - seen, Fraction(1, 6))


def test_a_copy_that_another_card_names_is_told_from_the_others():
    signs = "card Sign\n  has points_at: Card\ndeck signs of Sign, open\n  | name | points_at |\n  | S | C |\n"
    text = HEAD.format(last="C | 3", dealt=1).replace("| C    | 3    |\n  | C | 3 |", "| C | 3 | 2 |")
    text = text.replace("| name | rank |", "| name | rank | copies |").replace("    |\n", "    | 1 |\n")
    rules = load_text(text + "  ask me for n in 1..2\n" + signs)
    for game in (rules.start(seed=seed) for seed in range(8)):
        assert all(game.resample(0, seed).view(0) == game.view(0) for seed in range(3))


def test_a_zone_may_be_named_as_on_the_screen():
    game = small()
    assert odds(game, "1 from Player 2's hand", 0).at_least_one == odds(game, "1 from you.hand", 0).at_least_one


def test_an_edit_is_part_of_what_a_seat_saw():
    game = small()
    game.edit("deal 1 from pile to table")
    seen = game.evaluate("first(table).name")
    game.edit("move table to bin")
    assert set(dealt(game, "first(bin).name", 8)) == {seen}


def test_a_fresh_deal_is_a_game_that_can_be_saved(tmp_path):
    deal = played(EXAMPLES / "clumsy" / "trumps.rules", 4, 30).resample(0, seed=1)
    deal.save(tmp_path / "deal.json")
    assert [resume(tmp_path / "deal.json").view(seat) for seat in range(4)] == [deal.view(seat) for seat in range(4)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "players", "decisions", "secret"),
    [
        (HERE / "liars_dice.rules", 3, 20, "[p.cup for p in players]"),
        (HERE / "code_breaking.rules", 2, 12, "last(players).code"),
        (HERE / "ships.rules", 2, 50, "[p.ships for p in players]"),
        (EXAMPLES / "clumsy" / "fiefdom.rules", 3, 80, "[p.hand for p in players]"),
        (EXAMPLES / "clumsy" / "dumplings.rules", 4, 38, "[p.hand for p in players]"),
        (EXAMPLES / "clumsy" / "trumps.rules", 4, 20, "[p.hand for p in players]"),
    ],
    ids=lambda value: getattr(value, "stem", ""),
)
def test_deals_of_whole_games_keep_the_log_and_vary_without_the_real_secrets(path, players, decisions, secret):
    game, secrets = played(path, players, decisions), set()
    for seed in range(4):
        dealer = game.rules.knower.deal(game.past, 0, seed, PATIENCE // 10)
        deal = game.dealt_by(dealer)
        assert not dealer.anchored
        assert (deal.view(0), story(deal, 0)) == (game.view(0), story(game, 0))
        secrets.add(str(deal.evaluate(secret)))
    assert len(secrets) > 1
    again = deal.dealt_by(game.rules.knower.deal(deal.past, 0, seed, PATIENCE // 10))
    assert again.evaluate(secret) == deal.evaluate(secret)  # so nothing came from the game that it was dealt from


def test_a_users_bot_gets_a_deal_only_when_it_reads_a_secret(monkeypatch):
    game, deals = small(), []
    deal = type(game.rules.knower).deal
    monkeypatch.setattr(type(game.rules.knower), "deal", lambda *given: deals.append(1) or deal(*given))

    def honest(seen, random):
        assert (seen.view(0), seen.seat, seen.evaluate("count(pile)")) == (game.view(0), 0, 2)
        return seen.choices[1]

    def peeking(seen, random):
        choice = seen.choices[0]
        ranks.add(seen.evaluate("first(you.hand).rank"))
        seen.choose(choice)
        return choice

    assert own_bot(honest)(game, Random(0)) == 1 and not deals
    ranks = set()
    assert {own_bot(peeking)(game, Random(seed)) for seed in range(20)} == {0}
    assert ranks == {1, 2, 3, 4} - {game.evaluate("first(me.hand).rank")} and not game.over
