"""Runs the examples in the README and the docs: a page's fenced blocks in order, in one temporary folder.

Directions for these tests follow the language on the opening fence, where a rendered page does not show them.

rules    `file=NAME` saves the block, and `append=NAME` adds it to that file. A block with neither must parse, and must
         load if it is a game or a variant.
csv      `file=NAME` saves the block.
python   Runs with the names that the page's earlier blocks left. `call=NAME` then calls that function.
console  Each `$` line is run and must exit with 0, unless `exit=1,0` gives another status for each command in turn.
         What follows a `>` or `paused>` prompt is typed in. The lines under the command must be in its output, in
         order, whatever the spacing; `…` stands for anything.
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
from rulebones.interpreter.ir.signatures import signature
from rulebones.interpreter.runtime.built_ins import BUILT_INS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^( *)(`{3,})(\w*) *(.*)\n((?:.*\n)*?)\1\2 *$", re.MULTILINE)
DIRECTIONS = {"rules": {"file", "append"}, "csv": {"file"}, "python": {"call"}, "console": {"exit"}}
COMMAND = re.compile(r"(?:bones|cat|pytest) ")
ENTRY = re.compile(r"^(?:paused)?> (.*\n)", re.MULTILINE)
VISIBLE_MARKER = re.compile(
    r"# exit \d|^ *# [\w/-]+\.(?:rules|csv)(?:, continued)? *$|^ *\$ (?:printf|echo) |^ *test_\w+\(\)$", re.MULTILINE
)
PROJECT_PATH = re.compile(r"(?<![\w./])(?:\.ci|docs|grammar|interpreter|repl|rulebooks|tests)/[\w./-]*")
EXTRAS = {"adapters.md": ("pyspiel", "pettingzoo")}
SLOW = (
    "README",
    "tutorial",
    "testing",
    "simulation",
    "report",
    "tuning",
    "odds",
    "cards",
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
    "maps",
    "solving",
)


def each_page(slow=()):
    pages = [pytest.param(page, marks=pytest.mark.slow if page.stem in slow else ()) for page in PAGES]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def run_page(text, name):
    names = {"__name__": "example"}
    for fence in FENCE.finditer(text):
        language, body = fence[3], textwrap.dedent(fence[5])
        line = text.count("\n", 0, fence.start()) + 1
        try:
            directions = read_directions(language, fence[4])
            match language:
                case "rules":
                    run_rules(body, directions)
                case "csv" if directions:
                    save(directions["file"], body)
                case "python":
                    exec(compile("\n" * line + body, name, "exec"), names)
                    if directions:
                        names[directions["call"]]()
                case "console":
                    run_console(body, directions)
        except Exception as error:
            error.add_note(f"in the block at {name}:{line}")
            raise


def read_directions(language, text):
    """Refuses a misspelt direction, which would leave its example untested."""
    directions = dict(word.partition("=")[::2] for word in text.split())
    for key, value in directions.items():
        assert value and key in DIRECTIONS.get(language, ()), f"a {language} block has no direction {key}={value}"
    return directions


def save(name, text, mode="w"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with open(name, mode, encoding="utf-8") as file:
        file.write(text)


def run_rules(text, directions):
    if name := directions.get("file"):
        save(name, text)
    elif name := directions.get("append"):
        assert Path(name).exists(), f"there is no {name} to append to"
        save(name, "\n" + text, "a")
    elif re.search(r'^(game|variant) "', text, re.MULTILINE):
        save("example.rules", text)
        load("example.rules")
    else:
        try:
            parse_file(Source("example", text))
        except RulebookError:
            parse_block(Source("example", text))


def run_console(text, directions):
    stray, *steps = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert not stray.strip(), "a console block starts with a `$` line; use a text block for what is not run"
    statuses = directions["exit"].split(",") if directions else ["0"] * len(steps)
    assert len(statuses) == len(steps), "`exit=` needs one status for each command"
    for step, status in zip(steps, statuses, strict=True):
        command, _, expected = step.partition("\n")
        assert COMMAND.match(command), f"use an sh block for what is not run: {command}"
        done = shell(command, typed="".join(ENTRY.findall(expected)))
        assert done.returncode == int(status), f"$ {command}\n{done.stdout}"
        missing = first_missing(expected, done.stdout)
        assert missing is None, f"{missing!r} is not where it should be in:\n$ {command}\n{done.stdout}"


def shell(command, typed):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return subprocess.run(
        command,
        shell=True,
        env=os.environ | {"PATH": path, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "COLUMNS": "100"},
        input=typed,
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


def visible_markers(text):
    return [marker for fence in FENCE.finditer(text) for marker in VISIBLE_MARKER.findall(fence[5])]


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


@each_page()
def test_the_projects_own_paths_exist(page):
    code = " ".join(re.findall(r"`(.*?)`", FENCE.sub("", page.read_text(encoding="utf-8"))))
    assert [path for path in PROJECT_PATH.findall(code) if not (ROOT / path).exists()] == []


@pytest.mark.parametrize(
    ("block", "error"),
    [
        ("```rules\nphase main\n  move\n```", RulebookError),
        ('```rules\nvariant "V" of "pig"\nset gaol to 3\n```', RulebookError),
        ("```python\n1 / 0\n```", ZeroDivisionError),
        ("```console\n$ bones check missing\n```", AssertionError),
        ("```console\n$ bones check pig\nfound … no mistakes\n```", AssertionError),
        ("- A list:\n\n  ```python\n  1 / 0\n  ```", ZeroDivisionError),
        ("```python call=test_it\ndef test_it():\n    1 / 0\n```", ZeroDivisionError),
        ("```console exit=1\n$ bones check pig\n```", AssertionError),
        ("```console exit=1\n$ bones check missing\n```", AssertionError),
        ("```console exit=0\n$ bones list\n$ bones check missing\n```", AssertionError),
        ("```console\n$ bones play pig\n> eval 6 * 7\n43\n> quit\n```", AssertionError),
        ("```rules append=missing.rules\ntrack n = 0\n```", AssertionError),
        ("```rules fiel=a.rules\ntrack n = 0\n```", AssertionError),
        ("```csv a.csv\nname\n```", AssertionError),
    ],
)
def test_a_wrong_example_fails(block, error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error):
        run_page(block, "page.md")


@pytest.mark.parametrize(("added", "status"), [("set goal to 3", 0), ("set gaol to 3", 1)])
def test_a_command_reads_the_file_that_the_blocks_built(added, status, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = f'```rules file=v.rules\nvariant "V" of "pig"\n```\n```rules append=v.rules\n{added}\n```\n'
    run_page(blocks + f"```console exit={status}\n$ bones check v.rules\n```", "page.md")


@each_page()
def test_no_block_shows_a_marker_for_these_tests(page):
    assert visible_markers(page.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "block",
    [
        "```console\n$ bones check a.rules  # exit 1\n```",
        "```console\n$ echo roll | bones play pig\n```",
        "```rules\n# values.rules\ntrack n = 0\n```",
        "```rules\n# box/values.rules, continued\ntrack n = 0\n```",
        "```python\ntest_it()\n```",
    ],
)
def test_a_visible_marker_is_found(block):
    assert visible_markers(block)


def test_the_readme_gives_the_same_commands_for_windows():
    readme = PAGES[0].read_text(encoding="utf-8")
    play, test = re.findall(r"^python3 (.*)", readme, re.MULTILINE)
    on_windows = [command.replace(".venv/bin/", ".venv\\Scripts\\") for command in (play, test)]
    assert re.findall(r"^py (.*)", readme, re.MULTILINE) == on_windows


def test_the_reference_has_every_keyword():
    pages = [ROOT / "docs/language.md", ROOT / "docs/authoring.md", *ROOT.glob("docs/language/*.md")]
    prose = FENCE.sub("", "\n".join(page.read_text(encoding="utf-8") for page in pages))
    assert [word for word in syntax().usage if not re.search(rf"`{word}\b", prose)] == []


def calls_in_tables(heading, page="docs/language.md"):
    """The calls in the first column of the tables under a heading of the language reference."""
    reference = (ROOT / page).read_text(encoding="utf-8")
    section = reference.partition(f"# {heading}\n")[2].partition("\n#")[0]
    first_columns = " ".join(re.findall(r"^\|(.*?)\|", section, re.MULTILINE))
    return re.findall(r"`(\w+\(.*?\))`", first_columns)


def test_the_reference_lists_the_functions_as_they_are_declared():
    listed = calls_in_tables("Functions") + calls_in_tables("Functions", "docs/language/maps.md")
    assert sorted(listed) == sorted(function.usage for function in BUILT_INS.values())


def test_the_reference_lists_the_arguments_that_may_be_none():
    documented = set()
    for call in calls_in_tables("None in functions"):
        name, *arguments = re.findall(r"\w+", call)
        documented.add((name, arguments.index("none")))
    declared = {("earlier", 0)}  # its body is never given the argument, which is worked out in the earlier game
    for name, function in BUILT_INS.items():
        body = signature(function.body)
        arguments = body.takes_none[1:] if body.takes_state else body.takes_none
        declared |= {(name, place) for place, lenient in enumerate(arguments[: len(function.takes)]) if lenient}
    assert documented == declared
