import copy
import pickle
from pathlib import Path

import pytest

from rulebones.interpreter import IllegalChoice, SetupError, load, load_text

checks = pytest.importorskip("pettingzoo.test")
from rulebones.interpreter.adapters.petting_zoo import env  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def take(environment, label):
    environment.step(next(action for action, text in environment.labels().items() if text == label))


@pytest.mark.parametrize(
    ("name", "players"),
    [
        pytest.param("game_of_bones", 3, marks=pytest.mark.slow),
        pytest.param("too_many_bones", 1, marks=pytest.mark.slow),
        ("kuhn_poker", 2),
    ],
)
def test_api_test(name, players):
    checks.api_test(env(load(name), players), num_cycles=100)


@pytest.mark.slow
def test_api_test_with_simultaneous_questions():
    checks.api_test(env(load(Path(__file__).parents[2] / "examples/sealed_bids.rules"), 3), num_cycles=30)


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


def played_out(environment):
    story = []
    for agent in environment.agent_iter():
        seen, reward, ended, cut_short, _ = environment.last()
        story.append((agent, seen["observation"].tolist(), reward))
        environment.step(None if ended or cut_short else environment.action_space(agent).sample(seen["action_mask"]))
    return story


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_goes_on_alike_into_its_next_game(duplicate):
    environment = duplicate(env(load("pig", options={"goal": 20})))
    environment.reset(seed=1)
    for agent in environment.possible_agents:
        environment.action_space(agent).seed(1)
    take(environment, "roll")
    twin = duplicate(environment)
    for _ in range(2):
        story = played_out(environment)
        assert played_out(twin) == story and sorted(reward for *_, reward in story[-2:]) == [-1, 1]
        environment.reset()
        twin.reset()


def test_the_survey_follows_the_rulebook_s_strategies():
    text = """game "Stairs"
  players 1
track crowned = "no"
phase main
  repeat 30 times
    pick luck from 1..1000 at random
    ask first(players) for step in 0..1
    if step is 0
      end game
  set crowned to "yes"
  ask first(players) for jewel in ["ruby", "pearl"]
strategy climber
  prefer step during main by step
"""
    spaces = env(load_text(text)).unwrapped.spaces
    assert {"main.jewel(ruby)", "main.jewel(pearl)"} <= set(spaces.action_names)
    assert ".crowned=yes" in spaces.feature_names


def test_wrong_calls():
    with pytest.raises(SetupError, match="no score"):
        env(load("tic_tac_toe"), payoff="score")
    with pytest.raises(SetupError, match="from `load`"):
        env("tic_tac_toe")


def test_an_observation_hides_the_earlier_answers_to_a_simultaneous_question():
    rules = load_text("""game "Bids"
  players 2
player
  track bid = 0
phase main
  ask each p in players for n in 1..3
    set p.bid to n
""")
    made, waiting, ended = env(rules), set(), set()
    for action in range(3):
        made.reset(seed=1)
        made.step(action)
        assert made.agent_selection == "player_1"
        waiting.add(tuple(made.observe("player_1")["observation"]))
        made.step(0)
        ended.add(tuple(made.observe("player_1")["observation"]))
    assert (len(waiting), len(ended)) == (1, 3)
