"""What a face shows, to whom, and where each part comes from."""

from random import Random
from textwrap import dedent

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.authoring.printed_cards import face_up, printed_cards
from rulebones.interpreter.loading import bundled
from rulebones.interpreter.loading.pictures import read_picture
from rulebones.interpreter.session.records.faces import Figure, Paragraph
from rulebones.interpreter.session.sight import Sight
from rulebones.interpreter.session.views.faces import face_of

RED, BLACK, JADE = "#b3362f", "#23252b", "#1f7d63"


def game(text):
    main = "" if "phase main" in text else "phase main\n  end game\n"
    return load_text(f'game "G"\n  players 2\n{dedent(text)}\n{main}')


def printed(rules):
    rules = game(rules) if isinstance(rules, str) else rules
    return [card.face for card in printed_cards(face_up(rules, rules.players[0]))]


def live(played, name, reader=0):
    sight = Sight(played.rules.engine, played.state, reader)
    return face_of(sight, next(thing for thing in sight.things() if thing.name == name))


def test_the_default_face_has_the_fields_the_description_and_the_abilities():
    (face,) = printed("""
        enum Shade: red, jade
        card Beast
          has cost: number
          has bite: number
          has legs = 0
          has shade: Shade
          has flies = false
          has cry = ""
          has notes = "x", as bookkeeping
          track fed = 3
        ability wary(margin: number) of Beast
          "It dodges this much."
        deck herd of Beast
          | name | cost | bite | shade | flies | cry   | abilities | description |
          | Boar | 4    | 2    | jade  | yes   | Oink! | wary 2    | A pig.      |
        """)
    assert (face.title, face.colour, face.footer) == ("Boar", JADE, "Beast · jade · flies")
    assert (face.corners, face.stats) == ((Figure("4", "cost"),), (Figure("2", "bite"),))
    assert face.paragraphs == (Paragraph("Oink!", "Cry:"), Paragraph("A pig."), Paragraph("It dodges 2.", "Wary 2:"))


def test_a_number_or_a_rank_and_a_suit_make_a_playing_card():
    faces = printed("""
        enum Suit: hearts, spades
        enum Rank: two, queen
        card Plain
          has suit: Suit
          has rank: Rank
        card Digit
          has value: number
        deck pack of Plain
          card "{rank} of {suit}" for suit in Suit for rank in Rank
        deck digits of Digit
          | value |
          | 0     |
        """)
    assert all(face.plain for face in faces)
    indices = [Figure("2", "♥"), Figure("Q", "♥"), Figure("2", "♠"), Figure("Q", "♠"), Figure("0")]
    assert [face.corners for face in faces] == [(index,) for index in indices]
    assert [face.colour for face in faces] == [RED, RED, BLACK, BLACK, ""]


def test_a_playing_card_keeps_a_name_that_says_more():
    kinds = "enum Suit: hearts\ncard C\n  has suit: Suit = hearts\n  has rank = 3\n"
    faces = printed(kinds + 'deck d of C\n  card "Dragon"\n  card "3 of hearts"')
    assert [(face.plain, face.footer) for face in faces] == [(True, "Dragon"), (True, "")]


def test_a_stat_too_long_to_read_counts_as_not_fitting():
    rows = "".join(f"  | {'x' * letters} |\n" for letters in (10, 200))
    faces = printed(f'card C\n  has word = ""\n  face\n    stat word\ndeck d of C\n  | word |\n{rows}')
    assert [face.fit.overflows for face in faces] == [False, True]


def test_a_show_text_that_changes_is_the_status_and_is_not_printed():
    rules = game("""
        card Pot
          has size: number
          track level = 0
          show "{level}/{size}"
        deck pots of Pot, open
          | size |
          | 9    |
        phase main
          set first(pots).level to 4
          ask first(players) for n in 1..2
        """)
    (face,) = printed(rules)
    assert (face.title, face.status, face.corners) == ("Pot", "", (Figure("9", "size"),))
    assert live(rules.start(seed=1), "Pot").status == "4/9"


UNITS = """
    piece Unit
      has max_hp = 4
      track hp = max_hp
      face
        colour "red"
        picture "art/{name}.png"
        bar hp of max_hp as "HP"
        status if hp < max_hp then "hurt" else ""
        text "A unit."
    piece Boss extends Unit
      face
        colour "#0F0"
        corner 20 as "points"
    deck bosses of Boss, open
      piece "Ogre"
      piece "Imp"
        face
          title "The Imp"
          text ""
    phase main
      subtract 3 from first(bosses).hp
      ask first(players) for n in 1..2
    """


def test_each_part_comes_from_the_most_specific_face_that_gives_it():
    ogre, imp = printed(UNITS)
    assert (ogre.title, ogre.paragraphs, ogre.picture) == ("Ogre", (Paragraph("A unit."),), "art/Ogre.png")
    assert (imp.title, imp.paragraphs, imp.picture) == ("The Imp", (), "art/Imp.png")
    assert ogre.colour == imp.colour == "#00ff00"
    assert ogre.corners == imp.corners == (Figure("20", "points"),)


