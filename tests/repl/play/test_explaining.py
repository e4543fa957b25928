"""Notes, terms, sheets and the boards that wait for room."""

import pytest
from rich.cells import cell_len

from rulebones.interpreter import load

HUNT = "hunt.rules --bot 2=random"
WAITING = "That would make 5. It is 0 now."


def test_a_note_is_drawn_beside_its_choice_unless_it_reads_a_secret(play):
    opening, asked = play(HUNT, "throw Boar").replies[:2]
    assert opening.splitlines()[-3:] == [
        "1) throw at Boar  It has 3 HP.",
        "2) throw at Hare  It has 1 HP. One hit would do.",
        "3) wait           That would make 5. It is 0 now.",
    ]
    assert "2) 2  Up to 4 hits on Boar, with luck on your side" in asked


def test_a_program_reads_the_notes_too():
    game = load("hunt.rules").start(seed=0)
    before = game.choices
    game.choose("wait")
    assert [choice.note for choice in before] == ["It has 3 HP.", "It has 1 HP. One hit would do.", WAITING]


def test_a_faulty_note_is_reported_and_play_goes_on(play, folder):
    (folder / "v.rules").write_text('variant "V" of "hunt.rules"\naction "nap" during turn\n  note "{1 / p.throws}"')
    played = play("v.rules --bot 2=random", "nap")
    assert "v.rules:3" in played.replies[0] and "Game over" in played.replies[1]


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("hit", "hit: Each hit takes 1 HP."),
        ("Blows", "hit: Each hit takes 1 HP."),
        ("[hit 2]", "hit: Each hit takes 1 HP."),
        ("game bag", "Game Bag: Where caught beasts go."),
        ("wary", "wary (margin): It dodges this many blows."),
        ("wary 2", "wary 2: It dodges 2 blows."),
        ("wary 1", "wary 1: It dodges 1 blow."),
        ("wild", "wild: How a beast behaves. Mood is one of: calm, wild."),
        ("beasts", "Beast: A wild animal."),
        ("turn", "turn: A hunter acts once."),
        ("throw at Boar", "throw at Boar: Throw some spears. It has 3 HP."),
        ("Hare", "Hare (Beast, in field at B1)\n  1 HP to go."),
    ],
)
def test_a_word_is_looked_up(play, word, meaning):
    assert play(HUNT, f"look {word}").replies[1] == meaning


def test_a_card_out_of_sight_reads_as_printed_wherever_it_is(play):
    _, held, in_the_deck = play(HUNT, "look Feather", "look Pebble").replies[:3]
    assert held == "Feather (Charm, as printed)\n  It tickles.\n  worth 4"
    assert in_the_deck == "Pebble (Charm, as printed)\n  It is a pebble.\n  worth 9"


def test_a_sheet_keeps_what_a_variant_adds(play, folder):
    (folder / "v.rules").write_text('variant "V" of "hunt.rules"\nextend piece Beast\n  has horns = 2')
    assert play("v.rules --bot 2=random", "look Hare").replies[1].splitlines()[1:] == ["  1 HP to go.", "  horns 2"]


def test_bookkeeping_stays_out_of_the_log_and_a_die_goes_by_its_field(play):
    story = play(HUNT, "throw Boar", "2").replies[2]
    assert "throws: 0 → 2" in story and "Rolled luck die for Boar" in story
    assert "fiddles" not in story and "spare" not in story
    assert "It took 2 throws." in story


def test_a_table_has_columns_and_skips_an_empty_one(play):
    rows = [line for line in play(HUNT).replies[0].splitlines() if "█" in line]
    assert [row[-22:] for row in rows] == ["Boar  ████ 3/3  wary 2", "Hare  ████ 1/1  wary 1"]


def test_what_can_wait_for_room_gives_way_before_the_notes_do(play, monkeypatch):
    def drawn(rows, *lines):
        monkeypatch.setenv("LINES", str(rows))
        monkeypatch.setenv("COLUMNS", "40")
        return play(HUNT, *lines).replies[len(lines)]

    tall, short, tiny = drawn(30), drawn(12), drawn(10)
    assert all(part in tall for part in ("dodges 2 blows", "calm", "One hit"))
    assert "dodges" not in short and "calm" not in short and "One hit" in short
    assert "One hit" not in tiny and "`choices` says" in tiny
    assert "dodges 2 blows" in drawn(9, "look") and "One hit" in drawn(9, "choices")
    assert max(cell_len(line) for text in (tall, short, tiny) for line in text.splitlines()) <= 40
