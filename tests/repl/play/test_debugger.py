import re

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.repl.cli.app import main

FIGHT = "skirmish.rules --seed 1 --real-dice"
# The adder misses, and the hero walks up to the troll.
APPROACH = ("bones", "step to A4", "step to A3")


def after(played, count):
    return [" ".join(reply.split()) for reply in played.replies[count + 1 :]]


def line_of(folder, text):
    lines = (folder / "skirmish.rules").read_text().splitlines()
    return f"skirmish.rules:{next(number for number, line in enumerate(lines, 1) if text in line)}"


def test_step_goes_event_by_event_and_eval_sees_inside(play):
    lines = "step attack troll 2", "step", "step", "hit, hit 2", "step", "eval amount", "step", "step", "eval amount"
    replies = after(play(FIGHT, *APPROACH, *lines, "where", "1", "continue"), 3)
    assert "action swing" in replies[0]
    assert "phase strike" in replies[1]
    assert "rolled hit, hit 2" in replies[3]
    assert (replies[5], replies[8]) == ("3", "2")
    assert "rule thick_hide.before_damage" in replies[6]
    assert replies[9].index("phase damage") < replies[9].index("action swing") < replies[9].index("battle: round = 1")
    assert "paused inside" in replies[10]
    assert "Mud Troll 2/4" in replies[11]


def test_stepping_changes_nothing_about_the_game(play):
    game = "game_of_bones --bot greedy --seed 2"
    plain = play(game, "1", "1", "log all").replies[3]
    assert play(game, "trace", "watch table", "step 1", *["step"] * 5, "continue", "1", "log all").replies[-2] == plain


def test_next_runs_one_turn_of_bots(play):
    replies = play("game_of_bones --bot 1=random --bot 2=random --paused", "next", "next", "next").replies
    assert "phase main" in replies[0]
    assert [reply.count(": play") for reply in replies[1:4]] == [0, 1, 1]
    assert "Player 2's turn" in replies[2]


def test_until_a_phase_and_until_a_condition(play):
    lines = "until claim", "eval count(table)", "until count(bone_pile) < 10", "eval count(bone_pile)"
    replies = play("game_of_bones --bot 1=greedy --bot 2=greedy --paused --seed 1", *lines).replies
    assert "phase claim" in replies[1]
    assert (replies[2], replies[4]) == ("5", "9")


def test_breaks_stay_until_cleared(play):
    lines = "break gamble if luck > 50", "gamble", "log", "gamble", "continue", "break coins < 10", "shop", "1 2"
    replies = play("market.rules", *lines, "continue", "clear", "log", "gamble", "break gambel", "break coins").replies
    assert ["Break" in replies[at] for at in (2, 4, 7, 8, 12)] == [False, True, False, True, False]
    assert "Did you mean 'gamble'" in replies[13]
    assert "not true or false" in replies[14]


def test_a_break_or_watch_may_name_the_values_of_a_phase_that_is_not_running(play):
    lines = "watch amount", "break amount > 2", "break amuont > 2", "attack troll 2", "hit, hit 2"
    replies = after(play(FIGHT, *APPROACH, *lines), 3)
    assert "no value here" in replies[0]
    assert "nothing is called 'amuont'" in replies[2]
    assert "watch amount: 3" in replies[4]
    assert "Break 1" in replies[4]


def test_auto_hands_back_once_until_is_reached(play):
    replies = play("pig", "until at_stake > 0", "auto game", "continue").replies
    assert "Reached" in replies[2]
    assert "── Player 1" in replies[3]


def test_watch_names_the_line(play):
    assert "watch coins: 10 → 6  market.rules:29" in play("market.rules", "watch coins", "shop", "1 2").replies[3]


def test_why_gives_the_chain_behind_a_value_a_thing_and_a_modifier(play, folder):
    troll = 'named(mat, "Mud Troll")'
    fight = "attack troll 2", "hit, hit", "bones, bones", "bones"
    lines = f"why {troll}.hp", "why Mud Troll hp", f"why attack_dice({troll})", "why thick_hide", "why dex", "why"
    replies = after(play(FIGHT, *APPROACH, *fight, *lines), 7)
    for reply in replies[:2]:
        assert f"hp: 4 → 3 {line_of(folder, 'set target.hp')}" in reply
        assert reply.index("phase damage") < reply.index("phase strike") < reply.index("action swing")
    assert f"1 → 2, by rule enraged.modify_attack_dice {line_of(folder, 'modify attack_dice')}" in replies[2].replace(
        " of Mud Troll 3/4", ""
    )
    assert "amount = 2" in replies[3]
    assert "phase hero_turn" in replies[4]
    assert "→" not in replies[4], "what the last turn did to its own dex is beside the point"
    assert "venom" in replies[5]


def test_why_reaches_far_back(play):
    reply = play("market.rules", "shop", "1 2", *["gamble"] * 300, "why coins").replies[-2]
    assert "coins: 10 → 6" in reply
    assert "300 steps ago" in reply


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ("drink Nettle Tea", "You can"),
        ("step to A2", "Someone stands there."),
        ("step to D1", "D1 is not among the neighbours of A3 (A2, B3, A4)"),
        ("dance", "Nothing called 'dance' is offered here. skirmish.rules:"),
    ],
)
def test_why_not(play, choice, reason):
    assert reason in after(play(FIGHT, *APPROACH, f"why not {choice}"), 3)[0]


def test_a_broken_invariant_pauses_with_its_values(play):
    reply = play("market.rules", "splurge").replies[1]
    assert "'solvent' is broken" in reply
    assert "coins is -40" in reply
    assert "broken" not in play("market.rules --no-check", "splurge").text


