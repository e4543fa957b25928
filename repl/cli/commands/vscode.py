"""`bones vscode`: builds the extension for VS Code, and installs it."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NoReturn

import typer

from ....grammar.diagnostics import harmless
from ....interpreter import SetupError
from ...vscode import tools

_OTHER_EDITORS = "codium", "cursor", "code-insiders"
_BY_HAND = 'In the editor, open the Command Palette, run "Extensions: Install from VSIX...", and choose that file.'

Editor = Annotated[
    str | None,
    typer.Option("--editor", metavar="COMMAND", help="Install with this command, such as codium, in place of code."),
]
Output = Annotated[
    Path | None, typer.Option("--output", metavar="FILE.vsix", help="Write the extension here, and do not install it.")
]


def command(editor: Editor = None, output: Output = None) -> None:
    """Build the extension for VS Code, and install it. This needs Node.js and a network connection."""
    if output:
        _check_output(output, editor)
    node, npm = tools.find_node()
    print("Building the extension. This can take a minute.", flush=True)
    with TemporaryDirectory(prefix="rulebones-", ignore_cleanup_errors=True) as folder:
        package = tools.build(Path(folder), node, npm)
        if output:
            _copy(package, output)
            print(harmless(f"Wrote {output}."), _BY_HAND, sep="\n")
            return
        try:
            tools.install(package, tools.find(editor or "code") or _refuse_missing(editor or "code"))
        except SetupError as error:
            kept = Path(package.name).absolute()
            _copy(package, kept, after=f"{error}\n")
            raise SetupError(f"{error}\nThe extension is built, and is in {kept}\n{_BY_HAND}") from None
    print("Installed the extension. Restart the editor if it is open, and then open a .rules file.")


def _check_output(output: Path, editor: str | None) -> None:
    if editor is not None:
        raise SetupError("--output installs nothing, so it cannot be used with --editor")
    if output.suffix != ".vsix":
        raise SetupError(f"--output takes a file whose name ends in .vsix, such as rulebones.vsix, not '{output}'")
    if not os.path.isdir(output.parent):
        raise SetupError(f"cannot write '{output}': there is no folder '{output.parent}'")


def _refuse_missing(editor: str) -> NoReturn:
    other = next(filter(tools.find, _OTHER_EDITORS), None)
    hint = f" To install in {other}, run: bones vscode --editor {other}" if other else ""
    raise SetupError(f"the command '{editor}' was not found, so the extension is not installed yet.{hint}")


def _copy(package: Path, target: Path, after: str = "") -> None:
    try:
        shutil.copyfile(package, target)
    except OSError as error:
        raise SetupError(f"{after}cannot write '{target}': {error.strerror}") from None
