import pytest

from rulebones.interpreter import load
from rulebones.interpreter.playtest.simulation import compare


def by_name(report):
    return {found["name"]: found for found in report["differences"]}


def test_on_the_same_seeds_a_game_is_its_own_twin(duel):
    differences = compare(duel, duel, 100, seed=1)["differences"]
    assert {(found["difference"], found["real"]) for found in differences} == {(0, False)}


@pytest.mark.slow
@pytest.mark.parametrize(("level", "games"), [(0.05, 60), (0.3, 60), (0.05, 4)])
def test_false_alarms_are_no_more_common_than_the_level(duel, level, games):
    reports = [compare(duel, duel, games, seed=2 * n, second_seed=2 * n + 1, level=level) for n in range(150)]
    alarms = sum(any(found["real"] for found in report["differences"]) for report in reports)
    assert alarms <= level * len(reports)
    assert alarms or level < 0.3, "a test that never raises an alarm is too blunt"


def test_a_real_difference_is_found_and_sized(duel):
    found = by_name(compare(duel, duel.with_options({"edge": 1}), 1000, seed=1))
    # An edge of 1 turns six ties in 36 into wins, and five losses into ties.
    truth = {"seat 1 win share": 5.5 / 36, "seat 2 win share": -5.5 / 36, "seat 1 score": 1, "total": 1}
    for name, change in truth.items():
        assert found[name]["real"] and found[name]["interval"][0] <= change <= found[name]["interval"][1]
    assert not found["seat 2 score"]["real"] and not found["decisions"]["real"]
    for each in found.values():
        assert each["real"] == (not each["interval"][0] <= 0 <= each["interval"][1]) == (each["p"] < 0.05)


def test_a_rate_cannot_change_by_more_than_all(duel):
    assert by_name(compare(duel, duel, 1, seed=1))["seat 1 win share"]["interval"] == [-1, 1]


def test_different_games_share_only_some_measures(duel):
    found = by_name(compare(duel, load("tic_tac_toe"), 100, seed=1))
    assert found["decisions"]["real"] and found["ending: Three in a line."]["first"] == 0
    assert not found.keys() & {"total", "seat 1 score"}
