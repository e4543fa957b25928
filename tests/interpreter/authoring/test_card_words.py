"""The words for card games and tables of values, in each tool that reads a rulebook or shows a game."""

import pytest

from rulebones.interpreter import RulebookError, load, load_text, resume
from rulebones.interpreter.authoring.editor.analysis import Analysis
from rulebones.interpreter.authoring.editor.completion import complete
from rulebones.interpreter.authoring.editor.cursor import referent_at
from rulebones.interpreter.authoring.editor.signatures import signature
from rulebones.interpreter.game.records import position
from rulebones.interpreter.loading import load_rulebook, rulebook_from_text
from rulebones.interpreter.loading.diff import diff
from rulebones.interpreter.loading.listing import listing
from rulebones.interpreter.loading.markdown import markdown
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.odds import odds
from rulebones.interpreter.playtest.testing.mutants import mutants_of
from rulebones.interpreter.session import Opening, Preferences, Session
from rulebones.interpreter.session.narration import story
from rulebones.interpreter.session.timeline import Timeline

RULES = """game "All"
  players 2
enum Suit: red, blue
card Card
  has suit = red
  has rank = 0
  has price: table of Suit to number
deck stock of Card, refilled from spent
  card "{suit} {rank}" for suit in Suit for rank in 1..3
deck supply of Card, in piles
  card "Coin" with copies = 5 * count(players), price = [blue: 2]
    when take
      add 1 to p.tally[suit]
  card "Gem" with copies = 3
    rule: forbid take with self as card if empty(p.tally)
      "Take a coin first."
zone spent of Card
player
  zone hand of Card, private, in play
  track tally: table of Suit to number
phase main
  shuffle stock
  take turns as p
    do turn(p)
    if copies(supply, "Gem") is 0
      break
phase turn(p: Player)
  deal 2 from stock to q.hand for q in players, from bottom
  move q.hand to next_player(q).hand for q in players
  for card in p.hand, together
    move card to spent
  ask p
action take "take {card}" during turn
  choose card in supply
  move card to p.hand
"""


def played(*labels):
    game = load_text(RULES).start(seed=1)
    for label in labels:
        game.choose(label)
    return game


def test_a_save_goes_on_as_the_game_would(tmp_path):
    game = played("take Coin", "take Coin", "take Gem", "take Coin")
    game.save(tmp_path / "game.json")
    resumed = resume(tmp_path / "game.json")
    for each in game, resumed:
        each.choose("take Gem")
    assert position(resumed.state) == position(game.state)
    assert position(game.state)["piles"] == {"supply": [10 - 3, 3 - 2]}


def test_a_view_has_tables_as_objects_and_the_size_of_each_pile():
    view = played("take Coin").view(0)
    assert view["players"][0]["values"]["tally"] == {"red": 1}
    assert [(card["name"], card["copies"]) for card in view["zones"]["supply"]] == [("Coin", 9), ("Gem", 3)]


def test_why_not_cites_the_card_s_own_rule():
    session = Session(Opening(Timeline.of(played(), [{}] * 2, checking=False), Preferences()), bot_named)
    assert "Take a coin first." in str(session.seen_by(0).why_not("take Gem"))


def test_odds_of_a_condition_on_a_pack():
    found = odds(load_text(RULES), "2 from stock: count(distinct(card.rank for card in drawn)) is 1")
    assert (found.chance.numerator, found.chance.denominator) == (1, 5)  # one of the other five has the same rank


def test_the_listing_is_the_same_game():
    rulebook = rulebook_from_text(RULES)
    text = listing(rulebook)
    assert 'card "blue 2" with suit = blue, rank = 2' in text and "when take\n" in text
    assert not diff(rulebook, rulebook_from_text(text))


def test_the_markdown_lists_a_pack_s_cards_and_says_whose_a_rule_is():
    text = markdown(rulebook_from_text(RULES))
    assert "| blue 3 | blue | 3 |" in text and "(after take of it)" in text


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ("extend enum Suit: gold", ["changed Suit", *(f"added stock.gold {rank}" for rank in (1, 2, 3))]),
        ('remove card "red 1"', ["removed stock.red 1"]),
        ('extend card "blue 3" with rank = 9', ["changed stock.blue 3"]),
        ('extend deck stock\n  card "Joker {n}" for n in 1..2', ["added stock.Joker 1", "added stock.Joker 2"]),
        ("remove rule Coin.after_take", ["removed supply.Coin.after_take"]),
        ('extend card "Gem"\n  when take\n    say "Shiny."', ["added supply.Gem.after_take"]),
        ("replace rule Coin.after_take: before take with self", ["changed supply.Coin.after_take"]),
    ],
)
def test_a_variant_and_its_diff(patch, expected, tmp_path):
    (tmp_path / "base.rules").write_text(RULES)
    (tmp_path / "v.rules").write_text(f'variant "V" of "base.rules"\n{patch}\n')
    changes = diff(load_rulebook(tmp_path / "base.rules"), load(tmp_path / "v.rules").rulebook)
    assert [f"{each.change} {each.name}" for each in changes] == expected


