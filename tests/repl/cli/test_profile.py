import pytest

HEAVY = """game "Heavy"
  players 1
option size = 300
track total = 0
phase main
  ask first(players) for n in 1..2
  set total to count(sorted(k * n % 97 for k in 1..size))
  add 1 to total
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", ["--engine python --games 3000", "--engine python --games 1500 --jobs 2 --sweep size=300,301"]
)
def test_the_costliest_line_comes_first(bones, write, flags):
    profile = bones(f"simulate {write('heavy.rules', HEAVY)} --profile --json {flags}").json["profile"]
    first = profile["lines"][0]
    assert (first["file"], first["line"], first["text"]) == ("heavy.rules", 7, HEAVY.splitlines()[6].strip())
    assert sum(line["share"] for line in profile["lines"]) + profile["outside_rules"] == pytest.approx(1)


def test_a_profile_of_a_few_games_says_that_it_is_unsure(bones):
    status, out, _ = bones("simulate kuhn_poker --games 1 --profile --engine python")
    assert status == 0 and "More --games would make it surer" in out
    assert "profile" not in bones("simulate kuhn_poker --games 1 --json").json
