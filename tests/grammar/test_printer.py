"""Printing a tree and parsing it again gives the same tree."""

from itertools import groupby
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulebones.grammar import nodes as n
from rulebones.grammar.parser import parse_block, parse_expression, parse_file
from rulebones.grammar.printer import print_block, print_declaration, print_expression, print_file
from rulebones.grammar.source import Source

EXAMPLES = Path(__file__).parent.parent / "examples"
seeded = settings(max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
one = st.sampled_from
flags = st.booleans()


def maybe(strategy):
    return st.none() | strategy


def some(strategy, fewest=0, most=2):
    return st.lists(strategy, min_size=fewest, max_size=most).map(tuple)


def build(node, *fields, **named):
    """Like `st.builds`, but fields that are not given keep their defaults."""
    return st.builds(lambda *args, **kwargs: node(*args, **kwargs), *fields, **named)


def described(node, *fields, **named):
    return build(node, *fields, **named, description=st.just("") | words)


def joined_text(parts):
    runs = groupby(parts, lambda part: isinstance(part, str))
    return n.Text(tuple(part for is_plain, run in runs for part in (["".join(run)] if is_plain else run)))


names = build(n.Name, one(["a", "b", "é", "in", "for", "to", "by", "is", "else", "during", "with", "uses", "blank"]))
words = st.text("ab \"{}\\#|'(\u201c\u201d", min_size=1, max_size=5)
paths = build(n.Text, st.tuples(words))
plain_types = build(n.TypeName, names)
types = st.recursive(
    plain_types,
    lambda inner: build(n.TypeName, names, inner) | build(n.TypeName, names, plain_types, inner),
    max_leaves=2,
)
leaves = names | build(n.Number, st.integers(0, 2**63 - 1)) | build(n.Flag, flags) | one([n.Nothing(), n.Self()])


def larger(inner):
    return st.one_of(
        build(n.Binary, one(n.Operator.__args__), inner, inner),
        build(n.Unary, one(["-", "not"]), inner),
        build(n.Conditional, inner, inner, inner),
        build(n.Field, inner, names),
        build(n.Call, names, some(build(n.Argument, inner, maybe(names))), maybe(inner)),
        build(n.ListOf, some(inner)),
        build(n.Comprehension, inner, some(build(n.Clause, names, inner, maybe(inner)), 1), maybe(inner)),
        build(n.TableOf, some(build(n.Pair, inner, inner), 1)),
        build(n.TableOf, some(build(n.Pair, inner, inner), 1, 1), some(build(n.Clause, names, inner, maybe(inner)), 1)),
        build(n.Lookup, inner, inner),
        some(words | inner, most=3).map(joined_text),
    )


values = leaves | larger(leaves)
texts = some(words | names).map(joined_text)
arguments = some(build(n.Argument, values, maybe(names)))
setups = some(build(n.Argument, values, names))
switches = dict.fromkeys(("if_able", "optional", "until_done", "unless_forced", "secretly"), flags)
asks_for = build(n.Ask, values, names, values, maybe(texts), fewest=values, most=maybe(values), **switches)
clauses = build(n.Clause, names, values, maybe(values))
simple = st.one_of(
    build(n.Let, names, values, maybe(types)),
    build(n.Change, one(["set", "add", "subtract"]), values, values),
    build(n.Do, names, arguments, maybe(names), some(build(n.Cue, one(["answer", "rolls"]), some(texts, 1)))),
    *(build(node, values) for node in (n.PassTurn, n.Give, n.Shuffle, n.Destroy, n.Reset, n.Say)),
    *(build(node, values, maybe(texts)) for node in (n.Expect, n.Require)),
    build(n.Choose, names, values, maybe(values)),
    build(n.Draw, names, values, maybe(values), flags, flags),
    build(n.Break),
    build(n.Stop, names),
    build(n.Cancel, maybe(names)),
    build(n.EndGame, maybe(values), maybe(texts)),
    build(n.Move, values, values, flags, maybe(clauses), flags),
    build(n.Deal, values, values, values, maybe(values), flags, flags, maybe(clauses)),
    build(n.Peek, values, values, names, flags),
    build(n.Reveal, values, maybe(values)),
    *(build(node, names, arguments, values, maybe(names)) for node in (n.Create, n.Grant)),
    build(n.Revoke, names, values),
    build(n.Roll, values, names, maybe(values), flags),
    build(n.Pick, names, values, flags),
    build(n.Ask, values, prompt=maybe(texts), **switches),
    asks_for,
    build(n.Display, st.just("show"), values, title=maybe(texts), caption=maybe(values)),
    build(n.Display, st.just("show"), values, title=build(n.ListOf, st.tuples(texts, texts)), caption=values),
    build(n.Display, st.just("bar"), values, values, maybe(texts)),
    build(n.Display, one(["status", "title", "picture", "colour", "footer", "back"]), values),
    build(n.Display, one(["corner", "stat", "text"]), values, title=maybe(texts)),
)


def asking_each(name, players, condition, ask, body):
    body = tuple(line for line in body if not isinstance(line, n.Note))
    return n.AskEach(name, players, condition, n.with_fields(ask, player=name), body)


def compound(inner):
    return st.one_of(
        build(n.If, some(build(n.Branch, values, some(inner)), 1), some(inner)),
        build(n.For, names, values, some(inner), maybe(values), flags),
        build(asking_each, names, values, maybe(values), asks_for, some(inner)),
        *(build(node, values, some(inner)) for node in (n.Repeat, n.While)),
        build(n.TakeTurns, names, some(inner), maybe(values), maybe(values)),
    )


bodies = some(simple)
parameters = some(build(n.Parameter, names, maybe(types), maybe(values)))
amounts = st.integers(-2, 2)
tracks = described(n.Value, st.just("track"), names, maybe(types), maybe(values), flags)
zone_flags = {"visibility": maybe(one(["open", "private", "hidden"])), "holds": maybe(values), "in_play": flags}
zone_flags |= {"in_piles": flags, "refill": maybe(names)}
triggers = st.one_of(
    described(n.Action, names, maybe(texts), some(names), maybe(values), bodies),
    described(n.Rule, maybe(names), one(n.Timing.__args__), names, maybe(values), amounts, bodies),
    described(n.Rule, maybe(names), one(n.Timing.__args__), names, with_self=st.just(True), role=maybe(names)),
    described(n.Modify, maybe(names), maybe(names), names, values, maybe(values), amounts),
)
shapes = one(["square", "rhombus", "staggered rows", "staggered columns"])
links = described(n.Link, build(n.Name, words), build(n.Name, words))
shared = st.one_of(
    triggers,
    tracks,
    described(n.Define, names, parameters, bodies),
    described(n.Zone, st.just("zone"), names, names, **zone_flags),
    described(n.Zone, st.just("grid"), names, names, rows=values, columns=values, shape=shapes, **zone_flags),
    described(n.Zone, st.just("grid"), names, names, rows=values, shape=st.just("hexagon")),
)
members = shared | described(n.Show, texts) | described(n.Value, st.just("has"), names, maybe(types), maybe(values))
members |= described(n.CardFace, bodies)
sorts = one(["card", "piece"])
cells = st.text('a1 \\|"-', max_size=3).map(lambda text: n.Cell(text.replace("--", "-a").strip()))
rows = build(n.Row, some(cells, 2))
tables = build(n.Table, rows.filter(lambda row: row.cells[0].text != "-"), some(rows))
entries = described(n.Entry, sorts, build(n.Name, words), setups, some(build(n.Use, names, arguments)), some(members))
enums = described(n.Enum, names, some(names, 1))
strategies = described(n.Strategy, names, some(build(n.Prefer, names, values, maybe(names), maybe(values))))
removals = described(n.Remove, one(["rule", "has"]), names, maybe(names)) | described(
    n.Remove, one(["show", "face"]), st.none(), maybe(names)
)
whole = st.one_of(
    shared,
    enums,
    strategies,
    described(n.Zone, st.just("deck"), names, names, file=maybe(paths), contents=some(tables | entries, most=3)),
    described(n.Zone, st.just("deck"), names, names, shape=st.just("map"), contents=some(links)),
    described(n.Kind, sorts, names, maybe(names), some(members)),
    described(n.Kind, st.just("player"), st.just(n.Name("Player")), members=some(members)),
    described(n.Include, words),
    described(n.Option, names, values, maybe(types), deck=maybe(names)),
    described(n.Option, names, values, low=values, high=values),
    described(n.Symbols, some(names, 1)),
    described(n.Die, names, some(build(n.Face, some(build(n.Mark, maybe(names), amounts))), 1)),
    described(n.Ability, names, parameters, names, some(triggers)),
    described(n.Phase, names, parameters, some(tracks), bodies),
    described(n.Invariant, names, bodies, at_end=flags),
    described(n.Invariant, names, bodies, names, maybe(values)),
    described(n.Scenario, names, bodies, setups),
    *(described(node, names, values) for node in (n.Possible, n.Metric)),
    described(n.Board, names, bodies, some(names), flags),
)
patches = st.one_of(
    removals,
    described(n.SetOption, names, values),
    build(n.Replace, whole),
    build(n.Replace, entries | members.filter(lambda member: getattr(member, "name", True)), names),
    build(n.Extend, enums | strategies),
    build(n.Extend, described(n.Kind, sorts, names, members=some(members | removals | build(n.Replace, members)))),
    build(n.Extend, described(n.Zone, st.just("deck"), names, st.none(), file=maybe(paths), contents=some(entries))),
    build(n.Extend, described(n.Ability, names, st.just(()), st.just(n.Name("")), some(triggers))),
)
headers = described(n.Header, words, maybe(paths), maybe(build(n.Players, one([1, 2]), one([2, 4]))), some(paths))


@seeded
@given(st.recursive(leaves, larger, max_leaves=12))
def test_any_expression(tree):
    assert parse_expression(Source("printed", print_expression(tree))) == tree


@seeded
@given(some(simple | compound(simple | compound(simple)), 1, 4))
def test_any_block(tree):
    assert parse_block(Source("printed", print_block(tree))) == tree


@seeded
@given(build(n.File, maybe(headers), some(whole | patches, 1, 4)))
def test_any_file(tree):
    assert parse_file(Source("printed", print_file(tree))) == tree


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.rules")), ids=lambda path: path.stem)
def test_an_example_prints_as_it_was_written(path):
    text = path.read_text(encoding="utf-8")
    tree = parse_file(Source(path.name, text))
    printed = print_file(tree)
    assert parse_file(Source("printed", printed)) == tree
    assert [*filter(None, printed.split("\n"))] == [line for line in text.split("\n") if line[:1] not in ("", "#")]


@pytest.mark.parametrize("line", ['remove card "Ace"', "remove card Ace", 'remove action "Old Key".use'])
def test_a_removal_keeps_its_quotes(line):
    assert print_file(parse_file(Source("test", line))) == line + "\n"


def test_a_spreadsheet_that_was_read_is_printed_in_place_of_its_name():
    (deck,) = parse_file(Source("test", 'deck d of K from "k.csv"\n  | name |\n  | A |')).declarations
    read = evolve(deck, contents=(evolve(deck.contents[0], sheet="k.csv"),))
    assert print_declaration(read) == "deck d of K\n  | name |\n  | A    |"


DIRECTIONS = """extend deck d from "a.xlsx"
  read sheet "Final \\{2\\}"
  read encoding "cp1251"
  read row 3 as header
  read column "1-effect" as effect
  read column AB as cost
  read "?", "X" as -1 in cost, power
  read "{n}+" as n
  read "{n}k" as "{n}000"
  read "★" as yes
  read "-" as ""
  skip columns "Notes", F
  skip rows "Total", 7, 9 to 11, 20 to end
  keep row "Sum"
  skip rows if column "Type" is not "Item", "Spell"
"""


def test_a_decks_directions_are_printed_as_they_were_written():
    assert print_file(parse_file(Source("test", DIRECTIONS))) == DIRECTIONS
