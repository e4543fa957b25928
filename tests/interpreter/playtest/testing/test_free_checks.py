"""Each free check can fail, and none fails a correct game."""

import pytest

from rulebones.interpreter import RuleError, SaveError, resume
from rulebones.interpreter.runtime.model import Meter, State
from rulebones.interpreter.session.narration import story

CARDS = """
    game "Cards"
      players 2
    card Card
      has rank: number
      show "{rank}"
    deck pile of Card
      | rank |
      | 1    |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
    player
      zone hand of Card, private
    phase main
      shuffle pile
      take turns as p until empty(pile)
        do turn(p)
    phase turn(p: Player)
      ask p
    action take during turn
      deal 1 from pile to p.hand
"""

PASSING = """
    game "Passing"
      players 2
    track score = 0
    track turns = 0
    track jammed = false
    phase main
      take turns as p until score >= 5 and not jammed
        add 1 to turns
        ask p, optional
    action work during main
      add 1 to score
"""


def names(report):
    return [failure.fault.name for failure in report.failures]


def test_a_correct_game_passes(check, tmp_path):
    assert names(check(CARDS)) == []
    assert list(tmp_path.iterdir()) == []


def test_rule_errors_on_two_lines_are_two_faults(check):
    actions = """
    action spy during turn
      say "{first(p.hand).rank}"
    action split during turn
      say "{1 / (count(p.hand) - 2)}"
    """
    report = check(CARDS + actions)
    assert names(report) == ["no_rule_error"] * 2
    assert sorted(failure.decisions for failure in report.failures) == [1, 5]
    assert len({failure.save for failure in report.failures}) == 2


@pytest.mark.parametrize(
    "broken",
    [
        'action look "look at {6 / (count(pile) - 3)}" during turn\n      deal 1 from pile to p.hand',
        "metric ratio = 1 / count(pile)",
        "board broken\n      show 1 / (count(pile) - 3)",
        'strategy broken\n      prefer take by 1 / (count(pile) - 3)\n    action wait during turn\n      say "…"',
    ],
)
def test_rule_errors_in_what_play_alone_never_reads(check, broken):
    assert names(check(f"{CARDS}    {broken}")) == ["no_rule_error"]


def test_a_dead_end(check):
    (failure,) = check(CARDS + "    rule full: forbid take if count(p.hand) is 2").failures
    assert (failure.fault.name, failure.decisions) == ("no_dead_end", 4)
    with pytest.raises(RuleError, match="no legal choice"):
        resume(failure.save).choose("take")


def test_a_rule_error_before_the_first_decision(check):
    text = CARDS + '    rule early: before main\n      pick n from 1..20 at random\n      say "{1 / (n - 9)}"'
    (failure,) = check(text).failures
    assert (failure.decisions, failure.next_step) == (0, "It comes before the first decision.")
    assert check(text, games=0).failures[0].known


def test_a_save_from_before_the_first_decision_says_why_it_stops(check):
    (failure,) = check(CARDS + "    rule early: before main\n      deal 1 / 0 from pile to pile").failures
    with pytest.raises(SaveError, match="divides by zero"):
        resume(failure.save)


def test_an_option_with_which_the_components_cannot_be_laid_out(check):
    (failure,) = check(CARDS + "    option parts = 2, from 0 to 2\n    track share = 6 / parts").failures
    assert (failure.fault.message, failure.setup, failure.save) == ("this divides by zero", (2, {"parts": 0}), None)


def test_a_stall_is_shrunk_to_the_choice_that_traps_the_game(check, short_limit):
    (failure,) = check(
        PASSING + "    action jam during main\n      require score is 2\n      set jammed to true"
    ).failures
    assert (failure.fault.name, failure.decisions) == ("no_stall", 3)
    assert "jam" in resume(failure.save).choices.labels


SPINNING = """
    action spin during main
      require score is 2
      while true
        add 1 to turns
        add 0 to score
"""


