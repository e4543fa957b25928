"""Values that never change: enum values, symbols, rolls and dice."""

from collections.abc import Iterable, Mapping
from typing import Final

from .subset import python_only


class EnumValue(int):
    """An enum value or a die's symbol. As a number it is its place in the declaration, which is how it sorts."""

    name: str
    shown: str

    def __new__(cls, place: int, name: str) -> "EnumValue":
        value = super().__new__(cls, place)
        value.name, value.shown = name, name.replace("_", " ")
        return value

    @python_only
    def __reduce__(self) -> tuple[object, ...]:
        return EnumValue, (int(self), self.name)

    def __str__(self) -> str:
        return self.shown

    def __repr__(self) -> str:
        return self.name


PIPS: Final = EnumValue(0, "pips")


class Roll:
    """The result of rolling dice: an amount of each symbol, and the faces that came up.

    A single face is a roll too. Two rolls are equal if their amounts are.
    """

    __slots__ = ("amounts", "faces")
    amounts: Mapping[EnumValue, int]
    faces: "tuple[Roll, ...]"

    def __init__(self, amounts: Mapping[EnumValue, int], faces: "tuple[Roll, ...] | None" = None) -> None:
        self.amounts = amounts
        self.faces = (self,) if faces is None else faces

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Roll) and self.amounts == other.amounts

    def __hash__(self) -> int:
        return hash(frozenset(self.amounts.items()))

    def __str__(self) -> str:
        return ", ".join(face_text(face.amounts) for face in self.faces) or "blank"

    def __repr__(self) -> str:
        return f"<{self}>"


BLANK: Final = Roll({}, ())


def face(marks: Iterable[tuple[EnumValue, int]]) -> Roll:
    amounts: dict[EnumValue, int] = {}
    for symbol, amount in marks:
        amounts[symbol] = amounts.get(symbol, 0) + amount
    return Roll({symbol: amount for symbol, amount in amounts.items() if amount})


def combine(faces: tuple[Roll, ...]) -> Roll:
    """The roll in which these faces came up."""
    if len(faces) == 1:
        return faces[0]
    amounts: dict[EnumValue, int] = {}
    for shown in faces:
        for symbol, amount in shown.amounts.items():
            amounts[symbol] = amounts.get(symbol, 0) + amount
    if 0 in amounts.values():
        amounts = {symbol: amount for symbol, amount in amounts.items() if amount}
    return Roll(amounts, faces)


def face_text(amounts: Mapping[EnumValue, int]) -> str:
    """A face as a `die` line writes it."""
    marks = [
        str(amount) if symbol == PIPS else str(symbol) if amount == 1 else f"{symbol} {amount}"
        for symbol, amount in amounts.items()
    ]
    return " + ".join(marks) or "blank"


def is_written(shown: Roll, text: str) -> bool:
    """Whether a person who types `text` means this face."""
    return bool(text.strip()) and _marks(text) == _marks(str(shown))


def _marks(written: str) -> list[list[str]]:
    words = [mark.replace("_", " ").casefold().split() for mark in written.split("+")]
    found = [mark[:-1] if len(mark) > 1 and mark[-1] == "1" else mark for mark in words]
    return sorted(mark for mark in found if mark not in (["0"], ["blank"]))


class Die:
    __slots__ = ("faces", "name")
    name: str
    """Empty for a die that a table gives by its faces."""
    faces: tuple[Roll, ...]

    def __init__(self, name: str, faces: tuple[Roll, ...]) -> None:
        self.name = name
        self.faces = faces

    def __str__(self) -> str:
        return self.name.replace("_", " ") or f"[{', '.join([str(each) for each in self.faces])}]"

    def __repr__(self) -> str:
        return f"<die {self}>"


PAIR: Final = Die("pair", ())
"""Marks a list as one key and value of a table. No rulebook can produce it. See `tables.py`."""
