"""Native code leaves a game to Python wherever it comes near a limit, so the results and the errors are the same."""

import re

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.runtime import limits

from ..robustness.conftest import bones
from ..robustness.edges import PLACE
from ..robustness.runaways import COMMANDS, runaways
from .reports import agreed, agreed_natively

__all__ = ["bones"]

RUNAWAYS = {key: text for key, text in runaways().items() if key[1] in ("simulate", "bot", "test")}


def game(*lines, players=1):
    return load_text("\n".join(['game "Edge"', f"  players {players}", *lines]))


@pytest.mark.slow
@pytest.mark.parametrize(("title", "command"), RUNAWAYS)
def test_a_runaway_is_stopped_at_a_line(bones, title, command):
    files, line = {"game.rules": RUNAWAYS[title, command]}, f"{COMMANDS[command]} --engine native"
    ran = bones(files, line, STEPS=200_000, SECONDS=0.2, MEGABYTES=50, DECISIONS=200)
    assert ran.status in (0, 1) and "limit" in ran.output and PLACE.search(ran.output), ran.output
    assert "Traceback" not in ran.output


EDGES = [0, 1, 2, 3, 7, 2**31, 2**32 + 1, 2**61, 2**62 - 1, 2**62, 2**63 - 1]


def test_arithmetic_at_the_edges_of_a_native_number_and_of_64_bits():
    rules = game(
        "track result = 0",
        "phase main",
        f"  ask first(players) for size in [{', '.join(str(n) for n in EDGES if n < 2**62)}]",
        f"  ask first(players) for other in [{', '.join(str(n) for n in EDGES if n < 2**62)}]",
        "  ask first(players) for signs in [[1, 1], [1, -1], [-1, 1], [-1, -1]]",
        "  ask first(players) for n in 1..9",
        "  let a = size * first(signs)",
        "  let b = other * last(signs)",
        "  set result to if n is 1 then a + b else if n is 2 then a - b else if n is 3 then a * b else result",
        "  set result to if n is 4 then a / b else if n is 5 then a % b else if n is 6 then a + 1 + 1 else result",
        "  set result to if n is 7 then sum([a, b, a]) else if n is 8 then count(a..b) else result",
        "  set result to if n is 9 then sum(x for x in [a, a, b, 1]) + abs(a) / 4 + b % 8 else result",
        "metric found = result",
        'metric written = "{result}"',
    )
    run = agreed(rules, 3000)
    assert run.failures.errors < run.handed_over < run.played / 2


@pytest.mark.parametrize("where", ["track large = LARGE", "phase unused\n  say LARGE", "metric large = LARGE"])
@pytest.mark.slow
def test_a_constant_that_is_too_large_for_native_code(where):
    run = agreed(game(where.replace("LARGE", str(2**63 - 1)), "phase main", "  ask first(players) for n in 1..2"), 3)
    assert (run.handed_over, run.failures.errors) == (0 if "unused" in where else 3, 0)


@pytest.mark.slow
@pytest.mark.parametrize("position", [2**29 + 1, 2**32 + 1, 2**61 + 1])
def test_a_position_far_past_the_end_of_a_list(position):
    rules = game("track n = 7", "phase main", f"metric missing = item([n, 2], {position}) is none")
    assert agreed_natively(rules, 1).tally.metrics[0].bars == {1: 1}


@pytest.mark.slow
def test_more_seats_than_a_native_number_has_bits():
    lines = "phase main", "  pick lucky from players at random", "  end game won by lucky"
    assert agreed(game(*lines, players=100), 30).tally.games == 30


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "errors"), [(100, 0), (101, 2)])
def test_the_deepest_define(depth, errors):
    lines = "define down(n: number) = if n is 1 then 1 else 1 + down(n - 1)", "phase main", "  say 1"
    assert agreed_natively(game(*lines, f"metric deep = down({depth})"), 2).failures.errors == errors


@pytest.mark.slow
def test_the_most_steps_end_at_the_same_turn_of_a_loop():
    """A turn of this loop is one step, so games on either side of the limit differ by a few turns."""
    rules = game(
        "phase main",
        "  pick extra from -4..4 at random",
        "  repeat 100000 + extra times",
        "    if extra > 9",
        "      stop main",
    )
    rules.initial_state(1).step_limit = 100_000
    run = agreed_natively(rules, 40)
    assert 0 < run.failures.errors < 40 and re.search("steps between", run.failures.examples[0].message)


@pytest.mark.slow
def test_a_long_game_that_keeps_making_things_stays_native():
    rules = game(
        "piece Spark",
        "  track notes: list of text",
        "zone fire of Spark",
        "track log: list of number",
        "phase main",
        "  for turn in 1..20000",
        "    create Spark in fire as spark",
        '    set spark.notes to ["turn {turn}" for n in 1..20]',
        "    ask first(players) for n in 1..2",
        "    set log to take([n] + log, 500)",
        "    destroy take(fire, count(fire) - 50)",
        "metric total = sum(log)",
        "metric oldest = first(first(fire).notes)",
    )
    assert agreed_natively(rules, 2).tally.metrics[1].labels == {"turn 19951": 2}


@pytest.mark.slow
@pytest.mark.parametrize(("length", "errors"), [(450, 0), (550, 1)])
def test_the_longest_chain_of_things_that_show_each_other(length, errors):
    rules = game(
        "piece Link",
        "  track earlier_link: Link",
        '  show "<{earlier_link}"',
        "zone chain of Link",
        "phase main",
        f"  repeat {length} times",
        "    create Link(earlier_link = last(chain)) in chain",
        'metric shown = "{last(chain)}" is ""',
    )
    assert agreed_natively(rules, 1).failures.errors == errors


@pytest.mark.slow
def test_a_deep_define_inside_many_comprehensions():
    call = "down(n - 1)"
    for depth in range(12):
        call = f"sum({call} for x{depth} in [1])"
    rules = game(f"define down(n: number) = if n is 1 then 1 else 1 + {call}", "phase main", "metric deep = down(100)")
    assert agreed_natively(rules, 1).report()["metrics"]["deep"]["mean"] == 100


@pytest.mark.slow
def test_a_limit_that_a_program_changes(monkeypatch):
    lines = "die d2: 1, 2", "phase main", "  roll 50 of d2 as rolled"
    assert agreed_natively(game(*lines), 1).failures.errors == 0
    monkeypatch.setattr(limits, "DICE", 10)
    assert agreed_natively(game(*lines), 1).failures.errors == 1