def test_a_bar_and_a_status_are_for_the_table():
    at_table, in_print = live(game(UNITS).start(seed=1), "Ogre"), printed(UNITS)[0]
    assert (at_table.stats, at_table.status) == ((Figure("1/4", "HP", 25),), "hurt")
    assert (in_print.stats, in_print.status) == ((Figure("4", "HP"),), "")
    assert len({at_table, in_print, live(game(UNITS).start(seed=2), "Ogre")}) == 2


@pytest.mark.parametrize(
    "face",
    [
        "",
        "face\n    stat mark\n    stat 1",
        'face\n    title "{self}"\n    status "{mark}"\n    footer first(holder.hand).name\n    stat 1 as "{mark}"',
        'face\n    if mark > 7\n      colour "red"\n    picture "{mark}.png"',
        'face\n    corner 10 / (mark - 7)\n    text holder.hand\n    explain ["{mark}"]',
    ],
)
def test_two_games_that_differ_in_a_secret_give_a_rival_the_same_face(face):
    def seen_by(reader, mark, held):
        rules = game(
            f'card Spy\n  track mark = 0, private\n  show "spy {{mark}}"\n  {face}\n'
            'deck spies of Spy\n  card "Agent"\n  card "Ann"\n  card "Bob"\n'
            "player\n  zone front of Spy\n  zone hand of Spy, private\n"
            "phase main\n  let p = first(players)\n  draw spy from spies to p.front\n"
            f'  set spy.mark to {mark}\n  move named(spies, "{held}") to p.hand\n  ask p for n in 1..2\n'
        )
        return live(rules.start(seed=1), "Agent", reader)

    assert seen_by(1, 7, "Ann") == seen_by(1, 8, "Bob")
    assert seen_by(0, 7, "Ann") != seen_by(0, 8, "Bob")


def test_an_author_is_shown_the_face_of_a_hidden_card():
    played = load("game_of_bones").start(seed=1)
    revealed = list(played.state.revealed)
    assert live(played, "Skeleton", reader=None).picture.startswith("pictures/")
    assert played.state.revealed == revealed


@pytest.mark.parametrize(
    ("line", "words"), [("footer 1 / n", "divides by zero"), ("colour paint", "no colour 'red;top:0'")]
)
def test_a_mistake_keeps_the_lines_before_it(line, words):
    (face,) = printed(f"""
        card Tile
          has n = 0
          has paint = "red;top:0"
          face
            corner 5
            {line}
        deck tiles of Tile
          card "T"
        """)
    assert (face.corners, face.colour) == ((Figure("5"),), "")
    assert words in face.mistake


def test_a_variant_can_replace_or_remove_a_face():
    replaced = load_text('variant "V" of "game_of_bones"\nreplace face Bone\n  title "Rib"\n  corner 2 * value')
    assert [(face.title, face.corners[0].value, face.picture) for face in printed(replaced)[:2]] == [
        ("Rib", "2", ""),
        ("Rib", "4", ""),
    ]
    first = printed(load_text('variant "V" of "game_of_bones"\nremove face Bone'))[0]
    assert (first.plain, first.corners, first.picture) == (True, (Figure("1"),), "")


def test_longer_text_gets_smaller_type_until_it_cannot_fit():
    rows = "".join(f"  | C{words} | {'word ' * words} |\n" for words in (5, 80, 180, 600))
    fits = [face.fit for face in printed(f"card C\ndeck d of C\n  | name | description |\n{rows}")]
    assert fits[0].text > fits[1].text > fits[2].text
    assert [fit.overflows for fit in fits] == [False, False, False, True]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(each.full_name, marks=[pytest.mark.slow] * (each.game == "too_many_bones"))
        for each in bundled()
        if not each.is_variant or each.name in ("wild_bones", "companions")
    ],
)
def test_every_face_in_a_bundled_game_is_drawn_without_a_mistake(name):
    rules, random, faces = load(name), Random(1), set()
    played = rules.start(seed=1)
    for _ in range(150):
        sight = Sight(rules.engine, played.state, 0)
        faces |= {face_of(sight, thing) for thing in sight.things() if thing.zones or random.random() < 0.3}
        if played.over:
            break
        played.choose(random.choice(played.choices))
    assert [face.mistake for face in faces if face.mistake] == []
    assert all(read_picture(rules.rulebook.folders, face.picture).data for face in faces if face.picture)
    assert faces


def test_a_named_card_with_one_number_keeps_both():
    faces = printed("""
        card Card
          has power: number
        deck court of Card
          | name      | power |
          | Guard     | 1     |
          | King      | 6     |
          | Apollo 13 | 1     |
        """)
    assert [(face.title, face.corners[0].value, face.plain) for face in faces] == [
        ("Guard", "1", False),
        ("King", "6", False),
        ("Apollo 13", "1", False),
    ]


def test_the_field_that_names_the_picture_is_not_printed_as_text():
    (face,) = printed("""
        card Card
          has art = "art/fox.png"
          has home = "wood"
          face
            picture art
        deck pack of Card
          card "Fox"
        """)
    assert (face.picture, face.paragraphs) == ("art/fox.png", (Paragraph("wood", "Home:"),))
