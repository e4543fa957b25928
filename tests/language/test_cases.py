"""Runs the small rulebooks under cases/, each of which states its own result.

A line `# --- title` starts a case. What stands before a file's first case is shared by all of them, except those with
a `game` or `variant` line of their own. If need be, the others get a two-player header and an empty `phase main`.

Every scenario must pass, except as these comments say, each on the line that the message must name:

    # error: words      loading fails here; a missing error and a surplus one both fail the case
    # warning: words    loading warns here
    # fails: words      a scenario fails here, by a rule error or a false `expect`

The words, which may be left out, must appear in the message or its hint. A line may have several marks. A case whose
title starts "no false alarm" must load with no warning, apart from those about unused names.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pytest

from rulebones.interpreter import RulebookError, load_text
from rulebones.interpreter.game.scenarios import run_scenario

CASES = Path(__file__).parent / "cases"
TITLE = "# --- "
NO_FALSE_ALARM = "no false alarm"
HEADER = ['game "Case"', "  players 2"]
EMPTY_MAIN = ["phase main", '  "Nothing happens."']


@dataclass(frozen=True)
class Case:
    file: str
    title: str
    text: str

    def marks(self, sort):
        """The line and the words of each `# sort:` comment."""
        found = (re.search(rf"# {sort}:(.*?)(  # |$)", line) for line in self.text.split("\n"))
        return [(number, mark[1].strip()) for number, mark in enumerate(found, 1) if mark]

    @property
    def scenarios(self):
        return re.findall(r"^scenario (\w+)", self.text, re.MULTILINE)


def rulebook(shared, lines, start):
    """One case as a whole rulebook, with every line where it stands in its file."""
    if any(line.startswith(("game ", "variant ")) for line in lines):
        return [""] * start + lines
    opening = shared if any(line.startswith("game ") for line in shared) else HEADER + shared[len(HEADER) :]
    whole = opening + [""] * (start - len(shared)) + lines
    return whole if "phase main" in whole else whole + EMPTY_MAIN


def read_cases(path):
    lines = path.read_text(encoding="utf-8").split("\n")
    assert lines[0].startswith("# ") and not lines[1], f"{path} must open with a comment and a blank line"
    starts = [index for index, line in enumerate(lines) if line.startswith(TITLE)]
    for start, end in pairwise([*starts, len(lines)]):
        text = "\n".join(rulebook(lines[: starts[0]], lines[start:end], start)) + "\n"
        yield Case(path.relative_to(CASES).as_posix(), lines[start].removeprefix(TITLE), text)


ALL_CASES = [case for path in sorted(CASES.rglob("*.rules")) for case in read_cases(path)]


def says(diagnostic, line, words):
    return diagnostic.span.line == line and words.casefold() in f"{diagnostic.message} {diagnostic.hint}".casefold()


def compare(sort, marks, diagnostics, surplus_is_fine=False):
    """Pair each mark with a diagnostic of its own, and fail on what is left of either."""
    unmatched, complaints = list(diagnostics), []
    for line, words in marks:
        match = next((diagnostic for diagnostic in unmatched if says(diagnostic, line, words)), None)
        if match is None:
            complaints.append(f"missing on line {line}: # {sort}: {words}")
        else:
            unmatched.remove(match)
    if complaints or not surplus_is_fine:
        complaints += [f"unexpected: {diagnostic}" for diagnostic in unmatched]
    if complaints:
        pytest.fail("\n".join(complaints), pytrace=False)


@pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: f"{case.file.removesuffix('.rules')}: {case.title}")
def test_case(case):
    assert case.scenarios or case.marks("error") or case.marks("warning"), "the case states no result"
    try:
        rules, errors = load_text(case.text, name=case.file), []
    except RulebookError as refusal:
        rules, errors = None, [d for d in refusal.diagnostics if d.severity == "error"]
    compare("error", case.marks("error"), errors)
    if errors:
        return
    compare("warning", case.marks("warning"), rules.warnings, surplus_is_fine=True)
    if case.title.startswith(NO_FALSE_ALARM):
        compare("warning", [], [warning for warning in rules.warnings if not warning.cosmetic])

    results = [run_scenario(rules, name) for name in case.scenarios]
    assert set(case.scenarios) <= set(rules.scenarios)
    assert all(result.status == ("failed" if result.problem else "passed") for result in results)
    compare("fails", case.marks("fails"), [result.problem for result in results if result.problem])
