"""The type checker reads generated code, and so sees every call that it makes into the runtime."""

import ast
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from rulebones import grammar, interpreter
from rulebones.interpreter import RulebookError, load, load_text
from rulebones.interpreter.runtime.built_ins import BUILT_INS

from ...language.test_cases import ALL_CASES

ENGINE = Path(interpreter.__file__).parent
EXTRA = Path(__file__).with_name("rare_calls.rules")
IMPORT = re.compile(r"^from rulebones\.interpreter\.runtime\.([\w.]+) import (\w+)", re.MULTILINE)
INSTALLED = re.compile(r"^cast\(([\w.]+), \.\.\.\)\.(\w+) =", re.MULTILINE)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sources():
    """Two games, and each language case whose code calls something in the runtime that none before it did."""
    chosen = [load(name).engine.annotated_source() for name in ("game_of_bones", "kuhn_poker", EXTRA)]
    used = {found for source in chosen for found in IMPORT.findall(source) + INSTALLED.findall(source)}
    for case in ALL_CASES:
        with suppress(RulebookError):
            source = load_text(case.text).engine.annotated_source()
            if new := {*IMPORT.findall(source), *INSTALLED.findall(source)} - used:
                used |= new
                chosen.append(source)
    return chosen


@pytest.fixture(scope="module")
def mypy(tmp_path_factory):
    pytest.importorskip("mypy", reason="mypy is one of the development tools")
    folder = tmp_path_factory.mktemp("typed")
    (folder / "rulebones").mkdir()
    for package in grammar, interpreter:
        source = Path(package.__file__).parent
        (folder / "rulebones" / source.name).symlink_to(source, target_is_directory=True)

    def check(texts):
        files = [folder / f"generated_{number}.py" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding="utf-8")
        # A rulebook may cast or compare needlessly, or give what is always none.
        lenient = ["--no-warn-redundant-casts", "--no-strict-equality", "--no-warn-return-any"]
        command = [sys.executable, "-m", "mypy", "--strict", *lenient, "--follow-imports=silent", *map(str, files)]
        environment = os.environ | {"MYPYPATH": str(folder)}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout

    return check


def test_generated_code_passes_the_type_checker(sources, mypy):
    found = mypy(sources)
    assert found.startswith("Success"), found


def test_a_missing_check_for_none_or_a_wrong_argument_would_not(sources, mypy):
    unchecked = re.sub(r"value_is_none_\d+\(\)", "None", sources[0])
    swapped = re.sub(r"(check_event_\d+)\(state, (\w+)\)", r"\1(\2, state)", sources[0])
    found = mypy([unchecked, swapped])
    assert re.search(r'generated_0.py.*"move" has incompatible type "Thing \| None"', found)
    assert re.search(r'generated_1.py.*"check_event" has incompatible type', found)


def test_the_checked_code_calls_every_function_that_generated_code_can(sources):
    called = {name for source in sources for _, name in IMPORT.findall(source)}
    functions = [*BUILT_INS.values(), *(each.longer for each in BUILT_INS.values() if each.longer)]
    bodies = [body for each in functions for body in (each.body, each.zone_body, each.roll_body, each.map_body) if body]
    wanted = {body.__name__ for body in bodies} - {"empty"}  # it is always written out in place
    for file in [*ENGINE.glob("ir/**/*.py"), *ENGINE.glob("backends/python/*.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            builder = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if builder in ("call", "run", "_call", "_through", "CallRuntime"):
                given = node.args[2 if builder == "CallRuntime" else 0]
                ways = [given.body, given.orelse] if isinstance(given, ast.IfExp) else [given]
                wanted |= {way.attr for way in ways if isinstance(way, ast.Attribute)} - {
                    "function",
                    "body",
                    "zone_body",
                }
    assert len(wanted) > 100
    assert not wanted - called, f"add a use of each to {EXTRA.name}: {sorted(wanted - called)}"
