"""`bones list`: lists the bundled games and variants."""

from ....interpreter.loading import Bundled, bundled
from ..arguments import AsJson, print_json


def command(as_json: AsJson = False) -> None:
    """List the bundled games and variants."""
    found = bundled()
    if as_json:
        games = (game for game in found if not game.is_variant)
        print_json({"games": [_record(game) | {"variants": _variants(game, found)} for game in games]})
        return
    width = max(len(_label(each)) for each in found)
    for each in found:
        about = f"{each.title} ({_players(each)}). {each.description}"
        print(f"{_label(each):{width}}  {about}".rstrip())
    print("\n`bones play GAME` plays one, and `bones new NAME --like GAME` starts your own game as a copy of it.")


def _label(rulebook: Bundled) -> str:
    return f"  {rulebook.name}" if rulebook.is_variant else rulebook.name


def _players(rulebook: Bundled) -> str:
    fewest, most = rulebook.players or (0, 0)
    return f"{fewest} to {most} players" if fewest < most else f"{most} player{'s' * (most != 1)}"


def _variants(game: Bundled, found: list[Bundled]) -> list[dict[str, object]]:
    return [_record(each) for each in found if each.is_variant and each.game == game.name]


def _record(rulebook: Bundled) -> dict[str, object]:
    return {
        "name": rulebook.name,
        "title": rulebook.title,
        "description": rulebook.description,
        "players": rulebook.players,
        "path": str(rulebook.path),
    }
