import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.simulation import compare, simulate

BIDS = """game "Bids"
  players 2 to 3
option head_start = 0
option trap = false
die d6: 1, 2, 3, 4, 5, 6
player
  track score = if seat is 1 then head_start else 0
phase main
  for p in players
    do turn(p)
  roll d6 as rolled
  if trap and 1 / (rolled.pips - 1) > 0
    say "Safe."
  end game won by highest(p for p in players by p.score)
phase turn(bidder: Player)
  ask bidder
action bid "bid {amount}" during turn
  choose amount in 1..3
  add amount to bidder.score
strategy high
  prefer bid by amount
strategy middling
  prefer bid by -abs(amount - 2)
strategy low
  prefer bid by -amount
"""


@pytest.fixture(scope="module")
def bids():
    return load_text(BIDS)


def figures(report, *keys):
    return {bot["bot"]: [bot[key] for key in keys] for bot in report["by_bot"]}


def rotated(rules, games, bots, **more):
    rows = []
    report = simulate(rules, games, players=len(bots), bots=bots, seed=1, rotate=True, each_game=rows.append, **more)
    del report["engine"], report["seconds"]
    return report, rows


def test_each_bot_moves_one_seat_on(bids):
    report, rows = rotated(bids, 30, ["high", "middling", "low"], engine="python")
    assert [row.scores for row in rows] == [(3, 2, 1), (1, 3, 2), (2, 1, 3)] * 10
    assert figures(report, "win_share", "mean_score") == {"high": [1, 3], "middling": [0, 2], "low": [0, 1]}
    assert [seat["wins"] for seat in report["seats"]] == [10, 10, 10]
    assert report["by_bot"][0]["win_rate_interval"] == pytest.approx([0.025 ** (1 / 30), 1])


def test_a_seats_advantage_is_shared_out(bids):
    # In seat 1, low ties with high. In seat 2 it loses.
    report, _ = rotated(bids.with_options({"head_start": 2}), 40, ["low", "high"], engine="python")
    assert figures(report, "win_rate", "win_share", "mean_score") == {"low": [0.5, 0.25, 2], "high": [1, 0.75, 4]}


def test_a_bot_with_two_seats_gets_its_average_and_no_surer_an_interval(bids):
    report, _ = rotated(bids, 30, ["high", "low", "high"], engine="python")
    assert figures(report, "seats", "win_rate", "win_share", "mean_score") == {
        "high": [2, 1, 0.5, 3],
        "low": [1, 0, 0, 1],
    }
    assert report["by_bot"][0]["win_rate_interval"] == pytest.approx([0.025 ** (1 / 30), 1])


def test_failed_games_and_groups_keep_each_bot_with_its_seat(bids):
    report, _ = rotated(bids.with_options({"trap": True}), 60, ["high", "low"], by="first(players).score")
    assert report["errors"] and [group["value"] for group in report["groups"]] == [1, 3]
    for part in report, *report["groups"]:
        assert figures(part, "win_share", "mean_score") == {"high": [1, 3], "low": [0, 1]}


def test_a_bot_of_ones_own_rotates(bids):
    report, _ = rotated(bids, 9, [lambda game, _: "bid 3", lambda game, _: "bid 1", "middling"])
    assert [bot["mean_score"] for bot in report["by_bot"]] == [3, 1, 2]


def test_without_rotation_there_is_no_such_table(bids):
    assert not {"by_bot", "rotated"} & simulate(bids, 2, bots=["high", "low"], engine="python").keys()


@pytest.mark.slow
@pytest.mark.parametrize("bots", [["high", "random", "low"], ["search:30", "low", "low"]])
def test_the_result_does_not_depend_on_the_engine_or_the_jobs(bids, bots):
    rules = bids.with_options({"trap": True})
    expected = rotated(rules, 100, bots, engine="python")
    assert expected[0]["by_bot"][0]["win_rate"] > 0.9
    assert rotated(rules, 100, bots, engine="native") == expected
    assert rotated(rules, 100, bots, engine="native", jobs=2) == expected


def test_a_comparison_says_what_a_change_does_to_each_bot(bids):
    changed = bids.with_options({"head_start": 2})
    report = compare(bids, changed, 200, bots=["low", "high"], seed=1, rotate=True, engine="python")
    found = {each["name"]: (each["first"], each["second"], each["real"]) for each in report["differences"]}
    assert found["low win share"] == (0, 0.25, True)
    assert found["high win share"] == (1, 0.75, True)