def test_one_that_breaks_inside_a_step_pauses_there(play):
    played = play("market.rules", "gift", "where", "why", "undo", "eval coins")
    assert "'gifts_are_small' is broken" in played.replies[1]
    assert "action gift" in played.replies[2]
    assert "coins: 10 → 15" in played.replies[3]
    assert played.replies[5] == "10"


def test_a_bot_that_breaks_the_rules_is_held(play, folder):
    with (folder / "market.rules").open("a") as rules:
        rules.write("\nstrategy clumsy\n  prefer trip by 1\n")
    played = play("market.rules --bot 1=clumsy", "eval coins")
    assert played.text.count("divides by zero") == 1
    assert (played.status, played.replies[1]) == (1, "10")


def rewriting(path, old, new):
    return lambda: path.write_text(path.read_text().replace(old, new))


def test_reload_applies_edited_rules_to_the_game_so_far(play, folder):
    dearer = rewriting(folder / "market.rules", "price = 2", "price = 3")
    replies = play("market.rules", "gamble", "eval luck", "shop", "1 2", dearer, "reload", "eval [coins, luck]").replies
    assert "still fit" in replies[5]
    assert replies[6] == f"4, {replies[2]}"


def test_reload_says_where_the_game_stops_fitting_and_keeps_the_old_one(play, folder):
    stricter = rewriting(folder / "market.rules", "require coins > 0", "require luck is 0")
    played = play("market.rules", "log", "shop", "1 2", stricter, "reload", "eval [coins, luck]")
    assert 'stops fitting at step 3 of 6, "Player 1: shop"' in after(played, 3)[0]
    assert played.replies[5] == "10, 100"
    assert len(list((folder / "autosaves").iterdir())) == 2


def test_reload_of_faulty_rules_changes_nothing(play, folder):
    faulty = rewriting(folder / "market.rules", "add 100 to luck", "add 100 to lick")
    replies = play("market.rules", "log", faulty, "reload", "log", "eval luck").replies
    assert "market.rules:36" in replies[2]
    assert replies[4] == "200"


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ("market.rules --set price=1", ["gamble", "shop", "1 1", "shop", "1"]),
        ("market.rules", ["gamble", "leave"]),
        (
            "market.rules",
            ['do set coins to 3; for f in stall; roll d6 as r; say "{f}; {r}"; add r.pips to luck', "gamble"],
        ),
        ("spies.rules --author", ["#1", "lay", "3", "#2", "note"]),
        ("skirmish.rules", ["auto game random"]),
    ],
)
def test_scenario_writes_one_that_passes_when_pasted_in(play, folder, arguments, lines):
    text = play(f"{arguments} --seed 4", *lines, "scenario mine").replies[len(lines) + 1]
    path = folder / arguments.split()[0]
    path.write_text(f"{path.read_text()}\n{text}\n")
    assert "does not pass" not in text
    assert "rolls" in text
    assert run_scenario(load(path), "mine").status == "passed"


def test_the_written_scenario_notices_a_changed_rule(play, folder):
    text = play("market.rules", "shop", "1 2", "scenario mine").replies[3]
    path = folder / "market.rules"
    path.write_text(f"{path.read_text().replace('price = 2', 'price = 3')}\n{text}\n")
    assert run_scenario(load(path), "mine").status == "failed"


def test_a_scenario_is_stepped_through(play):
    played = play("skirmish.rules --scenario hide_stops_a_single_hit", "until damage", "eval amount", "continue")
    assert played.replies[2] == "1"
    assert "passes" in played.replies[3]


def test_a_scenarios_answers_play_themselves(play):
    played = play("pig --scenario holding_banks_the_turn_and_a_one_loses_it", "continue", "undo", "continue")
    assert "Player 1: hold" in played.replies[1]
    assert "passes" in played.replies[1]
    assert "passes" in played.replies[3]


def test_a_scenario_that_fails_says_where_and_exits_with_1(play, folder):
    with (folder / "market.rules").open("a") as rules:
        rules.write('\nscenario wrong\n  do main\n    answer "gift"\n    halt\n  expect coins is 99\n')
    played = play("market.rules --scenario wrong", "continue")
    assert "expect coins is 99" in played.replies[1]
    assert played.status == 1


def test_a_failure_of_bones_test_opens_one_choice_before_the_fault(play, folder):
    rules = 'game "G"\n  players 1\ndie d6: 1, 2, 3, 4, 5, 6\ntrack total = 0\nphase main\n  repeat 5 times\n'
    rules += "    ask first(players) for n in 1..2\n    roll d6 as r\n    add n * r.pips to total\n"
    (folder / "g.rules").write_text(rules + "invariant small\n  expect total < 20\n")
    with pytest.raises(SystemExit):
        main(["test", "g.rules", "--games", "20", "--seed", "1", "--failures", "found"])
    (folder / "g.rules").unlink()
    (path,) = (folder / "found").glob("*.json")
    choice = re.search(r'To see it, Player 1 chooses "(\d)"', play(f"--load found/{path.name}").text)[1]
    played = play(f"--load found/{path.name}", "eval total < 20", choice, "why")
    assert (played.status, played.replies[1]) == (0, "true")
    assert "'small' is broken" in played.replies[2]
    assert "add n * r.pips to total" in played.replies[3]


def test_a_scenario_pauses_where_it_fails(play, folder):
    scenario = "scenario bad\n  set first(players).score to 1\n  expect first(players).score is 2\n"
    (folder / "v.rules").write_text(f'variant "V" of "pig"\n{scenario}')
    played = play("v.rules --scenario bad", "continue", "eval first(players).score + 40", "why")
    assert played.status == 1 and "v.rules:4:" in played.replies[1]
    assert played.replies[2] == "41" and "v.rules:3" in played.replies[3]
