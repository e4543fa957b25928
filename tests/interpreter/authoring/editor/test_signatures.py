"""The line that describes each sort of name. A ‸ in a line is the cursor."""

import pytest

from rulebones.interpreter.authoring.editor.analysis import Analysis
from rulebones.interpreter.authoring.editor.cursor import referent_at
from rulebones.interpreter.authoring.editor.signatures import signature

RULES = """game "G"
  players 1
enum Mood: calm, wild
die coin: 0, 1
card Gem
  has points = 1
ability glint(level: number) of Gem
  rule shines: after main
    say level
define sums(amounts: list of number)
  if empty(amounts)
    give [0]
  let others = sums(skip(amounts, 1))
  give others + [each + first(amounts) for each in others]
metric seats = count(players)
phase main
  track tries = 0
  ask first(players)
action rest during main
  choose mood in Mood
  add 1 to tries
"""


@pytest.mark.parametrize(
    ("cursor", "expected"),
    [
        ("enum ‸Mood", "enum Mood: calm, wild"),
        ("‸wild", "wild: Mood"),
        ("die ‸coin", "die coin: die"),
        ("has ‸points", "has Gem.points: number"),
        ("ability ‸glint", "ability glint(level: number) of Gem"),
        ("rule ‸shines", "rule shines: after main"),
        ("define ‸sums", "define sums(amounts: list of number): list of number"),
        ("let ‸others", "others: list of number"),  # its type is unknown on the checker's first try
        ("metric ‸seats", "metric seats"),
        ("count(‸players", "players: list of Player"),
        ("‸count(", "count(list)"),
        ("phase ‸main", "phase main"),
        ("track ‸tries", "track tries: number"),
        ("add 1 to ‸tries", "track tries: number"),
        ("action ‸rest", "action rest(mood: Mood) during main"),
    ],
)
def test_signature(tmp_path, cursor, expected):
    path = tmp_path.resolve() / "g.rules"
    above = RULES[: RULES.index(cursor.replace("‸", "")) + cursor.index("‸")].split("\n")
    line, column = len(above), len(above[-1]) + 1
    referent = referent_at(Analysis(path, {path: RULES}), path, RULES.split("\n")[line - 1], line, column)
    assert signature(referent) == expected
