"""Splits a typed line into the answers that it gives to a request about real dice or cards."""

from collections.abc import Sequence
from typing import assert_never

from ..records.updates import CardRequest, HandOverRequest, OutcomeRequest, RollRequest, TableRequest
from ..words import exact

_MOST_COMMAS_IN_A_NAME = 7


def answers_in(line: str, request: TableRequest) -> list[str]:
    match request:
        case RollRequest():
            return _faces_in(line)
        case CardRequest():
            return _cards_in(line, request.cards)
        case OutcomeRequest():
            return [line]
        case HandOverRequest():
            return []
        case _:
            assert_never(request)


def _faces_in(line: str) -> list[str]:
    """Splits a line at its commas. Numbers need none."""
    numbers = line.split() if all(word.lstrip("-").isdecimal() for word in line.split()) else []
    return numbers or [part.strip() for part in line.split(",")]


def _cards_in(line: str, labels: Sequence[str]) -> list[str]:
    """Splits a line at its commas, except those inside a card's name. Numbers need none."""
    line = line.removesuffix(",")
    if line.split() and all(word.isdecimal() for word in line.split()) and exact(line, labels) is None:
        return line.split()
    parts, found = line.split(","), []
    while parts:
        counts = range(min(len(parts), _MOST_COMMAS_IN_A_NAME + 1), 1, -1)
        count = next((count for count in counts if exact(",".join(parts[:count]), labels) is not None), 1)
        found.append(",".join(parts[:count]).strip())
        del parts[:count]
    return found
