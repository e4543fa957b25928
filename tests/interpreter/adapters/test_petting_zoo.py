import pytest

from rulebones.interpreter import IllegalChoice, SetupError, load, load_text

checks = pytest.importorskip("pettingzoo.test")
from rulebones.interpreter.adapters.petting_zoo import env  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def take(environment, label):
    environment.step(next(action for action, text in environment.labels().items() if text == label))


@pytest.mark.parametrize(("name", "players"), [("game_of_bones", 3), ("too_many_bones", 1), ("kuhn_poker", 2)])
def test_api_test(name, players):
    checks.api_test(env(load(name), players), num_cycles=100)


def test_a_seed_gives_the_same_game():
    rules = load("kuhn_poker")
    checks.seed_test(lambda: env(rules), num_cycles=20)


def test_an_observation_depends_on_one_s_own_card_alone():
    environment, seen = env(load("kuhn_poker")), {}
    for seed in range(40):
        environment.reset(seed=seed)
        cards = tuple(environment.unwrapped.game.evaluate("[first(p.hand) for p in players]"))
        seen[cards] = tuple(environment.observe("player_0")["observation"])
    assert len(seen) == 6
    assert all((seen[one] == seen[other]) == (one[0] == other[0]) for one in seen for other in seen)


def test_the_winner_is_rewarded_at_the_end():
    environment = env(load("tic_tac_toe"))
    environment.reset(seed=0)
    for square in "A1", "A2", "B1", "B2":
        take(environment, square)
    assert environment.rewards == {"player_0": 0, "player_1": 0}
    assert environment.observe("player_0")["action_mask"].sum() == 5
    assert environment.observe("player_1")["action_mask"].sum() == 0
    for wrong in 999, None, 1.5:
        with pytest.raises(IllegalChoice):
            environment.step(wrong)
    take(environment, "C1")
    assert environment.rewards == {"player_0": 1, "player_1": -1}
    assert all(environment.terminations.values())


def test_choices_that_the_survey_missed_take_spare_numbers_and_an_endless_game_is_cut_short():
    text = """game "Far"
  players 1
phase main
  while true
    pick base from 1..1000000000 at random
    ask first(players) for n in [base, base + 1]
"""
    environment = env(load_text(text), most_decisions=2)
    environment.reset(seed=1)
    for _ in range(2):
        assert len(environment.labels()) == 2
        environment.step(min(environment.labels()))
    assert environment.truncations == {"player_0": True}


def test_wrong_calls():
    with pytest.raises(SetupError, match="no score"):
        env(load("tic_tac_toe"), payoff="score")
    with pytest.raises(SetupError, match="from `load`"):
        env("tic_tac_toe")
