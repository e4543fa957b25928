import subprocess
import sys

import pytest

from rulebones.grammar import cache
from rulebones.grammar.parser import parse_file
from rulebones.grammar.source import Source

TEXT = "".join(f"track t{n} = {n}\n" for n in range(30))
PROGRAM = f"""
import sys
from rulebones.grammar.parser import parse_file
from rulebones.grammar.source import Source
file = parse_file(Source("a.rules", {TEXT!r} + sys.argv[1]))
print(len(file.declarations), "lark" in sys.modules)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "rulebones" / "parsed"


def run(more=""):
    done = subprocess.run([sys.executable, "-c", PROGRAM, more], capture_output=True, text=True, timeout=120)
    assert done.stderr == ""
    return done.stdout.strip()


@pytest.mark.slow
def test_a_warm_run_needs_no_lark_and_a_damaged_cache_is_rebuilt(folder):
    assert run() == "30 True"
    assert run() == "30 False"
    assert run("phase p") == "31 True"
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"track", b"trick"))
    assert run() == "30 True"
    assert run() == "30 False"


def test_an_entry_is_not_believed_when_cut_short_or_under_another_key(folder):
    cache.write("a", b"data")
    assert cache.read("a") == b"data"
    (folder / "b").write_bytes((folder / "a").read_bytes())
    (folder / "a").write_bytes((folder / "a").read_bytes()[:-1])
    assert cache.read("a") is None and cache.read("b") is None


def test_a_change_to_the_parser_changes_every_key(monkeypatch):
    before = cache.key("tree")
    monkeypatch.setattr(cache, "_code_digest", lambda: b"another release")
    assert cache.key("tree") != before


def test_parsing_goes_on_without_a_folder(folder):
    folder.parent.write_text("a file is in the way")
    assert len(parse_file(Source("a.rules", TEXT)).declarations) == 30


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions")
def test_a_folder_that_others_can_write_is_not_read(folder):
    cache.write("a", b"data")
    folder.chmod(0o777)
    assert cache.read("a") is None


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 3), ("MAX_BYTES", 3500)])
def test_the_cache_is_bounded(folder, monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    for number in range(10):
        cache.write(str(number), bytes(1000))
    assert len(list(folder.iterdir())) == 3


@pytest.mark.slow
def test_a_warm_run_knows_the_syntax_without_lark(folder):
    program = "import sys; from rulebones.grammar.syntax import syntax\n"
    program += "print('if' in syntax().reserved, 'lark' in sys.modules)"
    runs = [subprocess.run([sys.executable, "-c", program], capture_output=True, text=True) for _ in range(2)]
    assert [each.stdout for each in runs] == ["True True\n", "True False\n"]
