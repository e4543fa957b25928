"""Gathers the extension's files: those in `extension/`, and those that are generated from the grammar."""

import json
import re
import sys
from importlib.metadata import version
from pathlib import Path

from ...grammar.syntax import syntax
from ...grammar.textmate import textmate_grammar
from .language_configuration import language_configuration

_WRITTEN = Path(__file__).with_name("extension")


def write_sources(folder: Path) -> None:
    for name in "extension.js", "README.md":
        (folder / name).write_bytes((_WRITTEN / name).read_bytes())
    manifest = json.loads((_WRITTEN / "package.json").read_bytes())
    generated = {
        "package.json": manifest | {"version": _extension_version()},
        "rulebones.tmLanguage.json": textmate_grammar(syntax()),
        "language-configuration.json": language_configuration(syntax()),
        "built.json": {"server": _server_command(), "firstWords": sorted(syntax().blocks["file"].first_words)},
    }
    for name, content in generated.items():
        (folder / name).write_text(json.dumps(content, indent=1), encoding="utf-8")


def _extension_version() -> str:
    """VS Code takes three numbers, without an ending such as `rc1`."""
    numbers = re.findall(r"\d+", re.split(r"[^\d.]", version("rulebones"))[0])
    return ".".join([*numbers, "0", "0"][:3])


def _server_command() -> list[str]:
    """This Python needs no PATH to find Rulebones. `-P` keeps it from importing a file in the working folder."""
    return [sys.executable, "-P", "-m", "rulebones.repl", "lsp"]
