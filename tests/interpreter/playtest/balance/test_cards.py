"""Cards are planted whose true effects are known: each adds its bonus to a percentage chance of winning."""

from math import sqrt
from textwrap import dedent, indent

import pytest

from rulebones.interpreter import SetupError, load, load_text
from rulebones.interpreter.playtest.balance.cards import CardStudy, study_cards
from rulebones.interpreter.playtest.balance.cards.effects import Effect, which_are_real
from rulebones.interpreter.playtest.simulation import Setup, simulate
from rulebones.interpreter.runtime.bulk.cards import sums

PLANTED = """game "Planted"
  players {players}
card Card
  has bonus = 0
deck pile of Card{visibility}
  | name   | copies | bonus |
  | Strong | 1      | 30    |
  | Weak   | 1      | -30   |
  | Idle   | 2      | 0     |
zone table of Card
zone spare of Card, hidden
player
  zone hand of Card, private
  track extra = 0
define hero = last(players)
phase main
{body}
  pick luck from 1..100 at random
  if luck <= 50 + hero.extra + sum(card.bonus for card in hero.hand)
    end game won by {winners}
  end game{losers}
{more}
"""
# Strong is had in place of Weak or one of two Idle, whose mean bonus is -10.
TRUE = {"Strong": 0.4, "Idle": 0.0, "Weak": -0.4}


def planted(body, more="", players=2, together=False, visibility=""):
    """The last seat is the one that gets a card. If it loses, the first seat wins, unless they play together."""
    losers = "" if together or players == 1 else " won by first(players)"
    winners, body = "players" if together else "hero", indent(dedent(body).strip("\n"), "  ")
    parts = {"players": players, "visibility": visibility, "winners": winners, "losers": losers}
    return load_text(PLANTED.format(body=body, more=dedent(more), **parts))


def by_name(rules, games=2000, seed=1, engine="python", **settings):
    return {card["name"]: card for card in study_cards(rules, games, seed=seed, engine=engine, **settings)["cards"]}


def assert_found(cards, how, true=TRUE):
    assert list(cards) == list(true)
    for name, card in cards.items():
        margin = (card["high"] - card["low"]) / 2
        assert abs(card["effect"] - true[name]) < 1.7 * margin < 0.15, name
        assert card["how"] == how
        assert card["real"] or not true[name]


DRAWS = {
    "a deal": "deal 1 from pile to hero.hand",
    "a deal from the bottom": "deal 1 from pile to hero.hand, from bottom",
    "a draw": "draw card from pile to hero.hand",
    "a draw, and then a move": "draw card from pile\nsay card\nmove card to hero.hand",
    "a peek, and then a move": "peek 1 from pile as top\nmove top to hero.hand",
    "a pick": "pick card from pile at random\nmove card to hero.hand",
    "the first of the list": "move first(pile) to hero.hand",
    "the last of the list, by a name": "let card = last(pile)\nmove card to hero.hand",
    "in a rival's turn": "for p in [first(players)]\n  deal 1 from pile to hero.hand",
    "a loop down the deck": "for card in pile\n  move card to hero.hand\n  break",
    "used at once, and then some are burnt": """
        for p in [hero]
          draw card from pile to table
          add card.bonus to p.extra
          deal 2 from pile to table""",
    "for the player whose turn it is": """
        take turns as p from hero until count(table) > 0
          do upkeep""",
    "a deck that was moved whole": "move pile to spare\ndeal 1 from spare to hero.hand",
    "for a loop's player": "for p in [hero]\n  draw card from pile to table\n  add card.bonus to p.extra",
    "for a phase's player": "do fortune(hero)",
    "for a track's player": "set current to hero\ndraw card from pile\nadd card.bonus to current.extra",
    "kept only if it counts": """
        for p in [hero]
          draw card from pile
          if card.bonus is 0
            move card to first(players).hand
          else
            move card to p.hand""",
}
FORTUNE = """
    track current: Player = none
    phase upkeep
      draw card from pile to table
      add card.bonus to hero.extra
    phase fortune(p: Player)
      draw card from pile
      add card.bonus to p.extra
"""


@pytest.mark.parametrize("way", DRAWS)
def test_a_drawn_card_is_credited_to_the_seat_that_it_is_for(way):
    cards = by_name(planted(f"shuffle pile\n{dedent(DRAWS[way]).strip()}", FORTUNE))
    assert_found(cards, "drawn")
    assert [card["offered"] for card in cards.values()] == [2000] * 3
    assert sum(card["taken"] for card in cards.values()) == 2000


