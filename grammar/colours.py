"""The colours that a face may name."""

import re

from .diagnostics import did_you_mean

COLOURS = {
    "red": "#b3362f",
    "crimson": "#97203f",
    "orange": "#c2571a",
    "amber": "#e0a02a",
    "gold": "#d4a72c",
    "yellow": "#ecc94b",
    "olive": "#6b7129",
    "green": "#36773c",
    "jade": "#1f7d63",
    "teal": "#1c6f7a",
    "blue": "#2a62a8",
    "navy": "#263c6b",
    "purple": "#694397",
    "violet": "#7d55b5",
    "pink": "#c04a80",
    "brown": "#7a5234",
    "slate": "#4a5a6a",
    "grey": "#6b6f76",
    "gray": "#6b6f76",
    "silver": "#b4bac2",
    "black": "#23252b",
    "white": "#f1eee6",
}
_HEX = re.compile(r"#(?:[0-9a-f]{3}){1,2}")


def colour_called(name: str) -> str:
    """The colour as `#rrggbb`, or "" if the text is neither one of the names nor a hex code."""
    name = name.strip().lower()
    if _HEX.fullmatch(name):
        return name if len(name) == 7 else "#" + "".join(digit * 2 for digit in name[1:])
    return COLOURS.get(name, "")


def colour_hint(name: str) -> str:
    return did_you_mean(name, COLOURS) or f'Write a code such as "#2a62a8", or one of: {", ".join(COLOURS)}.'
