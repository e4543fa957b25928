"""The arguments and exit statuses that the commands share."""

import json
from collections.abc import Sequence
from typing import Annotated

import typer

from ...interpreter import Rules, SetupError, load

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130

RulesName = Annotated[str, typer.Argument(metavar="RULES", help="A bundled name, or a path to a game or a variant.")]
Variants = Annotated[list[str] | None, typer.Option("--with", metavar="VARIANT", help="Stack a variant on the rules.")]
SetOptions = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set an option.")]
Players = Annotated[
    int | None, typer.Option("--players", metavar="N", help="The number of players. By default, the fewest allowed.")
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The random seed. The same seed gives the same rolls and draws."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Report as JSON.")]


def load_rules(name: str, variants: Sequence[str] | None, settings: Sequence[str] | None) -> Rules:
    return load(name, variants or (), parse_settings(settings))


def parse_settings(settings: Sequence[str] | None) -> dict[str, str]:
    options = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise SetupError(f"--set takes NAME=VALUE, not {setting!r}")
        options[name.strip()] = value.strip()
    return options


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2))
