import pytest


def test_the_json_has_each_seats_share_however_the_work_is_spread(bones):
    alone, spread = (bones(f"solve pig --set goal=2 --engine python --json {more}") for more in ("", "--jobs 2"))
    # A turn wins unless its first roll is a 1, so the first seat has 5/6 + (1/6) ** 2 * 5/6 + … = 6/7.
    assert [seat["win_share"] for seat in alone.json["seats"]] == pytest.approx([6 / 7, 1 / 7])
    assert (alone.status, alone.json["complete"]) == (0, True)
    assert spread.json | {"seconds": 0} == alone.json | {"seconds": 0} and "cannot be spread" in spread.err


def test_the_best_first_choices_are_marked(bones):
    out = bones("solve hex --set size=2 --engine python").out
    assert "With best play, seat 1 wins." in out
    assert sorted(line.split()[0] for line in out.splitlines() if line.endswith(" best")) == ["A2", "B1"]


@pytest.mark.parametrize(("seats", "said"), [(0, "Nobody ever wins"), (2, "Everyone wins every game")])
def test_a_game_with_one_result_for_all_is_not_called_even(bones, write, seats, said):
    write("same.rules", f'game "Same"\n  players 2\nphase main\n  end game won by take(players, {seats})\n')
    out = bones("solve same.rules --engine python").out
    assert said in out and "If the players are a team" in out and "is even" not in out
    assert bones("solve same.rules --engine python --json").json["seats"][0]["win_share"] == 0.5


@pytest.mark.parametrize(("flag", "covered"), [("", "2, 3 or 4 players."), ("--players 3", "3 players.")])
def test_a_proof_says_what_it_covers(bones, write, flag, covered):
    write("few.rules", 'game "Few"\n  players 2 to 4\nphase main\n  ask first(players) for n in 1..2\n')
    out = bones(f"test few.rules --exhaustive --games 1 --engine python {flag}").out
    assert f"This is a proof for {covered}" in out and "leaves out errors in prompts, labels" in out


@pytest.mark.slow
def test_a_restart_in_python_is_announced(bones, write):
    main = "pick n from 1..4 at random\n  if 4611686018427387903 + n > 4611686018427387906\n    end game won by players"
    write("vast.rules", f'game "Vast"\n  players 1\nphase main\n  {main}\n')
    ran = bones("solve vast.rules --engine native --json")
    assert (ran.json["engine"], ran.json["seats"][0]["win_share"]) == ("python", 1 / 4)
    assert "Python is starting again" in ran.err


def test_a_game_that_is_too_large_fails(bones, write):
    write("wide.rules", 'game "Wide"\n  players 1\nphase main\n  pick n from 1..99999999 at random\n')
    ran = bones("solve wide.rules --json")
    assert (ran.status, ran.json["complete"], ran.json["seats"][0]["win_share"]) == (1, False, None)
    assert "too large" in ran.err and "too large" in bones("solve wide.rules").out
    tested = bones("test wide.rules --exhaustive --games 1")
    assert tested.status == 0 and "too large" in tested.out and "this is not a proof" in tested.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve kuhn_poker", "the zone 'hand' is private"),
        ("solve pig --players 3", "Try --players 2"),
        ("solve pig --players 9", "2 to 6"),
        ("solve pig --memory 0", "from 1 to 32,000 MB"),
        ("solve pig --jobs 0", "number of jobs"),
        ("test pig --memory 5", "needs --exhaustive"),
        ("test pig --exhaustive --mutate", "takes no --mutate"),
    ],
)
def test_a_wrong_call(bones, line, message):
    ran = bones(line)
    assert ran.status == 2 and message in ran.err


def test_an_exhaustive_test_says_that_it_was_a_proof(bones):
    line = "test kuhn_poker --games 2 --engine python"
    assert bones(line, "--exhaustive", "--json").json["complete"] is True
    assert "This is a proof" in bones(line, "--exhaustive").out
    assert "complete" not in bones(line, "--json").json
