"""What a newcomer must be able to read off the prompt: menus, headings, and what the log tells."""

import pytest

from rulebones.grammar.diagnostics import RulebookError
from rulebones.interpreter import load_text
from rulebones.interpreter.loading.diff import diff
from rulebones.interpreter.loading.listing import listing
from rulebones.interpreter.session.narration import story

HEAD = """game "G"
  players 2
card Card
  has rank = 1
  show "{name}{rank}"
deck row of Card, open
  card "Keg"
deck stock of Card
  card "Queen" with rank = 12
deck supply of Card, in piles
  card "Rat" with copies = 5
zone table of Card
zone sunk of Card, hidden
player
  zone hand of Card, private
  zone pile of Card, hidden
  zone discards of Card
  track plan = 3, private
define me = first(players)
define rival = last(players)
phase main
"""
WAIT = "  ask me for n in 1..2\n"
TIMES = "\N{MULTIPLICATION SIGN}"


@pytest.fixture
def replies(play, folder):
    def run(rules, *lines, options="--bot random"):
        (folder / "g.rules").write_text(HEAD + rules, encoding="utf-8")
        replies = play(f"g.rules {options}", *lines).replies
        return ["\n".join(line.rstrip() for line in reply.splitlines()) for reply in replies]

    return run


def log(rules, seat):
    game = load_text(HEAD + rules).start(seed=1)
    game.choose(game.choices[0])
    return story(game, seat)


def test_many_cells_are_offered_as_runs_and_other_choices_keep_their_numbers(replies):
    rules = """  move first(row) to cell(field, 2, 3)
  ask me for spot in [c for c in cells(field) if c.occupant is none], optional
  ask me for n in 1..2
grid field of Card, 5 by 5
"""
    first, listed, chosen = replies(rules, "choices", "d2")[:3]
    assert first.endswith("Type a cell:  A1-E1  A2-B2  D2-E2  A3-E3  A4-E4  A5-E5\n25) pass")
    assert "24) E5" in listed and "Player 1 chooses D2" in chosen


def test_a_menu_may_be_nothing_but_cells(replies):
    assert replies("  ask me for spot in cells(field)\ngrid field of Card, 1 by 28\n")[0].endswith("cell:  A1-AB1")


@pytest.mark.parametrize(
    ("statement", "lines"),
    [
        ('deal 1 of "Rat" from supply to rival.discards', ["From supply to Player 2's discards: Rat1"]),
        ('deal 1 of "Rat" from supply to rival.pile', ["From supply to Player 2's pile: Rat1"]),
        ("move first(row) to rival.discards", ["From row to Player 2's discards: Keg1"]),
        ("move first(row) to table", []),
        ("deal 1 from stock to rival.pile", []),
    ],
)
def test_the_log_tells_what_is_openly_handed_to_a_player(statement, lines):
    assert log(f"{WAIT}  {statement}\n{WAIT}", 1) == ["Player 1 chooses 1", *lines]


@pytest.mark.parametrize(("who", "lines"), [("me", []), ("rival", ["From row to Player 2's discards: Keg1"])])
def test_a_label_that_names_a_card_tells_only_that_the_chooser_gains_it(who, lines):
    rules = f"""  ask me
{WAIT}action buy "buy {{card}}" during main
  choose card in row
  do gain({who}, card)
phase gain(p: Player, card: Card)
  move card to p.discards
"""
    assert log(rules, 1) == ["Player 1: buy Keg1", *lines]


@pytest.mark.parametrize(("way", "read"), [("table", "Queen12"), ("me.pile", "a Card")])
def test_a_card_is_named_if_it_was_face_up_on_its_way_to_a_hidden_zone(way, read):
    rules = f"""  deal 1 from stock to me.hand
  ask me for card in me.hand
  move card to {way}
  move card to sunk
{WAIT}"""
    assert f"Player 1 chooses {read}" in log(rules, 1)


def test_a_table_has_headings_and_room_between_its_columns(replies):
    board = 'board b\n  show players by ["{it}", "{it.seat}", "ready"] as ["Who", "Seat", ""]\n'
    assert "Who       Seat\nPlayer 1  1     ready\nPlayer 2  2     ready" in replies(WAIT + board)[0]
    headed, renamed = (load_text(HEAD + WAIT + text).rulebook for text in (board, board.replace("Who", "Name")))
    assert board in listing(headed) and [each.name for each in diff(headed, renamed)] == ["b"]


def test_a_heading_keeps_a_secret(replies):
    board = (
        'board b\n  show players by ["{it}"] as ["Plan {rival.plan}"]\n  show row by ["{it}"] as ["Mine {me.plan}"]\n'
    )
    screen = replies(WAIT + board)[0]
    assert "Plan" not in screen and "Mine 3\nKeg1" in screen


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('show players as ["Who"]', "only a table has headings"),
        ('show players by "{it}" as ["Who"]', "only a table has headings"),
        ('show players by ["{it}"] as ["Who", "Seat"]', "'by' lists 1 and 'as' lists 2"),
        ('show players by ["{it}"] as [1]', "'as' needs"),
    ],
)
def test_headings_must_fit_the_table(line, message):
    with pytest.raises(RulebookError, match=message):
        load_text(f"{HEAD}{WAIT}board b\n  {line}\n")


def test_a_card_out_of_sight_is_looked_up_by_how_it_is_shown(replies):
    assert "as printed" in replies("  deal 1 from stock to rival.hand\n" + WAIT, "look queen12")[1]


def test_accents_may_be_left_out_and_a_misspelt_word_gets_a_suggestion(replies):
    rules = '  ask me for way in ["walk to Café Row", "walk to the Old Mill"]\n' + WAIT
    _, misspelt, plain = replies(rules, "walk caffe", "walk cafe")[:3]
    assert "Did you mean 'walk to Café Row'?" in misspelt and "chooses walk to Café Row" in plain


def test_a_question_says_nothing_of_bots_or_of_taking_one(replies):
    assert "\nKeep one\n" in replies('  ask each p in players for kept in 1..2 "Keep one", taking 1\n    say ""\n')[0]


def test_alike_items_are_counted_unless_a_secret_bears_on_the_list(replies):
    first, second = replies("  ask me for kept in [1, 1, 3, 4, 4], taking 0 to 5\n", "4,")[:2]
    assert f"#1 1 {TIMES}2   #2 3   #3 4 {TIMES}2   #4 done" in first
    assert f"#1 1 {TIMES}2   #2 3   #3 4   #4 done" in second
    assert f"3 {TIMES}" not in replies("  ask me for kept in [3, rival.plan], taking 2\n")[0]


def test_notes_do_not_run_into_one_another():
    rules = WAIT + '    note "costs 2"\n    note "Draws a card."\n    note "Ends the turn"\n'
    assert load_text(HEAD + rules).start().choices[0].note == "costs 2; Draws a card. Ends the turn"
