import pytest
from hypothesis import Phase, configuration, find, given, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from rulebones.interpreter import load, load_text
from rulebones.interpreter.adapters.properties import game_machine, games

QUICK = settings(max_examples=30, derandomize=True, database=None, deadline=None, phases=[Phase.generate, Phase.shrink])
BONES = "count(bone_pile) + sum(count(p.hand) + sum(count(s.bones) for s in p.army) for p in players)"


@pytest.fixture(autouse=True)
def hypothesis_keeps_out_of_the_checkout(tmp_path):
    configuration.set_hypothesis_home_dir(tmp_path)
    yield
    configuration.set_hypothesis_home_dir(None)


def test_games_come_at_every_stage_with_every_count_of_players():
    seen = []

    @settings(QUICK, max_examples=100)
    @given(games("tic_tac_toe"), games(load("game_of_bones", options={"hand_size": 2})))
    def look(board, bones):
        assert bones.evaluate(f"{BONES} + sum(count(s.bones) for s in table)") == 40
        assert bones.evaluate("hand_size") == 2
        seen.append((len(board.choices), bones.players))

    look()
    assert {0, 5, 9} <= {choices for choices, _ in seen}
    assert {players for _, players in seen} == {2, 3, 4}


@pytest.mark.parametrize("over", [True, False])
def test_games_can_be_limited_to_those_that_are_over_or_not(over):
    @QUICK
    @given(games("tic_tac_toe", over=over))
    def look(game):
        assert game.over is over

    look()


def test_a_game_shrinks_to_its_earliest_stage():
    game = find(games("tic_tac_toe"), lambda game: 0 < len(game.choices) <= 6, settings=QUICK)
    assert len(game.choices) == 6


def test_the_machine_holds_the_rulebooks_invariants_and_those_added():
    class Machine(game_machine("game_of_bones", players=3)):
        @invariant()
        def three_play(self):
            assert self.game.players == 3

    class Wrong(Machine):
        @invariant()
        def nobody_claims(self):
            assert self.game.evaluate("sum(p.score for p in players)") == 0, "a claim"

    quick = settings(QUICK, max_examples=10, stateful_step_count=10, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=quick)
    with pytest.raises(AssertionError, match="a claim"):
        run_state_machine_as_test(Wrong, settings=quick)
    broken = load_text('variant "Idle" of "game_of_bones"\nremove rule complete')
    with pytest.raises(AssertionError, match="nothing_complete_is_left"):
        run_state_machine_as_test(game_machine(broken), settings=quick)
