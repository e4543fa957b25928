"""The files in cases/ hold small rulebooks between `# ---` lines.

`# error: WORDS` on a line says that it has a mistake whose message or hint holds those words, and `# error at X: WORDS`
that the text marked is X. A missing error and a surplus one both fail.
"""

import re
from pathlib import Path

import pytest

from rulebones.grammar import nodes
from rulebones.grammar.diagnostics import RulebookError, did_you_mean
from rulebones.grammar.parser import parse_block, parse_expression, parse_file, parse_tolerantly
from rulebones.grammar.source import Source


def cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.rules")):
        line = 1
        for text in path.read_text(encoding="utf-8").split("# ---\n"):
            yield pytest.param(Source(path.name, "\n" * (line - 1) + text), id=f"{path.stem}:{line}")
            line += text.count("\n") + 1


@pytest.mark.parametrize("source", list(cases()))
def test_each_mistake_is_reported_on_its_line(source):
    marks = {n: re.search(r"# error(?: at (\S+))?: (.*)", line) for n, line in enumerate(source.lines, 1)}
    expected = {number: mark.groups() for number, mark in marks.items() if mark}
    _, found, _ = parse_tolerantly(source)
    assert [mistake.span.line for mistake in found] == list(expected), "\n\n".join(map(str, found))
    for mistake in found:
        marked, words = expected[mistake.span.line]
        assert words in f"{mistake.message} {mistake.hint}", str(mistake)
        assert marked in (None, mistake.span.text), str(mistake)


def message(text, parse=parse_file):
    with pytest.raises(RulebookError) as error:
        parse(Source("my.rules", text))
    return str(error.value)


def test_a_message_shows_the_place_the_line_and_a_fix():
    assert message("phase main\n  shufle pile\n").split("\n") == [
        "my.rules:2:3: a line cannot start with 'shufle'",
        "    2 |   shufle pile",
        "      |   ^^^^^^",
        "Did you mean 'shuffle'?",
    ]


def test_the_mark_stands_under_its_word_after_tabs_and_wide_letters():
    assert message("phase main\n\tlet 骨 = 1.5\n").split("\n")[1:3] == [
        "    2 |   let 骨 = 1.5",
        "      |            ^^^",
    ]


def test_a_very_long_line_is_cut_around_the_mistake():
    shown = message(f'metric m = "{"x" * 5000}" + 1.5 + "{"y" * 5000}"')
    _, line, marks, _ = shown.split("\n")
    assert len(shown) < 1000
    assert line[marks.index("^") :].startswith("1.5")


@pytest.mark.parametrize("word", ["True", "False", "None"])
def test_pythons_constants_are_names_until_the_checker_misses_them(word):
    assert parse_expression(Source("", word)) == nodes.Name(word)
    assert did_you_mean(word, ["nine", "truce"]) == f"Did you mean '{word.lower()}'?"


@pytest.mark.parametrize("text", ["", "# nothing", "1 +", "a b", "| a |", '"open', "(1", "x = 1"])
def test_a_bad_expression_is_located(text):
    assert message(text, parse_expression).startswith("my.rules:1:")


def test_a_block_holds_only_statements():
    assert "'phase' cannot stand among statements" in message("say 1\nphase p", parse_block)


def tolerated(text):
    file, mistakes, words = parse_tolerantly(Source("my.rules", text))
    return file, len(mistakes), words


def clean(text):
    return parse_file(Source("clean.rules", text))


def test_a_broken_statement_drops_only_itself():
    assert tolerated("phase p\n  say 1\n  let x = y +\n  say 2\n") == (
        clean("phase p\n  say 1\n  say 2\n"),
        1,
        {"let", "x", "y"},
    )


def test_a_broken_declaration_drops_its_block():
    assert tolerated("crad K\n  has n: number\nzone z of K\n") == (
        clean("zone z of K\n"),
        1,
        {"crad", "K", "has", "n", "number"},
    )


def test_a_broken_if_takes_its_else_along():
    assert tolerated("phase p\n  if a =\n    say b\n  else\n    say c\n  say d\n") == (
        clean("phase p\n  say d\n"),
        1,
        set(),
    )


def test_a_define_is_dropped_whole_since_the_rest_might_give_nothing():
    assert tolerated("define d\n  let x = 1\n  return x\n") == (clean(""), 1, {"define", "d", "let", "x", "return"})


def test_an_open_bracket_spoils_only_its_own_line():
    file, count, _ = tolerated("phase p\n  let x = f(1\n  if a\n    say b\nphase q\n")
    assert (file, count) == (clean("phase p\n  if a\n    say b\nphase q\n"), 1)
