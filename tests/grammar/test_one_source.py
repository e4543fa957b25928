"""`rules.lark` is the only place that lists the syntax, and it agrees with the nodes."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from typing import get_args

import pytest
from attrs import fields

from rulebones.grammar import nodes
from rulebones.grammar.diagnostics import RulebookError
from rulebones.grammar.parser import parse_file
from rulebones.grammar.reading.builders import builder_of
from rulebones.grammar.reading.lines import parse_line, parse_line_as_one_of
from rulebones.grammar.reading.scanner import scan
from rulebones.grammar.source import Source
from rulebones.grammar.syntax import grammar_text, syntax
from rulebones.grammar.syntax.blocks import line_alternatives
from rulebones.grammar.syntax.bnf import Bnf, is_block
from rulebones.grammar.syntax.derive import derive

NODES = {each for each in vars(nodes).values() if isinstance(each, type) and issubclass(each, nodes.Node)}
NODES -= {nodes.Node, nodes.Described}
UNIONS = (nodes.Statement, nodes.Expression, nodes.Declaration, nodes.Direction)

# What the assembler makes of several lines, and lines that a builder accepts only with certain words in them.
ASSEMBLED = """
remove rule r
former rule "A".r with x = 1
deck d of K from "a.csv"
  read column A as x
  skip column A
  skip rows if column A is "a"
  | a |
phase p
  if a
    do b
"""


@pytest.fixture(scope="module")
def bnf():
    return Bnf(grammar_text())


def sentences(bnf):
    """For each alternative of each rule, a short line that uses it."""
    lines = [each for each in line_alternatives(bnf, filter(is_block, bnf.rules)) if each.name != "table"]
    waiting, seen = [((), each, ()) for each in lines], set()
    for before, alternative, after in waiting:
        symbols = alternative.symbols
        yield " ".join(bnf.shortest((*before, *symbols, *after)))
        for at, symbol in enumerate(symbols):
            if symbol in bnf.rules and (alternative.rule, symbol) not in seen and not is_block(symbol):
                seen.add((alternative.rule, symbol))
                around = (*before, *symbols[:at]), (*symbols[at + 1 :], *after)
                waiting += [(around[0], each, around[1]) for each in bnf.rules[symbol]]


@pytest.fixture(scope="module")
def built(bnf):
    """The classes of the nodes that the sentences of the grammar give, at any depth."""
    lines = []
    for sentence in sentences(bnf):
        (line,) = scan(Source("a.rules", sentence))
        with suppress(RulebookError):
            lines.append(parse_line(line.tokens).node)
        if parsed := parse_line_as_one_of(line.tokens, frozenset(syntax().lines)):
            lines.append(parsed.node)
    trees = [*lines, parse_file(Source("a.rules", ASSEMBLED))]
    return {type(node) for tree in trees for node in nodes.walk(tree)}


def names(classes):
    return sorted(each.__name__ for each in classes)


def test_a_grammar_rule_builds_every_node(built):
    assert names(NODES - built) == [], "no rule of rules.lark builds these nodes"


def test_every_node_is_in_its_union():
    """A node that is in no union must be a part that another node's field names."""
    in_unions = {each for union in UNIONS for each in get_args(union)}
    written = " ".join(str(field.type) for each in NODES for field in fields(each))
    parts = {each for each in NODES if each.__name__ in "".join(c if c.isalnum() else " " for c in written).split()}
    assert names(NODES - in_unions - parts - {nodes.File}) == [], "add these nodes to their union"
    assert names(set(nodes.Described.__subclasses__()) & NODES - set(get_args(nodes.Declaration))) == []


def test_every_statement_rule_builds_a_statement(bnf):
    lines = (
        scan(Source("a.rules", " ".join(bnf.shortest(each.symbols)))) for each in line_alternatives(bnf, ["statement"])
    )
    classes = {type(parse_line(line.tokens).node) for (line,) in lines}
    assert names(classes - set(get_args(nodes.Statement))) == ["Branch", "Else"], "only these two are parts of an If"


def test_every_line_rule_has_a_builder():
    assert [rule for rule in syntax().lines if rule != "table" and builder_of(rule) is None] == []


def test_the_literal_types_of_nodes_list_the_grammar_s_words():
    tokens, phrases = syntax().tokens, syntax().phrases
    assert set(get_args(nodes.Visibility)) == set(tokens["visibility"])
    assert set(get_args(nodes.CueVerb)) == syntax().first_words["cue"]
    assert set(get_args(nodes.Timing)) == phrases.after_colon - {"modify", "at end"}
    operators = {word for operator in get_args(nodes.Operator) for word in operator.split()}
    assert operators == set(tokens["binary"]) - {"==", "!="}