def test_an_open_deck_is_tried_although_its_order_was_decided_when_it_was_shuffled():
    assert_found(by_name(planted("shuffle pile\ndeal 1 from pile to hero.hand", visibility=", open")), "drawn")


@pytest.mark.parametrize(("players", "together"), [(1, False), (3, True)])
def test_a_card_for_nobody_counts_for_all_who_win_together(players, together):
    body = "shuffle pile\ndraw card from pile to table\nadd card.bonus to hero.extra"
    assert_found(by_name(planted(body, players=players, together=together)), "drawn")


@pytest.mark.parametrize("got", ["deal 1 from pile to hero.hand", "draw card from pile\nadd card.bonus to hero.extra"])
def test_burnt_cards_are_not_taken_for_a_solo_player_s(got):
    report = study_cards(planted(f"shuffle pile\ndeal 2 from pile to spare\n{got}", players=1), 2000, seed=1)
    assert_found({card["name"]: card for card in report["cards"]}, "drawn")
    assert report["other_ways"] == {"pile": ["drawn from pile to spare"]}


def test_how_picks_out_another_way():
    """Burning Strong leaves a mean bonus of -10, and burning another leaves 10 / 3."""
    rules = planted("shuffle pile\ndeal 1 from pile to spare\ndeal 1 from pile to hero.hand", players=1)
    assert_found(by_name(rules, 4000, how="to spare"), "drawn", {"Weak": 0.4 / 3, "Idle": 0.0, "Strong": -0.4 / 3})


@pytest.mark.parametrize("zone", ["table", "first(players).hand"])
def test_a_card_that_is_drawn_by_one_player_and_got_by_another_is_not_measured(zone):
    body = f"shuffle pile\nfor p in [first(players)]\n  deal 1 from pile to {zone}\nmove {zone} to hero.hand"
    assert {(card["effect"], card["unmeasured"]) for card in by_name(planted(body), 50).values()} == {
        (None, "passed on")
    }


def test_a_shared_win_counts_as_a_share():
    body = """
        shuffle pile
        draw card from pile to hero.hand
        end game won by if card.bonus > 0 then [p for p in players] else [first(players)]"""
    assert_found(by_name(planted(body)), "drawn", {"Strong": 1 / 2, "Weak": -1 / 6, "Idle": -1 / 4})


CHOICES = {
    "a question": ("ask hero for card in pile\nmove card to hero.hand", ""),
    "an action": ("ask hero", 'action buy "buy {card}" during main\n  choose card in pile\n  move card to hero.hand'),
    "a card that stays where it is": ("ask hero for card in pile\nadd card.bonus to hero.extra", ""),
    "a draft whose picks are used at once": (
        """
        shuffle pile
        deal 4 from pile to first(players).hand
        move first(players).hand to hero.hand
        ask hero for card in hero.hand
        add card.bonus to hero.extra
        move hero.hand to table""",
        "",
    ),
    "the first of two questions with one name": (
        "ask hero for card in pile\nmove card to hero.hand\nask hero for card in pile\nmove card to table",
        "",
    ),
    "a market": (
        "shuffle pile\ndeal 4 from pile to table\nask hero for card in table\nmove card to hero.hand",
        "",
    ),
}
# Copies are one choice, so Strong is had in place of Weak or Idle, whose mean bonus is -15.
TRUE_IF_CHOSEN = {"Strong": 0.45, "Idle": 0.0, "Weak": -0.45}


@pytest.mark.parametrize(("way", "players"), [*[(way, 2) for way in CHOICES], ("a question", 1), ("a market", 1)])
def test_a_chosen_card_is_compared_with_the_others_on_offer(way, players):
    assert_found(by_name(planted(*CHOICES[way], players=players, visibility=", open")), "chosen", TRUE_IF_CHOSEN)


