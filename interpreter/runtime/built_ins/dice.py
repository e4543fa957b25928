"""The built-in functions about dice and rolls."""

from collections.abc import Sequence

from ..values import Die, EnumValue, Roll
from .declaring import Gives, Takes, built_in


@built_in("faces(die)", Takes.DIE, gives=Gives.ROLLS)
def faces(die: Die) -> Sequence[Roll]:
    """A die's faces, each as a roll."""
    return die.faces


@built_in("face(symbol, amount)", Takes.SYMBOL, Takes.NUMBER, gives=Gives.ROLL)
def face(symbol: EnumValue, amount: int) -> Roll:
    """A roll of one face, with so much of the symbol."""
    return Roll({symbol: amount} if amount else {})


@built_in("amount(roll, symbol)", Takes.ROLL, Takes.SYMBOL, gives=Gives.NUMBER)
def amount(roll: Roll, symbol: EnumValue | None) -> int:
    """How much of the symbol came up."""
    return 0 if symbol is None else roll.amounts.get(symbol, 0)
