import re

ODD = """
    game "Odd"
      players 1
    card Card
      has value = 0
    deck pile of Card
      | copies | value |
      | 2      | 1     |
      | 2      | 9     |
    deck box of Card, open
      card "Spare"
    phase main
      shuffle pile
      draw card from pile
      end game won by [p for p in players if card.value > 5]
"""


def test_the_table_says_what_was_measured_and_what_was_not(bones, write):
    status, out, _ = bones(f"cards {write('odd.rules', ODD)} --games 400 --seed 1")
    assert status == 0
    assert "Bots: random\n\nCards drawn from pile\n" in out
    assert re.search(r"^Card#2 +\+\d\d+\.\d .* 1\.00 +0\.[45]\d  stronger$", out, re.MULTILINE)
    assert re.search(r"^Card#1 +-\d\d+\.\d .*  weaker$", out, re.MULTILINE)
    assert "no draw or choice of the sort that can be:\n  box: Spare\n" in out


def test_a_card_s_name_in_the_report_is_the_one_that_set_takes(bones, write):
    out = bones(f"cards {write('odd.rules', ODD)} --games 50 --set Card#2.value=1").out
    assert "Every game had the same result" in out and "stronger\n" not in out


def test_the_json_has_every_card_whatever_the_jobs(figures):
    report = figures("cards kuhn_poker --games 300 --seed 1")
    assert [(card["name"], card["deck"], card["real"]) for card in report["cards"]][::2] == [
        ("King", "pile", True),
        ("Jack", "pile", True),
    ]
    assert all(card["low"] < card["effect"] < card["high"] for card in report["cards"])
    assert figures("cards kuhn_poker --games 300 --seed 1 --jobs 2") == report


def test_a_game_that_fails_is_saved(bones, write):
    rules = write(
        "odd.rules",
        ODD.replace("end game won", "ask first(players) for n in 0..1\n      let z = 1 / n\n      end game won"),
    )
    status, out, _ = bones(f"cards {rules} --games 20 --seed 1")
    assert status == 1 and "met a rule error" in out and "bones play --load failures" in out


def test_words_that_fit_no_way_are_told_with_those_that_there_are(bones):
    out = bones("cards kuhn_poker --games 20 --how bought").out
    assert "in no way with the words 'bought'" in out and "pile: drawn from pile to hand" in out


def test_a_game_with_no_cards_says_so(bones):
    assert "has no deck" in bones("cards pig").out
    assert bones("cards pig --json --games 5").json["cards"] == []
