"""`bones new --like`: the files of a bundled game, as the start of a user's own."""

import os
import re
from pathlib import Path

from ...grammar.diagnostics import did_you_mean
from ..game.errors import SetupError
from ..loading import Bundled, bundled
from .starters import quoted_title

_TITLE = re.compile(r'^game +"(?:\\.|[^"\\\n])*"', re.MULTILINE)


def copied_files(path: Path, like: str) -> dict[Path, bytes]:
    """Each file to write, the main one first. A game of several files gets a folder with the name of `path`."""
    main = _game(like).path
    others = [file for file in _files_in(main.parent) if file != main]
    target = path.with_suffix("") / path.name if others else path
    files = {target.parent / file.relative_to(main.parent): file.read_bytes() for file in others}
    if any(str(file).casefold() == str(target).casefold() for file in files):
        raise SetupError(f"{like} has a file '{target.name}' of its own, so choose another name")
    if others and target.parent.is_dir() and any(target.parent.iterdir()):
        raise SetupError(f"there is already a folder '{target.parent}'. Choose another name, or move that one.")
    text = _TITLE.sub(lambda _: f"game {quoted_title(path)}", main.read_bytes().decode(), count=1)
    return {target: text.encode(), **files, **_pictures(main.parent, target.parent)}


def _pictures(source: Path, target: Path) -> dict[Path, bytes]:
    """These do not make a game of one file into a folder. One that an earlier copy brought is left as it is."""
    files = {target / file.relative_to(source): file for file in sorted(source.glob("pictures/*"))}
    return {copy: file.read_bytes() for copy, file in files.items() if not os.path.lexists(copy)}


def _files_in(folder: Path) -> list[Path]:
    """A game's rules and spreadsheets, without its variants. Loading a large game to list them would take seconds."""
    files = (file for suffix in ("rules", "csv") for file in folder.rglob(f"*.{suffix}"))
    return sorted(file for file in files if not file.is_relative_to(folder / "variants"))


def _game(name: str) -> Bundled:
    found = bundled()
    games = {each.name: each for each in found if not each.is_variant}
    if name in games:
        return games[name]
    if variant := next((each for each in found if name in (each.name, each.full_name)), None):
        ways = f"Write --like {variant.game} to copy its game, or --of {name} to build on it."
        raise SetupError(f"{name} is a variant, and --like copies a whole game. {ways}")
    hints = [did_you_mean(name, games), f"The games are: {', '.join(games)}."]
    raise SetupError(" ".join(filter(None, [f"there is no bundled game {name!r}.", *hints])))