def test_a_bot_s_taste_does_not_pass_for_a_card_s_strength():
    """The bot takes Idle only when it is ahead, and never takes Weak."""
    body = "pick lead from [-15, 15] at random\nset hero.extra to lead\n" + CHOICES["a question"][0]
    strategy = """
        strategy vain
          prefer card during main by if hero.extra > 0 and card.bonus is 0 then 99 else card.bonus"""
    cards = by_name(planted(body, strategy, visibility=", open"), 8000, bots="vain", exploring=0.25)
    assert_found(cards, "chosen", TRUE_IF_CHOSEN)
    assert cards["Weak"]["offered"] == 8000
    assert abs(cards["Weak"]["taken"] - 8000 / 12) < 4 * sqrt(8000 / 12)


def test_a_strategy_s_ties_are_trials_and_its_other_choices_are_not():
    strategies = "strategy easy\n  prefer card during main by 1\nstrategy keen\n  prefer card during main by card.bonus"
    rules = planted(CHOICES["a question"][0], strategies, visibility=", open")
    assert_found(by_name(rules, bots="easy", exploring=0), "chosen", TRUE_IF_CHOSEN)
    cards = by_name(rules, 50, bots="keen", exploring=0)
    assert [(card["effect"], card["offered"], card["taken"]) for card in cards.values()] == [
        (None, 50, 50),
        (None, 50, 0),
        (None, 50, 0),
    ]


SURVIVORS = """game "Survivors"
  players 1
option risk = 20
card Card
deck pile of Card
  card "Dud {n}" for n in 1..12
player
  zone hand of Card
phase main
  shuffle pile
  repeat 5 times
    deal 1 from pile to first(players).hand
    pick luck from 1..100 at random
    if luck <= risk
      end game
  end game won by players
"""


def test_a_dud_that_survivors_hold_more_often_has_no_effect():
    rules = load_text(SURVIVORS)
    held = simulate(rules, 3000, seed=1, by='any(card.name is "Dud 1" for card in first(players).hand)')["groups"]
    assert held[1]["seats"][0]["win_rate"] - held[0]["seats"][0]["win_rate"] > 0.15
    assert all(abs(card["effect"]) < 0.06 for card in by_name(rules, 3000).values())


@pytest.mark.slow
@pytest.mark.parametrize(("risk", "games"), [(20, 20), (20, 1000), (55, 300)])
def test_false_alarms_are_no_more_frequent_than_stated(risk, games):
    """Every card is idle. With the higher risk only 1 game in 54 is won, so most cards are in a handful of wins."""
    rules, runs = load_text(SURVIVORS).with_options({"risk": risk}), 300
    studies = [by_name(rules, games, seed, "native").values() for seed in range(runs)]
    alarms = sum(any(card["real"] for card in cards) for cards in studies)
    misses = sum(not card["low"] <= 0 <= card["high"] for cards in studies for card in cards)
    assert alarms / runs <= 0.05 + 2 * sqrt(0.05 * 0.95 / runs)
    assert misses / (12 * runs) <= 0.05 + 2 * sqrt(0.05 * 0.95 / (12 * runs))


@pytest.mark.slow
def test_an_interval_holds_the_true_effect_as_often_as_stated():
    rules, runs = planted(f"shuffle pile\n{DRAWS['a deal']}"), 400
    studies = [by_name(rules, 500, seed, "native") for seed in range(runs)]
    for name, true in TRUE.items():
        misses = sum(not cards[name]["low"] <= true <= cards[name]["high"] for cards in studies)
        assert 0 < misses / runs <= 0.05 + 2 * sqrt(0.05 * 0.95 / runs)


def test_holm_s_method_stops_at_the_first_effect_that_falls_short():
    # The limits for four effects are 2.50, 2.39, 2.24 and 1.96 standard errors.
    assert which_are_real([Effect(size, 1) for size in (2.0, -2.45, 2.1, 2.6)]) == [False, True, False, True]


def test_a_deck_that_was_never_shuffled_gives_no_trials():
    cards = by_name(planted(DRAWS["a deal"]), 20)
    assert {(card["effect"], card["how"], card["real"]) for card in cards.values()} == {(None, None, False)}


def test_draws_that_the_rules_steer_are_not_measured():
    body = "shuffle pile\nif first(pile).bonus >= 0\n  deal 1 from pile to hero.hand"
    weak = by_name(planted(body, visibility=", open"))["Weak"]
    assert (weak["effect"], weak["unmeasured"], weak["taken"]) == (None, "steered", 0)


