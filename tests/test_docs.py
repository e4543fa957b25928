"""Runs the examples in the README and the docs: a page's fenced blocks in order, in one temporary folder.

rules    With a first line `# name.rules` it is saved, and with `# name.rules, continued` added to that file.
         Any other must parse, and load if it is a game or a variant.
csv      Saved under the name that follows `csv` on the fence.
python   Run, with the names that the page's earlier blocks left.
console  Each `$` line is run and must exit with 0, or as a closing `# exit 1` says. The lines under it must be in its
         output, in order, whatever the spacing; `…` stands for anything.
"""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from rulebones.grammar.diagnostics import RulebookError
from rulebones.grammar.parser import parse_block, parse_file
from rulebones.grammar.source import Source
from rulebones.grammar.syntax import syntax
from rulebones.interpreter import load
from rulebones.interpreter.checker.calls import BUILT_IN

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^( *)(`{3,})(\w*) *(.*)\n((?:.*\n)*?)\1\2 *$", re.MULTILINE)
FILE_NAME = re.compile(r"# ([\w/-]+\.rules)(, continued)?\n")
COMMAND = re.compile(r"(?:(?:printf|echo) .*\| *)?(?:bones|cat|pytest) ")
EXTRAS = {"adapters.md": ("pyspiel", "pettingzoo")}
SLOW = (
    "README",
    "tutorial",
    "testing",
    "simulation",
    "authoring",
    "debugging",
    "playing",
    "game-of-bones",
    "too-many-bones",
    "allies",
    "own-box",
    "skill-dice",
    "spreadsheets",
    "checks",
)


def each_page(slow=()):
    pages = [pytest.param(page, marks=pytest.mark.slow if page.stem in slow else ()) for page in PAGES]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def run_page(text, name):
    names = {"__name__": "example"}
    for fence in FENCE.finditer(text):
        language, title, body = fence[3], fence[4], textwrap.dedent(fence[5])
        line = text.count("\n", 0, fence.start()) + 1
        try:
            match language:
                case "rules":
                    run_rules(body)
                case "csv" if title:
                    save(title, body)
                case "python":
                    exec(compile("\n" * line + body, name, "exec"), names)
                case "console":
                    run_console(body)
        except Exception as error:
            error.add_note(f"in the block at {name}:{line}")
            raise


def save(name, text, mode="w"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with open(name, mode, encoding="utf-8") as file:
        file.write(text)


def run_rules(text):
    if named := FILE_NAME.match(text):
        assert not named[2] or Path(named[1]).exists(), f"there is no {named[1]} to continue"
        save(named[1], "\n" + text[named.end() :] if named[2] else text, "a" if named[2] else "w")
    elif re.search(r'^(game|variant) "', text, re.MULTILINE):
        save("example.rules", text)
        load("example.rules")
    else:
        try:
            parse_file(Source("example", text))
        except RulebookError:
            parse_block(Source("example", text))


def run_console(text):
    stray, *steps = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert not stray.strip(), "a console block starts with a `$` line; use a text block for what is not run"
    for step in steps:
        command, _, expected = step.partition("\n")
        assert COMMAND.match(command), f"use an sh block for what is not run: {command}"
        status = re.search(r"# exit (\d+)$", command.rstrip())
        done = shell(command)
        assert done.returncode == (int(status[1]) if status else 0), f"$ {command}\n{done.stdout}"
        missing = first_missing(expected, done.stdout)
        assert missing is None, f"{missing!r} is not where it should be in:\n$ {command}\n{done.stdout}"


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return subprocess.run(
        command,
        shell=True,
        env=os.environ | {"PATH": path, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )


def first_missing(expected, output):
    rest = "".join(output.split())
    for piece in re.split("[…\n]", expected):
        if wanted := "".join(piece.split()):
            _, found, rest = rest.partition(wanted)
            if not found:
                return piece
    return None


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page(slow=SLOW)
def test_the_examples_run(page, tmp_path, monkeypatch):
    for module in EXTRAS.get(page.name, ()):
        pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    run_page(page.read_text(encoding="utf-8"), str(page))


@each_page()
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`.*?`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize(
    ("block", "error"),
    [
        ("```rules\nphase main\n  move\n```", RulebookError),
        ('```rules\nvariant "V" of "pig"\nset gaol to 3\n```', RulebookError),
        ("```python\n1 / 0\n```", ZeroDivisionError),
        ("```console\n$ bones check missing\n```", AssertionError),
        ("```console\n$ bones check pig\nfound … no mistakes\n```", AssertionError),
        ("- A list:\n\n  ```python\n  1 / 0\n  ```", ZeroDivisionError),
    ],
)
def test_a_wrong_example_fails(block, error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error):
        run_page(block, "page.md")


def test_the_readme_gives_the_same_commands_for_windows():
    readme = PAGES[0].read_text(encoding="utf-8")
    play, test = re.findall(r"^python3 (.*)", readme, re.MULTILINE)
    on_windows = [command.replace(".venv/bin/", ".venv\\Scripts\\") for command in (play, test)]
    assert re.findall(r"^py (.*)", readme, re.MULTILINE) == on_windows


def test_the_reference_has_every_keyword_and_function():
    pages = [ROOT / "docs/language.md", ROOT / "docs/authoring.md", *ROOT.glob("docs/language/*.md")]
    prose = FENCE.sub("", "\n".join(page.read_text(encoding="utf-8") for page in pages))
    assert [word for word in syntax().usage if not re.search(rf"`{word}\b", prose)] == []
    assert [name for name in BUILT_IN if f"`{name}(" not in prose] == []
