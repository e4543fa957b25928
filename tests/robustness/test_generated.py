"""Rulebooks that nobody wrote.

Hypothesis draws a seed for each, since a rulebook takes more draws than one of its examples can hold. A failing
rulebook is then cut down line by line.
"""

import random
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, configuration, given, seed, settings
from hypothesis import strategies as st

from rulebones.interpreter import RulebookError, load_text
from rulebones.interpreter.ir.order.expressions import OrderInExpressions
from rulebones.interpreter.runtime import limits

from . import shuffles, trials
from .generator import generate
from .shrinking import smallest

FORESEEN = ("needs plain numbers", "cannot be shuffled", "is a Boss, but this is a Unit")
"""Mistakes that the generator can make, and that the checker rightly finds."""


@pytest.fixture
def search(effort, first_seed, tmp_path, monkeypatch):
    """Calls a trial with many seeds, and gives what each call gave."""
    monkeypatch.setattr(limits, "STEPS", 100_000)
    monkeypatch.setattr(configuration, "__hypothesis_home_directory", tmp_path)

    def run(examples, trial):
        results = []

        @seed(first_seed)
        @settings(
            max_examples=examples * effort,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
        )
        @given(st.integers(0, 2**64))
        def each(drawn):
            try:
                results.append(trial(drawn))
            except RulebookError as error:
                errors = [mistake.message for mistake in error.diagnostics if mistake.severity == "error"]
                assert all(any(words in message for words in FORESEEN) for message in errors), str(error)

        each()
        return results

    return run


def on_a_rulebook(trial, **sort):
    def failure(text, drawn):
        try:
            trial(text, drawn)
        except Exception as error:
            return type(error)
        return None

    def run(drawn):
        text = generate(random.Random(drawn), **sort)
        try:
            return trial(text, drawn)
        except RulebookError:
            raise
        except Exception as error:
            raised = type(error)
            error.add_note(smallest(text, lambda less: failure(less, drawn) is raised))
            raise

    return run


def test_the_engine_agrees_with_the_model(search):
    decisions = search(25, on_a_rulebook(trials.agrees_with_the_model, modelled=True))
    assert sum(decisions) > 4 * len(decisions) > 0


@pytest.mark.slow
def test_a_game_its_copy_and_its_save_play_alike_or_fail_by_the_rules(search, tmp_path):
    decisions = search(10, on_a_rulebook(lambda *both: trials.plays_or_fails_by_the_rules(*both, tmp_path / "a.json")))
    assert sum(decisions) > 4 * len(decisions) > 0


@pytest.mark.slow
def test_a_shuffled_zone_plays_as_if_it_were_decided_at_once(search):
    positions = search(15, on_a_rulebook(shuffles.no_shuffle_is_ignored, shuffling=True))
    assert sum(positions) > 4 * len(positions) > 0


@pytest.mark.slow
def test_that_comparison_notices_a_shuffle_that_is_ignored(monkeypatch):
    monkeypatch.setattr(OrderInExpressions, "_mark", lambda *_: None)
    with pytest.raises(AssertionError):
        for number in range(50):
            with suppress(RulebookError):
                shuffles.no_shuffle_is_ignored(generate(random.Random(number), shuffling=True), number)


def test_what_the_checker_lets_through_raises_only_rule_errors(search):
    ran = search(3, trials.survives_blunders)
    assert sum(ran) > 10 * len(ran) > 0


@pytest.mark.parametrize(("right", "wrong"), [("after step0", "before step0"), (", priority 1", ""), (" - ", " + ")])
@pytest.mark.slow
def test_the_comparison_notices_an_engine_that_is_wrong(right, wrong, monkeypatch):
    monkeypatch.setattr(trials, "load_text", lambda text: load_text(text.replace(right, wrong)))
    texts = ((generate(random.Random(number), modelled=True), number) for number in range(200))
    with pytest.raises(AssertionError):
        for text, number in texts:
            if right in text:
                with suppress(RulebookError):
                    trials.agrees_with_the_model(text, number)
