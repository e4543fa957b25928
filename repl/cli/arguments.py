"""The arguments and exit statuses that the commands share."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ...interpreter import Rules, SetupError, load

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130

RulesName = Annotated[str, typer.Argument(metavar="RULES", help="A bundled name, or a path to a game or a variant.")]
Variants = Annotated[list[str] | None, typer.Option("--with", metavar="VARIANT", help="Stack a variant on the rules.")]
SetOptions = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set an option, or a card's number as in Scribe.cost=5."),
]
Players = Annotated[
    int | None, typer.Option("--players", metavar="N", help="The number of players. By default, the fewest allowed.")
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The random seed. The same seed gives the same rolls and draws."),
]
RulesIfNew = Annotated[
    str | None, typer.Argument(metavar="[RULES]", help="A bundled name, or a path to a game or a variant.")
]
SeatedBots = Annotated[
    list[str] | None,
    typer.Option("--bot", metavar="[SEAT=]BOT", help="Let a bot play SEAT (from 1), or all but the first of several."),
]
Load = Annotated[Path | None, typer.Option("--load", metavar="SAVE", help="Open a save.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue the latest autosaved game, of RULES if given.")]
SkipForced = Annotated[bool, typer.Option("--skip-forced", help="Make a choice automatically when it is the only one.")]
NoCheck = Annotated[bool, typer.Option("--no-check", help="Do not check invariants.")]
AsJson = Annotated[bool, typer.Option("--json", help="Report as JSON.")]


def load_rules(name: str, variants: Sequence[str] | None, settings: Sequence[str] | None) -> Rules:
    return load(name, variants or (), parse_settings(settings))


def parse_settings(settings: Sequence[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for setting in settings or ():
        name, value = split_setting(setting)
        if value is None:
            raise SetupError(f"--set takes NAME=VALUE, not {setting!r}")
        options.pop(name, None)  # the order matters where two settings reach the same card
        options[name] = value
    return options


def split_setting(text: str) -> tuple[str, str | None]:
    """The two sides of `NAME=VALUE`. A card's name that is in double quotes may have an `=` of its own."""
    if quoted := re.fullmatch(r'([^="]*".*"\s*\.[^="]*)(?:=(.*))?', text):
        return quoted[1].strip(), quoted[2] and quoted[2].strip()
    name, equals, value = text.partition("=")
    return name.strip(), value.strip() if equals else None


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2))
