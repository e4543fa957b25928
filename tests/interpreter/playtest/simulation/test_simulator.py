import signal

import pytest

from rulebones.interpreter import RuleError, SetupError, load, load_text
from rulebones.interpreter.playtest.simulation import Setup, Simulation, simulate
from rulebones.interpreter.runtime import limits

GAMES = 4000


def about(rate, games=GAMES):
    """Within four standard errors."""
    return pytest.approx(rate, abs=4 * (rate * (1 - rate) / games) ** 0.5)


def test_the_figures_of_two_dice(duel):
    report = simulate(duel, GAMES, seed=1)
    assert (report["games"], report["decisions"], report["no_winner"]) == (GAMES, GAMES, 0)
    for seat in report["seats"]:
        assert (seat["win_rate"], seat["win_share"]) == (about(21 / 36), about(1 / 2))
        assert seat["mean_score"] == pytest.approx(3.5, abs=0.11)
    assert sum(seat["win_share"] for seat in report["seats"]) == pytest.approx(1)
    total, level, parity = report["metrics"].values()
    assert (total["mean"], total["sd"]) == pytest.approx((7, (35 / 6) ** 0.5), abs=0.15)
    assert total["interval"][1] - total["mean"] == pytest.approx(1.96 * (35 / 6 / GAMES) ** 0.5, rel=0.05)
    shares = {value: count / GAMES for value, count in total["histogram"]["counts"]}
    assert shares == {n: about((6 - abs(n - 7)) / 36) for n in range(2, 13)}
    assert level["mean"] == report["shared_win"] == report["endings"]["Level."] / GAMES == about(1 / 6)
    assert parity["values"]["even"] / GAMES == about(1 / 2)
    taken = {name: action["per_game"] for name, action in report["actions"].items()}
    assert taken == {"bow": about(1 / 2), "nod": about(1 / 2), "flee": 0}


@pytest.mark.parametrize("bots", ["random", lambda game, random: random.choice(game.choices)], ids=["bare", "own"])
def test_random_tic_tac_toe_ends_as_often_as_is_known(bots):
    report = simulate(load("tic_tac_toe"), 600, seed=1, bots=bots)
    found = [*(seat["win_rate"] for seat in report["seats"]), report["no_winner"]]
    assert found == [about(737 / 1260, 600), about(121 / 420, 600), about(8 / 63, 600)]


def test_a_game_depends_only_on_the_seed_and_its_number(duel):
    few, many, other = [], [], []
    for rows, games, seed in (few, 20, 1), (many, 300, 1), (other, 20, 2):
        simulate(duel, games, seed=seed, each_game=rows.append)
    assert few == many[:20] and not {row.seed for row in many} & {row.seed for row in other}
    for row in few:
        game = duel.start(2, row.seed)
        game.choose("bow")
        assert game.outcome.scores == list(row.scores)


def test_splitting_by_an_expression_a_metric_and_a_list(duel):
    groups = simulate(duel, GAMES, seed=1, by="first(players).score")["groups"]
    assert [group["value"] for group in groups] == [1, 2, 3, 4, 5, 6]
    assert sum(group["games"] for group in groups) == GAMES
    assert [g["seats"][0]["win_rate"] for g in groups] == [about(g["value"] / 6, g["games"]) for g in groups]
    groups = simulate(duel, 100, seed=1, by="level")["groups"]
    assert [(group["value"], group["shared_win"]) for group in groups] == [(False, 0), (True, 1)]
    report = simulate(duel, 100, seed=1, by="winners")
    assert [group["games"] for group in report["groups"]] == [seat["wins"] for seat in report["seats"]]


def test_playing_on_from_a_position_with_fresh_dice():
    game = load("pig", options={"goal": 2}).start(2, seed=1)
    # Whoever first rolls anything but a 1 wins.
    assert simulate(game, 1000, seed=1)["seats"][0]["win_rate"] == about(6 / 7, 1000)
    assert not game.over


def test_a_rule_error_is_counted_apart_and_can_be_met_again():
    rules = load_text(
        'game "Slip"\n  players 1\ndie d4: 1, 2, 3, 4\nphase main\n  ask first(players) for n in 1..4\n'
        "  roll d4 as rolled\n  if 1 / (n - rolled.pips) > 0\n    end game\n"
    )
    simulation = Simulation(Setup(rules, seed=1), 400)
    simulation.run()
    report = simulation.report()
    assert report["errors"] / 400 == about(1 / 4, 400)
    assert report["games"] == report["actions"]["n during main"]["count"] == 400 - report["errors"]
    (failure,) = simulation.failures.examples
    with pytest.raises(RuleError, match="divides by zero"):
        failure.game(simulation.setup).choose(failure.message.split("'")[-2])


def test_a_run_of_endless_games_is_abandoned(monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 50)
    rules = load_text('game "Loop"\n  players 1\nphase main\n  while true\n    ask first(players) for n in 1..2\n')
    report = simulate(rules, 10**9, seed=1)
    assert (report["games"], report["unfinished"], report["abandoned"]) == (0, 5, True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_gives_just_what_a_shorter_run_would(duel, jobs):
    def press(row):
        if row.number == 100:
            signal.raise_signal(signal.SIGINT)

    report = simulate(duel, 10**9, seed=1, jobs=jobs, each_game=press)
    varying = {key: report[key] for key in ("seconds", "engine")}
    assert report == simulate(duel, report["games"], seed=1) | {"interrupted": True, **varying}


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"games": 2.5}, "whole number"),
        ({"seed": "1"}, "whole number"),
        ({"bots": ["random"]}, "2 bots"),
        ({"bots": {2: "random"}}, "no seat 2"),
        ({"bots": lambda game: 0}, "a game and a Random"),
        ({"engine": None}, "auto, python or native"),
        ({"engine": "native", "bots": lambda game, random: "bow"}, "a bot is a Python function"),
        ({"by": "first(players).sore"}, "Did you mean 'score'"),
        ({"by": "1 / (first(players).score - 1)"}, "cannot be split"),
    ],
)
def test_wrong_calls(duel, wrong, words):
    with pytest.raises(SetupError, match=words):
        simulate(duel, **{"seed": 1} | wrong)
