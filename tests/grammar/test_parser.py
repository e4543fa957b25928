from pathlib import Path

import pytest

from rulebones.grammar import nodes
from rulebones.grammar.nodes import Argument, Binary, Call, Conditional, Name, Number, Text, Unary
from rulebones.grammar.parser import parse_block, parse_expression, parse_file
from rulebones.grammar.source import NOWHERE, Source

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.rules"))
a, b, c = map(Name, "abc")


def expression(text):
    return parse_expression(Source("test", text))


def file(text):
    return parse_file(Source("test", text))


def block(text):
    return parse_block(Source("test", text))


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a - b - c", Binary("-", Binary("-", a, b), c)),
        ("a + b * c", Binary("+", a, Binary("*", b, c))),
        ("not a is b", Unary("not", Binary("is", a, b))),
        ("a not in 1..2", Binary("not in", a, Binary("..", Number(1), Number(2)))),
        ("a + if b then 1 else c", Binary("+", a, Conditional(b, Number(1), c))),
        ("a.b(c = -1)", Call(b, (Argument(Unary("-", Number(1)), c),), a)),
        (r'"# \{a\} \" \\ \n {a}"', Text(('# {a} " \\ \\n ', a))),
        ('"{a("{b}!")}"', Text((Call(a, (Argument(Text((b, "!"))),)),))),
    ],
)
def test_expression(text, tree):
    assert expression(text) == tree


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("a or b and not c", "a or (b and (not c))"),
        ("-a.b * c % 2", "((-(a.b)) * c) % 2"),
        ("a + 1..b - 1", "(a + 1)..(b - 1)"),
        ("if a then b else c + 1 is 2 or d", "if a then b else (((c + 1) is 2) or d)"),
        ("if a then 1 else if b then 2 else 3", "if a then 1 else (if b then 2 else 3)"),
        ("min(a, if c then 1 else 2,)", "min(a, (if c then 1 else 2))"),
        ("take(x for x in xs by x, 2)", "take([x for x in xs by x], 2)"),
        ("[x for x in if a then b else c if d]", "[x for x in (if a then b else c) if d]"),
        ("(x for x in xs)", "[x for x in xs]"),
        ("[a,  # first\n\nb,\n]", "[a, b]"),
        ("a == b or a != c", "a is b or a is not c"),
    ],
)
def test_how_an_expression_groups(text, bracketed):
    assert expression(text) == expression(bracketed)


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ('game "G"\nplayers 2', 'game "G"\n  players 2'),
        ('game "G" with players 2 to 4', 'game "G"\n  players 2 to 4'),
        ('game "G"\n  players 2\n  "One."\n  "Two."', 'game "G"\n  "One. Two."\n  players 2'),
        ('  game "G"\n  phase p\n    say 1', 'game "G"\nphase p\n  say 1'),
        (
            'variant "V" of "g"\n  conflicts with "a"\nconflicts with "b"',
            'variant "V" of "g"\n  conflicts with "a", "b"',
        ),
        ("rule r: after e, priority -1 if a", "rule r: after e if a, priority -1"),
        ("rule: modify d to 1, priority 2, if a", "rule: modify d to 1 if a, priority 2"),
        ("enum E: a, b,", "enum E: a, b"),
        ("phase p(a: number,\nb = 1,\n)\n  do q()", "phase p(a: number, b = 1)\n  do q"),
        ("phase p()", "phase p"),
        ("extend K\n  has n = 1", "extend card K\n  has n = 1"),
        ("extend Player", "extend player"),
        ("extend d\n  | n |", "extend deck d\n  | n |"),
        ('extend d\n  remove card "A"', 'extend deck d\n  remove card "A"'),
        ("option n = -1, from -3..3", "option n = -1, from -3 to 3"),
        ("die d: +1, 2 hit", "die d: 1, hit 2"),
        ("grid g of K, in play, open, 2 by 3", "grid g of K, 2 by 3, open, in play"),
        ("define d\n  give 1", "define d = 1"),
        ("scenario s\n  with a = 1\n  with b = 2", "scenario s with a = 1, b = 2"),
        ("scenario s\n  do p\n    rolls 3, hit 2", 'scenario s\n  do p\n    rolls "3", "hit 2"'),
        (
            'deck d of K\n  card "A", uses u, with a = 1\n    uses v(1)\n    with b = 2',
            'deck d of K\n  card "A" with a = 1, b = 2 uses u, v(1)',
        ),
        ("phase p\n  ask a for x in xs if x > 1", "phase p\n  ask a for x in [x for x in xs if x > 1]"),
        ('phase p\n  ask a, optional, "Well?"', 'phase p\n  ask a "Well?", optional'),
        ("phase p\n  if a\n    # nothing yet", 'phase p\n  if a\n    "Nothing yet."'),
        ("deck d of K\n  |a|b\n  |:-|-:|\n  |1  # short", "deck d of K\n  | a | b |\n  | 1 |   |"),
        ("deck d of K\n  | a |\n  | 1 | # x | y\n\n  | 2 |", "deck d of K\n  | a |\n  | 1 |\n  | 2 |"),
    ],
)
def test_other_ways_to_write_the_same(text, usual):
    assert file(text) == file(usual)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ('define a = 1\n  "One {brace."', nodes.Define(a, (), (nodes.Give(Number(1)),), description="One {brace.")),
        ("set a to b", nodes.SetOption(a, b)),
        ("option a = none, from b", nodes.Option(a, nodes.Nothing(), deck=b)),
        ("die a: blank, b + -1", nodes.Die(a, (nodes.Face(()), nodes.Face((nodes.Mark(b, 1), nodes.Mark(None, -1)))))),
        ("replace has a.b = c", nodes.Replace(nodes.Value("has", b, first=c), a)),
        ('replace show a "{b}"', nodes.Replace(nodes.Show(Text((b,))), a)),
        ('replace card "a" in b', nodes.Replace(nodes.Entry("card", a), b)),
        ("remove rule a.b", nodes.Remove("rule", b, a)),
        ("remove show a", nodes.Remove("show", None, a)),
        ('remove card "a" from b', nodes.Remove("card", a, b)),
        ("extend ability a", nodes.Extend(nodes.Ability(a, (), Name("")))),
        ('extend deck a from "b"', nodes.Extend(nodes.Zone("deck", a, None, file=Text(("b",))))),
    ],
)
def test_declaration(text, tree):
    assert file(text).declarations == (tree,)


