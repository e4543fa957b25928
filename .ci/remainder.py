"""A pytest plugin that leaves out the tests that an earlier run has passed, and notes those that this one passes.

So a second run, with every extra, does just what the first left out or skipped. `PASSED_TESTS` names the file of notes.
"""

import os
from pathlib import Path

import pytest

PASSED = Path(os.environ["PASSED_TESTS"])
IS_WORKER = "PYTEST_XDIST_WORKER" in os.environ


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    passed = set(PASSED.read_text("utf-8").splitlines()) if PASSED.exists() else set()
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid in passed])
    items[:] = [item for item in items if item.nodeid not in passed]


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if not IS_WORKER and report.when == "call" and (report.passed or hasattr(report, "wasxfail")):
        with PASSED.open("a", encoding="utf-8") as file:
            print(report.nodeid, file=file)
