from contextlib import contextmanager
from pathlib import Path

import pytest

from rulebones.interpreter import SetupError, load, load_text
from rulebones.interpreter.playtest.balance.overview import LadderSize, Overview, base_of, overview
from rulebones.interpreter.playtest.balance.overview.verdicts import advantage
from rulebones.interpreter.playtest.simulation import Setup, simulate
from rulebones.repl.cli.reports.overview import report_page

RELICS = Path(__file__).with_name("relics.rules")
QUICK = {"seed": 1, "engine": "python", "ladder_games": 0}
LOTTERY = """
    phase main
      pick n from 1..12 at random
      if n <= {first}
        end game won by item(players, 1) "Low."
      if n <= {first} + {second}
        end game won by item(players, 2) "High."
      end game
"""


@pytest.fixture(scope="module")
def relics():
    return load(RELICS)


def timeless(report):
    return {key: value for key, value in report.items() if key not in ("engine", "seconds")}


@pytest.mark.parametrize(
    ("first", "second", "verdicts"), [(9, 3, ["higher", "lower"]), (6, 6, [None, None]), (2, 2, [None, None])]
)
def test_a_seat_is_measured_against_an_even_share_of_the_games_that_are_won(studied, first, second, verdicts):
    report = studied(LOTTERY.format(first=first, second=second), 400)
    assert report["advantage"]["seats"] == verdicts
    assert report["advantage"]["even_share"] == pytest.approx((first + second) / 24, abs=0.04)
    low = next(each for each in report["reasons"] if each["name"] == "Low.")
    assert low["interval"][0] < first / 12 < low["interval"][1]


def test_many_fair_seats_seldom_raise_a_false_alarm():
    rules = load_text('game "Fair"\n  players 6\nphase main\n  pick p from players at random\n  end game won by p')
    reports = [simulate(rules, 120, seed=seed, engine="python") for seed in range(100)]
    # At 5% there are more than 10 in 100 only once in 87 runs. Without the correction there would be about 20.
    assert sum(any(advantage(report)["seats"]) for report in reports) <= 10


def test_planted_cards_come_first_and_last(relics):
    report = overview(relics, 600, **QUICK)
    assert [(card["name"], card["real"]) for card in report["cards"]] == [
        ("Crown", True),
        ("Pebble", False),
        ("Curse", True),
    ]
    assert (report["base"], report["comparison"]) == (None, None)
    assert report["seats"] == simulate(relics, 600, seed=1, engine="python")["seats"]


def test_a_changed_card_is_set_beside_the_base(relics):
    report = overview(relics.with_options({"Crown.bonus": -40, "edge": 50}), 1000, **QUICK)
    assert (report["settings"], report["base"]["settings"]) == ({"Crown.bonus": -40}, {})
    # The Crown is drawn in a third of the games, and now gives 80 in 100 less.
    wins, *_ = report["comparison"]["differences"]
    assert wins["real"] and wins["interval"][0] < -0.8 / 3 < wins["interval"][1]
    assert "Crown" in [report["cards"][place]["name"] for place in report["cards_changed"]]


def test_a_variant_that_changes_nothing_in_play_has_no_real_difference(write):
    variant = write("same.rules", f'variant "Same" of "{write("relics.rules", RELICS.read_text())}"\ntrack idle = 0')
    report = overview(load(variant), 100, **{**QUICK, "ladder_games": 10, "budgets": [2]})
    assert report["changes"] == [{"change": "added", "sort": "track", "name": "idle"}]
    assert not any(each["real"] for each in report["comparison"]["differences"])
    assert (report["cards_changed"], report["rungs_changed"], report["ladder"]) == ([], [], report["base"]["ladder"])


def test_a_rung_that_really_differs_is_named():
    text = 'game "Doors"\n  players 1\noption prize = 3\nphase main\n  ask first(players) for door in 1..4\n'
    rules = load_text(text + "  if door is prize\n    end game won by players\n  end game", options={"prize": 9})
    report = overview(rules, 20, **{**QUICK, "ladder_games": 20, "budgets": [16]})
    assert report["rungs_changed"] == ["search:16:random"]


@pytest.mark.parametrize(
    ("name", "variants", "options", "title"),
    [
        ("pig", [], {}, None),
        ("pig", [], {"goal": 100}, None),
        ("pig", [], {"goal": 20}, "Pig"),
        ("short.rules", [], {}, "Pig"),
        ("short.rules", [], {"goal": 20}, "Pig"),
        ("pig", ["short.rules"], {}, "Pig"),
        ("shorter.rules", [], {}, "Pig + Short"),
        ("short.rules", ["idle.rules"], {}, "Pig + Short"),
    ],
)
def test_the_base_is_one_step_back(write, name, variants, options, title):
    write("short.rules", 'variant "Short" of "pig"\nset goal to 50')
    write("shorter.rules", 'variant "Shorter" of "short.rules"\nset goal to 25')
    write("idle.rules", 'variant "Idle" of "pig"\ntrack idle = 0')
    base = base_of(load(name, variants, options))
    assert (base and base.title) == title
    assert base is None or base.options["goal"] == (100 if title == "Pig" else 50)


def test_the_players_suit_both_and_a_base_that_cannot_play_is_left_out():
    variant = 'variant "V" of "pig"\n  players 1 to 7\nset goal to 5\nstrategy rash\n  prefer throw by 1'
    rules = load_text(variant)
    assert overview(rules, 2, **QUICK)["base"]["players"] == 2
    assert overview(rules, 2, alone=True, **QUICK)["players"] == 1
    for settings, cause in ({"players": 7}, "2 to 6 players"), ({"bots": "rash"}, "no bot 'rash'"):
        report = overview(rules, 2, **settings, **QUICK)
        assert report["games"] == 2 and report["base"] is None and cause in report["base_left_out"]


@pytest.mark.parametrize("stage", range(9))
def test_ctrl_c_in_any_stage_leaves_a_page(relics, stage):
    names = []

    @contextmanager
    def progress(games, name):
        def show(played):
            if len(names) > stage and played > 2:
                raise KeyboardInterrupt

        names.append(name)
        yield show

    rules = relics.with_options({"edge": 40})
    study = Overview(Setup(rules, seed=1), 20, base_of(rules), LadderSize([2], 10), "python")
    study.run(progress=progress)
    report = study.report()
    assert report["interrupted"] and len(names) == stage + 1
    assert report["games"] == (3 if stage == 0 else 20)
    assert "This report is partial." in report_page(report)


@pytest.mark.slow
@pytest.mark.parametrize("how", [{"engine": "python", "jobs": 2}, {"engine": "native"}], ids=["jobs", "native"])
def test_a_seed_gives_the_same_figures_however_they_are_played(relics, how):
    rules, settings = relics.with_options({"fault": 20}), {"seed": 3, "budgets": [2, 8], "ladder_games": 30}
    expected, found = overview(rules, 300, engine="python", **settings), overview(rules, 300, **settings, **how)
    assert expected["errors"] and expected["unused"]["rules"]["never"]
    assert timeless(found) == timeless(expected) and found["engine"] == how["engine"]


def test_wrong_arguments_are_refused(relics):
    with pytest.raises(SetupError, match="by name"):
        overview(relics, bots=lambda game, random: game.choices[0])
    with pytest.raises(SetupError, match="rules from `load`"):
        overview("pig")