def test_an_open_deck_that_a_strategy_has_looked_at_gives_no_trials():
    body = "shuffle pile\nask hero for wanted in [true, false]\nif wanted\n  deal 1 from pile to hero.hand"
    strategy = "strategy sly\n  prefer wanted during main by if wanted then first(pile).bonus else 0"
    cards = by_name(planted(body, strategy, visibility=", open"), 50, bots="sly")
    assert {card["offered"] for card in cards.values()} == {0}


def test_a_game_that_fails_is_left_out_of_every_sum():
    body = "shuffle pile\ndraw card from pile to hero.hand\npick n from 0..3 at random\nset hero.extra to 0 / n"
    report = study_cards(planted(body), 200, seed=1, engine="python")
    assert report["games"] + report["errors"] == 200 and report["errors"] > 20
    assert {card["offered"] for card in report["cards"]} == {report["games"]}


@pytest.mark.parametrize(
    ("game", "players", "deck", "way"),
    [
        ("fiefdom", 2, "supply", "chosen from supply by buy"),
        ("dumpling_cart", 2, "pile", "chosen from hand as kept in draft"),
        ("trumps", 3, "stock", "drawn from stock to hand"),
        ("game_of_bones", 2, "bone_pile", "drawn from bone_pile to hand"),
    ],
)
def test_each_sort_of_game_is_measured_where_its_cards_are_got(game, players, deck, way):
    cards = study_cards(load(game), 10, players=players, seed=1, engine="python")["cards"]
    assert {card["way"] for card in cards if card["deck"] == deck and card["offered"]} == {way}


def test_how_limits_what_is_measured():
    cards = study_cards(load("dumpling_cart"), 10, seed=1, how="drawn", engine="python")["cards"]
    assert {card["way"] for card in cards} == {"drawn from pile to hand"}


def test_how_can_measure_the_choice_of_a_card_that_one_has_got():
    body = (
        "shuffle pile\ndeal 4 from pile to hero.hand\nask hero for card in hero.hand\nmove hero.hand - [card] to table"
    )
    assert_found(by_name(planted(body), how="chosen"), "chosen", TRUE_IF_CHOSEN)


def figures(rules, games, engine, jobs=1, **settings):
    study = CardStudy(Setup(rules, seed=1, **settings), games, engine)
    study.run(jobs)
    return {key: value for key, value in study.report().items() if key not in ("engine", "seconds")}, study.handed_over


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "games", "settings"),
    [
        ("game_of_bones", 40, {"bots": "greedy"}),
        ("game_of_bones", 6, {"bots": ["search:8", "greedy"]}),
        ("fiefdom", 12, {"players": 2}),
        ("dumpling_cart", 20, {"players": 3}),
    ],
)
def test_the_figures_are_the_same_however_the_work_is_done(game, games, settings):
    rules = load(game)
    assert figures(rules, games, "python", **settings) == figures(rules, games, "native", 2, **settings)


@pytest.mark.slow
def test_games_that_native_code_hands_over_count_once():
    """Strong's bonus makes a number too large for native code, and the strategy reads the hidden pile."""
    body = """
        shuffle pile
        draw card from pile to hero.hand
        ask hero for n in 1..2
        set hero.extra to max(0, card.bonus) * 200000000000000000 * (3 - n) / 2 % 2"""
    rules = planted(body, "strategy nosy\n  prefer n during main by n * first(pile).bonus")
    for bots in "random", "nosy":
        (native, handed_over), (python, _) = (figures(rules, 60, each, bots=bots) for each in ("native", "python"))
        assert native == python and handed_over > 0


def test_a_batch_that_was_stopped_while_a_game_was_being_added_is_played_again(monkeypatch):
    class Stopping:
        def run(self, job):
            while job.step():
                pass
            job.sums.rows[sums.PAYOFF] += sums.UNIT
            job.sums.is_torn = True
            return True

    rules = planted(f"shuffle pile\n{DRAWS['a deal']}")
    whole, _ = figures(rules, 30, "python")
    monkeypatch.setattr(type(rules.engine), "machine", lambda *_, **__: Stopping())
    assert figures(rules, 30, "native") == (whole, 30)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bots": lambda game, _: game.choices[0]}, "not with a Python function"),
        ({"how": " "}, "drawn or chosen"),
        ({"exploring": 10}, "from 0 to 1"),
    ],
)
def test_a_wrong_setting_is_refused(settings, message):
    with pytest.raises(SetupError, match=message):
        study_cards(load("kuhn_poker"), 10, **settings)