def test_a_usage_for_a_word_that_starts_no_line_is_refused():
    with pytest.raises(ValueError, match="juggle"):
        derive(grammar_text() + "// usage: juggle things\n")


CHANGES = {
    # A statement with a word of its own in it, one that needs a block, and a switch.
    '    | "shuffle" expression': """    | "toss" expression "into" expression -> add_to
    | "whilst" expression body_block -> while_
    | "shuffle" expression""",
    '| "optional" |': '| "optional" | "at" "leisure" |',
    '| "self"': '| "self" | "nil"',
    # A block that holds another line, and another way to write a table's ruler.
    "description* cue* DEDENT": "description* (cue | note)* DEDENT",
    "/:?-+:?/": "/:?[-=]+:?/",
}

PROGRAM = r"""
import json, sys
from pathlib import Path
import rulebones.grammar.syntax
rulebones.grammar.syntax.GRAMMAR_FILE = Path(sys.argv[1])

from pygments.token import Keyword
from rulebones.grammar.highlight import RulesLexer
from rulebones.grammar.naming import member_names
from rulebones.grammar.parser import expand_semicolons, parse_file, parse_tolerantly
from rulebones.grammar.printer import print_file
from rulebones.grammar.source import Source
from rulebones.interpreter.authoring.editor.analysis import Analysis
from rulebones.interpreter.authoring.editor.completion import complete
from rulebones.interpreter.authoring.editor.cursor import usage_at

def parsed(text):
    return parse_file(Source("a.rules", text))

def errors(text):
    return [f"{each.message} / {each.hint}" for each in parse_tolerantly(Source("a.rules", text))[1]]

def completions(lines):
    path, text = Path(sys.argv[1]).with_name("g.rules"), 'game "G"\ntrack pot = 0\nphase main\n' + lines
    texts, rows = {path: text}, text.split("\n")
    return [each.label for each in complete(Analysis(path, texts), texts, path, len(rows), len(rows[-1]) + 1)]

def coloured(line):
    return [text for token, text in RulesLexer().get_tokens(line) if token in Keyword]

print(json.dumps({
    "parsed": print_file(parsed("phase p\n  whilst a\n    toss b into c")),
    "misspelt": errors("phase p\n  tosss b into c"),
    "unfinished": errors("phase p\n  toss b"),
    "misplaced": errors("toss b into c"),
    "no block": errors("phase p\n  whilst a"),
    "reserved": errors("track nil = 1"),
    "held": errors("phase p\n  do a\n    note 1"),
    "ruler": len(parsed("deck d of K\n  | a |\n  |===|\n  | 1 |").declarations[0].contents[0].rows),
    "action": member_names("", parsed('action "nil desperandum"').declarations),
    "one line": expand_semicolons("whilst a; toss b into c"),
    "coloured": coloured("toss b into nil") + coloured("ask a, at leisure"),
    "hover": usage_at("  toss b into c", 4),
    "at the start": completions("  "),
    "under do": completions("  do main\n    "),
    "value": completions("  toss po"),
    "later": completions("  toss 1 "),
    "switch": completions("  ask first(players), "),
}))
"""


@pytest.mark.slow
def test_what_is_added_to_a_copy_of_the_grammar_shows_up_everywhere(tmp_path):
    text = grammar_text()
    for old, new in CHANGES.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (copy := tmp_path / "rules.lark").write_text(text, encoding="utf-8")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", PROGRAM, copy], capture_output=True, text=True, env=environment)
    assert done.stderr == ""
    seen = json.loads(done.stdout)
    assert seen["parsed"] == "phase p\n  while a\n    add b to c\n"
    assert seen["misspelt"] == ["a line cannot start with 'tosss' / Did you mean 'toss'?"]
    assert seen["unfinished"] == ["the line ends where 'into' should come / The form is: toss value into value"]
    assert seen["misplaced"] == [
        "'toss' cannot stand at the left margin / Indent it under a phase, an action or a rule."
    ]
    assert seen["no block"] == ["nothing is indented under this 'whilst' / Indent the lines that belong to it."]
    assert seen["reserved"][0].startswith("'nil' cannot be a name")
    assert (seen["held"], seen["ruler"], seen["action"]) == ([], 1, ["desperandum"])
    assert seen["one line"] == "whilst a\n  toss b into c"
    assert seen["coloured"] == ["toss", "into", "nil", "ask", "at leisure"]
    assert seen["hover"] == "toss value into value"
    assert {"toss", "whilst"} <= set(seen["at the start"]) and "note" in seen["under do"]
    assert {"pot", "nil"} <= set(seen["value"]) and seen["later"] == ["into"] and "leisure" in seen["switch"]
