"""Strategies with parameters and bases. In the stall, the wares cost 1 to 4, and `thrifty` scores minus the cost."""

from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import RulebookError, SetupError, load
from rulebones.interpreter.playtest.bots.arguments import example_bots, strategy_named
from rulebones.interpreter.playtest.bots.players import bot_named, score_choices
from rulebones.interpreter.playtest.simulation import simulate

STALL = Path(__file__).parents[3] / "examples/stall.rules"


@pytest.fixture(scope="module")
def stall():
    return load(STALL)


def scores(rules, bot):
    return score_choices(rules.start(seed=1), strategy_named(rules, bot), Random(0))


@pytest.mark.parametrize(
    ("bot", "expected"),
    [
        ("thrifty()", [-1, -2, -3, -4]),
        ("plus(Lamp)", [9, -2, -3, -4]),
        ("plus( long rope , 5, )", [-1, 3, -3, -4]),
        ("plus(bonus = -5, favourite=Cook's Pie)", [-1, -2, -3, -9]),
        ('plus("Salt, Fine: 1=")', [-1, -2, 7, -4]),
        ("plus('Long Rope', 0)", [-1, -2, -3, -4]),
        ("roper", [-1, 12, -3, -4]),
        ("roper(1)", [-1, 0, -3, -4]),
        ("sorter(food)", [-1, -2, 97, 96]),
        ("sorter(Sort.tool, avoid=yes)", [-101, -102, -3, -4]),
    ],
)
def test_a_bot_adds_its_own_lines_to_its_bases(stall, bot, expected):
    assert scores(stall, bot) == expected


def test_a_default_follows_the_options(stall):
    assert scores(stall.with_options({"patience": 3}), "roper") == [-1, 4, -3, -4]


def test_an_argument_that_reads_a_secret_gets_a_fresh_deal(stall):
    game, seer = stall.start(seed=1), strategy_named(stall, "seer(Lamp)")
    assert {score_choices(game, seer, Random(seed))[0] for seed in range(20)} == {9, 19}


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("plus(Lanp)", "no Ware is called 'Lanp'. Did you mean 'Lamp'?"),
        ("seer(Lanp)", "Did you mean 'Lamp'?"),
        ("search:5:plus(Lanp)", "Did you mean 'Lamp'?"),
        ('plus("")', "no Ware is called ''"),
        ("plus", "it needs 'favourite', as in plus(Lamp)."),
        ("search:plus", "it needs 'favourite'"),
        ("plus(Lamp", "must end with ')'"),
        ("plus(,2)", "the value for 'favourite' is missing"),
        ("plus(Lamp, 1, 2)", "too many. It is plus(favourite: name of Ware, bonus = 10)."),
        ("plus(Lamp, bonsu=1)", "Did you mean 'bonus'?"),
        ("plus(Lamp, favourite=Lamp)", "given twice"),
        ("plus(Lamp, 1.5)", "whole number"),
        (f"plus(Lamp, {2**63})", "64 bits"),
        ("sorter(drink)", "It can be: tool, food."),
        ("sorter(food, maybe)", "It can be: true"),
        ("thrifty(1)", "It takes none."),
        ("pluss(Lamp)", "Did you mean 'plus'?"),
        ("random(1)", "The bots are: random, search, thrifty, plus(favourite: name of Ware, bonus = 10), "),
    ],
)
def test_a_mistake_in_a_bots_name_is_explained(stall, bot, words):
    with pytest.raises(SetupError) as raised:
        bot_named(stall, bot)
    assert words in str(raised.value)


def test_the_rules_list_the_strategies_that_need_no_arguments(stall):
    assert stall.strategies == ["thrifty", "roper"]
    assert example_bots(stall) == ["thrifty", "plus(Lamp)", "roper", "sorter(tool)", "seer(Lamp)"]


@pytest.mark.parametrize("engine", ["python", pytest.param("native", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("bots", "costs"),
    [
        (["plus(Long Rope)", "plus(Cook's Pie)"], [2, 4]),
        (["sorter(food)", "roper"], [3, 2]),
        (["plus(Cook's Pie, 2)", "sorter(tool, true)"], [1, 3]),
        (["seer(Cook's Pie)", "seer(Long Rope)"], [4, 2]),
        (["search:8:plus(Cook's Pie)", f"plus(Long Rope, {2**62})"], [4, 2]),
    ],
)
def test_each_seat_plays_by_its_own_arguments(stall, engine, bots, costs):
    report = simulate(stall, games=4, bots=bots, seed=1, engine=engine)
    assert report["bots"] == bots
    assert [seat["mean_score"] for seat in report["seats"]] == costs


@pytest.mark.slow
def test_other_arguments_are_played_natively_by_the_same_code(stall, monkeypatch, caplog):
    simulate(stall, games=1, bots="thrifty", engine="native")
    monkeypatch.delattr("rulebones.interpreter.backends.wasm.compiling.new_machine")
    monkeypatch.delattr("rulebones.interpreter.playtest.simulation.playouts.Played._play_in_python")
    report = simulate(stall, games=4, bots=["plus(Cook's Pie)", "sorter(food)"], engine="native")
    assert [seat["mean_score"] for seat in report["seats"]] == [4, 3]


@pytest.fixture
def varied(write):
    write("stall.rules", STALL.read_text(encoding="utf-8"))
    return lambda lines: load(write("v.rules", f'variant "V" of "stall.rules"\n{lines}\n'))


def test_what_a_variant_does_to_a_base_reaches_those_that_extend_it(varied):
    assert scores(varied("extend strategy thrifty\n  prefer buy by 100"), "roper(1)") == [99, 100, 97, 96]
    assert scores(varied("extend strategy plus\n  prefer buy by bonus"), "roper(1)") == [1, 2, -1, -2]
    assert scores(varied("replace strategy thrifty\n  prefer buy by ware.cost"), "plus(Lamp)") == [11, 2, 3, 4]


def test_a_variant_cannot_remove_only_the_base(varied):
    with pytest.raises(RulebookError, match="there is no strategy 'thrifty' for 'plus' to extend"):
        varied("remove strategy thrifty")


def test_a_variant_may_remove_a_card_that_its_games_strategy_names(varied):
    rules = varied('remove card "Long Rope" from stall')
    assert [warning.message for warning in rules.warnings] == ["no Ware is called 'Long Rope'"]
    with pytest.raises(SetupError, match="no Ware is called"):
        bot_named(rules, "plus(Long Rope)")