@pytest.mark.slow
def test_a_loop_that_never_asks_is_one_fault_and_is_waited_for_only_twice(check, monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.STEPS", 100_000)
    meters, made = [], Meter.__init__

    def noting(meter, *budget):
        made(meter, *budget)
        meters.append(meter.steps)

    monkeypatch.setattr(Meter, "__init__", noting)
    report = check(PASSING + SPINNING + "    invariant low\n      expect score < 5", 40)
    assert {(each.fault.name, each.decisions) for each in report.failures} == {("no_rule_error", 3), ("low", 5)}
    runaway = next(each for each in report.failures if each.fault.line)
    with pytest.raises(RuleError, match="100,000 steps"):
        resume(runaway.save).choose("spin")
    assert sum(steps > 50_000 for steps in meters) == 3  # to find it, to confirm the shrunk game, and just now


@pytest.mark.slow
def test_long_work_that_does_end_is_not_taken_for_the_runaway(check, monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.STEPS", 200_000)
    monkeypatch.setattr("rulebones.interpreter.playtest.testing.suite.SECONDS", 0.5)
    toil = "    action toil during main\n      require score is 0\n      for n in 1..30000\n        set turns to n"
    (failure,) = check(PASSING + SPINNING + toil, 20).failures
    assert failure.next_step.endswith('chooses "spin".')


def test_passing_for_ever_is_no_stall(check, short_limit):
    report = check(PASSING)
    assert not report.failures and not report.unfinished


@pytest.mark.slow
def test_a_long_way_back_is_no_stall(check, short_limit):
    # Random play is all but sure to be lost, but steady work ends the game from anywhere.
    text = (
        PASSING
        + "    action undo during main\n      subtract 9 from score\n    action toil during main\n      add 1 to score"
    )
    assert names(check(text)) == []


def test_a_game_too_long_for_random_play_is_unfinished_and_does_not_fail(check, short_limit):
    report = check(PASSING.replace("score >= 5", "score >= 2000"), 10)
    assert not report.failures
    assert [finding.decisions for finding in report.unfinished] == [3000]
    assert not resume(report.unfinished[0].save).over


def test_loaded_dice_do_not_make_a_reroll_run_away(check):
    reroll = """
    die coin: 0, 1
    action flip during turn
      let heads = 0
      while heads is not 3
        roll 6 of coin as flipped
        set heads to flipped.pips
    """
    assert names(check(CARDS + reroll)) == []


def test_a_prompt_that_gives_away_a_rivals_card(check):
    leaky = CARDS.replace("ask p\n", 'ask p "They hold {sum(card.rank for card in next_player(p).hand)}"\n')
    (failure,) = check(leaky).failures
    assert (failure.fault.name, failure.decisions) == ("secrets_stay_secret", 1)
    assert "prompt changes from" in failure.fault.message


@pytest.mark.parametrize("fault", ["doubled", "lost"])
def test_a_thing_in_two_zones_or_none(check, monkeypatch, fault):
    from rulebones.interpreter.runtime import zones

    arrive = zones.arrive

    def faulty(state, thing, source, target, *where):
        arrive(state, thing, source, target, *where)
        hand = state.contents[target.index]
        if len(hand) == 2:
            hand[1:] = [thing, thing] if fault == "doubled" else []

    monkeypatch.setattr(zones, "arrive", faulty)
    assert "one_zone_each" in names(check(CARDS, 20))


def test_a_copy_that_forgets_the_luck(check, monkeypatch):
    clone = State.clone

    def forgetful(state):
        twin = clone(state)
        twin.luck = state.luck // 2
        return twin

    monkeypatch.setattr(State, "clone", forgetful)
    assert "copies_agree" in names(check(CARDS, 20))


def test_a_save_that_confuses_the_cards(check, monkeypatch):
    from rulebones.interpreter.game import records

    monkeypatch.setattr(records, "_following", lambda wanted, taken: lambda *_: next(wanted) and 0)
    assert names(check(CARDS, 20)) == ["saves_agree"]


@pytest.mark.slow
def test_a_leak_comes_with_the_other_game(check):
    guess = "ask p for guess in 0..sum(card.rank for card in next_player(p).hand)"
    leaky = CARDS.replace("ask p\n", f"{guess}\n      ask p\n")
    (failure,) = check(leaky, 60, seed=1).failures
    game, other = resume(failure.save), resume(failure.other_save)
    game.choose("take")
    seat = game.seat
    assert story(game, seat) == story(other, seat) and story(game) != story(other) == list(failure.other_story)
    assert game.choices.labels != other.choices.labels


def test_a_say_that_depends_on_a_secret_is_listed_and_passes(check):
    say = 'if sum(card.rank for card in p.hand) > 3\n        say "{p} smiles."\n      ask p\n'
    report = check(CARDS.replace("ask p\n", say), 20, seed=1)
    (tell,) = report.tells
    assert not report.failures and tell.line == 'say "{p} smiles."'
    assert sorted("smiles" in game[-1] for game in tell.games) == [False, True]
    assert not check(CARDS, 20).tells


LUCK = """
    game "Luck"
      players 2
    die d6: 1, 2, 3, 4, 5, 6
    player
      track luck = 0, private
    phase main
      for p in players
        roll d6 as rolled, secretly
        set p.luck to rolled.pips
      {line}
      for p in players
        ask p for n in 1..2
"""


@pytest.mark.parametrize(
    "line", ["", 'say "{last(players).luck > 3}"', "ask each p in players if p.luck > 3 or p.seat is 1 for n in 1..2"]
)
def test_a_seats_own_secret_roll_is_no_tell_and_hides_none(check, line):
    report = check(LUCK.replace("{line}", line + '\n        say "Done."' * line.startswith("ask")), 40, seed=1)
    assert [tell.line for tell in report.tells] == [line] * bool(line)
