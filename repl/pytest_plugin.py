"""The hooks by which pytest collects rulebooks.

Every pytest run imports this module, so it imports the interpreter only when there are rules to test.
"""

from pathlib import Path
from typing import Any

import pytest

_SETTINGS = {
    "games": ("How many games to search for each rulebook.", "100"),
    "seed": ("The seed of the search.", "0"),
    "engine": ("The back end that plays the search: auto, python or native.", "auto"),
    "failures": ("The folder for the saves of failing games.", "failures"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rulebones")
    parser.addini("rules_files", "Patterns of the .rules files to collect without being named.", type="args")
    for name, (meaning, default) in _SETTINGS.items():
        parser.addini(f"rules_{name}", meaning, default=default)
        group.addoption(f"--rules-{name}", help=meaning)
    group.addoption("--rules-strict", action="store_true", help="Fail inherited scenarios that a variant changes.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".rules":
        return None
    is_named = parent.session.isinitpath(file_path)
    if not (is_named or any(map(file_path.match, parent.config.getini("rules_files")))):
        return None
    from ..interpreter.adapters.pytest_items import RulesFile, starts_a_rulebook

    return RulesFile.from_parent(parent, path=file_path) if is_named or starts_a_rulebook(file_path) else None


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[pytest.Collector] | None:
    """Collects `test_x = ChecksOf(…)`, or a list of those."""
    if not name.startswith("test"):
        return None
    # `ChecksOf` is recognised by its method, since importing it would import the interpreter.
    found: list[Any] = obj if type(obj) is list else [obj]
    if found and all(hasattr(type(each), "rulebook_collector") for each in found):
        return [each.rulebook_collector(collector, name, type(obj) is list) for each in found]
    return None
