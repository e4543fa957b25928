"""A variant may still remove or replace the script of a skill die that is now only a row."""

import re
from pathlib import Path

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading.library import FOLDER

pytestmark = pytest.mark.slow


def test_the_variant_means_what_it_did():
    rules = load(Path(__file__).parent / "former_scripts.rules")
    results = [run_scenario(rules, name) for name in rules.scenarios if name.startswith("former_")]
    assert [result.problem for result in results] == [None] * 5


def test_without_any_former_script_no_row_does_more_than_its_face():
    lines = (FOLDER / "too_many_bones/content/gearlocs/former_scripts.rules").read_text("utf-8")
    removals = [f"remove {member}" for member in re.findall(r"^former (.*) with", lines, re.MULTILINE)]
    game = load_text("\n".join(['variant "Bare" of "too_many_bones"', *removals])).start()
    working = "s.says_more_than_its_face and not empty(s.works_when)"
    at_work = f"not empty(s.usable_if) or not empty(s.counts_when) or ({working})"
    assert game.evaluate(f"[s.name for s in skill_tray if {at_work}]") == []
