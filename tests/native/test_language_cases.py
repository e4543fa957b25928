"""Every scenario of every language case goes the same way on both back ends, step by step."""

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.game.scenarios import run_scenario

from ..language.test_cases import ALL_CASES
from .lockstep import lockstep

CASES = [case for case in ALL_CASES if case.scenarios and not case.marks("error")]
QUICK = CASES[::100]


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=() if case in QUICK else pytest.mark.slow) for case in CASES],
    ids=lambda case: f"{case.file.removesuffix('.rules')}: {case.title}",
)
def test_case(case):
    rules = load_text(case.text, name=case.file)
    with lockstep(rules) as counts:
        results = [run_scenario(rules, name) for name in case.scenarios]
    assert not counts["handed over"] or "  edit " in case.text  # an edit is compiled in play, so only Python has it
    assert counts.total() or all(result.problem for result in results)
