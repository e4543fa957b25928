"""Runs the programs that package the extension and install it: Node.js, npm, vsce and the editor's own command."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from ...interpreter import SetupError
from .sources import write_sources

PACKAGE = "rulebones.vsix"
_OLDEST_NODE = 20
_GET_NODE = f"Install Node.js {_OLDEST_NODE} or later, which comes with npm. Then open a new terminal and try again."
_LINES_SHOWN = 15


def find(program: str) -> str | None:
    """Its full path. On Windows that has the ending, such as `.cmd`, without which it would not start."""
    found = shutil.which(os.path.expanduser(program))
    return found and os.path.abspath(found)


def find_node() -> tuple[str, str]:
    """The paths of `node` and `npm`."""
    node, npm = find("node"), find("npm")
    if not node or not npm:
        missing = "npm" if node else "Node.js"
        raise SetupError(f"building the extension needs {missing}, which was not found.\n{_GET_NODE}")
    version = _run([node, "--version"], None, "Node.js did not start").strip()
    if (major := re.match(r"v(\d+)", version)) and int(major[1]) < _OLDEST_NODE:
        raise SetupError(f"Node.js {version} is too old to build the extension.\n{_GET_NODE}")
    return node, npm


def build(folder: Path, node: str, npm: str) -> Path:
    """Packages the extension in an empty folder, and gives the package's path."""
    write_sources(folder)
    # Some people's settings leave out the development packages, and vsce is one. None needs its install script.
    flags = "--include=dev", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"
    _run([npm, "install", *flags], folder, "npm could not fetch the extension's parts. Check that you are online")
    vsce = str(folder / "node_modules" / "@vscode" / "vsce" / "vsce")
    flags_for_vsce = "--no-yarn", "--allow-missing-repository", "--skip-license", "--out", PACKAGE
    _run([node, vsce, "package", *flags_for_vsce], folder, "vsce could not package the extension")
    return folder / PACKAGE


def install(package: Path, editor: str) -> None:
    # The package goes by its bare name, since on Windows cmd.exe would read a `&` or a `%` in its folder's name.
    command = [editor, "--install-extension", package.name, "--force"]
    _run(command, package.parent, f"{editor} could not install the extension")


def _run(command: list[str], folder: Path | None, failure: str) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise SetupError(f"{failure}: {error.strerror}") from None
    if done.returncode:
        said = "".join(f"\n  {line}" for line in done.stdout.strip().splitlines()[-_LINES_SHOWN:])
        raise SetupError(f"{failure}. It said:{said}" if said else f"{failure}. Its exit status was {done.returncode}.")
    return done.stdout
