"""`bones new --like`: the files of a bundled game, as the start of a user's own."""

import re
from pathlib import Path

from ...grammar.diagnostics import did_you_mean
from ..game.errors import SetupError
from ..loading import Bundled, bundled
from .starters import quoted_title

_PICTURES = "pictures"
_TITLE = re.compile(r'^game +"(?:\\.|[^"\\\n])*"', re.MULTILINE)


def copied_files(path: Path, like: str) -> dict[Path, bytes]:
    """Each file to write, the main one first.

    A game of several files gets a folder with the name of `path`. A game of one file stays one, and its pictures go in
    a folder beside it that has its name, so that two copies do not share them.
    """
    main = _game(like).path
    others = [file for file in _files_in(main.parent) if file != main]
    target = path.with_suffix("") / path.name if others else path
    files = {target.parent / file.relative_to(main.parent): file.read_bytes() for file in others}
    pictures = _PICTURES if others else re.sub(r"[^\w-]", "_", f"{path.stem}_{_PICTURES}")
    files |= {
        target.parent / pictures / file.name: file.read_bytes() for file in sorted(main.parent.glob(f"{_PICTURES}/*"))
    }
    if any(str(file).casefold() == str(target).casefold() for file in files):
        raise SetupError(f"{like} has a file '{target.name}' of its own, so choose another name")
    if others and target.parent.is_dir() and any(target.parent.iterdir()):
        raise SetupError(f"there is already a folder '{target.parent}'. Choose another name, or move that one.")
    text = _TITLE.sub(lambda _: f"game {quoted_title(path)}", main.read_bytes().decode(), count=1)
    text = text.replace(f'"{_PICTURES}/', f'"{pictures}/')
    return {target: text.encode(), **files}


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
