import pytest

from rulebones.interpreter.playtest.balance.overview.endings import EndingLine

SPARE_PARTS = """
    card Card
    deck pile of Card, hidden
      | name   | copies |
      | Top    | 1      |
      | Absent | 0      |
    deck box of Card, hidden
      | name  |
      | Boxed |
    player
      zone hand of Card, private
    track total = 0
    phase main
      deal 1 from pile to first(players).hand
      ask first(players)
      do forced
      pick luck from 1..50 at random
      if luck is 1
        end game "Rare, at {total}."
      if total > 9
        end game "Too much, at {total}."
      end game won by first(players)
    action step "step" during main
      add 1 to total
    action leap "leap" during main
      add 2 to total
    action forced "forced" during main
      require total > 100
    rule small: after step
      add 1 to total
    rule large: after leap
      add 1 to total
    rule never: after step if total > 100
      add 1 to total
    strategy timid
      prefer step by 1
"""


def names(unused):
    sorts = ("actions", "cards", "rules", "endings")
    return [([part["name"] for part in unused[sort]["never"]], unused[sort]["among"]) for sort in sorts]


def test_what_no_game_can_use_is_listed_with_its_line(studied):
    unused = studied(SPARE_PARTS, 600)["unused"]
    assert names(unused) == [(["forced"], 3), (["Boxed"], 2), (["never"], 3), (["Too much, at …."], 3)]
    line = unused["rules"]["never"][0]["line"]
    assert SPARE_PARTS.splitlines()[line - 3].strip().startswith("rule never")
    assert unused["games"] == 600


def test_what_the_bots_pass_over_is_unused_too(studied):
    actions, _, rules, _ = names(studied(SPARE_PARTS, bots="timid")["unused"])
    assert (actions[0], rules[0]) == (["leap", "forced"], ["large", "never"])


def test_the_games_are_those_of_the_simulation(studied):
    reached = set()
    for seed in range(8):
        report = studied(SPARE_PARTS, 30, seed=seed)
        happened = any(reason.startswith("Rare") for reason in report["endings"])
        assert happened == ("Rare, at …." not in names(report["unused"])[3][0])
        reached.add(happened)
    assert reached == {False, True}


def test_a_say_that_would_fail_is_not_read(studied):
    text = "track zero = 0\nphase main\n  say 1 / zero\n  do last\naction last\n  end game"
    assert names(studied(text, 5)["unused"])[0] == ([], 1)


@pytest.mark.parametrize(
    ("pieces", "reason", "fits"),
    [
        (("",), "", True),
        (("",), "Won.", False),
        (("Won.",), "Won. Twice.", False),
        (("", " won by ", "."), "Ann won by 3.", True),
        (("", " won by ", "."), "Ann lost by 3.", False),
        (("ab", "ba"), "aba", False),
        (("", "a", "b", ""), "ba", False),
    ],
)
def test_an_ending_is_known_by_the_fixed_parts_of_its_reason(pieces, reason, fits):
    assert EndingLine(pieces, None).could_give(reason) == fits
