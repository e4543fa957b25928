"""Reads runaways.rules."""

from pathlib import Path

COMMANDS = {
    "simulate": "simulate game.rules --games 1 --jobs 1 --seed 1",
    "bot": "simulate game.rules --games 1 --jobs 1 --seed 1 --bot slow",
    "play": "play game.rules --seed 1",
    "test": "test game.rules --games 1 --seed 1",
    "check": "check game.rules",
}


def runaways():
    """The text of each case, by its title and command."""
    shared, *cases = Path(__file__).with_suffix(".rules").read_text().split("# --- ")
    found = {}
    for case in cases:
        heading, _, text = case.partition("\n")
        title, _, commands = heading.partition(": ")
        found |= {(title, command): shared + text for command in (commands or "simulate").split(", ")}
    return found
