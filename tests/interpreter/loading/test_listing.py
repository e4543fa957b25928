import pytest
from markdown_it import MarkdownIt

from rulebones.interpreter.loading import bundled, load_rulebook, rulebook_from_text
from rulebones.interpreter.loading.diff import diff
from rulebones.interpreter.loading.listing import NothingToList, listing
from rulebones.interpreter.loading.markdown import markdown

SHEET_GAME = 'game "G"\n  players 1\ncard K\n  has max_hp = 1\ndeck d of K from "cards.csv"\n'


def assert_listing_is_the_same_game(rulebook):
    listed = rulebook_from_text(listing(rulebook))
    assert listed.diagnostics == ()
    assert diff(rulebook, listed) == []
    return listed


@pytest.mark.parametrize("name", ["game_of_bones", "grave_robbers", "wild_bones", "teams"])
def test_the_listing_of_a_bundled_rulebook_is_the_same_game(name):
    assert_listing_is_the_same_game(load_rulebook(name))


def test_a_listing_keeps_cards_that_variants_split_and_add(variant):
    body = 'replace piece "Orc" in units\nremove card "Old Owl"\nextend deck units\n  | hp |\n  | 9 |'
    assert_listing_is_the_same_game(load_rulebook(variant("a", body)))


def test_spreadsheets_are_written_in_without_their_notes(write):
    write("cards.csv", 'Name,Notes,Max HP\n"No. #1 | ""Imp"" \\ {x} (",weak,5.0\n')
    listed = assert_listing_is_the_same_game(load_rulebook(write("g.rules", SHEET_GAME)))
    [table] = listed.declarations[1].contents
    cells = [cell.text for row in (table.header, *table.rows) for cell in row.cells]
    assert cells == ["name", "max_hp", 'No. #1 | "Imp" \\ {x} (', "5"]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("size", "# base.rules:5\n#   set: a.rules:2\noption size = 3, from 1 to 9\n"),
        ("Unit", "# base.rules:9\n#   hp: a.rules:3\npiece Unit\n  has hp = 2\n"),
        ("Unit.hp", "# a.rules:3, in Unit\nhas hp = 2\n"),
        ("score", "# base.rules:39, in Player\ndefine score = 0\n"),
        ("Unit.before_turn_2", '# base.rules:16, in Unit\nrule: before turn\n  say "two"\n'),
        ("Orc", "# base.rules:30, in units\n| name | hp |\n| Orc  | 2  |\n"),
        ("old owl", '# base.rules:32, in units\npiece "Old Owl"'),
    ],
)
def test_one_name_is_listed_with_where_it_came_from(name, start, variant):
    rulebook = load_rulebook(variant("a", "set size to 3\nreplace has Unit.hp = 2"))
    assert listing(rulebook, name).startswith(start)


def test_an_unknown_name_gets_a_suggestion(write):
    with pytest.raises(NothingToList, match=r"Did you mean 'Unit\.speed'"):
        listing(load_rulebook("base.rules"), "Unit.sped")


def test_the_markdown_has_descriptions_and_card_lists(variant):
    body = 'rule calm: before turn\n  "Breathe first."\nextend deck units\n  piece "Imp" with flying = true'
    text = markdown(load_rulebook(variant("a", body)))
    assert text.startswith("# Base\n\nA game to vary.\n\nFor 2 to 4 players.\n")
    assert "**Calm** (before turn). Breathe first." in text
    assert "| name | hp | flying |\n|---|---|---|\n| Imp | 1 | yes |\n| Orc | 2 |  |\n" in text
    assert 'say "second"' in text


@pytest.mark.parametrize("words", ["<b>*a*</b> | [x](y) `c` &amp; _d_", "# big", "- item", "1. one", "> q", "---"])
def test_users_text_is_never_markup(words, write):
    write("cards.csv", f"name,max_hp\n{words},1\n")
    text = SHEET_GAME.replace('"G"\n', f'"{words}"\n  "{words}"\n')
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown(load_rulebook(write("g.rules", text))))
    inline = [[(child.type, child.content) for child in token.children] for token in tokens if token.children]
    assert inline.count([("text", words)]) == 3


@pytest.mark.slow
def test_every_bundled_game_has_a_markdown_rulebook():
    for game in (item for item in bundled() if not item.is_variant):
        assert "\n## Play\n" in markdown(load_rulebook(game.name))


def test_a_row_warns_of_a_cell_that_is_overridden(variant):
    rulebook = load_rulebook(variant("a", 'extend piece "Orc" with hp = 9\nextend piece "Elk" with flying = true'))
    rows = "  | Imp  | 1  |\n  | Orc  | 2  |  # overridden: hp = 9 (a.rules:2)\n  | Elk  | 3  |\n"
    assert rows in listing(rulebook, "units")
    assert rulebook_from_text(listing(rulebook)).declarations == rulebook.declarations
