"""The games and variants that come with Rulebones."""

from pathlib import Path

from attrs import frozen

from ... import rulebooks
from ...grammar import nodes
from ...grammar.diagnostics import did_you_mean
from ...grammar.parser import decode, parse_tolerantly
from .errors import FileUnavailable

FOLDER = Path(rulebooks.__file__).resolve().parent


@frozen
class Bundled:
    name: str
    title: str
    description: str
    players: tuple[int, int] | None
    """The fewest and the most players. A variant that does not say has its base's."""
    game: str
    """The game that a variant belongs to, or a game's own name."""
    path: Path

    @property
    def is_variant(self) -> bool:
        return self.name != self.game

    @property
    def full_name(self) -> str:
        return f"{self.game}/{self.name}" if self.is_variant else self.name


def bundled() -> list[Bundled]:
    """Each game, followed by its variants."""
    files = bundled_files()
    headers = {name: _header(path) for name, path in files.items()}
    found = []
    for full_name, path in files.items():
        game, header = full_name.partition("/")[0], headers[full_name]
        players = _players(header, game, headers)
        found.append(Bundled(path.stem, header.title, header.description, players, game, path))
    return found


def bundled_files() -> dict[str, Path]:
    """Each rulebook's file by its full name, `game` or `game/variant`."""
    files = {}
    for folder in sorted(FOLDER.iterdir()):
        if not (game := main_file(folder)).is_file():
            continue
        files[folder.name] = game
        for item in sorted(folder.glob("variants/*")):
            path = main_file(item) if item.is_dir() else item
            if path.suffix == ".rules" and path.is_file():
                files[f"{folder.name}/{path.stem}"] = path
    return files


def main_file(folder: Path) -> Path:
    return folder / f"{folder.name}.rules"


def find_bundled(name: str, game: str = "") -> Path | None:
    """The file that a name stands for. A variant of `game` comes before those of other games."""
    files = bundled_files()
    if exact := files.get(name) or files.get(f"{game}/{name}"):
        return exact
    matches = [full_name for full_name in files if full_name.endswith(f"/{name}")]
    if len(matches) > 1:
        raise FileUnavailable(f"several games have a variant called '{name}'", f"Write {' or '.join(matches)}.")
    return files[matches[0]] if matches else None


def suggest_bundled(name: str) -> str:
    files = bundled_files()
    known = files if "/" in name.strip("/") and name.partition("/")[0] in files else [p.stem for p in files.values()]
    return did_you_mean(name.removesuffix(".rules"), known) or "'bones list' shows the bundled games and variants."


def _header(path: Path) -> nodes.Header:
    tree, _, _ = parse_tolerantly(decode(path.name, path.read_bytes()))
    return tree.header or nodes.Header(path.stem)


def _players(header: nodes.Header, game: str, headers: dict[str, nodes.Header]) -> tuple[int, int] | None:
    for _ in headers:
        if header.players or not header.base:
            break
        base = Path(header.base.span.text.strip('"')).stem
        header = headers.get(f"{game}/{base}", headers[game])
    return (header.players.fewest, header.players.most) if header.players else None
