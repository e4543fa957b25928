"""Values against mathematics, and against a brute force that shares no code with the solver."""

from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from textwrap import dedent

import pytest

from rulebones.interpreter import RuleError, SetupError, load, load_text
from rulebones.interpreter.playtest.balance.solving import solve, solver
from rulebones.interpreter.playtest.walks import running
from rulebones.interpreter.runtime.bulk.solving import walking

SPOTS, WON, LOST, DRAWN = 5, 5, 6, 7

# Any small game, with its map in an option. Each spot has two roads, and a die picks one of three ends for a road.
MAZE = """
game "Maze"
  players 2
option owners = 0
option low = 0
option high = 0
track spot = 0
define digit(number: number, place: number, base: number) = if place is 0 then number % base else digit(number / base, place - 1, base)
phase main
  while spot < 5
    ask item(players, 1 + digit(owners, spot, 2)) for road in 0..1
    pick end from 0..2 at random
    set spot to digit(if road is 0 then low else high, 3 * spot + end, 8)
  if spot is 7
    end game
  end game won by WINNERS
"""  # noqa: E501


@cache
def maze(is_team):
    winners = "if spot is 5 then players else []" if is_team else "item(players, spot - 4)"
    return load_text(MAZE.replace("WINNERS", winners))


def random_map(seed):
    """Most roads are sure and lead to other spots, so there are many cycles that a player can stay in."""
    random = Random(seed)

    def road():
        ends = random.choices(range(8), [2] * SPOTS + [1] * 3, k=3)
        return [ends[0]] * 3 if random.random() < 0.6 else ends

    return [random.randrange(2) for _ in range(SPOTS)], [[road(), road()] for _ in range(SPOTS)]


def worth_of_plan(roads, plan, worths):
    """The chain's value at spot 0, by exact elimination. What never ends is worth a draw."""
    rows = [[Fraction(roads[spot][plan[spot]].count(end), 3) for end in range(8)] for spot in range(SPOTS)]
    for spot in reversed(range(SPOTS)):
        staying, rows[spot][spot] = rows[spot][spot], 0
        rows[spot] = [each / (1 - staying) for each in rows[spot]] if staying < 1 else [0] * DRAWN + [1]
        for earlier in range(spot):
            through, rows[earlier][spot] = rows[earlier][spot], 0
            rows[earlier] = [own + through * more for own, more in zip(rows[earlier], rows[spot], strict=True)]
    return sum(rows[0][end] * worth for end, worth in zip((WON, LOST, DRAWN), worths, strict=True))


def brute_force(owners, roads, is_team):
    """Such games have best plans that depend only on the spot, so it tries every pair of them."""
    worst = {}
    for plan in product((0, 1), repeat=SPOTS):
        own = tuple(road for road, owner in zip(plan, owners, strict=True) if is_team or owner == 0)
        worth = worth_of_plan(roads, plan, (1, 0, 0 if is_team else Fraction(1, 2)))
        worst[own] = min(worth, worst.get(own, 1))
    return max(worst.values())


def solved_maze(seed, is_team, engine):
    owners, roads = random_map(seed)
    low, high = (int("".join(str(end) for each in roads for end in each[road])[::-1], 8) for road in (0, 1))
    options = {"owners": int("".join(map(str, owners))[::-1], 2), "low": low, "high": high}
    return solve(maze(is_team).with_options(options), engine=engine), brute_force(owners, roads, is_team)


@pytest.mark.parametrize("is_team", [False, True])
def test_games_with_dice_and_cycles(is_team):
    values = set()
    for seed in range(40):
        solution, expected = solved_maze(seed, is_team, "python")
        first, second = solution["seats"]
        assert first["win_share"] == pytest.approx(float(expected), abs=1e-9), seed
        assert first["low"] - 1e-12 <= expected <= first["high"] + 1e-12
        assert second["win_share"] == pytest.approx(float(expected if is_team else 1 - expected), abs=1e-9)
        values.add(expected)
    assert len(values) > 4


@pytest.mark.slow
def test_native_code_gives_the_same_report():
    for seed in range(25):
        native, python = (solved_maze(seed, False, engine)[0] for engine in ("native", "python"))
        assert native["engine"] == "native"
        assert native | {"engine": "python", "seconds": python["seconds"]} == python


def game(main, players=1, parts=""):
    body = "".join(f"  {line}\n" for line in dedent(main).strip().splitlines())
    heading = f'game "Small"\n  players {players}\ndie d6: 1, 2, 3, 4, 5, 6\ndefine me = first(players)\n'
    return load_text(f"{heading}{dedent(parts)}\nphase main\n{body}")


def shares(rules, **more):
    return [seat["win_share"] for seat in solve(rules, engine="python", **more)["seats"]]


