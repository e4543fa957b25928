"""`bones new`"""

from pathlib import Path
from typing import Annotated

import typer

from ...interpreter import SetupError, load
from ...interpreter.playtest.quoting import shell_word
from ..arguments import AsJson, print_json
from ..authoring.starters import starter_game, starter_variant
from ..warning import show_warnings

Name = Annotated[str | None, typer.Argument(metavar="[NAME]", help="The file to write; .rules is added if need be.")]
Base = Annotated[str | None, typer.Option("--of", metavar="RULES", help="Write a variant of these rules.")]


def command(name: Name = None, base: Base = None, as_json: AsJson = False) -> None:
    """Write a starter game, or with --of a starter variant. Nothing is ever overwritten."""
    path = _path(name or ("my_game" if base is None else "my_variant"))
    rules = None if base is None else load(base)
    show_warnings(rules.warnings if rules else ())
    _write(path, starter_variant(path, rules) if rules else starter_game(path))
    if as_json:
        print_json({"path": str(path), "base": base})
        return
    print(f"Wrote {path}. Open it in an editor, and then:")
    for verb in "check", "test", "play":
        print(f"  bones {verb} {shell_word(path)}")


def _path(name: str) -> Path:
    if not name.isprintable() or name.endswith(("/", "\\")) or Path(name).name in ("", "..", ".rules"):
        raise SetupError(f"{name!r} cannot be the name of a rulebook. Try one like my_game.")
    return Path(name if name.endswith(".rules") else f"{name}.rules")


def _write(path: Path, text: str) -> None:
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise SetupError(f"there is already a file '{path}'. Choose another name, or move that one.") from None
    except OSError as error:
        raise SetupError(f"cannot write '{path}': {error.strerror}") from None
