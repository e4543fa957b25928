"""`bones vscode`. The quick tests put small scripts in the place of Node.js, npm and the editor."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from rulebones.repl.vscode import sources

ROOT = Path(__file__).parents[3]
NODE = 'if [ "$1" = --version ]; then echo v20.1.0; else echo built > rulebones.vsix; fi'


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Makes the PATH hold only the programs that are given, as shell scripts. Node.js and npm work unless given."""
    if sys.platform == "win32":
        pytest.skip("the stand-ins are shell scripts")
    folder = tmp_path / "programs & more"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def provide(**scripts):
        for name, script in ({"node": NODE, "npm": ""} | scripts).items():
            if script is not None:
                (folder / name).write_text(f"#!/bin/sh\n{script}\n")
                (folder / name).chmod(0o755)

    return provide


@pytest.mark.parametrize(
    ("flags", "name"), [("", "code"), ("--editor codium", "codium"), ("--editor 'programs & more/cursor'", "cursor")]
)
def test_the_editor_is_given_the_package(bones, programs, tmp_path, flags, name):
    programs(**{name: f'read content < "$2"; echo "$1 $content $3" > "{tmp_path}/asked"'})
    status, out, _ = bones(f"vscode {flags}")
    assert (status, Path("asked").read_text()) == (0, "--install-extension built --force\n")
    assert "Installed" in out and not Path("rulebones.vsix").exists()


def test_output_only_writes_the_file(bones, programs):
    programs(code="exit 1")
    assert bones("vscode --output mine.vsix").status == 0
    assert Path("mine.vsix").read_text() == "built\n"


@pytest.mark.parametrize(
    ("scripts", "message"),
    [
        ({}, "the command 'code' was not found"),
        ({"codium": ""}, "bones vscode --editor codium"),
        ({"code": "echo No room >&2; exit 1"}, "could not install the extension. It said:\n  No room"),
    ],
)
def test_a_package_that_is_not_installed_is_kept(bones, programs, scripts, message):
    programs(**scripts)
    status, out, errors = bones("vscode")
    assert (status, Path("rulebones.vsix").read_text()) == (2, "built\n") and "Installed" not in out
    assert message in errors and str(Path("rulebones.vsix").absolute()) in errors and "Install from VSIX" in errors


@pytest.mark.parametrize(
    ("flags", "scripts", "message"),
    [
        ("", {"node": None}, "needs Node.js, which was not found.\nInstall Node.js 20 or later"),
        ("", {"npm": None}, "needs npm, which was not found"),
        ("", {"node": "echo v18.19.0"}, "Node.js v18.19.0 is too old"),
        ("", {"npm": "echo npm error offline; exit 1"}, "Check that you are online. It said:\n  npm error offline"),
        ("", {"node": '[ "$1" = --version ]'}, "could not package the extension. Its exit status was 1."),
        ("--output game.rules", {}, "ends in .vsix"),
        ("--output nowhere/a.vsix", {}, "there is no folder 'nowhere'"),
        ("--output a.vsix --editor code", {}, "cannot be used with --editor"),
    ],
)
def test_what_stops_the_build_is_explained(bones, programs, flags, scripts, message):
    programs(**scripts)
    status, _, errors = bones(f"vscode {flags}")
    assert status == 2 and message in errors
    assert os.listdir() == ["programs & more"]


def test_a_file_that_cannot_be_written_is_explained(bones, programs):
    programs()
    Path("rulebones.vsix").mkdir()
    status, _, errors = bones("vscode")
    assert status == 2 and "'code' was not found" in errors and "cannot write" in errors


def written(folder, name):
    sources.write_sources(folder)
    return json.loads((folder / name).read_text("utf-8"))


@pytest.mark.parametrize(("ours", "theirs"), [("0.1.0", "0.1.0"), ("1.2rc1", "1.2.0"), ("1.2.3.dev4+g5", "1.2.3")])
def test_the_version_is_one_that_vs_code_takes(tmp_path, monkeypatch, ours, theirs):
    monkeypatch.setattr(sources, "version", lambda _: ours)
    assert written(tmp_path, "package.json")["version"] == theirs


def test_a_folder_cannot_choose_the_program_that_is_run(tmp_path):
    settings = written(tmp_path, "package.json")["contributes"]["configuration"]["properties"]
    assert {setting["scope"] for setting in settings.values()} == {"machine"}


def test_the_wheel_takes_the_extension_s_sources():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    package = ROOT / "repl" / "vscode"
    taken = {path for pattern in setuptools["package-data"]["rulebones.repl.vscode"] for path in package.glob(pattern)}
    assert "rulebones.repl.vscode" in setuptools["packages"] and taken == set((package / "extension").rglob("*"))


@pytest.mark.slow
def test_the_server_starts_with_no_path_and_imports_nothing_from_the_working_folder(tmp_path):
    (tmp_path / "typer.py").write_text("raise SystemExit('imported from the working folder')")
    command = [*written(tmp_path, "built.json")["server"], "--help"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "language server" in done.stdout


@pytest.mark.slow
def test_the_real_tools_build_a_whole_package(bones, npm):
    status, _, errors = bones("vscode --output real.vsix")
    assert status == 0, errors
    with zipfile.ZipFile("real.vsix") as package:
        package.extractall()
    folder = Path("extension")
    manifest = json.loads((folder / "package.json").read_bytes())
    (language,), (grammar,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert json.loads((folder / grammar["path"]).read_bytes())["scopeName"] == grammar["scopeName"]
    assert json.loads((folder / language["configuration"]).read_bytes())["comments"] == {"lineComment": "#"}
    assert not (folder / "node_modules" / "@vscode" / "vsce").exists()
    # Loading the extension shows that all it requires was packed. The editor's own module gives a class for any name.
    (folder / "node_modules" / "vscode.js").write_text("module.exports = new Proxy({}, { get: () => class {} });")
    script = f"console.log(typeof require({json.dumps(manifest['main'])}).activate)"
    assert subprocess.check_output(["node", "-e", script], cwd=folder, text=True) == "function\n"
