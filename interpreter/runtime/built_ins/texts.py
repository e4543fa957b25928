"""The built-in functions that make texts."""

from collections.abc import Sequence

from ..errors import present
from ..meter import charge
from ..model import State, Value
from ..secret_text import Mention, SecretText, join
from ..texts import listed
from .declaring import Gives, Takes, built_in


@built_in("join(list, separator)", Takes.LIST, Takes.TEXT, gives=Gives.TEXT)
def joined(state: State, items: Sequence[Value], separator: str | None) -> str:
    """The items as one text, with the separator between them."""
    return listed(state, items, separator)


@built_in("replaced(text, old, new)", Takes.TEXT, Takes.TEXT, Takes.TEXT, gives=Gives.TEXT)
def replaced(state: State, text: str, old: str | None, new: str | None) -> str:
    """The text with each `old` changed to `new`.

    A secret part stays as it is, since what it holds must not show in the result.
    """
    charge(state, 1 + (len(text) >> 4))
    if not old:
        return text
    pieces: list[str | Mention] = []
    for part in text.parts if isinstance(text, SecretText) else (text,):
        if isinstance(part, Mention):
            pieces.append(part)
            continue
        between = part.split(old)
        pieces.append(between[0])
        for after in between[1:]:
            pieces += present(new), after
    return join(pieces)
