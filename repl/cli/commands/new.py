"""`bones new`: writes a starter game, a copy of a bundled one, a starter variant, or a game's decks as spreadsheets."""

import os
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from ....grammar.diagnostics import harmless
from ....interpreter import Rules, SetupError, load
from ....interpreter.authoring.copies import copied_files
from ....interpreter.authoring.starters import starter_game, starter_variant
from ....interpreter.playtest.quoting import shell_word
from ...text.warnings import show_warnings
from ..arguments import AsJson, print_json

Name = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="The file to write; .rules is added if it is missing.")
]
Base = Annotated[str | None, typer.Option("--of", metavar="RULES", help="Write a variant of these rules.")]
Like = Annotated[
    str | None, typer.Option("--like", metavar="GAME", help="Write a full copy of this bundled game, to change freely.")
]
Decks = Annotated[
    bool, typer.Option("--decks", help="With --of: write a folder, with each deck as a spreadsheet to edit.")
]


def command(
    name: Name = None, like: Like = None, base: Base = None, as_json: AsJson = False, decks: Decks = False
) -> None:
    """Write a starter game, with --like a copy of a bundled game, or with --of a variant. Nothing is overwritten."""
    if like is not None and base is not None:
        raise SetupError("give --like for a full copy of a game, or --of for a variant that changes it, but not both")
    if decks and base is None:
        raise SetupError("--decks needs --of RULES, to say whose decks to write")
    path = _path(name or ("my_game" if base is None else "my_variant"))
    if like is not None:
        _write_copy(path, like, as_json)
        return
    rules = None if base is None else load(base)
    show_warnings(rules.warnings if rules else ())
    if rules and decks:
        _write_decks(path.with_suffix("") / path.name, rules, base, as_json)
        return
    _write({path: (starter_variant(path, rules) if rules else starter_game(path)).replace("\n", os.linesep).encode()})
    if as_json:
        print_json({"path": str(path), "base": base})
        return
    print(f"Wrote {path}. Open it in an editor, and then:")
    _print_next_steps(path)
    if base is None:
        print("To start from a whole game instead, run `bones new NAME --like GAME`. `bones list` shows the games.")


def _write_copy(path: Path, like: str, as_json: bool) -> None:
    files = copied_files(path, like)
    _write(files)
    main, *others = files
    if as_json:
        print_json({"path": str(main), "base": None, "like": like, "files": list(map(str, files))})
        return
    rest = f", with {len(others)} more file{'s' * (len(others) > 1)} in its folder" if others else ""
    if others and all(file.suffix == ".svg" for file in others):
        rest = f", with its pictures in {others[0].parent}"
    print(f"Wrote {main}, a copy of {like}{rest}. Open it in an editor, and then:")
    _print_next_steps(main)


def _write_decks(path: Path, rules: Rules, base: str | None, as_json: bool) -> None:
    from ....interpreter.authoring.deck_sheets import changed_cards, deck_files

    files = deck_files(path, rules)
    _write(files)
    changed, sheets = changed_cards(rules, load(path)), list(files)[1:]
    if changed:
        warning = f"warning: a spreadsheet cannot hold these cards exactly as they were: {', '.join(changed[:20])}"
        print(harmless(f"{warning}\n`bones diff` shows the difference.\n"), file=sys.stderr)
    if as_json:
        print_json({"path": str(path), "base": base, "sheets": list(map(str, sheets)), "changed_cards": changed})
        return
    print(f"Wrote {path}, and beside it a spreadsheet for each deck:")
    print(textwrap.fill(" ".join(sheet.name for sheet in sheets), 78, initial_indent="  ", subsequent_indent="  "))
    print("Type your own cards over their rows, and then:")
    _print_next_steps(path)


def _print_next_steps(path: Path) -> None:
    for verb in "check", "test", "play":
        print(f"  bones {verb} {shell_word(path)}")


def _path(name: str) -> Path:
    if not name.isprintable() or name.endswith(("/", "\\")) or Path(name).name in ("", "..", ".rules"):
        raise SetupError(f"{name!r} cannot be the name of a rulebook. Try one like my_game.")
    return Path(name if name.endswith(".rules") else f"{name}.rules")


def _write(files: Mapping[Path, bytes]) -> None:
    """Writes all the files or none, and never overwrites one."""
    written: list[Path] = []
    try:
        for path, data in files.items():
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
            with path.open("xb") as file:
                written.append(path)
                file.write(data)
    except OSError as error:
        for each in written:
            each.unlink(missing_ok=True)
        if isinstance(error, FileExistsError):
            raise SetupError(f"there is already a file '{path}'. Choose another name, or move that one.") from None
        raise SetupError(f"cannot write '{path}': {error.strerror}") from None