def test_a_block_joins_else_to_its_if():
    say = (nodes.Say(c),)
    assert block("if a\n  say c\nelse if b\n  say c\nelse\n  say c\nsubtract a from b") == (
        nodes.If((nodes.Branch(a, say), nodes.Branch(b, say)), say),
        nodes.Change("subtract", b, a),
    )


def cells(text):
    tables = file("deck d of K\n" + text).declarations[0].contents
    return [[[cell.text for cell in row.cells] for row in (table.header, *table.rows)] for table in tables]


def test_a_cell_may_hold_a_hash_a_quote_or_a_bar():
    assert cells('  | a | b |\n  | #1 "(x | y \\| z |  # note') == [[["a", "b"], ['#1 "(x', "y | z"]]]


def test_a_header_after_a_gap_starts_another_table():
    assert cells("  | name |\n  | A |\n\n  | name | n |\n  | B | 1 |") == [
        [["name"], ["A"]],
        [["name", "n"], ["B", "1"]],
    ]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("run", ["first", "cached"])
def test_every_span_marks_its_own_node(path, run):
    source = Source(path.name, path.read_text(encoding="utf-8"))
    tree = parse_file(source)
    everything = list(nodes.walk(tree))
    assert len({id(node) for node in everything}) == len(everything)
    assert not {id(node) for node in everything} & {id(node) for node in nodes.walk(parse_file(source))}
    for node in everything:
        assert node.span is not NOWHERE and node.span.source is source, node
        if isinstance(node, Name):
            assert node.text in (node.span.text.strip('"'), "Player")
        elif isinstance(node, nodes.Cell):
            assert node.span.text == node.text
        elif isinstance(node, nodes.Comprehension):
            assert expression(f"({node.span.text})") == node
        elif isinstance(node, nodes.Expression):
            assert expression(node.span.text) == node
