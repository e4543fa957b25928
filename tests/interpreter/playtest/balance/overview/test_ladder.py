import pytest

from rulebones.interpreter import SetupError, load
from rulebones.interpreter.playtest.balance.overview.rungs import LadderSize, Workload, rungs_for
from rulebones.interpreter.playtest.simulation import Setup

PIG = load("pig")
FIRST_WINS = """
    phase main
      for p in players
        ask p for n in 1..3
      end game won by first(players)
"""
MISTAKES = """
    phase main
      for p in players
        ask p for n in 1..2
        if n is 1
          end game won by next_player(p)
      end game
    strategy careful
      prefer n during main by n
"""
DOORS = """
    phase main
      ask first(players) for door in 1..4
      if door is 3
        end game won by players
      end game
    strategy knowing
      prefer door during main by if door is 3 then 1 else 0
"""
HIGHEST = """
    player
      track named = 0
    phase main
      for p in players
        ask p for n in 1..4
        set p.named to n
      end game won by highest(p for p in players by p.named)
    strategy top
      prefer n during main by n
"""


def rungs(report):
    return {rung["bot"]: rung for rung in report["ladder"]["rungs"]}


@pytest.mark.parametrize("seats", [2, 3])
def test_a_favoured_seat_does_not_pass_for_skill(studied, seats):
    ladder = studied(FIRST_WINS, 20, seats, ladder_games=11, budgets=[2, 8])["ladder"]
    found = [(rung["games"], rung["win_share"], rung["against_baseline"]) for rung in ladder["rungs"]]
    assert found == [(12, pytest.approx(1 / seats), None)] * 2
    assert not ladder["together"] and not ladder["climbs"]


def test_rivals_who_always_draw_share_their_games_equally(studied):
    report = studied(MISTAKES, 20, bots="careful", ladder_games=10, budgets=[16])
    assert (report["no_winner"], report["together"], report["advantage"]["seats"]) == (1, False, [None, None])
    assert rungs(report)["search:16:careful"]["win_share"] == 0.5


def test_a_search_that_finds_the_best_choice_beats_its_rival(studied):
    # Naming 4 beats three answers in four, and shares the win with the other.
    found = rungs(studied(HIGHEST, ladder_games=200, budgets=[64]))
    assert list(found) == ["top", "search:64:random"]
    for rung in found.values():
        assert rung["interval"][0] < 7 / 8 < rung["interval"][1]
        assert rung["against_baseline"] == "higher"


def test_a_strategy_is_the_baseline_if_every_seat_plays_by_it(studied):
    found = rungs(studied(HIGHEST, bots="top", ladder_games=100, budgets=[16]))
    assert (found["random"]["against_baseline"], found["search:16:top"]["win_share"]) == ("lower", 0.5)
    assert studied(HIGHEST, bots=["top", "random"], ladder_games=2, budgets=[1])["ladder"]["baseline"] == "random"


@pytest.mark.parametrize("seats", [1, 3])
def test_players_who_win_together_all_get_the_rungs_bot(studied, seats):
    report = studied(DOORS, seats=seats, ladder_games=60, budgets=[16, 1])
    found = rungs(report)
    assert list(found) == ["random", "knowing", "search:1:random", "search:16:random"]
    assert found["random"]["interval"][0] < 1 / 4 < found["random"]["interval"][1]
    assert [found[bot]["against_baseline"] for bot in ("random", "knowing", "search:16:random")] == [
        None,
        "higher",
        "higher",
    ]
    assert found["search:16:random"]["win_share"] == 1 and report["ladder"]["climbs"]


def test_a_search_that_stalls_is_given_up_early(studied, monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.playtest.balance.overview.ladder.LEAST_PATIENCE", 10)
    text = """
        phase main
          while true
            ask first(players) for n in 1..2
            if n is 2
              end game
        strategy stubborn
          prefer n during main by -n
    """
    report = studied(text, 20, 1, ladder_games=50, budgets=[4])
    stalled = rungs(report)["stubborn"]
    assert (stalled["games"], stalled["unfinished"], len(rungs(report))) == (0, 5, 2)
    assert f"after {20 * report['length']['max']} decisions" in stalled["failures"][0]["message"]


def planned(length, games=2000, size=None, sides=1):
    workloads = [Workload(Setup(PIG, 3), length)] * sides
    return {rung.budget: rung.games for rung in rungs_for(workloads, False, games, size or LadderSize()) if rung.budget}


def test_a_longer_game_gets_fewer_rungs_and_games():
    short, long = planned(5), planned(5000)
    assert list(short) == [4, 16, 64, 256, 1024] and list(long) == [4, 16, 64]
    assert all(long[budget] < short[budget] for budget in long)
    assert all(games % 3 == 0 for games in [*short.values(), *long.values()])
    assert planned(5000, sides=2)[64] < long[64]
    assert max(planned(5, games=30).values()) == 30


def test_a_game_that_is_too_long_is_searched_only_on_request():
    assert planned(1e8) == {}
    assert planned(1e8, size=LadderSize(games=3)) == {4: 3, 16: 3, 64: 3}
    assert planned(1e8, size=LadderSize(budgets=[9])) == {9: 6}


@pytest.mark.parametrize("wrong", [{"budgets": [0]}, {"budgets": ["9"]}, {"budgets": [10**9]}, {"ladder_games": -1}])
def test_a_wrong_size_is_refused(studied, wrong):
    with pytest.raises(SetupError, match="whole number"):
        studied(DOORS, **wrong)