def test_pig_to_10():
    assert shares(load("pig", options={"goal": 10})) == pytest.approx([0.709424, 0.290576], abs=1e-6)


@pytest.mark.slow
def test_tic_tac_toe_is_drawn():
    solution = solve(load("tic_tac_toe"))
    assert (solution["positions"], solution["every_position"], solution["seats"][0]["win_share"]) == (5478, True, 0.5)


def test_waiting_for_the_last_moment_gains_nothing():
    """A solver that looks a fixed number of moves ahead takes the gamble just too late for the loss to count."""
    rules = game(
        """
        while true
          ask me for gamble in [false, true]
          if gamble
            roll d6 as r
            if r.pips > 4
              end game won by me
            ask me for go in [1]
            end game won by last(players)
        """,
        players=2,
    )
    solution = solve(rules, engine="python")
    assert [(each["win_share"], each["best"]) for each in solution["first_choices"]] == [
        (0.5, True),
        (0.333333333, False),
    ]


def nim(stones):
    main = """
        take turns as p
          ask p for n in 1..min(3, stones)
          subtract n from stones
          if stones is 0
            end game won by p
    """
    return game(main, 2, f"track stones = {stones}")


def test_a_search_agrees_with_the_whole_walk(monkeypatch):
    drawn = game(
        """
        repeat 3 times
          for p in players
            ask p for n in 1..3
            set total to (total * n + p.seat) % 11
        end game won by [p for p in players if p.seat is total % 4]
        """,
        2,
        "option start = 0\ntrack total = start",
    )
    games = [nim(12), nim(13), load("hex", options={"size": 2})]
    games += [drawn.with_options({"start": start}) for start in range(11)]
    walked = [solve(rules, engine="python") for rules in games]
    monkeypatch.setattr(solver, "MOST_WITHOUT_CHANCE", 1)
    for rules, whole in zip(games, walked, strict=True):
        searched = solve(rules, engine="python")
        assert whole["every_position"] and not searched["every_position"]
        assert (searched["seats"], searched["first_choices"]) == (whole["seats"], whole["first_choices"])
    assert [each["seats"][0]["win_share"] for each in walked[:3]] == [0, 1, 1]


@pytest.mark.parametrize(("last_step", "expected"), [("roll d6 as r\n  set won to r.pips is 6", 1 / 6), ("", 0)])
def test_a_search_that_meets_chance_or_a_cycle_gives_way_to_a_walk(monkeypatch, last_step, expected):
    monkeypatch.setattr(solver, "MOST_WITHOUT_CHANCE", 1)
    main = "repeat 4 times\n  ask me for go in 1..2\nwhile true\n  ask me for go in [1]\n"
    main += f"  {last_step}\n  if won\n    end game won by me\n" + "  end game\n" * bool(last_step)
    solution = solve(game(main, parts="track won = false"), engine="python")
    assert solution["every_position"] and solution["seats"][0]["win_share"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("players", "ending", "expected"),
    [
        (1, "if r.pips > 4\n  end game won by me", [1 / 3]),
        (3, "if r.pips > 4\n  end game won by players", [1 / 3] * 3),
        (3, "end game won by [p for p in players if r.pips > 5]", [1 / 6] * 3),
        (2, "if r.pips > 4\n  end game won by me", [2 / 3, 1 / 3]),
        (2, "end game won by [p for p in players if r.pips > 3 * p.seat - 3]", [3 / 4, 1 / 4]),
        (2, "end game won by [p for p in players if r.pips > 2 * p.seat]", [2 / 3, 1 / 3]),
        (2, "end game", [1 / 2] * 2),
        (4, "end game won by highest(p for p in players by 1)", [1 / 4] * 4),
    ],
)
def test_how_a_win_is_shared(players, ending, expected):
    assert shares(game(f"roll d6 as r\n{ending}", players)) == pytest.approx(expected)


def test_a_roll_that_is_repeated_until_it_suits():
    main = "let n = 6\nwhile n is 6\n  roll d6 as r\n  set n to r.pips\nif n <= 2\n  end game won by me"
    solution = solve(game(main), engine="python")
    assert (solution["seats"][0]["win_share"], solution["every_position"]) == (0.4, False)


RACE = "take turns as p\n  roll d6 as r\n  if r.pips is 6\n    end game won by p"
CRAPS = """
    roll 2 of d6 as r
    let point = r.pips
    if point in [7, 11, 2, 3, 12]
      end game won by if point in [7, 11] then players else []
    while true
      roll 2 of d6 as s
      if s.pips in [point, 7]
        end game won by if s.pips is point then players else []
"""
NO_DOUBLES = """
let total = 0
while total is 0
  roll d6 as a
  roll d6 as b
  set total to if a.pips is b.pips then 0 else a.pips + b.pips
"""


