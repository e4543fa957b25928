"""Runs the TextMate grammar in VS Code's own tokeniser, and compares its colours with what the parser reads."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from rulebones.grammar.reading.lines import parse_line
from rulebones.grammar.reading.scanner import scan
from rulebones.grammar.source import Source
from rulebones.grammar.syntax import grammar_text, syntax
from rulebones.grammar.syntax.derive import derive
from rulebones.grammar.textmate import textmate_grammar

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
BUNDLED = sorted((HERE.parents[2] / "rulebooks").rglob("*.rules"))
SORTS = {
    "keyword": ("keyword.control", "storage.type", "constant.language"),
    "name": ("variable", "entity.name"),
    "number": ("constant.numeric",),
    "text": ("string.quoted", "constant.character.escape"),
    "cell": ("string.unquoted",),
    "comment": ("comment",),
}


@pytest.fixture(scope="module")
def tokenise(npm, tmp_path_factory):
    """Gives each line of each text as pairs of some characters and their sort."""
    folder = tmp_path_factory.mktemp("textmate")
    (folder / "package.json").write_text("{}")
    packages = "vscode-textmate@9.4.1", "vscode-oniguruma@2.0.1"
    subprocess.run([npm, "install", "--no-audit", "--ignore-scripts", *packages], cwd=folder, check=True, timeout=300)

    def run(texts, language=None):
        done = subprocess.run(
            ["node", HERE / "tokenise.js"],
            input=json.dumps({"grammar": textmate_grammar(language or syntax()), "texts": texts}),
            env=os.environ | {"NODE_PATH": str(folder / "node_modules")},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
            timeout=300,
        )
        return [
            [[(piece, sort_of(scope)) for piece, scope in line] for line in text] for text in json.loads(done.stdout)
        ]

    return run


def sort_of(scope):
    return next((sort for sort, scopes in SORTS.items() if scope.startswith(scopes)), "sign")


def as_parsed(text):
    """Each token outside the tables, with its sort."""
    for line in scan(Source("a.rules", text)):
        if line.is_row:
            continue
        parse_line(line.tokens)  # which settles each word's `type`
        for place, token in enumerate(line.tokens):
            names_a_sort = place == 1 and line.keyword in ("remove", "former")
            if token.kind != "NAME":
                yield token, {"NUMBER": "number", "SIGN": "sign"}.get(token.kind, "text")
            else:
                yield token, "name" if token.type == "NAME" and not names_a_sort else "keyword"


def compare(text, coloured):
    """The number of tokens, and a description of each that is coloured as another sort than the parser takes it for."""
    by_column = [[sort for piece, sort in line for _ in piece] for line in coloured]
    tokens = list(as_parsed(text))
    return len(tokens), [
        f"{sort} at {span.line}:{span.column} is coloured as {sorted(shown)}: {span.line_text.strip()}"
        for span, sort in ((token.span, sort) for token, sort in tokens)
        if (shown := set(by_column[span.line - 1][span.column - 1 : span.end_column - 1])) != {sort}
    ]


def test_the_bundled_rulebooks_are_coloured_as_they_are_parsed(tokenise):
    """A few differences are allowed, since no regular expression can always tell a soft keyword from a name."""
    texts = [path.read_text(encoding="utf-8") for path in BUNDLED]
    counts, differences = zip(*map(compare, texts, tokenise(texts)), strict=True)
    wrong = [each for in_file in differences for each in in_file]
    print(f"{len(wrong)} of {sum(counts)} tokens differ in {len(texts)} files", *wrong, sep="\n")
    assert sum(counts) > 10_000 and len(wrong) <= sum(counts) / 5000


CASES = [
    ("roll roll as roll", "keyword", ["roll", "as"]),
    ("deck deck of Card, open", "keyword", ["deck", "of", "open"]),
    ("pass turn to turn", "keyword", ["pass turn to"]),
    ("move top to deck, on top  # why", "keyword", ["move", "to", "on top"]),
    ("rule: instead of turn if not end", "keyword", ["rule", "instead of", "if", "not"]),
    ("remove rule rule\nremove hex grid hex", "keyword", ["remove rule", "remove hex grid"]),
    ("hex grid map of A, 3 per side, open", "keyword", ["hex grid", "of", "per side", "open"]),
    ("when play with self as card", "keyword", ["when", "with", "self", "as"]),
    ("let t = [deck: 1, ones: after[roll]]", "keyword", ["let"]),
    ("draw bottom from deck, from bottom, on top", "keyword", ["draw", "from", "from bottom", "on top"]),
    ("enum Door: before, open", "keyword", ["enum"]),
    ("let rôle = iffy + to_go + né", "name", ["rôle", "iffy", "to_go", "né"]),
    ("has x = f(a: after, open)", "keyword", ["has"]),
    ("let a = [\n  deck,\n  roll\n  for x in b]\nroll d as x", "keyword", ["let", "for", "in", "roll", "as"]),
    ('say "to {if a then f("in") else b} of"', "keyword", ["say", "if", "then", "else"]),
    ('say "a \\{b} \\" {c}"', "name", ["c"]),
    ('say \u201ca {b}\u201d\nsay "\u201cc\u201d {d}"', "name", ["b", "d"]),
    ('game "A {b}"\n  "About {this}."\nremove card "{c}"', "name", []),
    ('say "#1"  # one\n| #2 | b |  # two\n| a | b # three', "comment", ["# one", "# two", "# three"]),
    ("| if | a\\|b | 2 |\n|---|:-:|", "cell", ["if", "a\\|b"]),
    # What is left open while typing must not spill on to the next lines.
    ('say "open {f(a\nlet total = 1', "keyword", ["say", "let"]),
    ('say "open\nlet a = f((1,\nroll d as x', "keyword", ["say", "let", "roll", "as"]),
]


def pieces(coloured, wanted):
    return [piece for line in coloured for piece, sort in line if sort == wanted]


def test_hard_cases(tokenise):
    coloured = tokenise([text for text, _, _ in CASES])
    assert [(text, sort, pieces(each, sort)) for (text, sort, _), each in zip(CASES, coloured, strict=True)] == CASES


def test_what_is_added_to_the_grammar_is_coloured(tokenise):
    added = '    | "toss" expression "into" expression ["," "at" "leisure"] -> toss\n    | "shuffle" expression'
    language = derive(grammar_text().replace('    | "shuffle" expression', added))
    (coloured,) = tokenise(["toss toss into into, at leisure"], language)
    assert pieces(coloured, "keyword") == ["toss", "into", "at leisure"]
