import random
from pathlib import Path

import pytest

from rulebones.grammar.diagnostics import RulebookError
from rulebones.grammar.limits import find_control_character
from rulebones.grammar.parser import decode, parse_expression, parse_file, parse_tolerantly
from rulebones.grammar.printer import print_file
from rulebones.grammar.source import Source

NESTINGS = {
    "brackets": lambda n: "(" * n + "1" + ")" * n,
    "lists": lambda n: "[" * n + "1" + "]" * n,
    "calls": lambda n: "f(" * n + "1" + ")" * n,
    "sums": lambda n: "1" + " + 1" * n,
    "fields": lambda n: "a" + ".a" * n,
    "negations": lambda n: "not " * n + "a",
    "conditionals": lambda n: "if a then 1 else " * n + "2",
    "comprehensions": lambda n: "[x for x in " * n + "xs" + "]" * n,
    "texts": lambda n: '"{' * n + "1" + '}"' * n,
}


def nested(blocks, value="1"):
    """So many blocks, counting the phase's own."""
    heads = ["phase p", *["if a"] * (blocks - 1), f"say {value}"]
    return Source("deep.rules", "\n".join(" " * depth + head for depth, head in enumerate(heads)))


def refusal(source):
    with pytest.raises(RulebookError) as error:
        parse_file(source)
    (mistake,) = error.value.diagnostics
    return mistake


@pytest.mark.parametrize("nesting", NESTINGS)
def test_the_deepest_expression_in_the_deepest_block_parses_and_prints(nesting):
    printed = print_file(parse_file(nested(50, NESTINGS[nesting](200))))
    assert print_file(parse_file(Source("printed", printed))) == printed


@pytest.mark.parametrize("depth", [201, 3000])
@pytest.mark.parametrize("nesting", NESTINGS)
def test_a_deeper_expression_is_refused(nesting, depth):
    mistake = refusal(nested(1, NESTINGS[nesting](depth)))
    assert (mistake.span.line, "limit of 200" in mistake.message) == (2, True)


def test_a_deep_type_is_refused():
    assert "limit of 200" in refusal(Source("test", "track t: " + "list of " * 3000 + "number")).message


@pytest.mark.parametrize("blocks", [51, 1200])
def test_a_deeper_block_is_refused(blocks):
    mistake = refusal(nested(blocks))
    assert (mistake.span.line, "limit of 50" in mistake.message) == (52, True)


def test_long_is_not_deep():
    assert len(parse_expression(Source("test", str(list(range(1000))))).items) == 1000
    chain = "phase p\n  if a\n    say 1\n" + "  else if a\n    say 1\n" * 300
    assert len(parse_file(Source("test", chain)).declarations[0].body[0].branches) == 301


def test_numbers_have_64_bits():
    assert parse_expression(Source("test", f"000{2**63 - 1}")).value == 2**63 - 1
    for line in (f"metric m = {2**63}", f"die d: {'9' * 5000}", f"rule: after e, priority {2**63}"):
        assert "64 bits" in refusal(Source("test", line)).message


@pytest.mark.parametrize("character", "\x00\x07\x0c\r\x1b\x7f\x9b\u2028\u202e\u2066\ud800")
@pytest.mark.parametrize("line", ['  "a@b"', "  # a@b", "  | a@b |", "  uu@b"])
def test_control_characters_are_refused_and_not_echoed(line, character):
    mistake = refusal(Source("test", "deck d of K\n" + line.replace("@", character)))
    assert (mistake.span.line, mistake.span.column) == (2, line.index("@") + 1)
    assert f"U+{ord(character):04X}" in mistake.message
    assert character not in str(mistake)


def test_short_rows_cannot_blow_a_small_file_up():
    _, mistakes, _ = parse_tolerantly(Source("test", "deck d of K\n " + "|a" * 2000 + "\n |1" * 2000))
    assert "short rows" in mistakes[0].message


def test_a_file_of_mistakes_is_cut_short():
    _, mistakes, words = parse_tolerantly(Source("test", "oops\n" * 1000 + "phase last"))
    assert len(mistakes) == 201 and "more than 200" in mistakes[-1].message
    assert "last" in words


def mangled(data, rng):
    lines = data.split(b"\n")
    for _ in range(rng.randint(1, 12)):
        at, other = rng.randrange(len(lines)), rng.choice(lines)
        cut = rng.randint(0, len(lines[at]))
        scrap = rng.choice(
            [*b'" { } ( ) [ ] | \\ # , : . = \xe2\x80\x9c'.split(), b"\t", b" ", b"\n", rng.randbytes(1)]
        )
        word = b" " + rng.choice(data.split()) + b" "
        start, end = lines[at][:cut], lines[at][cut:]
        lines[at] = rng.choice([start, end, other, start + other, start + scrap + end, start + word + end, b""])
    return b"\n".join(lines)


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent.parent / "examples").glob("*.rules")), ids=lambda p: p.stem
)
def test_a_mangled_file_gives_located_harmless_messages(path):
    rng = random.Random(path.name)
    for _ in range(25):
        try:
            mistakes = parse_tolerantly(decode(path.name, mangled(path.read_bytes(), rng)))[1]
        except RulebookError as error:
            mistakes = error.diagnostics
        for mistake in mistakes:
            assert mistake.span.source.name == path.name and mistake.span.line_text
            assert not find_control_character(str(mistake))
