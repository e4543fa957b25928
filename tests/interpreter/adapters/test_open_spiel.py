import copy
import pickle
from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import IllegalChoice, load, load_text

from .playing import after

pyspiel = pytest.importorskip("pyspiel")
from rulebones.interpreter.adapters import open_spiel  # noqa: E402

HIDDEN = """game "Hidden"
  players 2
card Card
  has rank: number
  show "{rank}"
deck pile of Card
  | rank |
  | 1    |
  | 2    |
  | 3    |
player
  zone hand of Card, private
die coin: 0, 0, 1
phase main
  let one = first(players)
  let two = last(players)
  shuffle pile
  deal 2 from pile to one.hand
  roll coin as tossed
  ask one for guess in 1..2, secretly
  ask two for taken in one.hand
  move taken to two.hand
  ask two for last_word in 1..2
  end game won by (if last_word is guess then two else one)
"""


def chances(state):
    return {state.action_to_string(action): chance for action, chance in state.chance_outcomes()}


def every_state(state):
    yield state
    for action in state.legal_actions():
        yield from every_state(state.child(action))


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("tic_tac_toe", 5),
        ("kuhn_poker", 10),
        pytest.param("game_of_bones", 2, marks=pytest.mark.slow),
        pytest.param("too_many_bones", 1, marks=pytest.mark.slow),
    ],
)
def test_random_sim_test(name, games):
    game = open_spiel.game(load(name), most_decisions=60)
    pyspiel.random_sim_test(game, num_sims=games, serialize=name != "too_many_bones", verbose=False)


def test_random_sim_test_with_secret_choices_and_dice():
    pyspiel.random_sim_test(open_spiel.game(load_text(HIDDEN)), num_sims=10, serialize=True, verbose=False)


def test_kuhn_poker_has_twelve_information_states_and_the_tree_of_open_spiel_s_own():
    def shape(game):
        states = list(every_state(game.new_initial_state()))
        deciding = {state.information_state_string() for state in states if state.is_player_node()}
        return len(states), len(deciding), sorted(state.returns() for state in states if state.is_terminal())

    ours = shape(open_spiel.game(load("kuhn_poker")))
    assert ours[1] == 12
    assert ours == shape(pyspiel.load_game("kuhn_poker"))


