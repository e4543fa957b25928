import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from pygments.token import Comment, Error, Keyword, Name, String, Text

from rulebones.grammar.highlight import RulesLexer

TESTS = Path(__file__).parent.parent


def words(text, sort):
    return [value for token, value in RulesLexer().get_tokens(text) if token in sort and value.strip()]


@pytest.mark.parametrize("path", sorted((TESTS / "examples").glob("*.rules")), ids=lambda path: path.stem)
def test_every_character_of_an_example_is_known_and_kept(path):
    text = path.read_text(encoding="utf-8")
    assert "".join(value for _, value in RulesLexer().get_tokens(text)) == text
    assert words(text, Error) == words(text, Text) == []


@pytest.mark.parametrize(
    ("line", "keywords", "names"),
    [
        ("when play with self as card", ["when", "with", "self", "as"], ["play", "card"]),
        ("roll roll as roll", ["roll", "as"], ["roll", "roll"]),
        ("move top to deck, on top", ["move", "to", "on top"], ["top", "deck"]),
        ("rule: instead of turn if not end", ["rule", "instead of", "if", "not"], ["turn", "end"]),
        ('say "to {if a then f("in") else b} of"', ["say", "if", "then", "else"], ["a", "f", "b"]),
        ('say "open {a\nlet total = 1', ["say", "let"], ["a", "total"]),
    ],
)
def test_a_keyword_is_coloured_only_where_it_is_one(line, keywords, names):
    assert (words(line, Keyword), words(line, Name)) == (keywords, names)


def test_a_hash_in_a_text_or_a_cell_starts_no_comment():
    text = 'say "#1"  # one\n| #2 | b |  # two\n  "About {this}."\n'
    assert words(text, Comment) == ["# one", "# two"]
    assert words(text, String.Doc) == ['"About {this}."']


def test_pygments_is_told_of_the_lexer():
    project = tomllib.loads((TESTS.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ((name, target),) = project["entry-points"]["pygments.lexers"].items()
    assert EntryPoint(name, target, "pygments.lexers").load() is RulesLexer