def test_replacing_a_when_says_how():
    with pytest.raises(RulebookError, match="replace rule after_play: after play with self"):
        load_text('variant "V" of "fiefdom"\nextend card "Pyre"\n  replace when play\n    say "No."\n')


def test_a_mutant_of_a_pack_names_the_card_s_own_number():
    changes = [mutant.change.words for mutant in mutants_of(rulebook_from_text(RULES))]
    assert "`3` → `4`" in changes and not any(change.startswith("`1..3` → `4") for change in changes)


def test_mutation_reaches_each_word():
    changes = {(each.change.span.line, each.change.words) for each in mutants_of(rulebook_from_text(RULES))}
    for written, words in [
        ("refilled from", "`, refilled from spent` dropped"),
        ("[blue: 2]", "`2` → `3`"),
        ("when take", "rule dropped"),
        ("break", "line dropped"),
        ("from bottom", "`, from bottom` dropped"),
        ("next_player(q)", "line dropped"),
        (", together", "`, together` dropped"),
    ]:
        assert (RULES[: RULES.index(written)].count("\n") + 1, words) in changes


def at(cursor):
    above = RULES[: RULES.index(cursor.replace("‸", "")) + cursor.index("‸")].split("\n")
    return len(above), len(above[-1]) + 1


@pytest.mark.parametrize(
    ("cursor", "expected"),
    [
        ("p.‸tally[suit]", "track Player.tally: table of Suit to number"),
        ("refilled from ‸spent", "zone spent: zone of Card"),
        ("when ‸take", "action take(card: Card) during turn"),
        ("with self as ‸card", "card: Card"),
        ("for ‸rank in 1..3", "has Card.rank: number"),
        ("next_player(‸q)", "q: Player"),
        ("‸copies(supply", "copies(things, name)"),
    ],
)
def test_hover(cursor, expected, tmp_path):
    path, (line, column) = tmp_path.resolve() / "g.rules", at(cursor)
    referent = referent_at(Analysis(path, {path: RULES}), path, RULES.split("\n")[line - 1], line, column)
    assert signature(referent) == expected


@pytest.mark.parametrize(
    ("cursor", "expected"),
    [
        ("    ‸when take", "when"),
        ("      ‸break", "break"),
        ("when ‸take", "take"),
        ("refilled from ‸spent", "spent"),
        ("with self as ‸card", "card"),
        ("p.tally[‸suit]", "blue"),
    ],
)
def test_completion(cursor, expected, tmp_path):
    path = tmp_path.resolve() / "g.rules"
    assert expected in [
        each.label for each in complete(Analysis(path, {path: RULES}), {path: RULES}, path, *at(cursor))
    ]


def test_the_log_does_not_list_the_discards_that_refill_a_deck():
    lines = story(played("take Coin"), 0)
    assert "stock is refilled from spent" in lines and not any(line.startswith("From spent") for line in lines)


BALLOT = """game "Vote"
  players 3
card Card
zone urn of Card, hidden
zone tally of Card, open, refilled from urn
player
  deck hand of Card, private
    card "Yes"
    card "No"
phase main
  for p in players
    ask p for c in p.hand, secretly
    move c to urn
  COUNT
  ask first(players) for k in 1..2
"""


@pytest.mark.parametrize("count", ["move urn to tally, shuffled", "peek 3 from tally as votes"])
def test_a_zone_that_is_shuffled_into_sight_keeps_its_old_order_secret(count):
    game = load_text(BALLOT.replace("COUNT", count)).start(seed=1)
    for vote in "Yes", "Yes", "No":
        game.choose(vote)
    kept = {tuple(game.resample(0, seed=seed).evaluate("[first(p.hand) for p in players]")) for seed in range(12)}
    assert kept == {("No", "No", "Yes"), ("No", "Yes", "No")}