@pytest.mark.slow
def test_cfr_finds_the_value_of_kuhn_poker():
    from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

    game = open_spiel.game(load("kuhn_poker"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(150):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert values[0] == pytest.approx(-1 / 18, abs=1e-3)
    assert exploitability.exploitability(game, policy) < 3e-3


def test_tic_tac_toe_is_known_to_have_no_chance_and_no_secrets():
    kind = open_spiel.game(load("tic_tac_toe"), most_decisions=60).get_type()
    assert kind.chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC
    assert kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
    assert kind.utility == pyspiel.GameType.Utility.ZERO_SUM


@pytest.mark.slow
def test_chance_nodes_have_exact_odds():
    game = open_spiel.game(load("game_of_bones"), most_decisions=60)
    assert chances(after(game)) == {f"draw {n}": 8 / 40 for n in range(1, 6)}
    assert chances(after(game, "draw 2")) == {f"draw {n}": (7 if n == 2 else 8) / 39 for n in range(1, 6)}
    hidden = open_spiel.game(load_text(HIDDEN))
    assert chances(after(hidden, "draw 1", "draw 3")) == {"roll blank": 2 / 3, "roll 1": 1 / 3}


def test_a_seat_knows_its_own_secrets_and_nobody_else_s():
    game = open_spiel.game(load_text(HIDDEN))

    def known(seat, *texts):
        state = after(game, *texts)
        return state.information_state_string(seat), state.observation_string(seat), state.observation_tensor(seat)

    usual = ("draw 1", "draw 2", "roll 1", "1")
    for other in ("draw 3", "draw 1", "roll 1", "1"), ("draw 1", "draw 2", "roll 1", "2"):
        assert known(1, *usual) == known(1, *other)
        assert known(0, *usual)[0] != known(0, *other)[0]
    # The roll is kept nowhere, but both saw it.
    assert known(1, *usual)[0] != known(1, "draw 1", "draw 2", "roll blank", "1")[0]


def test_a_choice_among_unseen_cards_is_left_to_chance():
    state = after(open_spiel.game(load_text(HIDDEN)), "draw 1", "draw 3", "roll 1", "1", "a Card")
    assert [chance for _, chance in state.chance_outcomes()] == [0.5, 0.5]
    hands = [state.child(action).observation_string(1) for action in state.legal_actions()]
    assert sorted('"rank":3' in hand for hand in hands) == [False, True]


def test_recall_is_perfect():
    game = open_spiel.game(load("tic_tac_toe"), most_decisions=60)
    one, other = after(game, "A1", "B1", "C1"), after(game, "C1", "B1", "A1")
    assert one.observation_string(1) == other.observation_string(1)
    assert one.information_state_string(1) != other.information_state_string(1)


@pytest.mark.slow
def test_an_action_keeps_its_number():
    game, random, meanings = open_spiel.game(load("game_of_bones"), most_decisions=60), Random(1), {}
    state = game.new_initial_state()
    while not state.is_terminal():
        for action in state.legal_actions() if state.is_player_node() else ():
            bone = state.action_to_string(action).split()[1]
            assert meanings.setdefault(action, bone) == bone
        state.apply_action(random.choice(state.legal_actions()))
    assert 20 <= len(meanings) <= 25  # five values on five places


def test_copies_pickles_and_loading_by_name():
    game = open_spiel.game(load("kuhn_poker"))
    state = after(game, "draw King", "draw Jack", "bet")
    again = pyspiel.load_game(game.get_type().short_name)
    for twin in copy.deepcopy(state), pickle.loads(pickle.dumps(state)), after(again, "draw King", "draw Jack", "bet"):
        twin.apply_action(twin.string_to_action("call"))
        assert twin.returns() == [2, -2]
    assert not state.is_terminal()
    with pytest.raises(IllegalChoice):
        state.apply_action(game.num_distinct_actions())


HANDS = """game "Rock, Paper, Scissors"
  players 2
enum Sign: rock, paper, scissors
player
  track sign: Sign
define beats(a: Sign, b: Sign) = [a, b] in [[rock, scissors], [paper, rock], [scissors, paper]]
phase main
  ask each p in players for shown in [rock, paper, scissors]
    set p.sign to shown
  end game won by [p for p in players if beats(p.sign, next_player(p).sign)]
"""


@pytest.mark.slow
def test_cfr_finds_the_equilibrium_of_a_simultaneous_game():
    from open_spiel.python.algorithms import cfr

    game = open_spiel.game(load_text(HANDS))
    deciding = [state for state in every_state(game.new_initial_state()) if not state.is_terminal()]
    assert (len(deciding), len({state.information_state_string() for state in deciding})) == (4, 2)
    solver = cfr.CFRSolver(game)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    for state in deciding:
        assert list(solver.average_policy().action_probabilities(state).values()) == pytest.approx([1 / 3] * 3)


@pytest.mark.slow
def test_cfr_gives_up_a_simultaneous_answer_that_is_dominated():
    from open_spiel.python.algorithms import cfr

    # A well beats rock and scissors, and loses to paper. So it is rock but better, and takes rock's third.
    text = HANDS.replace("rock, paper, scissors", "rock, paper, scissors, well")
    game = open_spiel.game(load_text(text.replace("]]", "], [well, rock], [well, scissors], [paper, well]]")))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    for state in game.new_initial_state(), after(game, "rock"):
        found = solver.average_policy().action_probabilities(state)
        chances = {state.action_to_string(action): chance for action, chance in found.items()}
        assert chances == pytest.approx({"rock": 0, "paper": 1 / 3, "scissors": 1 / 3, "well": 1 / 3}, abs=0.03)


@pytest.mark.parametrize("secretly", [False, True])
def test_an_information_state_has_simultaneous_answers_only_once_they_are_shown(secretly):
    game = open_spiel.game(
        load_text(f"""game "Lists"
  players 2
phase main
  ask each p in players for some in 1..2, until done{", secretly" * secretly}
    "Nothing is kept."
  ask last(players) for n in 1..2
""")
    )

    def known(seat, *rest):
        answers = [["done"], ["1", "done"], ["2", "1"]]
        return len({after(game, *answer, *rest).information_state_string(seat) for answer in answers})

    assert (known(0), known(1), known(1, "1")) == (3, 1, 1)
    assert known(1, "done") == (1 if secretly else 3)


def at_a_decision(state, random):
    while state.is_chance_node():
        state.apply_action(random.choices(*zip(*state.chance_outcomes(), strict=True))[0])
    return state


@pytest.mark.parametrize("name", ["hidden", "kuhn_poker"])
def test_resampling_reaches_just_the_states_with_the_same_information(name):
    game, random = open_spiel.game(load_text(HIDDEN) if name == "hidden" else load(name)), Random(0)
    alike = {}
    for state in every_state(game.new_initial_state()):
        if (seat := int(state.current_player())) >= 0:
            alike.setdefault((seat, state.information_state_string(seat)), []).append(state)
    for (seat, _), states in random.sample(sorted(alike.items()), 4):
        reached = {
            tuple(states[0].resample_from_infostate(seat, random.random).history()) for _ in range(12 * len(states))
        }
        assert reached == {tuple(state.history()) for state in states}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game_of_bones", "drafting", "sealed_bids"])
def test_resampling_keeps_the_information_state_through_a_game(name):
    path = Path(__file__).parents[2] / "examples" / f"{name}.rules"
    random, state = Random(1), open_spiel.game(load(path if path.exists() else name), 2).new_initial_state()
    while not at_a_decision(state, random).is_terminal() and state.move_number() < 60:
        seat = state.current_player()
        other = state.resample_from_infostate(seat, random.random)
        assert other.information_state_string(seat) == state.information_state_string(seat)
        assert other.legal_actions() == state.legal_actions()
        state.apply_action(random.choice(state.legal_actions()))


@pytest.mark.parametrize(("card", "answer"), [("King", "call"), ("Jack", "fold")])
def test_information_set_search_calls_a_bet_with_the_best_card_and_folds_the_worst(card, answer):
    from numpy.random import RandomState
    from open_spiel.python.algorithms import ismcts, mcts

    game, random = open_spiel.game(load("kuhn_poker")), RandomState(1)
    state = next(
        state
        for state in every_state(game.new_initial_state())
        if state.current_player() == 1
        and card in state.information_state_string(1)
        and answer in map(state.action_to_string, state.legal_actions())
    )
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, random), 2, 30, random_state=random)
    assert state.action_to_string(bot.step(state)) == answer


def test_an_information_state_does_not_tell_whether_a_rival_was_asked_in_secret():
    game = open_spiel.game(load(Path(__file__).parents[2] / "examples/secrets/reaction_tell.rules"))
    asked, not_asked = after(game, "draw Shield", "1", "pass"), after(game, "draw Pebble", "1")
    assert asked.information_state_string(0) == not_asked.information_state_string(0)
    assert asked.observation_tensor(0) == not_asked.observation_tensor(0)
    assert asked.information_state_string(1) != not_asked.information_state_string(1)


@pytest.mark.slow
def test_an_information_state_does_not_follow_a_card_through_a_shuffle():
    # Set-up makes cards face down in `staging`, shuffles them and deals some out, all before the first decision.
    game = open_spiel.game(load(Path(__file__).parents[2] / "examples/clumsy/fever.rules"), 2, spare_actions=50)
    state = at_a_decision(game.new_initial_state(), Random(1))
    moves = state.information_state_string(0).split("\n")[0].split("; ")
    assert {move for move in moves if move.endswith((" to staging", " to mixing"))} == {
        "a Card to staging",
        "a Card to mixing",
    }