@pytest.mark.parametrize(
    ("players", "main", "expected"),
    [
        (2, RACE, 6 / 11),
        (1, CRAPS, 244 / 495),
        (1, NO_DOUBLES + "if total is 7\n  end game won by me", 6 / 30),
        (2, f"ask last(players) for n in 1..2\n{NO_DOUBLES}end game won by chooser", 0),
        (1, "repeat 30 times\n  roll d6 as r\n  if r.pips is 6\n    end game won by me", 1 - (5 / 6) ** 30),
    ],
)
def test_a_loop_of_dice_with_no_decision_in_it(players, main, expected):
    assert shares(game(main, players))[0] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("engine", ["python", pytest.param("native", marks=pytest.mark.slow)])
def test_pauses_are_neither_positions_nor_first_choices(engine):
    """A seat may hand the first roll of the race to its rival. There is that decision, and an end for each winner."""
    wait = "while true\n  roll d6 as w\n  if w.pips is 1\n    break\n"
    main = wait + "ask me for lead in players\n" + RACE.replace("as p", "as p from lead")
    solution = solve(game(main, 2), engine=engine)
    assert (solution["positions"], solution["every_position"], solution["engine"]) == (3, True, engine)
    assert [each["win_share"] for each in solution["first_choices"]] == pytest.approx([6 / 11, 5 / 11])


def test_a_card_that_is_unseen_only_at_a_pause_is_no_secret(monkeypatch):
    monkeypatch.setattr(walking, "MOST_OUTCOMES", 5_000)
    main = f"shuffle pile\ndraw c from pile\n{NO_DOUBLES}reveal c\nask me for n in 1..2"
    assert solve(game(main, parts=DECK), engine="python")["shortfall"] == "chance"


def test_a_loop_with_no_way_out_and_no_decision_is_a_rule_error():
    main = NO_DOUBLES + "if total is 11\n  roll 4 of d6 as r\n  while r.pips is 24\n    roll d6 as again"
    with pytest.raises(RuleError, match=r"rules:14:.*for ever"):
        solve(game(main), engine="python")


@pytest.mark.parametrize(("players", "winner", "expected"), [(1, "me", 1), (2, "me", 1), (2, "last(players)", 0)])
def test_a_rare_way_out_that_is_sure_to_come(monkeypatch, players, winner, expected):
    monkeypatch.setattr(solver, "MOST_WORK", 100)
    main = f"""
        while sixes < 10
          ask {winner} for go in 1..2
          roll d6 as r
          set sixes to if r.pips is 6 then sixes + 1 else 0
        end game won by {winner}
    """
    assert shares(game(main, players, "track sixes = 0"))[0] == expected


def test_like_faces_count_for_each_of_them():
    rules = game("roll 2 of odd as r\nif r.pips is 2\n  end game won by me", parts="die odd: 1, 2, 1, 3, 1")
    assert shares(rules) == [0.36]


@pytest.mark.parametrize("chance", ["roll 40 of d6 as r", "pick n from 1..1000000000 at random", "roll 4 of d6 as r"])
def test_too_much_chance_is_refused(monkeypatch, chance):
    monkeypatch.setattr(walking, "MOST_OUTCOMES", 1_100)
    solution = solve(game(f"{chance}\nend game won by me"), engine="python")
    assert (solution["complete"], solution["shortfall"], solution["seats"][0]["win_share"]) == (False, "chance", None)


def test_many_outcomes_that_lead_to_few_positions_use_up_the_work(monkeypatch):
    monkeypatch.setattr(running, "_WORK_FOR_A_WORD", 1)
    solution = solve(game("if true\n  roll 7 of d6 as r\nask me for go in [1]"), engine="python", memory=1)
    assert (solution["shortfall"], solution["positions"]) == ("work", 1)


def test_a_cycle_too_slow_to_settle_gives_bounds(monkeypatch):
    monkeypatch.setattr(solver, "MOST_WORK", 100)
    main = "while true\n  ask me for go in [1]\n  pick n from 1..50 at random\n  if n < 3\n    end game won by take(players, n - 1)"  # noqa: E501
    solution = solve(game(main), engine="python")
    assert (
        solution["shortfall"] == "cycles" and 0 < solution["seats"][0]["low"] < 0.5 < solution["seats"][0]["high"] < 1
    )


DECK = """
    card Card
      has rank: number
    deck pile of Card
      | name | rank | copies |
      | Low  | 1    | 2      |
      | High | 2    | 1      |
    zone shown of Card
    zone box of Card, hidden
"""


def test_draws_from_a_shuffled_deck():
    """After a Low the next card is an even guess, and after the High it is certain."""
    main = """
        shuffle pile
        draw seen from pile to shown
        move seen to box
        ask me for guess in 1..2
        draw next from pile to shown
        if guess is next.rank
          end game won by me
    """
    assert shares(game(main, parts=DECK)) == pytest.approx([2 / 3 * 1 / 2 + 1 / 3])


