"""Statements on one line, as the prompt's `do` and a scenario's `edit` take them."""

import pytest

from rulebones.grammar.parser import expand_semicolons


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("say 1;; say 2 ; ", ["say 1", "say 2"]),
        ("for p in players; if p.out; say 1; say 2", ["for p in players", "  if p.out", "    say 1", "    say 2"]),
        ("take turns as p; say p", ["take turns as p", "  say p"]),
        ("if(a); do b; say 1", ["if(a)", "  do b", "  say 1"]),
        (r'say "a;\";b"; say 2', [r'say "a;\";b"', "say 2"]),
        ('say "{f("a;b")};"; say 2', ['say "{f("a;b")};"', "say 2"]),
        ("say \u201ca;b\u201d; say 2", ["say \u201ca;b\u201d", "say 2"]),
        ("say 1 # it's one; say 2", ["say 1 # it's one", "say 2"]),
        ("# if so; say 2", ["# if so", "say 2"]),
        ("say 1.5; say 2", ["say 1.5", "say 2"]),
        ('say 1; say "open; say 2', ["say 1", 'say "open; say 2']),
        ('say "{a; say 2', ['say "{a; say 2']),
    ],
)
def test_a_semicolon_outside_a_text_ends_a_statement(line, lines):
    assert expand_semicolons(line).split("\n") == lines


def test_endless_blocks_do_not_make_the_text_grow_quadratically():
    assert len(expand_semicolons("if a;" * 3000)) < 3000 * 300