@pytest.mark.parametrize(
    ("players", "main", "parts", "reason"),
    [
        (1, "shuffle pile\ndeal 1 from pile to box\nask me for n in 1..2", DECK, "a Card in 'box' has been drawn"),
        (1, "shuffle pile\npeek 1 from pile as top\nask me for n in 1..2", DECK, "a Card in 'pile' has been drawn"),
        (2, "shuffle pile\ndraw c from pile\nreveal c to me\nask me for n in 1..2", DECK, "not shown to everyone"),
        (1, "shuffle pile\nask me for c in pile", DECK, "among things that lie unseen in 'pile'"),
        (2, "ask each p in players for n in 1..2\n  say n", "", "at the same time"),
        (2, "ask me for n in 1..2, secretly", "", "answer this secretly"),
        (1, "roll d6 as r, secretly", "", "this roll is secret"),
        (2, "say 1", "player\n  track plan = 0, private", "'plan' is private"),
        (3, "ask me for p in players\nend game won by p", "", "they are rivals"),
        (3, "pick n from 1..900 at random\nend game won by take(players, if n is 7 then 1 else 0)", "", "are rivals"),
    ],
)
def test_a_game_of_the_wrong_kind_is_refused(players, main, parts, reason):
    with pytest.raises(SetupError, match=reason):
        solve(game(main, players, parts), engine="python")


GUESS = "\nask me for guess in 1..2\nif guess is {}.rank\n  end game won by me"


@pytest.mark.parametrize(
    ("chance", "card"),
    [
        ("pick xs from [[c] for c in pile] at random", "first(xs)"),
        ("pick xs from [[[c]] for c in pile] at random", "first(first(xs))"),
        ("pick t from [[1: c] for c in pile] at random", "t[1]"),
        ('pick t from ["{c}" for c in pile] at random', 'first(c for c in pile if "{c}" is t)'),
        ('pick t from [["it is {c}"] for c in pile] at random', 'first(c for c in pile if ["it is {c}"] is t)'),
        ("move last(pile) to box\npick z from [pile, box] at random", "first(z)"),
        ("pick c from pile at random\nmove pile to shown\nmove shown to box", "c"),
        ("shuffle pile\ndraw c from pile\nshuffle pile\nmove pile to shown", "c"),
    ],
)
def test_an_outcome_that_the_player_is_not_told_is_a_secret(chance, card):
    """The player can do no better than 2/3, and a solver that knew the card would always win."""
    with pytest.raises(SetupError, match="has secrets"):
        solve(game(chance + GUESS.format(card), parts=DECK), engine="python")


@pytest.mark.parametrize(
    ("chance", "card"),
    [
        ("move pile to shown\npick xs from [[c] for c in shown] at random", "first(xs)"),
        ("pick c from pile at random\nreveal c\nmove c to box\nmove pile to shown", "c"),
        ("pick b from pile at random\nmove b to shown\npick c from pile at random\nmove c to shown", "c"),
    ],
)
def test_one_that_is_told_is_not(chance, card):
    assert shares(game(chance + GUESS.format(card), parts=DECK)) == [1]


def test_a_lone_player_has_no_secrets_from_anyone():
    main = "shuffle pile\ndeal 2 from pile to me.hand\nask me for c in me.hand\nif c.rank is 2\n  end game won by me"
    assert shares(game(main, parts=DECK + "    player\n      zone hand of Card, private")) == pytest.approx([2 / 3])


def test_a_rule_error_names_its_line():
    with pytest.raises(RuleError, match=r"rules:8:.*zero"):
        solve(game("ask me for n in 0..2\nlet x = 1 / n"), engine="python")


def test_an_endless_game_that_fills_the_memory_still_has_bounds():
    main = """
        while true
          ask me for go in [1]
          pick n from 1..20 at random
          set turns to 20 * turns + n
          if n < 11
            end game won by take(players, n / 6)
    """
    solution = solve(
        game(main, parts="track turns = 0\ntrack ballast = [n * 1000000007 for n in 1..200]"), engine="python", memory=1
    )
    seat = solution["seats"][0]
    assert (solution["complete"], solution["shortfall"]) == (False, "memory")
    assert 0.25 <= seat["low"] < 0.5 < seat["high"] <= 0.75


def test_ctrl_c_gives_what_was_found():
    def progress(found, *_):
        if not pressed:
            pressed.append(found)
            raise KeyboardInterrupt

    pressed = []
    solution = solve(load("pig"), engine="python", progress=progress)
    assert (solution["interrupted"], solution["shortfall"], solution["positions"]) == (True, "interrupted", pressed[0])
